//! An experiment joined with its model: all that is needed to make any of its runs, anywhere.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::design::{Design, Sample};
use super::file::{self, Experiment};
use super::{Folder, unreadable};
use crate::base::{Error, Result, Site, Source};
use crate::scenario::{self, Bundle, Library, CompiledModel, Request, Loader, flow, parse_value};
use crate::session::{BEHAVIOUR, Snapshot, is_save};
use crate::{Command, Options, Session};

/// The format of a results folder.
pub const FORMAT: u32 = 1;
/// It is written out as `manifest.json`.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    pub faunarium: String,
    /// The engine's behaviour version. Within one, a run repeats exactly.
    pub behavior: u32,
    /// Stands for everything that decides the results.
    pub id: String,
    pub name: String,
    pub scenario: String,
    pub runs: u64,
    pub first_seed: u64,
    pub design: Design,
    pub metrics: Vec<String>,
    pub files: Vec<(Request, Source)>,
    /// The checksum of the saved run that every run starts from, if there is one.
    pub start: Option<String>,
    /// Where that is.
    #[serde(skip)]
    pub start_path: PathBuf,
}

pub(super) fn checksum(path: &Path) -> Result<String> {
    std::fs::read(path)
        .map(|bytes| format!("{:016x}", xxh3_64(&bytes)))
        .map_err(|error| unreadable(path, error))
}

impl Plan {
    /// `path` is an experiment's file, a folder that holds `experiment.yaml`, or a folder of results.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        if Folder::new(path).has_plan() {
            return Folder::new(path).plan();
        }
        let path = if path.is_dir() { path.join("experiment.yaml") } else { path.to_owned() };
        let bytes = std::fs::read(&path).map_err(|error| {
            unreadable(&path, error.kind()).note("name an experiment's YAML file, or a folder of results")
        })?;
        let (folder, limits) = (path.parent().unwrap_or(Path::new("")), options.for_scripts()?.limits);
        let experiment = file::read(Source::decode(path.display().to_string(), &bytes), folder, &limits)?;
        let beside = folder.join(&experiment.scenario);
        let (scenario, site) = (
            if beside.exists() { beside } else { experiment.scenario.clone().into() },
            experiment.scenario_site.clone(),
        );
        if is_save(&scenario) {
            return Self::from_save(experiment, &scenario, options);
        }
        let mut library = Library::locate(&scenario, limits).map_err(|error| error.at(site))?;
        Self::from_scenario(experiment, Bundle::new(), Some(&mut library), options)
    }

    /// An experiment's text, for a model that is open. Its `scenario` is only a label.
    pub fn of_snapshot(text: &str, snapshot: &Snapshot, options: &Options) -> Result<Self> {
        let mut experiment = file::read(
            Source::decode("experiment.yaml", text.as_bytes()),
            Path::new(""),
            &options.for_scripts()?.limits,
        )?;
        experiment.design.set.splice(..0, snapshot.0.overrides.iter().cloned());
        Self::from_scenario(experiment, snapshot.0.bundle.clone(), None, options)
    }

    /// Loads the model with each value that could be refused, so that no mistake waits for its run.
    fn from_scenario(
        mut experiment: Experiment,
        mut bundle: Bundle,
        mut library: Option<&mut Library>,
        options: &Options,
    ) -> Result<Self> {
        let (scripts, design, mut metrics) =
            (options.clone().on_print(|_| {}).for_scripts()?, &experiment.design, Vec::new());
        let mut load = |values: &[Json]| -> Result<CompiledModel> {
            let overrides = assignments(design, values);
            let model =
                scenario::load(Loader::of(bundle.clone(), library.as_deref_mut()), &overrides, &scripts)
                    .map_err(|error| blamed(error, &experiment))?;
            bundle.extend(model.version.bundle.clone());
            let new: Vec<String> = model
                .metrics
                .iter()
                .map(|metric| metric.name.clone())
                .filter(|name| !metrics.contains(name))
                .collect();
            metrics.extend(new);
            Ok(model)
        };
        let first = design.values(0);
        let model = load(&first)?;
        for (index, values) in design.telling_values().into_iter().enumerate() {
            for value in values.into_iter().filter(|value| *value != first[index]) {
                load(&[&first[..index], &[value], &first[index + 1..]].concat())?;
            }
        }
        let design = &mut experiment.design;
        design.ticks = design.ticks.or(model.usual_ticks());
        design.seed = model.seed.filter(|_| !experiment.has_seed).unwrap_or(design.seed);
        Ok(Self::new(experiment, &model.name, metrics, bundle, None))
    }

    fn from_save(mut experiment: Experiment, path: &Path, options: &Options) -> Result<Self> {
        let session = Session::open(path, &options.clone().history(0).on_print(|_| {}))?;
        let (design, world) = (&experiment.design, session.world());
        let varied = design.paths().into_iter().zip(design.telling_values()).flat_map(|(path, values)| {
            values.into_iter().map(move |value| format!("{path}={}", flow(&value)))
        });
        for assignment in design.set.iter().cloned().chain(varied) {
            let (path, value) = assignment.split_once('=').unwrap_or_default();
            let tried = parse_value(value, &world.blueprint.limits)
                .and_then(|value| (*world.settings).clone().set(&world.blueprint, path, value));
            let site = experiment.sites.iter().find(|(known, _)| known == path).map(|(_, site)| site.clone());
            tried.map_err(|error| {
                error.at(site).note("from a saved run, only parameters and layers' rates can be changed")
            })?;
        }
        experiment.design.ticks = design.ticks.or(session.usual_ticks());
        let plan = Self::new(
            experiment,
            session.name(),
            session.metric_names(),
            Bundle::new(),
            Some(checksum(path)?),
        );
        Ok(Self { start_path: path.to_owned(), ..plan })
    }

    fn new(
        experiment: Experiment,
        model_name: &str,
        metrics: Vec<String>,
        bundle: Bundle,
        start: Option<String>,
    ) -> Self {
        let Experiment { name, scenario, design, .. } = experiment;
        let plan = Self {
            format: FORMAT,
            faunarium: env!("CARGO_PKG_VERSION").into(),
            behavior: BEHAVIOUR,
            id: String::new(),
            name: name.unwrap_or(model_name.to_owned()),
            scenario,
            runs: design.runs(),
            first_seed: design.seed_of(0),
            design,
            metrics,
            files: bundle.into_iter().collect(),
            start,
            start_path: PathBuf::new(),
        };
        Self { id: plan.identity(), ..plan }
    }

    /// It leaves out the files' names, which depend on where it was run from.
    pub(super) fn identity(&self) -> String {
        let texts: std::collections::BTreeSet<&str> =
            self.files.iter().map(|(_, source)| source.text.as_str()).collect();
        let parts =
            serde_json::to_vec(&(self.behavior, self.runs, &self.design, &self.metrics, texts, &self.start));
        format!("{:016x}", xxh3_64(&parts.unwrap_or_default()))
    }

    /// One run at its start, made afresh as `faunarium run` would make it. Runs are counted from 0.
    pub fn session(&self, run: u64, options: &Options) -> Result<Session> {
        let (overrides, seed) = (
            assignments(&self.design, &self.design.values(self.design.place(run).0)),
            self.design.seed_of(run),
        );
        if self.start.is_none() {
            return self.open_model(&overrides, &options.clone().seed(seed));
        }
        let mut session = self.open_model(&[], options)?;
        let sets = overrides
            .iter()
            .filter_map(|one| one.split_once('='))
            .map(|(path, value)| Command::Set { path: path.into(), value: value.into() });
        sets.chain([Command::Reseed { seed }]).try_for_each(|command| session.command(command).map(drop))?;
        Ok(session)
    }

    pub(super) fn open_model(&self, overrides: &[String], options: &Options) -> Result<Session> {
        match self.start {
            Some(_) => Session::open(&self.start_path, options),
            None => Session::of_bundle(
                self.files.iter().cloned().collect(),
                &overrides.iter().fold(options.clone(), |options, one| options.set(one)),
            ),
        }
    }
}

