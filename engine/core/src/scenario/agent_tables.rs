//! A species' `file`, when it is a table: an agent for each row.

use super::row_places::{self, Place, RowPlaces};
use super::{Loader, table_files};
use crate::base::{Error, Limits, Result, Value, Vec3, words};
use crate::formats::frame::{ColumnType, Frame, ReadOptions, RowSites, TypedColumn};
use crate::formats::yaml::At;
use crate::schema::{Draw, FieldType, Species};
use crate::world::{Blueprint, GREATEST_AGE, Single, Target};

const VELOCITY: [&str; 3] = ["vel.x", "vel.y", "vel.z"];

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
        table_files::read(named, &options(entry, tables, species)?, loader, &blueprint.limits)?;
    let rows = own_rows(named, &frame, species, blueprint)?;
    let places = RowPlaces::find(entry, &frame, &sites, blueprint)?;
    let fields = field_columns(&frame, species);
    let velocity = VELOCITY.map(|name| frame.position(name).map(|column| &frame.columns[column]));
    warn_of_near_misses(named, &frame, species);

    let (mut singles, mut unplaced, mut outside) = (Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let locate = |error: Error| error.at(sites.site(row));
        let at = match places.as_ref().map(|places| places.of(row)).transpose().map_err(locate)? {
            Some(Place::At(place)) => Some(place),
            Some(Place::Outside) => {
                outside.push(row);
                continue;
            }
            Some(Place::Unknown) | None => None,
        };
        unplaced.extend(at.is_none().then_some(row));

        let filled = fields.iter().filter(|column| !column.cells.get(row).is_nan());
        let values = filled.map(|column| start(species, &column.name, column.value(row), &blueprint.limits));
        let mut values: Vec<_> = values.collect::<Result<_>>().map_err(locate)?;
        values.extend(velocity_start(velocity, row, blueprint.geometry.dimensions()));
        singles.push(Single { at, values, ..Single::default() });
    }

    if let Some(places) = places.filter(RowPlaces::are_on_earth) {
        if let Some(&first) = outside.first().filter(|_| singles.len() == unplaced.len()) {
            return Err(places.lies_elsewhere(first).at(sites.site(first)));
        }
        warn_of_rows(named, &sites, &outside, "this row is outside the world, and is left out");
        warn_of_rows(named, &sites, &unplaced, "this row has no coordinates, and is placed at random");
    }
    Ok(singles)
}

/// Those of an entry of `tables` with the same file. Only the columns that are used as numbers or truths get a
/// type, so that a flaw in any other does no harm.
fn options(entry: &At<'_>, tables: &At<'_>, species: &Species) -> Result<ReadOptions> {
    let file = entry.key("file").text()?;
    let listed = tables.entries()?.into_iter().find(|(_, table)| table.key("file").text().ok() == Some(file));
    let options = listed.map_or(Ok(ReadOptions::default()), |(_, table)| table_files::options(&table))?;

    let fields = species.layout.fields.iter();
    let fields = fields.filter(|field| matches!(field.kind, FieldType::Number | FieldType::Boolean));
    let built_in = row_places::headings().chain(VELOCITY).chain(["age"]).map(str::to_owned);
    let typed = fields
        .map(|field| field.name.clone())
        .chain(built_in)
        .chain(table_files::names(&entry.key("coordinates"))?)
        .collect();
    Ok(ReadOptions { typed: Some(typed), ..options })
}

/// All, unless a column `species` names any of the scenario's, as in what `--agents` writes.
fn own_rows(named: &At<'_>, frame: &Frame, species: &Species, blueprint: &Blueprint) -> Result<Vec<usize>> {
    let column = frame.position("species").map(|column| &frame.columns[column]);
    let column =
        column.filter(|column| column.texts.iter().any(|name| blueprint.species_named(name).is_some()));
    let own = column.and_then(|column| column.cell_of_text(&species.name));
    let is_own = |&row: &usize| column.is_none_or(|column| Some(column.cells.get(row)) == own);
    let rows: Vec<usize> = (0..frame.rows).filter(is_own).collect();

    let limit = blueprint.limits.agents;
    if rows.len() as u64 > limit {
        let message = format!("this has more rows than the limit of {} agents", words::grouped(limit));
        return Err(named.error(message).over_limit("agents", limit));
    }
    let is_misspelt = |name: &&str| *name != species.name && name.eq_ignore_ascii_case(&species.name);
    if let Some(name) = column.and_then(|column| column.texts.iter().find(is_misspelt)) {
        let warning =
            Error::new(format!("the rows of `{}` whose `species` is `{name}` are left out", frame.file));
        named.warn(warning.with_hint(format!("did you mean `{}`?", species.name)));
    }
    if column.is_some() && rows.is_empty() {
        named.warn(Error::new(format!("no row of `{}` has the `species` `{}`", frame.file, species.name)));
    }
    Ok(rows)
}

