//! The keys of a network.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Distribution, Named, PlainOr};

/// It starts with no links, or with those of one generator or a `file`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Network {
    /// The species or tag that is linked at the start. Left out: everyone.
    among: Option<String>,
    /// Whether a link leads one way. Left out: false, or as a GraphML file says.
    pub directed: Option<bool>,
    /// The fields of each link, with what they start as.
    state: Named<PlainOr<Distribution>>,
    /// Links between pairs at random (Erdős-Rényi).
    random: Option<Random>,
    /// A ring with some links moved at random (Watts-Strogatz).
    small_world: Option<SmallWorld>,
    /// Each agent in turn links to those who have many links already (Barabási-Albert).
    scale_free: Option<ScaleFree>,
    /// At random, with the same number of links for all.
    regular: Option<Regular>,
    /// Each agent is linked to those before and after it.
    ring: Option<Ring>,
    /// Agents in rows, each linked to the four at its sides.
    pub lattice: Option<Lattice>,
    /// The first agent is the root.
    tree: Option<Tree>,
    /// The first agent is linked to all the others.
    pub star: Option<bool>,
    /// Everyone is linked to everyone.
    pub complete: Option<bool>,
    /// Links between all who stand near each other.
    nearby: Option<Nearby>,
    /// Communities: links are likelier between those who share a field's value (a stochastic block model).
    blocks: Option<Blocks>,
    /// An edge list or GraphML, beside the scenario.
    file: Option<String>,
    /// Whether an edge list's first row holds headings. Left out: it does if it looks so.
    pub header: Option<bool>,
    /// The agents' field that holds the names of the file's nodes.
    pub key: Option<String>,
    /// The colour of its links.
    color: Option<String>,
    /// Whether it is drawn. Left out: true.
    pub visible: Option<bool>,
    /// What people read in place of its name.
    label: Option<PlainOr<String>>,
}

/// Use one of `degree` and `chance`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Random {
    /// The mean number of links from an agent.
    degree: Option<f64>,
    /// The chance that any one pair is linked.
    chance: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SmallWorld {
    /// An even number: half on each side.
    neighbors: Option<u32>,
    /// The chance that a link is moved.
    rewire: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScaleFree {
    /// How many each newcomer makes.
    links: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Regular {
    /// The links that each agent has.
    degree: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ring {
    /// An even number: half on each side. Left out: 2.
    neighbors: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Lattice {
    /// Left out: as near a square as can be.
    columns: Option<u32>,
    /// Whether opposite sides are linked. Left out: false.
    pub wrap: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    /// Those of each agent. Left out: 2.
    children: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nearby {
    radius: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Blocks {
    /// A field, or `species`.
    by: Option<String>,
    /// The chance of a link between two who share its value.
    within: Option<f64>,
    /// The chance for two who do not. Left out: 0.
    between: Option<f64>,
}
