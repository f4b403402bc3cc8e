//! An experiment joined with its model: all that is needed to make any of its runs, anywhere.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_64;

use super::design::{Design, Fit, Sample};
use super::file::{self, Experiment};
use crate::errors::unreadable;
use crate::fit::observation_file::{self, Runs};
use faunarium_base::warnings::as_error;
use faunarium_base::{Error, Result, Site, Source, file_kind};
use faunarium_core::model::{Bundle, FieldType, Model};
use faunarium_core::{BEHAVIOR, Command, Options, Session, Value};
use faunarium_formats::yaml::{self, flow};

/// The latest format of a results folder. One that needs nothing of it is written as format 1.
pub const FORMAT: u32 = 2;
pub const MANIFEST: &str = "manifest.json";
/// In a results folder, the saved run that every run starts from.
pub const START: &str = "start.fauna";

/// An experiment joined with its model: all that is needed to make any of its runs, anywhere.
///
/// Runs, settings and replicates are counted from 0 here, and from 1 in the tables.
// It is written out as the manifest.
#[derive(Serialize, Deserialize)]
pub struct Plan {
    format: u32,
    /// The release that made it.
    pub faunarium: String,
    /// That release's [`BEHAVIOR`]. Within one, a run repeats exactly.
    pub behavior: u32,
    /// Whether a warning fails a run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) strict: bool,
    /// Stands for everything that decides the results.
    pub(crate) id: String,
    /// The experiment's `name`, or else its model's.
    pub name: String,
    pub(crate) scenario: String,
    /// How many runs it has.
    pub runs: u64,
    first_seed: u64,
    pub(crate) design: Design,
    /// Those that any of its settings has.
    pub metrics: Vec<String>,
    /// Whether its tables have a `date`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_dates: bool,
    files: Bundle,
    /// The checksum of the saved run that every run starts from, if there is one.
    pub(crate) start: Option<String>,
    /// Where that is.
    #[serde(skip)]
    pub(crate) start_path: PathBuf,
    #[serde(skip)]
    warnings: Vec<Error>,
}

/// `was_strict` is of the runs that the folder holds.
pub(crate) fn other_strictness(folder: &Path, was_strict: bool) -> Error {
    let manner = if was_strict { "with" } else { "without" };
    Error::new(format!("`{}` holds results that were made {manner} --strict", folder.display()))
        .note(format!("go on {manner} it, or name a new folder with --out; nothing was changed"))
}

pub(crate) fn checksum(path: &Path) -> Result<String> {
    std::fs::read(path)
        .map(|bytes| format!("{:016x}", xxh3_64(&bytes)))
        .map_err(|error| unreadable(path, error))
}

