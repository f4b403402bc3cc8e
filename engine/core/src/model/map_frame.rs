//! Where a model's world lies on the earth.

use crate::space;

/// Turns the world's places into map coordinates, whose x is east and whose y is north.
#[derive(Clone, Debug, PartialEq)]
pub struct MapFrame(pub(crate) space::MapFrame);

impl MapFrame {
    /// The map coordinates of a position. On a board, those of the middle of its cell.
    pub fn to_map(&self, position: [f64; 3]) -> [f64; 2] {
        self.0.to_map(position.into())
    }

    /// The length of one of the world's units. None if the system is unknown or in degrees, or cells are oblong.
    pub fn metres_per_unit(&self) -> Option<f64> {
        self.0.metres_per_unit()
    }

    /// The level distance between two positions, in any system. None if that is unknown.
    pub fn metres_between(&self, from: [f64; 3], to: [f64; 3]) -> Option<f64> {
        self.0.metres_between(from.into(), to.into())
    }

    /// Whether map coordinates are degrees of longitude and latitude.
    pub fn is_geographic(&self) -> bool {
        self.0.is_geographic()
    }

    /// The coordinate system: `EPSG:32633`, or the name of one that has no code.
    pub fn system(&self) -> Option<String> {
        self.0.crs.as_ref().map(|crs| crs.name())
    }
}
