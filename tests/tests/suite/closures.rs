//! A function that is made within a callback means what it does in plain Lua, which is the reference here.

use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

const HELPERS: &str = "local function apply(f, ...) return f(...) end
local function keep(f) return f end ";

#[test]
fn closures_behave_as_in_plain_lua() {
    for code in [
        "local a, b = 2, nil return apply(function(x) return a * x + (b or 1) end, 5)",
        "local n = 0 apply(function() n = n + 1 end) apply(function(k) n = n + k end, 5) return n",
        "local n = 1 local function get() return n end n = 7 return get()",
        "local fs = {} for i = 1, 3 do fs[i] = keep(function() i = i + 10 return i end) end return fs[1]() + fs[1]() + fs[3]()",
        "local k = 3 local function f(n) if n == 0 then return k end return 2 * f(n - 1) end return f(4)",
        "local function f(n) return n == 0 and 1 or n * apply(function() return f(n - 1) end) end return f(5)",
        "local a = 1 return apply(function() local a = a + 1 return apply(function() a = a * 5 return a end) + a end) + a",
        "local function outer(p) local function inner() p = p + 1 end inner() inner() return p end return outer(1)",
        "local n = 1 local function bump() n = n + 1 return 10 end return n + bump()",
        "local f = 5 local f = function() return f end return f()",
        "local n = 0 repeat local last = n >= 2 n = n + 1 until apply(function() return last end) return n",
        "local a = 4 return apply(function(...) return a + select('#', ...) end, nil, nil)",
        "local a = 1 local f = keep(function() return a end) return type(f) .. tostring(f == f) .. tostring(getmetatable(f))",
        "local a = 9 return apply(function(f) return setmetatable({}, { __index = f }).x end, function(_, k) return k .. a end)",
        "local mark = '!' return (string.gsub('ab', '%a', function(c) return c .. mark end))",
        "local a = 3 return coroutine.wrap(function(b) coroutine.yield(a + b) end)(4)",
        "local a = 3 return select(2, pcall(function() return a end))",
        "local t, up = { 3, 1, 2 }, false table.sort(t, function(x, y) if up then return x < y end return x > y end) return t[1]",
        "local t = { n = 1 } function t:add(k) apply(function() self = { n = self.n + k } end) return self.n end return t:add(2)",
        "local g local function f() return g() end function g() return 8 end return f()",
        "local a = 2 local f = function( -- nothing\n) return a end\n;(function() a = 3 end)() return f()",
        "local i = 0 local sum = 0 for x in keep(function() i = i + 1 if i < 4 then return i end end) do sum = sum + x end return sum",
        "local function adder(k) return function(x) return x + k end end return adder(1)(2) + adder(10)(3)",
        "local function make() return function() end end local a, b = make(), make() return tostring(a == b) .. tostring(({ [a] = 1 })[b])",
        "local n = 0 local t = { up = function() n = n + 1 end, function() return n end } t.up() t.up() return t[1]()",
        "local t, k = { n = 2, u = {} }, 3 function t:times(j) return self.n * k * j end function t.u.one() return t:times(1) end function t:same() return self end return t:same():times(2) + t.u.one()",
        "local even, odd function even(n) return n == 0 or odd(n - 1) end odd = function(n) return n ~= 0 and even(n - 1) end return even(7)",
        "local function f(n) return n == 0 and 'old' or f(n - 1) end local g = f f = function() return 'new' end return g(1)",
        "local a, t = 1, {} t.f = function() return a end -- no call\n;(t).g = 2 return t.f() + t.g",
        "local a, t = 1, {} t.f = function() return a end -- no call\n(t).g = 2 return t.f() + t.g",
        "local a, meta = 5, {} local t = setmetatable({}, meta) meta.__index = function(_, k) return k .. a end return t.x",
        "local a, meta = 5, {} local t = setmetatable({}, meta) meta['__' .. 'call'] = function(_, k) return k + a end return t(1)",
        "local a, meta = 5, {} local t = setmetatable({}, meta) rawset(meta, '__newindex', function(_, k) a = k end) t.y = 1 return a",
        "local a, meta = 5, {} local t = setmetatable({}, meta) function meta:__call() return a end return t()",
        "local a = 5 local function get() return function() return a end end local t = setmetatable({}, { __call = get(), __add = get(), __unm = get(), __concat = get(), __tostring = function() return 'n' .. a end }) return t() + (t + 1) + -t + (t .. 'x') .. tostring(t)",
        "local k = 'n' local meta = { __lt = function(x, y) return x[k] < y[k] end, __eq = function(x, y) return x[k] == y[k] end } local function new(n) return setmetatable({ n = n }, meta) end return tostring(new(1) < new(2)) .. tostring(new(1) == new(1))",
        "local function range(n) local i = 0 return function() i = i + 1 return i <= n and i or nil end end local sum = 0 for i in range(4) do sum = sum + i end return sum",
    ] {
        let expected = mlua::Lua::new()
            .load(format!("{HELPERS}{code}"))
            .eval::<mlua::Value>()
            .unwrap()
            .to_string()
            .unwrap();
        assert_eq!(
            ask("space: none", &format!("{HELPERS}print((function() {code} end)())")),
            expected,
            "{code}"
        );
    }
}

#[test]
fn an_error_within_one_names_its_own_line() {
    let sketch = Sketch::new("species: { a: { count: 1 } }")
        .species("a", "step = function(me)\nlocal t\nlocal function f()\n\nreturn t.x end\nf() end");
    assert_says(&sketch.failure(), &["a.lua:5", "`t`"]);
}

#[test]
fn one_cannot_hide_state() {
    let counter = "local function keep(f) return f end
        local function counter() local n = 0 return keep(function() n = n + 1 end) end
        local count = counter()
        return species { step = function() count() end }";
    let sketch = Sketch::new("species: { a: { count: 1 } }").with("model/a.lua", counter);
    assert_says(&sketch.failure(), &["`n` was made while the script loaded"]);
    assert_says(&refusal("space: none", "local a = 1 vec(function() return a end, 1)"), &["not a function"]);
    let sketch = Sketch::new("species: { a: { count: 1 } }").species(
        "a",
        "state = { items = list() }, step = function(me) me.items = function() return me end end",
    );
    assert_says(&sketch.failure(), &["`items`", "a function"]);
}
