//! What a scenario declares of a network.

use std::sync::Arc;

use crate::base::{Site, Source, Value};
use crate::formats::graph::GraphFile;
use crate::graph::Generator;
use crate::schema::{Color, Layout, Naming};

#[derive(Clone, Debug)]
pub struct Network {
    pub name: String,
    pub naming: Naming,
    pub is_directed: bool,
    /// The kind of agent that starts in it, and that counts as a node even with no links.
    pub among: usize,
    /// The fields of each link.
    pub layout: Layout,
    pub start: Option<Wiring>,
    /// Where that is written.
    pub site: Site,
    pub color: Option<Color>,
    pub is_visible: bool,
}

impl Network {
    /// What every link has, and so no field of one may be called.
    pub const RESERVED_NAMES: [&str; 6] = ["from", "to", "network", "alive", "other", "remove"];

    pub fn is_reserved(name: &str) -> bool {
        Self::RESERVED_NAMES.contains(&name) || name.starts_with('_') || name.is_empty()
    }
}

/// The links that a network starts with.
#[derive(Clone, Debug, PartialEq)]
pub enum Wiring {
    Generated(Generator),
    /// Between all who are within this distance.
    Nearby(f64),
    /// By one chance between those who share their value of an attribute, and by another between the rest.
    Blocks {
        attribute: usize,
        within: f64,
        between: f64,
    },
    File(Arc<NetworkFile>),
}

#[derive(Debug, PartialEq)]
pub struct NetworkFile {
    pub source: Source,
    /// Its edges' data have become `values`.
    pub graph: GraphFile,
    /// The edges that are neither loops nor repeats.
    pub kept: Vec<usize>,
    /// For each of the network's fields, the edges' values, or nil.
    pub values: Vec<Vec<Value>>,
    /// The agents' field that holds the nodes' names.
    pub key: Option<String>,
}
