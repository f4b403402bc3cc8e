//! Where the agents of one species are in a continuous world.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use once_cell::sync::OnceCell;

use super::scan::{Positions, Runs, ScanQuery};
use super::spatial_hash::SpatialHash;
use super::strip::{BUCKETS, Strip};
use super::{Geometry, Occupants, Search};
use crate::base::{Row, SpeciesId, Vec3};

/// A strip of more agents than this is slow to change, as when many stand on one spot.
const CROWDED: usize = 1024;
/// What it costs to put an agent in another bucket, and to fill the strips again for each, in agents shifted.
const CROSSING_COST: usize = 512;
const FILLING_COST: usize = 64;

/// Some of a species' strips, which one thread may change while others change the rest.
pub struct StripRange<'a> {
    first: usize,
    strips: &'a mut [Strip],
}

impl StripRange<'_> {
    /// Does as much of a move between two buckets as falls within it.
    #[inline(always)]
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, [old, new]: [usize; 2], to: Vec3) {
        let is_older = |other| agents.id(other) < agents.id(row);
        if let Some(strip) = self.strip(old)
            && let Some(slot) = strip.slot_of(old % BUCKETS, row)
        {
            if old == new {
                return strip.put(slot, row, to);
            }
            if old / BUCKETS == new / BUCKETS {
                return strip.shift(slot, [old % BUCKETS, new % BUCKETS], to, is_older);
            }
            strip.remove(old % BUCKETS, slot);
        }
        if let Some(strip) = self.strip(new) {
            strip.insert(new % BUCKETS, row, to, is_older);
        }
    }

    #[inline(always)]
    fn strip(&mut self, bucket: usize) -> Option<&mut Strip> {
        self.strips.get_mut((bucket / BUCKETS).wrapping_sub(self.first))
    }
}

#[derive(Debug)]
pub struct BucketIndex {
    species: SpeciesId,
    hash: SpatialHash,
    /// Filled when first searched: many species never are.
    strips: OnceCell<Vec<Strip>>,
    /// What moves between buckets, and changes to crowded strips, have cost since the last search.
    upkeep: AtomicUsize,
}

impl BucketIndex {
    pub fn new(species: SpeciesId) -> Self {
        Self { species, hash: SpatialHash::WHOLE, strips: OnceCell::new(), upkeep: AtomicUsize::new(0) }
    }

    /// The strips, for a change to a bucket. They are dropped once that has cost more than filling them again.
    #[inline(always)]
    fn strips_to_change(&mut self, bucket: usize, least_cost: usize) -> Option<&mut Vec<Strip>> {
        let length = self.strips.get_mut()?[bucket / BUCKETS].positions.rows.len();
        *self.upkeep.get_mut() += if length > CROWDED { length } else { least_cost };
        if *self.upkeep.get_mut() > FILLING_COST * self.hash.population {
            self.strips.take();
        }
        self.strips.get_mut()
    }

    pub fn unfilled(&self) -> Self {
        Self { hash: self.hash, ..Self::new(self.species) }
    }

    pub fn scales(&self) -> (f64, f64) {
        self.hash.scales()
    }

    pub fn refit(&mut self, geometry: &Geometry, agents: &impl Occupants) {
        let hash = SpatialHash::fit(geometry, agents, self.species);
        if hash != self.hash {
            (self.hash, self.strips) = (hash, OnceCell::new());
        }
    }

    /// Enters an agent that `agents` already holds, after those of its bucket that are older.
    pub fn insert(
        &mut self,
        geometry: &Geometry,
        agents: &impl Occupants,
        row: Row,
        is_older: impl Fn(Row) -> bool,
    ) {
        if agents.member_count(self.species) > 4 * self.hash.population {
            self.refit(geometry, agents);
        }
        let position = agents.position(row);
        let bucket = self.hash.bucket(position);
        if let Some(strips) = self.strips_to_change(bucket, 0) {
            strips[bucket / BUCKETS].insert(bucket % BUCKETS, row, position, is_older);
        }
    }

    pub fn remove(&mut self, row: Row, from: Vec3) {
        let bucket = self.hash.bucket(from);
        let Some(strips) = self.strips_to_change(bucket, 0) else { return };
        let strip = &mut strips[bucket / BUCKETS];
        if let Some(slot) = strip.slot_of(bucket % BUCKETS, row) {
            strip.remove(bucket % BUCKETS, slot);
        }
    }

