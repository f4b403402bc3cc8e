//! Going back, going on, branching, and getting the same run by every road.

use std::path::Path;

use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, repository};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::assert_says;
use crate::command::{faunarium_in, json};
use crate::repeating::busy_world;

fn run_to(session: &mut Session, tick: u64) -> String {
    while session.tick() < tick {
        session.step().unwrap_or_else(|error| panic!("{error}"));
    }
    session.hash()
}

fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().flatten() {
        match entry.path() {
            folder if folder.is_dir() => copy_folder(&folder, &to.join(entry.file_name())),
            file => drop(std::fs::copy(file, to.join(entry.file_name())).unwrap()),
        }
    }
}

fn assert_every_road_gives_one_hash(folder: &Path) {
    const END: u64 = 80;
    let open = || Session::open(folder, &Options::new().seed(5).on_print(|_| {})).unwrap();
    let mut straight = open();
    let expected = run_to(&mut straight, END);

    json(&faunarium_in(
        folder,
        &["run", ".", "--seed", "5", "--ticks", "33", "--save", "half.fauna", "--json"],
    ));
    let elsewhere = tempfile::tempdir().unwrap();
    std::fs::rename(folder.join("half.fauna"), elsewhere.path().join("half.fauna")).unwrap();
    let resumed = json(&faunarium_in(elsewhere.path(), &["run", "half.fauna", "--ticks", "47", "--json"]));
    // The command ends at a stop condition, where a session goes on.
    let reached = resumed["tick"].as_u64().unwrap();
    assert!(reached == END || !resumed["stopped"].is_null());
    assert_eq!(
        resumed["hash"],
        if reached == END { expected.clone() } else { run_to(&mut open(), reached) },
        "{folder:?} resumed"
    );

    for tick in [70, 3, 0] {
        straight.rewind(tick).unwrap();
        assert_eq!(run_to(&mut straight, END), expected, "{folder:?} from tick {tick}");
    }

    let (mut reloaded, scenario) = (open(), folder.join("scenario.yaml"));
    for tick in 1..=END {
        // With no difference at all, a reload would have nothing to do.
        std::fs::write(&scenario, std::fs::read_to_string(&scenario).unwrap() + "\n").unwrap();
        assert_eq!(reloaded.reload().unwrap().changed.len(), 1);
        run_to(&mut reloaded, tick);
    }
    assert_eq!(reloaded.hash(), expected, "{folder:?} reloaded");
}

/// The tick that the command ends at, when it resumes a run that was saved at its stop.
fn resumed_after_stop(stop: &str, rules: &str, flags: &[&str]) -> u64 {
    let sketch = Sketch::new(&format!("stop: {stop}\nrules: rules.lua")).rules(rules);
    let first = json(&faunarium_in(&sketch.path(), &["run", ".", "--save", "end.fauna", "--json"]));
    assert_eq!(first["tick"], 3);
    let resume = [&["run", "end.fauna", "--ticks", "5", "--json"], flags].concat();
    let resumed = json(&faunarium_in(&sketch.path(), &resume));
    assert_eq!(resumed["hash"] == first["hash"], resumed["tick"] == 3);
    assert_eq!(resumed["stopped"].is_null(), resumed["tick"] == 8);
    resumed["tick"].as_u64().unwrap()
}

#[test]
fn a_run_that_has_ended_gains_no_tick_by_being_resumed() {
    assert_eq!(resumed_after_stop("tick >= 3", "", &[]), 3);
    assert_eq!(resumed_after_stop("tick >= 3", "", &["--scripts", "."]), 3);
    let ending = "after_tick = function() if world.tick >= 2 then world.stop() end end";
    assert_eq!(resumed_after_stop("[]", ending, &[]), 3);
}

