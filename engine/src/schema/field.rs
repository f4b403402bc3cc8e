//! Declared fields, and where each is stored.

use std::sync::Arc;

use super::Draw;
use crate::base::{Error, Result, Site, Stream, Value, Vec3};

/// No field or method may take these names, or one that begins with `_`.
pub const RESERVED_NAMES: [&str; 11] =
    ["id", "species", "age", "generation", "alive", "pos", "vel", "x", "y", "z", "at"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldType {
    Number,
    Boolean,
    Vec,
    Ref,
    Text,
    List,
    Map,
}

impl FieldType {
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Number(_) => Self::Number,
            Value::Boolean(_) => Self::Boolean,
            Value::Vec(_) => Self::Vec,
            Value::Nil | Value::Agent(_) => Self::Ref,
            Value::Text(_) => Self::Text,
            Value::List(_) => Self::List,
            Value::Map(_) => Self::Map,
        }
    }

    /// The numbers that a value takes in its row. With none, it is stored whole in a box.
    pub fn words(self) -> usize {
        match self {
            Self::Number | Self::Boolean => 1,
            Self::Ref => 2,
            Self::Vec => 3,
            Self::Text | Self::List | Self::Map => 0,
        }
    }

    pub fn name(self) -> &'static str {
        ["number", "boolean", "vec", "ref", "text", "list", "map"][self as usize]
    }

    pub fn described(self) -> &'static str {
        let descriptions =
            ["a number", "true or false", "a vec", "an agent or nil", "text", "a list", "a map"];
        descriptions[self as usize]
    }

    /// Checks a value meant for `name`. A list of two or three numbers serves as a vec.
    pub fn accept(self, name: &str, value: Value) -> Result<Value> {
        if let (Self::Vec, Value::List(items)) = (self, &value) {
            match items.iter().map(Value::number).collect::<Option<Vec<f64>>>().as_deref() {
                Some(&[x, y]) => return Ok(Value::Vec(Vec3::new(x, y, 0.0))),
                Some(&[x, y, z]) => return Ok(Value::Vec(Vec3::new(x, y, z))),
                _ => {}
            }
        }
        match &value {
            Value::List(items) if self == Self::Map && items.is_empty() => Ok(Value::Map(Arc::default())),
            _ if Self::of(&value) == self => Ok(value),
            _ => {
                let (wanted, given) = (self.described(), value.described());
                Err(Error::new(format!("`{name}` must be {wanted}, not {given}")))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mutation {
    None,
    /// Up or down by this much.
    Step(f64),
    /// By a normal draw with this standard deviation.
    Gaussian(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gene {
    pub min: f64,
    pub max: f64,
    pub mutation: Mutation,
    /// The chance of a mutation at each birth.
    pub rate: f64,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: FieldType,
    /// What a new agent starts with.
    pub start: Draw,
    pub gene: Option<Gene>,
    /// The name whose values it takes over at a reload.
    pub was: Option<String>,
    /// Whether its script can convert values of an earlier type.
    pub migrates: bool,
    /// Where it is declared.
    pub site: Option<Site>,
    /// Its first word in the row, or the number of its box.
    pub slot: usize,
}

impl Field {
    pub fn new(name: &str, default: Value) -> Self {
        Self {
            name: name.to_owned(),
            kind: FieldType::of(&default),
            start: Draw::Fixed(default),
            gene: None,
            was: None,
            migrates: false,
            site: None,
            slot: 0,
        }
    }

    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> Value {
        self.bounded(self.start.sample(stream))
    }

    /// The nearest value within the bounds of a gene.
    #[inline(always)]
    pub fn bounded(&self, value: Value) -> Value {
        match (value, &self.gene) {
            (Value::Number(number), Some(gene)) => Value::Number(number.clamp(gene.min, gene.max)),
            (value, _) => value,
        }
    }

    /// Checks a starting value, or each that a distribution lists, against the type and bounds.
    pub fn accept(&self, draw: Draw) -> Result<Draw> {
        let (min, max) = self.gene.map_or((f64::NEG_INFINITY, f64::INFINITY), |gene| (gene.min, gene.max));
        draw.checked(&self.name, self.kind, min, max)
    }
}

/// The fields of a species or of the world, in order of name.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    pub words: usize,
    pub boxes: usize,
}

impl Layout {
    pub fn new(mut fields: Vec<Field>) -> Self {
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        let (mut words, mut boxes) = (0, 0);
        for field in &mut fields {
            let next = if field.kind.words() == 0 { &mut boxes } else { &mut words };
            field.slot = *next;
            *next += field.kind.words().max(1);
        }
        Self { fields, words, boxes }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.position(name).map(|index| &self.fields[index])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }
}
