//! A model's behaviour: one VM for each thread, driven through the [`Behavior`] trait.

mod layer_rules;
mod profiling;
mod simultaneous;
mod tracing;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use indexmap::IndexMap;

use super::Appearance;
use super::console;
use super::ffi::Access;
use super::host::{DueTimers, Queue};
use super::profile::Profile;
use super::program::{Program, ScriptId};
use super::row_queue::RowQueue;
use super::vm::{Turns, Vm};
use crate::base::random::StreamKey;
use crate::base::signals::SamplerClaim;
use crate::base::warnings::{WarningSink, identity};
use crate::base::{CELLS_FOR_A_THREAD, Error, Limits, Purpose, Result, Row, SpeciesId, ThreadPool, Value};
use crate::schema::{Callback, Hook, Shown};
use crate::space::{NOBODY, Occupants};
use crate::tick::{Behavior, Contacts, takes_turns};
use crate::world::{Blueprint, Conversion, Settings, World};

/// Receives each line that a script prints.
pub type Printer = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone)]
pub struct ScriptOptions {
    pub threads: usize,
    pub jit: bool,
    pub limits: Limits,
    pub printer: Printer,
    pub warnings: WarningSink,
    /// Whether the lineage is kept even if the scenario does not ask for it.
    pub lineage: bool,

    /// How many [`Silence`]s are held.
    pub silences: Arc<AtomicUsize>,
}

/// Drops what scripts print, for as long as it is held.
pub struct Silence(Arc<AtomicUsize>);

impl ScriptOptions {
    /// For work whose printing has been seen already, or that is only a trial.
    pub fn silence(&self) -> Silence {
        self.silences.fetch_add(1, Ordering::Relaxed);
        Silence(self.silences.clone())
    }
}

impl Drop for Silence {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Which script plays which part.
#[derive(Clone, Debug, Default)]
pub struct ScriptRoles {
    pub species: Vec<ScriptId>,
    pub rules: Option<ScriptId>,
}

pub struct Scripts {
    /// The first does all but the other threads' share of a simultaneous step.
    vms: Vec<Vm>,
    thread_pool: ThreadPool,
    program: Arc<Program>,
    roles: ScriptRoles,
    options: ScriptOptions,
    profile: Option<Profile>,
    /// After `vms`, so that it is dropped after them. A profile has none if another run of the process has it.
    sampler: Option<SamplerClaim>,
    /// The usual VMs, while a profile runs on one of its own.
    resting_vms: Vec<Vm>,
    probed_vms: tracing::ProbedVms,
    /// Whether one of those is running.
    is_probed: bool,
    /// What the last code from the console printed.
    console_lines: Vec<String>,
    /// What it returned, as Lua that gives the same, if there is any such.
    pub console_value: Option<String>,
    /// Those that arose while running, by their identity.
    warnings: IndexMap<String, Error>,
    /// Layers' rules by their functions, and the settings that they were translated under.
    translations: IndexMap<usize, layer_rules::Translation>,
    translated_for: Option<Arc<Settings>>,
}

impl Scripts {
    pub(super) fn new(vm: Vm, program: Arc<Program>, roles: ScriptRoles, options: ScriptOptions) -> Self {
        Self {
            vms: vec![vm],
            thread_pool: ThreadPool::default(),
            program,
            roles,
            options,
            profile: None,
            sampler: None,
            resting_vms: Vec::new(),
            probed_vms: Default::default(),
            is_probed: false,
            console_value: None,
            console_lines: Vec::new(),
            warnings: IndexMap::new(),
            translations: IndexMap::new(),
            translated_for: None,
        }
    }

    /// Reports something doubtful in the running model. It fails if warnings are errors.
    pub fn warn(&mut self, warning: Error) -> Result<()> {
        self.options.warnings.warn(&warning)?;
        self.warnings.entry(identity(&warning)).or_insert(warning);
        Ok(())
    }

