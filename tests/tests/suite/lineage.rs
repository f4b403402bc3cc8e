//! Family records, the pedigree and the tree.

use std::collections::BTreeSet;

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::command::{faunarium_in, stdout};

#[test]
fn the_pedigree_and_the_tree_tell_a_known_family() {
    // 1 bears 3 with 2, then 3 bears 4 and 5. 1 and 5 die, and only 1 has left descendants.
    let sketch = Sketch::new("ticks: 4\nworld: { space: none }\nspecies: { a: { count: 2 } }").species(
        "a",
        "genes = { g = 7 }, step = function(me)
          if me.id == 1 and world.tick == 0 then me:reproduce { mate = world.agents():where('id', '==', 2):random() } end
          if me.id == 3 and world.tick == 2 then me:reproduce() me:reproduce() end
          if me.id == 1 and world.tick == 1 then me:die('=old, \"tired\"') end
          if me.id == 5 then me:die('cold') end
        end",
    );
    stdout(&faunarium_in(&sketch.path(), &["run", ".", "--pedigree", "p.csv", "--tree", "t.nwk"]));
    let read = |name| std::fs::read_to_string(sketch.path().join(name)).unwrap();
    assert_eq!(
        read("p.csv").lines().collect::<Vec<_>>(),
        [
            "id,species,parent,mate,generation,born,died,cause,offspring,g",
            "1,a,,,0,0,1,\"'=old, \"\"tired\"\"\",1,7",
            "5,a,3,,2,2,3,cold,0,7",
            "2,a,,,0,0,,,1,7",
            "3,a,1,2,1,0,,,2,7",
            "4,a,3,,2,2,,,0,7",
        ]
    );
    assert_eq!(read("t.nwk").trim(), "(((a_4:2)a_3:0)a_1:0,a_2:0);");
}

/// Each tick, half die and the survivors fill their places.
fn churning(lineage: &str) -> Sketch {
    Sketch::new(&format!("lineage: {lineage}\nworld: {{ space: none }}\nspecies: {{ a: {{ count: 200 }} }}"))
        .species(
            "a",
            "step = function(me)
          if world.count('a') < 200 then print(me.id, me:reproduce().id) end
          if me:chance(0.4) then me:die() end
        end",
        )
}

#[test]
fn pruning_drops_dead_ends_and_no_ancestor_of_the_living() {
    let mut trial = churning("true").open();
    let births: std::collections::HashMap<u64, u64> = trial
        .run(500)
        .lines()
        .iter()
        .map(|line| crate::numbers(line))
        .map(|pair| (pair[1] as u64, pair[0] as u64))
        .collect();
    let ancestors: BTreeSet<u64> = trial
        .session
        .agents()
        .flat_map(|agent| std::iter::successors(Some(agent.id()), |id| births.get(id).copied()))
        .collect();
    let lineage = trial.session.state().lineage().unwrap();
    assert!(ancestors.len() > 300 && births.len() > 20_000);
    for id in ancestors {
        assert_eq!(lineage.get(id).unwrap().parents[0], births.get(&id).copied().unwrap_or(0));
    }
    assert!(lineage.lives().len() < births.len() / 4);
}

#[test]
fn the_record_keeps_to_its_budget() {
    // Unbroken lines of descent leave nothing to prune.
    let sketch =
        Sketch::new("lineage: { memory: 1 }\nworld: { space: none }\nspecies: { a: { count: 100 } }")
            .species("a", "step = function(me) me:reproduce() me:die() end");
    let mut trial = sketch.open();
    for _ in 0..500 {
        assert!(size_of_val(trial.run(1).session.state().lineage().unwrap().lives()) < 1_100_000);
    }
    let lineage = trial.session.state().lineage().unwrap();
    assert!(
        lineage.forgotten() > 20_000 && trial.session.agents().all(|agent| lineage.get(agent.id()).is_some())
    );
}

#[test]
fn it_changes_no_run_and_is_rewound_and_saved() {
    let (sketch, path) = (churning("true"), |sketch: &Sketch| sketch.path().join("a.fauna"));
    let mut kept = sketch.open();
    let tree = kept.run(30).session.family_tree().unwrap();
    let mut plain = churning("false").open();
    assert_eq!((plain.run(30).session.hash(), plain.session.family_tree()), (kept.session.hash(), None));
    kept.session.save(path(&sketch)).unwrap();
    kept.run(100).session.rewind(30).unwrap();
    assert_eq!(kept.session.family_tree().unwrap(), tree);
    assert_eq!(
        faunarium::Session::open(path(&sketch), &Options::new()).unwrap().family_tree().unwrap(),
        tree
    );
}

#[test]
fn a_run_that_has_died_out_has_the_tree_of_the_last_to_die() {
    let sketch = Sketch::new("lineage: true\nspecies: { a: { count: 2 } }")
        .species("a", "step = function(me) if me.id == 1 then me:reproduce() end me:die() end");
    assert_eq!(sketch.open().run(9).session.family_tree().unwrap(), "((a_3:0)a_1:0);\n");
    assert_eq!(Sketch::new("lineage: true").open().session.family_tree().unwrap(), "(nobody:0);\n");
}

#[test]
fn no_label_of_the_tree_needs_quotes() {
    let sketch = Sketch::new("lineage: true\nspecies: { \"bær (it's; x:y)\": { script: a, count: 1 } }");
    assert_eq!(sketch.species("a", "").open().session.family_tree().unwrap(), "(bær__it_s__x_y__1:0);\n");
}
