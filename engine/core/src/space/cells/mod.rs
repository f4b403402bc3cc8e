//! Who stands on each cell of a board.
//!
//! Each part is built when it is first asked for, and kept up from then on. So moving costs nothing
//! for a species that nobody looks for.

mod clearances;
mod few;
mod upkeep;

use std::ops::Range;

use glam::IVec2;
use once_cell::sync::OnceCell;

use self::clearances::Clearances;
pub use self::few::Few;
pub use self::upkeep::Upkeep;
use super::cell_counts::CellCounts;
use super::cell_lists::CellLists;
use super::stencil::{Stencil, WIDEST};
use super::vacancies::Vacancies;
use super::{
    Geometry, Kind, Lattice, NOBODY, Occupants, Search, SearchResult, SearchResults, board_coordinates,
};
use crate::base::{Row, SpeciesId, Stream, Vec3};

/// What is known about one species, or about everyone.
#[derive(Clone, Debug)]
struct Occupancy {
    species: Range<SpeciesId>,
    lists: OnceCell<CellLists>,
    counts: OnceCell<CellCounts>,
    clearances: OnceCell<Clearances>,
}

#[derive(Debug)]
pub struct CellIndex {
    lattice: Lattice,
    capacity: u32,
    by_species: Vec<Occupancy>,
    everyone: Occupancy,
    /// By species.
    upkeep: Box<[Upkeep]>,
    empty: OnceCell<Vacancies>,
    with_room: OnceCell<Vacancies>,
    /// By reach, for even rows and odd.
    stencils: Vec<OnceCell<[Stencil; 2]>>,
}

impl Occupancy {
    fn new(species: Range<SpeciesId>) -> Self {
        Self { species, lists: OnceCell::new(), counts: OnceCell::new(), clearances: OnceCell::new() }
    }

    /// An agent has come to a cell, or gone from one, or both.
    #[inline(always)]
    fn record_move(&mut self, row: Row, from: Option<u32>, to: Option<u32>) {
        if let Some(lists) = self.lists.get_mut() {
            if let Some(cell) = from {
                lists.remove(row, cell);
            }
            if let Some(cell) = to {
                lists.insert(row, cell);
            }
        }
        if let Some(counts) = self.counts.get_mut() {
            if let Some(cell) = from {
                counts.change(cell, -1);
            }
            if let Some(cell) = to {
                counts.change(cell, 1);
            }
        }
    }

    fn places(&self, lattice: &Lattice, agents: &impl Occupants) -> impl Iterator<Item = (Row, u32)> {
        let rows = self.species.clone().flat_map(|species| agents.living(species));
        rows.map(|row| (row, lattice.cell(board_coordinates(agents.position(row)))))
    }

    #[inline(always)]
    fn lists(&self, board: &CellIndex, agents: &impl Occupants) -> &CellLists {
        self.lists.get_or_init(|| {
            let mut lists = CellLists::new(board.lattice.cell_count() as u32, board.capacity);
            self.places(&board.lattice, agents).for_each(|(row, cell)| lists.insert(row, cell));
            match board.upkeep_of(self) {
                Some(upkeep) => upkeep.follow_lists(&mut lists),
                None => board.keep_more(),
            }
            lists
        })
    }

    #[inline(always)]
    fn counts(&self, board: &CellIndex, agents: &impl Occupants) -> &CellCounts {
        self.counts.get_or_init(|| {
            let cells = self.places(&board.lattice, agents).map(|(_, cell)| cell);
            let mut counts = CellCounts::new(&board.lattice, board.capacity, cells);
            match board.upkeep_of(self) {
                Some(upkeep) => upkeep.follow_counts(&mut counts),
                None => board.upkeep.iter().for_each(|upkeep| upkeep.follow_everyones_counts(&mut counts)),
            }
            counts
        })
    }
}

