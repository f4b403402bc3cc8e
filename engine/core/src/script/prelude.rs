//! Our own Lua, which gives scripts their API.

use include_dir::{Dir, include_dir};

pub(super) static PRELUDE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/script/lua");

/// How each function of the API begins.
const API_FUNCTIONS: [&str; 3] = ["function methods.", "function world.", "function maths."];

/// Makes each file a module that the others can require.
pub fn preload(lua: &mlua::Lua) -> mlua::Result<()> {
    for file in PRELUDE.files().filter(|file| file.path().extension().is_some_and(|end| end == "lua")) {
        let name = file.path().file_stem().unwrap_or_default().to_string_lossy();
        let chunk_name = format!("=faunarium/{name}");
        // A file is compiled only if it is required.
        let load = lua.create_function(move |lua, ()| {
            let code = file.contents_utf8().unwrap_or_default();
            lua.load(with_argument_checks(code)).set_name(&chunk_name).into_function()
        })?;
        lua.preload_module(
            &name,
            lua.load("local load = ... return function() return load()() end").call(load)?,
        )?;
    }
    Ok(())
}

/// Has each function of the API warn of one argument too many. Done here, none can forget to, and it costs no call.
fn with_argument_checks(code: &str) -> String {
    if !API_FUNCTIONS.iter().any(|start| code.contains(start)) {
        return code.to_owned();
    }
    let lines = code.lines().map(|line| with_argument_check(line).unwrap_or_else(|| line.to_owned()));
    let body = lines.collect::<Vec<_>>().join("\n");
    format!("local extra_argument = require('warnings').extra_argument {body}")
}

fn with_argument_check(line: &str) -> Option<String> {
    let name = API_FUNCTIONS.iter().find_map(|start| line.strip_prefix(start))?.split_once('(')?.0;
    let (head, body) = line.split_once(')')?;
    let comma = if head.ends_with('(') { "" } else { ", " };
    Some(format!("{head}{comma}extra) if extra ~= nil then extra_argument('{name}') end {body}"))
}
