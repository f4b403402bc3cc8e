//! The virtual environment that holds the pinned Mesa.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Result;

const PACKAGE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const INTERPRETER: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

/// A file in tests/peers.
pub fn peer_file(name: &str) -> PathBuf {
    Path::new(PACKAGE_FOLDER).join("peers").join(name)
}

/// The environment's interpreter. Makes the environment on first use, and when the pins change.
pub fn interpreter() -> Result<PathBuf> {
    let environment = Path::new(PACKAGE_FOLDER).with_file_name("target").join("mesa-venv");
    let interpreter = environment.join(INTERPRETER);
    let requirements = peer_file("requirements.txt");
    let pins = fs::read(&requirements)
        .map_err(|error| format!("cannot read {}: {error}", requirements.display()))?;

    // Written last, so that an interrupted installation is started again.
    let receipt = environment.join("installed-requirements.txt");
    if !interpreter.exists() || !fs::read(&receipt).is_ok_and(|installed| installed == pins) {
        install(&environment, &requirements)?;
        fs::write(receipt, pins)?;
    }
    Ok(interpreter)
}

fn install(environment: &Path, requirements: &Path) -> Result<()> {
    require(
        Command::new(SYSTEM_PYTHON).args(["-c", "import sys; sys.exit(sys.version_info < (3, 11))"]),
        &format!("Mesa needs Python 3.11 or later, on the PATH as `{SYSTEM_PYTHON}`"),
    )?;
    eprintln!("installing Mesa in {}", environment.display());
    require(
        Command::new(SYSTEM_PYTHON).args(["-m", "venv", "--clear"]).arg(environment),
        "cannot make a virtual environment (on Debian and Ubuntu, install python3-venv)",
    )?;
    require(
        Command::new(environment.join(INTERPRETER))
            .args(["-m", "pip", "install", "--quiet"])
            .args(["--disable-pip-version-check", "--requirement"])
            .arg(requirements),
        "pip could not install Mesa",
    )
}

fn require(command: &mut Command, problem: &str) -> Result<()> {
    // Standard output is kept for the report.
    match command.stdout(io::stderr()).status() {
        Ok(status) if status.success() => Ok(()),
        _ => Err(format!("{problem}\n  = to run without Mesa, add --no-mesa").into()),
    }
}
