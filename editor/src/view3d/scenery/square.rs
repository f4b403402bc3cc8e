//! The squares that the ground is divided into.

use std::hash::Hash;

use faunarium::model::Landscape;
use glam::{DVec2, I64Vec2};

use crate::view3d::camera::PerspectiveCamera;

/// A square of the plane, one of a grid of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    pub index: I64Vec2,
    pub width: u32,
}

impl Square {
    /// Those that come within `reach` of a point.
    pub fn around(point: DVec2, reach: f64, width: u32) -> impl Iterator<Item = Self> {
        let [first, last] =
            [point - reach, point + reach].map(|corner| (corner / f64::from(width)).floor().as_i64vec2());
        let all = (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| Self { index: I64Vec2::new(x, y), width }));
        all.filter(move |square| square.distance(point) <= reach)
    }

    pub fn corner(self) -> DVec2 {
        self.index.as_dvec2() * f64::from(self.width)
    }

    pub fn distance(self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.corner(), self.corner() + f64::from(self.width)))
    }

    /// Heights that its ground stays between, from a few samples and an allowance for what lies between them.
    pub fn heights(self, landscape: &Landscape) -> [f64; 2] {
        let step = f64::from(self.width) / 2.0;
        let params = landscape.params();
        let samples = (0..9)
            .map(|n| self.corner() + DVec2::new(f64::from(n % 3), f64::from(n / 3)) * step)
            .map(|place| landscape.ground(place.into()));
        let allowance = params.relief * (7.0 * step / params.breadth).min(5.0);
        samples.fold([f64::MAX, f64::MIN], |[low, high], height| {
            [low.min(height - allowance), high.max(height + allowance)]
        })
    }

    /// Whether the eye can see any of the space from `low` to `high` above it, or within `margin` of that.
    pub fn is_in_sight(self, camera: &PerspectiveCamera, [low, high]: [f64; 2], margin: f64) -> bool {
        let from = self.corner() - margin;
        let to = self.corner() + f64::from(self.width) + margin;
        camera.frustum().meets_box(camera.offset(from.extend(low)), camera.offset(to.extend(high)))
    }
}
