//! Reading an experiment's file.
#![expect(dead_code, reason = "some fields are here only to have their names and types checked")]

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::design::{Design, Factor, Levels, Sample, Span};
use crate::fit::keys::{self as fit_keys, FitRequest};
use crate::names::Named;
use crate::output::choice::{self, Output};
use crate::sample_file::{self, SampleFile};
use faunarium_base::{Error, Limits, Result, Site, Source, words};
use faunarium_formats::yaml::{self, At, Content, Document, flow};

const MOST_RUNS: u64 = 1 << 30;
/// The limits of the Sobol sequence in use.
const MOST_SOBOL_POINTS: f64 = 65_536.0;
const MOST_SOBOL_SPANS: usize = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    format: Option<u64>,
    name: Option<IgnoredAny>,
    scenario: Option<String>,
    ticks: Option<u64>,
    seed: Option<u64>,
    replicates: Option<u64>,
    paired: Option<bool>,
    series: Option<u64>,
    set: Option<IgnoredAny>,
    vary: Option<IgnoredAny>,
    sample: Option<SampleKeys>,
    fit: Option<IgnoredAny>,
    output: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SampleKeys {
    latin: Option<u64>,
    sobol: Option<u64>,
    file: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RangeKeys {
    from: Option<f64>,
    to: Option<f64>,
    step: Option<f64>,
    count: Option<u64>,
    whole: Option<bool>,
    log: Option<bool>,
}

pub struct Experiment {
    pub name: Option<String>,
    pub scenario: String,
    pub scenario_site: Site,
    pub has_seed: bool,
    /// It has no `fit` or `output` until the model is open.
    pub design: Design,
    pub fit: Option<FitRequest>,
    pub output: Option<Output<Named>>,
    /// Where each path is written.
    pub sites: Vec<(String, Site)>,
    /// Where each row of a sample's file is.
    pub row_sites: Vec<Site>,
}

/// `folder` is where the files that it names are. The values of `text_paths` are taken as they are spelt.
pub fn read(source: Source, folder: &Path, limits: &Limits, text_paths: &[String]) -> Result<Experiment> {
    let advice = "an experiment has `scenario`, `replicates` and `vary`";
    let root = yaml::parse(&source, limits)?;
    if !matches!(root.content, Content::Map(_)) {
        return Err(Error::new(format!("`{}` is not an experiment", source.name))
            .at(source.line(1))
            .note(advice));
    }
    let document = Document::new(source.clone(), root);
    let at = document.root();
    if at.key("format").parse::<Option<u64>>()?.is_some_and(|format| format != 1) {
        return Err(at
            .key("format")
            .error("this Faunarium reads experiments of format 1")
            .note("a newer format needs a newer Faunarium"));
    }
    let scenario = at
        .key("scenario")
        .text()?
        .ok_or_else(|| Error::new("this file names no `scenario`").at(source.line(1)).note(advice))?;
    let keys: Keys = at.parse()?;
    let positive = |key| {
        at.key(key)
            .number_that(|number| number >= 1.0, "1 or more")
            .map(|number| number.map(|number| number as u64))
    };
    let (mut factors, mut spans, mut sites, mut set) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (path, entry) in at.key("set").entries()? {
        set.push(format!("{path}={}", flow(&value(&entry, text_paths)?)));
        sites.push((path.to_owned(), entry.key_site()));
    }
    for (path, entry) in at.key("vary").entries()? {
        sites.push((path.to_owned(), entry.key_site()));
        match varied(&entry, text_paths)? {
            Varied::Levels(levels) => factors.push(Factor { path: path.to_owned(), levels }),
            Varied::Span(span) => spans.push((span, entry)),
        }
    }
    let mut row_sites = Vec::new();
    let fit = Some(at.key("fit")).filter(|fit| fit.is_present() || fit.is_blank());
    if let Some(fit) = fit.filter(|fit| !fit.is_map()) {
        return Err(fit.wrong("a map, such as { file: counts.csv }"));
    }
    let read_rows = |named: &At<'_>| {
        let SampleFile { paths, heading_site, rows, row_sites: lines } =
            sample_file::read(named, folder, limits, text_paths)?;
        sites.extend(paths.iter().map(|path| (path.clone(), heading_site.clone())));
        row_sites = lines;
        Ok(Sample::Rows { paths, rows })
    };
    let sample = match fit {
        Some(_) if keys.sample.is_none() && !spans.is_empty() => Some(rounds(&at, &factors, spans)?),
        _ => sample(&at.key("sample"), spans, read_rows)?,
    };
    for (index, (path, site)) in sites.iter().enumerate() {
        let objection = match path.as_str() {
            "seed" => "is the experiment's own: write it at the top, and use `replicates` for more seeds",
            "ticks" => {
                "is the experiment's own: write it at the top, and use `series` for the ticks on the way"
            }
            _ if sites[..index].iter().any(|(earlier, _)| earlier == path) => "is given twice",
            _ => continue,
        };
        return Err(Error::new(format!("`{path}` {objection}")).at(site.clone()));
    }
    let design = Design {
        seed: keys.seed.unwrap_or(1),
        replicates: positive("replicates")?.unwrap_or(1),
        paired: keys.paired.unwrap_or(fit.is_none()),
        ticks: keys.ticks,
        series: positive("series")?,
        set,
        factors,
        sample,
        fit: None,
        output: None,
        strata: Default::default(),
        proposals: Default::default(),
    };
    if design.runs() > MOST_RUNS {
        return Err(at
            .key("vary")
            .error(format!("this is more than {} runs", words::grouped(MOST_RUNS)))
            .note("take larger steps, or a `sample`"));
    }
    let fit = fit.map(|fit| fit_keys::read(&fit, folder, design.runs_a_round(), design.is_in_rounds()));
    Ok(Experiment {
        fit: fit.transpose()?,
        output: choice::read(&at.key("output"))?,
        name: at.key("name").label()?,
        scenario: scenario.to_owned(),
        scenario_site: at.key("scenario").site(),
        has_seed: keys.seed.is_some(),
        design,
        sites,
        row_sites,
    })
}

