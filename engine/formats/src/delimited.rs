//! What every table in text is read with: its separator, its title, its rows and its numbers.

use crate::base::{Error, Result, Source};

const SEPARATORS: [u8; 3] = *b"\t;,";
const MOST_TITLE_LINES: usize = 20;
/// The rows below a line that are looked at to tell whether the table begins there.
const ROWS_COMPARED: usize = 5;
/// A quote that is still open after so many lines is taken for a stray one.
const MOST_CELL_LINES: usize = 10;
const POWERS_OF_TEN: [f64; 15] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/// A spreadsheet's `#N/A` is no comment.
pub fn is_preamble(line: &str) -> bool {
    line.starts_with("sep=")
        || line.strip_prefix('#').is_some_and(|rest| {
            !rest.starts_with("N/A")
                && !rest
                    .split(['!', '?'])
                    .next()
                    .is_some_and(|word| word.len() < rest.len() && !word.contains(' '))
        })
}

/// A number with this decimal mark, and nothing between its thousands.
#[inline]
pub fn plain_number(cell: &str, mark: char) -> Option<f64> {
    short_decimal(cell.as_bytes(), mark as u8).or_else(|| any_plain_number(cell, mark))
}

/// Most cells are such. Its digits and its power of ten are both exact, so their quotient is rounded rightly.
#[inline]
fn short_decimal(cell: &[u8], mark: u8) -> Option<f64> {
    let digits = cell.strip_prefix(b"-").unwrap_or(cell);
    if digits.len() > POWERS_OF_TEN.len() || !digits.first()?.is_ascii_digit() {
        return None;
    }
    let (mut whole, mut decimals) = (0_i64, None);
    for (place, &byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => whole = 10 * whole + i64::from(byte - b'0'),
            _ if byte == mark && decimals.is_none() => decimals = Some(digits.len() - 1 - place),
            _ => return None,
        }
    }
    let size = whole as f64 / POWERS_OF_TEN[decimals.unwrap_or(0)];
    Some(if digits.len() < cell.len() { -size } else { size })
}

fn any_plain_number(cell: &str, mark: char) -> Option<f64> {
    if mark == '.' {
        return cell.parse().ok();
    }
    let mut buffer = [0; 64];
    let copy = buffer.get_mut(..cell.len()).filter(|_| !cell.contains('.'))?;
    for (place, byte) in copy.iter_mut().zip(cell.bytes()) {
        *place = if byte == b',' { b'.' } else { byte };
    }
    str::from_utf8(copy).ok()?.parse().ok()
}

/// The same, with a printer's minus too.
pub fn ungrouped_number(cell: &str, mark: char) -> Option<f64> {
    plain_number(cell, mark).or_else(|| plain_number(&cell.replace('−', "-"), mark))
}

/// The same, with its thousands parted too.
pub fn number(cell: &str, mark: char) -> Option<f64> {
    ungrouped_number(cell, mark).or_else(|| {
        let parts_thousands = |letter: char| letter != mark && ".,'’ \u{a0}\u{202f}".contains(letter);
        let (whole, decimals) = cell.split_once(mark).unwrap_or((cell, ""));
        let mut groups = whole.trim_start_matches(['-', '+', '−']).split(parts_thousands);
        let first = groups.next()?;
        let is_grouped = (1..=3).contains(&first.len())
            && first.starts_with(|digit| ('1'..='9').contains(&digit))
            && groups.all(|group| group.len() == 3)
            && !decimals.contains(parts_thousands);
        is_grouped.then(|| ungrouped_number(&cell.replace(parts_thousands, ""), mark))?
    })
}

/// A cell of a CSV file, which no reader can take for several.
pub fn quoted(text: &str) -> String {
    match text.contains([',', ';', '\t', '"', '\n', '\r', ' ', '#']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_owned(),
    }
}

fn is_number(cell: &str) -> bool {
    number(cell, '.').or_else(|| number(cell, ',')).is_some()
}

