//! On a grid where a cell holds only one, Lua moves agents with no call. `--no-jit` makes the calls.

use faunarium_tests::Sketch;

use crate::{COUNT_WITHIN, runs_alike_without_jit};

const BOARDS: [&str; 4] = [
    "size: [31, 24], edges: wall",
    "size: [31, 24], edges: wrap",
    "size: [24, 31], neighbors: 4",
    "size: [2, 300], edges: wrap",
];

/// Each has the engine keep something more from then on, and checks it against a loop over everyone.
const QUESTIONS: [&str; 9] = [
    "",
    "assert(me:cell():occupant('hunter') == me)",
    "assert(me:nearby('prey', 3):count() == count_within('prey', me, 3))",
    "assert(#me:nearby('hunter', me.id % 8):list() == me:nearby('hunter', me.id % 8):count())",
    "assert(#me:nearby(nil, 1):list() == count_within(nil, me, 1))",
    "assert(world.cells():vacant():count() == world.cells():count() - world.count())
     assert(count_within(nil, world.cells():vacant():random(), 0) == 0)",
    "local other = me:nearest('hunter', 4)
     assert(count_within('hunter', me, other and me:distance(other) - 1 or 4) == 0)
     assert(not other or other ~= me and me:distance(other) <= 4)",
    "local other = me:nearest('prey') assert(count_within('prey', me, me:distance(other) - 1) == 0)",
    "local sum = vec(0, 0) for other in world.agents('prey'):each() do sum = sum + other.pos end
     assert(world.agents('prey'):sum('pos') == sum)",
];

fn hunt(board: &str, question: &str) -> Sketch {
    let moves = "local step = me:chance(0.8) and world.random_step() or vec(math.random(-3, 3), math.random(-4, 4) / 2)
        local from, has_moved = me.pos, me:move(step)
        assert(has_moved or me.pos == from)
        if me.id % 8 == 0 then assert(count_within(nil, me, 0) == 0 and not me:cell():has_room()) end";
    let hunter = format!(
        "step = function(me) {COUNT_WITHIN} {moves}
          if world.tick > 10 and me.id % 3 == 0 then {question} end
          if me:chance(0.01) then me:become('prey') end
        end"
    );
    let prey = format!(
        "step = function(me) {COUNT_WITHIN} {moves}
          if world.count('prey') < 200 and me:chance(0.1) then
            local child = me:reproduce()
            if child then child:move(step) end
          end
          if me:chance(0.01) then me:die() assert(not me:move(step)) end
        end"
    );
    Sketch::new(&format!(
        "seed: 1\nworld: {{ {board}, capacity: 1 }}\nspecies: {{ hunter: {{ count: 30 }}, prey: {{ count: 100 }} }}"
    ))
    .species("hunter", &hunter)
    .species("prey", &prey)
}

#[test]
fn a_hunt_runs_as_it_does_with_every_call_made_whatever_else_is_asked() {
    for board in BOARDS {
        for question in QUESTIONS {
            assert!(runs_alike_without_jit(&hunt(board, question), 30), "{board}: {question}");
        }
    }
}

/// The first search builds no counts, and a later one goes by them.
#[test]
fn the_rare_are_listed_in_the_same_order_once_they_have_been_counted() {
    let setup = "setup = function()
          local function ids()
            local all = {}
            for cell in world.cells():each() do
              for radius = 3, 8 do
                for other in cell:nearby('rare', radius):each() do all[#all + 1] = other.id end
                all[#all + 1] = cell:nearby('rare', radius):where('distance', '<', 3):sum('id')
              end
            end
            return table.concat(all, ' ')
          end
          local before = ids()
          world.cell(vec(9, 9)):nearby('rare', 3):count()
          assert(#before > 10000 and ids() == before)
        end";
    // Those who are fewer than the cells in reach are listed by id.
    for (edges, rare) in [("wall", 300), ("wrap", 300), ("wall", 90), ("wrap", 90)] {
        let scenario = format!(
            "world: {{ size: [60, 50], edges: {edges}, capacity: 1 }}\nrules: rules.lua
species: {{ rare: {{ count: {rare} }}, common: {{ count: 900 }} }}"
        );
        Sketch::new(&scenario).species("rare", "").species("common", "").rules(setup).open();
    }
}

#[test]
fn a_distance_to_an_agent_or_a_cell_is_that_to_its_place() {
    let step = "step = function(me)
          for other in me:nearby():each() do
            assert(me:distance(other) == me:distance(other.pos) and me:distance(other:cell()) == me:distance(other.pos))
          end
        end";
    for board in
        BOARDS.iter().chain(&["size: [8, 9], edges: [wrap, wall]", "size: [9, 8], edges: wrap, neighbors: 4"])
    {
        let scenario = format!("world: {{ {board} }}\nspecies: {{ a: {{ count: 60 }} }}");
        Sketch::new(&scenario).species("a", step).open().run(1);
    }
}