    #[inline(never)]
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, from: Vec3, to: Vec3) {
        if self.strips.get_mut().is_none() {
            return;
        }
        let ends = [self.hash.bucket(from), self.hash.bucket(to)];
        let cost = select_unpredictable(ends[0] == ends[1], 0, CROSSING_COST);
        let Some(strips) = self.strips_to_change(ends[1], cost) else { return };
        StripRange { first: 0, strips }.shift(agents, row, ends, to);
    }

    #[inline(always)]
    pub fn bucket(&self, place: Vec3) -> usize {
        self.hash.bucket(place)
    }

    /// Always `count` of them, though some may be empty.
    pub fn strip_ranges(&mut self, count: usize) -> impl Iterator<Item = StripRange<'_>> {
        let is_crowded = |strip: &Strip| strip.positions.rows.len() > CROWDED;
        if self.strips.get_mut().is_some_and(|strips| strips.iter().any(is_crowded)) {
            self.strips.take();
        }
        let mut rest = self.strips.get_mut().map_or(&mut [][..], Vec::as_mut_slice);
        let size = rest.len().div_ceil(count);
        (0..count).map(move |number| {
            let strips = rest.split_off_mut(..size.min(rest.len())).unwrap_or_default();
            StripRange { first: number * size, strips }
        })
    }

    /// Follows agents whose rows have been changed round.
    pub fn renumber(&mut self, new_rows: &[Row]) {
        for row in self.strips.get_mut().into_iter().flatten().flat_map(|strip| &mut strip.positions.rows) {
            *row = new_rows[*row as usize];
        }
    }

    /// What a search wants, and the agents that it must look through. `limit` is that of its squared distances.
    #[inline(always)]
    pub fn reach<'a>(
        &'a self,
        geometry: &'a Geometry,
        agents: &impl Occupants,
        search: &'a Search<'a>,
        limit: f64,
    ) -> (ScanQuery, Reach<'a>) {
        let strips = self.strips.get_or_init(|| self.fill(geometry, agents));
        // Threads search at once, so it is written only when it must be.
        if self.upkeep.load(Ordering::Relaxed) > 0 {
            self.upkeep.store(0, Ordering::Relaxed);
        }
        (ScanQuery::new(geometry, search, limit), Reach { hash: &self.hash, strips, geometry, search })
    }

    #[cold]
    fn fill(&self, geometry: &Geometry, agents: &impl Occupants) -> Vec<Strip> {
        let place = |row| (row, self.hash.bucket(agents.position(row)) as u32);
        let placed: Vec<(Row, u32)> = agents.living(self.species).map(place).collect();
        let mut counts = vec![0; self.hash.bucket_count().next_multiple_of(BUCKETS)];
        placed.iter().for_each(|&(_, bucket)| counts[bucket as usize] += 1);
        let strip = |counts| Strip::with_counts(counts, geometry.dimensions());
        let mut strips: Vec<Strip> = counts.chunks(BUCKETS).map(strip).collect();
        for (row, bucket) in placed {
            let (strip, left) = (&mut strips[bucket as usize / BUCKETS], &mut counts[bucket as usize]);
            let within = bucket as usize % BUCKETS;
            strip.put(strip.slots(within..within + 1).end - *left as usize, row, agents.position(row));
            *left -= 1;
        }
        strips
    }
}

/// The parts of strips that a search can reach.
pub struct Reach<'a> {
    hash: &'a SpatialHash,
    strips: &'a [Strip],
    geometry: &'a Geometry,
    search: &'a Search<'a>,
}

impl Runs for Reach<'_> {
    #[inline(always)]
    fn each(&self, mut visit: impl FnMut(&Positions, Range<usize>)) {
        self.hash.around(
            self.geometry,
            self.search.origin,
            self.search.radius,
            #[inline(always)]
            |mut first, end| {
                while first < end {
                    let (strip, start) = (&self.strips[first / BUCKETS], first - first % BUCKETS);
                    visit(&strip.positions, strip.slots(first - start..(end - start).min(BUCKETS)));
                    first = start + BUCKETS;
                }
            },
        );
    }
}
