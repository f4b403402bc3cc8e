//! Telling when a metric looks for a text that no agent has, as in `status == sik`.
//!
//! A text that the model spells out somewhere is taken on trust: it may be that nobody falls sick in this run.
//! One that it could never make gets a warning as it loads. The rest are looked for as it runs.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{Files, Measure, Metric, Request};
use crate::base::{Error, Result, Site, Value};
use crate::formats::yaml::{self, At};
use crate::query::Members;
use crate::schema::FieldType;
use crate::world::{Accessor, Blueprint};

/// Lua that can make any text out of another.
const TRANSFORMS: [&str; 7] = ["sub", "upper", "lower", "match", "char", "reverse", "rep("];
/// Lua that joins texts and numbers.
const JOINS: [&str; 4] = ["..", "format", "concat", "tostring"];

/// A text that a metric looks for, and that no agent is yet known to have had.
#[derive(Clone)]
pub struct Sought {
    pub members: Members,
    pub attribute: usize,
    pub text: String,
    /// If the model spells it out: the members' other fields of text, one of which may have been meant.
    pub rivals: Option<Vec<usize>>,
    pub is_found: bool,
    /// What to say if it is never found.
    pub warning: Error,
}

/// The words that a model has, outside its metrics.
#[derive(Default)]
struct Vocabulary {
    /// Each text in quotes in a script, and each value in a YAML file.
    texts: BTreeSet<String>,
    /// The keys of YAML files, which a script meets as the names of species and in maps.
    keys: BTreeSet<String>,
    /// The scripts, without their comments.
    code: String,
}

/// Warns of what can be told at once, and gives what must be looked for.
pub fn check(
    scenario: &At<'_>,
    metrics: &[Metric],
    blueprint: &Blueprint,
    files: &Files,
) -> Result<Vec<Sought>> {
    let tests: Vec<_> = metrics.iter().flat_map(texts_in).collect();
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    let mut vocabulary = Vocabulary::of(scenario.parse()?, files);
    let sexes = blueprint.species.iter().flat_map(|species| species.architecture.sexes());
    vocabulary.texts.extend(sexes.map(|&sex| sex.to_owned()));
    let is_tested = |known: &&str| tests.iter().any(|(_, _, text, _)| text == known);
    vocabulary.texts.extend(super::tables::texts(blueprint).filter(is_tested).map(str::to_owned));
    let mut sought = Vec::new();
    for (members, attribute, text, site) in tests {
        let Members::Agents(kind) = members else { continue };
        let kind = &blueprint.catalog.kinds[kind];
        let Some((name, held)) = blueprint.catalog.attributes.get_index(attribute) else { continue };
        // A test that has no place was made by `by`, and declared choices have been checked already.
        if site.is_none() || blueprint.choices_among(kind, name).is_some() {
            continue;
        }
        let warning = |message| Error::new(message).at(site.clone());

        if *held.accessor(Some(kind)) == Accessor::SpeciesName {
            let names: Vec<&str> =
                kind.species().iter().map(|&id| blueprint.species[id].name.as_str()).collect();
            if !names.contains(&text) {
                scenario.warn(
                    warning(format!("none of these agents is of a species `{text}`")).suggest(text, names),
                );
            }
            continue;
        }
        let is_spelt_out = text.is_empty() || vocabulary.texts.contains(text);
        if !is_spelt_out && !vocabulary.could_make(text) {
            let message =
                format!("no agent can have the `{name}` `{text}`: the model has that text nowhere else");
            scenario.warn(vocabulary.suggest(warning(message), text));
            continue;
        }
        let attributes = blueprint.catalog.attributes.values().enumerate();
        let rivals = attributes.filter(|&(index, other)| {
            index != attribute && matches!(other.accessor(Some(kind)), Accessor::Other(FieldType::Text, _))
        });
        let rivals = is_spelt_out.then(|| rivals.map(|(index, _)| index).collect::<Vec<_>>());
        if rivals.as_ref().is_none_or(|rivals| !rivals.is_empty()) {
            let warning = warning(format!("no agent has had the `{name}` `{text}` in this run"));
            let warning = if is_spelt_out { warning } else { vocabulary.suggest(warning, text) };
            sought.push(Sought {
                members,
                attribute,
                text: text.to_owned(),
                rivals,
                is_found: false,
                warning,
            });
        }
    }
    Ok(sought)
}

fn texts_in(metric: &Metric) -> Vec<(Members, usize, &str, Option<Site>)> {
    let (Measure::Of { members, filter, .. } | Measure::Alleles { members, filter, .. }) = &metric.measure
    else {
        return Vec::new();
    };
    let tests = filter.tests().into_iter().filter_map(|test| match &test.value {
        Value::Text(text) => Some((*members, test.subject, text.as_str(), test.site.clone())),
        _ => None,
    });
    tests.collect()
}

impl Vocabulary {
    fn of(mut scenario: Json, files: &Files) -> Self {
        let mut vocabulary = Self::default();
        scenario["metrics"].take();
        vocabulary.add_values(&scenario);
        for (request, source) in files {
            match request {
                Request::Script(_) | Request::Module { .. } => vocabulary.add_script(&source.text),
                Request::Beside(_) => vocabulary.add_values(&yaml::read(source).unwrap_or_default()),
                _ => {}
            }
        }
        vocabulary
    }

    fn add_values(&mut self, value: &Json) {
        match value {
            Json::String(text) => drop(self.texts.insert(text.clone())),
            Json::Array(items) => items.iter().for_each(|item| self.add_values(item)),
            Json::Object(entries) => entries.iter().for_each(|(key, value)| {
                self.keys.insert(key.clone());
                self.add_values(value);
            }),
            _ => {}
        }
    }

    fn add_script(&mut self, script: &str) {
        for line in script.lines().filter(|line| !line.trim_start().starts_with("--")) {
            for quote in ['"', '\''] {
                self.texts.extend(line.split(quote).skip(1).step_by(2).map(str::to_owned));
            }
            self.code += line;
            self.code.push('\n');
        }
    }

    /// Errs towards yes.
    fn could_make(&self, text: &str) -> bool {
        let has = |pieces: &[&str]| pieces.iter().any(|piece| self.code.contains(piece));
        let is_plain = text.chars().all(char::is_alphabetic);
        let is_a_name = self.keys.contains(text)
            || self.code.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == text);
        let is_a_part = |part: &String| !part.is_empty() && (text.starts_with(part) || text.ends_with(part));
        !is_plain || is_a_name || has(&TRANSFORMS) || has(&JOINS) && self.texts.iter().any(is_a_part)
    }

    fn suggest(&self, warning: Error, text: &str) -> Error {
        let texts: Vec<&str> = self.texts.iter().map(String::as_str).collect();
        let near = crate::base::words::closest(text, &texts);
        near.into_iter().fold(warning, |warning, near| warning.with_hint(format!("did you mean `{near}`?")))
    }
}
