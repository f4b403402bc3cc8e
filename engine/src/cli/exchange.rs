//! `faunarium import` and `faunarium genome`, which each make one YAML file.

use std::io::Write;
use std::path::Path;

use super::{say, tell};
use crate::{Options, Session, project};
use faunarium_base::{Error, Result};

pub fn import(scenario: &Path, file: &Path, out: Option<&Path>, options: &Options) -> Result<()> {
    let imported = project::import(scenario, file, options)?;
    imported
        .needs
        .iter()
        .for_each(|file| tell(&format!("note: keep a copy of {file} beside the new scenario")));
    deliver(&imported.text, out)
}

pub fn genome(save: &Path, id: u64, out: Option<&Path>, options: &Options) -> Result<()> {
    if !Session::is_save(save) {
        return Err(Error::new(format!("`{}` is not a saved run", save.display()))
            .note("`faunarium run SCENARIO --save FILE` makes one"));
    }
    let session = Session::open(save, options)?;
    let agent = session.agent(id).ok_or_else(|| {
        Error::new(format!("there is no living agent #{id} in this run"))
            .note("`faunarium run SAVE --ticks 0 --agents FILE` lists the living, with their genes")
    })?;
    deliver(&agent.genome(), out)
}

fn deliver(text: &str, out: Option<&Path>) -> Result<()> {
    let Some(path) = out else { return say(text.trim_end()) };
    std::fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| {
        Error::io(format!("`{}` cannot be written: {error}", path.display()))
            .note("name a new file, in a folder that exists; nothing is overwritten")
    })
}
