//! Changing lists in fields. The prelude has checked each index, which counts from 0.

use super::memory;
use super::values::{charge_for_copy, check_item, field_with_choices, heap_value_mut, pop, record_mut};
use crate::base::{AgentRef, Error, Items, Result, Row, Value};
use crate::schema::{Field, FieldType, Gene, Role};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::script::map_changes::Place;
use crate::space::Occupants;

lua_calls!(
    fn set_item(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32, index: u32) -> Result<f64> {
        let mut value = pop(host, world_ref)?;
        check_item(world_ref, row, slot, &value)?;
        if let Some((field, gene)) = listed_gene(world_ref, row, slot) {
            if gene.role != Role::Haploid {
                let (name, blueprint) = (field.name.clone(), world_ref.read()?.blueprint.clone());
                let species = &blueprint.species[world_ref.read()?.agents.species(row)];
                host.burn(2 * species.architecture.linkage_map.len())?;
                record_mut(host, world_ref, row)?.set_gene_item(species, &name, index as usize, value)?;
                return Ok(0.0);
            }
            value = gene.bounded(FieldType::Number.accept(&field.name, value)?);
        }
        edit(host, world_ref, (row, slot), Edit::Set(index as usize, value))
    }

    fn insert_item(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        index: u32,
    ) -> Result<f64> {
        let value = pop(host, world_ref)?;
        check_item(world_ref, row, slot, &value)?;
        require_free_length(world_ref, row, slot)?;
        edit(host, world_ref, (row, slot), Edit::Insert(index as usize, value))
    }

    fn append_item(host: &mut Host, world_ref: &mut WorldRef, row: Row, slot: u32) -> Result<f64> {
        let value = pop(host, world_ref)?;
        check_item(world_ref, row, slot, &value)?;
        require_free_length(world_ref, row, slot)?;
        // The world still holds the list, so to add to it now would copy it.
        if host.shared.is_buffered(row) {
            host.write_buffer.append(slot as usize, value);
            return Ok(0.0);
        }
        edit(host, world_ref, (row, slot), Edit::Append(value))
    }

    fn remove_item(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        index: u32,
    ) -> Result<f64> {
        require_free_length(world_ref, row, slot)?;
        edit(host, world_ref, (row, slot), Edit::Remove(index as usize))
    }

    /// The quick way to give an item of a list a number, or to add one at its end. Says whether it could.
    fn put_number(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        index: u32,
        value: f64,
    ) -> Result<f64> {
        put_plainly(host, world_ref, (row, slot), index, || Value::Number(value))
    }

    /// The same for an agent.
    fn put_agent(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        slot: u32,
        index: u32,
        its_row: Row,
        id: f64,
    ) -> Result<f64> {
        put_plainly(host, world_ref, (row, slot), index, || {
            Value::Agent(AgentRef { row: its_row, id: id as i64 as u64 })
        })
    }
);

/// The item is made where it is to lie: a copy of it would stall until every earlier store was done.
#[inline(always)]
fn put_plainly(
    host: &mut Host,
    world_ref: &mut WorldRef,
    (row, slot): Place,
    index: u32,
    item: impl Fn() -> Value,
) -> Result<f64> {
    let is_checked =
        listed_gene(world_ref, row, slot).is_some() || field_with_choices(world_ref, row, slot).is_some();
    if host.shared.is_buffered(row) || is_checked {
        return Ok(0.0);
    }
    let Value::List(items) = heap_value_mut(host, world_ref, row, slot)? else { return Ok(0.0) };
    let copied = if items.is_unique() { 0 } else { items.len() };
    if index as usize >= items.len() {
        items.push(Value::Nil);
    }
    let last = items.len() - 1;
    items.make_mut()[last.min(index as usize)] = item();
    memory::charge(host, world_ref, (1 + copied) * size_of::<Value>()).map(|()| 1.0)
}

enum Edit {
    Set(usize, Value),
    Append(Value),
    Insert(usize, Value),
    Remove(usize),
}

impl Edit {
    /// Gives how many items it moved.
    #[inline(always)]
    fn apply(self, items: &mut Items<Value>) -> usize {
        let moved = match self {
            Self::Set(..) | Self::Append(_) => 0,
            Self::Insert(index, _) | Self::Remove(index) => items.moved_by_a_change_at(index),
        };
        match self {
            Self::Set(index, value) => items.make_mut()[index] = value,
            Self::Append(value) => items.push(value),
            Self::Insert(index, value) => items.insert(index, value),
            Self::Remove(index) => _ = items.remove(index),
        }
        moved
    }
}

/// Makes a change, and charges for the items that move.
#[inline(always)]
fn edit(host: &mut Host, world_ref: &mut WorldRef, (row, slot): Place, edit: Edit) -> Result<f64> {
    charge_for_copy(host, world_ref, row, slot)?;
    let Value::List(items) = heap_value_mut(host, world_ref, row, slot)? else { return Ok(0.0) };
    let moved = edit.apply(items);
    host.burn(moved / 4).map(|()| 0.0)
}

/// The gene in a slot, if it is a list of numbers.
fn listed_gene(world_ref: &WorldRef, row: Row, slot: u32) -> Option<(&Field, &Gene)> {
    let world = world_ref.read().ok().filter(|world| (row as usize) < world.agents.row_count())?;
    let layout = &world.blueprint.species[world.agents.species(row)].layout;
    layout
        .has_genes
        .then(|| layout.genes())?
        .find(|(field, gene)| gene.length.is_some() && field.slot == slot as usize)
}

fn require_free_length(world_ref: &WorldRef, row: Row, slot: u32) -> Result<()> {
    listed_gene(world_ref, row, slot).map_or(Ok(()), |(field, _)| {
        Err(Error::new(format!("the gene `{}` cannot change its length", field.name))
            .note("a list under `state` can"))
    })
}
