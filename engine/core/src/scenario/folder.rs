//! A folder on disk or among the built-ins, and the names that stay within one.

use std::path::{Component, Path, PathBuf};

use include_dir::Dir;

use crate::base::file_names::IGNORES_CASE;
use crate::base::{Error, Result};

#[derive(Clone, Debug)]
pub enum Folder {
    /// Its files may be links, but only to files within `root`.
    Disk { path: PathBuf, root: PathBuf },
    /// `label` is the top folder's name in messages.
    BuiltIn { folder: &'static Dir<'static>, label: &'static str },
}

impl Folder {
    pub fn within(root: &Path, subfolder: &str) -> Self {
        Self::Disk { path: root.join(subfolder), root: root.to_owned() }
    }

    pub fn join(&self, subfolder: &str) -> Option<Self> {
        match self {
            _ if subfolder.is_empty() => Some(self.clone()),
            Self::Disk { path, root } => Some(Self::Disk { path: path.join(subfolder), root: root.clone() }),
            Self::BuiltIn { folder, label } => {
                Some(Self::BuiltIn { folder: folder.get_dir(folder.path().join(subfolder))?, label })
            }
        }
    }

    /// The names of its files and folders.
    pub fn entries(&self) -> Vec<String> {
        let paths: Vec<PathBuf> = match self {
            Self::Disk { path, .. } => {
                path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect()
            }
            Self::BuiltIn { folder, .. } => {
                folder.entries().iter().map(|entry| entry.path().to_owned()).collect()
            }
        };
        paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    pub fn exists(&self) -> bool {
        !matches!(self, Self::Disk { path, .. } if !path.is_dir())
    }

    pub fn shown(&self) -> String {
        match self {
            Self::Disk { path, .. } => with_forward_slashes(&Path::new(".").join(display_path(path))),
            Self::BuiltIn { label, .. } => format!("the built-in {label}"),
        }
    }
}

pub fn current_folder() -> PathBuf {
    std::env::current_dir().and_then(dunce::canonicalize).unwrap_or_default()
}

/// A path as short as it can be from where the user stands.
pub fn display_path(path: &Path) -> PathBuf {
    path.strip_prefix(current_folder()).unwrap_or(path).to_owned()
}

/// A file's name as saves and manifests keep it, so that it has the same parts on every system.
pub fn with_forward_slashes(path: &Path) -> String {
    let name = path.to_string_lossy();
    // Windows takes a path that begins so just as it is written.
    if name.starts_with(r"\\?\") { name.into() } else { name.replace(std::path::MAIN_SEPARATOR, "/") }
}

/// Both have had their links followed. On Windows, only a long one is written with a prefix.
pub fn is_within(file: &Path, folder: &Path) -> bool {
    let in_one_form = || Some(file.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
    file.starts_with(folder) || cfg!(windows) && in_one_form() == Some(true)
}

/// Whether a file was found only because the system ignores letter case. On Linux the model would get another
/// file, or none.
pub fn differs_in_case(real: &Path, wanted: &str) -> bool {
    let lower = |text: &str| PathBuf::from(text.to_lowercase());
    IGNORES_CASE && !real.ends_with(wanted) && lower(&real.to_string_lossy()).ends_with(lower(wanted))
}

pub fn scripts_in(folder: &Folder) -> Vec<String> {
    folder.entries().iter().filter_map(|name| name.strip_suffix(".lua")).map(str::to_owned).collect()
}

pub fn is_relative(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// A name that stays within the folder that it is joined to, written with forward slashes.
pub fn checked(name: &str) -> Result<String> {
    let name = name.replace('\\', "/");
    if !is_relative(&name) || name.contains([':', '\0']) {
        return Err(Error::new(format!("`{name}` leads out of the model's folders"))
            .note("put the file in or under the scenario's folder, and give its name from there"));
    }
    Ok(name.trim_start_matches("./").to_owned())
}

pub fn unreadable(path: &Path, error: &std::io::Error) -> Error {
    Error::io(format!("`{}` cannot be read: {error}", path.display()))
}
