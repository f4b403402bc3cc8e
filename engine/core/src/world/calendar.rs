//! The date of each tick.

use crate::formats::dates::{DAY, Moment};

/// The seconds in an average month.
const USUAL_MONTH: i64 = 2_629_746;

/// What a scenario's `calendar` says: the date of tick 0, and how long a tick is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calendar {
    /// Steps are counted from here, so that a short month does not shorten the later ones.
    origin: Moment,
    step: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Seconds(i64),
    Months(i64),
}

impl Span {
    pub fn usual_seconds(self) -> i64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Months(months) => months * USUAL_MONTH,
        }
    }
}

impl Calendar {
    /// When a tick begins, in ISO 8601: `2020-03-01`, or `2020-03-01T06:00:00` if any tick begins after midnight.
    pub fn date_text(&self, tick: u64) -> String {
        self.moment(tick.try_into().unwrap_or(i64::MAX)).text(self.has_times_of_day())
    }

    pub(crate) fn new(origin: Moment, step: Span) -> Self {
        Self { origin, step }
    }

    pub(crate) fn step(&self) -> Span {
        self.step
    }

    fn has_times_of_day(&self) -> bool {
        self.origin.0 % DAY != 0 || matches!(self.step, Span::Seconds(seconds) if seconds % DAY != 0)
    }

    pub(crate) fn moment(&self, steps: i64) -> Moment {
        match self.step {
            Span::Seconds(seconds) => Moment(self.origin.0.saturating_add(steps.saturating_mul(seconds))),
            Span::Months(months) => self.origin.months_later(steps.saturating_mul(months)),
        }
    }

    /// The last step that begins at or before a moment. It is negative for one before the start.
    pub(crate) fn last_by(&self, moment: Moment) -> i64 {
        let guess = moment.0.saturating_sub(self.origin.0).div_euclid(self.step.usual_seconds());
        match self.step {
            Span::Seconds(_) => guess,
            Span::Months(_) => {
                (guess..=guess + 1).rfind(|&step| self.moment(step) <= moment).unwrap_or(guess - 1)
            }
        }
    }

    /// The first step that begins at or after a moment.
    pub(crate) fn first_from(&self, moment: Moment) -> i64 {
        self.last_by(Moment(moment.0.saturating_sub(1))) + 1
    }
}
