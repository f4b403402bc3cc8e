//! `faunarium import` and `faunarium genome`, which each make one YAML file.

use std::io::Write;
use std::path::Path;

use super::{say, tell};
use crate::{Options, Session, Value, project};
use faunarium_base::{Error, FARTHEST, Result};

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
    let model = session.model();
    let species = model.species.iter().filter(|species| species.name == agent.species());
    for gene in species.flat_map(|species| species.genes()) {
        if agent.value(&gene.name).is_some_and(|value| !fits_a_genome(&value)) {
            let warning = Error::new(format!("the gene `{}` will not read back as it is", gene.name)).note(
                "a genome's file holds no agent, no number beyond 1e100, and only text as a map's keys",
            );
            tell(&warning.as_warning());
        }
    }
    deliver(&agent.genome(), out)
}

fn fits_a_genome(value: &Value) -> bool {
    let is_plain = |value: &Value| match value {
        Value::Number(number) => number.abs() <= FARTHEST,
        other => matches!(other, Value::Text(_) | Value::Boolean(_)),
    };
    match value {
        Value::Nil => true,
        Value::Vec(parts) => parts.iter().all(|part| part.abs() <= FARTHEST),
        Value::List(items) => items.iter().all(is_plain),
        Value::Map(entries) => {
            entries.iter().all(|(key, item)| matches!(key, Value::Text(_)) && is_plain(item))
        }
        other => is_plain(other),
    }
}

fn deliver(text: &str, out: Option<&Path>) -> Result<()> {
    let Some(path) = out else { return say(text.trim_end()) };
    std::fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())).map_err(|error| {
        Error::io(format!("`{}` cannot be written: {error}", path.display()))
            .note("name a new file, in a folder that exists; nothing is overwritten")
    })
}
