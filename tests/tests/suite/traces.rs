//! Traces, breakpoints, forks and the console's variables. Expected values follow from the scripts by hand.

use faunarium::{Breakpoint, Command, Options, Session, Value};
use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::faunarium_in;

/// Hare 1 is beside fox 3, and hare 2 is far off. The fox bites for 4 in each tick.
fn chase() -> Sketch {
    let hare = "state = { energy = 10, seen = list() },
step = function(me)
  me.energy = me.energy - 1
  if me.energy < 1 then return me:die('starved') end
  local fox = me:nearby('fox', 1):random()
  if fox and me:chance(1) then table.insert(me.seen, fox.id) end
end";
    let fox = "step = function(me)
  for hare in me:nearby('hare', 1):each() do
    hare.energy = hare.energy - 4
  end
end";
    let scenario = "seed: 1\nworld: { size: [9, 9] }\norder: species
species: { hare: { agents: [{ at: [1, 1] }, { at: [6, 6] }] }, fox: { agents: [{ at: [2, 1] }] } }";
    Sketch::new(scenario).species("hare", hare).species("fox", fox)
}

#[test]
fn a_trace_has_the_lines_values_draws_neighbours_and_others_changes() {
    let mut trial = chase().open();
    let trace = trial.run(5).session.trace(1, 1).unwrap();
    assert_eq!(trace.steps.iter().map(|step| step.site.line).collect::<Vec<_>>(), [3, 4, 5, 6]);
    assert_eq!(trace.steps[0].values, ["me.energy = 5", "me.energy ← 4"]);
    assert_eq!(trace.steps[1].values, ["me.energy = 4", "me.energy < 1 = false"]);
    assert_eq!(trace.steps[2].values, ["me:nearby('fox', 1) = 1 agent", "fox ← fox #3"]);
    assert_eq!(trace.steps[2].agents, [3]);
    assert_eq!(trace.steps.iter().map(|step| step.draws.len()).collect::<Vec<_>>(), [0, 0, 0, 1]);

    let changes = trace
        .changes
        .iter()
        .map(|change| format!("{change} by {} at {}", change.author, change.site.as_ref().unwrap().line));
    let expected = [
        "energy: 5 → 4 by hare #1 at 3",
        "seen: [3] → [3,3] by hare #1 at 6",
        "energy: 4 → 0 by fox #3 at 3",
    ];
    assert_eq!(changes.collect::<Vec<_>>(), expected);
    assert_eq!(trial.session.tick(), 5);
}

#[test]
fn a_lone_name_that_is_tested_and_a_sum_that_is_compared_are_shown() {
    let step = "step = function(me)\nlocal n = 3\nif n then n = n end\nif n * 10 < 2 + n then end\nend";
    let mut trial = Sketch::new("species: { ant: { count: 1 } }").species("ant", step).open();
    let steps = trial.session.trace(1, 0).unwrap().steps;
    assert_eq!(steps[1].values, ["n = 3", "n ← 3"]);
    assert_eq!(steps[2].values, ["n * 10 = 30", "2 + n = 5", "n * 10 < 2 + n = false"]);
}

#[test]
fn the_draw_that_is_shown_is_the_one_that_was_used() {
    let step = "state = { n = 0 }, step = function(me) math.random()\nme.n = math.random() end";
    let mut trial = Sketch::new("species: { a: { count: 3 } }").species("a", step).open();
    let trace = trial.session.trace(2, 0).unwrap();
    assert_eq!(trace.steps[1].draws, [trial.run(1).session.agent(2).unwrap().number("n").unwrap()]);
}

#[test]
fn the_last_change_is_found_however_long_ago_and_whoever_made_it() {
    let mut trial = chase().open();
    let session = &mut trial.run(1).session;
    session.command(Command::Edit { id: 2, field: "pos".into(), value: "[5, 5]".into() }).unwrap();
    (0..200).for_each(|_| session.step().unwrap());
    let mut last = |id, field| {
        let change = session.last_change_to(id, field).unwrap()?;
        Some((change.tick, change.author, change.site.map(|site| site.line)))
    };
    assert_eq!(last(1, "alive"), Some((2, "hare #1".into(), Some(4))));
    assert_eq!(last(1, "seen"), Some((1, "hare #1".into(), Some(6))));
    assert_eq!(last(2, "alive"), Some((9, "hare #2".into(), Some(4))));
    assert_eq!(last(2, "pos"), Some((1, "an edit".into(), None)));
    assert_eq!(last(3, "pos"), None);
    assert_says(&session.trace(1, 3).unwrap_err(), &["#1 has died before tick 3"]);
    assert_says(&session.trace(3, 202).unwrap_err(), &["has not reached tick 202"]);
}

