//! A starting value: fixed, or drawn from a distribution.

use super::FieldType;
use super::param::check_range;
use crate::base::{Result, Stream, Value, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    Fixed(Value),
    Uniform {
        low: f64,
        high: f64,
    },
    /// A whole number, both ends included.
    Integer {
        low: f64,
        high: f64,
    },
    Normal {
        mean: f64,
        deviation: f64,
    },
    Exponential {
        mean: f64,
    },
    /// True with this probability.
    Chance(f64),
    /// A vec of this length that points anywhere.
    Direction {
        length: f64,
        dimensions: usize,
    },
    /// One of several, each with its weight.
    Choice(Vec<(f64, Draw)>),
}

impl Draw {
    pub fn sample(&self, stream: &mut Stream) -> Value {
        match *self {
            Self::Fixed(ref value) => value.clone(),
            Self::Chance(probability) => Value::Boolean(stream.chance(probability)),
            Self::Direction { length, dimensions } => Value::Vec(stream.direction(dimensions) * length),
            Self::Choice(ref options) => Self::choose(options, stream),
            _ => self.sample_number(stream).map_or(Value::Nil, Value::Number),
        }
    }

    /// None, with nothing drawn, unless this is sure to give a number.
    #[inline(always)]
    pub fn sample_number(&self, stream: &mut Stream) -> Option<f64> {
        Some(match *self {
            Self::Fixed(Value::Number(number)) => number,
            Self::Uniform { low, high } => stream.between(low, high),
            Self::Integer { low, high } => {
                low + stream.below((high - low + 1.0) as i64 as usize) as i64 as f64
            }
            Self::Normal { mean, deviation } => mean + deviation * stream.normal(),
            Self::Exponential { mean } => mean * stream.exponential(),
            _ => return None,
        })
    }

    fn choose(options: &[(f64, Draw)], stream: &mut Stream) -> Value {
        let mut left = stream.unit() * options.iter().map(|option| option.0).sum::<f64>();
        let chosen = options.iter().find(|(weight, _)| {
            left -= weight;
            left < 0.0
        });
        chosen.or(options.last()).map_or(Value::Nil, |(_, draw)| draw.sample(stream))
    }

    /// Checks that this gives what `name` holds, and that no value it names is out of range.
    pub fn checked(self, name: &str, kind: FieldType, min: f64, max: f64) -> Result<Self> {
        let check = |value| {
            let value = kind.accept(name, value)?;
            check_range(name, &value, min, max).map(|()| value)
        };
        match self {
            Self::Fixed(value) => return check(value).map(Self::Fixed),
            Self::Choice(options) => {
                let option = |(weight, draw): (f64, Draw)| {
                    draw.checked(name, kind, min, max).map(|draw| (weight, draw))
                };
                return options.into_iter().map(option).collect::<Result<_>>().map(Self::Choice);
            }
            Self::Uniform { low, high } | Self::Integer { low, high } => {
                check(Value::Number(low)).and(check(Value::Number(high)))?
            }
            Self::Normal { mean, .. } | Self::Exponential { mean } => check(Value::Number(mean))?,
            Self::Chance(_) => check(Value::Boolean(true))?,
            Self::Direction { .. } => check(Value::Vec(Vec3::X))?,
        };
        Ok(self)
    }
}
