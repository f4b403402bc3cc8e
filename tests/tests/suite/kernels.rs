//! A layer's rule that is translated gives the bits that Lua gives, which `--no-jit` runs.

use std::time::Duration;

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::assert_says;

const WORLDS: [&str; 7] = [
    "size: [37, 24]",
    "size: [37, 24], neighbors: 4",
    "size: [37, 24], edges: wall",
    "size: [37, 24], edges: wall, neighbors: 4",
    "size: [37, 24], space: hex",
    "size: [37, 24], space: hex, edges: wall",
    "size: [74, 48], space: continuous, cell_size: 2",
];

/// The rule's body is on line 5. `map` has cells with no data.
fn with_rule(world: &str, body: &str) -> Sketch {
    let cell = |x: u32, y: u32| {
        if (x * x + 3 * y).is_multiple_of(7) { "NA".into() } else { ((x + y) % 5).to_string() }
    };
    let row = |y| (0..37).map(|x| cell(x, y)).collect::<Vec<String>>().join(",") + "\n";
    Sketch::new(&format!(
        "world: {{ {world} }}\nrules: rules.lua\nparams: {{ k: 0.3, on: true, mode: wet }}
layers:
  a: {{ initial: {{ uniform: [-1, 1] }}, min: -9, max: 9, rule: next }}
  b: {{ initial: {{ integer: [0, 2] }} }}
  map: {{ file: map.csv, header: false, row_names: false }}"
    ))
    .with("model/map.csv", (0..24).map(row).collect::<String>())
    .with(
        "model/rules.lua",
        format!(
            "local WEIGHTS, EMPTY, NAMES, NEXT = {{ 0.5, 0.25 }}, 0, {{ 'x' }}, {{ [0] = 1, 2, false, [true] = 4, k = 'x' }}
local function sign(x) if x > 0 then return 1 elseif x < 0 then return -1 end return EMPTY end
return rules {{ state = {{ n = 2 }}, after_tick = function() world.state.n = world.state.n + 1 end, functions = {{
next = function(cell)
{body}
end }} }}"
        ),
    )
}

fn report(sketch: &Sketch) -> String {
    let _turn = crate::profilers_turn();
    sketch.open().session.profile_ahead(Duration::ZERO).unwrap().report()
}

fn assert_is_as_in_lua(world: &str, body: &str) {
    let sketch = with_rule(world, body);
    let hash = |jit| sketch.open_with(Options::new().seed(3).jit(jit)).run(3).session.hash();
    assert_eq!(hash(true), hash(false), "{body} in {world}");
}

#[test]
fn a_translated_rule_gives_what_lua_gives() {
    for body in [
        "local n = cell:cells():sum('b') if n == 8 or (n < 6 and cell.a > 0) then return 1 end return 0",
        "return cell.a + world.params.k * (cell:cells():sum('a') - 4 * cell.a) - cell.a ^ 2 / 3 + cell.b % 2",
        "return cell:cells():mean('map') or -1",
        "return (cell:cells():max('map') or 0) - cell:cells():including_self():min('a')",
        "return cell:cells():where('b', '==', 1):where('map', '~=', 2):count() + #cell:cells()",
        "return cell:cells():where(function(other) return other.a > cell.a end):sum('b')",
        "local sum = 0 for other in cell:cells():each() do if other.map then sum = sum + other.map * other.a end end return sum",
        "for other in cell:cells():each() do if other.b == 2 and math.random() < 0.2 then return other.a end end return math.random(3)",
        "if cell.map == nil then return 7 elseif cell.map > 2 then return not (cell.a > 0) end return cell.b == 1",
        "local x, y = cell.a, cell.b if x > y then x, y = y, x end return sign(x) + y / 4",
        "local sum = 0 for i, w in ipairs(WEIGHTS) do sum = sum + w * i * cell.a end for i = 1, #WEIGHTS do sum = sum + i end return sum",
        "return (WEIGHTS[cell.b] or 3) + (NEXT[cell.map] or 5) + (NEXT[cell.a > 0] or 6) + (NEXT[cell.b] == false and 7 or 0)",
        "return (cell:cells():any('map', '>', 3) and 1 or 0) + (cell:cells():all('map', '~=', 1) and 2 or 0) + (cell:cells():where('b', '==', 2):any() and 4 or 0)",
        "return cell:cells():any(function(other) return other.a > 0.9 end) or cell:cells():all(function(other, least) return other.b > least end, 0)",
        "return math.sin(cell.x) + math.floor(cell.y / 3) * 0.1 + cell.id % 3 + math.exp(-math.abs(cell.a)) + math.abs(cell.a) ^ 0.7",
        "return math.clamp(math.round(3 * cell.a), -2, 1) + math.max(cell.a, 0, cell.b - 1) + math.min(-cell.a, 0.5)",
        "return cell.a > 0 and world.random_normal(cell.a, 0.5) or cell.b > 0 and math.random(-2, 2) or math.random()",
        "return (world.tick + world.state.n) % 3 + (world.params.on and world.params.mode == 'wet' and cell.a or 5)",
        "local function twice(x) return 2 * x * cell.b end local v = cell.a > 0 and cell.map return v and twice(v) or v == nil",
    ] {
        WORLDS.iter().for_each(|world| assert_is_as_in_lua(world, body));
        let report = report(&with_rule(WORLDS[2], body));
        assert!(report.contains("The rule `next` runs on whole rows"), "{body}: {report}");
    }
}

