//! Every function of the API, called with wrong, missing, huge and stale arguments.

use faunarium::{Command, Options};
use faunarium_tests::{Sketch, repository};

/// Lua for a right value of a type in the annotations, and for wrong ones.
fn samples(kind: &str) -> (&'static str, Vec<&'static str>) {
    let (right, wrong): (_, &[_]) = match kind {
        "number" => ("0.5", &["'1'", "true", "{}", "me", "0/0"]),
        "Vec" => ("vec(1, 0)", &["1", "{ x = 1, y = 0 }", "me", "me:cell()"]),
        "Place" => ("vec(1, 0)", &["1", "{ 1, 0 }", "gone", "group", "vec(0/0, 0)", "vec(1e308, 1/0)"]),
        "Place|string" | "Place|number" => ("vec(1, 0)", &["true", "{}", "'nothing'", "gone", "vec(0/0, 0)"]),
        "4|8" => ("4", &["6", "'4'", "{}"]),
        "costs" => ("'b'", &["1", "'nothing'", "{}", "me"]),
        "Agent" => ("me:nearest()", &["1", "{}", "me:cell()", "vec(1, 0)"]),
        "Group" => ("group", &["1", "{}", "me"]),
        "Key" => ("'j'", &["1", "'k'", "'no such key'", "{}", "me", "huge_text"]),
        "Color" => ("'red'", &["1", "'no such colour'", "{}", "me"]),
        "Sound" => ("'pop'", &["1", "'no such sound'", "{}", "me", "huge_text"]),
        "number[]" => ("{ 1 }", &["1", "'text'", "me", "{ 'a' }"]),
        "number|string|boolean" => ("1", &["{}", "print", "0/0"]),
        "integer" => ("1", &["'1'", "0.5", "{}", "me", "0/0"]),
        "any[]" => ("{ 1 }", &["1", "'text'", "me", "group", "{ a = 1 }"]),
        weights if weights.starts_with("number[]|") => ("{ 1 }", &["1", "'text'", "me", "{}", "{ -1 }"]),
        "network" => ("'net'", &["1", "'nothing'", "{}", "me"]),
        "cost" => ("'length'", &["1", "'nothing'", "{}", "me"]),
        "data_table" => ("'t'", &["1", "'nothing'", "{}", "me", "huge_text"]),
        "record" => ("{ n = 1 }", &["1", "'text'", "me", "{ n = {} }", "{ n = print }", "{ [me] = 1 }"]),
        "timer" => ("'ring'", &["1", "'nothing'", "{}", "print", "huge_text"]),
        "Direction" => ("'in'", &["1", "'up'", "{}"]),
        "Measure" => ("'clustering'", &["1", "'nothing'", "{}"]),
        "Quantity" => ("'a'", &["1", "'nothing'", "{}", "me", "true"]),
        order if order.starts_with("\"ascending") => ("'descending'", &["1", "'up'", "true"]),
        "passed" => ("1", &["{}", "print", "0/0"]),
        "Printable" => ("1", &[]),
        "Kind" => ("'a'", &["1", "'nobody'", "{}", "{ 'a', 2 }", "me", "huge_text"]),
        "Comparison" => ("'<'", &["1", "'<>'", "me"]),
        "any" => ("1", &["{}", "print", "0/0", "'text'"]),
        "string" => ("'a'", &["1", "{}", "me", "true"]),
        _ => ("{}", &["1", "'text'", "me", "{ at = 1 }", "{ at = gone }", "{ nothing = 1 }", "{ [me] = 1 }"]),
    };
    (right, wrong.to_vec())
}

/// For a parameter that takes fewer values than its type says, or more.
fn narrower_kind<'a>(function: &str, param: &'a str) -> Option<&'a str> {
    let is_of_timers = ["after", "cancel", "time_left"].iter().any(|name| function.ends_with(name));
    match param {
        "costs" | "cost" | "network" => Some(param),
        "method" | "name" if is_of_timers => Some("timer"),
        "name" if function == "world.now" => Some("data_table"),
        "row" if function == "world.record" => Some("record"),
        "value" if is_of_timers => Some("passed"),
        _ => None,
    }
}

