//! An answer about everyone that the engine keeps up, or finds by a few tries, agrees with a plain loop in Lua.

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
fn a_draw_among_those_who_share_one_of_many_values_falls_to_each_but_the_asker_alike() {
    // Each value is held by four, 500 ids apart.
    let code = "local all, seen = {}, { 0, 0, 0 }
        for id = 1, 2000 do all[id] = put(0, 0) all[id].n = id % 500 end
        local lone = put(0, 0) lone.n = -1
        for round = 0, 11999 do
          local me = all[round % 2000 + 1]
          local apart = (me:nearby():where('n', '==', me.n):random().id - me.id) % 2000 / 500
          seen[apart] = seen[apart] + 1
        end
        assert(not lone:nearby():where('n', '==', -1):random() and not lone:nearby():where('n', '==', -2):random())
        print(seen[1], seen[2], seen[3])";
    // Four standard errors are 207.
    let printed = ask("space: none", code);
    assert!(printed.split(' ').all(|count| count.parse::<u32>().unwrap().abs_diff(4000) < 207), "{printed}");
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

#[test]
fn every_kept_answer_follows_changes_of_species_within_a_phase() {
    let step = "for _, kind in ipairs { 'a', 'b', 'any' } do
          local members, sum, same, richer, most = {}, 0, 0, 0, -1
          for other in world.agents(kind):each() do
            if other ~= me then
              members[other], sum, most = true, sum + other.n, math.max(most, other.n)
              same, richer = same + (other.n == me.n and 1 or 0), richer + (other.n > me.n and other.m or 0)
            end
          end
          local others = me:nearby(kind)
          assert(others:sum('n') == sum and others:max('n') == most and others:max_by('n').n == most)
          assert(others:where('n', '==', me.n):count() == same and others:where('n', '>', me.n):sum('m') == richer)
          assert(members[others:random()] and members[others:random('m')] and members[others:max_by('m')])
          assert(members[others:where('n', '==', most):random()] and others:quantile('n', 1) == most)
        end
        local other, change = me:nearby():random(), math.random(8)
        if change <= 4 then other:become(({ 'a', 'b', 'c' })[math.random(3)])
        elseif change == 5 then other.n = math.random(0, 40)
        elseif change == 6 then me:kill(other)
        elseif change == 7 then me:reproduce():become(math.random(2) == 1 and 'a' or 'b') end";
    let species = |more: &str| {
        format!(
            "{more} init = function(me) me.n, me.m = math.random(0, 40), math.random(9) end, step = function(me) {step} end"
        )
    };
    // The third keeps its fields in other places, and is of neither kind.
    Sketch::new("world: { space: none }\nspecies: { a: { count: 150 }, b: { count: 150, script: a }, c: { count: 150 } }")
        .species("a", &species("tags = { 'any' }, state = { n = 0, m = 1 },"))
        .species("c", &species("state = { extra = 99, m = 1, more = 99, n = 0 },"))
        .open()
        .run(4);
}

#[test]
fn a_draw_after_changes_of_species_falls_to_each_member_alike() {
    // Of 300 who start as `a`, the first 200 leave and the first 100 come back. So half of its 200 have come back.
    let setup = "setup = function()
          local all = world.agents('a'):list()
          for _, species in ipairs { 'b', 'a' } do
            for i = 1, species == 'b' and 200 or 100 do all[i]:become(species) world.agents('a'):random('n') end
          end
          local plain, weighted = 0, 0
          for _ = 1, 40000 do
            plain = plain + (world.agents('a'):random().id <= 100 and 1 or 0)
            weighted = weighted + (world.agents('a'):random('n').id <= 100 and 1 or 0)
          end
          print(plain, weighted)
        end";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: { count: 300 }, b: { script: a } }");
    let printed = sketch.species("a", "state = { n = 1 }").rules(setup).open().printed();
    // Four standard errors are 400.
    assert!(
        printed.split(' ').all(|count| count.parse::<u32>().unwrap().abs_diff(20_000) < 400),
        "{printed}"
    );
}

#[test]
fn questions_between_changes_of_species_burn_no_pass_each() {
    // A pass for each question would be a billion members, far more than a callback's fuel.
    let setup = "setup = function()
          local total = 0
          for _ = 1, 30000 do
            world.agents('well'):random():become('sick')
            total = total + world.agents('sick'):where('n', '>', 0):count() + world.agents('well'):max('n')
          end
          print(total, world.count('well'))
        end";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { well: { count: 40000 }, sick: { script: well } }");
    // The numbers up to 30,000, and 1 for each.
    assert_eq!(sketch.species("well", "state = { n = 1 }").rules(setup).open().printed(), "450045000 10000");
}

#[test]
fn a_pick_with_a_filter_function_runs_it_on_few_and_falls_to_each_who_passes_alike() {
    let code = "for n = 1, 1000 do put(0, 0).n = n end
        local runs, low = 0, 0
        local even = world.agents():where('n', '>', 200):where(function(dot) runs = runs + 1 return dot.n % 2 == 0 end)
        for _ = 1, 10000 do
          local dot = even:random()
          assert(dot.n > 200 and dot.n % 2 == 0 and even:any())
          low = low + (dot.n <= 400 and 1 or 0)
        end
        local function only(n) return world.agents():where(function(dot) return dot.n == n end) end
        print(runs < 50000, math.abs(low - 2500) < 175, only(7):random().n, only(7):any(), only(0):random(), only(0):any())";
    // Half pass, so each question takes two tries. Four standard errors of the 2,500 are 175.
    assert_eq!(ask("space: none", code), "true true 7 true nil false");
}

