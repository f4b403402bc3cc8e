//! The texts of the model's files as the editor holds them, saved or not.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use faunarium::model::{File, FileKind, Model, Species};
use faunarium::{Source, yaml};
use serde_json::Value as Json;

use crate::storage::{is_bulky, read_text, write_text};

pub struct Document {
    pub file: File,
    pub text: String,
    /// The text as it was last read or written.
    pub saved: String,
    /// What someone else has written to the file while this text was unsaved.
    pub conflict: Option<String>,
    /// An unsaved text that the running model takes in place of the file's.
    pub applied: Option<String>,
    /// Whether it stays open while the model does not use it, as when a reload has failed.
    is_pinned: bool,
}

impl Document {
    fn new(file: &File) -> Self {
        let saved = file.path.as_deref().and_then(read_text).unwrap_or_else(|| file.source.text.clone());
        Self {
            file: file.clone(),
            text: saved.clone(),
            saved,
            conflict: None,
            applied: None,
            is_pinned: false,
        }
    }

    /// It stays the same when a built-in file gives way to the user's copy.
    pub fn key(&self) -> &Path {
        &self.file.local_path
    }

    pub fn title(&self) -> String {
        let name = self
            .file
            .path
            .as_deref()
            .filter(|_| self.file.kind == FileKind::Scenario)
            .and_then(Path::file_name);
        name.map_or(self.key().strip_prefix("species").unwrap_or(self.key()), Path::new).display().to_string()
    }

    pub fn is_unsaved(&self) -> bool {
        self.text != self.saved
    }

    pub fn is_lua(&self) -> bool {
        matches!(self.file.kind, FileKind::Script | FileKind::Module)
    }

    /// Its text as it stands, saved or not.
    pub fn source(&self) -> Source {
        Source { name: self.file.source.name.clone(), text: self.text.clone() }
    }

    /// Has the model take its text at the next reload, with nothing written. The scenario's always is.
    pub fn apply(&mut self) {
        // With no file to go back to, even the first text has to be handed over.
        let is_needed = self.is_unsaved() || (self.applied.is_some() && self.file.path.is_none());
        self.applied = (is_needed && self.file.kind != FileKind::Scenario).then(|| self.text.clone());
    }

    /// Whether the model would take another text if this were saved.
    pub fn is_untried(&self) -> bool {
        self.file.kind != FileKind::Scenario && *self.applied.as_ref().unwrap_or(&self.saved) != self.text
    }

    /// Takes a change that was made outside, unless that would lose one made here.
    fn check_disk(&mut self) {
        match self.file.path.as_deref().and_then(read_text) {
            // An editor may have emptied it, to write it a moment later.
            Some(theirs) if theirs == self.saved || theirs.trim().is_empty() => self.conflict = None,
            Some(theirs) if self.is_unsaved() && theirs != self.text => self.conflict = Some(theirs),
            Some(theirs) => {
                (self.text, self.saved, self.conflict, self.applied) = (theirs.clone(), theirs, None, None)
            }
            None => {}
        }
    }

    pub fn resolve_conflict(&mut self, keep_mine: bool) {
        if let Some(theirs) = self.conflict.take() {
            if !keep_mine {
                self.text.clone_from(&theirs);
            }
            self.saved = theirs;
            self.applied = None;
        }
    }

    /// A built-in file is copied into `model_folder`. A conflict is left to be resolved, and nothing is written.
    pub fn save(&mut self, model_folder: &Path) -> Result<(), String> {
        self.check_disk();
        if self.conflict.is_none() && self.is_unsaved() {
            let path = self.file.path.clone().unwrap_or_else(|| model_folder.join(self.key()));
            write_text(&path, &self.text)?;
            self.file.path = Some(path);
            self.saved = self.text.clone();
        }
        self.applied.take_if(|_| self.conflict.is_none());
        Ok(())
    }
}

/// The scenario is first.
pub struct Documents {
    pub all: Vec<Document>,
    /// The scenario's text when it was last read as a tree, and that tree.
    parsed: (String, Arc<Result<Json, String>>),
}

impl Documents {
    pub fn new(files: &[File]) -> Self {
        let mut documents = Self { all: Vec::new(), parsed: (String::new(), Arc::new(Ok(Json::Null))) };
        documents.follow(files);
        documents
    }

    /// Takes the files that the running model uses. One that it no longer does stays while it is unsaved.
    pub fn follow(&mut self, files: &[File]) {
        let mut old = std::mem::take(&mut self.all);
        let is_editable =
            |file: &&File| file.kind != FileKind::Asset && !file.path.as_deref().is_some_and(is_bulky);
        for file in files.iter().filter(is_editable) {
            let known = old
                .iter()
                .position(|document| document.key() == file.local_path)
                .map(|index| old.remove(index));
            // After a rewind the model names the files of that time, but today's are the ones to edit.
            let is_current = |known: &Document| file.path.is_none() || known.file.path == file.path;
            self.all.push(match known {
                Some(known) if is_current(&known) && file.path.is_some() => {
                    Document { file: file.clone(), ..known }
                }
                Some(known) if is_current(&known) => known,
                Some(known) if known.is_unsaved() && file.kind != FileKind::Scenario => {
                    Document { text: known.text, ..Document::new(file) }
                }
                _ => Document::new(file),
            });
        }
        self.all.extend(old.into_iter().filter(|document| {
            let is_data_file = document.file.kind == FileKind::Data && document.file.path.is_some();
            document.is_unsaved() || document.is_pinned || is_data_file
        }));
    }

