//! Where a session's files are, and text that stands for one of them.

use std::path::Path;
use std::sync::Arc;

use super::Session;
use crate::base::{Error, Result, Source};
use crate::model::File;
use crate::scenario::{self, Files, Library, Loader, Request};
use crate::script::ScriptOptions;

impl Session {
    /// Each of the model's files once, the scenario first.
    pub fn model_files(&self) -> Vec<File> {
        self.model().bundle().files(self.library.is_some())
    }

    /// Where those of them that are on disk lie. It is quick however large they are.
    pub fn model_paths(&self) -> Vec<std::path::PathBuf> {
        if self.library.is_some() { self.model().bundle().paths() } else { Vec::new() }
    }

    /// Reads what a run does not need, and so has not read: the whole of each sound, and any importer.
    pub fn check_files(&mut self) -> Result<()> {
        scenario::check_unused(&self.compiled, self.library.as_mut(), &self.scripts)
    }

    /// The README beside the scenario. A saved run has one only if its scenario is still where it was.
    pub fn readme(&mut self) -> Option<String> {
        let read = |library: &mut Library| Some(library.beside("README.md").ok()?.text);
        match &mut self.library {
            Some(library) => read(library),
            None => read(&mut self.original_library()?),
        }
    }

    fn original_library(&self) -> Option<Library> {
        let held = self.compiled.version.files.get(&Request::Scenario)?;
        let built_in = held.name.strip_prefix(Source::BUILT_IN).and_then(|name| name.split('/').nth(1));
        let mut library =
            Library::locate(built_in.unwrap_or(&held.name).as_ref(), self.scripts.limits).ok()?;
        (library.scenario().ok()?.text == held.text).then_some(library)
    }

    /// Has this text stand for the scenario's file at the next reload or fresh start.
    pub fn draft_scenario(&mut self, text: Option<String>) {
        match &mut self.library {
            Some(library) => library.draft = text,
            None => self.draft = text,
        }
    }

    /// The same for other files, each by its name in [`Self::model_files`]. A script that has no file yet is
    /// named [`Source::BUILT_IN`] and then `species/NAME.lua`.
    pub fn draft_files(&mut self, drafts: Vec<Source>) {
        *self.library.as_mut().map_or(&mut self.draft_files, |library| &mut library.draft_files) = drafts;
    }

    /// Tries a reload with these drafts of any files, on a copy of the world, and gives its warnings.
    /// Nothing is changed.
    pub fn check_drafts(&mut self, mut drafts: Vec<Source>) -> Result<Vec<Error>> {
        let mut library = self.library.clone();
        let scenario = self.compiled.version.files.get(&Request::Scenario).map(|source| &source.name);
        let text = drafts
            .iter()
            .position(|draft| Some(&draft.name) == scenario)
            .map(|index| drafts.remove(index).text);
        let known = match &mut library {
            Some(library) => {
                (library.draft, library.draft_files) = (text, drafts);
                Files::new()
            }
            None => self.files_with(text.as_ref(), &drafts),
        };
        let options = ScriptOptions { threads: 1, warnings: Default::default(), ..self.scripts.clone() };
        let _silence = options.silence();
        let mut model =
            scenario::load(Loader::of(known, library.as_mut()), &self.compiled.version.overrides, &options)?;
        // A change that needs a restart is no mistake.
        if let Ok(migration) = model.fit(&self.world) {
            let (mut copy, _) = model.adopt(migration, &self.world)?;
            model.advance(&mut copy)?;
        }
        Ok(model.warnings.iter().chain(model.scripts.warnings()).cloned().collect())
    }

    /// Restarts with the files as they are now, and any draft.
    pub fn restart_afresh(&mut self, seed: u64) -> Result<()> {
        let loader = Loader::of(self.files_in_hand(), self.library.as_mut());
        let compiled = scenario::load(loader, &self.compiled.version.overrides, &self.scripts)?;
        self.restart_as(compiled, seed)
    }

    /// Has the next reload read the model from another place, and forgets any draft.
    pub fn relocate(&mut self, scenario: impl AsRef<Path>) -> Result<()> {
        self.library = Some(self.options.library(scenario.as_ref())?);
        (self.draft, self.draft_files) = Default::default();
        Ok(())
    }

    /// What a reload does not read from disk: for a saved run, everything.
    pub(super) fn files_in_hand(&self) -> Files {
        if self.library.is_some() {
            return Files::new();
        }
        self.files_with(self.draft.as_ref(), &self.draft_files)
    }

    fn files_with(&self, scenario: Option<&String>, drafts: &[Source]) -> Files {
        let mut files = Files::clone(&self.compiled.version.files);
        if let Some((source, text)) = files.get_mut(&Request::Scenario).zip(scenario) {
            Arc::make_mut(source).text.clone_from(text);
        }
        for draft in drafts {
            files
                .values_mut()
                .filter(|source| source.name == draft.name)
                .for_each(|source| *source = draft.clone().into());
            let new =
                draft.name.strip_prefix(Source::BUILT_IN).and_then(|name| name.strip_prefix("species/"));
            for name in new.into_iter().flat_map(|file| [file, file.trim_end_matches(".lua")]) {
                files.entry(Request::Script(name.into())).or_insert_with(|| draft.clone().into());
            }
        }
        files
    }
}
