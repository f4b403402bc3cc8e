//! Where the parts of a [`Value`] lie, so that Lua can reach lists, maps and text in place.
//!
//! Rust promises only a value's first byte. The rest is measured here, and in `lua/heap.lua`, on samples.

use std::ptr::from_ref;
use std::sync::LazyLock;

use mlua::{LightUserData, Lua, Table};

use crate::base::{AgentRef, Items, Value, Vec3};

static SAMPLES: LazyLock<[Value; 8]> = LazyLock::new(|| {
    let list = Value::List([Value::Nil, Value::Nil, Value::Nil].into());
    [
        Value::Number(0.0),
        Value::Boolean(false),
        Value::Vec(Vec3::ZERO),
        Value::Agent(AgentRef { row: 0, id: 0 }),
        Value::Text("".into()),
        // Twice, so that Lua can tell the count of its sharers from its capacity.
        list.clone(),
        list,
        Value::Map([(Value::Nil, Value::Nil)].into()),
    ]
});

fn address<T>(part: &T) -> LightUserData {
    LightUserData(from_ref(part).cast_mut().cast())
}

/// The addresses of the samples and of their parts.
pub fn describe(lua: &Lua) -> mlua::Result<Table> {
    let table = lua.create_table_from([("size", size_of::<Value>())])?;
    for sample in &*SAMPLES {
        let parts = match sample {
            Value::Number(number) => vec![("number", address(sample)), ("its_number", address(number))],
            Value::Boolean(truth) => vec![("boolean", address(sample)), ("its_truth", address(truth))],
            Value::Vec(vector) => vec![("vec", address(sample)), ("its_vec", address(vector))],
            Value::Agent(agent) => {
                vec![
                    ("agent", address(sample)),
                    ("its_row", address(&agent.row)),
                    ("its_id", address(&agent.id)),
                ]
            }
            Value::Text(text) => vec![("text", address(sample)), ("its_text", address(text))],
            Value::List(items) => {
                table.set("length", items.len())?;
                vec![
                    ("list", address(sample)),
                    ("its_items", address(items)),
                    ("its_first", address(&items[0])),
                ]
            }
            Value::Map(entries) => vec![("map", address(sample)), ("its_key", address(&entries[0].0))],
            _ => Vec::new(),
        };
        parts.into_iter().try_for_each(|(name, address)| table.set(name, address))?;
    }
    Ok(table)
}

/// `lua/heap.lua` compares a text as three words.
const _: () = assert!(size_of::<smol_str::SmolStr>() == 24);
/// It finds the gap before some items just after their pointer and their length.
const _: () = assert!(size_of::<Items<Value>>() == 24);
/// It reads a map as a list of keys and values in turn.
const _: () = assert!(std::mem::offset_of!((Value, Value), 1) == size_of::<Value>());
