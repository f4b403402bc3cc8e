//! `faunarium check`

use std::path::Path;

use super::{say, tell};
use crate::{Options, Session, project};
use faunarium_base::{Result, words};

/// Most mistakes in a script show within its first few ticks.
const TRIAL_TICKS: u64 = 10;

pub fn check(path: &Path, options: &Options) -> Result<()> {
    let options = options.clone().on_print(|_| {});
    if project::check_plugin(path, &options)? {
        return check_plugin(path, &options);
    }
    if path.extension().is_some_and(|end| end == "lua") {
        let checked = project::check_script(path, &options)?;

        return say(&format!(
            "ok: {} is {}; only its declarations were checked",
            path.display(),
            checked.description
        ));
    }
    let mut session = Session::open(path, &options)?;
    session.check_files()?;
    session.notes().iter().for_each(|note| tell(note));
    let agents = words::grouped(session.agents().count() as u64);
    let ticks =
        session.tick() + session.planned_ticks().map_or(TRIAL_TICKS, |ticks| ticks.clamp(1, TRIAL_TICKS));
    observe(&mut session)?;
    while session.tick() < ticks && session.stopped().is_none() {
        session.step().map_err(|error| error.note(format!("the seed was {}", session.seed())))?;
        observe(&mut session)?;
    }
    let ending = session.stopped().map(|reason| format!(", where it stopped: {reason}")).unwrap_or_default();
    say(&words::printable(&format!(
        "ok: {} loads, starts with {agents} agents, and ran to tick {}{ending}",
        session.name(),
        session.tick()
    )))
}

/// Runs the functions that only someone who looks would call.
fn observe(session: &mut Session) -> Result<()> {
    session.metrics()?;
    for species in &session.model().species {
        session.appearances(&species.name)?;
    }
    session.display().map(drop)
}

fn check_plugin(folder: &Path, options: &Options) -> Result<()> {
    let within =
        |name| folder.join(name).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let species = within("species").filter(|path| path.extension().is_some_and(|end| end == "lua"));
    let mut parts: Vec<_> = species.chain(within("scenarios").filter(|path| path.is_dir())).collect();
    parts.sort();
    parts.iter().try_for_each(|part| check(part, options))?;
    say(&format!("ok: {} is a plugin", folder.display()))
}
