//! Making, finding and following links. Lua holds a link as its code, and -1 stands for none.

use super::groups::{group_handle, return_optional};
use super::values::{for_lua, give, pop};
use crate::base::{Error, Result, Row, words};
use crate::graph::{Direction, NetworkMeasure};
use crate::query::{GroupId, Groups, Members, Viewpoint};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::space::Occupants;
use crate::world::{Accessor, LinkRef, World};

/// A search keeps its nodes in a hash table, so following a link is worth several looks at a member.
const WORK_FOR_A_LINK: usize = 4;

lua_calls!(
    fn link(host: &mut Host, world_ref: &mut WorldRef, network: u32, from: Row, to: Row) -> Result<f64> {
        let world = world_ref.write("link")?;
        if from == to {
            return Err(Error::new("an agent cannot be linked to itself")
                .note("me:nearby(kind) leaves out the asker, where world.agents(kind) does not"));
        } else if !(world.agents.is_alive(from) && world.agents.is_alive(to)) {
            return Ok(-1.0);
        }
        host.burn(16 + search_work(world, network, from, to))?;
        world.link(network as usize, [from, to], &mut host.shared.stream).map(|link| link.code().into())
    }

    fn find_link(host: &mut Host, world_ref: &mut WorldRef, network: u32, from: Row, to: Row) -> Result<f64> {
        let world = world_ref.read()?;
        host.burn(search_work(world, network, from, to))?;
        let slot = world.links[network as usize].graph.find(from, to);
        Ok(slot.map_or(-1.0, |slot| LinkRef { network: network as usize, slot }.code().into()))
    }

    fn remove_link(_: &mut Host, world_ref: &mut WorldRef, code: u32) -> Result<f64> {
        Ok(world_ref.write("unlink")?.unlink(LinkRef::of_code(code)).into())
    }

    /// Gives whether the link is still there. Beside that go the rows of its ends.
    fn link_ends(host: &mut Host, world_ref: &mut WorldRef, code: u32) -> Result<f64> {
        let (world, link) = (world_ref.read()?, LinkRef::of_code(code));
        [host.shared.out[0], host.shared.out[1]] = world.link_ends(link).map(f64::from);
        Ok(world.has_link(link).into())
    }

    fn link_length(_: &mut Host, world_ref: &mut WorldRef, code: u32) -> Result<f64> {
        Ok(world_ref.read()?.link_length(LinkRef::of_code(code)))
    }

    /// `field` is a place in the network's layout.
    fn link_value(host: &mut Host, world_ref: &mut WorldRef, code: u32, field: u32) -> Result<f64> {
        let (world, link) = (world_ref.read()?, LinkRef::of_code(code));
        let field = &world.blueprint.networks[link.network].layout.fields[field as usize];
        Ok(give(host, for_lua(Some(&world.link_record(link).get(field)))))
    }

    fn set_link_value(host: &mut Host, world_ref: &mut WorldRef, code: u32, field: u32) -> Result<f64> {
        let (value, link) = (pop(host, world_ref)?, LinkRef::of_code(code));
        let world = world_ref.write("change a link")?;
        let field = &world.blueprint.networks[link.network].layout.fields[field as usize];
        world.links[link.network].record_mut(link.slot).set(field, field.kind.accept(&field.name, value)?);
        Ok(0.0)
    }

    fn no_link_field(_: &mut Host, world_ref: &mut WorldRef, network: u32, name: &[u8]) -> Result<f64> {
        Err(world_ref.read()?.blueprint.no_link_field(&String::from_utf8_lossy(name), network as usize))
    }

    #[inline]
    fn linked(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        network: u32,
        direction: u32,
    ) -> Result<f64> {
        let view = view_from(host, world_ref.read()?, row);
        list(host, world_ref, |groups, world| {
            groups.linked(world, view, network as usize, Direction::ALL[direction as usize])
        })
    }

    fn links_of(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        network: u32,
        direction: u32,
    ) -> Result<f64> {
        list(host, world_ref, |groups, world| {
            groups.links_of(world, row, network as usize, Direction::ALL[direction as usize])
        })
    }

    fn all_links(host: &mut Host, world_ref: &mut WorldRef, network: u32) -> Result<f64> {
        list(host, world_ref, |groups, _| groups.create(Members::Links(network as usize), None))
    }

    fn degree(_: &mut Host, world_ref: &mut WorldRef, row: Row, network: u32, direction: u32) -> Result<f64> {
        let graph = &world_ref.read()?.links[network as usize].graph;
        Ok(f64::from(graph.degree(row, Direction::ALL[direction as usize]) as u32))
    }

    fn clustering(host: &mut Host, world_ref: &mut WorldRef, row: Row, network: u32) -> Result<f64> {
        let mut work = 0;
        let share = world_ref.read()?.links[network as usize].graph.clustering(row, &mut work);
        host.burn(WORK_FOR_A_LINK * work).map(|()| share)
    }

    fn reachable(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        network: u32,
        steps: f64,
        direction: u32,
    ) -> Result<f64> {
        let (world, mut work) = (world_ref.read()?, 0);
        let rows = world.links[network as usize].graph.reachable(
            row,
            steps,
            Direction::ALL[direction as usize],
            &mut work,
        );
        host.burn(WORK_FOR_A_LINK * work)?;
        agents_seen_from(host, world_ref, row, &rows)
    }

    /// Gives the group of those on the way, or 0, and beside it the cost. `costs` is an attribute, or -1.
    fn route(
        host: &mut Host,
        world_ref: &mut WorldRef,
        network: u32,
        from: Row,
        to: Row,
        costs: u32,
    ) -> Result<f64> {
        let (world, network, mut work) = (world_ref.read()?, network as usize, 0);
        let cost_of = link_costs(world, network, costs)?;
        let route = world.links[network].graph.route([from, to], cost_of, &mut work)?;
        host.burn(WORK_FOR_A_LINK * work)?;
        let Some(route) = route else { return Ok(0.0) };
        host.shared.out[0] = route.cost;
        agents_seen_from(host, world_ref, from, &route.rows)
    }

    fn measure_network(host: &mut Host, world_ref: &mut WorldRef, network: u32, name: &[u8]) -> Result<f64> {
        let (world, measure) = (world_ref.read()?, NetworkMeasure::named(&String::from_utf8_lossy(name))?);
        host.burn(world.links[network as usize].graph.link_count() + world.agents.rows_in_use())?;
        let value = world.measure_network(network as usize, measure)?;
        Ok(return_optional(host, value))
    }
);

