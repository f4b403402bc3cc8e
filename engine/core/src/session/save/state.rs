//! A world to its saved form and back.
//!
//! A checksum proves no good intent, so reading checks all that the engine later takes for granted.

use std::collections::HashMap;
use std::sync::Arc;

use super::format as saved;
use crate::base::{AgentRef, Row, Value, Vec3};
use crate::schema::{FieldType, Layout};
use crate::space::Occupants;
use crate::world::{Agents, Blueprint, Header, World};

/// Whole numbers that Lua holds exactly, with room to count on.
const GREATEST_COUNT: u64 = 1 << 52;
/// The row of an agent that has gone. No table is so long.
const GONE: Row = i32::MAX as Row;

pub fn capture(world: &World) -> saved::State {
    let (blueprint, agents) = (&*world.blueprint, &world.agents);
    let agent = |&row: &Row| {
        let Header { position, velocity, born, generation, .. } = *agents.header(row);
        saved::Agent {
            id: agents.id(row),
            born: born as u64,
            generation,
            position: position.into(),
            velocity: velocity.into(),
        }
    };
    let species = blueprint.species.iter().enumerate().map(|(id, species)| {
        let rows = agents.members(id);
        let column = |field| rows.iter().map(|&row| to_saved(&agents.record(row).get(field))).collect();
        saved::Species {
            name: species.name.clone(),
            agents: rows.iter().map(agent).collect(),
            fields: species.layout.fields.iter().map(|field| (field.name.clone(), column(field))).collect(),
            deaths: world.deaths[id].iter().map(|(cause, count)| (cause.to_string(), *count)).collect(),
        }
    });
    let dormant = world.dormant.iter().map(|((species, field), values)| saved::Dormant {
        species: species.clone(),
        field: field.clone(),
        values: values.iter().map(|(id, value)| (*id, to_saved(value))).collect(),
    });
    let own_fields = blueprint.rules.layout.fields.iter();
    saved::State {
        tick: world.tick,
        seed: world.seed,
        next_id: agents.next_id(),
        agent_steps: world.agent_steps,
        species: species.collect(),
        layers: blueprint.layers.iter().map(|layer| layer.name.clone()).zip(world.layers.clone()).collect(),
        edits: world.settings.edits.iter().map(|(path, value)| (path.clone(), to_saved(value))).collect(),
        fields: own_fields.map(|field| (field.name.clone(), to_saved(&world.state().get(field)))).collect(),
        dormant: dormant.collect(),
    }
}

fn to_saved(value: &Value) -> saved::Value {
    let plain = |value: &Value| match value {
        Value::Number(number) => saved::Plain::Number(*number),
        Value::Boolean(truth) => saved::Plain::Boolean(*truth),
        Value::Text(text) => saved::Plain::Text(text.to_string()),
        Value::Vec(vector) => saved::Plain::Vec(vector.to_array()),
        Value::Agent(agent) => saved::Plain::Agent(agent.id),
        Value::Nil | Value::List(_) | Value::Map(_) => saved::Plain::Nil,
    };
    match value {
        Value::List(items) => saved::Value::List(items.iter().map(plain).collect()),
        Value::Map(entries) => {
            saved::Value::Map(entries.iter().map(|(key, value)| (plain(key), plain(value))).collect())
        }
        other => saved::Value::Plain(plain(other)),
    }
}

/// What is wrong with a saved world.
type Checked<T> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked<()> {
    holds.then_some(()).ok_or(otherwise)
}

pub fn restore(state: saved::State, blueprint: Arc<Blueprint>) -> Checked<World> {
    let counts = [state.tick, state.next_id, state.agent_steps];
    require(
        state.next_id > 0 && counts.iter().all(|&count| count < GREATEST_COUNT),
        "its counters are out of range",
    )?;
    let names = state.species.iter().map(|species| &species.name);
    require(
        names.eq(blueprint.species.iter().map(|species| &species.name)),
        "its species are not its scenario's",
    )?;
    let mut world = World::new(blueprint.clone(), state.seed);
    (world.tick, world.agent_steps) = (state.tick, state.agent_steps);
    let values = place_agents(&state, &mut world)?;

    for (id, species) in state.species.into_iter().enumerate() {
        let rows = world.agents.members(id).to_vec();
        values.fill(&mut world, Some(id), &rows, &blueprint.species[id].layout, species.fields)?;
        world.deaths[id] = species
            .deaths
            .into_iter()
            .map(|(cause, count)| (cause.into(), count.min(GREATEST_COUNT)))
            .collect();
    }
    let own_fields = state.fields.into_iter().map(|(name, value)| (name, vec![value])).collect();
    values.fill(&mut world, None, &[0], &blueprint.rules.layout, own_fields)?;
    require(state.layers.len() == blueprint.layers.len(), "its layers are not its scenario's")?;
    for (((name, cells), layer), into) in
        state.layers.into_iter().zip(&blueprint.layers).zip(&mut world.layers)
    {
        require(name == layer.name && cells.len() == into.len(), "its layers are not its scenario's")?;
        require(
            cells.iter().zip(&*into).all(|(saved, fresh)| saved.is_nan() == fresh.is_nan()),
            "a layer holds NaN",
        )?;
        *into = cells;
    }
    for (path, value) in state.edits {
        let set = Arc::make_mut(&mut world.settings).set(&blueprint, &path, values.read(value)?);
        require(set.is_ok(), "a setting does not fit its scenario")?;
    }
    for dormant in state.dormant {
        let kept = dormant.values.into_iter().map(|(id, value)| Ok((id, values.read(value)?)));
        world.dormant.insert((dormant.species, dormant.field), Arc::new(kept.collect::<Checked<_>>()?));
    }
    Ok(world)
}

