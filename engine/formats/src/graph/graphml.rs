//! GraphML, as NetworkX, igraph, Gephi and NetLogo write and read it.

use std::collections::HashMap;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use roxmltree::{Document, Node};

use super::{Datum, GraphFile, add_data};
use crate::base::{Error, Result, Source};
use crate::{Cell, CellType, Column};

/// An attribute that the file declares.
struct Key<'a> {
    name: &'a str,
    /// `node`, `edge` or `all`.
    owner: &'a str,
    default: Option<&'a str>,
    is_text: bool,
}

fn children<'a>(parent: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

pub fn read(source: &Source, network: &str) -> Result<GraphFile> {
    let document = Document::parse(&source.text).map_err(|error| {
        Error::new(format!("this cannot be read as GraphML: {error}"))
            .at(source.line(error.pos().row as usize))
    })?;
    let root = document.root_element();
    let graph = children(root, "graph").next().filter(|_| root.has_tag_name("graphml")).ok_or_else(|| {
        Error::new(format!("`{}` is not GraphML", source.name))
            .note("export it as GraphML, or as an edge list")
    })?;
    let keys: Vec<(&str, Key<'_>)> = children(root, "key").filter_map(key).collect();
    let by_id: HashMap<&str, &Key<'_>> = keys.iter().map(|(id, key)| (*id, key)).collect();
    let breaks: Vec<usize> = source.text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |element: Node<'_, '_>| 1 + breaks.partition_point(|&at| at < element.range().start);
    let lacks = |element: Node<'_, '_>, name: &str| {
        Error::new(format!("this {} has no `{name}`", element.tag_name().name()))
            .at(source.line(line_of(element)))
    };

    let is_directed = graph.attribute("edgedefault").map(|default| default == "directed");
    let mut file = GraphFile { is_directed, ..GraphFile::default() };
    for node in children(graph, "node") {
        let number = file.node(node.attribute("id").ok_or_else(|| lacks(node, "id"))?, line_of(node));
        add_data(&mut file.node_data, number as usize, data(node, &keys, &by_id).into_iter());
    }

    let edges: Vec<_> = children(graph, "edge").map(|edge| (edge, data(edge, &keys, &by_id))).collect();
    let is_of_network =
        |data: &[(&str, Datum)]| data.iter().any(|(name, datum)| *name == "network" && datum.text == network);
    let has_network = edges.iter().any(|(_, data)| is_of_network(data));
    for (edge, data) in edges.into_iter().filter(|(_, data)| !has_network || is_of_network(data)) {
        let [from, to] = ["source", "target"].map(|end| edge.attribute(end).ok_or_else(|| lacks(edge, end)));
        file.add_edge([from?, to?], line_of(edge), data.into_iter().filter(|(name, _)| *name != "network"));
    }
    Ok(file)
}

/// Those with no name hold a drawing program's own settings.
fn key<'a>(element: Node<'a, 'a>) -> Option<(&'a str, Key<'a>)> {
    let key = Key {
        name: element.attribute("attr.name")?,
        owner: element.attribute("for").unwrap_or("all"),
        default: children(element, "default").next().and_then(|default| default.text()),
        is_text: element.attribute("attr.type") == Some("string"),
    };
    Some((element.attribute("id")?, key))
}

fn data<'a>(
    element: Node<'a, 'a>,
    keys: &[(&str, Key<'a>)],
    by_id: &HashMap<&str, &Key<'a>>,
) -> Vec<(&'a str, Datum)> {
    let datum = |key: &Key<'a>, text: &str| {
        let plain = Datum::plain(text);
        (key.name, Datum { number: plain.number.filter(|_| !key.is_text), ..plain })
    };
    let given =
        |data: Node<'_, '_>| Some(datum(by_id.get(data.attribute("key")?)?, data.text().unwrap_or_default()));
    let mut all: Vec<_> = children(element, "data").filter_map(given).collect();
    for (_, key) in keys.iter().filter(|(_, key)| key.owner == "all" || element.has_tag_name(key.owner)) {
        if let Some(default) = key.default.filter(|_| all.iter().all(|(name, _)| *name != key.name)) {
            all.push(datum(key, default));
        }
    }
    all
}

/// Each node is its id and a cell for each attribute, and each edge its ends and the same.
pub fn write(
    is_directed: bool,
    (node_attributes, nodes): (&[Column], impl Iterator<Item = (u64, Vec<Cell>)>),
    (edge_attributes, edges): (&[Column], impl Iterator<Item = ([u64; 2], Vec<Cell>)>),
) -> std::io::Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 1);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let root =
        writer.create_element("graphml").with_attribute(("xmlns", "http://graphml.graphdrawing.org/xmlns"));
    root.write_inner_content(|writer| {
        write_keys(writer, "node", node_attributes)?;
        write_keys(writer, "edge", edge_attributes)?;
        let default = if is_directed { "directed" } else { "undirected" };
        let graph = writer.create_element("graph").with_attribute(("edgedefault", default));
        graph.write_inner_content(|writer| {
            for (id, cells) in nodes {
                write_element(writer, "node", &[("id", id)], &cells)?;
            }
            for ([from, to], cells) in edges {
                write_element(writer, "edge", &[("source", from), ("target", to)], &cells)?;
            }
            Ok(())
        })?;
        Ok(())
    })?;
    Ok(writer.into_inner())
}

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    let is_barred =
        |letter: char| letter < ' ' && !"\t\n\r".contains(letter) || "\u{fffe}\u{ffff}".contains(letter);
    text.replace(is_barred, "\u{fffd}")
}

fn write_keys(writer: &mut Writer<Vec<u8>>, owner: &str, attributes: &[Column]) -> std::io::Result<()> {
    for (number, Column { name, kind }) in attributes.iter().enumerate() {
        let kind = match kind {
            CellType::Whole => "long",
            CellType::Number => "double",
            CellType::Boolean => "boolean",
            CellType::Text => "string",
        };
        let (id, name) = (format!("{owner}{number}"), legal(name));
        let attributes = [("id", &*id), ("for", owner), ("attr.name", &name), ("attr.type", kind)];
        writer.create_element("key").with_attributes(attributes).write_empty()?;
    }
    Ok(())
}

fn write_element(
    writer: &mut Writer<Vec<u8>>,
    tag: &str,
    ids: &[(&str, u64)],
    cells: &[Cell],
) -> std::io::Result<()> {
    let element = ids.iter().fold(writer.create_element(tag), |element, (name, id)| {
        element.with_attribute((*name, id.to_string().as_str()))
    });
    element.write_inner_content(|writer| {
        for (number, cell) in cells.iter().enumerate() {
            let Some(text) = cell else { continue };
            let data =
                writer.create_element("data").with_attribute(("key", format!("{tag}{number}").as_str()));
            data.write_text_content(BytesText::new(&legal(text)))?;
        }
        Ok(())
    })?;
    Ok(())
}
