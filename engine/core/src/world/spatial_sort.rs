//! Storing agents who stand together side by side, so that a large world stays in the cache.
//!
//! No script can tell, and no result depends on it.

use super::World;
use crate::base::{Row, Vec3};
use crate::schema::{Layout, Update};
use crate::space::{Occupants, SpaceKind};

/// Fewer fit in the cache as they are.
const FEWEST_ROWS: usize = 8192;
const INTERVAL: u64 = 32;

impl World {
    /// Only a simultaneous step gains, since it alone may take agents in the order of their rows.
    pub(super) fn spatial_sort_if_due(&mut self) {
        let blueprint = self.blueprint.clone();
        let layouts =
            || blueprint.species.iter().map(|species| &species.layout).chain([&blueprint.rules.layout]);
        // A list, a map, a dormant field, a link or a timer may name agents by their rows.
        let may_hide_rows = |layout: &Layout| {
            layout.fields.iter().any(|field| field.kind.is_container() && field.gene.is_none())
        };
        if self.agents.rows_in_use() < FEWEST_ROWS.max(self.agents.row_count() / 8)
            || !self.tick.is_multiple_of(INTERVAL)
            || self.geometry().kind != SpaceKind::Continuous
            || blueprint.species.iter().all(|species| species.update != Update::Simultaneous)
            || !self.dormant.is_empty()
            || !self.links.is_empty()
            || !self.timers.is_empty()
            || layouts().any(may_hide_rows)
        {
            return;
        }
        let new_rows = self.rows_by_place();
        self.agents.renumber(&new_rows);
        self.index.renumber(&new_rows);
        let follow = |layout: &Layout, words: &mut [f64]| {
            for field in layout.fields.iter().filter(|field| field.kind.starts_with_a_row()) {
                let row = &mut words[field.slot];
                *row = new_rows.get(*row as usize).map_or(*row, |&new| new.into());
            }
        };
        follow(&blueprint.rules.layout, &mut self.state_words);
        for row in 0..new_rows.len() as Row {
            if self.agents.is_alive(row) {
                follow(
                    &blueprint.species[self.agents.species(row)].layout,
                    self.agents.record_mut(row).words,
                );
            }
        }
        self.changes += 1;
    }

    /// For each row, its place along a Morton curve.
    fn rows_by_place(&self) -> Vec<Row> {
        let rows = || 0..self.agents.row_count() as Row;
        let (low, high) = rows()
            .map(|row| self.agents.position(row))
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), at| (low.min(at), high.max(at)));
        let scale = 1023.0 / (high - low).max_element().max(f64::MIN_POSITIVE);
        let spread: Vec<u64> =
            (0..1024_u64).map(|line| (0..10).map(|bit| (line >> bit & 1) << (3 * bit)).sum()).collect();
        let key = |row: Row| {
            let [x, y, z] = ((self.agents.position(row) - low) * scale)
                .to_array()
                .map(|part| spread[(part as usize).min(1023)]);
            (x | y << 1 | z << 2) << 32 | u64::from(row)
        };
        let mut keys: Vec<u64> = rows().map(key).collect();
        keys.sort_unstable();
        let mut new_rows = vec![0; keys.len()];
        rows().zip(keys).for_each(|(new, key)| new_rows[key as Row as usize] = new);
        new_rows
    }
}
