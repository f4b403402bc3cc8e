//! The values that a field is limited to.

use super::{Distribution, Draw, FieldType};
use crate::base::{Error, Result, Value};

/// Each is a column of a metric and a line of a plot, and is looked for by a plain search.
const MOST_CHOICES: usize = 256;

/// With none, any value is allowed. Those of a list or a map are for its items.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub values: Vec<Value>,
    /// A name for each, or none. In a scenario, a name serves for its value.
    pub labels: Vec<String>,
}

impl Choices {
    /// Checks what is declared for the field `name`.
    pub fn new(name: &str, kind: FieldType, values: Vec<Value>, labels: Vec<String>) -> Result<Self> {
        if kind == FieldType::Ref {
            return Err(Error::new(format!("`{name}` holds an agent, so it can have no choices")));
        } else if !(1..=MOST_CHOICES).contains(&values.len()) {
            return Err(Error::new(format!("`{name}` must have from 1 to {MOST_CHOICES} choices")));
        }
        for (index, value) in values.iter().enumerate() {
            if !kind.is_container() && FieldType::of(value) != kind {
                let (held, choice) = (kind.described(), value.described());
                return Err(Error::new(format!(
                    "`{name}` holds {held}, so {choice} cannot be one of its choices"
                )));
            } else if values[..index].contains(value) {
                return Err(Error::new(format!("`{name}` has the choice `{value}` twice")));
            }
        }
        Ok(Self { values, labels })
    }

    pub fn unnamed(values: Vec<Value>) -> Self {
        Self { values, labels: Vec::new() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    #[inline]
    pub fn position(&self, value: &Value) -> Option<usize> {
        self.values.iter().position(|choice| choice == value)
    }

    /// What each is called in a column's name or a legend.
    pub fn names(&self) -> Vec<String> {
        match self.labels.is_empty() {
            true => self.values.iter().map(Value::to_string).collect(),
            false => self.labels.clone(),
        }
    }

    /// Checks one value: that of a field, or an item of it.
    pub fn check_one(&self, name: &str, value: &Value) -> Result<()> {
        if self.is_empty() || self.position(value).is_some() {
            return Ok(());
        }
        let error = Error::new(format!("`{name}` cannot be {}", value.described()));
        if self.labels.is_empty() {
            return Err(error.suggest(&value.to_string(), self.names()));
        }
        let named = self.labels.iter().zip(&self.values).map(|(label, choice)| format!("{label} ({choice})"));
        Err(error.note(format!("the choices are {}", named.collect::<Vec<_>>().join(", "))))
    }

    /// Checks all that a field is to hold.
    pub fn check(&self, name: &str, value: &Value) -> Result<()> {
        match value {
            _ if self.is_empty() => Ok(()),
            Value::List(items) => items.iter().try_for_each(|item| self.check_item(name, item)),
            Value::Map(entries) => entries.iter().try_for_each(|(_, item)| self.check_item(name, item)),
            plain => self.check_one(name, plain),
        }
    }

    pub fn check_item(&self, name: &str, item: &Value) -> Result<()> {
        self.check_one(name, item)
            .map_err(|error| error.note("a list's or a map's choices are for its items"))
    }

    /// The choice that a value names, or else the value.
    pub fn unlabelled(&self, value: Value) -> Value {
        let Value::Text(text) = &value else { return value };
        let named = self.labels.iter().position(|label| label.eq_ignore_ascii_case(text));
        named.filter(|_| self.position(&value).is_none()).map_or(value, |index| self.values[index].clone())
    }

    /// Checks that a starting value can give nothing else.
    pub(super) fn accept(&self, name: &str, kind: FieldType, draw: Draw) -> Result<Draw> {
        let check = |value: &Value| self.check(name, value);
        match draw {
            Draw::Fixed(value) => {
                let value = self.unlabelled(value);
                if matches!(value, Value::Text(_)) && !kind.is_container() {
                    check(&value)?;
                }
                Draw::Fixed(value).checked(name, kind, &check)
            }
            Draw::Choice(options) => {
                let option = |(weight, draw)| Ok((weight, self.accept(name, kind, draw)?));
                options.into_iter().map(option).collect::<Result<_>>().map(Draw::Choice)
            }
            Draw::Chance(_) => check(&Value::Boolean(false)).and(draw.checked(name, kind, &check)),
            Draw::Number(Distribution { family, parameters: [low, high, _] }) if family.name == "integer" => {
                let mut each = (0..=(high - low) as u64).take(MOST_CHOICES + 1);
                each.try_for_each(|step| check(&Value::Number(low + step as f64)))?;
                draw.checked(name, kind, &check)
            }
            _ => Err(only_listed(name)),
        }
    }
}

pub(super) fn only_listed(name: &str) -> Error {
    Error::new(format!("`{name}` can only be one of its choices")).note("draw it with { choice: [a, b] }")
}
