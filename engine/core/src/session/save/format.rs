//! What format 1 holds, in postcard's encoding, which goes by position. Format 2 holds the same,
//! and then what `annals.rs` lays out.
//!
//! Nothing here, or in what it names, may change. A new format gets types of its own.

use serde::{Deserialize, Serialize};

use crate::base::Source;
use crate::scenario::Request;
use crate::session::Command;
use crate::session::timeline::Moment;

#[derive(Serialize, Deserialize)]
pub struct Run {
    /// The engine's behaviour version when it was saved.
    pub behaviour: u32,
    /// Whether the whole log was made under that behaviour, and so can be repeated.
    pub is_repeatable: bool,
    /// Each text that any version uses, once.
    pub sources: Vec<Source>,
    pub origin: Version,
    pub seed: u64,
    pub log: Vec<(u64, Change)>,
    pub hashes: Vec<(Moment, u64)>,
    pub state: State,
}

#[derive(Serialize, Deserialize)]
pub struct Version {
    /// Each with its place in `Run::sources`.
    pub files: Vec<(Request, usize)>,
    pub overrides: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Change {
    Command(Command),
    Reload(Version),
}

/// The world at the end of the log. Species, fields and layers go by name.
#[derive(Serialize, Deserialize)]
pub struct State {
    pub tick: u64,
    pub seed: u64,
    pub next_id: u64,
    pub agent_steps: u64,
    pub species: Vec<Species>,
    pub layers: Vec<(String, Vec<f64>)>,
    pub edits: Vec<(String, Value)>,
    pub fields: Vec<(String, Value)>,
    pub dormant: Vec<Dormant>,
}

#[derive(Serialize, Deserialize)]
pub struct Species {
    pub name: String,
    /// In order of id.
    pub agents: Vec<Agent>,
    /// Each with a value for each agent.
    pub fields: Vec<(String, Vec<Value>)>,
    pub deaths: Vec<(String, u64)>,
}

#[derive(Serialize, Deserialize)]
pub struct Agent {
    pub id: u64,
    pub born: u64,
    pub generation: u32,
    pub position: [f64; 3],
    pub velocity: [f64; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Dormant {
    pub species: String,
    pub field: String,
    /// By id.
    pub values: Vec<(u64, Value)>,
}

#[derive(Serialize, Deserialize)]
pub enum Value {
    Plain(Plain),
    List(Vec<Plain>),
    Map(Vec<(Plain, Plain)>),
}

#[derive(Serialize, Deserialize)]
pub enum Plain {
    Nil,
    Number(f64),
    Boolean(bool),
    Text(String),
    Vec([f64; 3]),
    Agent(u64),
}
