//! Running one model many times over, with its scripts still compiled.

use std::sync::Arc;

use super::checkpoints::Checkpoints;
use super::{Session, Timeline};
use crate::base::{Result, SpeciesId, Value};
use crate::scenario::{Version, parse_value};
use crate::world::{Blueprint, Setting, World};

/// A copy of a run at one moment, for [`Session::restore`].
#[derive(Clone)]
pub struct Snapshot {
    world: World,
    version: Arc<Version>,
    timeline: Timeline,
    is_repeatable: bool,
}

impl Session {
    /// Begins a new run of the same files, with these overrides in place of the present ones. Each is written
    /// as for [`Options::set`](crate::Options::set).
    ///
    /// If only the values of parameters, layers' rates and species' counts differ, nothing is loaded again.
    /// On an error nothing has changed.
    pub fn restart_with(&mut self, seed: u64, overrides: &[String]) -> Result<()> {
        let version = Version { files: self.compiled.version.files.clone(), overrides: overrides.to_vec() };
        self.waiting = None;
        let Some(blueprint) =
            with_new_values(&self.compiled.blueprint, &self.compiled.version.overrides, overrides)
        else {
            return self.restart_as(self.load_version(&version)?, seed);
        };
        self.compiled.blueprint = blueprint;
        let earlier = std::mem::replace(&mut self.compiled.version, Arc::new(version));
        self.restart(seed).inspect_err(|_| {
            if !Arc::ptr_eq(&self.compiled.blueprint, &self.world.blueprint) {
                self.compiled.blueprint = self.world.blueprint.clone();
                self.compiled.version = earlier;
            }
        })
    }

    /// Copies the world and its past. It costs about as much as one tick.
    pub fn snapshot(&self) -> Result<Snapshot> {
        self.require_whole()?;
        let mut timeline = self.timeline.clone();
        timeline.cut(self.now());
        Ok(Snapshot {
            world: self.world.clone(),
            version: self.compiled.version.clone(),
            timeline,
            is_repeatable: self.checkpoints.floor().is_none(),
        })
    }

    /// Becomes the run that a snapshot holds. The present run and its branches are forgotten.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.version != self.compiled.version {
            self.compiled = self.load_version(&snapshot.version)?;
        }
        self.world = snapshot.world.clone();
        self.timeline = snapshot.timeline.clone();
        self.applied = self.timeline.log.len();
        self.branches.clear();
        self.checkpoints = Checkpoints::default();
        self.failure = None;
        if !snapshot.is_repeatable {
            self.checkpoints.add(self.checkpoint(true), self.options.history);
        }
        Ok(())
    }
}

/// The blueprint as `new` overrides would have made it, if that can be had without loading the model.
fn with_new_values(blueprint: &Arc<Blueprint>, old: &[String], new: &[String]) -> Option<Arc<Blueprint>> {
    if !old.iter().map(|one| path_of(one)).eq(new.iter().map(|one| path_of(one))) {
        return None;
    }
    let mut blueprint = blueprint.clone();
    for (index, assignment) in new.iter().enumerate().filter(|&(index, new)| *new != old[index]) {
        let (path, text) = assignment.split_once('=')?;
        let is_undone_later = new[index + 1..].iter().any(|later| overlaps(path_of(later), path));
        if is_undone_later {
            return None;
        }
        let value = parse_value(text, &blueprint.limits).ok()?;
        set_start(Arc::make_mut(&mut blueprint), path, value)?;
    }
    Some(blueprint)
}

fn path_of(assignment: &str) -> &str {
    assignment.split('=').next().unwrap_or_default().trim()
}

/// Whether one path is the other, or lies within it.
fn overlaps(first: &str, second: &str) -> bool {
    first.split('.').zip(second.split('.')).all(|(ours, theirs)| ours == theirs)
}

fn set_start(blueprint: &mut Blueprint, path: &str, value: Value) -> Option<()> {
    if let Some(species) = counted_species(blueprint, path) {
        let most = blueprint.limits.agents as f64;
        let count = value.number().filter(|count| count.fract() == 0.0 && (0.0..=most).contains(count))?;
        blueprint.placements[species].count = count as usize;
        return Some(());
    }
    let setting = Setting::named(blueprint, path).ok()?;
    let value = setting.accept(blueprint, value).ok()?;
    setting.set_default(blueprint, value);
    Some(())
}

fn counted_species(blueprint: &Blueprint, path: &str) -> Option<SpeciesId> {
    blueprint.species_named(path.strip_prefix("species.")?.strip_suffix(".count")?)
}
