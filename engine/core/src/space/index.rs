//! The few operations that every space offers. Everything else is built on them.

use glam::IVec2;
use once_cell::sync::OnceCell;
use smallvec::SmallVec;

use super::box_tree::BoxTree;
use super::buckets::{BucketIndex, StripRange};
use super::cell_counts::CellCounts;
use super::cells::{CellIndex, Few, Upkeep};
use super::{
    Crowd, Geometry, Kind, Occupants, SearchResult, SearchResults, SpaceKind, board_coordinates, scan,
};
use crate::base::{Row, SpeciesId, Stream, Vec3};

/// The living agents of a kind within `radius` of `origin`, but for the asker.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub origin: Vec3,
    pub radius: f64,
    pub kind: &'a Kind,
    pub asker: Row,
}

/// An agent's move, as the cell or bucket that it leaves and the one that it enters.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub row: Row,
    species: u32,
    ends: [u32; 2],
}

/// A part of an index, which one thread may change while others change the rest.
pub enum IndexPart<'a> {
    Board(&'a mut CellIndex),
    /// By species.
    Strips(Vec<StripRange<'a>>),
}

impl IndexPart<'_> {
    /// Notes as much of a move as falls within it.
    #[inline(always)]
    pub fn apply(&mut self, agents: &impl Occupants, Move { row, species, ends }: Move, to: Vec3) {
        match self {
            Self::Board(_) if ends[0] == ends[1] => {}
            Self::Board(cells) => cells.record_move(row, species as usize, Some(ends[0]), Some(ends[1])),
            Self::Strips(strip_ranges) => {
                strip_ranges[species as usize].shift(agents, row, ends.map(|end| end as usize), to)
            }
        }
    }
}

#[derive(Debug)]
pub struct Index {
    geometry: Geometry,
    store: Store,
    species_count: usize,
    /// By species, for finding the nearest from afar. They last until the end of the tick.
    trees: OnceCell<Vec<OnceCell<BoxTree>>>,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "a world has one, and a box would slow every move")]
enum Store {
    Board(CellIndex),
    /// One for each species, so that a search for the rare does not wade through the common.
    Continuous(Vec<BucketIndex>),
    WellMixed,
}

/// A copy leaves out all that it can build again when asked.
impl Clone for Index {
    fn clone(&self) -> Self {
        let store = match &self.store {
            Store::Board(_) => Store::Board(CellIndex::new(&self.geometry, self.species_count)),
            Store::Continuous(indexes) => {
                Store::Continuous(indexes.iter().map(BucketIndex::unfilled).collect())
            }
            Store::WellMixed => Store::WellMixed,
        };
        Self { store, trees: OnceCell::new(), ..*self }
    }
}

impl Index {
    pub fn new(geometry: Geometry, species_count: usize) -> Self {
        let store = match geometry.kind {
            SpaceKind::Grid | SpaceKind::Hex => Store::Board(CellIndex::new(&geometry, species_count)),
            SpaceKind::Continuous => Store::Continuous((0..species_count).map(BucketIndex::new).collect()),
            SpaceKind::None => Store::WellMixed,
        };
        Self { geometry, store, species_count, trees: OnceCell::new() }
    }

    #[inline]
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Enters the newest agent, which `agents` already holds.
    #[inline(always)]
    pub fn insert(&mut self, agents: &impl Occupants, row: Row, species: SpeciesId) {
        self.tell_tree(row, species, agents.position(row));
        match &mut self.store {
            Store::Board(cells) => {
                cells.record_move(row, species, None, Some(cell(&self.geometry, agents.position(row))))
            }
            Store::Continuous(indexes) => indexes[species].insert(&self.geometry, agents, row, |_| true),
            Store::WellMixed => {}
        }
    }

    /// Follows an agent that `agents` already holds as its new species.
    pub fn transfer(&mut self, agents: &impl Occupants, row: Row, former: SpeciesId, species: SpeciesId) {
        self.remove(row, former, agents.position(row));
        let Store::Continuous(indexes) = &mut self.store else { return self.insert(agents, row, species) };
        indexes[species].insert(&self.geometry, agents, row, |other| agents.id(other) < agents.id(row));
        self.tell_tree(row, species, agents.position(row));
    }

