//! Named phases.

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::assert_says;

fn pair(keys: &str) -> Sketch {
    let phases =
        "phases = { eat = function(me) print('eat') end, move = function(me, p) print('move', p.speed) end }";
    Sketch::new(&format!("{keys}\nspecies: {{ a: {{ count: 2 }} }}"))
        .species("a", &format!("params = {{ speed = 3 }}, {phases}"))
}

#[test]
fn everyone_finishes_a_phase_before_anyone_begins_the_next() {
    assert_eq!(
        pair("phases: [move, eat, move]").open().run(1).printed(),
        "move 3; move 3; eat; eat; move 3; move 3"
    );
}

#[test]
fn a_phase_can_run_every_few_ticks() {
    let mut trial = pair("phases: [move, { name: eat, every: 3 }]").open();
    let meals: Vec<usize> = (0..7).map(|_| trial.run(1).printed().matches("eat").count()).collect();
    assert_eq!(meals, [2, 0, 0, 2, 0, 0, 2]);
}

#[test]
fn step_comes_first_unless_it_is_listed_and_the_rules_can_take_part() {
    let body = "step = function() print('step') end, interact = function() print('interact') end,
        phases = { eat = function() print('eat') end }";
    for (phases, expected) in
        [("[eat]", "step; rules; eat; interact"), ("[eat, step]", "rules; eat; step; interact")]
    {
        let sketch =
            Sketch::new(&format!("phases: {phases}\nrules: rules.lua\nspecies: {{ a: {{ count: 1 }} }}"))
                .species("a", body)
                .rules("functions = { eat = function() print('rules') end }");
        assert_eq!(sketch.open().run(1).printed(), expected);
    }
}

#[test]
fn each_phase_has_an_order_and_draws_of_its_own() {
    let note = "function(me) print(me.id, math.random(1e9)) end";
    let sketch = Sketch::new("phases: [x, y]\nspecies: { a: { count: 30 } }")
        .species("a", &format!("phases = {{ x = {note}, y = {note} }}"));
    let lines = sketch.open().run(1).lines();
    let ids: Vec<&str> = lines.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_ne!(ids[..30], ids[30..]);
    assert!(lines[..30].iter().all(|line| !lines[30..].contains(line)));
}

#[test]
fn in_a_simultaneous_phase_all_see_the_others_as_they_were() {
    let body = "state = { n = 0 }, init = function(me) me.n = me.id end,
        phases = { pass = function(me) me.n = me:linked('ring'):sum('n') end }";
    let scenario = "phases: [{ name: pass, update: simultaneous }]\nspecies: { a: { count: 400 } }
networks: { ring: { ring: {}, directed: true } }";
    for threads in [1, 3] {
        let mut trial = Sketch::new(scenario).species("a", body).open_with(Options::new().threads(threads));
        let expected: Vec<f64> = (0..400).map(|place| f64::from((place + 5) % 400 + 1)).collect();
        assert_eq!(trial.run(5).numbers("n"), expected);
    }
}

#[test]
fn of_those_who_enter_one_cell_at_once_one_wins_by_chance() {
    let scenario =
        "world: { size: [3, 1], edges: wall, capacity: 1 }\nphases: [{ name: go, update: simultaneous }]
species: { a: { agents: [{ at: [0, 0] }, { at: [2, 0] }] } }";
    let mut trial =
        Sketch::new(scenario).species("a", "phases = { go = function(me) me:move_to(vec(1, 0)) end }").open();
    let mut left_wins = 0;
    for seed in 0..200 {
        trial.session.restart(seed).unwrap();
        let columns: Vec<f64> = trial.run(1).session.agents().map(|agent| agent.pos()[0]).collect();
        assert!(columns == [1.0, 2.0] || columns == [0.0, 1.0], "{columns:?}");
        left_wins += usize::from(columns[0] == 1.0);
    }
    assert!((75..=125).contains(&left_wins), "{left_wins}");
}

/// Rule 184: a car moves if the cell ahead was empty, so a jam dissolves from its front, one car a tick.
#[test]
fn a_simultaneous_move_sees_cells_as_they_were() {
    let scenario =
        "world: { size: [9, 1], capacity: 1 }\nmap: { rows: 'aaa......', legend: { a: a } }\nspecies: { a: }";
    let mut trial = Sketch::new(scenario)
        .species("a", "update = 'simultaneous', step = function(me) me:move(vec(1, 0)) end")
        .open();
    let columns: Vec<f64> = trial.run(3).session.agents().map(|agent| agent.pos()[0]).collect();
    assert_eq!(columns, [1.0, 3.0, 5.0]);
}

#[test]
fn mistakes_with_phases_are_explained() {
    assert_says(&pair("phases: [move, eta]").failure(), &["no species has a phase `eta`", "scenario.yaml:1"]);
    assert_says(&pair("phases: [{ name: move, every: 0 }]").failure(), &["1 or more"]);
    assert_says(&pair("phases: [move]").open().warned(), &["the phase `eat` never runs", "a.lua:1"]);
}
