//! Reading the maps that layers start from, and checking that they line up.

use super::{Loader, Request, spec};
use crate::base::{Error, Limits, Result, words};
use crate::formats::raster::{self, Raster, ReadOptions};
use crate::formats::yaml::At;
use crate::schema::parse_color;
use crate::world::Layer;

/// The keys that say how to read a `file`.
const READING_KEYS: [&str; 4] = ["header", "row_names", "no_data", "legend"];

/// `at` is the layer.
pub fn read(
    spec: &spec::Layer,
    at: &At<'_>,
    layer: &Layer,
    loader: &mut Loader<'_>,
    limits: &Limits,
) -> Result<Option<Raster>> {
    if super::shape_files::is_named_by(at) {
        return Ok(None);
    }
    let named = at.key("file");
    let Some(name) = named.text()? else {
        let stray = READING_KEYS.iter().map(|key| at.key(key)).find(At::is_present);
        return stray.map_or(Ok(None), |key| Err(key.error(format!("`{}` goes with `file`", key.name))));
    };
    let options = ReadOptions {
        span: [at.key("min").number()?.unwrap_or(0.0), at.key("max").number()?.unwrap_or(1.0)],
        legend: legend(&at.key("legend"))?,
        header: spec.header,
        row_names: spec.row_names,
        no_data: at.key("no_data").number()?,
    };
    let mut warnings = Vec::new();
    let raster = loader
        .fetch(Request::Asset { name: name.to_owned(), from: String::new() })
        .and_then(|file| raster::read(&file.name, &file.bytes(), &options, limits, &mut warnings))
        .map_err(|error| error.at(named.site()))?;

    warnings.extend(beyond_bounds(name, &raster, layer));
    warnings.into_iter().for_each(|warning| named.warn(warning));
    if at.key("initial").is_present() {
        at.key("initial")
            .warn(Error::new("`initial` has no effect beside `file`").with_hint("remove one of them"));
    }
    Ok(Some(raster))
}

fn legend(at: &At<'_>) -> Result<Vec<([u8; 3], f64)>> {
    if at.is_blank() {
        return Err(at
            .error("this legend is empty")
            .note("put each colour in quotes: in YAML, # starts a comment"));
    }
    let class = |(color, entry): &(&str, At<'_>)| {
        let color = parse_color(color).map_err(|error| error.at(entry.key_site()))?;
        // A colour with no value has no data.
        Ok((color, entry.number()?.unwrap_or(f64::NAN)))
    };
    at.entries()?.iter().map(class).collect()
}

fn beyond_bounds(name: &str, raster: &Raster, layer: &Layer) -> Option<Error> {
    let beyond = || raster.cells.iter().filter(|&&value| value < layer.min || value > layer.max);
    let first = *beyond().next()?;
    let bound = if first < layer.min { "min" } else { "max" };
    let warning = Error::new(format!(
        "`{name}` has {} beyond the layer's bounds: {} becomes {}",
        words::counted(beyond().count() as u64, "cell"),
        words::number(first),
        words::number(layer.bounded(first)),
    ));
    Some(
        warning.note(format!(
            "change the layer's `{bound}`, or if that number marks no data, name it as `no_data`"
        )),
    )
}

/// Refuses a map of another size than the world, and warns of one that lies elsewhere on the earth.
///
/// `at` is the whole scenario, and `extent` the world's columns and rows.
pub fn check_alignment(at: &At<'_>, layers: &[Layer], extent: [usize; 2]) -> Result<()> {
    let maps: Vec<(At<'_>, &Raster)> = layers
        .iter()
        .filter_map(|layer| Some((at.key("layers").key(&layer.name).key("file"), layer.grid.as_deref()?)))
        .collect();
    let name = |file: &At<'_>| file.text().ok().flatten().unwrap_or_default().to_owned();

    if let Some((file, map)) = maps.iter().find(|(_, map)| [map.columns, map.rows] != extent) {
        let [columns, rows] = extent;
        let error = file.error(format!(
            "this file has {} x {} cells, and the world has {columns} x {rows}",
            map.columns, map.rows
        ));
        return Err(error.note(if !at.key("world").key("size").is_present() {
            format!("the world has the size of `{}`; every map must have as many cells", name(&maps[0].0))
        } else {
            size_advice(map, extent).to_owned()
        }));
    }

    let mut placed = maps.iter().filter_map(|(file, map)| Some((file, map.georeference.as_ref()?)));
    let Some((first_file, first_place)) = placed.next() else { return Ok(()) };
    for (file, place) in placed {
        let differences = first_place.differences(place, extent);
        if !differences.is_empty() {
            let (first, other) = (name(first_file), name(file));
            let message = format!("`{first}` and `{other}` do not line up: {}", differences.join(", and "));
            file.warn(Error::new(message).note(
                "they are laid over each other cell by cell; align them first, as with QGIS's Align Rasters",
            ));
        }
    }
    Ok(())
}

fn size_advice(map: &Raster, [columns, rows]: [usize; 2]) -> &'static str {
    let surplus = [map.columns.checked_sub(columns), map.rows.checked_sub(rows)];
    let could_have_labels = map.georeference.is_none();
    match surplus {
        _ if [map.rows, map.columns] == [columns, rows] => {
            "a `size` is [width, height], which is columns and then rows: the reverse of an array's shape"
        }
        [Some(0..=1), Some(0..=1)] if could_have_labels => {
            "if its first row or column only labels the rest, give the layer `header: true` or `row_names: true`; check too that its rows do not end in a separator"
        }
        _ => "to take the file's size, leave out the world's `size`",
    }
}
