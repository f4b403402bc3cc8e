//! On a board with no capacity, Lua begins turns, wanders and looks at a cell with no call. `--no-jit` makes the calls.

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::{COUNT_WITHIN, assert_says, runs_alike_without_jit};

const BOARDS: [&str; 6] = [
    "size: [33, 32], edges: wall",
    "size: [33, 32], edges: wrap",
    "size: [32, 33], neighbors: 4",
    "size: [2, 40], edges: wrap",
    "size: [1, 1], edges: wall",
    "size: [12, 10], space: hex",
];

/// Each has the engine keep something more from then on, and checks it against a loop over everyone.
const QUESTIONS: [&str; 8] = [
    "",
    "assert(here:count() == count_within('prey', me, 0))",
    "assert(me:nearby('prey', 1):count() == count_within('prey', me, 1))",
    "assert(me:nearby(nil, 0):count() == count_within(nil, me, 0))",
    "assert((me:nearby(nil, 0):random() ~= nil) == (count_within(nil, me, 0) > 0))",
    "local cell = world.cells():vacant():random() assert(not cell or count_within(nil, cell, 0) == 0)",
    "local other = me:nearest('hunter') assert(not other or count_within('hunter', me, me:distance(other) - 1) == 0)",
    "local sum = vec(0, 0) for other in world.agents('prey'):each() do sum = sum + other.pos end
     assert(world.agents('prey'):sum('pos') == sum)",
];

fn hunt(board: &str, question: &str) -> Sketch {
    let hunter = format!(
        "step = function(me) {COUNT_WITHIN}
          local from = me.pos
          assert(me:wander() == (me:distance(from) == 1))
          local here = me:nearby('prey', 0)
          local prey = here:random()
          if me.id % 4 == 0 then assert((prey ~= nil) == (count_within('prey', me, 0) > 0)) end
          if prey then assert(prey.pos == me.pos and prey.species == 'prey' and prey.alive) end
          if prey and me:chance(0.1) then me:kill(prey) end
          if world.tick > 10 and me.id % 3 == 0 then {question} end
          if me:chance(0.02) then me:become('prey') end
        end"
    );
    let prey = "step = function(me)
          me:wander()
          if world.count('prey') < 10 * world.tick and me:chance(0.3) then me:reproduce():wander() end
          if me:chance(0.01) then me:die() assert(not me:wander()) end
        end";
    Sketch::new(&format!(
        "seed: 1\nworld: {{ {board} }}\nspecies: {{ hunter: {{ count: 60 }}, prey: {{ count: 50 }} }}"
    ))
    .species("hunter", &hunter)
    .species("prey", prey)
}

#[test]
fn a_hunt_runs_as_it_does_with_every_call_made_whatever_else_is_asked() {
    for board in BOARDS {
        for question in QUESTIONS {
            assert!(runs_alike_without_jit(&hunt(board, question), 30), "{board}: {question}");
        }
    }
}

#[test]
fn a_group_of_a_cell_keeps_its_cell_and_follows_who_comes_and_goes() {
    let step = "local cell, here = me:cell(), me:nearby('a', 0)
        local others = cell:nearby('a', 0):count() - 1
        assert((here:random() ~= nil) == (others > 0) and here:random() ~= me and here:count() == others)
        me:wander()
        local child, there = world.spawn('a', { at = cell }), me:nearby('a', 0)
        assert(here:random().pos == cell.pos and (others > 0 or here:random() == child))
        assert(here:where('id', '==', child.id):count() == 1 and here:count() == others + 1)
        assert(there:including_self():count() == me:cell():nearby('a', 0):count() and there:random() ~= child)
        child:die()
        assert((here:random() ~= nil) == (others > 0))
        if me:chance(0.02) and me:move_to(cell) then
          me:die()
          assert(here:count() == others)
        end";
    Sketch::new("world: { size: [32, 32] }\nspecies: { a: { count: 600 } }")
        .species("a", &format!("step = function(me) {step} end"))
        .open()
        .run(20);
}

#[test]
fn an_error_names_the_agent_whose_turn_it_is() {
    let sketch = Sketch::new("species: { a: { count: 500 } }")
        .species("a", "step = function(me) if me.id == 123 then error('stop') end end");
    assert_says(&sketch.failure(), &["a #123 at tick 0"]);
}

#[test]
fn each_turn_has_all_of_its_fuel_and_the_dead_have_none() {
    let step = "for _ = 1, 600 do me.n = me.n + 1 end
        if me.victim and me.victim.alive then me:kill(me.victim) end
        world.state.turns = world.state.turns + 1";
    let sketch = Sketch::new("world: { space: none }\nrules: rules.lua\nspecies: { a: { count: 400 } }")
        .rules("state = { turns = 0 }, after_tick = function() print(world.state.turns, world.count()) end")
        .species(
            "a",
            &format!(
                "state = {{ n = 0, victim = ref() }},
                init = function(me) me.victim = world.agents():where('id', '==', me.id + me.id % 2 * 2 - 1):random() end,
                step = function(me) {step} end"
            ),
        );
    // Of each pair, the first to act kills the other.
    let mut trial = sketch.open_with(Options::new().limit("fuel=1000"));
    assert_eq!(trial.run(2).printed(), "200 200; 400 200");
    assert_eq!(trial.session.agent_steps(), 400);
}

/// So many are so far off that the search uses a tree of boxes, which must hear of their moves.
#[test]
fn the_nearest_of_a_far_crowd_is_found_while_it_wanders() {
    let stray = "init = function(me) me:move_to(vec(me.id % 20, math.floor(me.id / 20) % 20)) end,
        step = function(me) for _ = 1, 5 do me:wander() end end";
    let seeker = "step = function(me)
          local least = math.huge
          for other in world.agents('stray'):each() do least = math.min(least, me:distance(other)) end
          assert(me:distance(me:nearest('stray')) == least)
        end";
    let scenario = "seed: 1
world: { size: [160, 160], edges: wall }
species: { seeker: { count: 200 }, stray: { count: 2000 } }";
    Sketch::new(scenario).species("stray", stray).species("seeker", seeker).open().run(3);
}

#[test]
fn counting_a_crowded_cell_burns_the_same_fuel_with_no_call() {
    let step = "local here = me:nearby('a', 0) for _ = 1, 1e9 do assert(here:count() == 49) print() end";
    let sketch = Sketch::new("world: { size: [1, 1] }\nspecies: { a: { count: 50 } }")
        .species("a", &format!("step = function(me) {step} end"));
    let [quick, plain] = [true, false].map(|jit| {
        let mut trial = sketch.open_with(Options::new().jit(jit).limit("fuel=1000000"));
        assert_says(&trial.session.step().unwrap_err(), &["did not finish"]);
        trial.lines().len()
    });
    assert!(quick == plain && plain > 500, "{quick} and {plain}");
}