impl CellIndex {
    pub fn new(geometry: &Geometry, species_count: usize) -> Self {
        Self {
            lattice: geometry.lattice,
            capacity: geometry.capacity.unwrap_or(u32::MAX),
            by_species: (0..species_count).map(|species| Occupancy::new(species..species + 1)).collect(),
            everyone: Occupancy::new(0..species_count),
            upkeep: (0..species_count).map(|_| Upkeep::default()).collect(),
            empty: OnceCell::new(),
            with_room: OnceCell::new(),
            stencils: (0..=WIDEST).map(|_| OnceCell::new()).collect(),
        }
    }

    /// By species. They stay where they are for as long as the index does.
    pub fn upkeep(&self, agents: &impl Occupants) -> &[Upkeep] {
        if self.capacity == 1 {
            // Lua takes them for granted.
            self.occupant_counts(agents);
        }
        &self.upkeep
    }

    /// None for everyone's.
    fn upkeep_of(&self, occupancy: &Occupancy) -> Option<&Upkeep> {
        (!std::ptr::eq(occupancy, &self.everyone)).then(|| &self.upkeep[occupancy.species.start])
    }

    /// A part has been built that Lua does not keep up.
    fn keep_more(&self) {
        self.upkeep.iter().for_each(Upkeep::keep_more);
    }

    /// Something outside this index must hear of every move of a species from now on.
    pub fn keep_more_for(&self, species: SpeciesId) {
        self.upkeep[species].keep_more();
    }

    /// Lets Lua tell, for the rest of the tick, where nobody of a species is within a radius.
    #[inline(always)]
    pub fn show_clearances(&self, agents: &impl Occupants, species: SpeciesId, radius: f64) {
        let occupancy = &self.by_species[species];
        occupancy.clearances.get_or_init(|| {
            let cells = occupancy.places(&self.lattice, agents).map(|(_, cell)| cell);
            let mut clearances =
                Clearances::new(&self.lattice, radius.ceil() as u8, agents.member_count(species), cells);
            self.upkeep[species].follow_clearances(Some(&mut clearances));
            self.keep_more_for(species);
            clearances
        });
    }

    pub fn drop_clearances(&mut self) {
        for (occupancy, upkeep) in self.by_species.iter_mut().zip(&self.upkeep) {
            upkeep.follow_clearances(None);
            occupancy.clearances.take();
        }
    }

    /// None near an edge.
    #[inline(always)]
    pub fn stencil(&self, center: IVec2, reach: i32) -> Option<&Stencil> {
        self.lattice.is_inland(center, reach).then(|| self.stencil_for_row(center.y, reach))?
    }

    #[inline(always)]
    fn stencil_for_row(&self, row: i32, reach: i32) -> Option<&Stencil> {
        let known = self.stencils.get(reach as usize)?;
        let both =
            known.get_or_init(|| [false, true].map(|is_odd| Stencil::new(&self.lattice, reach, is_odd)));
        Some(&both[row as usize & 1])
    }

    #[inline(always)]
    pub fn occupant_count(&self, agents: &impl Occupants, cell: u32) -> u32 {
        self.occupant_counts(agents).on(cell as usize)
    }

    #[inline(always)]
    pub fn occupant_counts(&self, agents: &impl Occupants) -> &CellCounts {
        self.everyone.counts(self, agents)
    }

    pub fn count_of(&self, agents: &impl Occupants, species: SpeciesId, cell: u32) -> u32 {
        self.by_species[species].counts(self, agents).on(cell as usize)
    }

