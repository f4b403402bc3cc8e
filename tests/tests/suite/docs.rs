//! What we ship and what we say stay true.

use std::collections::BTreeSet;

use faunarium_tests::{Sketch, ask, repository};

fn read(path: &str) -> String {
    std::fs::read_to_string(repository().join(path)).unwrap()
}

#[test]
fn the_models_are_short() {
    let lines = |files: &[&str]| {
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("--");
        files.iter().map(|file| read(file).lines().map(str::trim).filter(is_code).count()).sum::<usize>()
    };
    assert!(lines(&["species/sheep.lua", "species/wolf.lua", "scenarios/wolf-sheep/scenario.yaml"]) <= 45);
    assert!(lines(&["species/boid.lua", "scenarios/boids/scenario.yaml"]) <= 25);
}

#[test]
fn each_scenario_has_its_readme() {
    for name in faunarium::internal::built_in_scenarios() {
        let readme = read(&format!("scenarios/{name}/README.md"));
        crate::assert_says(&readme, &["## Purpose", "## Rules", "## What to watch", "## Things to try"]);
    }
}

#[test]
fn the_committed_schema_is_current() {
    let advice = "copy it from the .faunarium folder that `faunarium new` makes";
    assert!(read("engine/api/scenario.schema.json") == faunarium::internal::json_schema(), "{advice}");
}

/// The names that follow a prefix at the start of a line, up to the bracket.
fn functions(text: &str, prefix: &str) -> BTreeSet<String> {
    text.lines()
        .filter_map(|line| line.strip_prefix(prefix)?.split_once('('))
        .map(|(name, _)| name.to_owned())
        .collect()
}

#[test]
fn the_annotations_and_the_reference_cover_every_function() {
    let (annotations, reference) = (read("engine/api/faunarium.lua"), read("docs/lua.md"));
    for (class, files) in [
        ("Agent", &["agent", "motion", "steering", "senses", "life", "player"][..]),
        ("Group", &["groups"]),
        ("Cell", &["cell"]),
        ("Vec", &["vec"]),
    ] {
        let prelude: String =
            files.iter().map(|file| read(&format!("engine/src/script/lua/{file}.lua"))).collect();
        let methods = functions(&prelude, "function methods.");
        assert_eq!(functions(&annotations, &format!("function {class}:")), methods);
        methods
            .iter()
            .for_each(|name| assert!(reference.contains(&format!(":{name}(")), "docs/lua.md lacks {name}"));
    }
    let names = functions(&annotations, "function world.");
    assert_eq!(
        ask("space: none", "for name in pairs(world) do print(name) end"),
        Vec::from_iter(names.clone()).join("; ")
    );
    names
        .iter()
        .for_each(|name| assert!(reference.contains(&format!("world.{name}(")), "docs/lua.md lacks {name}"));
}

#[test]
fn the_tests_in_the_manual_pass() {
    let page = read("docs/testing.md");
    let sketch = Sketch::new("")
        .with("model/sheep_test.lua", page.split("```").nth(1).unwrap().trim_start_matches("lua"));
    let output = crate::command::faunarium_in(&sketch.path(), &["test"]);
    crate::assert_says(&crate::command::stdout(&output), &["2 passed, 0 failed"]);
}

/// A block of code in the manual that opens with a file's name belongs to that page's one model.
#[test]
fn the_examples_in_the_manual_run() {
    for page in
        ["docs/first-model.md", "docs/scenarios.md", "docs/genetics.md", "docs/games.md", "docs/3d.md"]
    {
        let mut sketch = Sketch::new("");
        for block in read(page).split("```").skip(1).step_by(2) {
            let code = block.split_once('\n').unwrap().1;
            let name = code.lines().next().unwrap().trim_start_matches(['-', '#', ' ']);
            if name.ends_with(".lua") || name.ends_with(".yaml") {
                sketch = sketch.with(&format!("model/{name}"), code);
            }
        }
        let mut trial = sketch.open();
        assert!(trial.run(120).session.metrics().unwrap().len() > 1, "{page}");
        assert!(trial.session.agent_steps() > 0 && trial.session.warnings().is_empty(), "{page}");
    }
}
