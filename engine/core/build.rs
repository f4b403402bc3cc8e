//! Compiles the prelude, since parsing it would be half of the time that a short run takes to start.
//!
//! LuaJIT's bytecode is the same on every 64-bit processor, so the builder's own LuaJIT serves for any target.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const PRELUDE: &str = "src/script/lua";

/// How each function of the API begins.
const API_FUNCTIONS: [&str; 3] = ["function methods.", "function world.", "function maths."];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={PRELUDE}");
    let (lua, out) = (mlua::Lua::new(), PathBuf::from(env::var("OUT_DIR")?));
    let mut paths =
        fs::read_dir(PRELUDE)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|end| end == "lua"));
    paths.sort();

    let mut modules = String::new();
    for path in paths {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let code = with_argument_checks(&fs::read_to_string(&path)?);
        let compiled = lua.load(code).set_name(format!("=faunarium/{name}")).into_function()?;
        let file = out.join(&*name);
        fs::write(&file, compiled.dump(false))?;
        writeln!(modules, "({name:?}, include_bytes!({file:?})),")?;
    }
    Ok(fs::write(out.join("prelude.rs"), format!("&[{modules}]"))?)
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
