//! Whatever a field can hold comes back from every output and save as it went in.

use std::path::Path;

use faunarium::{Command, Options, Session, Value};
use faunarium_tests::Sketch;
use parquet::record::Field;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value as Json;

use crate::command::{faunarium_in, stdout};
use crate::outputs::{read, read_parquet, run};

/// Each agent holds a value of each type.
const AGENTS: u64 = 8;
const FIELDS: [&str; 7] = ["a_number", "b_truth", "c_text", "d_vec", "e_ref", "f_list", "g_map"];
const DECLARED: &str = "a_number = 0, b_truth = false, c_text = '', d_vec = vec(0, 0), e_ref = ref(), f_list = list(), g_map = map()";

fn finite() -> impl Strategy<Value = f64> {
    let edges = vec![0.0, -0.0, 1.0, 0.1, 1e15, 1e16, 9007199254740993.0, 1e-7, 5e-324, f64::MAX, f64::MIN];
    prop_oneof![prop::sample::select(edges), any::<f64>(), -9.0..9.0]
}

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![4 => finite(), 1 => prop::sample::select(vec![f64::INFINITY, f64::NEG_INFINITY])]
}

fn text() -> impl Strategy<Value = String> {
    let pieces = vec![
        "'", "=", "-", "@", "\t", "\r", "\n", "\"", ",", " ", "\\", "#", ": ", "\0", "\x1b[0m", "\x7f",
        "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "é", "🐑", "007", "1", "1e999", "true", "null", "NA",
        "[", "a",
    ];
    let piece = prop_oneof![5 => prop::sample::select(pieces).prop_map(String::from), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

/// One whose parts add up to infinity is refused.
fn vector() -> impl Strategy<Value = Value> {
    [finite(), finite(), finite()].prop_map(|parts| Value::Vec(parts.map(|part| part.clamp(-1e307, 1e307))))
}

fn agent() -> impl Strategy<Value = Value> {
    (1..=3u64).prop_map(Value::Agent)
}

fn item() -> impl Strategy<Value = Value> {
    prop_oneof![
        number().prop_map(Value::Number),
        any::<bool>().prop_map(Value::Boolean),
        text().prop_map(Value::Text),
        vector(),
        agent(),
    ]
}

/// In the order of its keys: numbers, text, then agents.
fn map() -> impl Strategy<Value = Value> {
    let numbers = prop::sample::subsequence(vec![-1e300, 0.5, 1.0, 2.0, f64::INFINITY], 0..3);
    let texts = prop::collection::btree_set(prop_oneof![text(), "[12]|#1|'1'|inf"], 0..3);
    let agents = prop::collection::btree_set(1..=3u64, 0..3);
    (numbers, texts, agents, vec(item(), 6)).prop_map(|(numbers, texts, agents, items)| {
        let keys = numbers.into_iter().map(Value::Number).chain(texts.into_iter().map(Value::Text));
        Value::Map(keys.chain(agents.into_iter().map(Value::Agent)).zip(items).collect())
    })
}

fn fields() -> impl Strategy<Value = Vec<Value>> {
    vec![
        number().prop_map(Value::Number).boxed(),
        any::<bool>().prop_map(Value::Boolean).boxed(),
        text().prop_map(Value::Text).boxed(),
        vector().boxed(),
        prop_oneof![agent(), Just(Value::Nil)].boxed(),
        vec(item(), 0..5).prop_map(Value::List).boxed(),
        map().boxed(),
    ]
}

fn lua(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Number(number) if number.is_infinite() => format!("{} * math.huge", number.signum()),
        Value::Number(number) if *number == 0.0 => format!("{} / math.huge", number.signum()),
        Value::Number(number) => format!("{number:e}"),
        Value::Boolean(truth) => truth.to_string(),
        Value::Text(text) => {
            format!("'{}'", text.bytes().map(|byte| format!("\\{byte:03}")).collect::<String>())
        }
        Value::Vec(parts) => format!("vec({})", joined(parts.map(|part| lua(&Value::Number(part))).into())),
        Value::Agent(id) => format!("all[{id}]"),
        Value::List(items) => format!("{{ {} }}", joined(items.iter().map(lua).collect())),
        Value::Map(entries) => {
            format!(
                "{{ {} }}",
                joined(entries.iter().map(|(key, item)| format!("[{}] = {}", lua(key), lua(item))).collect())
            )
        }
        _ => "nil".into(),
    }
}

fn model(agents: &[Vec<Value>]) -> Sketch {
    let mut setup = format!("local all = {{}} for id = 1, {AGENTS} do all[id] = world.spawn('a') end\n");
    for (id, values) in (1..).zip(agents) {
        for (field, value) in FIELDS.iter().zip(values) {
            setup += &format!("all[{id}].{field} = {}\n", lua(value));
        }
    }
    Sketch::new("seed: 1\nworld: { space: none }\nrules: rules.lua\nspecies: { a: }")
        .species("a", &format!("genes = {{ {DECLARED} }}"))
        .rules(&format!("setup = function() {setup} end"))
}

/// Unlike `==`, it tells 0 from -0.
fn exactly(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

/// `serde_json` refuses 1e999, which other readers take for infinity.
fn parse_json(cell: &str) -> Json {
    let (mut marked, mut in_text, mut is_escaped) = (String::new(), false, false);
    for letter in cell.chars() {
        marked.push(letter);
        in_text ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if let Some(before) = marked.strip_suffix("1e999").filter(|_| !in_text) {
            let sign = if before.ends_with('-') { -1 } else { 1 };
            marked = format!("{}{{\"infinity\":{sign}}}", before.trim_end_matches('-'));
        }
    }
    serde_json::from_str(&marked).unwrap()
}

/// Reads JSON as docs/command.md says, knowing the types that `like` has.
fn from_json(json: &Json, like: &Value) -> Value {
    let number =
        |json: &Json| json.as_f64().unwrap_or_else(|| json["infinity"].as_f64().unwrap() * f64::INFINITY);
    match like {
        Value::Number(_) => Value::Number(number(json)),
        Value::Boolean(_) => Value::Boolean(json.as_bool().unwrap()),
        Value::Text(_) => Value::Text(json.as_str().unwrap().into()),
        Value::Vec(_) => Value::Vec([0, 1, 2].map(|part| number(&json[part]))),
        Value::List(items) => Value::List(
            json.as_array()
                .unwrap()
                .iter()
                .enumerate()
                .map(|(at, item)| from_json(item, &items[at]))
                .collect(),
        ),
        Value::Map(entries) => {
            let plain: std::collections::HashSet<String> =
                entries.iter().map(|(key, _)| key.to_string()).collect();
            let is_marked = plain.len() < entries.len();
            let entry = |((key, item), (like_key, like_item)): ((&String, &Json), &(Value, Value))| {
                let key = match like_key {
                    Value::Text(_) if is_marked => {
                        key.strip_prefix('\'').unwrap().strip_suffix('\'').unwrap()
                    }
                    Value::Agent(_) if is_marked => key.strip_prefix('#').unwrap(),
                    _ => key,
                };
                (from_text(key, like_key), from_json(item, like_item))
            };
            Value::Map(json.as_object().unwrap().iter().zip(entries).map(entry).collect())
        }
        _ => Value::Agent(json.as_u64().unwrap()),
    }
}

fn from_text(text: &str, like: &Value) -> Value {
    match like {
        Value::Number(_) => Value::Number(text.parse().unwrap()),
        Value::Text(_) => Value::Text(text.into()),
        _ if text.is_empty() => Value::Nil,
        _ => from_json(&parse_json(text), like),
    }
}

/// Takes off the apostrophe that keeps a spreadsheet from running a cell.
fn unguarded(cell: &str) -> &str {
    let signs = ['=', '+', '-', '@', '\t', '\r'];
    assert!(!cell.starts_with(signs), "a spreadsheet would run {cell:?}");
    if cell.trim_start_matches('\'').starts_with(signs) { &cell[1..] } else { cell }
}

/// The fields in the first rows of a table, from the column `first` on.
fn read_back(path: &Path, first: usize, like: &[Vec<Value>]) -> Vec<Vec<Value>> {
    if path.extension().unwrap() == "csv" {
        let cell = |(cell, like): (&str, &Value)| match like {
            Value::Text(_) => from_text(unguarded(cell), like),
            _ => from_text(cell, like),
        };
        let rows = csv::Reader::from_path(path).unwrap().into_records().zip(like);
        return rows
            .map(|(row, like)| row.unwrap().iter().skip(first).zip(like).map(cell).collect())
            .collect();
    }
    let cell = |(field, like): (&Field, &Value)| match field {
        Field::Double(number) => Value::Number(*number),
        Field::Bool(truth) => Value::Boolean(*truth),
        Field::Long(id) => Value::Agent(*id as u64),
        Field::Str(text) => from_text(text, like),
        _ => Value::Nil,
    };
    read_parquet(path)
        .1
        .iter()
        .zip(like)
        .map(|(row, like)| row[first..].iter().zip(like).map(cell).collect())
        .collect()
}

fn held(session: &Session) -> Vec<Vec<Value>> {
    session.agents().map(|agent| FIELDS.map(|field| agent.value(field).unwrap()).into()).collect()
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn through_saves_and_tables_and_a_resume_that_rewrites_them(agents in vec(fields(), AGENTS as usize)) {
        let (sketch, expected) = (model(&agents), exactly(&agents));
        prop_assert_eq!(exactly(&held(&sketch.open().session)), expected.clone());
        for format in ["csv", "parquet"] {
            let tables = format!("--agents a.{format} --agents-every 1 --pedigree p.{format} --save s.fauna");
            stdout(&run(&sketch, &format!(". --ticks 1 {tables}")));
            // A new column has the earlier rows read and written again.
            sketch.write_species("a", &format!("genes = {{ {DECLARED} }}, state = {{ z_{format} = 0 }}"));
            stdout(&run(&sketch, &format!("s.fauna --ticks 1 --scripts . {tables}")));
            let at = |name: String| sketch.path().join(name);
            let set_aside = at(format!("a.old.{format}"));
            prop_assert!(!set_aside.exists());
            prop_assert_eq!(exactly(&read_back(&at(format!("a.{format}")), 11, &agents)), expected.clone());
            prop_assert_eq!(exactly(&read_back(&at(format!("p.{format}")), 9, &agents)), expected.clone());
        }
        let saved = Session::open(sketch.path().join("s.fauna"), &Options::new()).unwrap();
        prop_assert_eq!(exactly(&held(&saved)), expected);
    }

    #[test]
    fn through_a_genome(number in finite().prop_filter("YAML's bound", |n| n.abs() <= 1e100), words in vec(text(), 8)) {
        let words = Value::List(words.into_iter().map(Value::Text).collect());
        let sketch = Sketch::new("ticks: 1\nspecies: { a: { count: 1 } }").species(
            "a",
            &format!("genes = {{ n = 0, words = list() }}, step = function(me) me.n, me.words = {number:e}, {} end", lua(&words)),
        );
        stdout(&run(&sketch, ". --save s.fauna"));
        let genome = stdout(&faunarium_in(&sketch.path(), &["genome", "s.fauna", "1"]));
        let mut session = sketch.open().session;
        session.command(Command::SpawnGenome { genome, species: None, at: None }).unwrap();
        let copy = session.agent(2).unwrap();
        prop_assert_eq!((copy.number("n"), copy.value("words")), (Some(number), Some(words)));
    }

    #[test]
    fn through_a_sweep(words in vec(text(), 6)) {
        let quoted = |word: &String| format!("\"{}\"", word.chars().map(|letter| format!("\\U{:08x}", u32::from(letter))).collect::<String>());
        let place = words.iter().map(|word| lua(&Value::Text(word.clone()))).collect::<Vec<_>>().join(", ");
        let sketch = Sketch::new("ticks: 1\nparams: { word: a }\nrules: rules.lua\nmetrics: { place: { call: place } }")
            .rules(&format!("functions = {{ place = function()
                for place, word in ipairs {{ {place} }} do if word == world.params.word then return place end end
            end }}"))
            .with("model/experiment.yaml", format!("scenario: .\nseries: 1\nvary: {{ params.word: [{}] }}", words.iter().map(quoted).collect::<Vec<_>>().join(", ")));
        for _ in 0..2 {
            stdout(&faunarium_in(&sketch.path(), &["sweep", ".", "--out", "out", "--threads", "1"]));
        }
        let rows: Vec<_> = csv::Reader::from_path(sketch.path().join("out/runs.csv")).unwrap().into_records().flatten().collect();
        prop_assert_eq!(rows.len(), words.len());
        for (row, word) in rows.iter().zip(&words) {
            prop_assert_eq!(unguarded(&row[4]), word);
            prop_assert_eq!(&words[row[6].parse::<usize>().unwrap() - 1], word);
        }
    }
}

#[test]
fn keys_that_would_collide_show_their_types_and_others_stay_plain() {
    let sketch = Sketch::new("ticks: 1\nworld: { space: none }\nspecies: { a: { count: 1 } }").species(
        "a",
        "state = { mixed = map(), plain = map() }, step = function(me)
          me.mixed = { [1] = 10, ['1'] = 20, [me] = 30 }
          me.plain = { [2] = math.huge, x = 20, [me] = 30 }
        end",
    );
    stdout(&run(&sketch, ". --agents a.csv"));
    let cells = r##""{""1"":10,""'1'"":20,""#1"":30}","{""2"":1e999,""x"":20,""1"":30}""##;
    assert!(read(&sketch, "a.csv").trim_end().ends_with(cells), "{}", read(&sketch, "a.csv"));
}

#[test]
fn a_genome_says_which_gene_it_cannot_hold() {
    let sketch = Sketch::new("ticks: 1\nspecies: { a: { count: 1 } }")
        .species("a", "genes = { n = 0 }, step = function(me) me.n = math.huge end");
    stdout(&run(&sketch, ". --save s.fauna"));
    let said = faunarium_in(&sketch.path(), &["genome", "s.fauna", "1"]).stderr;
    crate::assert_says(&String::from_utf8_lossy(&said), &["warning: the gene `n` will not read back"]);
}
