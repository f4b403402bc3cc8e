//! The progress bar, which shows only in a terminal.

use indicatif::{ProgressBar, ProgressStyle};

use crate::Session;
use faunarium_base::words;

/// Head counts that fit beside the bar.
const MOST_SPECIES: usize = 4;

#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        Self(ProgressBar::no_length())
    }

    /// `ticks` is none for a run that goes on until it stops.
    pub fn begin(&self, ticks: Option<u64>) {
        let template = match ticks {
            Some(_) => "{bar:28.green/dim} tick {human_pos} of {human_len}, {eta} left  {wide_msg:.dim}",
            None => "{spinner:.green} tick {human_pos}  {wide_msg:.dim}",
        };
        self.restyle(template, ticks.unwrap_or(0));
    }

    pub fn begin_runs(&self, done: u64, total: u64) {
        self.restyle("{bar:28.green/dim} run {human_pos} of {human_len}, {eta} left  {wide_msg:.red}", total);
        self.0.set_position(done);
        self.0.reset_eta();
    }

    pub fn show_runs(&self, done: u64, failed: u64) {
        self.0.set_message(if failed > 0 {
            format!("{} failed", words::grouped(failed))
        } else {
            String::new()
        });
        self.0.set_position(done);
    }

    fn restyle(&self, template: &str, length: u64) {
        if let Ok(style) = ProgressStyle::with_template(template) {
            self.0.set_style(style.progress_chars("━╸─"));
        }
        self.0.set_length(length);
        self.0.reset();
    }

    pub fn show(&self, done: u64, session: &Session) {
        let model = session.model();
        let species = model.species.iter().take(MOST_SPECIES);
        let count = |species: &crate::model::Species| {
            let count = session.state().count(&species.name).unwrap_or(0);
            format!("{} {}", words::grouped(count as u64), words::printable(&species.name))
        };
        self.0.set_message(species.map(count).collect::<Vec<_>>().join(", "));
        self.0.set_position(done);
    }

    /// Writes to standard error without tearing the bar.
    pub fn tell(&self, text: &str) {
        self.0.suspend(|| super::tell(text));
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}
