//! Answers about all cells that are kept up through a phase, as tallies keep those about all agents.

use std::ops::Range;

use super::forest::Tree;
use super::lookup::PASSES_BEFORE_BUILDING;
use super::sum_tree::SumTree;
use super::tally::{Conditions, MOST_TALLIES, Weight, find_or_add, weigher};
use super::{GroupId, Groups, Total};
use crate::base::{Result, Stream};
use crate::space::{NOBODY, SearchResult};
use crate::world::World;

/// A pass over fewer is as quick.
const FEWEST_CELLS: usize = 256;
/// One blind try of a cell costs about as much as looking at so many in a row.
const CELLS_FOR_A_TRY: usize = 32;
/// So many blind tries are as quick as a tally, and as a span.
const FIRST_TRIES: usize = 8;
const QUICK_TRIES: usize = 128;

#[derive(Debug)]
pub(super) struct CellTally {
    conditions: Conditions,
    weight: Weight,
    /// How often it has been asked.
    passes: u32,
    /// Blind tries that have been made for want of it, and are not yet counted as a pass.
    tries: usize,
    tree: Option<SumTree>,
    /// How many writes the tree has taken in.
    seen: usize,
    /// The sum in the cells' own order, where no cell can change.
    total: Option<Total>,
}

impl Groups {
    /// Whether a group is drawn from enough cells, by what they hold, for its answers to be worth keeping.
    pub(super) fn is_of_many_cells(&self, world: &World, id: GroupId) -> bool {
        self.is_all_cells(id)
            && world.geometry().lattice.cell_count() >= FEWEST_CELLS
            && !self.asks_for_vacancy(id)
    }

    /// None if the group can have none.
    fn cell_tally(&mut self, world: &World, id: GroupId, weight: Weight) -> Option<usize> {
        if !self.is_of_many_cells(world, id) {
            return None;
        }
        // Where each of many values is asked for, one lookup serves better than a tally for each.
        if self.is_sequential
            && self.cell_tallies.len() == MOST_TALLIES
            && self.known_cell_tally(id, weight).is_none()
            && self.rare_cells(world, id).is_some()
        {
            return None;
        }
        let conditions: Conditions = self.conditions(id).collect();
        let tallies = &mut self.cell_tallies;
        let index = find_or_add(
            tallies,
            |tally| tally.weight == weight && tally.conditions == conditions,
            |tally| tally.passes,
            || CellTally {
                conditions: conditions.clone(),
                weight,
                passes: 0,
                tries: 0,
                tree: None,
                seen: 0,
                total: None,
            },
        );
        tallies[index].passes = tallies[index].passes.saturating_add(1);
        Some(index)
    }

    /// A tally's tree, brought up to date.
    fn cell_tree(&mut self, world: &World, index: usize) -> &SumTree {
        self.writes.watch_cells();
        let CellTally { conditions, weight, tree, seen, .. } = &mut self.cell_tallies[index];
        let (weigh, written) = (weigher(world, None, conditions, *weight), self.writes.cells());
        let cell_count = world.geometry().lattice.cell_count();
        self.work += if tree.is_some() { 16 } else { cell_count };
        let changed = &written[std::mem::replace(seen, written.len())..];
        if let Some(tree) = tree {
            changed.iter().for_each(|&cell| _ = tree.replace(cell as usize, weigh(cell)));
        }
        tree.get_or_insert_with(|| SumTree::new((0..cell_count as u32).map(weigh).collect()))
    }

    /// The same for a question that has been asked often enough to repay it.
    fn busy_cell_tree(&mut self, world: &World, id: GroupId, weight: Weight) -> Option<&SumTree> {
        let index = self.cell_tally(world, id, weight)?;
        (self.cell_tallies[index].passes > PASSES_BEFORE_BUILDING).then(|| self.cell_tree(world, index))
    }

