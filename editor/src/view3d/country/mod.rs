//! The part of a landscape that is in sight: made when it is first seen, and forgotten soon after it is not.

mod forest;
mod grass;
mod terrain;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::hash::Hash;

use faunarium::internal::Landscape;
use glam::{DVec2, I64Vec2, Vec3};

pub use forest::{Forest, SHADOW_REACH};
pub use grass::{Grass, Tuft};
pub use terrain::{Terrain, TerrainVertex, tile_indices};

use super::Lens;
use super::lens::direction;
use super::quality::Detail;

const SUN_BEARING: f32 = -0.6;
/// Surveys for which a thing that is out of sight is kept.
const MEMORY: u64 = 120;

pub struct Country {
    pub landscape: Landscape,
    pub terrain: Terrain,
    pub forest: Forest,
    pub grass: Grass,
}

impl Country {
    pub fn new(landscape: Landscape) -> Self {
        Self { landscape, terrain: Terrain::default(), forest: Forest::default(), grass: Grass::default() }
    }

    pub fn survey(&mut self, lens: &Lens, detail: &Detail) {
        self.terrain.survey(&self.landscape, lens, detail);
        self.forest.survey(&self.landscape, lens, detail);
        self.grass.survey(&self.landscape, lens, detail);
    }
}

/// The way to the sun.
pub fn sun(landscape: Option<&Landscape>) -> Vec3 {
    direction(
        SUN_BEARING,
        landscape.map_or(50.0, |landscape| landscape.country.sun as f32).min(89.0).to_radians(),
    )
}

struct Cache<K, V> {
    entries: HashMap<K, (V, u64)>,
    surveys: u64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::new(), surveys: 0 }
    }
}

impl<K: Hash + Eq, V> Cache<K, V> {
    fn begin_survey(&mut self) {
        self.surveys += 1;
        self.entries.retain(|_, (_, used)| *used + MEMORY > self.surveys);
    }

    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        let (value, used) = self.entries.entry(key).or_insert_with(|| (make(), 0));
        *used = self.surveys;
        value
    }
}

/// A square of the plane, one of a grid of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    index: I64Vec2,
    width: u32,
}

impl Square {
    /// Those that come within `reach` of a point.
    fn around(point: DVec2, reach: f64, width: u32) -> impl Iterator<Item = Self> {
        let [first, last] =
            [point - reach, point + reach].map(|corner| (corner / f64::from(width)).floor().as_i64vec2());
        let all = (first.y..=last.y)
            .flat_map(move |y| (first.x..=last.x).map(move |x| Self { index: I64Vec2::new(x, y), width }));
        all.filter(move |square| square.distance(point) <= reach)
    }

    fn corner(self) -> DVec2 {
        self.index.as_dvec2() * f64::from(self.width)
    }

    fn distance(self, point: DVec2) -> f64 {
        point.distance(point.clamp(self.corner(), self.corner() + f64::from(self.width)))
    }

    /// Heights that its ground stays between, from a few samples and an allowance for what lies between them.
    fn heights(self, landscape: &Landscape) -> [f64; 2] {
        let (step, country) = (f64::from(self.width) / 2.0, &landscape.country);
        let samples = (0..9)
            .map(|n| landscape.ground(self.corner() + DVec2::new(f64::from(n % 3), f64::from(n / 3)) * step));
        let allowance = country.relief * (7.0 * step / country.breadth).min(5.0);
        samples.fold([f64::MAX, f64::MIN], |[low, high], height| {
            [low.min(height - allowance), high.max(height + allowance)]
        })
    }

    /// Whether the eye can see any of the space from `low` to `high` above it, or within `margin` of that.
    fn is_in_sight(self, lens: &Lens, [low, high]: [f64; 2], margin: f64) -> bool {
        let (from, to) = (self.corner() - margin, self.corner() + f64::from(self.width) + margin);
        lens.frustum().meets_box(lens.offset(from.extend(low)), lens.offset(to.extend(high)))
    }
}

fn bytes([red, green, blue]: [f32; 3], last: f32) -> [u8; 4] {
    [red, green, blue, last].map(|part| (part * 255.0 + 0.5) as u8)
}
