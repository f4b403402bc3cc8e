//! A loop over a group gives the members that the group had, as ordinary values, however the engine hands them out.

use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

/// A loop over `group:list()` is the reference, since that is a plain table of handles.
fn as_over_a_list(setup: &str, group: &str, body: &str) {
    let run = |head: String| {
        let code =
            format!("{setup} local seen, sum = {{}}, 0 {head} {body} end print(sum, #seen, world.count())");
        ask("size: [30, 20]", &code)
    };
    let listed = format!("for _, it in ipairs({group}:list()) do");
    assert_eq!(run(format!("for it in {group}:each() do")), run(listed), "{body} over {group}");
}

#[test]
fn a_loops_variable_is_an_ordinary_handle() {
    let dots = "local all = {} for n = 1, 300 do all[n] = put(n % 30, 0) all[n].n = n end";
    for body in [
        "it.n = it.n + 1 sum = sum + it.n + it.x + it.pos.x + it.id",
        "assert(it == all[it.n] and rawequal(it, all[it.n]) and it.alive) seen[it] = it.n sum = sum + seen[all[it.n]]",
        "table.insert(seen, function() return it end) assert(seen[1]() == all[1])",
        "it.friend, it.word = it, it.word .. 'b' sum = sum + it.friend.n + #it.word",
        "table.insert(it.items, 4) it.notes[it] = 2 sum = sum + it.items[1] + it.notes[all[it.n]]",
        "local it = it.n sum = sum + it",
        "it = all[1] sum = sum + it.n",
        "for it in it:nearby('dot', 0):each() do sum = sum + it.n end sum = sum + it.n",
        "for other in it:nearby('dot', 0):each() do sum = sum + (other.n - it.n) ^ 2 end",
        "it.move(it, vec(0, 1)) it:move(vec(0, 1)) sum = sum + it.y",
    ] {
        as_over_a_list(dots, "world.agents()", body);
    }
    as_over_a_list(
        "",
        "world.cells()",
        "it.food = it.x % 5 seen[#seen + 1] = it assert(seen[#seen] == it) sum = sum + it.food",
    );
}

