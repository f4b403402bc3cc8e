//! Where the agents of one species are in a continuous world.

use std::sync::OnceLock;

use super::folding::Folding;
use super::scan::{Probe, scan};
use super::strip::{BUCKETS, Strip};
use super::{Edges, Geometry, Hits, Occupants, Search};
use crate::base::{Row, SpeciesId, Vec3};

/// Where an agent is entered: a strip, and a place in it.
#[derive(Clone, Copy, Debug)]
pub struct Slot(u32, u32);

impl Slot {
    pub const NONE: Self = Self(u32::MAX, 0);
}

#[derive(Debug)]
pub struct BucketIndex {
    species: SpeciesId,
    folding: Folding,
    /// Filled when first searched: many species never are.
    strips: OnceLock<Vec<Strip>>,
}

impl BucketIndex {
    pub fn new(species: SpeciesId) -> Self {
        Self { species, folding: Folding::WHOLE, strips: OnceLock::new() }
    }

    pub fn unfilled(&self) -> Self {
        Self { folding: self.folding, ..Self::new(self.species) }
    }

    pub fn scales(&self) -> (f64, f64) {
        self.folding.scales()
    }

    pub fn refit(&mut self, geometry: &Geometry, agents: &impl Occupants) {
        let folding = Folding::fit(geometry, agents, self.species);
        if folding != self.folding {
            (self.folding, self.strips) = (folding, OnceLock::new());
        }
    }

    /// Enters the newest agent, which `agents` already holds.
    pub fn insert(&mut self, geometry: &Geometry, agents: &impl Occupants, row: Row) {
        if agents.members(self.species).len() > 4 * self.folding.population {
            self.refit(geometry, agents);
        }
        if let Some(strips) = self.strips.get_mut() {
            let position = agents.position(row);
            let bucket = self.folding.bucket(position);
            strips[bucket / BUCKETS].insert(bucket % BUCKETS, row, position, |_| true);
        }
    }

    pub fn remove(&mut self, row: Row, from: Vec3) {
        let Some(strips) = self.strips.get_mut() else { return };
        let bucket = self.folding.bucket(from);
        let strip = &mut strips[bucket / BUCKETS];
        if let Some(slot) = strip.slot_of(bucket % BUCKETS, row) {
            strip.remove(bucket % BUCKETS, slot);
        }
    }

    #[inline(never)]
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, from: Vec3, to: Vec3) {
        let Some(strips) = self.strips.get_mut() else { return };
        let (old, new) = (self.folding.bucket(from), self.folding.bucket(to));
        let strip = &mut strips[old / BUCKETS];
        let Some(slot) = strip.slot_of(old % BUCKETS, row) else { return };
        if old == new {
            return strip.put(slot, row, to);
        }
        strip.remove(old % BUCKETS, slot);
        let id = agents.id(row);
        strips[new / BUCKETS].insert(new % BUCKETS, row, to, |other| agents.id(other) < id);
    }

    #[inline]
    pub fn slot_kept(&self, row: Row, from: Vec3, to: Vec3) -> Option<Slot> {
        let (strips, bucket) = (self.strips.get()?, self.folding.bucket(from));
        let slot = strips[bucket / BUCKETS].slot_of(bucket % BUCKETS, row)?;
        (bucket == self.folding.bucket(to)).then_some(Slot((bucket / BUCKETS) as u32, slot as u32))
    }

    #[inline]
    pub fn put(&mut self, row: Row, Slot(strip, slot): Slot, to: Vec3) -> bool {
        let strip = self.strips.get_mut().and_then(|strips| strips.get_mut(strip as usize));
        strip.map(|strip| strip.put(slot as usize, row, to)).is_some()
    }

    /// Follows agents whose rows have been changed round.
    pub fn renumber(&mut self, new_rows: &[Row]) {
        for row in self.strips.get_mut().into_iter().flatten().flat_map(|strip| &mut strip.columns.rows) {
            *row = new_rows[*row as usize];
        }
    }

    #[inline]
    pub fn find(&self, geometry: &Geometry, agents: &impl Occupants, search: &Search<'_>, hits: &mut Hits) {
        let strips = self.strips.get_or_init(|| self.fill(geometry, agents));
        let &Search { origin, radius, asker, .. } = search;
        let is_flat = geometry.dimensions() == 2;
        // Far from the edges, nobody is nearer the other way round.
        let is_near_edge = |axis: usize| {
            let (at, size) = (origin[axis], geometry.size[axis]);
            (at <= 1.001 * radius + 1e-9 * size) | (size - at <= 1.001 * radius + 1e-9 * size)
        };
        let wraps = geometry.edges == Edges::Wrap
            && is_near_edge(0) | is_near_edge(1) | (!is_flat && is_near_edge(2));
        let probe = Probe {
            origin,
            period: wraps.then_some(geometry.size),
            limit: hits.limit(radius),
            asker,
            is_flat,
        };
        self.folding.around(geometry, origin, radius, |mut first, end| {
            while first < end {
                let (strip, start) = (&strips[first / BUCKETS], first - first % BUCKETS);
                scan(&probe, &strip.columns, strip.slots(first - start..(end - start).min(BUCKETS)), hits);
                first = start + BUCKETS;
            }
        });
    }

    #[cold]
    fn fill(&self, geometry: &Geometry, agents: &impl Occupants) -> Vec<Strip> {
        let placed =
            || agents.living(self.species).map(|row| (row, self.folding.bucket(agents.position(row))));
        let mut counts = vec![0; self.folding.bucket_count().next_multiple_of(BUCKETS)];
        placed().for_each(|(_, bucket)| counts[bucket] += 1);
        let strip = |counts| Strip::with_counts(counts, geometry.dimensions());
        let mut strips: Vec<Strip> = counts.chunks(BUCKETS).map(strip).collect();
        for (row, bucket) in placed() {
            let (strip, within) = (&mut strips[bucket / BUCKETS], bucket % BUCKETS);
            strip.put(
                strip.slots(within..within + 1).end - counts[bucket] as usize,
                row,
                agents.position(row),
            );
            counts[bucket] -= 1;
        }
        strips
    }
}
