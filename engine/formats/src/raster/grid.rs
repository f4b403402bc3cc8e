//! The cells of a map as they lie on the earth, whatever they hold.

use crate::base::Result;
use crate::crs::{Crs, Projector};

/// The points along each side by which a grid's outline is projected.
const OUTLINE_STEPS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub crs: Option<Crs>,
    pub north_west: [f64; 2],
    pub cell_size: [f64; 2],
    /// Columns and rows.
    pub extent: [usize; 2],
}

impl Grid {
    /// The point that is so many columns and rows from the north-west corner.
    pub fn point(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [self.north_west[0] + column * self.cell_size[0], self.north_west[1] - row * self.cell_size[1]]
    }

    /// The inverse of [`Self::point`].
    pub fn position(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [(x - self.north_west[0]) / self.cell_size[0], (self.north_west[1] - y) / self.cell_size[1]]
    }

    /// None if its points need no projecting. A grid that names no system is taken to be in the other.
    pub fn projector_to(&self, crs: Option<&Crs>) -> Result<Option<Projector>> {
        let ends = self.crs.as_ref().zip(crs).filter(|(from, to)| !from.is_same_as(to));
        ends.map(|(from, to)| Projector::new(from, to)).transpose()
    }

    /// A grid that covers this one in another system, with as many square cells along its diagonal.
    pub fn projected(&self, crs: Option<&Crs>) -> Result<Self> {
        let Some(projector) = self.projector_to(crs)? else { return Ok(self.clone()) };
        let [columns, rows] = self.extent.map(|count| count as f64);
        let shares = (0..=OUTLINE_STEPS).map(|step| step as f64 / OUTLINE_STEPS as f64);
        let outline = shares.flat_map(|share| [[share, 0.0], [share, 1.0], [0.0, share], [1.0, share]]);

        let (mut low, mut high) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for [across, down] in outline {
            let point = projector.project(self.point([across * columns, down * rows]))?;
            low = [0, 1].map(|axis| low[axis].min(point[axis]));
            high = [0, 1].map(|axis| high[axis].max(point[axis]));
        }
        let [width, height] = [0, 1].map(|axis| high[axis] - low[axis]);
        let side = ((width * width + height * height) / (columns * columns + rows * rows)).sqrt();
        Ok(Self {
            crs: crs.cloned(),
            north_west: [low[0], high[1]],
            cell_size: [side; 2],
            extent: [width, height].map(|length| ((length / side).round() as usize).max(1)),
        })
    }
}
