//! Where a session's files are, and text that stands for one of them.

use std::path::Path;

use super::Session;
use crate::base::Result;
use crate::model::File;
use crate::scenario::{self, Files, Library, Loader, Request};

impl Session {
    /// Each of the model's files once, the scenario first.
    pub fn model_files(&self) -> Vec<File> {
        self.model().bundle().files(self.library.is_some())
    }

    /// Reads what a run does not need, and so has not read: the whole of each sound, and any importer.
    pub fn check_files(&mut self) -> Result<()> {
        scenario::check_unused(&self.compiled, self.library.as_mut(), &self.scripts)
    }

    /// The README beside the scenario.
    pub fn readme(&mut self) -> Option<String> {
        Some(self.library.as_mut()?.beside("README.md").ok()?.text)
    }

    /// Has this text stand for the scenario's file at the next reload or fresh start.
    pub fn draft_scenario(&mut self, text: Option<String>) {
        match &mut self.library {
            Some(library) => library.draft = text,
            None => self.draft = text,
        }
    }

    /// Restarts with the files as they are now, and any draft.
    pub fn restart_afresh(&mut self, seed: u64) -> Result<()> {
        let loader = Loader::of(self.files_in_hand(), self.library.as_mut());
        let compiled = scenario::load(loader, &self.compiled.version.overrides, &self.scripts)?;
        self.restart_as(compiled, seed)
    }

    /// Has the next reload read the model from another place, and forgets any draft.
    pub fn relocate(&mut self, scenario: impl AsRef<Path>) -> Result<()> {
        self.library = Some(Library::locate(scenario.as_ref(), self.scripts.limits)?);
        self.draft = None;
        Ok(())
    }

    /// What a reload does not read from disk: for a saved run, everything.
    pub(super) fn files_in_hand(&self) -> Files {
        if self.library.is_some() {
            return Files::new();
        }
        let mut files = Files::clone(&self.compiled.version.files);
        if let Some((scenario, draft)) = files.get_mut(&Request::Scenario).zip(self.draft.clone()) {
            std::sync::Arc::make_mut(scenario).text = draft;
        }
        files
    }
}
