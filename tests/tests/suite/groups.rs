//! Groups of agents and of cells.

use faunarium_tests::{ask, refusal};

use crate::assert_says;

const PLANE: &str = "space: continuous, size: [50, 50]";
/// `me` at (10, 10), three dots to its right with n = 5, 1 and 3, and a mote below.
const CAST: &str = "local me = put(10, 10)
    for index, n in ipairs { 5, 1, 3 } do local dot = put(10 + index, 10) dot.n, dot.v, dot.flag = n, vec(n, 1), n > 2 end
    put_mote(10, 12) ";

fn answer(code: &str) -> String {
    let on_plane = ask(PLANE, &format!("{CAST}{code}"));
    assert_eq!(on_plane, ask("size: [50, 50]", &format!("{CAST}{code}")), "on a grid");
    on_plane
}

#[test]
fn a_kind_is_a_species_a_tag_a_list_or_anyone() {
    let code = "print(me:nearby('dot'):count(), me:nearby('thing', 2):count(), me:nearby({ 'mote', 'dot' }):count(), me:nearby():count(), world.count('dot'))
        print(me:is('dot'), me:is('mote'), me:is { 'mote', 'thing' }, me:has('n'), me:has('size'))";
    assert_eq!(answer(code), "3 3 4 4 4; true false true true false");
}

#[test]
fn aggregates_leave_out_those_without_the_field() {
    let code = "local all = me:nearby()
        print(all:sum('n'), all:mean('n'), all:min('n'), all:max('n'), all:quantile('n', 0.25), all:min_by('n').x, all:max_by('n').x)
        print(all:sum('v'), all:mean('v'), all:sum('flag'), all:mean_offset(), all:sum('offset'), all:max('distance'))";
    assert_eq!(answer(code), "9 3 1 5 2 12 11; (9, 3) (3, 1) 2 (1.5, 0.5) (6, 2) 3");
}

#[test]
fn an_empty_group_gives_nil_or_zero() {
    let code = "local none = me:nearby('dot', 0)
        print(none:count(), none:nearest(), none:random(), none:mean('n'), none:min('n'), none:min_by('n'), none:sum('n'), none:sum('v'), none:mean_offset())";
    assert_eq!(answer(code), "0 nil nil nil nil nil 0 (0, 0) (0, 0)");
}

#[test]
fn filters_chain_and_mix_with_functions() {
    let code = "local dots = me:nearby('dot')
        for _, op in ipairs { '<', '<=', '==', '~=', '>=', '>' } do print(dots:where('n', op, 3):sum('n'), dots:where('distance', op, 2):count()) end
        dots:nearest().word, dots:nearest().friend = 'b', me
        print(dots:where('word', '==', 'b'):count(), dots:where('flag', '==', true):count(), dots:where('friend', '==', nil):count(), dots:where('friend', '==', me):count())
        local small = dots:where(function(other) return other.n < me.n + 4 end)
        print(small:count(), small:nearest().n, small:where('n', '>', 1):nearest().n, small:where(function(o) return o.flag end):sum('n'), small:mean_offset())
        print(me:nearby():where('species', '==', 'mote'):count(), dots:including_self():count())";
    assert_eq!(answer(code), "1 1; 4 2; 3 1; 6 2; 8 2; 5 1; 1 2 2 1; 2 1 3 3 (2.5, 0); 1 4");
}

#[test]
fn a_filter_function_can_be_passed_a_value() {
    let code = "local function above(other, least) return other.n > least end local function below(other, most) return other.n < most end
        local dots = me:nearby('dot') print(dots:where(above, 1):count(), dots:where(below, 5):where('n', '>', 0):where(above, 1):nearest().n)";
    assert_eq!(answer(code), "2 3");
}

#[test]
fn a_group_is_lazy_and_sees_later_changes() {
    let code = "local near = me:nearby('dot', 2):where('n', '>', 2)
        print(near:count()) put(9, 10).n = 7 print(near:count()) near:max_by('n').n = 0 print(near:count())
        local all = me:nearby('dot', 2) me:move(vec(20, 0)) print(all:count())";
    assert_eq!(answer(code), "1; 2; 1; 3");
}

