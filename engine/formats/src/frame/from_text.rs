//! Reading CSV and TSV into typed columns.
//!
//! Plain numbers and dates go straight into their columns. Any other column is gathered as texts and then
//! refined, and one that turns out to be such only further down costs a second pass.

use std::sync::Arc;

use super::column::{Cells, ColumnType, TypedColumn};
use super::inference::{Spelling, is_missing, looks_like_a_code};
use super::options::{ReadOptions, RowSites, require_room};
use crate::base::{Error, Limits, Result, Source, words};
use crate::dates::Moment;
use crate::delimited::{Dialect, Row, is_preamble, number, plain_number};

/// The rows that are searched for a sign of the decimal mark.
const ROWS_SAMPLED: usize = 200;

/// What the top of a file tells.
struct Head {
    /// One may be empty.
    headings: Vec<String>,
    line: usize,
    decimal: Option<char>,
}

struct Builder {
    column: TypedColumn,
    is_empty: bool,
    /// Whether a cell did not fit those above it.
    is_mixed: bool,
    /// The last `2020-03-01` that was read, since rows often share one.
    last_day: ([u8; 10], Option<Moment>),
}

pub fn read(
    source: &Arc<Source>,
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<(Vec<TypedColumn>, RowSites)> {
    let dialect = Dialect::of(&source.text);
    let head = Head::read(source, dialect)?;
    let decimal = options.decimal.or(head.decimal);
    let has_semicolons = dialect.separator == b';' && head.headings.len() > 1;
    let mark = decimal.unwrap_or(if has_semicolons { ',' } else { '.' });

    let most_rows = source.text.len() / head.headings.len() + 1;
    let rows = most_rows.min(line_count(&source.text));
    require_room(&source.name, rows, head.headings.len(), limits)?;
    let builder = |name: &String| Builder::new(name, options.keeps_as_text(name), rows);
    let mut builders: Vec<Builder> = head.headings.iter().map(builder).collect();
    let sites = head.for_each_cell(source, dialect, |index, cell| builders[index].push(cell, mark))?;

    let are_mixed: Vec<bool> = builders.iter().map(|builder| builder.is_mixed).collect();
    if are_mixed.contains(&true) {
        for builder in builders.iter_mut().filter(|builder| builder.is_mixed) {
            *builder = Builder::new(&builder.column.name, true, rows);
        }
        head.for_each_cell(source, dialect, |index, cell| {
            if are_mixed[index] {
                builders[index].push(cell, mark);
            }
        })?;
    }

    let spelling =
        Spelling { decimal, points_may_group: has_semicolons, dates: options.dates, sites: &sites };
    let mut columns = Vec::new();
    for (index, Builder { mut column, is_empty, .. }) in builders.into_iter().enumerate() {
        if column.name.is_empty() && is_empty {
            continue;
        } else if column.name.is_empty() {
            column.name = format!("column_{}", index + 1);
        }
        let is_settled = column.kind != ColumnType::Text || options.keeps_as_text(&column.name);
        columns.push(if is_settled { column } else { spelling.refine(column, warnings)? });
    }
    Ok((columns, sites))
}

impl Builder {
    fn new(name: &str, is_text: bool, rows: usize) -> Self {
        let kind = if is_text { ColumnType::Text } else { ColumnType::Number };
        Self {
            column: TypedColumn::new(name, kind, Cells::with_capacity(rows)),
            is_empty: true,
            is_mixed: false,
            last_day: Default::default(),
        }
    }

    #[inline(always)]
    fn push(&mut self, cell: &str, mark: char) {
        let value = match self.column.kind {
            _ if self.is_mixed => return,
            ColumnType::Number => plain_number(cell, mark).filter(|_| !looks_like_a_code(cell)),
            ColumnType::Date => self.year_first_date(cell),
            _ => {
                self.is_empty &= cell.is_empty();
                return self.column.push_text(words::from_cell(cell));
            }
        };
        match value {
            Some(value) => {
                self.is_empty = false;
                self.column.cells.push(value);
            }
            None => self.push_other(cell, mark),
        }
    }

    #[inline(never)]
    fn push_other(&mut self, cell: &str, mark: char) {
        if is_missing(cell) {
            self.column.cells.push(f64::NAN);
        } else if self.is_empty {
            self.column.kind = self.year_first_date(cell).map_or(ColumnType::Text, |_| ColumnType::Date);
            self.push(cell, mark);
        } else {
            self.is_mixed = true;
        }
    }

    /// Other dates wait until the whole column has shown whether its days or its months come first.
    #[inline(never)]
    fn year_first_date(&mut self, cell: &str) -> Option<f64> {
        let iso = cell.as_bytes().split_first_chunk().and_then(|(&day, time)| {
            if day != self.last_day.0 {
                self.last_day = (day, iso_day(day));
            }
            Some(Moment(self.last_day.1?.0 + iso_seconds(time)?))
        });
        let begins_with_year = || cell.bytes().take_while(u8::is_ascii_digit).count() == 4;
        iso.or_else(|| begins_with_year().then(|| Moment::parse(cell))?).map(Moment::days)
    }
}

fn two_digits(tens: u8, ones: u8) -> Option<i64> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| i64::from(10 * (tens - b'0') + (ones - b'0')))
}

fn iso_day(text: [u8; 10]) -> Option<Moment> {
    let [a, b, c, d, b'-', e, f, b'-', g, h] = text else { return None };
    Moment::of_date(100 * two_digits(a, b)? + two_digits(c, d)?, two_digits(e, f)?, two_digits(g, h)?)
}

