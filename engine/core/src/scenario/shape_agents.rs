//! Agents that start from a vector file: one for each feature, with its attributes as fields.

use super::Loader;
use super::shape_files::{self, ShapeFile};
use crate::base::{Result, SpeciesId, Value, Vec3, words};
use crate::formats::vector::{Feature, Point};
use crate::formats::yaml::At;
use crate::schema::{Draw, FieldType, Role, Species};
use crate::space::{Edges, Geometry};
use crate::world::{Blueprint, Single, Target};

/// `at` is the species. It gives none unless its `file` holds shapes.
pub fn read(
    at: &At<'_>,
    species: SpeciesId,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Vec<Single>> {
    if !shape_files::is_named_by(at) {
        return shape_files::refuse_keys(at, &["layer", "where"]).map(|()| Vec::new());
    }
    let file = ShapeFile::read(at, blueprint, loader)?;
    let limit = blueprint.limits.agents;
    if file.vector.features.len() as u64 > limit {
        let message = format!("`{}` has more than the limit of {} agents", file.name, words::grouped(limit));
        return Err(file.error(message).over_limit("agents", limit));
    }

    let species = &blueprint.species[species];
    let pairs = paired_fields(species, &file);
    let mut singles = Vec::new();
    let mut shapeless = Vec::new();
    let mut outside = Vec::new();
    for feature in &file.vector.features {
        match feature.shape.middle().map(|middle| place(middle, &blueprint.geometry)) {
            None => shapeless.push(feature.number),
            Some(None) => outside.push(feature.number),
            Some(at) => {
                singles.push(Single {
                    at,
                    values: values(feature, &pairs, species, &file)?,
                    ..Single::default()
                });
            }
        }
    }

    if singles.is_empty() {
        file.warn(file.lies_elsewhere());
    } else {
        file.warn_of_left_out(&shapeless, "has no shape");
        file.warn_of_left_out(&outside, "is outside the world");
    }
    Ok(singles)
}

/// Each field that the species declares and the file has, with its number in each.
fn paired_fields(species: &Species, file: &ShapeFile<'_>) -> Vec<(usize, usize)> {
    let fields = species.layout.fields.iter().enumerate();
    let stored =
        fields.filter(|(_, field)| field.gene.as_ref().is_none_or(|gene| gene.role != Role::Expressed));
    stored.filter_map(|(index, field)| Some((index, file.field(&field.name)?))).collect()
}

/// A point beyond an edge is elsewhere on the earth, even if that edge wraps.
fn place(point: Point, geometry: &Geometry) -> Option<Vec3> {
    let point = Vec3::new(point[0], point[1], 0.0) * geometry.cell_size;
    let within = point.clamp(Vec3::ZERO, geometry.size);
    let place = Vec3::select(geometry.axes.map(|edges| edges == Edges::Open).into(), point, within);
    if place.distance(point) > 1e-8 * geometry.cell_size {
        return None;
    }
    if geometry.is_board() {
        return Some(place.floor().min(geometry.size - 1.0).with_z(0.0));
    }
    // The far edge itself would wrap to the near one.
    let last = geometry.period().map(f64::next_down).max(Vec3::ZERO);
    Some(place.min(last))
}

fn values(
    feature: &Feature,
    pairs: &[(usize, usize)],
    species: &Species,
    file: &ShapeFile<'_>,
) -> Result<Vec<(Target, Draw)>> {
    let mut values = Vec::new();
    for &(index, attribute) in pairs {
        let field = &species.layout.fields[index];
        let Some(value) = feature.value(attribute).and_then(|value| converted(value, field.kind)) else {
            continue;
        };
        let draw = field.accept(Draw::Fixed(value)).map_err(|error| {
            let refusal =
                file.error(format!("in feature {} of `{}`, {}", feature.number, file.name, error.message()));
            error
                .notes()
                .iter()
                .map(String::as_str)
                .chain(error.hint())
                .fold(refusal, |refusal, note| refusal.note(note))
        })?;
        values.push((Target::Field(index), draw));
    }
    Ok(values)
}

/// Formats differ in their types: a shapefile may keep a truth as 1, and a number as text. None leaves the
/// field as it starts.
fn converted(value: &Value, kind: FieldType) -> Option<Value> {
    let converted = match (kind, value) {
        (FieldType::Ref, _) => return None,
        (FieldType::Number | FieldType::Boolean, Value::Text(text)) if text.trim().is_empty() => return None,
        (FieldType::Number, Value::Text(text)) => {
            text.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Number)
        }
        (FieldType::Number, _) => value.quantity().map(Value::Number),
        (FieldType::Boolean, Value::Number(number @ (0.0 | 1.0))) => Some(Value::Boolean(*number == 1.0)),
        (FieldType::Boolean, Value::Text(text)) => text.to_lowercase().parse().ok().map(Value::Boolean),
        (FieldType::Text, _) => Some(Value::Text(value.to_string().into())),
        (FieldType::Vec, Value::List(parts)) => vector(parts),
        // What nests more deeply than a field may is refused as text is.
        (FieldType::List | FieldType::Map, _) if !is_shallow(value) => {
            Some(Value::Text(value.to_string().into()))
        }
        _ => None,
    };
    Some(converted.unwrap_or_else(|| value.clone()))
}

fn vector(parts: &[Value]) -> Option<Value> {
    match parts.iter().map(Value::number).collect::<Option<Vec<f64>>>()?[..] {
        [x, y] => Some(Value::Vec(Vec3::new(x, y, 0.0))),
        [x, y, z] => Some(Value::Vec(Vec3::new(x, y, z))),
        _ => None,
    }
}

/// Whether it holds only plain values, and records of those.
fn is_shallow(value: &Value) -> bool {
    let is_plain = |value: &Value| matches!(value, Value::Number(_) | Value::Boolean(_) | Value::Text(_));
    let is_item = |item: &Value| match item {
        Value::Map(record) => record.iter().all(|(_, value)| is_plain(value)),
        _ => is_plain(item),
    };
    match value {
        Value::List(items) => items.iter().all(is_item),
        Value::Map(entries) => entries.iter().all(|(_, item)| is_item(item)),
        _ => true,
    }
}
