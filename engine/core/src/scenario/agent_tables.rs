//! A species' `file`, when it is a table: an agent for each row.

use super::{Loader, table_files};
use crate::base::{Error, Result, Value, Vec3, words};
use crate::formats::frame::{ColumnType, Frame, ReadOptions, TypedColumn};
use crate::formats::yaml::At;
use crate::schema::{Draw, FieldType, Species};
use crate::space::{Geometry, SpaceKind};
use crate::world::{Blueprint, GREATEST_AGE, Single, Target};

const AXES: [&str; 3] = ["x", "y", "z"];
/// What other programs call a place's first column.
const OTHER_AXES: [&str; 5] = ["lon", "long", "longitude", "easting", "xcor"];

/// `entry` is the species, and `tables` is the scenario's key.
pub fn read(
    entry: &At<'_>,
    tables: &At<'_>,
    species: &Species,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Vec<Single>> {
    let named = &entry.key("file");
    let (frame, sites) =
        table_files::read(named, &options(named, tables, species)?, loader, &blueprint.limits)?;
    let limit = blueprint.limits.agents;
    if frame.rows as u64 > limit {
        let error =
            named.error(format!("this has more rows than the limit of {} agents", words::grouped(limit)));
        return Err(error.over_limit("agents", limit));
    }
    let axes = axes(named, &frame, &blueprint.geometry)?;
    let is_field =
        |column: &&TypedColumn| column.name == "age" || species.layout.field(&column.name).is_some();
    let fields: Vec<&TypedColumn> = frame.columns.iter().filter(is_field).collect();
    warn_of_near_misses(named, &frame, species);

    let single = |row| {
        let filled = fields.iter().filter(|column| !column.cells.get(row).is_nan());
        let values = filled.map(|column| start(species, &column.name, column.value(row)));
        Ok(Single {
            at: place_of_row(&axes, row, blueprint)?,
            genome: Vec::new(),
            values: values.collect::<Result<_>>()?,
        })
    };
    (0..frame.rows).map(|row| single(row).map_err(|error: Error| error.at(sites.site(row)))).collect()
}

/// Those of an entry of `tables` with the same file. A field of text takes its column as it was typed.
fn options(named: &At<'_>, tables: &At<'_>, species: &Species) -> Result<ReadOptions> {
    let file = named.text()?;
    let listed = tables.entries()?.into_iter().find(|(_, table)| table.key("file").text().ok() == Some(file));
    let mut options = listed.map_or(Ok(ReadOptions::default()), |(_, table)| table_files::options(&table))?;
    let of_text = species.layout.fields.iter().filter(|field| field.kind == FieldType::Text);
    options.text.extend(of_text.map(|field| field.name.clone()));
    Ok(options)
}

/// The columns of a place: none, or x, y and perhaps z.
fn axes<'a>(named: &At<'_>, frame: &'a Frame, geometry: &Geometry) -> Result<Vec<&'a TypedColumn>> {
    if geometry.kind == SpaceKind::None {
        return Ok(Vec::new());
    }
    let called = |name: &&str| frame.columns.iter().find(|column| column.name.eq_ignore_ascii_case(name));
    let axes: Vec<&TypedColumn> = AXES[..geometry.dimensions()].iter().map_while(called).collect();
    if axes.len() < 2 && AXES[..2].iter().any(|axis| called(axis).is_some()) {
        return Err(named.error(format!("`{}` has only one of the columns `x` and `y`", frame.file)));
    }
    if let Some(column) = axes.iter().find(|column| column.kind != ColumnType::Number) {
        return Err(
            named.error(format!("the column `{}` of `{}` does not hold numbers", column.name, frame.file))
        );
    }
    if let Some(other) = OTHER_AXES.iter().find_map(called).filter(|_| axes.is_empty()) {
        let message = format!("these agents are placed at random, and not by `{}`", other.name);
        named.warn(Error::new(message).note("a place is in the columns `x` and `y`"));
    }
    Ok(axes)
}

/// None if the row leaves it to chance.
fn place_of_row(axes: &[&TypedColumn], row: usize, blueprint: &Blueprint) -> Result<Option<Vec3>> {
    let mut parts = [0.0; 3];
    parts.iter_mut().zip(axes).for_each(|(part, axis)| *part = axis.cells.get(row));
    match parts.map(f64::is_nan) {
        _ if axes.is_empty() => Ok(None),
        [true, true, _] => Ok(None),
        [false, false, false] => place(Vec3::from_array(parts), blueprint).map(Some),
        _ => Err(Error::new("this row has only a part of its place")
            .note("with no `x` and no `y`, it is placed at random")),
    }
}

/// Where a row's `x`, `y` and `z` are in the world.
fn place(written: Vec3, blueprint: &Blueprint) -> Result<Vec3> {
    super::places::within(written, &blueprint.geometry)
}

fn start(species: &Species, name: &str, value: Value) -> Result<(Target, Draw)> {
    let Some(index) = species.layout.position(name) else {
        return match value.number() {
            Some(age) if (0.0..=GREATEST_AGE).contains(&age) => Ok((Target::Age, Draw::Fixed(value))),
            _ => Err(Error::new(format!("`age` must be from 0 to 10^15 ticks, not {}", value.described()))),
        };
    };
    if let Some(gene) = species.architecture.diploid_gene(index) {
        return Ok((Target::Field(gene.alleles), gene.accept(Draw::Fixed(value))?));
    }
    let field = &species.layout.fields[index];
    let value = match (field.kind, value) {
        (FieldType::Boolean, Value::Number(bit @ (0.0 | 1.0))) => Value::Boolean(bit == 1.0),
        (_, value) => value,
    };
    Ok((Target::Field(index), field.accept(Draw::Fixed(value))?))
}

/// A column that is no field is passed over, which is a slip if it is nearly the name of one that has no column.
fn warn_of_near_misses(named: &At<'_>, frame: &Frame, species: &Species) {
    let unfilled: Vec<&str> = species.layout.names().filter(|name| frame.position(name).is_none()).collect();
    for column in frame.columns.iter().filter(|column| species.layout.field(&column.name).is_none()) {
        let is_near = |field: &&&str| {
            field.eq_ignore_ascii_case(&column.name)
                || column.name.len() > 4 && words::closest(&column.name, &[field]).is_some()
        };
        if let Some(field) = unfilled.iter().find(is_near) {
            let message =
                format!("the column `{}` is no field of `{}`, and is left out", column.name, species.name);
            named.warn(Error::new(message).with_hint(format!("did you mean `{field}`?")));
        }
    }
}
