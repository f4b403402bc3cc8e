//! `faunarium check`

use std::path::Path;

use super::{say, tell};
use crate::base::{Result, words};
use crate::scenario::{self, Library, Shelf};
use crate::{Options, Session};

/// Most mistakes in a script show within its first few ticks.
const TRIAL_TICKS: u64 = 10;

pub fn check(path: &Path, options: &Options) -> Result<()> {
    let options = options.clone().on_print(|_| {});
    let scripts = options.for_scripts()?;
    let mut library = Library::locate(path, scripts.limits)?;
    if library.is_script() {
        let (kind, warnings) = scenario::check_script(Shelf::new(&mut library), &scripts)?;
        warnings.iter().for_each(|warning| tell(&warning.as_warning()));
        return say(&format!(
            "ok: {} is {kind}; check a scenario that uses it to run its code too",
            path.display()
        ));
    }
    let mut session = Session::open(path, &options)?;
    session.warnings().iter().for_each(|warning| tell(warning));
    let agents = words::grouped(session.agents().count() as u64);
    let ticks = session.planned_ticks().map_or(TRIAL_TICKS, |ticks| ticks.clamp(1, TRIAL_TICKS));
    session.metrics()?;
    while session.tick() < ticks && session.stopped().is_none() {
        session.step().map_err(|error| error.note(format!("the seed was {}", session.seed())))?;
        session.metrics()?;
    }
    say(&format!(
        "ok: {} loads, starts with {agents} agents, and ran to tick {}",
        session.name(),
        session.tick()
    ))
}
