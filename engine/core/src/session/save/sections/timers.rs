//! The section of the timers that are waiting.

use serde::{Deserialize, Serialize};

use super::value::Value;
use super::{GREATEST_COUNT, WorldSection};
use crate::base::AgentRef;
use crate::session::save::archive::{Checked, Fault, Section, require};
use crate::world::{self, RULES, World};

#[derive(Default, Serialize, Deserialize)]
pub struct Timers {
    set_count: u64,
    waiting: Vec<Timer>,
}

#[derive(Serialize, Deserialize)]
struct Timer {
    serial: u64,
    time: f64,
    /// An agent's id, or 0 for the rules.
    owner: u64,
    method: String,
    value: Value,
}

impl Section for Timers {
    const NAME: &str = "timers";

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

impl WorldSection for Timers {
    fn capture(world: &World) -> Self {
        let waiting = world.timers.iter().map(|(serial, timer)| Timer {
            serial,
            time: timer.time,
            owner: timer.owner.id,
            method: timer.method.to_string(),
            value: Value::capture(&timer.value),
        });
        Self { set_count: world.timers.set_count, waiting: waiting.collect() }
    }

    fn restore(self, world: &mut World) -> Checked<()> {
        const IMPOSSIBLE: &str = "a timer is impossible";
        require(self.set_count < GREATEST_COUNT, IMPOSSIBLE)?;
        world.timers.set_count = self.set_count;
        for Timer { serial, time, owner, method, value } in self.waiting {
            let owner = match owner {
                0 => RULES,
                id => AgentRef { id, row: world.agents.find(id).ok_or(Fault::Damaged(IMPOSSIBLE))? },
            };
            require(serial <= self.set_count && time.is_finite() && time.is_sign_positive(), IMPOSSIBLE)?;
            let timer =
                world::Timer { time, owner, method: method.into(), value: value.restore(&world.agents)? };
            require(world.timers.insert(serial, timer), IMPOSSIBLE)?;
        }
        Ok(())
    }
}
