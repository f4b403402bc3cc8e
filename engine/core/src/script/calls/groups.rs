//! Making groups and asking them questions.
//!
//! To Lua, a member is a row; or for a cell, minus its number minus two; or for a link, `FIRST_LINK` minus its code.

use super::finite;
use crate::base::{Result, Row, Stream};
use crate::query::{Comparison, Extreme, GroupId, Groups, Members, Total, Viewpoint};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::group_handles::{handle_of, id_of};
use crate::script::host::Host;
use crate::space::{NOBODY, SpaceKind};
use crate::world::World;

pub const FIRST_LINK: f64 = -4_294_967_296.0;

lua_calls!(
    /// Lua has made the handle for the next row.
    fn note_handle(host: &mut Host, _: &mut WorldRef, address: usize) -> Result<f64> {
        host.groups.handles.push(address);
        Ok(0.0)
    }

    fn kind_union(host: &mut Host, world_ref: &mut WorldRef, first: u32, second: u32) -> Result<f64> {
        world_ref.read().map(|_| host.groups.union(first as usize, second as usize) as f64)
    }

    #[inline]
    fn nearby(host: &mut Host, world_ref: &mut WorldRef, row: Row, kind: u32, radius: f64) -> Result<f64> {
        let view = Viewpoint { origin: host.header(world_ref.read()?, row).position, radius, asker: row };
        let group = host.groups.create(Members::Agents(kind as usize), Some(view));
        group_handle(host, group)
    }

    fn near_cell(
        host: &mut Host,
        world_ref: &mut WorldRef,
        cell: u32,
        kind: u32,
        radius: f64,
    ) -> Result<f64> {
        let view = Viewpoint { origin: world_ref.read()?.geometry().place_of(cell), radius, asker: NOBODY };
        let group = host.groups.create(Members::Agents(kind as usize), Some(view));
        group_handle(host, group)
    }

    fn occupant(host: &mut Host, world_ref: &mut WorldRef, cell: u32, kind: u32) -> Result<f64> {
        if let Some(row) = host.groups.sole_occupant(world_ref.read()?, kind as usize, cell) {
            return Ok((row as i32).into());
        }
        if world_ref.read()?.occupant_count(cell) == Some(0) {
            return Ok(-1.0);
        }
        let here = near_cell(host, world_ref, cell, kind, 0.0)?;
        random_member(host, world_ref, here as usize)
    }

    fn near_place(
        host: &mut Host,
        world_ref: &mut WorldRef,
        x: f64,
        y: f64,
        z: f64,
        kind: u32,
        radius: f64,
    ) -> Result<f64> {
        // The index knows only places within the walls.
        let origin = world_ref.read()?.geometry().confine(finite("a position", x, y, z)?).0;
        let group = host
            .groups
            .create(Members::Agents(kind as usize), Some(Viewpoint { origin, radius, asker: NOBODY }));
        group_handle(host, group)
    }

    fn all_agents(host: &mut Host, world_ref: &mut WorldRef, kind: u32) -> Result<f64> {
        let group = world_ref.read().and_then(|_| host.groups.create(Members::Agents(kind as usize), None));
        group_handle(host, group)
    }

    /// A negative radius asks for the cells next to the origin's own.
    fn cells_near(
        host: &mut Host,
        world_ref: &mut WorldRef,
        x: f64,
        y: f64,
        z: f64,
        radius: f64,
    ) -> Result<f64> {
        let geometry = world_ref.read()?.geometry();
        let mut view = Viewpoint { origin: finite("a position", x, y, z)?, radius, asker: NOBODY };
        let own = geometry.cell_at(view.origin);
        view.asker = own.unwrap_or(NOBODY);
        if radius < 0.0 && geometry.kind == SpaceKind::Continuous {
            view.origin = own.map_or(view.origin, |cell| geometry.place_of(cell).with_z(z));
            // Just over the diagonal, to reach all eight.
            view.radius = 1.42 * geometry.cell_size;
        } else if radius < 0.0 {
            view.radius = 1.0;
        }
        let group = host.groups.create(Members::Cells, Some(view));
        group_handle(host, group)
    }

    fn all_cells(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let group = world_ref.read().and_then(|_| host.groups.create(Members::Cells, None));
        group_handle(host, group)
    }

    #[inline]
    fn where_number(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        comparison: u32,
        number: f64,
    ) -> Result<f64> {
        let group = host.groups.compare_number(
            world_ref.read()?,
            id_of(group),
            attribute as usize,
            Comparison(comparison as u8),
            number,
        );
        group_handle(host, group)
    }

    fn where_value(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        comparison: u32,
    ) -> Result<f64> {
        let value = host.stack.pop().unwrap_or_default();
        let group = host.groups.compare(
            world_ref.read()?,
            id_of(group),
            attribute as usize,
            Comparison(comparison as u8),
            value,
        );
        group_handle(host, group)
    }

    fn where_text(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        comparison: u32,
        text: &[u8],
    ) -> Result<f64> {
        host.burn(8 + text.len())?;
        let (value, comparison) = (super::values::text_value(text)?, Comparison(comparison as u8));
        let group =
            host.groups.compare(world_ref.read()?, id_of(group), attribute as usize, comparison, value);
        group_handle(host, group)
    }

    fn vacant_cells(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let world = world_ref.read()?;
        let empty = host.groups.empty_cells(world, id_of(group))?;
        let group = super::sight::open_cells(host, world, empty);
        group_handle(host, group)
    }

    fn copy_group(host: &mut Host, _: &mut WorldRef, group: usize) -> Result<f64> {
        let group = host.groups.copy(id_of(group));
        group_handle(host, group)
    }

    /// Beside the group goes the asker, if that has been added to members that were picked already.
    fn including_self(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let (widened, added) = query_listing(host, world_ref, group, Groups::including_asker)?;
        host.shared.out[0] = member_code(host.groups.members(widened), added);
        group_handle(host, Ok(widened))
    }

    /// The last group with a Lua filter that a group's members were picked from, or 0.
    fn applied_filter(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let found = query(host, world_ref, group, |groups, _, id, _| Ok(groups.applied_filter(id)))?;
        Ok(found.map_or(0.0, |group| f64::from(handle_of(group))))
    }

    fn shuffled(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let group = query_listing(host, world_ref, group, Groups::shuffled);
        group_handle(host, group)
    }

    fn first_steps(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let group =
            query_listing(host, world_ref, group, |groups, world, id, _| groups.first_steps(world, id));
        group_handle(host, group)
    }

    fn no_attribute(host: &mut Host, world_ref: &mut WorldRef, group: usize, name: &[u8]) -> Result<f64> {
        Err(host.groups.no_attribute(world_ref.read()?, id_of(group), &String::from_utf8_lossy(name)))
    }

    #[inline]
    fn count(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        query(host, world_ref, group, |groups, world, id, _| Ok(f64::from(groups.count(world, id) as u32)))
    }

    #[inline(always)]
    fn random_member(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        if host.groups.is_certainly_empty(world_ref.read()?, id_of(group)) {
            return Ok(-1.0);
        }
        draw_member(host, world_ref, group)
    }

    /// How many members are worth drawing blindly for a Lua filter to try, before it is run on them all.
    fn blind_tries(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        query(host, world_ref, group, |groups, world, id, stream| {
            Ok(f64::from(groups.blind_tries(world, id, stream) as u32))
        })
    }

    fn weighted_member(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
    ) -> Result<f64> {
        query(host, world_ref, group, |groups, world, id, stream| {
            Ok(member_code(groups.members(id), groups.weighted(world, id, attribute as usize, stream)?))
        })
    }

    fn nearest_member(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        query(host, world_ref, group, |groups, world, id, stream| {
            Ok(member_code(groups.members(id), groups.nearest(world, id, stream)?))
        })
    }

    fn nearest_agent(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        kind: u32,
        radius: f64,
    ) -> Result<f64> {
        let (world, kind) = (world_ref.read()?, kind as usize);
        let view = Viewpoint { origin: host.header(world, row).position, radius, asker: row };
        if host.groups.sees_nobody(world, kind, &view) {
            return Ok(-1.0);
        }
        let group = nearby(host, world_ref, row, kind as u32, radius)?;
        nearest_member(host, world_ref, group as usize)
    }

    fn extreme_member(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        greatest: u32,
    ) -> Result<f64> {
        query(host, world_ref, group, |groups, world, id, stream| {
            Ok(member_code(
                groups.members(id),
                groups.best(world, id, attribute as usize, extreme_of(greatest), stream)?,
            ))
        })
    }

    fn extreme_value(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        greatest: u32,
    ) -> Result<f64> {
        let number = query(host, world_ref, group, |groups, world, id, _| {
            groups.extreme(world, id, attribute as usize, extreme_of(greatest))
        })?;
        Ok(return_optional(host, number))
    }

    fn quantile(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        attribute: u32,
        share: f64,
    ) -> Result<f64> {
        let number = query(host, world_ref, group, |groups, world, id, _| {
            groups.quantile(world, id, attribute as usize, share)
        })?;
        Ok(return_optional(host, number))
    }

    fn variance(host: &mut Host, world_ref: &mut WorldRef, group: usize, attribute: u32) -> Result<f64> {
        let number = query(host, world_ref, group, |groups, world, id, _| {
            groups.variance(world, id, attribute as usize)
        })?;
        Ok(return_optional(host, number))
    }

    /// Gives how many were added up. Beside it go the sum, and last, whether that is a vec.
    #[inline]
    fn sum(host: &mut Host, world_ref: &mut WorldRef, group: usize, attribute: u32) -> Result<f64> {
        let attribute = attribute as usize;
        if host.groups.expects_crowd(world_ref.read()?, id_of(group))
            && let Some(count) = sum_of_crowd(host, world_ref, group, attribute)?
        {
            return Ok(count);
        }
        let total = query(host, world_ref, group, |groups, world, id, _| groups.total(world, id, attribute))?;
        return_total(host, world_ref, group, total)
    }

    fn mean_offset(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let mean = query(host, world_ref, group, |groups, world, id, _| groups.mean_offset(world, id))?;
        host.return_vector(mean);
        Ok(0.0)
    }

    #[inline]
    fn open_cursor(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        query_listing(host, world_ref, group, |groups, world, id, _| {
            let cursor = groups.open(world, id)?;
            groups.prefetch_handles(world, cursor);
            Ok(f64::from(cursor as u32))
        })
    }

    /// The same for a loop that may end early, and that reads on past its stretch only by `next_member`.
    #[inline]
    fn open_loop(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        query_listing(host, world_ref, group, |groups, world, id, _| {
            Ok(f64::from(groups.open_loop(world, id)? as u32))
        })
    }

    #[inline]
    fn prefetch_handles(host: &mut Host, world_ref: &mut WorldRef, cursor: u32) -> Result<f64> {
        host.groups.prefetch_handles(world_ref.read()?, cursor as usize);
        Ok(0.0)
    }

    /// `inner` is negative for the first ring. So is the radius given beside the last.
    fn open_ring(host: &mut Host, world_ref: &mut WorldRef, group: usize, inner: f64) -> Result<f64> {
        let inner = (inner >= 0.0).then_some(inner);
        let (cursor, outer) = query_listing(host, world_ref, group, |groups, world, id, stream| {
            groups.open_ring(world, id, inner, stream)
        })?;
        host.shared.out[0] = outer.unwrap_or(-1.0);
        Ok(cursor as f64)
    }

    #[inline]
    fn next_member(host: &mut Host, world_ref: &mut WorldRef, cursor: u32) -> Result<f64> {
        loop {
            if let Some((members, index)) = host.groups.advance(world_ref.read()?, cursor as usize) {
                return Ok(member_code(members, Some(index)));
            }
            if !host.groups.has_unlisted(cursor as usize) {
                return Ok(-1.0);
            }
            query_listing(host, world_ref, 1, |groups, world, _, _| {
                groups.list_more(world, cursor as usize)
            })?;
        }
    }

    #[inline]
    fn close_cursor(host: &mut Host, _: &mut WorldRef, cursor: u32) -> Result<f64> {
        host.groups.close(cursor as usize);
        Ok(0.0)
    }

    /// The group of those that a Lua filter has moved to the front of a loop's members, up to `end`.
    #[inline]
    fn filtered_group(
        host: &mut Host,
        world_ref: &mut WorldRef,
        group: usize,
        cursor: u32,
        end: u32,
    ) -> Result<f64> {
        let group = host.groups.filtered(world_ref.read()?, id_of(group), cursor as usize, end as usize);
        group_handle(host, group)
    }
);

