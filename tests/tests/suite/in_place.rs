//! Texts, lists, maps and wide records behave as plain values, wherever the engine keeps them.

use faunarium::Options;
use faunarium_tests::{Sketch, ask};

use crate::assert_says;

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
fn a_field_equals_a_text_in_the_code_only_if_it_holds_just_that() {
    let mut texts: Vec<String> = [0, 1, 7, 8, 15, 16, 22, 23, 24, 40].map(|length| "a".repeat(length)).into();
    texts.extend([6, 14, 22, 23].map(|length| "a".repeat(length) + "b"));
    texts.extend([r"a\0", "é", r"\n  "].map(String::from));
    let quoted: Vec<String> = texts.iter().map(|text| format!("'{text}'")).collect();
    let check = |text: &String| {
        format!(
            "assert((me.word == {text}) == (held == {text}) and ({text} ~= me.word) == (held ~= {text}))\n"
        )
    };
    let step = format!(
        "for _, held in ipairs {{ {} }} do me.word = held {} assert(me.word ~= '\\255') end
        for other in me:nearby():each() do assert((other.word == '1') == false and other.species ~= 'c') end",
        quoted.join(", "),
        quoted.iter().map(check).collect::<String>()
    );
    for update in ["sequential", "simultaneous"] {
        Sketch::new("species: { a: { count: 90 }, b: { count: 3 } }")
            .species(
                "a",
                &format!("update = '{update}', state = {{ word = '' }}, step = function(me) {step} end"),
            )
            .species("b", "state = { word = 1 }")
            .open()
            .run(2);
    }
}

#[test]
fn vecs_truths_letters_and_offsets_that_need_no_call_are_what_a_call_gives() {
    let code =
        "local me = put(1, 1, 1) me.items = { vec(1, 2, 3), false, true, { at = vec(4, 5), is = false } }
        for round = 1, 200 do
          assert(me.items[1] == vec(1, 2, 3) and me.items[2] == false and me.items[3] == true)
          assert(me.items[4].at == vec(4, 5) and me.items[4].is == false and me.items[4].other == nil)
          local other, at = put(round % 11, round % 7 + 0.25, round % 4), round % 9 - 4
          assert(me:offset(other) == me:offset(other.pos) and other:offset(me) == other:offset(me.pos))
          assert(('a\\0\\255'):sub(at, at) == (({ 'a', '\\0', '\\255' })[at < 0 and at + 4 or at] or ''))
        end";
    for edges in ["wrap", "wall", "[wrap, wall, wrap]"] {
        assert_eq!(ask(&format!("space: continuous, size: [10, 8, 4], edges: {edges}"), code), "");
    }
}

