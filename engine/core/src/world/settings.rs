//! The values that can be changed while a world runs: parameters, and layers' rates.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{Blueprint, Rates};
use crate::base::{Error, Result, SpeciesId, Value};
use crate::schema::{Param, Species};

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
    pub fn rates(layer: usize) -> [Self; 3] {
        [Self::Regrow(layer), Self::Decay(layer), Self::Diffuse(layer)]
    }

    pub fn all(blueprint: &Blueprint) -> impl Iterator<Item = Self> {
        let of_species = |(id, species): (usize, &Species)| {
            (0..species.params.len()).map(move |index| Self::Species(id, index))
        };
        (0..blueprint.params.len())
            .map(Self::World)
            .chain(blueprint.species.iter().enumerate().flat_map(of_species))
            .chain((0..blueprint.layers.len()).flat_map(Self::rates))
    }

    pub fn named(blueprint: &Blueprint, path: &str) -> Result<Self> {
        Self::all(blueprint).find(|setting| setting.path(blueprint) == path).ok_or_else(|| {
            Error::new(format!("`{path}` is not something that can be set while the world runs"))
                .suggest(path, Self::all(blueprint).map(|setting| setting.path(blueprint)))
        })
    }

    /// How a scenario names it.
    pub fn path(self, blueprint: &Blueprint) -> String {
        let name = &self.declaration(blueprint).name;
        match self {
            Self::World(_) => format!("params.{name}"),
            Self::Species(species, _) => format!("species.{}.params.{name}", blueprint.species[species].name),
            Self::Regrow(layer) | Self::Decay(layer) | Self::Diffuse(layer) => {
                format!("layers.{}.{name}", blueprint.layers[layer].name)
            }
        }
    }

    /// Its name, default and range. A layer's rate is a parameter that the engine declares.
    pub fn declaration(self, blueprint: &Blueprint) -> Cow<'_, Param> {
        let rates = |layer: usize| blueprint.layers[layer].rates;
        let number = |name, value, doc: &str| Param {
            doc: Some(doc.into()),
            ..Param::new(name, Value::Number(value))
        };
        let share = |name, value, doc| Param { min: 0.0, max: 1.0, ..number(name, value, doc) };
        match self {
            Self::World(index) => Cow::Borrowed(&blueprint.params[index]),
            Self::Species(species, index) => Cow::Borrowed(&blueprint.species[species].params[index]),
            Self::Regrow(layer) => {
                Cow::Owned(number("regrow", rates(layer).regrow, "added to each cell each tick"))
            }
            Self::Decay(layer) => {
                Cow::Owned(share("decay", rates(layer).decay, "the share that is lost each tick"))
            }
            Self::Diffuse(layer) => {
                Cow::Owned(share("diffuse", rates(layer).diffuse, "the share that spreads each tick"))
            }
        }
    }

    /// Checks a value against the setting's type and range.
    pub fn accept(self, blueprint: &Blueprint, value: Value) -> Result<Value> {
        self.declaration(blueprint).accept(value)
    }

    /// Has every new world start with a value that was accepted.
    pub fn set_default(self, blueprint: &mut Blueprint, value: Value) {
        let rate = value.number().unwrap_or(0.0);
        match self {
            Self::World(index) => blueprint.params[index].default = value,
            Self::Species(species, index) => blueprint.species[species].params[index].default = value,
            Self::Regrow(layer) => blueprint.layers[layer].rates.regrow = rate,
            Self::Decay(layer) => blueprint.layers[layer].rates.decay = rate,
            Self::Diffuse(layer) => blueprint.layers[layer].rates.diffuse = rate,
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
