//! Applying `--set PATH=VALUE` to a scenario before it is read.

use indexmap::IndexMap;
use serde_json::Value as Json;

use crate::base::{Error, ErrorKind, Limits, Result, Source, file_kind};
use crate::formats::yaml::{self, At, Content, Document, Node, Origin};

/// Under these keys any name is valid, so a misspelt one would quietly add something new.
const NAMED_BY_THE_USER: [(&str, &str); 4] =
    [("species", "species"), ("layers", "layer"), ("params", "parameter"), ("metrics", "metric")];

/// A scenario with its overrides applied, and each path that was overridden with what the file has there.
pub fn read_document(
    source: Source,
    overrides: &[String],
    limits: &Limits,
) -> Result<(Document, Vec<(String, Json)>)> {
    let parsed = yaml::parse(&source, limits);
    let is_scenario = parsed.as_ref().is_ok_and(|root| matches!(root.content, Content::Map(_)));
    if let Some(error) = (!is_scenario).then(|| other_kind(&source)).flatten() {
        return Err(error);
    }
    let mut root = parsed?;
    if !is_scenario {
        return Err(Error::new(format!("`{}` is not a scenario", source.name)).at(source.line(1)).note(
            "a scenario is YAML with keys such as `world` and `species`; `faunarium new DIR` makes one",
        ));
    }
    let overridden = overrides.iter().map(|assignment| as_written(&root, assignment)).collect();
    let wants_text: Vec<bool> = overrides.iter().map(|assignment| sets_text(&root, assignment)).collect();
    for (assignment, wants_text) in overrides.iter().zip(wants_text) {
        let origin = Origin::Override(assignment.as_str().into());
        apply(&mut root, assignment, wants_text, limits).map_err(|error| error.at(origin.site(&source)))?;
    }
    Ok((Document::new(source, root).with_advice(super::advice::for_key), overridden))
}

/// The error for a file that is named as a scenario, but by its name is something else.
fn other_kind(source: &Source) -> Option<Error> {
    let extension = std::path::Path::new(&source.name).extension()?.to_str()?.to_lowercase();
    let (kind, advice) = match extension.as_str() {
        "lua" => ("a Lua script", "name the scenario that lists it under `species` or `rules`"),
        "csv" | "tsv" => ("a table", "a scenario can name it as the `file` of a layer"),
        "asc" => ("an ESRI ASCII grid", "a scenario can name it as the `file` of a layer"),
        _ => (file_kind::of(&source.name, source.text.as_bytes())?, "`faunarium new DIR` makes one"),
    };
    Some(file_kind::mismatch(&source.name, kind, "a scenario").note(advice))
}

fn as_written(root: &Node, assignment: &str) -> (String, Json) {
    let path = assignment.split('=').next().unwrap_or_default().trim();
    let node = path.split('.').try_fold(root, Node::part);
    (path.to_owned(), node.map_or(Json::Null, Node::json))
}

/// Whether an assignment is to a parameter of the world that is text, and names no other values.
fn sets_text(root: &Node, assignment: &str) -> bool {
    let (path, mut written) = as_written(root, assignment);
    let Some(name) = path.strip_prefix("params.").and_then(|rest| rest.split('.').next()) else {
        return false;
    };
    let choices = match as_written(root, &format!("params.{name}.choices")).1 {
        Json::Array(choices) => choices,
        Json::Object(labelled) => labelled.into_values().collect(),
        _ => Vec::new(),
    };
    if written.is_object() {
        written = written["value"].take();
    }
    written.is_string() && choices.iter().all(Json::is_string)
}

