//! What a scenario and its scripts declare. Nothing here changes as the world runs.

mod bundle;
mod histogram;
mod landscape;
mod map_frame;
mod network;
mod param;
mod region;
mod space;
mod species;
mod split;
mod table;
mod window;

use std::path::Path;
use std::sync::Arc;

pub use bundle::{Bundle, File, FileKind};
pub use histogram::Histogram;
pub use landscape::{Cover, Landscape, Tree};
pub use map_frame::MapFrame;
pub use network::Network;
pub use param::{Domain, Param};
pub use region::{Region, RegionShape};
pub use space::Space;
pub use species::{Field, Look, Species};
pub use split::Split;
pub use table::Table;
pub use window::{Key, Window};

use crate::Options;
use crate::base::Result;
pub use crate::formats::frame::ColumnType;
pub use crate::landscape::LandscapeParams;
use crate::scenario::{self, CompiledModel, Loader, Version};
pub use crate::scenario::{Backdrop, CameraKind, ClassTool, Click, ScreenItem, ScreenPart, WindowAction};
pub use crate::schema::{
    Brain, Color, DiploidGene, FieldType, GeneticArchitecture, Locus, Mesh, Motion, PALETTE, Picture, Rgba,
    SHAPES, Sound, Turn, Vertex, parse_color,
};
pub use crate::space::{Edges, SpaceKind, Tiling};
use crate::world::{Blueprint, Setting};
pub use crate::world::{Calendar, Coloring};

/// A description of a model: its space, species, layers, parameters and metrics.
#[derive(Clone, Debug)]
pub struct Model {
    /// The scenario's `name`, or else that of its file or folder.
    pub name: String,
    /// The seed that the scenario names.
    pub seed: Option<u64>,
    /// How long a run lasts if nobody says. With none, until it stops.
    pub ticks: Option<u64>,
    /// The date of each tick, if the scenario gives them.
    pub calendar: Option<Calendar>,
    /// In the scenario's order.
    pub tables: Vec<Table>,
    /// Where agents can be.
    pub space: Space,
    /// Where the world lies on the earth, if a map or the scenario says.
    pub map_frame: Option<MapFrame>,
    /// What the scenario says of its terrain. [`State::landscape`](crate::state::State::landscape) measures it.
    pub landscape: Option<LandscapeParams>,
    /// In the scenario's order.
    pub species: Vec<Species>,
    /// In the scenario's order.
    pub layers: Vec<Layer>,
    /// In the scenario's order.
    pub regions: Vec<Region>,
    /// In the scenario's order.
    pub networks: Vec<Network>,
    /// The scenario's own `params`. See also [`Self::all_params`].
    pub params: Vec<Param>,
    /// Each species' head count, then the scenario's own.
    pub metrics: Vec<String>,
    /// For each of those, what people read, and what it is measured in.
    pub metric_labels: Vec<(String, Option<String>)>,
    /// Those that are measured `by` a field.
    pub splits: Vec<Split>,
    /// The metrics that are bins of one histogram.
    pub histograms: Vec<Histogram>,
    /// The rules' own functions.
    pub functions: Vec<String>,
    /// The fields of `world.state`.
    pub state: Vec<Field>,
    /// Those that scripts declare, then those of the scenario's `window`.
    pub keys: Vec<Key>,
    /// The built-in sounds, then the scenario's own.
    pub sounds: Vec<Sound>,
    /// How the scenario asks to be shown.
    pub window: Window,
    pub(crate) version: Arc<Version>,
}

/// A number in every cell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layer {
    /// What scripts call it.
    pub name: String,
    /// The least that a cell holds. It may be infinite.
    pub min: f64,
    /// The most that a cell holds. It may be infinite.
    pub max: f64,
    /// Its `regrow`, `decay` and `diffuse`.
    pub params: Vec<Param>,
    /// Whether it starts from a map's file. Only then can a cell have no data.
    pub has_file: bool,
    /// How it is drawn.
    pub coloring: Coloring,
    /// Whether it is drawn.
    pub visible: bool,
}

impl Model {
    /// Loads and checks a scenario without setting up its world. It is found as by
    /// [`Session::open`](crate::Session::open).
    pub fn open(scenario: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let scripts = options.for_scripts()?;
        let mut library = options.library(scenario.as_ref())?;
        Ok(Self::of(&scenario::load(Loader::new(&mut library), &options.overrides, &scripts)?))
    }

