//! Handing out turns, and what a script says about the run itself.

use std::sync::atomic::Ordering;

use super::index_or_none;
use crate::base::{Result, Row, Stream, words};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::{Actor, Host, Queue};
use crate::space::{NOBODY, Occupants};
use crate::tick::is_ready;
use crate::world::{Header, World};

/// Rows that a thread claims at once in a simultaneous step.
pub const BLOCK: usize = 128;

/// Bytes kept from one phase of one thread. A model that prints more is running away.
const MOST_PRINTED: usize = 64 << 20;

lua_calls!(
    /// Begins the next turn, and gives the row or cell whose it is.
    #[inline]
    fn next_turn(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let world = world_ref.read()?;
        // The usual turn makes no call that it must come back from, and so has no registers to save.
        if host.has_no_leftovers()
            && let Queue::Rows(queue) = &host.queue
            && let Some(stream) = queue.stream(host.shared.next_queued)
            && let Some((row, Some(header))) = queue.pop(world, &mut host.shared.next_queued)
        {
            begin_with(host, header, row, stream);
            return Ok(row.into());
        }
        Ok(index_or_none(match host.queue {
            Queue::Rows(_) => queued_turn(host, world),
            _ => other_turn(host, world),
        }))
    }

    /// Takes what a layer's rule gave for the present cell, and begins the next cell's turn.
    fn finish_cell(host: &mut Host, world_ref: &mut WorldRef, value: f64) -> Result<f64> {
        let (world, &Queue::Cells { layer, end }) = (world_ref.read()?, &host.queue) else { return Ok(-1.0) };
        host.rule_results.push(super::cells::storable(&world.blueprint.layers[layer], value)?);
        Ok(index_or_none(next_cell(host, world, layer, end)))
    }

    fn out_of_fuel(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        host.shared.fuel = -1;
        let other_limit =
            host.call_error.take().filter(|error| error.kind() == crate::base::ErrorKind::Limit);
        Err(other_limit.unwrap_or_else(|| host.out_of_fuel()))
    }

    /// Fails with the reason why the world may not be changed now.
    fn refuse(host: &mut Host, _: &mut WorldRef, action: &[u8]) -> Result<f64> {
        Err(host.shared.mode.refusal(&String::from_utf8_lossy(action)))
    }

    fn print(host: &mut Host, world_ref: &mut WorldRef, line: &[u8]) -> Result<f64> {
        host.burn(4000 + line.len() * 4)?;
        let turn = host.turn_order(world_ref.read().ok());
        let before = if host.printed.is_empty() { 0 } else { host.printed_bytes };
        host.printed_bytes = before + line.len() + size_of::<String>();
        if host.printed_bytes <= MOST_PRINTED {
            host.printed.push((turn, words::printable(&String::from_utf8_lossy(line))));
        } else if before <= MOST_PRINTED {
            host.printed.push((turn, "(further lines from this tick are left out)".into()));
        }
        Ok(0.0)
    }

    fn stop(_: &mut Host, world_ref: &mut WorldRef, reason: &[u8]) -> Result<f64> {
        world_ref
            .write("stop the run")?
            .stopped
            .get_or_insert_with(|| String::from_utf8_lossy(reason).into());
        Ok(0.0)
    }
);

#[inline(always)]
fn begin(host: &mut Host, header: &Header, row: Row) {
    begin_with(host, header, row, host.key.stream(header.whole_id()));
}

#[inline(always)]
fn begin_with(host: &mut Host, header: &Header, row: Row, stream: Stream) {
    host.shared.own_row = row;
    // Derived from `rows`, since Lua may write through it and `header` is a shared reference.
    host.shared.own = host.shared.rows.with_addr(std::ptr::from_ref(header).addr());
    host.shared.species = header.species.into();
    host.shared.turns_taken += 1;
    host.begin_turn(Actor::Agent(row), stream);
}

#[inline(always)]
fn begin_buffered(host: &mut Host, world: &World, row: Row) -> Row {
    begin(host, world.agents.header(row), row);
    host.shared.buffered_row = row;
    host.shared.own = host.write_buffer.begin(world, row);
    host.shared.own_heap = host.write_buffer.open_row().0.heap_ptr();
    row
}

