//! The sections of the player's keys, the event log and the lineage. Format 1 has none of them.

use serde::{Deserialize, Serialize};

use super::{GREATEST_COUNT, WorldSection};
use crate::base::words;
use crate::session::save::archive::{Checked, Section, require};
use crate::world::{EventLog, Keyboard, LogEntry, World};
use crate::{genetics, schema};

#[derive(Default, Serialize, Deserialize)]
pub struct Keys {
    down: u64,
    pressed: u64,
    is_awaited: bool,
}

impl Section for Keys {
    const NAME: &str = "keys";

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WorldSection for Keys {
    fn capture(world: &World) -> Self {
        let Keyboard { down, pressed, is_awaited } = world.keyboard;
        Self { down: down.0, pressed: pressed.0, is_awaited }
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let Self { down, pressed, is_awaited } = self;
        world.keyboard = Keyboard { down: schema::Keys(down), pressed: schema::Keys(pressed), is_awaited };
        Ok(())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Log {
    /// Each entry's tick, text and agents.
    entries: Vec<(u64, String, [u64; 2])>,
    written: u64,
}

impl Section for Log {
    const NAME: &str = "log";

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WorldSection for Log {
    fn capture(world: &World) -> Self {
        let entry = |entry: &LogEntry| (entry.tick, entry.text.to_string(), entry.agents);
        Self {
            entries: world.event_log.entries.iter().map(entry).collect(),
            written: world.event_log.written,
        }
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let entry = |(tick, text, agents): (u64, String, _)| LogEntry {
            tick,
            text: words::printable(&text).into(),
            agents,
        };
        world.event_log = EventLog {
            entries: self.entries.into_iter().map(entry).collect(),
            written: self.written.min(GREATEST_COUNT),
        };
        Ok(())
    }
}

/// Empty if the run kept none.
#[derive(Default, Serialize, Deserialize)]
pub struct Lineage(Option<Lives>);

#[derive(Serialize, Deserialize)]
struct Lives {
    lives: Vec<Life>,
    names: Vec<String>,
    after_pruning: u32,
    forgotten: u64,
}

#[derive(Serialize, Deserialize)]
struct Life {
    id: u64,
    parents: [u64; 2],
    born: u64,
    death: Option<(u64, u16)>,
    generation: u32,
    offspring: u32,
    species: u16,
}

impl Section for Lineage {
    const NAME: &str = "lineage";

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WorldSection for Lineage {
    fn capture(world: &World) -> Self {
        Self(world.lineage.as_ref().map(|lineage| Lives {
            lives: lineage.lives.iter().map(Life::capture).collect(),
            names: lineage.names.iter().map(ToString::to_string).collect(),
            after_pruning: lineage.after_pruning as u32,
            forgotten: lineage.forgotten,
        }))
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        let lineage = self.0.map(|lives| lives.restore(world.agents.next_id())).transpose()?;
        world.continue_lineage(lineage);
        Ok(())
    }
}

impl Lives {
    fn restore(self, next_id: u64) -> Checked<genetics::Lineage> {
        let is_possible = |life: &Life| {
            (1..next_id).contains(&life.id) && life.parents.iter().all(|&parent| parent < life.id)
        };
        let is_in_order = self.lives.is_sorted_by(|a, b| a.id < b.id);
        require(is_in_order && self.lives.iter().all(is_possible), "its lineage does not hold together")?;

        let mut lineage = genetics::Lineage::default();
        lineage.lives = self.lives.into_iter().map(Life::restore).collect();
        lineage.names = self.names.into_iter().map(Into::into).collect();
        lineage.after_pruning = self.after_pruning as usize;
        lineage.forgotten = self.forgotten.min(GREATEST_COUNT);
        Ok(lineage)
    }
}

impl Life {
    fn capture(
        &genetics::Life { id, parents, born, death, generation, offspring, species }: &genetics::Life,
    ) -> Self {
        Self { id, parents, born, death, generation, offspring, species }
    }

    fn restore(self) -> genetics::Life {
        let Self { id, parents, born, death, generation, offspring, species } = self;
        genetics::Life { id, parents, born, death, generation, offspring, species }
    }
}
