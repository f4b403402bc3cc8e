//! Reading `metrics` and `stop`.

use std::sync::Arc;

use super::condition::{Condition, Test, Typed};
use super::{allele_metrics, by_choice, calendar, function, histogram, regions, spec};
use crate::base::{Error, Result, Site, Value};
use crate::formats::dates::Moment;
use crate::formats::yaml::At;
use crate::graph::NetworkMeasure;
use crate::query::{Comparison, Extreme, Members};
use crate::schema::FieldType;
use crate::world::{AlleleSurvey, Blueprint, Calendar};

pub struct Metric {
    pub name: String,
    pub naming: crate::schema::Naming,
    pub measure: Measure,
    pub site: Option<Site>,
    pub part: Option<by_choice::Part>,
}

#[derive(Clone)]
pub enum Measure {
    /// A statistic of the members that pass the filter.
    Of {
        members: Members,
        filter: Condition,
        statistic: Statistic,
    },
    /// The same for a statistic of their alleles.
    Alleles {
        members: Members,
        filter: Condition,
        survey: AlleleSurvey,
    },
    /// How many of them have an attribute between two of the edges of a histogram.
    Bin {
        members: Members,
        filter: Condition,
        attribute: usize,
        edges: Arc<[f64]>,
        bin: usize,
    },
    Network(usize, NetworkMeasure),
    /// A field of the world's state.
    State(usize),
    /// A function of the rules script.
    Call(usize),
}

impl Measure {
    /// The same, of those who pass another filter.
    pub fn with_filter(&self, other: Condition) -> Self {
        let mut narrowed = self.clone();
        if let Self::Of { filter, .. } | Self::Alleles { filter, .. } | Self::Bin { filter, .. } =
            &mut narrowed
        {
            *filter = other;
        }
        narrowed
    }
}

/// Each but the count names an attribute.
#[derive(Clone, Copy)]
pub enum Statistic {
    Count,
    Sum(usize),
    Mean(usize),
    Extreme(usize, Extreme),
    Quantile(usize, f64),
    Variance(usize),
}

/// A reason to end the run. A subject past the last metric stands for the tick.
pub struct Stop {
    pub condition: Condition,
    pub text: String,
}

const KINDS: [&str; 16] = [
    "count",
    "sum",
    "mean",
    "min",
    "max",
    "quantile",
    "variance",
    "histogram",
    "network",
    "frequency",
    "heterozygosity",
    "expected_heterozygosity",
    "inbreeding",
    "fst",
    "state",
    "call",
];

/// Each species' head count, then the scenario's own.
pub fn resolve(spec: &spec::Scenario, at: &At<'_>, blueprint: &Blueprint) -> Result<Vec<Metric>> {
    let head_count = |(kind, species): (usize, &crate::schema::Species)| Metric {
        name: species.name.clone(),
        naming: species.naming.clone(),
        measure: Measure::Of {
            members: Members::Agents(kind),
            filter: Condition::All(Vec::new()),
            statistic: Statistic::Count,
        },
        site: None,
        part: None,
    };
    let mut metrics: Vec<Metric> = blueprint.species.iter().enumerate().map(head_count).collect();
    for name in spec.metrics.iter().flat_map(|metrics| metrics.keys()) {
        let at = at.key(name);
        let is_time = name == "tick" || name == "date" && blueprint.calendar.is_some();
        if is_time || blueprint.species_named(name).is_some() {
            let error = Error::new(format!("there is a metric called `{name}` already"))
                .at(at.key_site())
                .with_hint("choose another name");
            return Err(error.note("`tick` and each species' head count are always measured"));
        }
        let metric = Metric {
            name: name.clone(),
            naming: super::naming(&at, Default::default())?,
            measure: measure(&at, blueprint)?,
            site: Some(at.key_site()),
            part: None,
        };
        metrics.extend(
            by_choice::split(&at.key("by"), metric, blueprint)?.into_iter().flat_map(histogram::split),
        );
    }
    by_choice::require_distinct_names(&metrics).map(|()| metrics)
}

