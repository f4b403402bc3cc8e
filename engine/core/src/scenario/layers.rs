//! Reading `layers`.

use super::{function, looks, spec, starts};
use crate::base::{Error, Result, Value, words};
use crate::formats::yaml::At;
use crate::schema::{Draw, FieldType, RulesDeclaration};
use crate::space::SpaceKind;
use crate::world::{Blueprint, Coloring, Layer, MOST_LAYERS, MapSeries, Paint, Rates};

/// What a cell or a group of cells already answers to.
const RESERVED: [&str; 8] = ["", "id", "pos", "x", "y", "z", "distance", "offset"];

/// Their maps come later, from `layer_files`.
pub fn resolve(spec: &spec::Scenario, at: &At<'_>, rules: &RulesDeclaration) -> Result<Vec<Layer>> {
    if spec.layers.iter().flatten().count() > MOST_LAYERS {
        return Err(at.error(format!("a scenario can have at most {MOST_LAYERS} layers")));
    }
    let nothing = spec::Layer::default();
    spec.layers
        .iter()
        .flatten()
        .map(|(name, spec)| resolve_one(spec.as_ref().unwrap_or(&nothing), &at.key(name), rules))
        .collect()
}

/// The layer that a key such as `density` names.
pub fn named(at: &At<'_>, blueprint: &Blueprint) -> Result<Option<usize>> {
    let Some(name) = at.text()? else { return Ok(None) };
    if blueprint.geometry.kind == SpaceKind::None {
        return Err(at.error(format!("`{}` is only for a world with a space", at.name)));
    }
    blueprint.layer_named(name).map(Some).ok_or_else(|| {
        at.error(format!("there is no layer `{name}`"))
            .suggest(name, blueprint.layers.iter().map(|layer| &layer.name))
    })
}

fn resolve_one(spec: &spec::Layer, at: &At<'_>, rules: &RulesDeclaration) -> Result<Layer> {
    if RESERVED.contains(&at.name) {
        return Err(Error::new(format!("a layer cannot be called `{}`", at.name))
            .at(at.key_site())
            .with_hint("every cell has one already"));
    }
    let min = spec.min.unwrap_or(f64::NEG_INFINITY);
    let max = at.key("max").number_that(|max| max >= min, "no less than `min`")?.unwrap_or(f64::INFINITY);
    let share = |key| at.key(key).number_that(|share| (0.0..=1.0).contains(&share), "a share from 0 to 1");
    let initial = match at.key("initial") {
        given if given.is_present() => {
            let draw = starts::draw(&given.called(at.name), FieldType::Number, 2, [min, max])?;
            // Lowering `max` alone should not be an error, so only the type is checked.
            draw.checked("initial", FieldType::Number, &|_| Ok(())).map_err(|error| given.locate(error))?
        }
        _ => Draw::Fixed(Value::Number(0.0)),
    };
    Ok(Layer {
        name: at.name.to_owned(),
        initial,
        grid: None,
        series: MapSeries::default(),
        min,
        max,
        rates: Rates {
            regrow: at.key("regrow").number()?.unwrap_or(0.0),
            decay: share("decay")?.unwrap_or(0.0),
            diffuse: share("diffuse")?.unwrap_or(0.0),
        },
        rule: function(&at.key("rule"), rules)?,
        timing: spec.when.unwrap_or_default(),
        coloring: coloring(&at.key("colors"))?,
        visible: spec.visible.unwrap_or(true),
    })
}

/// The cells that each layer's `values` gives.
pub fn values(at: &At<'_>, blueprint: &Blueprint) -> Result<Vec<Paint>> {
    let (columns, rows) =
        (blueprint.geometry.lattice.columns as usize, blueprint.geometry.lattice.rows as usize);
    let mut paint = Vec::new();
    for (layer, declared) in blueprint.layers.iter().enumerate() {
        let given = at.key(&declared.name).key("values");
        if given.is_present() && given.one_or_many().len() != rows {
            return Err(given.wrong(&format!("{rows} rows, as the world has")));
        }
        let mut has_warned = false;
        for (y, row) in given.one_or_many().iter().enumerate() {
            let numbers =
                row.numbers(columns, columns, &format!("rows of {columns} numbers, as the world has"))?;
            if let Some(&value) =
                numbers.iter().find(|&&value| declared.bounded(value) != value && !has_warned)
            {
                let (given, held) = (words::number(value), words::number(declared.bounded(value)));
                row.warn(Error::new(format!(
                    "{given} is beyond the bounds of `{}`, and becomes {held}",
                    declared.name
                )));
                has_warned = true;
            }
            let cells = (y as u32 * columns as u32..).zip(numbers);
            paint.extend(cells.map(|(cell, value)| Paint { layer, cell, value: declared.bounded(value) }));
        }
    }
    Ok(paint)
}

fn coloring(at: &At<'_>) -> Result<Coloring> {
    let color = |at: &At<'_>| looks::rgba(at).map(Option::unwrap_or_default);
    if !at.is_map() {
        return match &at.one_or_many()[..] {
            [] => Ok(Coloring::Usual),
            [_] => Err(at.wrong("two or more colours, from the lowest value to the highest")),
            several => several.iter().map(color).collect::<Result<_>>().map(Coloring::Even),
        };
    }
    let stop = |(value, entry): &(&str, At<'_>)| match value.parse::<f64>() {
        Ok(value) if value.is_finite() => Ok((value, color(entry)?)),
        _ => Err(Error::new(format!("`{value}` is not a value of the layer"))
            .at(entry.key_site())
            .note("write numbers with their colours, as in { 0: white, 20: green }")),
    };
    let mut stops = at.entries()?.iter().map(stop).collect::<Result<Vec<_>>>()?;
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(if stops.is_empty() { Coloring::Usual } else { Coloring::Stops(stops) })
}
