//! What commands do to one agent or link.

use super::record_edit::RecordPath;
use crate::base::{AgentRef, Error, FARTHEST, Purpose, Result, Row, Value, Vec3};
use crate::scenario::{Genome, species_named};
use crate::schema::{Draw, FieldType};
use crate::script::Scripts;
use crate::space::Occupants;
use crate::tick;
use crate::world::{LinkRef, Single, World};

pub fn spawn(
    world: &mut World,
    scripts: &mut Scripts,
    species: &str,
    genome: Option<&Genome>,
    at: Option<[f64; 3]>,
) -> Result<u64> {
    let species = species_named(species, &world.blueprint)?;
    let genome = genome.map(|genome| genome.starts(&world.blueprint.species[species])).transpose()?;
    let single =
        Single { at: at.map(point).transpose()?, genome: genome.unwrap_or_default(), values: Vec::new() };
    let (id, key) = (world.agents.next_id(), world.key(Purpose::Command));
    tick::place_one(world, scripts, species, &single, &mut key.stream(id)).map(|()| id)
}

pub fn point(parts: [f64; 3]) -> Result<Vec3> {
    let is_ordinary = parts.iter().all(|part| part.abs() <= FARTHEST);
    is_ordinary
        .then(|| Vec3::from(parts))
        .ok_or_else(|| Error::new("a command cannot hold NaN or an endless number"))
}

pub fn row_of(world: &World, id: u64) -> Result<Row> {
    world.agents.find(id).ok_or_else(|| Error::new(format!("there is no living agent #{id}")))
}

pub fn link_of(world: &World, name: &str, [from, to]: [u64; 2]) -> Result<LinkRef> {
    let network = world.blueprint.require_network(name)?;
    let slot = world.links[network].graph.find(row_of(world, from)?, row_of(world, to)?);
    let slot = slot.ok_or_else(|| Error::new(format!("`{name}` has no link from #{from} to #{to}")))?;
    Ok(LinkRef { network, slot })
}

pub fn edit_link(world: &mut World, link: LinkRef, name: &str, value: Value) -> Result<()> {
    let field = world.blueprint.networks[link.network].layout.field(name);
    let field = field.ok_or_else(|| world.blueprint.no_link_field(name, link.network))?;
    world.links[link.network].record_mut(link.slot).set(field, field.kind.accept(name, value)?);
    Ok(())
}

pub fn edit(world: &mut World, row: Row, name: &str, value: Value) -> Result<()> {
    let (blueprint, species) = (world.blueprint.clone(), world.agents.species(row));
    if let "vel" | "pos" = name {
        let Value::Vec(vector) = FieldType::Vec.accept(name, value)? else { return Ok(()) };
        if name == "vel" {
            world.agents.header_mut(row).velocity = vector;
        } else if world.geometry().place(vector) != Some(world.agents.position(row)) {
            world.relocate(
                row,
                world.room_for(species, vector).ok_or_else(|| {
                    Error::new("there is no room at that place")
                        .note("it is full, an obstacle, or outside the world")
                })?,
            );
        }
        return Ok(());
    }
    let layout = &blueprint.species[species].layout;
    if let Some(path) = RecordPath::parse(name).filter(|_| layout.field(name).is_none()) {
        return path.set(world, row, value);
    }
    let field = layout.field(name).ok_or_else(|| {
        let error = Error::new(format!(
            "`{name}` is not a field of `{}` that can be set",
            blueprint.species[species].name
        ));
        error.suggest(name, layout.names().chain(["vel", "pos"]))
    })?;
    let value = match (field.kind, value) {
        (FieldType::Ref, Value::Number(id)) => {
            Value::Agent(AgentRef { row: row_of(world, id as u64)?, id: id as u64 })
        }
        (_, value) => value,
    };
    let architecture = &blueprint.species[species].architecture;
    let (field, draw) = match layout.position(name).and_then(|index| architecture.diploid_gene(index)) {
        Some(gene) => (&layout.fields[gene.alleles], gene.accept(Draw::Fixed(value))?),
        None => (field, field.accept(Draw::Fixed(value))?),
    };
    let value = draw.sample(&mut world.key(Purpose::Command).stream(0));
    world.agents.record_mut(row).set(field, value);
    world.express(row);
    Ok(())
}
