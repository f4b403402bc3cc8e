//! Values that have no fixed size: text, lists and maps.
//!
//! Lua pushes what it sends onto a stack. What it receives comes as a tag, with the parts beside
//! it. `lua/values.lua` is the other half.

use std::sync::Arc;

use crate::base::{AgentRef, Error, Limits, Result, Row, Value, Vec3};
use crate::schema::{Field, FieldType, Gene};
use crate::script::ffi::Link;
use crate::script::host::{Host, Queue};
use crate::space::{NOBODY, Occupants};
use crate::world::RecordMut;

/// Rows that stand for the world's own fields, and for the list or map that was given last.
const WORLD: Row = NOBODY;
const GIVEN: Row = NOBODY - 1;

fn give(host: &mut Host, value: Value) -> f64 {
    let out = &mut host.shared.out;
    match &value {
        Value::Nil => 0.0,
        Value::Number(number) => {
            out[0] = *number;
            1.0
        }
        Value::Boolean(truth) => {
            out[0] = (*truth).into();
            2.0
        }
        Value::Text(_) => {
            host.held = value;
            if let Value::Text(text) = &host.held {
                (host.shared.text, host.shared.text_length) = (text.as_ptr(), text.len() as f64);
            }
            3.0
        }
        Value::Vec(vector) => {
            vector.write_to_slice(out);
            4.0
        }
        Value::Agent(agent) => {
            (out[0], out[1]) = (agent.row.into(), agent.id as f64);
            5.0
        }
        Value::List(_) | Value::Map(_) => {
            let tag = if matches!(value, Value::List(_)) { 6.0 } else { 7.0 };
            host.container = value;
            tag
        }
    }
}

pub fn push(host: &mut Host, _: &mut Link, tag: u32, x: f64, y: f64, z: f64, text: &[u8]) -> Result<f64> {
    host.burn(8 + text.len())?;
    host.stack.push(match tag {
        1 => Value::Number(x),
        2 => Value::Boolean(x != 0.0),
        3 => Value::Text(str::from_utf8(text).map_err(|_| not_text())?.into()),
        4 => Value::Vec(Vec3::new(x, y, z)),
        5 => Value::Agent(AgentRef { row: x as Row, id: y as u64 }),
        _ => Value::Nil,
    });
    Ok(0.0)
}

fn not_text() -> Error {
    Error::new("only whole UTF-8 text can be stored")
        .note("string.sub counts bytes, so it can cut an accented letter in two")
}

/// Joins the top of the stack into a list, or from keys and values in turn, a map.
pub fn pack(host: &mut Host, _: &mut Link, count: u32, as_map: u32) -> Result<f64> {
    let items = host.stack.split_off(host.stack.len() - count as usize);
    host.stack.push(match as_map {
        0 => Value::List(Arc::new(items)),
        _ => Value::map(items.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()),
    });
    Ok(0.0)
}

fn read<'a>(host: &'a Host, link: &'a Link, row: Row, slot: u32) -> Result<&'a Value> {
    let world = link.read()?;
    Ok(match row {
        GIVEN => &host.container,
        WORLD => &world.state_boxes[slot as usize],
        _ => {
            let (table, row) = host.source(world, row);
            &table.record(row).boxes[slot as usize]
        }
    })
}

fn write<'a>(host: &'a mut Host, link: &'a mut Link, row: Row, slot: u32) -> Result<&'a mut Value> {
    let boxes = match row {
        WORLD => &mut link.write("change `world.state`")?.state_boxes[..],
        _ => own_record(host, link, row)?.boxes,
    };
    Ok(&mut boxes[slot as usize])
}

fn own_record<'a>(host: &'a mut Host, link: &'a mut Link, row: Row) -> Result<RecordMut<'a>> {
    if row != host.shared.draft_row {
        return Ok(link.write("change an agent that is not its own")?.agents.record_mut(row));
    }
    let (table, draft) = host.drafts.latest_mut();
    Ok(table.record_mut(draft))
}

/// The gene that a box is, if it is a list of numbers.
fn listed_gene(link: &Link, row: Row, slot: u32) -> Option<(&Field, &Gene)> {
    let world = link.read().ok().filter(|world| (row as usize) < world.agents.row_count())?;
    let mut genes = world.blueprint.species[world.agents.species(row)].layout.genes();
    genes.find(|(field, gene)| gene.length.is_some() && field.slot == slot as usize)
}

fn require_free_length(link: &Link, row: Row, slot: u32) -> Result<()> {
    listed_gene(link, row, slot).map_or(Ok(()), |(field, _)| {
        Err(Error::new(format!("the gene `{}` cannot change its length", field.name))
            .note("a list under `state` can"))
    })
}

/// Takes a value that is about to be stored. Now and then, adds up all that is stored.
fn pop(host: &mut Host, link: &Link) -> Result<Value> {
    let value = host.stack.pop().unwrap_or_default();
    let limit = (host.limits.memory as usize) << 20;
    host.unaudited += size_of::<Value>() + value.heap_bytes();
    if host.unaudited > limit / 4 {
        host.unaudited = 0;
        if link.read()?.boxed_bytes() + host.drafts.boxed_bytes() > limit {
            return Err(Error::new(format!(
                "lists, maps and text in fields have grown past {} MiB",
                host.limits.memory
            ))
            .over_limit("memory", host.limits.memory));
        }
    }
    Ok(value)
}

pub fn fetch(host: &mut Host, link: &mut Link, row: Row, slot: u32) -> Result<f64> {
    let value = read(host, link, row, slot)?.clone();
    Ok(give(host, value))
}