impl Plan {
    /// `path` is an experiment's file, a folder that holds `experiment.yaml`, or a folder of results.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        if path.join(MANIFEST).is_file() {
            let plan = Self::read(path)?;
            return if options.is_strict() && !plan.strict {
                Err(other_strictness(path, false))
            } else {
                Ok(plan)
            };
        }
        let path = if path.is_dir() { path.join("experiment.yaml") } else { path.to_owned() };
        let bytes = std::fs::read(&path).map_err(|error| {
            unreadable(&path, error.kind()).note("name an experiment's YAML file, or a folder of results")
        })?;
        file_kind::require_text(&path.to_string_lossy(), &bytes)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let (source, limits) = (Source::decode(path.display().to_string(), &bytes), options.limits()?);
        let read = |text_paths: &[String]| file::read(source.clone(), folder, &limits, text_paths);
        let experiment = read(&[])?;
        let beside = folder.join(&experiment.scenario);
        let scenario = if beside.exists() { beside } else { experiment.scenario.clone().into() };
        let quiet = options.clone().overrides([]).history(0).on_print(|_| {});
        if Session::is_save(&scenario) {
            let session = Session::open(&scenario, &quiet)?;
            return Self::from_save(read(&text_paths(&session.model()))?, &scenario, session, options);
        }
        let quiet = quiet.on_warning(|_| {}).strict(false);
        // If it loads neither way, the error is told below, with its place in the experiment.
        let model = Model::open(&scenario, &quiet.clone().overrides(experiment.design.set.clone()))
            .or_else(|_| Model::open(&scenario, &quiet));
        let experiment = model.map_or(Ok(experiment), |model| read(&text_paths(&model)))?;
        Self::from_scenario(experiment, options, |options| Model::open(&scenario, options))
    }

    /// Whether a path is meant as an experiment or its results, and not as a scenario.
    pub fn is_at(path: &Path) -> bool {
        if path.is_dir() {
            let has = |name: &str| path.join(name).is_file();
            return has(MANIFEST) || has("experiment.yaml") && !has("scenario.yaml") && !has("scenario.yml");
        }
        let bytes =
            Some(path).filter(|path| !Session::is_save(path)).and_then(|path| std::fs::read(path).ok());
        let keys = bytes.and_then(|bytes| yaml::read(&Source::decode("", &bytes)).ok());
        keys.is_some_and(|keys| keys.get("scenario").is_some())
    }

    /// An experiment's text, for a model that is open. Its `scenario` is only a label.
    pub fn of_model(text: &str, model: &Model, options: &Options) -> Result<Self> {
        let source = Source::decode("experiment.yaml", text.as_bytes());
        let mut experiment = file::read(source, Path::new(""), &options.limits()?, &text_paths(model))?;
        experiment.design.set.splice(..0, model.overrides().iter().cloned());
        Self::from_scenario(experiment, options, |options| Model::from_bundle(&model.bundle(), options))
    }

    /// From the manifest in a folder of results.
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let bytes = std::fs::read(&path).map_err(|error| {
            unreadable(&path, error.kind()).note("name a folder that `faunarium sweep` has written")
        })?;
        let damaged = |how: &dyn std::fmt::Display| {
            Error::new(format!("`{}` is damaged: {how}", path.display()))
                .note("use another copy of it, or run the experiment again")
        };
        let json: Json =
            serde_json::from_str(&Source::decode("", &bytes).text).map_err(|error| damaged(&error))?;
        if json["format"].as_u64() > Some(FORMAT.into()) {
            return Err(Error::new(format!("`{}` was written by a newer Faunarium", path.display()))
                .note("update Faunarium to open it"));
        }
        let mut plan: Self = serde_json::from_value(json).map_err(|error| damaged(&error))?;
        plan.start_path = folder.join(START);
        if plan.id != plan.identity() || plan.runs != plan.design.runs() || plan.runs == 0 {
            return Err(damaged(&"it has been altered"));
        }
        if plan.start.is_some() && plan.start != Some(checksum(&plan.start_path)?) {
            return Err(damaged(&format!("{START} is not the saved run that it names")));
        }
        Ok(plan)
    }

    /// Loads the model with each value that could be refused, so that no mistake waits for its run.
    fn from_scenario(
        mut experiment: Experiment,
        options: &Options,
        open: impl Fn(&Options) -> Result<Model>,
    ) -> Result<Self> {
        let options = options.clone().on_print(|_| {});
        let design = &experiment.design;
        let mut files = Bundle::default();
        let mut metrics = Vec::new();
        let mut load = |values: &[Json]| -> Result<Model> {
            let model = open(&options.clone().overrides(assignments(design, values)));
            let model = model.map_err(|error| blamed(error, &experiment))?;
            files.merge(&model.bundle());
            for name in &model.metrics {
                if !metrics.contains(name) {
                    metrics.push(name.clone());
                }
            }
            Ok(model)
        };
        let first = design.values(0);
        let model = load(&first)?;
        for (index, values) in design.probe_values().into_iter().enumerate() {
            for value in values.into_iter().filter(|value| *value != first[index]) {
                load(&[&first[..index], &[value], &first[index + 1..]].concat())?;
            }
        }
        let design = &mut experiment.design;
        design.ticks = design.ticks.or(model.ticks);
        design.seed = model.seed.filter(|_| !experiment.has_seed).unwrap_or(design.seed);
        let warnings = join_with_model(&mut experiment, &model, &metrics, 0, &options)?;
        let plan = Self::new(experiment, &model.name, model.calendar.is_some(), metrics, files, None);
        Ok(Self { strict: options.is_strict(), warnings, ..plan })
    }

    fn from_save(
        mut experiment: Experiment,
        path: &Path,
        mut session: Session,
        options: &Options,
    ) -> Result<Self> {
        let design = &experiment.design;
        let varied = design.paths().into_iter().zip(design.probe_values()).flat_map(|(path, values)| {
            values.into_iter().map(move |value| format!("{path}={}", flow(&value)))
        });
        for assignment in design.set.iter().cloned().chain(varied) {
            let (path, value) = assignment.split_once('=').unwrap_or_default();
            let site = experiment.sites.iter().find(|(known, _)| known == path).map(|(_, site)| site.clone());
            session.command(Command::Set { path: path.into(), value: value.into() }).map_err(|error| {
                error.at(site).note("from a saved run, only parameters and layers' rates can be changed")
            })?;
        }
        experiment.design.ticks = design.ticks.or(session.ticks_to_run());
        let start = Some(checksum(path)?);
        let (model, metrics) = (session.model(), session.metric_names());
        let warnings = join_with_model(&mut experiment, &model, &metrics, session.tick(), options)?;
        let has_dates = model.calendar.is_some();
        let plan = Self::new(experiment, session.name(), has_dates, metrics, Bundle::default(), start);
        Ok(Self { strict: options.is_strict(), start_path: path.to_owned(), warnings, ..plan })
    }

    fn new(
        experiment: Experiment,
        model_name: &str,
        has_dates: bool,
        metrics: Vec<String>,
        files: Bundle,
        start: Option<String>,
    ) -> Self {
        let Experiment { name, scenario, design, .. } = experiment;
        let is_plain = !has_dates
            && design.fit.is_none()
            && design.output.is_none()
            && design.spans().iter().all(|span| !span.log);
        let plan = Self {
            format: if is_plain { 1 } else { FORMAT },
            faunarium: env!("CARGO_PKG_VERSION").into(),
            behavior: BEHAVIOR,
            strict: false,
            id: String::new(),
            name: name.unwrap_or(model_name.to_owned()),
            scenario,
            runs: design.runs(),
            first_seed: design.seed_of(0),
            design,
            metrics,
            has_dates,
            files,
            start,
            start_path: PathBuf::new(),
            warnings: Vec::new(),
        };
        Self { id: plan.identity(), ..plan }
    }

    /// It leaves out the files' names, which depend on where it was run from.
    fn identity(&self) -> String {
        let texts: BTreeSet<&str> = self.files.sources().map(|source| source.text.as_str()).collect();
        let parts =
            serde_json::to_vec(&(self.behavior, self.runs, &self.design, &self.metrics, texts, &self.start));
        format!("{:016x}", xxh3_64(&parts.unwrap_or_default()))
    }

    /// Two scripts that have swapped their texts give one id, so files of one name are compared too.
    pub(crate) fn is_same_experiment(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.texts_by_name(), other.texts_by_name());
        self.id == other.id
            && ours.iter().all(|(name, texts)| theirs.get(name).is_none_or(|known| known == texts))
    }

    fn texts_by_name(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut texts = BTreeMap::<_, BTreeSet<_>>::new();
        for source in self.files.sources() {
            let name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
            texts.entry(name).or_default().insert(source.text.as_str());
        }
        texts
    }

    /// How many combinations of values it has. Run `n` is of setting `n % settings`.
    pub fn settings(&self) -> u64 {
        self.design.settings()
    }

    /// How many rounds a fit has. Any other experiment has one.
    pub fn rounds(&self) -> u64 {
        self.design.rounds()
    }

    /// What was doubtful in the table of observations.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The paths that vary, with their values in one run.
    ///
    /// A fit's later round has none until a sweep or a [`Summary`](crate::Summary) has read those before it.
    pub fn values(&self, run: u64) -> Vec<(&str, Json)> {
        self.design.paths().into_iter().zip(self.design.values(self.design.place(run).0)).collect()
    }

    /// The seed of one run.
    pub fn seed(&self, run: u64) -> u64 {
        self.design.seed_of(run)
    }

    /// One run at its start, made afresh as `faunarium run` would make it.
    pub fn session(&self, run: u64, options: &Options) -> Result<Session> {
        if !self.design.is_drawn(run) {
            return Err(Error::new(format!("run {} is drawn from rounds that have not been made", run + 1)));
        }
        if self.start.is_none() {
            return Session::from_bundle(
                &self.files,
                &options.clone().overrides(self.overrides(run)).seed(self.seed(run)),
            );
        }
        let mut session = self.open_start(options)?;
        self.branch_off(&mut session, run).map(|()| session)
    }

    pub(crate) fn overrides(&self, run: u64) -> Vec<String> {
        assignments(&self.design, &self.design.values(self.design.place(run).0))
    }

    pub(crate) fn open_start(&self, options: &Options) -> Result<Session> {
        Session::open(&self.start_path, &options.clone().overrides([]))
    }

    /// Makes the saved run that all start from into one of them.
    pub(crate) fn branch_off(&self, session: &mut Session, run: u64) -> Result<()> {
        for (path, value) in self.overrides(run).iter().filter_map(|one| one.split_once('=')) {
            session.command(Command::Set { path: path.into(), value: value.into() })?;
        }
        session.command(Command::Reseed { seed: self.seed(run) }).map(drop)
    }
}

