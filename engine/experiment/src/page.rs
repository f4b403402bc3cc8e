//! An experiment as a web page, with a control for each value that it varies.

use std::path::Path;

use faunarium_base::{Error, Result, Source, words};
use faunarium_core::model::Model;
use faunarium_core::{BEHAVIOR, Options, Session};
use faunarium_render::{Choice, Page, PageOptions};

use crate::design::Design;
use crate::plan::Plan;
use crate::results::{Folder, history};

/// More would leave each too few frames.
const MOST_RUNS: u64 = 64;
/// Replicates are added only while the page has no more runs than this.
const MOST_WITH_REPLICATES: u64 = 24;
const MOST_REPLICATES: u64 = 3;
/// For runs that go on until they stop.
const MOST_TICKS: u64 = 100_000;

/// Makes some of an experiment's runs again, spread over its settings, and records them on a page.
///
/// `path` is as [`Plan::open`] takes it. `ticks` replaces the experiment's. `tell` gets how many runs are done,
/// and how many there will be.
pub fn page(
    path: &Path,
    ticks: Option<u64>,
    options: &Options,
    page_options: &PageOptions,
    tell: &mut dyn FnMut(u64, u64),
) -> Result<Page> {
    let (plan, folder) = (Plan::open(path, options)?, Folder::new(path));
    if folder.has_plan() && plan.design.is_in_rounds() {
        history::draw_rounds(&plan, &folder)?;
    }
    let (runs, replicates) = chosen_runs(&plan.design);
    let options = options.clone().history(0).on_print(|_| {});
    let mut page = None;
    let mut failures = Vec::new();
    for (&run, done) in runs.iter().zip(0..) {
        tell(done, runs.len() as u64);
        let outcome = plan.session(run, &options).and_then(|mut session| {
            let page = page.get_or_insert_with(|| Page::new(&mut session, runs.len(), page_options.clone()));
            let last = session.tick().saturating_add(ticks.or(plan.design.ticks).unwrap_or(MOST_TICKS));
            let choices = choices(&plan, run, &session, replicates);
            page.record(&mut session, last, &choices, &mut |_| {})
        });
        failures.extend(outcome.err().map(|error| (run, error)));
    }
    let Some(mut page) = page.filter(|_| failures.len() < runs.len()) else {
        return Err(failures.pop().map_or_else(|| Error::new("it has no runs"), |(_, error)| error));
    };

    page.title.clone_from(&plan.name);
    page.readme = own_readme(path).or(page.readme);
    page.notes = notes(&plan, runs.len() as u64, &failures);
    Ok(page)
}

/// One beside the experiment's file, or among its results, speaks of the experiment and not only of its model.
fn own_readme(path: &Path) -> Option<String> {
    let folder = if path.is_dir() { path } else { path.parent()? };
    Some(Source::decode("", &std::fs::read(folder.join("README.md")).ok()?).text)
}

fn notes(plan: &Plan, recorded: u64, failures: &[(u64, Error)]) -> Vec<String> {
    let [recorded_runs, all] = [recorded, plan.runs].map(words::grouped);
    let notes = [
        (recorded < plan.runs)
            .then(|| format!("This page holds {recorded_runs} of the experiment's {all} runs.")),
        (plan.behavior != BEHAVIOR)
            .then(|| "Its runs differ from the tables, which an earlier Faunarium made.".into()),
        failures.first().map(|(run, error)| {
            let place = error.location().map(|(file, line)| format!(", in {file}, line {line}"));
            let count = words::counted(failures.len() as u64, "run");
            format!("{count} failed. Run {}{}: {}", run + 1, place.unwrap_or_default(), error.message())
        }),
    ];
    notes.into_iter().flatten().collect()
}

/// With how many replicates of each setting there are among them.
fn chosen_runs(design: &Design) -> (Vec<u64>, u64) {
    // Of a fit, the last round that is known is the nearest to its answer.
    let rows = design.sample_rows() / design.rounds();
    let known = (0..design.rounds()).rev().find(|round| design.is_drawn(round * design.runs_a_round()));
    let counts: Vec<u64> = design.factors.iter().map(|factor| factor.levels.count()).chain([rows]).collect();

    let mut kept: Vec<u64> = counts.iter().map(|&count| count.min(MOST_RUNS)).collect();
    while kept.iter().fold(1_u64, |all, &count| all.saturating_mul(count)) > MOST_RUNS {
        kept.iter_mut().max().into_iter().for_each(|most| *most -= 1);
    }
    let mut settings = vec![0];
    for (&count, &kept) in counts.iter().zip(&kept) {
        let levels = (0..kept).map(|step| (step * (count - 1) + (kept - 1) / 2) / (kept - 1).max(1));
        settings = settings
            .iter()
            .flat_map(|earlier| levels.clone().map(move |level| earlier * count + level))
            .collect();
    }
    let replicates =
        (MOST_WITH_REPLICATES / settings.len() as u64).clamp(1, design.replicates.min(MOST_REPLICATES));
    let first = known.unwrap_or(0) * rows;
    let of_replicate =
        |replicate| settings.iter().map(move |setting| first + setting + replicate * design.settings());
    ((0..replicates).flat_map(of_replicate).collect(), replicates)
}

fn choices(plan: &Plan, run: u64, session: &Session, replicates: u64) -> Vec<Choice> {
    let model = session.model();
    let varied =
        plan.values(run).into_iter().map(|(path, value)| Choice { label: label(&model, path), value });
    let replicate = Choice { label: "replicate".into(), value: (plan.design.place(run).1 + 1).into() };
    varied.chain((replicates > 1).then_some(replicate)).collect()
}

/// `species.sheep.params.meal` is "sheep: meal", in the model's own labels.
fn label(model: &Model, path: &str) -> String {
    let param = model.all_params().find(|param| param.path == path).map(|param| match &param.unit {
        Some(unit) => format!("{} ({unit})", param.label),
        None => param.label.clone(),
    });
    let parts: Vec<&str> = path.split('.').collect();
    let own = param.unwrap_or_else(|| parts[parts.len() - 1].replace('_', " "));
    match parts[..] {
        ["species", name, _, ..] => {
            format!(
                "{}: {own}",
                model.species_named(name).map_or(name, |species| &model.species[species].label)
            )
        }
        ["layers", name, _, ..] => format!("{name}: {own}"),
        _ => own,
    }
}
