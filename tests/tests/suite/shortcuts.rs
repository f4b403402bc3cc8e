//! Where the engine keeps an answer or takes a short cut, it agrees with a plain loop in Lua.

use faunarium::Options;
use faunarium_tests::{Sketch, ask};

#[test]
fn tallies_follow_writes_births_and_deaths_within_a_phase() {
    let step = "local all, sick, sum, heavy = world.agents('any'), 0, 0, 0
        for other in all:each() do
          sum = sum + other.n
          if other.status == 'sick' then sick = sick + 1 end
          if other.n > 2 and other.flag and other ~= me then heavy = heavy + 1 end
        end
        assert(all:where('status', '==', 'sick'):count() == sick and all:sum('n') == sum)
        assert(me:nearby('any'):where('n', '>', 2):where('flag', '==', true):count() == heavy)
        local drawn, rare = me:nearby('any'):random('n'), all:where('n', '==', 4):where('status', '==', 'sick'):random()
        assert(drawn.alive and drawn.n > 0 and drawn ~= me and (not rare or rare.n == 4 and rare.status == 'sick'))
        local change = math.random(8)
        if change == 1 then drawn.n = math.random(0, 4)
        elseif change == 2 then drawn.status = drawn.status == 'sick' and 'well' or 'sick'
        elseif change == 3 then me.flag = not me.flag
        elseif change == 4 then me:kill(drawn)
        elseif change == 5 then me:reproduce().n = 3
        elseif change == 6 then drawn.g = math.random(9) end";
    let species = format!(
        "tags = {{ 'any' }}, state = {{ n = 1, flag = true, status = 'well' }}, genes = {{ g = gene(1, {{ max = 9 }}) }},
         step = function(me) {step} end"
    );
    let sketch =
        Sketch::new("world: { space: none }\nspecies: { a: { count: 70 }, b: { count: 58, script: a } }");
    sketch.species("a", &species).open().run(6);
}

#[test]
fn a_weighted_draw_among_many_is_in_proportion() {
    // Agent i weighs i % 4, so a draw has weight w with the chance w / 6.
    let code = "for i = 1, 200 do world.spawn('a').n = i % 4 end
        local seen = { [0] = 0, 0, 0, 0 }
        for _ = 1, 60000 do local n = world.agents():random('n').n seen[n] = seen[n] + 1 end
        print(seen[0], seen[1], seen[2], seen[3])";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: }").species("a", "state = { n = 0 }");
    let printed = sketch
        .with("model/rules.lua", format!("return rules {{ setup = function() {code} end }}"))
        .open()
        .printed();
    let seen: Vec<f64> = printed.split(' ').map(|count| count.parse().unwrap()).collect();
    assert_eq!(seen[0], 0.0);
    // Four standard errors are at most 490.
    (1..4).for_each(|weight| assert!((seen[weight] - 10_000.0 * weight as f64).abs() < 490.0, "{seen:?}"));
}

#[test]
fn draws_and_sums_between_writes_burn_no_pass_each() {
    // A pass for each question would be 400 million members, far more than a callback's fuel.
    let setup = "setup = function()
          for _ = 1, 20000 do
            local drawn = world.agents():random('n')
            drawn.n = drawn.n + 1
            world.agents():sum('n')
          end
          print(world.agents():sum('n'))
        end";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: { count: 20000 } }");
    assert_eq!(sketch.species("a", "state = { n = 1 }").rules(setup).open().printed(), "40000");
}

