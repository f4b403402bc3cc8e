//! Reading a table as a map, less the headings and row names that programs add.

use super::{Raster, ReadOptions};

use crate::base::{Error, Result, Source, words};
use crate::table::{Table, counts};

const BLANKS: [&str; 8] = ["", "na", "nan", "-nan", "n/a", "#n/a", "<na>", "null"];

type Row = (usize, Vec<String>);

/// The part of a table that holds the map.
struct Body<'a> {
    table: &'a Table<'a>,
    heading: Option<&'a Row>,
    rows: &'a [Row],
    first_column: usize,
}

pub fn read(source: &Source, options: &ReadOptions, warnings: &mut Vec<Error>) -> Result<Raster> {
    let table = Table::read(source)?;
    let body = Body::find(&table, options);
    let raster = body.raster(options)?;
    if raster.cells.is_empty() {
        return Err(Error::new(format!("`{}` has headings, but no cells", source.name)));
    }
    if options.header.is_none() {
        warnings.extend(body.list_of_points().or_else(|| body.doubtful_header()));
    }
    if options.row_names.is_none() && body.list_of_points().is_none() {
        warnings.extend(body.doubtful_row_names());
    }
    warnings.extend(body.empty_column());
    warnings.extend(body.empty_rows_left_out());
    warnings.extend(table.doubtful_thousands());
    Ok(raster)
}

/// NaN for no data. R and pandas write a mask as truths.
fn value(table: &Table<'_>, cell: &str) -> Option<f64> {
    table.number(cell).or_else(|| match cell.to_lowercase().as_str() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        other => BLANKS.contains(&other).then_some(f64::NAN),
    })
}

fn is_word(table: &Table<'_>, cell: &str) -> bool {
    cell.starts_with(char::is_alphabetic) && value(table, cell).is_none() && !looks_numeric(cell)
}

fn column(rows: &[Row], index: usize) -> impl Iterator<Item = &String> + Clone {
    rows.iter().filter_map(move |(_, cells)| cells.get(index))
}

impl<'a> Body<'a> {
    fn find(table: &'a Table<'a>, options: &ReadOptions) -> Self {
        let (first, rest) = (&table.rows[0].1, &table.rows[1..]);
        // pandas numbers the columns from 0. It numbers or names the rows, under an empty corner or a name.
        let is_word = |cell: &String| is_word(table, cell);
        let is_labelled = table.is_labelled
            || (first[0].is_empty() || is_word(&first[0]) && first.len() > 1)
                && counts(0, &first[1..])
                && (counts(0, column(rest, 0)) || column(rest, 0).all(is_word));
        let is_text = first.iter().all(|cell| table.number(cell).is_none())
            && first.iter().any(|cell| value(table, cell).is_none());
        let has_header = options.header.unwrap_or((is_labelled || is_text) && !rest.is_empty());

        // R names each row in a first column that has no heading. A title has empty cells beside it too.
        let is_title = first.len() > 2 && first.iter().filter(|cell| !cell.is_empty()).count() == 1;
        let holds_values = column(rest, 0).any(|cell| table.number(cell).is_some());
        let is_named = has_header && (is_labelled || first[0].is_empty() && !(is_title && holds_values));
        Self {
            table,
            heading: has_header.then(|| &table.rows[0]),
            rows: &table.rows[usize::from(has_header)..],
            first_column: usize::from(options.row_names.unwrap_or(is_named)),
        }
    }

    fn columns(&self) -> usize {
        self.table.rows[0].1.len() - self.first_column
    }

