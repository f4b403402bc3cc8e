//! Faults in space that other simulators have had, and the rules of moving.

use faunarium::render::Scene;
use faunarium_tests::{ask, refusal};

use crate::{assert_near, assert_says, numbers};

const PLANE: &str = "space: continuous, size: [100, 100], edges: wrap";
/// Puts an agent on every whole point, and calls the one at the corner `me`.
const FILL: &str = "local me = put(0, 0)
    for y = 0, world.size.y - 1 do for x = 0, world.size.x - 1 do if x + y > 0 then put(x, y) end end end ";

#[test]
fn a_radius_wider_than_the_world_lists_nobody_twice() {
    let three = "local me = put(1, 1) put(50, 50) put(99, 2) print(me:nearby(nil, 100):count(), #me:nearby(nil, 100):list())";
    assert_eq!(ask(PLANE, three), "2 2");
    assert_eq!(ask("size: [100, 100]", three), "2 2");
    let within = |radius| {
        format!(
            "{FILL} local all = me:nearby('dot', {radius}) print(all:count(), #all:list(), me:cells({radius}):count())"
        )
    };
    assert_eq!(ask("size: [5, 5]", &within(3)), "24 24 24");
    assert_eq!(ask("size: [2, 2]", &within(1)), "3 3 3");
}

#[test]
fn offsets_take_the_short_way_across_an_edge() {
    let code = "print(put(99, 50):offset(put(1, 50)), put(51, 51):offset(put(49, 49)))";
    assert_eq!(ask(PLANE, code), "(2, 0) (-2, -2)");
    assert_eq!(ask("size: [100, 100]", code), "(2, 0) (-2, -2)");
    assert_eq!(ask("size: [100, 100], edges: wall", code), "(-98, 0) (-2, -2)");
}

#[test]
fn width_and_height_are_not_mixed_up() {
    let code = format!(
        "{FILL} local found = {{}}
        for other in me:nearby('dot', 1):each() do found[#found + 1] = tostring(other.pos) end
        table.sort(found) print(table.concat(found, ' '))"
    );
    assert_eq!(ask("size: [10, 4], neighbors: 4", &code), "(0, 1) (0, 3) (1, 0) (9, 0)");
}

#[test]
fn wrapping_never_rounds_up_to_the_far_edge() {
    let code = "local me, other = put(0.5, 0), put(0.5, 0.01) other:nearby('dot', 0.1):count()
        me:move(vec(0, -1e-17)) print(me.y >= 0 and me.y < 1, other:nearest('dot', 0.1) == me)";
    assert_eq!(ask("space: continuous, size: [1, 1]", code), "true true");
}

#[test]
fn the_radius_is_included() {
    let code = format!("{FILL} for radius = 1, 3 do print(me:nearby('dot', radius):count()) end");
    assert_eq!(ask("space: continuous, size: [20, 20]", &code), "4; 12; 28");
    let at_their_distance = "local misses = 0
        for _ = 1, 2000 do
          local a, b = world.spawn('dot'), world.spawn('mote')
          misses = misses + 1 - a:nearby('mote', a:distance(b)):count()
          misses = misses + a:nearby('mote'):where('distance', '<', a:distance(b)):count()
          a:die() b:die()
        end print(misses)";
    assert_eq!(ask(PLANE, at_their_distance), "0");
}

#[test]
fn hexes_are_wired_as_they_are_drawn() {
    let code = format!(
        "{FILL} for radius = 1, 3 do
          local counts, symmetric = {{}}, true
          for a in world.agents():each() do
            counts[a:nearby('dot', radius):count()] = true
            for b in a:nearby('dot', radius):each() do
              symmetric = symmetric and b:nearby('dot', radius):where('id', '==', a.id):count() == 1
            end
          end
          print(counts, symmetric)
        end"
    );
    assert_eq!(
        ask("space: hex, size: [10, 10]", &code),
        "{6 = true} true; {18 = true} true; {36 = true} true"
    );

    let sketch = faunarium_tests::Sketch::new(
        "world: { space: hex, size: [10, 10], edges: wall }\nspecies: { dot: }\nrules: rules.lua",
    )
    .species("dot", "")
    .rules(
        "setup = function()
            for cell in world.cells():each() do world.spawn('dot', { at = cell }) end
            for a in world.agents():each() do for b in a:nearby('dot', 1):each() do print(a.id, b.id) end end
          end",
    );
    let mut trial = sketch.open();
    let sprites = Scene::of(&mut trial.session).sprites;
    let drawn_apart = |a: &faunarium::render::Sprite, b: &faunarium::render::Sprite| {
        (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1])
    };
    let pairs = sprites.iter().flat_map(|a| sprites.iter().map(move |b| (a, b)));
    let mut touching: Vec<_> = pairs
        .filter(|(a, b)| a.id != b.id && drawn_apart(a, b) < 1.01)
        .map(|(a, b)| format!("{} {}", a.id, b.id))
        .collect();
    let mut neighbours = trial.lines();
    touching.sort();
    neighbours.sort();
    assert_eq!(neighbours, touching);
}

