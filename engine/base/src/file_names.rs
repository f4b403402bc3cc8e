//! Names that a system does not take as they are written.

use std::path::Path;

use crate::{Error, Result};

/// Whether `A.csv` and `a.csv` are one file, as they are by default on Windows and macOS.
pub const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

/// Whether two whole paths name one file, which need not exist.
pub fn are_one(first: &Path, second: &Path) -> bool {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    first == second || IGNORES_CASE && lower(first) == lower(second)
}

/// Whether it is the plain name of one of Windows' devices, such as `NUL`.
pub fn is_device(path: &Path) -> bool {
    cfg!(windows) && path.to_str().is_some_and(is_reserved)
}

/// Refuses a name under which Windows would write somewhere else, or nowhere.
pub fn require_usable(path: &Path) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    fault_on_windows(&name).filter(|_| cfg!(windows)).map_or(Ok(()), |fault| {
        Err(Error::io(format!("`{}` cannot be written: {fault}", path.display())).note("choose another name"))
    })
}

fn fault_on_windows(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    if is_reserved(stem) {
        Some(format!("Windows keeps the name `{stem}` for a device"))
    } else if let Some(sign) = name.chars().find(|sign| r#"<>:"|?*"#.contains(*sign)) {
        Some(format!("Windows allows no `{sign}` in a name"))
    } else {
        name.ends_with(['.', ' ']).then(|| "Windows drops a dot or a space from the end of a name".into())
    }
}

fn is_reserved(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = ["COM", "LPT"].iter().find_map(|kind| stem.strip_prefix(kind));
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || matches!(port.map(str::as_bytes), Some([b'1'..=b'9']))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases are from Microsoft's "Naming Files, Paths, and Namespaces".
    #[test]
    fn windows_refuses_devices_signs_and_trailing_dots() {
        for name in
            ["nul.csv", "Aux", "con.tar.gz", "COM1.txt", "lpt9", "12:30.csv", "why?.csv", "run.", "run "]
        {
            assert!(fault_on_windows(name).is_some(), "{name}");
        }
        for name in ["null.csv", "console.csv", "com10.csv", "a.con", "Bodø 2.csv", ".hidden"] {
            assert_eq!(fault_on_windows(name), None, "{name}");
        }
    }
}