pub fn store(host: &mut Host, link: &mut Link, row: Row, slot: u32) -> Result<f64> {
    *write(host, link, row, slot)? = pop(host, link)?;
    Ok(0.0)
}

/// Sets a gene to the nearest value that it allows.
pub fn store_gene(host: &mut Host, link: &mut Link, row: Row, field: u32) -> Result<f64> {
    let (value, world) = (pop(host, link)?, link.read()?);
    let (blueprint, species) = (world.blueprint.clone(), world.agents.species(row));
    let field = &blueprint.species[species].layout.fields[field as usize];
    let value = field.kind.accept(&field.name, value)?;
    field.gene.iter().try_for_each(|gene| gene.check_form(&field.name, &value))?;
    own_record(host, link, row)?.set(field, field.bounded(value));
    Ok(0.0)
}

pub fn size(host: &mut Host, link: &mut Link, row: Row, slot: u32) -> Result<f64> {
    Ok(match read(host, link, row, slot)? {
        Value::List(items) => items.len() as f64,
        Value::Map(entries) => entries.len() as f64,
        _ => 0.0,
    })
}

/// An item of a list or a value of a map, counted from 0, or nil.
pub fn item(host: &mut Host, link: &mut Link, row: Row, slot: u32, index: u32) -> Result<f64> {
    let item = match read(host, link, row, slot)? {
        Value::List(items) => items.get(index as usize).cloned(),
        Value::Map(entries) => entries.get(index as usize).map(|entry| entry.1.clone()),
        _ => None,
    };
    Ok(give(host, item.unwrap_or_default()))
}

pub fn key(host: &mut Host, link: &mut Link, row: Row, slot: u32, index: u32) -> Result<f64> {
    let Value::Map(entries) = read(host, link, row, slot)? else { return Ok(0.0) };
    let key = entries.get(index as usize).map(|entry| entry.0.clone());
    Ok(give(host, key.unwrap_or_default()))
}

/// Changes a list at an index that the prelude has checked, and charges for the items that shift.
fn edit(
    host: &mut Host,
    link: &mut Link,
    row: Row,
    slot: u32,
    change: impl FnOnce(&mut Vec<Value>) -> usize,
) -> Result<f64> {
    let Value::List(items) = write(host, link, row, slot)? else { return Ok(0.0) };
    let shifted = change(Arc::make_mut(items));
    host.burn(shifted / 4).map(|()| 0.0)
}

pub fn set_item(host: &mut Host, link: &mut Link, row: Row, slot: u32, index: u32) -> Result<f64> {
    let mut value = pop(host, link)?;
    if let Some((field, gene)) = listed_gene(link, row, slot) {
        value = gene.bounded(FieldType::Number.accept(&field.name, value)?);
    }
    edit(host, link, row, slot, |items| {
        items[index as usize] = value;
        0
    })
}

pub fn insert_item(host: &mut Host, link: &mut Link, row: Row, slot: u32, index: u32) -> Result<f64> {
    let value = pop(host, link)?;
    require_free_length(link, row, slot)?;
    edit(host, link, row, slot, |items| {
        items.insert(index as usize, value);
        items.len() - index as usize
    })
}

pub fn remove_item(host: &mut Host, link: &mut Link, row: Row, slot: u32, index: u32) -> Result<f64> {
    require_free_length(link, row, slot)?;
    edit(host, link, row, slot, |items| {
        items.remove(index as usize);
        items.len() - index as usize
    })
}

pub fn lookup(host: &mut Host, link: &mut Link, row: Row, slot: u32) -> Result<f64> {
    let key = host.stack.pop().unwrap_or_default();
    let Value::Map(entries) = read(host, link, row, slot)? else { return Ok(0.0) };
    let found = entries.binary_search_by(|entry| entry.0.key_order(&key));
    let value = found.map_or(Value::Nil, |index| entries[index].1.clone());
    Ok(give(host, value))
}

/// Sets a key of a map to a value, pushed in that order. Nil removes the key.
pub fn assign(host: &mut Host, link: &mut Link, row: Row, slot: u32) -> Result<f64> {
    let (value, key) = (pop(host, link)?, pop(host, link)?);
    let Value::Map(entries) = write(host, link, row, slot)? else { return Ok(0.0) };
    let entries = Arc::make_mut(entries);
    let (found, size) = (entries.binary_search_by(|entry| entry.0.key_order(&key)), entries.len());
    match (found, value) {
        (Ok(index), Value::Nil) => drop(entries.remove(index)),
        (Err(_), Value::Nil) => return Ok(0.0),
        (Ok(index), value) => {
            entries[index].1 = value;
            return Ok(0.0);
        }
        (Err(index), value) => entries.insert(index, (key, value)),
    }
    host.burn((size - found.unwrap_or_else(|index| index)) / 4).map(|()| 0.0)
}

/// A parameter of a species, or of the world.
pub fn param(host: &mut Host, link: &mut Link, species: u32, index: u32) -> Result<f64> {
    let settings = &link.read()?.settings;
    let values = if species == WORLD { &settings.world } else { &settings.species[species as usize] };
    Ok(give(host, values[index as usize].clone()))
}

/// The value that the present turn is to convert.
pub fn old_value(host: &mut Host, _: &mut Link) -> Result<f64> {
    let Queue::Conversions(values) = &host.queue else { return Ok(0.0) };
    let value = values[host.position - 1].1.clone();
    Ok(give(host, value))
}
