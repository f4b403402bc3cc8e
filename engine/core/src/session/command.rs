//! Changes made to a running world from outside.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Session;
use super::bulk_commands::{self, ColumnValues};
use super::edits::{edit, edit_link, link_of, point, row_of, spawn};
use super::timeline::ChangeKind;
use crate::base::{Error, Purpose, Result, Source};
use crate::scenario::{Genome, parse_field_value, parse_value};
use crate::tick;

/// A change to a running world. It is applied between ticks and recorded, so the run still repeats.
///
/// Each `value` is written as in a scenario: `2.5`, `true`, `sick`, `[1, 0]`.
// Saves hold these by position: add new ones at the end, and change none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each command's comment names its fields")]
pub enum Command {
    /// Sets `params.NAME`, `species.NAME.params.NAME`, or a layer's `regrow`, `decay` or `diffuse`.
    Set { path: String, value: String },
    /// Places an agent, at random if there is no `at`. A species that is not in the scenario, such
    /// as a plugin's, joins it.
    Spawn { species: String, at: Option<[f64; 3]> },
    /// Removes an agent.
    Kill { id: u64 },
    /// Sets a field or gene of an agent, or its `vel` or `pos`. A reference is set to an id.
    /// A part of a record is named as in `memory[1].food`, `notes["home"].x` or `friends[#12].trust`.
    Edit { id: u64, field: String, value: String },
    /// Sets a layer's value in the cell at a place.
    Paint { layer: String, at: [f64; 3], value: f64 },
    /// Draws all chance from now on from another seed.
    Reseed { seed: u64 },
    /// Presses or lets go of a key that a script declares.
    Key { key: String, down: bool },
    /// Places an agent with the genes in `genome`, which is the text of a genome's file. With no
    /// `species`, it is of the one that the genome names.
    SpawnGenome { genome: String, species: Option<String>, at: Option<[f64; 3]> },
    /// Runs Lua, as an event's function would be run.
    Lua { code: String },
    /// Runs a function of the rules, as an event would.
    Call { function: String },
    /// Links two agents, by their ids, unless they are linked already.
    Link { network: String, from: u64, to: u64 },
    /// Removes their link.
    Unlink { network: String, from: u64, to: u64 },
    /// Sets a field of their link.
    EditLink { network: String, from: u64, to: u64, field: String, value: String },
    /// Sets every cell of a layer, row by row. A cell with no data keeps none, and only such a cell may be given NaN.
    SetLayer { layer: String, values: Vec<f64> },
    /// Sets a field, `x`, `y`, `z`, `pos` or `vel` of every living agent of a species, in order of id.
    SetColumn { species: String, field: String, values: ColumnValues },
    /// Places agents as `Spawn` does, and then edits each of these fields. It gives the first one's id.
    SpawnMany { species: String, count: u64, at: Option<[f64; 3]>, fields: Vec<(String, String)> },
    /// Removes agents.
    KillMany { ids: Vec<u64> },
}

impl Session {
    /// Applies and records a command. A spawn gives the new agent's id.
    ///
    /// After a rewind this starts a branch. On an error the world is as it was, though a species that was
    /// to be spawned may have joined it.
    pub fn command(&mut self, command: Command) -> Result<Option<u64>> {
        self.require_whole()?;
        if let Command::Spawn { species, .. } | Command::SpawnMany { species, .. } = &command
            && self.world.blueprint.species_named(species).is_none()
            && self.offered_species().contains(species)
        {
            self.reload_with(&[format!("species.{species}={{}}")])?;
        }
        // Only a script's failure leaves work half done.
        let spawned = self.guarded(|session| match session.apply(&command) {
            Err(error) if error.exit_code() == 1 => Err(error),
            outcome => Ok(outcome),
        })??;
        self.record(ChangeKind::Command(command));
        Ok(spawned)
    }

    pub(super) fn apply(&mut self, command: &Command) -> Result<Option<u64>> {
        let (world, scripts, mut spawned) = (&mut self.world, &mut self.compiled.scripts, None);
        let blueprint = world.blueprint.clone();
        let parsed = |text| parse_value(text, &blueprint.limits);
        match command {
            Command::Set { path, value } => {
                Arc::make_mut(&mut world.settings).set(&blueprint, path, parsed(value)?)?
            }
            Command::Spawn { species, at } => spawned = Some(spawn(world, scripts, species, None, *at)?),
            Command::SpawnGenome { genome, species, at } => {
                let genome = Genome::read(Source::decode("genome", genome.as_bytes()), &blueprint.limits)?;
                let species = species.clone().or(genome.species()?);
                let species = species.ok_or_else(|| Error::new("this genome does not name its `species`"))?;
                spawned = Some(spawn(world, scripts, &species, Some(&genome), *at)?);
            }
            Command::Lua { code } => scripts.perform(world, code)?,
            Command::Call { function } => {
                let key = world.key(Purpose::Command).with(world.agents.next_id()).with(self.applied as u64);
                tick::Behavior::call(scripts, world, blueprint.function_named(function)?, key)?
            }
            Command::Key { key, down } => world.keyboard.set(blueprint.key_named(key)?, *down),
            Command::Kill { id } => drop(world.kill(row_of(world, *id)?, b"removed")),
            Command::Edit { id, field, value } => {
                edit(world, row_of(world, *id)?, field, parse_field_value(value, &blueprint.limits)?)?
            }
            Command::Paint { layer, at, value } => {
                let index =
                    blueprint.layer_named(layer).ok_or_else(|| blueprint.no_attribute(layer, None))?;
                let cell =
                    world.geometry().place(point(*at)?).and_then(|place| world.geometry().cell_at(place));
                let cell = cell.ok_or_else(|| Error::new("there is no cell at that place"))?;
                world.paint(crate::world::Paint {
                    layer: index,
                    cell,
                    value: blueprint.layers[index].bounded(point([*value; 3])?.x),
                });
            }
            Command::Link { network, from, to } => {
                let ends = [row_of(world, *from)?, row_of(world, *to)?];
                if from == to {
                    return Err(Error::new("an agent cannot be linked to itself"));
                }
                let mut stream = world.key(Purpose::Command).with(*from).stream(*to);
                world.link(blueprint.require_network(network)?, ends, &mut stream)?;
            }
            Command::Unlink { network, from, to } => _ = world.unlink(link_of(world, network, [*from, *to])?),
            Command::EditLink { network, from, to, field, value } => {
                edit_link(world, link_of(world, network, [*from, *to])?, field, parsed(value)?)?
            }
            Command::SetLayer { layer, values } => bulk_commands::set_layer(world, layer, values)?,
            Command::SetColumn { species, field, values } => {
                bulk_commands::set_column(world, species, field, values)?
            }
            Command::SpawnMany { species, count, at, fields } => {
                spawned = bulk_commands::spawn_many(world, scripts, species, *count, *at, fields)?
            }
            Command::KillMany { ids } => {
                let rows = ids.iter().map(|&id| row_of(world, id)).collect::<Result<Vec<_>>>()?;
                rows.into_iter().for_each(|row| _ = world.kill(row, b"removed"));
            }
            Command::Reseed { seed } => world.seed = *seed,
        }
        world.clear_dead();
        Ok(spawned)
    }
}
