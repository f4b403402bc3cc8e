//! Endless terrain, as functions of the seed. Scripts and the 3D view ask the same ones.
//!
//! A run depends on the heights and the trees, so they use only arithmetic that is the same everywhere.

mod cover;
mod noise;
mod trees;

pub use cover::Cover;

use glam::DVec2;

use noise::Noise;
pub use trees::{TREE_KINDS, Tree};

/// What a scenario's `landscape` says. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LandscapeParams {
    /// With none, the run's seed decides the terrain.
    pub seed: Option<u64>,
    /// The height of the hills.
    pub relief: f64,
    /// The distance from one hill to the next.
    pub breadth: f64,
    /// The level of the lakes. With none, it is far below any ground.
    pub water: f64,
    /// The share of the land that is wooded.
    pub trees: f64,
    /// That of a usual tree.
    pub tree_height: f64,
    /// How thickly grass grows, from 0 to 1.
    pub grass: f64,
    /// Degrees above the horizon.
    pub sun: f64,
    /// How far one can see.
    pub visibility: f64,
}

impl Default for LandscapeParams {
    fn default() -> Self {
        Self {
            seed: None,
            relief: 30.0,
            breadth: 450.0,
            water: -1e6,
            trees: 0.35,
            tree_height: 15.0,
            grass: 1.0,
            sun: 30.0,
            visibility: 1500.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landscape {
    pub params: LandscapeParams,
    noise: Noise,
}

/// For each scale of hills, its width against `breadth` and its height against `relief`.
const OCTAVES: [(f64, f64); 4] = [(1.0, 0.9), (0.43, 0.33), (0.19, 0.1), (0.07, 0.022)];

impl Landscape {
    pub fn new(params: LandscapeParams, run_seed: u64) -> Self {
        Self { params, noise: Noise::new(params.seed.unwrap_or(run_seed)) }
    }

    /// The height of the land, which may lie under a lake.
    pub fn land(&self, at: DVec2) -> f64 {
        let at = at / self.params.breadth;
        let hills: f64 = (0..)
            .zip(OCTAVES)
            .map(|(layer, (width, height))| height * self.noise.at(layer, at / width))
            .sum();
        // Here and there the whole land rises, and grows steeper.
        let upland = self.noise.at(9, at / 3.7).max(0.0);
        self.params.relief * (hills * (1.0 + 1.2 * upland) + 4.5 * upland * upland)
    }

    /// The height of what a falling thing would meet: land or water.
    pub fn ground(&self, at: DVec2) -> f64 {
        self.land(at).max(self.params.water)
    }
}

/// 0 up to `from`, 1 beyond `to`, and an S between.
fn ramp(from: f64, to: f64, value: f64) -> f64 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
