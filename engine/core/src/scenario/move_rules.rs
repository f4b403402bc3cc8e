//! Reading `obstacles`, `mask`, and each species' `capacity`.

use super::condition::{Condition, Test, Typed};
use super::{layers, shape_files};
use crate::base::{Error, Result, Value};
use crate::formats::yaml::At;
use crate::query::Comparison;
use crate::space::{Edges, Obstacles};
use crate::world::{Blueprint, MoveRules};

const FORM: &str = "write a layer's name, or one test of a layer such as `depth > 2`";

pub fn resolve(at: &At<'_>, blueprint: &Blueprint) -> Result<MoveRules> {
    let mask = mask(at, blueprint)?;
    let obstacles = match obstacles(&at.key("world").key("obstacles"), blueprint)? {
        Some(obstacles) => Some(Obstacles { mask, ..obstacles }),
        None => mask.map(|layer| Obstacles { layer, threshold: 0.0, is_open: [true; 3], mask: None }),
    };
    let entries = at.key("species").entries()?;
    let capacities = entries.iter().map(|(_, entry)| capacity(&entry.key("capacity"), blueprint));
    let capacities = capacities.collect::<Result<Vec<_>>>()?;

    let has_lively_edges =
        blueprint.geometry.axes.iter().any(|edges| matches!(edges, Edges::Reflect | Edges::Absorb));
    let are_in_use = obstacles.is_some() || capacities.iter().any(Option::is_some) || has_lively_edges;
    Ok(MoveRules { obstacles, capacities, are_in_use })
}

fn capacity(at: &At<'_>, blueprint: &Blueprint) -> Result<Option<u32>> {
    match at.parse::<Option<u32>>()? {
        Some(_) if !blueprint.geometry.is_board() => Err(at
            .error("`capacity` is only for a grid or hex world")
            .note("it is the most of this species in one cell; to cap their number, test world.count first")),
        Some(0) => Err(at.wrong("1 or more")),
        capacity => Ok(capacity),
    }
}

fn obstacles(at: &At<'_>, blueprint: &Blueprint) -> Result<Option<Obstacles>> {
    let Some(text) = at.text()? else { return Ok(None) };
    let test = test(text.trim(), blueprint).map_err(|error| error.at(at.site()))?;
    let Value::Number(threshold) = test.value else {
        return Err(at.error("`obstacles` compares a layer with a number").note(FORM));
    };
    require_whole_cells(at, blueprint)?;
    let is_open = [-1.0, 0.0, 1.0].map(|side| !test.comparison.holds(side, 0.0));
    Ok(Some(Obstacles { layer: test.subject, threshold, is_open, mask: None }))
}

/// The layer whose cells with no data are out of bounds.
fn mask(scenario: &At<'_>, blueprint: &Blueprint) -> Result<Option<usize>> {
    let at = &scenario.key("world").key("mask");
    let Some(index) = layers::named(at, blueprint)? else { return Ok(None) };
    let layer = &blueprint.layers[index];
    let declared = scenario.key("layers").key(&layer.name);
    if shape_files::is_named_by(&declared) && !declared.key("no_data").is_present() {
        return Err(at
            .error(format!("`{}` has data outside its shapes too, so it keeps nobody in them", layer.name))
            .note("give that layer `no_data: 0`"));
    }
    if layer.grid.is_none() && !shape_files::is_named_by(&declared) {
        return Err(at
            .error(format!("`{}` has no `file`, so all its cells have data", layer.name))
            .note("to keep agents out of some of its cells, use `obstacles`"));
    }
    if !layer.series.maps.is_empty() {
        return Err(at
            .error(format!("`{}` follows a series of maps, and a mask cannot change", layer.name))
            .note("read one of them as a layer of its own, or use `obstacles`, which may change"));
    }
    require_whole_cells(at, blueprint)?;
    Ok(Some(index))
}

fn test(text: &str, blueprint: &Blueprint) -> Result<Test> {
    let test = |name: &str, comparison, value| {
        let subject = blueprint.layer_named(name).ok_or_else(|| {
            Error::new(format!("there is no layer `{name}`"))
                .suggest(name, blueprint.layers.iter().map(|layer| &layer.name))
                .note("obstacles are the cells in which a layer is above 0: declare it under `layers`")
        })?;
        Ok(Test { subject, comparison, value, site: None })
    };
    if !text.contains(['<', '>', '=']) {
        return test(text, Comparison::GREATER, Value::Number(0.0));
    }
    match Condition::parse(text, &mut |typed: Typed<'_>| {
        test(typed.name, typed.comparison, typed.plain_value())
    })? {
        Condition::Test(test) => Ok(test),
        _ => Err(Error::new("`obstacles` takes one test, with no `and` or `or`").note(FORM)),
    }
}

/// A line that goes round an edge or bounces off one must find cells of one width beyond it.
fn require_whole_cells(at: &At<'_>, blueprint: &Blueprint) -> Result<()> {
    let geometry = &blueprint.geometry;
    let is_cut = |(axis, count): (usize, i32)| {
        matches!(geometry.axes[axis], Edges::Wrap | Edges::Reflect)
            && (geometry.size[axis] / geometry.cell_size - f64::from(count)).abs() > 1e-8
    };
    if [geometry.lattice.columns, geometry.lattice.rows].into_iter().enumerate().any(is_cut) {
        return Err(at
            .error(format!("`{}` needs whole cells where the edges wrap or reflect", at.name))
            .note("make `size` a multiple of `cell_size`"));
    }
    Ok(())
}
