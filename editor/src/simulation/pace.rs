//! When the next tick is due, and how fast ticks really come.

use std::time::{Duration, Instant};

use faunarium::internal::SpaceKind;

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

/// The clock of one stretch of play at one speed.
pub struct Pace {
    pub speed: Speed,
    due: Instant,
    counting_since: Instant,
    ticks_counted: u32,
    measured: Option<f64>,
}

impl Pace {
    /// Lateness that is made up for. It covers coarse timers without a burst after a stall.
    const CATCH_UP: Duration = Duration::from_millis(30);
    const MEASURE_OVER: Duration = Duration::from_millis(500);

    pub fn new(speed: Speed, now: Instant) -> Self {
        Self { speed, due: now + speed.period(), counting_since: now, ticks_counted: 0, measured: None }
    }

    pub fn time_to_next_tick(&self, now: Instant) -> Duration {
        self.due.saturating_duration_since(now)
    }

    pub fn ticks_per_second(&self) -> Option<f64> {
        self.measured
    }

    /// Notes that a tick is starting.
    pub fn tick(&mut self, now: Instant) {
        if now.saturating_duration_since(self.due) > Self::CATCH_UP {
            self.due = now;
        }
        self.due += self.speed.period();

        self.ticks_counted += 1;
        let elapsed = now - self.counting_since;
        if elapsed >= Self::MEASURE_OVER {
            self.measured = Some(f64::from(self.ticks_counted) / elapsed.as_secs_f64());
            self.counting_since = now;
            self.ticks_counted = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn a_late_tick_is_made_up_for_but_a_stall_is_not() {
        let start = Instant::now();
        let mut pace = Pace::new(Speed::watchable(SpaceKind::Grid), start);
        pace.tick(start + 110 * MS);
        assert_eq!(pace.time_to_next_tick(start + 110 * MS), 90 * MS);
        pace.tick(start + 4000 * MS);
        assert_eq!(pace.time_to_next_tick(start + 4000 * MS), 100 * MS);
        assert_eq!(pace.ticks_per_second(), Some(0.5));
    }
}
