//! Where the agents of one species are in a continuous world.

use std::sync::OnceLock;

use super::folding::Folding;
use super::geometry::shortest;
use super::{Edges, Geometry, Hit, Occupants, Search, squared_limit};
use crate::base::{Row, SpeciesId, Vec3};

#[derive(Clone, Copy, Debug)]
struct Entry {
    position: Vec3,
    row: Row,
}

#[derive(Debug)]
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

    pub fn unfilled(&self) -> Self {
        Self { folding: self.folding, ..Self::new(self.species) }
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

    /// Notes a move that `agents` already holds.
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, from: Vec3) {
        let Some(buckets) = self.buckets.get_mut() else { return };
        let to = agents.position(row);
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
        let (origin, period) = (search.origin, geometry.period());
        // Far from the edges, nobody is nearer the other way round.
        let margin = (origin.min(geometry.size - origin) - search.radius * 1.001).truncate().min_element();
        match (geometry.dimensions(), geometry.edges == Edges::Wrap && margin <= 1e-9 * period.max_element())
        {
            (2, false) => self.scan::<true>(buckets, geometry, search, hits, |at| (at - origin).with_z(0.0)),
            (2, true) => self.scan::<true>(buckets, geometry, search, hits, |at| {
                shortest(at - origin, period).with_z(0.0)
            }),
            _ => self.scan::<false>(buckets, geometry, search, hits, |at| shortest(at - origin, period)),
        }
    }

    #[inline]
    fn scan<const FLAT: bool>(
        &self,
        buckets: &[Vec<Entry>],
        geometry: &Geometry,
        search: &Search<'_>,
        hits: &mut Vec<Hit>,
        offset_to: impl Fn(Vec3) -> Vec3,
    ) {
        let (asker, limit) = (search.asker, squared_limit(search.radius));
        let mut kept = hits.len();
        self.folding.around(geometry, search.origin, search.radius, |bucket| {
            let entries = &buckets[bucket];
            if hits.len() < kept + entries.len() {
                hits.resize(kept + entries.len() + 16, Hit::default());
            }
            // Write each and keep some: a branch here would be a coin toss to the processor.
            let (room, mut taken) = (&mut hits[kept..], 0);
            for entry in entries {
                let offset = offset_to(entry.position);
                let distance_squared =
                    if FLAT { offset.truncate().length_squared() } else { offset.length_squared() };
                room[taken] = Hit { offset, distance_squared, index: entry.row };
                taken += usize::from((distance_squared <= limit) & (entry.row != asker));
            }
            kept += taken;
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
