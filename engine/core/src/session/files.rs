//! The files that a model is made of, for an editor: listing them, drafting one, and copying all.

use std::path::{Path, PathBuf};

use super::Session;
use crate::base::{Result, Source};
use crate::scenario::{self, Files, Library, Request, SCHEMA_LINE, Loader};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Scenario,
    Script,
    Module,
    Data,
    Asset,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModelFile {
    pub kind: FileKind,
    /// As the running model has it.
    pub source: Source,
    /// None if it is built in, or comes from a saved run.
    pub path: Option<PathBuf>,
    /// Where, from the scenario's folder, a copy would be found in its place.
    pub own_place: PathBuf,
}

#[doc(hidden)]
impl Session {
    /// Each file once, the scenario first.
    pub fn model_files(&self) -> Vec<ModelFile> {
        let bundle = &self.model.version.files;
        let home = bundle.get(&Request::Scenario).and_then(|scenario| Path::new(&scenario.name).parent());
        let file = |(request, source): (&Request, &Source)| {
            let script = |name: &str| {
                let file = format!("{}.lua", name.strip_suffix(".lua").unwrap_or(name));
                let is_beside = home.is_some_and(|home| home.join(&file) == Path::new(&source.name));
                if is_beside { file } else { format!("species/{file}") }
            };
            let (kind, place) = match request {
                Request::Scenario => (FileKind::Scenario, "scenario.yaml".to_owned()),
                Request::Script(name) => (FileKind::Script, script(name)),
                Request::Module { name, .. } => (FileKind::Module, script(name)),
                Request::Beside(name) => (FileKind::Data, name.clone()),
                Request::Image { name, .. } | Request::Asset { name, .. } => {
                    (FileKind::Asset, format!("assets/{name}"))
                }
            };
            let is_on_disk = self.library.is_some() && !source.is_built_in();
            let path = is_on_disk.then(|| std::path::absolute(&source.name).ok()).flatten();
            // A saved run may name anything.
            Some(ModelFile {
                kind,
                source: source.clone(),
                path,
                own_place: scenario::checked(&place).ok()?.into(),
            })
        };
        let mut files: Vec<ModelFile> = Vec::new();
        for file in bundle.iter().filter_map(file) {
            if files.iter().all(|known| known.source.name != file.source.name) {
                files.push(file);
            }
        }
        files.sort_by_key(|file| file.kind);
        files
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
        let (known, overrides) = (self.files_in_hand(), self.model.version.overrides.clone());
        self.waiting =
            Some(scenario::load(Loader::of(known, self.library.as_mut()), &overrides, &self.scripts)?);
        self.restart(seed).inspect_err(|_| self.waiting = None)
    }

    /// What a reload does not read from disk: for a saved run, everything.
    pub(super) fn files_in_hand(&self) -> Files {
        let mut bundle =
            if self.library.is_none() { self.model.version.files.clone() } else { Files::new() };
        if let Some((scenario, draft)) = bundle.get_mut(&Request::Scenario).zip(self.draft.clone()) {
            scenario.text = draft;
        }
        bundle
    }

    /// The seed that the scenario names.
    pub fn own_seed(&self) -> Option<u64> {
        self.model.seed
    }

    /// Writes the whole model into a folder, with `scenario` as its scenario, for the next reload to read.
    pub fn move_to(&mut self, folder: &Path, scenario: &str) -> Result<()> {
        let contents = |file: ModelFile| match file.kind {
            FileKind::Asset if file.source.is_built_in() => None,
            FileKind::Asset => Some((file.own_place, file.source.bytes())),
            FileKind::Scenario => {
                let lines = scenario.lines().filter(|line| !line.starts_with("# yaml-language-server"));
                Some((
                    file.own_place,
                    [SCHEMA_LINE]
                        .into_iter()
                        .chain(lines)
                        .flat_map(|line| [line, "\n"])
                        .collect::<String>()
                        .into(),
                ))
            }
            _ => Some((file.own_place, file.source.text.into())),
        };
        let mut files: Vec<_> = self.model_files().into_iter().filter_map(contents).collect();
        files.extend(self.readme().map(|text| ("README.md".into(), text.into())));
        scenario::write_model(folder, files)?;
        (self.library, self.draft) = (Some(Library::locate(folder, self.scripts.limits)?), None);
        Ok(())
    }
}
