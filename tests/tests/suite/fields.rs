//! Fields of every type, parameters, methods, and the world's own state.

use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

const GRID: &str = "size: [5, 5]";

#[test]
fn each_type_keeps_its_value() {
    let code = "local me, other = put(0, 0), put(1, 1)
        me.n, me.flag, me.word, me.v, me.friend, me.vel = 1.5, true, string.rep('é', 20), vec(1, 2, 3), other, vec(0, 1)
        print(me.n, me.flag, #me.word, me.v, me.friend, me.vel, me.pos, other.word, other.friend)";
    assert_eq!(ask(GRID, code), "1.5 true 40 (1, 2, 3) dot #2 (0, 1) (0, 0) a nil");
}

#[test]
fn lists_and_maps_work_like_tables_and_are_copied_when_assigned() {
    let code = "local me, other = put(0, 0), put(1, 1)
        me.items = { 3, 1 } table.insert(me.items, 2) me.items[#me.items + 1] = 9 table.sort(me.items)
        other.items = me.items
        print(table.remove(me.items, 1), me.items, other.items, me.items[7])
        me.notes.b, me.notes[other], me.notes[2], me.notes.gone = 'x', me, vec(1, 0), 1 me.notes.gone = nil
        print(me.notes, #me.notes, me.notes[other] == me, other.notes)";
    assert_eq!(
        ask(GRID, code),
        "1 {2, 3, 9} {1, 2, 3, 9} nil; {2 = (1, 0), b = x, dot #2 = dot #1} 3 true {}"
    );
}

#[test]
fn a_wrong_value_is_refused_where_it_is_set() {
    for (code, piece) in [
        ("me.n = 'ten'", "`n` must be a number, not the text \"ten\""),
        ("me.n = 0 / 0", "`n` must be a number, not NaN"),
        ("me.flag = 1", "`flag` must be true or false, not the number 1"),
        ("me.word = nil", "`word` must be text, not nil"),
        ("me.v = { 1, 2 }", "`v` must be a vec, not a table"),
        ("me.vel = vec(1, 0) / 0", "`vel` cannot hold NaN"),
        ("me.friend = 3", "`friend` must be an agent or nil"),
        ("me.items = { print }", "a list or a map can hold"),
        ("me.items[5] = 1", "must be from 1 to 1"),
        ("me.age = 3", "`age` is read-only"),
        ("me.pos = vec(0, 0)", "me:move_to(v)"),
        ("me.v.x = 1", "a vec cannot be changed"),
        ("local seen = {} seen[me:cell()] = true", "use cell.id"),
    ] {
        assert_says(&refusal(GRID, &format!("local me = put(0, 0) {code}")), &[piece, "rules.lua:1"]);
    }
}

#[test]
fn a_species_own_names_hide_built_in_ones_and_may_differ_in_type() {
    let sketch = Sketch::new("species: { a: { count: 1 }, b: { count: 1, params: { k: 3 } } }\norder: species")
        .species("a", "state = { wander = 4, tag = 'x' }, step = function(me) local b = me:nearest() print(me.wander, b:wander(), me.tag, b.tag, b:nearest(2)) end")
        .species("b", "params = { k = 1 }, state = { tag = 7 }, methods = { nearest = function(me, n) return me.tag * n * me:params().k end }");
    assert_eq!(sketch.open().run(1).printed(), "4 true x 7 42");
}

#[test]
fn the_world_has_declared_state_and_parameters() {
    let sketch = Sketch::new("params: { rain: { value: 2, min: 0, max: 5 }, season: wet }\nrules: rules.lua\nspecies: { a: { count: 3 } }\nmetrics: { total: { state: total } }")
        .species("a", "step = function(me) world.state.total = world.state.total + world.params.rain table.insert(world.state.log, me) end")
        .rules("state = { total = 0, log = list(), note = '' }, after_tick = function() world.state.note = world.params.season print(#world.state.log, world.state.note) end");
    let mut trial = sketch.open_with(faunarium::Options::new().set("params.rain=4"));
    assert_eq!((trial.run(2).metric("total"), &*trial.printed()), (24.0, "3 wet; 6 wet"));
}

#[test]
fn vectors_do_arithmetic() {
    let code = "local v = vec(3, 4)
        print(v + vec(1, 1), v - v, 2 * v, v * 2, v / 2, -v, v == vec(3, 4), v == 3)
        print(v:length(), v:unit(), vec(0, 0):unit(), v:limit(2.5), v:dot(v), vec(1, 0):cross(vec(0, 1)), vec(0, 2):angle() == math.pi / 2, vec(1, 0):rotate(math.pi / 2).y, 'at ' .. v)";
    assert_eq!(
        ask(GRID, code),
        "(4, 5) (0, 0) (6, 8) (6, 8) (1.5, 2) (-3, -4) true false; 5 (0.6, 0.8) (0, 0) (1.5, 2) 25 (0, 0, 1) true 1 at (3, 4)"
    );
}
