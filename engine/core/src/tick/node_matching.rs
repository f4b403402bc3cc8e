//! Finding the agent that each node of a network's file stands for.

use std::collections::HashMap;

use crate::base::{Error, Result, Row, Value, Vec3, words};
use crate::formats::graph::Datum;
use crate::schema::{Field, FieldType};
use crate::space::{Occupants, SpaceKind};
use crate::world::{NetworkFile, World};

/// For each node, one of `members`, which is then given the node's values.
///
/// Nodes go by a field that holds their names, or else by number, or else in the file's order.
pub fn agents_for_nodes(world: &mut World, members: &[Row], file: &NetworkFile) -> Result<Vec<Row>> {
    let rows = match naming_field(world, members, file) {
        Some(key) => by_name(world, members, file, &key)?,
        None => {
            let rows = by_number(world, members, file).map_or_else(|| in_order(members, file), Ok)?;
            for (node, (&row, name)) in rows.iter().zip(&file.graph.nodes).enumerate() {
                let datum = Datum { text: name.clone(), number: name.parse().ok() };
                give(world, row, file.key.as_deref().unwrap_or("name"), &datum)
                    .map_err(|error| at(error, file, node))?;
            }
            rows
        }
    };
    for (name, values) in &file.graph.node_data {
        for (node, datum) in values {
            give(world, rows[*node], name, datum).map_err(|error| at(error, file, *node))?;
        }
    }
    move_to_places(world, &rows, file);
    Ok(rows)
}

fn at(error: Error, file: &NetworkFile, node: usize) -> Error {
    error.at(file.source.line(file.graph.node_lines[node]))
}

fn name_of(world: &World, row: Row, key: &str) -> Option<String> {
    let field = world.blueprint.species[world.agents.species(row)].layout.field(key)?;
    Some(world.agents.record(row).get(field).to_string())
}

/// The `key`, or else a text field, in which the members differ and one has a node's name.
fn naming_field(world: &World, members: &[Row], file: &NetworkFile) -> Option<String> {
    let names = |key: &str| members.iter().filter_map(|&row| name_of(world, row, key)).collect::<Vec<_>>();
    let differ = |names: &[String]| names.iter().any(|name| *name != names[0]);
    if let Some(key) = &file.key {
        return differ(&names(key)).then(|| key.clone());
    }
    let fields = &world.blueprint.species[world.agents.species(*members.first()?)].layout.fields;
    let names_nodes = |field: &&Field| {
        let names = names(&field.name);
        differ(&names) && names.iter().any(|name| file.graph.nodes.contains(name))
    };
    fields
        .iter()
        .filter(|field| field.kind == FieldType::Text)
        .find(names_nodes)
        .map(|field| field.name.clone())
}

fn by_name(world: &World, members: &[Row], file: &NetworkFile, key: &str) -> Result<Vec<Row>> {
    let mut holders = HashMap::<String, Vec<Row>>::new();
    for &row in members {
        name_of(world, row, key).into_iter().for_each(|name| holders.entry(name).or_default().push(row));
    }
    let holder = |(node, name): (usize, &String)| {
        let error = match holders.get(name).map(Vec::as_slice) {
            Some(&[only]) => return Ok(only),
            Some(several) => Error::new(format!("{} agents have `{name}` as their `{key}`", several.len())),
            None => Error::new(format!("no agent has `{name}` as its `{key}`"))
                .suggest(name, members.iter().filter_map(|&row| name_of(world, row, key))),
        };
        Err(at(error, file, node))
    };
    file.graph.nodes.iter().enumerate().map(holder).collect()
}

/// As ids, or else as places among the members, from 0 or from 1.
fn by_number(world: &World, members: &[Row], file: &NetworkFile) -> Option<Vec<Row>> {
    let number = |name: &String| name.parse().ok().filter(|number: &usize| number.to_string() == *name);
    let numbers: Vec<usize> = file.graph.nodes.iter().map(number).collect::<Option<_>>()?;
    let with_id = |&id: &usize| {
        members
            .binary_search_by_key(&(id as u64), |&row| world.agents.id(row))
            .ok()
            .map(|place| members[place])
    };
    let first = usize::from(!numbers.contains(&0));
    let by_place = || numbers.iter().map(|number| members.get(number - first).copied()).collect();
    numbers.iter().map(with_id).collect::<Option<_>>().or_else(by_place)
}

fn in_order(members: &[Row], file: &NetworkFile) -> Result<Vec<Row>> {
    let nodes = file.graph.nodes.len();
    members.get(..nodes).map(<[Row]>::to_vec).ok_or_else(|| {
        let (nodes, agents) =
            (words::counted(nodes as u64, "node"), words::counted(members.len() as u64, "agent"));
        Error::new(format!("`{}` has {nodes}, and the network is among {agents}", file.source.name))
            .note("leave out the species' `count`, and it gets an agent for each node")
    })
}

/// Sets a field, if the agent has one of that name that a file can fill.
fn give(world: &mut World, row: Row, name: &str, datum: &Datum) -> Result<()> {
    let field = world.blueprint.species[world.agents.species(row)].layout.field(name);
    let is_plain =
        |field: &&Field| matches!(field.kind, FieldType::Number | FieldType::Boolean | FieldType::Text);
    if let Some(field) = field.filter(is_plain) {
        let value = value_for(field, datum)?;
        world.agents.record_mut(row).set(field, value);
        world.express(row);
    }
    Ok(())
}

/// What a file's value is as a field's.
pub fn value_for(field: &Field, datum: &Datum) -> Result<Value> {
    let value = match (field.kind, datum.number, datum.truth()) {
        (FieldType::Number, Some(number), _) => Value::Number(number),
        (FieldType::Boolean, _, Some(truth)) => Value::Boolean(truth),
        (FieldType::Boolean, Some(bit @ (0.0 | 1.0)), _) => Value::Boolean(bit == 1.0),
        _ => Value::Text(datum.text.as_str().into()),
    };
    field.accept(crate::schema::Draw::Fixed(value.clone())).map(|_| value)
}

/// Nodes that have an `x` and a `y` go there, if all of those lie in the world.
fn move_to_places(world: &mut World, rows: &[Row], file: &NetworkFile) {
    let mut places = vec![Vec3::NAN.with_z(0.0); rows.len()];
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        for (node, datum) in file.graph.node_data.get(name).into_iter().flatten() {
            places[*node][axis] = datum.number.unwrap_or(f64::NAN);
        }
    }
    let geometry = *world.geometry();
    let is_inside = |place: &Vec3| place.is_finite() && geometry.place(*place) == Some(*place);
    if geometry.kind != SpaceKind::None && places.iter().all(is_inside) {
        for (&row, place) in rows.iter().zip(places) {
            world
                .room_for(world.agents.species(row), place)
                .into_iter()
                .for_each(|place| world.relocate(row, place));
        }
    }
}