/// Where a table begins in its file, and what parts its cells.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// The bytes of its title.
    start: usize,
}

/// One row of a file.
pub struct Row<'a> {
    pub line: usize,
    /// Whether its first cell is in quotes.
    pub is_quoted: bool,
    /// Whether a quote has swallowed the rest of the file.
    pub has_open_quote: bool,
    record: &'a csv::StringRecord,
    separator: u8,
}

impl<'a> Row<'a> {
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        // Any number of spaces is one separator.
        let keeps_empty = self.separator != b' ';
        self.record.iter().map(trimmed).filter(move |cell| keeps_empty || !cell.is_empty())
    }

    /// The first `count` of [`Self::cells`], with their numbers. This is the inner loop of loading a table.
    #[inline(always)]
    pub fn for_each_cell(&self, count: usize, mut take: impl FnMut(usize, &str)) {
        let mut index = 0;
        for cell in self.record {
            let cell = trimmed(cell);
            if index < count && (self.separator != b' ' || !cell.is_empty()) {
                take(index, cell);
                index += 1;
            }
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.record.as_slice().starts_with(|letter: char| letter.is_ascii_graphic())
            && self.cells().all(str::is_empty)
    }

    #[inline]
    pub fn width(&self) -> usize {
        if self.separator == b' ' { self.cells().count() } else { self.record.len() }
    }
}

#[inline(always)]
fn trimmed(cell: &str) -> &str {
    match cell.as_bytes() {
        [] | [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
        _ => cell.trim(),
    }
}

impl Dialect {
    /// Cells may be parted by commas, semicolons, tabs or spaces.
    pub fn of(text: &str) -> Self {
        let holds_cells = |line: &&str| !line.trim().is_empty() && !is_preamble(line);
        let is_filled = |line: &&str| line.contains(|letter: char| !"\t;, \"".contains(letter));
        let head: Vec<&str> = whole_lines(text)
            .filter(holds_cells)
            .filter(is_filled)
            .take(MOST_TITLE_LINES + ROWS_COMPARED)
            .collect();
        let last = text.lines().rfind(holds_cells).unwrap_or_default();

        let begins = |&index: &usize| begins_table(&head[index..], separator(head[index], last));
        let first = (0..head.len().min(MOST_TITLE_LINES)).find(begins).unwrap_or(0);
        if first > 0 && is_title(&head[..first], &head[first..], separator(head[first], last)) {
            let start = head[first].as_ptr().addr() - text.as_ptr().addr();
            return Self { separator: separator(head[first], last), start };
        }
        Self { separator: separator(whole_lines(text).find(holds_cells).unwrap_or_default(), last), start: 0 }
    }

    /// Gives each row below the title to `take`, until that answers false.
    pub fn read(self, source: &Source, mut take: impl FnMut(&Row<'_>) -> Result<bool>) -> Result<()> {
        let (title, body) = source.text.as_bytes().split_at(self.start);
        let title_lines = title.iter().filter(|&&byte| byte == b'\n').count();
        let mut reader = reader(body, self.separator, 1 << 16);
        let mut record = csv::StringRecord::new();
        let unreadable = |error| Error::new(format!("`{}` cannot be read as CSV: {error}", source.name));
        while reader.read_record(&mut record).map_err(unreadable)? {
            // The reader's own position lies before any blank lines.
            let (byte, line) =
                record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
            let blanks = body[byte..].iter().take_while(|&&byte| byte == b'\n').count();
            let has_open_quote = reader.position().byte() as usize == body.len()
                && record.iter().next_back().is_some_and(|cell| cell.contains('\n'))
                && body[byte..].iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            let row = Row {
                has_open_quote,
                line: title_lines + line + blanks,
                is_quoted: body.get(byte + blanks) == Some(&b'"'),
                record: &record,
                separator: self.separator,
            };
            if !take(&row)? {
                break;
            }
        }
        Ok(())
    }
}

/// The lines, with those that a cell in quotes runs over as one.
fn whole_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut ends = text.match_indices('\n').map(|(end, _)| end).chain([text.len()]);
        let is_whole = |&end: &usize| text[..end].matches('"').count().is_multiple_of(2);
        let end = ends.clone().take(MOST_CELL_LINES).find(is_whole).or(ends.next())?;
        let line = (!text.is_empty()).then_some(&text[..end]);
        text = text.get(end + 1..).unwrap_or_default();
        line
    })
}

