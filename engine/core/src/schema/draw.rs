//! A starting value: fixed, or drawn from a distribution.

use super::{Distribution, FieldType};
use crate::base::{Items, Result, Stream, Value, Vec3};

#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    Fixed(Value),
    Number(Distribution),
    /// True with this probability.
    Chance(f64),
    /// A vec of this length that points anywhere.
    Direction {
        length: f64,
        dimensions: usize,
    },
    /// One of several, each with its weight.
    Choice(Vec<(f64, Draw)>),
    /// A list of this many, each drawn by itself.
    Each(usize, Box<Draw>),
    /// A number that is drawn again until it lies from `low` to `high`. A fair share of draws must.
    Within {
        low: f64,
        high: f64,
        draw: Box<Draw>,
    },
}

impl Draw {
    pub fn sample(&self, stream: &mut Stream) -> Value {
        match *self {
            Self::Fixed(ref value) => value.clone(),
            Self::Chance(probability) => Value::Boolean(stream.chance(probability)),
            Self::Direction { length, dimensions } => Value::Vec(stream.direction(dimensions) * length),
            Self::Choice(ref options) => Self::choose(options, stream),
            Self::Each(length, ref each) => {
                let item = |_| each.sample_number(stream).map_or_else(|| each.sample(stream), Value::Number);
                Value::List((0..length).map(item).collect())
            }
            Self::Within { low, high, ref draw } => std::iter::from_fn(|| draw.sample_number(stream))
                .find(|number| (low..=high).contains(number))
                .map_or(Value::Nil, Value::Number),
            _ => self.sample_number(stream).map_or(Value::Nil, Value::Number),
        }
    }

    /// None, with nothing drawn, unless this is sure to give a number.
    #[inline(always)]
    pub fn sample_number(&self, stream: &mut Stream) -> Option<f64> {
        Some(match *self {
            Self::Fixed(Value::Number(number)) => number,
            Self::Number(ref distribution) => distribution.draw(stream),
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

    /// Whether every value that it can give is written out in it.
    pub fn is_listed(&self) -> bool {
        match self {
            Self::Choice(options) => options.iter().all(|(_, draw)| draw.is_listed()),
            other => matches!(other, Self::Fixed(_) | Self::Chance(_)),
        }
    }

    /// Checks that this gives what `name` holds, and that `allow` passes each value that it names.
    pub fn checked(self, name: &str, kind: FieldType, allow: &dyn Fn(&Value) -> Result<()>) -> Result<Self> {
        let check = |value| kind.accept(name, value).and_then(|value| allow(&value).map(|()| value));
        match self {
            Self::Fixed(value) => return check(value).map(Self::Fixed),
            Self::Choice(options) => {
                let option =
                    |(weight, draw): (f64, Draw)| draw.checked(name, kind, allow).map(|draw| (weight, draw));
                return options.into_iter().map(option).collect::<Result<_>>().map(Self::Choice);
            }
            Self::Number(Distribution { family, parameters: [first, second, third] }) => match family.name {
                "uniform" | "integer" => check(Value::Number(first)).and(check(Value::Number(second)))?,
                "triangular" => check(Value::Number(first)).and(check(Value::Number(third)))?,
                "normal" | "exponential" => check(Value::Number(first))?,
                _ => kind.accept(name, Value::Number(first))?,
            },
            Self::Within { .. } => kind.accept(name, Value::Number(0.0))?,
            Self::Each(..) => check(Value::List(Items::new()))?,
            Self::Chance(_) => check(Value::Boolean(true))?,
            Self::Direction { .. } => check(Value::Vec(Vec3::X))?,
        };
        Ok(self)
    }
}
