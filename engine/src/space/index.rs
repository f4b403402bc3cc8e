//! The few operations that every space offers. Everything else is built on them.

use super::buckets::BucketIndex;
use super::cells::CellIndex;
use super::{Geometry, Hit, Kind, Occupants, SpaceKind, square, squared_limit};
use crate::base::{Row, SpeciesId, Stream, Vec3};

/// The living agents of a kind within `radius` of `origin`, but for the asker.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub origin: Vec3,
    pub radius: f64,
    pub kind: &'a Kind,
    pub asker: Row,
}

#[derive(Clone, Debug)]
pub struct Index {
    geometry: Geometry,
    store: Store,
}

#[derive(Clone, Debug)]
enum Store {
    Board(CellIndex),
    /// One for each species, so that a search for the rare does not wade through the common.
    Continuous(Vec<BucketIndex>),
    WellMixed,
}

impl Index {
    pub fn new(geometry: Geometry, species_count: usize) -> Self {
        let store = match geometry.kind {
            SpaceKind::Grid | SpaceKind::Hex => Store::Board(CellIndex::new(&geometry, species_count)),
            SpaceKind::Continuous => Store::Continuous((0..species_count).map(BucketIndex::new).collect()),
            SpaceKind::None => Store::WellMixed,
        };
        Self { geometry, store }
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Enters the newest agent, which `agents` already holds.
    #[inline]
    pub fn insert(&mut self, agents: &impl Occupants, row: Row, species: SpeciesId) {
        match &mut self.store {
            Store::Board(cells) => cells.insert(row, species, cell(&self.geometry, agents.position(row))),
            Store::Continuous(indexes) => indexes[species].insert(&self.geometry, agents, row),
            Store::WellMixed => {}
        }
    }

    #[inline]
    pub fn remove(&mut self, row: Row, species: SpeciesId, from: Vec3) {
        match &mut self.store {
            Store::Board(cells) => cells.remove(row, cell(&self.geometry, from)),
            Store::Continuous(indexes) => indexes[species].remove(row, from),
            Store::WellMixed => {}
        }
    }

    #[inline]
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, species: SpeciesId, from: Vec3, to: Vec3) {
        match &mut self.store {
            Store::Board(cells) => {
                cells.remove(row, cell(&self.geometry, from));
                cells.insert(row, species, cell(&self.geometry, to));
            }
            Store::Continuous(indexes) => indexes[species].shift(agents, row, from, to),
            Store::WellMixed => {}
        }
    }

    /// Suits the index to the agents as they stand. Called between ticks.
    pub fn refit(&mut self, agents: &impl Occupants) {
        if let Store::Continuous(indexes) = &mut self.store {
            indexes.iter_mut().for_each(|index| index.refit(&self.geometry, agents));
        }
    }

    /// Adds what a search finds to `hits`.
    #[inline]
    pub fn find(&self, agents: &impl Occupants, search: &Search<'_>, hits: &mut Vec<Hit>) {
        match &self.store {
            Store::Board(cells) if !outnumbers(agents, search) => {
                cells.find(&self.geometry, agents, search, hits);
            }
            Store::Continuous(indexes) if search.radius.is_finite() => {
                for &species in search.kind.species() {
                    indexes[species].find(&self.geometry, agents, search, hits);
                }
            }
            _ => self.find_among_all(agents, search, hits),
        }
    }

    fn find_among_all(&self, agents: &impl Occupants, search: &Search<'_>, hits: &mut Vec<Hit>) {
        let limit = squared_limit(search.radius);
        for &species in search.kind.species() {
            let others = agents.living(species).filter(|&row| row != search.asker);
            let ways = others.map(|row| self.geometry.way(search.origin, agents.position(row), row));
            hits.extend(ways.filter(|hit| hit.distance_squared <= limit));
        }
    }

    /// How many a search would find if it had no asker, where that is quicker than finding them.
    #[inline]
    pub fn quick_count(&self, agents: &impl Occupants, search: &Search<'_>) -> Option<usize> {
        match &self.store {
            Store::Board(cells) if search.radius >= 1.0 && !outnumbers(agents, search) => {
                Some(cells.count(&self.geometry, search))
            }
            _ => None,
        }
    }

    /// For searching outward: the radius to start with, and that beyond which widening by steps
    /// saves nothing.
    pub fn scales(&self, agents: &impl Occupants, kind: &Kind) -> (f64, f64) {
        match &self.store {
            Store::Board(_) => (1.0, (population(agents, kind) as f64).sqrt() / 2.0),
            Store::Continuous(indexes) => {
                let scales = kind.species().iter().map(|&species| indexes[species].scales());
                let finite = scales.filter(|(first, _)| first.is_finite());
                finite.fold((f64::INFINITY, 0.0), |all, one| (all.0.min(one.0), all.1.max(one.1)))
            }
            Store::WellMixed => (f64::INFINITY, 0.0),
        }
    }

    /// How many stand on a cell of a board.
    #[inline]
    pub fn crowd(&self, cell: u32) -> Option<u32> {
        self.board().map(|cells| cells.crowd(cell))
    }

    #[inline]
    pub fn has_room(&self, place: Vec3) -> bool {
        self.geometry.capacity.is_none()
            || self.board().is_none_or(|cells| cells.has_room(cell(&self.geometry, place)))
    }

    pub fn random_empty_cell(&self, stream: &mut Stream) -> Option<u32> {
        self.board()?.random_empty_cell(stream)
    }

    pub fn random_place_with_room(&self, stream: &mut Stream) -> Option<Vec3> {
        let Some(cells) = self.board() else { return Some(self.geometry.random_place(stream)) };
        let cell = cells.random_cell_with_room(stream)?;
        Some(self.geometry.place_of(cell))
    }

    /// A neighbouring cell of a board that has room, each as likely as another.
    #[inline]
    pub fn random_neighbor_with_room(&self, from: Vec3, stream: &mut Stream) -> Option<Vec3> {
        let (geometry, from) = (&self.geometry, square(from));
        let lattice = &geometry.lattice;
        // On a narrower torus two directions can lead to one cell, which would double its chance.
        if !lattice.wraps || lattice.columns.min(lattice.rows) > 2 {
            let directions = lattice.directions(from);
            let to = lattice.resolve(from + directions[stream.below(directions.len())]);
            let place = to.map(|to| geometry.cell_place(to));
            if place.is_some_and(|place| self.has_room(place)) {
                return place;
            }
        }
        let (mut free, mut count) = ([Vec3::ZERO; 8], 0);
        lattice.around(from, 1, |to| {
            if to != from && self.has_room(geometry.cell_place(to)) {
                free[count] = geometry.cell_place(to);
                count += 1;
            }
        });
        stream.pick(&free[..count]).copied()
    }

    #[inline]
    fn board(&self) -> Option<&CellIndex> {
        match &self.store {
            Store::Board(cells) => Some(cells),
            _ => None,
        }
    }
}

#[inline]
fn cell(geometry: &Geometry, place: Vec3) -> u32 {
    geometry.lattice.cell(square(place))
}

#[inline]
fn population(agents: &impl Occupants, kind: &Kind) -> usize {
    kind.species().iter().map(|&species| agents.members(species).len()).sum()
}

/// Whether a search of a board has more cells to visit than there are agents to ask.
#[inline]
fn outnumbers(agents: &impl Occupants, search: &Search<'_>) -> bool {
    search.radius > 2.0 && 4.0 * search.radius * search.radius > population(agents, search.kind) as f64
}