    fn raster(&self, options: &ReadOptions) -> Result<Raster> {
        let (columns, mut cells) = (self.columns(), Vec::new());
        let empty_before = |line: usize| self.table.empty_rows.partition_point(|&empty| empty < line);
        for (index, (line, row)) in self.rows.iter().enumerate() {
            // A row of nothing but separators, between two others, is a row with no data.
            let gap = empty_before(*line) - empty_before(self.rows[index.saturating_sub(1)].0);
            cells.extend(std::iter::repeat_n(f64::NAN, gap * columns));
            for (position, cell) in row.iter().enumerate().skip(self.first_column) {
                let refusal = || self.not_a_number(index, position, options);
                cells.push(value(self.table, cell).ok_or_else(refusal)?);
            }
        }
        Ok(Raster { columns, rows: cells.len() / columns.max(1), cells, ..Raster::default() })
    }

    fn not_a_number(&self, row: usize, position: usize, options: &ReadOptions) -> Error {
        let (line, cells) = &self.rows[row];
        let is_text = |cell: &String| is_word(self.table, cell);
        let cell = &cells[position];
        let advice = if !is_text(cell) {
            "write numbers plainly, as in 1500 or 0.25, with commas, semicolons or tabs between them, and NA for no data"
        } else if position == 0 && self.rows.len() > 1 && column(self.rows, 0).all(is_text) {
            "if the first column names the rows, give the layer `row_names: true`"
        } else if row == 0 && self.heading.is_none() && options.header.is_none() {
            "if this row holds headings, give the layer `header: true`, and `row_names: true` if the first column names the rows"
        } else {
            "a map holds numbers, and NA for no data, under at most one row of headings"
        };
        Error::new(format!("`{}` is not a number", words::printable(cell)))
            .at(self.table.site(*line))
            .note(advice)
    }

