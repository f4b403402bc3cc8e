//! Where the agents of one species are in a continuous world.

use std::sync::OnceLock;

use super::folding::Folding;
use super::geometry::shortest;
use super::{Geometry, Hit, Occupants, Search, squared_limit};
use crate::base::{Row, SpeciesId, Vec3};

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: Vec3,
    row: Row,
}

#[derive(Clone, Debug)]
pub struct BucketIndex {
    species: SpeciesId,
    folding: Folding,
    /// Each bucket in order of id. Filled when first searched: many species never are.
    buckets: OnceLock<Vec<Vec<Entry>>>,
}

impl BucketIndex {
    pub fn new(species: SpeciesId) -> Self {
        Self { species, folding: Folding::WHOLE, buckets: OnceLock::new() }
    }

    pub fn scales(&self) -> (f64, f64) {
        self.folding.scales()
    }

    pub fn refit(&mut self, geometry: &Geometry, agents: &impl Occupants) {
        let folding = Folding::fit(geometry, agents, self.species);
        if folding != self.folding {
            (self.folding, self.buckets) = (folding, OnceLock::new());
        }
    }

    /// Enters the newest agent, which `agents` already holds.
    pub fn insert(&mut self, geometry: &Geometry, agents: &impl Occupants, row: Row) {
        if agents.members(self.species).len() > 4 * self.folding.population {
            self.refit(geometry, agents);
        }
        if let Some(buckets) = self.buckets.get_mut() {
            let position = agents.position(row);
            buckets[self.folding.bucket(position)].push(Entry { position, row });
        }
    }

    pub fn remove(&mut self, row: Row, from: Vec3) {
        if let Some(buckets) = self.buckets.get_mut() {
            buckets[self.folding.bucket(from)].retain(|entry| entry.row != row);
        }
    }

    #[inline]
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, from: Vec3, to: Vec3) {
        let Some(buckets) = self.buckets.get_mut() else { return };
        let (old, new) = (self.folding.bucket(from), self.folding.bucket(to));
        let Some(slot) = buckets[old].iter().position(|entry| entry.row == row) else { return };
        if old == new {
            buckets[old][slot].position = to;
        } else {
            buckets[old].remove(slot);
            let id = agents.id(row);
            let slot = buckets[new].partition_point(|entry| agents.id(entry.row) < id);
            buckets[new].insert(slot, Entry { position: to, row });
        }
    }

    pub fn find(
        &self,
        geometry: &Geometry,
        agents: &impl Occupants,
        search: &Search<'_>,
        hits: &mut Vec<Hit>,
    ) {
        let buckets = self.buckets.get_or_init(|| self.fill(agents));
        let (origin, asker) = (search.origin, search.asker);
        let (period, limit) = (geometry.period(), squared_limit(search.radius));
        let mut kept = hits.len();
        self.folding.around(geometry, origin, search.radius, |bucket| {
            let entries = &buckets[bucket];
            if hits.len() < kept + entries.len() {
                hits.resize(kept + entries.len() + 32, Hit::default());
            }
            // Write each and keep some: a branch here would be a coin toss to the processor.
            for entry in entries {
                let offset = shortest(entry.position - origin, period);
                let distance_squared = offset.length_squared();
                hits[kept] = Hit { offset, distance_squared, index: entry.row };
                kept += usize::from((distance_squared <= limit) & (entry.row != asker));
            }
        });
        hits.truncate(kept);
    }

    fn fill(&self, agents: &impl Occupants) -> Vec<Vec<Entry>> {
        let mut buckets = vec![Vec::new(); self.folding.bucket_count()];
        for row in agents.living(self.species) {
            let position = agents.position(row);
            buckets[self.folding.bucket(position)].push(Entry { position, row });
        }
        buckets
    }
}
