//! Where the editor keeps its own files, and where it suggests that the user's go.

use std::path::PathBuf;

/// The folders that the editor writes to by itself, or suggests.
#[derive(Clone)]
pub struct Folders {
    /// For preferences, and for recovery after a crash.
    pub state: PathBuf,
    /// Where new models go, unless the user says.
    pub models: PathBuf,
}

impl Folders {
    pub fn of_user() -> Self {
        let home = dirs::home_dir().unwrap_or_default();
        Self {
            state: dirs::data_local_dir().unwrap_or(home.clone()).join("faunarium").join("editor"),
            models: dirs::document_dir().unwrap_or(home).join("Faunarium"),
        }
    }

    /// A folder for a new model that is not taken.
    pub fn unused(&self, name: &str) -> PathBuf {
        let stem = file_stem(name);
        let numbered = (2..).map(|number| self.models.join(format!("{stem}-{number}")));
        [self.models.join(&stem)]
            .into_iter()
            .chain(numbered)
            .find(|folder| !folder.exists())
            .unwrap_or_default()
    }
}

/// A name cut down to what any system allows in a file's.
pub fn file_stem(name: &str) -> String {
    let words: Vec<&str> =
        name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "model".into() } else { words.join("-").to_lowercase() }
}
