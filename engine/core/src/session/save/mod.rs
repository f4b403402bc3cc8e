//! Saving a run in one file, resuming it, and replaying it.

mod annals;
mod file;
mod format;
mod state;

use std::path::Path;
use std::sync::Arc;

use annals::Annals;
pub use file::is_save;
use indexmap::IndexSet;

use super::timeline::{Change, Entry, Moment};
use super::{Command, Options, Session, Timeline};
use crate::base::{Error, Result, Source};
use crate::scenario::{self, Files, Library, Loader, Version};

/// Goes up whenever the same model and seed would give another run, as the pinned hashes show.
pub const BEHAVIOUR: u32 = 2;

/// What came of repeating a saved run from its start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replay {
    pub ticks: u64,
    pub commands: usize,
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
        self.require_whole()?;
        let mut sources = IndexSet::new();
        let mut pack = |version: &Version| format::Version {
            files: version
                .files
                .iter()
                .map(|(request, source)| (request.clone(), sources.insert_full(source.clone()).0))
                .collect(),
            overrides: version.overrides.clone(),
        };
        let (timeline, now) = (&self.timeline, self.now());
        let origin = pack(&timeline.origin);
        let log = timeline.log[..now.applied].iter().map(|entry| match &entry.change {
            Change::Command(command) => (entry.tick, format::Change::Command(command.clone())),
            Change::Reload(version) => (entry.tick, format::Change::Reload(pack(version))),
        });
        let run = format::Run {
            behaviour: BEHAVIOUR,
            is_repeatable: self.checkpoints.floor().is_none(),
            origin,
            seed: timeline.seed,
            log: log.collect(),
            sources: sources.into_iter().collect(),
            hashes: timeline
                .hashes
                .range(..now)
                .map(|(&moment, &hash)| (moment, hash))
                .chain([(now, self.world.hash())])
                .collect(),
            state: state::capture(&self.world),
        };
        let contents = postcard::to_stdvec(&(run, Annals::capture(&self.world)))
            .map_err(|error| Error::new(format!("the run cannot be saved: {error}")))?;
        file::seal(crate::base::AtomicFile::new(path.as_ref())?, &contents)
    }

    /// Repeats a saved run from its seed, with every command and reload, and checks its hashes.
    pub fn replay(path: impl AsRef<Path>, options: &Options) -> Result<Replay> {
        let (mut session, same_behavior) = Self::read(path.as_ref(), &options.clone().history(0))?;
        let recorded = session.timeline.hashes.clone();
        let reloads =
            session.timeline.log.iter().filter(|entry| matches!(entry.change, Change::Reload(_))).count();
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
        session.wreck = Some(Error::new("the replay has not started"));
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
            session.notices.push(
                Error::new(format!("`{}` was made by a Faunarium that behaves differently", path.display()))
                    .note("it opens whole and runs on, but not as it would have there, and its past cannot be repeated")
                    .as_warning(),
            );
        }
        session.library =
            options.scripts.as_ref().map(|path| Library::locate(path, session.scripts.limits)).transpose()?;
        session.draft_scenario(options.draft.clone());
        session.offered = session.offered_species();
        if session.library.is_some() || !options.overrides.is_empty() {
            let known =
                if session.library.is_some() { Files::new() } else { session.model.version.files.clone() };
            let reloaded = session.swap_in(known, &options.overrides)?;
            session.notices.extend(reloaded.notes.iter().map(|note| format!("note: {note}")));
        }
        let sets_seed =
            options.overrides.iter().any(|set| set.split('=').next().map(str::trim) == Some("seed"));
        if let Some(seed) =
            options.seed.or(session.model.seed.filter(|_| sets_seed)).filter(|&seed| seed != session.seed())
        {
            session.command(Command::Reseed { seed })?;
        }
        session.record_series()?;
        Ok(session)
    }

    /// The session at the moment of saving, and whether its past would come out the same here.
    fn read(path: &Path, options: &Options) -> Result<(Self, bool)> {
        let scripts = options.for_scripts()?;
        let (run, annals): (format::Run, Annals) = match file::read(path, &scripts.limits)? {
            (1, contents) => postcard::from_bytes(&contents).map(|run| (run, Annals::default())),
            (_, contents) => postcard::from_bytes(&contents),
        }
        .map_err(|_| file::damaged(path, "its contents cannot be read"))?;
        let timeline =
            timeline(&run).ok_or_else(|| file::damaged(path, "its history does not hold together"))?;
        let mut reloads = timeline.log.iter().rev().filter_map(|entry| match &entry.change {
            Change::Reload(version) => Some(version),
            Change::Command(_) => None,
        });
        let version = reloads.next().unwrap_or(&timeline.origin);
        let model = scenario::load(Loader::of(version.files.clone(), None), &version.overrides, &scripts)?;
        let mut world =
            state::restore(run.state, model.blueprint.clone()).map_err(|how| file::damaged(path, how))?;
        annals.restore(&mut world).map_err(|how| file::damaged(path, how))?;
        let mut session = Self::assemble(None, options, scripts, model, world);
        (session.applied, session.timeline) = (timeline.log.len(), timeline);
        Ok((session, run.behaviour == BEHAVIOUR && run.is_repeatable))
    }
}

fn timeline(run: &format::Run) -> Option<Timeline> {
    let unpack = |version: &format::Version| {
        let file = |(request, index): &(scenario::Request, usize)| {
            Some((request.clone(), Source::clone(run.sources.get(*index)?)))
        };
        Some(Arc::new(Version {
            files: version.files.iter().map(file).collect::<Option<_>>()?,
            overrides: version.overrides.clone(),
        }))
    };
    let entry = |(tick, change): &(u64, format::Change)| {
        let change = match change {
            format::Change::Command(command) => Change::Command(command.clone()),
            format::Change::Reload(version) => Change::Reload(unpack(version)?),
        };
        Some(Arc::new(Entry { tick: *tick, change }))
    };
    let timeline = Timeline {
        log: run.log.iter().map(entry).collect::<Option<_>>()?,
        hashes: run.hashes.iter().copied().collect(),
        last_tick: run.state.tick,
        ..Timeline::new(unpack(&run.origin)?, run.seed)
    };
    let is_passed = |moment: &Moment| {
        let (first, last) = (timeline.arrival(moment.tick), timeline.arrival(moment.tick.saturating_add(1)));
        moment.tick <= timeline.last_tick && (first.applied..=last.applied).contains(&moment.applied)
    };
    let is_in_order = timeline.change_ticks().chain([timeline.last_tick]).is_sorted();
    (is_in_order && timeline.hashes.keys().all(is_passed)).then_some(timeline)
}
