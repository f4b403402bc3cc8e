//! One seed gives one hash.

use std::collections::HashSet;

use faunarium::render::Scene;
use faunarium::{Options, Session};
use faunarium_tests::Sketch;

use crate::command::{faunarium, json};

/// Uses all that a thread could get wrong: chance, searches, lists, deaths, births and printing.
pub fn busy_world() -> Sketch {
    Sketch::new("world: { space: continuous, size: [60, 60] }\nlayers: { food: { initial: { uniform: [0, 1] }, regrow: 0.05, diffuse: 0.2 } }\nspecies: { fish: { count: 900 } }").species(
        "fish",
        "update = 'simultaneous', state = { energy = 3, mood = '', met = list(), pal = ref() }, genes = { sight = gene(3, { min = 1, max = 5, sd = 0.2 }) },
        step = function(me)
          local shoal = me:nearby('fish', me.sight)
          me:steer(shoal:mean_offset() + shoal:sum('vel') + world.random_direction())
          me.pal, me.mood = shoal:random(), me:chance(0.5) and 'calm' or 'wild'
          if me.pal then table.insert(me.met, me.pal) end
          me.energy = me.energy - math.random() ^ 1.5
          if me.energy < 0 then print(me) me:die() end
        end,
        interact = function(me)
          me.energy = me.energy + me:take('food', 0.4)
          if me.pal and me:chance(0.04) then me:reproduce { mate = me.pal } end
        end,
        touch = function(me, other) other.energy = other.energy - 0.01 * math.random() end",
    )
}

#[test]
fn threads_the_compiler_and_the_process_change_nothing() {
    let busy = busy_world();
    let busy = busy.path();
    let shipped = faunarium_tests::built_in_scenarios();
    let mut runs: Vec<Vec<&str>> = shipped.iter().map(|name| vec![name.as_str(), "--ticks", "8"]).collect();
    runs.push(vec![
        "boids",
        "--ticks",
        "8",
        "--set",
        "species.boid.update=simultaneous",
        "--set",
        "species.boid.count=700",
    ]);
    runs.push(vec![busy.to_str().unwrap(), "--ticks", "12"]);
    for run in runs {
        let outcome = |seed, flags: &[&str]| {
            let output = faunarium(&[&["run", "--json", "--seed", seed], &run[..], flags].concat());
            (json(&output)["hash"].clone(), output.stderr)
        };
        let expected = outcome("7", &["--threads", "1"]);
        for flags in [
            &["--threads", "1"][..],
            &["--threads", "2"],
            &["--threads", "5"],
            &["--no-jit", "--threads", "1"],
            &["--no-jit", "--threads", "5"],
        ] {
            assert_eq!(outcome("7", flags), expected, "{run:?} {flags:?}");
        }
        assert_ne!(outcome("8", &[]).0, expected.0, "{run:?} with another seed");
    }
}

#[test]
fn the_first_error_is_the_same_on_any_number_of_threads() {
    let sketch = Sketch::new("species: { a: { count: 2000 } }")
        .species("a", "update = 'simultaneous', step = function(me) assert(me.id < 700, 'no') end");
    for threads in [1, 2, 5] {
        let error = sketch.open_with(Options::new().threads(threads)).session.step().unwrap_err();
        crate::assert_says(&error, &["a #700 at tick 0"]);
    }
}

#[test]
fn a_restart_repeats_a_fresh_run() {
    let sketch = busy_world();
    let fresh = sketch.open_with(Options::new().seed(3)).run(6).session.hash();
    let mut warm = sketch.open_with(Options::new().seed(4));
    warm.run(9).session.restart(3).unwrap();
    assert_eq!(warm.run(6).session.hash(), fresh);
}

#[test]
fn watching_does_not_change_a_run() {
    let sketch = Sketch::new("world: { size: [9, 9] }\nrules: rules.lua\nspecies: { a: { count: 30 } }\nmetrics: { luck: { call: luck } }")
        .species("a", "step = function(me) me:wander() if me:chance(0.1) then me:move_to(me:nearby(nil, 3):random() or me) end end")
        .rules("functions = { luck = function() return math.random() + world.agents():random():nearby(nil, 1):count() + world.random_vacant_cell().x end }");
    let mut watched = sketch.open();
    for _ in 0..50 {
        watched.run(1).metric("luck");
        Scene::of(&mut watched.session);
    }
    assert_eq!(watched.session.hash(), sketch.open().run(50).session.hash());
}