fn measure(at: &At<'_>, blueprint: &Blueprint) -> Result<Measure> {
    let given: Vec<At<'_>> = KINDS.iter().map(|kind| at.key(kind)).filter(At::is_present).collect();
    let [of] = given[..] else {
        return Err(at.error(format!("a metric has one of {}", crate::base::words::quoted_list(&KINDS))));
    };
    let has_members = !["network", "state", "call"].contains(&of.name);
    let options = [
        ("share", of.name == "quantile"),
        ("bins", of.name == "histogram"),
        ("where", has_members),
        ("in", has_members),
    ];
    for (key, fits) in options {
        if at.key(key).is_present() && !fits {
            return Err(at.key(key).error(format!("`{key}` does not go with `{}`", of.name)));
        }
    }
    allele_metrics::check_keys(at, &of)?;
    if let Some((kind, survey)) = allele_metrics::read(at, &of, blueprint)? {
        let members = Members::Agents(kind);
        return Ok(Measure::Alleles { members, filter: filter(at, members, blueprint)?, survey });
    }
    let subject = of.text()?.unwrap_or_default();
    let (members, statistic) = match of.name {
        "call" => {
            return function(&of, &blueprint.rules).map(|function| Measure::Call(function.unwrap_or(0)));
        }
        "network" => return network_measure(subject, blueprint).map_err(|error| of.locate(error)),
        "state" => return state(&of, subject, blueprint),
        "histogram" => return first_bin(at, &of, subject, blueprint),
        "count" => (counted(subject, blueprint).map_err(|error| of.locate(error))?, Statistic::Count),
        _ => {
            let (members, attribute) = quantity(subject, blueprint).map_err(|error| of.locate(error))?;
            let share =
                at.key("share").number_that(|share| (0.0..=1.0).contains(&share), "a share from 0 to 1")?;
            let statistic = match of.name {
                "sum" => Statistic::Sum(attribute),
                "mean" => Statistic::Mean(attribute),
                "variance" => Statistic::Variance(attribute),
                "min" => Statistic::Extreme(attribute, Extreme::Least),
                "max" => Statistic::Extreme(attribute, Extreme::Greatest),
                _ => Statistic::Quantile(attribute, share.unwrap_or(0.5)),
            };
            (members, statistic)
        }
    };
    Ok(Measure::Of { members, filter: filter(at, members, blueprint)?, statistic })
}

fn first_bin(at: &At<'_>, of: &At<'_>, subject: &str, blueprint: &Blueprint) -> Result<Measure> {
    let (members, attribute) = quantity(subject, blueprint).map_err(|error| of.locate(error))?;
    if !at.key("bins").is_present() {
        return Err(of.error("a histogram needs `bins`").note("as in bins: { from: 0, to: 100, count: 10 }"));
    }
    let edges = histogram::edges(&at.key("bins"))?;
    Ok(Measure::Bin { members, filter: filter(at, members, blueprint)?, attribute, edges, bin: 0 })
}

fn filter(at: &At<'_>, members: Members, blueprint: &Blueprint) -> Result<Condition> {
    let filter = |at: &At<'_>| condition(at, &mut |typed| test_of_members(typed, members, blueprint));
    let filters = at.key("where").one_or_many().iter().map(filter).collect::<Result<Vec<_>>>()?;
    let within = regions::metric_condition(&at.key("in"), members, blueprint)?;
    Ok(Condition::All(within.into_iter().chain(filters).collect()))
}

fn test_of_members(typed: Typed<'_>, members: Members, blueprint: &Blueprint) -> Result<Test> {
    let subject = attribute(typed.name, members, blueprint)?;
    let held =
        members.accessor(&blueprint.catalog.attributes[subject], &blueprint.catalog.numbered_kinds).kind();
    let value =
        if held == Some(FieldType::Text) { Value::Text(typed.value.into()) } else { typed.plain_value() };
    if held == Some(FieldType::Number) && attribute(typed.value, members, blueprint).is_ok() {
        return Err(Error::new(format!(
            "`{}` can be compared with a number, but not with `{}`",
            typed.name, typed.value
        ))
        .note("to compare one field with another, `call` a function of the rules"));
    }
    let is_equality = [Comparison::EQUAL, Comparison::UNEQUAL].contains(&typed.comparison);
    let value = match members.kind(&blueprint.catalog.numbered_kinds) {
        Some(kind) => blueprint.compared_choice(kind, subject, is_equality, value)?,
        None => value,
    };
    let test = Test { subject, comparison: typed.comparison, value, site: None };
    check_choices(&test, members, blueprint).map(|()| test)
}

