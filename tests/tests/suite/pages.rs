//! Writing a web page. What it then does in a browser is tested in tests/browser.

use std::fs;

use faunarium_tests::Sketch;

use crate::assert_says;
use crate::command::{faunarium_in, stdout};

/// The page's size, and all that the command said.
fn render(sketch: &Sketch, arguments: &str) -> (u64, String) {
    let words: Vec<&str> = ["render", "--out", "a.html"].into_iter().chain(arguments.split(' ')).collect();
    let output = faunarium_in(&sketch.path(), &words);
    let said = stdout(&output) + &String::from_utf8_lossy(&output.stderr);
    (fs::metadata(sketch.path().join("a.html")).unwrap().len(), said)
}

/// Each step is drawn afresh, so that nothing about it can be foreseen.
fn jumpers(count: usize, fields: usize) -> Sketch {
    let state: String = (0..fields).map(|n| format!("f{n} = 0, ")).collect();
    let draws: String = (0..fields).map(|n| format!("me.f{n} = math.random() ")).collect();
    let step = format!("{draws} me:move(vec(3 * math.random(), 0):rotate(7 * math.random()))");
    Sketch::new(&format!(
        "world: {{ space: continuous, size: [100, 100] }}\nspecies: {{ a: {{ count: {count} }} }}"
    ))
    .species(
        "a",
        &format!("look = {{ shape = 'bird' }}, state = {{ {state} }}, step = function(me) {step} end"),
    )
}

#[test]
fn three_hundred_ticks_of_a_thousand_moving_agents_take_under_3_mb() {
    let (bytes, said) = render(&jumpers(1000, 1), ". --ticks 300");
    assert!(bytes < 3_000_000 && !said.contains("thinned"), "{bytes}: {said}");

    let (bytes, said) = render(&jumpers(1000, 6), ". --ticks 300");
    assert!(bytes < 3_000_000, "{bytes}");
    assert_says(&said, &["The page shows agents' fields at one tick in"]);
}

#[test]
fn a_run_is_thinned_to_the_size_that_is_asked_for_and_says_so() {
    let (bytes, said) = render(&jumpers(12_000, 1), ". --ticks 100 --megabytes 1");
    assert!((300_000..=1_000_000).contains(&bytes), "{bytes}");
    assert_says(&said, &["thinned", "one tick in", "one agent in", "up to tick 100"]);

    let noise = Sketch::new(
        "world: { size: [900, 900] }\nlayers: { a: { initial: { uniform: [0, 1] }, decay: 0.1 } }",
    );
    let (bytes, said) = render(&noise, ". --ticks 3 --megabytes 1");
    assert!(bytes <= 1_000_000, "{bytes}");
    assert_says(&said, &["one cell in", "no room for 1 saved run"]);
}

#[test]
fn a_large_experiment_gives_a_page_of_some_of_its_runs() {
    let sketch = jumpers(3, 0);
    let vary = "vary: { species.a.count: { from: 1, to: 1000, count: 1000 }, world.edges: [wrap, wall] }";
    sketch.write("study.yaml", &format!("scenario: .\nticks: 2\nreplicates: 5\n{vary}"));
    assert_says(&render(&sketch, "study.yaml").1, &["holds 64 of the experiment's 10,000 runs"]);
}

#[test]
fn what_a_page_cannot_be_is_refused_and_nothing_is_lost() {
    let sketch = jumpers(3, 0);
    sketch.write("study.yaml", "scenario: .\nticks: 2");
    sketch.write("broken.yaml", "species: { b: { count: 1 } }");
    sketch.write_species("b", "step = function() assert(world.tick < 2, 'too late') end");
    sketch.write("a.html", "earlier");
    for (arguments, code, cause) in [
        ("study.yaml --out a.gif", 2, "can only be a page"),
        ("study.yaml --out a.html --seed 1", 2, "for a single run"),
        (". --out a.png --megabytes 2", 2, "for a page"),
        (". --out a.html --color-by weight", 2, "no species has a field `weight`"),
        ("broken.yaml --out a.html", 1, "too late"),
    ] {
        let words: Vec<&str> = ["render"].into_iter().chain(arguments.split(' ')).collect();
        let output = faunarium_in(&sketch.path(), &words);
        assert_eq!(output.status.code(), Some(code), "{arguments}");
        assert_says(&String::from_utf8_lossy(&output.stderr), &[cause]);
    }
    assert_eq!(fs::read_to_string(sketch.path().join("a.html")).unwrap(), "earlier");
}
