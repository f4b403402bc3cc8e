//! From a scenario's files to a model that is ready to run.

mod advice;
mod agent_tables;
mod allele_metrics;
mod assets;
mod bounds;
mod by_choice;
mod calendar;
mod condition;
mod earth;
mod event_times;
mod events;
mod folder;
mod genome;
mod geometry;
mod histogram;
mod landscape;
mod layer_files;
mod layer_series;
mod layers;
mod library;
mod loader;
mod looks;
mod map;
mod map_alignment;
mod metrics;
mod move_rules;
mod network_files;
mod networks;
mod node_numbers;
mod overrides;
mod params;
mod phases;
mod placement;
mod places;
mod plugins;
mod regions;
mod row_places;
mod screen;
mod shape_agents;
mod shape_extent;
mod shape_files;
mod shape_layers;
mod sounds;
mod spec;
mod species;
mod starts;
mod table_files;
mod tables;
mod texts;
mod window;

use std::sync::Arc;

pub use condition::{Condition, Test};
pub use folder::{checked, unreadable};
pub use genome::Genome;
pub use library::{GivenFiles, Library, scenario_names};
pub use loader::{Files, Loader, Request, Version};
pub use metrics::{Measure, Metric, Statistic, Stop, stop_conditions};
pub use overrides::read_document;
pub use placement::species_named;
pub use plugins::MANIFEST;
pub use screen::{ScreenItem, ScreenPart};
pub use spec::{Backdrop, CameraKind, ClassTool, Click, WindowAction, json_schema};
pub use texts::Sought;
pub use window::WindowOptions;

use crate::base::{Error, Limits, Result, Site, Source, Value};
use crate::formats::yaml::{At, Document};
use crate::schema::{FieldType, Naming, RulesDeclaration, SoundExtent};
use crate::script::{Loaded, Program, ScriptOptions, ScriptRoles, Scripts};
use crate::world::{Blueprint, Catalog, Order, SortKey};

/// The newest scenario format that this release reads.
const FORMAT: u64 = 1;
/// Mebibytes for the lineage, unless the scenario says.
const USUAL_LINEAGE: f64 = 16.0;

/// A model that is ready to run: its blueprint, and its scripts in their Lua VMs.
pub struct CompiledModel {
    pub name: String,
    pub seed: Option<u64>,
    pub ticks: Option<u64>,
    pub blueprint: Arc<Blueprint>,
    pub scripts: Scripts,
    pub metrics: Vec<Metric>,
    /// The run ends when any of these holds.
    pub stop: Vec<Arc<Stop>>,
    pub sought: Vec<Sought>,
    pub window: WindowOptions,
    pub warnings: Vec<Error>,
    /// Where the scenario describes its `world`.
    pub world_site: Site,
    pub version: Arc<Version>,
    /// Each path that `--set` overrides, with what the file has there.
    pub overridden: Vec<(String, serde_json::Value)>,
    pub hidden_defaults: species::HiddenDefaults,
    /// Each of the blueprint's events as the scenario has it, to tell at a reload which are new.
    pub written_events: Vec<serde_json::Value>,
}

