//! The scenario's regions, as they are described to a program.

use std::sync::Arc;

use crate::schema::Color;
use crate::world::{self, NamedRegion};

/// A named part of the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Region {
    /// What the scenario and scripts call it.
    pub name: String,
    /// Where it is.
    pub shape: RegionShape,
    /// The scenario's wish for its outline.
    pub color: Option<Color>,
    /// Whether its outline is drawn.
    pub visible: bool,
}

/// Where a region is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum RegionShape {
    /// The places from one corner to the other, both included.
    Box([[f64; 3]; 2]),
    /// The places within a distance of a centre. On a board, that is in steps.
    Ball([f64; 3], f64),
    /// A file's rings and lines, in columns and rows from the world's corner. A point is a line of one.
    Paths(Arc<[Vec<[f64; 2]>]>),
}

impl Region {
    pub(super) fn of(named: &NamedRegion) -> Self {
        let shape = match named.region {
            world::Region::Box { from, to } => RegionShape::Box([from.into(), to.into()]),
            world::Region::Ball { center, radius } => RegionShape::Ball(center.into(), radius),
            world::Region::Shapes(_) => RegionShape::Paths(named.paths.clone()),
        };
        Self { name: named.name.clone(), shape, color: named.color, visible: named.visible }
    }
}
