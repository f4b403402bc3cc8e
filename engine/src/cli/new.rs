//! `faunarium new`

use std::path::Path;

use super::say;
use crate::base::Result;
use crate::scenario::new_model;

pub fn new(folder: &Path, as_plugin: bool) -> Result<()> {
    let model = new_model(folder, as_plugin)?;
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
