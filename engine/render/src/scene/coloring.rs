//! Colouring agents by one of their fields.

use faunarium_base::{Error, Result};
use faunarium_core::model::Color;
use faunarium_core::state::Column;
use faunarium_core::{Session, Value};

use super::Scene;
use crate::color::{PALETTE, USUAL_SCALE, on_scale};

/// For those who lack the field.
const GREY: Color = [120, 126, 134];

/// What the colours mean.
#[derive(Clone, Debug, PartialEq)]
pub enum ColorKey {
    /// From the first colour of [`USUAL_SCALE`] to its last.
    Scale {
        /// The least value.
        low: f64,
        /// The greatest.
        high: f64,
    },
    /// The first few values in order. The rest are grey.
    Values(Vec<(String, Color)>),
}

impl Scene {
    /// Colours the agents by a field. The scene must be of the session as it is now.
    ///
    /// Numbers go on a scale, vecs by their length, lists of numbers by their mean, and the rest by value.
    pub fn color_by(&mut self, session: &Session, field: &str) -> Result<ColorKey> {
        let state = session.state();
        let columns: Vec<_> =
            self.species.iter().map(|species| state.column(&species.name, field).ok()).collect();
        if columns.iter().all(Option::is_none) {
            let model = session.model();
            let fields =
                model.species.iter().flat_map(|species| &species.fields).map(|field| field.name.as_str());
            return Err(Error::new(format!("no species has a field `{field}` to colour by"))
                .suggest(field, fields.chain(["age", "generation", "species", "vel"])));
        }
        let values_of = |(column, species): (Option<Column>, &super::SpeciesLook)| {
            column.map_or_else(|| vec![Value::Nil; species.count], Column::into_values)
        };
        let values: Vec<Value> = columns.into_iter().zip(&self.species).flat_map(values_of).collect();

        let is_category =
            |value: &Value| matches!(value, Value::Text(_) | Value::Agent(_) | Value::Boolean(_));
        let (key, colors) = if values.iter().any(is_category) {
            by_value(values.iter().map(|value| is_category(value).then(|| value.to_string())).collect())
        } else {
            on_a_scale(values.iter().map(magnitude).collect())
        };
        for (sprite, color) in self.sprites.iter_mut().zip(colors) {
            sprite.color = color;
        }
        self.figures.iter_mut().for_each(|figure| figure.tint = true);
        Ok(key)
    }
}

fn magnitude(value: &Value) -> f64 {
    match value {
        Value::Number(number) => *number,
        Value::Vec(vector) => glam::DVec3::from(*vector).length(),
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
