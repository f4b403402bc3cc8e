//! Where the engine takes a short cut to a search, a step or an order, it agrees with the plain way.

use faunarium::Options;
use faunarium_tests::{Sketch, ask};

#[test]
fn the_nearest_from_afar_is_the_nearest_as_the_crowd_moves_and_changes() {
    let step = "local found, least = me:nearest('b'), math.huge
        for other in world.agents('b'):each() do least = math.min(least, me:distance(other)) end
        assert(me:distance(found) == least)
        me.found = found
        if me:chance(0.1) then found:move_towards(me, 3) elseif me:chance(0.05) then found:reproduce() elseif me:chance(0.05) then found:die() end";
    for world in [
        "space: continuous",
        "space: continuous, edges: wall",
        "space: grid",
        "neighbors: 4",
        "space: hex",
        "space: hex, edges: wall",
    ] {
        let sketch = Sketch::new(&format!(
            "world: {{ size: [300, 300], {world} }}
species: {{ a: {{ count: 300 }}, b: {{ count: 150, region: {{ from: [2, 2], to: [14, 14] }} }} }}"
        ));
        let sketch = sketch
            .species("b", "")
            .species("a", &format!("state = {{ found = ref() }}, step = function(me) {step} end"));
        sketch.open().run(2);
    }
}

#[test]
fn a_tie_from_afar_falls_the_same_on_any_threads_and_to_anyone() {
    let sketch = Sketch::new(
        "world: { size: [400, 400], edges: wall }
species: { a: { count: 2000, region: { from: [300, 0], to: [399, 9] } }, b: { count: 100, region: { from: [0, 0], to: [0, 9] } } }",
    );
    let step = "update = 'simultaneous', state = { found = 0 }, step = function(me) me.found = me:nearest('b').id end";
    let sketch = sketch.species("b", "").species("a", step);
    let [one, three] = [1, 3].map(|threads| {
        let mut trial = sketch.open_with(Options::new().seed(1).threads(threads));
        trial.run(1);
        trial.session
    });
    assert_eq!(one.hash(), three.hash());
    let found = one.agents().filter_map(|agent| agent.number("found")).map(|id| id as u64);
    assert_eq!(found.collect::<std::collections::BTreeSet<_>>().len(), 100);
}

#[test]
fn each_of_many_who_tie_from_afar_has_the_same_chance() {
    // Those on the line x = 9 are nearest, and 40 of them pass. With many behind them, blind tries mostly fail.
    for behind in [0, 400, 20_000] {
        let setup = format!(
            "setup = function()
              for n = 1, 60 do world.spawn('b', {{ at = vec(9, n % 3) }}).n = n end
              for n = 1, {behind} do world.spawn('b', {{ at = vec(n % 9, n % 10) }}).n = 1 end
              for other in world.agents('b'):where('n', '>', 50):each() do
                if other.n > 55 then other:die() else other:become('c') end
              end
              local asker, drawn, squares = world.spawn('a', {{ at = vec(99, 0) }}), {{}}, 0
              for _ = 1, 4000 do
                local found = asker:nearby('b'):where('n', '<=', 40):nearest()
                assert(found.x == 9 and found.n <= 40)
                drawn[found.n] = (drawn[found.n] or 0) + 1
                assert(asker:nearest('b').n <= 50)
              end
              for n = 1, 40 do squares = squares + (drawn[n] - 100) ^ 2 / 100 end
              print(squares)
            end"
        );
        let scenario = "world: { size: [100, 10], edges: wall }\nrules: rules.lua\nspecies: { a: {}, b: {}, c: { script: b } }";
        let sketch = Sketch::new(scenario).species("a", "").species("b", "state = { n = 0 }").rules(&setup);
        let chi_squared: f64 = sketch.open().printed().parse().unwrap();
        // With 39 degrees of freedom, it is over 72 once in a thousand.
        assert!(chi_squared < 72.0, "{chi_squared} with {behind} behind");
    }
}

