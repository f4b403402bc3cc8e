//! The phases of a tick, and who acts when.

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::{assert_near, assert_says};

#[test]
fn the_phases_come_in_order() {
    let sketch = Sketch::new(
        "world: { space: continuous, size: [1, 1] }\nrules: rules.lua\nevents: [{ at: 0, call: event }]
layers: { late: { rule: late, when: after_agents }, early: { rule: early } }
species: { one: { count: 1 }, all: { count: 1 } }",
    )
    .species("one", "step = function() print('sequential') end, touch = function() print('touch') end")
    .species("all", "update = 'simultaneous', step = function() print('simultaneous') end, interact = function() print('interact') end")
    .rules("setup = function() print('setup') end, before_tick = function() print('before') end, after_tick = function() print('after') end,
        functions = { event = function() print('event') end, early = function() print('early') return 0 end, late = function() print('late') return 0 end }");
    assert_eq!(
        sketch.open().run(1).printed(),
        "setup; event; before; early; simultaneous; sequential; interact; touch; late; after"
    );
}

#[test]
fn turns_follow_the_scenario_s_order() {
    let order = |order: &str| {
        Sketch::new(&format!("order: {order}\nspecies:\n  b: {{ script: a, agents: [{{ n: 1, m: 1 }}, {{ n: 4 }}] }}\n  a: {{ agents: [{{ n: 1, m: 2 }}, {{ n: 3 }}] }}"))
            .species("a", "state = { n = 0, m = 0 }, step = function(me) print(me.species .. me.n) end")
            .open()
            .run(1)
            .printed()
    };
    assert_eq!(order("[species, n]"), "b1; b4; a1; a3");
    assert_eq!(order("[-n, -m]"), "b4; a3; a1; b1");
}

#[test]
fn shuffled_turns_and_ties_give_each_an_equal_chance_to_be_first() {
    for order in ["shuffled", "-age"] {
        let sketch = Sketch::new(&format!(
            "order: {order}\nspecies: {{ a: {{ count: 2 }}, b: {{ script: a, count: 1 }} }}"
        ))
        .species("a", "step = function(me) print(me.id) end");
        let lines = sketch.open().run(3000).lines();
        for id in ["1", "2", "3"] {
            assert_near(lines.iter().step_by(3).filter(|first| *first == id).count() as f64, 1000.0, 104.0);
        }
    }
}

#[test]
fn a_simultaneous_step_sees_the_others_as_they_were_and_itself_as_it_is() {
    let sketch = Sketch::new("world: { space: continuous, size: [99, 99] }\nspecies: { a: { agents: [{ at: [0, 0], n: 1 }, { at: [4, 0], n: 10 }] } }").species(
        "a",
        "state = { n = 0, seen = list() },
        step = function(me)
          local other = me:nearest()
          me.n = me.n + other.n me.n = me.n * 2
          table.insert(me.seen, #other.seen) me:move(vec(1, 0))
          print(me.n, me.seen, me.x, me:distance(other))
        end",
    );
    let mut trial = sketch.open_with(Options::new().set("species.a.update=simultaneous"));
    assert_eq!(trial.run(1).printed(), "22 {0} 1 3; 22 {0} 5 5");
    assert_eq!(trial.run(1).printed(), "88 {0, 1} 2 3; 88 {0, 1} 6 5");
}

#[test]
fn a_simultaneous_step_may_change_only_itself() {
    let sketch = |world: &str, deed: &str| {
        Sketch::new(&format!("world: {{ {world} }}\nlayers: {{ food: }}\nspecies: {{ a: {{ count: 2 }} }}\nrules: rules.lua"))
            .rules("state = { n = 0 }")
            .species("a", &format!("update = 'simultaneous', state = {{ n = 0, all = list() }}, step = function(me) local other = me:nearest() {deed} end"))
    };
    for deed in [
        "me:kill(other)",
        "other:die()",
        "me:take('food', 1)",
        "me:reproduce()",
        "other.n = 1",
        "other:wander()",
        "other.vel = vec(1, 0)",
        "table.insert(other.all, 1)",
        "world.spawn('a')",
        "me:cell().food = 1",
        "world.state.n = 1",
        "world.stop()",
    ] {
        assert_says(
            &sketch("size: [5, 5]", deed).failure(),
            &["a simultaneous step cannot", "`interact`", "a.lua:1"],
        );
    }
    assert_eq!(sketch("size: [5, 5]", "me:wander() me:die()").open().run(1).metric("a"), 0.0);
}

#[test]
fn touch_runs_once_for_each_overlapping_pair() {
    let sketch = Sketch::new(
        "world: { space: continuous, size: [20, 20] }\norder: [id]
species:
  stone: { agents: [{ at: [0.5, 0] }, { at: [0.6, 0] }] }
  ball: { agents: [{ at: [19, 0] }, { at: [18, 0] }, { at: [10, 10] }, { at: [12, 10] }] }",
    )
    .species("stone", "body = { radius = 0.55 }")
    .species("ball", "body = { radius = 1 }, touch = function(me, other) print(me.id, other.id) end");
    let mut pairs = sketch.open().run(1).lines();
    pairs.sort();
    // Across the edge 3 overlaps stone 1 but not stone 2. Balls 5 and 6 only graze.
    assert_eq!(pairs, ["3 1", "3 4"]);
}

#[test]
fn the_dead_touch_nobody() {
    let sketch = Sketch::new("world: { space: continuous, size: [0.1, 0.1] }\nspecies: { a: { count: 5 } }")
        .species("a", "touch = function(me, other) print(me:kill(other)) end");
    assert_eq!(sketch.open().run(1).printed(), "true; true; true; true");
}
