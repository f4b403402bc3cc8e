//! Headings, obstacles, swapping places, and a capacity for each species.

use faunarium::Options;
use faunarium_tests::{Sketch, ask, refusal};

use crate::{assert_near, assert_says, numbers};

/// Asks in a world whose obstacles are these cells.
pub fn among_rocks(world: &str, rocks: &str, code: &str) -> String {
    let rocks = format!("for _, at in ipairs({{ {rocks} }}) do world.cell(vec(at[1], at[2])).food = 5 end");
    ask(&format!("{world}, obstacles: food > 4"), &format!("{rocks} {code}"))
}

#[test]
fn a_turtle_draws_a_closed_polygon() {
    let polygon = |sides: usize| {
        format!(
            "local me = put(10, 10)
            for side = 1, {sides} do assert(me:forward(3)) me:turn(2 * math.pi / {sides}) if side == 2 then print(me.x, me.y) end end
            print(me:distance(vec(10, 10)) < 1e-9)"
        )
    };
    assert_eq!(ask("size: [30, 30]", &polygon(8)), "16 13; true");
    assert_eq!(ask("size: [30, 30], neighbors: 4", &polygon(4)), "13 13; true");
    assert_eq!(ask("space: hex, size: [30, 30]", &polygon(6)), "14 13; true");
    assert_eq!(ask("space: continuous, size: [30, 30]", &polygon(4)), "13 13; true");
}

#[test]
fn a_heading_is_the_direction_of_vel_and_keeps_its_speed() {
    let code = "local me = put(1, 1)
        print(me.vel:angle()) me:face(vec(1, 9)) print(me.vel)
        me.vel = vec(3, 4) me:face(vec(0, 1)) print(me.vel, me.vel:angle() == math.pi)
        me:face(me) me:forward(-2) print(me.pos)";
    assert_eq!(ask("space: continuous, size: [10, 10]", code), "0; (0, -1); (-5, 0) true; (3, 1)");
    let climb = "local me = put(1, 1, 1) me:face(vec(4, 1, 5)) me:forward(5) print(me.pos)";
    assert_eq!(ask("space: continuous, size: [9, 9, 9], edges: wall", climb), "(4, 1, 5)");
    assert_says(&refusal("size: [4, 4]", "put(1, 1):turn(1 / 0)"), &["`turn`", "an angle in radians"]);
}

#[test]
fn a_species_own_names_hide_the_built_in_ones() {
    let sketch = Sketch::new("world: { size: [4, 4] }\nspecies: { ant: { count: 1 }, bee: { count: 1 } }\norder: species")
        .species("ant", "state = { face = 7 }, methods = { turn = function() return 8 end }, step = function(me) print(me.face, me:turn()) end")
        .species("bee", "step = function(me) me:turn(1) print(me.vel:angle()) end");
    assert_eq!(sketch.open().run(1).printed(), "7 8; 1");
}

#[test]
fn on_a_board_a_move_meets_obstacles_and_a_jump_does_not() {
    let code = "local me = put(1, 1)
        print(me:move(vec(1, 0)), me:move(vec(2, 0)), me:move(vec(1, 1)), me:move_towards(vec(5, 1), 3), me:forward(), me.pos)
        print(me:move_to(vec(2, 1)), me:move(vec(1, -1)), me:move_to(vec(2, 2)), put(2, 1), me:cell(vec(0, -1)):has_room())";
    assert_eq!(
        among_rocks("size: [6, 6], edges: wall", "{ 2, 1 }, { 1, 2 }", code),
        "false false false false false (1, 1); false true true nil false"
    );
    let edgewise = "print(put(0, 0):move(vec(0, math.sqrt(3))))";
    assert_eq!(among_rocks("space: hex, size: [6, 6], edges: wall", "{ 0, 1 }", edgewise), "false");
}

#[test]
fn in_a_continuous_world_a_move_slides_along_an_obstacle() {
    let world = "space: continuous, size: [10, 10]";
    let wall = "{ 5, 0 }, { 5, 1 }, { 5, 2 }, { 5, 3 }, { 5, 4 }";
    let code = "local me = put(4, 1) assert(not me:move(vec(3, 2))) print(me.x, me.y)
        me.vel = vec(1, 1) assert(not me:steer(vec(0, 0))) print(me.y, me.vel.x, me.vel.y)
        local other = put(0.5, 2) assert(not other:move(vec(-8, 0))) print(other.x)";
    for (found, expected) in
        numbers(&among_rocks(world, wall, code)).into_iter().zip([5.0, 3.0, 4.0, 0.0, 1.0, 6.0])
    {
        assert_near(found, expected, 1e-5);
    }
}

