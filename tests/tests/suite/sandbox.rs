//! A script cannot reach outside its world, hide state, or run for ever.

use faunarium::Options;
use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

fn with_step(top: &str, step: &str) -> Sketch {
    Sketch::new("species: { a: { count: 1 } }").with(
        "model/a.lua",
        format!("{top}\nreturn species {{ params = {{ k = 1 }}, step = function(me, p)\n{step}\nend }}"),
    )
}

#[test]
fn endless_work_is_stopped_at_the_default_limits() {
    for (step, piece) in [
        ("while true do end", "did not finish"),
        ("repeat until false", "did not finish"),
        ("for _ = 1, math.huge do end", "did not finish"),
        ("while true do pcall(function() while true do end end) end", "did not finish"),
        ("while true do xpcall(error, tostring) end", "did not finish"),
        ("::again:: goto again", "did not finish"),
        ("local function f() return f() end f()", "did not finish"),
        ("local function f() return 1 + f() end f()", "too deeply"),
        ("local function f() pcall(f) pcall(f) end f()", "too deeply"),
        ("local function f(s) return (s:gsub('.', f)) end f('a')", "too deeply"),
        ("string.find(string.rep('a', 200), string.rep('a*', 20) .. 'b')", "did not finish"),
        ("local s = 'a' while true do s = s .. s end", "longer than 16 MiB"),
        ("string.rep('a', 1e12)", "longer than 16 MiB"),
        ("local s = string.rep('a', 1e7) while true do s:upper() end", "did not finish"),
        ("while true do me:nearby():count() end", "did not finish"),
        ("while true do print('a') end", "did not finish"),
    ] {
        assert_says(&with_step("", step).failure(), &[piece, "a #1 at tick 0", "a.lua:3"]);
    }
    assert_says(&with_step("while true do end", "").failure(), &["did not finish", "a.lua:1"]);
}

#[test]
fn limits_can_be_changed_and_cannot_be_caught() {
    let failure = |limit: &str, step: &str| {
        let mut trial = with_step("", step).open_with(Options::new().limit(limit));
        (0..30).try_for_each(|_| trial.session.step()).unwrap_err()
    };
    assert_says(&failure("fuel=100", "for _ = 1, 500 do end"), &["--limit fuel=400"]);
    assert_says(
        &failure("agents=1000", "me:reproduce()"),
        &["passed the limit of 1,000 agents", "--limit agents=", "a.lua:3"],
    );
    assert_says(
        &failure("memory=16", "pcall(function() local t = {} for n = 1, 1e7 do t[n] = {} end end)"),
        &["more than 16 MiB", "a.lua:3"],
    );
    let hoarder = Sketch::new("species: { a: { count: 1 } }").species(
        "a",
        "state = { all = list() }, step = function(me) for n = 1, 1e5 do me.all[#me.all + 1] = n end end",
    );
    let mut trial = hoarder.open_with(Options::new().limit("memory=16"));
    assert_says(&(0..30).try_for_each(|_| trial.session.step()).unwrap_err(), &["grown past 16 MiB"]);
}

#[test]
fn a_flood_of_printing_is_cut_off() {
    let sketch = Sketch::new("species: { a: { count: 100 } }")
        .species("a", "step = function() print(string.rep('a', 2^20)) end");
    let lines = sketch.open().run(1).lines();
    assert_eq!((lines.len(), &*lines[63]), (64, "(further lines from this tick are left out)"));
}

#[test]
fn oversized_scenarios_are_refused_before_they_cost_anything() {
    let bomb: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for (scenario, piece) in [
        ("world: { size: [100000, 100000] }".to_owned(), "--limit cells="),
        ("species: { sheep: { count: 1e12 } }".to_owned(), "--limit agents="),
        (format!("name: {}{}", "[".repeat(200), "]".repeat(200)), "--limit nesting="),
        (format!("a0: &a0 x\n{bomb}"), "--limit aliases="),
    ] {
        assert_says(&Sketch::new(&scenario).failure(), &[piece, "scenario.yaml:"]);
    }
    let large = Sketch::new(&"#".repeat(3 << 20)).try_open(Options::new().limit("file=2"));
    assert_says(&large.err().unwrap(), &["larger than 2 MiB"]);
}

