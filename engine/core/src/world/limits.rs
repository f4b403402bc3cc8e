//! How many agents the limits allow.

use super::{Agents, Blueprint, RowStore};
use crate::base::{Error, Result, SpeciesId, Value, words};

/// The `agents` limit covers this much of each row. The rest counts as `memory`.
const USUAL_ROW_BYTES: usize = 256;

pub fn most_agents(blueprint: &Blueprint) -> usize {
    let excess = RowStore::new(&blueprint.species).row_bytes().saturating_sub(USUAL_ROW_BYTES);
    let fitting = blueprint.limits.memory_bytes().checked_div(excess).unwrap_or(usize::MAX);
    fitting.min(blueprint.limits.agents as usize)
}

#[cold]
pub fn too_crowded(blueprint: &Blueprint) -> Error {
    let limits = blueprint.limits;
    if most_agents(blueprint) as u64 == limits.agents {
        too_many_agents(limits.agents)
    } else {
        too_wide(limits.memory)
    }
}

#[inline(never)]
pub fn require_room_for_wide_records(blueprint: &Blueprint, agents: &Agents) -> Result<()> {
    let excess = agents.bytes().saturating_sub(agents.row_count() * USUAL_ROW_BYTES);
    if excess <= blueprint.limits.memory_bytes() { Ok(()) } else { Err(too_wide(blueprint.limits.memory)) }
}

#[cold]
fn too_wide(limit: u64) -> Error {
    Error::new(format!("the agents' fields have grown past {limit} MiB")).over_limit("memory", limit)
}

#[cold]
fn too_many_agents(limit: u64) -> Error {
    Error::new(format!("the population has passed the limit of {} agents", words::grouped(limit)))
        .over_limit("agents", limit)
}

/// A gene that is a list of numbers is made afresh for each agent. `count` of the species are there already.
#[inline(never)]
pub fn require_room_for_genes(blueprint: &Blueprint, species: SpeciesId, count: usize) -> Result<()> {
    let limits = blueprint.limits;
    if count * blueprint.species[species].layout.listed_genes() * size_of::<Value>() <= limits.memory_bytes()
    {
        return Ok(());
    }
    Err(Error::new(format!("lists, maps and text in fields have grown past {} MiB", limits.memory))
        .over_limit("memory", limits.memory))
}
