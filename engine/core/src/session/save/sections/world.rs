//! The sections of what belongs to the world as a whole.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::value::{Value, require_fields};
use super::{GREATEST_COUNT, WorldSection};
use crate::schema::Field;
use crate::session::save::archive::{Checked, Section, require};
use crate::world::{Agents, World};

#[derive(Serialize, Deserialize)]
pub struct Clock {
    tick: u64,
    seed: u64,
    next_id: u64,
    agent_steps: u64,
}

impl Section for Clock {
    const NAME: &str = "clock";
}

impl WorldSection for Clock {
    fn capture(world: &World) -> Self {
        Self {
            tick: world.tick,
            seed: world.seed,
            next_id: world.agents.next_id(),
            agent_steps: world.agent_steps,
        }
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let greatest = self.tick.max(self.next_id).max(self.agent_steps);
        require(self.next_id > 0 && greatest < GREATEST_COUNT, "its counters are out of range")?;
        world.tick = self.tick;
        world.seed = self.seed;
        world.agent_steps = self.agent_steps;
        world.set_agents(Agents::restored(&world.blueprint.species, 0, self.next_id, std::iter::empty()));
        Ok(())
    }
}

/// The seed of the landscape. With none, it is the clock's.
#[derive(Serialize, Deserialize)]
pub struct Terrain(Option<u64>);

impl Section for Terrain {
    const NAME: &str = "terrain";

    fn absent() -> Option<Self> {
        Some(Self(None))
    }
}

impl WorldSection for Terrain {
    fn capture(world: &World) -> Self {
        Self(Some(world.terrain_seed))
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        world.terrain_seed = self.0.unwrap_or(world.seed);
        Ok(())
    }
}

/// Why the run had ended, if it had.
#[derive(Serialize, Deserialize)]
pub struct Stopped(Option<String>);

impl Section for Stopped {
    const NAME: &str = "stopped";

    fn absent() -> Option<Self> {
        Some(Self(None))
    }
}

impl WorldSection for Stopped {
    fn capture(world: &World) -> Self {
        Self(world.stopped.clone())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        world.stopped = self.0;
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct Layers(Vec<(String, Vec<f64>)>);

impl Section for Layers {
    const NAME: &str = "layers";
}

impl WorldSection for Layers {
    fn capture(world: &World) -> Self {
        let names = world.blueprint.layers.iter().map(|layer| layer.name.clone());
        Self(names.zip(world.layers.clone()).collect())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        const FOREIGN: &str = "its layers are not its scenario's";
        let declared = world.blueprint.layers.iter().map(|layer| &layer.name);
        require(declared.eq(self.0.iter().map(|(name, _)| name)), FOREIGN)?;
        for ((_, saved), cells) in self.0.into_iter().zip(&mut world.layers) {
            require(saved.len() == cells.len(), FOREIGN)?;
            // Only the scenario's own map can leave a cell with no data.
            let same_gaps = saved.iter().zip(&*cells).all(|(saved, fresh)| saved.is_nan() == fresh.is_nan());
            require(same_gaps, "a layer holds NaN")?;
            *cells = saved;
        }
        Ok(())
    }
}

/// The parameters that were set since the start, by path.
#[derive(Serialize, Deserialize)]
pub struct Settings(Vec<(String, Value)>);

impl Section for Settings {
    const NAME: &str = "settings";
}

impl WorldSection for Settings {
    fn capture(world: &World) -> Self {
        Self(world.settings.edits.iter().map(|(path, value)| (path.clone(), Value::capture(value))).collect())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        for (path, value) in self.0 {
            let value = value.restore(&world.agents)?;
            let outcome = Arc::make_mut(&mut world.settings).set(&world.blueprint, &path, value);
            require(outcome.is_ok(), "a setting does not fit its scenario")?;
        }
        Ok(())
    }
}

/// The fields of `world.state`.
#[derive(Serialize, Deserialize)]
pub struct State(Vec<(String, Value)>);

impl Section for State {
    const NAME: &str = "state";
}

impl WorldSection for State {
    fn capture(world: &World) -> Self {
        let entry = |field: &Field| (field.name.clone(), Value::capture(&world.state().get(field)));
        Self(world.blueprint.rules.layout.fields.iter().map(entry).collect())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let blueprint = world.blueprint.clone();
        require_fields(&blueprint.rules.layout, &self.0)?;
        for (field, (_, value)) in blueprint.rules.layout.fields.iter().zip(self.0) {
            let value = value.restore_for(field, &world.agents)?;
            world.state_mut().set(field, value);
        }
        Ok(())
    }
}

/// The values of fields that a reload removed, which return if the field does.
#[derive(Serialize, Deserialize)]
pub struct Dormant(Vec<DormantField>);

#[derive(Serialize, Deserialize)]
struct DormantField {
    species: String,
    field: String,
    /// By id.
    values: Vec<(u64, Value)>,
}

impl Section for Dormant {
    const NAME: &str = "dormant";
}

impl WorldSection for Dormant {
    fn capture(world: &World) -> Self {
        let fields = world.dormant.iter().map(|((species, field), values)| DormantField {
            species: species.clone(),
            field: field.clone(),
            values: values.iter().map(|(id, value)| (*id, Value::capture(value))).collect(),
        });
        Self(fields.collect())
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        for DormantField { species, field, values } in self.0 {
            let values = values.into_iter().map(|(id, value)| Ok((id, value.restore(&world.agents)?)));
            world.dormant.insert((species, field), Arc::new(values.collect::<Checked<_>>()?));
        }
        Ok(())
    }
}
