//! The wording of files that cannot be read or written.

use std::fmt::Display;
use std::path::Path;

use faunarium_base::Error;

pub fn unwritable<Cause: Display>(path: &Path) -> impl Fn(Cause) -> Error {
    move |error| Error::io(format!("`{}` cannot be written: {error}", path.display())).while_running()
}

pub fn unreadable(path: &Path, cause: impl Display) -> Error {
    Error::io(format!("`{}` cannot be read: {cause}", path.display()))
}
