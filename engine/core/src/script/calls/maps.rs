//! Maps in fields. A key comes from Lua as a tag with a number, a text, or an agent's id.

use std::cmp::Ordering;

use super::memory;
use super::values::{
    WORLD, burn_for_long_text, charge_for_copy, check_item, field_with_choices, for_lua, give, heap_value,
    heap_value_mut, pop, return_value, text_value,
};
use crate::base::words::is_same_text;
use crate::base::{AgentRef, Result, Row, Value};
use crate::schema::FieldType;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::script::map_changes::{self, Place, count_from};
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

    /// Whether an agent is a key, which is then at `last_entry`. Negative if only `map_get` can tell.
    #[inline]
    fn has_agent_key(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32, id: f64) -> Result<f64> {
        has_key(host, world_ref, (row, slot), Key { kind: FieldType::Ref, number: id, text: &[] })
    }

    /// The same for a number.
    #[inline]
    fn has_number_key(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        number: f64,
    ) -> Result<f64> {
        has_key(host, world_ref, (row, slot), Key { kind: FieldType::Number, number, text: &[] })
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

    /// The quick way to give a key a number, a truth, or if the key is no text, a short text. Says whether it
    /// could, and the key is then at `last_entry`.
    fn map_put(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        value_tag: u32,
        value: f64,
        key_row: Row,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        burn_for_long_text(host, text)?;
        let value = match FieldType::ALL[value_tag as usize] {
            FieldType::Number => Value::Number(value),
            FieldType::Boolean => Value::Boolean(value != 0.0),
            _ => text_value(text)?,
        };
        put(host, world_ref, (row, slot), (Key::new(tag, number, text), key_row), || value)
    }

    /// The same for a number under an agent.
    #[inline]
    fn put_under_agent(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        value: f64,
        key_row: Row,
        id: f64,
    ) -> Result<f64> {
        let key = Key { kind: FieldType::Ref, number: id, text: &[] };
        put(host, world_ref, (row, slot), (key, key_row), || Value::Number(value))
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

#[inline(always)]
fn has_key(host: &mut Host, world_ref: &WorldRef, (row, slot): Place, key: Key<'_>) -> Result<f64> {
    if !host.map_changes.is_empty() {
        return Ok(-1.0);
    }
    let Value::Map(entries) = heap_value(host, world_ref, row, slot)? else { return Ok(-1.0) };
    let found = key.find(entries, host.shared.last_entry as usize);
    host.shared.last_entry = found.unwrap_or_else(|index| index) as u32;
    Ok(found.is_ok().into())
}

/// The key comes with its row, if it is an agent.
#[inline(always)]
fn put(
    host: &mut Host,
    world_ref: &mut WorldRef,
    (row, slot): Place,
    (key, key_row): (Key<'_>, Row),
    value: impl FnOnce() -> Value,
) -> Result<f64> {
    if field_with_choices(world_ref, row, slot).is_some() {
        return Ok(0.0);
    }
    let (is_settled, near) = (host.map_changes.is_empty(), host.shared.last_entry as usize);
    let Value::Map(entries) = heap_value_mut(host, world_ref, row, slot)? else { return Ok(0.0) };
    let mut bytes = if entries.is_unique() { 0 } else { size_of_val(&entries[..]) };
    let index = match key.find(entries, near) {
        Ok(index) if matches!(entries[index].1, Value::Number(_) | Value::Boolean(_) | Value::Text(_)) => {
            entries.make_mut()[index].1 = value();
            index
        }
        Err(index)
            if is_settled
                && let moved @ ..map_changes::FEWEST_MOVED = entries.moved_by_a_change_at(index)
                && let Some(key) = key.number_or_agent(key_row) =>
        {
            entries.insert(index, (key, value()));
            bytes += size_of::<(Value, Value)>();
            host.burn(16 + moved / 4)?;
            index
        }
        _ => return Ok(0.0),
    };
    host.shared.last_entry = index as u32;
    memory::charge(host, world_ref, bytes).map(|()| 1.0)
}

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
        self.number_or_agent(0).or_else(|| Some(Value::Text(str::from_utf8(self.text).ok()?.into())))
    }

    #[inline(always)]
    fn number_or_agent(self, row: Row) -> Option<Value> {
        match self.kind {
            FieldType::Text => None,
            FieldType::Number => Some(Value::Number(self.number)),
            _ => Some(Value::Agent(AgentRef { row, id: self.id() })),
        }
    }

    #[inline(always)]
    fn id(self) -> u64 {
        self.number as i64 as u64
    }

    /// As a binary search, which first looks at `near` and the entry after it. A missing text is given no place.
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
            // Numbers come before all other keys, and agents after. No agent has the id 0.
            FieldType::Number => search(entries, near, self.number, |key| key.number().unwrap_or(f64::NAN)),
            _ => search(entries, near, self.id(), |key| if let Value::Agent(key) = key { key.id } else { 0 }),
        }
    }
}

/// Keys are compared by their ranks, which takes no branch.
#[inline(always)]
fn search<Rank: PartialOrd + Copy>(
    entries: &[(Value, Value)],
    near: usize,
    wanted: Rank,
    rank: impl Fn(&Value) -> Rank,
) -> std::result::Result<usize, usize> {
    let rank_at = |index: usize| entries.get(index).map(|entry| rank(&entry.0));
    let is_before = |index: usize| rank_at(index).is_some_and(|rank| rank < wanted);
    let guess = near + usize::from(is_before(near));
    let is_right = !is_before(guess) & (guess == 0 || is_before(guess - 1));
    let index = if is_right { guess } else { count_from(entries, near, |entry| rank(&entry.0) < wanted) };
    if rank_at(index) == Some(wanted) { Ok(index) } else { Err(index) }
}
