//! Ecologia, Universe and Evolution as wholes. Their rules one by one are species tests.

use std::collections::HashSet;

use faunarium::render::Scene;
use faunarium::{Options, Session};
use faunarium_tests::{Sketch, over_seeds, repository};

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

pub fn open(name: &str, seed: u64, assignments: &[&str]) -> Session {
    let options =
        assignments.iter().fold(Options::new().seed(seed).history(0), |options, one| options.set(one));
    Session::open(name, &options).unwrap()
}

fn metrics_at<const N: usize>(session: &mut Session, tick: u64, names: [&str; N]) -> [f64; N] {
    (session.tick()..tick).try_for_each(|_| session.step()).unwrap();
    names.map(|name| session.metric(name).unwrap().unwrap())
}

/// For some updates, the original program's mean and standard deviation of each metric.
fn assert_within_bands<const N: usize>(humidity: &str, names: [&str; N], bands: [(u64, [(f64, f64); N]); 5]) {
    let runs = over_seeds(30, |seed| {
        let mut session = open("ecologia", seed, &[&format!("params.humidity={humidity}")]);
        bands.map(|(update, _)| metrics_at(&mut session, update, names))
    });
    for (row, (update, expected)) in bands.into_iter().enumerate() {
        for (column, (mean, deviation)) in expected.into_iter().enumerate() {
            let ours = runs.iter().map(|run| run[row][column]).sum::<f64>() / 30.0;
            let report = format!(
                "{humidity}, update {update}, {}: {ours:.1} against {mean} ± {deviation}",
                names[column]
            );
            println!("{report}");
            assert!((ours - mean).abs() <= deviation.max(2.0), "{report}");
        }
    }
}

#[test]
fn wet_ecologia_falls_within_the_originals_bands() {
    assert_within_bands(
        "Wet",
        ["herbivore", "carnivore", "grass"],
        [
            (20, [(357.0, 22.0), (49.0, 1.0), (98.0, 0.3)]),
            (50, [(491.0, 33.0), (51.0, 6.0), (96.0, 0.4)]),
            (100, [(1354.0, 252.0), (40.0, 7.0), (89.0, 2.0)]),
            (200, [(5503.0, 770.0), (34.0, 15.0), (52.0, 6.0)]),
            (500, [(6416.0, 1010.0), (35.0, 24.0), (20.0, 12.0)]),
        ],
    );
}

#[test]
fn ecologia_in_drought_falls_within_the_originals_bands() {
    assert_within_bands(
        "Drought",
        ["herbivore", "carnivore"],
        [
            (20, [(360.0, 15.0), (48.0, 1.0)]),
            (50, [(377.0, 26.0), (48.0, 6.0)]),
            (100, [(96.0, 36.0), (25.0, 5.0)]),
            (200, [(142.0, 47.0), (1.0, 1.0)]),
            (500, [(166.0, 47.0), (0.0, 0.0)]),
        ],
    );
}

#[test]
fn no_tile_ever_holds_two() {
    for (name, setting) in [
        ("ecologia", "world.size=[50,50]"),
        ("universe-board", "world.space=grid"),
        ("universe-board", "world.space=hex"),
    ] {
        let mut session = open(name, 1, &[setting]);
        for _ in 0..400 {
            session.step().unwrap();
            let mut taken = HashSet::new();
            assert!(session.agents().all(|agent| taken.insert(agent.pos().map(f64::to_bits))), "{name}");
        }
        assert!(session.agent_steps() > 10_000, "{name}");
    }
}

#[test]
fn ecologia_breeds_clones_only_at_mutation_rate_0() {
    let genomes = |rate: u8| {
        let mut session = open(
            "ecologia",
            1,
            &["world.size=[70,70]", &format!("species.herbivore.genes.mutation_rate={rate}")],
        );
        assert!(metrics_at(&mut session, 150, ["generation"])[0] >= 2.0);
        let herbivores = session.agents().filter(|agent| agent.species() == "herbivore");
        let genes = |genome: String| genome.split_once("genes:").unwrap().1.to_owned();
        herbivores.map(|agent| genes(agent.genome())).collect::<HashSet<_>>().len()
    };
    assert!(genomes(0) == 1 && genomes(10) > 20);
}

/// With no brains, creatures meet berries and toadstools alike.
#[test]
fn evolution_teaches_creatures_to_prefer_berries_within_a_minute() {
    let brainless = ["species.creature.genes.weights=0", "species.creature.params.mutation=0"];
    let outcomes = over_seeds(6, |seed| {
        [&[][..], &brainless].map(|settings| {
            metrics_at(&mut open("evolution", seed, settings), 1800, ["berry_share", "turn_to_berry"])
        })
    });
    for [[share, turn], [blind_share, _]] in outcomes {
        assert!(
            share > 2.0 / 3.0 && turn > 0.0 && (blind_share - 0.5).abs() < 0.1,
            "{share} {turn} {blind_share}"
        );
    }
}

#[test]
fn an_ecologia_configuration_becomes_a_scenario_that_runs() {
    let example = std::fs::read_to_string(repository().join("scenarios/ecologia/example.conf")).unwrap();
    for text in [example.clone(), format!("\u{feff}{}", example.replace('\n', "\r\n"))] {
        let sketch = Sketch::new("").with("model/a.conf", text);
        stdout(&faunarium_in(&sketch.path(), &["import", "ecologia", "a.conf", "--out", "island.yaml"]));
        let mut session = Session::open(sketch.path().join("island.yaml"), &Options::new()).unwrap();
        assert_eq!(metrics_at(&mut session, 0, ["spring", "herbivore", "carnivore"]), [14.0, 120.0, 12.0]);
        assert_eq!((Scene::of(&mut session).extent, session.planned_ticks()), ([60.0, 40.0], Some(300)));
        let gene =
            |species, gene| session.agents().find(|agent| agent.species() == species).unwrap().number(gene);
        assert_eq!([gene("herbivore", "sight"), gene("carnivore", "strength")], [Some(5.0), Some(12.0)]);
    }
    let sketch = Sketch::new("").with("model/a.conf", "[world]\nwidht 60\n");
    let output = faunarium_in(&sketch.path(), &["import", "ecologia", "a.conf", "--out", "island.yaml"]);
    assert_says(&String::from_utf8_lossy(&output.stderr), &["a.conf:2", "widht"]);
    assert!(output.status.code() == Some(2) && !sketch.path().join("island.yaml").exists());
}
