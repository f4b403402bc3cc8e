//! Reading `landscape`.

use super::spec;
use crate::base::{Result, words};
use crate::formats::yaml::At;
use crate::landscape::LandscapeParams;
use crate::space::{Edges, Geometry};

pub fn resolve(spec: &spec::Scenario, at: &At<'_>, geometry: &Geometry) -> Result<Option<LandscapeParams>> {
    if !at.is_present() && !at.is_blank() {
        return Ok(None);
    }
    if geometry.dimensions() != 3 || geometry.edges != Edges::Open {
        return Err(at
            .error("a landscape needs an open world in 3D")
            .note("as in world: { space: continuous, size: [100, 100, 50], edges: open }"));
    }
    let usual = LandscapeParams::default();
    let number = |key, least: f64, most: f64, usual: f64| {
        let wanted = format!("a number from {} to {}", words::number(least), words::number(most));
        at.key(key)
            .number_that(|number| (least..=most).contains(&number), &wanted)
            .map(|number| number.unwrap_or(usual))
    };
    Ok(Some(LandscapeParams {
        seed: spec.landscape.as_ref().and_then(|landscape| landscape.seed),
        relief: number("relief", 0.0, 500.0, usual.relief)?,
        breadth: number("breadth", 50.0, 10_000.0, usual.breadth)?,
        water: number("water", -1000.0, 1000.0, usual.water)?,
        trees: number("trees", 0.0, 1.0, usual.trees)?,
        tree_height: number("tree_height", 5.0, 60.0, usual.tree_height)?,
        grass: number("grass", 0.0, 1.0, usual.grass)?,
        sun: number("sun", 2.0, 90.0, usual.sun)?,
        visibility: number("visibility", 100.0, 4000.0, usual.visibility)?,
    }))
}
