//! The Lua reference is whole, and its examples do what it says.

use std::sync::{Arc, Mutex};

use faunarium::reference::{self, Entry};
use faunarium::{Options, project};
use faunarium_tests::{Sketch, Trial, repository};

fn entry(signature: &str) -> &'static Entry {
    reference::entries().iter().find(|entry| entry.signature == signature).unwrap()
}

/// `move` for `me:move(offset)`.
fn name(entry: &Entry) -> &str {
    entry.signature.split('(').next().unwrap().rsplit([':', '.']).next().unwrap()
}

#[test]
fn every_annotated_function_is_listed() {
    let annotations = std::fs::read_to_string(repository().join("engine/api/faunarium.lua")).unwrap();
    let annotated = annotations.lines().filter(|line| line.starts_with("function "));
    let listed = reference::entries().iter().filter(|entry| entry.signature.ends_with(')'));
    assert_eq!(listed.count(), annotated.count());
}

#[test]
fn types_are_written_into_the_signature() {
    assert_eq!(
        entry("me:nearby(kind, radius)").typed_signature,
        "me:nearby(kind?: Kind, radius?: number): Group"
    );
    assert_eq!(entry("world.tick").typed_signature, "world.tick: integer");
    assert_eq!(entry("mass").typed_signature, "mass?: number");
    crate::assert_says(
        &entry("group:where(field, comparison, value)").typed_signature,
        &["\ngroup:where(test: "],
    );
}

#[test]
fn every_entry_has_its_words_its_types_and_an_example() {
    for entry @ Entry { signature, typed_signature, doc, example, .. } in reference::entries() {
        assert!(doc.ends_with('.'), "{signature} needs a sentence");
        assert!(example.contains(name(entry)), "{signature} needs an example that uses it");

        let parameters = signature.split(['(', ',', ' ', ')']).skip(1).filter(|word| !word.is_empty());
        for parameter in parameters {
            let is_typed = typed_signature.replace('?', "").contains(&format!("{parameter}: "));
            assert!(is_typed, "{signature} needs a type for `{parameter}`");
        }
        if signature.ends_with(')') && example.contains(" --> ") {
            assert!(typed_signature.contains("): "), "{signature} needs the type of its result");
        }
    }
}

#[test]
fn every_example_runs() {
    let failure =
        |entry: &Entry| Some(format!("{}: {}\n{}", entry.signature, entry.example, run(entry).err()?));
    let failures: Vec<String> = reference::entries().iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// What is wrong with an example, if anything.
type Outcome = Result<(), Box<dyn std::error::Error>>;

/// What the code around an example prints, to show that it was reached.
const REACHED: &str = "reached";

/// Puts an example where its section says that it belongs.
fn run(entry: &Entry) -> Outcome {
    let sketch = model(&entry.example);
    let example = entry.example.as_str();
    let traced = &traced(example);
    match entry.heading() {
        _ if example.starts_with("return tests") => run_tests(&sketch, traced),
        _ if example.starts_with("return importer") => run_importer(&sketch, example),
        _ if example.starts_with("return species") => run_script(&sketch, "sheep.lua", traced),
        _ if example.starts_with("return rules") => run_script(&sketch, "rules.lua", traced),
        "An importer's file" => {
            run_importer(&sketch, &format!("return importer(function(file) {example} end)"))
        }
        "In a test" | "A test's helpers" => run_tests(&sketch, &tests(traced)),
        "In rules { }" => run_script(&sketch, "rules.lua", &rules(traced)),
        _ if is_key_of_a_table(example) => run_script(&sketch, "sheep.lua", &sheep(traced)),
        _ if entry.doc.starts_with("In `display`") => run_in_callback(&sketch, "display", example),
        _ => run_in_callback(&sketch, "step", example),
    }
}

/// Has the function in an example, if there is one, print when it is called.
fn traced(example: &str) -> String {
    let Some((before, function)) = example.split_once("function(") else { return example.to_owned() };
    format!("{before}function({}", function.replacen(')', &format!(") print('{REACHED}')"), 1))
}

fn require_reached(script: &str, printed: &str) -> Outcome {
    if script.contains(REACHED) && !printed.contains(REACHED) {
        return Err("its function was never called".into());
    }
    Ok(())
}

/// Such as `look = { ... }`. As a statement it would set a global, which no script may.
fn is_key_of_a_table(example: &str) -> bool {
    example.split_once(" = ").is_some_and(|(key, _)| key.chars().all(char::is_alphabetic))
}

/// The model that the head of docs/api.md describes.
fn model(example: &str) -> Sketch {
    let needs_landscape = ["steer", "touch", "tree", "ground"].iter().any(|word| example.contains(word));
    let world = if needs_landscape {
        "world: { space: continuous, size: [10, 10, 10], edges: open }\nlandscape: { trees: 1, water: -100 }"
    } else {
        "world: { size: [10, 10], edges: wall, crs: EPSG:32633, corner: [500000, 4100000], resolution: 30 }"
    };
    let metrics = if example.starts_with("functions") { "hungry: { call: hungry }" } else { "" };
    let phases = if example.starts_with("phases") { "graze" } else { "" };
    let scenario = format!(
        "{world}
rules: rules.lua
import: importer.lua
params: {{ rain: 0.5 }}
calendar: {{ start: 2021-03-01 }}
tables: {{ weather: {{ file: weather.csv, time: date }}, traits: {{ file: traits.csv, key: name }} }}
layers: {{ grass: {{ initial: 1, max: 5 }} }}
regions: {{ fold: {{ from: [0, 0], to: [4, 4] }} }}
metrics: {{ {metrics} }}
phases: [{phases}]
networks: {{ friends: {{ among: sheep, complete: true, state: {{ trust: 1 }} }} }}
species:
  sheep: {{ agents: [{{ at: [2, 3] }}, {{ at: [3, 3] }}] }}
  wolf: {{ agents: [{{ at: [6, 3] }}] }}
"
    );
    let picture = std::fs::read(repository().join("assets/shapes/sheep.svg")).unwrap();
    Sketch::new(&scenario)
        .with("model/lib/animal.lua", ANIMAL)
        .with("model/sheep.lua", sheep(""))
        .with("model/rules.lua", rules(""))
        .species("wolf", "state = { energy = 30 }")
        .with("model/importer.lua", "return importer(function() end)")
        .with("model/weather.csv", "date,rain\n2021-03-01,4.5\n")
        .with("model/traits.csv", "name,height\noak,30\n")
        .with("model/calm.svg", &picture)
        .with("model/old.svg", &picture)
        .with("model/crow.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
}

const ANIMAL: &str = "return species {
  params = { sight = 5 },
  state = { energy = 10 },
  genes = { fleece = gene('white', { choices = { 'white', 'black' }, loci = 1 }) },
  keys = { space = 'Act', arrows = 'Move' },
  methods = { eat = function() end },
}";

fn sheep(keys: &str) -> String {
    format!("return species {{ extends = require('lib.animal'), {keys}\n}}")
}

/// Its second tick sets off the callbacks that a tick alone would not. Of two keys alike, the later holds.
fn rules(keys: &str) -> String {
    format!(
        "return rules {{
          state = {{ births = 0 }},
          functions = {{ hungry = function() return 0 end, graze = function() end }},
          before_agents = function()
            if world.tick ~= 1 then return end
            local newcomer = world.spawn('sheep')
            newcomer:reproduce()
            if newcomer:has('eat') then newcomer:eat(1) end
          end,
          {keys}
        }}"
    )
}

