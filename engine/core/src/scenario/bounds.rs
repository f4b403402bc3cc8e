//! What becomes of a draw that falls beyond the bounds of a gene or a layer.

use std::f64::consts::SQRT_2;

use super::spec::Outside;
use crate::base::{Error, Result, words};
use crate::formats::yaml::At;
use crate::schema::Draw;

/// A smaller share beyond the bounds is not worth a warning, and one within them takes too many draws to hit.
const SLIGHT: f64 = 0.001;

/// The least and greatest draws that are kept as they are.
pub type Bounds = [f64; 2];

pub const UNBOUNDED: Bounds = [f64::NEG_INFINITY, f64::INFINITY];

/// `at` is the distribution.
pub fn apply(at: &At<'_>, draw: Draw, outside: Option<Outside>, bounds: Bounds) -> Result<Draw> {
    let Some(within) = share_within(&draw, bounds) else {
        let stray =
            || at.key("outside").error("`outside` goes with `normal`, `exponential`, `uniform` or `integer`");
        return outside.map_or(Ok(draw), |_| Err(stray()));
    };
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
            at.warn(piles_up(at.name, 1.0 - within));
            Ok(draw)
        }
        Some(Outside::Clamp) | None => Ok(draw),
    }
}

fn piles_up(name: &str, share: f64) -> Error {
    let percent = words::number((share * 1000.0).round() / 10.0);
    Error::new(format!(
        "{percent}% of the draws for `{name}` fall beyond its bounds, and pile up at its `min` or `max`"
    ))
    .note("add `outside: redraw` to draw again until a value fits, or `outside: clamp` to keep it so")
}

/// None for what is not a distribution of numbers.
fn share_within(draw: &Draw, [min, max]: Bounds) -> Option<f64> {
    let all_or_none = |only: f64| f64::from((min..=max).contains(&only));
    Some(match *draw {
        Draw::Normal { mean, deviation: 0.0 } => all_or_none(mean),
        Draw::Normal { mean, deviation } => {
            let below = |bound: f64| libm::erfc((mean - bound) / deviation / SQRT_2) / 2.0;
            below(max) - below(min)
        }
        Draw::Exponential { mean } => libm::exp(-min.max(0.0) / mean) - libm::exp(-max.max(0.0) / mean),
        Draw::Uniform { low, high } if low == high => all_or_none(low),
        Draw::Uniform { low, high } => (high.min(max) - low.max(min)).max(0.0) / (high - low),
        Draw::Integer { low, high } => {
            (high.min(max.floor()) - low.max(min.ceil()) + 1.0).max(0.0) / (high - low + 1.0)
        }
        _ => return None,
    })
}