#[inline(never)]
fn draw_member(host: &mut Host, world_ref: &WorldRef, group: usize) -> Result<f64> {
    query(host, world_ref, group, |groups, world, id, stream| {
        let (members, picked) = (groups.members(id), groups.random(world, id, stream));
        if let (Members::Agents(_), Some(row)) = (members, picked) {
            groups.prefetch_handle(row);
        }
        if let (Members::Agents(_), Some(row), 1..) = (members, picked, world.agents.heap_width()) {
            // The script is likely to read its lists next.
            world.agents.prefetch_items(row);
        }
        Ok(member_code(members, picked))
    })
}

#[inline]
pub(super) fn group_handle(host: &mut Host, group: Result<GroupId>) -> Result<f64> {
    host.shared.fuel -= 2;
    group.map(|group| f64::from(handle_of(group)))
}

#[inline]
pub(super) fn member_code(members: Members, index: Option<u32>) -> f64 {
    match (members, index) {
        (_, None) => -1.0,
        (Members::Agents(_), Some(row)) => row.into(),
        (Members::Cells, Some(cell)) => -2.0 - f64::from(cell),
        (Members::Links(_), Some(code)) => FIRST_LINK - f64::from(code),
    }
}

/// Apart from other sums, since it has little to do and is asked several times in a turn.
#[inline(never)]
fn sum_of_crowd(
    host: &mut Host,
    world_ref: &WorldRef,
    group: usize,
    attribute: usize,
) -> Result<Option<f64>> {
    let total =
        query(host, world_ref, group, |groups, world, id, _| Ok(groups.crowd_total(world, id, attribute)))?;
    total.map(|(sum, count)| return_total(host, world_ref, group, Total::Vec(sum, count))).transpose()
}

