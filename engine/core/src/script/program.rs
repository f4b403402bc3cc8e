//! Every script that a model needs, found, checked and rewritten before any of it runs.

use std::collections::BTreeMap;

use super::rewrite::{Extra, Lifted, Rewritten, rewrite};
use super::texts::Texts;
use crate::base::{Error, Result, Site, Source};

pub type ScriptId = usize;

/// What `require` gives with no file.
const LIBRARIES: [&str; 5] = ["bit", "coroutine", "math", "string", "table"];

/// Finds the file that `require(name)` means.
pub trait Finder {
    fn module(&mut self, name: &str, from: &Source) -> Result<Source>;
}

#[derive(Clone, Debug)]
pub struct Script {
    pub source: Source,
    /// What Lua calls it. It has no folders, since a script can read it in an error's text.
    pub chunk_name: String,
    /// The name by which it was first required, unless the scenario named it before that.
    pub module_name: Option<String>,
    pub code: String,
    pub lifted: Vec<Lifted>,
    pub outlines: BTreeMap<String, String>,
    /// What each name that it requires leads to.
    pub modules: BTreeMap<String, ScriptId>,
    /// The names that lead nowhere. That matters only if their `require` runs, and nothing catches it.
    pub missing: BTreeMap<String, Error>,
    pub texts: Texts,
    pub slips: Vec<Error>,
    /// What is wrong with it, unless it serves as a module.
    global_assignment: Option<Error>,
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub scripts: Vec<Script>,
    pub is_probed: bool,
}

/// What scripts can be made to report.
#[derive(PartialEq)]
pub enum Probes {
    Trace,
    /// Each is a file, a line and a condition.
    Breakpoints(Vec<(String, usize, String)>),
}

/// A script, a name that it requires, and where if that is written out.
type Requirement = (ScriptId, String, Option<Site>);

impl Program {
    /// Adds a script and all that it requires. A file that is here already is not added again.
    pub fn add(&mut self, source: Source, finder: &mut impl Finder) -> Result<ScriptId> {
        let mut wanted = Vec::new();
        let id = self.add_alone(source, None, &mut wanted)?;
        if let Some(error) = &self.scripts[id].global_assignment {
            return Err(error.clone());
        }
        self.add_required(wanted, finder).map(|()| id)
    }

    /// Adds the module that a script has asked for by a name which it worked out.
    pub fn add_module(&mut self, user: ScriptId, name: String, finder: &mut impl Finder) -> Result<()> {
        self.add_required(vec![(user, name, None)], finder)
    }

    fn add_required(&mut self, mut wanted: Vec<Requirement>, finder: &mut impl Finder) -> Result<()> {
        while let Some((user, name, site)) = wanted.pop() {
            let script = &mut self.scripts[user];
            let may_be_optional =
                script.module_name.is_some() || site.is_none() || LIBRARIES.contains(&&*name);
            match finder.module(&name, &script.source) {
                Ok(source) => {
                    let module = self.add_alone(source, Some(name.clone()), &mut wanted)?;
                    self.scripts[user].modules.insert(name, module);
                }
                Err(error) if may_be_optional => drop(script.missing.insert(name, error)),
                Err(error) => return Err(error.at(site)),
            }
        }
        Ok(())
    }

    fn add_alone(
        &mut self,
        source: Source,
        module_name: Option<String>,
        wanted: &mut Vec<Requirement>,
    ) -> Result<ScriptId> {
        if let Some(id) = self.scripts.iter().position(|script| script.source.name == source.name) {
            return Ok(id);
        }
        if source.text.trim().is_empty() {
            return Err(Error::new(format!("`{}` is empty", source.name))
                .note("a script ends with `return species { ... }`"));
        }
        let (id, rewritten) = (self.scripts.len(), rewrite(&source, Extra::Nothing)?);
        wanted.extend(rewritten.requires.into_iter().map(|(name, site)| (id, name, Some(site))));
        self.scripts.push(Script {
            chunk_name: self.chunk_name(&source),
            source,
            module_name,
            code: rewritten.code,
            lifted: rewritten.lifted,
            outlines: rewritten.outlines,
            modules: BTreeMap::new(),
            missing: BTreeMap::new(),
            texts: rewritten.texts,
            slips: rewritten.slips,
            global_assignment: rewritten.global_assignment,
        });
        Ok(id)
    }

    /// The same scripts, made to count the runs of each line.
    pub fn counting_lines(&self) -> Result<Self> {
        self.rewritten(false, |source| rewrite(source, Extra::LineCounts))
    }

    pub fn probed(&self, probes: &Probes) -> Result<Self> {
        let Probes::Breakpoints(all) = probes else {
            return self.rewritten(true, |source| rewrite(source, Extra::Trace));
        };
        self.rewritten(true, |source| {
            let own = all.iter().filter(|(file, ..)| *file == source.name).map(|(_, line, condition)| {
                let condition = condition.replace(['\r', '\n'], " ");
                (*line, if condition.trim().is_empty() { "true".into() } else { condition })
            });
            rewrite(source, Extra::Breakpoints(&own.collect::<Vec<_>>()))
        })
    }

    fn rewritten(&self, is_probed: bool, rewrite: impl Fn(&Source) -> Result<Rewritten>) -> Result<Self> {
        let anew = |script: &Script| {
            let Rewritten { code, lifted, .. } = rewrite(&script.source)?;
            Ok(Script { code, lifted, ..script.clone() })
        };
        Ok(Self { scripts: self.scripts.iter().map(anew).collect::<Result<_>>()?, is_probed })
    }

    fn chunk_name(&self, source: &Source) -> String {
        let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        // Lua cuts longer names short.
        let name: String =
            file.chars().filter(|letter| letter.is_ascii() && *letter != ':').take(40).collect();
        if self.source_named(&name).is_some() { format!("{name}#{}", self.scripts.len()) } else { name }
    }

    pub fn source_named(&self, chunk_name: &str) -> Option<&Source> {
        self.scripts.iter().find(|script| script.chunk_name == chunk_name).map(|script| &script.source)
    }

    /// Why the module of a [`not_found`] message is missing.
    pub fn reason_for(&self, message: &str) -> Option<Error> {
        let mut missing = self.scripts.iter().flat_map(|script| &script.missing);
        missing.find(|(name, _)| not_found(name) == message).map(|(_, error)| error.clone())
    }
}

/// What Lua is told. A script can read it, so it is the same wherever the model's files are.
pub fn not_found(module: &str) -> String {
    format!("module '{module}' not found")
}
