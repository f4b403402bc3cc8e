//! What runs but was probably not meant gets a warning: once for its place, and an error under --strict.

use faunarium::{Options, Session};
use faunarium_tests::{Sketch, ask, built_in_scenarios};

use crate::assert_says;
use crate::command::{faunarium_in, json};

/// `step` stands on line 3.
fn with_step(step: &str) -> Sketch {
    Sketch::new("seed: 1\nticks: 4\nworld: { size: [9, 9] }\nlayers: { food: }\nspecies: { ant: { count: 30 } }").species(
        "ant",
        &format!("state = {{ n = 1, mood = 'calm', a = list({{ 1 }}), b = list() }},\nstep = function(me)\n{step}\nend"),
    )
}

fn warnings_of(step: &str) -> Vec<String> {
    with_step(step).open().run(3).session.warnings()
}

#[test]
fn each_slip_is_named_once_with_its_line() {
    for (step, piece) in [
        ("me:chance(50)", "from 0 to 1"),
        ("me:chance(-me.id)", "from 0 to 1"),
        ("local draw = math.random draw(-0.5, 0.5)", "math.random()"),
        ("math.random(2.5)", "whole numbers"),
        ("math.round(1, 0.5)", "digits"),
        ("math.clamp(1, 5, 0)", "low bound above"),
        ("me:move_towards(vec(0, 0), 0.5)", "whole number of steps"),
        ("local _ = me.a[#me.a / 2]", "fraction"),
        ("string.rep('a', 2.5)", "fraction"),
        ("string.sub('abc', 1, 1.5)", "fraction"),
        ("string.format('%5.1f%% %d', 0.5, 0.5)", "fraction"),
        ("me:wander(2)", "`wander` is given more"),
        ("me:nearby('ant', 2, 3)", "`nearby` is given more"),
        ("me:nearby():sum('n', 'age')", "`sum` is given more"),
        ("me:cell():cells(1, 1)", "`cells` is given more"),
        ("world.count('ant', 'ant')", "`count` is given more"),
        ("world.random_place(5)", "`random_place` is given more"),
        ("math.floor(1.25, 1)", "`floor` is given more"),
        ("math.exp(2, 3)", "`exp` is given more"),
        ("vec(1, 2):unit(5)", "`unit` is given more"),
        ("vec(1, 2, 3, 4)", "`vec` is given more"),
        ("string.format('%d', 1, 2)", "`format` is given more"),
        ("table.sort({ 3, 1 }, function(a, b) return a - b end)", "returns a number"),
        ("table.sort({ 3, 1 }, function(a, b) local _ = a < b end)", "returns nothing"),
        ("table.sort({ 3, 1 }, function() return me:chance(0.5) end)", "by chance"),
        ("me:nearby():where(function(other) return other.n - 1 end):count()", "returns a number"),
        ("me:nearby():where(function(other) return other.n end):nearest()", "returns a number"),
        ("local _ = { [me.pos] = 1 }", "key of a table"),
        ("local old = me.a me.a = me.b me.b = old", "assigned since"),
        ("local old = me.a me.a = {} me.n = #old", "assigned since"),
        ("local _ = me.a == me.b", "not by their contents"),
        ("local t = {} t[me.a] = 1", "key of a table"),
        ("me:nearby():where(function(other) local _ = other.n > 1 end):count()", "returns nothing"),
        ("if me.mood == 'calm' or 'still' then me.n = 2 end", "always true"),
        ("if not me.n == 4 then me.n = 2 end", "`not` applies"),
        ("if me.n == '5' then me.n = 2 end", "holds a number"),
        ("if me.mood ~= 0 then me.n = 2 end", "holds text"),
        ("for _, other in me:nearby():each() do end", "one value"),
        ("if me.mood == 'clam' then me.n = 2 end", "did you mean `calm`"),
        ("me:nearby():where('mood', '~=', 'furious'):count()", "never given"),
        ("if me.species == 'Ant' then me.n = 2 end", "did you mean `ant`"),
    ] {
        let warnings = warnings_of(step);
        assert_eq!(warnings.len(), 1, "{step}: {warnings:#?}");
        assert_says(&warnings[0], &["warning: ", piece, "ant.lua:3"]);
    }
}

