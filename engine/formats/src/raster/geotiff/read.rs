//! Reading one band of a GeoTIFF, and its place.

use tiff::tags::Tag;

use super::directory::Directory;
use super::geo_keys::GeoKeys;
use super::image::{Decoded, Fault, Image};
use super::samples::Format;
use crate::base::{Contents, Error, Limits, Result, words};
use crate::raster::{Georeference, Raster, ReadOptions};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const PALETTE: u64 = 3;

/// The `NewSubfileType` of a mask of the whole image.
const MASK: u64 = 4;

pub fn is_tiff(file: Contents<'_>) -> bool {
    file.part(0, 4).is_some_and(|head| matches!(&head[..], b"II*\0" | b"MM\0*" | b"II+\0" | b"MM\0+"))
}

pub fn read(
    name: &str,
    file: Contents<'_>,
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Raster> {
    let explain = |fault| explain(name, fault);
    let directory = Directory::first(file).ok_or(Fault::Damaged).map_err(explain)?;
    let image = Image::of(&directory).map_err(explain)?;
    let (columns, rows) = (image.columns, image.rows);
    if columns as u64 * rows as u64 > limits.cells {
        let message = format!("`{name}` has more than {} cells", words::grouped(limits.cells));
        return Err(Error::new(message).over_limit("cells", limits.cells));
    }
    let has_alpha = image.bands > 1 && matches!(directory.wholes(Tag::ExtraSamples).last(), Some(1 | 2));
    let bands = image.bands - usize::from(has_alpha);
    let band = chosen_band(name, options.band, bands, warnings)?;

    let keys = GeoKeys::of(&directory);
    let place = place(&directory, &keys).map_err(|fault| {
        Error::new(format!("`{name}` {fault}")).note("give it a north-up grid: gdalwarp FILE map.tif")
    })?;
    let crs = keys.crs();
    if crs.is_none() && keys.name_a_system() {
        let warning = Error::new(format!("the coordinate system of `{name}` is not understood"));
        warnings.push(warning.note("write it as `crs` under `world`"));
    }

    let no_data = directory.text(Tag::GdalNodata).and_then(|text| text.trim().parse().ok());
    let mut cells = values(&directory, &image, band, [no_data, options.no_data]).map_err(explain)?;
    if has_alpha {
        apply_mask(&image, bands, &mut cells).map_err(explain)?;
    }
    if let Some(mask) = directory.others().find(|other| other.whole(Tag::NewSubfileType) == Some(MASK)) {
        let mask = Image::of(&mask).ok().filter(|mask| (mask.columns, mask.rows) == (columns, rows));
        mask.map_or(Err(Fault::Damaged), |mask| apply_mask(&mask, 0, &mut cells)).map_err(explain)?;
    }

    Ok(Raster {
        georeference: place.map(|place| place.north_up(&mut cells, columns)),
        has_classes: directory.whole(Tag::PhotometricInterpretation) == Some(PALETTE),
        bands: Some(bands),
        columns,
        rows,
        cells,
        crs,
        no_data,
    })
}

fn explain(name: &str, fault: Fault) -> Error {
    match fault {
        Fault::Damaged => {
            Error::new(format!("`{name}` is a damaged GeoTIFF")).note("the file may have been cut short")
        }
        Fault::Unsupported(what) => Error::new(format!("`{name}` {what}, which cannot be read"))
            .note("convert it: gdal_translate -ot Float32 -co COMPRESS=DEFLATE FILE map.tif"),
    }
}

/// `asked` counts from 1, and the result from 0.
fn chosen_band(name: &str, asked: Option<usize>, bands: usize, warnings: &mut Vec<Error>) -> Result<usize> {
    let has = format!("`{name}` has {}", words::counted(bands as u64, "band"));
    if asked.is_none() && bands > 1 {
        warnings.push(Error::new(format!("{has}, and the first is read")).note("say which, as in `band: 1`"));
    }
    match asked.unwrap_or(1) {
        band if (1..=bands).contains(&band) => Ok(band - 1),
        band => Err(Error::new(format!("{has}, so there is no band {band}")).note("bands count from 1")),
    }
}

/// `markers` are the stored numbers that mean no data.
fn values(
    directory: &Directory<'_>,
    image: &Image<'_>,
    band: usize,
    markers: [Option<f64>; 2],
) -> Decoded<Vec<f64>> {
    let is_single = (image.samples.format, image.samples.bits) == (Format::Float, 32);
    let [marker, other] = markers.map(|marker| match marker.unwrap_or(f64::NAN) {
        // Programs print the extreme of a 32-bit float to any number of digits.
        marker if is_single && (marker.abs() / f64::from(f32::MAX) - 1.0).abs() < 1e-5 => {
            f64::from(f32::MAX).copysign(marker)
        }
        marker if is_single => f64::from(marker as f32),
        marker => marker,
    });
    let (scale, offset) = scale_and_offset(directory, band);
    let store = move |values: &[f64], cells: &mut [f64]| {
        for (cell, &value) in cells.iter_mut().zip(values) {
            let scaled = value * scale + offset;
            let has_data = (value != marker) & (value != other) & (scaled.abs() < f64::INFINITY);
            *cell = if has_data { scaled } else { f64::NAN };
        }
    };

    let mut cells = vec![0.0; image.columns * image.rows];
    image.decode(band, if markers[0].is_some() { marker } else { 0.0 }, &mut cells, store)?;
    Ok(cells)
}

fn apply_mask(image: &Image<'_>, band: usize, cells: &mut [f64]) -> Decoded<()> {
    image.decode(band, 0.0, cells, |mask, cells| {
        for (cell, _) in cells.iter_mut().zip(mask).filter(|(_, opacity)| **opacity == 0.0) {
            *cell = f64::NAN;
        }
    })
}

/// What GDAL says the stored numbers of a band stand for.
fn scale_and_offset(directory: &Directory<'_>, band: usize) -> (f64, f64) {
    let text = directory.text(GDAL_METADATA).unwrap_or_default();
    let item = |role: &str| {
        let marks = [format!("role=\"{role}\""), format!("sample=\"{band}\"")];
        let mut elements = text.split('<').filter_map(|element| element.split_once('>'));
        let (_, value) = elements.find(|(tag, _)| marks.iter().all(|mark| tag.contains(mark)))?;
        value.trim().parse().ok()
    };
    (item("scale").unwrap_or(1.0), item("offset").unwrap_or(0.0))
}

/// The outer corner of a file's first cell, and how x and y change with each column and row.
struct Place {
    origin: [f64; 2],
    step: [f64; 2],
}

fn place(directory: &Directory<'_>, keys: &GeoKeys) -> std::result::Result<Option<Place>, &'static str> {
    let tags = [Tag::ModelTransformationTag, Tag::ModelTiepointTag, Tag::ModelPixelScaleTag];
    let [matrix, ties, scale] = tags.map(|tag| directory.doubles(tag));
    let (origin, step) = match (&matrix[..], &ties[..], &scale[..]) {
        (_, &[column, row, _, x, y, ..], &[width, height, ..]) => {
            ([x - column * width, y + row * height], [width, -height])
        }
        (&[width, 0.0, _, x, 0.0, height, _, y, ..], ..) => ([x, y], [width, height]),
        ([_, ..], ..) => return Err("is rotated"),
        (_, [_, ..], _) => return Err("is placed by control points, and has no grid"),
        _ => return Ok(None),
    };
    if !origin.iter().chain(&step).all(|part| part.is_finite()) || step[0] <= 0.0 || step[1] == 0.0 {
        return Err("has cells of no size, or runs from east to west");
    }
    let inset = if keys.are_of_points() { 0.5 } else { 0.0 };
    Ok(Some(Place { origin: [0, 1].map(|axis| origin[axis] - inset * step[axis]), step }))
}

impl Place {
    /// Turns over a file that starts from the south, as those made from NetCDF may.
    fn north_up(self, cells: &mut [f64], columns: usize) -> Georeference {
        let ([west, mut north], [width, height]) = (self.origin, self.step);
        let rows = cells.len() / columns;
        if height > 0.0 {
            north += rows as f64 * height;
            cells.reverse();
            cells.chunks_mut(columns).for_each(<[f64]>::reverse);
        }
        Georeference::from_north_west([west, north], [width, height.abs()], rows)
    }
}