#[test]
fn nobody_gets_out_of_a_pen() {
    let moves = "local far = world.random_direction() * 25 * math.random() ^ 3
        local choice = math.random(8)
        if choice == 1 then me:wander()
        elseif choice == 2 then me:move(far)
        elseif choice == 3 then me:move(vec(math.random(-3, 3), math.random(-3, 3)))
        elseif choice == 4 then me:turn(math.random(8) * math.pi / 4) me:forward(4)
        elseif choice == 5 then me:move_towards(vec(math.random(0, 15), math.random(0, 15)), 30)
        elseif choice == 6 then me:move_away(world.random_place(), 3)
        elseif choice == 7 then me:navigate(world.random_place(), nil, 2)
        elseif world.space == 'continuous' then me:steer(far) end
        assert(not me.alive or me:sense('inside') == 1 and me:sense('rock') == 0, tostring(me.pos))";
    // The fence's cells touch only at their corners, but on hexes. With no way round, two edges complete the pen.
    let rules = "setup = function()
          local middle = world.params.wraps and vec(8, 8) or vec(1, 1)
          local post = world.spawn('dot', { at = middle })
          for cell in world.cells():each() do
            local x, y = cell.id % 16, math.floor(cell.id / 16)
            local steps = world.space == 'hex' and post:distance(cell) or math.abs(x - middle.x) + math.abs(y - middle.y)
            cell.inside, cell.rock = steps < 5 and 1 or 0, (steps == 5 or steps > 1 and math.random() < 0.1) and 1 or 0
          end
          for _ = 1, 150 do world.spawn('dot', { at = middle }) end
        end";
    for space in ["grid", "hex", "continuous"] {
        for edges in ["wrap", "wall", "reflect", "[absorb, reflect]"] {
            for update in ["sequential", "simultaneous"] {
                let scenario = format!(
                    "world: {{ space: {space}, size: [16, 16], edges: {edges}, obstacles: rock }}\nrules: rules.lua
params: {{ wraps: {} }}\nlayers: {{ rock: , inside: }}\nspecies: {{ dot: {{ update: {update} }} }}",
                    edges == "wrap"
                );
                let sketch = Sketch::new(&scenario)
                    .species("dot", &format!("step = function(me) {moves} end"))
                    .rules(rules);
                let mut trial = sketch.open();
                let mut places: Vec<_> =
                    trial.run(6).session.agents().map(|agent| agent.pos().map(|part| part as i32)).collect();
                places.sort_unstable();
                places.dedup();
                assert!(places.len() > 8, "{scenario}");
                trial.run(60);
            }
        }
    }
}

#[test]
fn nobody_is_placed_or_born_in_an_obstacle() {
    for space in ["grid", "hex", "continuous"] {
        let scenario = format!(
            "world: {{ space: {space}, size: [10, 10], obstacles: rock }}\nlayers: {{ rock: {{ initial: {{ chance: 0.7 }} }} }}
species: {{ dot: {{ count: 100 }}, mote: {{ script: dot, count: 100, region: {{ center: [5, 5], radius: 3 }} }} }}
events: [{{ at: 0, spawn: {{ dot: 50 }} }}]"
        );
        let sketch = Sketch::new(&scenario).species(
            "dot",
            "step = function(me)
              assert(me:sense('rock') == 0 and world.spawn('dot'):sense('rock') == 0 and world.cell(world.random_place()).rock == 0)
              local beside = me:cells():random()
              assert((me:reproduce { at = beside } == nil) == (beside.rock == 1))
              if world.space == 'continuous' then return end
              assert(me:cells(3):vacant():sum('rock') == 0 and (world.random_vacant_cell() or me:cell()).rock == 0)
            end",
        );
        assert!(sketch.open().run(1).metric("dot") > 400.0);
    }
}

#[test]
fn each_species_fills_its_own_capacity() {
    let sketch = Sketch::new(
        "world: { size: [5, 4] }\nrules: rules.lua
species: { tree: { script: dot, capacity: 1, count: 3 }, bird: { script: dot, capacity: 2, count: 3 } }",
    )
    .species("dot", "step = function(me) me:wander() me:move(world.random_step()) me:move_to(world.random_place()) me:reproduce() end")
    .rules(
        "after_tick = function()
          for cell in world.cells():each() do
            local trees, birds = cell:nearby('tree', 0):count(), cell:nearby('bird', 0):count()
            assert(trees <= 1 and birds <= 2 and cell:has_room('tree') == (trees < 1) and cell:has_room('bird') == (birds < 2))
          end
          if world.tick > 20 then assert(not world.spawn('tree')) end
        end",
    );
    let mut trial = sketch.open();
    assert_eq!((trial.run(30).metric("tree"), trial.metric("bird")), (20.0, 40.0));

    sketch.write_species("dot", "update = 'simultaneous', step = function(me) me:wander() end, interact = function(me) me:reproduce() end");
    assert_eq!(sketch.open().run(30).metric("tree"), 20.0, "and so it does when all move at once");
}