#[test]
fn a_crowd_that_ties_from_afar_burns_no_pass_for_each_asker() {
    // A pass for each question would be 400 million members, far more than a callback's fuel.
    let setup = "setup = function()
          local total = 0
          for asker in world.agents('a'):each() do total = total + asker:nearest('b').x end
          print(total)
        end";
    let scenario = "world: { size: [100, 10], edges: wall }\nrules: rules.lua
species: { a: { count: 20000, region: { from: [90, 0], to: [99, 9] } }, b: { count: 20000, region: { from: [1, 0], to: [1, 9] } } }";
    assert_eq!(
        Sketch::new(scenario).species("a", "").species("b", "").rules(setup).open().printed(),
        "20000"
    );
}

#[test]
fn first_steps_over_a_layer_are_those_of_any_other_filter() {
    let step = "for _, op in ipairs { '>', '<', '==', '>=', '<=', '~=' } do
          local cells = me:cells(math.random(0, 13)):where('height', op, math.random(0, 9))
          local quick, plain = cells:first_steps():list(), cells:where('x', '>=', 0):first_steps():list()
          assert(#quick == #plain)
          for i, cell in ipairs(quick) do assert(cell == plain[i]) end
        end";
    // With the more heights, few cells are equal, and those may lie anywhere in sight.
    for (edges, highest) in [("wall", 9), ("wrap", 9), ("wall", 200), ("wrap", 200)] {
        let scenario = format!(
            "world: {{ size: [30, 27], edges: {edges} }}
layers: {{ height: {{ initial: {{ integer: [0, {highest}] }} }} }}\nspecies: {{ a: {{ count: 2000 }} }}"
        );
        Sketch::new(&scenario).species("a", &format!("step = function(me) {step} end")).open().run(1);
    }
}

#[test]
fn a_filter_by_distance_finds_what_a_loop_does_without_a_pass_over_everyone() {
    let compare = "for _, reach in ipairs { -1, 0, 1, 2, 2.5, 1000 } do
          local within, nearer = 0, 0
          for other in me:nearby():each() do
            within = within + (me:distance(other) <= reach and 1 or 0)
            nearer = nearer + (me:distance(other) < reach and 1 or 0)
          end
          local all = me:nearby()
          assert(all:where('distance', '<=', reach):count() == within)
          assert(all:where('distance', '<', reach):count() == nearer)
          assert(all:where('distance', '==', reach):count() == within - nearer)
          assert(all:where('distance', '>', reach):count() == all:count() - within)
        end";
    for space in ["grid", "grid, neighbors: 4", "hex", "continuous"] {
        let scenario = |side, count| {
            format!(
                "world: {{ size: [{side}, {side}], space: {space} }}\nspecies: {{ a: {{ count: {count} }} }}"
            )
        };
        Sketch::new(&scenario(12, 90))
            .species("a", &format!("step = function(me) {compare} end"))
            .open()
            .run(1);

        // A pass for each would be 200 million steps.
        let ask = "step = function(me)
            for _ = 1, me.id == 1 and 10000 or 0 do me:move(vec(1, 0)) me:nearby():where('distance', '<', 2):count() end
          end";
        Sketch::new(&scenario(200, 20_000)).species("a", ask).open().run(1);
    }
}

#[test]
fn a_loop_with_each_gives_cells_and_whatever_a_scripts_own_object_gives() {
    let code = "local readers = {}
        for cell in world.cells():each() do table.insert(readers, function() return cell.id end) end
        local own = { each = function() return ipairs({ 'a', 'b' }) end }
        local seen = {}
        for index in own:each() do table.insert(seen, index) end
        for cell, more in world.cells():each() do assert(cell.id >= 0 and more == nil) end
        print(#readers, readers[1](), readers[400](), table.concat(seen))";
    assert_eq!(ask("space: grid, size: [20, 20]", code), "400 0 399 12");
}

#[test]
fn neighbours_on_a_board_of_single_cells_are_those_in_reach_through_moves_swaps_and_deaths() {
    let step = "local radius, near, best = math.random(2), {}, -1
        for other in world.agents('a'):each() do
          if other ~= me and me:distance(other) <= radius then near[other], best = true, math.max(best, other.n) end
        end
        local group = me:nearby('a', radius)
        local drawn, top = group:random(), group:max_by('n')
        assert(best < 0 and not drawn and not top or near[drawn] and near[top] and top.n == best)
        for other in group:each() do assert(near[other]) near[other] = nil end
        assert(next(near) == nil)
        me.n = math.random(3)
        local change = math.random(8)
        if change == 1 and drawn then me:kill(drawn)
        elseif change == 2 then me:reproduce()
        elseif change <= 5 and drawn then me:swap(drawn)
        else me:wander() end";
    for world in ["space: grid", "space: grid, neighbors: 4, edges: wall", "space: hex"] {
        let scenario =
            format!("world: {{ {world}, size: [14, 14], capacity: 1 }}\nspecies: {{ a: {{ count: 110 }} }}");
        let species = format!("state = {{ n = 0 }}, step = function(me) {step} end");
        Sketch::new(&scenario).species("a", &species).open().run(8);
    }
}

#[test]
fn a_step_towards_a_cell_of_a_grid_follows_the_signs_of_the_way_there() {
    let code = |along_one_axis: bool| {
        format!(
            "local function sign(part) return part > 0 and 1 or part < 0 and -1 or 0 end
            local me, wrong = put(1, 5), 0
            for cell in world.cells():each() do
              local way = me:offset(cell)
              local x, y = sign(way.x), sign(way.y)
              if {along_one_axis} then
                if math.abs(way.x) >= math.abs(way.y) then y = 0 else x = 0 end
              end
              if me:direction(cell) ~= vec(x, y) or me:direction(cell.pos + vec(0.2, 0)) ~= vec(x, y) then
                wrong = wrong + 1
              end
            end
            print(wrong)"
        )
    };
    for edges in ["wrap", "wall"] {
        for neighbors in [4, 8] {
            let world = format!("space: grid, size: [9, 8], edges: {edges}, neighbors: {neighbors}");
            assert_eq!(ask(&world, &code(neighbors == 4)), "0", "{world}");
        }
    }
}

#[test]
fn turns_are_sorted_alike_by_whole_numbers_and_by_fractions() {
    let order = |scale: f64| {
        let species = format!(
            "state = {{ rank = 0 }}, init = function(me) me.rank = math.random(-9, 9) * {scale} end,
             step = function(me) print(me.rank / {scale}, me.id) end"
        );
        Sketch::new("order: [-rank]\nspecies: { a: { count: 200 } }")
            .species("a", &species)
            .open()
            .run(1)
            .lines()
    };
    let ranks: Vec<i32> =
        order(1.0).iter().map(|line| line.split(' ').next().unwrap().parse().unwrap()).collect();
    assert!(ranks.len() == 200 && ranks.is_sorted_by(|a, b| a >= b));
    assert_eq!(order(1.0), order(0.25));
}

#[test]
fn a_small_group_on_a_board_answers_as_a_search_does_and_by_the_same_draws() {
    // A filter by distance needs the way to each member, which only a search finds.
    let step = |narrowing: &str| {
        format!(
            "local radius, kind = math.random(0, 3), ({{ 'a', 'b', 'any' }})[math.random(3)]
            local function note(value) me.notes = (me.notes * 31 + (type(value) == 'number' and value or value and value.id or 7)) % 1000003 end
            local function ask(group, field)
              group = group{narrowing}
              note(group:count()) note(group:random()) note(group:sum(field)) note(group:max_by(field)) note(group:min_by(field))
              for member in group:each() do note(member) end
            end
            local agents, cells = me:nearby(kind, radius), me:cells(radius)
            ask(agents, 'n') ask(agents:where('n', '>', 1), 'n') ask(agents:where('word', '~=', 'one'):where('n', '<', 3), 'n')
            ask(agents:shuffled(), 'n') ask(cells, 'food') ask(cells:vacant(), 'food') ask(cells:where('food', '<', 2), 'food')
            note(me:cell():occupant(kind))
            me.n, me.word, me:cell().food = math.random(3), math.random(2) == 1 and 'one' or 'other', math.random(3)
            if me:chance(0.05) then me:die() elseif me:chance(0.05) then me:reproduce() else me:wander() end"
        )
    };
    for world in [
        "size: [9, 8]",
        "size: [4, 3], edges: wall",
        "size: [2, 30]",
        "size: [14, 12], capacity: 1",
        "size: [14, 12], capacity: 1, neighbors: 4, edges: wall",
        "size: [14, 12], capacity: 2, space: hex",
        "size: [14, 12], capacity: 1, space: hex, edges: wall",
    ] {
        let notes = |narrowing| {
            let scenario = format!(
                "world: {{ {world} }}\nlayers: {{ food: }}\nspecies: {{ a: {{ count: 60 }}, b: {{ count: 40, script: a }} }}"
            );
            let species = format!(
                "tags = {{ 'any' }}, state = {{ n = 1, word = 'one', notes = 0 }}, step = function(me) {} end",
                step(narrowing)
            );
            Sketch::new(&scenario).species("a", &species).open().run(6).numbers("notes")
        };
        assert_eq!(notes(""), notes(":where('distance', '>=', 0)"), "{world}");
    }
}

#[test]
fn the_nearest_from_afar_is_none_who_has_left_the_species() {
    let step = "local found, least = me:nearest('b'), math.huge
        for other in world.agents('b'):each() do least = math.min(least, me:distance(other)) end
        assert(found.species == 'b' and me:distance(found) == least)
        if me:chance(0.3) then found:become('c') end
        local former = world.agents('c'):random()
        if former and me:chance(0.2) then former:move_towards(me, 9) former:become('b') end";
    Sketch::new(
        "world: { size: [300, 300] }
species: { a: { count: 300 }, b: { count: 200, region: { from: [2, 2], to: [14, 14] } }, c: { script: b } }",
    )
    .species("b", "")
    .species("a", &format!("step = function(me) {step} end"))
    .open()
    .run(2);
}

#[test]
fn a_step_on_a_crowded_grid_is_blocked_just_where_the_cell_is_taken() {
    let step = "for _ = 1, 20 do
          local step = ({ vec(0, 0), vec(1, 0), vec(-1, 1), vec(0, -9), vec(10, 0), vec(0.6, 0), vec(2 ^ 32 + 1, 0) })[math.random(7)]
          local cell = me:cell(step)
          local is_free = cell ~= nil and (cell:occupant() or me) == me
          assert(me:move(step) == is_free and (not is_free or me:cell() == cell))
        end";
    for edges in ["wrap", "wall"] {
        let scenario = format!(
            "world: {{ size: [10, 9], capacity: 1, edges: {edges} }}\nspecies: {{ a: {{ count: 60 }} }}"
        );
        Sketch::new(&scenario).species("a", &format!("step = function(me) {step} end")).open().run(3);
    }
}

#[test]
fn those_in_a_narrow_band_are_those_of_a_loop_and_in_its_order() {
    let body = "tags = { 'any' }, state = { u = 0, v = 0 },
        init = function(me) me.u, me.v = math.random(300), math.random() end,
        step = function(me)
          if me.id % 10 ~= 0 then return end
          local all, width = me.id % 20 == 0 and me:nearby('any') or world.agents('any'), me.id % 170 == 0 and 200 or 2
          local band = all:where('v', '<', 0.9):where('u', '>=', me.u - width):where('u', '<', me.u + width)
          local quick, count = band:list(), 0
          for other in all:each() do
            if other.v < 0.9 and other.u >= me.u - width and other.u < me.u + width then
              count = count + 1
              assert(quick[count] == other)
            end
          end
          assert(#quick == count)
          if quick[3] then quick[1].u, quick[2].v = me.u + 1, 0.95 end
          if quick[3] and me:chance(0.2) then quick[3]:die() end
          if me:chance(0.2) then world.spawn(me.species, { u = me.u - 1 }) end
          if me:chance(0.2) then me:become('b') end
        end";
    for space in ["none", "grid, size: [50, 50]", "continuous, size: [50, 50]"] {
        let scenario =
            format!("world: {{ space: {space} }}\nspecies: {{ a: {{ count: 1500 }}, b: {{ count: 500 }} }}");
        Sketch::new(&scenario).species("a", body).species("b", body).open().run(2);
    }
}

#[test]
fn a_loop_over_a_narrow_band_takes_no_pass_over_everyone() {
    let setup = "setup = function()
          local found = 0
          for id = 1, 20000 do
            for _ in world.agents():where('id', '>', id - 2):where('id', '<', id + 2):each() do found = found + 1 end
          end
          print(found)
        end";
    let sketch =
        Sketch::new("rules: rules.lua\nspecies: { a: { count: 20000 } }").species("a", "").rules(setup);
    assert_eq!(sketch.open().printed(), "59998");
}
