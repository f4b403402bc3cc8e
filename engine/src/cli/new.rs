//! `faunarium new`

use std::path::Path;

use super::say;
use crate::project::{self, Template};
use faunarium_base::Result;

pub fn new(folder: &Path, template: Template) -> Result<()> {
    let model = project::create(folder, template)?;
    let model = model.display().to_string();
    let typed = quoted(&model);
    if template == Template::Empty {
        return say(&format!("Made {model}, with no species yet.\n\n  faunarium-editor {typed}"));
    }
    let sharing = if template == Template::Plugin {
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

/// As the system's own shells take it.
fn quoted(path: &str) -> String {
    let is_plain = path.chars().all(|letter| letter.is_alphanumeric() || r"\/:._-".contains(letter));
    match cfg!(windows) {
        true if is_plain => path.to_owned(),
        true => format!("\"{path}\""),
        false => shlex::try_quote(path).map_or(path.to_owned(), String::from),
    }
}
