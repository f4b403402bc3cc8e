//! `faunarium test`

use faunarium_tests::{Sketch, repository};

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

#[test]
fn every_shipped_species_has_tests_and_passes_them() {
    let report = stdout(&faunarium_in(repository(), &["test", "species"]));
    for script in
        repository().join("species").read_dir().unwrap().flatten().filter(|entry| entry.path().is_file())
    {
        assert_says(&report, &[&script.file_name().to_str().unwrap().replace(".lua", "_test.lua")]);
    }
}

#[test]
fn a_test_that_should_fail_does_and_says_why() {
    for (test, code, pieces) in [
        ("expect = '. R .'", 0, &["1 passed, 0 failed"][..]),
        ("expect = '. . R'", 1, &["expected  . . R    found  . R .", "a_test.lua:3", "0 passed, 1 failed"]),
        ("expect = '. R'", 1, &["must be 3 x 1 cells"]),
        (
            "check = function(t)\nt.equal(t.the('runner').x, 2) end",
            1,
            &["expected 2, but got 1", "a_test.lua:4"],
        ),
        ("check = function(t) t.near(1, 2, 0.5) end", 1, &["expected 2 within 0.5"]),
        ("check = function() return math.random() < 0.5 end", 1, &["`check` returned false", "in run"]),
        ("check = function() return math.random() < 0.5 end, chance = 0.6", 1, &["should in 0.6 ± 0.044"]),
        ("check = function() return math.random() < 0.5 end, chance = 0.5", 0, &["1 passed"]),
        (
            "expect = '? ? ?', species = { runner = { params = { sped = 1 } } }",
            1,
            &["no parameter `sped`", "a_test.lua:3"],
        ),
        ("expcet = '. R .'", 2, &["did you mean `expect`?", "a_test.lua:3"]),
        (
            "check = function(t) t.equal({ 1, { a = 2 } }, { 1, { a = 2 } }) t.equal({ 1 }, { 1, 2 }) end",
            1,
            &["expected 2, but got nil"],
        ),
        ("ticks = 2", 2, &["this test expects nothing"]),
    ] {
        let sketch = Sketch::new("")
            .species("runner", "step = function(me) me:move(vec(1, 0)) end")
            .with("model/a_test.lua", format!("return tests {{\n  legend = {{ R = 'runner' }},\n  {{ name = 'runs', given = 'R . .', {test} }},\n}}"));
        let output = faunarium_in(&sketch.path(), &["test"]);
        assert_says(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()), pieces);
        assert_eq!(output.status.code(), Some(code), "{test}");
    }
    assert_eq!(
        faunarium_in(&Sketch::new("").path(), &["test"]).status.code(),
        Some(2),
        "finding no tests is no success"
    );
}
