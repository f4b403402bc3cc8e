//! Reading a raster, whose format is told by its contents.

use super::{Raster, USUAL_NO_DATA, from_csv, from_esri, from_png, geotiff};
use crate::base::{Contents, Error, Limits, Result, Source, file_kind, words};
use crate::crs::Crs;

/// Beyond this, a number is surely the extreme of a 32-bit float.
const VAST: f64 = 1e38;
const PNG: &[u8] = b"\x89PNG";

/// What a scenario says of a map's file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The values of a PNG's black and white.
    pub span: [f64; 2],
    /// The value of each colour of a PNG, in place of `span`.
    pub legend: Vec<([u8; 3], f64)>,
    /// Whether a table's first row holds headings. With none, it is guessed.
    pub header: Option<bool>,
    /// The same for its first column.
    pub row_names: Option<bool>,
    /// A number that marks no data, besides the format's own mark.
    pub no_data: Option<f64>,
    /// Of a GeoTIFF, from 1.
    pub band: Option<usize>,
    /// Its system, in place of any that it names.
    pub crs: Option<Crs>,
}

/// A colour with no data is NaN, which must equal itself.
impl PartialEq for ReadOptions {
    fn eq(&self, other: &Self) -> bool {
        let bits = |&(color, value): &([u8; 3], f64)| (color, value.to_bits());
        let plain = |of: &Self| (of.span, of.header, of.row_names, of.no_data, of.band);
        plain(self) == plain(other)
            && self.crs == other.crs
            && self.legend.iter().map(bits).eq(other.legend.iter().map(bits))
    }
}

/// Where the file could be meant another way, a warning says so.
pub fn read(
    file: &Source,
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Raster> {
    read_bands(file, options.band.as_slice(), options, limits, warnings).map(|mut rasters| rasters.remove(0))
}

/// The same for several bands in one pass, in place of the options' own. With none, it gives the first.
pub fn read_bands(
    file: &Source,
    bands: &[usize],
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Raster>> {
    let (name, contents) = (&file.name, Contents::of(file));
    if !options.legend.is_empty() && contents.part(0, 4).is_none_or(|head| head != PNG) {
        return Err(Error::new(format!("a `legend` is for the colours of a PNG, and `{name}` is none"))
            .note("its numbers are read as they are; if they name classes, write `classes: true`"));
    }
    let mut rasters = if geotiff::is_tiff(contents) {
        geotiff::read(name, contents, bands, options, limits, warnings)?
    } else if let Some(band) = bands.iter().find(|&&band| band != 1) {
        return Err(Error::new(format!("`{name}` has no band {band}")).note("only a GeoTIFF has several"));
    } else {
        vec![read_whole(name, &file.bytes(), options, limits, warnings)?; bands.len().max(1)]
    };

    for raster in &mut rasters {
        raster.crs = options.crs.clone().or(raster.crs.take());
    }
    // A file that names its marker means any other number.
    let unmarked = rasters.iter().filter(|raster| options.no_data.or(raster.no_data).is_none());
    warnings.extend(unmarked.filter_map(|raster| unmarked_no_data(name, raster)).take(1));
    if rasters.iter().all(Raster::is_blank) {
        warnings.push(Error::new(format!("no cell of `{name}` has data")));
    }
    Ok(rasters)
}

/// The formats that have one band, and are decoded from a copy of the whole file.
fn read_whole(
    name: &str,
    bytes: &[u8],
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Raster> {
    let mut raster = if bytes.starts_with(PNG) {
        from_png::read(name, bytes, options, limits, warnings)?
    } else {
        read_text(name, bytes, options, warnings)?
    };
    if let Some(marker) = options.no_data {
        blank_out(&mut raster.cells, marker);
    }
    Ok(raster)
}

fn read_text(name: &str, bytes: &[u8], options: &ReadOptions, warnings: &mut Vec<Error>) -> Result<Raster> {
    if let Some(kind) = file_kind::of_binary(name, bytes) {
        return Err(foreign(name, kind));
    }
    let source = Source::decode(name, bytes);
    if from_esri::is_esri(&source) {
        return from_esri::read(&source);
    }
    from_csv::read(&source, options, warnings).map_err(|error| {
        let kind = file_kind::of(name, bytes).or_else(|| other_text(&source.text));
        kind.map_or(error, |kind| foreign(name, kind))
    })
}

fn other_text(text: &str) -> Option<&'static str> {
    let starts = [
        ("north:", "a GRASS ASCII grid"),
        ("DSAA", "a Surfer grid"),
        ("[general]", "the header of an R raster"),
        ("<", "an XML or SVG file"),
        ("{", "a JSON file"),
        ("[", "a JSON file or a printed array"),
    ];
    starts.into_iter().find(|(start, _)| text.trim_start().starts_with(start)).map(|(_, kind)| kind)
}

fn foreign(name: &str, kind: &str) -> Error {
    let mentions = |words: &[&str]| words.iter().any(|word| kind.contains(word));
    let advice = if mentions(&["NumPy", "array"]) {
        "write it as CSV: numpy.savetxt(\"map.csv\", array, delimiter=\",\")"
    } else if mentions(&["Excel", "spreadsheet", "table", "R data", "pickle", "MATLAB"]) {
        "save it as CSV"
    } else if mentions(&["shapefile", "GeoJSON", "vector", "KMZ"]) {
        "shapes are read from a file whose name ends in .geojson, .shp or .gpkg"
    } else if mentions(&["raster", "grid", "NetCDF", "GRIB", "GeoPackage", "XYZ"]) {
        "export it from QGIS as a GeoTIFF, or run: gdal_translate FILE map.tif"
    } else if mentions(&["archive"]) {
        "unpack it first"
    } else if mentions(&["image", "SVG"]) {
        "save it as a grey PNG"
    } else {
        "name one of those"
    };
    file_kind::mismatch(name, kind, "a GeoTIFF, an ESRI ASCII grid, a CSV table or a PNG").note(advice)
}

/// GIS programs keep 32 bits of a marker, and print it to any number of digits.
pub(super) fn blank_out(cells: &mut [f64], marker: f64) {
    let is_inexact = marker.abs() > 1e30 || marker.fract() != 0.0;
    let tolerance = if marker.abs() > 1e30 { 1e-5 } else { 1e-7 };
    for cell in cells {
        if *cell == marker || is_inexact && (*cell / marker - 1.0).abs() < tolerance {
            *cell = f64::NAN;
        }
    }
}

fn unmarked_no_data(name: &str, raster: &Raster) -> Option<Error> {
    let is_usual_marker =
        |value: &&f64| **value == USUAL_NO_DATA || (VAST..=4.0 * VAST).contains(&value.abs());
    // A count, unlike a search, becomes vector instructions.
    let stretch = raster.cells.chunks(4096).find(|cells| cells.iter().filter(is_usual_marker).count() > 0)?;
    let marker = words::number(*stretch.iter().find(is_usual_marker)?);
    let warning = Error::new(format!("`{name}` holds {marker}, which is read as a number like any other"));
    Some(warning.note(format!("if it marks cells with no data, give the layer `no_data: {marker}`")))
}
