//! A table with a row for each edge: its two nodes, and any values.

use super::{Datum, GraphFile};
use crate::Table;
use crate::base::{Error, Result, Source, words};

/// What people and programs call the two ends.
const END_HEADINGS: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["ego", "alter"],
    ["v1", "v2"],
];

pub fn read(source: &Source, network: &str, header: Option<bool>) -> Result<GraphFile> {
    let mut lines = (1..).zip(source.text.lines()).filter(|(_, line)| !is_blank_or_comment(line)).peekable();
    if lines.peek().is_some_and(|(_, line)| line.trim_end().ends_with('}')) {
        return with_dictionaries(source, lines);
    }

    let table = Table::read(source)?;
    let (first_line, first) = &table.rows[0];
    if first.len() < 2 {
        return Err(Error::new("an edge list needs two columns, and this has one")
            .at(table.site(*first_line))
            .note("head them `from` and `to`, and part them with commas, semicolons, tabs or spaces"));
    }
    let column = |name: &str| first.iter().position(|heading| heading.eq_ignore_ascii_case(name));
    let named_ends = END_HEADINGS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]));
    let has_header = header.unwrap_or_else(|| named_ends.is_some() || has_text_over_numbers(&table));
    // R and pandas number the rows, under no heading.
    let start = usize::from(has_header && first[0].is_empty() && first.len() > 2);
    let ends = named_ends.filter(|_| has_header).unwrap_or([start, start + 1]);
    let network_column = column("network").filter(|_| has_header);

    let others = (start..first.len()).filter(|place| !ends.contains(place) && Some(*place) != network_column);
    let headings: Vec<(usize, &str)> = match has_header {
        true => {
            others.map(|place| (place, first[place].as_str())).filter(|(_, name)| !name.is_empty()).collect()
        }
        false if first.len() <= 3 => others.map(|place| (place, "weight")).collect(),
        false => {
            return Err(Error::new("with over three columns, an edge list needs headings")
                .at(table.site(*first_line))
                .note("add a first row such as: from,to,weight,kind"));
        }
    };

    let rows = &table.rows[usize::from(has_header)..];
    let is_of_network = |cells: &[String]| network_column.is_none_or(|place| cells[place] == network);
    let has_network = rows.iter().any(|(_, cells)| is_of_network(cells));
    let mut graph = GraphFile::default();
    for (line, cells) in rows.iter().filter(|(_, cells)| !has_network || is_of_network(cells)) {
        let names = ends.map(|place| words::from_cell(&cells[place]));
        if names.contains(&"") {
            return Err(Error::new("this link lacks one of its ends").at(table.site(*line)));
        }
        let present = headings.iter().filter(|&&(place, _)| !["", "NA"].contains(&cells[place].as_str()));
        let data = present.map(|&(place, name)| {
            (
                name,
                Datum {
                    text: words::from_cell(&cells[place]).to_owned(),
                    number: table.number(&cells[place]),
                },
            )
        });
        graph.add_edge(names, *line, data);
    }
    Ok(graph)
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with('#')
}

fn has_text_over_numbers(table: &Table<'_>) -> bool {
    let [(_, first), body @ ..] = &table.rows[..] else { return false };
    let is_number = |cell: &String| table.number(cell).is_some();
    let is_numeric =
        |place: usize| !body.is_empty() && body.iter().all(|(_, cells)| is_number(&cells[place]));
    (0..first.len()).any(|place| !is_number(&first[place]) && is_numeric(place))
}

/// NetworkX's own: `0 1 {'weight': 4}`.
fn with_dictionaries<'a>(
    source: &Source,
    lines: impl Iterator<Item = (usize, &'a str)>,
) -> Result<GraphFile> {
    let unquoted = |text: &'a str| text.trim().trim_matches(['\'', '"']);
    let mut graph = GraphFile::default();
    for (line, text) in lines {
        let (names, data) = text.split_once('{').unwrap_or((text, "}"));
        let names: Vec<&str> = names.split([' ', '\t', ',']).filter(|name| !name.is_empty()).collect();
        let entries =
            data.trim_end().trim_end_matches('}').split(',').filter(|entry| !entry.trim().is_empty());
        let entries: Option<Vec<(&str, &str)>> = entries.map(|entry| entry.split_once(':')).collect();
        let (&[from, to], Some(entries)) = (&names[..], entries) else {
            return Err(Error::new("this line is not two nodes and their plain values")
                .at(source.line(line))
                .note("write the network as GraphML, or as CSV with headings"));
        };
        let data = entries.into_iter().map(|(name, value)| (unquoted(name), Datum::plain(unquoted(value))));
        graph.add_edge([from, to], line, data);
    }
    Ok(graph)
}
