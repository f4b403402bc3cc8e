//! What format 2 adds after format 1's contents: the keys, the log and the lineage.
//!
//! These types go by position, as those of `format.rs` do. Nothing in them may change.

use serde::{Deserialize, Serialize};

use crate::genetics::{Life, Lineage};
use crate::schema::Keys;
use crate::world::{EventLog, Keyboard, LogEntry, World};

/// The default stands for a file of format 1.
#[derive(Default, Serialize, Deserialize)]
pub struct Annals {
    keys_down: u64,
    keys_pressed: u64,
    awaits_key: bool,
    /// Each entry's tick, text and agents.
    log: Vec<(u64, String, [u64; 2])>,
    logged: u64,
    lineage: Option<SavedLineage>,
}

#[derive(Serialize, Deserialize)]
struct SavedLineage {
    lives: Vec<SavedLife>,
    names: Vec<String>,
    after_pruning: u32,
    forgotten: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedLife {
    id: u64,
    parents: [u64; 2],
    born: u64,
    death: Option<(u64, u16)>,
    generation: u32,
    offspring: u32,
    species: u16,
}

macro_rules! converted {
    ($life:expr, $from:ident => $to:ident) => {{
        let $from { id, parents, born, death, generation, offspring, species } = $life;
        $to { id, parents, born, death, generation, offspring, species }
    }};
}

/// Far more than any run counts to, with room to count on.
const GREATEST_COUNT: u64 = 1 << 52;

impl Annals {
    pub fn capture(world: &World) -> Self {
        let lineage = world.lineage.as_ref().map(|lineage| SavedLineage {
            lives: lineage.lives.iter().map(|&life| converted!(life, Life => SavedLife)).collect(),
            names: lineage.names.iter().map(ToString::to_string).collect(),
            after_pruning: lineage.after_pruning as u32,
            forgotten: lineage.forgotten,
        });
        Self {
            keys_down: world.keyboard.down.0,
            keys_pressed: world.keyboard.pressed.0,
            awaits_key: world.keyboard.is_awaited,
            log: world
                .event_log
                .entries
                .iter()
                .map(|entry| (entry.tick, entry.text.to_string(), entry.agents))
                .collect(),
            logged: world.event_log.written,
            lineage,
        }
    }

    pub fn restore(self, world: &mut World) -> Result<(), &'static str> {
        let (down, pressed) = (Keys(self.keys_down), Keys(self.keys_pressed));
        world.keyboard = Keyboard { down, pressed, is_awaited: self.awaits_key };
        let entry = |(tick, text, agents): (u64, String, _)| LogEntry {
            tick,
            text: crate::base::words::printable(&text).into(),
            agents,
        };
        world.event_log = EventLog {
            entries: self.log.into_iter().map(entry).collect(),
            written: self.logged.min(GREATEST_COUNT),
        };
        let mut lineage = None;
        if let Some(saved) = self.lineage {
            let is_possible = |life: &SavedLife| {
                (1..world.agents.next_id()).contains(&life.id)
                    && life.parents.iter().all(|&parent| parent < life.id)
            };
            if !(saved.lives.is_sorted_by(|a, b| a.id < b.id) && saved.lives.iter().all(is_possible)) {
                return Err("its lineage does not hold together");
            }
            let lineage = lineage.insert(Lineage::default());
            lineage.lives = saved.lives.into_iter().map(|life| converted!(life, SavedLife => Life)).collect();
            lineage.names = saved.names.into_iter().map(Into::into).collect();
            (lineage.after_pruning, lineage.forgotten) =
                (saved.after_pruning as usize, saved.forgotten.min(GREATEST_COUNT));
        }
        world.continue_lineage(lineage);
        Ok(())
    }
}
