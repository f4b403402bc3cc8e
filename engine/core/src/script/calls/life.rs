//! Births, deaths and changes of species.

use super::values::record_mut;
use super::{finite, index_or_none};
use crate::base::{Error, Result, Row, SpeciesId, Vec3};
use crate::genetics;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::space::{NOBODY, Occupants};
use crate::world::World;

lua_calls!(
    fn spawn(
        host: &mut Host,
        world_ref: &mut WorldRef,
        species: u32,
        placed: u32,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        let world = world_ref.write("spawn")?;
        charge_for_birth(host, world, species as usize)?;
        let place = match optional_place(placed, x, y, z)? {
            at if world.has_move_rules() => super::relocation::spawning_place(host, world, species, at)?,
            Some(at) => world.room_at(at),
            None => world.random_place_with_room(&mut host.shared.stream),
        };
        let row =
            place.map(|place| world.spawn(species as usize, place, &mut host.shared.stream)).transpose()?;
        host.follow_rows(world);
        Ok(index_or_none(row))
    }

    /// With no mate and no place, as most births are.
    #[inline]
    fn reproduce_plainly(host: &mut Host, world_ref: &mut WorldRef, parent: Row) -> Result<f64> {
        reproduce(host, world_ref, parent, NOBODY, 0, 0.0, 0.0, 0.0)
    }

    #[inline(always)]
    fn reproduce(
        host: &mut Host,
        world_ref: &mut WorldRef,
        parent: Row,
        mate: Row,
        placed: u32,
        x: f64,
        y: f64,
        z: f64,
    ) -> Result<f64> {
        if host.header(world_ref.read()?, parent).alive == 0 {
            return Ok(-1.0);
        }
        let world = world_ref.write("reproduce")?;
        charge_for_birth(host, world, world.agents.species(parent))?;
        let mate = (mate != NOBODY).then_some(mate);
        let child =
            world.reproduce(parent, mate, optional_place(placed, x, y, z)?, &mut host.shared.stream)?;
        host.follow_rows(world);
        world.agents.next_free_row().into_iter().for_each(|row| host.groups.prefetch_handle(row));
        Ok(index_or_none(child))
    }

    /// For the child that has just been born.
    fn set_generation(_: &mut Host, world_ref: &mut WorldRef, child: Row, generation: f64) -> Result<f64> {
        world_ref.write("reproduce")?.set_newborns_generation(child, generation as u32);
        Ok(0.0)
    }

    /// For the agent that has just been spawned.
    fn set_age(_: &mut Host, world_ref: &mut WorldRef, row: Row, age: f64) -> Result<f64> {
        world_ref.write("spawn")?.set_age(row, age);
        Ok(0.0)
    }

    /// For a living agent of some other species. Says whether its cell has room for one more of the new.
    fn change_species(host: &mut Host, world_ref: &mut WorldRef, row: Row, species: u32) -> Result<f64> {
        let (world, species) = (world_ref.write("become another species")?, species as usize);
        if world.is_full_of(species, world.agents.position(row)) {
            return Ok(0.0);
        }
        charge_for_birth(host, world, species)?;
        let former = world.agents.species(row);
        let recopied = [former, species].map(|species| world.agents.recopied_members(species));
        let fields = world.blueprint.species[species].layout.fields.len();
        host.burn(32 + 8 * fields + (recopied[0] + recopied[1]) / 32)?;

        let listed = host.groups.list_the_rest(world);
        host.follow_loops();
        listed?;

        // They are known by slots, which are about to mean other fields.
        for ((_, slot), changes) in host.map_changes.extract_if((row, 0)..=(row, u32::MAX), |_, _| true) {
            changes.apply(&mut world.agents.record_mut(row).heap_values[slot as usize]);
        }
        world.change_species(row, species, &mut host.shared.stream)?;
        host.groups.note_species_change(world, row, former);
        host.follow_rows(world);
        Ok(1.0)
    }

    /// Gives a gene the chance to mutate that it has at a birth.
    fn mutate(host: &mut Host, world_ref: &mut WorldRef, row: Row, name: &[u8]) -> Result<f64> {
        let (world, name) = (world_ref.read()?, String::from_utf8_lossy(name));
        let blueprint = world.blueprint.clone();
        let species = &blueprint.species[world.agents.species(row)];
        let index = species.layout.position(&name).map(|index| species.architecture.inherited_field(index));
        let field = index.map(|index| &species.layout.fields[index]);
        let Some((field, gene)) = field.and_then(|field| Some((field, field.gene.as_ref()?))) else {
            let error = Error::new(format!("`{}` has no gene `{name}`", species.name));
            return Err(error.suggest(&name, species.layout.genes().map(|(field, _)| &field.name)));
        };
        host.burn(4 * gene.length.unwrap_or(1))?;

        let (store, stored_row) = host.source(world, row);
        let value = store.record(stored_row).get(field);
        let value = genetics::inherit(
            gene,
            world.mutation_rate(species, gene, row),
            value,
            None,
            &mut host.shared.stream,
        );
        let mut record = record_mut(host, world_ref, row)?;
        record.set(field, value);
        record.express(species);
        Ok(0.0)
    }

    #[inline(always)]
    fn die(host: &mut Host, world_ref: &mut WorldRef, row: Row, cause: &[u8]) -> Result<f64> {
        if row != host.shared.buffered_row {
            return Ok(world_ref.write("kill")?.kill(row, cause).into());
        }
        let (store, copy) = host.write_buffer.open_row_mut();
        let was_alive = std::mem::take(&mut store.header_mut(copy).alive);
        if was_alive != 0 {
            host.write_buffer.deaths.push((row, String::from_utf8_lossy(cause).into()));
        }
        Ok(was_alive.into())
    }

    #[inline]
    fn kill(
        host: &mut Host,
        world_ref: &mut WorldRef,
        killer: Row,
        victim: Row,
        cause: &[u8],
    ) -> Result<f64> {
        let world = world_ref.read()?;
        if host.header(world, killer).alive == 0 || !world.agents.is_alive(victim) {
            return Ok(0.0);
        }
        die(host, world_ref, victim, cause)
    }
);

#[inline(always)]
fn charge_for_birth(host: &mut Host, world: &World, species: SpeciesId) -> Result<()> {
    let layout = &world.blueprint.species[species].layout;
    if layout.has_genes { host.burn(layout.listed_genes()) } else { Ok(()) }
}

#[inline(always)]
fn optional_place(placed: u32, x: f64, y: f64, z: f64) -> Result<Option<Vec3>> {
    (placed != 0).then(|| finite("a position", x, y, z)).transpose()
}