#[test]
fn nothing_outside_the_world_can_be_reached() {
    for name in [
        "io",
        "os",
        "ffi",
        "jit",
        "debug",
        "load",
        "loadstring",
        "dofile",
        "newproxy",
        "package",
        "_G",
        "getfenv",
        "collectgarbage",
    ] {
        assert_says(
            &refusal("space: none", &format!("print({name})")),
            &[&format!("`{name}` is not available")],
        );
    }
    for (code, piece) in [
        ("string.dump(print)", "has no `dump`"),
        ("('').dump(print)", "has no `dump`"),
        ("require('ffi')", "there is no script `ffi.lua`"),
        ("local name = 'ffi' require(name)", "written out"),
        ("require('../secret')", "leads out of the model's folders"),
        ("require('/etc/secret')", "leads out of the model's folders"),
        ("print(1LL)", "not supported"),
        ("local _faunarium_fuel", "reserved"),
        ("string.format('%p', {})", "no %p"),
    ] {
        assert_says(&refusal("space: none", code), &[piece]);
    }
    let probes = "local me = put(0, 0) print(getmetatable(''), getmetatable(me), getmetatable(world), tostring({}), tostring(print), string.format('%s', {}), type(me))";
    assert_eq!(ask("space: none", probes), "nil nil nil table function table userdata");
    let bytecode = mlua::Lua::new().load("return 1").into_function().unwrap().dump(true);
    assert_says(
        &Sketch::new("species: { a: }").with("model/a.lua", bytecode).failure(),
        &["is not a Lua script"],
    );
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_model() {
    let elsewhere = Sketch::new("").species("a", "");
    let sketch = Sketch::new("species: { a: }");
    std::os::unix::fs::symlink(elsewhere.path().join("a.lua"), sketch.path().join("a.lua")).unwrap();
    assert_says(&sketch.failure(), &["a link that leads out"]);
}

#[test]
fn state_cannot_hide_in_a_script() {
    for (top, step) in [
        ("local count = 0", "count = count + 1"),
        ("local seen = {}", "seen[me] = true"),
        ("local seen = { inner = {} }", "local alias = seen.inner alias.x = 1"),
        ("local seen = {}", "table.insert(seen, 1)"),
        ("local seen = { 2, 1 }", "table.sort(seen)"),
        ("local seen = {}", "rawset(seen, 1, 1)"),
        ("local seen = {}", "setmetatable(seen, {})"),
        ("local seen = {}", "function seen.f() end"),
        ("local function f() end", "function f() end"),
        (
            "local function counter() local n = 0 return function() n = n + 1 end end local bump = counter()",
            "bump()",
        ),
        ("local word = ('a b'):gmatch('%a')", "word()"),
    ] {
        assert_says(
            &with_step(top, step).failure(),
            &["a callback cannot change it", "declare it under `state`"],
        );
    }
    for step in ["p.k = 2", "math.pi = 3", "world.tick = 0", "world.params.k = 1"] {
        assert_says(&with_step("", step).failure(), &["is read-only", "a.lua:3"]);
    }
    assert_says(
        &with_step("local luck = math.random()", "").failure(),
        &["while a script is loading", "a.lua:1"],
    );
    let innocent = with_step(
        "local squares = {} local function fill(n) squares[n] = n * n end for n = 1, 3 do fill(n) end",
        "local sum = 0 local function add(n) sum = sum + n end for _, n in pairs(squares) do add(n) end print(sum)",
    );
    assert_eq!(innocent.open().run(2).printed(), "14; 14");
}