#[test]
fn what_is_meant_gets_no_warning() {
    for step in [
        "me:chance(0) me:chance(1) math.random(-3, 3) math.round(2.5, -1) me:move_towards(vec(0, 0), 2)",
        "table.sort({ 3, 1, 2 }, function(a, b) return a >= b end)",
        "me.a, me.b = me.b, me.a me.a = me.a local view = me.b me.a = view",
        "if me.mood == 'angry' then me.n = 2 end if me.n == 5 then me.mood = 'angry' end",
        "me.mood = 'stage' .. me.n if me.mood == 'stage2' then me.n = 1 end",
        "assert(me.a == me.a and me.a ~= nil) local word = me.n == 1 and 'one' or 'more' if not me.n == false then end",
        "if me.species == 'spider' then me.n = 2 end",
        "string.format('%d%%', 3) local _ = me.a[7]",
    ] {
        assert_eq!(warnings_of(step), [""; 0], "{step}");
    }
}

#[test]
fn a_place_that_comes_late_is_found_behind_one_that_never_stops() {
    let sketch = with_step("for _ = 1, 5 do me:chance(2) end\nif world.tick == 40 then me:chance(3) end");
    let warnings = sketch.open().run(41).session.warnings();
    assert_says(&warnings.join(""), &["ant.lua:3", "ant.lua:4"]);
}

#[test]
fn the_command_tells_of_warnings_and_strict_refuses_them() {
    let sketch = with_step("if pcall(me.chance, me, 50) then me.n = 2 end");
    sketch.write("sweep.yaml", "scenario: .\nreplicates: 6");
    let said = |arguments: &[&str]| {
        let output = faunarium_in(&sketch.path(), arguments);
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stderr).into_owned())
    };
    for arguments in
        [&["run", "."][..], &["check", "."], &["sweep", "sweep.yaml", "--out", "a", "--threads", "2"]]
    {
        let (code, errors) = said(arguments);
        assert_eq!((code, errors.matches("warning: `chance`").count()), (0, 1), "{errors}");
    }
    for command in ["run", "check"] {
        let (code, errors) = said(&[command, ".", "--strict"]);
        assert_eq!(code, 1);
        assert_says(&errors, &["error: `chance`", "ant.lua:3", "--strict"]);
    }
    let outcome = json(&faunarium_in(&sketch.path(), &["run", ".", "--json"]));
    let warning = &outcome["warnings"][0];
    assert_eq!((&warning["file"], &warning["line"]), (&"ant.lua".into(), &3.into()), "{outcome}");

    let at_load = with_step("if me.mood == 'clam' then me.n = 2 end");
    assert_eq!(faunarium_in(&at_load.path(), &["run", ".", "--strict"]).status.code(), Some(2));
}

#[test]
fn no_shipped_model_gives_one() {
    for name in built_in_scenarios() {
        let run = || {
            let mut session = Session::open(&name, &Options::new().seed(1).strict(true).on_print(|_| {}))?;
            (0..30).try_for_each(|_| session.step())?;
            session.display().and(session.metrics()).map(drop)
        };
        run().unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

#[test]
fn random_stays_within_its_bounds() {
    let code = "for _, bounds in ipairs({ { -0.5, 0.5 }, { 0.5, 2.5 }, { -2.5, -0.5 } }) do
          local seen = {}
          for _ = 1, 200 do seen[math.random(unpack(bounds)) + 0] = true end
          for value in pairs(seen) do print(value) end
        end
        local drawn = math.random(0.25, 0.75)
        print(drawn >= 0.25 and drawn <= 0.75)";
    assert_eq!(ask("space: none", code), "0; 1; 2; -2; -1; true");
}

#[test]
fn round_takes_digits() {
    let code = "print(math.round(3.14159, 2), math.round(-0.125, 2), math.round(1250, -2), math.round(0.1, 400), math.round(1e300, 20))";
    assert_eq!(ask("space: none", code), "3.14 -0.13 1300 0.1 1e+300");
}

#[test]
fn a_sweep_remembers_whether_it_was_strict() {
    let sketch = with_step("me:chance(50)");
    sketch.write("sweep.yaml", "scenario: .\nreplicates: 2");
    let code = |line: &str| faunarium_in(&sketch.path(), &line.split(' ').collect::<Vec<_>>()).status.code();
    assert_eq!(code("sweep sweep.yaml --out lax"), Some(0));
    assert_eq!(code("sweep sweep.yaml --out lax --strict"), Some(2));
    assert_eq!(code("sweep sweep.yaml --out strict --strict"), Some(1));
    assert_eq!(code("verify strict"), Some(0));
}
