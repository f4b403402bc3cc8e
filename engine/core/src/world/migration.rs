//! Carrying a world over to new declarations, by name.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Agents, Blueprint, Header, Record, RecordMut, Settings, World};
use crate::base::{Error, Purpose, Result, Row, SpeciesId, Value};
use crate::schema::{Field, FieldType, Layout};
use crate::space::{Index, Occupants};

/// The values of fields that are no longer declared, in case they come back. The key is the
/// species, or nothing for the world, and the field. The values go by id, in order.
pub type Dormant = BTreeMap<(String, String), Arc<Vec<(u64, Value)>>>;

pub struct Migration {
    pub world: World,
    /// What the user should know.
    pub notes: Vec<String>,
    /// What scripts must still convert before the world is whole.
    pub conversions: Vec<Conversion>,
}

/// Values of an earlier type, for one field of a species or of the world.
pub struct Conversion {
    pub species: Option<SpeciesId>,
    pub field: usize,
    pub values: Vec<(Row, Value)>,
}

/// The agents of one species, or the world itself as a single record with id 0.
struct Owner<'a> {
    name: &'a str,
    species: Option<SpeciesId>,
    rows: &'a [Row],
    old: &'a Layout,
    new: &'a Layout,
}

impl World {
    /// A copy of this world, cleared of its dead, that follows another blueprint.
    pub fn migrated(&self, blueprint: Arc<Blueprint>) -> Result<Migration> {
        let mut migration =
            Migration { world: self.reshaped(&blueprint), notes: Vec::new(), conversions: Vec::new() };
        for (old_id, old) in self.blueprint.species.iter().enumerate() {
            let rows = self.agents.members(old_id);
            let Some(id) = blueprint.species_named(&old.name) else {
                migration.notes.push(format!("`{}` has left the scenario, and its agents with it", old.name));
                if let Some(lineage) = &mut migration.world.lineage {
                    rows.iter().for_each(|&row| lineage.end(self.death_record(row), self.tick, "removed"));
                }
                continue;
            };
            migration.world.deaths[id].clone_from(&self.deaths[old_id]);
            let new = &blueprint.species[id].layout;
            migration
                .carry(self, &Owner { name: &old.name, species: Some(id), rows, old: &old.layout, new })?;
            rows.iter().for_each(|&row| migration.world.express_carried(row, &old.layout));
        }
        let (old, new) = (&self.blueprint.rules.layout, &blueprint.rules.layout);
        migration.carry(self, &Owner { name: "", species: None, rows: &[0], old, new })?;
        migration.carry_layers(self);
        migration.carry_settings(self);
        migration.world.follow_changed_tables(&self.blueprint)?;
        migration.world.carry_timers(self);
        let lost = migration.world.carry_links(self, &mut self.key(Purpose::Migration).stream(u64::MAX));
        migration.notes.extend(lost);
        Ok(migration)
    }

    /// The same agents in the same rows, so that references hold, with their fields still blank.
    fn reshaped(&self, blueprint: &Arc<Blueprint>) -> World {
        let renumbered = self.blueprint.species.iter().enumerate();
        let renumbered =
            renumbered.filter_map(|(old, species)| Some((old, blueprint.species_named(&species.name)?)));
        let headers = renumbered.flat_map(|(old, new)| {
            let header = move |&row| (row, Header { species: new as u16, ..*self.agents.header(row) });
            self.agents.members(old).iter().map(header)
        });
        let mut world = World::new(blueprint.clone(), self.seed);
        world.set_agents(Agents::restored(
            &blueprint.species,
            self.agents.row_count(),
            self.agents.next_id(),
            headers,
        ));
        world.tick = self.tick;
        world.terrain_seed = self.terrain_seed;
        world.agent_steps = self.agent_steps;
        world.stopped.clone_from(&self.stopped);
        world.dormant.clone_from(&self.dormant);
        world.event_log.clone_from(&self.event_log);
        world.user_records.clone_from(&self.user_records);
        world.keyboard = self.keyboard;
        world.continue_lineage(self.lineage.clone());
        world
    }

    /// Replaces the agents. The index fills itself when it is first searched.
    pub fn set_agents(&mut self, agents: Agents) {
        self.agents = agents;
        self.index = Index::new(self.blueprint.geometry, self.blueprint.species.len());
        self.index.refit(&self.agents);
    }

