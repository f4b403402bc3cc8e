//! Reading what `tests { ... }` declares.

use serde_json::{Map, Value as Json, json};

use super::entry::Entry;
use crate::base::{Result, Site};

/// What a test may say about its world, as a scenario would. Those of the file hold for every test.
const SCENARIO_KEYS: [&str; 10] = [
    "legend",
    "world",
    "landscape",
    "layers",
    "species",
    "params",
    "order",
    "newborns",
    "time_step",
    "events",
];
const TEST_KEYS: [&str; 9] =
    ["name", "press", "given", "setup", "ticks", "runs", "expect", "check", "chance"];
const DEEPEST: usize = 12;
const USUAL_RUNS: u64 = 20;
const USUAL_RUNS_FOR_A_CHANCE: u64 = 2000;

pub struct Case {
    pub name: String,
    pub site: Site,
    /// Its world, without `rules`.
    pub scenario: Map<String, Json>,
    /// The model's own scenario, if that is laid over one.
    pub base: Option<String>,
    pub ticks: u64,
    pub runs: u64,
    pub expectation: Expectation,
}

pub struct Expectation {
    pub drawing: Option<String>,
    pub has_check: bool,
    /// How often it should hold, if not always.
    pub chance: Option<f64>,
}

impl Case {
    /// Its world, laid over a scenario. What it draws takes the place of that one's start.
    pub fn over(&self, mut base: Json) -> Map<String, Json> {
        let drop_keys = |table: &mut Json, keys: &[&str]| {
            table
                .as_object_mut()
                .into_iter()
                .for_each(|table| table.retain(|key, _| !keys.contains(&key.as_str())));
        };
        drop_keys(&mut base, &["seed", "stop", "window"]);
        if self.scenario.contains_key("map") {
            drop_keys(&mut base, &["map"]);
            base.get_mut("world").into_iter().for_each(|world| drop_keys(world, &["size"]));
            for (part, keys) in
                [("species", ["count", "agents", "region"]), ("layers", ["values", "file", "legend"])]
            {
                let all = base.get_mut(part).and_then(Json::as_object_mut);
                all.into_iter().flat_map(Map::values_mut).for_each(|one| drop_keys(one, &keys));
            }
        }
        let events = [&self.scenario["events"], &base["events"]].map(Json::as_array);
        let events: Vec<Json> = events.into_iter().flatten().flatten().cloned().collect();
        merge(&mut base, Json::Object(self.scenario.clone()));
        base["events"] = events.into();
        base.as_object().cloned().unwrap_or_default()
    }
}

pub fn read(returned: &Entry<'_>) -> Result<Vec<Case>> {
    if returned.marker().as_deref() != Some("tests") {
        return Err(returned
            .error("this script does not return tests")
            .note("end it with `return tests { ... }`"));
    }
    let file = returned.part("declared");
    file.allow_beside_items(
        "something that all tests can share",
        &[&SCENARIO_KEYS[..], &["rules", "scenario"]].concat(),
    )?;

    let mut cases = Vec::new();
    let mut line = 0;
    for (number, test) in (1..).zip(file.items()) {
        let name =
            test.get("name").ok_or_else(|| test.error(format!("test {number} has no `name`")))?.text()?;
        // Tables keep no line numbers, so each test is found by its name, after the one before.
        let mut later_lines = test.source().text.lines().enumerate().skip(line);
        line = later_lines.find(|(_, text)| text.contains(&name)).map_or(line.max(1), |(index, _)| index + 1);
        cases.push(read_one(number, name, &test.starting_at(line), &file)?);
    }
    Ok(cases)
}

fn read_one(number: usize, name: String, test: &Entry<'_>, file: &Entry<'_>) -> Result<Case> {
    test.allow("part of a test", &[&TEST_KEYS[..], &SCENARIO_KEYS, &["scenario"]].concat())?;
    let expectation = expectation(test)?;
    let base = test.read("scenario", Entry::text)?.or(file.read("scenario", Entry::text)?);
    let mut scenario = scenario(test, file, base.is_some())?;
    scenario["events"] = events(number, test, &scenario["events"])?;
    if expectation.has_check {
        scenario["metrics"] = json!({ "check": { "call": format!("check {number}") } });
    }

    let usual_runs = if expectation.chance.is_some() { USUAL_RUNS_FOR_A_CHANCE } else { USUAL_RUNS };
    Ok(Case {
        name,
        site: test.site(),
        scenario: scenario.as_object().cloned().unwrap_or_default(),
        base,
        ticks: test.read("ticks", count)?.unwrap_or(1),
        runs: test.read("runs", count)?.unwrap_or(usual_runs),
        expectation,
    })
}

fn count(entry: &Entry<'_>) -> Result<u64> {
    let is_allowed = |count: f64| (1.0..=1e9).contains(&count) && count.fract() == 0.0;
    Ok(entry.number_that(is_allowed, "a whole number, 1 or more")? as u64)
}

fn expectation(test: &Entry<'_>) -> Result<Expectation> {
    let is_chance = |chance| (0.0..=1.0).contains(&chance);
    let expectation = Expectation {
        drawing: test.read("expect", Entry::text)?,
        has_check: test.read("check", Entry::function)?.is_some(),
        chance: test.read("chance", |chance| chance.number_that(is_chance, "a chance from 0 to 1"))?,
    };
    if expectation.drawing.is_none() && !expectation.has_check {
        return Err(test.error("this test expects nothing").with_hint("add `expect` or `check`"));
    }
    Ok(expectation)
}

/// What the file says of the world, with what the test says laid over it.
fn scenario(test: &Entry<'_>, file: &Entry<'_>, has_base: bool) -> Result<Json> {
    let mut scenario = if has_base { json!({}) } else { json!({ "world": { "edges": "wall" } }) };
    for table in [file, test] {
        for key in SCENARIO_KEYS {
            if let Some(entry) = table.get(key) {
                merge(&mut scenario[key], entry.json(DEEPEST)?);
            }
        }
    }

    let legend = scenario.as_object_mut().and_then(|scenario| scenario.remove("legend")).unwrap_or_default();
    for meaning in legend.as_object().into_iter().flat_map(Map::values) {
        if let Some(species) = meaning.as_str().or(meaning["species"].as_str()) {
            merge(&mut scenario["species"], json!({ species: {} }));
        }
    }
    if let Some(given) = test.read("given", Entry::text)? {
        scenario["map"] = json!({ "rows": given, "legend": legend });
    }
    Ok(scenario)
}

/// The test's `setup` and `press`, and then the events that are listed.
fn events(number: usize, test: &Entry<'_>, listed: &Json) -> Result<Json> {
    let mut events = Vec::new();
    if test.read("setup", Entry::function)?.is_some() {
        events.push(json!({ "at": 0, "call": format!("setup {number}") }));
    }
    if let Some(keys) = test.read("press", |keys| keys.json(1))? {
        events.push(json!({ "at": 0, "press": keys }));
    }
    events.extend(listed.as_array().into_iter().flatten().cloned());
    Ok(events.into())
}

/// Maps are joined key by key. Anything else is replaced.
fn merge(into: &mut Json, from: Json) {
    match (into, from) {
        (Json::Object(into), Json::Object(from)) => {
            from.into_iter().for_each(|(key, value)| merge(into.entry(key).or_insert(Json::Null), value));
        }
        (into, from) => *into = from,
    }
}
