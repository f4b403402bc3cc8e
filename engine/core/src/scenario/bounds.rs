//! What becomes of a draw that falls beyond the bounds of a gene or a layer.

use std::f64::consts::SQRT_2;

use super::spec::Outside;
use crate::base::{Error, Result, Stream, words};
use crate::formats::yaml::At;
use crate::schema::{Distribution, Draw};

/// A smaller share beyond the bounds is not worth a warning, and one within them takes too many draws to hit.
const SLIGHT: f64 = 0.001;

/// Where no short formula gives that share, it is counted among so many draws, which are no part of the run.
const TRIAL_DRAWS: u32 = 50_000;

/// The least and greatest draws that are kept as they are.
pub type Bounds = [f64; 2];

pub const UNBOUNDED: Bounds = [f64::NEG_INFINITY, f64::INFINITY];

/// `at` is the distribution.
pub fn apply(at: &At<'_>, draw: Draw, outside: Option<Outside>, bounds: Bounds) -> Result<Draw> {
    let Draw::Number(distribution) = draw else {
        let stray =
            || at.key("outside").error("`outside` goes with `normal`, or another distribution of numbers");
        return outside.map_or(Ok(draw), |_| Err(stray()));
    };
    let exact = exact_share_within(distribution, bounds);
    let within = exact.unwrap_or_else(|| counted_share_within(distribution, bounds));
    match outside {
        Some(_) if bounds == UNBOUNDED => Err(at
            .key("outside")
            .error(format!("`{}` has no bounds for a draw to fall outside", at.name))
            .note("only a gene or a layer has a `min` and a `max`")),
        Some(Outside::Redraw) if within < SLIGHT => Err(at
            .error("hardly any of these draws would fall within the bounds")
            .note("narrow the distribution, or use `uniform`")),
        Some(Outside::Redraw) => Ok(Draw::Within { low: bounds[0], high: bounds[1], draw: Box::new(draw) }),
        None if 1.0 - within > SLIGHT => {
            at.warn(piles_up(at.name, 1.0 - within, exact.is_some()));
            Ok(draw)
        }
        Some(Outside::Clamp) | None => Ok(draw),
    }
}

fn piles_up(name: &str, share: f64, is_exact: bool) -> Error {
    let steps = if is_exact || share < 0.02 { 10.0 } else { 1.0 };
    let percent = words::number((share * 100.0 * steps).round() / steps);
    let about = if is_exact { "" } else { "about " };
    Error::new(format!(
        "{about}{percent}% of the draws for `{name}` fall beyond its bounds, and pile up at its `min` or `max`"
    ))
    .note("add `outside: redraw` to draw again until a value fits, or `outside: clamp` to keep it so")
}

fn exact_share_within(distribution: Distribution, [min, max]: Bounds) -> Option<f64> {
    let [least, greatest] = distribution.range();
    if min <= least && greatest <= max {
        return Some(1.0);
    }
    Some(match (distribution.family.name, distribution.parameters) {
        ("normal", [mean, deviation, _]) if deviation > 0.0 => {
            let below = |bound: f64| libm::erfc((mean - bound) / deviation / SQRT_2) / 2.0;
            below(max) - below(min)
        }
        ("exponential", [mean, ..]) if mean > 0.0 => {
            libm::exp(-min.max(0.0) / mean) - libm::exp(-max.max(0.0) / mean)
        }
        ("uniform", [low, high, _]) if low < high => (high.min(max) - low.max(min)).max(0.0) / (high - low),
        ("integer", [low, high, _]) => {
            (high.min(max.floor()) - low.max(min.ceil()) + 1.0).max(0.0) / (high - low + 1.0)
        }
        _ => return None,
    })
}

fn counted_share_within(distribution: Distribution, [min, max]: Bounds) -> f64 {
    let mut stream = Stream::from_seed(0);
    let fitting = (0..TRIAL_DRAWS).filter(|_| (min..=max).contains(&distribution.draw(&mut stream)));
    fitting.count() as f64 / f64::from(TRIAL_DRAWS)
}
