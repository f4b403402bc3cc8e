//! Answers about all agents of a kind that are kept up, so that each agent can ask without a pass over everyone.
//!
//! A tally lasts for one phase.

use smallvec::SmallVec;

use super::forest::{Forest, Tree};
use super::lookup::PASSES_BEFORE_BUILDING;
use super::roster::Rosters;
use super::sum_tree::SumTree;
use super::writes::Seen;
use super::{Comparison, GroupId, Groups, Members, Reader, Total};
use crate::base::{Result, Row, Stream, Value};
use crate::schema::FieldType;
use crate::space::{Kind, NOBODY, Occupants, SearchResult};
use crate::world::World;

/// A pass over fewer is as quick.
const FEWEST_AGENTS: usize = 64;
pub(super) const MOST_TALLIES: usize = 16;

/// A filter: an attribute, and what it is compared with.
pub(super) type Condition = (usize, Comparison, Value);

/// One is the usual number, and then asking a question allocates nothing.
pub(super) type Conditions = SmallVec<[Condition; 1]>;

/// What each member counts for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Weight {
    One,
    /// 1 if it has a number in an attribute.
    Presence(usize),
    /// Its number in an attribute, in a draw.
    Chance(usize),
    /// The same in a sum.
    Term(usize),
    /// An axis of its vec in an attribute.
    Part(usize, usize),
    /// How far its number is from another.
    Deviation(usize, f64),
    SquaredDeviation(usize, f64),
}

impl Weight {
    fn attribute(self) -> Option<usize> {
        match self {
            Self::One => None,
            Self::Presence(attribute)
            | Self::Chance(attribute)
            | Self::Term(attribute)
            | Self::Part(attribute, _)
            | Self::Deviation(attribute, _)
            | Self::SquaredDeviation(attribute, _) => Some(attribute),
        }
    }
}

#[derive(Debug)]
pub(super) struct Tally {
    kind: usize,
    conditions: Conditions,
    weight: Weight,
    /// The members' weights. Built when first needed.
    weights: Forest<SumTree>,
    /// The sum in the members' own order, and the state of the world that it is for.
    total: Option<(Total, Seen)>,
    /// How often that has been added up.
    passes: u32,
}

/// The place of a question that has been asked before. A new one is added, and may drive out the one asked least.
pub(super) fn find_or_add<T, Times: Ord>(
    kept: &mut Vec<T>,
    is_same: impl Fn(&T) -> bool,
    times_asked: impl Fn(&T) -> Times,
    new: impl FnOnce() -> T,
) -> usize {
    kept.iter().position(is_same).unwrap_or_else(|| {
        if kept.len() == MOST_TALLIES {
            kept.remove((0..MOST_TALLIES).min_by_key(|&index| times_asked(&kept[index])).unwrap_or(0));
        }
        kept.push(new());
        kept.len() - 1
    })
}

/// What each agent of a kind counts for, or with no kind, each cell. NaN for a weight that no draw can take.
pub(super) fn weigher<'a>(
    world: &'a World,
    kind: Option<&Kind>,
    conditions: &'a [Condition],
    weight: Weight,
) -> impl Fn(u32) -> f64 + use<'a> {
    let readers: SmallVec<[Reader<'_>; 2]> =
        conditions.iter().map(|&(attribute, ..)| Reader::new(world, attribute, kind)).collect();
    let weights = weight.attribute().map(|attribute| Reader::new(world, attribute, kind));
    let of_agents = kind.is_some();
    move |index| {
        let member = SearchResult { index, ..SearchResult::default() };
        let passes = |(reader, (_, comparison, value)): (&Reader<'_>, &Condition)| match value {
            Value::Number(number) => comparison.holds(reader.number(&member), *number),
            other => reader.equals(&member, other) == Some(*comparison == Comparison::EQUAL),
        };
        if of_agents && !world.agents.is_alive(index) || !readers.iter().zip(conditions).all(passes) {
            return 0.0;
        }
        if let (Some(reader), Weight::Part(_, axis)) = (&weights, weight) {
            return reader.vector(&member).map_or(0.0, |vector| vector[axis]);
        }
        match (weights.as_ref().map_or(1.0, |reader| reader.number(&member)), weight) {
            (missing, _) if missing.is_nan() => 0.0,
            (_, Weight::Presence(_)) => 1.0,
            (negative, Weight::Chance(_)) if negative < 0.0 => f64::NAN,
            (number, Weight::Deviation(_, center)) => number - center,
            (number, Weight::SquaredDeviation(_, center)) => (number - center) * (number - center),
            (number, _) => number,
        }
    }
}

