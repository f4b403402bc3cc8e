//! Finding what a column of texts really holds, from each different text once.

use super::column::{Cells, ColumnType, TypedColumn};
use super::options::RowSites;
use crate::base::{Error, Result, words};
use crate::dates::{Moment, Order};
use crate::delimited::number;

const MISSING: [&str; 11] = ["", "NAN", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL"];
/// Past this, not every whole number can be held.
const MOST_DIGITS: usize = 15;

pub fn is_missing(cell: &str) -> bool {
    MISSING.contains(&cell)
}

/// Whether it would lose something as a number, as `007` does.
#[inline]
pub fn looks_like_a_code(cell: &str) -> bool {
    (cell.len() > MOST_DIGITS || cell.len() > 2 && cell.starts_with('0'))
        && cell.bytes().all(|digit| digit.is_ascii_digit())
}

fn truth(cell: &str) -> Option<f64> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word)).map(|bit| bit as f64)
}

/// What is known of how a file spells its values.
pub struct Spelling<'a> {
    /// The decimal mark, if the user or the file's other cells have shown it.
    pub decimal: Option<char>,
    /// Whether `1.200` may be 1200.
    pub points_may_group: bool,
    pub dates: Option<Order>,
    pub sites: &'a RowSites,
}

/// For each of a column's texts, what it is as a value of some type. NaN is no value.
type Reading = Vec<Option<f64>>;

fn reading(column: &TypedColumn, read: impl Fn(&str) -> Option<f64>) -> Reading {
    column.texts.iter().map(|text| if is_missing(text) { Some(f64::NAN) } else { read(text) }).collect()
}

fn is_whole(reading: &Reading) -> bool {
    reading.iter().all(Option::is_some)
}

/// The first text that two whole readings take differently.
fn disagreement([one, other]: &[Reading; 2]) -> Option<usize> {
    let differ = |(a, b): (&Option<f64>, &Option<f64>)| a.map(f64::to_bits) != b.map(f64::to_bits);
    one.iter().zip(other).position(differ).filter(|_| is_whole(one) && is_whole(other))
}

fn converted(column: &TypedColumn, kind: ColumnType, reading: &Reading) -> TypedColumn {
    let convert = |code: f64| if code.is_nan() { code } else { reading[code as usize].unwrap_or(f64::NAN) };
    TypedColumn::new(&column.name, kind, column.cells.iter().map(convert).collect::<Cells>())
}

/// Whether at least half of the cells that hold anything can be read, one way or the other.
fn is_mostly(column: &TypedColumn, [one, other]: &[Reading; 2]) -> bool {
    let values = column.cells.iter().filter(|code| !code.is_nan()).map(|code| code as usize);
    let values = values.map(|code| one[code].or(other[code])).filter(|value| !value.is_some_and(f64::is_nan));
    let read = values.clone().flatten().count();
    read > 0 && 2 * read >= values.count()
}

/// Which of two readings takes more texts.
fn fuller([one, other]: &[Reading; 2]) -> usize {
    usize::from(other.iter().flatten().count() > one.iter().flatten().count())
}

