//! Every script that a model needs, found, checked and rewritten before any of it runs.

use std::collections::BTreeMap;

use super::rewrite::rewrite;
use crate::base::{Error, Result, Site, Source};

pub type ScriptId = usize;

/// Finds the file that `require(name)` means.
pub trait Finder {
    fn module(&mut self, name: &str, from: &Source) -> Result<Source>;
}

#[derive(Debug)]
pub struct Script {
    pub source: Source,
    /// What Lua calls it. It has no folders, since a script can read it in an error's text.
    pub chunk_name: String,
    pub code: String,
    /// What each name that it requires leads to.
    pub modules: BTreeMap<String, ScriptId>,
}

#[derive(Debug, Default)]
pub struct Program {
    pub scripts: Vec<Script>,
}

impl Program {
    /// Adds a script and all that it requires. A file that is here already is not added again.
    pub fn add(&mut self, source: Source, finder: &mut impl Finder) -> Result<ScriptId> {
        let mut wanted = Vec::new();
        let id = self.add_alone(source, &mut wanted)?;
        while let Some((user, name, site)) = wanted.pop() {
            let module = finder.module(&name, &self.scripts[user].source).map_err(|error| error.at(site))?;
            let module = self.add_alone(module, &mut wanted)?;
            self.scripts[user].modules.insert(name, module);
        }
        Ok(id)
    }

    fn add_alone(&mut self, source: Source, wanted: &mut Vec<(ScriptId, String, Site)>) -> Result<ScriptId> {
        if let Some(id) = self.scripts.iter().position(|script| script.source.name == source.name) {
            return Ok(id);
        }
        if source.text.trim().is_empty() {
            return Err(Error::new(format!("`{}` is empty", source.name))
                .note("a script ends with `return species { ... }`"));
        }
        let rewritten = rewrite(&source)?;
        wanted.extend(rewritten.requires.into_iter().map(|(name, site)| (self.scripts.len(), name, site)));
        let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        // Lua cuts longer names short.
        let mut chunk_name: String =
            file.chars().filter(|letter| letter.is_ascii() && *letter != ':').take(40).collect();
        if self.scripts.iter().any(|script| script.chunk_name == chunk_name) {
            chunk_name = format!("{chunk_name}#{}", self.scripts.len());
        }
        self.scripts.push(Script { source, chunk_name, code: rewritten.code, modules: BTreeMap::new() });
        Ok(self.scripts.len() - 1)
    }

    pub fn source_named(&self, chunk_name: &str) -> Option<&Source> {
        self.scripts.iter().find(|script| script.chunk_name == chunk_name).map(|script| &script.source)
    }
}