#[test]
fn so_it_does_with_the_cell_at_a_fixed_step() {
    for body in [
        "local up = world.cell(cell.pos + vec(0, -1)) if not up then return 5 end return up.a + (up.map or 2)",
        "local far = world.cell(vec(cell.x - 3 + 1, cell.y + 8)) return far and far.b or far == nil",
        "local sum = 0 for dx = -1, 1 do local other = world.cell(cell.pos - vec(dx, 1)) if other ~= nil then sum = sum + dx * other.a end end return sum",
    ] {
        for world in WORLDS[..6].iter().chain(&["size: [37, 24], edges: [wrap, reflect]"]) {
            assert_is_as_in_lua(world, body);
            assert_says(&report(&with_rule(world, body)), &["The rule `next` runs on whole rows"]);
        }
    }
    for body in [
        "return (world.cell(cell.pos + vec(1, 0)) or cell).a",
        "return (world.cell(vec(cell.y, cell.x)) or cell).a",
        "local other = world.cell(cell.pos + vec(0.6, 0)) return other and other.a or 0",
        "local other = world.cell(vec(cell.x + 2 ^ 60 - 2 ^ 60, cell.y)) return other and other.a or 0",
        "return world.cell(cell.pos + vec(1, 0)) == true or world.cell(cell.pos) == cell",
    ] {
        WORLDS.iter().for_each(|world| assert_is_as_in_lua(world, body));
    }
}

#[test]
fn so_it_does_with_wide_radii_and_on_several_threads() {
    for world in ["size: [300, 130]", "size: [300, 130], space: hex, edges: wall"] {
        for body in ["cell:cells(3):mean('a') + math.random() - 0.5", "cell:cells():random().a"] {
            let sketch = Sketch::new(&format!(
                "world: {{ {world} }}\nrules: rules.lua
layers: {{ a: {{ initial: {{ uniform: [0, 1] }}, rule: next, diffuse: 0.3, decay: 0.1, regrow: 0.01 }} }}"
            ))
            .with(
                "model/rules.lua",
                format!("return rules {{ functions = {{ next = function(cell) return {body} end }} }}"),
            );
            let hash = |options: Options| sketch.open_with(options.seed(3)).run(2).session.hash();
            assert_eq!(
                hash(Options::new().threads(3)),
                hash(Options::new().threads(1).jit(false)),
                "{body} in {world}"
            );
        }
    }
}

#[test]
fn a_rule_that_goes_wrong_in_one_cell_fails_as_in_lua() {
    for body in [
        "return cell.map + 1",
        "return WEIGHTS[cell.b]",
        "if cell.id ~= 400 then return 1 end",
        "return cell.id == 400 and 0 / 0 or 1",
        "return math.sqrt(cell.a)",
        "return cell.a > 0 and cell.a < cell.map",
    ] {
        let sketch = with_rule(WORLDS[0], body);
        let failure =
            |jit| sketch.open_with(Options::new().seed(3).jit(jit)).session.step().unwrap_err().to_string();
        assert_eq!(failure(true), failure(false));
    }
}

#[test]
fn so_does_one_that_reads_beyond_a_wall_or_gives_a_cell() {
    for body in ["return world.cell(cell.pos + vec(1, 0)).a", "return world.cell(cell.pos + vec(0, 0))"] {
        let sketch = with_rule(WORLDS[2], body);
        let failure = |jit| sketch.open_with(Options::new().jit(jit)).session.step().unwrap_err().to_string();
        assert_eq!(failure(true), failure(false));
    }
}

#[test]
fn a_new_parameter_reaches_a_translated_rule() {
    let mut trial = with_rule(WORLDS[0], "return world.params.k").open();
    trial
        .run(1)
        .session
        .command(faunarium::Command::Set { path: "params.k".into(), value: "4".into() })
        .unwrap();
    assert!(trial.run(1).session.state().layer("a").unwrap().iter().all(|&value| value == 4.0));
}

#[test]
fn the_profile_says_why_a_rule_was_not_translated() {
    for (body, obstacle) in [
        ("return cell.id < 0 and world.params[cell.b] or 0", "a look-up that differs from cell to cell"),
        ("return NAMES[cell.b] and 1 or 0", "a choice between things other than numbers"),
        ("return cell:cells():random().a", "`random`"),
        ("local n = 0 while n < cell.b do n = n + 1 end return n", "a loop of no fixed length"),
    ] {
        assert_says(
            &report(&with_rule(WORLDS[0], body)),
            &["`next` runs a cell at a time", obstacle, "rules.lua:5"],
        );
    }
}

#[test]
fn a_rule_that_another_function_made_is_translated() {
    let rules = "local gain
        gain = 3
        local function scaling(k)
          return function(cell)
            return k * gain * cell.a
          end
        end
        return rules { functions = { next = scaling(2) } }";
    let sketch =
        Sketch::new("world: { size: [30, 30] }\nrules: rules.lua\nlayers: { a: { initial: 1, rule: next } }")
            .with("model/rules.lua", rules);
    assert_says(&report(&sketch), &["`next` runs on whole rows"]);
    assert_eq!(sketch.open().run(2).session.state().layer("a").unwrap()[..], [36.0; 900]);
}
