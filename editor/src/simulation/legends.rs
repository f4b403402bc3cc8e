//! A legend for a colour function that declares none: the field that its colours go with.

use std::collections::{BTreeMap, HashSet};

use faunarium::model::{Color, Field, FieldType};
use faunarium::{Session, Value, text};

use crate::context::Legend;
use crate::gpu::RenderFrame;

const SAMPLE_SIZE: usize = 300;
const MAX_ENTRIES: usize = 8;
const SCALE_STEPS: usize = 24;

/// One for each species.
pub fn legends(session: &Session, frame: &RenderFrame) -> Vec<Option<Legend>> {
    let legend = |id: usize| {
        let species = &frame.model.species[id];
        if !species.look.has_color_function || !species.look.legend.is_empty() || frame.color_key.is_some() {
            return None;
        }
        let sprites = &frame.scene.sprites[frame.range_of(id)];
        let sample = sprites.iter().step_by(sprites.len().div_ceil(SAMPLE_SIZE).max(1));
        let sample: Vec<_> =
            sample.filter_map(|sprite| Some((session.agent(sprite.id)?, sprite.color))).collect();

        let is_plain =
            |field: &&Field| matches!(field.kind, FieldType::Number | FieldType::Boolean | FieldType::Text);
        let of_fields = species.fields.iter().filter(is_plain).map(|field| {
            let values = sample.iter().filter_map(|(agent, color)| Some((agent.value(&field.name)?, *color)));
            (field.label.as_str(), values.collect::<Vec<_>>())
        });
        let ages = sample.iter().map(|(agent, color)| (Value::Number(agent.age() as f64), *color));
        let found = of_fields.chain([("age", ages.collect())]).filter_map(|(field, values)| {
            // Of two fields that both fit, the one with fewer values is less likely to fit by chance.
            let kinds = values.iter().map(|(value, _)| value.to_string()).collect::<HashSet<_>>().len();
            Some((kinds, explain(field, values)?))
        });
        found.min_by_key(|&(kinds, _)| kinds).map(|(_, legend)| legend)
    };
    (0..frame.model.species.len()).map(legend).collect()
}

/// None unless each value has one colour, and each colour one stretch of the numbers.
fn explain(field: &str, values: Vec<(Value, Color)>) -> Option<Legend> {
    let mut by_value: BTreeMap<String, Color> = BTreeMap::new();
    let is_function =
        values.iter().all(|(value, color)| *by_value.entry(value.to_string()).or_insert(*color) == *color);
    let colors = by_value.values().collect::<HashSet<_>>().len();
    if !is_function || colors < 2 {
        return None;
    }
    let numbers = values
        .iter()
        .map(|(value, color)| if let Value::Number(number) = value { Some((*number, *color)) } else { None });
    let Some(mut numbers) = numbers.collect::<Option<Vec<_>>>() else {
        let entries = by_value.into_iter().map(|(value, color)| (format!("{field}: {value}"), color));
        return (entries.len() <= MAX_ENTRIES).then(|| Legend::Entries(entries.collect()));
    };

    numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
    let stretches: Vec<&[(f64, Color)]> = numbers.chunk_by(|a, b| a.1 == b.1).collect();
    if stretches.len() > colors {
        return None;
    } else if colors <= MAX_ENTRIES {
        let entry = |stretch: &[(f64, Color)]| {
            let [low, high] = [0, stretch.len() - 1].map(|end| text::rounded(stretch[end].0));
            (
                if low == high { format!("{field}: {low}") } else { format!("{field}: {low} to {high}") },
                stretch[0].1,
            )
        };
        return Some(Legend::Entries(stretches.into_iter().map(entry).collect()));
    }

    // With many colours, any number that differs for each would fit. Only on the right one do they change smoothly.
    let gap = |a: Color, b: Color| (0..3).map(|part| usize::from(a[part].abs_diff(b[part]))).sum::<usize>();
    let path = |order: &[(f64, Color)]| order.windows(2).map(|pair| gap(pair[0].1, pair[1].1)).sum::<usize>();
    let (lower, upper) = numbers.split_at(numbers.len() / 2);
    let jumps: usize = lower.iter().zip(upper).map(|(a, b)| gap(a.1, b.1)).sum();
    let [low, high] = [0, numbers.len() - 1].map(|end| numbers[end].0);
    let color_at = |step: usize| {
        let value = low + (high - low) * step as f64 / (SCALE_STEPS - 1) as f64;
        numbers[numbers.partition_point(|known| known.0 < value).min(numbers.len() - 1)].1
    };
    let colors = (0..SCALE_STEPS).map(color_at).collect();
    (path(&numbers) < jumps).then(|| Legend::Scale { field: field.to_owned(), colors, low, high })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn legend_of(color: &str) -> Option<Legend> {
        let script = format!(
            "return species {{ state = {{ aim = 0, mass = 0, mood = 'calm' }}, look = {{ color = function(me) return {color} end }},
               init = function(me) me.aim, me.mass, me.mood = math.random(), me.id, me.id % 3 == 0 and 'cross' or 'calm' end }}"
        );
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("ant.lua"), script).unwrap();
        std::fs::write(folder.path().join("scenario.yaml"), "seed: 1\nspecies: { ant: { count: 60 } }")
            .unwrap();
        let mut session = Session::open(folder.path(), &Default::default()).unwrap();
        let frame = RenderFrame::of(&mut session, None, None);
        legends(&session, &frame).remove(0)
    }

    #[test]
    fn the_field_that_colours_go_with_is_found() {
        let entries = |color| match legend_of(color) {
            Some(Legend::Entries(entries)) => entries,
            _ => Vec::new(),
        };
        let (red, blue) = ([255, 0, 0], [0, 0, 255]);
        assert_eq!(
            entries("me.mood == 'calm' and 'blue' or 'red'"),
            [("mood: calm".into(), blue), ("mood: cross".into(), red)]
        );
        assert_eq!(
            entries("me.mass > 20 and 'red' or 'blue'"),
            [("mass: 1 to 20".into(), blue), ("mass: 21 to 60".into(), red)]
        );
        assert!(
            matches!(legend_of("me.mass / 60"), Some(Legend::Scale { field, low: 1.0, high: 60.0, .. }) if field == "mass")
        );
        assert!(legend_of("me.id % 2 == 0 and 'red' or 'blue'").is_none());
    }
}
