//! A table with a row for each edge: its two nodes, and any values.

use std::collections::HashSet;

use super::{Datum, GraphFile};
use crate::Table;
use crate::base::{Error, Result, Source, words};
use crate::frame::inference::is_missing;

/// What people and programs call the two ends.
const END_HEADINGS: [[&str; 2]; 6] = [
    ["from", "to"],
    ["source", "target"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["ego", "alter"],
    ["v1", "v2"],
];

/// How they tell the ends apart after one word, as in `person1` and `person2`.
const END_SUFFIXES: [[&str; 2]; 5] =
    [["1", "2"], ["a", "b"], ["i", "j"], ["from", "to"], ["source", "target"]];

pub fn read(
    source: &Source,
    network: &str,
    header: Option<bool>,
    warnings: &mut Vec<Error>,
) -> Result<GraphFile> {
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
    let has_header = header.unwrap_or_else(|| named_ends.is_some() || guess_header(&table, warnings));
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
        let present = headings.iter().filter(|&&(place, _)| !is_missing(&cells[place]));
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

/// Whether the first row is headings. It warns where the signs point both ways.
fn guess_header(table: &Table<'_>, warnings: &mut Vec<Error>) -> bool {
    let [(line, first), body @ ..] = &table.rows[..] else { return false };
    let ends = || body.iter().flat_map(|(_, cells)| &cells[..2]);
    let names: HashSet<&String> = ends().collect();
    let is_named_again = first[..2].iter().any(|cell| names.contains(cell));
    let has_number = first[..2].iter().any(|cell| table.number(cell).is_some());
    let is_all_text = first.iter().all(|cell| table.number(cell).is_none());
    // R and pandas number the rows, under no heading.
    let has_empty_corner = first[0].is_empty() && first.len() > 2;

    let is_header = has_empty_corner
        || has_text_over_numbers(table)
        || !is_named_again && !body.is_empty() && names_two_ends(first, &names);
    let is_doubtful = match is_header {
        true => !has_empty_corner && (has_number || is_named_again),
        false => is_all_text && !is_named_again && names.len() < ends().count(),
    };
    if is_doubtful {
        let [read, other] = if is_header { ["headings", "a link"] } else { ["a link", "headings"] };
        warnings.push(
            Error::new(format!("this row is read as {read}, but may be {other}"))
                .at(table.site(*line))
                .note("say which, with `header: true` or `header: false` beside `file`"),
        );
    }
    is_header
}

/// Whether the first two cells are one word with two endings, and no node's name begins with that word.
fn names_two_ends(first: &[String], names: &HashSet<&String>) -> bool {
    let [one, other] = [0, 1].map(|place| first[place].to_lowercase());
    let stem =
        |[from, to]: &[&str; 2]| one.strip_suffix(from).filter(|stem| other.strip_suffix(to) == Some(stem));
    END_SUFFIXES.iter().find_map(stem).is_some_and(|stem| {
        stem.contains(char::is_alphabetic) && names.iter().all(|name| !name.to_lowercase().starts_with(stem))
    })
}

fn has_text_over_numbers(table: &Table<'_>) -> bool {
    let [(_, first), body @ ..] = &table.rows[..] else { return false };
    let is_text = |cell: &String| !is_missing(cell) && table.number(cell).is_none();
    let is_numeric = |place: usize| {
        let numbers = body.iter().filter(|(_, cells)| table.number(&cells[place]).is_some()).count();
        numbers > 0 && numbers >= body.iter().filter(|(_, cells)| is_text(&cells[place])).count()
    };
    (0..first.len()).any(|place| is_text(&first[place]) && is_numeric(place))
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
