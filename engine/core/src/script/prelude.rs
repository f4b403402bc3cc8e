//! Our own Lua, which gives scripts their API.

use mlua::chunk::ChunkMode;

/// Each file of `lua/` by its name, as `build.rs` has compiled it.
static MODULES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/prelude.rs"));

/// Makes each file a module that the others can require. One is read only if it is required.
pub fn preload(lua: &mlua::Lua) -> mlua::Result<()> {
    let read = lua.create_function(|lua, number: usize| {
        lua.load(MODULES[number].1).set_mode(ChunkMode::Binary).into_function()
    })?;
    let loader_for =
        "local read = ... return function(number) return function() return read(number)() end end";
    let loader_for: mlua::Function = lua.load(loader_for).call(read)?;
    for (number, (name, _)) in MODULES.iter().enumerate() {
        lua.preload_module(name, loader_for.call(number)?)?;
    }
    Ok(())
}
