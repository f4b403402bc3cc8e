//! A scenario and its scripts' declarations, checked and joined: all that a world is made from.

use std::sync::Arc;

use super::{Calendar, Catalog, DataTable, Follower, Layer, MoveRules, NamedRegion, Network, Occasions};
use crate::base::{Error, Limits, Result, Site, SpeciesId, Value, Vec3, words};
use crate::landscape::LandscapeParams;
use crate::schema::{DeclaredKey, Draw, Keys, Param, RulesDeclaration, Sound, Species, Update};
use crate::space::{Area, Geometry, Kind, MapFrame};

#[derive(Clone, Debug)]
pub struct Blueprint {
    pub geometry: Geometry,
    /// Where the world lies on the earth, if a map or the scenario says.
    pub map_frame: Option<MapFrame>,
    pub move_rules: MoveRules,
    pub landscape: Option<LandscapeParams>,
    pub sounds: Vec<Sound>,
    /// What a tick adds to `world.time`.
    pub time_step: f64,
    pub calendar: Option<Calendar>,
    pub tables: Vec<Arc<DataTable>>,
    pub followers: Vec<Follower>,
    pub params: Vec<Param>,
    pub species: Vec<Species>,
    pub layers: Vec<Layer>,
    pub regions: Vec<NamedRegion>,
    pub networks: Vec<Network>,
    pub rules: RulesDeclaration,
    pub catalog: Catalog,
    pub order: Order,
    /// Empty in a model that has only `step`.
    pub phases: Vec<Phase>,
    pub placements: Vec<Placement>,
    pub paint: Vec<Paint>,
    pub events: Vec<Event>,
    pub limits: Limits,
    /// The bytes that the lineage may take, if one is kept.
    pub lineage: Option<usize>,
}

/// A part of the tick that the scenario names.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    /// `step` stands for the species' own `step`.
    pub name: &'static str,
    pub update: Update,
    /// It runs when the ticks completed are a multiple of this.
    pub every: u64,
    /// The rules' function of the same name.
    pub function: Option<usize>,
}

/// Who takes a turn when. Ties fall by chance.
#[derive(Clone, Debug, Default)]
pub struct Order {
    /// Whether all of one species go before any of the next.
    pub by_species: bool,
    pub keys: Vec<SortKey>,
    pub newborns_act_at_once: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct SortKey {
    pub attribute: usize,
    pub descending: bool,
}

/// Agents of one species to put into the world.
#[derive(Clone, Debug)]
pub struct Placement {
    pub species: SpeciesId,
    pub count: usize,
    pub region: Option<Region>,
    /// The layer in proportion to which they are placed.
    pub density: Option<usize>,
    /// Starting values for all of them, set before `init`.
    pub values: Vec<(Target, Draw)>,
    pub singles: Vec<Single>,
    /// Whether it is an error if some find no room, and where to point then.
    pub must_fit: bool,
    pub site: Option<Site>,
}

/// One agent placed by itself.
#[derive(Clone, Debug, Default)]
pub struct Single {
    pub at: Option<Vec3>,
    /// Set before `init`, so that it can build on them, and again after.
    pub genome: Vec<(Target, Draw)>,
    /// Set after `init`.
    pub values: Vec<(Target, Draw)>,
}

impl Single {
    pub fn before_init(&self) -> impl Iterator<Item = &(Target, Draw)> {
        self.values.iter().filter(|(target, _)| matches!(target, Target::Age)).chain(&self.genome)
    }

