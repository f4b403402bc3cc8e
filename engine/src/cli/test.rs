//! `faunarium test`

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{say, tell};
use crate::{Error, Options, Result, project, text};

const SUFFIX: &str = "_test.lua";
const DEEPEST_FOLDER: usize = 6;

pub fn test(path: &Path, options: &Options) -> Result<ExitCode> {
    let mut files = if path.is_file() { vec![path.to_owned()] } else { test_files(path, DEEPEST_FOLDER) };
    files.sort();
    let (mut passed, mut failed) = (0, 0);
    for file in &files {
        let tests = project::tests(file, options)?;
        say(&file.display().to_string())?;
        for test in tests {
            let name = text::printable(test.name());
            match test.run(options) {
                Ok(()) => {
                    passed += 1;
                    say(&format!("  ok      {name}"))?;
                }
                Err(error) => {
                    failed += 1;
                    say(&format!("  FAILED  {name}"))?;
                    tell(&error.styled());
                }
            }
        }
    }
    if passed + failed == 0 {
        return Err(Error::new(format!("there are no tests in `{}`", path.display())).note(format!(
            "tests go in files such as species/tests/sheep{SUFFIX}, which end with `return tests {{ ... }}`"
        )));
    }
    say(&format!("\n{passed} passed, {failed} failed"))?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn test_files(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let found = |entry: std::fs::DirEntry| match entry.file_name().to_string_lossy() {
        name if name.ends_with(SUFFIX) => vec![entry.path()],
        name if depth > 0 && !name.starts_with('.') && name != "target" => {
            test_files(&entry.path(), depth - 1)
        }
        _ => Vec::new(),
    };
    folder.read_dir().into_iter().flatten().flatten().flat_map(found).collect()
}
