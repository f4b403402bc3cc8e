//! Timers, and the epidemic that is made of them.

use faunarium::{Options, Session};
use faunarium_tests::Sketch;

use crate::{assert_near, assert_says};

/// `say` prints its value, the time and the tick.
fn clocks(keys: &str, body: &str) -> Sketch {
    Sketch::new(&format!("{keys}\nspecies: {{ a: {{ count: 1 }} }}")).species(
        "a",
        &format!(
            "methods = {{
                say = function(me, what) print(what, world.time, world.tick) end,
                hop = function(me, left) print(world.time) if left > 0 then me:after(0.375, 'hop', left - 1) end end,
                spin = function(me) me:after(0, 'spin') end,
            }}, {body}"
        ),
    )
}

#[test]
fn timers_run_in_order_of_their_exact_times_and_then_as_they_were_set() {
    let init = "init = function(me) for name, delay in ('a 2.5 b 0.25 c 1 d 1 e 0'):gmatch('(%a) (%S+)') do me:after(tonumber(delay), 'say', name) end end,
        step = function(me) print('step', world.time) end";
    assert_eq!(
        clocks("", init).open().run(3).printed(),
        "e 0 0; step 0; b 0.25 0; c 1 1; d 1 1; step 1; step 2; a 2.5 2"
    );
}

#[test]
fn a_timer_that_falls_due_within_the_tick_runs_in_it() {
    let mut trial = clocks("", "init = function(me) me:after(0.375, 'hop', 3) end").open();
    assert_eq!(trial.run(1).printed(), "0.375; 0.75");
    assert_eq!(trial.run(1).printed(), "1.125; 1.5");
}

#[test]
fn rounding_moves_no_timer_into_another_tick() {
    let step = "step = function(me) me:after(0.3, 'say', world.tick + 3) end";
    for line in clocks("time_step: 0.1", step).open().run(300).lines() {
        let words: Vec<&str> = line.split(' ').collect();
        assert_eq!(words[0], words[2], "{line}");
    }
}

#[test]
fn timers_are_cancelled_by_name_by_value_and_by_death() {
    let set = "me:after(1, 'say', 'x') me:after(2, 'say', 'y') me:after(3, 'hop', 0)";
    for (then, expected) in [
        ("me:cancel('say', 'x') print(me:time_left('say'), me:time_left('spin'))", "2 nil; y 2 2; 3"),
        ("me:cancel('say') print(me:time_left())", "3; 3"),
        ("me:cancel()", ""),
        ("me:die() me:after(1, 'say', 'z')", ""),
    ] {
        for update in ["sequential", "simultaneous"] {
            let body = format!(
                "update = '{update}', step = function(me) if world.tick == 0 then {set} {then} end end"
            );
            assert_eq!(clocks("", &body).open().run(5).printed(), expected, "{update}");
        }
    }
}

#[test]
fn the_rules_have_timers_too() {
    let rules = "setup = function() world.after(1.5, 'rain', 7) world.after(2, 'rain', 8) world.cancel('rain', 8) end,
        functions = { rain = function(amount) print(amount, world.time, world.time_left('rain')) end }";
    assert_eq!(clocks("rules: rules.lua", "").rules(rules).open().run(4).printed(), "7 1.5 nil");
}

#[test]
fn mistakes_with_timers_are_explained() {
    for (code, pieces) in [
        ("me:after(1, 'sya')", ["`a` has no method `sya`", "did you mean `say`"]),
        ("me:after(-1, 'say')", ["a delay of 0 or more", "a.lua"]),
        ("me:after(1, function() end)", ["needs a name", "methods"]),
        ("me:after(1, 'say', {})", ["not a table", "a.lua"]),
        ("me:after(1, 'spin')", ["time has got no further than 1", "`spin`"]),
    ] {
        assert_says(&clocks("", &format!("init = function(me) {code} end")).failure(), &pieces);
    }
}

#[test]
fn timers_survive_threads_saves_and_reloads() {
    let body = "update = 'simultaneous', state = { n = 0 },
        step = function(me) if me:chance(0.2) then me:after(math.random(3), 'bump', me:nearby():random()) end end,
        methods = { bump = function(me, other) if other.alive then other.n = (other.n * 3 + me.id) % 101 end
            if me:chance(0.02) then me:die() elseif me:chance(0.5) then me:after(math.random(), 'bump', me) end end }";
    let sketch = Sketch::new("species: { a: { count: 600 } }").species("a", body);
    let end = sketch.open_with(Options::new().seed(1).threads(1)).run(12).session.hash();

    let (mut trial, save) =
        (sketch.open_with(Options::new().seed(1).threads(3)), sketch.path().join("run.fauna"));
    trial.run(5).session.save(&save).unwrap();
    sketch.write_species("a", &format!("-- edited\n{body}"));
    trial.session.reload().unwrap();
    assert_eq!(trial.run(7).session.hash(), end);

    let mut resumed = Session::open(&save, &Options::new()).unwrap();
    (0..7).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.hash(), end);
}

/// One case dies out with chance 1 / R0 (Whittle 1955). Otherwise a share z = 1 - exp(-R0 z) falls ill.
#[test]
fn the_outbreak_dies_out_or_reaches_its_final_size() {
    for (r0, final_size) in [(2.0, 0.7968), (4.0, 0.9802)] {
        let options = Options::new().set("params.first_cases=1").set("species.person.count=500");
        let options = options.set(&format!("species.person.params.r0={r0}")).set("time_step=50");
        let mut session = Session::open("outbreak", &options).unwrap();
        let share = |seed| {
            session.restart(seed).unwrap();
            while session.stopped().is_none() {
                session.step().unwrap();
            }
            session.metric("people.immune").unwrap().unwrap() / 500.0
        };
        let large: Vec<f64> = (0..600).map(share).filter(|&share| share > 0.2).collect();
        assert_near(1.0 - large.len() as f64 / 600.0, 1.0 / r0, 0.06);
        assert_near(large.iter().sum::<f64>() / large.len() as f64, final_size, 0.01);
    }
}

#[test]
fn a_timer_can_name_die() {
    let sketch = Sketch::new("species: { a: { count: 3 } }")
        .species("a", "init = function(me) me:after(me.id - 0.5, 'die', 'age') end");
    let mut trial = sketch.open();
    assert_eq!(trial.run(2).session.state().deaths("a").unwrap().collect::<Vec<_>>(), [("age", 2)]);
}
