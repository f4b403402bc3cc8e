//! Holding what scripts put into the engine's memory to the `memory` limit.

use crate::base::{Error, HeapCounter, Result, Value};
use crate::script::ffi::WorldRef;
use crate::script::host::Host;
use crate::script::map_changes::MapChanges;

/// Notes bytes that are about to be stored in a field. Now and then, adds up all that is stored.
#[inline]
pub fn charge(host: &mut Host, world_ref: &WorldRef, bytes: usize) -> Result<()> {
    host.unchecked_bytes += bytes;
    if host.unchecked_bytes > host.limits.memory_bytes() / 4 { add_up(host, world_ref) } else { Ok(()) }
}

#[cold]
fn add_up(host: &mut Host, world_ref: &WorldRef) -> Result<()> {
    host.unchecked_bytes = 0;
    let mut counter = HeapCounter::default();
    let stored = world_ref.read()?.heap_values().chain(host.write_buffer.heap_values()).chain(&host.retired);
    let waiting = || host.map_changes.values().flat_map(MapChanges::values);
    stored.chain(waiting()).for_each(|value| counter.add(value));
    require_within(
        host,
        counter.bytes() + waiting().count() * size_of::<Value>(),
        "lists, maps and text in fields",
    )
}

/// `what` is plural.
#[inline]
pub fn require_within(host: &Host, bytes: usize, what: &str) -> Result<()> {
    if bytes > host.limits.memory_bytes() { Err(too_much(host.limits.memory, what)) } else { Ok(()) }
}

#[cold]
fn too_much(limit: u64, what: &str) -> Error {
    Error::new(format!("{what} have grown past {limit} MiB")).over_limit("memory", limit)
}