/// Gives the design the experiment's `output` and `fit`. Returns the warnings.
fn join_with_model(
    experiment: &mut Experiment,
    model: &Model,
    metrics: &[String],
    first_tick: u64,
    options: &Options,
) -> Result<Vec<Error>> {
    experiment.design.output = experiment.output.as_ref().map(|output| output.checked(model)).transpose()?;
    let Some(request) = &experiment.fit else { return Ok(Vec::new()) };
    let design = &mut experiment.design;
    let is_varied_calendar =
        |path: &str| path.split('.').next() == Some("calendar") && design.paths().contains(&path);
    if let Some((_, site)) = experiment.sites.iter().find(|(path, _)| is_varied_calendar(path)) {
        return Err(Error::new("a fit cannot vary the calendar, which gives each observation its tick")
            .at(site.clone()));
    }

    let runs = Runs { metrics, calendar: model.calendar, first_tick, ticks: design.ticks };
    let mut warnings = Vec::new();
    let observations = observation_file::read(request, &runs, &options.limits()?, &mut warnings)?;
    if options.is_strict() && !warnings.is_empty() {
        return Err(as_error(warnings.remove(0)));
    }
    design.ticks = design.ticks.or(observations.ticks.last().map(|last| last - first_tick));
    design.fit = Some(Fit { observations, accept: request.accept });
    Ok(warnings)
}