#[test]
fn a_filter_that_draws_gives_each_member_one_chance() {
    let code = "for _ = 1, 100 do put(0, 0) end
        local lucky, picks, anies = world.agents():where(function() return math.random() < 0.01 end), 0, 0
        for _ = 1, 20000 do picks, anies = picks + (lucky:random() and 1 or 0), anies + (lucky:any() and 1 or 0) end
        print(picks, anies)";
    let printed = ask("space: none", code);
    // 1 - 0.99^100 of them, within four standard errors. Twelve more chances would add 830.
    assert!(
        printed.split(' ').all(|count| count.parse::<u32>().unwrap().abs_diff(12_679) < 273),
        "{printed}"
    );
}

#[test]
fn asking_whether_any_pass_a_function_leaves_later_draws_as_they_were() {
    let after = |question: &str| {
        ask("space: none", &format!("for _ = 1, 100 do put(0, 0) end {question} print(math.random())"))
    };
    assert_eq!(after("world.agents():where(function(dot) return dot.id > 50 end):any()"), after(""));
}

#[test]
fn a_sum_does_not_depend_on_whether_a_list_was_shared_with_a_checkpoint() {
    // A sum that is added up again and again is later kept in a tree, which rounds otherwise.
    let species = "state = { size = 0, seen = 0, items = list({ 0 }), marks = map({ a = 0 }), word = 'a' },
        init = function(me) me.size, me.items[1], me.marks.a = math.random() / 3, 1, 1 end,
        step = function(me)
          me.items[1], me.marks.a, me.word = me.id, me.id, 'a'
          me.seen = world.agents():sum('size')
          local plain = 0
          for other in world.agents():each() do plain = plain + other.size end
          assert(me.seen == plain)
        end";
    Sketch::new("species: { a: { count: 300 } }").species("a", species).open().run(2);
}

#[test]
fn counts_of_the_unlike_and_of_vacant_cells_and_the_centre_follow_every_change() {
    let step = "local unlike, vacant, centre, speed = 0, 0, vec(0, 0), vec(0, 0)
        for other in world.agents():each() do
          unlike = unlike + (other ~= me and other.species ~= 'c' and other.n ~= me.id % 40 and 1 or 0)
          centre, speed = centre + other.pos, speed + other.vel
        end
        for cell in world.cells():each() do vacant = vacant + (cell:occupant() and 0 or 1) end
        assert(me:nearby({ 'a', 'b' }):where('n', '~=', me.id % 40):count() == unlike)
        assert(me:nearby():where('n', '~=', me.id % 40):count() == unlike)
        assert(world.cells():vacant():count() == vacant)
        assert(world.agents():sum('pos') == centre and world.agents():sum('vel') == speed)
        me.n, me.vel = math.random(40), world.random_step()
        me:move(me.vel)
        if me:chance(0.1) then me:die() end";
    for (update, more) in [("sequential", "if me:chance(0.1) then me:reproduce() end"), ("simultaneous", "")]
    {
        let species =
            format!("update = '{update}', state = {{ n = 0 }}, step = function(me) {step} {more} end");
        Sketch::new("world: { size: [12, 12] }\nspecies: { a: { count: 100 }, b: { count: 50, script: a }, c: { count: 9 } }")
            .species("a", &species)
            .species("c", "state = { n = 'text' }")
            .open()
            .run(3);
    }
}

#[test]
fn questions_that_few_members_settle_burn_no_pass_each() {
    // A pass for each question would be 400 million members, far more than a callback's fuel.
    let setup = "setup = function()
          local all, total = world.agents(), 0
          for dot in all:each() do dot.n = dot.id end
          for dot in all:each() do
            dot:move(vec(1, 0))
            assert(all:any(function(other) return other.n > 40 end) and not all:all(function(other) return other.n < 3 end))
            assert(world.cells():vacant():any() and all:mean('pos').y > 0)
            total = total + all:where('n', '~=', dot.n):count()
          end
          print(total)
        end";
    let sketch =
        Sketch::new("world: { size: [200, 200] }\nrules: rules.lua\nspecies: { a: { count: 20000 } }");
    assert_eq!(sketch.species("a", "state = { n = 0 }").rules(setup).open().printed(), "399980000");
}

#[test]
fn any_and_all_ask_each_member_once_and_in_order() {
    let code = "for n = 1, 1000 do put(0, 0).n = n end
        for _, wanted in ipairs { 1, 32, 33, 512, 513, 1000, 1001 } do
          local asked = 0
          local found = world.agents():any(function(dot) asked = asked + 1 assert(dot.n == asked) return dot.n == wanted end)
          print(found, asked)
        end";
    assert_eq!(
        ask("space: none", code),
        "true 1; true 32; true 33; true 512; true 513; true 1000; false 1000"
    );
}

#[test]
fn any_asks_each_member_once_though_its_test_changes_the_world() {
    for change in ["dot:move(vec(1, 0))", "dot:die()", "dot:reproduce()"] {
        let code = format!(
            "for n = 1, 1000 do put(0, 0).n = n end
            local asked = 0
            world.agents():any(function(dot) asked = asked + 1 assert(dot.n == asked) {change} return false end)
            print(asked)"
        );
        assert_eq!(ask("size: [9, 9]", &code), "1000", "{change}");
    }
}