#[test]
fn agents_swap_places_on_a_full_board() {
    let code = "for _ = 1, 18 do world.spawn('dot') world.spawn('mote') end
        for _ = 1, 500 do
          local a, b = world.agents():random(), world.agents():random()
          local here, there = a.pos, b.pos
          assert(a:swap(b) and a.pos == there and b.pos == here and world.cell(here):occupant() == b)
          assert(not world.random_vacant_cell() and a:nearby(nil, 1):count() == 8)
        end
        local gone = world.agents():random() gone:die()
        print(world.random_vacant_cell() == gone:cell(), world.agents():random():swap(gone))";
    assert_eq!(ask("size: [6, 6], capacity: 1", code), "true false");

    let sketch = Sketch::new(
        "world: { size: [3, 1] }\nrules: rules.lua\nspecies: { tree: { script: dot, capacity: 1, count: 3 }, bird: { script: dot } }",
    )
    .species("dot", "")
    .rules(
        "setup = function()
          local first, last = world.cell(vec(0, 0)):occupant(), world.cell(vec(2, 0)):occupant()
          print(first:swap(last), first:swap(world.spawn('bird', { at = vec(1, 0) })))
        end",
    );
    assert_eq!(sketch.open().printed(), "true false");
}

#[test]
fn obstacles_are_saved_and_follow_their_layer_through_a_reload() {
    let scenario = |layers: &str| {
        format!(
            "world: {{ size: [12, 12], edges: [wrap, reflect], obstacles: rock }}\nspecies: {{ dot: {{ count: 40, capacity: 1 }} }}
layers: {{ {layers}rock: {{ initial: {{ chance: 0.4 }} }} }}"
        )
    };
    let sketch = Sketch::new(&scenario(""))
        .species("dot", "step = function(me) me:wander() assert(me:sense('rock') == 0) end");
    let mut trial = sketch.open();
    sketch.write("scenario.yaml", &scenario("moss: { initial: 1 }, "));
    trial.run(5).session.reload().unwrap();
    let file = sketch.root().join("run.fauna");
    trial.run(5).session.save(&file).unwrap();

    let mut resumed = faunarium::Session::open(&file, &Options::new()).unwrap();
    (0..10).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.hash(), trial.run(10).session.hash());
}

#[test]
fn mistakes_with_obstacles_and_capacities_are_explained() {
    for (world, dot, pieces) in [
        ("size: [4, 4], obstacles: rok", "", &["no layer `rok`", "`rock`", "scenario.yaml:1"][..]),
        ("size: [4, 4], obstacles: rock > high", "", &["with a number"]),
        ("size: [4, 4], obstacles: rock > 1 or rock < 0", "", &["one test"]),
        ("space: none, obstacles: rock", "", &["only for a world with a space"]),
        (
            "space: continuous, size: [10, 10], cell_size: 3, obstacles: rock",
            "",
            &["multiple of `cell_size`"],
        ),
        ("size: [4, 4], obstacles: rock", "count: 1", &["no room", "is an obstacle", "scenario.yaml:3"]),
        ("size: [4, 4], obstacles: rock", "agents: [{ at: [1, 2] }]", &["[1, 2], which is an obstacle"]),
        ("size: [4, 4]", "capacity: 0", &["1 or more", "scenario.yaml:3"]),
        ("size: [4, 4]", "capacity: 1, count: 17", &["after the first 16", "their `capacity`"]),
        ("space: continuous, size: [4, 4]", "capacity: 1", &["only for a grid or hex world"]),
    ] {
        let scenario = format!(
            "world: {{ {world} }}\nlayers: {{ rock: {{ initial: 1 }} }}\nspecies: {{ dot: {{ {dot} }} }}"
        );
        assert_says(&Sketch::new(&scenario).species("dot", "").failure(), pieces);
    }
}

#[test]
fn a_vast_move_among_obstacles_ends_quickly() {
    let code = "local me = put(1.5, 1.5) me:move(vec(1e99, 0)) print(me.alive)";
    for edges in ["wall", "open"] {
        assert_eq!(
            among_rocks(&format!("space: continuous, size: [9, 9], edges: {edges}"), "{ 4, 4 }", code),
            "true"
        );
    }
    for space in ["grid", "hex", "continuous"] {
        assert_says(
            &refusal(&format!("space: {space}, size: [8, 8], obstacles: food > 4"), code),
            &["did not finish"],
        );
    }
}