/// Each call, and whether it must fail. The rest are extreme, and need only not crash.
fn calls() -> Vec<(String, bool)> {
    let annotations = std::fs::read_to_string(repository().join("engine/api/faunarium.lua")).unwrap();
    let mut calls = Vec::new();
    for block in annotations.split("\n\n") {
        let Some((name, _)) =
            block.lines().last().and_then(|line| line.strip_prefix("function ")?.split_once('('))
        else {
            continue;
        };
        let receivers = [
            ("Agent:", "me:"),
            ("Group:", "group:"),
            ("Cell:", "cell:"),
            ("Vec:", "v:"),
            ("world.", "world."),
            ("vec", "vec"),
        ];
        let Some(callee) = receivers
            .iter()
            .find_map(|(class, object)| Some(format!("{object}{}", name.strip_prefix(class)?)))
        else {
            continue;
        };
        let params: Vec<(bool, &str)> = block
            .lines()
            .filter_map(|line| line.strip_prefix("---@param ")?.split_once(' '))
            .map(|(param, kind)| {
                (param.ends_with('?'), narrower_kind(name, param.trim_end_matches('?')).unwrap_or(kind))
            })
            .collect();
        let right: Vec<&str> = params.iter().map(|(_, kind)| samples(kind).0).collect();
        let with = |position: usize, value| {
            let mut arguments = right.clone();
            arguments[position] = value;
            format!("{callee}({})", arguments.join(", "))
        };
        calls.push((format!("return true, {callee}({})", right.join(", ")), false));
        for (position, &(is_optional, kind)) in params.iter().enumerate() {
            // A vec may hold NaN until it is used.
            calls.extend(
                samples(kind)
                    .1
                    .into_iter()
                    .map(|wrong| (with(position, wrong), callee != "vec" || wrong != "0/0")),
            );
            calls.push((with(position, "nil"), !is_optional));
            let extremes = [
                "1e308",
                "-1e308",
                "math.huge",
                "2^31",
                "2^53",
                "-1",
                "huge_text",
                "gone",
                "vec(1e99, -1e99, 1e99)",
            ];
            calls.extend(extremes.map(|extreme| (with(position, extreme), false)));
        }
        if let Some((object, method)) = callee.split_once(':') {
            let rest: String = right.iter().map(|argument| format!(", {argument}")).collect();
            for receiver in ["nil", "1", "{}", "me.all", if object == "me" { "cell" } else { "me" }] {
                calls.push((format!("{object}.{method}({receiver}{rest})"), true));
            }
            calls.extend((object == "me").then(|| (format!("gone:{method}({})", right.join(", ")), false)));
        }
    }
    let stale = [
        "print(gone.a)",
        "gone.a = 1",
        "print(gone.pos)",
        "print(gone.all)",
        "gone:nearby()",
        "gone:sense('a')",
        "me:reproduce { mate = gone }",
    ];
    let containers = [
        "me.all[2^40] = 1",
        "me.all[-1] = 1",
        "me.all.x = 1",
        "table.insert(me.all, 9, 1)",
        "table.remove(me.all, 9)",
        "me.notes[nil] = 1",
        "me.notes[0/0] = 1",
    ];
    let others = [
        "me._row = 1",
        "cell[1] = 1",
        "print(cell + 1)",
        "print(group[0])",
        "me[0] = 1",
        "print(v[0])",
        "group.x = 1",
        "group:each()('x')",
        "math.random(2^60)",
    ];
    let tables = [
        "world.tables.t[1] = 1",
        "world.tables.t[1].n = 1",
        "print(world.tables.t[1][1])",
        "print(world.tables.t[me])",
        "print(world.tables.t[huge_text].n)",
        "print(world.tables.t[2^31].n)",
        "print(world.tables.t[0/0].n)",
        "world.tables.t[1]['_faunarium' .. '_row'] = 2^30",
        "print(select(2, ipairs(world.tables.t)(world.tables.t, 1e99)).n)",
        "print(select(2, ipairs(world.tables.t)(world.tables.t, -2)).n)",
        "print(select(2, ipairs(world.tables.t)(me, 0)).n)",
        "me.a = world.tables.t[1]",
        "world.date.year = 1",
    ];
    calls.extend(
        [&stale[..], &containers, &tables, &others].concat().into_iter().map(|call| (call.to_owned(), true)),
    );
    calls.push(("group:each()(2^31 - 1)".to_owned(), false));
    calls
}