/// Refuses a test of a gene against text that no member can hold.
fn check_choices(condition: &Test, members: Members, blueprint: &Blueprint) -> Result<()> {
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

/// Reads `NETWORK.MEASURE`.
fn network_measure(subject: &str, blueprint: &Blueprint) -> Result<Measure> {
    let (network, measure) = subject.rsplit_once('.').ok_or_else(|| {
        Error::new("this names no measure").note("write NETWORK.MEASURE, as in friends.clustering")
    })?;
    Ok(Measure::Network(blueprint.require_network(network)?, NetworkMeasure::named(measure)?))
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
    let names = names.chain(blueprint.networks.iter().map(|network| &network.name));
    let found = blueprint.catalog.kinds.get_index_of(name).filter(|_| !name.is_empty());
    found
        .map(Members::Agents)
        .or(blueprint.network_named(name).map(Members::Links))
        .ok_or_else(|| Error::new(format!("there is no species or tag `{name}`")).suggest(name, names))
}

fn counted(name: &str, blueprint: &Blueprint) -> Result<Members> {
    kind(name, blueprint).or_else(|error| match name {
        "cells" => Ok(Members::Cells),
        _ if blueprint.layer_named(name).is_some() => Err(Error::new(error.message())
            .note(format!("it is a layer: to count its cells, write {{ count: cells, where: {name} > 0 }}"))),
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
        let owner = blueprint.species.iter().find(|species| species.layout.field(name).is_some());
        match owner {
            _ if members != Members::Cells => error,
            Some(owner) => {
                Error::new(error.message()).with_hint(format!("did you mean `{}.{name}`?", owner.name))
            }
            None if blueprint.species_named(name).is_some() => Error::new(error.message())
                .note(format!("it is a species: write {name}.FIELD, or for its number, {{ count: {name} }}")),
            None => error.note("a field is written SPECIES.FIELD, as in sheep.energy"),
        }
    };
    Ok((members, attribute(name, members, blueprint).map_err(advised)?))
}

fn attribute(name: &str, members: Members, blueprint: &Blueprint) -> Result<usize> {
    let (attributes, kinds) = (&blueprint.catalog.attributes, &blueprint.catalog.numbered_kinds);
    let found = attributes
        .get_full(name)
        .filter(|(.., attribute)| members.accessor(attribute, kinds).kind().is_some());
    found.map(|(index, ..)| index).ok_or_else(|| members.no_attribute(name, blueprint, kinds))
}

fn condition(at: &At<'_>, resolve: &mut dyn FnMut(Typed<'_>) -> Result<Test>) -> Result<Condition> {
    let text = at.text().map_err(|_| at.wrong("a test, such as `energy > 5`"))?.unwrap_or_default();
    let mut placed = |typed: Typed<'_>| Ok(Test { site: Some(at.site()), ..resolve(typed)? });
    Condition::parse(text, &mut placed).map_err(|error| error.at(at.site()))
}

pub fn stop_conditions(at: &At<'_>, metrics: &[Metric], dates: Option<Calendar>) -> Result<Vec<Stop>> {
    let names = || metrics.iter().map(|metric| metric.name.as_str()).chain(["tick"]);
    let mut test = |typed: Typed<'_>| {
        let (name, value) = match typed.name {
            "date" if names().all(|name| name != "date") => {
                ("tick", Value::Number(calendar::tick_in_test(typed, dates)?))
            }
            name => (name, typed.plain_value()),
        };
        let subject = names()
            .position(|known| known == name)
            .ok_or_else(|| Error::new(format!("there is no metric `{name}`")).suggest(name, names()))?;
        if value.number().is_none() {
            let advice = match value {
                Value::Boolean(_) => "as a metric, true is 1 and false is 0",
                _ => "to compare two metrics, add one that is their difference, with `call`",
            };
            return Err(Error::new("a stop condition compares one metric with a number").note(advice));
        }
        Ok(Test { subject, comparison: typed.comparison, value, site: None })
    };
    let stop = |at: &At<'_>| {
        let condition = match at.text().ok().flatten().filter(|text| Moment::readings(text) != [None; 2]) {
            Some(date) => {
                Condition::parse(&format!("date >= '{date}'"), &mut test).map_err(|error| at.locate(error))?
            }
            None => condition(at, &mut test)?,
        };
        Ok(Stop { condition, text: at.text()?.unwrap_or_default().to_owned() })
    };
    at.one_or_many().iter().map(stop).collect()
}