    /// Warnings of texts that fields are compared with and never given.
    pub fn texts_never_held(
        &self,
        blueprint: &Blueprint,
        is_named_elsewhere: impl Fn(&str) -> bool,
    ) -> Vec<Error> {
        let scripts: Vec<_> = self.program.scripts.iter().map(|script| &script.texts).collect();
        super::texts::never_held(&scripts, blueprint, is_named_elsewhere)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Error> {
        self.warnings.values()
    }

    /// Runs a function of the rules script for a metric. It draws from a stream of its own.
    pub fn measure(&mut self, world: &World, function: usize) -> Result<Option<f64>> {
        let name = world.blueprint.rules.functions[function].as_str();
        self.vms[0].host().prepare(Queue::Empty, world.key(Purpose::Metric).with(function as u64));
        let value = self.vms[0].observe(world, Access::ReadOnly, ("measure", name));
        self.flush_prints();
        value.map(|value| value.as_number().or(value.as_integer().map(|whole| whole as f64)))
    }

    /// What the functions of a species' look give for each of its living agents, in order of id.
    pub fn appearances(&mut self, world: &World, species: SpeciesId) -> Result<Vec<Appearance>> {
        let rows = RowQueue::of_all(world, world.agents.members(species), world.key(Purpose::Viewing));
        let outcome = self.view(world, Queue::Rows(rows), ("looks", species));
        let appearances = std::mem::take(&mut self.vms[0].host().appearances);
        outcome.map(|()| appearances)
    }

    /// Runs `display` for the rules, and for the oldest agent of each species that has one.
    pub fn display(&mut self, world: &World) -> Result<Vec<Shown>> {
        let species = world.blueprint.species.iter().enumerate().filter(|(_, species)| species.has_display);
        let rows: Vec<Row> = species.filter_map(|(id, _)| world.agents.living(id).next()).collect();
        if rows.is_empty() && !world.blueprint.rules.has_display {
            return Ok(Vec::new());
        }
        let outcome = self.view(world, Queue::Display(rows), "display");
        let shown = std::mem::take(&mut self.vms[0].host().shown);
        outcome.map(|()| shown)
    }

    /// Runs code from the console, and gives what it printed. None if it would change the world.
    pub fn ask(&mut self, world: &World, typed: &str) -> Result<Option<Vec<String>>> {
        let (code, lifted) = console::compile(typed)?;
        self.vms[0].host().prepare(Queue::Empty, world.key(Purpose::Viewing));
        let outcome = self.vms[0].observe(world, Access::ReadOnly, ("console", code, lifted));
        self.keep_console_lines(&outcome);
        match outcome {
            Err(error) if console::wants_to_write(&error) => Ok(None),
            outcome => outcome.map(|_| Some(self.take_console_lines())),
        }
    }

    /// Runs code from the console that may change the world.
    pub fn perform(&mut self, world: &mut World, typed: &str) -> Result<()> {
        let (code, lifted) = console::compile(typed)?;
        self.vms[0].host().prepare(Queue::Empty, world.key(Purpose::Command).with(world.agents.next_id()));
        let outcome = self.vms[0].change(world, ("console", code, lifted));
        self.keep_console_lines(&outcome);
        outcome.map(drop)
    }

    fn keep_console_lines(&mut self, outcome: &Result<mlua::Value>) {
        self.console_value =
            outcome.as_ref().ok().and_then(mlua::Value::as_string).map(mlua::LuaString::to_string_lossy);
        self.flush_warnings();
        self.console_lines = self.vms[0]
            .host()
            .printed
            .drain(..)
            .map(|(_, line)| line)
            .filter(|line| !line.is_empty())
            .collect();
    }

    pub fn take_console_lines(&mut self) -> Vec<String> {
        std::mem::take(&mut self.console_lines)
    }

    fn view(&mut self, world: &World, queue: Queue, task: impl mlua::IntoLuaMulti) -> Result<()> {
        self.vms[0].host().prepare(queue, world.key(Purpose::Viewing));
        let outcome = self.vms[0].observe(world, Access::ReadOnly, task);
        self.flush_prints();
        outcome.map(drop)
    }

    /// Runs a field's `migrate` function on the values that it had before.
    pub fn convert(&mut self, world: &mut World, conversion: Conversion) -> Result<()> {
        let Conversion { species, field, mut values } = conversion;
        let blueprint = world.blueprint.clone();
        let layout = species.map_or(&blueprint.rules.layout, |species| &blueprint.species[species].layout);
        if species.is_none() {
            values.iter_mut().for_each(|(row, _)| *row = NOBODY - 1);
        }
        let key = world.key(Purpose::Migration).with(u64::MAX - field as u64);
        let task = ("convert", species, layout.fields[field].name.as_str());
        self.change(world, Queue::Conversions(values), key, task)
            .map_err(|error| error.at(layout.fields[field].site.clone()))
    }

    fn change(
        &mut self,
        world: &mut World,
        queue: Queue,
        key: StreamKey,
        task: impl mlua::IntoLuaMulti,
    ) -> Result<()> {
        self.vms[0].host().prepare(queue, key);
        let outcome = self.vms[0].change(world, task);
        self.flush_prints();
        outcome.map(drop)
    }

    fn flush_warnings(&mut self) {
        let mut warnings: Vec<Error> = self.vms.iter_mut().flat_map(|vm| vm.warnings.drain(..)).collect();
        warnings.sort_by_cached_key(identity);
        // A tick that is probed is only a copy of one that gives them too.
        warnings.retain(|_| !self.is_probed);
        for warning in warnings {
            // Under --strict, Lua raises them itself.
            self.warn(warning).ok();
        }
    }

    /// Passes on warnings and what was printed, in an order that the threads do not affect.
    fn flush_prints(&mut self) {
        self.flush_warnings();
        let mut lines: Vec<_> = self.vms.iter_mut().flat_map(|vm| vm.host().printed.drain(..)).collect();
        lines.sort_by_key(|&(turn, _)| turn);
        if self.options.silences.load(Ordering::Relaxed) == 0 {
            lines.iter().for_each(|(_, line)| (self.options.printer)(line));
        }
    }
}

impl Behavior for Scripts {
    fn during<T>(&mut self, phase: &'static str, work: impl FnOnce(&mut Self) -> T) -> T {
        self.vms[0].host().tracer.iter_mut().for_each(|tracer| tracer.phase = phase);
        if self.profile.is_none() {
            return work(self);
        }
        self.sampler.iter().for_each(SamplerClaim::follow);
        let began = Instant::now();
        let outcome = work(self);
        let time = began.elapsed();
        let timers = self.vms.iter_mut().filter_map(|vm| vm.host().timer.as_mut());
        if let Some(profile) = &mut self.profile {
            profile.add(phase, time, timers);
        }
        outcome
    }

