//! Tests that Rust, the prelude and the annotations agree.

use std::collections::BTreeSet;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::calls;
use super::program::Program;
use super::shared::{
    Cellmates, Member, Shared, cellmates_members, cursor_members, header_members, node_members,
    shared_members, upkeep_members,
};
use super::vm::Vm;

use crate::schema::FieldType;
use crate::space::{Node, Upkeep};
use crate::world::Header;

type Names = BTreeSet<String>;

static PRELUDE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/script/lua");

/// Runs Lua beside the prelude, outside the sandbox.
fn evaluate<T: mlua::FromLuaMulti>(code: &str) -> T {
    let vm = Vm::start(Arc::new(Program::default()), &crate::Options::new().for_scripts().unwrap()).unwrap();
    vm.lua().load(code).eval().unwrap()
}

#[track_caller]
fn assert_within(some: &Names, all: &Names, otherwise: &str) {
    let missing: Vec<&String> = some.difference(all).collect();
    assert!(missing.is_empty(), "{otherwise}: {missing:?}");
}

fn is_in_a_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn exported_calls() -> Names {
    calls::all().iter().map(|call| call.name.to_owned()).collect()
}

/// Each NAME of `C.NAME` in the prelude's code.
fn used_calls() -> Names {
    let mut names = Names::new();
    for line in PRELUDE.files().flat_map(|file| file.contents_utf8().unwrap().lines()) {
        let code = line.split("--").next().unwrap();
        for (start, _) in
            code.match_indices("C.").filter(|&(start, _)| !code[..start].ends_with(is_in_a_name))
        {
            names.insert(code[start + 2..].chars().take_while(|&letter| is_in_a_name(letter)).collect());
        }
    }
    names
}

#[test]
fn the_prelude_uses_every_call() {
    assert_within(&exported_calls(), &used_calls(), "no file in script/lua uses these calls");
}

#[test]
fn every_call_that_the_prelude_uses_exists() {
    assert_within(&used_calls(), &exported_calls(), "no file in script/calls has these calls");
}

#[test]
fn no_two_calls_share_a_name() {
    assert_eq!(calls::all().len(), exported_calls().len());
}

/// Every function that a script can reach, but for Lua's own, named as the annotations name it.
fn reachable_functions() -> Names {
    evaluate(
        r#"
        local names = {}
        local function add(prefix, entries, standard)
          for name, value in next, entries do
            if type(value) == "function" and not (standard and standard[name]) then
              names[#names + 1] = prefix .. name
            end
          end
        end

        local globals = require("sandbox")
        table.unpack, table.pack, rawlen = true, true, true -- As in later Luas.
        add("", globals, _G)
        for name, value in next, globals do
          if type(value) == "table" then add(name .. ".", value, _G[name]) end
        end
        for class, file in pairs({ Agent = "agent", Group = "groups", Cell = "cell", Link = "link", Vec = "vec" }) do
          add(class .. ":", require(file).methods)
        end
        globals.tests({ { check = function(t) add("TestHelpers.", t) end } }).default.functions["check 1"]()
        require("importing").run(function(file) add("ImportedFile.", file) end, {})
        return names
        "#,
    )
}

fn annotated_functions() -> Names {
    let annotations = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../api/faunarium.lua"));
    let name = |line: &str| Some(line.strip_prefix("function ")?.split_once('(')?.0.to_owned());
    annotations.unwrap().lines().filter_map(name).collect()
}

#[test]
fn every_function_that_scripts_can_reach_is_annotated() {
    assert_within(&reachable_functions(), &annotated_functions(), "api/faunarium.lua lacks these");
}

#[test]
fn every_annotated_function_exists() {
    assert_within(&annotated_functions(), &reachable_functions(), "no file in script/lua defines these");
}

#[test]
fn lua_and_rust_have_the_same_field_types() {
    let in_lua: Names = evaluate(
        r#"
        local names = {}
        for name, field_type in pairs(require("field_types").by_name) do
          names[#names + 1] = field_type.get and field_type.set and name or nil
        end
        return names
        "#,
    );
    assert_eq!(in_lua, FieldType::ALL.iter().map(|kind| kind.name().to_owned()).collect());
}

/// Asks LuaJIT where it has put each member of a struct, and how large that is.
#[track_caller]
fn assert_layout(c_type: &str, members: &[Member], whole_size: usize) {
    let ask = |question: String| -> usize {
        evaluate(&format!("local ffi = require('ffi') require('native').define_row(0) return {question}"))
    };
    for Member { declaration, offset, size } in members {
        let first_name = declaration.split(',').next().unwrap().rsplit([' ', '*']).next().unwrap();
        let first_name = first_name.split('[').next().unwrap();
        assert_eq!(ask(format!("ffi.offsetof('{c_type}', '{first_name}')")), *offset, "{declaration}");
        assert_eq!(ask(format!("ffi.sizeof('struct {{ {declaration}; }}')")), *size, "{declaration}");
    }
    assert_eq!(ask(format!("ffi.offsetof('{c_type}', 'rest') or ffi.sizeof('{c_type}')")), whole_size);
}

#[test]
fn lua_lays_the_shared_structs_out_as_rust_does() {
    assert_layout("struct shared", &shared_members(), size_of::<Shared>());
    assert_layout("struct cursor", &cursor_members(), size_of::<crate::query::Cursor>());
    assert_layout("struct cellmates", &cellmates_members(), size_of::<Cellmates>());
    assert_layout("struct upkeep", &upkeep_members(), size_of::<Upkeep>());
    assert_layout("struct node", &node_members(), size_of::<Node>());
    assert_layout("struct row", &header_members(), size_of::<Header>());
}