impl Spelling<'_> {
    /// Numbers, dates, truths, or else texts.
    pub fn refine(&self, column: TypedColumn, warnings: &mut Vec<Error>) -> Result<TypedColumn> {
        if column.texts.iter().all(is_missing) {
            return Ok(converted(&column, ColumnType::Number, &reading(&column, |_| None)));
        }
        if let Some(numbers) = self.numbers(&column)? {
            warnings.extend(column.texts.iter().position(looks_like_a_code).map(|code| {
                self.error(&column, code, "is read as a number")
                    .note(format!("to keep every digit, give the table `text: [{}]`", column.name))
            }));
            return Ok(numbers);
        }
        if let Some(dates) = self.dates(&column)? {
            return Ok(dates);
        }
        let truths = reading(&column, truth);
        Ok(if is_whole(&truths) {
            converted(&column, ColumnType::Boolean, &truths)
        } else {
            with_gaps(column)
        })
    }

    fn numbers(&self, column: &TypedColumn) -> Result<Option<TypedColumn>> {
        let readings = ['.', ','].map(|mark| reading(column, |text| number(text, mark)));
        if !is_mostly(column, &readings) {
            return Ok(None);
        }
        let chosen = match (disagreement(&readings), self.decimal) {
            (None, _) => fuller(&readings),
            (Some(_), Some(mark)) => usize::from(mark == ','),
            (Some(_), None)
                if !self.points_may_group && !column.texts.iter().any(|text| text.contains(',')) =>
            {
                0
            }
            (Some(code), None) => {
                let [one, other] = readings.map(|reading| words::number(reading[code].unwrap_or(0.0)));
                return Err(self
                    .error(column, code, &format!("may be {one} or {other}"))
                    .note("give the table `decimal: point` or `decimal: comma`"));
            }
        };
        let Some(code) = readings[chosen].iter().position(Option::is_none) else {
            return Ok(Some(converted(column, ColumnType::Number, &readings[chosen])));
        };
        Err(match readings[1 - chosen][code] {
            Some(_) => {
                self.error(column, code, "has another decimal mark than the rest").note("use one throughout")
            }
            None => self.stray(column, code, "is text in a column of numbers"),
        })
    }

    pub fn dates(&self, column: &TypedColumn) -> Result<Option<TypedColumn>> {
        let readings =
            [0, 1].map(|order| reading(column, |text| Moment::readings(text)[order].map(Moment::days)));
        if !is_mostly(column, &readings) {
            return Ok(None);
        }
        let chosen = match (self.dates, disagreement(&readings)) {
            (Some(order), _) => usize::from(order == Order::MonthFirst),
            (None, None) => fuller(&readings),
            // Nobody who parts a date with points puts the month first.
            (None, Some(code)) if column.texts.get(code as u32).chars().take(3).any(|sign| sign == '.') => 0,
            (None, Some(code)) => {
                let [one, other] = readings.map(|reading| Moment::of_days(reading[code].unwrap_or(0.0)));
                return Err(self
                    .error(column, code, &format!("may be {one} or {other}"))
                    .note("give the table `dates: day_first` or `dates: month_first`"));
            }
        };
        let Some(code) = readings[chosen].iter().position(Option::is_none) else {
            return Ok(Some(converted(column, ColumnType::Date, &readings[chosen])));
        };
        let first = ["day", "month"][chosen];
        Err(match readings[1 - chosen][code] {
            Some(_) => self.error(column, code, &format!("is no date if the {first} comes first")),
            None => self.stray(column, code, "is no date, in a column of dates"),
        })
    }

    fn stray(&self, column: &TypedColumn, code: usize, fault: &str) -> Error {
        self.error(column, code, fault)
            .note("for no value, leave the cell empty or write NA")
            .note(format!(
                "if the row holds units, a title or totals, give the table `skip: [{}]`",
                self.line_of(column, code)
            ))
            .note(format!("if the column is meant as text, give the table `text: [{}]`", column.name))
    }

    fn first_row(column: &TypedColumn, code: usize) -> usize {
        column.cells.iter().position(|cell| cell == code as f64).unwrap_or(0)
    }

    fn line_of(&self, column: &TypedColumn, code: usize) -> usize {
        self.sites.line(Self::first_row(column, code))
    }

    /// Points at the first row that has this text.
    fn error(&self, column: &TypedColumn, code: usize, fault: &str) -> Error {
        let text = column.texts.get(code as u32);
        let mut site = self.sites.site(Self::first_row(column, code));
        site.span = site.text.find(text).map_or(site.span, |start| start..start + text.len());
        let shown: String = words::printable(text).chars().take(60).collect();
        Error::new(format!("`{shown}` under `{}` {fault}", column.name)).at(site)
    }
}

/// Empties the cells that say NA.
fn with_gaps(column: TypedColumn) -> TypedColumn {
    if !column.texts.iter().any(is_missing) {
        return column;
    }
    let mut emptied =
        TypedColumn::new(&column.name, ColumnType::Text, Cells::with_capacity(column.cells.count()));
    for code in column.cells.iter() {
        let text = if code.is_nan() { "" } else { column.texts.get(code as u32) };
        emptied.push_text(if is_missing(text) { "" } else { text });
    }
    emptied
}
