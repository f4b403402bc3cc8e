//! The keys of a scenario file. The comments here are what text editors show as help.
//!
//! This checks names and simple types. Whatever needs the scripts is read from the tree later,
//! so some fields are here only to be checked and described.
#![expect(dead_code, reason = "see above")]

mod networks;
mod regions;
mod tables;

pub use networks::Network;
pub use tables::{DateOrder, DecimalMark, Table};

use std::borrow::Cow;
use std::marker::PhantomData;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::schema::{Motion, Turn, Update};
use crate::space::{Edges, SpaceKind};
use crate::world::Timing;

/// The JSON Schema that gives completion for scenario files.
pub fn json_schema() -> String {
    let schema =
        schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Scenario>();
    format!("{:#}\n", schema.as_value())
}

type Named<T> = Option<IndexMap<String, T>>;

/// A plain value, a list, or the map `T`. It is read by hand, where its errors can be exact.
#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct PlainOr<T>(IgnoredAny, #[serde(skip)] PhantomData<T>);

impl<T: JsonSchema> JsonSchema for PlainOr<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("PlainOr{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [{ "type": ["number", "string", "boolean", "array"] }, generator.subschema_for::<T>()] })
    }
}

type Anything = PlainOr<serde_json::Value>;
type Texts = PlainOr<Vec<String>>;

/// A Faunarium scenario.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    /// The version of this file's format. Left out: 1.
    format: Option<u64>,
    /// What the scenario is called.
    name: Option<PlainOr<String>>,
    /// Decides every chance in the run. Left out: one is chosen and reported.
    pub seed: Option<u64>,
    /// How long `faunarium run` runs it.
    pub ticks: Option<u64>,
    /// What a tick adds to `world.time`, and the step of `me:steer`. Left out: 1.
    time_step: Option<f64>,
    /// The date of tick 0, and how long a tick is.
    calendar: Option<tables::Calendar>,
    /// Files of rows and columns, by the names that scripts read them by in `world.tables`.
    tables: Named<Table>,
    /// What scripts read as `world.params`: each a value, or a value with its range.
    params: Named<PlainOr<WorldParam>>,
    /// The space that agents live in.
    pub world: Option<World>,
    /// Endless hills, lakes, trees and grass, for an open world in 3D.
    pub landscape: Option<Landscape>,
    /// Sound files, by the names that scripts raise them by.
    sounds: Named<String>,
    /// The scenario's own script, which returns `rules { ... }`.
    pub rules: Option<String>,
    /// Who acts first: `shuffled`, `species`, or a list such as [species, -age].
    order: Option<Texts>,
    /// The named parts of a tick, in order, such as [move, eat, breed].
    phases: Option<PlainOr<Vec<PlainOr<Phase>>>>,
    /// When a newborn first acts.
    pub newborns: Option<Newborns>,
    /// Numbers that every cell holds, by name.
    pub layers: Named<Option<Layer>>,
    /// Parts of the world, by name, for placing and measuring.
    regions: Named<regions::NamedRegion>,
    /// Who lives in the world, by name.
    pub species: Named<Option<Species>>,
    /// Links between agents, by the name of each network.
    pub networks: Named<Option<Network>>,
    /// Agents and layers, drawn in text.
    pub map: Option<Map>,
    /// What is measured besides each species' head count, by name.
    pub metrics: Named<Metric>,
    /// What happens at set ticks.
    pub events: Option<Vec<Event>>,
    /// Ends the run when a metric passes a test, such as `wolf == 0 and tick > 10`. Of a list, any one will do.
    stop: Option<Texts>,
    /// Whether parents, births and deaths are kept: true, or a map with a budget.
    lineage: Option<PlainOr<Lineage>>,
    /// How the editor shows it. None of this changes a run.
    pub window: Option<Window>,
    /// The script that `faunarium import` runs, which returns `importer(...)`.
    import: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Phase {
    /// A name under some species' `phases`, a function of the rules, or `step`.
    name: Option<String>,
    /// Left out: `sequential`.
    pub update: Option<Update>,
    /// It runs in the first tick, and then at this interval. Left out: 1.
    every: Option<u64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lineage {
    /// Mebibytes. Beyond them, the oldest ancestors are forgotten. Left out: 16.
    memory: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Window {
    /// Ticks a second to start with.
    speed: Option<f64>,
    /// The tick at which it pauses.
    pub pause_at: Option<u64>,
    /// The colour of the ground, under any layers.
    ground: Option<String>,
    /// What a click on an empty place does.
    pub click: Option<Click>,
    /// Keys that work the window, by name.
    pub keys: Named<WindowAction>,
    /// The camera that a 3D world starts with. Left out: `orbit`.
    pub camera: Option<CameraKind>,
    /// The species that the camera keeps with: its oldest for `chase`, and its middle for `orbit`.
    pub follow: Option<String>,
    /// Lists of metrics, each of which shares one plot. They come first.
    plots: Option<Vec<Vec<String>>>,
    /// How far off the camera starts.
    distance: Option<f64>,
    /// A 3D scene behind a flat world.
    pub backdrop: Option<Backdrop>,
    /// What a class sees beside the world, from top to bottom.
    screen: Option<Vec<ScreenItem>>,
    /// What a class may use. Left out: [select, rewind].
    pub tools: Option<Vec<ClassTool>>,
    /// Whether it opens on the class's screen, with only those tools.
    pub class: Option<bool>,
}

/// Use one of `text`, `slider`, `switch`, `button`, `readout` and `plot`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScreenItem {
    /// Instructions.
    text: Option<PlainOr<String>>,
    /// A number by its path: params.NAME, species.NAME.params.NAME, layers.NAME.regrow, or species.NAME.count.
    slider: Option<String>,
    /// The same for a parameter that is true or false, or has choices.
    switch: Option<String>,
    /// A function of the rules script.
    button: Option<String>,
    /// A metric.
    readout: Option<String>,
    /// A metric, or a list of them.
    plot: Option<Texts>,
    /// What it is called.
    label: Option<PlainOr<String>>,
    /// A slider's left end. Left out: the parameter's.
    min: Option<f64>,
    /// Its right end.
    max: Option<f64>,
}

/// A 3D scene behind a flat world. It is no part of the run.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Backdrop {
    /// Stars, a sun, a planet and its moon.
    Space,
}

