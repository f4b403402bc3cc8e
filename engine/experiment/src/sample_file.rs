//! Reading `sample: { file }`, a table with a row for each setting.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::errors::unreadable;
use faunarium_base::{Error, Limits, Result, Site, Source, Value};
use faunarium_formats::Table;
use faunarium_formats::frame::{self, Frame, ReadOptions, TypedColumn};
use faunarium_formats::yaml::At;

pub struct SampleFile {
    pub paths: Vec<String>,
    pub heading_site: Site,
    pub rows: Vec<Vec<Json>>,
    pub row_sites: Vec<Site>,
}

/// `named` holds the file's name. The values of `text_paths` are taken as they are spelt.
pub fn read(named: &At<'_>, folder: &Path, limits: &Limits, text_paths: &[String]) -> Result<SampleFile> {
    let path = folder.join(named.text()?.unwrap_or_default());
    let source = std::fs::read(&path)
        .map_err(|error| unreadable(&path, error))
        .and_then(|bytes| frame::source(path.display().to_string(), bytes))
        .map_err(|error| error.at(named.site()))?;
    match frame::is_binary(&source) {
        true => {
            from_columns(source, named.site(), limits, text_paths).map_err(|error| error.at(named.site()))
        }
        false => from_text(&source, text_paths),
    }
}

/// Parquet or a workbook.
fn from_columns(
    source: Source,
    heading_site: Site,
    limits: &Limits,
    text_paths: &[String],
) -> Result<SampleFile> {
    let options = ReadOptions { text: text_paths.to_vec(), ..ReadOptions::default() };
    let (frame, sites) = Frame::read(&Arc::new(source), &options, limits, &mut Vec::new())?;
    // pandas numbers the rows in a column that has no heading, or one of its own making.
    let is_path =
        |column: &&TypedColumn| column.name != "column_1" && !column.name.starts_with("__index_level_");
    let columns: Vec<&TypedColumn> = frame.columns.iter().filter(is_path).collect();
    if frame.rows == 0 {
        return Err(no_settings(heading_site));
    }
    let value = |row: usize, column: &TypedColumn| match column.value(row) {
        Value::Nil => Err(no_value(&column.name, sites.site(row))),
        _ if text_paths.contains(&column.name) => Ok(column.shown(row).into()),
        Value::Text(text) => Ok(list_or_text(&text)),
        other => Ok(other.json()),
    };
    let row = |row| columns.iter().map(|column| value(row, column)).collect();
    Ok(SampleFile {
        paths: columns.iter().map(|column| column.name.clone()).collect(),
        heading_site,
        rows: (0..frame.rows).map(row).collect::<Result<_>>()?,
        row_sites: (0..frame.rows).map(|row| sites.site(row)).collect(),
    })
}

/// Each cell has its own type, since a path may take both numbers and words.
fn from_text(source: &Source, text_paths: &[String]) -> Result<SampleFile> {
    let table = Table::read(source)?;
    let ((line, headings), body) = (&table.rows[0], &table.rows[1..]);
    if body.is_empty() || headings.iter().any(|heading| table.number(heading).is_some()) {
        return Err(no_settings(table.site(*line)));
    }
    // R and pandas number the rows in a column that has no heading.
    let columns: Vec<usize> = (0..headings.len()).filter(|&column| !headings[column].is_empty()).collect();
    let paths: Vec<String> = columns.iter().map(|&column| headings[column].clone()).collect();
    let value = |line: usize, column: usize, cell: &str| match (
        table.number(cell),
        cell.to_lowercase().parse::<bool>(),
    ) {
        _ if !cell.is_empty() && text_paths.contains(&headings[column]) => Ok(cell.into()),
        (Some(number), _) => Ok(Value::Number(number).json()),
        (_, Ok(truth)) => Ok(truth.into()),
        _ if cell.is_empty() => Err(no_value(&headings[column], table.site(line))),
        _ => Ok(list_or_text(cell)),
    };
    let row = |(line, cells): &(usize, Vec<String>)| {
        columns.iter().map(|&column| value(*line, column, &cells[column])).collect()
    };
    Ok(SampleFile {
        paths,
        heading_site: table.site(*line),
        rows: body.iter().map(row).collect::<Result<_>>()?,
        row_sites: body.iter().map(|(line, _)| table.site(*line)).collect(),
    })
}

fn list_or_text(cell: &str) -> Json {
    serde_json::from_str(cell).ok().filter(Json::is_array).unwrap_or(cell.into())
}

fn no_settings(site: Site) -> Error {
    Error::new("this table needs a row of paths, and then a row for each setting")
        .at(site)
        .note("as in params.rain,species.sheep.count")
}

fn no_value(path: &str, site: Site) -> Error {
    Error::new(format!("this row has no `{path}`")).at(site)
}