/// Cells with no data get no turn.
#[inline(always)]
fn next_cell(host: &mut Host, world: &World, layer: usize, end: usize) -> Option<u32> {
    while world.layers[layer][..end].get(host.position)?.is_nan() {
        host.rule_results.push(f64::NAN);
        host.position += 1;
    }
    let cell = host.position as u32;
    host.position += 1;
    host.begin_turn(Actor::Cell(cell), host.key.stream(cell.into()));
    Some(cell)
}

#[inline(never)]
fn queued_turn(host: &mut Host, world: &World) -> Option<u32> {
    let Queue::Rows(queue) = &host.queue else { return None };
    loop {
        let (row, header) = queue.pop(world, &mut host.shared.next_queued)?;
        if queue.fetches_more {
            queue.prefetch_more(world, host.shared.next_queued as usize);
        }
        if let Some(header) = header {
            begin(host, header, row);
            return Some(row);
        }
    }
}

#[inline(never)]
pub(super) fn other_turn(host: &mut Host, world: &World) -> Option<u32> {
    if host.tracer.is_some() && host.shared.turns_taken > 0 {
        let stream = host.shared.stream.clone();
        host.with_tracer(|tracer, buffered| {
            tracer.note_draws(&stream);
            tracer.end_turn(world, buffered);
        });
    }
    let next = dequeue(host, world);
    if let Some(timer) = &mut host.timer {
        let is_an_agents = next.is_some() && matches!(host.actor, Actor::Agent(_));
        timer.begin(is_an_agents.then_some(host.shared.species as usize));
    }
    next
}

#[inline(always)]
fn dequeue(host: &mut Host, world: &World) -> Option<u32> {
    match &mut host.queue {
        Queue::TimedRows { rows, acts } => {
            let acting = |&row: &Row| world.agents.is_alive(row) && acts[world.agents.species(row)];
            host.position += rows.get(host.position..)?.iter().position(acting)? + 1;
            let row = rows[host.position - 1];
            begin(host, world.agents.header(row), row);
            Some(row)
        }
        Queue::Empty | Queue::Rows(_) => None,
        Queue::Display(rows) => {
            let row = *rows.get(host.position)?;
            host.position += 1;
            begin(host, world.agents.header(row), row);
            Some(row)
        }
        Queue::Parallel { acts, listed, claimed, block_end } => loop {
            if host.position == *block_end {
                host.position = claimed.fetch_add(BLOCK, Ordering::Relaxed);
                *block_end = host.position + BLOCK;
            }
            let row = match listed {
                Some(rows) => *rows.get(host.position)?,
                None => (host.position < world.agents.row_count()).then_some(host.position as Row)?,
            };
            host.position += 1;
            let header = world.agents.header(row);
            if header.alive != 0 && acts[usize::from(header.species)] && is_ready(world, header) {
                return Some(begin_buffered(host, world, row));
            }
        },
        Queue::Buffered(rows) => {
            let row = *rows.get(host.position)?;
            host.position += 1;
            Some(begin_buffered(host, world, row))
        }
        Queue::Contacts(contacts) => {
            let (me, other) = contacts.next(world)?;
            begin(host, world.agents.header(me), me);
            host.shared.stream = host.key.with(world.agents.id(me)).stream(world.agents.id(other));
            host.shared.out[0] = other.into();
            Some(me)
        }
        Queue::Timers(due) => {
            host.shared.own_row = NOBODY;
            let row = Some(due.current.as_ref()?.1.owner.row).filter(|&row| row != NOBODY)?;
            begin(host, world.agents.header(row), row);
            Some(row)
        }
        &mut Queue::Cells { layer, end } => next_cell(host, world, layer, end),
        Queue::Conversions(values) => {
            let row = values.get(host.position)?.0;
            host.position += 1;
            // The world's own fields have no row, and so no actor.
            if (row as usize) < world.agents.row_count() {
                begin(host, world.agents.header(row), row);
            }
            Some(row)
        }
    }
}