fn tests(keys: &str) -> String {
    format!(
        "return tests {{
          legend = {{ S = 'sheep', W = 'wolf' }},
          {{ name = 'example', given = 'S . W', check = function() end, {keys} }},
        }}"
    )
}

/// Runs a statement as sheep #1, or prints an expression and compares that with what follows `-->`.
fn run_in_callback(sketch: &Sketch, callback: &str, example: &str) -> Outcome {
    let (code, expected) = match example.split_once(" --> ") {
        Some((expression, value)) => (format!("print({expression})"), value),
        None => (format!("print('{REACHED}') {example}"), REACHED),
    };
    let body = format!("local wolf = me:nearest('wolf')\n{code}");
    let keys = format!(
        "init = function(me) if me.id == 2 then me.energy = 4 else me.fleece = {{ 'white', 'black' }} end end,
        {callback} = function(me, p) if me.id == 1 then {body}\nend end"
    );
    sketch.write("sheep.lua", &sheep(&keys));

    let mut trial = sketch.try_open(Options::new().seed(1))?;
    trial.session.step()?;
    trial.session.display()?;
    match trial.lines().first() {
        Some(printed) if printed == expected => Ok(()),
        printed => Err(format!("it printed {printed:?}").into()),
    }
}

/// Brings a script in by a reload, which `was` and `migrate` need, and then from the start.
fn run_script(sketch: &Sketch, file: &str, script: &str) -> Outcome {
    let mut reloaded = sketch.try_open(Options::new().seed(1))?;
    sketch.write(file, script);
    reloaded.session.reload()?;

    let mut fresh = sketch.try_open(Options::new().seed(1))?;
    use_every_callback(&mut fresh)?;
    require_reached(script, &[reloaded.printed(), fresh.printed()].concat())
}

fn use_every_callback(trial: &mut Trial) -> Outcome {
    let session = &mut trial.session;
    session.step()?;
    session.step()?;
    session.metrics()?;
    session.display()?;
    session.appearances("sheep")?;
    session.warnings().into_iter().next().map_or(Ok(()), |warning| Err(warning.into()))
}

fn run_tests(sketch: &Sketch, script: &str) -> Outcome {
    let printed = Arc::new(Mutex::new(String::new()));
    let sink = printed.clone();
    let options = Options::new().on_print(move |line| sink.lock().unwrap().push_str(line));

    sketch.write("example_test.lua", script);
    project::tests(&sketch.path().join("example_test.lua"), &options)?[0].run(&options)?;
    require_reached(script, &printed.lock().unwrap())
}

/// An importer either sets a count, or fails in its own words.
fn run_importer(sketch: &Sketch, script: &str) -> Outcome {
    sketch.write("importer.lua", script);
    sketch.write(
        "counts.txt",
        "7
",
    );
    match project::import(&sketch.path(), &sketch.path().join("counts.txt"), &Options::new()) {
        Ok(import) if import.text.contains("count:") => Ok(()),
        Ok(_) => Err("it set no count".into()),
        Err(error) if script.contains(&format!("\"{}\"", error.message())) => Ok(()),
        Err(error) => Err(error.into()),
    }
}
