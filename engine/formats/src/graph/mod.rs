//! Networks in files: edge lists and GraphML.

mod edge_list;
mod graphml;

use indexmap::{IndexMap, IndexSet};

use crate::base::{Error, Result, Source};

pub use graphml::write as write_graphml;

/// One value of a node or an edge.
#[derive(Clone, Debug, PartialEq)]
pub struct Datum {
    pub text: String,
    pub number: Option<f64>,
}

/// By name, the values that there are, each with the number of its node or edge.
pub type Data = IndexMap<String, Vec<(usize, Datum)>>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphFile {
    /// In the order in which the file first names them.
    pub nodes: IndexSet<String>,
    /// The line at which it does.
    pub node_lines: Vec<usize>,
    pub edges: Vec<[u32; 2]>,
    pub edge_lines: Vec<usize>,
    pub node_data: Data,
    pub edge_data: Data,
    /// An edge list does not say.
    pub is_directed: Option<bool>,
}

/// `network` picks the edges of a file that holds several networks, as `--links` writes them.
pub fn read(
    source: &Source,
    network: &str,
    header: Option<bool>,
    warnings: &mut Vec<Error>,
) -> Result<GraphFile> {
    if source.text.trim_start().starts_with('<') {
        graphml::read(source, network)
    } else {
        edge_list::read(source, network, header, warnings)
    }
}

impl Datum {
    fn plain(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            number: text.trim().parse().ok().filter(|number: &f64| !number.is_nan()),
        }
    }

    /// However Python, R or a spreadsheet spells it.
    pub fn truth(&self) -> Option<bool> {
        self.text.to_lowercase().parse().ok()
    }
}

impl GraphFile {
    fn node(&mut self, name: &str, line: usize) -> u32 {
        self.nodes.get_index_of(name).unwrap_or_else(|| {
            self.node_lines.push(line);
            self.nodes.insert_full(name.to_owned()).0
        }) as u32
    }

    fn add_edge<'a>(&mut self, ends: [&str; 2], line: usize, data: impl Iterator<Item = (&'a str, Datum)>) {
        add_data(&mut self.edge_data, self.edges.len(), data);
        let ends = ends.map(|name| self.node(name, line));
        self.edges.push(ends);
        self.edge_lines.push(line);
    }
}

fn add_data<'a>(all: &mut Data, owner: usize, data: impl Iterator<Item = (&'a str, Datum)>) {
    for (name, datum) in data {
        match all.get_mut(name) {
            Some(values) => values.push((owner, datum)),
            None => _ = all.insert(name.to_owned(), vec![(owner, datum)]),
        }
    }
}
