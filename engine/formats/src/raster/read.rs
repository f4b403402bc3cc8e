//! Reading a raster, whose format is told by its contents.

use super::Raster;
use crate::Table;
use crate::base::{Error, Limits, Result, Source, words};

const ESRI_KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];
const BLANKS: [&str; 5] = ["", "na", "nan", "n/a", "#n/a"];

/// `span` holds the values of a PNG's black and white.
pub fn read(name: &str, bytes: &[u8], span: [f64; 2], limits: &Limits) -> Result<Raster> {
    if bytes.starts_with(b"\x89PNG") {
        return png(bytes, span, limits)
            .map_err(|cause| Error::new(format!("`{name}` cannot be read: {cause}")));
    }
    let source = Source::decode(name, bytes);
    let first_word = source.text.split_whitespace().next().unwrap_or_default().to_lowercase();
    if ESRI_KEYS.contains(&first_word.as_str()) { esri(&source) } else { csv(&source) }
}

fn esri(source: &Source) -> Result<Raster> {
    let (mut grid, mut no_data) = (Raster::default(), None);
    for (line, text) in (1..).zip(source.text.lines()) {
        let number = |word: &str| {
            let parsed =
                word.replacen(',', ".", 1).parse::<f64>().ok().filter(|number| !number.is_infinite());
            parsed.ok_or_else(|| {
                Error::new(format!("`{}` is not a number", words::printable(word))).at(source.line(line))
            })
        };
        let mut parts = text.split_whitespace().peekable();
        let Some(key) = parts.next_if(|word| ESRI_KEYS.iter().any(|key| key.eq_ignore_ascii_case(word)))
        else {
            for word in parts {
                grid.cells.push(
                    Some(number(word)?).filter(|&value| !is_marker(value, no_data)).unwrap_or(f64::NAN),
                );
            }
            continue;
        };
        let value = number(parts.next().unwrap_or_default())?;
        match key.to_lowercase().as_str() {
            "ncols" => grid.columns = value as usize,
            "nrows" => grid.rows = value as usize,
            "nodata_value" => no_data = Some(value),
            key => grid.georeference.push((key.to_owned(), value)),
        }
    }
    if grid.cells.is_empty() || grid.columns.checked_mul(grid.rows) != Some(grid.cells.len()) {
        let message = format!(
            "this grid has {} values, not the {} x {} that it says",
            grid.cells.len(),
            grid.columns,
            grid.rows
        );
        return Err(Error::new(message).at(source.line(1)).note("the file may have been cut short"));
    }
    Ok(Raster { no_data, ..grid })
}

/// The extreme of a 32-bit float is a usual marker, and is printed to any number of digits.
fn is_marker(value: f64, no_data: Option<f64>) -> bool {
    no_data
        .is_some_and(|marker| value == marker || (marker.abs() > 1e30 && (value / marker - 1.0).abs() < 1e-5))
}

fn csv(source: &Source) -> Result<Raster> {
    let table = Table::read(source)?;
    let is_blank = |cell: &str| BLANKS.contains(&cell.to_lowercase().as_str());
    let is_heading = |cells: &[String]| {
        cells.iter().all(|cell| table.number(cell).is_none()) && !cells.iter().all(|cell| is_blank(cell))
    };
    // pandas numbers both rows and columns from 0, and leaves the corner empty.
    let counts = |cells: &mut dyn Iterator<Item = &String>| {
        cells.next().is_some_and(String::is_empty)
            && (0..).zip(cells).all(|(number, cell): (usize, _)| *cell == number.to_string())
    };
    let is_numbered =
        counts(&mut table.rows[0].1.iter()) && counts(&mut table.rows.iter().map(|(_, cells)| &cells[0]));
    let heading =
        Some(&table.rows[0].1).filter(|cells| (is_numbered || is_heading(cells)) && table.rows.len() > 1);
    // R names each row in a first column that has no heading.
    let labels = usize::from(heading.is_some_and(|cells| cells[0].is_empty()));
    let rows = &table.rows[usize::from(heading.is_some())..];
    let mut grid = Raster { columns: table.rows[0].1.len() - labels, ..Raster::default() };
    for (index, (line, cells)) in rows.iter().enumerate() {
        // A row of nothing but separators, between two others, is a row with no data.
        let skipped = index.checked_sub(1).map_or(0..0, |before| rows[before].0 + 1..*line);
        let blank_rows = skipped.filter(|&line| table.site(line).text.starts_with([',', ';', '\t'])).count();
        grid.cells.extend(std::iter::repeat_n(f64::NAN, blank_rows * grid.columns));
        for cell in &cells[labels..] {
            grid.cells.push(table.number(cell).or(is_blank(cell).then_some(f64::NAN)).ok_or_else(|| {
                Error::new(format!("`{}` is not a number", words::printable(cell)))
                    .at(table.site(*line))
                    .note("write numbers plainly, as in 1500 or 0.25, with commas, semicolons or tabs between them, and NA for no data")
            })?);
        }
    }
    Ok(Raster { rows: grid.cells.len() / grid.columns.max(1), ..grid })
}

/// Black is the first of `span` and white the last. What is transparent has no data.
fn png(bytes: &[u8], [black, white]: [f64; 2], limits: &Limits) -> std::result::Result<Raster, String> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (columns, rows) = (reader.info().width as usize, reader.info().height as usize);
    if columns as u64 * rows as u64 > limits.cells {
        return Err(format!("it has more than {} cells", words::grouped(limits.cells)));
    }
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(|error| error.to_string())?;
    let (channels, width) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
    let cell = |pixel: &[u8]| {
        let level = |channel: usize| {
            f64::from(u16::from_be_bytes([pixel[channel * width], pixel[channel * width + width - 1]]))
        };
        let grey = if channels < 3 { level(0) } else { (level(0) + level(1) + level(2)) / 3.0 };
        if channels % 2 == 0 && level(channels - 1) == 0.0 {
            f64::NAN
        } else {
            black + (white - black) * grey / 65535.0
        }
    };
    Ok(Raster {
        columns,
        rows,
        cells: pixels.chunks_exact(channels * width).map(cell).collect(),
        ..Raster::default()
    })
}
