//! What a gene may hold, and how it mutates.

use super::param::{check_choice, check_range};
use crate::base::{Error, Result, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mutation {
    #[default]
    None,
    /// Up or down by this much.
    Step(f64),
    /// By a normal draw with this standard deviation.
    Gaussian(f64),
    /// To another of the choices.
    Switch,
}

/// The chance of a mutation at each birth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rate {
    Fixed(f64),
    /// The parent's value of the gene that is this field.
    Gene(usize),
    /// One of the species' parameters.
    Param(usize),
}

/// What a field holds of an agent's genes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// A gene of which there is one copy.
    Haploid,
    /// The value of a diploid gene, which follows from its alleles.
    Expressed,
    /// Those alleles. The bounds, the choices and the mutation hold for each.
    Alleles,
    /// It is drawn for each child, and not inherited.
    Sex,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gene {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    /// The only values allowed. Empty for any.
    pub choices: Vec<Value>,
    /// Set for a list of numbers. The bounds and the mutation then hold for each.
    pub length: Option<usize>,
    pub mutation: Mutation,
    pub rate: Rate,
    /// Whether, as another gene's rate, it counts in percent.
    pub percent: bool,
    pub role: Role,
}

impl Default for Gene {
    fn default() -> Self {
        Self {
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            whole: false,
            choices: Vec::new(),
            length: None,
            mutation: Mutation::None,
            rate: Rate::Fixed(1.0),
            percent: false,
            role: Role::Haploid,
        }
    }
}

impl Gene {
    /// Whether the script lists it under `genes`.
    pub fn is_declared(&self) -> bool {
        matches!(self.role, Role::Haploid | Role::Expressed)
    }

    /// Whether some value of its type is not allowed, or other fields depend on it.
    pub fn is_constrained(&self) -> bool {
        self.min.is_finite()
            || self.max.is_finite()
            || self.whole
            || self.length.is_some()
            || !self.choices.is_empty()
            || self.role != Role::Haploid
    }

    /// The least and greatest draws that lie within its bounds, once a whole gene has rounded them.
    pub fn draw_bounds(&self) -> [f64; 2] {
        let margin = if self.whole { 0.5 } else { 0.0 };
        [self.min - margin, self.max + margin]
    }

    /// The nearest number that is allowed.
    #[inline]
    pub fn nearest(&self, number: f64) -> f64 {
        if self.whole { number.round() + 0.0 } else { number }.clamp(self.min, self.max)
    }

    /// The same for a number or a list of them. Anything else stays as it is.
    pub fn bounded(&self, value: Value) -> Value {
        let is_beyond = |item: &Value| item.number().is_some_and(|number| self.nearest(number) != number);
        match value {
            Value::Number(number) => Value::Number(self.nearest(number)),
            Value::List(items) if self.length.is_some() && items.iter().any(is_beyond) => {
                Value::List(items.iter().map(|item| self.bounded(item.clone())).collect())
            }
            other => other,
        }
    }

    /// Checks what bounding cannot mend: the choices, and the make-up of a list.
    pub fn check_form(&self, name: &str, value: &Value) -> Result<()> {
        if let (Role::Alleles, Value::List(alleles)) = (self.role, value)
            && !self.choices.is_empty()
            && self.length == Some(alleles.len())
        {
            return alleles.iter().try_for_each(|allele| check_choice(name, allele, &self.choices));
        }
        check_choice(name, value, &self.choices)?;
        match (self.length, value) {
            (Some(length), Value::List(items))
                if items.len() != length || items.iter().any(|item| item.number().is_none()) =>
            {
                let given =
                    if items.len() == length { "other things".into() } else { items.len().to_string() };
                Err(Error::new(format!("`{name}` must be a list of {length} numbers, not of {given}")))
            }
            _ => Ok(()),
        }
    }

    /// Whether it allows this as one item of its list.
    pub fn allows_item(&self, item: &Value) -> bool {
        if self.choices.is_empty() { item.number().is_some() } else { self.choices.contains(item) }
    }

    /// Checks a value that a user wrote, which is refused rather than bounded.
    pub fn check(&self, name: &str, value: &Value) -> Result<()> {
        self.check_form(name, value)?;
        let numbers = match value {
            Value::List(items) if self.length.is_some() => &items[..],
            single => std::slice::from_ref(single),
        };
        numbers.iter().try_for_each(|item| match item.number() {
            Some(number) if self.whole && number.fract() != 0.0 => {
                Err(Error::new(format!("`{name}` must be a whole number, not {item}")))
            }
            _ => check_range(name, item, self.min, self.max),
        })
    }
}