    /// The document for a file that an error names. One that failed to join the model is opened from disk.
    pub fn named(&mut self, name: &str) -> Option<PathBuf> {
        let can_be_opened = Path::new(name).is_file() && !is_bulky(name.as_ref());
        if !self.all.iter().any(|document| document.is_named(name)) && can_be_opened {
            let file = self.file_named(name, FileKind::Module, name.as_ref(), std::path::absolute(name).ok());
            self.all.push(Document::new(&file));
        }
        self.all.iter().find(|document| document.is_named(name)).map(|document| document.key().to_owned())
    }

    /// Opens a script that the model does not use yet. With no folder to write it in, it is only applied.
    pub fn add_script(&mut self, key: &Path, text: &str) -> Result<(), String> {
        let path = self.model_folder().map(|folder| folder.join(key));
        let name = match &path {
            Some(path) if path.exists() => path.display().to_string(),
            Some(path) => write_text(path, text).map(|()| path.display().to_string())?,
            None => format!("{}species/{}", Source::BUILT_IN, key.file_name().unwrap_or_default().display()),
        };
        let file = self.file_named(&name, FileKind::Script, key, path);
        let mut document = Document { text: text.to_owned(), is_pinned: true, ..Document::new(&file) };
        document.apply();
        self.all.retain(|known| known.key() != key);
        self.all.push(document);
        Ok(())
    }

    fn file_named(&self, name: &str, kind: FileKind, key: &Path, path: Option<PathBuf>) -> File {
        // The scenario lends its record, in which every field is then replaced.
        let mut file = self.scenario().file.clone();
        file.kind = kind;
        file.source = Source { name: name.to_owned(), text: String::new() };
        file.path = path;
        file.local_path = key.to_owned();
        file
    }

    pub fn get(&self, key: &Path) -> Option<&Document> {
        self.all.iter().find(|document| document.key() == key)
    }

    pub fn get_mut(&mut self, key: &Path) -> Option<&mut Document> {
        self.all.iter_mut().find(|document| document.key() == key)
    }

    /// The first species whose script this is.
    pub fn species_of<'a>(&self, key: &Path, model: &'a Model) -> Option<&'a Species> {
        model
            .species
            .iter()
            .find(|species| self.script_of(&species.name).is_some_and(|script| script.key() == key))
    }

    /// The script of a species, which the scenario, as last read, may name otherwise.
    pub fn script_of(&self, species: &str) -> Option<&Document> {
        let tree = self.parsed.1.as_ref().as_ref().unwrap_or(&Json::Null);
        let name = tree["species"][species]["script"].as_str().unwrap_or(species);
        let file = format!("{}.lua", name.trim_end_matches(".lua"));
        let keys = [PathBuf::from(&file), Path::new("species").join(&file)];
        keys.iter().find_map(|key| self.get(key))
    }

    /// The texts that stand for files other than the scenario.
    pub fn drafts(&self) -> Vec<Source> {
        let draft = |document: &Document| {
            Some(Source { name: document.file.source.name.clone(), text: document.applied.clone()? })
        };
        self.all.iter().filter_map(draft).collect()
    }

    pub fn check_disk(&mut self) {
        self.all.iter_mut().for_each(Document::check_disk);
    }

    pub fn unsaved(&self) -> impl Iterator<Item = &Document> {
        self.all.iter().filter(|document| document.is_unsaved())
    }

    pub fn scenario(&self) -> &Document {
        &self.all[0]
    }

    pub fn scenario_mut(&mut self) -> &mut Document {
        &mut self.all[0]
    }

    /// The scenario's folder, if it has one on disk.
    pub fn model_folder(&self) -> Option<&Path> {
        self.scenario().file.path.as_deref()?.parent()
    }

    /// What the scenario's text holds, or why it cannot be read.
    pub fn tree(&mut self) -> Arc<Result<Json, String>> {
        if self.parsed.0 != self.scenario().text {
            self.parsed = (
                self.scenario().text.clone(),
                Arc::new(yaml::read(&self.scenario().source()).map_err(|error| error.to_string())),
            );
        }
        self.parsed.1.clone()
    }

    /// The scenario's text with these values set, or with none, removed.
    pub fn edited(&self, edits: &[(Vec<String>, Option<Json>)]) -> Result<String, String> {
        let mut source = self.scenario().source();
        for (path, value) in edits {
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            source.text =
                yaml::edit(&source, &path, value.as_ref()).map_err(|error| error.message().to_owned())?;
        }
        Ok(source.text)
    }
}

impl Document {
    /// Whether this is the file that a message calls `name`.
    pub fn is_named(&self, name: &str) -> bool {
        self.file.source.name == name
            || (self.file.path.is_some() && self.file.path == std::path::absolute(name).ok())
    }
}
