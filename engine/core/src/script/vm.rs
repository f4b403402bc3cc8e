//! One LuaJIT state, with the prelude and a model's scripts loaded.

use std::sync::Arc;

use mlua::{Function, IntoLuaMulti, Table};

use super::calls::maps;
use super::ffi::{Access, Bridge};
use super::host::{Actor, Host, Queue};
use super::program::{Program, Script, ScriptId, not_found};
use super::rewrite::Lifted;
use super::scripts::{ScriptOptions, ScriptRoles};
use super::{binding, failure, prelude};
use crate::base::random::StreamKey;
use crate::base::{Error, Purpose, Result, SpeciesId, words};
use crate::query::Groups;
use crate::schema::Callback;
use crate::space::Occupants;
use crate::world::{Blueprint, Settings, World};

/// One callback's turns in one tick: which function that is, and the streams that it draws from.
#[derive(Clone, Copy)]
pub struct Turns {
    callback: &'static str,
    phase: Option<&'static str>,
    pub key: StreamKey,
}

impl Turns {
    pub fn of(world: &World, callback: Callback) -> Self {
        let (key, phase) = match callback {
            Callback::Init => (world.key(Purpose::Init), None),
            Callback::Step => (world.key(Purpose::Step), None),
            Callback::Interact => (world.key(Purpose::Interact), None),
            Callback::Touch => (world.key(Purpose::Touch), None),
            Callback::Phase(index) => (
                world.key(Purpose::Step).with(u64::MAX - index as u64),
                Some(world.blueprint.phases[index].name),
            ),
        };
        Self { callback: callback.name(), phase, key }
    }

    /// `only` is the species, if no other acts.
    pub fn task(self, only: Option<SpeciesId>) -> impl IntoLuaMulti {
        ("turns", self.callback, only, self.phase)
    }
}

pub struct Vm {
    // These go before the bridge, since fields are dropped in order.
    run: Function,
    explain: Function,
    pub vec_parts: Function,
    bridge: Bridge,
    program: Arc<Program>,
    /// The settings that this VM last read.
    seen_settings: Option<Arc<Settings>>,
    bytes_after_collecting: usize,
    /// Those that have not been passed on yet.
    pub warnings: Vec<Error>,
}

impl Vm {
    /// Runs the top level of every script.
    pub fn run_scripts(&mut self) -> Result<()> {
        let describe = |script| describe(&self.bridge.lua, script);
        let scripts: mlua::Result<Vec<Table>> = self.program.scripts.iter().map(describe).collect();
        self.call(Access::Loading, ("load", scripts.map_err(lua_error)?)).map(drop)
    }

    /// A module that the program lacks and a script has asked for as it loaded, with that script.
    pub fn wanted_module(&mut self) -> Option<(ScriptId, String)> {
        let wanted = self.call(Access::Loading, "wanted_module").ok()?;
        let wanted = wanted.as_table()?;
        Some((wanted.get("script").ok()?, wanted.get("name").ok()?))
    }

    /// Loads the prelude.
    pub fn start(program: Arc<Program>, options: &ScriptOptions) -> Result<Self> {
        Self::with_prelude(program, options).map_err(lua_error)
    }

    fn with_prelude(program: Arc<Program>, options: &ScriptOptions) -> mlua::Result<Self> {
        let bridge = Bridge::new(Host::new(options.limits))?;
        let lua = &bridge.lua;
        let engine = binding::engine_module(&bridge, options)?;
        engine.set("is_probed", program.is_probed)?;
        lua.register_module("engine", engine)?;
        prelude::preload(lua)?;
        // Nearly all that the prelude makes is kept.
        lua.gc_stop();
        let entry: Table = lua.globals().get::<Function>("require")?.call("tasks")?;
        // -1 has the collector wait for the heap to grow, where it would begin at once.
        lua.globals().get::<Function>("collectgarbage")?.call::<()>(("restart", -1))?;
        Ok(Self {
            run: entry.get("run")?,
            explain: entry.get("explain")?,
            vec_parts: entry.get("vec_parts")?,
            bridge,
            program,
            seen_settings: None,
            bytes_after_collecting: binding::BALLAST,
            warnings: Vec::new(),
        })
    }

    pub fn bind(&mut self, blueprint: &Blueprint, roles: &ScriptRoles) -> Result<()> {
        self.host().groups = Groups::new(&blueprint.catalog, blueprint.limits);
        let model = binding::describe(&self.bridge.lua, blueprint, roles).map_err(lua_error)?;
        self.call(Access::Loading, ("bind", model)).map(drop)
    }

    #[cfg(test)]
    pub fn lua(&self) -> &mlua::Lua {
        &self.bridge.lua
    }

    /// Drops what has been printed or warned of, and not passed on.
    pub fn forget_output(&mut self) {
        self.host().printed.clear();
        self.warnings.clear();
    }

    pub fn host(&mut self) -> &mut Host {
        self.bridge.host()
    }

    /// Runs a task of `lua/tasks.lua` that may change the world.
    pub fn change(&mut self, world: &mut World, task: impl IntoLuaMulti) -> Result<mlua::Value> {
        self.refresh_params(world)?;
        self.tell_tracer(world);
        let outcome = self.call(Access::ReadWrite(world), task);
        maps::apply_changes(self.host(), world);
        self.tell_tracer(world);
        outcome.map_err(|error| self.in_context(error, world))
    }