    pub fn after_init(&self) -> impl Iterator<Item = &(Target, Draw)> {
        self.genome.iter().chain(&self.values).filter(|(target, _)| !matches!(target, Target::Age))
    }
}

/// What a starting value is for.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Velocity,
    Age,
    Field(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Region {
    Box { from: Vec3, to: Vec3 },
    Ball { center: Vec3, radius: f64 },
    Shapes(Arc<Area>),
}

/// A starting value that a map gives to one cell of a layer.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub layer: usize,
    pub cell: u32,
    pub value: f64,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub first: u64,
    pub every: Option<u64>,
    pub last: u64,
    pub occasions: Option<Occasions>,
    pub actions: Vec<Action>,
}

impl Event {
    pub fn is_due(&self, tick: u64) -> bool {
        (self.first..=self.last).contains(&tick)
            && self.every.map_or(tick == self.first, |every| (tick - self.first).is_multiple_of(every))
    }
}

#[derive(Clone, Debug)]
pub enum Action {
    Set {
        path: String,
        value: Value,
    },
    /// Kills this many, chosen at random, or all that there are.
    Kill {
        species: SpeciesId,
        count: usize,
    },
    Spawn(Placement),
    /// Runs one of the rules script's functions.
    Call(usize),
    Press(Keys),
}

impl Blueprint {
    pub fn has_event_that_sets(&self, wanted: &str, to: &Value) -> bool {
        let accepted = |value: &Value| {
            super::Setting::named(self, wanted).and_then(|setting| setting.accept(self, value.clone())).ok()
        };
        let mut actions = self.events.iter().flat_map(|event| &event.actions);
        actions.any(|action| matches!(action, Action::Set { path, value } if path == wanted && accepted(value).as_ref() == Some(to)))
    }

    pub fn species_named(&self, name: &str) -> Option<SpeciesId> {
        self.species.iter().position(|species| species.name == name)
    }

    /// How many of a species there are at the start.
    pub fn founders(&self, species: SpeciesId) -> usize {
        let placements = self.placements.iter().filter(|placement| placement.species == species);
        placements.map(|placement| placement.count + placement.singles.len()).sum()
    }

    /// The keys that the scripts declare. Of two for one key, the first is kept.
    pub fn keys(&self) -> Vec<DeclaredKey> {
        let mut all: Vec<DeclaredKey> = Vec::new();
        for key in self.species.iter().flat_map(|species| &species.keys).chain(&self.rules.keys) {
            if all.iter().all(|known| known.keys != key.keys) {
                all.push(key.clone());
            }
        }
        all
    }

    pub fn declared_keys(&self) -> Keys {
        Keys(self.keys().iter().fold(0, |all, key| all | key.keys.0))
    }

    /// A key that some script declares.
    pub fn key_named(&self, name: &str) -> Result<Keys> {
        let (key, declared) = (Keys::named(name)?, self.declared_keys());
        if declared.0 & key.0 != key.0 {
            return Err(Error::new(format!("no script declares the key `{name}`"))
                .suggest(name, declared.names())
                .note(format!(
                    "a species or the rules declare it as keys = {{ {name} = \"what it does\" }}"
                )));
        }
        Ok(key)
    }

    pub fn function_named(&self, name: &str) -> Result<usize> {
        let unknown = || {
            Error::new(format!("the rules have no function `{name}`")).suggest(name, &self.rules.functions)
        };
        self.rules.functions.iter().position(|known| known == name).ok_or_else(unknown)
    }

    pub fn layer_named(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name == name)
    }

    pub fn network_named(&self, name: &str) -> Option<usize> {
        self.networks.iter().position(|network| network.name == name)
    }

    /// The same, or an error that offers the others.
    pub fn require_network(&self, name: &str) -> Result<usize> {
        self.network_named(name).ok_or_else(|| {
            Error::new(format!("there is no network `{name}`"))
                .suggest(name, self.networks.iter().map(|network| &network.name))
                .note("networks are declared under `networks` in the scenario")
        })
    }

    #[cold]
    pub fn no_link_field(&self, name: &str, network: usize) -> Error {
        let network = &self.networks[network];
        Error::new(format!("a link of `{}` has no field `{name}`", network.name))
            .suggest(name, network.layout.names().chain(["from", "to", "length"]))
            .note("its fields are declared under the network's `state`, in the scenario")
    }

    /// The error for a name that a kind of agent, or with no kind a cell, does not have.
    #[cold]
    pub fn no_attribute(&self, name: &str, kind: Option<&Kind>) -> Error {
        let message = match kind.map(Kind::species) {
            None => format!("there is no layer `{name}`"),
            Some(&[only]) => format!("{} has no field `{name}`", words::a(&self.species[only].name)),
            Some(_) => format!("nobody in this group has a field `{name}`"),
        };
        let present = self
            .catalog
            .attributes
            .iter()
            .rev()
            .filter(|(_, attribute)| attribute.accessor(kind).kind().is_some());
        Error::new(message).suggest(name, present.map(|(name, _)| name))
    }
}