#[test]
fn a_count_by_position_follows_moves_within_a_phase() {
    let step = "local west = 0
        for other in world.agents():each() do if other.x < 5 then west = west + 1 end end
        assert(world.agents():where('x', '<', 5):count() == west)
        local way = math.random(4)
        if way == 1 then me:wander() elseif way == 2 then me:move(vec(2, 0))
        elseif way == 3 then me:nearby():random():move_to(world.random_place()) else me:swap(me:nearby():random()) end";
    let sketch = Sketch::new("world: { size: [10, 10] }\nspecies: { a: { count: 80 } }");
    sketch.species("a", &format!("step = function(me) {step} end")).open().run(2);
}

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
fn a_simultaneous_step_sees_what_it_adds_to_its_own_list_and_others_do_not() {
    let step = "local before, other = #me.items, me:nearby():random()
        table.insert(me.items, 'x') me.items[#me.items + 1] = me.id
        assert(#me.items == before + 2 and me.items[before + 1] == 'x' and #other.items == before and #me.more == world.tick)
        local count = 0 for _ in ipairs(me.items) do count = count + 1 end
        assert(count == before + 2 and (before == 0 or me.items[before] == me.id))
        table.insert(me.more, 1)
        if world.tick % 3 == 1 then me.items[1] = 'first' elseif world.tick % 3 == 2 then me.items = me.items end";
    let sketch = Sketch::new("species: { a: { count: 300 } }")
        .species("a", &format!("update = 'simultaneous', state = {{ items = list(), more = list() }}, step = function(me) {step} end"));
    let mut trial = sketch.open_with(Options::new().threads(2));
    assert_eq!(trial.run(3).session.agent(2).unwrap().text("items").unwrap(), r#"["first",2,"x",2,"x",2]"#);
}

#[test]
fn texts_that_are_read_in_place_are_never_mixed_up() {
    let step = "for n = 1, 600 do
          local text = string.rep('é', n % 14) .. n * me.id
          me.word, me.items[1] = text, text .. '!'
          assert(me.word == text and me.word == text and me.items[1] == text .. '!' and me.items[1] == text .. '!')
        end
        me.word = '' assert(me.word == '')
        me.notes = { [2] = 'two', [-1] = false, b = me, a = 1, [string.rep('c', 40)] = vec(1, 2), [me] = 'own' }
        me.notes.a, me.notes[me] = me.notes.a + 1, 7
        local seen = {}
        for key, note in pairs(me.notes) do
          assert(me.notes[key] == note)
          table.insert(seen, note)
        end
        assert(#seen == 6 and seen[1] == false and seen[2] == 'two' and seen[3] == 2 and seen[4] == me and seen[6] == 7)";
    let species =
        format!("state = {{ word = '', items = list(), notes = map() }}, step = function(me) {step} end");
    Sketch::new("species: { a: { count: 3 } }").species("a", &species).open().run(2);
}

#[test]
fn a_loop_with_next_costs_what_pairs_does() {
    let code = "local t, count, last = {}, 0, 0
        for i = 1, 30000 do t[2 * i] = i end
        for key in next, t do assert(key > last) count, last, t[key], t[key + 2] = count + 1, key, nil, nil end
        print(count, next(t))";
    assert_eq!(ask("space: none", code), "15000 nil");
}

#[test]
fn a_random_cell_of_the_whole_world_passes_its_filter_and_can_be_any() {
    let code = "local seen, count = {}, 0
        for _ = 1, 3000 do
          local cell = world.cells():where('x', '<', 2):random()
          assert(cell.x < 2)
          count, seen[cell.id] = count + (seen[cell.id] and 0 or 1), true
        end
        print(count, world.cells():where('x', '<', 0):random(), world.cells():where('y', '>', 37):count())";
    assert_eq!(ask("size: [40, 40]", code), "80 nil 80");
}

#[test]
fn a_species_with_far_more_fields_than_another_behaves_as_it_does_among_its_like() {
    let padding: String = (0..40).map(|n| format!("pad{n} = {n}, ")).collect();
    let step = "step = function(me)
          local near = me:nearby('queen', 20)
          me.n, me.way = (me.n + near:sum('n') + me.pad39) % 7, near:sum('way') / 50 + vec(math.random(), 0)
          local other = near:where('word', '~=', me.word):where('n', '>', 1):random()
          if other then table.insert(me.items, other.word .. #other.items) me.word, me.friend = 'w' .. other.n, other end
          me.on = world.agents('queen'):where('on', '==', true):count() % 2 == 0
        end,
        interact = function(me)
          if me:chance(0.2) then me:die() elseif me:chance(0.3) then me:reproduce().n = 3 end
        end";
    for update in ["sequential", "simultaneous"] {
        let queens = |ants_fields: &str| {
            let state = format!(
                "{padding}n = 1, on = true, way = vec(1, 0), word = 'a', items = list(), friend = ref()"
            );
            let mut trial = Sketch::new(
                "world: { space: continuous, size: [100, 100] }\nspecies: { ant: { count: 9 }, queen: { count: 300 } }",
            )
            .species("ant", &format!("state = {{ {ants_fields} }}"))
            .species("queen", &format!("update = '{update}', state = {{ {state} }}, {step}"))
            .open_with(Options::new().seed(1).threads(2));
            let fields = ["n", "on", "way", "word", "items", "friend", "pad7"];
            let agents = trial.run(8).session.agents().filter(|agent| agent.species() == "queen");
            agents.map(|agent| fields.map(|name| agent.text(name))).collect::<Vec<_>>()
        };
        let apart = queens("");
        assert!(apart.len() > 100);
        assert_eq!(apart, queens(&padding));
    }
}

#[test]
fn first_steps_over_a_layer_are_those_of_any_other_filter() {
    let step = "for _, op in ipairs { '>', '<', '==' } do
          local cells = me:cells(math.random(7)):where('height', op, math.random(0, 9))
          local quick, plain = cells:first_steps():list(), cells:where('x', '>=', 0):first_steps():list()
          assert(#quick == #plain)
          for i, cell in ipairs(quick) do assert(cell == plain[i]) end
        end";
    for edges in ["wall", "wrap"] {
        let scenario = format!(
            "world: {{ size: [20, 20], edges: {edges} }}
layers: {{ height: {{ initial: {{ integer: [0, 9] }} }} }}\nspecies: {{ a: {{ count: 2000 }} }}"
        );
        Sketch::new(&scenario).species("a", &format!("step = function(me) {step} end")).open().run(1);
    }
}

#[test]
fn lookups_follow_writes_births_and_deaths_within_a_phase() {
    let step = "local all, kin, tagged, followers, sum, top = world.agents('any'), {}, 0, 0, 0, -math.huge
        for other in all:each() do
          if other.home == me.home and other ~= me then table.insert(kin, other) end
          if other.tag == me.tag and other.home == me.home then tagged = tagged + 1 end
          if other.leader == me then followers = followers + 1 end
          if other ~= me then sum, top = sum + other.n, math.max(top, other.n) end
        end
        local found = me:nearby('any'):where('home', '==', me.home)
        assert(found:count() == #kin and all:where('leader', '==', me):count() == followers)
        for i, other in ipairs(found:list()) do assert(other == kin[i]) end
        assert(all:where('tag', '==', me.tag):where('home', '==', me.home):count() == tagged)
        assert(all:where('id', '==', me.id):random() == me)
        local others, best = me:nearby('any'), me:nearby('any'):max_by('n')
        assert(others:sum('n') == sum and all:mean('n') == (sum + me.n) / all:count())
        assert(others:max('n') == top and best.n == top and best ~= me and best.alive)
        local change, other = math.random(7), others:random()
        if change == 1 then other.home = math.random(40)
        elseif change == 2 then other.tag = 't' .. math.random(30)
        elseif change == 3 then other.leader = others:random()
        elseif change == 4 then me:kill(other)
        elseif change == 5 then me:reproduce().home = math.random(40)
        else best.n, other.n = math.random(-9, 0), math.random(-9, 9) end";
    let species = format!(
        "tags = {{ 'any' }}, state = {{ home = 0, n = 0, tag = 't', leader = ref() }},
         init = function(me) me.home = math.random(40) end, step = function(me) {step} end"
    );
    for world in ["space: none", "size: [30, 30]"] {
        let scenario = format!(
            "world: {{ {world} }}\nspecies: {{ a: {{ count: 120 }}, b: {{ count: 80, script: a }} }}"
        );
        Sketch::new(&scenario).species("a", &species).open().run(6);
    }
}

#[test]
fn a_tie_for_the_most_that_is_asked_for_often_falls_to_each_alike() {
    let code = "for i = 1, 100 do world.spawn('a').n = i % 25 end
        local seen = {}
        for _ = 1, 8000 do local id = world.agents():max_by('n').id seen[id] = (seen[id] or 0) + 1 end
        print(seen[24], seen[49], seen[74], seen[99])";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: }").species("a", "state = { n = 0 }");
    let sketch = sketch.with("model/rules.lua", format!("return rules {{ setup = function() {code} end }}"));
    // Four standard errors of a quarter of 8,000.
    crate::numbers(&sketch.open().printed())
        .into_iter()
        .for_each(|count| crate::assert_near(count, 2000.0, 155.0));
}

#[test]
fn only_a_wide_species_own_fields_count_against_the_limit_on_memory() {
    let fields: String = (0..1000).map(|n| format!("f{n} = 0, ")).collect();
    let open = |ants, queens| {
        Sketch::new(&format!("species: {{ ant: {{ count: {ants} }}, queen: {{ count: {queens} }} }}"))
            .species("ant", "")
            .species("queen", &format!("state = {{ {fields} }}"))
            .try_open(Options::new().limit("memory=32"))
    };
    // A queen's fields take 8,000 bytes.
    assert!(open(20_000, 3000).is_ok());
    crate::assert_says(&open(1, 6000).err().unwrap(), &["fields have grown past 32 MiB"]);
}

#[test]
fn ranks_and_quantiles_follow_writes_births_and_deaths_within_a_phase() {
    let step = "local others, numbers, low, high = me:nearby('any'), {}, math.random(-40, 40), math.random(-40, 40)
        local above, up_to, between = 0, 0, 0
        for other in others:each() do
          table.insert(numbers, other.n)
          if other.n > me.n then above = above + 1 end
          if other.n <= low then up_to = up_to + 1 end
          if other.n >= low and other.n < high then between = between + 1 end
        end
        table.sort(numbers)
        assert(world.agents('any'):where('n', '>', me.n):count() == above and others:where('n', '<=', low):count() == up_to)
        assert(others:where('n', '>=', low):where('n', '<', high):count() == between)
        local middle = (numbers[math.floor((#numbers + 1) / 2)] + numbers[math.ceil((#numbers + 1) / 2)]) / 2
        assert(others:quantile('n', 0.5) == middle and others:quantile('n', 1) == numbers[#numbers])
        local top = others:where('n', '>=', numbers[#numbers] - math.random() / 2):random()
        assert(top.n == numbers[#numbers] and top ~= me and top.alive)
        assert(others:where('n', '>', numbers[#numbers] + math.random()):random() == nil)
        local change, other = math.random(5), others:random()
        if change == 1 then me:kill(other)
        elseif change == 2 then me:reproduce().n = math.random(-40, 40)
        elseif change == 3 then me.n = math.random(-40, 40)
        else other.n = -other.n end";
    let species = format!(
        "tags = {{ 'any' }}, state = {{ n = 0 }},
         init = function(me) me.n = math.random(-40, 40) end, step = function(me) {step} end"
    );
    let scenario = "world: { space: none }\nspecies: { a: { count: 120 }, b: { count: 80, script: a } }";
    Sketch::new(scenario).species("a", &species).open().run(6);
}

#[test]
fn questions_about_all_cells_follow_writes_within_a_phase() {
    let step = "local all, sum, known, rich, vacant = world.cells(), 0, 0, 0, 0
        for cell in all:each() do
          if cell.food then sum, known = sum + cell.food, known + 1 end
          if cell.food and cell.food > 6 then rich = rich + 1 end
          if cell.food and cell.food > 6 and not cell:occupant() then vacant = vacant + 1 end
        end
        local rich_cells = all:where('food', '>', 6)
        assert(all:sum('food') == sum and all:mean('food') == sum / known and rich_cells:count() == rich)
        assert(rich_cells:vacant():count() == vacant)
        local drawn, rare = all:random('food'), rich_cells:random()
        assert(drawn.food > 0 and (rich == 0 and rare == nil or rare.food > 6))
        me:move_to(drawn)
        local change = math.random(3)
        if change == 1 then me:take('food', 4) elseif change == 2 then me:deposit('food', 2)
        else (rare or drawn).food = math.random(0, 3) end";
    let map: String = (0..20).map(|y| format!("NA{}\n", format!(",{}", y % 6).repeat(19))).collect();
    let scenario = "world: { size: [20, 20] }\nspecies: { a: { count: 150 } }
layers: { food: { file: map.csv, header: false, row_names: false } }";
    let sketch = Sketch::new(scenario).with("model/map.csv", map);
    sketch.species("a", &format!("step = function(me) {step} end")).open().run(4);
}

#[test]
fn a_weighted_draw_among_all_cells_is_in_proportion() {
    // Columns 0 to 19 weigh their own number, of 190 in all. Those from 10 on have 145.
    let code = "local east = 0
        for _ = 1, 38000 do
          local x = world.cells():random('x').x
          assert(x > 0)
          if x >= 10 then east = east + 1 end
        end
        print(east)";
    // Four standard errors are 332.
    crate::assert_near(ask("size: [20, 20]", code).parse().unwrap(), 29_000.0, 332.0);
}

#[test]
fn a_large_map_holds_what_a_table_does_through_any_changes() {
    let step = "local is_own = math.random(2) == 1
        local plain, size, marks = {}, 0, is_own and me.marks or world.state.marks
        for key, mark in pairs(marks) do plain[key], size = mark, size + 1 end
        local function compare()
          local count, last = 0, 0
          for key, mark in pairs(marks) do
            assert(plain[key] == mark and (type(key) ~= 'number' or key > last))
            count, last = count + 1, type(key) == 'number' and key or last
          end
          assert(count == size)
        end
        local others = world.agents():list()
        for turn = 1, 6000 do
          local key = math.random(1500)
          key = key % 9 == 0 and 'k' .. key or key % 100 == 1 and others[math.random(#others)] or key
          local mark = math.random(3) > 1 and (turn % 5 == 0 and 'text' or turn) or nil
          assert(marks[key] == plain[key] and #marks == size)
          size = size + (mark and 1 or 0) - (plain[key] and 1 or 0)
          marks[key], plain[key] = mark, mark
          if turn == 2500 then compare() end
          if turn == 4000 then me.copy = marks assert(#me.copy == size) end
        end
        if is_own then me.size = size else world.state.size = size end
        if me.id == 1 and world.tick == 2 then me.marks, me.size = {}, 0 end";
    let check = "local count = 0
        for _ in pairs(holder.marks) do count = count + 1 end
        assert(count == holder.size and #holder.marks == count)";
    let rules = format!(
        "state = {{ marks = map(), size = 0 }}, after_tick = function()
           for _, holder in ipairs {{ world.state, unpack(world.agents():list()) }} do {check} end
         end"
    );
    let species =
        format!("state = {{ marks = map(), copy = map(), size = 0 }}, step = function(me) {step} end");
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: { count: 5 } }");
    sketch.species("a", &species).rules(&rules).open().run(4);
}

#[test]
fn filling_a_large_map_burns_no_pass_for_each_key() {
    // Moving half the entries for each would be 10 billion moves, far more than a callback's fuel.
    let rules = "state = { marks = map() }, setup = function()
          for i = 1, 200000 do world.state.marks[i * 7919 % 200003] = i end
          print(#world.state.marks, world.state.marks[7919])
        end";
    assert_eq!(Sketch::new("rules: rules.lua").rules(rules).open().printed(), "200000 1");
}

#[test]
fn sums_and_extremes_beyond_each_askers_own_limit_follow_every_change() {
    let step = "local sum, count, least, most = 0, 0, nil, nil
        for other in world.agents():each() do
          if other ~= me and other.n >= me.n - 3 and other.n < me.n + me.m then
            sum, count = sum + other.m, count + 1
            least, most = math.min(least or other.m, other.m), math.max(most or other.n, other.n)
          end
        end
        local peers = me:nearby():where('n', '>=', me.n - 3):where('n', '<', me.n + me.m)
        assert(peers:sum('m') == sum and peers:mean('m') == (count > 0 and sum / count or nil))
        assert(peers:min('m') == least and peers:max('n') == most)
        local best = peers:max_by('n')
        assert(best ~= me and (best and best.n) == most)
        me.n, me.m = math.random(-99, 99), math.random(20)";
    let meddle = "if best and me:chance(0.3) then best.m = 1 elseif best and me:chance(0.1) then me:kill(best) elseif me:chance(0.1) then me:reproduce() end";
    for (update, more) in [("sequential", meddle), ("simultaneous", "")] {
        let body =
            format!("update = '{update}', state = {{ n = 0, m = 1 }}, step = function(me) {step} {more} end");
        Sketch::new("species: { a: { count: 150 }, b: { count: 50, script: a } }")
            .species("a", &body)
            .open()
            .run(5);
    }
}

#[test]
fn sums_beyond_a_limit_burn_no_pass_each() {
    let setup = "setup = function()
          for dot in world.agents():each() do dot.n = dot.id end
          local total = 0
          for dot in world.agents():each() do
            local poorer = world.agents():where('n', '<', dot.n)
            total = total + poorer:sum('n') + (poorer:max('n') or 0) - (poorer:max_by('n') or { n = 0 }).n
          end
          print(total)
        end";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: { count: 20000 } }");
    // The sum of the first n - 1 triangular numbers is (n - 1) n (n + 1) / 6.
    assert_eq!(sketch.species("a", "state = { n = 1 }").rules(setup).open().printed(), "1333333330000");
}

#[test]
fn a_long_queue_holds_what_a_table_does_through_any_changes() {
    let step = "local holder = math.random(2) == 1 and me or world.state
        local queue, plain = holder.queue, {}
        local function number(item) return type(item) == 'number' and item or item and item.n end
        for i, item in ipairs(queue) do plain[i] = number(item) end
        for turn = 1, 3000 do
          local deed, at = math.random(8), math.random(#plain + 1)
          if #plain < 400 or deed == 1 then
            table.insert(queue, turn % 3 == 0 and { n = turn } or turn) table.insert(plain, turn)
          elseif deed == 2 then
            table.insert(queue, 1, turn) table.insert(plain, 1, turn)
          elseif deed == 3 then
            table.insert(queue, at, turn) table.insert(plain, at, turn)
          elseif deed == 4 then
            assert(number(table.remove(queue)) == table.remove(plain))
          elseif deed == 5 and type(queue[at] or 0) ~= 'number' then
            queue[at].n, plain[at] = -turn, -turn
          elseif deed == 5 then
            queue[at], plain[at] = -turn, -turn
          else
            assert(number(table.remove(queue, 1)) == table.remove(plain, 1))
          end
          assert(#queue == #plain and number(queue[at]) == plain[at])
        end
        local total = 0
        for i, item in ipairs(queue) do total = total + i * number(item) assert(number(item) == plain[i]) end
        holder.total = total
        if me.id == 1 then holder.queue, holder.total = { 7 }, 7 end
        if me.id == 2 then me:become(me.species == 'a' and 'b' or 'a') end";
    let check = "for _, holder in ipairs { world.state, unpack(world.agents():list()) } do
          local total = 0
          for i, item in ipairs(holder.queue) do total = total + i * (type(item) == 'number' and item or item.n) end
          assert(total == holder.total)
        end";
    let state = "state = { queue = list(), total = 0 }";
    Sketch::new("rules: rules.lua\nspecies: { a: { count: 4 }, b: { script: a } }")
        .species("a", &format!("{state}, step = function(me) {step} end"))
        .rules(&format!("{state}, after_tick = function() {check} end"))
        .open()
        .run(6);
}

#[test]
fn emptying_a_long_list_from_the_front_burns_no_pass_for_each_item() {
    // Moving the rest for each would be 20 billion moves, far more than a callback's fuel.
    let rules = "state = { queue = list() }, setup = function()
          local queue, total = world.state.queue, 0
          for i = 1, 200000 do table.insert(queue, 1, i) end
          while #queue > 1 do total = total + table.remove(queue, 1) end
          print(total, queue[1])
        end";
    assert_eq!(Sketch::new("rules: rules.lua").rules(rules).open().printed(), "20000099999 1");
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
fn the_leaders_among_agents_follow_writes_births_and_deaths_within_a_phase() {
    let step = "local numbers = {}
        for other in world.agents('any'):each() do
          if other ~= me and other.side == 'left' then table.insert(numbers, other.n) end
        end
        table.sort(numbers)
        local left = me:nearby('any'):where('side', '==', 'left')
        local best, top = left:max_by('n'), left:top(3, 'n'):list()
        assert(best ~= me and best.alive and best.side == 'left' and best.n == numbers[#numbers])
        assert(left:min('n') == numbers[1] and left:bottom(1, 'n'):list()[1].n == numbers[1])
        assert(#top == 3 and top[1] ~= top[2] and top[2] ~= top[3] and top[1] ~= top[3])
        for place, one in ipairs(top) do assert(one ~= me and one.n == numbers[#numbers + 1 - place]) end
        local nobody = left:where('n', '>', 99)
        assert(nobody:max_by('n') == nil and nobody:max('n') == nil and nobody:top(2, 'n'):count() == 0)
        local change = math.random(6)
        if change == 1 then best.n = math.random(-20, 20)
        elseif change == 2 then me.side = me.side == 'left' and 'right' or 'left'
        elseif change == 3 then me:kill(best)
        elseif change == 4 then me:reproduce().n = math.random(-20, 20) end";
    let species = format!(
        "tags = {{ 'any' }}, state = {{ n = 0, side = 'left' }}, init = function(me) me.n = math.random(-20, 20) end,
         step = function(me) {step} end"
    );
    let sketch =
        Sketch::new("world: { space: none }\nspecies: { a: { count: 127 }, b: { count: 60, script: a } }");
    sketch.species("a", &species).open().run(5);
}

#[test]
fn the_leaders_among_cells_follow_writes_within_a_phase() {
    let code = "local wrong = 0
        for cell in world.cells():each() do cell.food = math.random(0, 20) / 4 end
        for _ = 1, 400 do
          local most = -1
          for cell in world.cells():each() do
            if cell.x < 10 then most = math.max(most, cell.food) end
          end
          local west = world.cells():where('x', '<', 10)
          local best = west:max_by('food')
          if best.food ~= most or best.x >= 10 or west:max('food') ~= most then wrong = wrong + 1 end
          best.food = best.food / 2
        end
        print(wrong)";
    assert_eq!(ask("size: [20, 20]", code), "0");
}

#[test]
fn asking_for_the_leaders_burns_no_pass_each() {
    // A pass for each question would be 400 million members, far more than a callback's fuel.
    let setup = "setup = function()
          for dot in world.agents():each() do dot.n, dot.is_even = dot.id, dot.id % 2 == 0 end
          for cell in world.cells():each() do cell.food = cell.id end
          local dots, cells, tops = 0, 0, 0
          for _ = 1, 10000 do
            local dot, cell = world.agents():where('is_even', '==', true):max_by('n'), world.cells():max_by('food')
            dots, cells, tops = dots + dot.n, cells + cell.food, tops + world.agents():top(2, 'n'):count()
            dot.n, cell.food = 0, 0
          end
          print(dots, cells, tops)
        end";
    let sketch = Sketch::new(
        "world: { size: [200, 100] }\nrules: rules.lua\nlayers: { food: }\nspecies: { a: { count: 20000 } }",
    );
    // The even numbers up to 20,000, and the numbers from 10,000 to 19,999.
    let printed = sketch.species("a", "state = { n = 0, is_even = false }").rules(setup).open().printed();
    assert_eq!(printed, "100010000 149995000 20000");
}

#[test]
fn a_tie_among_the_leaders_falls_the_same_on_any_threads() {
    let species = "update = 'simultaneous', state = { n = 0, seen = 0 }, step = function(me)
        local all = world.agents()
        me.seen = all:max_by('n').id + all:top(2, 'n'):list()[2].id + all:where('n', '<', 2):max_by('n').id
        me.n = math.random(0, 2) end";
    let sketch =
        Sketch::new("world: { size: [30, 30] }\nspecies: { a: { count: 600 } }").species("a", species);
    let hash = |threads| sketch.open_with(Options::new().seed(1).threads(threads)).run(4).session.hash();
    assert_eq!(hash(1), hash(3));
}
