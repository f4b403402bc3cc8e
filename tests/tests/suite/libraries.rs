//! The habits of ordinary Lua libraries work, wherever they cannot hide state.

use faunarium::{Options, Session};
use faunarium_tests::Sketch;

use crate::assert_says;

/// The species prints what the library's `f` gives.
fn using(library: &str) -> Sketch {
    Sketch::new("species: { a: { count: 1 } }")
        .with("model/kit/init.lua", library)
        .with("model/kit/part.lua", "return { name = ... }")
        .with(
            "model/a.lua",
            "local kit = require('kit')\nreturn species { step = function() print(kit.f(10)) end }",
        )
}

#[test]
fn common_habits_work() {
    for (library, expected) in [
        ("local name = ... return { f = function() return name end }", "kit"),
        ("local part = require((...) .. '.part') return { f = function() return part.name end }", "kit.part"),
        ("local has = pcall(require, 'ffi') return { f = function() return has end }", "false"),
        ("if jit then require('absent') end local bit = require('bit') return { f = bit.bnot }", "-11"),
        ("return { f = function() return _VERSION end }", "Lua 5.1"),
        ("local known = setmetatable({}, { __mode = 'k' }) return { f = function(n) return known[n] or n end }", "10"),
        (
            "return { f = function() local m = {} m.__mode = 'v' m['__mo' .. 'de'] = 'v' local t = setmetatable({ {} }, m)
               for _ = 1, 2e5 do local _ = { t } t[2] = _ end return t[1] ~= nil end }",
            "true",
        ),
        ("local unpack = table.unpack or unpack return { f = function() return unpack(table.pack(1, 2)) end }", "1 2"),
        (
            "local load, time, kind = loadstring or load, os.time, math.type
             local host = love and love.math or bit32 or not DEBUG and type(setfenv)
             return { f = function() return kind, host, os == nil end }",
            "nil nil true",
        ),
        ("Heap = {} function Heap.twice(n) return 2 * n end return { f = function(n) return Heap.twice(n) end }", "20"),
        ("function math.half(n) return n / 2 end return { f = function(n) return math.half(n) end }", "5"),
        (
            "math.randomseed(7) local first = math.random(100) math.randomseed(7) local same = math.random(100) == first
             return { f = function() return same end }",
            "true",
        ),
        (
            "return { f = function(n) local store = {} setmetatable({}, { __newindex = store }).k = n return store.k end }",
            "10",
        ),
        (
            "return { f = function(n) local sum = 0
               for k in coroutine.wrap(function() for k = 1, n do coroutine.yield(k) end end) do sum = sum + k end
               return sum end }",
            "55",
        ),
        ("return { f = function() return table.concat(table.move({ 1, 2, 3 }, 1, 2, 2)), table.maxn({ [7] = 1 }) end }", "112 7"),
    ] {
        assert_eq!(using(library).open().run(1).printed(), expected, "{library}");
    }
}

#[test]
fn what_could_hide_state_or_reach_outside_is_refused_with_advice() {
    for (library, piece) in [
        ("local memo = {} return { f = function(n) memo[n] = n end }", "fill it as the file loads"),
        ("count = 0 return { f = function() count = count + 1 end }", "globals are read-only"),
        ("Seen = {} return { f = function(n) Seen[n] = true end }", "made while the script loaded"),
        ("math.seen = {} return { f = function(n) math.seen[n] = true end }", "made while the script loaded"),
        ("pairs = ipairs", "cannot be replaced"),
        ("math.floor = math.ceil", "read-only"),
        (
            "local store = {} return { f = function(n) local m = {} local t = setmetatable({}, m) m.__newindex = store t.k = n end }",
            "made while",
        ),
        ("local time = os.time return { f = function() return time() end }", "`os` is not available"),
        ("local count = coroutine.wrap(function() end)", "while a script is loading"),
        ("return { f = function() coroutine.yield() end }", "outside a coroutine"),
        (
            "return { f = function() coroutine.resume(coroutine.create(function() while true do end end)) end }",
            "did not finish",
        ),
        ("local function f() coroutine.wrap(f)() end return { f = f }", "too deeply"),
        ("return { f = function() return require('kit.' .. 'part') end }", "written out"),
        ("require('kit.prat')", "kit/prat"),
        (
            "for n = 1, math.huge do pcall(require, 'm' .. n) if n > 200 then break end end",
            "more than 100 modules",
        ),
    ] {
        assert_says(&using(library).failure(), &[piece]);
    }
}

#[test]
fn a_save_holds_a_module_whose_name_was_worked_out() {
    let sketch = using("local part = require(... .. '.part') return { f = function() return part.name end }");
    let save = sketch.root().join("run.fauna");
    sketch.open().run(2).session.save(&save).unwrap();
    std::fs::remove_dir_all(sketch.path()).unwrap();
    assert_eq!(Session::replay(&save, &Options::new().on_print(|_| {})).unwrap().mismatch, None);
}

#[test]
fn a_callback_calls_its_own_locals_and_what_was_added_to_a_library_as_it_does_built_in_functions() {
    let rules = "function math.twice(x) return 2 * x end
        local function own(math, ipairs) return math.floor() .. ipairs() end
        return rules { setup = function()
          local total = 0
          for i = 1, 500 do total = total + math.twice(math.floor(i / 500)) end
          local world = { count = function() return 'c' end }
          print(total, own({ floor = function() return 'a' end }, function() return 'b' end), world.count())
        end }";
    assert_eq!(Sketch::new("rules: rules.lua").with("model/rules.lua", rules).open().printed(), "2 ab c");
}
