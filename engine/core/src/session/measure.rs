//! Measuring metrics, which happens only when someone asks.

use std::collections::HashSet;

use crate::base::{Error, Result};
use crate::query::{GroupId, Groups, Members, Total};
use crate::scenario::{CompiledModel, Condition, Measure, Statistic, Test};
use crate::tick::Behavior;
use crate::world::World;

impl CompiledModel {
    pub(super) fn measure_all(&mut self, world: &World) -> Result<Vec<Option<f64>>> {
        let mut values = Vec::with_capacity(self.metrics.len());
        while let Some(metric) = self.metrics.get(values.len()) {
            // A histogram's bins follow each other, and take one pass together.
            if let Measure::Bin { members, ref filter, attribute, ref edges, .. } = metric.measure {
                let counts = histogram(world, members, filter, attribute, edges);
                values.extend(counts.map_err(|error| error.at(metric.site.clone()))?.into_iter().map(Some));
            } else {
                values.push(self.measure(world, values.len())?);
            }
        }
        Ok(values)
    }

    pub(super) fn measure(&mut self, world: &World, index: usize) -> Result<Option<f64>> {
        let metric = &self.metrics[index];
        let value = match metric.measure {
            Measure::Of { members, ref filter, statistic } => of_group(world, members, filter, statistic),
            Measure::Bin { members, ref filter, attribute, ref edges, bin } => {
                histogram(world, members, filter, attribute, edges).map(|counts| Some(counts[bin]))
            }
            Measure::Network(network, measure) => world.measure_network(network, measure),
            Measure::Alleles { members, ref filter, ref survey } => {
                passing(world, members, filter).map(|rows| survey.measure(world, &rows, &mut 0))
            }
            Measure::State(field) => {
                Ok(world.state().get(&self.blueprint.rules.layout.fields[field]).quantity())
            }
            Measure::Call(function) => {
                self.scripts.during("metrics in Lua", |scripts| scripts.measure(world, function))
            }
        };
        value
            .map(|value| value.filter(|value| value.is_finite()))
            .map_err(|error| error.at(metric.site.clone()))
    }

    /// Finds a metric that asks for the impossible, such as the mean of text, before the run starts.
    pub(super) fn check_metrics(&self, world: &World) -> Result<()> {
        self.metrics.iter().try_for_each(|metric| {
            let (members, filter, statistic) = match metric.measure {
                Measure::Of { members, ref filter, statistic } => (members, filter, statistic),
                Measure::Bin { members, ref filter, attribute, bin: 0, .. } => {
                    (members, filter, Statistic::Variance(attribute))
                }
                _ => return Ok(()),
            };
            let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
            let nobody = groups.create(members, None).and_then(|all| groups.picked(all, &[]))?;
            statistic_of(world, &mut groups, nobody, filter, statistic)
                .map(drop)
                .map_err(|error: Error| error.at(metric.site.clone()))
        })
    }

    pub(super) fn reason_to_stop(&mut self, world: &World) -> Result<Option<String>> {
        for index in 0..self.stop.len() {
            let stop = self.stop[index].clone();
            if self.holds(world, &stop.condition)? {
                return Ok(Some(stop.text.clone()));
            }
        }
        Ok(None)
    }

    pub(super) fn holds(&mut self, world: &World, condition: &Condition) -> Result<bool> {
        let (parts, deciding) = match condition {
            Condition::Test(test) => return self.passes(world, test),
            Condition::Within(_) => return Ok(true),
            Condition::All(parts) => (parts, false),
            Condition::Any(parts) => (parts, true),
        };
        for part in parts {
            if self.holds(world, part)? == deciding {
                return Ok(deciding);
            }
        }
        Ok(!deciding)
    }

    fn passes(&mut self, world: &World, test: &Test) -> Result<bool> {
        let is_tick = test.subject == self.metrics.len();
        let value = if is_tick { Some(world.tick as f64) } else { self.measure(world, test.subject)? };
        Ok(value.zip(test.value.number()).is_some_and(|(value, bound)| test.comparison.holds(value, bound)))
    }
}

fn of_group(
    world: &World,
    members: Members,
    filter: &Condition,
    statistic: Statistic,
) -> Result<Option<f64>> {
    let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
    let all = groups.create(members, None)?;
    statistic_of(world, &mut groups, all, filter, statistic)
}

/// As in NumPy, a bin holds its lower edge, and the last holds its upper edge too.
fn histogram(
    world: &World,
    members: Members,
    filter: &Condition,
    attribute: usize,
    edges: &[f64],
) -> Result<Vec<f64>> {
    let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
    let all = groups.create(members, None)?;
    let group = narrowed(world, &mut groups, all, filter)?;

    let last = edges.len() - 1;
    let mut counts = vec![0.0; last];
    for &(_, value) in &groups.score_by(world, group, attribute)?.0 {
        if (edges[0]..=edges[last]).contains(&value) {
            counts[edges[1..last].partition_point(|&edge| edge <= value)] += 1.0;
        }
    }
    Ok(counts)
}

fn passing(world: &World, kind: Members, filter: &Condition) -> Result<Vec<u32>> {
    let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
    let all = groups.create(kind, None)?;
    let group = narrowed(world, &mut groups, all, filter)?;
    members(world, &mut groups, group)
}

fn statistic_of(
    world: &World,
    groups: &mut Groups,
    group: GroupId,
    filter: &Condition,
    statistic: Statistic,
) -> Result<Option<f64>> {
    let group = narrowed(world, groups, group, filter)?;
    let mut total = |attribute| {
        groups.total(world, group, attribute).map(|total| match total {
            Total::Number(sum, count) => (sum, count),
            Total::Vec(sum, count) => (sum.length(), count),
        })
    };
    match statistic {
        Statistic::Sum(attribute) => total(attribute).map(|(sum, _)| Some(sum)),
        Statistic::Mean(attribute) => {
            total(attribute).map(|(sum, count)| (count > 0).then(|| sum / count as f64))
        }
        Statistic::Variance(attribute) => {
            groups.score_by(world, group, attribute).map(|scores| scores.variance())
        }
        Statistic::Count => Ok(Some(groups.count(world, group) as f64)),
        Statistic::Extreme(attribute, extreme) => groups.extreme(world, group, attribute, extreme),
        Statistic::Quantile(attribute, share) => groups.quantile(world, group, attribute, share),
    }
}

/// The members of a group that meet a condition, in the group's order.
fn narrowed(world: &World, groups: &mut Groups, group: GroupId, condition: &Condition) -> Result<GroupId> {
    match condition {
        Condition::Test(test) => {
            groups.compare(world, group, test.subject, test.comparison, test.value.clone())
        }
        Condition::Within(region) => groups.within(world, group, region),
        Condition::All(parts) => {
            parts.iter().try_fold(group, |group, part| narrowed(world, groups, group, part))
        }
        Condition::Any(parts) => {
            let mut passed = HashSet::new();
            for part in parts {
                let part = narrowed(world, groups, group, part)?;
                passed.extend(members(world, groups, part)?);
            }
            let mut kept = members(world, groups, group)?;
            kept.retain(|member| passed.contains(member));
            groups.picked(group, &kept)
        }
    }
}

fn members(world: &World, groups: &mut Groups, group: GroupId) -> Result<Vec<u32>> {
    let cursor = groups.open(world, group)?;
    Ok(std::iter::from_fn(|| groups.advance(world, cursor)).map(|(_, member)| member).collect())
}
