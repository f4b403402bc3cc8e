//! Reading a CSV file as spreadsheets and statistics programs write it.

use crate::base::{Error, Result, Site, Source};

pub struct Table<'a> {
    source: &'a Source,
    /// Each row that holds anything, with its line.
    pub rows: Vec<(usize, Vec<String>)>,
    has_decimal_commas: bool,
}

/// A spreadsheet's `#N/A` is no comment.
fn is_preamble(line: &str) -> bool {
    line.starts_with("sep=")
        || line.strip_prefix('#').is_some_and(|rest| {
            !rest.starts_with("N/A")
                && !rest
                    .split(['!', '?'])
                    .next()
                    .is_some_and(|word| word.len() < rest.len() && !word.contains(' '))
        })
}

impl<'a> Table<'a> {
    /// Cells may be parted by commas, semicolons or tabs.
    pub fn read(source: &'a Source) -> Result<Self> {
        let is_content = |line: &str| !line.trim().is_empty() && !is_preamble(line);
        let first = source.text.lines().find(|line| is_content(line)).unwrap_or_default();
        let unquoted: String = first.split('"').step_by(2).collect();
        // With one column there is no separator, and any comma further down is a decimal one.
        let separator =
            [b'\t', b';', b','].into_iter().find(|&sign| unquoted.contains(char::from(sign))).unwrap_or(b';');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let mut table = Self { source, rows: Vec::new(), has_decimal_commas: false };
        let mut counted = (0, 1);
        for record in reader.from_reader(source.text.as_bytes()).records() {
            let record = record
                .map_err(|error| Error::new(format!("`{}` cannot be read as CSV: {error}", source.name)))?;
            // The reader's own position lies before any blank lines.
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let start = source.text.len() - source.text[start..].trim_start_matches('\n').len();
            counted = (start, counted.1 + source.text[counted.0..start].matches('\n').count());
            if record.iter().any(|cell| !cell.is_empty())
                && !(table.rows.is_empty() && is_preamble(&record[0]))
            {
                table.rows.push((counted.1, record.iter().map(str::to_owned).collect()));
            }
        }
        let has_comma = |cell: &String| {
            cell.contains(',') && cell.replace('−', "-").replacen(',', ".", 1).parse::<f64>().is_ok()
        };
        table.has_decimal_commas =
            separator != b',' && table.rows.iter().flat_map(|(_, cells)| cells).any(has_comma);
        let width =
            table.rows.first().ok_or_else(|| Error::new(format!("`{}` is empty", source.name)))?.1.len();
        match table.rows.iter().find(|(_, cells)| cells.len() != width) {
            Some((line, cells)) => Err(Error::new(format!(
                "this row has {} cells, and the first has {width}",
                cells.len()
            ))
            .at(source.line(*line))
            .note(
                "remove any title or totals; if numbers have decimal commas, part the cells with semicolons",
            )),
            None => Ok(table),
        }
    }

    pub fn site(&self, line: usize) -> Site {
        self.source.line(line)
    }

    pub fn number(&self, cell: &str) -> Option<f64> {
        let plain = cell.replace('−', "-");
        // Beside decimal commas, a point may part thousands.
        if self.has_decimal_commas && plain.contains('.') {
            return None;
        }
        let plain = if self.has_decimal_commas { plain.replacen(',', ".", 1) } else { plain };
        plain.parse().ok().filter(|number: &f64| number.is_finite())
    }
}
