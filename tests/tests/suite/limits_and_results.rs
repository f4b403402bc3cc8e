//! A limit either stops a run, or leaves it as it would have been.

use faunarium::{Error, ErrorKind, Options};
use faunarium_tests::Sketch;

use crate::assert_says;

fn outcome(sketch: &Sketch, options: Options) -> Result<String, Error> {
    let mut session = sketch.try_open(options.seed(1))?.session;
    (0..5).try_for_each(|_| session.step()).map(|()| session.hash())
}

#[test]
fn no_limit_changes_a_result() {
    for world in [
        "world: { space: continuous, size: [100, 100] }",
        "world: { space: continuous, size: [9000, 9000] }",
        "world: { space: continuous, size: [30, 30] }\nlayers: { grass: }",
        "world: { size: [30, 30] }",
    ] {
        let scenario = format!(
            "{world}\nspecies: {{ ant: &ants {{ count: 20 }}, bee: {{ <<: *ants, script: ant }} }}
events: [{{ at: 2, spawn: {{ ant: 50 }} }}]"
        );
        let sketch = Sketch::new(&scenario).species(
            "ant",
            "state = { seen = list() }, step = function(me)
                me:move_to(me:cell())
                pcall(function() for i = 1, 200 do me.seen[#me.seen + 1] = i end me:reproduce() end)
            end",
        );
        let usual = outcome(&sketch, Options::new()).unwrap();
        for name in ["fuel", "memory", "agents", "cells", "file", "nesting", "aliases"] {
            for value in [1, 3, 100, if name == "nesting" { 128 } else { 100_000_000 }] {
                match outcome(&sketch, Options::new().limit(&format!("{name}={value}"))) {
                    Ok(hash) => assert_eq!(hash, usual, "{name}={value} in {world}"),
                    Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{name}={value}: {error}"),
                }
            }
        }
    }
}

#[test]
fn a_cell_size_that_cannot_be_kept_gets_a_warning() {
    let sketch = Sketch::new("world: { space: continuous, size: [9000, 9000], cell_size: 1 }");
    assert_says(&sketch.open().warned(), &["2 wide, not 1"]);
}