#[test]
fn a_simultaneous_step_a_birth_and_a_failure_are_traced() {
    let species = "update = 'simultaneous', state = { n = 0 },
step = function(me) me.n = me.n + me.id end,
interact = function(me)
  if me.id == 1 then me:reproduce().n = 7 end
  if world.tick == 1 then error('late') end
end";
    let mut trial = Sketch::new("species: { a: { count: 300 } }").species("a", species).open();
    let described = |session: &mut Session, id, tick| {
        let changes = session.trace(id, tick).unwrap().changes;
        changes.iter().map(|change| format!("{change} by {}", change.author)).collect::<Vec<_>>()
    };
    assert_eq!(described(&mut trial.session, 200, 0), ["n: 0 → 200 by a #200"]);
    assert_eq!(described(&mut trial.session, 301, 0), ["born by a #1", "n: 0 → 7 by a #1"]);
    assert_says(&trial.run(1).session.trace(5, 1).unwrap().error.unwrap(), &["late", "a.lua:5"]);
}

#[test]
fn every_shipped_model_traces_to_its_own_hash_and_is_not_changed() {
    for listed in faunarium::project::scenarios().iter().filter(|listed| listed.name != "murmuration") {
        let [mut traced, mut plain] =
            [(); 2].map(|()| Session::open(&listed.name, &Options::new().seed(2)).unwrap());
        for _ in 0..3 {
            let agent = traced.agents().last().map(|agent| agent.id());
            let trace = agent.map(|agent| traced.trace(agent, traced.tick()).unwrap());
            traced.step().and(plain.step()).unwrap();
            assert_eq!(traced.hash(), plain.hash(), "{}", listed.name);
            assert!(
                trace.is_none_or(|trace| trace.error.is_none() && trace.hash == plain.hash()),
                "{}",
                listed.name
            );
        }
    }
}

#[test]
fn a_breakpoint_is_reached_only_where_its_condition_holds() {
    let mut trial = chase().open();
    let file = trial.session.trace(1, 0).unwrap().steps[0].site.file.clone();
    let at = |line, condition: &str| [Breakpoint { file: file.clone(), line, condition: condition.into() }];
    let mut hits = Vec::new();
    for _ in 0..4 {
        hits.push(
            trial.session.breakpoint_ahead(&at(4, "me.energy == 7")).unwrap().and_then(|hit| hit.agent),
        );
        trial.run(1);
    }
    assert_eq!(hits, [None, None, Some(2), None]);
    assert_eq!(trial.session.breakpoint_ahead(&at(6, "")).unwrap().unwrap().site.line, 6);
    for (line, condition, words) in [
        (1, "", "cannot pause at this line"),
        (4, "me.energy <", "condition is wrong"),
        (4, "me.enrgy", "enrgy"),
    ] {
        assert_says(&trial.session.breakpoint_ahead(&at(line, condition)).unwrap_err(), &[words]);
    }
    assert_eq!(
        [("hare == 1", true), ("hare > 1 or tick < 4", false)].map(|(test, holds)| trial
            .session
            .passes(test)
            .unwrap()
            == holds),
        [true; 2]
    );
    assert_says(&trial.session.passes("hair < 1").unwrap_err(), &["hare"]);
}

#[test]
fn the_command_prints_the_same() {
    let sketch = chase();
    let output =
        faunarium_in(&sketch.path(), &["trace", ".", "--agent", "1", "--tick", "9", "--field", "alive"]);
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_says(&printed, &["In tick 2, by hare #1: died", "hare.lua:4", "me.energy < 1 = true"]);
    assert_says(&printed, &[&sketch.open().run(3).session.trace(1, 2).unwrap().to_string()]);
}

#[test]
fn a_fork_follows_its_own_course_past_where_that_was_left() {
    let mut trial = chase().open();
    let session = &mut trial.run(2).session;
    session.rewind(1).unwrap();
    session.command(Command::Kill { id: 3 }).unwrap();
    let energy_at_3 = |branch| {
        let mut fork = session.fork(branch).unwrap();
        (fork.tick()..3).for_each(|_| fork.step().unwrap());
        fork.agent(1).map(|hare| hare.value("energy").unwrap())
    };
    assert_eq!([None, Some(0)].map(energy_at_3), [Some(Value::Number(3.0)), None]);
    assert_eq!((session.tick(), session.branches()[0].last_tick()), (1, 2));
}

#[test]
fn the_console_keeps_its_variables_and_a_replay_needs_none() {
    let sketch = chase();
    let mut trial = sketch.open();
    let mut say = |code: &str| trial.session.console(code).unwrap().join("");
    for line in
        ["n = 2", "n = n + 1", "local t = { n, k = 'a\\nb', vec(1, 2) }", "hares = world.agents('hare')"]
    {
        assert_eq!(say(line), "");
    }
    say("function times(k) return n * k end");
    say("young = world.spawn('hare', { energy = times(5) })");
    assert_eq!(
        [say("n == 3"), say("#t.k + t[2].y + t[1]"), say("hares:count()"), say("young.energy")],
        ["true", "8", "3", "15"]
    );
    say("young.energy = n");
    let save = sketch.path().join("run.fauna");
    trial.run(2).session.save(&save).unwrap();
    assert_eq!(Session::replay(&save, &Options::new()).unwrap().mismatch, None);
}