#[inline(always)]
fn return_total(host: &mut Host, world_ref: &WorldRef, group: usize, total: Total) -> Result<f64> {
    let (out, count) = match total {
        Total::Number(sum, count) => ([sum, 0.0, 0.0, 0.0], count),
        Total::Vec(sum, count) => ([sum.x, sum.y, sum.z, 1.0], count),
    };
    host.shared.out = out;
    let world = world_ref.read()?;
    if let Some(size) = host.groups.cached_count(world, id_of(group)) {
        host.shared.cached_group = group;
        host.shared.cached_count = size as u32;
        host.shared.cached_at = world.changes();
    }
    Ok(f64::from(count as u32))
}

/// Asks a question of a group, and charges for the members looked at.
#[inline(always)]
pub(super) fn query<T>(
    host: &mut Host,
    world_ref: &WorldRef,
    group: usize,
    question: impl FnOnce(&mut Groups, &World, GroupId, &mut Stream) -> Result<T>,
) -> Result<T> {
    let answer = question(&mut host.groups, world_ref.read()?, id_of(group), &mut host.shared.stream)?;
    let work = std::mem::take(&mut host.groups.work);
    host.follow_watched();
    host.burn(work).map(|()| answer)
}

/// For every question that lists members, and so may move what Lua reads as `Shared::listed`.
#[inline]
pub(super) fn query_listing<T>(
    host: &mut Host,
    world_ref: &WorldRef,
    group: usize,
    question: impl FnOnce(&mut Groups, &World, GroupId, &mut Stream) -> Result<T>,
) -> Result<T> {
    let answer = query(host, world_ref, group, question);
    host.follow_loops();
    answer
}

pub(super) fn extreme_of(greatest: u32) -> Extreme {
    if greatest == 0 { Extreme::Least } else { Extreme::Greatest }
}

/// Gives whether there is a number, and the number beside it.
pub(super) fn return_optional(host: &mut Host, number: Option<f64>) -> f64 {
    host.shared.out[0] = number.unwrap_or(0.0);
    number.is_some().into()
}
