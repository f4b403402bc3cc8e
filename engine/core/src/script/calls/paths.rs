//! Least-cost paths, maps of distance, and connected patches.

use glam::IVec2;

use super::finite;
use super::groups::{group_handle, query_listing};
use super::members::{members_of, places_of};
use super::relocation::{arrive, try_move};
use crate::base::{Error, FARTHEST, Result, Row, Vec3};
use crate::query::{Members, Viewpoint};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::group_handles::{handle_of, id_of};
use crate::script::host::Host;
use crate::space::{Lattice, LeastCosts, NOBODY, RouteQuery, Tiling, patches};
use crate::world::World;

/// What one step along a path counts for as work.
const WORK_PER_STEP: usize = 16;

/// Where an agent is going.
#[derive(Clone, Copy)]
enum Goal {
    Place(Vec3),
    /// The bottom of the layer with this number, which holds a map of distances.
    Map(usize),
}

lua_calls!(
    /// The cell under a point, or nobody, as one end of a path.
    fn path_end(_: &mut Host, world_ref: &mut WorldRef, x: f64, y: f64, z: f64) -> Result<f64> {
        Ok(super::index_or_none(cell_under(world_ref.read()?, finite("a position", x, y, z)?)))
    }

    /// Negative if there is no way.
    fn path_cost(host: &mut Host, world_ref: &mut WorldRef, from: u32, to: u32, costs: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let cost =
            with_route(host, world, [from, to], optional(costs), |search, start| Ok(search.from(start)))?;
        Ok(cost.map_or(-1.0, |cost| world.terrain(optional(costs)).reported(cost)))
    }

    /// A group of the cells on the way, in order, or 0 if there is no way.
    fn path_cells(host: &mut Host, world_ref: &mut WorldRef, from: u32, to: u32, costs: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let (terrain, geometry) = (world.terrain(optional(costs)), world.geometry());
        let cells = with_route(host, world, [from, to], optional(costs), |search, mut at| {
            let mut cells = vec![from];
            while let Some(next) = terrain.descend(at, |cell| search.from(cell))? {
                cells.push(geometry.lattice.cell(next));
                at = next;
            }
            Ok(cells)
        })?;
        let Some(cells) = cells else { return Ok(0.0) };
        host.burn(WORK_PER_STEP * cells.len())?;

        let view = Viewpoint { origin: geometry.place_of(from), radius: f64::INFINITY, asker: NOBODY };
        let all = host.groups.create(Members::Cells, Some(view))?;
        let path = query_listing(host, world_ref, handle_of(all) as usize, |groups, _, id, _| {
            groups.picked(id, &cells)
        });
        group_handle(host, path)
    }

    /// Heads for the bottom of the layer `map`, or if that is nobody, for a place.
    fn navigate(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        map: u32,
        x: f64,
        y: f64,
        z: f64,
        costs: u32,
        length: f64,
    ) -> Result<f64> {
        let goal = optional(map).map_or(Goal::Place(finite("a position", x, y, z)?), Goal::Map);
        let geometry = *world_ref.read()?.geometry();
        let mut left = if geometry.is_board() { length.floor() } else { length };

        let mut moved = false;
        while left > 0.0 {
            host.burn(WORK_PER_STEP)?;
            let world = world_ref.read()?;
            let from = host.header(world, row).position;
            let waypoint = waypoint(host, world, from, goal, optional(costs))?;
            let Some(waypoint) = waypoint.filter(|&waypoint| waypoint != from) else { break };

            let offset = geometry.way(from, waypoint, 0).offset;
            let distance = if geometry.is_board() { 1.0 } else { offset.length() };
            let has_moved = match distance <= left {
                false => try_move(host, world_ref, row, from + offset * (left / distance))?,
                true if world.has_move_rules() => arrive(host, world_ref, row, waypoint)?,
                true => try_move(host, world_ref, row, waypoint)?,
            };
            if !has_moved {
                return Ok(0.0);
            }
            (left, moved) = (left - distance, true);
        }
        Ok(moved.into())
    }

    /// Fills a layer with the least cost from each cell to a member of a group.
    fn map_distance(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        layer: u32,
        costs: u32,
    ) -> Result<f64> {
        let (layer, members) = (layer as usize, members_of(host, world_ref, group)?);
        let world = world_ref.write("fill a layer")?;
        require_spare_layer(world, layer, optional(costs))?;
        let place_of = places_of(host, world, group, "map_distance", 0.0)?;
        let goals = members.into_iter().filter_map(|member| world.geometry().cell_at(place_of(member)));

        let (lattice, blueprint) = (world.geometry().lattice, world.blueprint.clone());
        let most = blueprint.layers[layer].max.min(FARTHEST);
        let (mut search, mut work) = (LeastCosts::new(&lattice, goals), lattice.cell_count());
        drop(place_of);
        search.spread(&world.terrain(optional(costs)), most + 1.0, &mut work)?;

        let mut values = std::mem::take(&mut world.layers[layer]);
        let terrain = world.terrain(optional(costs));
        for (value, cell) in values.iter_mut().zip(0..).filter(|(value, _)| !value.is_nan()) {
            let cost = terrain.reported(search.from(lattice.coordinates(cell)));
            *value = blueprint.layers[layer].bounded(cost.min(most));
            host.groups.note_cell_write(cell);
        }
        world.layers[layer] = values;
        host.shared.written_layers[layer] = true;
        host.burn(work).map(|()| 0.0)
    }

    /// Gives how many patches there are. Their groups have the numbers from the one beside it.
    fn split_into_patches(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        neighbors: u32,
    ) -> Result<f64> {
        if host.groups.members(id_of(group)) != Members::Cells {
            return Err(Error::new("`patches` needs a group of cells, such as world.cells():where(...)"));
        }
        let lattice = world_ref.read()?.geometry().lattice;
        let tiling = match (lattice.tiling, neighbors) {
            (own, 0) => own,
            (Tiling::Hex, _) => {
                return Err(Error::new("on a hex board, `patches` takes no number of neighbours"));
            }
            (_, 4) => Tiling::Square4,
            _ => Tiling::Square8,
        };
        let cells = members_of(host, world_ref, group)?;
        host.burn(8 * cells.len() + lattice.cell_count() / 4096)?;
        let patches = patches(&Lattice { tiling, ..lattice }, &cells);

        for (index, patch) in patches.iter().enumerate() {
            let patch = query_listing(host, world_ref, group, |groups, _, id, _| groups.picked(id, patch));
            let handle = group_handle(host, patch)?;
            if index == 0 {
                host.shared.out[0] = handle;
            }
        }
        Ok(patches.len() as f64)
    }
);

