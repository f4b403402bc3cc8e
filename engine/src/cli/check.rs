//! `faunarium check`

use std::path::Path;

use super::{say, tell};
use crate::base::{Result, words};
use crate::scenario::{self, Library, MANIFEST, Loader};
use crate::{Options, Session};

/// Most mistakes in a script show within its first few ticks.
const TRIAL_TICKS: u64 = 10;

pub fn check(path: &Path, options: &Options) -> Result<()> {
    let options = options.clone().on_print(|_| {});
    if path.join(MANIFEST).is_file() {
        return check_plugin(path, &options);
    }
    if path.extension().is_some_and(|end| end == "lua") {
        let scripts = options.for_scripts()?;
        let mut library = Library::locate(path, scripts.limits)?;
        let (kind, warnings) = scenario::check_script(Loader::new(&mut library), &scripts)?;
        warnings.iter().for_each(|warning| tell(&warning.as_warning()));
        return say(&format!("ok: {} is {kind}; only its declarations were checked", path.display()));
    }
    let mut session = Session::open(path, &options)?;
    session.warnings().iter().for_each(|warning| tell(warning));
    let agents = words::grouped(session.agents().count() as u64);
    let ticks =
        session.tick() + session.planned_ticks().map_or(TRIAL_TICKS, |ticks| ticks.clamp(1, TRIAL_TICKS));
    session.metrics()?;
    session.try_viewing()?;
    while session.tick() < ticks && session.stopped().is_none() {
        session.step().map_err(|error| error.note(format!("the seed was {}", session.seed())))?;
        session.metrics()?;
        session.try_viewing()?;
    }
    let ending = session.stopped().map(|reason| format!(", where it stopped: {reason}")).unwrap_or_default();
    say(&words::printable(&format!(
        "ok: {} loads, starts with {agents} agents, and ran to tick {}{ending}",
        session.name(),
        session.tick()
    )))
}

fn check_plugin(folder: &Path, options: &Options) -> Result<()> {
    Library::check_plugin(folder, options.for_scripts()?.limits)?;
    let within =
        |name| folder.join(name).read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let species = within("species").filter(|path| path.extension().is_some_and(|end| end == "lua"));
    let mut parts: Vec<_> = species.chain(within("scenarios").filter(|path| path.is_dir())).collect();
    parts.sort();
    parts.iter().try_for_each(|part| check(part, options))?;
    say(&format!("ok: {} is a plugin", folder.display()))
}
