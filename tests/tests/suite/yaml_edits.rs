//! The editor's changes to a scenario's text.

use faunarium::{Source, yaml};
use faunarium_tests::repository;
use serde_json::{Value as Json, json};

fn source(text: &str) -> Source {
    Source { name: "scenario.yaml".into(), text: text.into() }
}

fn edited(text: &str, path: &[&str], value: Option<Json>) -> String {
    yaml::edit(&source(text), path, value.as_ref()).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

#[test]
fn only_what_is_edited_changes() {
    let text = "# Mine\nname:   'Pond'  # short\n\nspecies:\n  # the first\n  a: {count: 1,   tags: [x]}\n  b:\n    count: 2 # two\n  c:\nticks: 5\n";
    for (path, value, old, new) in [
        ("species.a.count", Some(json!(30)), "count: 1,", "count: 30,"),
        ("species.b.count", Some(json!(0.5)), "2 # two", "0.5 # two"),
        ("name", Some(json!("no: #1")), "'Pond'", "\"no: #1\""),
        ("species.b.params.k", Some(json!(1)), "# two\n", "# two\n    params: { k: 1 }\n"),
        ("species.c.count", Some(json!(3)), "  c:\n", "  c: { count: 3 }\n"),
        ("seed", Some(json!(1)), "ticks: 5\n", "ticks: 5\nseed: 1\n"),
        ("ticks", None, "ticks: 5\n", ""),
    ] {
        assert_eq!(
            edited(text, &path.split('.').collect::<Vec<_>>(), value),
            text.replace(old, new),
            "{path}"
        );
    }
}

#[test]
fn a_value_that_an_alias_shares_changes_in_one_place() {
    let text = "species:\n  a: &usual { count: 1 }\n  b: *usual\n";
    let after = yaml::read(&source(&edited(text, &["species", "b", "count"], Some(json!(2))))).unwrap();
    assert_eq!(after["species"], json!({ "a": { "count": 1 }, "b": { "count": 2 } }));
}

fn places(value: &Json, path: Vec<String>, all: &mut Vec<(Vec<String>, Json)>) {
    let parts: Vec<(String, &Json)> = match value {
        Json::Object(entries) => entries.iter().map(|(key, part)| (key.clone(), part)).collect(),
        Json::Array(items) => {
            items.iter().enumerate().map(|(index, part)| (index.to_string(), part)).collect()
        }
        _ => Vec::new(),
    };
    for (key, part) in parts {
        let path = [&path[..], &[key]].concat();
        all.push((path.clone(), part.clone()));
        places(part, path, all);
    }
}

#[test]
fn every_value_of_every_shipped_scenario_can_be_set_added_to_and_removed() {
    for name in faunarium_tests::built_in_scenarios() {
        let text =
            std::fs::read_to_string(repository().join(format!("scenarios/{name}/scenario.yaml"))).unwrap();
        let mut all = Vec::new();
        places(&yaml::read(&source(&text)).unwrap(), Vec::new(), &mut all);
        let lost_lines =
            |after: &str| text.lines().filter(|line| !after.lines().any(|same| same == *line)).count();
        for (path, value) in all {
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            if value.is_object() {
                let after = edited(&text, &[&path[..], &["new"]].concat(), Some(json!([1, 2])));
                assert!(lost_lines(&after) <= 1 && after.contains("new: [1, 2]"), "{after}");
            } else if !value.is_array() && !value.as_str().is_some_and(|text| text.contains('\n')) {
                let after = edited(&text, &path, Some(json!(12345)));
                assert!(
                    lost_lines(&after) == 1 && after.matches("# ").count() == text.matches("# ").count(),
                    "{after}"
                );
            }
            let after = edited(&text, &path, None);
            assert!(after.len() < text.len() && after.lines().take(2).eq(text.lines().take(2)), "{after}");
        }
    }
}
