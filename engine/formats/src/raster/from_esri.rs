//! Reading an ESRI ASCII grid.

use super::read::blank_out;
use super::{Georeference, Raster, USUAL_NO_DATA};
use crate::base::{Error, Result, Source, words};

const KEYS: [&str; 10] = [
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

fn is_key(word: &str) -> bool {
    KEYS.iter().any(|key| key.eq_ignore_ascii_case(word))
}

pub fn is_esri(source: &Source) -> bool {
    source.text.split_whitespace().next().is_some_and(is_key)
}

pub fn read(source: &Source) -> Result<Raster> {
    let mut grid = Raster::default();
    let mut place = Vec::new();
    for (line, text) in (1..).zip(source.text.lines()) {
        let number = |word: &str| {
            parse(word).ok_or_else(|| {
                Error::new(format!("`{}` is not a number", words::printable(word))).at(source.line(line))
            })
        };
        let mut parts = text.split_whitespace().peekable();
        let Some(key) = parts.next_if(|word| is_key(word)) else {
            for word in parts {
                grid.cells.push(number(word)?);
            }
            continue;
        };
        let value = number(parts.next().unwrap_or_default())?;
        match key.to_lowercase().as_str() {
            "ncols" => grid.columns = value as usize,
            "nrows" => grid.rows = value as usize,
            "nodata_value" => grid.no_data = Some(value),
            key => place.push((key.to_owned(), value)),
        }
    }
    require_size(&grid).map_err(|error| error.at(source.line(1)))?;
    blank_out(&mut grid.cells, grid.no_data.unwrap_or(USUAL_NO_DATA));
    Ok(Raster { georeference: (!place.is_empty()).then(|| Georeference::from_header(place)), ..grid })
}

/// R writes `NA`, and GDAL `nan`, where there is no marker.
fn parse(word: &str) -> Option<f64> {
    match word.replacen(',', ".", 1).parse::<f64>() {
        Ok(number) if number.is_finite() => Some(number),
        Ok(number) if number.is_infinite() => None,
        Ok(_) => Some(f64::NAN),
        Err(_) => (word == "NA").then_some(f64::NAN),
    }
}

fn require_size(grid: &Raster) -> Result<()> {
    let (count, promised) = (grid.cells.len(), grid.columns.saturating_mul(grid.rows));
    if count > 0 && count == promised {
        return Ok(());
    }
    let message =
        format!("this grid has {count} values, not the {} x {} that it says", grid.columns, grid.rows);
    let advice =
        if count < promised { "the file may have been cut short" } else { "check `ncols` and `nrows`" };
    Err(Error::new(message).note(advice))
}