/// All that a setting sets, as `--set` takes it.
pub(super) fn assignments(design: &Design, values: &[Json]) -> Vec<String> {
    design
        .set
        .iter()
        .cloned()
        .chain(design.paths().into_iter().zip(values).map(|(path, value)| format!("{path}={}", flow(value))))
        .collect()
}

/// Points at the experiment's file, in place of a command line that the user never wrote.
fn blamed(error: Error, experiment: &Experiment) -> Error {
    let is_its = |path: &str| error.quoted().is_some_and(|text| text.starts_with(&format!("--set {path}=")));
    match experiment.sites.iter().find(|(path, _)| is_its(path)) {
        Some((path, site)) => {
            let is_about_the_value = !error.message().starts_with("there is no")
                && !error.message().starts_with("the scenario has no");
            let row = row_at_fault(&error, path, experiment).filter(|_| is_about_the_value);
            let error = error.moved_from("command line", row.unwrap_or(site));
            if is_about_the_value {
                error
            } else {
                error.note("a path is written whole, as in params.rain or species.sheep.params.meal")
            }
        }
        None => error,
    }
}

fn row_at_fault<'a>(error: &Error, path: &str, experiment: &'a Experiment) -> Option<&'a Site> {
    let Some(Sample::Rows { paths, rows }) = &experiment.design.sample else { return None };
    let column = paths.iter().position(|known| known == path)?;
    let is_it = |row: &Vec<Json>| error.quoted() == Some(&format!("--set {path}={}", flow(&row[column])));
    experiment.row_sites.get(rows.iter().position(is_it)?)
}
