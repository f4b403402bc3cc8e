//! Nothing that a script sees depends on how LuaJIT lays a table out, or on where an agent is stored.

use faunarium::Options;
use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

/// The hash is the same in the interpreter, compiled, and on three threads. Each VM hashes text differently.
#[track_caller]
fn assert_repeats(top: &str, step: &str) {
    let script = format!(
        "{top}
        local function add(me, number) me.total = (me.total * 31 + number) % 1000003 end
        return species {{ update = 'simultaneous', state = {{ total = 0 }}, step = function(me) {step} end }}"
    );
    let sketch =
        Sketch::new("world: { size: [30, 30] }\nspecies: { a: { count: 600 } }").with("model/a.lua", script);
    let hash = |options: Options| sketch.open_with(options.seed(1)).run(6).session.hash();
    let interpreted = hash(Options::new().jit(false).threads(1));
    assert_eq!([1, 3].map(|threads| hash(Options::new().threads(threads))), [&*interpreted; 2], "{step}");
}

#[test]
fn a_table_with_holes_has_one_length() {
    let holes = "local t = {} for _ = 1, 6 do t[math.random(8)] = 1 end";
    let churned = "local t = {}
        for _ = 1, 12 do
          t[math.random(12)], t['k' .. math.random(6)] = 1, 1
          t['k' .. math.random(6)] = nil
          t[math.random(12)] = t.absent
        end";
    for table in [holes, churned] {
        for usage in [
            "t[#t + 1] = 1 add(me, #t)",
            "add(me, #t) t.a, t.b, t.c = 1, 2, 3 add(me, #t)",
            "table.insert(t, 1) table.insert(t, 1, 5) add(me, #t) add(me, table.remove(t) or 0) add(me, #t)",
            "t[#t + 1] = 1 add(me, select('#', unpack(t)))",
        ] {
            assert_repeats("", &format!("{table} {usage}"));
        }
    }
}

#[test]
fn a_length_is_always_the_end_of_a_run_of_items() {
    let code = "local t, wrong = {}, 0
        for _ = 1, 3000 do
          t[math.random(20)] = math.random(3) > 1 or nil
          if t[#t + 1] ~= nil or (#t > 0 and t[#t] == nil) then wrong = wrong + 1 end
        end
        local stack = { 1, 2, 3 }
        stack[#stack] = nil
        for n = 3, 9 do stack[n] = n end
        print(wrong, #stack, #{ 1, nil, 3 } % 2, #'four')";
    assert_eq!(ask("space: none", code), "0 9 1 4");
}

#[test]
fn tables_and_functions_are_keys_in_the_order_of_first_use() {
    let code = "local a, b, c = { 'a' }, { 'b' }, { 'c' }
        local set = { [c] = 3, [a] = 1, word = 0 }
        set[print], set[b] = 4, 2
        set[c] = 5
        local seen, key = {}, next(set)
        while key do table.insert(seen, set[key]) key = next(set, key) end
        for _, number in pairs(set) do table.insert(seen, number) end
        print(table.concat(seen))";
    assert_eq!(ask("space: none", code), "0514205142");
    assert_repeats(
        "local THINGS = { { 1 }, { 2 }, { 3 }, { 4 } }",
        "local set = {} for _ = 1, 3 do set[THINGS[math.random(4)]] = true end for thing in pairs(set) do add(me, thing[1]) end",
    );
}

#[test]
fn of_several_mistakes_the_first_by_name_is_reported() {
    for _ in 0..8 {
        let report = |code| refusal("space: none", code);
        assert_says(&report("put(0, 0):reproduce { enrgy = 1, sped = 2, colr = 3 }"), &["no field `colr`"]);
        assert_says(&report("world.spawn('dot', { word = 1, n = 'a', flag = 2 })"), &["`flag` must be"]);
        assert_says(&report("put(0, 0).notes = { b = {}, a = print, c = 0 / 0 }"), &["not a function"]);
    }
}

#[test]
fn where_an_agent_is_stored_cannot_be_read() {
    assert_says(&refusal("space: none", "print(put(0, 0)._row)"), &["has no field `_row`"]);
    assert_says(&refusal("space: none", "print(put(0, 0).items._slot)"), &["indexed by number"]);
    assert_eq!(ask("space: none", "print(put(0, 0).notes._row)"), "nil");
}

#[test]
fn a_value_that_was_read_before_a_call_is_not_read_again_after_it() {
    for step in [
        "local all = me:nearby(nil, 3) if all:sum('x') < all:sum('y') then add(me, 1) end",
        "local x = me.x me:wander() if x < me.x then add(me, 1) end",
    ] {
        assert_repeats("", step);
    }
}

#[test]
fn a_new_list_has_nothing_of_an_earlier_turns() {
    let step = "local items, others = {}, me:nearby('a', 2):list()
        for _, new in ipairs({ items, others }) do
          assert(getmetatable(new) == nil and new.name == nil and new[90] == nil and new[#new + 1] == nil)
        end
        assert(next(items) == nil and #items == 0 and #others == me:nearby('a', 2):count())
        for n = 1, math.random(0, 100) do table.insert(items, n) end
        local count, use = #items, math.random(6)
        assert(count < 2 or next(items, 1) == 2)
        if use == 1 then items.name, others.name = 'x', 'y'
        elseif use == 2 then setmetatable(items, { __index = function() return 1 end, __metatable = false })
        elseif use == 3 and count > 0 then assert(table.remove(items) == count and #items == count - 1)
        elseif use == 4 then items[90], others[90] = 1, 1
        elseif use == 5 then items[count + 2] = 1 end
        add(me, #items)";
    assert_repeats("", step);
}

#[test]
fn lists_that_are_in_use_in_one_turn_stay_apart() {
    let step = "local all = {}
        for n = 1, 40 do
          local one = {}
          for _ = 1, n do table.insert(one, n) end
          table.insert(all, one)
        end
        for n, one in ipairs(all) do assert(#one == n and one[1] == n and one[n] == n) end";
    assert_repeats("", step);
}

#[test]
fn a_list_that_is_made_as_a_script_loads_lasts() {
    let top = "local SQUARES = {} for n = 1, 5 do table.insert(SQUARES, n * n) end";
    let step = "local mine = {} table.insert(mine, 0)
        assert(table.concat(SQUARES, ' ') == '1 4 9 16 25')
        for n, square in pairs(SQUARES) do assert(square == n * n) end";
    assert_repeats(top, step);
}
