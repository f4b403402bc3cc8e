//! Changing one value in a scenario's text, and leaving its comments, order and layout alone.

use std::str::FromStr;

use indexmap::IndexSet;
use serde_json::Value as Json;
use yaml_edit::{YamlFile, YamlNode};

use super::tree;
use crate::base::{Error, Limits, Result, Source, Value, words};

/// Holds a new value's place while the library makes room for it.
const MARKER: &str = "FAUNARIUM_NEW_VALUE";
const WIDEST_LINE: usize = 90;
/// Each edit reads the whole text again.
const MOST_EDITS: usize = 64;

/// What a YAML file holds, read as a scenario is.
pub fn read(source: &Source) -> Result<Json> {
    tree::parse(source, &Limits::default()).map(|root| root.json())
}

/// The text with `value` at `path`, or with none, without what is there. Missing maps are made, and
/// a position one past a list's end adds to it.
pub fn edit(source: &Source, path: &[&str], value: Option<&Json>) -> Result<String> {
    let before = read(source)?;
    let mut after = before.clone();
    put(&mut after, path, value).ok_or_else(|| no_such_path(path))?;
    if after == before {
        return Ok(source.text.clone());
    }
    // The library is young, so each result is read again. If a small edit goes wrong, as through an
    // alias, the value around it is written whole.
    let existing =
        (1..path.len()).take_while(|&depth| part(&before, &path[..depth]).is_some_and(has_parts)).count();
    let is_right = |text: &String| {
        read(&Source { name: String::new(), text: text.clone() }).is_ok_and(|found| found == after)
    };
    let attempts = (1..=existing + 1).rev().flat_map(|depth| {
        let value = part(&after, &path[..depth]).filter(|_| depth < path.len() || value.is_some());
        attempts(&source.text, &path[..depth], value)
    });
    { attempts }.find(is_right).ok_or_else(|| {
        Error::new(format!("`{}` cannot be changed without disturbing the rest of the file", path.join(".")))
            .note("change it in the scenario's text")
    })
}

/// The text with each value at its path, in order. Very many are joined, by writing what holds them whole.
pub fn set_all(source: &Source, settings: &[(Vec<&str>, &Json)]) -> Result<String> {
    let mut after = read(source)?;
    for (path, value) in settings {
        put(&mut after, path, Some(value)).ok_or_else(|| no_such_path(path))?;
    }
    let cut_to = |depth: usize| -> IndexSet<&[&str]> {
        settings.iter().map(|(path, _)| &path[..path.len().min(depth)]).collect()
    };
    let deepest = settings.iter().map(|(path, _)| path.len()).max().unwrap_or(0);
    let paths =
        (2..=deepest).rev().map(cut_to).find(|paths| paths.len() <= MOST_EDITS).unwrap_or_else(|| cut_to(1));

    let mut edited = source.clone();
    for path in paths {
        // A later setting may have replaced what held this one.
        if let Some(value) = part(&after, path) {
            edited.text = edit(&edited, path, Some(value))?;
        }
    }
    Ok(edited.text)
}

fn no_such_path(path: &[&str]) -> Error {
    Error::new(format!("there is no `{}` to set", path.join(".")))
}

fn has_parts(value: &Json) -> bool {
    value.is_object() || value.is_array()
}

fn part<'a>(root: &'a Json, path: &[&str]) -> Option<&'a Json> {
    path.iter().try_fold(root, |node, key| match node {
        Json::Array(items) => items.get(key.parse::<usize>().ok()?),
        other => other.get(key),
    })
}

fn put(node: &mut Json, path: &[&str], value: Option<&Json>) -> Option<()> {
    let Some((key, rest)) = path.split_first() else {
        *node = value?.clone();
        return Some(());
    };
    let is_removal = rest.is_empty() && value.is_none();
    match node {
        Json::Array(items) => {
            let index = key.parse().ok().filter(|&index| index <= items.len())?;
            if is_removal {
                return (index < items.len()).then(|| drop(items.remove(index)));
            }
            items.resize(items.len().max(index + 1), Json::Null);
            put(&mut items[index], rest, value)
        }
        Json::Object(entries) if is_removal => {
            entries.shift_remove(*key);
            Some(())
        }
        _ if value.is_none() && node.get(key).is_none() => Some(()),
        Json::Object(_) | Json::Null => put(&mut node[key], rest, value),
        _ => None,
    }
}

