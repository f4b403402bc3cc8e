//! Reading the bands of a GeoTIFF, and its place.

use tiff::tags::Tag;

use super::directory::Directory;
use super::geo_keys::GeoKeys;
use super::image::{Decoded, Fault, Image, Wanted};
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

/// `asked` are bands, from 1. With none, it gives the first.
pub fn read(
    name: &str,
    file: Contents<'_>,
    asked: &[usize],
    options: &ReadOptions,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Raster>> {
    let explain = |fault| explain(name, fault);
    let directory = Directory::first(file).ok_or(Fault::Damaged).map_err(explain)?;
    let image = Image::of(&directory).map_err(explain)?;
    let has_alpha = image.bands > 1 && matches!(directory.wholes(Tag::ExtraSamples).last(), Some(1 | 2));
    let count = image.bands - usize::from(has_alpha);
    let bands = chosen_bands(name, asked, count, warnings)?;
    require_room(name, &image, bands.len(), limits)?;

    let keys = GeoKeys::of(&directory);
    let place = place(&directory, &keys).map_err(|fault| {
        Error::new(format!("`{name}` {fault}")).note("give it a north-up grid: gdalwarp FILE map.tif")
    })?;
    let crs = keys.crs();
    if crs.is_none() && options.crs.is_none() && keys.name_a_system() {
        let warning = Error::new(format!("the coordinate system of `{name}` is not understood"));
        warnings.push(warning.note("name it beside `file`, as in crs: EPSG:32633"));
    }

    let no_data = directory.text(Tag::GdalNodata).and_then(|text| text.trim().parse().ok());
    let mut maps = values(&directory, &image, &bands, [no_data, options.no_data]).map_err(explain)?;
    if has_alpha {
        apply_mask(&image, count, &mut maps).map_err(explain)?;
    }
    let others = directory.others().ok_or(Fault::Damaged).map_err(explain)?;
    if let Some(mask) = others.into_iter().find(|other| other.whole(Tag::NewSubfileType) == Some(MASK)) {
        let mask =
            Image::of(&mask).ok().filter(|mask| (mask.columns, mask.rows) == (image.columns, image.rows));
        mask.map_or(Err(Fault::Damaged), |mask| apply_mask(&mask, 0, &mut maps)).map_err(explain)?;
    }

    let has_classes = directory.whole(Tag::PhotometricInterpretation) == Some(PALETTE);
    let raster = |mut cells: Vec<f64>| Raster {
        georeference: place.map(|place| place.north_up(&mut cells, image.columns)),
        crs: crs.clone(),
        columns: image.columns,
        rows: image.rows,
        bands: Some(count),
        has_classes,
        cells,
        no_data,
    };
    Ok(maps.into_iter().map(raster).collect())
}

fn require_room(name: &str, image: &Image<'_>, bands: usize, limits: &Limits) -> Result<()> {
    let cells = image.columns as u64 * image.rows as u64;
    if cells > limits.cells {
        let message = format!("`{name}` has more than {} cells", words::grouped(limits.cells));
        return Err(Error::new(message).over_limit("cells", limits.cells));
    }
    if bands > 1 && cells.saturating_mul(8 * bands as u64) > limits.memory << 20 {
        return Err(Error::new(format!("these bands of `{name}` take more than {} MiB", limits.memory))
            .note("a `series` with a file for each map reads each only when it is due")
            .over_limit("memory", limits.memory));
    }
    Ok(())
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

/// `asked` count from 1, and the result from 0.
fn chosen_bands(name: &str, asked: &[usize], count: usize, warnings: &mut Vec<Error>) -> Result<Vec<usize>> {
    let has = format!("`{name}` has {}", words::counted(count as u64, "band"));
    if asked.is_empty() {
        let warning = Error::new(format!("{has}, and the first is read")).note("say which, as in `band: 1`");
        warnings.extend((count > 1).then_some(warning));
        return Ok(vec![0]);
    }
    match asked.iter().find(|band| !(1..=count).contains(band)) {
        Some(band) => {
            Err(Error::new(format!("{has}, so there is no band {band}")).note("bands count from 1"))
        }
        None => Ok(asked.iter().map(|band| band - 1).collect()),
    }
}

/// `markers` are the stored numbers that mean no data.
fn values(
    directory: &Directory<'_>,
    image: &Image<'_>,
    bands: &[usize],
    markers: [Option<f64>; 2],
) -> Decoded<Vec<Vec<f64>>> {
    let is_single = (image.samples.format, image.samples.bits) == (Format::Float, 32);
    let [marker, other] = markers.map(|marker| match marker.unwrap_or(f64::NAN) {
        // Programs print the extreme of a 32-bit float to any number of digits.
        marker if is_single && (marker.abs() / f64::from(f32::MAX) - 1.0).abs() < 1e-5 => {
            f64::from(f32::MAX).copysign(marker)
        }
        marker if is_single => f64::from(marker as f32),
        marker => marker,
    });
    let scalings = scalings(directory, image.bands);
    let store = |band: usize, values: &[f64], cells: &mut [f64]| {
        let ([scale, offset], marker, other) = (scalings[band], marker, other);
        for (cell, &value) in cells.iter_mut().zip(values) {
            let scaled = value * scale + offset;
            let has_data = (value != marker) & (value != other) & (scaled.abs() < f64::INFINITY);
            *cell = if has_data { scaled } else { f64::NAN };
        }
    };

    let mut maps: Vec<_> = bands.iter().map(|_| vec![0.0; image.columns * image.rows]).collect();
    let blank = if markers[0].is_some() { marker } else { 0.0 };
    image.decode(&Wanted { bands, blank, store }, &mut maps)?;
    Ok(maps)
}

fn apply_mask(image: &Image<'_>, band: usize, maps: &mut [Vec<f64>]) -> Decoded<()> {
    let store = |_, mask: &[f64], cells: &mut [f64]| {
        for (cell, _) in cells.iter_mut().zip(mask).filter(|(_, opacity)| **opacity == 0.0) {
            *cell = f64::NAN;
        }
    };
    image.decode(&Wanted { bands: &vec![band; maps.len()], blank: 0.0, store }, maps)
}

/// For each band, the scale and the offset by which GDAL says what its stored numbers stand for.
fn scalings(directory: &Directory<'_>, bands: usize) -> Vec<[f64; 2]> {
    let text = directory.text(GDAL_METADATA).unwrap_or_default();
    let document = roxmltree::Document::parse(&text);
    let read = |item: roxmltree::Node<'_, '_>| {
        let part = ["scale", "offset"].iter().position(|&role| item.attribute("role") == Some(role))?;
        let band = item.attribute("sample")?.parse().ok().filter(|&band: &usize| band < bands)?;
        Some((band, part, item.text()?.trim().parse::<f64>().ok()?))
    };

    let mut scalings = vec![[1.0, 0.0]; bands];
    for (band, part, number) in document.iter().flat_map(roxmltree::Document::descendants).filter_map(read) {
        scalings[band][part] = number;
    }
    scalings
}

/// The outer corner of a file's first cell, and how x and y change with each column and row.
#[derive(Clone, Copy)]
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
