//! Reading `world`.

use super::spec;
use crate::base::{Error, Limits, Result, Vec3, words};
use crate::formats::yaml::At;
use crate::space::{Edges, Geometry, Lattice, SpaceKind, Tiling};

/// Keeps a board's arithmetic within 32 bits.
const LONGEST_SIDE: f64 = 1e8;
/// The cells of a vast continuous world are widened to keep within this. It is not the `cells` limit, since a
/// limit never changes a result.
const MOST_BARE_CELLS: u64 = 25_000_000;
/// Where an open world places its agents if it is given no size.
const OPEN_SIZE: Vec3 = Vec3::new(100.0, 100.0, 0.0);

/// `cells_drawn` is the size of a map or of a layer's file, which serves if the world has none.
pub fn resolve(
    spec: &spec::Scenario,
    at: &At<'_>,
    cells_drawn: Option<glam::IVec2>,
    limits: &Limits,
) -> Result<Geometry> {
    let nothing = spec::World::default();
    let world = spec.world.as_ref().unwrap_or(&nothing);
    let is_sized = at.key("size").is_present() || cells_drawn.is_some();
    let kind = world.space.unwrap_or(if is_sized { SpaceKind::Grid } else { SpaceKind::None });
    let written_edges = edges(&at.key("edges"))?;
    check_keys(at, kind, &written_edges)?;
    if kind == SpaceKind::None {
        return Ok(Geometry::new(kind, [Edges::Wall; 3], Vec3::ZERO));
    }
    let mut cell_size =
        at.key("cell_size").number_that(|size| size > 0.0, "a number above 0")?.unwrap_or(1.0);
    let size = match cells_drawn {
        Some(cells) if !at.key("size").is_present() => cells.as_dvec2().extend(0.0) * cell_size,
        None if !is_sized && written_edges == [Edges::Open] => OPEN_SIZE,
        _ => size(&at.key("size"), kind)?,
    };
    let axes = axes(&at.key("edges"), &written_edges, size)?;
    let cells = |cell_size: f64| (size.truncate() / cell_size - 1e-9).ceil().max(glam::DVec2::ONE);
    let exceeds = |cell_size, most: u64| {
        cells(cell_size).element_product() > most as f64 || cells(cell_size).max_element() > LONGEST_SIDE
    };
    // A continuous world stores no cells unless it has layers.
    let stores_cells =
        kind != SpaceKind::Continuous || spec.layers.as_ref().is_some_and(|layers| !layers.is_empty());
    let wanted_size = cell_size;
    while !stores_cells && exceeds(cell_size, MOST_BARE_CELLS) {
        cell_size *= 2.0;
    }
    if cell_size != wanted_size && at.key("cell_size").is_present() {
        let message = format!(
            "the cells of this world are {} wide, not {}",
            words::number(cell_size),
            words::number(wanted_size)
        );
        let most = words::grouped(MOST_BARE_CELLS);
        at.key("cell_size")
            .warn(Error::new(message).note(format!("a world with no layers has at most {most} cells")));
    }
    if stores_cells && exceeds(cell_size, limits.cells) {
        let error = at
            .key("size")
            .error(format!("this world would have more than {} cells", words::grouped(limits.cells)));
        let error = if kind == SpaceKind::Continuous {
            error.note("a larger `cell_size` gives its layers fewer")
        } else {
            error
        };
        return Err(error.over_limit("cells", limits.cells));
    }
    let tiling = match (kind, world.neighbors) {
        (SpaceKind::Hex, _) => Tiling::Hex,
        (_, None | Some(8)) => Tiling::Square8,
        (_, Some(4)) => Tiling::Square4,
        _ => return Err(at.key("neighbors").wrong("4 or 8")),
    };
    let cells = cells(cell_size).as_ivec2();
    if kind == SpaceKind::Hex && axes[1] == Edges::Wrap && cells.y % 2 == 1 {
        return Err(at
            .key("size")
            .error(format!("a hex world that wraps needs an even number of rows, not {}", cells.y))
            .note("every other row is shifted by half a cell, so an odd last row would not fit the first")
            .note("add a row, or set `edges: wall`"));
    }
    if world.capacity == Some(0) {
        return Err(at.key("capacity").wrong("1 or more"));
    }
    let mut geometry = Geometry::new(kind, axes, size);
    geometry.lattice = Lattice { columns: cells.x, rows: cells.y, tiling, ..geometry.lattice };
    geometry.cell_size = cell_size;
    geometry.capacity = world.capacity;
    Ok(geometry)
}

/// One for the whole world, or one for each axis.
fn edges(at: &At<'_>) -> Result<Vec<Edges>> {
    if !at.is_present() {
        return Ok(vec![Edges::Wrap]);
    }
    let read = |item: &At<'_>| match item.text() {
        Ok(Some(_)) => item.parse(),
        _ => Err(item.wrong("a word such as `wall`, or one for each axis, as in [wrap, wall]")),
    };
    at.one_or_many().iter().map(read).collect()
}

fn axes(at: &At<'_>, written: &[Edges], size: Vec3) -> Result<[Edges; 3]> {
    match (written, size.z > 0.0) {
        (&[all], _) => Ok([all; 3]),
        (&[x, y], false) => Ok([x, y, y]),
        (&[x, y, z], true) => Ok([x, y, z]),
        (_, false) => Err(at.wrong("one word, or two for x and y")),
        (_, true) => Err(at.wrong("one word, or three for x, y and z")),
    }
}

/// Refuses what means nothing in this kind of space.
fn check_keys(at: &At<'_>, kind: SpaceKind, edges: &[Edges]) -> Result<()> {
    let is_board = matches!(kind, SpaceKind::Grid | SpaceKind::Hex);
    for (key, fits, spaces) in [
        ("neighbors", kind == SpaceKind::Grid, "a grid"),
        ("capacity", is_board, "a grid or hex world"),
        ("cell_size", kind == SpaceKind::Continuous, "a continuous world"),
        ("obstacles", kind != SpaceKind::None, "a world with a space"),
    ] {
        if at.key(key).is_present() && !fits {
            return Err(at
                .key(key)
                .error(format!("`{key}` is only for {spaces}"))
                .with_hint("remove it, or change `space`"));
        }
    }
    if is_board && edges.contains(&Edges::Open) {
        return Err(at
            .key("edges")
            .error("only a continuous world can be open")
            .with_hint("use `wrap` or `wall`"));
    }
    Ok(())
}

fn size(at: &At<'_>, kind: SpaceKind) -> Result<Vec3> {
    let mut sides = match kind {
        SpaceKind::Continuous => at.numbers(2, 3, "[width, height] or [x, y, z], with z up")?,
        _ => at.numbers(2, 2, "[width, height]")?,
    };
    for side in at.one_or_many() {
        match kind {
            SpaceKind::Continuous => {
                side.number_that(|side| (1e-9..=1e15).contains(&side), "numbers above 0")?
            }
            _ => side.number_that(
                |side| side >= 1.0 && side.fract() == 0.0,
                "whole numbers of cells, 1 or more",
            )?,
        };
    }
    sides.push(0.0);
    Ok(Vec3::from_slice(&sides))
}
