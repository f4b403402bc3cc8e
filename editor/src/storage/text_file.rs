//! Writing text back in the encoding, and with the line ends, that its file had.

use std::path::Path;

use faunarium::Source;
use faunarium::project::write_file;

/// Whether a file is a table or a map that is far too long to edit as text.
pub fn is_bulky(path: &Path) -> bool {
    const MOST_BYTES: u64 = 2 << 20;
    let is_data = faunarium::project::DataFile::at(path).is_some();
    is_data && path.metadata().is_ok_and(|metadata| metadata.len() > MOST_BYTES)
}

/// None if it cannot be read.
pub fn read_text(path: &Path) -> Option<String> {
    std::fs::read(path).ok().map(|bytes| Source::decode("", &bytes).text)
}

pub fn write_text(path: &Path, text: &str) -> Result<(), String> {
    let bytes = Source::encode_like(text, &std::fs::read(path).unwrap_or_default());
    if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        return Err(format!("`{}` is read-only. Save a copy of the model instead.", path.display()));
    }
    let _ = std::fs::create_dir_all(path.parent().unwrap_or(path));
    write_file(path, &bytes).map_err(|error| error.message().to_owned())
}