#[test]
fn a_hex_torus_with_odd_rows_is_refused() {
    assert_says(
        &refusal("space: hex, size: [5, 5]", ""),
        &["needs an even number of rows, not 5", "shifted by half a cell", "scenario.yaml:1"],
    );
}

#[test]
fn moving_by_an_offset_arrives_on_every_board() {
    let code = "local misses = 0
        for _ = 1, 500 do
          local a, b = world.spawn('dot'), world.spawn('dot')
          local steps, walker = a:distance(b), world.spawn('mote', { at = a })
          a:move(a:offset(b))
          for _ = 1, steps do walker:move_towards(b) end
          misses = misses + a:distance(b) + walker:distance(b)
        end print(misses)";
    for world in ["size: [9, 6]", "size: [9, 6], neighbors: 4", "space: hex, size: [9, 6]"] {
        assert_eq!(ask(world, code), "0", "{world}");
    }
}

#[test]
fn picks_and_ties_have_no_bias() {
    for world in ["size: [9, 9]", "space: continuous, size: [9, 9]", "space: none"] {
        for pick in [
            "me:nearby('dot', 1):random()",
            "me:nearby('dot'):random()",
            "me:nearest('dot')",
            "me:nearby('dot', 1):min_by('n')",
            "me:nearby():where(always):nearest()",
        ] {
            let code = format!(
                "local me = put(4, 4) local three = {{ put(5, 4), put(3, 4), put(4, 5) }}
                local function always() return true end
                for _ = 1, 30000 do local other = {pick} other.v = other.v + vec(1, 0) end
                for _, other in ipairs(three) do print(other.v.x) end"
            );
            let counts = numbers(&ask(world, &code));
            assert_eq!(counts.len(), 3);
            counts.into_iter().for_each(|count| assert_near(count, 10_000.0, 330.0));
        }
    }
}

#[test]
fn a_wanderer_takes_each_open_neighbour_alike() {
    let code = "local me, counts = put(0, 0), {}
        for _ = 1, 30000 do me:wander() counts[me:cell().id] = (counts[me:cell().id] or 0) + 1 me:move_to(vec(0, 0)) end
        for _, count in pairs(counts) do print(count) end";
    for world in ["size: [5, 5], edges: wall", "size: [2, 2]"] {
        let counts = numbers(&ask(world, code));
        assert_eq!(counts.len(), 3);
        counts.into_iter().for_each(|count| assert_near(count, 10_000.0, 330.0));
    }
}

#[test]
fn walls_and_full_cells_stop_a_move() {
    let board = "local me = put(0, 0) put(1, 0)
        print(me:move(vec(-1, 0)), me:move(vec(1, 0)), me:move_to(vec(9, 9)), me.pos, me:move(vec(0, 1)), me.pos, put(1, 0))";
    assert_eq!(
        ask("size: [3, 3], edges: wall, capacity: 1", board),
        "false false false (0, 0) true (0, 1) nil"
    );
    assert_eq!(ask("size: [1, 2], edges: wall, capacity: 1", "put(0, 1) print(put(0, 0):wander())"), "false");
    let plane = "local me = put(5, 5) print(me:move(vec(20, 0)), me.pos, me:move(vec(-1, 0)), me.pos)";
    assert_eq!(ask("space: continuous, size: [10, 10], edges: wall", plane), "false (10, 5) true (9, 5)");
    assert_eq!(ask("space: continuous, size: [10, 10], edges: open", plane), "true (25, 5) true (24, 5)");
}

#[test]
fn the_last_empty_cells_of_a_full_grid_are_found_evenly() {
    let code = "for _ = 1, 200 * 200 - 3 do world.spawn('mote') end
        local counts = {}
        for _ = 1, 30000 do local id = world.random_vacant_cell().id counts[id] = (counts[id] or 0) + 1 end
        for _, count in pairs(counts) do print(count) end
        for _ = 1, 3 do world.spawn('mote') end
        assert(world.random_vacant_cell() == nil and world.spawn('mote') == nil)";
    let counts = numbers(&ask("size: [200, 200], capacity: 1", code));
    assert_eq!(counts.len(), 3);
    counts.into_iter().for_each(|count| assert_near(count, 10_000.0, 330.0));
}

/// Fuel counts the agents that a search looks at, so it shows a scan of everyone without a clock.
#[test]
fn nearest_with_no_radius_does_not_scan_everyone() {
    for world in [
        "size: [300, 300]",
        "space: hex, size: [300, 300]",
        PLANE,
        "space: continuous, size: [9, 9, 9], edges: open",
    ] {
        let outcome = |search: &str| {
            faunarium_tests::Sketch::new(&format!(
                "world: {{ {world} }}\nspecies: {{ dot: {{ count: 20000 }} }}\nrules: rules.lua"
            ))
            .species("dot", "state = { n = 1 }")
            .rules(&format!("setup = function() for me in world.agents():each() do assert({search}) end end"))
            .try_open(faunarium::Options::new().seed(1).limit("fuel=1000"))
            .map(drop)
        };
        outcome("me:nearest('dot') and me:nearby('dot'):where('n', '>', 0):nearest()").unwrap();
        assert_says(&outcome("me:nearby('dot'):max_by('distance')").unwrap_err(), &["did not finish"]);
    }
}