#[test]
fn the_order_of_a_table_is_the_same_in_every_process() {
    let keys: String = (0..20).map(|key| format!("key{key} = {key}, ")).collect();
    let sketch = Sketch::new("seed: 1\nticks: 2\nspecies: { a: { count: 1 } }")
        .species("a", &format!("state = {{ n = 0 }}, step = function(me) for _, weight in pairs {{ {keys} }} do me.n = me.n + weight * math.random() end end"));
    let hash = |_| json(&faunarium(&["run", sketch.path().to_str().unwrap(), "--json"]))["hash"].to_string();
    assert_eq!((0..20).map(hash).collect::<HashSet<_>>().len(), 1);
}

#[test]
fn maths_is_right_and_the_same_with_the_compiler_on_and_off() {
    let code = "local digest = 0
        for step = 1, 3000 do
          local x = step / 37
          digest = (digest + math.sin(x) + math.cos(x) + math.atan2(x, 3) + math.exp(x / 20) + x ^ 1.7 + math.log(x)) % 1
        end
        print(string.format('%a', digest))
        print(math.sin(1), math.cos(1), math.atan2(1, 2), math.exp(1), 2 ^ 0.5, math.log(8, 2), math.round(-2.5), math.clamp(7, 0, 3))";
    let printed = faunarium_tests::ask("space: none", code);
    assert!(
        printed.ends_with(
            "0.8414709848079 0.54030230586814 0.46364760900081 2.718281828459 1.4142135623731 3 -3 3"
        ),
        "{printed}"
    );
}

/// These pin our own output across releases and systems: a change to one changes users' runs,
/// and must raise `BEHAVIOR` in the engine's session/save/mod.rs.
#[test]
fn hashes_are_pinned() {
    let hash = |name: &str| {
        let mut session = Session::open(name, &Options::new().seed(1)).unwrap();
        (0..10).try_for_each(|_| session.step()).unwrap();
        session.hash()
    };
    let maths = Sketch::new("species: { a: { count: 200 } }").species(
        "a",
        "state = { n = 0 }, step = function(me) local x = math.random() * 9 me.n = me.n + math.sin(x) + math.cos(x) + math.atan2(x, 2) + math.exp(x) + x ^ 0.3 end",
    );
    let hashes = [
        hash("wolf-sheep"),
        hash("boids"),
        hash("schelling"),
        maths.open().run(10).session.hash(),
        busy_world().open().run(10).session.hash(),
    ];
    assert_eq!(
        hashes,
        ["ce8b80344f1c6484", "91b5cd0ed88b584c", "c3abcdbf5f7d2e5d", "bb0244ee9101d15d", "c7ebb802643e0187"]
    );
}

#[test]
fn the_hash_sees_all_state_and_nothing_else() {
    let hash = |set: &str| {
        Sketch::new("params: { k: 1 }\nworld: { size: [3, 3] }\nlayers: { food: }\nspecies: { a: { agents: [{ at: [0, 0] }] } }")
            .species("a", "params = { m = 1 }, state = { n = 0, word = '', all = list() }")
            .open_with(Options::new().seed(1).set(set))
            .session
            .hash()
    };
    let changes = [
        "name=x",
        "params.k=2",
        "species.a.params.m=2",
        "species.a.state.n=1e-300",
        "species.a.state.word=x",
        "species.a.state.all=[0]",
        "species.a.state.vel=[1,0]",
        "species.a.agents.0.at=[0,1]",
        "layers.food.initial=1",
        "layers.food.regrow=1",
    ];
    assert_eq!(changes.map(hash).into_iter().collect::<HashSet<_>>().len(), changes.len());
    assert_eq!(hash("species.a.look.color=red"), hash("metrics.m={count: a}"));
}