#[test]
fn a_run_goes_on_from_a_stop_that_no_longer_holds() {
    assert_eq!(resumed_after_stop("tick == 3", "", &[]), 8);
    assert_eq!(resumed_after_stop("tick >= 3", "", &["--set", "stop=[]"]), 8);
    assert_eq!(resumed_after_stop("[tick == 3, tick == 4]", "", &[]), 4);
}

#[test]
fn every_shipped_scenario_survives_saving_reloading_and_rewinding() {
    let project = tempfile::tempdir().unwrap();
    for folder in ["species", "scenarios"] {
        copy_folder(&repository().join(folder), &project.path().join(folder));
    }
    let scenarios: Vec<_> = project.path().join("scenarios").read_dir().unwrap().flatten().collect();
    assert!(scenarios.len() >= 3);
    scenarios.iter().for_each(|scenario| assert_every_road_gives_one_hash(&scenario.path()));
}

#[test]
fn so_does_a_world_of_lists_references_and_threads() {
    assert_every_road_gives_one_hash(&busy_world().path());
}

#[test]
fn going_back_and_on_again_leaves_one_row_a_tick() {
    let mut session = Session::open("schelling", &Options::new().seed(1).series(true)).unwrap();
    let (midway, end) = (run_to(&mut session, 50), run_to(&mut session, 100));
    session.rewind(50).unwrap();
    assert_eq!((session.hash(), run_to(&mut session, 100)), (midway, end));
    for name in session.metric_names() {
        assert!(session.timeline().series(&name).map(|(tick, _)| tick).eq(0..=100));
    }
    assert_says(&session.rewind(101).unwrap_err(), &["has not reached tick 101"]);
}

fn counter(amount: u32) -> String {
    format!("state = {{ n = 0 }}, step = function(me) me.n = me.n + {amount} print(me.n) end")
}

#[test]
fn a_rewind_brings_back_that_tick_s_scripts_and_a_change_there_makes_a_branch() {
    let sketch =
        Sketch::new("species: { a: { count: 1 } }\nmetrics: { n: { sum: a.n } }").species("a", &counter(1));
    let mut trial = sketch.open_with(Options::new().series(true));
    trial.run(4);
    sketch.write_species("a", &counter(10));
    trial.session.reload().unwrap();
    let old_end = trial.run(2).session.hash();
    trial.lines();

    trial.session.rewind(2).unwrap();
    assert_eq!(
        trial.run(4).printed(),
        "3; 4; 14; 24",
        "the recorded reload is repeated, and nothing is printed twice"
    );
    assert!(trial.session.branches().is_empty());

    trial.session.rewind(2).unwrap();
    trial.session.reload().unwrap();
    trial.run(1);
    let values = |timeline: &faunarium::Timeline| {
        timeline.series("n").filter_map(|(_, value)| value).collect::<Vec<_>>()
    };
    assert_eq!(values(trial.session.timeline()), [0.0, 1.0, 2.0, 12.0]);
    assert_eq!(values(&trial.session.branches()[0]), [0.0, 1.0, 2.0, 3.0, 4.0, 14.0, 24.0]);
    trial.session.switch_branch(0).unwrap();
    assert_eq!((trial.session.hash(), trial.session.branches()[0].last_tick()), (old_end, 3));
}

#[test]
fn checkpoints_keep_to_their_budget_and_every_tick_stays_in_reach() {
    let sketch = Sketch::new(
        "world: { size: [100, 100] }\nlayers: { a: { initial: { uniform: [0, 1] }, decay: 0.001 }, b: }",
    );
    let mut session = sketch.open_with(Options::new().history(1)).session;
    let hashes: Vec<String> = (0..=2000).step_by(125).map(|tick| run_to(&mut session, tick)).collect();
    assert!((500_000..=1 << 20).contains(&session.history_bytes()), "{}", session.history_bytes());
    for (index, hash) in hashes.iter().enumerate().rev() {
        session.rewind(index as u64 * 125).unwrap();
        assert_eq!(&session.hash(), hash);
    }
}