/// An id of another run refers to nobody here, and alleles say more than the value that they express.
fn field_columns<'a>(frame: &'a Frame, species: &Species) -> Vec<&'a TypedColumn> {
    let is_used = |column: &&TypedColumn| {
        let Some(index) = species.layout.position(&column.name) else { return column.name == "age" };
        let gene = species.architecture.diploid_gene(index).filter(|gene| gene.alleles != index);
        let has_alleles =
            gene.is_some_and(|gene| frame.position(&species.layout.fields[gene.alleles].name).is_some());
        species.layout.fields[index].kind != FieldType::Ref && !has_alleles
    };
    frame.columns.iter().filter(is_used).collect()
}

fn start(species: &Species, name: &str, value: Value, limits: &Limits) -> Result<(Target, Draw)> {
    let Some(index) = species.layout.position(name) else {
        return match value.number() {
            Some(age) if (0.0..=GREATEST_AGE).contains(&age) => Ok((Target::Age, Draw::Fixed(value))),
            _ => Err(Error::new(format!("`age` must be from 0 to 10^15 ticks, not {}", value.described()))),
        };
    };
    let field = &species.layout.fields[index];
    let value = Draw::Fixed(converted(value, field.kind, limits));
    Ok(match species.architecture.diploid_gene(index) {
        Some(gene) => (Target::Field(gene.alleles), gene.accept(value)?),
        None => (Target::Field(index), field.accept(value)?),
    })
}

/// A truth may be 0 or 1, and a vec, a list or a map is JSON. Anything else is left for the field to refuse.
fn converted(value: Value, kind: FieldType, limits: &Limits) -> Value {
    let parsed = |text: &str| super::parse_field_value(text, limits).ok();
    let converted = match (kind, &value) {
        (FieldType::Boolean, Value::Number(bit @ (0.0 | 1.0))) => Some(Value::Boolean(*bit == 1.0)),
        (FieldType::Vec, Value::Text(text)) => parsed(text).and_then(vector),
        (FieldType::List | FieldType::Map, Value::Text(text)) => parsed(text),
        _ => None,
    };
    converted.unwrap_or(value)
}

fn vector(list: Value) -> Option<Value> {
    let Value::List(parts) = list else { return None };
    match parts.iter().map(Value::number).collect::<Option<Vec<f64>>>()?[..] {
        [x, y] => Some(Value::Vec(Vec3::new(x, y, 0.0))),
        [x, y, z] => Some(Value::Vec(Vec3::new(x, y, z))),
        _ => None,
    }
}

fn velocity_start(
    columns: [Option<&TypedColumn>; 3],
    row: usize,
    dimensions: usize,
) -> Option<(Target, Draw)> {
    let part = |axis: usize| {
        let column = columns[axis].filter(|column| column.kind == ColumnType::Number && axis < dimensions);
        column.map(|column| column.cells.get(row)).filter(|part| part.is_finite())
    };
    let velocity = Vec3::new(part(0)?, part(1)?, part(2).unwrap_or(0.0));
    Some((Target::Velocity, Draw::Fixed(Value::Vec(velocity))))
}

fn warn_of_rows(named: &At<'_>, sites: &RowSites, rows: &[usize], message: &str) {
    let Some(&first) = rows.first() else { return };
    let warning = Error::new(message).at(sites.site(first));
    named.warn(match rows.len() {
        1 => warning,
        count => warning.note(format!("the same goes for {} in all", words::counted(count as u64, "row"))),
    });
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
