//! Checking a place that a file gives.

use crate::base::{Error, FARTHEST, Result, Vec3, words};
use crate::space::{Edges, Geometry};

/// A place that lies in the world as it is written. In a file, one outside is likelier a slip than
/// a wish to wrap.
pub fn within(point: Vec3, geometry: &Geometry) -> Result<Vec3> {
    if geometry.is_board() && point != point.round() {
        return Err(Error::new("a place on a grid or hex board is two whole numbers"));
    }
    let last = if geometry.is_board() { geometry.size - Vec3::new(1.0, 1.0, 0.0) } else { geometry.size };
    let nearest = point.clamp(Vec3::ZERO, last);
    let is_outside = |axis: usize| match geometry.axes[axis] {
        Edges::Open => point[axis].abs() > FARTHEST,
        _ => nearest[axis] != point[axis],
    };
    if (0..3).any(is_outside) {
        let shown = |corner: Vec3| corner.to_array().map(words::number)[..geometry.dimensions()].join(", ");
        let error = Error::new(format!("[{}] is outside the world", shown(point)));
        return Err(error.note(format!("places run from [{}] to [{}]", shown(Vec3::ZERO), shown(last))));
    }
    Ok(point)
}