    /// The same from files that are in hand. Nothing is read from disk.
    pub fn from_bundle(bundle: &Bundle, options: &Options) -> Result<Self> {
        Ok(Self::of(&scenario::load(bundle.loader(), &options.overrides, &options.for_scripts()?)?))
    }

    /// The text of every file that it was made from.
    pub fn bundle(&self) -> Bundle {
        Bundle(self.version.files.clone())
    }

    /// What was set over its scenario, as [`Options::set`] takes it.
    pub fn overrides(&self) -> &[String] {
        &self.version.overrides
    }

    /// The place of a species in [`Self::species`].
    pub fn species_named(&self, name: &str) -> Option<usize> {
        self.species.iter().position(|species| species.name == name)
    }

    /// All that can be set while the world runs: the scenario's parameters, the species', and the layers' rates.
    pub fn all_params(&self) -> impl Iterator<Item = &Param> {
        let of_species = self.species.iter().flat_map(|species| &species.params);
        let of_layers = self.layers.iter().flat_map(|layer| &layer.params);
        self.params.iter().chain(of_species).chain(of_layers)
    }

    /// The metrics that share each plot, by their places. First come the plots that the scenario arranges, with
    /// the parts of any metric that has `by` or bins. Then come the head counts together, and each other metric.
    pub fn plots(&self) -> [Vec<Vec<usize>>; 2] {
        let mut arranged = self.window.plots.clone();
        let listed = arranged.concat();
        let splits = self.splits.iter().map(|split| split.metrics.clone());
        let histograms = self.histograms.iter().map(|histogram| histogram.metrics.clone());
        let wholes = splits.chain(histograms).map(Vec::from_iter);
        arranged.extend(wholes.filter(|parts| parts.iter().any(|part| !listed.contains(part))));

        let placed = arranged.concat();
        let left = (0..self.metrics.len()).filter(|metric| !placed.contains(metric));
        let (counts, others): (Vec<_>, Vec<_>) = left.partition(|&metric| metric < self.species.len());
        let rest = [counts].into_iter().chain(others.into_iter().map(|metric| vec![metric])).collect();
        [arranged, rest].map(|plots| plots.into_iter().filter(|plot| !plot.is_empty()).collect())
    }

    pub(crate) fn of(compiled: &CompiledModel) -> Self {
        let blueprint = &*compiled.blueprint;
        let param = |index| Param::of(blueprint, Setting::World(index));
        Self {
            name: compiled.name.clone(),
            seed: compiled.seed,
            ticks: compiled.usual_ticks(),
            calendar: blueprint.calendar,
            tables: blueprint.tables.iter().map(Table::of).collect(),
            space: Space::of(blueprint.geometry),
            map_frame: blueprint.map_frame.clone().map(MapFrame),
            landscape: blueprint.landscape,
            species: (0..blueprint.species.len()).map(|id| Species::of(blueprint, id)).collect(),
            layers: (0..blueprint.layers.len()).map(|index| Layer::of(blueprint, index)).collect(),
            regions: blueprint.regions.iter().map(Region::of).collect(),
            networks: blueprint.networks.iter().map(|network| Network::of(blueprint, network)).collect(),
            params: (0..blueprint.params.len()).map(param).collect(),
            metrics: compiled.metrics.iter().map(|metric| metric.name.clone()).collect(),
            metric_labels: compiled
                .metrics
                .iter()
                .map(|metric| (metric.naming.label_for(&metric.name), metric.naming.unit.clone()))
                .collect(),
            splits: Split::all(compiled),
            histograms: Histogram::all(compiled),
            functions: blueprint.rules.functions.clone(),
            state: blueprint.rules.layout.fields.iter().map(Field::of).collect(),
            keys: Key::all(blueprint, &compiled.window),
            sounds: blueprint.sounds.clone(),
            window: Window::of(&compiled.window),
            version: compiled.version.clone(),
        }
    }
}

impl Layer {
    fn of(blueprint: &Blueprint, index: usize) -> Self {
        let layer = &blueprint.layers[index];
        Self {
            name: layer.name.clone(),
            min: layer.min,
            max: layer.max,
            params: Setting::rates(index).map(|rate| Param::of(blueprint, rate)).into(),
            has_file: layer.grid.is_some(),
            coloring: layer.coloring.clone(),
            visible: layer.visible,
        }
    }
}