/// Texts that may hold the change, the tidiest first.
fn attempts(text: &str, path: &[&str], value: Option<&Json>) -> Vec<String> {
    let Some(marked) = marked(text, path, value.is_some()) else { return Vec::new() };
    let (Some(value), Some(start)) = (value, marked.find(MARKER)) else { return vec![marked] };
    let line = &marked[marked[..start].rfind('\n').map_or(0, |end| end + 1)..];
    let indent = " ".repeat(line.len() - line.trim_start_matches([' ', '-']).len() + 2);
    let one_line = flow(value);
    let lines = |items: &mut dyn Iterator<Item = String>| {
        items.map(|item| format!("\n{indent}{item}")).collect::<String>()
    };
    let mut forms = Vec::new();
    match value {
        Json::String(text) if text.ends_with('\n') => {
            forms.push(format!("|{}", lines(&mut text.lines().map(str::to_owned))))
        }
        Json::Array(items) if one_line.len() > WIDEST_LINE && items.iter().all(has_parts) => {
            forms.push(lines(&mut items.iter().map(|item| format!("- {}", flow(item)))));
            forms.push(format!(
                "[{}\n{indent}]",
                lines(&mut items.iter().map(|item| format!("{},", flow(item))))
            ));
        }
        Json::Object(entries) if path.len() == 1 && entries.values().any(has_parts) => {
            forms.push(lines(
                &mut entries.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value))),
            ));
        }
        _ => {}
    }
    let (head, tail) = (&marked[..start], &marked[start + MARKER.len()..]);
    let joined = |form: String| {
        format!("{}{form}{tail}", if form.starts_with('\n') { head.trim_end_matches(' ') } else { head })
    };
    forms.into_iter().chain([one_line]).map(joined).collect()
}

/// The text with the marker at `path`, or else with nothing there.
fn marked(text: &str, path: &[&str], with_marker: bool) -> Option<String> {
    let (last, parents) = path.split_last()?;
    let file = YamlFile::from_str(text).ok()?;
    let root = YamlNode::Mapping(file.documents().next()?.as_mapping()?);
    let child = |node: &YamlNode, key: &str| match node.as_mapping() {
        Some(map) => map.get(written_key(map, key)?),
        None => node.get_item(key.parse().ok()?),
    };
    let parent = parents.iter().try_fold(root, |node, key| child(&node, key))?;
    // A plain value is swapped where it stands, which cannot move anything else.
    if let Some(old) = child(&parent, last).filter(|old| with_marker && old.is_scalar()) {
        let range = old.byte_range().start as usize..old.byte_range().end as usize;
        if text.get(range.clone()).is_some_and(|old| !old.trim().is_empty() && !old.contains('\n')) {
            return Some([&text[..range.start], MARKER, &text[range.end..]].concat());
        }
    }
    match (parent.as_mapping(), parent.as_sequence()) {
        (Some(map), _) => match (written_key(map, last), with_marker) {
            (Some(key), true) => map.set(key, MARKER),
            (None, true) => map.set(*last, MARKER),
            (key, false) => drop(map.remove(key?)),
        },
        (_, Some(list)) => match (last.parse().ok()?, with_marker) {
            (index, true) if index == list.len() => list.push(MARKER),
            (index, true) => drop(list.set(index, MARKER)),
            (index, false) => drop(list.remove(index)),
        },
        _ => return None,
    }
    Some(file.to_string())
}

/// A key as the file has it, which may be as a number.
fn written_key(map: &yaml_edit::Mapping, key: &str) -> Option<YamlNode> {
    map.keys().find(|written| written.as_scalar().is_some_and(|scalar| scalar.as_string() == key))
}

/// A value on one line, as people write it.
pub fn flow(value: &Json) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Json::String(text) => scalar(text),
        Json::Array(items) => format!("[{}]", joined(items.iter().map(flow).collect())),
        Json::Object(entries) if entries.is_empty() => "{}".into(),
        Json::Object(entries) => {
            format!(
                "{{ {} }}",
                joined(
                    entries.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value))).collect()
                )
            )
        }
        other => other.to_string(),
    }
}

/// A value on one line, so that it reads back the same. JSON would make every key text.
pub fn written(value: &Value) -> String {
    match value {
        Value::Map(entries) if !entries.is_empty() => {
            let entries = entries.iter().map(|(key, value)| format!("{}: {}", written(key), written(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
        Value::Number(number) => words::number(*number),
        other => flow(&other.json()),
    }
}

/// Text, in quotes unless it could mean nothing else.
pub fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text.chars().all(|letter| letter.is_alphanumeric() || " _-./<>=".contains(letter))
        && !["true", "false", "null", "nan", "inf", "infinity", "yes", "no", "on", "off"]
            .contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { Json::from(text).to_string().chars().map(escaped).collect() }
}

/// JSON leaves these as they are, but YAML forbids them or takes them for line ends.
fn escaped(letter: char) -> String {
    match letter {
        '\u{7f}'..='\u{a0}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(letter))
        }
        _ => letter.into(),
    }
}