fn reader(text: &[u8], separator: u8, buffer: usize) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(buffer).from_reader(text)
}

fn separator(first: &str, last: &str) -> u8 {
    let [first, last] = [first, last].map(|line| line.split('"').step_by(2).collect::<Vec<_>>().join("x"));
    match SEPARATORS.into_iter().find(|&sign| first.contains(char::from(sign))) {
        Some(sign) => sign,
        None if first.trim().contains(' ') && last.trim().contains(' ') => b' ',
        // With one column there is no separator, and any comma further down is a decimal one.
        None => b';',
    }
}

fn cells_of(line: &str, separator: u8) -> Vec<String> {
    let record =
        reader(line.as_bytes(), separator, 1 << 10).into_records().flatten().next().unwrap_or_default();
    let row = Row { line: 0, is_quoted: false, has_open_quote: false, record: &record, separator };
    row.cells().map(str::to_owned).collect()
}

fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// Whether the first line has several cells, and most of the next have as many.
fn begins_table(lines: &[&str], separator: u8) -> bool {
    let cells = cells_of(lines[0], separator);
    let below = &lines[1..lines.len().min(1 + ROWS_COMPARED)];
    let alike = below.iter().filter(|line| cells_of(line, separator).len() == cells.len()).count();
    // A spreadsheet pads its title with separators, and perhaps a note or two.
    let is_padded = !cells[0].is_empty()
        && cells.last().is_some_and(String::is_empty)
        && !is_number(&cells[0])
        && below.iter().any(|line| filled(&cells_of(line, separator)) >= 2 * filled(&cells));
    cells.len() > 1 && !is_padded && 2 * alike >= below.len()
}

/// Whether the lines above are surely no part of the table: neither short rows, nor headings that lack one.
fn is_title(above: &[&str], table: &[&str], separator: u8) -> bool {
    let first = cells_of(table[0], separator);
    let above: Vec<Vec<String>> = above.iter().map(|line| cells_of(line, separator)).collect();
    let are_words = |cells: &Vec<String>| !cells.iter().take(1).any(|cell| is_number(cell));
    let has_digits_below =
        table.get(1).is_some_and(|line| line.contains(|letter: char| letter.is_ascii_digit()));
    let are_headings = has_digits_below && !first.iter().any(|cell| is_number(cell));
    let most_filled = above.iter().map(|cells| filled(cells)).max().unwrap_or(0);
    // Under a single heading, `1,5` is one number.
    let is_one_column = table.iter().all(|line| is_number(line.trim()));

    SEPARATORS.contains(&separator)
        && above.iter().all(are_words)
        && !is_one_column
        && most_filled < filled(&first)
        && (most_filled == 1 || are_headings)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_decimal_has_the_bits_that_the_standard_parser_gives() {
        for step in 0..50_000_u64 {
            let digits = (step.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (step % 64)).to_string();
            let (whole, decimals) = digits.split_at(step as usize % 23 % (digits.len() + 1));
            for text in [format!("{whole}.{decimals}"), format!("-{digits}"), format!("{whole}.{decimals}.")]
            {
                let expected = text.parse().ok().map(f64::to_bits);
                assert_eq!(plain_number(&text, '.').map(f64::to_bits), expected, "{text}");
                assert_eq!(plain_number(&text.replace('.', ","), ',').map(f64::to_bits), expected, "{text}");
            }
        }
    }
}
