//! Who may stand where, in a world that has obstacles or a capacity for some species.

use super::World;
use crate::base::{Purpose, Row, SpeciesId, Stream, Vec3};
use crate::space::{CostLayer, ObstacleMap, Obstacles, Occupants, Terrain, board_coordinates};

/// What a move must heed besides walls and the world's own capacity.
#[derive(Clone, Debug, Default)]
pub struct MoveRules {
    pub obstacles: Option<Obstacles>,
    /// By species, the most of it that one cell holds.
    pub capacities: Vec<Option<u32>>,
    /// Whether there is any of these, or an edge that reflects or absorbs. The quickest moves know of none.
    pub are_in_use: bool,
}

impl World {
    #[inline(always)]
    pub fn has_move_rules(&self) -> bool {
        self.blueprint.move_rules.are_in_use
    }

    #[inline]
    pub fn obstacles(&self) -> Option<ObstacleMap<'_>> {
        let test = self.blueprint.move_rules.obstacles.as_ref()?;
        let mask = test.mask.map_or(&[][..], |layer| &self.layers[layer]);
        Some(ObstacleMap { test, values: &self.layers[test.layer], mask })
    }

    pub fn terrain(&self, cost_layer: Option<usize>) -> Terrain<'_> {
        let costs = cost_layer
            .map(|layer| CostLayer { name: &self.blueprint.layers[layer].name, values: &self.layers[layer] });
        Terrain { geometry: self.geometry(), obstacles: self.obstacles(), costs }
    }

    pub fn is_obstacle(&self, place: Vec3) -> bool {
        let obstacles = self.obstacles();
        obstacles.is_some_and(|map| self.geometry().cell_at(place).is_some_and(|cell| map.blocks(cell)))
    }

    pub fn capacity_for(&self, species: SpeciesId) -> Option<u32> {
        self.blueprint.move_rules.capacities.get(species).copied().flatten()
    }

    pub(super) fn has_capacity_for(&self, species: SpeciesId) -> bool {
        self.geometry().capacity.or(self.capacity_for(species)).is_some()
    }

    /// Makes moves that were asked for at one time. Where more make for a cell than fit, chance picks.
    pub(super) fn enter_by_lot(&mut self, mut moves: Vec<(Row, Vec3)>) {
        moves.sort_unstable_by_key(|&(row, _)| self.agents.id(row));
        self.key(Purpose::Order).with(u64::MAX - 1).stream(moves.len() as u64).shuffle(&mut moves);
        for (row, place) in moves {
            if self.agents.is_alive(row) && self.has_room_for(self.agents.species(row), place) {
                self.relocate(row, place);
            }
        }
    }

    /// Whether one more of a species could stand at a place.
    pub fn has_room_for(&self, species: SpeciesId, place: Vec3) -> bool {
        !self.is_obstacle(place) && self.has_room(place) && !self.is_full_of(species, place)
    }

    pub fn is_full_of(&self, species: SpeciesId, place: Vec3) -> bool {
        self.capacity_for(species)
            .is_some_and(|most| self.index.count_of(&self.agents, species, place) >= most)
    }

    /// The place that a point stands for, if it is within the walls and has room for a species.
    pub fn room_for(&self, species: SpeciesId, point: Vec3) -> Option<Vec3> {
        self.geometry().place(point).filter(|&place| self.has_room_for(species, place))
    }

    /// Any place with room for a species. `work` counts the cells that were tried.
    pub fn random_room_for(&self, species: SpeciesId, stream: &mut Stream, work: &mut usize) -> Option<Vec3> {
        if !self.has_move_rules() {
            return self.random_place_with_room(stream);
        }
        let cells = self.geometry().lattice.cell_count() as u64;
        if self
            .capacity_for(species)
            .is_some_and(|most| self.agents.count(species) as u64 >= cells * u64::from(most))
        {
            return None;
        }
        let draw = |stream: &mut Stream| self.random_place_with_room(stream);
        self.draw_until(|place| self.has_room_for(species, place), draw, stream, work)
    }

    /// Any place that is not in an obstacle, however crowded.
    pub fn random_open_place(&self, stream: &mut Stream, work: &mut usize) -> Option<Vec3> {
        let draw = |stream: &mut Stream| Some(self.above_ground(self.geometry().random_place(stream)));
        self.draw_until(|place| !self.is_obstacle(place), draw, stream, work)
    }

    /// Any cell of a board that is no obstacle and has nobody on it.
    pub fn random_open_vacant_cell(&self, stream: &mut Stream, work: &mut usize) -> Option<u32> {
        let geometry = self.geometry();
        let is_vacant = |place| geometry.cell_at(place).and_then(|cell| self.occupant_count(cell)) == Some(0);
        let draw = |stream: &mut Stream| self.random_vacant_cell(stream).map(|cell| geometry.place_of(cell));
        let place = self.draw_until(|place| !self.is_obstacle(place) && is_vacant(place), draw, stream, work);
        geometry.cell_at(place?)
    }

    /// Draws places until one fits. Once that has cost as much as listing the cells that fit, it lists them.
    fn draw_until(
        &self,
        fits: impl Fn(Vec3) -> bool,
        mut draw: impl FnMut(&mut Stream) -> Option<Vec3>,
        stream: &mut Stream,
        work: &mut usize,
    ) -> Option<Vec3> {
        let geometry = self.geometry();
        let cell_count = geometry.lattice.cell_count();
        for _ in 0..cell_count.max(1000) {
            *work += 4;
            let place = draw(stream)?;
            if fits(place) {
                return Some(place);
            }
        }
        let cells: Vec<u32> = (0..cell_count as u32).filter(|&cell| fits(geometry.place_of(cell))).collect();
        stream.pick(&cells).map(|&cell| self.above_ground(geometry.place_of(cell)))
    }

    /// Where a child appears: at `at`, or else with its parent, or on a cell that is a step away.
    #[inline(never)]
    pub fn birthplace(&self, parent: Row, at: Option<Vec3>, stream: &mut Stream) -> Option<Vec3> {
        let (species, home) = (self.agents.species(parent), self.agents.position(parent));
        if let Some(at) = at {
            return self.room_for(species, at);
        }
        if self.has_room_for(species, home) {
            return Some(home);
        }
        let geometry = self.geometry();
        if !geometry.is_board() {
            return None;
        }
        let mut beside = Vec::new();
        geometry.lattice.around(board_coordinates(home), 1, |at| beside.push(geometry.cell_place(at)));
        beside.retain(|&place| {
            self.has_room_for(species, place)
                && self.obstacles().is_none_or(|obstacles| geometry.is_in_sight(obstacles, home, place))
        });
        stream.pick(&beside).copied()
    }

    /// Has two agents change places, and says whether they could. Neither needs room that the other leaves.
    pub fn swap(&mut self, rows: [Row; 2]) -> bool {
        if !rows.iter().all(|&row| self.agents.is_alive(row)) {
            return false;
        }
        let places = rows.map(|row| self.agents.position(row));
        if places[0] == places[1] {
            return true;
        }
        let species = rows.map(|row| self.agents.species(row));
        let fits = |mover: usize| {
            let place = places[1 - mover];
            !self.is_obstacle(place) && (species[0] == species[1] || !self.is_full_of(species[mover], place))
        };
        if !fits(0) || !fits(1) {
            return false;
        }
        self.relocate(rows[0], places[1]);
        self.relocate(rows[1], places[0]);
        true
    }
}
