//! Declared fields, and where each is stored.

use super::{Choices, Draw, FieldType, Gene, Storage};
use crate::base::{Result, Site, Stream, Value};

/// No field or method may take these names, or one that begins with `_`.
pub const RESERVED_NAMES: [&str; 11] =
    ["id", "species", "age", "generation", "alive", "pos", "vel", "x", "y", "z", "at"];

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub kind: FieldType,
    /// What a new agent starts with.
    pub start: Draw,
    pub gene: Option<Gene>,
    /// A gene keeps its own.
    pub choices: Choices,
    pub doc: Option<String>,
    pub naming: super::Naming,
    /// For a list gene: a name for each item, or none.
    pub item_names: Vec<String>,
    /// The name whose values it takes over at a reload.
    pub was: Option<String>,
    /// Whether its script can convert values of an earlier type.
    pub migrates: bool,
    /// Where it is declared.
    pub site: Option<Site>,
    /// Its first word in the row, or the number of its heap value.
    pub slot: usize,
}

impl Field {
    pub fn new(name: &str, default: Value) -> Self {
        Self {
            name: name.to_owned(),
            kind: FieldType::of(&default),
            start: Draw::Fixed(default),
            gene: None,
            choices: Choices::default(),
            doc: None,
            naming: Default::default(),
            item_names: Vec::new(),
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
        match &self.gene {
            Some(gene) => gene.bounded(value),
            None => value,
        }
    }

    /// The few values that agents can be told apart by: its choices, its gene's, or false and true.
    pub fn categories(&self) -> Option<Choices> {
        match &self.gene {
            _ if self.kind.is_container() => None,
            Some(gene) if !gene.choices.is_empty() => Some(Choices::unnamed(gene.choices.clone())),
            _ if !self.choices.is_empty() => Some(self.choices.clone()),
            _ if self.kind == FieldType::Boolean => {
                Some(Choices::unnamed([false, true].map(Value::Boolean).into()))
            }
            _ => None,
        }
    }

    /// Whether its choices allow all that it would hold.
    pub fn allows(&self, value: &Value) -> bool {
        self.choices.check(&self.name, value).is_ok()
    }

    /// A value from before a reload or a change of species, made to fit the field as it is now declared.
    pub fn refitted(&self, value: Value, stream: &mut Stream) -> Value {
        let Some(gene) = &self.gene else {
            return if self.allows(&value) { value } else { self.draw(stream) };
        };
        if gene.check_form(&self.name, &value).is_ok() {
            return gene.bounded(value);
        }
        let mut fresh = self.draw(stream);
        if let (Value::List(old), Value::List(new), Some(_)) = (&value, &mut fresh, gene.length) {
            for (new, old) in new.make_mut().iter_mut().zip(old.iter()) {
                if gene.allows_item(old) {
                    *new = gene.bounded(old.clone());
                }
            }
        }
        fresh
    }

    /// Checks a starting value, or each that a distribution lists, against the type and bounds.
    pub fn accept(&self, draw: Draw) -> Result<Draw> {
        let name = &self.name;
        let Some(gene) = &self.gene else {
            return match self.choices.is_empty() {
                true => draw.checked(name, self.kind, &|_| Ok(())),
                false => self.choices.accept(name, self.kind, draw),
            };
        };
        match (draw, gene.length) {
            (draw @ Draw::Fixed(Value::List(_)), _) | (draw, None) => {
                if !gene.choices.is_empty() && !draw.is_listed() {
                    return Err(super::choices::only_listed(name));
                }
                draw.checked(name, self.kind, &|value| gene.check(name, value))
            }
            // What is given for one number holds for each.
            (draw, Some(length)) => {
                let each = draw.checked(name, FieldType::Number, &|value| gene.check(name, value))?;
                Ok(Draw::Each(length, Box::new(each)))
            }
        }
    }
}

/// The fields of a species or of the world, in order of name.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    pub words: usize,
    pub heap_values: usize,
    pub has_genes: bool,
    /// Whether a list or a map has choices for its items.
    pub has_item_choices: bool,
}

impl Layout {
    /// How many numbers are in the genes that are lists.
    pub fn listed_genes(&self) -> usize {
        self.genes().filter_map(|(_, gene)| gene.length).sum()
    }

    pub fn new(mut fields: Vec<Field>) -> Self {
        fields.sort_by(|a, b| a.name.cmp(&b.name));
        let (mut words, mut heap_values) = (0, 0);
        for field in &mut fields {
            let (next, size) = match field.kind.storage() {
                Storage::Words(count) => (&mut words, count),
                Storage::Heap => (&mut heap_values, 1),
            };
            field.slot = *next;
            *next += size;
        }
        Self {
            has_genes: fields.iter().any(|field| field.gene.is_some()),
            has_item_choices: fields
                .iter()
                .any(|field| field.kind.is_container() && !field.choices.is_empty()),
            fields,
            words,
            heap_values,
        }
    }

    pub fn genes(&self) -> impl Iterator<Item = (&Field, &Gene)> {
        self.fields.iter().filter_map(|field| Some((field, field.gene.as_ref()?)))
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
