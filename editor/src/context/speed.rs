//! How fast a run is played.

use std::time::Duration;

use faunarium::model::SpaceKind;

const NOTCHES: [f64; 12] = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0, 120.0, 300.0, 1000.0, f64::INFINITY];

/// Ticks a second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f64);

impl Speed {
    pub const FLAT_OUT: Self = Self(f64::INFINITY);

    pub fn at(ticks_per_second: f64) -> Self {
        if ticks_per_second > 1000.0 { Self::FLAT_OUT } else { Self(ticks_per_second) }
    }

    /// Slow enough to follow one agent. Steps in continuous worlds are smaller than a grid's.
    pub fn watchable(space: SpaceKind) -> Self {
        Self(if space == SpaceKind::Continuous { 30.0 } else { 10.0 })
    }

    pub fn from_notch(notch: usize) -> Self {
        Self(NOTCHES[notch.min(NOTCHES.len() - 1)])
    }

    /// Its place on the speed slider.
    pub fn notch(self) -> usize {
        NOTCHES.partition_point(|&slower| slower < self.0)
    }

    /// `None` when flat out.
    pub fn ticks_per_second(self) -> Option<f64> {
        Some(self.0).filter(|rate| rate.is_finite())
    }

    /// The time from one tick to the next.
    pub fn period(self) -> Duration {
        Duration::from_secs_f64(1.0 / self.0)
    }
}