#[test]
fn loops_nest_and_survive_kills() {
    let code = "local pairs_seen = 0
        for a in me:nearby():each() do for _ in a:nearby():each() do pairs_seen = pairs_seen + 1 end end
        local visited = 0
        for a in me:nearby('dot'):each() do
          visited = visited + 1
          for b in a:nearby('dot'):each() do if b ~= me then a:kill(b) end end
        end
        print(pairs_seen, visited, me:nearby('dot'):shuffled():count())";
    assert_eq!(answer(code), "16 1 1");
}

#[test]
fn cells_are_groups_too() {
    let code = "local me = put(2, 2) put(1, 1)
        world.cell(vec(3, 2)).food, world.cell(vec(0, 4)).food = 4, 99
        print(me:cells():count(), me:cells(2):count(), me:cells():vacant():count(), me:cells():including_self():sum('food'), world.cells():max('food'))
        print(me:cells():max_by('food'), me:cells(9):where('food', '>', 4):nearest().pos, me:cell() == world.cell(me), me:cell():nearby('dot', 1):count())
        print(me:move_to(me:cells():max_by('food')), me:sense('food'), world.cell(vec(9, 9)))";
    assert_eq!(ask("size: [5, 5], edges: wall", code), "8 24 7 20 5; cell (3, 2) (0, 4) true 2; true 4 nil");
    let plane = "local me = put(5, 5) print(me:cell().pos, me:cells():count(), me:cells(2):count(), me:cells():mean_offset())";
    assert_eq!(ask("space: continuous, size: [10, 10], cell_size: 2", plane), "(5, 5) 8 4 (0, 0)");
}

#[test]
fn misuse_is_explained() {
    for (code, pieces) in [
        ("me:nearby('dot'):sum('size')", &["a dot has no field `size`"][..]),
        ("me:nearby():mean('flga')", &["did you mean `flag`?"]),
        ("me:nearby():where('n', '=', 1)", &["there is no comparison `=`"]),
        (
            "me:nearby():where('n', '<', 'one')",
            &["`n` holds a number, which cannot be compared with the text \"one\""],
        ),
        ("me:nearby():sum('word')", &["`word` holds text, and a number is needed"]),
        ("for other in me:nearby() do end", &["group:each()"]),
        ("for other in pairs(me:nearby()) do end", &["group:list()"]),
        ("print(me:nearby()[1])", &["group:each()"]),
        ("me:nearby():cuont()", &["did you mean `count`?"]),
        ("world.agents():nearest()", &["no place to measure from"]),
        ("me:nearby('dot', -1)", &["`nearby` needs a radius of 0 or more"]),
        ("me.wander()", &["needs a colon", "me:wander(...)"]),
        ("world:count()", &["take a dot, not a colon"]),
    ] {
        assert_says(&refusal(PLANE, &format!("{CAST}{code}")), pieces);
    }
}

#[test]
fn a_weighted_choice_is_in_proportion() {
    let code = "for n = 0, 3 do put(n, 0).n = n end
        local times = { [0] = 0, 0, 0, 0 }
        for _ = 1, 6000 do local n = world.agents():random('n').n times[n] = times[n] + 1 end
        print(times[0], times[1], times[2], times[3])";
    let times = crate::numbers(&ask("size: [9, 9]", code));
    assert_eq!(times[0], 0.0);
    (1..4).for_each(|n| crate::assert_near(times[n], 1000.0 * n as f64, 160.0));
    assert_eq!(ask("size: [9, 9]", "put(0, 0) print(world.agents():random('n'))"), "nil");
    let refusal = |code| faunarium_tests::refusal("size: [9, 9]", code);
    crate::assert_says(&refusal("put(0, 0).n = -1 world.agents():random('n')"), &["`n`", "negative"]);
    crate::assert_says(&refusal("world.agents():count('dot')"), &["takes no argument"]);
}

#[test]
fn a_count_after_a_sum_follows_births_deaths_and_moves() {
    let code = "local me, near = put(5, 5), put(6, 5) local group = me:nearby(nil, 2)
        local function count_after(deed) group:sum('offset') deed() return group:count() end
        print(count_after(function() end), count_after(function() put(5, 6) end),
          count_after(function() near:move_to(vec(15, 15)) end), count_after(function() group:nearest():die() end))";
    assert_eq!(ask("space: continuous, size: [20, 20]", code), "1 2 1 0");
}