/// A layer's number, where Lua may give nobody.
fn optional(layer: u32) -> Option<usize> {
    (layer != NOBODY).then_some(layer as usize)
}

fn cell_under(world: &World, point: Vec3) -> Option<u32> {
    world.geometry().cell_at(world.geometry().place(point)?)
}

/// The next place to make straight for. None at the goal of a map, and if there is no way.
fn waypoint(
    host: &mut Host,
    world: &World,
    from: Vec3,
    goal: Goal,
    costs: Option<usize>,
) -> Result<Option<Vec3>> {
    let (terrain, geometry) = (world.terrain(costs), world.geometry());
    let lattice = &geometry.lattice;
    let centre = |at| geometry.cell_place(at).with_z(from.z);
    let Some(own) = geometry.cell_at(from) else { return Ok(None) };
    match goal {
        Goal::Map(layer) => {
            let remaining = |at| world.layers[layer][lattice.cell(at) as usize];
            Ok(terrain.descend(lattice.coordinates(own), remaining)?.map(centre))
        }
        Goal::Place(point) => {
            let Some(last) = cell_under(world, point) else { return Ok(None) };
            let next = with_route(host, world, [own, last], costs, |search, start| {
                terrain.descend(start, |at| search.from(at))
            })?;
            Ok(next.and_then(|next| match next.filter(|&at| lattice.cell(at) != last) {
                Some(at) => Some(centre(at)),
                None => geometry.place(point),
            }))
        }
    }
}

/// Asks something of a search that knows the way between two cells, and of the first one. None if there is no way.
fn with_route<T>(
    host: &mut Host,
    world: &World,
    ends: [u32; 2],
    cost_layer: Option<usize>,
    question: impl FnOnce(&LeastCosts, IVec2) -> Result<T>,
) -> Result<Option<T>> {
    let (terrain, lattice) = (world.terrain(cost_layer), &world.geometry().lattice);
    if ends.iter().any(|&end| end == NOBODY || terrain.cost(end) == f64::INFINITY) {
        return Ok(None);
    }
    let written = std::mem::replace(&mut host.shared.written_layers, [false; _]);
    let obstacles = terrain.obstacles.map(|obstacles| obstacles.test.layer);
    host.routes.doubt(|costs| costs.into_iter().chain(obstacles).any(|layer| written[layer]));

    let (from, mut work) = (lattice.coordinates(ends[0]), 0);
    let most_bytes = host.limits.memory_bytes() / 4;
    let query = RouteQuery { terrain, cost_layer, from, goal: ends[1], tick: world.tick, most_bytes };
    let answer = host
        .routes
        .search(&query, &mut work)
        .and_then(|search| search.from(from).is_finite().then(|| question(search, from)).transpose());
    host.burn(work).and(answer)
}

/// A map of distances must not replace what it is worked out from.
fn require_spare_layer(world: &World, layer: usize, costs: Option<usize>) -> Result<()> {
    let holds = match world.obstacles() {
        Some(obstacles) if obstacles.test.layer == layer => "obstacles",
        _ if costs == Some(layer) => "costs",
        _ => return Ok(()),
    };
    let name = &world.blueprint.layers[layer].name;
    Err(Error::new(format!("`map_distance` cannot fill `{name}`, which holds the {holds}"))
        .note("declare another layer for the distances, under `layers` in the scenario"))
}
