//! Who stands on each cell of a board.
//!
//! Each part is built when it is first asked for, and kept up from then on. So moving costs nothing
//! for a species that nobody looks for.

use std::ops::Range;
use std::sync::OnceLock;

use glam::IVec2;

use super::rings::Rings;
use super::tally::Tally;
use super::vacancies::Vacancies;
use super::{Geometry, Hits, Lattice, Occupants, Search, square};
use crate::base::{Row, SpeciesId, Stream, Vec3};

/// What is known about one species, or about everyone.
#[derive(Clone, Debug)]
struct Census {
    species: Range<SpeciesId>,
    rings: OnceLock<Rings>,
    tally: OnceLock<Tally>,
}

#[derive(Debug)]
pub struct CellIndex {
    lattice: Lattice,
    capacity: u32,
    by_species: Vec<Census>,
    everyone: Census,
    empty: OnceLock<Vacancies>,
    with_room: OnceLock<Vacancies>,
}

impl Census {
    fn new(species: Range<SpeciesId>) -> Self {
        Self { species, rings: OnceLock::new(), tally: OnceLock::new() }
    }

    /// An agent has come to a cell, or gone from one, or both.
    #[inline(always)]
    fn note(&mut self, row: Row, from: Option<u32>, to: Option<u32>) {
        if let Some(rings) = self.rings.get_mut() {
            if from.is_some() {
                rings.remove(row);
            }
            if let Some(cell) = to {
                rings.insert(row, cell);
            }
        }
        if let Some(tally) = self.tally.get_mut() {
            if let Some(cell) = from {
                tally.change(cell, -1);
            }
            if let Some(cell) = to {
                tally.change(cell, 1);
            }
        }
    }

    fn places(&self, lattice: &Lattice, agents: &impl Occupants) -> impl Iterator<Item = (Row, u32)> {
        let rows = self.species.clone().flat_map(|species| agents.living(species));
        rows.map(|row| (row, lattice.cell(square(agents.position(row)))))
    }

    #[inline]
    fn rings(&self, lattice: &Lattice, agents: &impl Occupants) -> &Rings {
        self.rings.get_or_init(|| {
            let mut rings = Rings::new(lattice.cell_count() as u32);
            self.places(lattice, agents).for_each(|(row, cell)| rings.insert(row, cell));
            rings
        })
    }

    #[inline]
    fn tally(&self, board: &CellIndex, agents: &impl Occupants) -> &Tally {
        self.tally.get_or_init(|| {
            Tally::new(
                &board.lattice,
                board.capacity,
                self.places(&board.lattice, agents).map(|(_, cell)| cell),
            )
        })
    }
}

impl CellIndex {
    pub fn new(geometry: &Geometry, species_count: usize) -> Self {
        Self {
            lattice: geometry.lattice,
            capacity: geometry.capacity.unwrap_or(u32::MAX),
            by_species: (0..species_count).map(|species| Census::new(species..species + 1)).collect(),
            everyone: Census::new(0..species_count),
            empty: OnceLock::new(),
            with_room: OnceLock::new(),
        }
    }

    pub fn species_count(&self) -> usize {
        self.by_species.len()
    }

    #[inline]
    pub fn crowd(&self, agents: &impl Occupants, cell: u32) -> u32 {
        self.everyone.tally(self, agents).on(cell as usize)
    }

    /// An agent has come to a cell, or gone from one, or moved between two different ones.
    #[inline(always)]
    pub fn note(&mut self, row: Row, species: SpeciesId, from: Option<u32>, to: Option<u32>) {
        self.by_species[species].note(row, from, to);
        self.everyone.note(row, from, to);
        let Some(crowds) = self.everyone.tally.get_mut() else { return };
        for (set, full) in [(&mut self.empty, 1), (&mut self.with_room, self.capacity)] {
            if let Some(set) = set.get_mut() {
                let opened = from.filter(|&cell| crowds.on(cell as usize) + 1 == full);
                let closed = to.filter(|&cell| crowds.on(cell as usize) == full);
                opened.into_iter().chain(closed).for_each(|cell| set.toggle(cell as usize));
            }
        }
    }

