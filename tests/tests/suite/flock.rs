//! Flock as a whole. Its forces and rules one by one are species tests.

use faunarium::render::Scene;
use faunarium::{Options, Session};
use faunarium_tests::over_seeds;
use glam::DVec3;

use crate::games::key;
use crate::worlds::open;

const IMMORTAL: [&str; 3] =
    ["species.bird.params.drain=0", "species.poisonous.params.health=0", "species.bird.params.grief=0"];

fn places(session: &Session, species: &str) -> Vec<DVec3> {
    session.agents().filter(|agent| agent.species() == species).map(|agent| agent.pos().into()).collect()
}

/// The player dives and weaves through a wood, so that the flock is led at everything.
#[test]
fn no_bird_is_ever_within_a_tree_or_under_the_ground() {
    let brushes = over_seeds(8, |seed| {
        let mut session = open("flock", seed, &["landscape.trees=1", "params.swarms=2"]);
        let (landscape, mut brushes) = (Scene::of(&mut session).landscape.unwrap(), 0);
        key(&mut session, "down", true);
        for tick in 0..900 {
            (tick % 40 == 0).then(|| key(&mut session, "left", tick % 120 == 0));
            session.step().unwrap();
            for place in [places(&session, "bird"), places(&session, "leader")].concat() {
                assert!(
                    place.z > landscape.ground(place.truncate().into())
                        && landscape.trees_near(place.into(), 0.1).count() == 0,
                    "seed {seed}, tick {tick}"
                );
                brushes += landscape.trees_near(place.into(), 1.0).count();
            }
        }
        brushes
    });
    assert!(brushes.iter().sum::<usize>() > 100, "they must come near enough for this to mean anything");
}

#[test]
fn a_confident_flock_stays_nearer_its_leader() {
    let spread = |seed, confidence: u8| {
        let fixed =
            ["species.fun.params.confidence=0", "species.healthy.params.confidence=0", "params.swarms=4"];
        let mut session = open("flock", seed, &[&IMMORTAL[..], &fixed].concat());
        session
            .command(faunarium::Command::Lua { code: format!("world.state.confidence = {confidence}") })
            .unwrap();
        let mut distances = Vec::new();
        while session.tick() < 600 {
            session.step().unwrap();
            let leader = places(&session, "leader")[0];
            distances.extend(places(&session, "bird").into_iter().map(|bird| bird.distance(leader)));
        }
        distances.iter().sum::<f64>() / distances.len() as f64
    };
    let pairs = over_seeds(12, |seed| [spread(seed, 100), spread(seed, 15)]);
    assert!(pairs.iter().all(|[high, low]| high < low), "{pairs:?}");
}

#[test]
fn an_autopilot_that_avoids_poison_outlives_one_that_does_not() {
    let life = |seed, caution: u8| {
        let mut session = open(
            "flock",
            seed,
            &[&format!("species.leader.params.caution={caution}"), "params.birds=10", "params.swarms=8"],
        );
        while session.stopped().is_none() {
            session.step().unwrap();
        }
        session.tick() as f64
    };
    let gains = over_seeds(16, |seed| life(seed, 45) - life(seed, 0));
    let mean = gains.iter().sum::<f64>() / 16.0;
    let error = (gains.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / 15.0 / 16.0).sqrt();
    assert!(mean > 3.0 * error, "{gains:?}");
}

#[test]
fn a_played_game_replays_to_the_same_score() {
    let mut game = Session::open("flock", &Options::new().seed(2)).unwrap();
    for (name, ticks) in [("down", 20), ("enter", 500), ("left", 25), ("up", 10), ("enter", 400)] {
        key(&mut game, name, true);
        (0..ticks).try_for_each(|_| game.step()).unwrap();
        key(&mut game, name, false);
    }
    game.step().unwrap();
    let (score, folder) = (game.metric("score").unwrap(), tempfile::tempdir().unwrap());
    game.save(folder.path().join("game.fauna")).unwrap();
    let mut again = Session::open(folder.path().join("game.fauna"), &Options::new().history(0)).unwrap();
    again.rewind(0).unwrap();
    assert_eq!(again.metric("score").unwrap(), Some(0.0));
    (0..956).try_for_each(|_| again.step()).unwrap();
    assert!(score > Some(0.0) && again.metric("score").unwrap() == score && again.hash() == game.hash());
}

#[test]
fn over_100_km_the_swarms_keep_up_and_do_not_pile_up() {
    let mut session = open(
        "flock",
        1,
        &[&IMMORTAL[..], &["params.birds=1", "params.swarms=3", "species.swarm.params.butterflies=5"]]
            .concat(),
    );
    key(&mut session, "up", true);
    while places(&session, "leader")[0].truncate().length() < 100_000.0 {
        (0..1000).try_for_each(|_| session.step()).unwrap();
        let (leader, swarms) = (places(&session, "leader")[0], places(&session, "swarm"));
        assert!(
            session.agents().count() <= 2 + 4 * 6
                && swarms.len() >= 2
                && swarms.iter().all(|swarm| swarm.distance(leader) < 500.0)
        );
    }
}

#[test]
fn starlings_hold_together_and_make_way_for_the_falcon() {
    let near_the_falcon = |seed, fear: u8| {
        let settings = [
            "species.starling.count=1500",
            "species.starling.region.radius=15",
            &format!("species.starling.params.fear={fear}"),
        ];
        let (mut session, mut near) = (open("murmuration", seed, &settings), 0);
        for _ in 0..400 {
            session.step().unwrap();
            let falcon = places(&session, "falcon")[0];
            near += places(&session, "starling")
                .iter()
                .filter(|starling| starling.distance(falcon) < 5.0)
                .count();
        }
        assert!(
            places(&session, "starling")
                .iter()
                .all(|starling| starling.distance(DVec3::Z * 75.0) < 150.0 && starling.z > 25.0)
        );
        near
    };
    assert!(
        over_seeds(3, |seed| 2 * near_the_falcon(seed, 60) < near_the_falcon(seed, 0))
            .into_iter()
            .all(|holds| holds)
    );
}