/// Something that a class may be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClassTool {
    /// Picking an organism, to see its fields.
    Select,
    /// Dragging organisms.
    Move,
    /// Placing them.
    Spawn,
    /// Removing them.
    Erase,
    /// Painting layers.
    Paint,
    /// Linking and unlinking organisms.
    Link,
    /// Going back on the timeline.
    Rewind,
    /// Leaving the screen for the whole editor.
    Editor,
}

/// How the camera of a 3D world moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CameraKind {
    /// It flies behind an agent.
    Chase,
    /// It turns about a point.
    #[default]
    Orbit,
    /// It goes where the keys take it.
    Free,
    /// The flat view of a 2D world.
    Above,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Landscape {
    /// Decides the terrain. Left out: the run's seed.
    pub seed: Option<u64>,
    /// Metres that hills rise and valleys fall. Left out: 30.
    relief: Option<f64>,
    /// Metres from one hill to the next. Left out: 450.
    breadth: Option<f64>,
    /// The level of the lakes. Left out: there are none.
    water: Option<f64>,
    /// About the share of the land that is wooded. Left out: 0.35.
    trees: Option<f64>,
    /// Metres. Left out: 15.
    tree_height: Option<f64>,
    /// How thickly grass grows, from 0 to 1. Left out: 1.
    grass: Option<f64>,
    /// The sun's degrees above the horizon. Left out: 30.
    sun: Option<f64>,
    /// Metres at which the haze hides everything. Left out: 1500.
    visibility: Option<f64>,
}

