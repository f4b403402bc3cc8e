//! Making a model's folder: a new one, or a copy of a model that has none.

use std::path::{Path, PathBuf};

use faunarium_base::{Error, Result};
use faunarium_core::Session;
use faunarium_core::model::{File, FileKind};
use faunarium_core::project::scenario_schema;

const SCENARIO: &str = include_str!("../template/scenario.yaml");
const SPECIES: [(&str, &str); 3] = [
    ("species/rabbit.lua", include_str!("../template/rabbit.lua")),
    ("species/fox.lua", include_str!("../template/fox.lua")),
    ("species/tests/fox_test.lua", include_str!("../template/fox_test.lua")),
];
/// The Lua API as annotations, which the editor's reference reads too.
pub const ANNOTATIONS: &str = include_str!("../api/faunarium.lua");
const SCHEMA_LINE: &str = "# yaml-language-server: $schema=.faunarium/scenario.schema.json";

type Files = Vec<(PathBuf, Vec<u8>)>;

/// What [`create`] starts a model from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Template {
    /// Rabbits, foxes and clover.
    Example,
    /// The same as a plugin.
    Plugin,
    /// A world with no species.
    Empty,
}

/// Writes a small working model, and gives the folder of its scenario.
pub fn create(folder: &Path, template: Template) -> Result<PathBuf> {
    if template == Template::Empty {
        return write_model(folder, as_files(&[("scenario.yaml", include_str!("../template/empty.yaml"))]))
            .map(|()| folder.to_owned());
    }
    let deeper = SCENARIO.replace("$schema=", "$schema=../../");
    let (own, model) = if template == Template::Plugin {
        let files = vec![
            ("plugin.yaml", include_str!("../template/plugin.yaml")),
            ("scenarios/meadow/scenario.yaml", &*deeper),
            ("README.md", include_str!("../template/PLUGIN.md")),
        ];
        (files, folder.join("scenarios").join("meadow"))
    } else {
        (
            vec![("scenario.yaml", SCENARIO), ("README.md", include_str!("../template/README.md"))],
            folder.to_owned(),
        )
    };
    write_model(folder, as_files(&[&own[..], &SPECIES].concat())).map(|()| model)
}

/// Writes a running model's files into a new folder, with `scenario` as its scenario's text. The session
/// reloads from there after this.
pub fn copy(session: &mut Session, folder: &Path, scenario: &str) -> Result<()> {
    let mut files: Files =
        session.model_files().into_iter().filter_map(|file| own_copy(file, scenario)).collect();
    files.extend(session.readme().map(|text| ("README.md".into(), text.into())));
    write_model(folder, files)?;
    session.relocate(folder)
}

fn own_copy(file: File, scenario: &str) -> Option<(PathBuf, Vec<u8>)> {
    let contents = match file.kind {
        FileKind::Asset if file.source.is_built_in() => return None,
        FileKind::Asset => file.source.bytes(),
        FileKind::Scenario => {
            let lines = scenario.lines().filter(|line| !line.starts_with("# yaml-language-server"));
            [SCHEMA_LINE].into_iter().chain(lines).flat_map(|line| [line, "\n"]).collect::<String>().into()
        }
        _ => file.source.text.into(),
    };
    Some((file.local_path, contents))
}

fn as_files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// Adds what gives text editors completion. Writes nothing if any of the files is there already.
fn write_model(folder: &Path, mut files: Files) -> Result<()> {
    files.extend(as_files(&[
        (".luarc.json", include_str!("../template/luarc.json")),
        (".vscode/extensions.json", include_str!("../template/extensions.json")),
        (".faunarium/faunarium.lua", ANNOTATIONS),
        (".faunarium/scenario.schema.json", &scenario_schema()),
    ]));
    if let Some(taken) =
        files.iter().map(|(name, _)| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::new(format!("`{}` exists already, so nothing was written", taken.display()))
            .note("name a new folder"));
    }
    files.iter().try_for_each(|(name, contents)| {
        let path = folder.join(name);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, contents));
        written.map_err(|error| Error::io(format!("`{}` cannot be written: {error}", path.display())))
    })
}
