//! Commands on a whole layer or many agents. Each is done in full or not at all.

use serde::{Deserialize, Serialize};

use super::edits::{edit, row_of, spawn};
use crate::base::{Error, Result, Row, Value, words};
use crate::scenario::{parse_field_value, species_named};
use crate::schema::FieldType;
use crate::script::Scripts;
use crate::space::Occupants;
use crate::world::{Paint, World};

/// What [`Command::SetColumn`](crate::Command) sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ColumnValues {
    /// Numbers, or the ids of agents.
    Numbers(Vec<f64>),
    /// True or false.
    Truths(Vec<bool>),
    /// Anything, each as in a scenario.
    Written(Vec<String>),
}

impl ColumnValues {
    fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Truths(truths) => truths.len(),
            Self::Written(texts) => texts.len(),
        }
    }

    fn get(&self, index: usize, world: &World) -> Result<Value> {
        match self {
            Self::Numbers(numbers) if numbers[index].is_nan() => Err(Error::new("a field cannot hold NaN")),
            Self::Numbers(numbers) => Ok(Value::Number(numbers[index])),
            Self::Truths(truths) => Ok(Value::Boolean(truths[index])),
            Self::Written(texts) => parse_field_value(&texts[index], &world.blueprint.limits),
        }
    }
}

pub fn set_layer(world: &mut World, name: &str, values: &[f64]) -> Result<()> {
    let blueprint = world.blueprint.clone();
    let layer = blueprint.layer_named(name).ok_or_else(|| blueprint.no_attribute(name, None))?;
    let cells = &world.layers[layer];
    if values.len() != cells.len() {
        return Err(wrong_count(name, cells.len(), "cell", values.len()));
    }
    if let Some(cell) = (0..cells.len()).find(|&cell| !values[cell].is_finite() && !cells[cell].is_nan()) {
        let at = world.geometry().lattice.coordinates(cell as u32);
        let value = if values[cell].is_nan() { "NaN" } else { "an endless number" };
        return Err(Error::new(format!(
            "`{name}` cannot hold {value}, which is given for x = {}, y = {}",
            at.x, at.y
        )));
    }
    for (cell, &value) in (0..).zip(values) {
        world.paint(Paint { layer, cell, value: blueprint.layers[layer].bounded(value) });
    }
    Ok(())
}

pub fn set_column(world: &mut World, species: &str, field: &str, values: &ColumnValues) -> Result<()> {
    let rows: Vec<Row> = world.agents.living(species_named(species, &world.blueprint)?).collect();
    if values.count() != rows.len() {
        return Err(wrong_count(species, rows.len(), "agent", values.count()));
    }
    in_full_or_not_at_all(world, |world| {
        for (index, &row) in rows.iter().enumerate() {
            let outcome = values.get(index, world).and_then(|value| edit_column(world, row, field, value));
            let id = world.agents.id(row);
            outcome.map_err(|error| {
                error.note(format!("that is `{field}` for {species} #{id}, at index {index}"))
            })?;
        }
        Ok(())
    })
}

/// As `edit`, where `x` is a part of `pos`, and `vel.x` of `vel`.
fn edit_column(world: &mut World, row: Row, field: &str, value: Value) -> Result<()> {
    let (whole, part) = field.strip_prefix("vel.").map_or(("pos", field), |part| ("vel", part));
    let Some(axis) =
        ["x", "y", "z"][..world.geometry().dimensions().max(2)].iter().position(|&axis| axis == part)
    else {
        return edit(world, row, field, value);
    };
    let header = world.agents.header(row);
    let mut vector = if whole == "pos" { header.position } else { header.velocity };
    vector[axis] = FieldType::Number.accept(field, value)?.number().unwrap_or_default();
    edit(world, row, whole, Value::Vec(vector))
}

pub fn spawn_many(
    world: &mut World,
    scripts: &mut Scripts,
    species: &str,
    count: u64,
    at: Option<[f64; 3]>,
    fields: &[(String, String)],
) -> Result<Option<u64>> {
    species_named(species, &world.blueprint)?;
    let limits = world.blueprint.limits;
    if count > limits.agents {
        let message = format!("{} would be too many", words::counted(count, "agent"));
        return Err(Error::new(message).over_limit("agents", limits.agents));
    }
    let values =
        fields.iter().map(|(_, text)| parse_field_value(text, &limits)).collect::<Result<Vec<_>>>()?;

    in_full_or_not_at_all(world, |world| {
        let mut first = None;
        for _ in 0..count {
            let id = spawn(world, scripts, species, None, at)?;
            first.get_or_insert(id);
            // Its `init` may have ended it.
            let Ok(row) = row_of(world, id) else { continue };
            for ((field, _), value) in fields.iter().zip(&values) {
                edit_column(world, row, field, value.clone())?;
            }
        }
        Ok(first)
    })
}

fn in_full_or_not_at_all<T>(world: &mut World, work: impl FnOnce(&mut World) -> Result<T>) -> Result<T> {
    let before = world.clone();
    work(world).inspect_err(|_| *world = before)
}

fn wrong_count(owner: &str, wanted: usize, noun: &str, given: usize) -> Error {
    let [wanted, given] = [words::counted(wanted as u64, noun), words::grouped(given as u64)];
    Error::new(format!("`{owner}` has {wanted}, so it needs as many values, not {given}"))
}