/// The parameters and fields that hold text, where 007 is not the number 7.
fn text_paths(model: &Model) -> Vec<String> {
    let is_text = |value: &Value| matches!(value, Value::Text(_));
    let params = model.all_params().filter(|param| is_text(&param.default));
    let mut paths: Vec<String> = params.map(|param| param.path.clone()).collect();
    for species in &model.species {
        for field in species.fields.iter().filter(|field| field.kind == FieldType::Text) {
            paths.extend(
                ["state", "genes"].map(|key| format!("species.{}.{key}.{}", species.name, field.name)),
            );
        }
    }
    paths
}

/// All that a setting sets, as `--set` takes it.
fn assignments(design: &Design, values: &[Json]) -> Vec<String> {
    design
        .set
        .iter()
        .cloned()
        .chain(design.paths().into_iter().zip(values).map(|(path, value)| format!("{path}={}", flow(value))))
        .collect()
}

/// Points at the experiment's file, in place of a command line that the user never wrote.
fn blamed(error: Error, experiment: &Experiment) -> Error {
    let is_its =
        |path: &str| error.site().is_some_and(|site| site.text.starts_with(&format!("--set {path}=")));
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
        None => error.at(experiment.scenario_site.clone()),
    }
}

fn row_at_fault<'a>(error: &Error, path: &str, experiment: &'a Experiment) -> Option<&'a Site> {
    let Some(Sample::Rows { paths, rows }) = &experiment.design.sample else { return None };
    let column = paths.iter().position(|known| known == path)?;
    let is_it = |row: &Vec<Json>| {
        error.site().map(|site| &site.text) == Some(&format!("--set {path}={}", flow(&row[column])))
    };
    experiment.row_sites.get(rows.iter().position(is_it)?)
}
