//! Many `world.pick`s from one long list weigh it once, and still follow every change to it.

use faunarium_tests::Sketch;

/// What a hook prints, in which `by` stands for some weights.
fn printed(count: usize, by: &str, code: &str) -> String {
    let scenario = format!(
        "world: {{ space: continuous, size: [50, 50] }}\nrules: rules.lua
species: {{ a: {{ count: {count}, state: {{ n: {{ integer: [1, 9] }} }} }}, b: }}"
    );
    let hook = format!(
        "before_agents = function()
          local agents, places, weights = world.agents('a'):list(), {{}}, {{}}
          for place, agent in ipairs(agents) do places[place], weights[place] = place, agent.n end
          local by = {by}
          {code}
        end"
    );
    let sketch = Sketch::new(&scenario)
        .species("a", "state = { n = 1, m = 0 }, genes = { g = gene(1, { max = 900 }) }");
    sketch
        .species("b", "state = { m = 0, n = 500 }, genes = { g = 700 }")
        .rules(&hook)
        .open()
        .run(2)
        .printed()
}

/// A function is asked again at every pick, so it shows what the draws should be.
#[test]
fn picks_by_a_list_follow_every_way_of_changing_it() {
    let changes = [
        "weights[pick()] = 500",
        "weights[pick() + pick() * 0 + pick() * 0] = 400 + pick() + pick() + pick()",
        "weights[1], weights[pick()] = -(-pick()), 300 + pick() + pick()",
        "local holder = { weights } holder[1][pick()] = 400 + pick() + pick()",
        "rawset(weights, pick(), 500)",
        "table.insert(weights, 500) places[#places + 1] = #places + 1",
        "table.remove(weights, 1) table.insert(weights, 500)",
        "table.sort(weights, function(a, b) return a % 4 > b % 4 end)",
        "table.move({ 500, 600 }, 1, 2, pick() % 30 + 1, weights)",
        "local at = pick() weights[at] = nil setmetatable({}, { __newindex = weights })[at] = 500",
    ];
    for change in changes {
        let code = format!(
            "local function pick() return world.pick(places, by) end
            for _ = 1, 5 do
              for _ = 1, 6 do print(pick()) end
              {change}
            end"
        );
        let expected = printed(40, "function(place) return weights[place] end", &code);
        assert_eq!(printed(40, "weights", &code), expected, "{change}");
    }
}

#[test]
fn picks_by_a_field_follow_every_way_of_changing_it() {
    let changes = [
        ("n", "pick().n = 500"),
        ("n", "pick():reproduce().n = 500"),
        ("n", "local child = pick():reproduce() agents[1] = child pick() pick() child.n = 500"),
        ("n", "agents[pick().id % 40 + 1] = pick()"),
        ("n", "pick():become('b')"),
        ("n", "pick():die()"),
        ("g", "pick().g = 500"),
        ("x", "for _ = 1, 9 do pick():move_to(vec(0, 0)) end"),
    ];
    for (field, change) in changes {
        let code = format!(
            "local function pick() return world.pick(agents, by) end
            for _ = 1, 3 do
              for _ = 1, 9 do print(pick().id) end
              {change}
            end"
        );
        let expected = printed(60, &format!("function(agent) return agent.{field} end"), &code);
        assert_eq!(printed(60, &format!("'{field}'"), &code), expected, "{change}");
    }
}

#[test]
fn many_picks_burn_no_pass_each() {
    // A pass for each would be 800 million items, far more than a callback's fuel.
    let code = "for _ = 1, 10000 do
          world.pick(agents, by):reproduce().n = world.pick(places, weights) % 9 + 1
        end
        for _, agent in ipairs(agents) do agent:die() end
        print(world.count('a'))";
    assert_eq!(printed(20_000, "'n'", code), "10000; 10000");
}

#[test]
fn a_files_own_weights_give_the_draws_of_a_copy() {
    let script = |weights: &str| {
        format!(
            "local PLACES, WEIGHTS = {{}}, {{}}
            for place = 1, 100 do PLACES[place], WEIGHTS[place] = place, place % 7 end
            return species {{ step = function() print(world.pick(PLACES, {weights})) end }}"
        )
    };
    let drawn = |weights| {
        Sketch::new("species: { a: { count: 30 } }")
            .with("model/a.lua", script(weights))
            .open()
            .run(2)
            .lines()
    };
    assert_eq!(drawn("WEIGHTS").len(), 60);
    assert_eq!(drawn("WEIGHTS"), drawn("{ unpack(WEIGHTS) }"));
}