#[test]
fn cells_that_are_picked_already_can_be_gone_through_again_and_within_each_other() {
    let code = "local some, seen = put(5, 5):cells():shuffled(), 0
        for a in some:each() do for b in some:each() do seen = seen + a.id * b.id world.cells():list() end end
        print(seen == some:sum(function(cell) return cell.id end) ^ 2, #some:list())";
    assert_eq!(ask("size: [9, 9]", code), "true 8");
}

#[test]
fn a_scripts_own_each_is_left_as_it_is() {
    let code =
        "local bag = { each = function(self) return next, { [self.item] = 'second' } end, item = { n = 3 } }
        for it in bag:each() do print(it.n, it == bag.item, it.word == 'a') end
        for it in bag:each() do function it.twice() return 2 * it.n end print(it.twice()) end";
    assert_eq!(ask("", code), "3 true false; 6");
}

#[test]
fn a_mistake_with_a_loops_variable_is_explained() {
    for (body, piece) in
        [("print(it.nn)", "has no field"), ("it.n = 'x'", "must be a number"), ("it.x = 1", "read-only")]
    {
        let code = format!("put(0, 0) for it in world.agents():each() do {body} end");
        assert_says(&refusal("", &code), &[piece, "rules.lua:1"]);
    }
    assert_says(&refusal("", "local next_one = world.agents():each() next_one()"), &["only in a loop"]);
}

#[test]
fn a_loop_over_everyone_visits_those_who_were_there_when_it_began_and_still_are() {
    let crowd = "local all = {} for n = 1, 2500 do all[n] = n % 3 == 0 and put_mote(0, 0) or put(0, 0) end";
    for change in [
        "",
        "all[it.id * 7 % 2500 + 1]:die()",
        "it:reproduce() put_mote(1, 1)",
        "for oldest in world.agents():each() do oldest:die() break end if it.id == 900 then all[2]:become('mote') all[2400]:become('dot') end",
        "if it.id % 500 == 7 then all[it.id + 302]:become('mote') all[it.id + 404]:become('dot') end",
        "for inner in world.agents('dot'):each() do if inner.id > it.id % 90 then sum = sum + inner.id break end end",
    ] {
        for (group, kind) in
            [("world.agents()", "thing"), ("world.agents('dot')", "dot"), ("all[5]:nearby()", "thing")]
        {
            let body = format!(
                "if it.alive and it:is('{kind}') then sum = (3 * sum + it.id) % 1000003 {change} end"
            );
            as_over_a_list(crowd, group, &body);
        }
    }
}

#[test]
fn a_loop_over_everyone_that_ends_early_burns_no_pass() {
    // A pass for each loop would be 400 million members, far more than a callback's fuel.
    let setup = "setup = function()
          local total = 0
          for _ = 1, 20000 do
            for other in world.agents():each() do if other.id == 3 then total = total + 1 break end end
            for cell in world.cells():each() do if cell.id == 3 then total = total + 1 break end end
          end
          for _ = 1, 20000 do
            for other in world.agents():each() do total = total + 1 other:die() break end
          end
          print(total, world.count())
        end";
    let sketch =
        Sketch::new("world: { size: [200, 200] }\nrules: rules.lua\nspecies: { a: { count: 20000 } }");
    assert_eq!(sketch.species("a", "").rules(setup).open().printed(), "60000 0");
}

#[test]
fn a_loop_over_those_who_pass_a_filter_visits_those_who_passed_when_it_began() {
    let check = "local function check(group, depth)
          local expected, place, most = group:list(), 0, math.random(depth == 0 and 60 or 4)
          local function skip_the_gone()
            repeat place = place + 1 until not expected[place] or expected[place].alive and expected[place]:is('any')
          end
          for other in group:each() do
            skip_the_gone()
            assert(other == expected[place])
            local anyone, change = world.agents():random(), math.random(12)
            if change <= 4 then anyone.n = math.random(4)
            elseif change == 5 then anyone.status = anyone.status == 'sick' and 'well' or 'sick'
            elseif change == 6 and anyone ~= me then anyone:reproduce().n = 3 anyone:die()
            elseif change == 7 and world.tick > 0 then anyone:become(world.pick({ 'a', 'b', 'c' }))
            elseif change == 8 and depth == 0 then check(group, 1) end
            if place >= most then return end
          end
          skip_the_gone()
          assert(expected[place] == nil)
        end";
    let step = format!(
        "step = function(me)
          {check}
          check(me:nearby('any'):where('n', '>', 2), 0)
          check(world.agents('any'):where('status', '==', 'sick'):where('n', '==', 1), 0)
          check(world.agents('any'), 0)
        end"
    );
    let state = "state = { n = 1, status = 'well' }";
    let scenario = "world: { space: none }\nspecies: { a: { count: 300 }, b: { count: 200, script: a }, c: }";
    Sketch::new(scenario)
        .species("a", &format!("tags = {{ 'any' }}, {state}, {step}"))
        .species("c", state)
        .open()
        .run(3);
}

#[test]
fn a_loop_over_cells_that_pass_a_filter_visits_those_that_passed_when_it_began() {
    let step = "step = function()
          local group = world.cells():where('food', '>', 0.5)
          local expected, place, most = group:list(), 0, math.random(400)
          for cell in group:each() do
            place = place + 1
            assert(cell == expected[place])
            world.cells():random().food = math.random()
            if place % 20 == 5 then for _ in group:each() do break end end
            if place == most then return end
          end
          assert(place == #expected)
        end";
    let scenario = "world: { size: [20, 20] }\nlayers: { food: { initial: { uniform: [0, 1] } } }\nspecies: { a: { count: 200 } }";
    Sketch::new(scenario).species("a", step).open().run(2);
}

#[test]
fn a_loop_after_a_filter_or_a_change_of_species_that_ends_early_burns_no_pass() {
    // A pass for each would be billions of members, far more than a callback's fuel.
    let setup = "setup = function()
          for _ = 1, 30000 do
            for free in world.agents('a'):where('n', '==', 0):each() do free.n = 1 break end
            for cell in world.cells():where('food', '<', 1):each() do cell.food = 1 break end
          end
          for _ = 1, 20000 do
            for first in world.agents('a'):each() do first:become('b') break end
          end
          print(world.agents('a'):sum('n'), world.count('b'), world.cells():sum('food'))
        end";
    let scenario = "world: { size: [200, 200] }\nlayers: { food: }\nrules: rules.lua\nspecies: { a: { count: 40000 }, b: { script: a } }";
    let sketch = Sketch::new(scenario).species("a", "state = { n = 0 }").rules(setup);
    assert_eq!(sketch.open().printed(), "10000 20000 30000");
}
