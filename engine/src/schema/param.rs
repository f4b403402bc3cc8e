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
    pub doc: Option<String>,
}

impl Param {
    pub fn new(name: &str, default: Value) -> Self {
        Self {
            name: name.to_owned(),
            default,
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            choices: Vec::new(),
            doc: None,
        }
    }

    /// Checks a value against the type, range and choices.
    pub fn accept(&self, value: Value) -> Result<Value> {
        let value = FieldType::of(&self.default).accept(&self.name, value)?;
        check_range(&self.name, &value, self.min, self.max).map_err(|error| match &self.doc {
            Some(doc) => error.note(format!("{}: {doc}", self.name)),
            None => error,
        })?;
        if !self.choices.is_empty() && !self.choices.contains(&value) {
            let error = Error::new(format!("`{}` cannot be {}", self.name, value.described()));
            let choices = self.choices.iter().map(Value::to_string);
            return Err(error.suggest(&value.to_string(), choices));
        }
        Ok(value)
    }
}

pub(super) fn check_range(name: &str, value: &Value, min: f64, max: f64) -> Result<()> {
    let range = match value.number() {
        Some(number) if number < min => format!("at least {}", words::number(min)),
        Some(number) if number > max => format!("at most {}", words::number(max)),
        _ => return Ok(()),
    };
    Err(Error::new(format!("`{name}` must be {range}, not {value}")))
}