    /// An agent has come to a cell, or gone from one, or moved between two different ones.
    #[inline(always)]
    pub fn record_move(&mut self, row: Row, species: SpeciesId, from: Option<u32>, to: Option<u32>) {
        self.by_species[species].record_move(row, from, to);
        if let (None, Some(lists)) = (from, self.by_species[species].lists.get_mut()) {
            // A newcomer may have made them grow.
            self.upkeep[species].follow_lists(lists);
        }
        if let (Some(clearances), Some(cell)) = (self.by_species[species].clearances.get_mut(), to) {
            clearances.record_arrival(&self.lattice, cell);
        }
        self.everyone.record_move(row, from, to);
        let Some(counts) = self.everyone.counts.get_mut() else { return };
        if self.empty.get_mut().is_none() && self.with_room.get_mut().is_none() {
            return;
        }
        for (set, full) in [(&mut self.empty, 1), (&mut self.with_room, self.capacity)] {
            if let Some(set) = set.get_mut() {
                let opened = from.filter(|&cell| counts.on(cell as usize) + 1 == full);
                let closed = to.filter(|&cell| counts.on(cell as usize) == full);
                opened.into_iter().chain(closed).for_each(|cell| set.toggle(cell as usize));
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, row: Row, species: SpeciesId, cells: [usize; 3]) {
        let own = &self.by_species[species];
        [own, &self.everyone]
            .iter()
            .filter_map(|occupancy| occupancy.lists.get())
            .for_each(|lists| lists.prefetch_row(row));
        // With many species, most would be fetched for nothing.
        let occupancies =
            if self.by_species.len() <= 3 { &self.by_species } else { std::slice::from_ref(own) };
        for occupancy in occupancies.iter().chain([&self.everyone]) {
            occupancy
                .lists
                .get()
                .iter()
                .for_each(|lists| cells.iter().for_each(|&cell| lists.prefetch_cell(cell)));
            occupancy
                .counts
                .get()
                .iter()
                .for_each(|counts| cells.iter().for_each(|&cell| counts.prefetch(cell)));
        }
    }

    pub fn vacant_count(&self, agents: &impl Occupants) -> usize {
        self.cells_below(1, &self.empty, agents).len()
    }

    fn cells_below<'a>(
        &self,
        limit: u32,
        set: &'a OnceCell<Vacancies>,
        agents: &impl Occupants,
    ) -> &'a Vacancies {
        let counts = self.occupant_counts(agents);
        set.get_or_init(|| {
            self.keep_more();
            Vacancies::new(self.lattice.cell_count(), |cell| counts.on(cell) < limit)
        })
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
        limit: u32,
        set: &OnceCell<Vacancies>,
        agents: &impl Occupants,
        stream: &mut Stream,
    ) -> Option<u32> {
        let (counts, cell_count) = (self.everyone.counts(self, agents), self.lattice.cell_count());
        // A few blind tries are quicker on most boards, and as fair.
        let sampled = (0..32).map(|_| stream.below(cell_count)).find(|&cell| counts.on(cell) < limit);
        sampled.map(|cell| cell as u32).or_else(|| {
            let set = self.cells_below(limit, set, agents);
            (set.len() > 0).then(|| set.nth(stream.below(set.len())))
        })
    }

    /// Adds the agents on each cell in reach, oldest first within a cell.
    #[inline(always)]
    pub fn find(
        &self,
        geometry: &Geometry,
        agents: &impl Occupants,
        search: &Search<'_>,
        results: &mut SearchResults,
    ) {
        let (lattice, center) = (&self.lattice, board_coordinates(search.origin));
        let (lists, is_mixed) = self.lists_of(agents, search.kind);
        let is_wanted = |row| row != search.asker && (!is_mixed || search.kind.contains(agents.species(row)));
        let (reach, own) = (lattice.reach(search.radius), lattice.cell(center));
        if reach == 0 {
            return add_occupants(lists.on(own), is_wanted, SearchResult::default(), agents, results);
        }
        if let Some(found) = self.counted(agents, search) {
            return results.extend(found.map(|(row, at)| geometry.board_way(center, at, row)));
        }
        let Some(Stencil { ways, .. }) = self.stencil(center, reach) else {
            return lattice.around(center, reach, |at| {
                if lists.is_occupied(lattice.cell(at)) {
                    let way = geometry.board_way(center, at, 0);
                    add_occupants(lists.on(lattice.cell(at)), is_wanted, way, agents, results);
                }
            });
        };
        // Where most cells are taken, it is quicker to copy every way than to pick some.
        if let CellLists::Single(rows) = lists
            && !is_mixed
            && 4 * agents.member_count(search.kind.species()[0]) > lattice.cell_count()
        {
            let row_at = |shift: u32| rows[own.wrapping_add(shift) as usize];
            return results.append_occupants(ways, row_at, search.asker);
        }
        for (first, shifts) in (0..).step_by(64).zip(ways.indexes().chunks(64)) {
            // A bit for each: a branch here would be a coin toss to the processor.
            let mut occupied = shifts.iter().rev().fold(0_u64, |bits, &shift| {
                bits << 1 | u64::from(lists.is_occupied(own.wrapping_add(shift)))
            });
            while occupied != 0 {
                let way = ways.get(first + occupied.trailing_zeros() as usize);
                add_occupants(lists.on(own.wrapping_add(way.index)), is_wanted, way, agents, results);
                occupied &= occupied - 1;
            }
        }
    }