enum Varied {
    Levels(Levels),
    Span(Span),
}

/// `at` bears its path as its name.
fn value(at: &At<'_>, text_paths: &[String]) -> Result<Json> {
    let spelling = text_paths.iter().any(|path| path == at.name).then(|| at.spelling()).flatten();
    spelling.map_or_else(|| at.parse(), |text| Ok(text.into()))
}

fn varied(at: &At<'_>, text_paths: &[String]) -> Result<Varied> {
    if !at.is_map() {
        let values =
            at.one_or_many().iter().map(|item| value(item, text_paths)).collect::<Result<Vec<Json>>>()?;
        if values.is_empty() {
            return Err(at.wrong("a list of values, or a range such as { from: 0, to: 1, step: 0.1 }"));
        }
        return Ok(Varied::Levels(Levels::List(values)));
    }
    let RangeKeys { from: Some(from), to: Some(to), step, count, whole, log } = at.parse()? else {
        return Err(at.error("a range needs `from` and `to`"));
    };
    let (step, count) = match (step, count) {
        (None, None) => {
            at.key("to").number_that(|to| to > from, "more than `from`")?;
            let whole = whole.unwrap_or(at.name.ends_with(".count"));
            let [from, to] = if whole { [from.ceil(), to.floor()] } else { [from, to] };
            let log = log.unwrap_or(false);
            at.key("from").number_that(|from| !log || from > 0.0, "above 0 in a range with `log`")?;
            return Ok(Varied::Span(Span { path: at.name.to_owned(), from, to, whole, log }));
        }
        (Some(step), None) => {
            at.key("step").number_that(
                |step| step != 0.0 && (to - from) / step >= 0.0,
                "a step that leads from `from` to `to`",
            )?;
            (step, (((to - from) / step + 1e-9) as u64).saturating_add(1))
        }
        (None, Some(count)) => {
            at.key("count").number_that(|count| count >= 2.0, "2 or more")?;
            ((to - from) / (count - 1) as f64, count)
        }
        (Some(_), Some(_)) => return Err(at.error("a range has a `step` or a `count`, not both")),
    };
    if log.is_some() {
        return Err(at
            .key("log")
            .error("`log` is for a range that is sampled")
            .with_hint("list the values instead"));
    }
    match whole {
        Some(_) => Err(at
            .key("whole")
            .error("`whole` is for a range that is sampled")
            .with_hint("use a whole `step` instead")),
        None => Ok(Varied::Levels(Levels::Range { from, step, count })),
    }
}

/// `at` is the whole experiment.
fn rounds(at: &At<'_>, factors: &[Factor], spans: Vec<(Span, At<'_>)>) -> Result<Sample> {
    let other_way = "or compare a design of your own with the data, by adding sample: { latin: 1000 }";
    if let Some(factor) = factors.first() {
        let entry = at.key("vary").key(&factor.path);
        return Err(entry
            .error("a fit draws each value from a range, such as { from: 0, to: 1 }")
            .note(format!("give it one, or move it to `set`, {other_way}")));
    }
    let is_repeated = at.key("replicates").number()?.is_some_and(|count| count > 1.0);
    if is_repeated || at.key("paired").parse::<Option<bool>>()? == Some(true) {
        return Err(at
            .key(if is_repeated { "replicates" } else { "paired" })
            .error("each run of a fit has values and a seed of its own")
            .note(format!("remove this and raise the fit's `runs`, {other_way}")));
    }
    let (count, rounds) = fit_keys::rounds(&at.key("fit"))?;
    Ok(Sample::Rounds { count, rounds, spans: spans.into_iter().map(|(span, _)| span).collect() })
}

fn sample(
    at: &At<'_>,
    spans: Vec<(Span, At<'_>)>,
    read_rows: impl FnOnce(&At<'_>) -> Result<Sample>,
) -> Result<Option<Sample>> {
    let kinds = at.entries()?;
    let is_sampled = kinds.iter().any(|(kind, _)| *kind != "file");
    if let Some((_, entry)) = spans.first().filter(|_| !is_sampled) {
        return Err(entry
            .error("this range has no `step` or `count`")
            .note("add one, or draw from it with sample: { latin: 100 } or { sobol: 512 }"));
    }
    let spans: Vec<Span> = spans.into_iter().map(|(span, _)| span).collect();
    let count = |given: &At<'_>, most: f64| {
        given
            .number_that(
                |count| (2.0..=most).contains(&count),
                &format!("from 2 to {}", words::rounded(most)),
            )
            .map(|count| count.unwrap_or(2.0) as u64)
    };
    Ok(Some(match kinds[..] {
        [] => return Ok(None),
        [("file", given)] => return read_rows(&given).map(Some),
        [_] if spans.is_empty() => {
            return Err(at
                .error("there is nothing to sample")
                .note("under `vary`, give a path a range with no step: { from: 0, to: 1 }"));
        }
        [("latin", given)] => Sample::Latin { count: count(&given, 1e7)?, spans },
        [(_, given)] if spans.len() <= MOST_SOBOL_SPANS => {
            Sample::Sobol { count: count(&given, MOST_SOBOL_POINTS)?, spans }
        }
        [_] => return Err(at.error(format!("a Sobol design has at most {MOST_SOBOL_SPANS} ranges"))),
        _ => return Err(at.error("a sample has one of `latin`, `sobol` and `file`")),
    }))
}
