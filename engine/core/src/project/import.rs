//! Making a scenario from another program's file, through the importer that a scenario names.

use std::path::Path;

use crate::base::{Error, Limits, Result, Source, random};
use crate::formats::yaml;
use crate::scenario::{CompiledModel, Files, Library, Loader, Request, load, read_document, unreadable};
use crate::script::{Imported, Loaded, Program};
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
    let mut scenario = loader.scenario()?;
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

    let mut try_loading = |scenario: &Source| {
        load(
            Loader::of(Files::from([(Request::Scenario, scenario.clone())]), Some(&mut library)),
            &[],
            options,
        )
    };
    let mut model = try_loading(&scenario)?;
    let mut stages = vec![(scenario.clone(), file.line(1))];
    // One at a time, so that a value which is refused points at the line that gave it.
    for Imported { path, value, site } in settings {
        let mut keys: Vec<&str> = path.split('.').collect();
        if matches!(keys[..], ["params", name] if yaml::read(&scenario)?["params"][name].is_object()) {
            keys.push("value");
        }
        scenario.text = yaml::edit(&scenario, &keys, Some(&value)).map_err(|error| error.at(site.clone()))?;
        model = try_loading(&scenario).map_err(|error| error.moved_from(&scenario.name, &site))?;
        stages.push((scenario.clone(), site));
    }
    let seed = model.seed.unwrap_or_else(random::fresh_seed);
    let set_up =
        |model: &mut CompiledModel| tick::set_up(model.blueprint.clone(), seed, &mut model.scripts).map(drop);
    if let Err(error) = set_up(&mut model) {
        // The line to blame is the one since which the world could not be set up.
        let fails =
            |(stage, _): &&(Source, _)| try_loading(stage).and_then(|mut model| set_up(&mut model)).is_err();
        let site = stages.iter().rev().take_while(fails).last().map(|(_, site)| site.clone());
        return Err(Error::new(error.message())
            .at(site)
            .note("the world cannot be set up with the values from this line on"));
    }

    let folder = Path::new(&scenario.name).parent().unwrap_or(Path::new(""));
    let is_beside = |(request, source): (&Request, &Source)| match request {
        Request::Script(name) | Request::Beside(name) | Request::Image { name, .. } => {
            let own = Path::new(&source.name).strip_prefix(folder).ok()?.to_str()?;
            own.starts_with(name.as_str()).then(|| source.name.clone())
        }
        _ => None,
    };
    let needs = model.version.files.iter().filter_map(is_beside).collect();
    // Neither means anything in another folder.
    let text = yaml::edit(&scenario, &["import"], None)?;
    let lines = text.lines().filter(|line| !line.starts_with("# yaml-language-server"));
    Ok(Import { text: lines.flat_map(|line| [line, "\n"]).collect(), needs })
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
    Ok(Source::decode(file.to_string_lossy(), &bytes))
}
