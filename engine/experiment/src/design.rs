//! Which runs an experiment has. Each is worked out from its number, so a plan takes no room.
//!
//! A fit's run also needs its round's proposal, which follows from the distances of the rounds before.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::fit::observations::Observations;
use crate::fit::proposal::Proposal;
use crate::output::choice::Output;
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fit: Option<Fit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Output>,
    /// For each span of a Latin hypercube, the stratum of each row.
    #[serde(skip)]
    pub strata: OnceLock<Vec<Vec<u32>>>,
    /// Those that are known, from the second round on.
    #[serde(skip)]
    pub proposals: RwLock<Vec<Arc<Proposal>>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Fit {
    pub observations: Observations,
    /// How many of the nearest runs.
    pub accept: u64,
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
    /// A fit's: `count` rows in each round, with the spans for priors.
    Rounds {
        count: u64,
        rounds: u64,
        spans: Vec<Span>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Span {
    pub path: String,
    pub from: f64,
    pub to: f64,
    pub whole: bool,
    /// Whether equal ratios get equal shares.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub log: bool,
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
        let width = self.to - self.from + f64::from(self.whole);
        let (exact, scale) = if self.log {
            let exact = self.from * libm::pow(1.0 + width / self.from, share);
            (exact, exact)
        } else {
            (self.from + width * share, self.from.abs().max(self.to.abs()))
        };
        let value = if self.whole { exact.floor() } else { tidy(exact, scale).as_f64().unwrap_or(self.from) };
        Value::Number(value.max(self.from).min(self.to)).json()
    }
}

impl Design {
    /// The factors' paths, then the sample's.
    pub fn paths(&self) -> Vec<&str> {
        let sampled: Vec<&String> = match &self.sample {
            Some(Sample::Rows { paths, .. }) => paths.iter().collect(),
            _ => self.spans().iter().map(|span| &span.path).collect(),
        };
        self.factors.iter().map(|factor| &factor.path).chain(sampled).map(String::as_str).collect()
    }

    pub fn spans(&self) -> &[Span] {
        match &self.sample {
            Some(
                Sample::Latin { spans, .. } | Sample::Sobol { spans, .. } | Sample::Rounds { spans, .. },
            ) => spans,
            Some(Sample::Rows { .. }) | None => &[],
        }
    }

    pub fn sample_rows(&self) -> u64 {
        match &self.sample {
            Some(Sample::Latin { count, .. }) => *count,
            Some(Sample::Sobol { count, spans }) => count.saturating_mul(spans.len() as u64 + 2),
            Some(Sample::Rows { rows, .. }) => rows.len() as u64,
            Some(Sample::Rounds { count, rounds, .. }) => count.saturating_mul(*rounds),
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

    /// In the order of [`Self::paths`]. There are none in a round that has not been drawn.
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
            Some(Sample::Rounds { spans, .. }) => {
                let shares = self.shares(row).unwrap_or_default();
                values.extend(spans.iter().zip(shares).map(|(span, share)| span.at(share)));
            }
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
            Some(Sample::Rows { paths, rows }) => all.extend((0..paths.len()).map(|column| {
                let (mut numbers, mut others): (Vec<Json>, Vec<Json>) =
                    rows.iter().map(|row| row[column].clone()).partition(Json::is_number);
                numbers.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
                others.sort_by_cached_key(Json::to_string);
                others.dedup();
                others.into_iter().chain(numbers.first().cloned()).chain(numbers.pop()).collect()
            })),
            _ => all
                .extend(self.spans().iter().map(|span| [0.0, 0.377, 1.0].map(|share| span.at(share)).into())),
        }
        all
    }

    fn observed_ticks(&self) -> &[u64] {
        self.fit.as_ref().map_or(&[], |fit| &fit.observations.ticks)
    }

    pub fn has_series(&self) -> bool {
        self.series.is_some() || !self.observed_ticks().is_empty()
    }

    /// The ticks of a series that begins at `first`. A run adds the one at which it ends.
    pub fn series_ticks(&self, first: u64) -> impl Iterator<Item = u64> {
        let observed = self.observed_ticks();
        std::iter::successors(self.has_series().then_some(first), move |&tick| {
            let regular = self.series.and_then(|every| (tick - (tick - first) % every).checked_add(every));
            let next_observed = observed.get(observed.partition_point(|&earlier| earlier <= tick));
            regular.into_iter().chain(next_observed.copied()).min()
        })
    }

    pub fn is_in_rounds(&self) -> bool {
        matches!(self.sample, Some(Sample::Rounds { .. }))
    }

    /// Any other design is one round.
    pub fn rounds(&self) -> u64 {
        if let Some(Sample::Rounds { rounds, .. }) = self.sample { rounds } else { 1 }
    }

    pub fn runs_a_round(&self) -> u64 {
        self.runs() / self.rounds()
    }

    /// From 0.
    pub fn round_of(&self, run: u64) -> u64 {
        run / self.runs_a_round()
    }

    /// None until the rounds before it have been read.
    pub fn proposal(&self, round: u64) -> Option<Arc<Proposal>> {
        let Some(index) = round.checked_sub(1) else { return Some(Arc::default()) };
        self.proposals.read().unwrap_or_else(PoisonError::into_inner).get(index as usize).cloned()
    }

    /// A round that is known stays as it is, since the same runs give the same proposal.
    pub fn propose(&self, round: u64, proposal: Proposal) {
        let mut proposals = self.proposals.write().unwrap_or_else(PoisonError::into_inner);
        if proposals.len() as u64 + 1 == round {
            proposals.push(proposal.into());
        }
    }

    pub fn is_drawn(&self, run: u64) -> bool {
        !self.is_in_rounds() || self.proposal(self.round_of(run)).is_some()
    }

    /// Where a fit's run lies in each prior, from 0 to 1.
    pub fn shares(&self, run: u64) -> Option<Vec<f64>> {
        let proposal = self.proposal(self.round_of(run))?;
        Some(proposal.draw(self.spans().len(), &mut self.key().with(3).stream(run)))
    }

    /// A random number of the run's own, from 0 up to 1.
    pub fn lot(&self, run: u64) -> f64 {
        self.key().with(4).stream(run).unit()
    }
}
