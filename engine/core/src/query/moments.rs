//! The sum of a vec and the variance of a number over all agents of a kind. Each takes several tallies.

use super::lookup::PASSES_BEFORE_BUILDING;
use super::reader::built_in;
use super::tally::{Conditions, Weight, find_or_add};
use super::{Comparison, GroupId, Groups, Members, Total};
use crate::base::{Result, Vec3};
use crate::schema::FieldType;
use crate::space::{NOBODY, SpaceKind};
use crate::world::World;

/// Where less than this share of the squares is left once the mean is taken out, too few digits are.
const LEAST_SPREAD: f64 = 1e-3;

/// What is known of an attribute over a group.
#[derive(Debug)]
pub(super) struct Moments {
    members: Members,
    attribute: usize,
    conditions: Conditions,
    /// How often it has been asked for.
    passes: u32,
    /// The answers, where no member can change.
    total: Option<Total>,
    variance: Option<Option<f64>>,
    /// What the tallies of a variance measure from.
    center: Option<f64>,
}

impl Groups {
    /// Notes a question. Gives its place, and whether tallies are to answer it.
    fn note_moments(&mut self, world: &World, id: GroupId, attribute: usize) -> (usize, bool) {
        let (members, conditions) = (self.members(id), self.conditions(id).collect::<Conditions>());
        let index = find_or_add(
            &mut self.moments,
            |known| {
                (known.members, known.attribute) == (members, attribute) && known.conditions == conditions
            },
            |known| known.passes,
            || {
                let conditions = conditions.clone();
                Moments {
                    members,
                    attribute,
                    conditions,
                    passes: 0,
                    total: None,
                    variance: None,
                    center: None,
                }
            },
        );
        let passes = &mut self.moments[index].passes;
        *passes = passes.saturating_add(1);
        (
            index,
            self.is_sequential && *passes > PASSES_BEFORE_BUILDING && self.can_tally(world, id, attribute),
        )
    }

    fn can_tally(&self, world: &World, id: GroupId, attribute: usize) -> bool {
        let mut attributes = self.conditions(id).map(|(tested, ..)| tested).chain([attribute]);
        self.kind_of(id).is_some_and(|kind| attributes.all(|one| super::writes::can_watch(world, kind, one)))
    }

    /// Whether all who ask get one answer, throughout the phase.
    fn is_unchanging(&self, world: &World, id: GroupId, attribute: usize) -> bool {
        !self.is_sequential && self.asker(id) == NOBODY && self.can_tally(world, id, attribute)
    }

    #[inline(never)]
    pub(super) fn vector_total_of_many(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
    ) -> Result<Total> {
        let reader = self.reader(world, id, attribute);
        let has_straight_ways = matches!(world.geometry().kind, SpaceKind::Continuous | SpaceKind::Grid);
        let summed = if reader.is_offset() && has_straight_ways { built_in(world, "pos") } else { attribute };
        let (index, is_due) = self.note_moments(world, id, summed);
        if (is_due || self.is_tallied_at_once(id))
            && self.all_have(world, id, summed, |kind| kind == FieldType::Vec)
            && let [Some(x), Some(y), Some(z)] =
                [0, 1, 2].map(|axis| self.tallied_sum(world, id, Weight::Part(summed, axis)))
        {
            let (sum, count) = (Vec3::new(x, y, z), self.count(world, id));
            let sum = if summed == attribute { sum } else { self.offset_sum(world, id, sum, count)? };
            return Ok(Total::Vec(sum, count));
        }

        let is_unchanging = self.is_unchanging(world, id, attribute);
        if let Some(total) = self.moments[index].total.filter(|_| is_unchanging) {
            return Ok(total);
        }
        let (sum, count) = reader.vector_sum(self.select(world, id));
        if is_unchanging {
            self.moments[index].total = Some(Total::Vec(sum, count));
        }
        Ok(Total::Vec(sum, count))
    }

    /// From the sum of the members' places. Those who are over half a period away are nearer the other way round.
    fn offset_sum(&mut self, world: &World, id: GroupId, places: Vec3, count: usize) -> Result<Vec3> {
        let (origin, period) = (self.viewpoint(id)?.origin, world.geometry().period());
        let mut sum = places - origin * count as f64;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate().take(world.geometry().dimensions()) {
            let half = period[axis] / 2.0;
            if half.is_finite() {
                let (side, beyond) =
                    if origin[axis] < half { (1.0, Comparison::GREATER) } else { (-1.0, Comparison::LESS) };
                let far = self.compare_number(
                    world,
                    id,
                    built_in(world, name),
                    beyond,
                    origin[axis] + side * half,
                )?;
                sum[axis] -= side * period[axis] * self.count(world, far) as f64;
            }
        }
        Ok(sum)
    }

    /// That of a sample.
    pub fn variance(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<Option<f64>> {
        if !self.is_of_many(world, id) {
            return Ok(self.score_by(world, id, attribute)?.variance());
        }
        let (index, is_due) = self.note_moments(world, id, attribute);
        let Moments { variance, center, .. } = self.moments[index];
        let is_unchanging = self.is_unchanging(world, id, attribute);
        if let Some(variance) = variance.filter(|_| is_unchanging) {
            return Ok(variance);
        }
        if let Some(variance) = center.and_then(|center| self.tallied_variance(world, id, attribute, center))
        {
            return Ok(Some(variance));
        }

        let needs_center = is_due && self.all_have(world, id, attribute, FieldType::is_numeric);
        let scores = self.score_by(world, id, attribute)?;
        let variance = scores.variance();
        // The median is within a standard deviation of the mean, and is exact where all are equal.
        let center = needs_center.then(|| scores.quantile(0.5)).flatten();
        self.moments[index].center = center.filter(|center| center.is_finite());
        if is_unchanging {
            self.moments[index].variance = Some(variance);
        }
        Ok(variance)
    }

    /// None if a pass must do.
    fn tallied_variance(&mut self, world: &World, id: GroupId, attribute: usize, center: f64) -> Option<f64> {
        let sum = self.tallied_sum(world, id, Weight::Deviation(attribute, center))?;
        let squares = self.tallied_sum(world, id, Weight::SquaredDeviation(attribute, center))?;
        let count = self.count(world, id) as f64;
        let spread = squares - sum * sum / count;
        (count > 1.0 && spread >= LEAST_SPREAD * squares).then_some(spread / (count - 1.0))
    }
}