fn total_of(trees: &[SumTree]) -> f64 {
    trees.iter().map(SumTree::total).sum()
}

/// The member at whom the running sum of weights passes `target`.
fn member_at(rosters: &Rosters, kind: &Kind, trees: &[SumTree], mut target: f64) -> Option<Row> {
    let last = trees.iter().rposition(|tree| tree.total() > 0.0)?;
    let passed = |tree: &&SumTree| {
        let is_passed = target >= tree.total();
        target -= if is_passed { tree.total() } else { 0.0 };
        is_passed
    };
    let chosen = trees[..last].iter().take_while(passed).count();
    Some(rosters.rows(kind.species()[chosen])[trees[chosen].find(target)])
}

impl Groups {
    /// Whether a group is drawn from enough agents, at any distance, for its answers to be worth keeping.
    pub(super) fn is_of_many(&self, world: &World, id: GroupId) -> bool {
        self.unbounded(world, &self.groups[id]).is_some() && self.population(world, id) >= FEWEST_AGENTS
    }

    pub(super) fn has_most_tallies(&self) -> bool {
        self.tallies.len() == MOST_TALLIES
    }

    /// A group's tally, and whether it is new. None if the group can have none.
    fn tally(&mut self, world: &World, id: GroupId, weight: Weight) -> Option<(usize, bool)> {
        let (Members::Agents(kind), true) = (self.members(id), self.is_of_many(world, id)) else {
            return None;
        };
        let is_same = |tally: &Tally| {
            (tally.kind, tally.weight) == (kind, weight) && self.has_conditions(id, &tally.conditions)
        };
        if let Some(index) = self.tallies.iter().position(is_same) {
            self.work += 16;
            return Some((index, false));
        }

        // Where each of many values is asked for, one lookup serves better than a tally for each.
        let is_full = self.has_most_tallies();
        if is_full && !matches!(weight, Weight::Chance(_)) && self.has_equality(id) {
            return None;
        }
        let conditions: Conditions = self.conditions(id).collect();
        let attributes = conditions.iter().map(|&(attribute, ..)| attribute).chain(weight.attribute());
        if !self.writes.watch(world, &self.kinds[kind], attributes) {
            return None;
        }
        if is_full {
            // One that was asked only once goes first.
            let unbuilt = self.tallies.iter().position(|tally| tally.weights.trees.is_empty());
            self.tallies.remove(unbuilt.unwrap_or(0));
        }
        self.tallies.push(Tally {
            kind,
            conditions,
            weight,
            weights: Forest::default(),
            total: None,
            passes: 0,
        });
        Some((self.tallies.len() - 1, true))
    }

    /// Runs something on a tally's trees, up to date and without the group's asker.
    #[inline(always)]
    fn with_trees<T>(
        &mut self,
        world: &World,
        id: GroupId,
        index: usize,
        work: impl FnOnce(&Rosters, &Kind, &[SumTree]) -> T,
    ) -> T {
        if !self.tallies[index].weights.is_up_to_date(world, &self.writes) {
            self.catch_up_tally(world, id, index);
        }
        let (place, tally) = (self.askers_place(world, id), &mut self.tallies[index]);
        let (kind, trees) = (&self.kinds[tally.kind], &mut tally.weights.trees);
        let removed = place.map(|(tree, place)| (tree, place, trees[tree].replace(place, 0.0)));
        let answer = work(&self.rosters, kind, trees);
        if let Some((tree, place, weight)) = removed {
            trees[tree].replace(place, weight);
        }
        answer
    }

    #[inline(never)]
    fn catch_up_tally(&mut self, world: &World, id: GroupId, index: usize) {
        if self.tallies[index].weights.trees.is_empty() {
            self.work += self.population(world, id) * (1 + self.tallies[index].conditions.len());
        }
        let Tally { kind, conditions, weight, weights, .. } = &mut self.tallies[index];
        let kind = &self.kinds[*kind];
        let weigh = weigher(world, Some(kind), conditions, *weight);
        weights.catch_up(world, kind, (&mut self.rosters, &self.writes), weigh);
    }

