//! Passing values of any type, and the fields that are stored on the heap: text, lists and maps.
//!
//! Lua pushes what it sends onto a stack. What it receives comes as a tag, which is its type's number,
//! with the parts beside it. `lua/values.lua` is the other half.

use super::memory;
use crate::base::words::is_same_text;
use crate::base::{Error, Result, Row, Value};
use crate::schema::{Field, FieldType};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::group_handles::id_of;
use crate::script::host::{Host, Queue};
use crate::script::map_changes::Place;
use crate::space::{NOBODY, Occupants};
use crate::world::RecordMut;

/// Rows that stand for the world's own fields, and for the list or map that was given last.
pub const WORLD: Row = NOBODY;
pub const RETURNED: Row = NOBODY - 1;
/// The row whose slots are `Host::retired`.
pub const RETIRED: Row = NOBODY - 2;

lua_calls!(
    fn push_value(
        host: &mut Host,
        _: &mut WorldRef,
        tag: u32,
        x: f64,
        y: f64,
        z: f64,
        text: &[u8],
    ) -> Result<f64> {
        host.burn(8 + text.len())?;
        note_pushed_text(host, text.len());
        memory::require_within(host, host.stack_bytes, "lists, maps and text in fields")?;
        host.stack.push(match FieldType::ALL[tag as usize] {
            FieldType::Text => text_value(text)?,
            kind => kind.read(&[x, y, z], &[], 0),
        });
        Ok(0.0)
    }

    /// The same for a number, which is the commonest.
    fn push_number(host: &mut Host, _: &mut WorldRef, number: f64) -> Result<f64> {
        host.burn(8)?;
        note_pushed_text(host, 0);
        host.stack.push(Value::Number(number));
        Ok(0.0)
    }

    /// Joins the top of the stack into a list, or from keys and values in turn, a map.
    fn pack_container(host: &mut Host, _: &mut WorldRef, count: u32, as_map: u32) -> Result<f64> {
        let first = host.stack.len() - count as usize;
        let items = &host.stack[first..];
        let container = match as_map {
            0 => Value::List(items.into()),
            _ => Value::map(items.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()),
        };
        host.stack.truncate(first);
        host.stack.push(container);
        Ok(0.0)
    }

    /// Pushes a settled list or map that is in a field. The two share their items until one changes.
    fn push_stored(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        let copy = match (heap_value(host, world_ref, row, slot)?, appended(host, (row, slot))) {
            (Value::List(items), more @ [_, ..]) => Value::List(items.iter().chain(more).cloned().collect()),
            (stored, _) => stored.clone(),
        };
        note_pushed_text(host, 0);
        host.stack.push(copy);
        Ok(0.0)
    }

    fn get_heap_value(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        let value = for_lua(Some(heap_value(host, world_ref, row, slot)?));
        Ok(give(host, value))
    }

    /// Says whether a text can be stored. Beside that goes the address of a value that holds it.
    fn stored_text(host: &mut Host, _: &mut WorldRef, text: &[u8]) -> Result<f64> {
        let Ok(value) = text_value(text) else { return Ok(0.0) };
        host.returned_value = value;
        host.shared.text = std::ptr::from_ref(&host.returned_value).cast();
        Ok(1.0)
    }

    fn set_text(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32, text: &[u8]) -> Result<f64> {
        burn_for_long_text(host, text)?;
        match heap_value_mut(host, world_ref, row, slot)? {
            Value::Text(held) if is_same_text(held.as_bytes(), text) => Ok(0.0),
            held => {
                *held = text_value(text)?;
                note_write(host, world_ref, row)?;
                memory::charge(host, world_ref, text.len()).map(|()| 0.0)
            }
        }
    }

    /// A field has been changed that may be watched.
    #[inline]
    fn note_write(host: &mut Host, _: &mut WorldRef, row: Row) -> Result<f64> {
        if host.shared.buffered_row == NOBODY && row < host.shared.row_count {
            host.groups.note_write(row);
        }
        Ok(0.0)
    }

    fn set_heap_value(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        let value = pop(host, world_ref)?;
        if let Some(field) = field_with_choices(world_ref, row, slot) {
            field.choices.check(&field.name, &value)?;
        }
        *heap_value_mut(host, world_ref, row, slot)? = value;
        host.map_changes.remove(&(row, slot));
        Ok(0.0)
    }

    /// Sets a gene to the nearest value that it allows.
    fn set_gene(host: &mut Host, world_ref: &mut WorldRef, row: Row, field: u32) -> Result<f64> {
        let value = pop(host, world_ref)?;
        let world = world_ref.read()?;
        let blueprint = world.blueprint.clone();
        let species = &blueprint.species[world.agents.species(row)];

        host.burn(2 * species.architecture.linkage_map.len())?;
        record_mut(host, world_ref, row)?.set_gene(species, field as usize, value)?;
        Ok(0.0)
    }

    fn container_size(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        Ok(match heap_value(host, world_ref, row, slot)? {
            Value::List(items) => f64::from((items.len() + appended(host, (row, slot)).len()) as u32),
            Value::Map(entries) => {
                let changes = host.map_changes.get(&(row, slot));
                f64::from(changes.map_or(entries.len(), |changes| changes.size(entries.len())) as u32)
            }
            _ => 0.0,
        })
    }

    /// Starts to fetch the first agents in a list, so that a loop over them waits for all at once.
    fn prefetch_agents(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        if let Value::List(items) = heap_value(host, world_ref, row, slot)? {
            for item in items.iter().take(16) {
                if let Value::Agent(agent) = item {
                    world_ref.read()?.agents.prefetch_referred(agent.row);
                    host.groups.prefetch_handle(agent.row);
                }
            }
        }
        Ok(0.0)
    }

    /// An item of a list or a value of a map, counted from 0, or nil.
    fn container_item(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        index: u32,
    ) -> Result<f64> {
        let item = match heap_value(host, world_ref, row, slot)? {
            Value::List(items) => list_item(host, (row, slot), items, index as usize),
            Value::Map(entries) => entries.get(index as usize).map(|entry| &entry.1),
            _ => None,
        };
        let item = for_lua(item);
        Ok(give(host, item))
    }

    /// Fails if the value that was pushed is none of the choices that a group's members have.
    fn check_choice(host: &mut Host, world_ref: &mut WorldRef, group: usize, attribute: u32) -> Result<f64> {
        let value = host.stack.pop().unwrap_or_default();
        if let Some(kind) = host.groups.kind_of(id_of(group)) {
            world_ref.read()?.blueprint.check_choice(kind, attribute as usize, &value)?;
        }
        Ok(0.0)
    }

    /// A parameter of a species, or of the world.
    fn param(host: &mut Host, world_ref: &mut WorldRef, species: u32, index: u32) -> Result<f64> {
        let settings = &world_ref.read()?.settings;
        let values = if species == WORLD { &settings.world } else { &settings.species[species as usize] };
        Ok(return_value(host, values[index as usize].clone()))
    }

    /// One of the values for the agent whose `init` is running.
    fn given_value(host: &mut Host, _: &mut WorldRef, index: u32) -> Result<f64> {
        let value = host.given[index as usize].clone();
        Ok(return_value(host, value))
    }

    /// The value that the present turn is to convert.
    fn old_value(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        let Queue::Conversions(values) = &host.queue else { return Ok(return_value(host, Value::Nil)) };
        let value = values[host.position - 1].1.clone();
        Ok(return_value(host, value))
    }
);

