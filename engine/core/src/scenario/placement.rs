//! Reading where agents are placed: by count, in a region, or one by one.

use super::{Loader, agent_tables, genome, places, shape_agents, shape_files, starts};
use crate::base::{Result, SpeciesId, Vec3, words};
use crate::formats::yaml::At;
use crate::space::{Geometry, SpaceKind};
use crate::world::{Blueprint, Placement, Region, Single};

/// `at` is the whole scenario.
pub fn at_start(at: &At<'_>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<Vec<Placement>> {
    let entries = at.key("species").entries()?;
    let placement = |(species, (_, entry)): (SpeciesId, &(&str, At<'_>))| {
        let values = starts::founders_age(entry)?;
        let mut placement = Placement { must_fit: true, values, ..read(entry, species, blueprint, loader)? };
        placement.singles.extend(shape_agents::read(entry, species, blueprint, loader)?);
        let file = entry.key("file");
        if file.is_present() {
            placement.site = Some(file.site());
        }
        if file.is_present() && !shape_files::is_named_by(entry) {
            let declared = &blueprint.species[species];
            placement.singles.extend(agent_tables::read(
                entry,
                &at.key("tables"),
                declared,
                blueprint,
                loader,
            )?);
        }
        Ok(placement)
    };
    entries.iter().enumerate().map(placement).collect()
}

/// The species that a key or a value names.
pub fn species_named(name: &str, blueprint: &Blueprint) -> Result<SpeciesId> {
    blueprint.species_named(name).ok_or_else(|| {
        crate::base::Error::new(format!("there is no species `{name}`"))
            .suggest(name, blueprint.species.iter().map(|species| &species.name))
            .note("a species must be listed under `species`, even if it has no `count`")
    })
}

/// Where the number of agents is written.
pub fn count_of<'a>(at: &At<'a>) -> At<'a> {
    if at.is_map() { at.key("count") } else { *at }
}

/// Reads `count`, `region` and `agents` from a map, or a count from a plain number.
pub fn read(
    at: &At<'_>,
    species: SpeciesId,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Placement> {
    let counted = count_of(at);
    let (count, limit) = (counted.parse::<Option<usize>>()?.unwrap_or(0), blueprint.limits.agents);
    if count as u64 > limit {
        let error = counted.error(format!("this is more than the limit of {} agents", words::grouped(limit)));
        return Err(error.over_limit("agents", limit));
    }
    with_count(at, count, species, blueprint, loader)
}

/// The same, where the count is known already.
pub fn with_count(
    at: &At<'_>,
    count: usize,
    species: SpeciesId,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Placement> {
    let singles = at.key("agents").one_or_many();
    Ok(Placement {
        species,
        count,
        region: at
            .key("region")
            .is_present()
            .then(|| named_or_plain_region(&at.key("region"), blueprint))
            .transpose()?,
        density: super::layers::named(&at.key("density"), blueprint)?,
        values: Vec::new(),
        singles: singles
            .iter()
            .map(|agent| single(agent, species, blueprint, loader))
            .collect::<Result<_>>()?,
        must_fit: false,
        site: Some(if count > 0 { count_of(at).site() } else { at.key("agents").site() }),
    })
}

fn single(at: &At<'_>, species: SpeciesId, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<Single> {
    let geometry = &blueprint.geometry;
    // A field of that name hides the key.
    let names_genome = blueprint.species[species].layout.field("genome").is_none();
    let fields =
        at.entries()?.into_iter().filter(|&(name, _)| name != "at" && !(names_genome && name == "genome"));
    let values = fields
        .map(|(_, field)| starts::field_start(&field, &blueprint.species[species], geometry.dimensions()));
    Ok(Single {
        at: at.key("at").is_present().then(|| place(&at.key("at"), geometry)).transpose()?,
        genome: match names_genome {
            true => genome::named(&at.key("genome"), &blueprint.species[species], loader, &blueprint.limits)?,
            false => Vec::new(),
        },
        values: values.collect::<Result<_>>()?,
    })
}

fn place(at: &At<'_>, geometry: &Geometry) -> Result<Vec3> {
    if geometry.kind == SpaceKind::None {
        return at.point(3).map(|_| Vec3::ZERO);
    }
    places::within(at.point(geometry.dimensions())?, geometry).map_err(|error| at.locate(error))
}

pub fn named_or_plain_region(at: &At<'_>, blueprint: &Blueprint) -> Result<Region> {
    if at.is_map() {
        return at.parse::<super::spec::Region>().and_then(|_| region(at, blueprint));
    }
    let name = at.label().map_err(|_| at.wrong("the name of a region, or a box or a disc"))?;
    blueprint.require_region(&name.unwrap_or_default()).cloned().map_err(|error| error.at(at.site()))
}

pub fn region(at: &At<'_>, Blueprint { geometry, .. }: &Blueprint) -> Result<Region> {
    let radius = at.key("radius").number_that(|radius| radius >= 0.0, "a number, 0 or more")?;
    match (["from", "to", "center"].map(|key| at.key(key).is_present()), radius) {
        ([true, true, false], None) => {
            let (from, to) = (place(&at.key("from"), geometry)?, place(&at.key("to"), geometry)?);
            Ok(Region::Box { from: from.min(to), to: from.max(to) })
        }
        ([false, false, true], Some(radius)) => {
            Ok(Region::Ball { center: place(&at.key("center"), geometry)?, radius })
        }
        _ => Err(at
            .error("a region has `from` and `to`, or `center` and `radius`")
            .note("as in { from: [0, 0], to: [9, 9] }")),
    }
}
