//! Maps in fields. A key comes from Lua as a tag with a number, a text, or an agent's id.

use std::cmp::Ordering;

use super::memory;
use super::values::{
    WORLD, burn_for_long_text, charge_for_copy, check_item, field_with_choices, for_lua, give, heap_value,
    heap_value_mut, pop, return_value,
};
use crate::base::words::is_same_text;
use crate::base::{AgentRef, Result, Row, Value};
use crate::schema::FieldType;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::script::map_changes;
use crate::script::shared::Mode;
use crate::world::World;

lua_calls!(
    /// Readies a list or a map to be gone through by position.
    fn settle(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        if let Some(changes) = host.map_changes.remove(&(row, slot)) {
            changes.apply(heap_value_mut(host, world_ref, row, slot)?);
        }
        Ok(0.0)
    }

    fn map_key(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32, index: u32) -> Result<f64> {
        let Value::Map(entries) = heap_value(host, world_ref, row, slot)? else {
            return Ok(return_value(host, Value::Nil));
        };
        let key = for_lua(entries.get(index as usize).map(|entry| &entry.0));
        Ok(give(host, key))
    }

    /// How many keys of a settled map come before a key, or are it.
    fn keys_up_to(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        burn_for_long_text(host, text)?;
        let (Value::Map(entries), Some(key)) =
            (heap_value(host, world_ref, row, slot)?, Key::new(tag, number, text).value())
        else {
            return Ok(0.0);
        };
        Ok(entries.partition_point(|entry| entry.0.key_order(&key).is_le()) as f64)
    }

    /// The last number beside the value says whether the key is at `last_entry`.
    fn map_get(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        burn_for_long_text(host, text)?;
        let Value::Map(entries) = heap_value(host, world_ref, row, slot)? else {
            return Ok(return_value(host, Value::Nil));
        };
        let key = Key::new(tag, number, text);
        let found = key.find(entries, host.shared.last_entry as usize);
        let value = for_lua(match found {
            Ok(index) => Some(&entries[index].1),
            Err(_) => host.map_changes.get(&(row, slot)).and_then(|changes| changes.added(key.value()?)),
        });
        host.shared.last_entry = found.unwrap_or_else(|index| index) as u32;
        host.shared.out[3] = found.is_ok().into();
        Ok(give(host, value))
    }

    /// The quick way to give a number to a key that has one. Says whether it had.
    fn map_replace(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        value: f64,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        burn_for_long_text(host, text)?;
        if field_with_choices(world_ref, row, slot).is_some() {
            return Ok(0.0);
        }
        let (key, near) = (Key::new(tag, number, text), host.shared.last_entry as usize);
        let Value::Map(entries) = heap_value_mut(host, world_ref, row, slot)? else { return Ok(0.0) };
        let Ok(index) = key.find(entries, near) else { return Ok(0.0) };
        if entries[index].1.number().is_none() {
            return Ok(0.0);
        }
        let copied = if entries.is_unique() { 0 } else { size_of_val(&entries[..]) };
        if let Value::Number(held) = &mut entries.make_mut()[index].1 {
            *held = value;
        }
        host.shared.last_entry = index as u32;
        memory::charge(host, world_ref, copied).map(|()| 1.0)
    }

    /// Sets a key to a value, pushed in that order. Nil removes the key.
    fn map_set(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        let value = pop(host, world_ref)?;
        let key = pop(host, world_ref)?;
        if value != Value::Nil {
            check_item(world_ref, row, slot, &value)?;
        }
        charge_for_copy(host, world_ref, row, slot)?;
        // Refused here if at all, so that nothing that waits is lost.
        heap_value_mut(host, world_ref, row, slot)?;
        let (mut waiting, can_wait) =
            (std::mem::take(&mut host.map_changes), host.shared.mode == Mode::ReadWrite);
        let moved = match heap_value_mut(host, world_ref, row, slot)? {
            Value::Map(entries) => {
                let waiting = can_wait.then_some((&mut waiting, (row, slot)));
                map_changes::set(entries, (key, value), waiting)
            }
            _ => 0,
        };
        host.map_changes = waiting;
        host.burn(moved / 4).map(|()| 0.0)
    }
);

/// Makes the changes that a task has left waiting.
pub fn apply_changes(host: &mut Host, world: &mut World) {
    for ((row, slot), changes) in std::mem::take(&mut host.map_changes) {
        let record = if row == WORLD { world.state_mut() } else { world.agents.record_mut(row) };
        changes.apply(&mut record.heap_values[slot as usize]);
    }
}

#[derive(Clone, Copy)]
pub(super) struct Key<'a> {
    kind: FieldType,
    pub number: f64,
    text: &'a [u8],
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(tag: u32, number: f64, text: &'a [u8]) -> Self {
        Self { kind: FieldType::ALL[tag as usize], number, text }
    }

    #[inline(always)]
    pub fn named(text: &'a [u8]) -> Self {
        Self { kind: FieldType::Text, number: 0.0, text }
    }

    #[cold]
    pub fn value(self) -> Option<Value> {
        Some(match self.kind {
            FieldType::Text => Value::Text(str::from_utf8(self.text).ok()?.into()),
            FieldType::Number => Value::Number(self.number),
            _ => Value::Agent(AgentRef { row: 0, id: self.number as u64 }),
        })
    }

    /// As a binary search, which first looks at `near` and the entry after it.
    #[inline(always)]
    pub fn find(self, entries: &[(Value, Value)], near: usize) -> std::result::Result<usize, usize> {
        /// Among so few, most texts are told apart by their lengths.
        const FEW: usize = 8;
        match self.kind {
            FieldType::Text if entries.len() <= FEW => {
                let is_it = |entry: &(Value, Value)| matches!(&entry.0, Value::Text(key) if is_same_text(key.as_bytes(), self.text));
                entries.iter().position(is_it).ok_or(0)
            }
            FieldType::Text => entries.binary_search_by(|entry| match &entry.0 {
                Value::Number(_) => Ordering::Less,
                Value::Text(key) => key.as_bytes().cmp(self.text),
                _ => Ordering::Greater,
            }),
            FieldType::Number => search(entries, near, |key| {
                key.number().map_or(Ordering::Greater, |key| (key + 0.0).total_cmp(&(self.number + 0.0)))
            }),
            _ => search(entries, near, |key| match key {
                Value::Agent(key) => key.id.cmp(&(self.number as i64 as u64)),
                _ => Ordering::Less,
            }),
        }
    }
}

#[inline(always)]
fn search(
    entries: &[(Value, Value)],
    near: usize,
    order: impl Fn(&Value) -> Ordering,
) -> std::result::Result<usize, usize> {
    let at = |index: usize| entries.get(index).map_or(Ordering::Greater, |entry| order(&entry.0));
    match at(near) {
        Ordering::Equal => return Ok(near),
        Ordering::Less => match at(near + 1) {
            Ordering::Equal => return Ok(near + 1),
            Ordering::Greater => return Err(near + 1),
            Ordering::Less => {}
        },
        Ordering::Greater if near == 0 || at(near - 1).is_lt() => return Err(near),
        Ordering::Greater => {}
    }
    entries.binary_search_by(|entry| order(&entry.0))
}
