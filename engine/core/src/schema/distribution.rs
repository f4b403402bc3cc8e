//! The distributions of numbers, in one table for scripts and scenarios alike.

use crate::base::{FARTHEST, Stream};

/// As many as any family takes. Those that it does not take are 0.
pub type Parameters = [f64; 3];

/// `world.random_NAME(...)` in a script, and `{ NAME: ... }` in a scenario.
#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    /// In NumPy's order.
    pub parameters: &'static [&'static str],
    /// What the last of them is, if it may be left out.
    pub last_by_default: Option<f64>,
    /// What `allows` asks, for messages.
    pub condition: &'static str,
    allows: fn(Parameters) -> bool,
    /// The least and the greatest that it can give.
    range: fn(Parameters) -> [f64; 2],
    draw: fn(&mut Stream, Parameters) -> f64,
}

const ENDLESS: f64 = f64::INFINITY;

const NOT_NEGATIVE: Family = Family {
    name: "",
    parameters: &[],
    last_by_default: None,
    condition: "",
    allows: |_| true,
    range: |_| [0.0, ENDLESS],
    draw: |_, _| 0.0,
};

const ANGLE: Family = Family { range: |_| [-std::f64::consts::PI, std::f64::consts::PI], ..NOT_NEGATIVE };

pub static FAMILIES: [Family; 15] = [
    Family {
        name: "uniform",
        parameters: &["low", "high"],
        condition: "in that order",
        allows: |[low, high, _]| low <= high,
        range: |[low, high, _]| [low, high],
        draw: |stream, [low, high, _]| stream.between(low, high),
        ..NOT_NEGATIVE
    },
    Family {
        name: "integer",
        parameters: &["low", "high"],
        condition: "two whole numbers in that order, less than 10^15 apart",
        allows: |[low, high, _]| low <= high && is_whole(low) && is_whole(high) && high - low < 1e15,
        range: |[low, high, _]| [low, high],
        draw: |stream, [low, high, _]| low + stream.below((high - low + 1.0) as i64 as usize) as i64 as f64,
        ..NOT_NEGATIVE
    },
    Family {
        name: "normal",
        parameters: &["mean", "standard deviation"],
        condition: "the second 0 or more",
        allows: |[_, deviation, _]| deviation >= 0.0,
        range: |_| [-ENDLESS, ENDLESS],
        draw: |stream, [mean, deviation, _]| mean + deviation * stream.normal(),
        ..NOT_NEGATIVE
    },
    Family {
        name: "exponential",
        parameters: &["mean"],
        condition: "0 or more",
        allows: |[mean, ..]| mean >= 0.0,
        draw: |stream, [mean, ..]| mean * stream.exponential(),
        ..NOT_NEGATIVE
    },
    Family {
        name: "poisson",
        parameters: &["mean"],
        condition: "0 or more",
        allows: |[mean, ..]| mean >= 0.0,
        draw: |stream, [mean, ..]| stream.poisson(mean),
        ..NOT_NEGATIVE
    },
    Family {
        name: "binomial",
        parameters: &["n", "p"],
        condition: "a whole number of trials and a probability from 0 to 1",
        allows: |[trials, chance, _]| trials >= 0.0 && is_whole(trials) && is_share(chance),
        range: |[trials, ..]| [0.0, trials],
        draw: |stream, [trials, chance, _]| stream.binomial(trials, chance),
        ..NOT_NEGATIVE
    },
    Family {
        name: "geometric",
        parameters: &["p"],
        condition: "above 0 and at most 1",
        allows: |[chance, ..]| chance > 0.0 && chance <= 1.0,
        range: |_| [1.0, ENDLESS],
        draw: |stream, [chance, ..]| stream.geometric(chance).min(FARTHEST),
        ..NOT_NEGATIVE
    },
    Family {
        name: "negative_binomial",
        parameters: &["n", "p"],
        condition: "both above 0, and p at most 1",
        allows: |[successes, chance, _]| successes > 0.0 && chance > 0.0 && chance <= 1.0,
        draw: |stream, [successes, chance, _]| {
            let mean = stream.gamma(successes) * (1.0 - chance) / chance;
            stream.poisson(mean.min(FARTHEST))
        },
        ..NOT_NEGATIVE
    },
    Family {
        name: "gamma",
        parameters: &["shape", "scale"],
        last_by_default: Some(1.0),
        condition: "both 0 or more",
        allows: |[shape, scale, _]| shape >= 0.0 && scale >= 0.0,
        draw: |stream, [shape, scale, _]| match shape {
            0.0 => 0.0,
            _ => (scale * stream.gamma(shape)).min(FARTHEST),
        },
        ..NOT_NEGATIVE
    },
    Family {
        name: "beta",
        parameters: &["a", "b"],
        condition: "both above 0",
        allows: |[a, b, _]| a > 0.0 && b > 0.0,
        range: |_| [0.0, 1.0],
        draw: |stream, [a, b, _]| stream.beta(a, b),
        ..NOT_NEGATIVE
    },
    Family {
        name: "lognormal",
        parameters: &["mu", "sigma"],
        condition: "the second 0 or more",
        allows: |[_, sigma, _]| sigma >= 0.0,
        draw: |stream, [mu, sigma, _]| libm::exp(mu + sigma * stream.normal()).min(FARTHEST),
        ..NOT_NEGATIVE
    },
    Family {
        name: "weibull",
        parameters: &["shape", "scale"],
        last_by_default: Some(1.0),
        condition: "both above 0",
        allows: |[shape, scale, _]| shape > 0.0 && scale > 0.0,
        draw: |stream, [shape, scale, _]| {
            (scale * libm::pow(stream.exponential(), 1.0 / shape)).min(FARTHEST)
        },
        ..NOT_NEGATIVE
    },
    Family {
        name: "triangular",
        parameters: &["left", "mode", "right"],
        condition: "from least to greatest",
        allows: |[left, mode, right]| left <= mode && mode <= right,
        range: |[left, _, right]| [left, right],
        draw: |stream, [left, mode, right]| stream.triangular(left, mode, right),
        ..NOT_NEGATIVE
    },
    Family {
        name: "von_mises",
        parameters: &["mean", "kappa"],
        condition: "the second 0 or more",
        allows: |[_, kappa, _]| kappa >= 0.0,
        draw: |stream, [mean, kappa, _]| stream.von_mises(mean, kappa),
        ..ANGLE
    },
    Family {
        name: "wrapped_cauchy",
        parameters: &["mean", "rho"],
        condition: "the second from 0 to 1",
        allows: |[_, rho, _]| is_share(rho),
        draw: |stream, [mean, rho, _]| stream.wrapped_cauchy(mean, rho),
        ..ANGLE
    },
];

