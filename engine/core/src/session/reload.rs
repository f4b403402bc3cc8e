//! Swapping new code into a running world, as a transaction.

use std::sync::Arc;

use super::timeline::ChangeKind;
use super::{Session, notes, start_notes};
use crate::base::{Error, Purpose, Result, Source};
use crate::scenario::{self, CompiledModel, Files, Library, Loader};
use crate::tick;
use crate::world::{Migration, Placement, World};

/// What a reload did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reloaded {
    /// The files that differed. With none, the run is as it was.
    pub changed: Vec<String>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

impl Session {
    /// Reads the model's files again and, if all is well, runs on with them and the same agents.
    ///
    /// On an error nothing has changed, and the old code can run on. After a rewind, this is how to
    /// go again from there with today's scripts: it starts a branch.
    pub fn reload(&mut self) -> Result<Reloaded> {
        self.waiting = None;
        let known = self.files_in_hand();
        let mut loader = Loader::of(known.clone(), self.library.as_mut());
        let is_same = |(request, old): (&scenario::Request, &Arc<Source>)| {
            loader.fetch(request.clone()).is_ok_and(|new| new == *old)
        };
        let is_unchanged = self.compiled.version.files.iter().all(is_same);
        let mut reloaded = if is_unchanged {
            Reloaded::default()
        } else {
            let outcome = self.swap_in(known, &[]);
            outcome.map_err(|error| {
                if self.waiting.is_some() {
                    error.note("or restart, which takes the files as they are now")
                } else {
                    error
                }
            })?
        };
        let offered = self.offered_species();
        reloaded.notes.extend(
            offered
                .difference(&self.offered)
                .filter(|name| name.contains('/'))
                .map(|name| format!("the species `{name}` can now be used")),
        );
        self.offered = offered;
        Ok(reloaded)
    }

    /// Reloads with these contents in place of files beside the scenario, as for [`Options::file`](crate::Options::file),
    /// and with more overrides. The other files stay as they were last read. On an error nothing has changed.
    pub fn reload_given(&mut self, files: &[(String, Vec<u8>)], overrides: &[String]) -> Result<Reloaded> {
        let mut known = Files::clone(&self.compiled.version.files);
        known.retain(|request, _| !files.iter().any(|(name, _)| request.is_for(name)));
        let mut library = self.library.clone().unwrap_or_else(|| Library::here(self.scripts.limits));
        library.given.extend(files.iter().map(|(name, contents)| (name.clone(), contents[..].into())));
        let is_new = |set: &&String| !self.compiled.version.overrides.contains(set);
        let overrides: Vec<String> = overrides.iter().filter(is_new).cloned().collect();

        let earlier = self.library.replace(library);
        let outcome = self.swap_in(known, &overrides);
        if outcome.is_err() || earlier.is_none() {
            (self.library, self.waiting) = (earlier, None);
        }
        outcome
    }

    /// Reloads the same files with more overrides.
    pub(super) fn reload_with(&mut self, overrides: &[String]) -> Result<Reloaded> {
        self.swap_in(Files::clone(&self.compiled.version.files), overrides)
    }

    /// What `known` lacks is read from disk.
    pub(super) fn swap_in(&mut self, known: Files, more_overrides: &[String]) -> Result<Reloaded> {
        self.require_whole()?;
        let overrides = [&self.compiled.version.overrides, more_overrides].concat();
        let mut model = scenario::load(Loader::of(known, self.library.as_mut()), &overrides, &self.scripts)?;
        model.share_with(&self.compiled);
        let migration = match model.fit(&self.world) {
            Ok(migration) => migration,
            Err(error) => {
                self.waiting = Some(model);
                return Err(error);
            }
        };
        let (world, mut notes) = model.adopt(migration, &self.world)?;
        // One tick on a copy meets most mistakes before they can stop the real world.
        let (mut copy, silence) = (world.clone(), self.scripts.silence());
        model.advance(&mut copy).and_then(|()| model.measure_all(&copy))?;
        model.try_viewing(&copy)?;
        drop(copy);
        notes.extend(start_notes::of(&self.compiled, &mut model, &world));
        drop(silence);

        notes.extend(notes::on_reload(&self.compiled, &model, &world));
        let changed = changed_files(&self.compiled.version.files, &model.version.files);
        self.record(ChangeKind::Reload(model.version.clone()));
        (self.compiled, self.world) = (model, world);
        self.keep_checkpoint();
        Ok(Reloaded { changed, notes })
    }
}

impl CompiledModel {
    pub(super) fn fit(&self, world: &World) -> Result<Migration> {
        if world.blueprint.geometry != self.blueprint.geometry {
            let error = Error::new("a change to `world` needs a restart").at(self.world_site.clone());
            return Err(
                error.note("nothing was changed; to run on with these agents, keep `world` as it was")
            );
        }
        world.migrated(self.blueprint.clone())
    }

    /// Finishes a migration with what needs the new scripts.
    pub(super) fn adopt(&mut self, migration: Migration, old: &World) -> Result<(World, Vec<String>)> {
        let Migration { mut world, mut notes, conversions } = migration;
        conversions.into_iter().try_for_each(|conversion| self.scripts.convert(&mut world, conversion))?;
        let species = &self.blueprint.species;
        let is_new = |id: usize| old.blueprint.species_named(&species[id].name).is_none();
        let joining = self.blueprint.placements.iter().filter(|placement| is_new(placement.species));
        let joining: Vec<Placement> =
            joining.map(|placement| Placement { must_fit: false, ..placement.clone() }).collect();
        let key = world.key(Purpose::Placement).with(world.agents.next_id());
        let networks = &self.blueprint.networks;
        let is_new_network = |&index: &usize| old.blueprint.network_named(&networks[index].name).is_none();
        let new_networks: Vec<usize> = (0..networks.len()).filter(is_new_network).collect();
        tick::place(&mut world, &mut self.scripts, joining.iter(), &new_networks, key)?;
        world.clear_dead();
        world.stopped = None;
        notes.extend(
            (0..species.len())
                .filter(|&id| is_new(id))
                .map(|id| format!("`{}` has joined the world", species[id].name)),
        );
        Ok((world, notes))
    }
}

fn changed_files(old: &Files, new: &Files) -> Vec<String> {
    let differing = new.iter().filter(|&(request, source)| old.get(request) != Some(source));
    let mut names: Vec<String> = differing.map(|(_, source)| source.name.clone()).collect();
    names.sort();
    names.dedup();
    names
}