    /// Those whom a search finds, row by row, with their cells. None unless they are rare and have been counted, so
    /// that a whole row is ruled out at once.
    #[inline(always)]
    pub fn counted(
        &self,
        agents: &impl Occupants,
        search: &Search<'_>,
    ) -> Option<impl Iterator<Item = (Row, IVec2)>> {
        let (lattice, center) = (&self.lattice, board_coordinates(search.origin));
        let &[only] = search.kind.species() else { return None };
        let counts = self.by_species[only]
            .counts
            .get()
            .filter(|_| 8 * agents.member_count(only) < lattice.cell_count())?;
        let taken = counts.taken_around(lattice, center, lattice.reach(search.radius))?;
        let CellLists::Single(rows) = self.by_species[only].lists(self, agents) else { return None };
        let asker = search.asker;
        Some(taken.map(|at| (rows[lattice.cell(at) as usize], at)).filter(move |&(row, _)| row != asker))
    }

    /// The lists that hold a kind, and whether they hold others too.
    #[inline(always)]
    fn lists_of(&self, agents: &impl Occupants, kind: &Kind) -> (&CellLists, bool) {
        match *kind.species() {
            [only] => (self.by_species[only].lists(self, agents), false),
            _ => (self.everyone.lists(self, agents), true),
        }
    }

    /// See [`super::Index::sole_occupant`].
    #[inline(always)]
    pub fn sole_occupant(&self, agents: &impl Occupants, kind: &Kind, cell: u32) -> Option<Row> {
        let (CellLists::Single(rows), is_mixed) =
            (self.capacity == 1).then(|| self.lists_of(agents, kind))?
        else {
            return None;
        };
        let row = rows[cell as usize];
        Some(if is_mixed && row != NOBODY && !kind.contains(agents.species(row)) { NOBODY } else { row })
    }

    /// Whether a species is absent from the cell at a place.
    #[inline(always)]
    pub fn lacks(&self, agents: &impl Occupants, species: SpeciesId, place: Vec3) -> bool {
        let lists = self.by_species[species].lists(self, agents);
        !lists.is_occupied(self.lattice.cell(board_coordinates(place)))
    }

    /// How many of a kind stand within reach, the asker among them, without visiting any.
    #[inline(always)]
    pub fn count(&self, agents: &impl Occupants, search: &Search<'_>) -> usize {
        let (lattice, center) = (&self.lattice, board_coordinates(search.origin));
        let reach = lattice.reach(search.radius);
        match search.kind.species() {
            // With a capacity, everyone's are kept in any case.
            &[only] if self.by_species.len() > 1 || self.capacity == u32::MAX => {
                self.by_species[only].counts(self, agents).around(lattice, center, reach)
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
        let sum = |occupancy: &Occupancy| occupancy.counts(self, agents).around(&self.lattice, center, reach);
        match species.len() == self.by_species.len() {
            true => sum(&self.everyone),
            false => species.iter().map(|&one| sum(&self.by_species[one])).sum(),
        }
    }
}

/// Adds those on one cell, oldest first.
#[inline(always)]
fn add_occupants(
    rows: impl Iterator<Item = Row>,
    is_wanted: impl Fn(Row) -> bool,
    way: SearchResult,
    agents: &impl Occupants,
    results: &mut SearchResults,
) {
    let first = results.len();
    for index in rows.filter(|&row| is_wanted(row)) {
        results.push(SearchResult { index, ..way });
    }
    if results.len() > first + 1 {
        results.sort_from(first, |row| agents.id(row));
    }
}
