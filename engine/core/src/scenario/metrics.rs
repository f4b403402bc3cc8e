//! Reading `metrics` and `stop`.

use super::{function, spec};
use crate::base::{Error, Result, Site, Value};
use crate::formats::yaml::At;
use crate::query::{Comparison, Extreme, Members};
use crate::world::Blueprint;

pub struct Metric {
    pub name: String,
    pub measure: Measure,
    pub site: Option<Site>,
}

pub enum Measure {
    /// A statistic of the members that pass every filter.
    Of { members: Members, filters: Vec<Condition>, statistic: Statistic },
    /// A field of the world's state.
    State(usize),
    /// A function of the rules script.
    Call(usize),
}

/// Each but the count names an attribute.
#[derive(Clone, Copy)]
pub enum Statistic {
    Count,
    Sum(usize),
    Mean(usize),
    Extreme(usize, Extreme),
    Quantile(usize, f64),
}

/// A test such as `energy > 5`.
#[derive(Clone)]
pub struct Condition {
    /// An attribute, or in a stop condition, a metric.
    pub subject: usize,
    pub comparison: Comparison,
    pub value: Value,
    pub text: String,
}

const KINDS: [&str; 8] = ["count", "sum", "mean", "min", "max", "quantile", "state", "call"];

/// Each species' head count, then the scenario's own.
pub fn resolve(spec: &spec::Scenario, at: &At<'_>, blueprint: &Blueprint) -> Result<Vec<Metric>> {
    let head_count = |(kind, species): (usize, &crate::schema::Species)| Metric {
        name: species.name.clone(),
        measure: Measure::Of {
            members: Members::Agents(kind),
            filters: Vec::new(),
            statistic: Statistic::Count,
        },
        site: None,
    };
    let mut metrics: Vec<Metric> = blueprint.species.iter().enumerate().map(head_count).collect();
    for name in spec.metrics.iter().flat_map(|metrics| metrics.keys()) {
        let at = at.key(name);
        if name == "tick" || blueprint.species_named(name).is_some() {
            let error = Error::new(format!("there is a metric called `{name}` already"))
                .at(at.key_site())
                .with_hint("choose another name");
            return Err(error.note("`tick` and each species' head count are always measured"));
        }
        metrics.push(Metric {
            name: name.clone(),
            measure: measure(&at, blueprint)?,
            site: Some(at.key_site()),
        });
    }
    Ok(metrics)
}

fn measure(at: &At<'_>, blueprint: &Blueprint) -> Result<Measure> {
    let given: Vec<At<'_>> = KINDS.iter().map(|kind| at.key(kind)).filter(At::is_present).collect();
    let [of] = given[..] else {
        return Err(at.error(format!("a metric has one of {}", crate::base::words::quoted_list(&KINDS))));
    };
    for (key, fits) in [("share", of.name == "quantile"), ("where", !["state", "call"].contains(&of.name))] {
        if at.key(key).is_present() && !fits {
            return Err(at.key(key).error(format!("`{key}` does not go with `{}`", of.name)));
        }
    }
    let subject = of.text()?.unwrap_or_default();
    let (members, statistic) = match of.name {
        "call" => {
            return function(&of, &blueprint.rules).map(|function| Measure::Call(function.unwrap_or(0)));
        }
        "state" => return state(&of, subject, blueprint),
        "count" => (counted(subject, blueprint).map_err(|error| of.locate(error))?, Statistic::Count),
        _ => {
            let (members, attribute) = quantity(subject, blueprint).map_err(|error| of.locate(error))?;
            let share =
                at.key("share").number_that(|share| (0.0..=1.0).contains(&share), "a share from 0 to 1")?;
            let statistic = match of.name {
                "sum" => Statistic::Sum(attribute),
                "mean" => Statistic::Mean(attribute),
                "min" => Statistic::Extreme(attribute, Extreme::Least),
                "max" => Statistic::Extreme(attribute, Extreme::Greatest),
                _ => Statistic::Quantile(attribute, share.unwrap_or(0.5)),
            };
            (members, statistic)
        }
    };
    let filter = |test: &At<'_>| {
        let condition = condition(test, |name| attribute(name, members, blueprint))?;
        check_choices(&condition, members, blueprint).map_err(|error| test.locate(error)).map(|()| condition)
    };
    let filters = at.key("where").one_or_many().iter().map(filter).collect::<Result<_>>()?;
    Ok(Measure::Of { members, filters, statistic })
}

/// Refuses a test of a gene against text that no member can hold.
fn check_choices(condition: &Condition, members: Members, blueprint: &Blueprint) -> Result<()> {
    let catalog = &blueprint.catalog;
    let (Members::Agents(kind), Value::Text(_), Some((name, _))) =
        (members, &condition.value, catalog.attributes.get_index(condition.subject))
    else {
        return Ok(());
    };
    let fields = catalog.kinds[kind]
        .species()
        .iter()
        .filter_map(|&species| blueprint.species[species].layout.field(name));
    let verdicts = fields
        .map(|field| field.gene.as_ref().map_or(Ok(()), |gene| gene.check_form(name, &condition.value)));
    verdicts.reduce(Result::or).unwrap_or(Ok(()))
}

