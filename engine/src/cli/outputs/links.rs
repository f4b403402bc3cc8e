//! `--links`: the final links, as a table or as GraphML.

use std::collections::BTreeSet;
use std::path::Path;

use faunarium_base::{Error, Result, words};
use faunarium_core::cells::{add_fields, text_cell, value_cell, whole_cell};
use faunarium_formats::CellType::{Number, Text, Whole};
use faunarium_formats::graph::write_graphml;
use faunarium_formats::{Cell, Column};

use super::stored::StoredTable;
use super::table::{Save, Table, Verdict};
use super::table_file::TableFile;
use crate::model::{Model, SpaceKind};
use crate::state::Link;
use crate::{Agent, Session, Value};

const HEADINGS: [&str; 3] = ["network", "from", "to"];
const OTHER_FORMATS: [&str; 6] = ["gml", "gexf", "dot", "gv", "net", "json"];

pub fn is_graphml(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("graphml"))
}

pub fn require_writable(path: &Path, model: &Model) -> Result<()> {
    if path.extension().is_some_and(|end| OTHER_FORMATS.iter().any(|other| end.eq_ignore_ascii_case(other))) {
        return Err(Error::new(format!("links cannot be written as `{}`", path.display())).note(
            "end its name with .graphml, which NetworkX, igraph and Gephi read, or with .csv or .parquet",
        ));
    }
    match model.networks.is_empty() {
        true => Err(Error::new("--links has nothing to write, since this scenario has no `networks`")),
        false => Ok(()),
    }
}

fn all_links<'a>(session: &'a Session, model: &Model) -> Result<Vec<Link<'a>>> {
    let each = model.networks.iter().map(|network| session.state().links(&network.name));
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

#[derive(Default)]
pub struct LinksTable {
    fields: Vec<String>,
}

impl Table for LinksTable {
    fn columns(&mut self, session: &Session) -> Vec<Column> {
        let mut columns = HEADINGS
            .into_iter()
            .zip([Text, Whole, Whole])
            .map(|(name, kind)| Column::new(name, kind))
            .collect();
        let model = session.model();
        self.fields =
            add_fields(&mut columns, model.networks.iter().flat_map(|network| &network.fields), "state.");
        columns
    }

    fn record(&mut self, _: &mut Session, _: &mut TableFile) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, session: &Session, file: &mut TableFile) -> Result<()> {
        file.begin()?;
        all_links(session, &session.model())?.into_iter().try_for_each(|link| {
            let mut row = vec![text_cell(link.network())];
            row.extend(link.ends().map(whole_cell));
            row.extend(self.fields.iter().map(|field| value_cell(link.value(field).as_ref())));
            file.write(&row)
        })
    }

    fn resume(&self, stored: &mut StoredTable, _: &mut Session, _: &Save<'_>) -> Result<Verdict> {
        Ok(if stored.begins_with(&HEADINGS) { Verdict::Overwrite } else { Verdict::Foreign })
    }
}

/// All networks as one graph, whose nodes have their agents' species, places and fields.
///
/// Few programs read a graph of both kinds of edge. So beside a directed network, other links lead both ways.
pub fn graphml(session: &Session) -> Result<Vec<u8>> {
    let model = session.model();
    let links = all_links(session, &model)?;
    let among: BTreeSet<&str> = model
        .networks
        .iter()
        .flat_map(|network| &network.among)
        .map(|&id| model.species[id].name.as_str())
        .collect();
    let agents =
        session.agents().filter(|agent| among.contains(agent.species()) || agent.links().next().is_some());

    let axes = if model.space.kind == SpaceKind::None { 0 } else { model.space.dimensions() };
    let mut node_columns = vec![Column::new("species", Text)];
    node_columns.extend(["x", "y", "z"][..axes].iter().map(|&axis| Column::new(axis, Number)));
    let node_fields =
        add_fields(&mut node_columns, model.species.iter().flat_map(|species| &species.fields), "state.");
    let node = |agent: Agent<'_>| {
        let mut cells = vec![Some(agent.species().to_owned())];
        cells.extend(agent.pos()[..axes].iter().map(|&part| Some(words::number(part))));
        cells.extend(node_fields.iter().map(|field| plain_cell(agent.value(field))));
        (agent.id(), cells)
    };

    let mut edge_columns = vec![Column::new("network", Text)];
    let edge_fields =
        add_fields(&mut edge_columns, model.networks.iter().flat_map(|network| &network.fields), "state.");
    let is_directed = model.networks.iter().any(|network| network.is_directed);
    let edges = links.iter().flat_map(|link| {
        let mut cells = vec![Some(link.network().to_owned())];
        cells.extend(edge_fields.iter().map(|field| plain_cell(link.value(field))));
        let is_mutual =
            model.networks.iter().any(|network| network.name == link.network() && !network.is_directed);
        let [from, to] = link.ends();
        let back = (is_directed && is_mutual).then(|| ([to, from], cells.clone()));
        [([from, to], cells)].into_iter().chain(back)
    });

    write_graphml(is_directed, (&node_columns, agents.map(node)), (&edge_columns, edges))
        .map_err(|error| Error::io(format!("the links cannot be written as GraphML: {error}")))
}

/// No spreadsheet opens GraphML, so its text needs no guard.
fn plain_cell(value: Option<Value>) -> Cell {
    value.filter(|value| *value != Value::Nil).map(|value| value.to_string())
}
