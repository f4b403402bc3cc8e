//! What a table's file holds that is no data: lines to `skip`, and numbers that stand for `no_data`.

use std::collections::HashSet;
use std::sync::Arc;

use super::column::{ColumnType, TypedColumn};
use super::options::RowSites;
use crate::base::{Error, Source, words};

/// What loggers and weather services write for a gap.
const USUAL_CODES: [f64; 4] = [-9999.0, -999.0, -999.9, -99.9];

/// The lines are emptied, so the rest keep their numbers.
pub fn without_lines(source: &Arc<Source>, skip: &[i64]) -> Arc<Source> {
    if skip.is_empty() {
        return source.clone();
    }
    let lines: Vec<&str> = source.text.trim_end().lines().collect();
    let number = |&line: &i64| if line < 0 { lines.len() as i64 + 1 + line } else { line };
    let skipped: HashSet<i64> = skip.iter().map(number).collect();
    let kept = (1..)
        .zip(&lines)
        .flat_map(|(number, line)| [if skipped.contains(&number) { "" } else { line }, "\n"]);
    Arc::new(Source { name: source.name.clone(), text: kept.collect() })
}

pub fn empty_codes(column: &mut TypedColumn, codes: &[f64]) {
    if column.kind == ColumnType::Number {
        column.cells =
            column.cells.iter().map(|cell| if codes.contains(&cell) { f64::NAN } else { cell }).collect();
    }
}

/// A warning of a usual code that lies far below every other number of its column.
pub fn likely_code(column: &TypedColumn, sites: &RowSites) -> Option<Error> {
    let cells = || column.cells.iter().filter(|_| column.kind == ColumnType::Number);
    let first_low = cells().position(|cell| cell < -99.0)?;
    let code = column.cells.get(first_low);
    let stands_apart = USUAL_CODES.contains(&code) && !cells().any(|cell| cell != code && cell < code / 2.0);
    stands_apart.then(|| {
        let code = words::number(code);
        Error::new(format!("{code} under `{}` is read as a number", column.name))
            .at(sites.site(first_low))
            .note(format!("if it marks a gap, give the table `no_data: {code}`, and if not, `no_data: []`"))
    })
}
