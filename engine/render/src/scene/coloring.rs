//! Colouring agents by one of their fields.

use super::Scene;
use super::sprites::PALETTE;
use crate::base::{Error, Result, Value};
use crate::query::Reader;
use crate::schema::{Color, FieldType, USUAL_SCALE, on_scale};
use crate::space::{Occupants, SearchResult};
use crate::world::World;

/// For those who lack the field.
const GREY: Color = [120, 126, 134];

/// What the colours mean.
#[derive(Clone, Debug, PartialEq)]
pub enum ColorKey {
    /// From the first colour of [`USUAL_SCALE`] to its last.
    Scale { low: f64, high: f64 },
    /// The first few values in order. The rest are grey.
    Values(Vec<(String, Color)>),
}

impl Scene {
    /// Numbers go on a scale, vecs by their length, lists of numbers by their mean, and the rest by value.
    pub(crate) fn color_by(&mut self, world: &World, name: &str) -> Result<ColorKey> {
        let catalog = &world.blueprint.catalog;
        let anyone = &catalog.kinds[catalog.anyone()];
        let found = catalog.attributes.get_full(name).filter(|_| !["distance", "offset"].contains(&name));
        let found =
            found.and_then(|(index, _, attribute)| Some((index, attribute.accessor(Some(anyone)).kind()?)));
        let (attribute, kind) = found.ok_or_else(|| {
            let fields = world.blueprint.species.iter().flat_map(|species| species.layout.names());
            Error::new(format!("no species has a field `{name}` to colour by"))
                .suggest(name, fields.chain(["age", "generation", "species", "vel"]))
        })?;
        let reader = Reader::new(world, attribute, Some(anyone));
        let results = (0..self.species.len())
            .flat_map(|species| world.agents.living(species))
            .map(|index| SearchResult { index, ..SearchResult::default() });
        let (key, colors) = match kind {
            FieldType::Text | FieldType::Ref => {
                by_value(results.map(|result| reader.other(&result).map(|value| value.to_string())).collect())
            }
            FieldType::Boolean => by_value(
                results
                    .map(|result| {
                        Some(reader.number(&result)).filter(|n| !n.is_nan()).map(|n| (n != 0.0).to_string())
                    })
                    .collect(),
            ),
            FieldType::Number => on_a_scale(results.map(|result| reader.number(&result)).collect()),
            _ => on_a_scale(
                results
                    .map(|result| reader.other(&result).map_or(f64::NAN, |value| magnitude(&value)))
                    .collect(),
            ),
        };
        self.sprites.iter_mut().zip(colors).for_each(|(sprite, color)| sprite.color = color);
        self.figures.iter_mut().for_each(|figure| figure.tint = true);
        Ok(key)
    }
}

fn magnitude(value: &Value) -> f64 {
    match value {
        Value::Vec(vector) => vector.length(),
        Value::List(items) => {
            items.iter().map(|item| item.quantity().unwrap_or(f64::NAN)).sum::<f64>() / items.len() as f64
        }
        Value::Map(entries) => entries.len() as f64,
        _ => f64::NAN,
    }
}

fn on_a_scale(numbers: Vec<f64>) -> (ColorKey, Vec<Color>) {
    let finite = || numbers.iter().copied().filter(|number| number.is_finite());
    let (low, high) = (finite().reduce(f64::min).unwrap_or(0.0), finite().reduce(f64::max).unwrap_or(0.0));
    let share = |number: f64| if high > low { (number - low) / (high - low) } else { 0.5 };
    let color = |&number: &f64| if number.is_nan() { GREY } else { on_scale(&USUAL_SCALE, share(number)) };
    (ColorKey::Scale { low, high }, numbers.iter().map(color).collect())
}

fn by_value(texts: Vec<Option<String>>) -> (ColorKey, Vec<Color>) {
    let distinct: std::collections::BTreeSet<&String> = texts.iter().flatten().collect();
    let key: Vec<(String, Color)> = distinct.into_iter().cloned().zip(PALETTE).collect();
    let color = |text: &Option<String>| {
        key.iter().find(|(known, _)| Some(known) == text.as_ref()).map_or(GREY, |known| known.1)
    };
    let colors = texts.iter().map(color).collect();
    (ColorKey::Values(key), colors)
}
