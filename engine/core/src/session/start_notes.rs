//! Telling the user when a reloaded edit changes how the run starts, and so not the world as it stands.

use std::sync::Arc;

use crate::base::{SpeciesId, Value, Vec3};
use crate::scenario::CompiledModel;
use crate::schema::{Callback, Draw, Hook, Layout};

use crate::tick;
use crate::world::{Blueprint, Region, Setting, Settings, World};

/// Each takes a trial set-up.
const MOST_PARAMS_TRIED: usize = 8;

/// `world` has been carried over to the new model. The scripts should be silenced.
pub fn of(old: &CompiledModel, new: &mut CompiledModel, world: &World) -> Vec<String> {
    let mut notes = Vec::new();
    for id in 0..new.blueprint.species.len() {
        of_species(&old.blueprint, id, world, &mut notes);
    }
    for name in changed_starts(&old.blueprint.rules.layout, &new.blueprint.rules.layout) {
        notes
            .push(format!("`world.state.{name}` keeps its value; its new default takes effect at a restart"));
    }
    for name in changed_layers(&old.blueprint, &new.blueprint) {
        notes.push(format!("the layer `{name}` keeps its values; its new start takes effect at a restart"));
    }
    for (event, written) in new.blueprint.events.iter().zip(&new.written_events) {
        let last = event.every.map_or(event.first, |_| event.last);
        if last < world.tick && !old.written_events.contains(written) {
            notes.push(format!(
                "the new event at tick {} is in the past, and takes effect at a restart",
                event.first
            ));
        }
    }
    for path in params_read_at_start(&old.blueprint, new, world.seed) {
        notes.push(format!(
            "`init` or `setup` reads `{path}`, and has already run: the living are not changed by it until a restart"
        ));
    }
    notes
}

fn of_species(old: &Blueprint, id: SpeciesId, world: &World, notes: &mut Vec<String>) {
    let (new, species) = (&*world.blueprint, &world.blueprint.species[id]);
    let name = &species.name;
    let Some(old_id) = old.species_named(name) else { return };
    if new.founders(id) != old.founders(old_id) {
        notes.push(format!("the new number of `{name}` takes effect at a restart"));
    } else if founders(new, id) != founders(old, old_id) || ages(new, id) != ages(old, old_id) {
        notes.push(format!("the new places and values of the first `{name}` take effect at a restart"));
    }
    if world.agents.count(id) > 0 {
        let before = &old.species[old_id];
        let velocity = (species.velocity != before.velocity).then_some("vel");
        for field in changed_starts(&before.layout, &species.layout).chain(velocity) {
            notes.push(format!(
                "the living `{name}` keep their `{field}`; its new start holds for new agents, and for all at a restart"
            ));
        }
    }
}

/// The fields of both, with one type, that would now start otherwise.
fn changed_starts<'a>(old: &'a Layout, new: &'a Layout) -> impl Iterator<Item = &'a str> {
    let changed = new.fields.iter().filter(|field| {
        old.field(&field.name).is_some_and(|before| before.kind == field.kind && before.start != field.start)
    });
    changed.map(|field| field.name.as_str())
}

/// One agent's place and values, without the numbers of its fields, which any new field would shift.
type Founder<'a> = (Option<Vec3>, Vec<&'a Draw>);

fn founders(blueprint: &Blueprint, species: SpeciesId) -> (Vec<Region>, Vec<Founder<'_>>) {
    let placements = || blueprint.placements.iter().filter(|placement| placement.species == species);
    let singles = placements().flat_map(|placement| &placement.singles).map(|single| {
        (single.at, single.genome.iter().chain(&single.values).map(|(_, draw)| draw).collect())
    });
    (placements().filter_map(|placement| placement.region.clone()).collect(), singles.collect())
}

fn ages(blueprint: &Blueprint, species: SpeciesId) -> Vec<&Draw> {
    blueprint.placements[species].values.iter().map(|(_, draw)| draw).collect()
}

fn changed_layers<'a>(old: &'a Blueprint, new: &'a Blueprint) -> impl Iterator<Item = &'a str> {
    let painted = |blueprint: &'a Blueprint, layer: usize| {
        blueprint
            .paint
            .iter()
            .filter(move |paint| paint.layer == layer)
            .map(|paint| (paint.cell, paint.value))
    };
    new.layers.iter().enumerate().filter_map(move |(index, layer)| {
        let old_index = old.layer_named(&layer.name)?;
        let before = &old.layers[old_index];
        let is_same = before.initial == layer.initial
            && before.grid == layer.grid
            && painted(old, old_index).eq(painted(new, index));
        (!is_same).then_some(layer.name.as_str())
    })
}

/// The changed parameters that would have made another start. Only running the scripts can tell.
fn params_read_at_start(old: &Blueprint, new: &mut CompiledModel, seed: u64) -> Vec<String> {
    let blueprint = new.blueprint.clone();
    let has_scripted_start = blueprint.rules.hooks.contains(&Hook::Setup)
        || blueprint.species.iter().any(|species| species.has(Callback::Init));
    let changed = changed_params(old, &blueprint);
    if !has_scripted_start || changed.is_empty() {
        return Vec::new();
    }

    let settings = Arc::new(Settings::new(&blueprint));
    let mut start_of = |blueprint: Arc<Blueprint>| {
        let mut world = tick::set_up(blueprint, seed, &mut new.scripts).ok()?;
        // The parameters themselves are part of the hash.
        world.settings = settings.clone();
        Some(world.hash())
    };
    let start = start_of(blueprint.clone());
    let makes_a_difference = |(setting, earlier): &(Setting, Value)| {
        let mut undone = Blueprint::clone(&blueprint);
        setting.set_default(&mut undone, earlier.clone());
        start_of(Arc::new(undone)) != start
    };
    let read = changed.into_iter().take(MOST_PARAMS_TRIED).filter(makes_a_difference);
    read.map(|(setting, _)| setting.path(&blueprint)).collect()
}

/// Each with its earlier value.
fn changed_params(old: &Blueprint, new: &Blueprint) -> Vec<(Setting, Value)> {
    let of_world = new.params.iter().enumerate().map(|(index, _)| (Setting::World(index), &old.params[..]));
    let of_species = new.species.iter().enumerate().flat_map(|(id, species)| {
        let before = old.species_named(&species.name).map_or(&[][..], |id| &old.species[id].params);
        (0..species.params.len()).map(move |index| (Setting::Species(id, index), before))
    });
    let changed = |(setting, before): (Setting, &[crate::schema::Param])| {
        let param = setting.declaration(new);
        let earlier =
            before.iter().find(|earlier| earlier.name == param.name && earlier.default != param.default)?;
        Some((setting, param.accept(earlier.default.clone()).ok()?))
    };
    of_world.chain(of_species).filter_map(changed).collect()
}
