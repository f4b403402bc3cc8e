//! Saving a run in one file, resuming it, and replaying it.

mod archive;
mod file;
mod sections;

use std::path::Path;

use archive::Fault;
use sections::History;

use super::{Command, Session};
use crate::Options;
use crate::base::{AtomicFile, Error, Result, words};
use crate::scenario::{self, Files, Loader};

/// The version of the engine's behaviour. It goes up whenever the same model and seed could give another run.
pub const BEHAVIOR: u32 = 4;

/// What came of repeating a saved run from its start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    /// How far the run went.
    pub ticks: u64,
    /// The commands that it recorded.
    pub commands: usize,
    /// The reloads that it recorded.
    pub reloads: usize,
    /// How many recorded hashes were matched.
    pub matched: usize,
    /// The tick of the first that was not.
    pub mismatch: Option<u64>,
    /// Whether this Faunarium is meant to behave as the one that made the run.
    pub same_behavior: bool,
}

impl Session {
    /// Writes the run up to now into one file, which opens with nothing beside it.
    ///
    /// An earlier file of that name is replaced only once the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let bytes = self.save_to_bytes()?;
        AtomicFile::new(path.as_ref())?.write(&bytes)
    }

    /// What [`Self::save`] would write.
    pub fn save_to_bytes(&self) -> Result<Vec<u8>> {
        self.require_whole()?;
        let is_repeatable = self.checkpoints.floor().is_none();
        let history =
            History::capture(&self.timeline, self.now(), self.world.hash(), BEHAVIOR, is_repeatable);
        let contents = sections::write(&history, &self.world)
            .map_err(|error| Error::new(format!("the run cannot be saved: {error}")))?;
        file::seal(&contents)
    }

    /// The run that [`Self::save_to_bytes`] gave, just as it stood: one that had stopped is still stopped.
    pub fn from_saved_bytes(bytes: &[u8], options: &Options) -> Result<Self> {
        let name = Path::new("the saved run");
        let (mut session, same_behavior) = Self::unpack(name, bytes, options)?;
        session.checkpoints.add(session.checkpoint(!same_behavior), options.history);
        Ok(session)
    }

    /// Whether a file is meant as a saved run, by its name or its first bytes.
    pub fn is_save(path: impl AsRef<Path>) -> bool {
        file::is_save(path.as_ref())
    }

    /// Repeats a saved run from its seed, with every command and reload, and checks its hashes.
    pub fn replay(path: impl AsRef<Path>, options: &Options) -> Result<Replay> {
        let (mut session, same_behavior) = Self::read(path.as_ref(), &options.clone().history(0))?;
        let recorded = session.timeline.hashes.clone();
        let reloads = session.timeline.changes().filter(|change| change.command().is_none()).count();
        let mut replay = Replay {
            ticks: session.tick(),
            commands: session.applied - reloads,
            reloads,
            matched: 0,
            mismatch: None,
            same_behavior,
        };
        // The saved state is not to be trusted, only compared.
        let saved = (session.now(), session.world.hash());
        session.failure = Some(Error::new("the replay has not started"));
        for (moment, hash) in recorded.into_iter().chain([saved]) {
            session.travel(moment)?;
            if session.world.hash() != hash {
                return Ok(Replay { mismatch: Some(moment.tick), ..replay });
            }
            replay.matched += 1;
        }
        Ok(replay)
    }

    pub(super) fn resume(path: &Path, options: &Options) -> Result<Self> {
        let (mut session, same_behavior) = Self::read(path, options)?;
        if same_behavior {
            session.keep_checkpoint();
        } else {
            session.checkpoints.add(session.checkpoint(true), options.history);
            let warning = Error::new(format!(
                "`{}` was made by a Faunarium that behaves differently",
                path.display()
            ))
            .note(
                "it opens whole and runs on, but not as it would have there, and its past cannot be repeated",
            );

            session.compiled.scripts.warn(warning)?;
        }
        let stopped = session.world.stopped.take();
        session.library = options.scripts.as_ref().map(|path| options.library(path)).transpose()?;
        session.draft_scenario(options.draft.clone());
        session.offered = session.offered_species();
        if session.library.is_some() || !options.overrides.is_empty() {
            let known = session.files_in_hand();
            let reloaded = session.swap_in(known, &options.overrides)?;
            session.notices.extend(reloaded.notes.iter().map(|note| format!("note: {note}")));
        }
        let sets_seed =
            options.overrides.iter().any(|set| set.split('=').next().map(str::trim) == Some("seed"));
        if let Some(seed) = options
            .seed
            .or(session.compiled.seed.filter(|_| sets_seed))
            .filter(|&seed| seed != session.seed())
        {
            session.command(Command::Reseed { seed })?;
        }
        session.world.stopped = stopped.filter(|reason| session.would_stop_again(reason));
        session.record_series()?;
        Ok(session)
    }

    /// A stop may be an end, or a pause to save at. Only the next tick can tell which.
    fn would_stop_again(&mut self, reason: &str) -> bool {
        let _silence = self.scripts.silence();
        let mut copy = self.world.clone();
        self.compiled.advance(&mut copy).is_ok() && copy.stopped.as_deref() == Some(reason)
    }

    /// The session at the moment of saving, and whether its past would come out the same here.
    fn read(path: &Path, options: &Options) -> Result<(Self, bool)> {
        Self::unpack(path, &file::read(path, &options.limits()?)?, options)
    }

    /// `path` is for messages.
    fn unpack(path: &Path, bytes: &[u8], options: &Options) -> Result<(Self, bool)> {
        let scripts = options.for_scripts()?;
        let (format, contents) = file::unseal(path, bytes, &scripts.limits)?;
        let refuse = |fault| refusal(path, fault);
        let reader = sections::open(format, &contents).map_err(refuse)?;
        let history: History = reader.read().map_err(refuse)?;
        let mut timeline = history.timeline().map_err(refuse)?;

        let version = timeline.last_version();
        let compiled =
            scenario::load(Loader::of(Files::clone(&version.files), None), &version.overrides, &scripts)?;
        let world = sections::read_world(&reader, compiled.blueprint.clone()).map_err(refuse)?;
        timeline.last_tick = world.tick;
        if !timeline.is_consistent() {
            return Err(refuse(History::BROKEN));
        }

        let mut session = Self::assemble(None, options, scripts, compiled, world);
        session.applied = timeline.log.len();
        session.timeline = timeline;
        Ok((session, history.behavior == BEHAVIOR && history.is_repeatable))
    }
}

fn refusal(path: &Path, fault: Fault) -> Error {
    match fault {
        Fault::Damaged(how) => file::damaged(path, how),
        Fault::Newer { name, version } => Error::new(format!(
            "`{}` was saved by a newer Faunarium: this one cannot read version {version} of its section `{}`",
            path.display(),
            words::printable(&name)
        ))
        .note("update Faunarium to open it"),
    }
}
