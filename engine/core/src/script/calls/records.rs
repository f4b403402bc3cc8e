//! Records: the items of a list or a map that have named parts. Each is stored as a map with text keys.
//!
//! Lua says which by a row, a slot, and the key of a map. For a list, the key's number counts its items from 0.

use super::maps::Key;
use super::memory;
use super::values::{
    burn_for_long_text, charge_for_copy, for_lua, give, heap_value, heap_value_mut, list_item, pop,
};
use crate::base::{Result, Row, Value};
use crate::schema::FieldType;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

lua_calls!(
    /// A key that is text has been pushed, since a call takes only one. As `map_get` does, it says where it found it.
    fn record_get(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        tag: u32,
        number: f64,
        name: &[u8],
    ) -> Result<f64> {
        burn_for_long_text(host, name)?;
        let pushed = if tag == FieldType::Text as u32 { host.stack.pop() } else { None };
        let text = if let Some(Value::Text(text)) = &pushed { text.as_bytes() } else { &[] };
        let parts = parts(host, world_ref, (row, slot), Key::new(tag, number, text))?;
        let found = Key::named(name).find(parts, 0).ok();
        let value = for_lua(found.map(|index| &parts[index].1));
        host.shared.last_entry = found.unwrap_or(0) as u32;
        host.shared.out[3] = found.is_some().into();
        Ok(give(host, value))
    }

    /// Sets a name to a value, pushed in that order. Nil removes it.
    fn record_set(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        let value = pop(host, world_ref)?;
        let name = pop(host, world_ref)?;
        let key = Key::new(tag, number, text);
        let bytes = size_of_val(parts(host, world_ref, (row, slot), key)?);
        host.burn(8 + bytes / 64 + text.len())?;
        // The record may be shared, and then it is copied.
        memory::charge(host, world_ref, bytes)?;
        charge_for_copy(host, world_ref, row, slot)?;

        let near = host.shared.last_entry as usize;
        let record = match heap_value_mut(host, world_ref, row, slot)? {
            Value::List(items) => items.make_mut().get_mut(number as usize),
            Value::Map(entries) => match key.find(entries, near) {
                Ok(index) => Some(&mut entries.make_mut()[index].1),
                Err(_) => {
                    host.map_changes.get_mut(&(row, slot)).and_then(|waiting| waiting.added_mut(key.value()?))
                }
            },
            _ => None,
        };
        if let Some(Value::Map(parts)) = record {
            crate::script::map_changes::set(parts, (name, value), None);
        }
        Ok(0.0)
    }

    /// Pushes each value and then its name, and gives how many. It is -1 if the item is no record.
    fn unpack_record(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        let Some(Value::Map(parts)) = item(host, world_ref, (row, slot), Key::new(tag, number, text))? else {
            return Ok(-1.0);
        };
        let parts = parts.clone();
        host.burn(16 * parts.len())?;
        host.stack.extend(parts.iter().flat_map(|(name, value)| [value.clone(), name.clone()]));
        Ok(parts.len() as f64)
    }

    /// Pushes a record as it is stored. It is shared until either is changed.
    fn push_record(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        tag: u32,
        number: f64,
        text: &[u8],
    ) -> Result<f64> {
        let record = item(host, world_ref, (row, slot), Key::new(tag, number, text))?.cloned();
        let record = record.unwrap_or_else(|| Value::map(Vec::new()));
        host.burn(16 + record.heap_bytes() / 16)?;
        host.stack.push(record);
        Ok(0.0)
    }

    /// Keeps what a settled field holds until the turn ends, and gives its slot in the row `RETIRED`.
    fn retire(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        let contents = heap_value_mut(host, world_ref, row, slot)?.clone();
        host.retired.push(contents);
        memory::charge(host, world_ref, size_of::<Value>())?;
        Ok((host.retired.len() - 1) as f64)
    }

    fn pop_value(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        let value = for_lua(host.stack.pop().as_ref());
        Ok(give(host, value))
    }
);

#[inline(always)]
fn item<'a>(
    host: &'a Host,
    world_ref: &'a WorldRef,
    (row, slot): (Row, u32),
    key: Key<'_>,
) -> Result<Option<&'a Value>> {
    let index = key.number as usize;
    Ok(match heap_value(host, world_ref, row, slot)? {
        Value::List(items) => list_item(host, (row, slot), items, index),
        Value::Map(entries) => match key.find(entries, host.shared.last_entry as usize) {
            Ok(index) => Some(&entries[index].1),
            Err(_) => host.map_changes.get(&(row, slot)).and_then(|waiting| waiting.added(key.value()?)),
        },
        _ => None,
    })
}

#[inline(always)]
fn parts<'a>(
    host: &'a Host,
    world_ref: &'a WorldRef,
    place: (Row, u32),
    key: Key<'_>,
) -> Result<&'a [(Value, Value)]> {
    Ok(match item(host, world_ref, place, key)? {
        Some(Value::Map(parts)) => parts,
        _ => &[],
    })
}