    pub(super) fn tallied_cell_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        self.busy_cell_tree(world, id, Weight::One).map(|tree| tree.total() as usize)
    }

    /// A pick from all cells that does not list them, if one can be had.
    pub(super) fn random_cell(
        &mut self,
        world: &World,
        id: GroupId,
        stream: &mut Stream,
    ) -> Option<Option<u32>> {
        let count = world.geometry().lattice.cell_count();
        let tries =
            if self.groups[id].filter == NOBODY { usize::from(count > 1) } else { count / CELLS_FOR_A_TRY };
        // Where threads share the turns, a draw cannot depend on what was asked before.
        let first_tries = if self.is_sequential { tries.min(FIRST_TRIES) } else { tries };
        if let Some((cell, _)) = self.try_cells(world, id, 0..first_tries, stream) {
            return Some(Some(cell));
        }
        if first_tries < tries && !self.keeps_cells_of(world, id) {
            let quick_tries = tries.min(QUICK_TRIES);
            let mut found = self.try_cells(world, id, first_tries..quick_tries, stream);
            if found.is_none() {
                if let Some(cell) = self.spanned_cell_pick(world, id, stream) {
                    return Some(cell);
                }
                found = self.try_cells(world, id, quick_tries..tries, stream);
                self.due_spans(world, id, None, |_| {
                    found.map_or(2 * count, |(_, made)| CELLS_FOR_A_TRY * made)
                });
            }
            self.note_tries(world, id, found.map_or(tries, |(_, made)| made - first_tries));
            if let Some((cell, _)) = found {
                return Some(Some(cell));
            }
        }
        self.tallied_cell_pick(world, id, stream)
    }

    fn spanned_cell_pick(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<Option<u32>> {
        let index = self.due_spans(world, id, None, |_| 0)?;
        Some(self.span_in(world, id, index)?.random(stream))
    }

    /// The first of some cells at random that is a member, and how many tries have then been made.
    fn try_cells(
        &mut self,
        world: &World,
        id: GroupId,
        tries: Range<usize>,
        stream: &mut Stream,
    ) -> Option<(u32, usize)> {
        let count = world.geometry().lattice.cell_count();
        let mut tried = tries.map(|before| (stream.below(count) as u32, before + 1));
        tried.find(|&(index, _)| self.passes(world, id, SearchResult { index, ..SearchResult::default() }))
    }

    fn known_cell_tally(&self, id: GroupId, weight: Weight) -> Option<usize> {
        let is_same = |it: &CellTally| it.weight == weight && self.has_conditions(id, &it.conditions);
        self.cell_tallies.iter().position(is_same)
    }

    /// Whether a group's members can be had with no pass.
    fn keeps_cells_of(&mut self, world: &World, id: GroupId) -> bool {
        let is_due = |index: usize| self.cell_tallies[index].passes > PASSES_BEFORE_BUILDING;
        self.is_of_many_cells(world, id)
            && (self.known_cell_tally(id, Weight::One).is_some_and(is_due)
                || self.rare_cells(world, id).is_some())
    }

    /// Enough of them repay a tally or a lookup, as passes do.
    fn note_tries(&mut self, world: &World, id: GroupId, tries: usize) {
        self.note_cells_looked_at(world, id, CELLS_FOR_A_TRY * tries);
        let known = self.known_cell_tally(id, Weight::One).filter(|_| self.is_of_many_cells(world, id));
        let Some(index) = known.or_else(|| self.cell_tally(world, id, Weight::One)) else { return };
        let tally = &mut self.cell_tallies[index];
        tally.tries += tries;
        if CELLS_FOR_A_TRY * tally.tries >= world.geometry().lattice.cell_count() {
            (tally.passes, tally.tries) = (tally.passes + 1, 0);
        }
    }

    /// The cell that [`Stream::pick`] would take from a list of all.
    fn tallied_cell_pick(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<Option<u32>> {
        let tree = self.busy_cell_tree(world, id, Weight::One)?;
        let count = tree.total() as usize;
        let rank = if count > 1 { stream.below(count) } else { 0 };
        Some((count > 0).then(|| tree.find(rank as f64) as u32))
    }

    /// A weighted draw. None if a pass must do, or a weight is amiss.
    pub(super) fn tallied_cell_draw(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        stream: &mut Stream,
    ) -> Option<Option<u32>> {
        let index = self.cell_tally(world, id, Weight::Chance(attribute))?;
        // A pass draws otherwise, so where threads share the turns, none is ever made.
        if self.is_sequential && self.cell_tallies[index].passes <= PASSES_BEFORE_BUILDING {
            return None;
        }
        let tree = self.cell_tree(world, index);
        let total = tree.total();
        total.is_finite().then(|| (total > 0.0).then(|| tree.find(stream.unit() * total) as u32))
    }

    /// A sum. One that is kept up to date adds in another order than a pass.
    #[inline(never)]
    pub(super) fn tallied_cell_total(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
    ) -> Result<Total> {
        self.require_numbers(world, id, attribute)?;
        if self.is_sequential {
            let sum = self.busy_cell_tree(world, id, Weight::Term(attribute)).map(SumTree::total);
            let count = self.busy_cell_tree(world, id, Weight::Presence(attribute)).map(SumTree::total);
            let kept = sum.zip(count).map(|(sum, count)| Total::Number(sum + 0.0, count as usize));
            let kept = kept.or_else(|| self.span(world, id, Some(attribute)).map(|span| span.total()));
            return kept.map_or_else(|| self.add_up(world, id, attribute), Ok);
        }
        let Some(index) = self.cell_tally(world, id, Weight::Term(attribute)) else {
            return self.add_up(world, id, attribute);
        };
        let total = self.cell_tallies[index].total.map_or_else(|| self.add_up(world, id, attribute), Ok)?;
        Ok(*self.cell_tallies[index].total.insert(total))
    }
}
