//! The section of the living agents, species by species.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::value::{Value, require_fields};
use super::{GREATEST_COUNT, WorldSection};
use crate::base::{Row, SpeciesId, Vec3};
use crate::schema::Field;
use crate::session::save::archive::{Checked, Section, require};
use crate::space::Occupants;
use crate::world::{self, Header, World};

#[derive(Serialize, Deserialize)]
pub struct Agents(Vec<Species>);

#[derive(Serialize, Deserialize)]
struct Species {
    name: String,
    /// In order of id.
    agents: Vec<Agent>,
    /// Each with a value for each agent.
    fields: Vec<(String, Vec<Value>)>,
    deaths: Vec<(String, u64)>,
}

#[derive(Serialize, Deserialize)]
struct Agent {
    id: u64,
    /// Before tick 0, it counts back from 2^64.
    born: u64,
    generation: u32,
    position: [f64; 3],
    velocity: [f64; 3],
}

impl Section for Agents {
    const NAME: &str = "agents";
}

impl WorldSection for Agents {
    fn capture(world: &World) -> Self {
        Self((0..world.blueprint.species.len()).map(|id| Species::capture(world, id)).collect())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let declared = world.blueprint.species.iter().map(|species| &species.name);
        require(
            declared.eq(self.0.iter().map(|species| &species.name)),
            "its species are not its scenario's",
        )?;
        // Everyone is placed first, since a field may refer to anyone.
        self.place(world)?;
        self.0.into_iter().enumerate().try_for_each(|(id, species)| species.fill(world, id))
    }
}

impl Agents {
    fn place(&self, world: &mut World) -> Checked<()> {
        let mut headers = Vec::new();
        let mut ids = HashSet::new();
        for (number, species) in (0..).zip(&self.0) {
            let is_in_order = species.agents.is_sorted_by(|a, b| a.id < b.id);
            require(is_in_order, "its agents are out of order")?;
            for agent in &species.agents {
                require(ids.insert(agent.id), "two agents have one id")?;
                headers.push(agent.header(number, world)?);
            }
        }
        let next_id = world.agents.next_id();
        let agents =
            world::Agents::restored(&world.blueprint.species, headers.len(), next_id, (0..).zip(headers));
        world.set_agents(agents);

        let Some(capacity) = world.geometry().capacity else { return Ok(()) };
        let mut cells = 0..world.geometry().lattice.cell_count() as u32;
        require(cells.all(|cell| world.occupant_count(cell) <= Some(capacity)), "a cell is over its capacity")
    }
}

impl Species {
    fn capture(world: &World, id: SpeciesId) -> Self {
        let species = &world.blueprint.species[id];
        let rows = world.agents.members(id);
        let column = |field: &Field| {
            let values = rows.iter().map(|&row| Value::capture(&world.agents.record(row).get(field)));
            (field.name.clone(), values.collect())
        };
        Self {
            name: species.name.clone(),
            agents: rows.iter().map(|&row| Agent::capture(world, row)).collect(),
            fields: species.layout.fields.iter().map(column).collect(),
            deaths: world.deaths[id].iter().map(|(cause, count)| (cause.to_string(), *count)).collect(),
        }
    }

    fn fill(self, world: &mut World, id: SpeciesId) -> Checked<()> {
        let blueprint = world.blueprint.clone();
        let layout = &blueprint.species[id].layout;
        require_fields(layout, &self.fields)?;

        let rows = world.agents.members(id).to_vec();
        for (field, (_, column)) in layout.fields.iter().zip(self.fields) {
            require(column.len() == rows.len(), "a field lacks values")?;
            for (&row, value) in rows.iter().zip(column) {
                let value = value.restore_for(field, &world.agents)?;
                world.agents.record_mut(row).set(field, value);
            }
        }
        let deaths = self.deaths.into_iter().map(|(cause, count)| (cause.into(), count.min(GREATEST_COUNT)));
        world.deaths[id] = deaths.collect();
        Ok(())
    }
}

impl Agent {
    fn capture(world: &World, row: Row) -> Self {
        let header = world.agents.header(row);
        Self {
            id: world.agents.id(row),
            born: header.born as i64 as u64,
            generation: header.generation,
            position: header.position.into(),
            velocity: header.velocity.into(),
        }
    }

    fn header(&self, species: u16, world: &World) -> Checked<Header> {
        let born = self.born as i64 as f64;
        let is_possible = (1..world.agents.next_id()).contains(&self.id)
            && (-world::GREATEST_AGE..=world.tick as f64).contains(&born);
        require(is_possible, "an agent's id or age is impossible")?;

        let position = Vec3::from(self.position);
        let velocity = Vec3::from(self.velocity);
        let is_inside = position.is_finite() && world.geometry().place(position) == Some(position);
        require(is_inside && velocity.is_finite(), "an agent is outside the world")?;
        Ok(Header {
            position,
            velocity,
            id: self.id as f64,
            born,
            generation: self.generation,
            species,
            alive: 1,
        })
    }
}