#[test]
fn commands_do_what_they_say_or_nothing() {
    let sketch = Sketch::new("world: { size: [3, 1], capacity: 1, edges: wall }\nlayers: { food: }\nspecies: { a: { agents: [{ at: [0, 0] }] } }\nmetrics: { food: { sum: food } }")
        .species("a", "params = { k = 1 }, state = { pal = ref() }, genes = { size = gene(1, { max = 5 }) },
            init = function(me) me:deposit('food', 1) assert(me.x < 2, 'not here') end,
            step = function(me, p) if me.id == 1 then print(me.size, me.pal, me.vel, me.pos, p.k) end end");
    let mut trial = sketch.open();
    let edit = |field: &str, value: &str| Command::Edit { id: 1, field: field.into(), value: value.into() };
    let spawn = |x| Command::Spawn { species: "a".into(), at: Some([x, 0.0, 0.0]) };
    assert_eq!(trial.session.command(spawn(1.0)).unwrap(), Some(2));
    let before = trial.session.hash();
    for (command, piece) in [
        (spawn(1.0), "no room"),
        (spawn(2.0), "not here"),
        (spawn(f64::NAN), "NaN"),
        (edit("size", "6"), "at most 5"),
        (edit("szie", "2"), "did you mean `size`?"),
        (edit("pos", "[1, 0]"), "no room"),
        (Command::Kill { id: 9 }, "no living agent #9"),
        (Command::Set { path: "species.a.count".into(), value: "1".into() }, "not something that can be set"),
    ] {
        assert_says(&trial.session.command(command).unwrap_err(), &[piece]);
        assert_eq!(trial.session.hash(), before);
    }
    let set = Command::Set { path: "species.a.params.k".into(), value: "7".into() };
    let paint = Command::Paint { layer: "food".into(), at: [2.0, 0.0, 0.0], value: 10.0 };
    for command in [
        edit("size", "4"),
        edit("pal", "2"),
        edit("vel", "[0, 1]"),
        edit("pos", "[2, 0]"),
        set,
        paint,
        Command::Kill { id: 2 },
    ] {
        trial.session.command(command).unwrap();
    }
    assert_eq!((&*trial.run(1).printed(), trial.metric("food")), ("4 dead agent #2 (0, 1) (2, 0) 7", 12.0));
}

#[derive(Clone, Debug)]
enum Deed {
    Step(u64),
    Spawn(u8),
    Kill(usize),
    Edit(usize, u8),
    Reload(u8),
    Reseed(u8),
    /// To this share of the way through the run.
    Rewind(f64),
    SaveAndLoad,
}

fn deeds() -> impl Strategy<Value = Vec<Deed>> {
    let deed = prop_oneof![
        4 => (1..50_u64).prop_map(Deed::Step),
        2 => (0..12_u8).prop_map(Deed::Spawn),
        2 => any::<usize>().prop_map(Deed::Kill),
        2 => (any::<usize>(), any::<u8>()).prop_map(|(who, value)| Deed::Edit(who, value)),
        2 => (0..4_u8).prop_map(Deed::Reload),
        1 => any::<u8>().prop_map(Deed::Reseed),
        3 => (0.0..=1.0).prop_map(Deed::Rewind),
        1 => Just(Deed::SaveAndLoad),
    ];
    prop::collection::vec(deed, 1..25)
}

/// Odd versions have a field that even ones lack.
fn grazer(version: u8) -> String {
    let extra = if version % 2 == 1 {
        ("seen = map(),", "if me.pal then me.seen[me.pal] = world.tick end")
    } else {
        ("", "")
    };
    format!(
        "state = {{ {} energy = 5, pal = ref() }}, init = function(me) me.energy = math.random(9) end,
        step = function(me) me:wander() me.pal = me:nearby('a', 3):random() or me.pal {}
          me.energy = me.energy - 0.{version}5 + me:take('food', 0.5) + me:nearby('a', 2):sum('energy') / 1e3
          if me.energy < 0 or me.age > 40 then me:die() elseif me.energy > 6 and world.count() < 40 then me.energy = 3 me:reproduce() end
        end",
        extra.0, extra.1
    )
}

/// What a straight run must do at some tick to keep up.
#[derive(Clone)]
enum Change {
    Command(Command),
    Script(u8),
}

fn apply(session: &mut Session, sketch: &Sketch, change: &Change) -> bool {
    match change {
        Change::Command(command) => session.command(command.clone()).is_ok(),
        Change::Script(version) => {
            sketch.write_species("a", &grazer(*version));
            !session.reload().unwrap().changed.is_empty()
        }
    }
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    /// The test keeps its own list of what should have happened, and plays that straight through.
    #[test]
    fn any_sequence_of_deeds_equals_a_straight_run(deeds in deeds(), is_continuous: bool, budget in 0..2_usize) {
        let world = if is_continuous { "space: continuous" } else { "capacity: 2" };
        let scenario = format!("seed: 3\nworld: {{ size: [12, 12], {world} }}\nlayers: {{ food: {{ max: 1, regrow: 0.1 }} }}\nspecies: {{ a: {{ count: 20 }} }}");
        let (sketch, options) = (Sketch::new(&scenario).species("a", &grazer(0)), Options::new().history(budget));
        let (mut session, save) = (Session::open(sketch.path(), &options).unwrap(), sketch.root().join("run.fauna"));
        let (mut changes, mut done) = (Vec::<(u64, Change)>::new(), 0);
        for deed in deeds {
            let ids: Vec<u64> = session.agents().map(|agent| agent.id()).collect();
            let someone = |index: usize| ids.get(index % ids.len().max(1)).copied().unwrap_or(0);
            let change = match deed {
                Deed::Spawn(x) => Change::Command(Command::Spawn { species: "a".into(), at: (x > 0).then_some([x.into(), 1.0, 0.0]) }),
                Deed::Kill(who) => Change::Command(Command::Kill { id: someone(who) }),
                Deed::Edit(who, value) => Change::Command(Command::Edit { id: someone(who), field: "energy".into(), value: value.to_string() }),
                Deed::Reseed(seed) => Change::Command(Command::Reseed { seed: seed.into() }),
                Deed::Reload(version) => Change::Script(version),
                Deed::Step(ticks) => {
                    (0..ticks).try_for_each(|_| session.step()).unwrap();
                    done = changes.partition_point(|(tick, _)| *tick < session.tick());
                    continue;
                }
                Deed::Rewind(share) => {
                    session.rewind((share * session.timeline().last_tick() as f64) as u64).unwrap();
                    done = changes.partition_point(|(tick, _)| *tick < session.tick());
                    continue;
                }
                Deed::SaveAndLoad => {
                    // Going on with the files on disk needs them to be those of this moment.
                    changes.truncate(done);
                    let version = changes.iter().rev().find_map(|(_, change)| if let Change::Script(version) = change { Some(*version) } else { None });
                    sketch.write_species("a", &grazer(version.unwrap_or(0)));
                    session.save(&save).unwrap();
                    session = Session::open(&save, &options.clone().scripts(sketch.path())).unwrap();
                    continue;
                }
            };
            if apply(&mut session, &sketch, &change) {
                changes.truncate(done);
                changes.push((session.tick(), change));
                done += 1;
            }
        }
        let fresh = Sketch::new(&scenario).species("a", &grazer(0));
        let mut straight = Session::open(fresh.path(), &Options::new().history(0)).unwrap();
        for (tick, change) in &changes[..done] {
            run_to(&mut straight, *tick);
            prop_assert!(apply(&mut straight, &fresh, change));
        }
        prop_assert_eq!(run_to(&mut straight, session.tick()), session.hash());
        session.save(&save).unwrap();
        prop_assert_eq!(Session::replay(&save, &options).unwrap().mismatch, None);
    }
}
