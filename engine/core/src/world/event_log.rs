//! The event log: what scripts have told of the run, in words. No script can read it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::words;

/// Entries kept from before the present tick.
const KEPT: usize = 1000;
/// A tick that logs more than this is running away.
const MOST: usize = 200_000;

/// One line of the event log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LogEntry {
    /// Ticks completed when it was written.
    pub tick: u64,
    /// What the script wrote.
    pub text: Arc<str>,
    /// Whom it is about. 0 is nobody.
    pub agents: [u64; 2],
}

impl LogEntry {
    /// The headings of [`Self::cells`].
    pub const COLUMNS: [&str; 4] = ["tick", "agent", "other", "text"];

    /// As a row of a table.
    pub fn cells(&self) -> [String; 4] {
        let [agent, other] = self.agents.map(words::id_or_empty);
        [self.tick.to_string(), agent, other, words::as_text(&self.text).into_owned()]
    }
}

/// The latest entries that scripts have logged.
#[derive(Clone, Debug, Default)]
pub struct EventLog {
    pub(crate) entries: VecDeque<LogEntry>,
    pub(crate) written: u64,
}

impl EventLog {
    /// How many entries have ever been written.
    pub fn written(&self) -> u64 {
        self.written
    }

    pub(crate) fn write(&mut self, entry: LogEntry) {
        if self.entries.len() >= MOST {
            self.entries.pop_front();
        }
        self.entries.push_back(entry);
        self.written += 1;
    }

    pub(crate) fn begin_tick(&mut self) {
        self.entries.drain(..self.entries.len().saturating_sub(KEPT));
    }

    /// Those that came after the first `seen`, as far as they are kept.
    pub fn since(&self, seen: u64) -> impl Iterator<Item = &LogEntry> {
        let new = self.written.saturating_sub(seen).min(self.entries.len() as u64);
        self.entries.range(self.entries.len() - new as usize..)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.entries.iter().map(|entry| size_of::<LogEntry>() + entry.text.len()).sum()
    }
}