    #[inline(always)]
    pub fn remove(&mut self, row: Row, species: SpeciesId, from: Vec3) {
        match &mut self.store {
            Store::Board(cells) => cells.record_move(row, species, Some(cell(&self.geometry, from)), None),
            Store::Continuous(indexes) => indexes[species].remove(row, from),
            Store::WellMixed => {}
        }
    }

    #[inline(always)]
    pub fn shift(&mut self, agents: &impl Occupants, row: Row, species: SpeciesId, from: Vec3, to: Vec3) {
        match &mut self.store {
            Store::Board(_) => {
                self.shift_on_board(row, species, board_coordinates(from), board_coordinates(to))
            }
            Store::Continuous(indexes) => {
                indexes[species].shift(agents, row, from, to);
                self.tell_tree(row, species, to);
            }
            Store::WellMixed => {}
        }
    }

    /// The same for a board, by coordinates.
    #[inline(always)]
    pub fn shift_on_board(&mut self, row: Row, species: SpeciesId, from: IVec2, to: IVec2) {
        if let Store::Board(cells) = &mut self.store {
            let lattice = &self.geometry.lattice;
            cells.record_move(row, species, Some(lattice.cell(from)), Some(lattice.cell(to)));
        }
        self.tell_tree(row, species, to.as_dvec2().extend(0.0));
    }

    /// Suits the index to the agents as they stand. Called between ticks.
    pub fn refit(&mut self, agents: &impl Occupants) {
        self.trees.take();
        match &mut self.store {
            Store::Board(cells) => cells.drop_clearances(),
            Store::Continuous(indexes) => {
                indexes.iter_mut().for_each(|index| index.refit(&self.geometry, agents))
            }
            Store::WellMixed => {}
        }
    }

    #[inline]
    pub fn plan_move(&self, row: Row, species: SpeciesId, from: Vec3, to: Vec3) -> Move {
        let ends = match &self.store {
            Store::Board(_) => [cell(&self.geometry, from), cell(&self.geometry, to)],
            Store::Continuous(indexes) => {
                [indexes[species].bucket(from) as u32, indexes[species].bucket(to) as u32]
            }
            Store::WellMixed => [0; 2],
        };
        Move { row, species: species as u32, ends }
    }