fn place_agents(state: &saved::State, world: &mut World) -> Checked<Values> {
    let (mut headers, mut rows) = (Vec::new(), HashMap::new());
    for (species, saved) in (0..).zip(&state.species) {
        require(
            saved.agents.is_sorted_by(|a, b| a.id < b.id && a.born <= b.born),
            "its agents are out of order",
        )?;
        for agent in &saved.agents {
            let (row, position, velocity) =
                (headers.len() as Row, Vec3::from(agent.position), Vec3::from(agent.velocity));
            let is_unique = rows.insert(agent.id, row).is_none();
            require(
                is_unique && (1..state.next_id).contains(&agent.id) && agent.born <= state.tick,
                "an agent's id or age is impossible",
            )?;
            require(
                position.is_finite()
                    && velocity.is_finite()
                    && world.geometry().place(position) == Some(position),
                "an agent is outside the world",
            )?;
            let (id, born, generation) = (agent.id as f64, agent.born as f64, agent.generation);
            headers.push((row, Header { position, velocity, id, born, generation, species, alive: 1 }));
        }
    }
    world.set_agents(Agents::restored(
        &world.blueprint.species,
        headers.len(),
        state.next_id,
        headers.into_iter(),
    ));
    if let Some(capacity) = world.geometry().capacity {
        let mut cells = 0..world.geometry().lattice.cell_count() as u32;
        require(
            cells.all(|cell| world.occupant_count(cell) <= Some(capacity)),
            "a cell is over its capacity",
        )?;
    }
    Ok(Values { rows, next_id: state.next_id })
}

/// Reads values, and leads each reference to its agent's new row.
struct Values {
    rows: HashMap<u64, Row>,
    next_id: u64,
}

impl Values {
    fn fill(
        &self,
        world: &mut World,
        species: Option<usize>,
        rows: &[Row],
        layout: &Layout,
        columns: Vec<(String, Vec<saved::Value>)>,
    ) -> Checked<()> {
        require(layout.names().eq(columns.iter().map(|(name, _)| name)), "its fields are not its scripts'")?;
        for (field, (_, column)) in layout.fields.iter().zip(columns) {
            require(column.len() == rows.len(), "a field lacks values")?;
            for (&row, value) in rows.iter().zip(column) {
                let value = self.read(value)?;
                require(FieldType::of(&value) == field.kind, "a field holds the wrong type")?;
                world.record_of_mut(species, row).set(field, value);
            }
        }
        Ok(())
    }

    fn read(&self, value: saved::Value) -> Checked<Value> {
        let item = |plain| {
            self.plain(plain)
                .and_then(|item| require(item != Value::Nil, "a list or map has a hole").map(|()| item))
        };
        match value {
            saved::Value::Plain(plain) => self.plain(plain),
            saved::Value::List(items) => {
                Ok(Value::List(Arc::new(items.into_iter().map(item).collect::<Checked<_>>()?)))
            }
            saved::Value::Map(entries) => {
                let entries: Vec<_> = entries
                    .into_iter()
                    .map(|(key, value)| Ok((item(key)?, item(value)?)))
                    .collect::<Checked<_>>()?;
                let are_keys = entries
                    .iter()
                    .all(|(key, _)| matches!(key, Value::Number(_) | Value::Text(_) | Value::Agent(_)));
                require(
                    are_keys && entries.is_sorted_by(|a, b| a.0.key_order(&b.0).is_lt()),
                    "a map's keys are wrong",
                )?;
                Ok(Value::Map(Arc::new(entries)))
            }
        }
    }

    fn plain(&self, plain: saved::Plain) -> Checked<Value> {
        match plain {
            saved::Plain::Nil => Ok(Value::Nil),
            saved::Plain::Boolean(truth) => Ok(Value::Boolean(truth)),
            saved::Plain::Text(text) => Ok(Value::Text(text.into())),
            saved::Plain::Number(number) if !number.is_nan() => Ok(Value::Number(number)),
            saved::Plain::Vec(parts) if Vec3::from(parts).is_finite() => Ok(Value::Vec(parts.into())),
            saved::Plain::Agent(id) if (1..self.next_id).contains(&id) => {
                Ok(Value::Agent(AgentRef { id, row: self.rows.get(&id).copied().unwrap_or(GONE) }))
            }
            _ => Err("a value is impossible"),
        }
    }
}
