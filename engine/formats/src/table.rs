//! A table in text with every cell as it was typed, for files that may have no headings: maps, samples and edge lists.

use crate::base::{Error, Result, Site, Source, words};
use crate::delimited::{Dialect, is_preamble, ungrouped_number};

pub struct Table<'a> {
    source: &'a Source,
    /// Each row that holds anything, with its line.
    pub rows: Vec<(usize, Vec<String>)>,
    /// The lines that hold nothing but separators.
    pub empty_rows: Vec<usize>,
    /// Whether the first row and column are surely labels, since R or pandas wrote them as such.
    pub is_labelled: bool,
    separator: u8,
    has_decimal_commas: bool,
}

/// Whether these are `first`, `first + 1` and so on, written as whole numbers.
pub(crate) fn counts<'a>(first: usize, cells: impl IntoIterator<Item = &'a String>) -> bool {
    (first..).zip(cells).all(|(number, cell)| *cell == number.to_string())
}

impl<'a> Table<'a> {
    /// Cells may be parted by commas, semicolons, tabs or spaces.
    pub fn read(source: &'a Source) -> Result<Self> {
        let dialect = Dialect::of(&source.text);
        let separator = dialect.separator;
        let mut table = Self {
            source,
            rows: Vec::new(),
            empty_rows: Vec::new(),
            is_labelled: false,
            separator,
            has_decimal_commas: false,
        };
        table.read_rows(dialect)?;

        let has_comma = |cell: &String| cell.contains(',') && ungrouped_number(cell, ',').is_some();
        table.has_decimal_commas = separator != b',' && table.cells().any(|(_, cell)| has_comma(cell));
        if table.lacks_heading_of_row_names() {
            table.rows[0].1.insert(0, String::new());
            table.is_labelled = true;
        }
        table.is_labelled |= table.quotes_only_labels();
        table.require_one_width().map(|()| table)
    }

    fn read_rows(&mut self, dialect: Dialect) -> Result<()> {
        dialect.read(self.source, |row| {
            let cells: Vec<String> = row.cells().map(str::to_owned).collect();
            if cells.iter().all(String::is_empty) {
                self.empty_rows.extend((cells.len() > 1 || row.is_quoted).then_some(row.line));
            } else if !self.is_comment(&cells) {
                self.rows.push((row.line, cells));
            }
            Ok(true)
        })
    }

    /// Below the first row, a cell may begin with `#`. NumPy's footer is told by its width.
    fn is_comment(&self, cells: &[String]) -> bool {
        let is_footer = |(_, first): &(usize, Vec<String>)| first.len() != cells.len() || cells[0] == "#";
        is_preamble(&cells[0]) && self.rows.first().is_none_or(is_footer)
    }

    /// R's `write.table` begins each row with its name, and gives that column no heading at all.
    fn lacks_heading_of_row_names(&self) -> bool {
        let [(_, headings), body @ ..] = &self.rows[..] else { return false };
        let Some((line, first)) = body.first() else { return false };
        let names = || body.iter().map(|(_, cells)| &cells[0]);
        let are_headings = headings.iter().all(|heading| self.number(heading).is_none())
            || counts(0, headings)
            || counts(1, headings);
        // Under other headings, `1,5,3` may be 1.5 and 3.
        let is_plain = self.separator != b',' || headings[0] == "V1" || self.number(&headings[0]).is_some();
        let is_numbered = is_plain && headings.len() > 1 && (counts(0, names()) || counts(1, names()));
        first.len() == headings.len() + 1
            && are_headings
            && (is_numbered || self.site(*line).text.starts_with('"'))
    }

    /// R's `write.csv` puts quotes round the empty corner and every label, and none round a number.
    fn quotes_only_labels(&self) -> bool {
        let [(first, _), (second, _), ..] = self.rows[..] else { return false };
        let [headings, row] = [first, second].map(|line| self.site(line).text);
        headings.starts_with('"')
            && self.rows[0].1[0].is_empty()
            && row.starts_with('"')
            && !row.ends_with('"')
    }

    fn require_one_width(&self) -> Result<()> {
        let first =
            self.rows.first().ok_or_else(|| Error::new(format!("`{}` is empty", self.source.name)))?;
        let width = first.1.len();
        let Some((line, cells)) = self.rows.iter().find(|(_, cells)| cells.len() != width) else {
            return Ok(());
        };
        Err(Error::new(format!(
            "this row has {}, and the first has {width}",
            words::counted(cells.len() as u64, "cell")
        ))
        .at(self.site(*line))
        .note("remove any title or totals; if numbers have decimal commas, part the cells with semicolons"))
    }

    fn cells(&self) -> impl Iterator<Item = (usize, &String)> {
        self.rows.iter().flat_map(|(line, cells)| cells.iter().map(move |cell| (*line, cell)))
    }

    pub fn site(&self, line: usize) -> Site {
        self.source.line(line)
    }

    pub fn number(&self, cell: &str) -> Option<f64> {
        // Beside decimal commas, a point may part thousands, so it makes no number.
        let mark = if self.has_decimal_commas { ',' } else { '.' };
        ungrouped_number(cell, mark).filter(|number| number.is_finite())
    }

    /// A warning if what was read as a decimal mark may be what parts thousands, as in `1.200;35`.
    pub fn doubtful_thousands(&self) -> Option<Error> {
        let mark = match (self.separator, self.has_decimal_commas) {
            (b'\t', true) => ',',
            (b';', false) if self.rows[0].1.len() > 1 => '.',
            _ => return None,
        };
        let could_be_grouped = |cell: &str| {
            let digits = cell.trim_start_matches(['-', '−']);
            match digits.split_once(mark) {
                Some((whole, rest)) => whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3,
                None => digits.len() <= 3,
            }
        };
        let numbers = || self.cells().filter(|(_, cell)| self.number(cell).is_some());
        let (line, cell) = numbers().find(|(_, cell)| cell.contains(mark))?;
        numbers().all(|(_, cell)| could_be_grouped(cell)).then(|| {
            let (read, other) = (cell.replace(',', "."), cell.replace(mark, ""));
            Error::new(format!("`{cell}` is read with decimals, as {read}, but may mean {other}"))
                .at(self.site(line))
                .note("save the numbers with no mark between thousands, or with commas between the cells")
        })
    }
}
