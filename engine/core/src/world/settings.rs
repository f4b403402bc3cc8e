//! The values that can be changed while a world runs: parameters, and layers' rates.

use std::collections::BTreeMap;

use super::{Blueprint, Rates};
use crate::base::{Error, Result, SpeciesId, Value};
use crate::schema::Param;

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub world: Vec<Value>,
    pub species: Vec<Vec<Value>>,
    pub rates: Vec<Rates>,
    /// What has been changed since the start, by path. These outlast a reload.
    pub edits: BTreeMap<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    World(usize),
    Species(SpeciesId, usize),
    Regrow(usize),
    Decay(usize),
    Diffuse(usize),
}

impl Setting {
    /// Every setting, with the path that names it in a scenario.
    pub fn all(blueprint: &Blueprint) -> Vec<(String, Self)> {
        let mut all = Vec::new();
        for (index, param) in blueprint.params.iter().enumerate() {
            all.push((format!("params.{}", param.name), Self::World(index)));
        }
        for (id, species) in blueprint.species.iter().enumerate() {
            for (index, param) in species.params.iter().enumerate() {
                let path = format!("species.{}.params.{}", species.name, param.name);
                all.push((path, Self::Species(id, index)));
            }
        }
        for (index, layer) in blueprint.layers.iter().enumerate() {
            let rates = [
                ("regrow", Self::Regrow(index)),
                ("decay", Self::Decay(index)),
                ("diffuse", Self::Diffuse(index)),
            ];
            all.extend(rates.map(|(rate, setting)| (format!("layers.{}.{rate}", layer.name), setting)));
        }
        all
    }

    pub fn named(blueprint: &Blueprint, path: &str) -> Result<Self> {
        let all = Self::all(blueprint);
        let found = all.iter().find(|(known, _)| known == path).map(|&(_, setting)| setting);
        found.ok_or_else(|| {
            Error::new(format!("`{path}` is not something that can be set while the world runs"))
                .suggest(path, all.iter().map(|(path, _)| path))
        })
    }

    /// Checks a value against the setting's type and range.
    pub fn accept(self, blueprint: &Blueprint, value: Value) -> Result<Value> {
        let number = |name| Param::new(name, Value::Number(0.0));
        let share = |name| Param { min: 0.0, max: 1.0, ..number(name) };
        match self {
            Self::World(index) => blueprint.params[index].accept(value),
            Self::Species(species, index) => blueprint.species[species].params[index].accept(value),
            Self::Regrow(_) => number("regrow").accept(value),
            Self::Decay(_) => share("decay").accept(value),
            Self::Diffuse(_) => share("diffuse").accept(value),
        }
    }
}

impl Settings {
    pub fn new(blueprint: &Blueprint) -> Self {
        let defaults = |params: &[Param]| params.iter().map(|param| param.default.clone()).collect();
        Self {
            world: defaults(&blueprint.params),
            species: blueprint.species.iter().map(|species| defaults(&species.params)).collect(),
            rates: blueprint.layers.iter().map(|layer| layer.rates).collect(),
            edits: BTreeMap::new(),
        }
    }

    pub fn get(&self, setting: Setting) -> Value {
        match setting {
            Setting::World(index) => self.world[index].clone(),
            Setting::Species(species, index) => self.species[species][index].clone(),
            Setting::Regrow(layer) => Value::Number(self.rates[layer].regrow),
            Setting::Decay(layer) => Value::Number(self.rates[layer].decay),
            Setting::Diffuse(layer) => Value::Number(self.rates[layer].diffuse),
        }
    }

    pub fn set(&mut self, blueprint: &Blueprint, path: &str, value: Value) -> Result<()> {
        let setting = Setting::named(blueprint, path)?;
        let value = setting.accept(blueprint, value)?;
        self.edits.insert(path.to_owned(), value.clone());
        let rate = value.number().unwrap_or(0.0);
        match setting {
            Setting::World(index) => self.world[index] = value,
            Setting::Species(species, index) => self.species[species][index] = value,
            Setting::Regrow(layer) => self.rates[layer].regrow = rate,
            Setting::Decay(layer) => self.rates[layer].decay = rate,
            Setting::Diffuse(layer) => self.rates[layer].diffuse = rate,
        }
        Ok(())
    }
}