    #[inline(always)]
    pub fn anticipate(&self, row: Row, species: SpeciesId, cells: [usize; 3]) {
        let own = &self.by_species[species];
        [own, &self.everyone]
            .iter()
            .filter_map(|census| census.rings.get())
            .for_each(|rings| rings.anticipate_row(row));
        // With many species, most would be fetched for nothing.
        let censuses = if self.by_species.len() <= 3 { &self.by_species } else { std::slice::from_ref(own) };
        for census in censuses.iter().chain([&self.everyone]) {
            census
                .rings
                .get()
                .iter()
                .for_each(|rings| cells.iter().for_each(|&cell| rings.anticipate_cell(cell)));
            census.tally.get().iter().for_each(|tally| cells.iter().for_each(|&cell| tally.anticipate(cell)));
        }
    }

    pub fn random_vacant_cell(&self, agents: &impl Occupants, stream: &mut Stream) -> Option<u32> {
        self.random_cell_below(1, &self.empty, agents, stream)
    }

    pub fn random_cell_with_room(&self, agents: &impl Occupants, stream: &mut Stream) -> Option<u32> {
        match self.capacity {
            u32::MAX => Some(stream.below(self.lattice.cell_count()) as u32),
            1 => self.random_vacant_cell(agents, stream),
            capacity => self.random_cell_below(capacity, &self.with_room, agents, stream),
        }
    }

    fn random_cell_below(
        &self,
        crowd: u32,
        set: &OnceLock<Vacancies>,
        agents: &impl Occupants,
        stream: &mut Stream,
    ) -> Option<u32> {
        let (crowds, cell_count) = (self.everyone.tally(self, agents), self.lattice.cell_count());
        // A few blind tries are quicker on most boards, and as fair.
        let lucky = (0..32).map(|_| stream.below(cell_count)).find(|&cell| crowds.on(cell) < crowd);
        lucky.map(|cell| cell as u32).or_else(|| {
            let set = set.get_or_init(|| Vacancies::new(cell_count, |cell| crowds.on(cell) < crowd));
            (set.len() > 0).then(|| set.nth(stream.below(set.len())))
        })
    }

    /// Adds the agents on each cell in reach, oldest first within a cell.
    #[inline(always)]
    pub fn find(&self, geometry: &Geometry, agents: &impl Occupants, search: &Search<'_>, hits: &mut Hits) {
        let (lattice, center) = (&self.lattice, square(search.origin));
        let (rings, is_mixed) = match *search.kind.species() {
            [only] => (self.by_species[only].rings(lattice, agents), false),
            _ => (self.everyone.rings(lattice, agents), true),
        };
        let mut visit = |at| {
            let first = hits.len();
            for row in rings.on(lattice.cell(at)) {
                if row != search.asker && (!is_mixed || search.kind.contains(agents.species(row))) {
                    hits.push(geometry.board_way(center, at, row));
                }
            }
            if hits.len() > first + 1 {
                hits.sort_from(first, |row| agents.id(row));
            }
        };
        if search.radius < 1.0 {
            visit(center)
        } else {
            lattice.around(center, lattice.reach(search.radius), visit)
        }
    }

    /// Whether a species is absent from the cell at a place.
    #[inline(always)]
    pub fn lacks(&self, agents: &impl Occupants, species: SpeciesId, place: Vec3) -> bool {
        let rings = self.by_species[species].rings(&self.lattice, agents);
        rings.on(self.lattice.cell(square(place))).next().is_none()
    }

    /// How many of a kind stand within reach, the asker among them, without visiting any.
    #[inline(always)]
    pub fn count(&self, agents: &impl Occupants, search: &Search<'_>) -> usize {
        let (lattice, center) = (&self.lattice, square(search.origin));
        let reach = lattice.reach(search.radius);
        match search.kind.species() {
            &[only] if self.by_species.len() > 1 => {
                self.by_species[only].tally(self, agents).around(lattice, center, reach)
            }
            several => self.count_several(agents, several, center, reach),
        }
    }

    #[inline(never)]
    fn count_several(
        &self,
        agents: &impl Occupants,
        species: &[SpeciesId],
        center: IVec2,
        reach: i32,
    ) -> usize {
        let sum = |census: &Census| census.tally(self, agents).around(&self.lattice, center, reach);
        match species.len() == self.by_species.len() {
            true => sum(&self.everyone),
            false => species.iter().map(|&one| sum(&self.by_species[one])).sum(),
        }
    }
}
