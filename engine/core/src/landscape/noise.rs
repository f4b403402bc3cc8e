//! Gradient noise. It is written out since every run in a landscape depends on its exact values.

use glam::DVec2;

use crate::base::random::StreamKey;
use crate::base::{Purpose, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise(StreamKey);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(StreamKey::new(seed, 0, Purpose::Landscape))
    }

    /// The chance that belongs to one point of a lattice.
    #[inline]
    pub fn lot(self, layer: u64, [x, y]: [i64; 2]) -> Stream {
        self.0.stream(
            (x as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                ^ (y as u64).wrapping_mul(0xC2B2_AE3D_27D4_EB4F)
                ^ layer << 56,
        )
    }

    /// Smooth, from about -1 to 1, with features about 1 apart. Layers are unrelated.
    pub fn at(self, layer: u64, point: DVec2) -> f64 {
        // Each layer lies at a slant and an offset of its own, so that no lattice shows.
        let slant = [DVec2::new(0.8, 0.6), DVec2::new(0.28, 0.96), DVec2::new(-0.6, 0.8)][layer as usize % 3];
        let point = slant.rotate(point) + 0.37 * (layer + 1) as f64;
        let (corner, within) = (point.floor(), point - point.floor());
        let slope = |x: i64, y: i64| {
            let mut lot =
                self.lot(layer, [(corner.x as i64).wrapping_add(x), (corner.y as i64).wrapping_add(y)]);
            (DVec2::new(lot.unit(), lot.unit()) - 0.5).dot(within - DVec2::new(x as f64, y as f64))
        };
        let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
        let row = |y| slope(0, y) * (1.0 - ease.x) + slope(1, y) * ease.x;
        3.4 * (row(0) * (1.0 - ease.y) + row(1) * ease.y)
    }
}
