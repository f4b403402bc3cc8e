//! All about what is selected.

use faunarium::Value;

#[derive(Default)]
pub struct Inspection {
    /// The first of the selection that is alive.
    pub agent: Option<AgentDetails>,
    /// The same agent, or with none alive, the first of the selection.
    pub kinship: Option<Kinship>,
    pub cell_values: Vec<f64>,
    /// Where each has been lately, the oldest place first.
    pub trails: Vec<Vec<[f64; 3]>>,
}

pub struct AgentDetails {
    pub id: u64,
    pub species: usize,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub age: u64,
    pub generation: u32,
    /// In the order of the species' fields.
    pub values: Vec<Value>,
    pub genome: String,
    /// The first of them, network by network.
    pub links: Vec<LinkDetails>,
    pub link_count: usize,
    /// The soonest of them: the time at which each falls due, and its method.
    pub timers: Vec<(f64, String)>,
}

pub struct LinkDetails {
    pub network: usize,
    pub ends: [u64; 2],
    /// In the order of the network's fields.
    pub values: Vec<Value>,
}

pub struct Kinship {
    pub own: Relative,
    pub born: u64,
    pub parents: Vec<Relative>,
    pub offspring: u32,
    /// The latest of those that are still on record.
    pub children: Vec<Relative>,
}

pub struct Relative {
    pub id: u64,
    /// Empty if it is no longer on record.
    pub species: String,
    pub death: Option<(u64, String)>,
}
