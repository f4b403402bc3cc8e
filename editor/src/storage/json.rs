//! Files that the editor keeps for itself.

use std::path::Path;

use faunarium::project::write_file;
use serde::Serialize;

/// For what the editor keeps unasked. A failure loses none of the user's files, so it is not reported.
pub fn write_json(path: &Path, value: &impl Serialize) {
    let _ = path.parent().map(std::fs::create_dir_all);
    if let Ok(text) = serde_json::to_vec(value) {
        let _ = write_file(path, &text);
    }
}