#[test]
fn no_call_crashes_and_every_wrong_one_fails() {
    let calls = calls();
    assert!(calls.len() > 1000);
    let cases: String =
        calls.iter().map(|(call, _)| format!("function(me, gone, group, cell, v) {call} end,\n")).collect();
    let rules = format!(
        "local huge_text = string.rep('a', 2^20)\nlocal cases = {{ {cases} }}
        return rules {{ keys = {{ j = 'jump', arrows = 'walk' }}, state = {{ gone = ref() }}, functions = {{ ring = function() end }},
          setup = function() world.state.gone = world.spawn('a') world.state.gone:die() end,
          after_tick = function()
            for agent in world.agents():each() do agent:die() end
            local me = world.spawn('a') world.spawn('a') me.all = {{ 1 }}
            local ok, message = pcall(cases[world.params.case], me, world.state.gone, me:nearby('a'), me:cell(), vec(3, 4))
            print(ok, tostring(message):sub(1, 200))
          end }}"
    );
    for world in [
        "space: continuous, size: [9, 9], edges: wall",
        "space: hex, size: [8, 8], capacity: 2",
        "size: [9, 9], crs: EPSG:32633, corner: [500000, 4100000], resolution: 30",
        "space: none",
    ] {
        let regions = if world.contains("size") { "a: { from: [0, 0], to: [4, 4] }" } else { "" };
        let sketch = Sketch::new(&format!(
            "world: {{ {world} }}\nparams: {{ case: 0 }}\nrules: rules.lua\nlayers: {{ a: , b: {{ initial: 1 }} }}\nspecies: {{ a: }}\nnetworks: {{ net: }}
regions: {{ {regions} }}\ncalendar: {{ start: 2020-01-01 }}\ntables: {{ t: {{ file: t.csv, key: name, time: tick }} }}"
        ))
        .with("model/t.csv", "name,tick,n\na,0,1\n")
        .species("a", "state = { a = 1, all = list(), notes = map() }, methods = { ring = function() end }")
        .with("model/rules.lua", &rules);
        let mut trial = sketch.open_with(Options::new().seed(1).limit("fuel=500000"));
        for (case, (call, must_fail)) in (1..).zip(&calls) {
            trial
                .session
                .command(Command::Set { path: "params.case".into(), value: case.to_string() })
                .unwrap();
            // No script can catch a limit, so that comes out as a failed tick.
            let outcome =
                trial.session.step().map_or_else(|error| format!("false {error}"), |()| trial.printed());
            assert!(
                !outcome.contains("the engine failed") && !outcome.contains("faunarium/"),
                "{call} in {world}: {outcome}"
            );
            assert!(!must_fail || outcome.starts_with("false"), "{call} in {world} should fail");
            // The wrong calls prove something only if the right one, which they differ from, works.
            let belongs_elsewhere = outcome.contains("needs a") && outcome.contains("world")
                || outcome.contains("no place on the earth")
                || regions.is_empty() && outcome.contains("no region")
                || outcome.contains("`vacant` picks")
                || outcome.contains("has no gene `a`")
                || outcome.contains("`a` is not a diploid gene")
                || outcome.contains("no diploid genes")
                || outcome.contains("only a `display`");
            assert!(
                !call.starts_with("return true") || outcome.starts_with("true") || belongs_elsewhere,
                "{call} in {world}: {outcome}"
            );
        }
    }
}
