//! Which runs an experiment has. Each is worked out from its number, so a plan takes no room.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use faunarium_base::random::StreamKey;
use faunarium_base::{Purpose, Value};

/// Every combination of the `factors`' values with each row of the `sample` is a setting.
#[derive(Debug, Serialize, Deserialize)]
pub struct Design {
    pub seed: u64,
    pub replicates: u64,
    pub paired: bool,
    /// With none, a run goes on until it stops.
    pub ticks: Option<u64>,
    /// Ticks between the rows of a run's series, if it has one.
    pub series: Option<u64>,
    /// Assignments that hold in every run.
    pub set: Vec<String>,
    pub factors: Vec<Factor>,
    pub sample: Option<Sample>,
    /// For each span of a Latin hypercube, the stratum of each row.
    #[serde(skip)]
    pub strata: OnceLock<Vec<Vec<u32>>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Factor {
    pub path: String,
    pub levels: Levels,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Levels {
    List(Vec<Json>),
    Range { from: f64, step: f64, count: u64 },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sample {
    Latin {
        count: u64,
        spans: Vec<Span>,
    },
    /// Saltelli's design: for each of `count` points, A, B, and A with each span in turn taken from B.
    Sobol {
        count: u64,
        spans: Vec<Span>,
    },
    Rows {
        paths: Vec<String>,
        rows: Vec<Vec<Json>>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Span {
    pub path: String,
    pub from: f64,
    pub to: f64,
    pub whole: bool,
}

/// Twelve digits of the scale, which is too few for rounding to show.
fn tidy(number: f64, scale: f64) -> Json {
    let places = (11.0 - libm::log10(scale.abs().max(1e-200)).floor()).max(0.0) as usize;
    Value::Number(format!("{number:.places$}").parse().unwrap_or(number)).json()
}

impl Levels {
    pub fn count(&self) -> u64 {
        match self {
            Self::List(values) => values.len() as u64,
            Self::Range { count, .. } => *count,
        }
    }

    pub fn get(&self, index: u64) -> Json {
        match *self {
            Self::List(ref values) => values[index as usize].clone(),
            Self::Range { from, step, count } => {
                tidy(from + step * index as f64, from.abs().max((step * count as f64).abs()))
            }
        }
    }
}

impl Span {
    /// `share` runs from 0 up to 1.
    pub fn at(&self, share: f64) -> Json {
        let value = match self.whole {
            true => (self.from + (self.to - self.from + 1.0) * share).floor(),
            false => tidy(self.from + (self.to - self.from) * share, self.from.abs().max(self.to.abs()))
                .as_f64()
                .unwrap_or(self.from),
        };
        Value::Number(value.max(self.from).min(self.to)).json()
    }
}

impl Design {
    /// The factors' paths, then the sample's.
    pub fn paths(&self) -> Vec<&str> {
        let sampled: Vec<&String> = match &self.sample {
            Some(Sample::Latin { spans, .. } | Sample::Sobol { spans, .. }) => {
                spans.iter().map(|span| &span.path).collect()
            }
            Some(Sample::Rows { paths, .. }) => paths.iter().collect(),
            None => Vec::new(),
        };
        self.factors.iter().map(|factor| &factor.path).chain(sampled).map(String::as_str).collect()
    }

    pub fn sample_rows(&self) -> u64 {
        match &self.sample {
            Some(Sample::Latin { count, .. }) => *count,
            Some(Sample::Sobol { count, spans }) => count.saturating_mul(spans.len() as u64 + 2),
            Some(Sample::Rows { rows, .. }) => rows.len() as u64,
            None => 1,
        }
    }

    pub fn settings(&self) -> u64 {
        self.factors
            .iter()
            .fold(self.sample_rows(), |count, factor| count.saturating_mul(factor.levels.count()))
    }

    pub fn runs(&self) -> u64 {
        self.settings().saturating_mul(self.replicates)
    }

    /// A run's setting and replicate, all from 0. Every setting comes before any comes again, so a
    /// sweep that is stopped early is still a fair sample.
    pub fn place(&self, run: u64) -> (u64, u64) {
        (run % self.settings(), run / self.settings())
    }

    /// Short enough for R's integers. The engine's streams are unrelated even for seeds that follow each other.
    pub fn seed_of(&self, run: u64) -> u64 {
        self.key().stream(0).below(1_000_000_000) as u64 + if self.paired { self.place(run).1 } else { run }
    }

    fn key(&self) -> StreamKey {
        StreamKey::new(self.seed, 0, Purpose::Experiment)
    }

    /// Which of its levels each factor has. The last changes fastest.
    pub fn levels_of(&self, setting: u64) -> Vec<u64> {
        let mut rest = setting / self.sample_rows();
        let digit = |factor: &Factor| (rest % factor.levels.count(), rest /= factor.levels.count()).0;
        let mut levels: Vec<u64> = self.factors.iter().rev().map(digit).collect();
        levels.reverse();
        levels
    }

    /// In the order of [`Self::paths`].
    pub fn values(&self, setting: u64) -> Vec<Json> {
        let row = setting % self.sample_rows();
        let mut values: Vec<Json> = self
            .factors
            .iter()
            .zip(self.levels_of(setting))
            .map(|(factor, level)| factor.levels.get(level))
            .collect();
        match &self.sample {
            Some(Sample::Latin { count, spans }) => {
                let strata = self
                    .strata
                    .get_or_init(|| (0..spans.len()).map(|span| self.shuffled(span, *count)).collect());
                let mut within = self.key().with(1).stream(row);
                let share =
                    |strata: &Vec<u32>| (f64::from(strata[row as usize]) + within.unit()) / *count as f64;
                values.extend(spans.iter().zip(strata.iter().map(share)).map(|(span, share)| span.at(share)));
            }
            Some(Sample::Sobol { spans, .. }) => {
                let (point, part) = (row / (spans.len() as u64 + 2), row % (spans.len() as u64 + 2));
                let scrambling = self.key().stream(2).below(1 << 31) as u32;
                values.extend((0..).zip(spans).map(|(index, span)| {
                    let dimension = 2 * index + u64::from(part == 1 || part == index + 2);
                    span.at(sobol_burley::sample(point as u32, dimension as u32, scrambling).into())
                }));
            }
            Some(Sample::Rows { rows, .. }) => values.extend_from_slice(&rows[row as usize]),
            None => {}
        }
        values
    }

    fn shuffled(&self, span: usize, count: u64) -> Vec<u32> {
        let mut strata: Vec<u32> = (0..count as u32).collect();
        self.key().with(2).stream(span as u64).shuffle(&mut strata);
        strata
    }

    /// For each path, the values that show whether it can take them all: every one that is listed, or the ends.
    pub fn probe_values(&self) -> Vec<Vec<Json>> {
        let mut all: Vec<Vec<Json>> = Vec::new();
        for Factor { levels, .. } in &self.factors {
            all.push(match levels {
                Levels::List(values) => values.clone(),
                Levels::Range { count, .. } => {
                    [0, 1.min(count - 1), count - 1].map(|index| levels.get(index)).into()
                }
            });
        }
        match &self.sample {
            Some(Sample::Latin { spans, .. } | Sample::Sobol { spans, .. }) => {
                all.extend(spans.iter().map(|span| [0.0, 0.377, 1.0].map(|share| span.at(share)).into()))
            }
            Some(Sample::Rows { paths, rows }) => all.extend((0..paths.len()).map(|column| {
                let (mut numbers, mut others): (Vec<Json>, Vec<Json>) =
                    rows.iter().map(|row| row[column].clone()).partition(Json::is_number);
                numbers.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
                others.sort_by_cached_key(Json::to_string);
                others.dedup();
                others.into_iter().chain(numbers.first().cloned()).chain(numbers.pop()).collect()
            })),
            None => {}
        }
        all
    }
}
