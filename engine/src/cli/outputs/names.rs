//! Keeping each output apart from the inputs and the other outputs, however they are spelt.

use std::path::{Path, PathBuf};

use faunarium_base::warnings::WarningSink;
use faunarium_base::{Error, Result, destination, file_names};

/// The files that a command reads or writes.
#[derive(Clone)]
pub struct Taken(pub Vec<PathBuf>);

impl Taken {
    /// Takes a file for an output, unless it is taken.
    pub fn claim(&mut self, path: &Path) -> Result<()> {
        self.require_free(path)?;
        self.0.push(path.to_owned());
        Ok(())
    }

    pub fn require_free(&self, path: &Path) -> Result<()> {
        if self.holds(path) {
            let message = format!("`{}` is one of the model's files, or is named twice", path.display());
            return Err(Error::new(message).note("results need a file of their own"));
        }
        Ok(())
    }

    /// Moves a file out of the way, unless warnings are errors.
    pub fn set_aside(&self, path: &Path, warnings: &WarningSink) -> Result<()> {
        let real = if path.is_symlink() { destination(path) } else { path.to_owned() };
        let spare = self.spare_name(&real);
        let problem = format!("`{}` is not a table that this run can add to", path.display());
        let remedy = match warnings.strict {
            true => "name another file".to_owned(),
            false => format!("it is kept as `{}`, and a new one begins here", spare.display()),
        };
        warnings.warn(&Error::new(&problem).note(remedy))?;
        std::fs::rename(&real, &spare).map_err(|error| {
            Error::io(format!("{problem}, and cannot be moved: {error}")).note("name another file")
        })
    }

    /// An unused name beside a file: `m.old.csv`, then `m.old-2.csv`.
    fn spare_name(&self, path: &Path) -> PathBuf {
        let extension = path.extension().map(|end| format!(".{}", end.display())).unwrap_or_default();
        let name = |number| match number {
            1 => path.with_extension(format!("old{extension}")),
            _ => path.with_extension(format!("old-{number}{extension}")),
        };
        let is_free = |name: &PathBuf| name.symlink_metadata().is_err() && !self.holds(name);
        (1..u64::MAX).map(name).find(is_free).unwrap_or_default()
    }

    pub fn holds(&self, path: &Path) -> bool {
        self.0.iter().any(|other| is_same_file(path, other))
    }
}

/// A warning for a table whose name promises another format.
pub fn misleading(path: &Path) -> Option<Error> {
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    ["gpkg", "json", "ods", "shp", "tsv", "xls", "xlsx"].contains(&ending.as_str()).then(|| {
        Error::new(format!("`{}` will hold CSV, whatever its name says", path.display()))
            .note("end it with .csv or .parquet, or for agents, .geojson")
    })
}

/// A terminal, a pipe or `/dev/null` can take any number of outputs.
fn is_same_file(first: &Path, second: &Path) -> bool {
    let are_named_alike = || file_names::are_one(&destination(first), &destination(second));
    if first.is_file() && second.is_file() {
        // One that cannot be read is still known by its name.
        same_file::is_same_file(first, second).unwrap_or_else(|_| are_named_alike())
    } else {
        !first.exists() && !file_names::is_device(first) && are_named_alike()
    }
}
