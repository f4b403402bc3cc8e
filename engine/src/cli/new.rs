//! `faunarium new`

use std::path::Path;

use super::say;
use crate::base::{Error, Result};
use crate::scenario::{MANIFEST, json_schema};

const SCENARIO: &str = include_str!("../../template/scenario.yaml");
const COMMON: [(&str, &str); 6] = [
    ("species/rabbit.lua", include_str!("../../template/rabbit.lua")),
    ("species/fox.lua", include_str!("../../template/fox.lua")),
    ("species/tests/fox_test.lua", include_str!("../../template/fox_test.lua")),
    (".luarc.json", include_str!("../../template/luarc.json")),
    (".vscode/extensions.json", include_str!("../../template/extensions.json")),
    (".faunarium/faunarium.lua", include_str!("../../api/faunarium.lua")),
];

pub fn new(folder: &Path, as_plugin: bool) -> Result<()> {
    let (schema, deeper) = (json_schema(), SCENARIO.replace("$schema=", "$schema=../../"));
    let (own, model) = if as_plugin {
        let files = vec![
            (MANIFEST, include_str!("../../template/plugin.yaml")),
            ("scenarios/meadow/scenario.yaml", &*deeper),
            ("README.md", include_str!("../../template/PLUGIN.md")),
        ];
        (files, folder.join("scenarios").join("meadow"))
    } else {
        (
            vec![("scenario.yaml", SCENARIO), ("README.md", include_str!("../../template/README.md"))],
            folder.to_owned(),
        )
    };
    write_all(folder, &[&own[..], &COMMON, &[(".faunarium/scenario.schema.json", &schema)]].concat())?;
    let model = model.display().to_string();
    let typed = shlex::try_quote(&model).map_or(model.clone(), String::from);
    let sharing = if as_plugin {
        "\nTo use it in a model, put it in a `plugins` folder beside the scenario."
    } else {
        ""
    };
    say(&format!(
        "Made {}: rabbits, foxes and clover.\n\n  faunarium-editor {typed}\n  faunarium run {typed}\n\nWith the window open, edit {} and save.{sharing}",
        folder.display(),
        folder.join("species").join("rabbit.lua").display()
    ))
}

/// Writes nothing if any of the files is there already.
fn write_all(folder: &Path, files: &[(&str, &str)]) -> Result<()> {
    if let Some(taken) =
        files.iter().map(|(name, _)| folder.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Error::new(format!("`{}` exists already, so nothing was written", taken.display()))
            .note("name a new folder"));
    }
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        let written = std::fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| std::fs::write(&path, text));
        written.map_err(|error| Error::new(format!("`{}` cannot be written: {error}", path.display())))
    })
}
