//! The section that a run is repeated from: its files, its seed and its changes.

use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::base::Source;
use crate::scenario::{self, Request};
use crate::session::save::archive::{Checked, Fault, Section};
use crate::session::timeline::{ChangeKind, Entry, Moment};
use crate::session::{Command, Timeline};

#[derive(Serialize, Deserialize)]
pub struct History {
    /// The engine's behaviour version when it was saved.
    pub behavior: u32,
    /// Whether the whole log was made under that behaviour, and so can be repeated.
    pub is_repeatable: bool,
    /// Each text that any version uses, once.
    sources: Vec<Source>,
    origin: Version,
    seed: u64,
    log: Vec<(u64, Change)>,
    hashes: Vec<(Moment, u64)>,
}

#[derive(Serialize, Deserialize)]
struct Version {
    /// Each with its place in `History::sources`.
    files: Vec<(Request, usize)>,
    overrides: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Change {
    Command(Command),
    Reload(Version),
}

impl Section for History {
    const NAME: &str = "history";
}

impl History {
    pub const BROKEN: Fault = Fault::Damaged("its history does not hold together");

    /// A timeline up to `now`, when the world has this hash.
    pub fn capture(timeline: &Timeline, now: Moment, hash: u64, behavior: u32, is_repeatable: bool) -> Self {
        let mut sources = IndexSet::new();
        let origin = Version::pack(&timeline.origin, &mut sources);
        let log = timeline.log[..now.applied].iter().map(|entry| match &entry.change {
            ChangeKind::Command(command) => (entry.tick, Change::Command(command.clone())),
            ChangeKind::Reload(version) => (entry.tick, Change::Reload(Version::pack(version, &mut sources))),
        });
        let earlier_hashes = timeline.hashes.range(..now).map(|(&moment, &hash)| (moment, hash));
        Self {
            behavior,
            is_repeatable,
            origin,
            seed: timeline.seed,
            log: log.collect(),
            sources: sources.into_iter().map(Arc::unwrap_or_clone).collect(),
            hashes: earlier_hashes.chain([(now, hash)]).collect(),
        }
    }

    /// It has yet to be told its last tick.
    pub fn timeline(&self) -> Checked<Timeline> {
        let sources: Vec<Arc<Source>> = self.sources.iter().cloned().map(Arc::new).collect();
        let entry = |(tick, change): &(u64, Change)| {
            let change = match change {
                Change::Command(command) => ChangeKind::Command(command.clone()),
                Change::Reload(version) => ChangeKind::Reload(version.unpack(&sources)?),
            };
            Ok(Arc::new(Entry { tick: *tick, change }))
        };
        Ok(Timeline {
            log: self.log.iter().map(entry).collect::<Checked<_>>()?,
            hashes: self.hashes.iter().copied().collect(),
            ..Timeline::new(self.origin.unpack(&sources)?, self.seed)
        })
    }
}

impl Version {
    fn pack(version: &scenario::Version, sources: &mut IndexSet<Arc<Source>>) -> Self {
        let file = |(request, source): (&Request, &Arc<Source>)| {
            (request.clone(), sources.insert_full(source.clone()).0)
        };
        Self { files: version.files.iter().map(file).collect(), overrides: version.overrides.clone() }
    }

    fn unpack(&self, sources: &[Arc<Source>]) -> Checked<Arc<scenario::Version>> {
        let file =
            |(request, index): &(Request, usize)| Some((request.clone(), sources.get(*index)?.clone()));
        let files = self.files.iter().map(file).collect::<Option<_>>().ok_or(History::BROKEN)?;
        Ok(Arc::new(scenario::Version { files: Arc::new(files), overrides: self.overrides.clone() }))
    }
}
