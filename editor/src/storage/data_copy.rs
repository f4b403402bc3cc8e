//! Bringing a table or a map into a model's folder, over no other file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use faunarium::project::{DataFile, DataKind};

/// The maps that would take a new sidecar of their name for their own.
const SIDECAR_READERS: [&str; 5] = ["shp", "asc", "tif", "tiff", "png"];

/// What a scenario in `folder` is to call the file: its own name if that is free or holds a copy, or else a numbered one.
pub fn name_in(folder: &Path, data: &DataFile) -> String {
    let real = |path: &Path| path.canonicalize().ok();
    let inside = real(data.path()).zip(real(folder));
    if let Some(inner) = inside.as_ref().and_then(|(path, folder)| path.strip_prefix(folder).ok()) {
        return inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
    }

    let own = data.path().file_stem().unwrap_or_default().to_string_lossy();
    let mut stems = [own.to_string()].into_iter().chain((2..).map(|number| format!("{own}-{number}")));
    let stem = stems.find(|stem| is_available(folder, stem, data)).unwrap_or_default();
    data.files(&stem).swap_remove(0).1
}

/// Whether every file of that stem which could be mixed up with the data's is a copy of one of them.
fn is_available(folder: &Path, stem: &str, data: &DataFile) -> bool {
    let files = data.files(stem);
    let mut rivals = vec![files[0].1.clone()];
    if data.kind() != DataKind::Table {
        let readers = SIDECAR_READERS.into_iter().filter(|_| files.len() > 1);
        rivals.extend(DataFile::SIDECARS.into_iter().chain(readers).map(|ending| format!("{stem}.{ending}")));
    }

    let present = folder.read_dir().into_iter().flatten().flatten();
    let mut present = present.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    present.all(|(name, path)| {
        let is_copy = |(file, new_name): &(PathBuf, String)| *new_name == name && are_alike(file, &path);
        // Some systems do not tell names apart by case.
        rivals.iter().all(|rival| rival.to_lowercase() != name.to_lowercase()) || files.iter().any(is_copy)
    })
}

fn are_alike(one: &Path, other: &Path) -> bool {
    let length = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
    length(one) == length(other) && fs::read(one).is_ok_and(|bytes| Some(bytes) == fs::read(other).ok())
}

/// Copies it and its sidecars, or if any fails, none. Gives its name there.
pub fn copy_into(folder: &Path, data: &DataFile) -> Result<String, String> {
    let name = name_in(folder, data);
    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem);
    let mut made = Vec::new();
    for (file, new_name) in data.files(stem) {
        let target = folder.join(new_name);
        if target.exists() {
            continue;
        }
        let copied = File::create_new(&target).and_then(|mut copy| {
            made.push(target.clone());
            io::copy(&mut File::open(&file)?, &mut copy)
        });
        if let Err(error) = copied {
            made.iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(format!("`{}` cannot be copied to `{}`: {error}", file.display(), target.display()));
        }
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_and_its_sidecars_take_a_name_that_no_other_file_could_be_mixed_up_with() {
        let [from, to] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (name, text) in [("a.asc", "cells"), ("a.prj", "system"), ("b.asc", "more cells")] {
            fs::write(from.path().join(name), text).unwrap();
        }
        for stranger in ["a.tif", "B.prj"] {
            fs::write(to.path().join(stranger), "theirs").unwrap();
        }
        let copy =
            |name: &str| copy_into(to.path(), &DataFile::at(&from.path().join(name)).unwrap()).unwrap();

        assert_eq!(copy("a.asc"), "a-2.asc", "`a.tif` would take its .prj");
        assert_eq!(fs::read_to_string(to.path().join("a-2.prj")).unwrap(), "system");
        assert_eq!(copy("a.prj"), "a-2.asc", "a copy is used again");
        assert_eq!(copy("b.asc"), "b-2.asc", "it would take `B.prj`");
        assert_eq!(to.path().read_dir().unwrap().count(), 5);
    }
}
