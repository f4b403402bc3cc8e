//! What covers the ground. It is only seen, so it changes no run.

use glam::{DVec2, Vec3};

use super::{Landscape, ramp};

const MEADOW: Vec3 = Vec3::new(0.37, 0.52, 0.21);
const HAY: Vec3 = Vec3::new(0.66, 0.64, 0.28);
const WOOD_FLOOR: Vec3 = Vec3::new(0.24, 0.39, 0.16);
const HEATH: Vec3 = Vec3::new(0.50, 0.50, 0.31);
const ROCK: Vec3 = Vec3::new(0.52, 0.50, 0.46);
const SAND: Vec3 = Vec3::new(0.80, 0.73, 0.54);
/// Pale, so that none is taken for a creature.
const FLOWERS: [[f32; 3]; 4] =
    [[0.95, 0.94, 0.88], [0.62, 0.52, 0.85], [0.95, 0.94, 0.88], [0.90, 0.70, 0.78]];

/// What covers the ground at one place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cover {
    /// sRGB, from 0 to 1.
    pub color: [f32; 3],
    /// How thickly grass grows, from 0 to 1.
    pub grass: f32,
    /// The share of the grass that is hay.
    pub hay: f32,
    /// The share of it that is in flower.
    pub bloom: f32,
    /// The colour of the flowers.
    pub flower: [f32; 3],
}

impl Landscape {
    /// `land` and `slope`, its rise for each unit across, are those at the place.
    pub fn cover(&self, at: DVec2, land: f64, slope: f64) -> Cover {
        let wood = self.woodedness(at);
        let hay = ramp(-0.2, 0.45, self.noise.at(20, at / 170.0) + 0.35 * self.noise.at(21, at / 41.0));
        let (rock, sand) = (ramp(0.55, 0.85, slope), 1.0 - ramp(0.3, 1.4, land - self.params.water));
        let heath = ramp(1.5, 4.0, land / self.params.relief.max(1.0));
        let layers =
            [(HAY, 0.8 * hay), (HEATH, heath), (WOOD_FLOOR, 0.85 * wood), (ROCK, rock), (SAND, sand)];
        Cover {
            color: layers
                .into_iter()
                .fold(MEADOW, |below, (color, share)| below.lerp(color, share as f32))
                .into(),
            grass: (self.params.grass * (1.0 - 0.6 * wood) * (1.0 - rock) * (1.0 - sand)) as f32,
            hay: hay as f32,
            bloom: (0.3 * ramp(0.0, 0.5, self.noise.at(22, at / 55.0)) * (1.0 - wood)) as f32,
            flower: FLOWERS[(self.noise.at(23, at / 130.0) * 4.0 + 8.0) as usize % FLOWERS.len()],
        }
    }

    pub fn slope(&self, at: DVec2) -> DVec2 {
        let here = self.land(at);
        DVec2::new(self.land(at + DVec2::X) - here, self.land(at + DVec2::Y) - here)
    }
}
