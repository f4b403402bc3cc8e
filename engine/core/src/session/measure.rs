//! Measuring metrics, which happens only when someone asks.

use crate::base::{Error, Result};
use crate::query::{Groups, Members, Total};
use crate::scenario::{CompiledModel, Condition, Measure, Statistic};
use crate::tick::Behavior;
use crate::world::World;

impl CompiledModel {
    pub(super) fn measure_all(&mut self, world: &World) -> Result<Vec<Option<f64>>> {
        (0..self.metrics.len()).map(|index| self.measure(world, index)).collect()
    }

    pub(super) fn measure(&mut self, world: &World, index: usize) -> Result<Option<f64>> {
        let metric = &self.metrics[index];
        let value = match metric.measure {
            Measure::Of { members, ref filters, statistic } => of_group(world, members, filters, statistic),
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
        self.metrics.iter().try_for_each(|metric| match metric.measure {
            Measure::Of { members, ref filters, statistic } => {
                let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
                let nobody = groups.create(members, None).and_then(|all| groups.picked(all, &[]))?;
                statistic_of(world, &mut groups, nobody, filters, statistic)
                    .map(drop)
                    .map_err(|error: Error| error.at(metric.site.clone()))
            }
            _ => Ok(()),
        })
    }

    pub(super) fn reason_to_stop(&mut self, world: &World) -> Result<Option<String>> {
        for index in 0..self.stop.len() {
            let subject = self.stop[index].subject;
            let value = if subject < self.metrics.len() {
                self.measure(world, subject)?
            } else {
                Some(world.tick as f64)
            };
            let Condition { comparison, value: bound, text, .. } = &self.stop[index];
            if value.zip(bound.number()).is_some_and(|(value, bound)| comparison.holds(value, bound)) {
                return Ok(Some(text.clone()));
            }
        }
        Ok(None)
    }
}

fn of_group(
    world: &World,
    members: Members,
    filters: &[Condition],
    statistic: Statistic,
) -> Result<Option<f64>> {
    let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
    let all = groups.create(members, None)?;
    statistic_of(world, &mut groups, all, filters, statistic)
}

fn statistic_of(
    world: &World,
    groups: &mut Groups,
    mut group: usize,
    filters: &[Condition],
    statistic: Statistic,
) -> Result<Option<f64>> {
    for filter in filters {
        group = groups.compare(world, group, filter.subject, filter.comparison, filter.value.clone())?;
    }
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
        Statistic::Count => Ok(Some(groups.count(world, group) as f64)),
        Statistic::Extreme(attribute, extreme) => groups.extreme(world, group, attribute, extreme),
        Statistic::Quantile(attribute, share) => groups.quantile(world, group, attribute, share),
    }
}
