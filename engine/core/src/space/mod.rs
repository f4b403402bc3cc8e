//! Where agents can be, and who is near whom.
//!
//! A [`Geometry`] measures; an [`Index`] remembers. Whatever an index answers depends only on
//! where the agents are, never on how they got there, so a restored world goes on the same way.

mod area;
mod box_tree;
mod buckets;
mod cell_counts;
mod cell_lists;
mod cells;
mod crowd;
mod edges;
mod geodesic;
mod geometry;
mod gradient;
mod index;
mod lattice;
mod least_cost;
mod map_frame;
mod obstacles;
mod packed;
mod patches;
mod ray;
mod routes;
mod scan;
mod search_results;
mod spatial_hash;
mod stencil;
mod strip;
mod terrain;
mod tiles;
mod travel;
mod vacancies;

pub use area::{Area, canvas_of};
pub use cell_lists::Node;
pub use cells::{Few, Upkeep};
pub use crowd::{CROWD_SIZES, Crowd, FixedPoint, OffsetSum};
pub use edges::Edges;
pub use geometry::{Geometry, SpaceKind, board_coordinates, squared_limit};
pub use index::{Index, Move, Search};
pub use lattice::{HEX_ROW_HEIGHT, Landing, Lattice, Tiling};
pub use least_cost::LeastCosts;
pub use map_frame::MapFrame;
pub use obstacles::{ObstacleMap, Obstacles};
pub use packed::{Packed, PackedAgent};
pub use patches::patches;
pub use routes::{RouteQuery, Routes};
pub use scan::{ScanQuery, sides, vector_sum};
pub use search_results::{SearchResult, SearchResults, position_of};
pub use stencil::Stencil;
pub use terrain::{CostLayer, Terrain};
pub use travel::Trip;

use std::sync::Arc;

use crate::base::{Row, SpeciesId, Vec3};

/// Stands for no row and no cell.
pub const NOBODY: u32 = u32::MAX;

/// A set of species.
#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    species: Arc<[SpeciesId]>,
    member: Arc<[bool]>,
}

impl Kind {
    pub fn new(species_count: usize, belongs: impl Fn(SpeciesId) -> bool) -> Self {
        let member: Arc<[bool]> = (0..species_count).map(belongs).collect();
        let species = (0..species_count).filter(|&species| member[species]).collect();
        Self { species, member }
    }

    #[inline]
    pub fn species(&self) -> &[SpeciesId] {
        &self.species
    }

    #[inline]
    pub fn contains(&self, species: SpeciesId) -> bool {
        self.member[species]
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.member.len(), |species| self.contains(species) || other.contains(species))
    }
}

/// What an index needs to know about the agents.
pub trait Occupants {
    /// A species' rows in order of id, with those that died this tick still among them.
    fn members(&self, species: SpeciesId) -> &[Row];
    fn is_alive(&self, row: Row) -> bool;
    fn position(&self, row: Row) -> Vec3;
    fn id(&self, row: Row) -> u64;
    fn species(&self, row: Row) -> SpeciesId;

    /// How many those are, which after a change of species is quicker to ask.
    fn member_count(&self, species: SpeciesId) -> usize {
        self.members(species).len()
    }

    /// Whether none of those has died.
    fn are_all_alive(&self, species: SpeciesId) -> bool;

    fn living(&self, species: SpeciesId) -> impl Iterator<Item = Row>;
}
