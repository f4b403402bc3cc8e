//! Reading `regions`, and the `in` of a metric.

use std::sync::Arc;

use super::condition::Condition;
use super::shape_files::{self, ShapeFile};
use super::{Loader, looks, placement};
use crate::base::Result;
use crate::formats::vector::{Point, Shape};
use crate::formats::yaml::At;
use crate::query::Members;
use crate::space::{Area, SpaceKind};
use crate::world::{Blueprint, NamedRegion, Region};

const PLAIN_KEYS: [&str; 4] = ["from", "to", "center", "radius"];

pub fn resolve(at: &At<'_>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<Vec<NamedRegion>> {
    at.entries()?.iter().map(|(_, entry)| resolve_one(entry, blueprint, loader)).collect()
}

fn resolve_one(at: &At<'_>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<NamedRegion> {
    let (region, paths) = if at.key("file").is_present() {
        of_shapes(at, blueprint, loader)?
    } else {
        shape_files::refuse_keys(at, &shape_files::KEYS)?;
        require_space(at, blueprint)?;
        (placement::region(at, blueprint)?, Vec::new())
    };
    Ok(NamedRegion {
        name: at.name.to_owned(),
        region,
        color: looks::color(&at.key("color"))?,
        visible: at.key("visible").parse::<Option<bool>>()?.unwrap_or(true),
        paths: paths.into(),
    })
}

fn require_space(at: &At<'_>, blueprint: &Blueprint) -> Result<()> {
    match blueprint.geometry.kind {
        SpaceKind::None => {
            Err(at.error("a world with no space has no regions").note("give `world` a `size`"))
        }
        _ => Ok(()),
    }
}

/// Also gives what is drawn of it.
fn of_shapes(
    at: &At<'_>,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<(Region, Vec<Vec<Point>>)> {
    if let Some(key) = PLAIN_KEYS.iter().map(|key| at.key(key)).find(At::is_present) {
        return Err(key.error(format!("`{}` does not go with `file`", key.name)));
    }
    let mut file = ShapeFile::read(at, blueprint, loader)?;
    let misplaced = file.lies_elsewhere();
    let mut all = Shape::default();
    file.vector.features.drain(..).for_each(|feature| all.extend(feature.shape));
    let area = Area::new(&all, &blueprint.geometry);
    if area.is_empty() {
        file.warn(misplaced);
    }

    let rings = all.polygons.into_iter().flatten().map(closed);
    let paths = rings.chain(all.lines).chain(all.points.into_iter().map(|point| vec![point]));
    Ok((Region::Shapes(Arc::new(area)), paths.collect()))
}

fn closed(mut ring: Vec<Point>) -> Vec<Point> {
    if ring.first() != ring.last() {
        ring.push(ring[0]);
    }
    ring
}

/// The condition that a metric's `in` sets, if it has one.
pub fn metric_condition(at: &At<'_>, members: Members, blueprint: &Blueprint) -> Result<Option<Condition>> {
    if !at.is_present() {
        return Ok(None);
    }
    if matches!(members, Members::Links(_)) {
        return Err(at.error("`in` goes with a metric of agents or cells"));
    }
    require_space(at, blueprint)?;
    placement::named_or_plain_region(at, blueprint).map(|region| Some(Condition::Within(region)))
}