fn apply(root: &mut Node, assignment: &str, wants_text: bool, limits: &Limits) -> Result<()> {
    let origin = Origin::Override(assignment.into());
    let (path, text) = assignment.split_once('=').ok_or_else(|| {
        Error::new("a setting needs a path and a value").note("write it as species.sheep.count=500")
    })?;
    let typed = text.trim();
    let is_bare = !typed.is_empty() && !typed.starts_with(['"', '\'', '[', '{']);
    let mut value = match wants_text && is_bare {
        true => Node::new(origin.clone(), Content::Scalar(typed.into())),
        false => read_value(typed, limits)?,
    };
    value.relocate(&origin);
    let mut keys: Vec<&str> = path.trim().split('.').collect();
    if keys.len() > limits.nesting as usize {
        return Err(Error::new("this path is too long").over_limit("nesting", limits.nesting));
    }
    let is_map = |node: &Node| matches!(node.content, Content::Map(_));
    if let [section, name, ref rest @ ..] = keys[..]
        && let Some((_, noun)) = NAMED_BY_THE_USER.iter().find(|(known, _)| *known == section)
    {
        let entries =
            entries(root).and_then(|entries| entries.get(section)).and_then(|(_, node)| self::entries(node));
        match entries.and_then(|entries| entries.get(name)) {
            // A parameter that is written with its range keeps it.
            Some((_, node)) if section == "params" && rest.is_empty() && is_map(node) && !is_map(&value) => {
                keys.push("value")
            }
            None if !(rest.is_empty() && is_map(&value)) => {
                let error = Error::new(format!("the scenario has no {noun} `{name}`"));
                return Err(error.suggest(name, entries.into_iter().flat_map(IndexMap::keys)));
            }
            _ => {}
        }
    }
    let target = keys.iter().try_fold(root, |node, key| descend(node, key, &origin))?;
    // A parameter takes its type from its value, and to Lua both `no` and 0 are true.
    let is_truth = |node: &Node| matches!(&node.content, Content::Scalar(scalar) if scalar.is_boolean());
    if keys[0] == "params" && is_truth(target) && !is_truth(&value) && !is_map(&value) {
        return Err(Error::new(format!("`{}` must be true or false, not `{}`", keys[1], text.trim())));
    }
    let is_new = matches!(target.origin, Origin::Override(_));
    *target = Node { has_bare_key: target.has_bare_key || is_new, ..value };
    Ok(())
}

/// A parameter takes its type from its value, so a mistyped number would reach the scripts as text.
pub fn warn_of_new_types(scenario: &At<'_>, overridden: &[(String, Json)]) {
    for (path, written) in overridden {
        let Some(name) = path.strip_prefix("params.").map(|rest| rest.trim_end_matches(".value")) else {
            continue;
        };
        let param = scenario.key("params").key(name);
        let given = if param.is_map() { param.key("value") } else { param };
        let was_number = written.is_number() || written["value"].is_number();
        let Ok(value) = given.value() else { continue };
        if was_number && value.number().is_none() && !param.key("choices").is_present() {
            given.warn(Error::new(format!(
                "`{name}` is a number in the scenario, and is set to {}",
                value.described()
            )));
        }
    }
}

/// The value of an assignment, as YAML.
pub fn read_value(text: &str, limits: &Limits) -> Result<Node> {
    if text.is_empty() {
        return Err(Error::new("this setting has no value after its `=`"));
    }
    // A colour is no comment here.
    let text = if text.starts_with('#') { format!("{text:?}") } else { text.to_owned() };
    let unplaced = |error: Error| match error.kind() {
        ErrorKind::Limit => error.unplaced(),
        _ => Error::new(error.message())
            .note("if it is meant as text, put it in quotes that the shell keeps: '\"...\"'"),
    };
    yaml::parse(&Source { name: String::new(), text }, limits).map_err(unplaced)
}

fn entries(node: &Node) -> Option<&IndexMap<String, (Origin, Node)>> {
    match &node.content {
        Content::Map(entries) => Some(entries),
        _ => None,
    }
}

/// The node under a key or at a position, made if it is missing from a map.
fn descend<'a>(node: &'a mut Node, key: &str, origin: &Origin) -> Result<&'a mut Node> {
    if matches!(&node.content, Content::Scalar(scalar) if scalar.is_null()) {
        *node = Node::new(origin.clone(), Content::Map(IndexMap::new()));
    }
    match &mut node.content {
        Content::Map(entries) => {
            let empty = || (origin.clone(), Node::new(origin.clone(), Content::Scalar(().into())));
            Ok(&mut entries.entry(key.to_owned()).or_insert_with(empty).1)
        }
        Content::List(items) => {
            let count = items.len();
            let item = key.parse().ok().and_then(|position: usize| items.get_mut(position));
            item.ok_or_else(|| {
                Error::new(format!("`{key}` is not a position in a list of {count}"))
                    .note("positions start at 0")
            })
        }
        Content::Scalar(_) => {
            Err(Error::new(format!("there is no `{key}` here: what comes before it is a single value")))
        }
    }
}