#[test]
fn a_cells_number_and_its_coordinates_lead_to_each_other_on_a_board_of_any_width() {
    let code = "for cell in world.cells():each() do
          assert(cell.x == cell.id % world.size.x and cell.y == math.floor(cell.id / world.size.x))
          assert(world.cell(cell.pos) == cell and world.cell(cell.pos + vec(0.2, -0.2)) == cell)
        end
        print(world.cell(vec(-1, 0)), world.cell(vec(world.size.x, 0)), world.cell(vec(0, 2 ^ 32)))";
    for size in ["[1, 9]", "[64, 300]", "[65, 300]", "[49, 3000]", "[9999, 20]"] {
        assert_eq!(ask(&format!("size: {size}, edges: wall"), code), "nil nil nil");
    }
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
fn a_number_set_in_place_changes_no_list_or_map_that_shares_it() {
    // Every agent starts with the same items, and so does each checkpoint.
    let species = "state = { items = list({ 1, 2 }), marks = map({ wood = 1, [5] = 2 }), total = 0 }, step = function(me)
        for _ = 1, 200 do
          for _, holder in ipairs { me, world.state } do
            holder.items[2], holder.marks.wood = holder.items[2] + me.id, holder.marks.wood + me.id
            holder.marks[5] = holder.marks[5] + 1
          end
        end
        me.total = me.items[2] + me.marks.wood + me.marks[5] + world.state.items[2] * 0
      end";
    let sketch = Sketch::new("rules: rules.lua\nspecies: { a: { count: 3 } }")
        .species("a", species)
        .rules("state = { items = list({ 1, 2 }), marks = map({ wood = 1, [5] = 2 }) }");
    let mut trial = sketch.open();
    let early = trial.run(2).session.hash();
    // 5 to begin with, and in each of 5 ticks, 200 times twice its id and 1.
    assert_eq!(trial.run(3).numbers("total"), [3005.0, 5005.0, 7005.0]);
    trial.session.rewind(2).unwrap();
    assert_eq!(trial.session.hash(), early);
}

#[test]
fn a_number_is_not_set_in_place_where_it_would_be_refused_or_bounded() {
    let warm = "for _ = 1, 500 do me.items[1], me.marks.a = 1, 1 end";
    let failure = |fields: &str, more: &str| {
        Sketch::new("species: { a: { count: 2 } }\nmetrics: { m: { call: meddle } }\nrules: rules.lua")
            .species("a", &format!("state = {{ {fields} }}, init = function(me) {warm} end, {more}"))
            .rules("functions = { meddle = function() world.agents():random().marks.a = 2 return 0 end }")
            .failure()
            .to_string()
    };
    let plain = "items = list({ 0 }), marks = map({ a = 0 })";
    assert_says(&failure(plain, ""), &["a metric", "cannot"]);
    let other = "update = 'simultaneous', step = function(me) me:nearby():random().items[1] = 2 end";
    assert_says(&failure(plain, other), &["a simultaneous step cannot"]);
    let chosen = "items = list({ 0 }, { choices = { 0, 1 } }), marks = map({ a = 0 })";
    assert_says(&failure(chosen, "step = function(me) me.items[1] = 2 end"), &["`items`", "2"]);

    let gene = "genes = { weights = gene({ 0, 0 }, { max = 1 }) },
        step = function(me) for _ = 1, 500 do me.weights[1] = 9 end print(me.weights[1]) end";
    assert_eq!(Sketch::new("species: { a: { count: 1 } }").species("a", gene).open().run(1).printed(), "1");
}

#[test]
fn a_key_is_never_taken_for_the_one_that_lies_where_it_did() {
    let step = "local keys, plain = { 1, 1025, 2.5, 'ab', 'axb', 'ayb', '', string.rep('k', 40), me, me:nearby():random() }, {}
        me.marks = {}
        for turn = 1, 3000 do
          local key = keys[math.random(#keys)]
          assert(me.marks[key] == plain[key])
          local value = ({ turn, turn, 'text', false })[math.random(5)]
          me.marks[key], plain[key] = value, value
        end";
    let species = format!("state = {{ marks = map() }}, step = function(me) {step} end");
    Sketch::new("species: { a: { count: 3 } }").species("a", &species).open().run(2);
}

#[test]
fn a_simultaneous_step_empties_its_own_long_list_from_the_front_with_no_pass_for_each_item() {
    let species = "update = 'simultaneous', state = { queue = list(), total = 0 },
        init = function(me) for i = 1, 100000 do table.insert(me.queue, i) end end,
        step = function(me)
          assert(#me:nearby():random().queue == 100000 - 40000 * world.tick)
          for turn = 1, 50000 do
            me.total = me.total + table.remove(me.queue, 1)
            if turn % 5 == 0 then table.insert(me.queue, 0) end
          end
          assert(me.queue[#me.queue] == 0 and #me.queue == 60000 - 40000 * world.tick)
        end";
    let sketch = Sketch::new("species: { a: { count: 3 } }").species("a", species);
    // The numbers up to 100,000.
    assert_eq!(sketch.open().run(2).numbers("total"), [5_000_050_000.0; 3]);
}

#[test]
fn next_goes_through_a_list_or_a_map_in_order_with_no_pass_for_each_step() {
    // A copy at each step would be 5 billion entries, far more than a callback's fuel.
    let code = "local dot, total, seen = put(0, 0), 0, {}
        print(next(dot.notes), next(dot.items))
        dot.notes, dot.items = { [2] = 'two', b = false, [dot] = { n = 1 }, a = 1 }, { 'x', false }
        for key, value in next, dot.notes do table.insert(seen, key == dot and value.n or key .. tostring(value)) end
        for key, value in next, dot.items do table.insert(seen, key .. tostring(value)) end
        print(table.concat(seen, ' '), (next(dot.notes, 2.5)))
        dot.notes = {}
        for i = 1, 100000 do dot.notes[i] = i end
        while next(dot.notes) do
          local key, value = next(dot.notes)
          total, dot.notes[key] = total + value, nil
        end
        print(total)";
    assert_eq!(ask("space: none", code), "nil nil; 2two a1 bfalse 1 1x 2false a; 5000050000");
}

#[test]
fn a_long_queue_burns_no_pass_in_each_tick() {
    // One pass would be more than this fuel.
    let rules = "state = { queue = list(), served = 0 }, after_tick = function()
          table.insert(world.state.queue, 0)
          world.state.served = world.state.served + table.remove(world.state.queue, 1)
          print(world.state.served)
        end";
    let items: Vec<String> = (1..=100_000).map(|n| n.to_string()).collect();
    let sketch = Sketch::new("world: { space: none }\nrules: rules.lua")
        .rules(&rules.replace("list()", &format!("list({{ {} }})", items.join(","))));
    assert_eq!(sketch.open_with(Options::new().limit("fuel=2000")).run(3).printed(), "1; 3; 6");
}

#[test]
fn a_new_key_with_a_number_or_a_truth_takes_its_place_in_order_and_a_copy_stays_without_it() {
    let step = "local keys, plain = { -math.huge, -2.5, 0, 1, 2, 1e300, math.huge, '', 'b' }, {}
        for other in world.agents('a'):each() do table.insert(keys, other) end
        me.marks = {}
        for turn = 1, 150 do
          local place = math.random(#keys)
          local is_new = plain[place] == nil
          me.copy = me.marks
          plain[place] = ({ turn, true, false, 'text' })[math.random(4)]
          me.marks[keys[place]] = plain[place]
          assert(#me.marks - #me.copy == (is_new and 1 or 0))
        end
        local place = 0
        for key, value in pairs(me.marks) do
          repeat place = place + 1 until plain[place] ~= nil
          assert(key == keys[place] and value == plain[place] and me.marks[key] == value)
          assert(place <= 9 or key.id == place - 9)
          me.seen = me.seen + 1
        end
        for _ in pairs(plain) do me.seen = me.seen - 1 end";
    for update in ["sequential", "simultaneous"] {
        let state = "marks = map(), copy = map(), seen = 0";
        let species = format!("update = '{update}', state = {{ {state} }}, step = function(me) {step} end");
        let sketch = Sketch::new("species: { a: { count: 100 } }").species("a", &species);
        assert_eq!(sketch.open().run(3).numbers("seen"), [0.0; 100]);
    }
}

#[test]
fn with_no_space_everyone_else_is_nearby_at_no_distance_also_after_a_filter_function() {
    let code = "local dots = {}
        for i = 1, 300 do dots[i] = put(0, 0) end
        dots[2]:die()
        local me = dots[1]
        local even = me:nearby():where(function(other) return other.id % 2 == 0 end)
        print(#me:nearby():list(), even:count(), even:sum('id'), even:max('distance'), even:mean_offset():length())";
    // The even numbers from 4 to 300.
    assert_eq!(ask("space: none", code), "298 149 22648 0 0");
}

#[test]
fn a_list_or_a_map_that_is_assigned_from_another_field_changes_apart_from_it() {
    let state = "state = { items = list({ 1, 2 }), copy = list(), seen = map({ a = 1 }), other = map() }";
    let step = "step = function(me)
          table.insert(me.items, 3)
          for key = 1, 600 do me.seen[key * 7 % 601] = key end
          me.copy, me.other = {}, {}
          me.copy = me.items
          me.other = me.seen
          me.items[1], me.copy[2], me.seen.a, me.other[7] = 7, 8, 2, 0
          print(table.concat(me.items), table.concat(me.copy), me.seen.a, me.other.a, me.seen[7], me.other[7], #me.other)
        end";
    for update in ["sequential", "simultaneous"] {
        let body = format!("update = '{update}', {state}, {step}");
        let sketch = Sketch::new("species: { a: { count: 1 } }").species("a", &body);
        assert_eq!(sketch.open().run(1).printed(), "723 183 2 1 1 0 601", "{update}");
    }
}
