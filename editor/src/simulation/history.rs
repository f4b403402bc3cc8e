//! The recent values of each metric, for the plots.

use std::collections::VecDeque;

/// Older ticks are forgotten. Thinning them instead would turn a cycle into noise, and would
/// squeeze the effect of the latest edit into the last few pixels.
const TICKS_KEPT: u64 = 1000;

#[derive(Clone, Default)]
pub struct History {
    /// In the engine's order: head counts first.
    pub series: Vec<Series>,
    /// The ticks at which changed code was swapped in.
    pub reloads: Vec<u64>,
}

#[derive(Clone)]
pub struct Series {
    pub name: String,
    /// By tick. A metric may have no value, as with the mean of nobody.
    pub samples: VecDeque<(u64, Option<f64>)>,
}

impl Series {
    pub fn latest(&self) -> Option<f64> {
        self.samples.back()?.1
    }
}

impl History {
    /// Follows these metrics from now on, keeping the past of those that it already follows.
    pub fn follow(&mut self, names: Vec<String>) {
        let mut old = std::mem::take(&mut self.series);
        for name in names {
            let series = match old.iter().position(|series| series.name == name) {
                Some(index) => old.swap_remove(index),
                None => Series { name, samples: VecDeque::new() },
            };
            self.series.push(series);
        }
    }

    /// Takes one value for each metric followed. Recording a tick again replaces it.
    pub fn record(&mut self, tick: u64, values: &[Option<f64>]) {
        let oldest = tick.saturating_sub(TICKS_KEPT);
        for (Series { samples, .. }, value) in self.series.iter_mut().zip(values) {
            samples.pop_back_if(|(last, _)| *last == tick);
            samples.push_back((tick, value.filter(|value| value.is_finite())));
            while samples.pop_front_if(|(first, _)| *first < oldest).is_some() {}
        }
        self.reloads.retain(|&reload| reload >= oldest);
    }

    pub fn mark_reload(&mut self, tick: u64) {
        if self.reloads.last() != Some(&tick) {
            self.reloads.push(tick);
        }
    }

    /// The first tick that is still remembered.
    pub fn first_tick(&self) -> u64 {
        let firsts = self.series.iter().filter_map(|s| s.samples.front());
        firsts.map(|&(tick, _)| tick).min().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_only_its_latest_ticks() {
        let mut history = History::default();
        history.follow(vec!["sheep".into()]);
        history.mark_reload(5);
        for tick in 0..=3 * TICKS_KEPT {
            history.record(tick, &[Some(tick as f64)]);
        }
        assert_eq!(history.first_tick(), 2 * TICKS_KEPT);
        assert_eq!(history.series[0].samples.len() as u64, TICKS_KEPT + 1);
        assert!(history.reloads.is_empty());
    }

    #[test]
    fn a_metric_keeps_its_past_when_another_is_added_before_it() {
        let mut history = History::default();
        history.follow(vec!["grass".into()]);
        history.record(0, &[Some(9.0)]);
        history.record(1, &[Some(8.0)]);
        history.follow(vec!["fox".into(), "grass".into()]);
        history.record(1, &[Some(3.0), Some(7.0)]);
        assert_eq!(history.series[0].samples, [(1, Some(3.0))]);
        assert_eq!(history.series[1].samples, [(0, Some(9.0)), (1, Some(7.0))]);
    }
}