/// Comes before every push, since the count begins again when the stack has been emptied.
#[inline(always)]
fn note_pushed_text(host: &mut Host, bytes: usize) {
    host.stack_bytes = bytes + if host.stack.is_empty() { 0 } else { host.stack_bytes };
}

/// A value on its way to Lua. The commonest need no copy.
pub(super) enum Outgoing {
    /// A type, and the numbers of a field of that type.
    Plain(FieldType, [f64; 2]),
    Other(Value),
}

#[inline(always)]
pub(super) fn for_lua(value: Option<&Value>) -> Outgoing {
    match value {
        None | Some(Value::Nil) => Outgoing::Plain(FieldType::Ref, [0.0; 2]),
        Some(&Value::Number(number)) => Outgoing::Plain(FieldType::Number, [number, 0.0]),
        Some(Value::Agent(agent)) => {
            Outgoing::Plain(FieldType::Ref, [agent.row.into(), agent.id as i64 as f64])
        }
        // A record stays where it is.
        Some(Value::Map(_)) => Outgoing::Plain(FieldType::Map, [0.0; 2]),
        Some(other) => Outgoing::Other(other.clone()),
    }
}

#[inline(always)]
pub(super) fn give(host: &mut Host, value: Outgoing) -> f64 {
    match value {
        Outgoing::Plain(kind, numbers) => {
            host.shared.out[..2].copy_from_slice(&numbers);
            f64::from(kind as u8)
        }
        Outgoing::Other(value) => return_value(host, value),
    }
}

/// Leaves a value where Lua can read it, stored as a field would be, and gives its type's number.
#[inline(never)]
pub(super) fn return_value(host: &mut Host, value: Value) -> f64 {
    let kind = FieldType::of(&value);
    let holder = if kind.is_container() { &mut host.returned_container } else { &mut host.returned_value };
    FieldType::write(value, &mut host.shared.out, std::slice::from_mut(holder), 0);
    if kind == FieldType::Text
        && let Value::Text(text) = &host.returned_value
    {
        host.shared.text = text.as_ptr();
        host.shared.text_length = text.len() as f64;
    }
    f64::from(kind as u8)
}

