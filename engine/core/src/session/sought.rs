//! Looking for the texts that metrics test for, to tell at the end of a run which no agent ever had.

use super::Session;
use crate::base::{Result, Value};
use crate::query::{Comparison, Groups};
use crate::scenario::{CompiledModel, Sought};
use crate::world::World;

impl Session {
    /// Gives the warnings that only the end of a run can: of a text in a metric's `where` that no agent has had.
    ///
    /// A run that stops, or reaches the scenario's `ticks`, does this by itself.
    pub fn warn_at_end(&mut self) -> Result<()> {
        self.compiled.warn_of_missing_texts(&self.world)
    }
}

impl CompiledModel {
    pub(super) fn look_for_texts(&mut self, world: &World) -> Result<()> {
        for sought in self.sought.iter_mut().filter(|sought| !sought.is_found) {
            sought.is_found = is_held(world, sought, sought.attribute)?;
        }
        Ok(())
    }

    pub(super) fn warn_of_missing_texts(&mut self, world: &World) -> Result<()> {
        self.look_for_texts(world)?;
        for sought in self.sought.iter().filter(|sought| !sought.is_found) {
            let warning = sought.warning.clone();
            let Some(rivals) = &sought.rivals else {
                self.scripts.warn(warning)?;
                continue;
            };
            if let Some(&rival) = rivals.iter().find(|&&rival| is_held(world, sought, rival).unwrap_or(false))
            {
                let name = world.blueprint.catalog.attributes.get_index(rival).map_or("", |(name, _)| name);
                self.scripts.warn(warning.with_hint(format!("some have it as their `{name}`")))?;
            }
        }
        Ok(())
    }
}

fn is_held(world: &World, sought: &Sought, attribute: usize) -> Result<bool> {
    let mut groups = Groups::new(&world.blueprint.catalog, world.blueprint.limits);
    let all = groups.create(sought.members, None)?;
    let holders =
        groups.compare(world, all, attribute, Comparison::EQUAL, Value::Text(sought.text.as_str().into()))?;
    Ok(groups.count(world, holders) > 0)
}
