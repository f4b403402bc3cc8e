//! `faunarium trace`

use std::path::PathBuf;

use clap::Args;
use faunarium_base::{Error, Result, words};

use super::{ModelFlags, say, tell};
use crate::Session;

/// Mebibytes of checkpoints, with which the search for a field's last change need not start over.
const HISTORY: usize = 256;

#[derive(Args)]
pub struct Arguments {
    /// A scenario or a saved run
    scenario: PathBuf,
    /// The agent's id
    #[arg(long, value_name = "ID", value_parser = clap::value_parser!(u64).range(1..))]
    agent: u64,
    /// The tick, as `world.tick` and errors give it [default: 0, or a saved run's]
    #[arg(long, value_name = "T")]
    tick: Option<u64>,
    /// Trace the tick before that in which this field last changed. `alive` finds a death.
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    #[command(flatten)]
    model: ModelFlags,
}

pub fn trace(arguments: &Arguments) -> Result<()> {
    let options = arguments.model.options().history(HISTORY).on_print(|_| {});
    let mut session = Session::open(&arguments.scenario, &options)?;
    if arguments.model.seed.is_none()
        && session.model().seed.is_none()
        && !Session::is_save(&arguments.scenario)
    {
        tell(&format!("No seed was given, so this is a new run: repeat it with --seed {}.", session.seed()));
    }
    let (agent, mut tick) = (arguments.agent, arguments.tick.unwrap_or(session.tick()));
    session.scrub(tick)?;
    while session.tick() < tick {
        session.step()?;
    }
    if let Some(field) = &arguments.field {
        require_field(&session, field)?;
        let Some(change) = session.last_change_to(agent, field)? else {
            return say(&format!("`{field}` of agent #{agent} has not changed before tick {tick}."));
        };
        say(&format!("In tick {}, by {}: {change}\n", change.tick, words::printable(&change.author)))?;
        tick = change.tick;
    }
    say(&session.trace(agent, tick)?.to_string())
}

fn require_field(session: &Session, name: &str) -> Result<()> {
    let model = session.model();
    let fields = model.species.iter().flat_map(|species| &species.fields).map(|field| field.name.as_str());
    let names: Vec<&str> = fields.chain(["alive", "pos", "vel"]).collect();
    if names.contains(&name) {
        Ok(())
    } else {
        Err(Error::new(format!("no species has a field `{name}`")).suggest(name, names))
    }
}
