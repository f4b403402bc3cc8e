//! Reading where agents are placed: by count, in a region, or one by one.

use super::{Loader, genome, shape_agents, starts};
use crate::base::{Result, SpeciesId, Vec3, words};
use crate::formats::yaml::At;
use crate::space::{Edges, Geometry, SpaceKind};
use crate::world::{Blueprint, Placement, Region, Single};

pub fn at_start(at: &At<'_>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<Vec<Placement>> {
    let entries = at.entries()?;
    let placement = |(species, (_, entry)): (SpeciesId, &(&str, At<'_>))| {
        let values = starts::founders_age(entry)?;
        let mut placement = read(entry, species, blueprint, loader)?;
        placement.singles.extend(shape_agents::read(entry, species, blueprint, loader)?);
        Ok(Placement { must_fit: true, values, ..placement })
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

/// Reads `count`, `region` and `agents` from a map, or a count from a plain number.
pub fn read(
    at: &At<'_>,
    species: SpeciesId,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Placement> {
    let counted = if at.is_map() { at.key("count") } else { *at };
    let (count, limit) = (counted.parse::<Option<usize>>()?.unwrap_or(0), blueprint.limits.agents);
    if count as u64 > limit {
        let error = counted.error(format!("this is more than the limit of {} agents", words::grouped(limit)));
        return Err(error.over_limit("agents", limit));
    }
    let singles = at.key("agents").one_or_many();
    Ok(Placement {
        species,
        count,
        region: at
            .key("region")
            .is_present()
            .then(|| named_or_plain_region(&at.key("region"), blueprint))
            .transpose()?,
        values: Vec::new(),
        singles: singles
            .iter()
            .map(|agent| single(agent, species, blueprint, loader))
            .collect::<Result<_>>()?,
        must_fit: false,
        site: Some(if count > 0 { counted.site() } else { at.key("agents").site() }),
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

/// A place that lies in the world as it is written. In a file, one outside is likelier a slip than
/// a wish to wrap.
fn place(at: &At<'_>, geometry: &Geometry) -> Result<Vec3> {
    if geometry.kind == SpaceKind::None {
        return at.point(3).map(|_| Vec3::ZERO);
    }
    let point = at.point(geometry.dimensions())?;
    if geometry.is_board() && point != point.round() {
        return Err(at.error("a place on a grid or hex board is two whole numbers"));
    }
    let last = if geometry.is_board() { geometry.size - Vec3::new(1.0, 1.0, 0.0) } else { geometry.size };
    let within = point.clamp(Vec3::ZERO, last);
    if (0..3).any(|axis| geometry.axes[axis] != Edges::Open && within[axis] != point[axis]) {
        let shown = |corner: Vec3| corner.to_array().map(words::number)[..geometry.dimensions()].join(", ");
        let error = at.error(format!("[{}] is outside the world", shown(point)));
        return Err(error.note(format!("places run from [{}] to [{}]", shown(Vec3::ZERO), shown(last))));
    }
    Ok(point)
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
