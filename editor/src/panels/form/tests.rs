//! What the form offers must give a scenario that works.

use faunarium::{Options, Session, Source, yaml};
use serde_json::Value as Json;

use super::dependent_edits::with_dependents;
use super::schema::SchemaNode;
use super::starters::starter;
use super::suiting::suits;

const FILES: [(&str, &str); 3] = [
    ("ant.lua", "return species { state = { mass = 1 }, phases = { eat = function() end } }"),
    ("weather.csv", "date,rain\n2020-01-01,1\n2020-01-02,0\n"),
    ("dem.asc", "ncols 2\nnrows 2\nxllcorner 300\nyllcorner 700\ncellsize 25\n1 2\n3 4\n"),
];
const BARE: &str = "world: { size: [9, 9] }\nspecies: { ant: { count: 12 } }\n";
const FULL: &str = "calendar: { start: 2020-01-01 }
params: { rain: 0 }
tables: { weather: { file: weather.csv }, timed: { file: weather.csv, time: date } }
world: { edges: wall }
layers: { height: { file: dem.asc } }
regions: { den: { center: [0, 0], radius: 1 } }
species: { ant: { count: 12 } }
networks: { friends: { ring: {} }, others: { random: { degree: 2 } } }
metrics: { heavy: { mean: ant.mass } }
";

/// Adds each of these keys to the map at `path`, or with none listed, each that is offered there.
#[track_caller]
fn add_each(scenario: &str, path: &[&str], keys: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let open = |text: &str| {
        let files = FILES.into_iter().chain([("scenario.yaml", text)]);
        files.for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        Session::open(folder.path(), &Options::new()).unwrap_or_else(|error| panic!("{text}\n{error}"))
    };
    let model = open(scenario).model();
    let before = Source { name: "scenario.yaml".into(), text: scenario.into() };
    let tree = yaml::read(&before).unwrap();
    let siblings: &Json = path.iter().fold(&tree, |tree, key| &tree[key]);
    let schema = path.iter().fold(SchemaNode::root(), |schema, key| schema.key(key));

    let is_offered = |key: &&str| siblings.get(key).is_none() && suits(&model, path, siblings, key);
    assert!(keys.iter().all(is_offered), "{keys:?}");
    for key in
        if keys.is_empty() { schema.keys().into_iter().filter(is_offered).collect() } else { keys.to_vec() }
    {
        let path = [path, &[key]].concat();
        let Some(value) = starter(&model, &path, &schema.key(key), "ant") else {
            assert!(keys.is_empty(), "{key} has no value to start from");
            continue;
        };
        let mut after = before.clone();
        for (path, value) in with_dependents(&tree, &path, Some(value)) {
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            after.text = yaml::edit(&after, &path, value.as_ref()).unwrap();
        }
        let mut session = open(&after.text);
        session.step().unwrap();
        if let Some(frame) = &model.map_frame {
            assert_eq!(
                session.model().map_frame.as_ref().unwrap().to_map([1.0; 3]),
                frame.to_map([1.0; 3]),
                "{key}"
            );
        }
    }
}

#[test]
fn a_new_section_works_at_once() {
    add_each(BARE, &[], &["calendar", "regions", "networks", "phases"]);
    add_each(BARE, &["world"], &["crs", "corner", "resolution"]);
}

#[test]
fn a_new_key_works_at_once_and_leaves_the_world_where_it_lay() {
    for path in [["tables", "weather"], ["tables", "timed"], ["regions", "den"], ["networks", "friends"]] {
        add_each(FULL, &path, &[]);
    }
    add_each(FULL, &["calendar"], &["tick"]);
    add_each(FULL, &["world"], &["crs", "corner", "resolution", "mask"]);
    add_each(FULL, &["layers", "height"], &["band", "resample", "classes", "no_data"]);
    add_each(FULL, &["species", "ant"], &["region", "density"]);
    add_each(FULL, &["metrics", "heavy"], &["in", "histogram", "variance", "network"]);
    add_each(FULL, &["networks", "others", "random"], &["chance"]);
    add_each(FULL, &["regions"], &["another"]);
    add_each(FULL, &["networks"], &["another"]);
}
