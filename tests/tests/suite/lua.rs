//! Scripts are rewritten and get a library of our own. Plain LuaJIT says what they must still do.

use faunarium::Options;
use faunarium_tests::{Sketch, ask};

/// Runs a chunk that ends by returning text, both ways.
#[track_caller]
fn assert_as_in_plain_lua(code: &str) {
    let plain: String = mlua::Lua::new().load(code).eval().unwrap();
    assert_eq!(ask("space: none", &format!("print((function() {code}\nend)())")), plain);
}

#[test]
fn rewriting_keeps_the_meaning() {
    assert_as_in_plain_lua(
        r#"local out, t, i = {}, { a = { 2, 3 } }, 1
        local function say(...) for k = 1, select('#', ...) do out[#out + 1] = tostring((select(k, ...))) end end
        local function two() return 2, 9 end
        say(-2^2, 2^3^2, 2^-1, (-2)^2, t.a[1]^t.a[2], two()^two(), (#t.a)^2, 2*3^2, not 2^2, 4^0.5)
        say(1 .. 2 .. "é" --[[ .. ]] .. #t.a, "a" .. 1 + 2, ("x"):rep(2, "-") .. [[]], "a" .. "b" == "ab")
        t.a[i], i = 20, i + 1; (t).b, t["c"] = 1, 2
        function t.a.f() return two() end function t:g(n) n = n + self.b return n end
        say(t.a[1], i, t.c, t:g(1), t.a.f())
        local n = 0 local function bump() n = n + 1 return n end
        repeat local done = bump() > 2 until done
        for k = 1, 5 do if k % 2 == 0 then goto next end say(k) ::next:: end
        while true do bump() break end
        local function count(k) if k == 0 then return "deep" end return count(k - 1) end
        say(n, count(100000))
        return table.concat(out, " ")"#,
    );
}

#[test]
fn a_power_reads_its_operands_in_lua_s_order() {
    assert_as_in_plain_lua(
        "local a = 2 local function bump() a = a + 1 return a end return tostring(a ^ bump())",
    );
}

#[test]
fn patterns_match_as_in_c() {
    assert_as_in_plain_lua(
        r##"local atoms = { "a", "b", ".", "%a", "%d", "%s", "%W", "[ab]", "[^a]", "[a-c1]", "[%d]]", "%(", "(", ")", "()", "%1", "%b()", "%f[%a]", "^", "$", "*", "+", "-", "?", "%", "[" }
        local letters, seed, digest, matched = { "a", "b", "a", "c", "1", " ", "(", ")", "]" }, 1, 0, 0
        local function draw(from, most)
          local text = ""
          seed = seed * 16807 % 2147483647
          for _ = 1, seed % most do seed = seed * 16807 % 2147483647 text = text .. from[seed % #from + 1] end
          return text
        end
        local function note(ok, ...)
          local text = ok and tostring((...)) or "error"
          for k = 2, ok and select('#', ...) or 0 do text = text .. "," .. tostring((select(k, ...))) end
          for k = 1, #text do digest = (digest * 31 + text:byte(k)) % 1000000007 end
          matched = matched + (ok and ... and 1 or 0)
        end
        local function all(text, pattern) local found = "" for a, b in text:gmatch(pattern) do found = found .. a .. (b or "") .. "|" end return found end
        for round = 1, 4000 do
          local text, pattern = draw(letters, 9), draw(atoms, 6)
          note(pcall(string.find, text, pattern, round % 7 - 3))
          note(pcall(string.match, text, pattern))
          -- C overlooks an unclosed capture that a replacement does not use.
          if pcall(string.match, text, pattern) then
            note(pcall(string.gsub, text, pattern, "<%0%1%%>", round % 4))
            note(pcall(string.gsub, text, pattern, { a = "A", b = false }))
          end
          note(pcall(all, text, pattern))
        end
        return digest .. " " .. matched"##,
    );
}

#[test]
fn tables_and_formats_behave_as_usual() {
    assert_as_in_plain_lua(
        r#"local t, seen = { 5, 3, 8, 1 }, {}
        table.insert(t, 2, 7) table.insert(t, 4) table.sort(t, function(a, b) return a > b end)
        local last, first = table.remove(t), table.remove(t, 1)
        for index, value in pairs(t) do seen[#seen + 1] = index .. "=" .. value end
        local key, count = next(t), 0
        while key do count, key = count + 1, next(t, key) end
        local object = setmetatable({}, { __index = function(_, name) return name end, __tostring = function() return "it" end })
        return string.format("%s %d %5.2f %q %s %s %s", table.concat(seen, ","), last + first + count, math.pi, "a", object.b, object, next({}))"#,
    );
}

#[test]
fn pairs_goes_in_order_and_sort_is_stable() {
    let code = "local a, b = put(0, 0), put(0, 0)
        print({ z = 1, [b] = 1, y = 1, [true] = 1, [10] = 1, [a] = 1, [-2] = 1 })
        local words = { 'bb', 'a', 'ab', 'c', 'aa' } table.sort(words, function(x, y) return #x < #y end) print(words)";
    assert_eq!(
        ask("space: none", code),
        "{-2 = 1, 10 = 1, y = 1, z = 1, dot #1 = 1, dot #2 = 1, true = 1}; {a, c, bb, ab, aa}"
    );
}

#[test]
fn a_sort_of_any_length_is_stable_and_a_sorted_list_takes_few_comparisons() {
    let code = "for count = 0, 140 do
          local items, expected, comparisons = {}, {}, 0
          for place = 1, count do items[place] = { key = math.random(count % 2 == 0 and 5 or 99), place = place } end
          for key = 1, 99 do
            for _, item in ipairs(items) do
              if item.key == key then expected[#expected + 1] = item end
            end
          end
          local function before(a, b) comparisons = comparisons + 1 return a.key < b.key end
          table.sort(items, before)
          for place = 1, count do assert(items[place] == expected[place]) end
          comparisons = 0
          table.sort(items, before)
          assert(comparisons == math.max(count - 1, 0))
        end
        print('sorted')";
    assert_eq!(ask("space: none", code), "sorted");
}

#[test]
fn formats_of_any_number_of_values_are_plain_lua_s_when_compiled() {
    assert_as_in_plain_lua(
        r#"local lines = {}
        for n = 1, 600 do
          lines[n % 7 + 1] = string.format("100%%") .. string.format("%s", n / 7) .. string.format("%3d,%-4s|", n, n)
            .. string.format("%x %5.1f %s", n, n / 3, n % 2 == 0) .. string.format("%g%s%s%c", n / 9, "a", n, 65)
            .. string.format("%d %d %s %d %.2e", n, 2, "c", 4, n) .. string.format("%d of " .. n, n)
        end
        return table.concat(lines, " ") .. tostring((pcall(string.format, "%s %s", 1)))"#,
    );
}

#[test]
fn a_value_of_each_sort_equals_only_itself() {
    let setup = "setup = function()
          local group = world.agents()
          local a, b = unpack(group:list())
          local values = { group, group:where(function() return true end), world.cell(vec(0, 0)), world.cell(vec(1, 0)),
            a:link('n', b), a, vec(0, 0), a.items, true, false, 0, 1, '', {}, print }
          local equal = 0
          for _ = 1, 100 do
            for _, first in ipairs(values) do
              for _, second in ipairs(values) do equal = equal + (first == second and 1 or 0) end
            end
          end
          print(equal / #values, world.cell(vec(0, 0)) == values[3])
        end";
    let scenario =
        "world: { size: [3, 3] }\nrules: rules.lua\nspecies: { a: { count: 2 } }\nnetworks: { n: {} }";
    let sketch = Sketch::new(scenario).species("a", "state = { items = list() }").rules(setup);
    for jit in [true, false] {
        assert_eq!(sketch.open_with(Options::new().jit(jit)).printed(), "100 true");
    }
}

#[test]
fn the_test_of_a_repeat_sees_its_blocks_locals() {
    for (code, printed) in [
        ("local n = 0 repeat n = n + 1 local busy = n < 3 until not busy print(n)", "3"),
        ("local n = 0 repeat n = n + 1 local next = n == 5 or nil until next ~= nil print(n)", "5"),
        (
            "local n = 0 repeat n = n + 1 local math = { floor = tostring } until math.floor(n) == '2' print(n)",
            "2",
        ),
        ("repeat local a = 1 repeat local b = a until b and a until type(a) == 'number' print('out')", "out"),
        ("repeat local n = 0 until (function() n = n + 1 return n and true end)() print('out')", "out"),
    ] {
        assert_eq!(ask("space: none", code), printed, "{code}");
    }
}

#[test]
fn the_guards_take_only_one_of_a_functions_sixty_upvalues() {
    let locals: String = (1..=59).map(|n| format!("local v{n} = {n}\n")).collect();
    let terms: String = (1..=59).map(|n| format!(" + v{n}")).collect();
    let step = format!("local t = {{}} t[1] = 0{terms} me.n = t[#t] / 2 ^ 1 + #(me.id .. '')");
    let script = format!("{locals} return species {{ state = {{ n = 0 }}, step = function(me) {step} end }}");
    let mut trial = Sketch::new("species: { a: { count: 1 } }").with("model/a.lua", script).open();
    assert_eq!(trial.run(1).numbers("n"), [59.0 * 60.0 / 4.0 + 1.0]);
}