/// Of what follows an ISO date, if that is nothing or a plain time of day.
fn iso_seconds(text: &[u8]) -> Option<i64> {
    let [b' ' | b'T', a, b, b':', c, d, b':', e, f] = *text else { return text.is_empty().then_some(0) };
    let [hour, minute, second] = [two_digits(a, b)?, two_digits(c, d)?, two_digits(e, f)?];
    (hour < 24 && minute < 60 && second < 60).then_some(3600 * hour + 60 * minute + second)
}

fn line_count(text: &str) -> usize {
    // Sums of bytes are done many at a time.
    let in_chunk = |chunk: &[u8]| usize::from(chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>());
    1 + text.as_bytes().chunks(128).map(in_chunk).sum::<usize>()
}

fn is_value(cell: &str) -> bool {
    number(cell, '.').or(number(cell, ',')).is_some() || Moment::parse(cell).is_some()
}

/// NumPy writes its headings as a comment, and people head a column of numbers `#`.
fn commented_headings(comment: &[String], first: &Row<'_>) -> Option<Vec<String>> {
    let (mark, rest) = comment.split_first()?;
    let first_heading = match mark.strip_prefix('#')?.trim() {
        "" if rest.len() == first.width() => None,
        "" => Some("#"),
        name => Some(name),
    };
    let headings: Vec<String> =
        first_heading.map(str::to_owned).into_iter().chain(rest.iter().cloned()).collect();
    let are_names = headings.len() > 1 && !headings.iter().any(|heading| heading.contains(' '));
    let is_data = first.cells().take(if are_names { usize::MAX } else { 1 }).any(is_value);
    (headings.len() == first.width() && is_data).then_some(headings)
}

impl Head {
    fn read(source: &Source, dialect: Dialect) -> Result<Self> {
        let mut head = Self { headings: Vec::new(), line: 0, decimal: None };
        let (mut sampled, mut has_points, mut has_commas) = (0, false, false);
        let mut comment = (0, Vec::new());
        dialect.read(source, |row| {
            let cells = || row.cells().map(str::to_owned).collect();
            if row.is_empty() {
                return Ok(true);
            }
            if row.cells().next().is_some_and(is_preamble) {
                comment = (row.line, cells());
                return Ok(true);
            }
            if head.line == 0 {
                let Some(headings) = commented_headings(&comment.1, row) else {
                    (head.line, head.headings) = (row.line, cells());
                    return Ok(true);
                };
                (head.line, head.headings) = (comment.0, headings);
            }
            if sampled == 0 && head.lacks_heading_of_row_names(row, dialect) {
                head.headings.insert(0, String::new());
            }
            for cell in row.cells() {
                let [with_point, with_comma] = ['.', ','].map(|mark| number(cell, mark).is_some());
                has_points |= with_point && !with_comma;
                has_commas |= with_comma && !with_point;
            }
            sampled += 1;
            Ok(sampled < ROWS_SAMPLED)
        })?;
        head.decimal = (has_points != has_commas).then_some(if has_commas { ',' } else { '.' });
        head.check(source).map(|()| head)
    }

    /// As R's `write.table` leaves it.
    fn lacks_heading_of_row_names(&self, first: &Row<'_>, dialect: Dialect) -> bool {
        first.width() == self.headings.len() + 1
            && first.is_quoted
            && dialect.separator != b','
            && first.cells().last().is_some_and(|cell| !cell.is_empty())
    }

    fn check(&self, source: &Source) -> Result<()> {
        if self.line == 0 {
            return Err(Error::new(format!("`{}` is empty", source.name)));
        }
        let mut headings = self.headings.iter().filter(|heading| !heading.is_empty());
        if !self.headings[0].is_empty() && headings.clone().all(|heading| is_value(heading)) {
            return Err(Error::new("this table has no headings")
                .at(source.line(self.line))
                .note("add a first row that names each column"));
        }
        let mut seen = std::collections::HashSet::new();
        headings.find(|heading| !seen.insert(*heading)).map_or(Ok(()), |heading| {
            Err(Error::new(format!("two columns are called `{}`", words::printable(heading)))
                .at(source.line(self.line))
                .note("rename one of them"))
        })
    }

    /// Gives each cell below the headings to `take`, with the number of its column.
    fn for_each_cell(
        &self,
        source: &Arc<Source>,
        dialect: Dialect,
        mut take: impl FnMut(usize, &str),
    ) -> Result<RowSites> {
        let (mut sites, mut rows) = (RowSites::new(source.clone()), 0);
        let width = self.headings.len();
        let named = self.headings.iter().rposition(|heading| !heading.is_empty()).map_or(0, |last| last + 1);
        dialect.read(source, |row| {
            if row.line <= self.line || row.is_empty() {
                return Ok(true);
            }
            if row.has_open_quote {
                return Err(Error::new("a quote in this row is never closed")
                    .at(source.line(row.line))
                    .note("close it, or remove it"));
            }
            let given = row.width();
            // A separator at the end of a row does no harm.
            if given < named || given > width && row.cells().skip(width).any(|cell| !cell.is_empty()) {
                let is_comment = row.cells().next().is_some_and(is_preamble);
                return if is_comment { Ok(true) } else { Err(wrong_width(source, row, width)) };
            }
            row.for_each_cell(width, &mut take);
            (given..width).for_each(|index| take(index, ""));
            sites.add(rows, row.line);
            rows += 1;
            Ok(true)
        })?;
        Ok(sites)
    }
}

fn wrong_width(source: &Source, row: &Row<'_>, width: usize) -> Error {
    let cells = words::counted(row.width() as u64, "cell");
    Error::new(format!("this row has {cells}, and the table has {}", words::counted(width as u64, "heading")))
        .at(source.line(row.line))
        .note("leave out any notes, above or below, with the table's `skip`, as in skip: [1, 2, -1]")
        .note("if numbers have decimal commas, part the cells with semicolons")
}
