//! All cells by their value in one layer, for when each agent asks for the cells that hold its own number.
//!
//! Like a tally, it lasts for one phase. It gives what a pass would, in the same order.

use std::collections::{BTreeMap, BTreeSet};

use super::ranking::ordered_bits;
use super::{Comparison, GroupId, Groups};
use crate::world::{Accessor, World};

/// Building one costs about as much as so many passes. A tally is built sooner, if few values are asked for.
const PASSES_BEFORE_BUILDING: usize = 40;
/// Going through a value's cells is quicker than a pass if there are so many times as many in all.
const RARITY: usize = 16;

#[derive(Debug, Default)]
pub(super) struct CellLookup {
    /// How many cells have been looked at for want of it.
    work: usize,
    cells: BTreeMap<i64, BTreeSet<u32>>,
    /// By cell. Empty until it is built.
    keys: Vec<i64>,
    /// How many writes it has taken in.
    seen: usize,
}

impl CellLookup {
    fn build(&mut self, layer: &[f64]) {
        self.keys = layer.iter().map(|&value| ordered_bits(value)).collect();
        let mut keyed: Vec<(i64, u32)> = self.keys.iter().copied().zip(0..).collect();
        keyed.sort_by_key(|&(key, _)| key);
        let sharers = keyed.chunk_by(|a, b| a.0 == b.0);
        self.cells = sharers.map(|all| (all[0].0, all.iter().map(|one| one.1).collect())).collect();
    }

    fn file(&mut self, cell: u32, key: i64) {
        let old = std::mem::replace(&mut self.keys[cell as usize], key);
        if old != key {
            self.cells.entry(old).or_default().remove(&cell);
            self.cells.entry(key).or_default().insert(cell);
        }
    }
}

impl Groups {
    /// The layer in which a group of all cells asks for one value, and that value.
    fn value_of_a_layer(&self, world: &World, id: GroupId) -> Option<(usize, f64)> {
        self.is_of_many_cells(world, id).then_some(())?;
        self.conditions(id).find_map(|(attribute, comparison, value)| {
            let Accessor::Layer(layer) = world.blueprint.catalog.attributes[attribute].of_cells else {
                return None;
            };
            Some((layer, value.number().filter(|_| comparison == Comparison::EQUAL)?))
        })
    }

    /// Notes that so many cells have been looked at, for a group that a lookup might have served.
    pub(super) fn note_cells_looked_at(&mut self, world: &World, id: GroupId, count: usize) {
        if let Some((layer, _)) = self.value_of_a_layer(world, id) {
            self.cell_lookups.entry(layer).or_default().work += count;
        }
    }

    /// Where to find the cells with a group's value, if a lookup is due and they are rare.
    pub(super) fn rare_cells(&mut self, world: &World, id: GroupId) -> Option<(usize, i64)> {
        (!self.cell_lookups.is_empty()).then_some(())?;
        let (number, value) = self.value_of_a_layer(world, id)?;
        let (lookup, layer) = (self.cell_lookups.get_mut(&number)?, &world.layers[number][..]);
        if lookup.work < PASSES_BEFORE_BUILDING * layer.len() {
            return None;
        }
        let written = self.writes.cells();
        let changed = &written[std::mem::replace(&mut lookup.seen, written.len())..];
        if lookup.keys.is_empty() {
            lookup.build(layer);
            self.work += layer.len();
            self.writes.watch_cells();
        } else {
            changed.iter().for_each(|&cell| lookup.file(cell, ordered_bits(layer[cell as usize])));
        }
        let key = ordered_bits(value);
        (RARITY * lookup.cells.get(&key).map_or(0, BTreeSet::len) <= layer.len()).then_some((number, key))
    }

    /// Puts the cells with a group's value in `found`, and says whether it could. If not, a pass must follow.
    #[inline(never)]
    pub(super) fn find_cells_by_lookup(&mut self, world: &World, id: GroupId) -> bool {
        let Some((layer, key)) = self.rare_cells(world, id) else {
            self.note_cells_looked_at(world, id, world.geometry().lattice.cell_count());
            return false;
        };
        let cells: Vec<u32> =
            self.cell_lookups[&layer].cells.get(&key).into_iter().flatten().copied().collect();
        self.set_found(world, id, cells);
        self.work += 16;
        true
    }
}
