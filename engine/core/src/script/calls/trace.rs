//! What the probes of a trace report. None of it changes a run.

use crate::base::Result;
use crate::query::{Cursor, Members};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::group_handles::id_of;
use crate::script::host::{Actor, Host};
use crate::space::Occupants;
use crate::world::LinkRef;

lua_calls!(
    /// Says whether the probe's values are wanted.
    fn trace_probe(
        host: &mut Host,
        world_ref: &mut WorldRef,
        line: u32,
        begins_line: u32,
        script: &[u8],
    ) -> Result<f64> {
        let Ok(world) = world_ref.read() else { return Ok(0.0) };
        let (turn, place) = ((host.actor, &host.shared.stream.clone()), (script, line as usize));
        let is_wanted = host
            .with_tracer(|tracer, buffered| tracer.pass((world, buffered), turn, place, begins_line != 0));
        Ok((is_wanted == Some(true)).into())
    }

    /// A label and a value, with a line break between.
    fn trace_value(host: &mut Host, _: &mut WorldRef, text: &[u8]) -> Result<f64> {
        let text = String::from_utf8_lossy(text);
        if let Some((tracer, (label, value))) = host.tracer.as_mut().zip(text.split_once('\n')) {
            tracer.add_value(label, value);
        }
        Ok(0.0)
    }

    fn trace_member(host: &mut Host, world_ref: &mut WorldRef, index: u32, is_cell: u32) -> Result<f64> {
        let world = world_ref.read()?;
        host.tracer.iter_mut().for_each(|tracer| tracer.add_members(world, &[index], is_cell != 0));
        Ok(0.0)
    }

    /// Gives how many members it has. Beside that goes 0 for agents, 1 for cells, or 2 for links.
    fn trace_group(host: &mut Host, world_ref: &mut WorldRef, group: usize) -> Result<f64> {
        let world = world_ref.read()?;
        let members = host.groups.peek(world, id_of(group));
        let (sort, shown) = match host.groups.members(id_of(group)) {
            Members::Agents(_) => (Cursor::AGENTS, members.clone()),
            Members::Cells => (Cursor::CELLS, members.clone()),
            Members::Links(_) => (
                Cursor::LINKS,
                members.iter().flat_map(|&code| world.link_ends(LinkRef::of_code(code))).collect(),
            ),
        };
        // All the world, lit up, would show nothing.
        if !host.groups.is_of_the_whole_world(id_of(group)) {
            host.tracer
                .iter_mut()
                .for_each(|tracer| tracer.add_members(world, &shown, sort == Cursor::CELLS));
        }
        host.shared.out[0] = sort.into();
        Ok(members.len() as f64)
    }

    fn trace_hit(host: &mut Host, world_ref: &mut WorldRef, line: u32, script: &[u8]) -> Result<f64> {
        let (Ok(world), Some(tracer)) = (world_ref.read(), &mut host.tracer) else { return Ok(0.0) };
        let agent = match host.actor {
            Actor::Agent(row) => Some(world.agents.id(row)),
            _ => None,
        };
        tracer.hit.get_or_insert_with(|| ((String::from_utf8_lossy(script).into(), line as usize), agent));
        Ok(0.0)
    }
);