    /// The sum of the members' weights, if the group can have a tally.
    pub(super) fn tallied_sum(&mut self, world: &World, id: GroupId, weight: Weight) -> Option<f64> {
        let (index, _) = self.tally(world, id, weight)?;
        Some(self.with_trees(world, id, index, |_, _, trees| total_of(trees)) + 0.0)
    }

    /// Whether every species of a group has an attribute of a suitable type.
    pub(super) fn all_have(
        &self,
        world: &World,
        id: GroupId,
        attribute: usize,
        suits: fn(FieldType) -> bool,
    ) -> bool {
        let accessors = &world.blueprint.catalog.attributes[attribute].of_species;
        let has_it = |&species: &usize| accessors[species].kind().is_some_and(suits);
        self.kind_of(id).is_some_and(|kind| kind.species().iter().all(has_it))
    }

    /// Whether sums come from a tally from the first, as they must if at all where threads share the turns.
    /// With no asker to leave out, one pass serves all.
    pub(super) fn is_tallied_at_once(&self, id: GroupId) -> bool {
        self.is_simultaneous && self.asker(id) != NOBODY && !self.has_equality(id)
    }

    /// The count, from the second time that it is asked for.
    pub(super) fn tallied_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        let (index, false) = self.tally(world, id, Weight::One)? else { return None };
        Some(self.with_trees(world, id, index, |_, _, trees| total_of(trees) as usize))
    }

    /// The same for the member that [`Stream::pick`] would take from a list of all.
    pub(super) fn tallied_pick(
        &mut self,
        world: &World,
        id: GroupId,
        stream: &mut Stream,
    ) -> Option<Option<Row>> {
        let (index, false) = self.tally(world, id, Weight::One)? else { return None };
        Some(self.with_trees(world, id, index, |rosters, kind, trees| {
            let count = total_of(trees) as usize;
            member_at(rosters, kind, trees, if count > 1 { stream.below(count) as f64 } else { 0.0 })
        }))
    }

    /// A weighted draw. None if the group can have no tally, or a weight is amiss.
    pub(super) fn tallied_draw(
        &mut self,
        world: &World,
        id: GroupId,
        weight: usize,
        stream: &mut Stream,
    ) -> Option<Option<Row>> {
        let (index, _) = self.tally(world, id, Weight::Chance(weight))?;
        self.with_trees(world, id, index, |rosters, kind, trees| {
            let total = total_of(trees);
            total.is_finite().then(|| member_at(rosters, kind, trees, stream.unit() * total))
        })
    }

    /// A sum of numbers, which is kept until a member changes. One that has to be added up again and again is
    /// kept up to date from then on, which adds in another order.
    #[inline(never)]
    pub(super) fn tallied_total(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<Total> {
        // Where threads share the turns, how a sum is added up cannot depend on what was asked before.
        if self.is_simultaneous || self.is_sequential && self.has_most_tallies() {
            self.require_numbers(world, id, attribute)?;
            let span = match self.is_simultaneous {
                true => self.span_at_once(world, id, attribute),
                false => self.span(world, id, Some(attribute)),
            };
            if let Some(span) = span {
                return Ok(span.total());
            }
        }
        let Some((index, _)) = self.tally(world, id, Weight::Term(attribute)) else {
            return self.add_up(world, id, attribute);
        };
        let (has_asker, now) = (self.asker(id) != NOBODY, Seen::now(world, &self.writes));
        let tally = &mut self.tallies[index];
        if let Some((total, _)) = tally.total.filter(|&(_, seen)| seen == now && !has_asker) {
            return Ok(total);
        }
        tally.passes = tally.passes.saturating_add(1);
        let is_due =
            self.is_sequential && tally.passes > PASSES_BEFORE_BUILDING || self.is_tallied_at_once(id);
        if is_due && self.all_have(world, id, attribute, FieldType::is_numeric) {
            let sum = self.with_trees(world, id, index, |_, _, trees| total_of(trees));
            return Ok(Total::Number(sum + 0.0, self.count(world, id)));
        }
        let total = self.add_up(world, id, attribute)?;
        self.tallies[index].total = (!has_asker).then_some((total, now));
        Ok(total)
    }
}
