//! Reading `window.screen`: what a class sees.

use super::metrics::Metric;
use crate::base::{Error, Result, words};
use crate::formats::yaml::At;
use crate::world::{Blueprint, Setting};

const KINDS: [&str; 6] = ["text", "slider", "switch", "button", "readout", "plot"];

/// One thing on a class's screen.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScreenItem {
    /// Its place in the scenario's list.
    pub index: usize,
    /// What it is called, if not by the name of what it shows.
    pub label: Option<String>,
    /// What it is.
    pub part: ScreenPart,
}

/// What a [`ScreenItem`] shows or does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ScreenPart {
    /// Instructions.
    Text(String),
    /// A slider or a switch, for the parameter with this path. A slider may have ends of its own.
    Param(String, [Option<f64>; 2]),
    /// A slider for how many of a species there are at the start, with its ends.
    Count(usize, [Option<f64>; 2]),
    /// It calls this function of the rules.
    Button(String),
    /// The value of a metric, by its place in the model.
    Readout(usize),
    /// Metrics over time.
    Plot(Vec<usize>),
}

/// An item that names what the model lacks is left out with a warning, since it cannot spoil a run.
pub fn resolve(at: &At<'_>, blueprint: &Blueprint, metrics: &[Metric]) -> Result<Vec<ScreenItem>> {
    let mut items = Vec::new();
    for (index, item) in at.one_or_many().iter().enumerate() {
        let given: Vec<At<'_>> = KINDS.iter().map(|kind| item.key(kind)).filter(At::is_present).collect();
        let [of] = given[..] else {
            return Err(
                item.error(format!("an item of the screen has one of {}", words::quoted_list(&KINDS)))
            );
        };
        let min = item.key("min").number()?;
        let max = item.key("max").number_that(|max| max > min.unwrap_or(f64::MIN), "more than `min`")?;
        match part(&of, [min, max], blueprint, metrics) {
            Ok(part) => items.push(ScreenItem { index, label: item.key("label").label()?, part }),
            Err(error) => of.warn(error.note("the screen is shown without it")),
        }
    }
    Ok(items)
}

fn part(
    at: &At<'_>,
    ends: [Option<f64>; 2],
    blueprint: &Blueprint,
    metrics: &[Metric],
) -> Result<ScreenPart> {
    let text = || at.label().map(Option::unwrap_or_default);
    Ok(match at.name {
        "text" => ScreenPart::Text(text()?),
        "readout" => ScreenPart::Readout(metric(at, metrics)?),
        "plot" => ScreenPart::Plot(super::by_choice::metrics_named(at, metrics)?),
        "button" => {
            blueprint.function_named(&text()?)?;
            ScreenPart::Button(text()?)
        }
        _ => match text()?.strip_prefix("species.").and_then(|rest| rest.strip_suffix(".count")) {
            Some(species) => ScreenPart::Count(super::species_named(species, blueprint)?, ends),
            None => ScreenPart::Param(Setting::named(blueprint, &text()?)?.path(blueprint), ends),
        },
    })
}

pub fn metric(at: &At<'_>, metrics: &[Metric]) -> Result<usize> {
    let (name, names) = (at.text()?.unwrap_or_default(), metrics.iter().map(|metric| &metric.name));
    let unknown =
        || at.locate(Error::new(format!("there is no metric `{name}`")).suggest(name, names.clone()));
    names.clone().position(|known| known == name).ok_or_else(unknown)
}
