//! Running one model many times over, with a few values changed and its scripts still compiled.

use std::sync::Arc;

use super::{Options, Session};
use crate::base::{Error, Result, SpeciesId, Value};
use crate::scenario::{self, Files, Loader, Version};
use crate::world::{Blueprint, Setting, World};

/// A value that can be changed without loading the model again.
#[derive(Clone, Copy)]
pub(crate) enum Tweak {
    Setting(Setting),
    Count(SpeciesId),
}

impl Tweak {
    pub(crate) fn named(blueprint: &Blueprint, path: &str) -> Option<Self> {
        let counted = || blueprint.species_named(path.strip_prefix("species.")?.strip_suffix(".count")?);
        Setting::named(blueprint, path).ok().map(Self::Setting).or_else(|| counted().map(Self::Count))
    }

    /// Leaves the blueprint as `--set` would have made it.
    fn apply(self, blueprint: &mut Blueprint, value: Value) -> Result<()> {
        let setting = match self {
            Self::Setting(setting) => setting,
            Self::Count(species) => {
                let count = value.number().filter(|count| {
                    count.fract() == 0.0 && (0.0..=blueprint.limits.agents as f64).contains(count)
                });
                blueprint.placements[species].count = count
                    .ok_or_else(|| Error::new(format!("`count` cannot be {}", value.described())))?
                    as usize;
                return Ok(());
            }
        };
        let value = setting.accept(blueprint, value)?;
        let rate = value.number().unwrap_or(0.0);
        match setting {
            Setting::World(index) => blueprint.params[index].default = value,
            Setting::Species(species, index) => blueprint.species[species].params[index].default = value,
            Setting::Regrow(layer) => blueprint.layers[layer].rates.regrow = rate,
            Setting::Decay(layer) => blueprint.layers[layer].rates.decay = rate,
            Setting::Diffuse(layer) => blueprint.layers[layer].rates.diffuse = rate,
        }
        Ok(())
    }
}

/// A model's files as they stood at one time.
#[doc(hidden)]
#[derive(Clone)]
pub struct Snapshot(pub(crate) Arc<Version>);

impl Session {
    #[doc(hidden)]
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.model.version.clone())
    }

    /// A session on files that are all in hand.
    pub(crate) fn of_bundle(files: Files, options: &Options) -> Result<Self> {
        let scripts = options.for_scripts()?;
        let mut model = scenario::load(Loader::of(bundle, None), &options.overrides, &scripts)?;
        let world = model.set_up(options.seed.or(model.seed).unwrap_or(0))?;
        Ok(Self::assemble(None, options, scripts, model, world))
    }

    /// Begins a new run. Its version is then out of step with its blueprint, so it must not be saved.
    pub(crate) fn restart_with(
        &mut self,
        tweaks: impl Iterator<Item = (Tweak, Value)>,
        seed: u64,
    ) -> Result<()> {
        let blueprint = Arc::make_mut(&mut self.model.blueprint);
        { tweaks }.try_for_each(|(tweak, value)| tweak.apply(blueprint, value))?;
        self.restart(seed)
    }

    /// Takes up another world of the same model. The same holds.
    pub(crate) fn continue_from(&mut self, world: World) {
        (self.world, self.wreck) = (world, None);
        self.timeline = super::Timeline::new(self.model.version.clone(), self.world.seed);
        (self.applied, self.timeline.last_tick) = (0, self.world.tick);
    }
}