    /// Whether some cells are numbers that rise or fall by one step, as coordinates do.
    fn are_evenly_spaced<'c>(&self, cells: impl IntoIterator<Item = &'c String>) -> bool {
        let numbers: Option<Vec<f64>> = cells.into_iter().map(|cell| self.table.number(cell)).collect();
        let Some(numbers @ [first, second, ..]) = numbers.as_deref() else { return false };
        let step = second - first;
        step != 0.0 && numbers.windows(2).all(|pair| ((pair[1] - pair[0]) / step - 1.0).abs() < 1e-3)
    }

    /// An empty corner, with a scale along the top and another down the side.
    fn has_axes(&self) -> bool {
        let (first, rest) = (&self.table.rows[0].1, &self.table.rows[1..]);
        first[0].is_empty() && self.are_evenly_spaced(&first[1..]) && self.are_evenly_spaced(column(rest, 0))
    }

    fn doubtful_header(&self) -> Option<Error> {
        let ((line, first), rest) = self.table.rows.split_first()?;
        let site = self.table.site(*line);
        let second = &rest.first()?.1[self.first_column..];
        let cells = &first[self.first_column..];
        let (message, advice) = if self.heading.is_some() {
            let is_value = |cell: &String| value(self.table, cell).is_some() || looks_numeric(cell);
            let are_values =
                cells.iter().all(is_value) && cells.iter().any(|cell| self.table.number(cell).is_none());
            let are_alike = cells.len() > 1 && cells.iter().all(|cell| *cell == cells[0]);
            (are_values || are_alike).then_some((
                "this row is left out as headings, but looks like values that cannot be read",
                "write numbers plainly and NA for no data, or if they are headings, give the layer `header: true`",
            ))?
        } else {
            let is_like_the_rest = rest.iter().all(|(_, row)| row == first);
            let counts_from_one = counts(1, cells)
                && (site.text.starts_with('"') || cells.len() > 3 && !self.are_evenly_spaced(second));
            let is_numbered = cells.len() > 1 && (counts(0, cells) || counts_from_one) && !is_like_the_rest;
            (is_numbered || self.has_axes()).then_some((
                "this first row is read as cells of the map, but may be headings that number the columns",
                "give the layer `header: true` to leave it out, or `header: false` if it is part of the map",
            ))?
        };
        Some(Error::new(message).at(site).note(advice))
    }

    fn doubtful_row_names(&self) -> Option<Error> {
        let (first, second) = (column(self.rows, 0), column(self.rows, 1));
        let site = self.table.site(self.rows[0].0);
        let is_like_the_rest = self.rows.iter().all(|(_, row)| row.iter().all(|cell| *cell == row[0]));
        let counts_from_one = counts(1, first.clone())
            && (site.text.starts_with('"') || self.rows.len() > 2 && !self.are_evenly_spaced(second));
        let is_numbered = self.rows.len() > 1 && (counts(0, first) || counts_from_one) && !is_like_the_rest;
        let has_axes = self.heading.is_none() && self.has_axes();
        (self.first_column == 0 && (is_numbered || has_axes)).then(|| {
            Error::new("the first column is read as cells of the map, but may only number the rows").at(site).note(
                "give the layer `row_names: true` to leave it out, or `row_names: false` if it is part of the map",
            )
        })
    }

    /// GDAL's XYZ, and a raster as R's data frame, have a row for each cell.
    fn list_of_points(&self) -> Option<Error> {
        if self.columns() != 3 {
            return None;
        }
        let axes = ["x", "y", "lon", "long", "lat", "longitude", "latitude", "row", "col", "column"];
        let is_axis = |heading: &String| axes.contains(&heading.to_lowercase().as_str());
        let is_headed =
            self.heading.is_some_and(|(_, cells)| cells[self.first_column..][..2].iter().all(is_axis));

        let [x, y] = [0, 1].map(|axis| column(self.rows, self.first_column + axis));
        let count =
            |cells: &mut dyn Iterator<Item = &String>| cells.collect::<std::collections::BTreeSet<_>>().len();
        let (across, down) = (count(&mut x.clone()), count(&mut y.clone()));
        let places = x.zip(y).collect::<std::collections::BTreeSet<_>>().len();
        let is_lattice = across > 1 && down > 1 && places == self.rows.len() && places == across * down;
        (is_headed || is_lattice).then(|| {
            Error::new("this looks like a list of points, each with its x, y and value, but is read as a map 3 cells wide")
                .at(self.table.site(self.table.rows[0].0))
                .note("save it with a row for each row of the map; if it has those already, give the layer `header: true` or `false`")
        })
    }

    /// A separator at the end of every row looks just like a column with no data.
    fn empty_column(&self) -> Option<Error> {
        let is_empty = |index: usize| column(&self.table.rows, index).all(String::is_empty);
        let last = self.table.rows[0].1.len() - 1;
        let (edge, side) = [(last, "ends in", "last"), (self.first_column, "begins with", "first")]
            .into_iter()
            .find_map(|(index, edge, side)| is_empty(index).then_some((edge, side)))?;
        let message = format!(
            "every row {edge} a separator, so the map is {} wide and its {side} column has no data",
            self.columns()
        );
        let warning = Error::new(message).at(self.table.site(self.rows[0].0));
        Some(warning.note("remove that separator, or if the column is part of the map, write NA in it"))
    }

    /// Spreadsheets leave such rows by accident, but pandas writes a row with no data so.
    fn empty_rows_left_out(&self) -> Option<Error> {
        let within = self.rows.first()?.0..self.rows.last()?.0;
        let left_out: Vec<usize> =
            self.table.empty_rows.iter().copied().filter(|line| !within.contains(line)).collect();
        let site = self.table.site(*left_out.first()?);
        let count = words::counted(left_out.len() as u64, "empty row");
        Some(Error::new(format!("the map leaves out {count} at its top or bottom")).at(site).note(
            "remove them, or if they are part of the map, write NA in their cells; in pandas, pass na_rep=\"NA\"",
        ))
    }
}

/// A number in a form that is not read, such as `1,200`, `35%`, `inf` or a spreadsheet's `#DIV/0!`.
fn looks_numeric(cell: &str) -> bool {
    let is_formula_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_formula_error || cell.replace([',', '.', ' ', '%', '\u{a0}', '\u{202f}'], "").parse::<f64>().is_ok()
}
