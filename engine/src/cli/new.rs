//! `faunarium new`

use std::path::Path;

use super::say;
use crate::base::{Error, Result};
use crate::scenario::json_schema;

const MODEL: [(&str, &str); 7] = [
    ("scenario.yaml", include_str!("../../template/scenario.yaml")),
    ("species/rabbit.lua", include_str!("../../template/rabbit.lua")),
    ("species/fox.lua", include_str!("../../template/fox.lua")),
    ("README.md", include_str!("../../template/README.md")),
    (".luarc.json", include_str!("../../template/luarc.json")),
    (".vscode/extensions.json", include_str!("../../template/extensions.json")),
    (".faunarium/faunarium.lua", include_str!("../../api/faunarium.lua")),
];

pub fn new(folder: &Path) -> Result<()> {
    let schema = json_schema();
    write_all(folder, &[&MODEL[..], &[(".faunarium/scenario.schema.json", &schema)]].concat())?;
    let name = folder.display().to_string();
    let typed = shlex::try_quote(&name).map_or(name.clone(), String::from);
    say(&format!(
        "Made {name}: rabbits, foxes and clover.\n\n  \
         faunarium-editor {typed}\n  faunarium run {typed}\n\n\
         With the window open, edit {} and save.",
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