    /// The fields of an agent of `species`, or with none, of the world.
    pub fn record_of(&self, species: Option<SpeciesId>, row: Row) -> Record<'_> {
        if species.is_some() { self.agents.record(row) } else { self.state() }
    }

    pub fn record_of_mut(&mut self, species: Option<SpeciesId>, row: Row) -> RecordMut<'_> {
        if species.is_some() { self.agents.record_mut(row) } else { self.state_mut() }
    }
}

impl Migration {
    fn carry(&mut self, from: &World, owner: &Owner<'_>) -> Result<()> {
        let id = |row| owner.species.map_or(0, |_| from.agents.id(row));
        let key = |name: &str| (owner.name.to_owned(), name.to_owned());
        let mut unused: Vec<&Field> = owner.old.fields.iter().collect();
        for (index, field) in owner.new.fields.iter().enumerate() {
            let names = [Some(&field.name), field.was.as_ref()];
            let source = names.iter().flatten().find_map(|name| owner.old.field(name));
            unused.retain(|old| source.is_none_or(|source| source.name != old.name));
            let mut take_dormant = |name: &&String| self.world.dormant.remove(&key(name));
            let dormant = names.iter().flatten().filter(|_| source.is_none()).find_map(&mut take_dormant);
            if let (None, None, Some(was)) = (source, &dormant, &field.was) {
                self.notes.push(format!(
                    "`{}` starts from its default, because there is no `{was}` for it to take over",
                    field.name
                ));
            }
            let streams = from.key(Purpose::Migration).with(index as u64);
            let mut unconverted = Vec::new();
            for &row in owner.rows {
                let kept = match (source, &dormant) {
                    (Some(source), _) => Some(from.record_of(owner.species, row).get(source)),
                    (None, Some(values)) => {
                        let found = values.binary_search_by_key(&id(row), |&(id, _)| id);
                        found.ok().map(|found| values[found].1.clone())
                    }
                    (None, None) => None,
                };
                let value = match kept {
                    Some(value) if FieldType::of(&value) == field.kind && field.allows(&value) => {
                        field.refitted(value, &mut streams.stream(id(row)))
                    }
                    other => {
                        unconverted.extend(other.map(|value| (row, value)));
                        field.draw(&mut streams.stream(id(row)))
                    }
                };
                self.world.record_of_mut(owner.species, row).set(field, value);
            }
            match unconverted.first() {
                Some(_) if field.migrates => {
                    self.conversions.push(Conversion {
                        species: owner.species,
                        field: index,
                        values: unconverted,
                    });
                }
                Some((_, value)) if source.is_some() => return Err(retyped(owner, field, value)),
                _ => {}
            }
        }
        for field in unused {
            let values =
                owner.rows.iter().map(|&row| (id(row), from.record_of(owner.species, row).get(field)));
            self.world.dormant.insert(key(&field.name), Arc::new(values.collect()));
        }
        Ok(())
    }

    fn carry_layers(&mut self, from: &World) {
        let blueprint = self.world.blueprint.clone();
        self.world.take_maps_of(from.tick);
        for paint in &blueprint.paint {
            self.world.paint(*paint);
        }
        for (old, values) in from.blueprint.layers.iter().zip(&from.layers) {
            if let Some(index) = blueprint.layer_named(&old.name) {
                // Which cells have no data is for the new file to say.
                for (cell, &value) in (0..).zip(values).filter(|(_, value)| !value.is_nan()) {
                    self.world.paint(super::Paint {
                        layer: index,
                        cell,
                        value: blueprint.layers[index].bounded(value),
                    });
                }
            }
        }
    }

    fn carry_settings(&mut self, from: &World) {
        let mut settings = Settings::new(&self.world.blueprint);
        for (path, value) in &from.settings.edits {
            if let Err(error) = settings.set(&self.world.blueprint, path, value.clone()) {
                self.notes
                    .push(format!("the value that `{path}` was set to is dropped: {}", error.message()));
            }
        }
        self.world.settings = Arc::new(settings);
    }
}

fn retyped(owner: &Owner<'_>, field: &Field, old_value: &Value) -> Error {
    let holder = if owner.name.is_empty() { "the world" } else { owner.name };
    let (name, old, new) = (&field.name, FieldType::of(old_value).described(), field.kind.described());
    let message = match old == new {
        true => format!("`{name}` of {holder} holds `{old_value}`, which its choices would no longer allow"),
        false => format!("`{name}` of {holder} held {old} and would now hold {new}"),
    };
    Error::new(message).at(field.site.clone()).note(format!(
        "say how to convert it: {name} = field(default, {{ migrate = function(old) return ... end }})"
    ))
}
