//! Swapping new code into a running world, as a transaction.

use super::Session;
use crate::base::{Error, Purpose, Result};
use crate::scenario::{self, Bundle, Model, Shelf};
use crate::tick;
use crate::world::{Blueprint, Migration, Placement, World};

/// What a reload did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reloaded {
    /// The files that differed. With none, nothing was done.
    pub changed: Vec<String>,
    /// What else the user should know.
    pub notes: Vec<String>,
}

impl Session {
    /// Reads the model's files again and, if all is well, runs on with them and the same agents.
    ///
    /// On an error nothing has changed, and the old code can run on.
    pub fn reload(&mut self) -> Result<Reloaded> {
        self.waiting = None;
        let mut shelf = Shelf::new(&mut self.library);
        if self
            .model
            .bundle
            .iter()
            .all(|(request, old)| shelf.fetch(request.clone()).is_ok_and(|new| new == *old))
        {
            return Ok(Reloaded::default());
        }
        if let Some(error) = &self.wreck {
            return Err(error
                .clone()
                .note("the world stopped in the middle of a tick, and must be restarted"));
        }
        let mut model = scenario::load(
            Shelf::new(&mut self.library),
            &self.options.overrides,
            &self.options.for_scripts()?,
        )?;
        let migration = match fit(&self.world, &model) {
            Ok(migration) => migration,
            Err(error) => {
                self.waiting = Some(model);
                return Err(error.note("or restart, which takes the files as they are now"));
            }
        };
        let (world, mut notes) = model.adopt(migration, &self.world)?;
        model.muted(|model| model.try_out(&world))?;
        notes.extend(changes_that_wait(&self.model.blueprint, &model.blueprint));
        notes.extend(model.warnings.iter().map(|warning| warning.message().to_owned()));
        let changed = changed_files(&self.model.bundle, &model.bundle);
        (self.model, self.world, self.checkpoint) = (model, world, None);
        Ok(Reloaded { changed, notes })
    }
}

fn fit(world: &World, model: &Model) -> Result<Migration> {
    if world.blueprint.geometry != model.blueprint.geometry {
        return Err(Error::new("a change to `world` needs a restart")
            .at(model.world_site.clone())
            .note("undo it to run on with these agents"));
    }
    world.migrated(model.blueprint.clone())
}

impl Model {
    /// Finishes a migration with what needs the new scripts.
    fn adopt(&mut self, migration: Migration, old: &World) -> Result<(World, Vec<String>)> {
        let Migration { mut world, mut notes, conversions } = migration;
        conversions.into_iter().try_for_each(|conversion| self.scripts.convert(&mut world, conversion))?;
        let species = &self.blueprint.species;
        let is_new = |id: usize| old.blueprint.species_named(&species[id].name).is_none();
        let joining = self.blueprint.placements.iter().filter(|placement| is_new(placement.species));
        let joining: Vec<Placement> =
            joining.map(|placement| Placement { must_fit: false, ..placement.clone() }).collect();
        let key = world.key(Purpose::Placement).with(world.agents.next_id());
        tick::place(&mut world, &mut self.scripts, joining.iter(), key)?;
        world.settle();
        world.stopped = None;
        notes.extend(
            (0..species.len())
                .filter(|&id| is_new(id))
                .map(|id| format!("`{}` has joined the world", species[id].name)),
        );
        Ok((world, notes))
    }

    /// Runs one tick on a copy, to meet most mistakes before they can stop the real world.
    fn try_out(&mut self, world: &World) -> Result<()> {
        let mut copy = world.clone();
        self.advance(&mut copy)?;
        self.measure_all(&copy).map(drop)
    }
}

/// Says so when an edit cannot show in the agents that are there.
fn changes_that_wait(old: &Blueprint, new: &Blueprint) -> Vec<String> {
    let founders = |blueprint: &Blueprint, name: &str| {
        let species = blueprint.species_named(name)?;
        let placements = blueprint.placements.iter().filter(|placement| placement.species == species);
        Some(placements.map(|placement| placement.count + placement.singles.len()).sum::<usize>())
    };
    let names = old.species.iter().map(|species| species.name.as_str());
    let recounted =
        names.filter(|name| founders(new, name).is_some_and(|count| Some(count) != founders(old, name)));
    recounted.map(|name| format!("the new number of `{name}` takes effect at a restart")).collect()
}

fn changed_files(old: &Bundle, new: &Bundle) -> Vec<String> {
    let differing = new.iter().filter(|&(request, source)| old.get(request) != Some(source));
    let mut names: Vec<String> = differing.map(|(_, source)| source.name.clone()).collect();
    names.sort();
    names.dedup();
    names
}
