//! A command's change to one part of a record, named as in `memory[1].food` or `friends[#12].trust`.

use crate::base::{AgentRef, Error, Items, Result, Row, Value};
use crate::schema::FieldType;
use crate::space::Occupants;
use crate::world::World;

pub struct RecordPath<'a> {
    field: &'a str,
    key: Value,
    part: &'a str,
}

impl<'a> RecordPath<'a> {
    /// A key is a number, text in quotes, or `#` and an agent's id.
    pub fn parse(path: &'a str) -> Option<Self> {
        let (field, rest) = path.split_once('[')?;
        let (key, part) = rest.rsplit_once("].")?;
        let key = match key.strip_prefix('#') {
            Some(id) => Value::Agent(AgentRef { row: 0, id: id.parse().ok()? }),
            None if key.starts_with('"') => Value::Text(serde_json::from_str::<String>(key).ok()?.into()),
            None => Value::Number(key.parse().ok()?),
        };
        Some(Self { field, key, part })
    }

    /// The part keeps its type.
    pub fn set(&self, world: &mut World, row: Row, value: Value) -> Result<()> {
        let blueprint = world.blueprint.clone();
        let missing = || Error::new(format!("`{}` has no such record with `{}`", self.field, self.part));
        let field =
            blueprint.species[world.agents.species(row)].layout.field(self.field).ok_or_else(missing)?;
        let mut whole = world.agents.record(row).get(field);
        let held = self.find_in(&mut whole).ok_or_else(missing)?;
        *held = match (FieldType::of(held), value) {
            (FieldType::Ref, Value::Number(id)) => {
                let id = id as u64;
                let row = world.agents.find(id);
                Value::Agent(AgentRef {
                    id,
                    row: row.ok_or_else(|| Error::new(format!("there is no living agent #{id}")))?,
                })
            }
            (FieldType::Ref, _) => return Err(Error::new(format!("`{}` must be an agent's id", self.part))),
            (kind, value) => kind.accept(self.part, value)?,
        };
        world.agents.record_mut(row).set(field, whole);
        Ok(())
    }

    fn find_in<'v>(&self, whole: &'v mut Value) -> Option<&'v mut Value> {
        let record = match whole {
            Value::List(items) => items.make_mut().get_mut((self.key.number()? as usize).checked_sub(1)?),
            Value::Map(entries) => entry(entries, &self.key),
            _ => None,
        };
        let Value::Map(parts) = record? else { return None };
        entry(parts, &Value::Text(self.part.into()))
    }
}

fn entry<'a>(entries: &'a mut Items<(Value, Value)>, key: &Value) -> Option<&'a mut Value> {
    entries.make_mut().iter_mut().find(|entry| entry.0 == *key).map(|entry| &mut entry.1)
}