fn is_whole(number: f64) -> bool {
    number.fract() == 0.0
}

fn is_share(number: f64) -> bool {
    (0.0..=1.0).contains(&number)
}

impl Family {
    pub fn named(name: &str) -> Option<&'static Self> {
        FAMILIES.iter().find(|family| family.name == name)
    }

    /// How many parameters must be given.
    pub fn fewest_parameters(&self) -> usize {
        self.parameters.len() - usize::from(self.last_by_default.is_some())
    }

    /// None if it does not allow them.
    #[inline]
    pub fn with(&'static self, parameters: Parameters) -> Option<Distribution> {
        let are_within_reach = parameters.iter().all(|parameter| parameter.abs() <= FARTHEST);
        (are_within_reach && (self.allows)(parameters)).then_some(Distribution { family: self, parameters })
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// A family, with parameters that it allows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Distribution {
    pub family: &'static Family,
    pub parameters: Parameters,
}

impl Distribution {
    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        (self.family.draw)(stream, self.parameters)
    }

    /// The least and the greatest that it can give.
    pub fn range(&self) -> [f64; 2] {
        (self.family.range)(self.parameters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_draw_ends_within_its_range_at_any_parameters() {
        let numbers =
            [-FARTHEST, -1.0, 0.0, 5e-324, 1e-100, 1e-9, 0.3, 0.5, 1.0 - 1e-16, 1.0, 61.0, 1e17, FARTHEST];
        let mut stream = Stream::from_seed(1);
        for family in &FAMILIES {
            let triples = numbers.iter().flat_map(|&a| numbers.map(|b| [[a, b, 1.0], [a, b, FARTHEST]]));
            for distribution in triples.flatten().filter_map(|parameters| family.with(parameters)) {
                let [least, greatest] = distribution.range();
                for _ in 0..50 {
                    let draw = distribution.draw(&mut stream);
                    assert!(
                        draw.is_finite() && (least..=greatest).contains(&draw),
                        "{draw}: {distribution:?}"
                    );
                }
            }
        }
    }
}
