//! When the next tick is due, and how fast ticks really come.

use std::time::{Duration, Instant};

use crate::context::Speed;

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
    use faunarium::model::SpaceKind;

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
