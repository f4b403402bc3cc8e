//! The questions that a group answers.

use std::hint::select_unpredictable;

use super::reader::{attribute_name, built_in};
use super::{Group, GroupId, Groups, Members};
use crate::base::{Error, Result, Stream, Vec3};
use crate::schema::FieldType;
use crate::space::{Few, NOBODY, SearchResult};
use crate::world::{Accessor, World};

/// A sum, and how many members went into it.
#[derive(Clone, Copy, Debug)]
pub enum Total {
    Number(f64, usize),
    Vec(Vec3, usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extreme {
    Least,
    Greatest,
}

impl Groups {
    #[inline(always)]
    pub fn count(&mut self, world: &World, id: GroupId) -> usize {
        self.quick_count(world, id).unwrap_or_else(|| self.count_singly(world, id))
    }

    #[inline(never)]
    fn count_singly(&mut self, world: &World, id: GroupId) -> usize {
        if let Group { listed: Some((start, end)), filter: NOBODY, members, .. } = self.groups[id]
            && !members.may_have_left(world, self.has_species_changed)
        {
            return (end - start) as usize;
        }
        if let Some(few) = self.select_few(world, id) {
            return few.len();
        }
        if let Some(sum) = self.crowd_sum(world, id) {
            return sum.count;
        }
        if self.is_all_cells(id) && self.groups[id].filter == NOBODY {
            return world.geometry().lattice.cell_count();
        }
        let kept = match self.members(id) {
            Members::Cells if self.is_all_vacant_cells(id) => world.index().vacant_count(&world.agents),
            Members::Cells => self.tallied_cell_count(world, id).or_else(|| self.spanned_count(world, id)),
            Members::Agents(_) if self.has_most_tallies() => self
                .looked_up_count(world, id)
                .or_else(|| self.ranked_count(world, id))
                .or_else(|| self.tallied_count(world, id))
                .or_else(|| self.spanned_count(world, id)),
            Members::Agents(_) => self.tallied_count(world, id),
            Members::Links(network) => {
                self.is_of_the_whole_world(id).then(|| world.links[network].graph.link_count())
            }
        };
        if let Some(count) = kept {
            return count;
        }
        let mut count = 0;
        self.select_in_batches(world, id, |batch| count += batch.len());
        count
    }

    /// A count from running totals, where there are some to use.
    #[inline(always)]
    fn quick_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        let (group, agents) = (&self.groups[id], &world.agents);
        let (NOBODY, None, Members::Agents(kind)) = (group.filter, group.listed, group.members) else {
            return None;
        };
        let kind = &self.kinds[kind];
        // By reference: a copy would read the viewpoint in wider pieces than it has just been written in, and stall.
        let view = group.view.as_ref();
        let asker = view.map(|view| view.asker).filter(|&row| row != NOBODY).map(|row| agents.header(row));
        let asker = asker.filter(|asker| asker.alive != 0 && kind.contains(asker.species.into()));
        if self.unbounded(world, group).is_some() {
            let all: usize = kind.species().iter().map(|&species| agents.count(species)).sum();
            return Some(all - usize::from(asker.is_some()));
        }
        let view = view?;
        let all = world.index().quick_count(agents, &view.search(kind))?;
        self.work += all;
        match asker {
            // It may have moved since it made the group.
            Some(asker) if asker.position == view.origin || view.reaches(world, asker.position) => {
                Some(all - 1)
            }
            _ => Some(all),
        }
    }

    /// A member, each as likely as its number in an attribute is large. None if all are 0.
    pub fn weighted(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        stream: &mut Stream,
    ) -> Result<Option<u32>> {
        self.require_numbers(world, id, attribute)?;
        let kept = match self.members(id) {
            Members::Cells => self.tallied_cell_draw(world, id, attribute, stream),
            Members::Agents(_) => self.tallied_draw(world, id, attribute, stream),
            Members::Links(_) => None,
        };
        if let Some(chosen) = kept {
            return Ok(chosen);
        }
        let (mut total, mut least, mut chosen) = (0.0, 0.0_f64, None);
        self.numbers(world, id, attribute, |result, weight| {
            (total, least) = (total + weight, least.min(weight));
            if stream.unit() * total < weight {
                chosen = Some(result.index);
            }
        })?;
        if least < 0.0 || !total.is_finite() {
            let name = attribute_name(world, attribute);
            return Err(Error::new(format!(
                "`{name}` cannot weigh a choice, since it is negative or endless in some member"
            ))
            .note(format!("leave those out: group:where(\"{name}\", \">\", 0)")));
        }
        Ok(chosen)
    }

    #[inline]
    pub(super) fn is_everyone(&self, world: &World, id: GroupId) -> bool {
        self.groups[id].filter == NOBODY && self.unbounded(world, &self.groups[id]).is_some()
    }

    #[inline]
    fn is_narrowed_from_all(&self, world: &World, id: GroupId) -> bool {
        let group = &self.groups[id];
        group.filter != NOBODY && (self.unbounded(world, group).is_some() || self.is_all_cells(id))
    }

    /// The member with the least or greatest number in an attribute.
    pub fn best(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        extreme: Extreme,
        stream: &mut Stream,
    ) -> Result<Option<u32>> {
        if let Some(column) = self.reader(world, id, attribute).column()
            && let Some(few) = self.select_few(world, id)
        {
            return Ok(best_of_few(few, |member| extreme.sign() * column.of(member), stream));
        }
        if let Some(first) = self.leading_members(world, id, (attribute, extreme), 1, stream) {
            return Ok(first.first().copied());
        }
        if self.is_sequential
            && self.is_narrowed_from_all(world, id)
            && self.attribute_type(world, id, attribute)?.is_ordered()
            && let Some(span) = self.span(world, id, Some(attribute))
        {
            return Ok(span.best(extreme, stream));
        }
        let mut best = Best::default();
        self.numbers(world, id, attribute, |result, value| {
            best.offer(result, extreme.sign() * value, stream)
        })?;
        Ok(best.index)
    }

    pub fn extreme(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        extreme: Extreme,
    ) -> Result<Option<f64>> {
        if let Some(number) = self.leading_number(world, id, attribute, extreme) {
            return Ok(number);
        }
        if self.is_narrowed_from_all(world, id)
            && self.attribute_type(world, id, attribute)?.is_numeric()
            && let Some(span) = self.span(world, id, Some(attribute))
        {
            return Ok(span.extreme(extreme));
        }
        let mut least = f64::NAN;
        self.numbers(world, id, attribute, |_, value| least = least.min(extreme.sign() * value))?;
        Ok((!least.is_nan()).then_some(extreme.sign() * least + 0.0))
    }

    #[inline(always)]
    pub fn total(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<Total> {
        let reader = self.reader(world, id, attribute);
        if let Some(column) = reader.column()
            && let Some(few) = self.select_few(world, id)
        {
            let numbers = few.iter().map(|&member| column.of(member)).filter(|number| !number.is_nan());
            let (sum, count) = numbers.fold((0.0, 0), |(sum, count), number| (sum + number, count + 1));
            return Ok(Total::Number(sum, count));
        }
        if reader.is_vec(self.groups[id].view.is_some())
            || self.attribute_type(world, id, attribute)? == FieldType::Vec
        {
            if self.is_of_many(world, id) {
                return self.vector_total_of_many(world, id, attribute);
            }
            let (sum, count) = self.sum_of_vecs(world, id, attribute, &reader);
            return Ok(Total::Vec(sum, count));
        }
        if self.unbounded(world, &self.groups[id]).is_some() {
            return self.tallied_total(world, id, attribute);
        }
        if self.is_all_cells(id) {
            return self.tallied_cell_total(world, id, attribute);
        }
        self.add_up(world, id, attribute)
    }

    #[inline]
    pub(super) fn add_up(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<Total> {
        let (mut sum, mut count) = (0.0, 0);
        let mut add = |value: f64| {
            sum += value;
            count += 1;
        };
        match world.blueprint.catalog.attributes[attribute].of_cells {
            Accessor::Layer(layer) if self.is_all_cells(id) && self.groups[id].filter == NOBODY => {
                self.work += world.layers[layer].len();
                world.layers[layer].iter().copied().filter(|value| !value.is_nan()).for_each(add);
            }
            _ => self.numbers(world, id, attribute, |_, value| add(value))?,
        }
        Ok(Total::Number(sum, count))
    }

    /// The value below which this share of the members lie, interpolated as R and NumPy do.
    pub fn quantile(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        share: f64,
    ) -> Result<Option<f64>> {
        self.require_numbers(world, id, attribute)?;
        if self.is_everyone(world, id)
            && let Some(ranked) = self.ranked(world, id, attribute)
        {
            let Some(last) = ranked.len().checked_sub(1) else { return Ok(None) };
            let rank = share * last as f64;
            let [low, high] = [rank as usize, last.min(rank as usize + 1)].map(|rank| ranked.number(rank));
            return Ok(Some(between(low, high, rank.fract())));
        }
        Ok(self.score_by(world, id, attribute)?.quantile(share))
    }

    /// The way to the members' centre, or zero if there are none.
    pub fn mean_offset(&mut self, world: &World, id: GroupId) -> Result<Vec3> {
        self.viewpoint(id)?;
        if self.is_of_many(world, id)
            && let offset = built_in(world, "offset")
            // A field may have taken the name.
            && self.reader(world, id, offset).is_offset()
            && let Total::Vec(sum, count) = self.vector_total_of_many(world, id, offset)?
        {
            return Ok(sum / count.max(1) as f64);
        }
        let (sum, count) = self.sum_of_ways(world, id);
        Ok(sum / count.max(1) as f64)
    }

    /// Visits each member that has a number in the attribute.
    #[inline]
    pub(super) fn numbers(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        mut visit: impl FnMut(&SearchResult, f64),
    ) -> Result<()> {
        self.require_numbers(world, id, attribute)?;
        let reader = self.reader(world, id, attribute);
        self.select_in_batches(world, id, |batch| {
            reader.numbers(batch, |result, value| {
                if !value.is_nan() {
                    visit(result, value);
                }
            });
        });
        Ok(())
    }
}

/// A zero has no sign, however it was found.
pub(super) fn between(low: f64, high: f64, share: f64) -> f64 {
    0.0 + if share == 0.0 || low == high { low } else { low + (high - low) * share }
}

impl Extreme {
    pub(super) fn sign(self) -> f64 {
        match self {
            Self::Least => 1.0,
            Self::Greatest => -1.0,
        }
    }
}

/// The member with the least score so far. Of those that tie, each is as likely to stay.
#[derive(Default)]
pub(super) struct Best {
    pub index: Option<u32>,
    score: f64,
    ties: usize,
}

impl Best {
    #[inline]
    pub fn offer(&mut self, result: &SearchResult, score: f64, stream: &mut Stream) {
        if self.index.is_none() || score < self.score {
            *self = Self { index: Some(result.index), score, ties: 1 };
        } else if score == self.score {
            self.ties += 1;
            if stream.below(self.ties) == 0 {
                self.index = Some(result.index);
            }
        }
    }
}

/// What [`Best`] comes to, by the same draws. NaN is no score. It compares with no branch, which among a few would be
/// a coin toss.
#[inline(always)]
fn best_of_few(members: &[u32], score_of: impl Fn(u32) -> f64, stream: &mut Stream) -> Option<u32> {
    let (mut tied, mut ties, mut least, mut draws) = (Few::default(), 0, f64::INFINITY, 0);
    for &member in members {
        let score = score_of(member);
        draws += usize::from((score == least) & (ties > 0));
        ties = select_unpredictable(score < least, 0, ties);
        tied[ties % tied.len()] = member;
        ties += usize::from(score <= least);
        least = if score < least { score } else { least };
    }
    // The others settled ties between members that were beaten later.
    stream.skip(draws - ties.checked_sub(1)?);
    let winner =
        (1..ties).fold(0, |winner, tie| select_unpredictable(stream.below(tie + 1) == 0, tie, winner));
    Some(tied[winner])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_of_a_few_is_found_by_the_same_draws() {
        const SCORES: [f64; 5] = [f64::INFINITY, f64::NAN, 2.0, 1.0, 0.0];
        let mut source = Stream::from_seed(1);
        for seed in 0..2000 {
            let scores: Vec<f64> =
                (0..source.below(33)).map(|_| SCORES[source.below(1 + seed as usize % 5)]).collect();
            let members: Vec<u32> = (0..scores.len() as u32).collect();
            let (mut plain, mut quick, mut best) =
                (Stream::from_seed(seed), Stream::from_seed(seed), Best::default());
            for &index in members.iter().filter(|&&index| !scores[index as usize].is_nan()) {
                best.offer(&SearchResult { index, ..Default::default() }, scores[index as usize], &mut plain);
            }
            assert_eq!(best_of_few(&members, |index| scores[index as usize], &mut quick), best.index);
            assert_eq!(quick, plain);
        }
    }
}