    /// At most `count` parts, each of which must be told of every move.
    pub fn parts(&mut self, count: usize) -> Vec<IndexPart<'_>> {
        self.trees.take();
        match &mut self.store {
            Store::Board(cells) => vec![IndexPart::Board(cells)],
            Store::Continuous(indexes) => {
                let mut strip_ranges: Vec<_> =
                    indexes.iter_mut().map(|index| index.strip_ranges(count)).collect();
                (0..count)
                    .map(|_| IndexPart::Strips(strip_ranges.iter_mut().flat_map(Iterator::next).collect()))
                    .collect()
            }
            Store::WellMixed => Vec::new(),
        }
    }

    /// Follows the agents of a continuous world, whose rows have been changed round.
    pub fn renumber(&mut self, new_rows: &[Row]) {
        self.trees.take();
        if let Store::Continuous(indexes) = &mut self.store {
            indexes.iter_mut().for_each(|index| index.renumber(new_rows));
        }
    }

    /// Starts to fetch what an agent's turn on a board is likely to read.
    #[inline(always)]
    pub fn prefetch(&self, row: Row, species: SpeciesId, cells: [usize; 3]) {
        self.board().iter().for_each(|board| board.prefetch(row, species, cells));
    }

    /// Adds what a search finds to `results`.
    #[inline]
    pub fn find(&self, agents: &impl Occupants, search: &Search<'_>, results: &mut SearchResults) {
        match &self.store {
            Store::Board(_) if self.is_counted_empty(agents, search) => {}
            Store::Board(cells) if !has_more_cells_than_agents(agents, search) => {
                cells.find(&self.geometry, agents, search, results);
            }
            Store::Continuous(indexes) if search.radius.is_finite() => {
                for &species in search.kind.species() {
                    let limit = results.limit(search.radius);
                    let (query, runs) = indexes[species].reach(&self.geometry, agents, search, limit);
                    scan::scan(&query, &runs, results);
                }
            }
            Store::WellMixed if search.radius >= 0.0 => {
                for &species in search.kind.species() {
                    let members = agents.members(species);
                    if agents.are_all_alive(species) {
                        results.append_all_but(members, search.asker);
                    } else {
                        let others = agents.living(species).filter(|&row| row != search.asker);
                        results.append_at_origin(others, members.len());
                    }
                }
            }
            _ => self.find_among_all(agents, search, results),
        }
    }

    /// Adds what a search of a continuous world finds to a crowd. `limit` is that of its squared distances.
    #[inline(always)]
    pub fn add_up(&self, agents: &impl Occupants, search: &Search<'_>, limit: f64, crowd: &mut Crowd) {
        let Store::Continuous(indexes) = &self.store else { return };
        for &species in search.kind.species() {
            let (query, runs) = indexes[species].reach(&self.geometry, agents, search, limit);
            scan::add_up(&query, &runs, crowd);
        }
    }

    /// Fills `results` with the cells within `radius` of a place, but for the cell `asker`.
    #[inline(always)]
    pub fn find_cells(&self, origin: Vec3, radius: f64, asker: u32, results: &mut SearchResults) {
        let (lattice, center) = (&self.geometry.lattice, board_coordinates(origin));
        if let Some(stencil) = self.board().and_then(|board| board.stencil(center, lattice.reach(radius))) {
            let own = lattice.cell(center);
            return results.become_shifted(if asker == own { &stencil.others } else { &stencil.ways }, own);
        }
        self.geometry.cells_near(origin, radius, results);
        if let Some(own) = results.indexes().iter().position(|&cell| cell == asker) {
            results.remove(own);
        }
    }

    /// Whether a species has a tree of boxes for [`Self::visit_nearest`] already.
    pub fn has_tree(&self, species: SpeciesId) -> bool {
        self.trees.get().is_some_and(|trees| trees[species].get().is_some())
    }

    /// Visits at least those of a species that are nearest to a place. `visit` gives the squared distance
    /// beyond which nobody matters any more.
    pub fn visit_nearest(
        &self,
        agents: &impl Occupants,
        species: SpeciesId,
        origin: Vec3,
        limit: f64,
        visit: impl FnMut(SearchResult) -> f64,
    ) {
        let trees = self.trees.get_or_init(|| (0..self.species_count).map(|_| OnceCell::new()).collect());
        let tree = trees[species].get_or_init(|| {
            self.board().iter().for_each(|board| board.keep_more_for(species));
            BoxTree::new(agents, species)
        });
        tree.visit_nearest(&self.geometry, agents, origin, limit, visit);
    }

    /// An agent has come to a place, by birth or by moving.
    #[inline(always)]
    fn tell_tree(&mut self, row: Row, species: SpeciesId, to: Vec3) {
        if self.trees.get_mut().is_some() {
            self.tell_built_tree(row, species, to.x, to.y, to.z);
        }
    }

    /// It takes parts, since a vec would go by way of memory even where there is no tree.
    #[inline(never)]
    fn tell_built_tree(&mut self, row: Row, species: SpeciesId, x: f64, y: f64, z: f64) {
        if let Some(trees) = self.trees.get_mut()
            && trees[species].get_mut().is_some_and(|tree| !tree.follow(row, Vec3::new(x, y, z)))
        {
            trees[species].take();
        }
    }

    /// True only if a search is sure to find nobody. It counts where that is likely, and the cells are few.
    #[inline(always)]
    pub fn is_counted_empty(&self, agents: &impl Occupants, search: &Search<'_>) -> bool {
        let Some(cells) = self.board().filter(|_| (2.0..=8.0).contains(&search.radius)) else { return false };
        let area = (2.0 * search.radius + 1.0) * (2.0 * search.radius + 1.0);
        // As 32 bits, which become floats in one step.
        let [population, cell_count] = [population(agents, search.kind), self.geometry.lattice.cell_count()]
            .map(|count| f64::from(count as u32));
        area * population < cell_count && cells.count(agents, search) == 0
    }

    /// See [`CellIndex::show_clearances`].
    #[inline(always)]
    pub fn show_clearances(&self, agents: &impl Occupants, species: SpeciesId, radius: f64) {
        self.board().iter().for_each(|cells| cells.show_clearances(agents, species, radius));
    }

    fn find_among_all(&self, agents: &impl Occupants, search: &Search<'_>, results: &mut SearchResults) {
        if let Some(found) = self.board().and_then(|cells| cells.counted(agents, search)) {
            let mut rows = SmallVec::<[Row; 16]>::new();
            found.for_each(|(row, _)| rows.push(row));
            rows.sort_unstable_by_key(|&row| agents.id(row));
            return results
                .extend(rows.iter().map(|&row| self.geometry.way(search.origin, agents.position(row), row)));
        }
        let limit = results.limit(search.radius);
        // On a board, nobody is in reach who is more columns or rows away. That is quicker to tell than the way.
        let reach = if self.geometry.is_board() { search.radius } else { f64::INFINITY };
        let (origin, period) =
            (board_coordinates(search.origin).as_dvec2(), self.geometry.period().truncate());
        let may_be_in_reach = |row| {
            let apart = (agents.position(row).truncate() - origin).abs();
            apart.min(period - apart).max_element() <= reach
        };
        for &species in search.kind.species() {
            let others = agents.living(species).filter(|&row| may_be_in_reach(row) && row != search.asker);
            let ways = others.map(|row| self.geometry.way(search.origin, agents.position(row), row));
            results.extend(ways.filter(|result| result.distance_squared <= limit));
        }
    }

    /// True only if a search is sure to find nobody, as most of one cell do.
    #[inline(always)]
    pub fn is_certainly_empty(&self, agents: &impl Occupants, search: &Search<'_>) -> bool {
        match (&self.store, search.kind.species()) {
            (Store::Board(cells), &[only]) => search.radius < 1.0 && cells.lacks(agents, only, search.origin),
            _ => false,
        }
    }

    /// How many a search would find if it had no asker, where that is quicker than finding them.
    #[inline(always)]
    pub fn quick_count(&self, agents: &impl Occupants, search: &Search<'_>) -> Option<usize> {
        match &self.store {
            Store::Board(cells) if !has_more_cells_than_agents(agents, search) => {
                Some(cells.count(agents, search))
            }
            _ => None,
        }
    }

    /// The rows that a search would find, without the ways to them. Gives how many, unless they may not be few.
    #[inline(always)]
    pub fn find_few(&self, agents: &impl Occupants, search: &Search<'_>, rows: &mut Few) -> Option<usize> {
        self.board().filter(|_| !has_more_cells_than_agents(agents, search))?.find_few(agents, search, rows)
    }

    /// The same for [`Self::find_cells`].
    #[inline(always)]
    pub fn find_few_cells(&self, origin: Vec3, radius: f64, asker: u32, cells: &mut Few) -> Option<usize> {
        let (center, reach) = (board_coordinates(origin), self.geometry.lattice.reach(radius));
        self.board()?.pick_few(center, reach, cells, |cell| (cell, cell != asker))
    }

    /// Who stands on a cell, if it can hold only one. Nobody is `NOBODY`.
    #[inline]
    pub fn sole_occupant(&self, agents: &impl Occupants, kind: &Kind, cell: u32) -> Option<Row> {
        self.board()?.sole_occupant(agents, kind, cell)
    }

    /// For searching outward: the radius to start with, and that beyond which widening by steps
    /// saves nothing.
    pub fn scales(&self, agents: &impl Occupants, kind: &Kind) -> (f64, f64) {
        match &self.store {
            Store::Board(_) => {
                let population = population(agents, kind) as f64;
                let spacing = (self.geometry.lattice.cell_count() as f64 / population.max(1.0)).sqrt();
                (f64::from((spacing / 2.0) as u32).max(1.0), population.sqrt() / 2.0)
            }
            Store::Continuous(indexes) => {
                // Species that are searched together are denser than each alone.
                let scales = kind.species().iter().map(|&species| indexes[species].scales());
                let finite = scales.filter(|(first, _)| first.is_finite());
                let (density, widest) =
                    finite.fold((0.0, 0.0_f64), |all, one| (all.0 + 1.0 / (one.0 * one.0), all.1.max(one.1)));
                (0.6 / f64::sqrt(density), widest)
            }
            Store::WellMixed => (f64::INFINITY, 0.0),
        }
    }

    /// How many stand on a cell of a board.
    #[inline]
    pub fn occupant_count(&self, agents: &impl Occupants, cell: u32) -> Option<u32> {
        self.board().map(|cells| cells.occupant_count(agents, cell))
    }

    /// The same for every cell.
    #[inline]
    pub fn occupant_counts(&self, agents: &impl Occupants) -> Option<&CellCounts> {
        self.board().map(|cells| cells.occupant_counts(agents))
    }

    /// See [`CellIndex::upkeep`]. It is empty in a world that is no board.
    pub fn upkeep(&self, agents: &impl Occupants) -> &[Upkeep] {
        self.board().map_or(&[], |cells| cells.upkeep(agents))
    }

    /// How many cells of a board have nobody on them.
    pub fn vacant_count(&self, agents: &impl Occupants) -> Option<usize> {
        self.board().map(|cells| cells.vacant_count(agents))
    }

    /// How many of a species stand at a place on a board.
    pub fn count_of(&self, agents: &impl Occupants, species: SpeciesId, place: Vec3) -> u32 {
        self.board().map_or(0, |cells| cells.count_of(agents, species, cell(&self.geometry, place)))
    }

    #[inline]
    pub fn has_room(&self, agents: &impl Occupants, place: Vec3) -> bool {
        self.has_room_on_board(agents, board_coordinates(place))
    }

    /// The same by coordinates.
    #[inline(always)]
    pub fn has_room_on_board(&self, agents: &impl Occupants, at: IVec2) -> bool {
        let (Some(capacity), Store::Board(cells)) = (self.geometry.capacity, &self.store) else {
            return true;
        };
        cells.occupant_count(agents, self.geometry.lattice.cell(at)) < capacity
    }

    pub fn random_vacant_cell(&self, agents: &impl Occupants, stream: &mut Stream) -> Option<u32> {
        self.board()?.random_vacant_cell(agents, stream)
    }

    pub fn random_place_with_room(&self, agents: &impl Occupants, stream: &mut Stream) -> Option<Vec3> {
        let Some(cells) = self.board() else { return Some(self.geometry.random_place(stream)) };
        Some(self.geometry.place_of(cells.random_cell_with_room(agents, stream)?))
    }

    /// A neighbouring cell of a board that has room, each as likely as another.
    #[inline(always)]
    pub fn random_neighbor_with_room(
        &self,
        agents: &impl Occupants,
        from: IVec2,
        stream: &mut Stream,
    ) -> Option<IVec2> {
        let lattice = &self.geometry.lattice;
        let directions = lattice.directions(from);
        let tried = from + directions[stream.below(directions.len())];
        // On a narrower torus two directions can lead to one cell, which would double its chance.
        if lattice.has_distinct_neighbors()
            && let Some(to) = lattice.resolve(tried)
            && self.has_room_on_board(agents, to)
        {
            return Some(to);
        }
        // As a cell, which comes back in a register. Coordinates would send the usual path through memory too.
        self.pick_neighbor(agents, from, stream).map(|cell| lattice.coordinates(cell))
    }

    #[inline(never)]
    fn pick_neighbor(&self, agents: &impl Occupants, from: IVec2, stream: &mut Stream) -> Option<u32> {
        let mut free = Few::default();
        let count = self.board()?.neighbors_with_room(agents, from, &mut free);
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
    geometry.lattice.cell(board_coordinates(place))
}

#[inline(always)]
fn population(agents: &impl Occupants, kind: &Kind) -> usize {
    match *kind.species() {
        [only] => agents.member_count(only),
        ref several => several.iter().map(|&species| agents.member_count(species)).sum(),
    }
}

/// Whether a search of a board has more cells to visit than there are agents to ask.
#[inline(always)]
fn has_more_cells_than_agents(agents: &impl Occupants, search: &Search<'_>) -> bool {
    search.radius > 2.0
        && 4.0 * search.radius * search.radius > f64::from(population(agents, search.kind) as u32)
}
