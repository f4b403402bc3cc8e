//! An error's advice leads to what was meant.

use faunarium_tests::Sketch;

use crate::assert_says;

fn report(step: &str) -> String {
    Sketch::new("params: { rain: 1 }\nlayers: { grass: }\nspecies: { a: { count: 1 } }")
        .species(
            "a",
            &format!(
                "state = {{ energy = 1 }}, params = {{ meal = 2 }}, step = function(me, p)\n{step}\nend"
            ),
        )
        .failure()
        .to_string()
}

#[test]
fn a_bare_name_leads_to_its_owner() {
    for (step, advice) in [
        ("energy = energy - 1", "write `me.energy`"),
        ("energy = 0", "write `me.energy`"),
        ("meal = 3", "`p.meal`"),
        ("hunger = hunger + 1", "if it is a field, write `me.hunger`"),
        ("total = 0", "write `local`"),
        ("me.energy = energy - 1", "write `me.energy`"),
        ("if energy then end", "write `me.energy`"),
        ("print(meal)", "write `p.meal`"),
        ("print(rain)", "write `world.params.rain`"),
        ("print(grass)", "me:sense(\"grass\")"),
        ("print(tick)", "write `world.tick`"),
        ("print(age)", "write `me.age`"),
        ("print(random(3))", "write `math.random`"),
        ("die()", "write `me:die`"),
        ("print(None)", "write nil"),
    ] {
        let report = report(step);
        assert_says(&report, &[advice, "a.lua:2"]);
        assert_eq!(report.contains("write `local`"), step == "total = 0", "{report}");
    }
    let rules = Sketch::new("rules: rules.lua")
        .rules("state = { day = 0 }, after_tick = function() day = day + 1 end");
    assert_says(&rules.failure(), &["write `world.state.day`"]);
}

#[test]
fn a_syntax_error_is_explained_by_its_code_and_not_by_its_text() {
    for (step, advice) in [
        ("if me.energy = 0 then end", "write =="),
        ("while me.energy = 0 do end", "write =="),
        ("if me.energy = 0 then print('a != b') end -- x += 1", "write =="),
        ("me.energy == 0", "write a single ="),
        ("if me.energy => 0 then end", ">="),
        ("if me.energy > 0 print(1) end", "ends with `then`"),
        ("if me.alive then elif me.x then end", "`elseif`"),
        ("print(2 ** 3)", "x ^ 2"),
        ("// a comment", "begins with --"),
    ] {
        assert_says(&report(step), &[advice, "a.lua:2"]);
    }
}

#[test]
fn a_near_spelling_that_means_something_else_is_not_offered() {
    for (step, advice) in [
        ("math.sign(1)", "x > 0 and 1"),
        ("math.log2(8)", "math.log(x, 2)"),
        ("math.sqr(3)", "x ^ 2"),
        ("math.mean({})", "mean(field)"),
        ("me:nearby():map(print)", "group:each()"),
        ("me:nearby():median('age')", "quantile"),
        ("print(me.dead)", "not me.alive"),
        ("me:nearby(3)", "nearby(nil, 3)"),
    ] {
        let report = report(step);
        assert_says(&report, &[advice]);
        assert!(!report.contains("did you mean"), "{report}");
    }
}
