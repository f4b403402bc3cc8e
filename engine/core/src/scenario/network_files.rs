//! Reading the edge list or GraphML that a network starts from.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Loader, Request, spec};
use crate::base::{Error, Result, Source, Value};
use crate::formats::frame;
use crate::formats::graph::{self, Datum, GraphFile};
use crate::formats::yaml::At;
use crate::schema::{Field, FieldType, Layout};
use crate::tick::value_for;
use crate::world::{Blueprint, Network, NetworkFile, Wiring};

/// `at` is the network. It gains a field for each of the file's other columns.
pub fn read(
    spec: &spec::Network,
    at: &At<'_>,
    network: &mut Network,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<()> {
    let named = at.key("file");
    let name = named.text()?.ok_or_else(|| named.wrong("the name of a file"))?;
    let locate = |error: Error| error.at(named.site());
    let mut warnings = Vec::new();
    let source = loader.fetch(Request::Table(name.to_owned())).map_err(locate)?;
    let source = frame::as_text(&source, &blueprint.limits, &mut warnings).map_err(locate)?;
    let mut graph = graph::read(&source, &network.name, spec.header, &mut warnings).map_err(locate)?;
    network.is_directed = spec.directed.or(graph.is_directed).unwrap_or(false);
    if let Some(key) = &spec.key {
        let kind = &blueprint.catalog.kinds[network.among];
        if kind.species().iter().any(|&species| blueprint.species[species].layout.field(key).is_none()) {
            return Err(at.key("key").locate(blueprint.no_attribute(key, Some(kind))));
        }
    }

    let data = std::mem::take(&mut graph.edge_data);
    let undeclared =
        data.iter().filter(|(name, _)| network.layout.field(name).is_none() && !Network::is_reserved(name));
    let added: Vec<Field> = undeclared.map(|(name, values)| Field::new(name, blank_for(values))).collect();
    warnings.extend(added.iter().filter_map(|field| first_gap(field, &data[&field.name], &source, &graph)));
    network.layout = Layout::new(network.layout.fields.iter().cloned().chain(added).collect());
    let column = |field: &Field| {
        let mut values = vec![Value::Nil; data.get(&field.name).map_or(0, |_| graph.edges.len())];
        for (edge, datum) in data.get(&field.name).into_iter().flatten() {
            values[*edge] = value_for(field, datum).map_err(|error| {
                let advice = format!(
                    "a column has the type that `state` declares, as in `{}: \"\"` for text",
                    field.name
                );
                error.at(source.line(graph.edge_lines[*edge])).note(advice)
            })?;
        }
        Ok(values)
    };
    let values = network.layout.fields.iter().map(column).collect::<Result<Vec<_>>>()?;

    let (kept, left_out) = distinct_edges(&source, &graph, &values, network.is_directed);
    warnings.into_iter().chain(left_out.into_iter().flatten()).for_each(|warning| named.warn(warning));
    let file = NetworkFile { source, graph, kept, values, key: spec.key.clone() };
    network.start = Some(Wiring::File(Arc::new(file)));
    Ok(())
}

/// The default of a field that only the file declares. One that is half numbers is meant as numbers.
fn blank_for(values: &[(usize, Datum)]) -> Value {
    if 2 * values.iter().filter(|(_, datum)| datum.number.is_some()).count() >= values.len() {
        Value::Number(0.0)
    } else if values.iter().all(|(_, datum)| datum.truth().is_some()) {
        Value::Boolean(false)
    } else {
        Value::Text("".into())
    }
}

/// A link's number or truth cannot be empty, and nobody has said what an empty cell stands for.
fn first_gap(field: &Field, values: &[(usize, Datum)], source: &Source, graph: &GraphFile) -> Option<Error> {
    let blank = match field.kind {
        FieldType::Number => "0",
        FieldType::Boolean => "false",
        _ => return None,
    };
    let edge =
        (0..graph.edges.len()).find(|&edge| values.get(edge).is_none_or(|(owner, _)| *owner != edge))?;
    let name = &field.name;
    Some(
        Error::new(format!("this link has no `{name}`, and gets {blank}"))
            .at(source.line(graph.edge_lines[edge]))
            .note(format!(
                "fill it in, or say what an empty cell stands for, as in `state: {{ {name}: {blank} }}`"
            )),
    )
}

/// Also warns of the first loop, and of the first repeat that says something else.
fn distinct_edges(
    source: &Source,
    graph: &GraphFile,
    values: &[Vec<Value>],
    is_directed: bool,
) -> (Vec<usize>, [Option<Error>; 2]) {
    let (mut kept, mut first_of) = (Vec::new(), HashMap::new());
    let (mut loop_warning, mut repeat_warning) = (None, None);
    for (edge, &[from, to]) in graph.edges.iter().enumerate() {
        let warning = |message: &str| Error::new(message).at(source.line(graph.edge_lines[edge]));
        let first =
            *first_of.entry(if is_directed || from < to { [from, to] } else { [to, from] }).or_insert(edge);
        if from == to {
            loop_warning.get_or_insert_with(|| warning("links from a node to itself are left out"));
        } else if first == edge {
            kept.push(edge);
        } else if values.iter().any(|column| column.get(first) != column.get(edge)) {
            repeat_warning.get_or_insert_with(|| {
                warning(&format!(
                    "these two are linked already, at line {}, with other values",
                    graph.edge_lines[first]
                ))
                .note("the first is kept; if the two lead opposite ways, add `directed: true`")
            });
        }
    }
    (kept, [loop_warning, repeat_warning])
}
