//! `where` and `stop`.

use faunarium_tests::Sketch;

use crate::assert_says;

/// Ten ants, whose `n` runs from 0 to 9. The even ones are sick.
fn ants(more: &str) -> Sketch {
    Sketch::new(&format!("species: {{ ant: {{ count: 10 }} }}\n{more}")).species(
        "ant",
        "state = { n = 0, status = 'well', code = '007' },
        init = function(me) me.n = me.id - 1 me.status = me.n % 2 == 0 and 'sick' or 'fit and well' end",
    )
}

fn summing(test: &str) -> Sketch {
    ants(&format!("metrics:\n  m:\n    sum: ant.n\n    where: {test}"))
}

#[test]
fn and_binds_more_tightly_than_or() {
    type Rule = fn(u32) -> bool;
    let cases: [(&str, Rule); 9] = [
        ("n < 2 or n > 7", |n| !(2..=7).contains(&n)),
        ("n < 6 or n < 4", |n| n < 6),
        ("n>2 and n<=5", |n| n > 2 && n <= 5),
        ("n == 1 or n > 5 and status == sick", |n| n == 1 || n > 5 && n % 2 == 0),
        ("(n == 1 or n > 5) and status ~= sick", |n| (n == 1 || n > 5) && n % 2 == 1),
        ("((n < 3) or (n > 8))", |n| !(3..=8).contains(&n)),
        ("[n < 4 or n > 7, status == sick]", |n| !(4..=7).contains(&n) && n % 2 == 0),
        ("status == 'fit and well' or status == \"sick\"", |_| true),
        ("code == 007 and n > 99 or n > 100", |_| false),
    ];
    for (test, passes) in cases {
        let mut trial = summing(test).open();
        assert_eq!(trial.metric("m"), f64::from((0..10).filter(|&n| passes(n)).sum::<u32>()), "{test}");
        assert_eq!(trial.warned(), "");
    }
}

#[test]
fn cells_can_be_picked_by_either_of_two_tests() {
    let scenario = "world: { size: [4, 3] }\nmetrics: { edge: { count: cells, where: x == 0 or y == 0 } }";
    assert_eq!(Sketch::new(scenario).open().metric("edge"), 4.0 + 3.0 - 1.0);
}

#[test]
fn a_run_stops_when_the_whole_condition_holds() {
    for (stop, tick) in [
        ("ant == 10 and tick >= 4", 4),
        ("ant == 0 or tick == 3", 3),
        ("[ant == 0 and tick > 1, (tick > 8 or ant < 0) and ant > 0]", 9),
        ("(all) and any > 5 and tick > 1", 2),
    ] {
        let mut trial = ants(&format!("metrics: {{ (all) and any: {{ count: ant }} }}\nstop: {stop}")).open();
        while trial.session.stopped().is_none() && trial.session.tick() < 20 {
            trial.run(1);
        }
        assert_eq!(trial.session.tick(), tick, "{stop}");
    }
}

#[test]
fn a_mistaken_test_gets_the_advice_that_fits_it() {
    for (test, advice) in [
        ("n < 2 || n > 7", "with `or`"),
        ("n < 2 OR n > 7", "with `or`"),
        ("n > 2 && n < 7", "with `and`"),
        ("n = 2", "write =="),
        ("n = 2 or n > 5", "write =="),
        ("n => 2", "<= and >="),
        ("2 < n < 7", "two tests"),
        ("not n > 2", "opposite sign"),
        ("status == sick or well", "`well` is not a test"),
        ("n > 2 and", "missing"),
        ("(n > 2 or n < 1", "not closed"),
        ("n > 0,5", "0.25"),
        ("n > 2 * 3", "arithmetic"),
        ("n > age", "one field with another"),
        ("status == very sick", "in quotes"),
        ("n > 2 or status > 1", "no order"),
        (&format!("{}n > 2", "(".repeat(5000)), "at most 32"),
    ] {
        assert_says(&summing(test).failure(), &[advice, "scenario.yaml:"]);
    }
}

/// The warnings after a run of two ticks.
fn warned(test: &str, step: &str) -> String {
    Sketch::new(&format!(
        "ticks: 2\nspecies: {{ ant: {{ count: 3 }} }}\nmetrics: {{ ill: {{ count: ant, where: {test} }} }}"
    ))
    .species("ant", &format!("state = {{ status = 'well', mood = 'calm' }}, step = function(me) {step} end"))
    .open()
    .run(2)
    .warned()
}

#[test]
fn a_text_that_no_agent_ever_has_gets_a_warning() {
    for (test, step, says) in [
        ("status == sik", "me.status = 'sick'", "did you mean `sick`?"),
        ("status ~= Sick", "me.status = 'sick'", "did you mean `sick`?"),
        ("age > 0 or status == ill", "me.status = 'sick'", "`ill`"),
        ("status == sik", "me.status = ('SICK'):lower()", "no agent has had"),
        ("status == stage_3", "me.status = 'stage_' .. world.tick % 2", "no agent has had"),
        ("status == calm", "", "their `mood`"),
        ("species == ants", "", "did you mean `ant`?"),
    ] {
        assert_says(&warned(test, step), &[says, "scenario.yaml:3"]);
    }
}

#[test]
fn a_text_that_some_agent_has_had_or_could_have_gets_none() {
    for (test, step) in [
        ("status == sick", "if me.age > 99 then me.status = 'sick' end"),
        ("status == stage0", "me.status = 'stage' .. world.tick"),
        ("status == SICK", "me.status = ('sick'):upper()"),
        ("status == sick", "me.status = next({ sick = true })"),
        ("species == ant", ""),
    ] {
        assert_eq!(warned(test, step), "", "{test}");
    }
}
