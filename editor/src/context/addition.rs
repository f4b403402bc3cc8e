//! A table or a map that is to join the model.

use faunarium::project::DataFile;
use serde_json::Value as Json;

/// Values in the scenario's text, each set or removed.
pub type Edits = Vec<(Vec<String>, Option<Json>)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Addition {
    pub data: DataFile,
    /// The section and the name of each entry that names the file, with its other keys. The last is the chosen one.
    pub entries: Vec<([String; 2], Json)>,
    /// What else must change for it to fit.
    pub others: Edits,
    /// That of a new species.
    pub script: Option<String>,
}

impl Addition {
    /// Its section and its name.
    pub fn path(&self) -> [&str; 2] {
        self.entries.last().map_or([""; 2], |([section, name], _)| [section, name])
    }

    /// `file` is what it is called in the model's folder, and `tree` is the scenario as it stands.
    pub fn edits(&self, file: &str, tree: &Json) -> Edits {
        let mut edits = self.others.clone();
        for (path, keys) in &self.entries {
            let others =
                keys.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone()));
            let all = [("file".to_owned(), file.into())].into_iter().chain(others);
            if tree[&path[0]][&path[1]].is_object() {
                edits.extend(all.map(|(key, value)| ([&path[..], &[key]].concat(), Some(value))));
            } else {
                edits.push((path.to_vec(), Some(Json::Object(all.collect()))));
            }
        }
        edits
    }
}
