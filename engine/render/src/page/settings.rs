//! What a run was given besides its files: its seed and its overrides, each with the tick from which it held.

use faunarium_core::Session;
use serde::Serialize;

const MOST_OVERRIDES: usize = 100;
const MOST_LETTERS: usize = 300;

/// As in `Summary` in `web/data.js`.
#[derive(Default, Serialize)]
pub struct Settings {
    /// They are text, since JavaScript's numbers are too short.
    seeds: Vec<(u64, String)>,
    overrides: Vec<(u64, String)>,
}

impl Settings {
    /// Notes what is new at this tick.
    pub fn add(&mut self, session: &Session) {
        let (tick, seed) = (session.tick(), session.seed().to_string());
        if self.seeds.last().is_none_or(|(_, latest)| *latest != seed) {
            self.seeds.push((tick, seed));
        }
        let model = session.model();
        let new = model.overrides().iter().take(MOST_OVERRIDES).skip(self.overrides.len());
        self.overrides.extend(new.map(|text| (tick, text.chars().take(MOST_LETTERS).collect())));
    }
}
