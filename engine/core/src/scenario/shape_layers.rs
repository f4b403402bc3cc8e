//! Burning shapes into the layers that start from a vector file.

use std::collections::HashMap;
use std::sync::Arc;

use super::Loader;
use super::shape_files::{self, ShapeFile};
use crate::base::{Error, Result, Value, words};
use crate::formats::raster::Raster;
use crate::formats::vector::Feature;
use crate::formats::yaml::At;
use crate::space::canvas_of;
use crate::world::{Blueprint, Layer};

/// The keys that only a raster or a table can use.
const FOREIGN_KEYS: [&str; 7] = ["header", "row_names", "band", "resample", "series", "every", "repeat"];

/// `at` is the scenario's `layers`.
pub fn burn_all(at: &At<'_>, blueprint: &mut Blueprint, loader: &mut Loader<'_>) -> Result<()> {
    for (index, (_, entry)) in at.entries()?.iter().enumerate() {
        if !shape_files::is_named_by(entry) {
            shape_files::refuse_keys(entry, &["field", "layer", "where"])?;
            continue;
        }
        if let Some(key) = FOREIGN_KEYS.iter().map(|key| entry.key(key)).find(At::is_present) {
            return Err(key.error(format!("`{}` does not go with a file of shapes", key.name)));
        }
        let file = ShapeFile::read(entry, blueprint, loader)?;
        let raster = burn(entry, &file, blueprint)?;
        warn_of_bounds(&file, &raster, &blueprint.layers[index]);
        blueprint.layers[index].grid = Some(Arc::new(raster.into()));
    }
    Ok(())
}

/// Where features overlap, the later wins.
fn burn(at: &At<'_>, file: &ShapeFile<'_>, blueprint: &Blueprint) -> Result<Raster> {
    let no_data = at.key("no_data").number()?;
    let marked = |value: f64| if Some(value) == no_data { f64::NAN } else { value };
    let outside = at.key("initial").number_that(|_| true, "a number, for the cells outside every shape")?;
    let values = Values::read(at, file)?;

    let canvas = canvas_of(&blueprint.geometry);
    let mut cells = vec![marked(outside.unwrap_or(0.0)); canvas.columns * canvas.rows];
    let mut has_burnt = false;
    for feature in &file.vector.features {
        let value = marked(values.of(feature, file)?);
        canvas.burn(&feature.shape, &mut |run| {
            cells[run].fill(value);
            has_burnt = true;
        });
    }
    if !has_burnt {
        file.warn(file.lies_elsewhere());
    }
    Ok(Raster { columns: canvas.columns, rows: canvas.rows, cells, ..Raster::default() })
}

fn warn_of_bounds(file: &ShapeFile<'_>, raster: &Raster, layer: &Layer) {
    let Some(&value) = raster.cells.iter().find(|&&value| value < layer.min || value > layer.max) else {
        return;
    };
    let [given, held] = [value, layer.bounded(value)].map(words::number);
    let warning =
        Error::new(format!("`{}` gives cells beyond the layer's bounds: {given} becomes {held}", file.name));
    file.warn(
        warning.note("change the layer's `min` or `max`; cells outside every shape start at `initial`, or 0"),
    );
}

/// How a feature gets its number.
struct Values {
    field: Option<usize>,
    /// Empty if there is none.
    legend: HashMap<String, f64>,
}

impl Values {
    fn read(at: &At<'_>, file: &ShapeFile<'_>) -> Result<Self> {
        let named = at.key("field");
        let field =
            named.label()?.map(|name| file.require_field(&name).map_err(|error| error.at(named.site())));
        if field.is_none() && at.key("legend").is_present() {
            return Err(at.key("legend").error("a `legend` of shapes needs the `field` that it is for"));
        }
        let class =
            |(name, entry): &(&str, At<'_>)| Ok(((*name).to_owned(), entry.number()?.unwrap_or(f64::NAN)));
        let legend = at.key("legend").entries()?.iter().map(class).collect::<Result<_>>()?;
        Ok(Self { field: field.transpose()?, legend })
    }

    /// An empty attribute is no data.
    fn of(&self, feature: &Feature, file: &ShapeFile<'_>) -> Result<f64> {
        let Some(field) = self.field else { return Ok(1.0) };
        let Some(value) = feature.value(field) else { return Ok(f64::NAN) };
        let number = match value {
            _ if !self.legend.is_empty() => self.legend.get(&value.to_string()).copied(),
            Value::Text(text) if text.trim().is_empty() => Some(f64::NAN),
            Value::Text(text) => text.trim().parse().ok(),
            _ => value.quantity(),
        };
        number.filter(|number: &f64| !number.is_infinite()).ok_or_else(|| {
            let name = &file.vector.fields[field];
            let found = format!(
                "feature {} of `{}` has {} for `{name}`",
                feature.number,
                file.name,
                value.described()
            );
            match self.legend.is_empty() {
                true => file
                    .error(format!("{found}, and a layer holds numbers"))
                    .note("give each class a number, as in legend: { oak: 1, pine: 2 }"),
                false => file.error(format!("{found}, which is not in the `legend`")),
            }
        })
    }
}
