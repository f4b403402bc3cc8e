//! Making a scenario from another program's file, through the importer that a scenario names.

use std::path::Path;

use indexmap::IndexSet;

use crate::base::{Error, Limits, Result, Source, file_kind, random};
use crate::formats::yaml;
use crate::scenario::{CompiledModel, Files, Library, Loader, Request, load, read_document, unreadable};
use crate::script::{Imported, Loaded, Program, ScriptOptions};
use crate::{Options, tick};

/// A scenario that was made from another program's file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The scenario's own text, with the file's values in it.
    pub text: String,
    /// The files that it needs beside it.
    pub needs: Vec<String>,
}

/// Reads a file with the importer that a scenario names.
pub fn import(scenario: &Path, file: &Path, options: &Options) -> Result<Import> {
    let options = &options.for_scripts()?;
    let mut library = Library::locate(scenario, options.limits)?;
    let mut loader = Loader::new(&mut library);
    let scenario = loader.scenario()?;
    let (document, _) = read_document(scenario.clone(), &[], &options.limits)?;
    let named = document.root().key("import");
    let name = named.text()?.ok_or_else(|| {
        Error::new(format!("the scenario `{}` has no importer", loader.title()))
            .note("a scenario names one with `import: FILE.lua`")
    })?;
    let mut program = Program::default();
    let script = program.add(loader.script(name).map_err(|error| named.locate(error))?, &mut loader)?;
    let file = read(file, &options.limits)?;
    let settings = Loaded::new(program, options, &mut loader)?.import(script, &file)?;

    let mut draft = Draft { scenario, settings, library, options };
    draft.load(0)?;
    let (imported, model) =
        draft.load_and_set_up(draft.settings.len()).map_err(|error| draft.blame(error, &file))?;

    // Neither means anything in another folder.
    let text = yaml::edit(&imported, &["import"], None)?;
    let lines = text.lines().filter(|line| !line.starts_with("# yaml-language-server"));
    Ok(Import { text: lines.flat_map(|line| [line, "\n"]).collect(), needs: files_beside(&imported, &model) })
}

/// A scenario, and the values that an importer has for it.
struct Draft<'a> {
    scenario: Source,
    settings: Vec<Imported>,
    library: Library,
    options: &'a ScriptOptions,
}

impl Draft<'_> {
    /// The scenario with this many of the settings, and its model.
    fn load(&mut self, count: usize) -> Result<(Source, CompiledModel)> {
        let written = yaml::read(&self.scenario)?;
        let settings: Vec<_> = self.settings[..count]
            .iter()
            .map(|Imported { path, value, .. }| {
                let mut keys: Vec<&str> = path.split('.').collect();
                if matches!(keys[..], ["params", name] if written["params"][name].is_object()) {
                    keys.push("value");
                }
                (keys, value)
            })
            .collect();
        let scenario =
            Source { text: yaml::set_all(&self.scenario, &settings)?, name: self.scenario.name.clone() };
        let known = Files::from([(Request::Scenario, scenario.clone().into())]);
        Ok((scenario, load(Loader::of(known, Some(&mut self.library)), &[], self.options)?))
    }

    fn load_and_set_up(&mut self, count: usize) -> Result<(Source, CompiledModel)> {
        let (scenario, mut model) = self.load(count)?;
        let seed = model.seed.unwrap_or_else(random::fresh_seed);
        tick::set_up(model.blueprint.clone(), seed, &mut model.scripts)?;
        Ok((scenario, model))
    }

    /// Points the error that all the settings give at the line of the file that brought it about.
    fn blame(&mut self, error: Error, file: &Source) -> Error {
        let loads = self.load(self.settings.len()).is_ok();
        let mut failure = error;
        let (mut good, mut bad) = (0, self.settings.len());
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            match if loads { self.load_and_set_up(middle) } else { self.load(middle) } {
                Ok(_) => good = middle,
                Err(error) => (bad, failure) = (middle, error),
            }
        }
        let site = file.line(self.settings.get(good).map_or(1, |setting| setting.line));
        if loads {
            let error = Error::new(failure.message()).at(site);
            error.note("the world cannot be set up with the values from this line on")
        } else {
            failure.moved_from(&self.scenario.name, &site)
        }
    }
}

/// The files that a model finds only because they lie in its scenario's folder.
fn files_beside(scenario: &Source, model: &CompiledModel) -> Vec<String> {
    let folder = Path::new(&scenario.name).parent().unwrap_or(Path::new(""));
    let is_beside = |request: &Request, source: &Source| match request {
        Request::Script(name)
        | Request::Beside(name)
        | Request::Table(name)
        | Request::Module { name, .. }
        | Request::Image { name, .. }
        | Request::Asset { name, .. } => {
            let own = Path::new(&source.name).strip_prefix(folder).ok().and_then(Path::to_str);
            own.is_some_and(|own| own.starts_with(name.trim_start_matches("./")))
        }
        Request::Scenario => false,
    };
    let files = model.version.files.iter().filter(|(request, source)| is_beside(request, source));
    files.map(|(_, source)| source.name.clone()).collect::<IndexSet<_>>().into_iter().collect()
}

fn read(file: &Path, limits: &Limits) -> Result<Source> {
    use std::io::Read;
    let mut bytes = Vec::new();
    let most = limits.file << 20;
    std::fs::File::open(file)
        .and_then(|open| open.take(most + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(file, &error))?;
    if bytes.len() as u64 > most {
        return Err(Error::new(format!("`{}` is larger than {} MiB", file.display(), limits.file))
            .over_limit("file", limits.file));
    }
    file_kind::require_text(&file.to_string_lossy(), &bytes)?;
    Ok(Source::decode(file.to_string_lossy(), &bytes))
}