/// `overrides` are written as for `--set`.
pub fn load(mut loader: Loader<'_>, overrides: &[String], options: &ScriptOptions) -> Result<CompiledModel> {
    let (document, overridden) = read_document(loader.scenario()?, overrides, &options.limits)?;
    let at = document.root();
    check_format(&at)?;
    let spec: spec::Scenario = at.parse()?;
    let mut warnings = Vec::new();

    let (program, roles) = find_scripts(&spec, &at, &mut loader)?;
    let mut loaded = Loaded::new(program, options, &mut loader)?;
    warnings.extend(loaded.take_warnings());
    let rules = roles.rules.map_or(Ok(RulesDeclaration::default()), |script| loaded.rules(script))?;
    let drawing = spec.map.as_ref().map(|map| map::read(map, &at.key("map"), &mut loader)).transpose()?;
    let mut layers = layers::resolve(&spec, &at.key("layers"), &rules)?;
    let files = layer_files::LayerFiles::read(&spec, &at, &mut loader, &options.limits)?;
    let extent = files.extent().or(drawing.as_ref().map(map::Drawing::extent));
    let geometry = geometry::resolve(&spec, &at.key("world"), extent, &options.limits)?;
    let map_frame = files.fill(&mut layers, &geometry, &mut loader)?;
    let (mut species, hidden_defaults) = species::resolve(
        &spec,
        &at.key("species"),
        &roles,
        &mut loaded,
        &mut loader,
        &geometry,
        &mut warnings,
    )?;

    let mut blueprint = Blueprint {
        geometry,
        map_frame,
        move_rules: Default::default(),
        time_step: at.key("time_step").number_that(|step| step > 0.0, "a number above 0")?.unwrap_or(1.0),
        calendar: calendar::resolve(&at.key("calendar"))?,
        tables: Vec::new(),
        followers: Vec::new(),
        params: params::resolve(&at.key("params"))?,
        phases: phases::resolve(&at.key("phases"), &mut species, &rules)?,
        catalog: Catalog::new(&species, &layers),
        regions: Vec::new(),
        networks: Vec::new(),
        species,
        layers,
        rules,
        order: Order::default(),
        placements: Vec::new(),
        paint: Vec::new(),
        events: Vec::new(),
        landscape: landscape::resolve(&spec, &at.key("landscape"), &geometry)?,
        sounds: sounds::resolve(&at.key("sounds"), &mut loader)?,
        limits: options.limits,
        lineage: lineage(&at.key("lineage"), options.lineage)?,
    };
    blueprint.move_rules = move_rules::resolve(&at, &blueprint)?;
    blueprint.order = order(&spec, &at.key("order"), &blueprint)?;
    shape_layers::burn_all(&at.key("layers"), &mut blueprint, &mut loader)?;
    blueprint.regions = regions::resolve(&at.key("regions"), &blueprint, &mut loader)?;
    blueprint.paint = layers::values(&at.key("layers"), &blueprint)?;
    let row_sites = tables::resolve(&at, &mut blueprint, &mut loader)?;
    blueprint.placements = placement::at_start(&at, &blueprint, &mut loader)?;
    if let Some(drawing) = &drawing {
        map::apply(drawing, &at, &mut blueprint)?;
    }
    networks::resolve(&spec, &at, &mut blueprint, &mut loader)?;
    blueprint.events = events::resolve(&at.key("events"), &blueprint, &row_sites, &mut loader)?;
    let metrics = metrics::resolve(&spec, &at.key("metrics"), &blueprint)?;
    overrides::warn_of_new_types(&at, &overridden);
    tables::warn_of_overrides(&at.key("tables"), &overridden);
    let sought = texts::check(&at, &metrics, &blueprint, loader.used())?;
    let mut model = CompiledModel {
        name: at.key("name").label()?.unwrap_or_else(|| loader.title()),
        seed: spec.seed,
        ticks: spec.ticks,
        sought,
        stop: metrics::stop_conditions(&at.key("stop"), &metrics, blueprint.calendar)?
            .into_iter()
            .map(Arc::new)
            .collect(),
        window: window::resolve(&spec, &at.key("window"), &blueprint, &metrics)?,
        metrics,
        scripts: loaded.bind(&blueprint, roles)?,
        blueprint: Arc::new(blueprint),
        warnings: warnings.into_iter().chain(document.take_warnings()).collect(),
        written_events: at.key("events").parse::<Option<_>>()?.unwrap_or_default(),
        world_site: at.key("world").key_site(),
        version: Arc::new(loader.into_version(overrides)),
        hidden_defaults,
        overridden,
    };
    model
        .warnings
        .extend(model.scripts.texts_never_held(&model.blueprint, |text| model.version.mentions(text)));
    model.warnings.iter().try_for_each(|warning| options.warnings.warn(warning))?;
    Ok(model)
}

