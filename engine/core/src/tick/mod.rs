//! The phases of a tick. They know a [`Behavior`] trait, not Lua.

mod contacts;
mod density;
mod node_matching;
mod placement;
mod schedule;
mod wiring;

use std::sync::Arc;

pub use contacts::Contacts;
pub use node_matching::value_for;
pub use placement::{place, place_one};
use schedule::Schedule;
pub use schedule::{is_ready, takes_turns};

use crate::base::random::StreamKey;
use crate::base::{Purpose, Result, Row, SpeciesId, ThreadPool, Value, memory};
use crate::schema::{Callback, Hook, Species, Update};
use crate::space::{Occupants, SpaceKind};
use crate::world::{Action, Blueprint, Timing, World};

/// A time that rounding has left this near to the start of a tick, as a share of it, counts as that start.
const SLACK: f64 = 1e-13;

/// The behaviour of a model.
pub trait Behavior {
    /// Runs a phase of a tick, which a profile may time.
    fn during<T>(&mut self, phase: &'static str, work: impl FnOnce(&mut Self) -> T) -> T;

    /// Events are the one phase in which agents change with no script running.
    fn after_events(&mut self, world: &World);

    fn hook(&mut self, world: &mut World, hook: Hook) -> Result<()>;

    /// Runs a function of the rules script for an event.
    fn call(&mut self, world: &mut World, function: usize, key: StreamKey) -> Result<()>;

    /// Threads to share work on so many cells.
    fn threads_for(&mut self, cells: usize) -> Result<&ThreadPool>;

    /// Fills `results` with what a function of the rules script gives for each cell of a layer.
    fn map_cells(&mut self, world: &World, layer: usize, function: usize, results: &mut [f64]) -> Result<()>;

    /// Runs a callback for the species that `acts` marks, each agent seeing the others as they are now.
    fn step_simultaneously(&mut self, world: &mut World, callback: Callback, acts: &[bool]) -> Result<()>;

    /// Runs the timers that fall due before this time, and any that those set for before it.
    fn run_timers(&mut self, world: &mut World, before: f64) -> Result<()>;

    /// Runs a callback for each of these agents that has it and is still alive. `species` is
    /// given if they are all of one.
    fn take_turns(
        &mut self,
        world: &mut World,
        callback: Callback,
        species: Option<SpeciesId>,
        rows: &[Row],
    ) -> Result<()>;

    /// Runs `init` for an agent whose fields are then to be set to these values.
    fn init_with_given(&mut self, world: &mut World, row: Row, given: Vec<(String, Value)>) -> Result<()>;

    fn touch(&mut self, world: &mut World, contacts: Contacts) -> Result<()>;
}

/// The world at tick 0.
pub fn set_up(blueprint: Arc<Blueprint>, seed: u64, behavior: &mut impl Behavior) -> Result<World> {
    let mut world = World::new(blueprint.clone(), seed);
    world.follow_tables()?;
    for paint in &blueprint.paint {
        world.paint(*paint);
    }
    let key = world.key(Purpose::Placement);
    let networks: Vec<usize> = (0..blueprint.networks.len()).collect();
    place(&mut world, behavior, blueprint.placements.iter(), &networks, key)?;
    world.clear_dead();
    behavior.hook(&mut world, Hook::Setup)?;
    world.clear_dead();
    world.end_tick();
    Ok(world)
}

pub fn advance(world: &mut World, behavior: &mut impl Behavior) -> Result<()> {
    world.begin_tick();
    behavior.during("events", |behavior| apply_scheduled_events(world, behavior))?;
    behavior.after_events(world);
    behavior.during("before_tick", |behavior| behavior.hook(world, Hook::BeforeTick))?;
    behavior.during("layers", |behavior| update_layers(world, behavior, Timing::BeforeAgents))?;
    behavior.during("before_agents", |behavior| behavior.hook(world, Hook::BeforeAgents))?;
    run_timers(world, behavior, world.time() * (1.0 + SLACK) + f64::MIN_POSITIVE)?;
    let mut schedule = run_phases(world, behavior)?;
    behavior.during("interact", |behavior| schedule.run(world, behavior, Callback::Interact))?;
    behavior.during("touch", |behavior| resolve_contacts(world, behavior, &schedule))?;
    behavior.during("layers", |behavior| update_layers(world, behavior, Timing::AfterAgents))?;
    behavior.during("after_tick", |behavior| behavior.hook(world, Hook::AfterTick))?;
    run_timers(world, behavior, (world.tick + 1) as f64 * world.blueprint.time_step * (1.0 - SLACK))?;
    behavior.during("clearing the dead", |_| world.clear_dead());
    world.end_tick();
    world.tick += 1;
    world.take_due_maps();
    world.follow_tables()
}

fn apply_scheduled_events(world: &mut World, behavior: &mut impl Behavior) -> Result<()> {
    let (blueprint, tick) = (world.blueprint.clone(), world.tick);
    let due = blueprint.events.iter().flat_map(|event| event.actions_at(tick, &blueprint));
    for (action, number) in due.zip(0..) {
        let key = world.key(Purpose::Event).with(number);
        match &*action {
            Action::Set { path, value } => {
                Arc::make_mut(&mut world.settings).set(&blueprint, path, value.clone())?
            }
            Action::Kill { species, count } => {
                let mut victims: Vec<Row> = world.agents.living(*species).collect();
                key.stream(0).shuffle(&mut victims);
                for row in victims.into_iter().take(*count) {
                    world.kill(row, b"event");
                }
            }
            Action::Spawn(placement) => place(world, behavior, [placement].into_iter(), &[], key)?,
            Action::Press(keys) => world.keyboard.tap(*keys),
            Action::Call(function) => behavior.call(world, *function, key)?,
        }
    }
    Ok(())
}

fn update_layers(world: &mut World, behavior: &mut impl Behavior, timing: Timing) -> Result<()> {
    let blueprint = world.blueprint.clone();
    let layers = || blueprint.layers.iter().enumerate().filter(|(_, layer)| layer.timing == timing);
    let lattice = &blueprint.geometry.lattice;
    for (index, layer) in layers() {
        let mut spare = world.spare_layers.0.pop().unwrap_or_default();
        let (rates, threads) = (world.settings.rates[index], behavior.threads_for(lattice.cell_count())?);
        layer.advance(rates, [&mut world.layers[index], &mut spare], lattice, threads);
        world.spare_layers.0.push(spare);
    }
    // Every rule reads the layers as they were before any rule ran.
    let mut results = Vec::new();
    for (index, function) in layers().filter_map(|(index, layer)| Some((index, layer.rule?))) {
        let mut values = world.spare_layers.0.pop().unwrap_or_default();
        memory::resize(&mut values, lattice.cell_count(), 0.0);
        behavior.map_cells(world, index, function, &mut values)?;
        results.push((index, values));
    }
    for (index, values) in results {
        world.spare_layers.0.push(std::mem::replace(&mut world.layers[index], values));
    }
    Ok(())
}

fn run_timers(world: &mut World, behavior: &mut impl Behavior, before: f64) -> Result<()> {
    match world.timers.next_time() {
        Some(time) if time < before => {
            behavior.during("timers", |behavior| behavior.run_timers(world, before))
        }
        _ => Ok(()),
    }
}

/// Runs `step` and the named phases. Gives the order of turns for `interact` and `touch`.
fn run_phases(world: &mut World, behavior: &mut impl Behavior) -> Result<Schedule> {
    let (blueprint, mut schedule) = (world.blueprint.clone(), None);
    if blueprint.phases.is_empty() {
        return step(world, behavior);
    }
    for (index, phase) in blueprint.phases.iter().enumerate() {
        if !world.tick.is_multiple_of(phase.every) {
            continue;
        } else if phase.name == Callback::Step.name() {
            schedule = Some(step(world, behavior)?);
        } else {
            behavior.during(phase.name, |behavior| run_phase(world, behavior, index))?;
        }
    }
    Ok(schedule.unwrap_or_else(|| Schedule::new(world)))
}

fn step(world: &mut World, behavior: &mut impl Behavior) -> Result<Schedule> {
    let is_simultaneous = |species: &Species| species.update == Update::Simultaneous;
    behavior.during("simultaneous step", |behavior| {
        run_at_once(world, behavior, Callback::Step, is_simultaneous)
    })?;
    let mut schedule = behavior.during("ordering turns", |_| Schedule::new(world));
    behavior.during("step", |behavior| schedule.run(world, behavior, Callback::Step))?;
    Ok(schedule)
}

fn run_phase(world: &mut World, behavior: &mut impl Behavior, index: usize) -> Result<()> {
    let (phase, callback) = (world.blueprint.phases[index], Callback::Phase(index));
    if let Some(function) = phase.function {
        behavior.call(world, function, world.key(Purpose::Hook).with(u64::MAX - index as u64))?;
    }
    match phase.update {
        Update::Simultaneous => run_at_once(world, behavior, callback, |_| true),
        Update::Sequential => Schedule::for_phase(world, index).run(world, behavior, callback),
    }
}

fn run_at_once(
    world: &mut World,
    behavior: &mut impl Behavior,
    callback: Callback,
    takes_part: impl Fn(&Species) -> bool,
) -> Result<()> {
    let acts = |(id, species): (SpeciesId, &Species)| {
        takes_part(species) && species.has(callback) && world.agents.count(id) > 0
    };
    let acts: Vec<bool> = world.blueprint.species.iter().enumerate().map(acts).collect();
    if acts.contains(&true) { behavior.step_simultaneously(world, callback, &acts) } else { Ok(()) }
}

fn resolve_contacts(world: &mut World, behavior: &mut impl Behavior, schedule: &Schedule) -> Result<()> {
    let anyone_touches = world.blueprint.species.iter().any(|species| species.has(Callback::Touch));
    if world.geometry().kind != SpaceKind::Continuous || !anyone_touches {
        return Ok(());
    }
    let contacts = Contacts::new(world, schedule.rows());
    behavior.touch(world, contacts)
}