fn search_work(world: &World, network: u32, from: Row, to: Row) -> usize {
    let degree = |row| world.links[network as usize].graph.degree(row, Direction::Any);
    degree(from).min(degree(to)) / 16
}

#[inline(always)]
fn view_from(host: &Host, world: &World, asker: Row) -> Viewpoint {
    Viewpoint { origin: host.header(world, asker).position, radius: f64::INFINITY, asker }
}

/// Makes a group, which may move the lists that Lua's loops read.
#[inline(always)]
fn list(
    host: &mut Host,
    world_ref: &WorldRef,
    make: impl FnOnce(&mut Groups, &World) -> Result<GroupId>,
) -> Result<f64> {
    let group = make(&mut host.groups, world_ref.read()?);
    (host.shared.listed, host.shared.cursors, host.shared.cursor_count) = host.groups.loops();
    let work = std::mem::take(&mut host.groups.work);
    host.burn(work).and_then(|()| group_handle(host, group))
}

fn agents_seen_from(host: &mut Host, world_ref: &WorldRef, asker: Row, rows: &[Row]) -> Result<f64> {
    let view = view_from(host, world_ref.read()?, asker);
    list(host, world_ref, |groups, world| {
        let anyone = groups.create(Members::Agents(world.blueprint.catalog.anyone()), Some(view))?;
        groups.picked(anyone, rows)
    })
}

fn link_costs(world: &World, network: usize, attribute: u32) -> Result<impl Fn(u32) -> Result<f64>> {
    let named = world.blueprint.catalog.attributes.get_index(attribute as usize);
    let accessor = named.map(|(name, attribute)| (name, *attribute.link_accessor(network)));
    match accessor.map(|(name, accessor)| (name, accessor.kind())) {
        Some((name, None)) => return Err(world.blueprint.no_link_field(name, network)),
        Some((name, Some(kind))) if !kind.is_ordered() => {
            return Err(Error::new(format!("`{name}` holds {}, and a cost is a number", kind.described())));
        }
        _ => {}
    }
    Ok(move |slot| {
        let link = LinkRef { network, slot };
        match accessor {
            None => Ok(1.0),
            Some((name, Accessor::LinkField(_, word))) => match world.link_record(link).words[word] {
                cost if cost < 0.0 => {
                    Err(Error::new(format!("`{name}` cannot be a cost: a link has {}", words::number(cost))))
                }
                cost => Ok(cost + 0.0),
            },
            Some(_) => Ok(world.link_length(link)),
        }
    })
}
