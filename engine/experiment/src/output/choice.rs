//! What `output` asks for.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::names::{Named, names};
use faunarium_base::Result;
use faunarium_core::model::Model;
use faunarium_core::state::AgentTable;
use faunarium_formats::yaml::At;

pub const AGENTS: &str = "agents";
/// Folders, with a table for each name.
pub const RECORDS: &str = "records";
pub const LAYERS: &str = "layers";

/// Names are [`Named`] until the model has been asked about them.
#[derive(Debug, Serialize, Deserialize)]
pub struct Output<Name = String> {
    pub agents: Option<Agents<Name>>,
    pub records: bool,
    pub layers: Option<Layers<Name>>,
    pub format: Format,
}

/// An empty list stands for all. With no `every`, they are written at the end.
#[derive(Debug, Serialize, Deserialize)]
pub struct Agents<Name> {
    pub species: Vec<Name>,
    pub fields: Vec<Name>,
    pub every: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Layers<Name> {
    pub names: Vec<Name>,
    pub every: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    #[default]
    Csv,
    Parquet,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "some fields are here only to have their names checked")]
struct Keys {
    agents: Option<IgnoredAny>,
    records: Option<bool>,
    layers: Option<IgnoredAny>,
    format: Option<Format>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the fields are here only to have their names and types checked")]
struct AgentKeys {
    species: Option<IgnoredAny>,
    fields: Option<IgnoredAny>,
    every: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "the fields are here only to have their names and types checked")]
struct LayerKeys {
    names: Option<IgnoredAny>,
    every: Option<u64>,
}

/// None if it asks for nothing.
pub fn read(at: &At<'_>) -> Result<Option<Output<Named>>> {
    if !at.is_present() {
        return Ok(None);
    }
    if !at.is_map() {
        return Err(at.wrong("a map, such as { agents: true, records: true }"));
    }
    let keys: Keys = at.parse()?;
    let output = Output {
        agents: read_agents(&at.key("agents"))?,
        records: keys.records.unwrap_or(false),
        layers: read_layers(&at.key("layers"))?,
        format: keys.format.unwrap_or_default(),
    };
    Ok(Some(output).filter(|output| output.agents.is_some() || output.records || output.layers.is_some()))
}

fn read_agents(at: &At<'_>) -> Result<Option<Agents<Named>>> {
    at.is_map().then(|| at.parse::<AgentKeys>()).transpose()?;
    let Some(species) = chosen(at, "species")? else { return Ok(None) };
    Ok(Some(Agents { species, fields: names(&at.key("fields"))?, every: every(at)? }))
}

fn read_layers(at: &At<'_>) -> Result<Option<Layers<Named>>> {
    at.is_map().then(|| at.parse::<LayerKeys>()).transpose()?;
    let Some(names) = chosen(at, "names")? else { return Ok(None) };
    Ok(Some(Layers { names, every: every(at)? }))
}

/// From `true`, from some names, or from a map that has them under `key`.
fn chosen(at: &At<'_>, key: &str) -> Result<Option<Vec<Named>>> {
    match at.parse::<Option<bool>>() {
        Ok(None) if at.is_blank() => Err(at.wrong("true, some names, or a map")),
        Ok(is_wanted) => Ok((is_wanted == Some(true)).then(Vec::new)),
        Err(_) => names(&if at.is_map() { at.key(key) } else { *at }).map(Some),
    }
}

fn every(at: &At<'_>) -> Result<Option<u64>> {
    Ok(at.key("every").number_that(|every| every >= 1.0, "1 or more")?.map(|every| every as u64))
}

fn texts(names: &[Named]) -> Vec<String> {
    names.iter().map(|name| name.text.clone()).collect()
}

impl Output<Named> {
    pub fn checked(&self, model: &Model) -> Result<Output> {
        Ok(Output {
            agents: self.agents.as_ref().map(|agents| agents.checked(model)).transpose()?,
            records: self.records,
            layers: self.layers.as_ref().map(|layers| layers.checked(model)).transpose()?,
            format: self.format,
        })
    }
}

impl Agents<Named> {
    fn checked(&self, model: &Model) -> Result<Agents<String>> {
        let species = texts(&self.species);
        for kind in &self.species {
            AgentTable::new(model, std::slice::from_ref(&kind.text), &[])
                .map_err(|error| error.at(kind.site.clone()))?;
        }
        for field in &self.fields {
            AgentTable::new(model, &species, std::slice::from_ref(&field.text))
                .map_err(|error| error.at(field.site.clone()))?;
        }
        Ok(Agents { species, fields: texts(&self.fields), every: self.every })
    }
}

impl Layers<Named> {
    fn checked(&self, model: &Model) -> Result<Layers<String>> {
        let mut names: Vec<String> = model.layers.iter().map(|layer| layer.name.clone()).collect();
        for name in &self.names {
            name.position(&names, "the model has no layer")?;
        }
        names.retain(|layer| self.names.is_empty() || self.names.iter().any(|name| name.text == *layer));
        Ok(Layers { names, every: self.every })
    }
}

impl Output {
    /// The file of a table, such as `records/kills`, within the results.
    pub fn file_of(&self, table: &str) -> String {
        match self.format {
            Format::Csv => format!("{table}.csv"),
            Format::Parquet => format!("{table}.parquet"),
        }
    }

    /// What it may put at the top of the results.
    pub fn files_and_folders(&self) -> Vec<String> {
        let agents = self.agents.as_ref().map(|_| self.file_of(AGENTS));
        let layers = self.layers.as_ref().map(|_| LAYERS.into());
        [agents, self.records.then(|| RECORDS.into()), layers].into_iter().flatten().collect()
    }
}
