//! The slope of a layer.

use glam::{DMat2, DVec2};

use super::{Geometry, Lattice, Tiling};

impl Geometry {
    /// The way in which a layer rises fastest from a cell, as long as its rise in one unit. None with no data.
    ///
    /// It is the plane through the cell that best fits those that share a side with it. On squares that
    /// makes it a central difference, or a one-sided one beside an edge or a gap.
    pub fn gradient(&self, values: &[f64], cell: u32) -> Option<DVec2> {
        let tiling = if self.lattice.tiling == Tiling::Hex { Tiling::Hex } else { Tiling::Square4 };
        let lattice = Lattice { tiling, ..self.lattice };
        let at = lattice.coordinates(cell);
        let own = Some(values[cell as usize]).filter(|own| !own.is_nan())?;

        let (mut spread, mut rise) = (DMat2::ZERO, DVec2::ZERO);
        for &step in lattice.directions(at) {
            let value = lattice.resolve(at + step).map(|other| values[lattice.cell(other) as usize]);
            let Some(value) = value.filter(|value| !value.is_nan()) else { continue };
            let offset = lattice.unbounded().path(at, at + step).0.truncate();
            spread += DMat2::from_cols(offset * offset.x, offset * offset.y);
            rise += offset * (value - own);
        }
        let slope = match spread.determinant() > 0.1 {
            true => spread.inverse() * rise,
            // The neighbours lie along one line, if there are any, and say nothing of the slope across it.
            false => rise / (spread.x_axis.x + spread.y_axis.y).max(1.0),
        };
        Some(slope / self.cell_size + 0.0)
    }
}
