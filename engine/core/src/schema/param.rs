//! A parameter of a species or of the world.

use super::FieldType;
use crate::base::{Error, Result, Value, words};

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub default: Value,
    pub min: f64,
    pub max: f64,
    /// The only values allowed. Empty for any.
    pub choices: Vec<Value>,
    /// A name for each choice, or none. A name may be given in place of its value.
    pub labels: Vec<String>,
    pub doc: Option<String>,
    pub naming: super::Naming,
}

impl Param {
    pub fn new(name: &str, default: Value) -> Self {
        Self {
            name: name.to_owned(),
            default,
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            choices: Vec::new(),
            labels: Vec::new(),
            doc: None,
            naming: Default::default(),
        }
    }

    /// Checks a value against the type, range and choices.
    pub fn accept(&self, value: Value) -> Result<Value> {
        let value = FieldType::of(&self.default).accept(&self.name, self.unlabelled(value)?)?;
        check_range(&self.name, &value, self.min, self.max).map_err(|error| match &self.doc {
            Some(doc) => error.note(format!("{}: {doc}", self.name)),
            None => error,
        })?;
        if !self.labels.is_empty() && !self.choices.contains(&value) {
            let named: Vec<String> = self
                .labels
                .iter()
                .zip(&self.choices)
                .map(|(label, choice)| format!("{label} ({choice})"))
                .collect();
            return Err(Error::new(format!("`{}` cannot be {}", self.name, value.described()))
                .note(format!("the choices are {}", named.join(", "))));
        }
        check_choice(&self.name, &value, &self.choices).map(|()| value)
    }

    /// The choice that a value names, or else the value.
    pub fn unlabelled(&self, value: Value) -> Result<Value> {
        let Value::Text(text) = &value else { return Ok(value) };
        if self.labels.is_empty() || self.choices.contains(&value) {
            return Ok(value);
        }
        let found = self.labels.iter().position(|label| label.eq_ignore_ascii_case(text));
        found.map(|index| self.choices[index].clone()).ok_or_else(|| {
            Error::new(format!("`{}` cannot be {}", self.name, value.described())).suggest(text, &self.labels)
        })
    }
}

pub(super) fn check_choice(name: &str, value: &Value, choices: &[Value]) -> Result<()> {
    if choices.is_empty() || choices.contains(value) {
        return Ok(());
    }
    let error = Error::new(format!("`{name}` cannot be {}", value.described()));
    Err(error.suggest(&value.to_string(), choices.iter().map(Value::to_string)))
}

pub(super) fn check_range(name: &str, value: &Value, min: f64, max: f64) -> Result<()> {
    let range = match value.number() {
        Some(number) if number < min => format!("at least {}", words::number(min)),
        Some(number) if number > max => format!("at most {}", words::number(max)),
        _ => return Ok(()),
    };
    Err(Error::new(format!("`{name}` must be {range}, not {value}")))
}