/// What a click on an empty place does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Click {
    /// Shows the cell in the inspector. The default.
    #[default]
    Inspect,
    /// Offers every species to add there.
    Spawn,
}

/// What a key does to the window.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum WindowAction {
    /// Starts again: with the scenario's seed if it has one, and otherwise a new one.
    Restart,
    /// Hides and pauses the world, or brings it back.
    Hide,
    /// Pauses or plays.
    Pause,
}

/// A genome's file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Genome {
    format: Option<u64>,
    species: Option<Anything>,
    genes: Named<Anything>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorldParam {
    value: Option<Anything>,
    min: Option<f64>,
    max: Option<f64>,
    /// The only values allowed: a list, or a map that gives each a name.
    choices: Option<Anything>,
    /// What people read in place of its name.
    label: Option<PlainOr<String>>,
    /// What it is measured in, such as kg.
    unit: Option<PlainOr<String>>,
    /// What it means.
    pub doc: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct World {
    /// Left out: `grid` if there is a size or a map, otherwise `none`.
    pub space: Option<SpaceKind>,
    /// [width, height], or [x, y, z] for a continuous world in 3D.
    size: Option<Vec<f64>>,
    /// One word, or one for each axis, as in [wrap, wall]. Left out: `wrap`.
    #[schemars(with = "Option<EdgesByAxis>")]
    edges: Option<IgnoredAny>,
    /// A layer whose cells above 0 block moves, sight and paths, or a test of one, such as `depth > 2`.
    obstacles: Option<String>,
    /// A layer whose cells with no data are out of bounds, for placing and for moving.
    mask: Option<String>,
    /// Its coordinate system, such as EPSG:32633. Left out: that of the first map.
    crs: Option<PlainOr<String>>,
    /// [x, y] of its south-west corner, in that system. Left out: that of the first map.
    corner: Option<Vec<f64>>,
    /// The width of a cell in that system, or [width, height]. Left out: that of the first map.
    resolution: Option<PlainOr<Vec<f64>>>,
    /// On a grid, 4 or 8. Left out: 8.
    pub neighbors: Option<u32>,
    /// On a grid or hex board, the most agents in one cell. Left out: any number.
    pub capacity: Option<u32>,
    /// In a continuous world, the width of the cells that layers are made of. Left out: 1.
    cell_size: Option<f64>,
}

#[derive(JsonSchema)]
#[serde(untagged)]
enum EdgesByAxis {
    All(Edges),
    Each(Vec<Edges>),
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Newborns {
    /// The default.
    NextTick,
    SameTick,
}

/// A value drawn anew for each agent or cell. Use one key, or `choice` with `weights`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Distribution {
    /// [low, high]
    uniform: Option<Vec<f64>>,
    /// [low, high]: a whole number, both ends included.
    integer: Option<Vec<f64>>,
    /// [mean, standard deviation]
    normal: Option<Vec<f64>>,
    /// The mean.
    exponential: Option<f64>,
    /// The mean count.
    poisson: Option<f64>,
    /// [n, p]: the successes in n trials.
    binomial: Option<Vec<f64>>,
    /// p: the trials up to and including the first success.
    geometric: Option<f64>,
    /// [n, p]: the failures before the nth success.
    negative_binomial: Option<Vec<f64>>,
    /// [shape, scale]. Left out, the scale is 1.
    gamma: Option<Anything>,
    /// [a, b]: a share from 0 to 1.
    beta: Option<Vec<f64>>,
    /// [mu, sigma]: the mean and standard deviation of its logarithm.
    lognormal: Option<Vec<f64>>,
    /// [shape, scale]. Left out, the scale is 1.
    weibull: Option<Anything>,
    /// [left, mode, right]
    triangular: Option<Vec<f64>>,
    /// [mean, kappa]: an angle from -pi to pi.
    von_mises: Option<Vec<f64>>,
    /// [mean, rho]: an angle from -pi to pi.
    wrapped_cauchy: Option<Vec<f64>>,
    /// The probability of true, or for a number, of 1 rather than 0.
    chance: Option<f64>,
    /// The length of a vec that points anywhere.
    direction: Option<f64>,
    /// One of these values or distributions.
    choice: Option<Vec<Anything>>,
    /// How likely each choice is. Left out: all alike.
    weights: Option<Vec<f64>>,
    /// What becomes of a draw beyond the `min` or `max` of a gene or a layer.
    pub outside: Option<Outside>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outside {
    /// It is made again until it fits: a truncated distribution.
    Redraw,
    /// It becomes the nearer bound.
    Clamp,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Resample {
    /// The value at the cell's centre.
    Nearest,
    /// Blends the values around the cell's centre.
    Bilinear,
    /// The mean of what the cell covers.
    Average,
    /// The class that covers most of the cell.
    Mode,
    /// The least that the cell touches.
    Min,
    /// The most that the cell touches.
    Max,
    /// Shares out counts, and keeps their total.
    Sum,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Layer {
    /// What each cell starts with. Left out: 0.
    initial: Option<PlainOr<Distribution>>,
    /// What the cells start with, in place of `initial`: a list of rows, each a list of numbers.
    values: Option<PlainOr<Vec<Vec<f64>>>>,
    /// What the cells start with, from a GeoTIFF, an ESRI ASCII grid, a CSV table, a PNG or a file of shapes.
    file: Option<String>,
    /// Which band of a GeoTIFF, from 1. Left out: the first.
    band: Option<u32>,
    /// How to put a map that has another grid or system on the world's.
    pub resample: Option<Resample>,
    /// Whether the numbers name classes, which are never blended. Left out: they do if it has a legend or a palette.
    pub classes: Option<bool>,
    /// The maps that replace the cells, by tick or date. Each is a file, or a band of `file`.
    #[schemars(with = "Named<Anything>")]
    series: Option<IgnoredAny>,
    /// In place of `series`, how long each band of `file` lasts: ticks, or a span such as 1 month.
    every: Option<PlainOr<u64>>,
    /// When its maps begin again: after so many ticks, or a span such as 1 year.
    repeat: Option<PlainOr<u64>>,
    /// The attribute of a file's shapes that is burnt into cells. Left out: 1 inside.
    field: Option<PlainOr<String>>,
    /// Which layer of a GeoPackage.
    layer: Option<PlainOr<String>>,
    /// Only the features that pass a test of their attributes, such as `kind == oak`.
    r#where: Option<Texts>,
    /// The file's coordinate reference system, such as EPSG:32633. Left out: what the file says.
    crs: Option<PlainOr<String>>,
    /// Whether the first row of a CSV file holds headings. Left out: it does if it is text.
    pub header: Option<bool>,
    /// Whether its first column only names the rows. Left out: it does if its heading is empty.
    pub row_names: Option<bool>,
    /// A number that marks the file's cells with no data, such as -9999.
    no_data: Option<f64>,
    /// The value of each colour of a PNG, in quotes. A colour with no value has no data.
    legend: Named<Option<f64>>,
    pub min: Option<f64>,
    max: Option<f64>,
    /// Added to each cell each tick.
    regrow: Option<f64>,
    /// The share of each cell that is lost each tick.
    decay: Option<f64>,
    /// The share of each cell that goes to its neighbours each tick.
    diffuse: Option<f64>,
    /// A function of the rules script that gives each cell's next value.
    rule: Option<String>,
    /// Whether the layer changes before the agents act, which is the default, or after.
    pub when: Option<Timing>,
    /// A list of colours from the lowest value to the highest, or a map from values to colours.
    colors: Option<PlainOr<IndexMap<String, String>>>,
    /// Whether it is drawn. Left out: true.
    pub visible: Option<bool>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Species {
    /// Its script, such as wolf.lua or universe/wolf. Left out: the species' name.
    script: Option<String>,
    /// What people read in place of its name.
    label: Option<PlainOr<String>>,
    /// What its head count is in, such as herds.
    unit: Option<PlainOr<String>>,
    /// A table or a file of shapes, with an agent for each row or feature: its place, and a column for any field.
    file: Option<String>,
    /// The two columns of a table that hold its places, east and then north. Left out: found by their headings.
    coordinates: Option<Texts>,
    /// How many are placed at random.
    count: Option<usize>,
    /// Where those are placed: one of the `regions`, a box or a disc. Left out: anywhere.
    region: Option<PlainOr<Region>>,
    /// A layer in proportion to which those are placed. Left out: evenly.
    density: Option<String>,
    /// Which layer of a GeoPackage.
    layer: Option<PlainOr<String>>,
    /// Only the features that pass a test of their attributes, such as `kind == oak`.
    r#where: Option<Texts>,
    /// The file's coordinate reference system, such as EPSG:32633. Left out: what the file says.
    crs: Option<PlainOr<String>>,
    /// On a grid or hex board, the most of this species in one cell. Left out: any number.
    capacity: Option<u32>,
    /// Overrides the script's.
    pub update: Option<Update>,
    /// Values for the script's parameters.
    params: Named<Anything>,
    /// What fields, and `vel`, start as.
    state: Named<PlainOr<Distribution>>,
    /// A genome's file, beside the scenario, that is the species' standard genome.
    genome: Option<String>,
    /// The standard genome: what the founders' genes start as. It overrides `genome`.
    genes: Named<PlainOr<Distribution>>,
    /// Overrides parts of the script's.
    look: Option<Look>,
    /// Overrides parts of the script's.
    body: Option<Body>,
    /// Placed one by one, on top of any count: each has `at`, any fields, and perhaps a `genome`.
    agents: Option<Vec<IndexMap<String, Anything>>>,
}

/// A box with `from` and `to`, or a disc or ball with `center` and `radius`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    from: Option<Vec<f64>>,
    to: Option<Vec<f64>>,
    center: Option<Vec<f64>>,
    radius: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    /// circle, square, triangle, diamond, star, sheep, wolf, bird, fish, bug, plant, person or butterfly.
    shape: Option<String>,
    /// An SVG or PNG file, in place of the shape.
    image: Option<String>,
    /// A glTF or OBJ file, in place of the shape in 3D.
    model: Option<String>,
    /// How the model moves as it goes.
    pub motion: Option<Motion>,
    /// How it follows the way that the agent goes. Left out: an image is flipped.
    pub turn: Option<Turn>,
    /// Whether the image is multiplied by the colour.
    pub tint: Option<bool>,
    /// Such as "#f4f1e8", in quotes, or tomato.
    color: Option<String>,
    /// Its width as drawn, in cells or units.
    size: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    radius: Option<f64>,
    mass: Option<f64>,
    max_speed: Option<f64>,
    max_force: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// The drawing: a symbol for each cell and a line for each row. `.` is empty; spaces are ignored.
    pub rows: Option<String>,
    /// A text file beside the scenario that holds the drawing.
    pub file: Option<String>,
    /// What each symbol stands for: a species' name, or more.
    legend: Named<PlainOr<Symbol>>,
    /// The cell where the top left of the drawing goes. Left out: [0, 0].
    at: Option<Vec<u32>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Symbol {
    /// An agent to place on the cell.
    species: Option<String>,
    /// Its fields.
    state: Named<PlainOr<Distribution>>,
    /// The cell's value in these layers.
    layers: Named<f64>,
}

/// Use one of `count`, `sum`, `mean`, `min`, `max`, `quantile`, `variance`, `network`, `state`, `call` and the statistics of alleles.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Metric {
    /// A species, a tag, `cells`, or a network, for its links.
    count: Option<String>,
    /// A layer, or SPECIES.FIELD. Of vecs, the length of their sum.
    sum: Option<String>,
    /// A layer, or SPECIES.FIELD. Of vecs, the length of their mean.
    mean: Option<String>,
    /// A layer, or SPECIES.FIELD.
    min: Option<String>,
    /// A layer, or SPECIES.FIELD.
    max: Option<String>,
    /// A layer, or SPECIES.FIELD.
    quantile: Option<String>,
    /// A layer, or SPECIES.FIELD. It divides by n - 1.
    variance: Option<String>,
    /// A layer, or SPECIES.FIELD. The metric has a column NAME.FROM-TO for each of `bins`, with its count.
    histogram: Option<String>,
    /// For `histogram`: the edges, as in [0, 10, 50], or { from: 0, to: 100, count: 10 }.
    #[schemars(with = "Option<Anything>")]
    bins: Option<IgnoredAny>,
    /// NETWORK.MEASURE: mean_degree, max_degree, components, largest_component, clustering, path_length or diameter.
    network: Option<String>,
    /// Which quantile, from 0 to 1. Left out: 0.5, the median.
    share: Option<f64>,
    /// SPECIES.GENE: the share of a diploid gene's alleles that are `allele`.
    frequency: Option<String>,
    /// Which allele's frequency.
    allele: Option<Anything>,
    /// SPECIES or SPECIES.GENE: the share of genotypes whose two alleles differ.
    heterozygosity: Option<String>,
    /// SPECIES or SPECIES.GENE: the share that would differ under random mating.
    expected_heterozygosity: Option<String>,
    /// SPECIES or SPECIES.GENE: F_IS, which is 1 - observed / expected heterozygosity.
    inbreeding: Option<String>,
    /// SPECIES or SPECIES.GENE: Weir and Cockerham's F_ST.
    fst: Option<String>,
    /// For `fst`: the field that tells subpopulations apart, or `species`.
    between: Option<String>,
    /// Only those that pass a test such as `energy < 2 or energy > 7`, or all of a list of them.
    r#where: Option<Texts>,
    /// Only those in one of the `regions`, or in a box or a disc.
    r#in: Option<PlainOr<Region>>,
    /// A field that has choices, or `species`. The metric then has a column NAME.VALUE for each.
    by: Option<String>,
    /// A field of `world.state`.
    state: Option<String>,
    /// A function of the rules script that returns a number.
    call: Option<String>,
    /// What people read in place of its name.
    label: Option<PlainOr<String>>,
    /// What it is measured in, such as kg.
    unit: Option<PlainOr<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// It happens once this many ticks are complete, as the next begins; or on a date; or each year on a day such as 1 March.
    at: Option<PlainOr<u64>>,
    /// It repeats at this interval: ticks, or a span such as 1 year.
    every: Option<PlainOr<u64>>,
    /// The last tick or date at which it may repeat.
    until: Option<PlainOr<u64>>,
    /// It happens at the time of each row of this table, whose columns may stand for its numbers and values.
    table: Option<String>,
    /// New values by path: params.NAME, species.NAME.params.NAME, or layers.NAME.regrow, decay or diffuse.
    set: Named<Anything>,
    /// By species, how many die at random, or `all`.
    kill: Named<PlainOr<u64>>,
    /// By species, how many are placed, or more.
    spawn: Named<PlainOr<Spawn>>,
    /// A function of the rules script.
    call: Option<String>,
    /// A key, or a list of them, that is held for that tick.
    press: Option<Texts>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    count: Option<PlainOr<usize>>,
    region: Option<PlainOr<Region>>,
    /// A layer in proportion to which they are placed.
    density: Option<String>,
    /// A genome's file, beside the scenario.
    genome: Option<String>,
    /// What their fields and genes start as.
    state: Named<PlainOr<Distribution>>,
    agents: Option<Vec<IndexMap<String, Anything>>>,
}
