//! A number for each member of a group, from a field or from a script's function, and what follows from those alone.

use super::aggregate::{Best, between};
use super::{Extreme, GroupId, Groups};
use crate::base::{Error, Result, Stream, Value};
use crate::schema::FieldType;
use crate::space::SearchResult;
use crate::world::World;

/// Members with their numbers, none of which is NaN.
#[derive(Debug, Default)]
pub struct Scores(pub Vec<(u32, f64)>);

impl Groups {
    /// Scores the members that have a number in an attribute.
    pub fn score_by(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<&mut Scores> {
        let mut scores = std::mem::take(&mut self.scores);
        scores.0.clear();
        self.numbers(world, id, attribute, |member, number| scores.0.push((member.index, number)))?;
        self.scores = scores;
        Ok(&mut self.scores)
    }

    /// The same for putting them in order, where a text scores its place among the others.
    pub fn score_for_sorting(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<()> {
        if self.attribute_type(world, id, attribute)? != FieldType::Text {
            return self.score_by(world, id, attribute).map(drop);
        }
        let reader = self.reader(world, id, attribute);
        let with_text = |member: SearchResult| match reader.other(&member)? {
            Value::Text(text) => Some((text, member.index)),
            _ => None,
        };
        let texts: Vec<_> = self.select(world, id).iter().filter_map(with_text).collect();
        let mut sorted: Vec<_> = texts.iter().map(|(text, _)| text).collect();
        sorted.sort_unstable();
        self.scores.0 = texts
            .iter()
            .map(|(text, index)| (*index, sorted.partition_point(|&other| other < text) as f64))
            .collect();
        Ok(())
    }
}

impl Scores {
    pub fn members(&self) -> Vec<u32> {
        self.0.iter().map(|&(index, _)| index).collect()
    }

    pub fn best(&self, extreme: Extreme, stream: &mut Stream) -> Option<u32> {
        let mut best = Best::default();
        for &(index, score) in &self.0 {
            best.offer(&SearchResult { index, ..SearchResult::default() }, extreme.sign() * score, stream);
        }
        best.index
    }

    pub fn quantile(&mut self, share: f64) -> Option<f64> {
        let rank = share * self.0.len().checked_sub(1)? as f64;
        let (_, &mut (_, low), above) =
            self.0.select_nth_unstable_by(rank as usize, |a, b| a.1.total_cmp(&b.1));
        let high = above.iter().map(|&(_, score)| score).reduce(f64::min).unwrap_or(low);
        Some(between(low, high, rank.fract()))
    }

    /// That of a sample, as in R and NetLogo. Two passes keep it exact where the mean is large.
    pub fn variance(&self) -> Option<f64> {
        let (count, numbers) = (self.0.len() as f64, || self.0.iter().map(|&(_, score)| score));
        let mean = numbers().sum::<f64>() / count;
        let squares: f64 = numbers().map(|number| (number - mean) * (number - mean)).sum();
        Some(squares / (count - 1.0)).filter(|variance| count > 1.0 && !variance.is_nan())
    }

    /// The first so many, from one extreme on. Ties fall by chance.
    pub fn first(&mut self, count: usize, extreme: Extreme, stream: &mut Stream) -> Vec<u32> {
        stream.shuffle(&mut self.0);
        let keyed = self
            .0
            .iter()
            .zip(0_u32..)
            .map(|(&(index, score), place)| (extreme.sign() * score + 0.0, place, index));
        least(keyed.collect(), count)
    }

    /// Members in proportion to their scores. Without replacement, each is drawn from those who are left.
    pub fn sample(&mut self, count: usize, replace: bool, stream: &mut Stream) -> Result<Vec<u32>> {
        let total: f64 = self.0.iter().map(|&(_, weight)| weight).sum();
        if !total.is_finite() || self.0.iter().any(|&(_, weight)| weight < 0.0) {
            return Err(Error::new("a weight cannot be negative or endless"));
        }
        self.0.retain(|&(_, weight)| weight > 0.0);
        if !replace {
            // Each waits an exponential time, at its weight's rate, and the first to arrive are drawn.
            let waits = self.0.iter().zip(0..).map(|(&(index, weight), place)| {
                (libm::log(stream.exponential()) - libm::log(weight), place, index)
            });
            return Ok(least(waits.collect(), count));
        }
        let mut sum = 0.0;
        for (_, weight) in &mut self.0 {
            sum += *weight;
            *weight = sum;
        }
        let draw = |_| {
            let target = stream.unit() * sum;
            Some(self.0.get(self.0.partition_point(|&(_, sum)| sum <= target)).or(self.0.last())?.0)
        };
        Ok((0..count).map_while(draw).collect())
    }
}

/// The members with the least keys, in order. Each comes with its key, and a place that breaks ties.
fn least(mut keyed: Vec<(f64, u32, u32)>, count: usize) -> Vec<u32> {
    let order = |a: &(f64, u32, u32), b: &(f64, u32, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    if count < keyed.len() {
        keyed.select_nth_unstable_by(count, order);
        keyed.truncate(count);
    }
    keyed.sort_unstable_by(order);
    keyed.into_iter().map(|(.., index)| index).collect()
}