    pub fn tell_tracer(&mut self, world: &World) {
        self.host().tracer.iter_mut().for_each(|tracer| tracer.between_tasks(world));
    }

    /// Runs a task that may not. `access` wraps the world.
    pub fn observe<'a>(
        &mut self,
        world: &'a World,
        access: fn(&'a World) -> Access<'a>,
        task: impl IntoLuaMulti,
    ) -> Result<mlua::Value> {
        self.refresh_params(world)?;
        self.call(access(world), task).map_err(|error| self.in_context(error, world))
    }

    /// Runs this VM's share of a simultaneous step. `only` is the species, if there is just one.
    pub fn step_buffered(
        &mut self,
        world: &World,
        queue: Queue,
        turns: Turns,
        only: Option<SpeciesId>,
    ) -> Result<()> {
        self.tell_tracer(world);
        let host = self.host();
        host.write_buffer.clear();
        host.logged.clear();
        host.recorded.clear();
        host.heard.clear();
        host.prepare(queue, turns.key);
        self.observe(world, Access::Simultaneous, turns.task(only))?;
        self.host().write_buffer.finish(world);
        Ok(())
    }

    fn refresh_params(&mut self, world: &World) -> Result<()> {
        if !self.seen_settings.as_ref().is_some_and(|seen| Arc::ptr_eq(seen, &world.settings)) {
            self.call(Access::ReadOnly(world), "read_params")?;
            self.seen_settings = Some(world.settings.clone());
        }
        Ok(())
    }

    /// Lua's collector takes a small step for each allocation, so it falls far behind a few large texts.
    fn collect_large_garbage(&mut self, limit: usize) -> Result<()> {
        let lua = &self.bridge.lua;
        if lua.used_memory() > self.bytes_after_collecting + limit / 4 {
            lua.gc_collect().map_err(lua_error)?;
            self.bytes_after_collecting = lua.used_memory();
        }
        Ok(())
    }

    pub fn call(&mut self, access: Access<'_>, task: impl IntoLuaMulti) -> Result<mlua::Value> {
        let limits = self.bridge.host().limits;
        // The ballast lets as much garbage gather again.
        self.bridge.lua.set_memory_limit(limits.memory_bytes() + 2 * binding::BALLAST).map_err(lua_error)?;
        let outcome =
            self.bridge.lend(access, || self.run.call::<(bool, mlua::Value, Option<Vec<Table>>)>(task));
        // Explaining a lack of memory takes some.
        self.bridge.lua.set_memory_limit(0).map_err(lua_error)?;
        self.collect_large_garbage(limits.memory_bytes())?;
        if let Ok((_, _, Some(reports))) = &outcome {
            let warnings = reports.iter().map(|report| failure::of_run(report, None, &self.program, &limits));
            self.warnings.extend(warnings.flatten());
        }
        match outcome {
            Ok((true, value, _)) => Ok(value),
            Ok((false, ..)) => {
                let report = self.explain.call(());
                let call_error = self.bridge.host().call_error.take();
                Err(report
                    .and_then(|report| failure::of_run(&report, call_error, &self.program, &limits))
                    .unwrap_or_else(lua_error))
            }
            Err(mlua::Error::MemoryError(_)) => Err(failure::out_of_memory(&limits)),
            Err(error) => Err(lua_error(error)),
        }
    }

    fn in_context(&mut self, error: Error, world: &World) -> Error {
        let tick = world.tick;
        let context = match self.host().actor {
            Actor::Nobody => format!("at tick {tick}"),
            Actor::Agent(row) => {
                let species = &world.blueprint.species[world.agents.species(row)].name;
                format!("{species} #{} at tick {tick}", world.agents.id(row))
            }
            Actor::Cell(cell) => {
                let [x, y, _] = world.geometry().place_of(cell).to_array().map(words::number);
                format!("the cell at ({x}, {y}) at tick {tick}")
            }
        };
        error.context(context).while_running()
    }
}

/// A script as `lua/loader.lua` takes it.
fn describe(lua: &mlua::Lua, script: &Script) -> mlua::Result<Table> {
    let table = lua.create_table_from([("name", &*script.chunk_name), ("code", &*script.code)])?;
    table.set("module_name", script.module_name.as_deref())?;
    table.set("lifted", script.lifted.clone())?;
    table.set("outlines", script.outlines.clone())?;
    table.set("modules", script.modules.clone())?;
    let missing = script.missing.keys().map(|name| (name.as_str(), not_found(name)));
    table.set("missing", lua.create_table_from(missing)?)?;
    Ok(table)
}

impl mlua::IntoLua for Lifted {
    fn into_lua(self, lua: &mlua::Lua) -> mlua::Result<mlua::Value> {
        lua.create_table_from([("call", self.call), ("maker", Some(self.maker))]).map(mlua::Value::Table)
    }
}

fn lua_error(error: mlua::Error) -> Error {
    Error::new(format!("Lua could not be run: {error}"))
}