/// The `label` and `unit` of something, laid over those that its script gives.
fn naming(at: &At<'_>, declared: Naming) -> Result<Naming> {
    Ok(Naming {
        label: at.key("label").label()?.or(declared.label),
        unit: at.key("unit").label()?.or(declared.unit),
    })
}

/// A value that is written as in a scenario.
pub fn parse_value(text: &str, limits: &Limits) -> Result<Value> {
    parse_with(text, limits, |at| at.value())
}

/// The same for a field, which may hold records.
pub fn parse_field_value(text: &str, limits: &Limits) -> Result<Value> {
    parse_with(text, limits, |at| at.field_value())
}

fn parse_with(text: &str, limits: &Limits, read: fn(&At<'_>) -> Result<Value>) -> Result<Value> {
    let document = Document::new(
        Source { name: "value".into(), text: text.to_owned() },
        overrides::read_value(text.trim(), limits)?,
    );
    let at = document.root().called("value");
    if at.is_present() { read(&at) } else { Ok(Value::Nil) }
}

/// Checks one script by itself, and says what it is.
pub fn check_script(mut loader: Loader<'_>, options: &ScriptOptions) -> Result<(&'static str, Vec<Error>)> {
    let mut program = Program::default();
    let script = program.add(loader.scenario()?, &mut loader)?;
    let mut loaded = Loaded::new(program, options, &mut loader)?;
    let mut warnings = loaded.take_warnings();
    let kind = match loaded.marker(script)?.as_deref() {
        Some("tests") => "a file of tests",
        Some("importer") => "an importer",
        Some("rules") => loaded.rules(script).map(|_| "a rules script")?,
        None if loader.is_module() => "a module",
        _ => {
            let mut look = loaded.species(script, &mut warnings)?.look;
            // A scenario that uses the script may have its own copy of a file.
            let outcome =
                looks::load_files(&mut look, [loaded.name_of(script); 2], &mut loader, &mut warnings);
            warnings.extend(outcome.err());
            "a species"
        }
    };
    warnings.iter().try_for_each(|warning| options.warnings.warn(warning))?;
    Ok((kind, warnings))
}

/// Reads what a run does not need, and so has not read: the whole of each sound, and the importer.
pub fn check_unused(
    model: &CompiledModel,
    library: Option<&mut Library>,
    options: &ScriptOptions,
) -> Result<()> {
    let is_on_disk = library.is_some();
    let mut loader = Loader::of(Files::clone(&model.version.files), library);
    let (document, _) = read_document(loader.scenario()?, &model.version.overrides, &options.limits)?;
    for sound in &model.blueprint.sounds {
        let site = document.root().key("sounds").key(&sound.name).site();
        sound.check(SoundExtent::Whole).map_err(|error| error.at(site))?;
    }

    let named = document.root().key("import");
    let Some(name) = named.text()?.filter(|_| is_on_disk) else { return Ok(()) };
    let mut program = Program::default();
    let script = program.add(loader.script(name).map_err(|error| error.at(named.site()))?, &mut loader)?;
    match Loaded::new(program, options, &mut loader)?.marker(script)?.as_deref() {
        Some("importer") => Ok(()),
        _ => Err(named
            .error(format!("`{name}` does not return an importer"))
            .note("end it with `return importer(function(file) ... end)`")),
    }
}

impl CompiledModel {
    /// None is until it stops.
    pub fn usual_ticks(&self) -> Option<u64> {
        self.ticks.or(self.stop.is_empty().then_some(100))
    }
}

/// Comes first, since a newer format's keys would otherwise be reported as misspelt.
fn check_format(at: &At<'_>) -> Result<()> {
    if at.key("scenario").is_present() {
        return Err(Error::new("this is an experiment, not a scenario")
            .at(at.key("scenario").key_site())
            .note("run it with `faunarium sweep`"));
    }
    match at.key("format").parse::<Option<u64>>()? {
        None | Some(1..=FORMAT) => Ok(()),
        Some(format) => Err(at
            .key("format")
            .error(format!("this Faunarium reads format {FORMAT}, not {format}"))
            .note("a newer format needs a newer Faunarium")),
    }
}

fn find_scripts(
    spec: &spec::Scenario,
    at: &At<'_>,
    loader: &mut Loader<'_>,
) -> Result<(Program, ScriptRoles)> {
    let (mut program, mut roles) = (Program::default(), ScriptRoles::default());
    for (name, entry) in at.key("species").entries()? {
        let script = entry.key("script");
        let source = match script.text()? {
            Some(named) => loader.script(named).map_err(|error| error.at(script.site())),
            None => loader.script(name).map_err(|error| error.at(entry.key_site())),
        };
        roles.species.push(program.add(source?, loader)?);
    }
    if let Some(name) = &spec.rules {
        let source = loader.script(name).map_err(|error| error.at(at.key("rules").site()))?;
        roles.rules = Some(program.add(source, loader)?);
    }
    Ok((program, roles))
}

fn order(spec: &spec::Scenario, at: &At<'_>, blueprint: &Blueprint) -> Result<Order> {
    let newborns_act_at_once = spec.newborns == Some(spec::Newborns::SameTick);
    let mut order = Order { newborns_act_at_once, ..Order::default() };
    let is_number = |attribute: &crate::world::Attribute| {
        let numeric = |accessor: &crate::world::Accessor| accessor.kind().is_some_and(FieldType::is_numeric);
        attribute.of_species.iter().any(numeric)
    };
    for (position, item) in at.one_or_many().iter().enumerate() {
        let written = item.text()?.unwrap_or_default();
        let name = written.trim_start_matches('-');
        match (written, blueprint.catalog.attributes.get_full(name)) {
            ("shuffled", _) => {}
            ("species", _) if position == 0 => order.by_species = true,
            (_, Some((attribute, _, known))) if is_number(known) && name != "distance" => {
                order.keys.push(SortKey { attribute, descending: written != name });
            }
            _ => {
                let fields = blueprint
                    .catalog
                    .attributes
                    .iter()
                    .filter(|(name, attribute)| is_number(attribute) && *name != "distance");
                return Err(item
                    .error(format!("turns cannot be ordered by `{written}` here"))
                    .suggest(name, ["shuffled", "species"].into_iter().chain(fields.map(|(name, _)| name.as_str())))
                    .note("write `shuffled`, or a list such as [species, -age]: `species` first, and a minus for highest first"));
            }
        }
    }
    Ok(order)
}

/// The lineage's budget in bytes, if the scenario or the caller wants one kept.
fn lineage(at: &At<'_>, is_wanted: bool) -> Result<Option<usize>> {
    let is_asked_for = match at.is_map() {
        true => at.parse::<spec::Lineage>().map(|_| true)?,
        false => {
            at.parse::<Option<bool>>().map_err(|_| at.wrong("true, false, or { memory: MEBIBYTES }"))?
                == Some(true)
        }
    };
    let mebibytes =
        at.key("memory").number_that(|size| (0.01..=1e6).contains(&size), "mebibytes, 0.01 or more")?;
    Ok((is_asked_for || is_wanted)
        .then(|| (mebibytes.unwrap_or(USUAL_LINEAGE) * f64::from(1 << 20)) as usize))
}

/// The number of one of the rules script's functions.
fn function(at: &At<'_>, rules: &RulesDeclaration) -> Result<Option<usize>> {
    let Some(name) = at.text()? else { return Ok(None) };
    let found = rules.functions.iter().position(|known| known == name);
    found.map(Some).ok_or_else(|| {
        at.error(format!("the rules script has no function `{name}`"))
            .suggest(name, &rules.functions)
            .note("it must be declared under `functions`, in the script that `rules: FILE` names")
    })
}
