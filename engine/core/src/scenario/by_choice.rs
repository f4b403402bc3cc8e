//! A metric's `by`, which makes it one metric for each choice of a field.

use super::condition::{Condition, Test};
use super::metrics::{Measure, Metric};
use crate::base::{Error, Result, Value};
use crate::formats::yaml::At;
use crate::query::{Comparison, Members};
use crate::schema::Naming;
use crate::world::Blueprint;

/// What one of those metrics is part of.
#[derive(Clone, Debug)]
pub struct Part {
    /// The name in the scenario.
    pub whole: String,
    pub whole_label: String,
    pub field: String,
    pub choice: String,
}

/// `at` is the `by`, which may be left out.
pub fn split(at: &At<'_>, metric: Metric, blueprint: &Blueprint) -> Result<Vec<Metric>> {
    let Some(field) = at.text()? else { return Ok(vec![metric]) };
    let (Measure::Of { members: Members::Agents(kind), ref filter, .. }
    | Measure::Bin { members: Members::Agents(kind), ref filter, .. }
    | Measure::Alleles { members: Members::Agents(kind), ref filter, .. }) = metric.measure
    else {
        return Err(at
            .error("`by` goes with a metric of agents")
            .note("as in { count: person, by: health }"));
    };
    let choices = choices_of(field, kind, blueprint).map_err(|error| at.locate(error))?;
    let subject = blueprint.catalog.attributes.get_index_of(field).unwrap_or_default();
    let whole_label = metric.naming.label_for(&metric.name);

    let part = |(choice, value): (String, Value)| {
        let test = Test { subject, comparison: Comparison::EQUAL, value, site: None };
        let filter = Condition::All(vec![Condition::Test(test), filter.clone()]);
        Metric {
            name: format!("{}.{choice}", metric.name),
            naming: Naming { label: Some(format!("{whole_label}: {choice}")), ..metric.naming.clone() },
            measure: metric.measure.with_filter(filter),
            site: metric.site.clone(),
            part: Some(Part {
                whole: metric.name.clone(),
                whole_label: whole_label.clone(),
                field: field.to_owned(),
                choice,
            }),
        }
    };
    Ok(choices.into_iter().map(part).collect())
}

/// Those of each species of a kind, with their names, and each once.
fn choices_of(name: &str, kind: usize, blueprint: &Blueprint) -> Result<Vec<(String, Value)>> {
    let kind = &blueprint.catalog.kinds[kind];
    let all_species = || kind.species().iter().map(|&id| &blueprint.species[id]);
    if name == "species" {
        return Ok(all_species()
            .map(|species| (species.name.clone(), Value::Text((&species.name).into())))
            .collect());
    }
    let no_choices = || {
        Error::new(format!("`{name}` has no choices to measure by"))
            .note("declare them, as in field(\"well\", { choices = { \"well\", \"sick\" } })")
    };
    let mut all: Vec<(String, Value)> = Vec::new();
    for field in all_species().filter_map(|species| species.layout.field(name)) {
        let choices = field.categories().ok_or_else(no_choices)?;
        for choice in choices.names().into_iter().zip(choices.values) {
            if all.iter().all(|known| known.1 != choice.1) {
                all.push(choice);
            }
        }
    }
    match all.is_empty() {
        true if crate::schema::RESERVED_NAMES.contains(&name) => Err(no_choices()),
        true => Err(blueprint.no_attribute(name, Some(kind))),
        false => Ok(all),
    }
}

pub fn require_distinct_names(metrics: &[Metric]) -> Result<()> {
    let mut names = std::collections::HashSet::new();
    let Some(repeated) = metrics.iter().find(|metric| !names.insert(&metric.name)) else { return Ok(()) };
    Err(Error::new(format!("there is a metric called `{}` already", repeated.name))
        .at(repeated.site.clone())
        .note("a metric with `by` has a column NAME.VALUE for each choice"))
}

/// The metrics that a list names. The name of one that has `by` stands for all its parts.
pub fn metrics_named(at: &At<'_>, metrics: &[Metric]) -> Result<Vec<usize>> {
    let mut all = Vec::new();
    for named in at.one_or_many() {
        let name = named.text()?.unwrap_or_default();
        let is_part = |index: &usize| metrics[*index].part.as_ref().is_some_and(|part| part.whole == name);
        let parts: Vec<usize> = (0..metrics.len()).filter(is_part).collect();
        all.extend(if parts.is_empty() { vec![super::screen::metric(&named, metrics)?] } else { parts });
    }
    Ok(all)
}
