//! One LuaJIT state, with the prelude and a model's scripts loaded.

use std::sync::Arc;

use include_dir::{Dir, include_dir};
use mlua::{Function, IntoLuaMulti, Table};

use super::ffi::{Access, Bridge};
use super::host::{Actor, Host, Queue};
use super::program::{Program, Script};
use super::scripts::{ScriptOptions, ScriptRoles};
use super::{binding, failure};
use crate::base::{Error, Limits, Purpose, Result, SpeciesId, words};
use crate::query::Groups;
use crate::space::Occupants;
use crate::world::{Blueprint, Settings, World};

pub(super) static PRELUDE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/script/lua");

pub struct Vm {
    // These go before the bridge, since fields are dropped in order.
    run: Function,
    explain: Function,
    pub vec_parts: Function,
    bridge: Bridge,
    program: Arc<Program>,
    /// The settings that this VM last read.
    seen_settings: Option<Arc<Settings>>,
}

impl Vm {
    /// Runs the top level of every script.
    pub fn load(program: Arc<Program>, options: &ScriptOptions) -> Result<Self> {
        let mut vm = Self::start(program.clone(), options.limits, options.jit).map_err(lua_error)?;
        let lua = &vm.bridge.lua;
        let describe = |script: &Script| {
            let table = lua
                .create_table_from([("name", script.chunk_name.as_str()), ("code", script.code.as_str())])?;
            table.set("modules", script.modules.clone()).map(|()| table)
        };
        let scripts =
            program.scripts.iter().map(describe).collect::<mlua::Result<Vec<Table>>>().map_err(lua_error)?;
        vm.call(Access::Loading, ("load", scripts))?;
        Ok(vm)
    }

    /// Loads the prelude.
    pub(super) fn start(program: Arc<Program>, limits: Limits, jit: bool) -> mlua::Result<Self> {
        let bridge = Bridge::new(Host::new(limits));
        let lua = &bridge.lua;
        lua.register_module("engine", binding::engine_module(&bridge, jit)?)?;
        for file in PRELUDE.files().filter(|file| file.path().extension().is_some_and(|end| end == "lua")) {
            let name = file.path().file_stem().unwrap_or_default().to_string_lossy();
            let chunk = lua.load(file.contents()).set_name(format!("=faunarium/{name}"));
            lua.preload_module(&name, chunk.into_function()?)?;
        }
        let entry: Table = lua.globals().get::<Function>("require")?.call("tasks")?;
        Ok(Self {
            run: entry.get("run")?,
            explain: entry.get("explain")?,
            vec_parts: entry.get("vec_parts")?,
            bridge,
            program,
            seen_settings: None,
        })
    }

    pub fn bind(&mut self, blueprint: &Blueprint, roles: &ScriptRoles) -> Result<()> {
        self.host().groups = Groups::new(&blueprint.catalog);
        let model = binding::describe(&self.bridge.lua, blueprint, roles).map_err(lua_error)?;
        self.call(Access::Loading, ("bind", model)).map(drop)
    }

    #[cfg(test)]
    pub fn lua(&self) -> &mlua::Lua {
        &self.bridge.lua
    }

    pub fn host(&mut self) -> &mut Host {
        self.bridge.host()
    }

    /// Runs a task of `lua/tasks.lua` that may change the world.
    pub fn change(&mut self, world: &mut World, task: impl IntoLuaMulti) -> Result<mlua::Value> {
        self.refresh_params(world)?;
        self.call(Access::ReadWrite(world), task).map_err(|error| self.in_context(error, world))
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
    pub fn step_buffered(&mut self, world: &World, queue: Queue, only: Option<SpeciesId>) -> Result<()> {
        let host = self.host();
        host.write_buffer.clear();
        host.logged.clear();
        host.heard.clear();
        host.prepare(queue, world.key(Purpose::Step));
        self.observe(world, Access::Simultaneous, ("turns", "step", only))?;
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

    pub fn call(&mut self, access: Access<'_>, task: impl IntoLuaMulti) -> Result<mlua::Value> {
        let limits = self.bridge.host().limits;
        self.bridge.lua.set_memory_limit((limits.memory as usize) << 20).map_err(lua_error)?;
        let outcome = self.bridge.lend(access, || self.run.call::<(bool, mlua::Value)>(task));
        // Explaining a lack of memory takes some.
        self.bridge.lua.set_memory_limit(0).map_err(lua_error)?;
        match outcome {
            Ok((true, value)) => Ok(value),
            Ok((false, _)) => {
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

fn lua_error(error: mlua::Error) -> Error {
    Error::new(format!("Lua could not be run: {error}"))
}
