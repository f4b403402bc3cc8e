//! Setting, cancelling and running timers. A row of -1 stands for the rules.

use super::groups::return_optional;
use super::turns::other_turn;
use super::values::return_value;
use crate::base::{AgentRef, Error, Result, Row, Value, words};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::{Actor, DueTimers, Host, Queue};
use crate::space::{NOBODY, Occupants};
use crate::world::{RULES, Timer, TimerChange, TimerChoice};

/// What `next_timer` gives.
const NO_MORE: f64 = -2.0;
/// Running a timer takes about as long as so many of a script's steps.
const STEPS_FOR_A_TIMER: u64 = 20;
/// Timers that may run for each agent at one instant, on top of what the `fuel` limit allows.
const TIMERS_FOR_AN_AGENT: u64 = 100;

lua_calls!(
    /// Takes the value that the method is to be given.
    fn set_timer(
        host: &mut Host,
        world_ref: &mut WorldRef,
        row: Row,
        delay: f64,
        method: &[u8],
    ) -> Result<f64> {
        let value = host.stack.pop().unwrap_or_default();
        let Some(owner) = living_owner(host, world_ref, row)? else { return Ok(0.0) };
        let time = host.shared.time + delay;
        host.burn(64)?;
        world_ref
            .read()?
            .require_room_for_timers(host.write_buffer.timer_changes.len() * size_of::<TimerChange>())?;
        // An endless wait is none.
        if time.is_finite() {
            let timer = Timer { time, owner, method: String::from_utf8_lossy(method).into(), value };
            change(host, world_ref, row, TimerChange::Set(timer))?;
        }
        Ok(0.0)
    }

    /// No name means all. It takes a value, which unless it is nil must be the timer's too.
    fn cancel_timers(host: &mut Host, world_ref: &mut WorldRef, row: Row, method: &[u8]) -> Result<f64> {
        let Some(choice) = choice(host, world_ref, row, method)? else { return Ok(0.0) };
        change(host, world_ref, row, TimerChange::Cancel(choice)).map(|()| 0.0)
    }

    /// Until the first of the same falls due.
    fn time_left(host: &mut Host, world_ref: &mut WorldRef, row: Row, method: &[u8]) -> Result<f64> {
        let Some(choice) = choice(host, world_ref, row, method)? else { return Ok(0.0) };
        let mut timers: Vec<&Timer> = world_ref.read()?.timers.of(choice.owner).collect();
        let buffered = &host.write_buffer.timer_changes;
        let own = buffered
            .iter()
            .rev()
            .take_while(|(owner, _)| *owner == row && row == host.shared.buffered_row)
            .count();
        for (_, change) in &buffered[buffered.len() - own..] {
            match change {
                TimerChange::Set(timer) => timers.push(timer),
                TimerChange::Cancel(cancelled) => timers.retain(|timer| !cancelled.includes(timer)),
            }
        }
        let first =
            timers.iter().filter(|timer| choice.includes(timer)).map(|timer| timer.time).reduce(f64::min);
        host.burn(4 * (timers.len() + own))?;
        Ok(return_optional(host, first.map(|time| (time - host.shared.time).max(0.0))))
    }

    /// Begins the turn of the next timer that is due, and gives its owner. Its method's name is the text.
    fn next_timer(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let world = world_ref.write("run a timer")?;
        let Queue::Timers(due) = &mut host.queue else { return Ok(NO_MORE) };
        let is_due = world.timers.next_time().is_some_and(|time| time < due.before);
        due.current = is_due.then(|| world.timers.pop()).flatten();
        let Some((serial, timer)) = &due.current else {
            other_turn(host, world);
            return Ok(NO_MORE);
        };

        let at_this_time = if timer.time > host.shared.time { 1 } else { due.counts[1] + 1 };
        due.counts = [due.counts[0] + 1, at_this_time];
        let for_agents = TIMERS_FOR_AN_AGENT * world.agents.rows_in_use() as u64;
        if at_this_time > host.limits.fuel / STEPS_FOR_A_TIMER + for_agents
            || due.counts[0] > host.limits.fuel + 100 * for_agents
        {
            return Err(endless(timer, due.counts[0], host.limits.fuel));
        }
        (host.shared.text, host.shared.text_length) = (timer.method.as_ptr(), timer.method.len() as f64);
        host.shared.time = timer.time;
        let stream = host.key.stream(*serial);
        let row = other_turn(host, world);
        host.begin_turn(row.map_or(Actor::Nobody, Actor::Agent), stream);
        Ok(super::index_or_none(row))
    }

    fn timer_value(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        let value = match &host.queue {
            Queue::Timers(DueTimers { current: Some((_, timer)), .. }) => timer.value.clone(),
            _ => Value::Nil,
        };
        Ok(return_value(host, value))
    }
);

#[cold]
fn endless(timer: &Timer, count: u64, fuel: u64) -> Error {
    let (count, time) = (words::grouped(count), words::rounded(timer.time));
    Error::new(format!("{count} timers have run in this tick, and time has got no further than {time}"))
        .note(format!("does `{}` always set a timer with a delay of 0, or next to it?", timer.method))
        .over_limit("fuel", fuel)
}

fn living_owner(host: &Host, world_ref: &WorldRef, row: Row) -> Result<Option<AgentRef>> {
    let world = world_ref.read()?;
    if row == NOBODY {
        return Ok(Some(RULES));
    }
    Ok((host.header(world, row).alive != 0).then(|| AgentRef { row, id: world.agents.id(row) }))
}

fn choice(host: &mut Host, world_ref: &WorldRef, row: Row, method: &[u8]) -> Result<Option<TimerChoice>> {
    let value = host.stack.pop().filter(|value| *value != Value::Nil);
    let method = (!method.is_empty()).then(|| String::from_utf8_lossy(method).into());
    Ok(living_owner(host, world_ref, row)?.map(|owner| TimerChoice { owner: owner.id, method, value }))
}

fn change(host: &mut Host, world_ref: &mut WorldRef, row: Row, change: TimerChange) -> Result<()> {
    if host.shared.is_buffered(row) {
        host.write_buffer.timer_changes.push((row, change));
        return Ok(());
    }
    let work = world_ref.write("change a timer that is not its own")?.timers.apply(change);
    host.burn(4 * work)
}
