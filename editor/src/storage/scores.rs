//! The best scores of each game, which outlast any run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::json::write_json;

const KEPT: usize = 5;

/// The seed and tick tell one ending from another, so that none is counted twice.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub points: f64,
    pub seed: u64,
    pub tick: u64,
}

#[derive(Default)]
pub struct Scores {
    file: PathBuf,
    /// By the scenario's name, the highest first.
    games: BTreeMap<String, Vec<Score>>,
    last_entered: Option<Score>,
}

impl Scores {
    pub fn load(file: PathBuf) -> Self {
        let games = std::fs::read(&file).ok().and_then(|text| serde_json::from_slice(&text).ok());
        Self { file, games: games.unwrap_or_default(), last_entered: None }
    }

    pub fn of(&self, game: &str) -> &[Score] {
        self.games.get(game).map_or(&[], Vec::as_slice)
    }

    pub fn enter(&mut self, game: &str, score: Score) {
        if self.last_entered == Some(score) {
            return;
        }
        // Another window may have added to the file.
        *self = Self { last_entered: Some(score), ..Self::load(self.file.clone()) };
        let best = self.games.entry(game.to_owned()).or_default();
        if best.contains(&score) {
            return;
        }
        best.push(score);
        best.sort_by(|a, b| b.points.total_cmp(&a.points));
        best.truncate(KEPT);
        write_json(&self.file, &self.games);
    }
}