fn state(at: &At<'_>, name: &str, blueprint: &Blueprint) -> Result<Measure> {
    let layout = &blueprint.rules.layout;
    match layout.position(name) {
        Some(index) if layout.fields[index].kind.is_numeric() => Ok(Measure::State(index)),
        Some(_) => Err(at.error(format!("`{name}` does not hold a number"))),
        None => Err(at.error(format!("`world.state` has no field `{name}`")).suggest(name, layout.names())),
    }
}

fn kind(name: &str, blueprint: &Blueprint) -> Result<Members> {
    let names = blueprint.catalog.kinds.keys().filter(|name| !name.is_empty());
    let found = blueprint.catalog.kinds.get_index_of(name).filter(|_| !name.is_empty());
    found
        .map(Members::Agents)
        .ok_or_else(|| Error::new(format!("there is no species or tag `{name}`")).suggest(name, names))
}

fn counted(name: &str, blueprint: &Blueprint) -> Result<Members> {
    kind(name, blueprint).or_else(|error| match name {
        "cells" => Ok(Members::Cells),
        _ if blueprint.layer_named(name).is_some() => {
            Err(error.note(format!("to count cells, write {{ count: cells, where: {name} > 0 }}")))
        }
        _ => Err(error),
    })
}

/// Reads `LAYER` or `KIND.FIELD`.
fn quantity(subject: &str, blueprint: &Blueprint) -> Result<(Members, usize)> {
    let (members, name) = match subject.rsplit_once('.') {
        Some((owner, field)) if blueprint.layer_named(subject).is_none() => (kind(owner, blueprint)?, field),
        _ => (Members::Cells, subject),
    };
    let advised = |error: Error| {
        if members == Members::Cells {
            error.note("a field is written SPECIES.FIELD, as in sheep.energy")
        } else {
            error
        }
    };
    Ok((members, attribute(name, members, blueprint).map_err(advised)?))
}

fn attribute(name: &str, members: Members, blueprint: &Blueprint) -> Result<usize> {
    let catalog = &blueprint.catalog;
    let kind = match members {
        Members::Agents(kind) => Some(&catalog.kinds[kind]),
        Members::Cells => None,
    };
    let found = catalog
        .attributes
        .get_full(name)
        .filter(|(_, _, attribute)| attribute.accessor(kind).kind().is_some());
    found.map(|(index, ..)| index).ok_or_else(|| blueprint.no_attribute(name, kind))
}

fn condition(at: &At<'_>, subject: impl Fn(&str) -> Result<usize>) -> Result<Condition> {
    let text = at.text()?.unwrap_or_default();
    let split = |&(sign, comparison): &(&str, Comparison)| {
        text.split_once(sign).map(|(name, value)| (name.trim(), comparison, value.trim()))
    };
    let (name, comparison, value) =
        Comparison::NAMED.iter().filter_map(split).min_by_key(|parts| parts.0.len()).ok_or_else(|| {
            at.error(format!("`{text}` is not a test"))
                .note("write a name, one of == ~= < <= > >=, and a value, as in `energy > 5`")
        })?;
    let value = match (value.parse::<f64>(), value.parse::<bool>()) {
        (Ok(number), _) if number.is_finite() => Value::Number(number),
        (_, Ok(truth)) => Value::Boolean(truth),
        _ if !value.starts_with(['"', '\'']) && value.contains([' ', '<', '>', '=', '&', '|', ',']) => {
            return Err(at.error(format!("`{text}` is not a single test")).note(
                "write several as a list, such as [age > 5, health == sick]; put text with spaces in quotes",
            ));
        }
        _ => Value::Text(value.trim_matches(['"', '\'']).into()),
    };
    Ok(Condition {
        subject: subject(name).map_err(|error| at.locate(error))?,
        comparison,
        value,
        text: text.to_owned(),
    })
}

/// A subject past the last metric stands for the tick.
pub fn stop_conditions(at: &At<'_>, metrics: &[Metric]) -> Result<Vec<Condition>> {
    let names = || metrics.iter().map(|metric| metric.name.as_str()).chain(["tick"]);
    let metric = |name: &str| {
        names()
            .position(|known| known == name)
            .ok_or_else(|| Error::new(format!("there is no metric `{name}`")).suggest(name, names()))
    };
    let read = |test: &At<'_>| match condition(test, metric)? {
        condition if condition.value.number().is_some() => Ok(condition),
        _ => Err(test
            .error("a stop condition compares one metric with a number")
            .note("for any of several, write a list: [wolf == 0, sheep == 0]")),
    };
    at.one_or_many().iter().map(read).collect()
}