    fn after_events(&mut self, world: &World) {
        self.vms[0].tell_tracer(world);
    }

    fn hook(&mut self, world: &mut World, hook: Hook) -> Result<()> {
        if !world.blueprint.rules.hooks.contains(&hook) {
            return Ok(());
        }
        self.change(world, Queue::Empty, world.key(Purpose::Hook).with(hook as u64), ("hook", hook.name()))
    }

    fn call(&mut self, world: &mut World, function: usize, key: StreamKey) -> Result<()> {
        let name = world.blueprint.rules.functions[function].clone();
        self.change(world, Queue::Empty, key, ("call", name))
    }

    fn threads_for(&mut self, cells: usize) -> Result<&ThreadPool> {
        if self.threads() > 1 && cells >= 2 * CELLS_FOR_A_THREAD {
            self.thread_pool.start(self.options.threads)?;
        }
        Ok(self.thread_pool())
    }

    fn map_cells(&mut self, world: &World, layer: usize, function: usize, results: &mut [f64]) -> Result<()> {
        self.run_rule(world, layer, function, results)
    }

    fn step_simultaneously(&mut self, world: &mut World, callback: Callback, acts: &[bool]) -> Result<()> {
        self.step_on_every_thread(world, Turns::of(world, callback), acts)
    }

    fn run_timers(&mut self, world: &mut World, before: f64) -> Result<()> {
        let key = world.key(Purpose::Event).with(u64::MAX);
        self.change(world, Queue::Timers(DueTimers::before(before)), key, "timers")
    }

    fn take_turns(
        &mut self,
        world: &mut World,
        callback: Callback,
        species: Option<SpeciesId>,
        rows: &[Row],
    ) -> Result<()> {
        // One who has become another species since the rows were listed is not for this species' loop.
        let acts = |(id, declared)| species.is_none_or(|only| only == id) && takes_turns(declared, callback);
        let acts: Vec<bool> = world.blueprint.species.iter().enumerate().map(acts).collect();
        let mut acting = (0..acts.len()).filter(|&species| acts[species]);
        let only = acting.next().filter(|_| acting.next().is_none());
        let turns = Turns::of(world, callback);
        let queue = match self.is_watched() {
            true => Queue::TimedRows { rows: rows.to_vec(), acts },
            false => Queue::Rows(RowQueue::new(world, rows, acts, turns.key)),
        };
        self.change(world, queue, turns.key, turns.task(only))?;
        if matches!(callback, Callback::Step | Callback::Phase(_)) {
            world.agent_steps += self.vms[0].host().shared.turns_taken;
        }
        Ok(())
    }

    fn init_with_given(&mut self, world: &mut World, row: Row, given: Vec<(String, Value)>) -> Result<()> {
        let (names, values): (Vec<String>, Vec<Value>) = given.into_iter().unzip();
        self.vms[0].host().given = values;
        let key = world.key(Purpose::Init);
        let queue = Queue::Rows(RowQueue::of_all(world, &[row], key));
        self.change(world, queue, key, ("init_with_given", names))
    }

    fn touch(&mut self, world: &mut World, contacts: Contacts) -> Result<()> {
        self.change(world, Queue::Contacts(contacts), world.key(Purpose::Touch), ("turns", "touch"))
    }
}
