//! Refusing a test for a value that no member of a kind can hold.

use super::Blueprint;
use crate::base::{Result, Value};
use crate::schema::Choices;
use crate::space::Kind;

impl Blueprint {
    /// Those of each species of a kind that has a field. None unless all of those declare some.
    pub fn choices_among(&self, kind: &Kind, name: &str) -> Option<Vec<&Choices>> {
        let fields = kind.species().iter().filter_map(|&species| self.species[species].layout.field(name));
        let all: Option<Vec<_>> = fields
            .map(|field| (!field.choices.is_empty() && !field.kind.is_container()).then_some(&field.choices))
            .collect();
        all.filter(|all| !all.is_empty())
    }

    /// The value for a scenario's test of an attribute, in which a choice's name serves for it.
    pub fn compared_choice(
        &self,
        kind: &Kind,
        attribute: usize,
        is_equality: bool,
        value: Value,
    ) -> Result<Value> {
        let name = self.attribute_name(attribute);
        let all = self.choices_among(kind, name).unwrap_or_default();
        let value = all.iter().fold(value, |value, choices| choices.unlabelled(value));
        if is_equality {
            self.check_choice(kind, attribute, &value)?;
        }
        Ok(value)
    }

    pub fn check_choice(&self, kind: &Kind, attribute: usize, value: &Value) -> Result<()> {
        let name = self.attribute_name(attribute);
        let all = self.choices_among(kind, name).unwrap_or_default();
        if all.iter().any(|choices| choices.position(value).is_some()) {
            return Ok(());
        }
        all.first().map_or(Ok(()), |choices| choices.check_one(name, value))
    }

    fn attribute_name(&self, attribute: usize) -> &str {
        self.catalog.attributes.get_index(attribute).map_or("", |(name, _)| name)
    }
}