/// The items that a simultaneous step has added to its own list, which come after those in its field.
#[inline(always)]
fn appended(host: &Host, (row, slot): Place) -> &[Value] {
    if host.shared.is_buffered(row) { host.write_buffer.appended(slot as usize) } else { &[] }
}

/// `items` are those in its field.
#[inline(always)]
pub(super) fn list_item<'a>(
    host: &'a Host,
    place: Place,
    items: &'a [Value],
    index: usize,
) -> Option<&'a Value> {
    items.get(index).or_else(|| appended(host, place).get(index - items.len()))
}

/// Lua deals with a short text without a call when it has met it lately, and fuel must not depend on that.
#[inline(always)]
pub(super) fn burn_for_long_text(host: &mut Host, text: &[u8]) -> Result<()> {
    host.burn(text.len().saturating_sub(size_of::<smol_str::SmolStr>()))
}

#[inline(always)]
pub(super) fn text_value(text: &[u8]) -> Result<Value> {
    Ok(Value::Text(str::from_utf8(text).map_err(|_| not_text())?.into()))
}

#[cold]
fn not_text() -> Error {
    Error::new("only whole UTF-8 text can be stored")
        .note("string.sub counts bytes, so it can cut an accented letter in two")
}

#[inline(always)]
pub(super) fn heap_value<'a>(
    host: &'a Host,
    world_ref: &'a WorldRef,
    row: Row,
    slot: u32,
) -> Result<&'a Value> {
    let world = world_ref.read()?;
    Ok(match row {
        RETURNED => &host.returned_container,
        RETIRED => &host.retired[slot as usize],
        WORLD => &world.state_heap_values[slot as usize],
        _ => {
            let (store, row) = host.source(world, row);
            store.heap_value(row, slot as usize)
        }
    })
}

/// It notes no write. Lua makes some changes in place when it can, and no kept answer may depend on whether it did.
#[inline(always)]
pub(super) fn heap_value_mut<'a>(
    host: &'a mut Host,
    world_ref: &'a mut WorldRef,
    row: Row,
    slot: u32,
) -> Result<&'a mut Value> {
    if host.shared.is_buffered(row) {
        host.write_buffer.settle_appended(slot as usize);
    }
    let heap_values = match row {
        WORLD => &mut world_ref.write("change `world.state`")?.state_heap_values[..],
        _ => unwatched_record(host, world_ref, row)?.heap_values,
    };
    Ok(&mut heap_values[slot as usize])
}

#[inline(always)]
pub(super) fn record_mut<'a>(
    host: &'a mut Host,
    world_ref: &'a mut WorldRef,
    row: Row,
) -> Result<RecordMut<'a>> {
    note_write(host, world_ref, row)?;
    unwatched_record(host, world_ref, row)
}

#[inline(always)]
fn unwatched_record<'a>(host: &'a mut Host, world_ref: &'a mut WorldRef, row: Row) -> Result<RecordMut<'a>> {
    if row != host.shared.buffered_row {
        return Ok(world_ref.write("change an agent that is not its own")?.agents.record_mut(row));
    }
    let (store, copy) = host.write_buffer.open_row_mut();
    Ok(store.record_mut(copy))
}

/// The list or map in a slot, if it has choices.
#[inline(always)]
pub(super) fn field_with_choices(world_ref: &WorldRef, row: Row, slot: u32) -> Option<&Field> {
    let world = world_ref.read().ok()?;
    let layout = match row {
        WORLD => &world.blueprint.rules.layout,
        _ => &world.blueprint.species[world.agents.species(row)].layout,
    };
    let mut fields = layout.has_item_choices.then(|| layout.fields.iter())?;
    fields.find(|field| field.kind.is_container() && field.slot == slot as usize && !field.choices.is_empty())
}

#[inline(always)]
pub(super) fn check_item(world_ref: &WorldRef, row: Row, slot: u32, item: &Value) -> Result<()> {
    field_with_choices(world_ref, row, slot)
        .map_or(Ok(()), |field| field.choices.check_item(&field.name, item))
}

/// Takes a value that is about to be stored.
#[inline(always)]
pub(super) fn pop(host: &mut Host, world_ref: &WorldRef) -> Result<Value> {
    let value = host.stack.pop().unwrap_or_default();
    memory::charge(host, world_ref, size_of::<Value>() + value.heap_bytes()).map(|()| value)
}

/// A list or a map that is shared is copied by the first change to it.
#[inline(always)]
pub(super) fn charge_for_copy(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<()> {
    let (is_unique, bytes) = match heap_value_mut(host, world_ref, row, slot)? {
        Value::List(items) => (items.is_unique(), size_of_val(&items[..])),
        Value::Map(entries) => (entries.is_unique(), size_of_val(&entries[..])),
        _ => (true, 0),
    };
    if is_unique { Ok(()) } else { memory::charge(host, world_ref, bytes) }
}
