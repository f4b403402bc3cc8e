//! A file's tree, and a cursor into it whose errors point at the right line.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_path_to_error::Segment;

use super::tree::{Content, Node, Origin};
use crate::base::{Error, FARTHEST, Result, Site, Source, Value, Vec3};

pub struct Document {
    source: Source,
    root: Node,
}

impl Document {
    pub fn new(source: Source, root: Node) -> Self {
        Self { source, root }
    }

    pub fn root(&self) -> At<'_> {
        At { source: &self.source, node: Some(&self.root), name: "the scenario", key: &self.root.origin }
    }
}

/// A place in the tree. It may hold nothing: then it points at the nearest key above it.
#[derive(Clone, Copy)]
pub struct At<'a> {
    source: &'a Source,
    node: Option<&'a Node>,
    pub name: &'a str,
    key: &'a Origin,
}

impl<'a> At<'a> {
    fn content(&self) -> Option<&'a Content> {
        self.node.map(|node| &node.content).filter(|content| !matches!(content, Content::Scalar(Json::Null)))
    }

    pub fn called(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    pub fn is_present(&self) -> bool {
        self.content().is_some()
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content(), Some(Content::Map(_)))
    }

    /// Whether the key is written, but with nothing after it.
    pub fn is_blank(&self) -> bool {
        self.node.is_some() && !self.is_present()
    }

    pub fn key(&self, name: &'a str) -> Self {
        match self.content() {
            Some(Content::Map(entries)) if let Some((key, node)) = entries.get(name) => {
                Self { node: Some(node), name, key, ..*self }
            }
            _ => Self { node: None, name, ..*self },
        }
    }

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        match self.content() {
            None => Ok(Vec::new()),
            Some(Content::Map(entries)) => {
                Ok(entries.keys().map(|name| (name.as_str(), self.key(name))).collect())
            }
            Some(_) => Err(self.wrong("a map of names to values")),
        }
    }

    /// The items of a list, or a single value as a list of one.
    pub fn one_or_many(&self) -> Vec<Self> {
        match self.content() {
            None => Vec::new(),
            Some(Content::List(items)) => {
                items.iter().map(|item| Self { node: Some(item), key: &item.origin, ..*self }).collect()
            }
            Some(_) => vec![*self],
        }
    }

    pub fn text(&self) -> Result<Option<&'a str>> {
        match self.content() {
            None => Ok(None),
            Some(Content::Scalar(Json::String(text))) => Ok(Some(text)),
            Some(_) => Err(self.wrong("text")),
        }
    }

    /// Text, or a number that is meant as text.
    pub fn label(&self) -> Result<Option<String>> {
        match self.content() {
            Some(Content::Scalar(Json::Number(number))) => Ok(Some(number.to_string())),
            _ => self.text().map(|text| text.map(str::to_owned)),
        }
    }

    /// A number or a truth as it is spelt, such as `007`, for where text is meant.
    pub fn spelling(&self) -> Option<String> {
        if !matches!(self.content()?, Content::Scalar(Json::Number(_) | Json::Bool(_))) {
            return None;
        }
        match &self.node?.origin {
            Origin::Override(assignment) => {
                let typed = assignment.split_once('=')?.1.trim();
                (!typed.contains(['[', '{', ':'])).then(|| typed.to_owned())
            }
            Origin::File { .. } => {
                let site = self.site();
                site.text.get(site.span).map(str::to_owned)
            }
        }
    }

    /// Whether its value comes from `--set`.
    pub fn is_overridden(&self) -> bool {
        self.node.is_some_and(|node| matches!(node.origin, Origin::Override(_)))
    }

    /// A number that passes a test. `wanted` says what the test asks.
    pub fn number_that(&self, test: impl Fn(f64) -> bool, wanted: &str) -> Result<Option<f64>> {
        match self.content() {
            None => Ok(None),
            Some(Content::Scalar(scalar))
                if scalar.as_f64().is_some_and(|n| test(n) && n.abs() <= FARTHEST) =>
            {
                Ok(scalar.as_f64())
            }
            Some(_) => Err(self.wrong(wanted)),
        }
    }

    pub fn number(&self) -> Result<Option<f64>> {
        self.number_that(|_| true, "a number")
    }

    /// A list of `least` to `most` numbers.
    pub fn numbers(&self, least: usize, most: usize, wanted: &str) -> Result<Vec<f64>> {
        let items = self.one_or_many();
        let numbers = items.iter().map(|item| item.number()?.ok_or_else(|| item.wrong("a number")));
        if (least..=most).contains(&items.len()) { numbers.collect() } else { Err(self.wrong(wanted)) }
    }

    pub fn point(&self, dimensions: usize) -> Result<Vec3> {
        let wanted = if dimensions == 3 { "a place, written [x, y, z]" } else { "a place, written [x, y]" };
        let mut parts = self.numbers(2, dimensions, wanted)?;
        parts.push(0.0);
        Ok(Vec3::from_slice(&parts))
    }

    /// A plain value, or a list or map of plain values.
    pub fn value(&self) -> Result<Value> {
        let plain = |at: &Self| match at.content() {
            Some(Content::Scalar(Json::Bool(truth))) => Ok(Value::Boolean(*truth)),
            Some(Content::Scalar(Json::String(text))) => Ok(Value::Text(text.as_str().into())),
            _ => at
                .number()
                .ok()
                .flatten()
                .map(Value::Number)
                .ok_or_else(|| at.wrong("a number, text, true or false")),
        };
        match self.content() {
            Some(Content::List(_)) => {
                Ok(Value::List(Arc::new(self.one_or_many().iter().map(plain).collect::<Result<_>>()?)))
            }
            Some(Content::Map(_)) => {
                let entry = |(key, at): &(&str, Self)| Ok((Value::Text((*key).into()), plain(at)?));
                Ok(Value::map(self.entries()?.iter().map(entry).collect::<Result<_>>()?))
            }
            _ => plain(self),
        }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let json = self.node.map_or(Json::Null, Node::json);
        serde_path_to_error::deserialize(&json).map_err(|error| {
            let step = |at: Self, segment: &Segment| match segment {
                Segment::Seq { index } => at.one_or_many().get(*index).copied(),
                Segment::Map { key } => {
                    at.entries().ok()?.into_iter().find(|(name, _)| name == key).map(|(_, at)| at)
                }
                _ => None,
            };
            let at = error.path().iter().fold(*self, |at, segment| step(at, segment).unwrap_or(at));
            at.explain(&error.inner().to_string())
        })
    }

    /// Puts one of serde's messages in the user's terms.
    fn explain(&self, message: &str) -> Error {
        let (problem, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
        let choices: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
        if problem.starts_with("unknown field") {
            return self.unknown("there is no key", choices);
        }
        if let (true, Ok(Some(given))) = (problem.starts_with("unknown variant"), self.text()) {
            return self.error(format!("`{}` cannot be `{given}`", self.name)).suggest(given, choices);
        }
        self.wrong(match expected {
            "u64" | "u32" | "usize" => "a whole number, 0 or more",
            "f64" => "a number",
            "a boolean" => "true or false",
            "a string" | "string or map" => "text",
            "a sequence" => "a list",
            _ => "a map of keys and values",
        })
    }

    /// An error about this key's name.
    pub fn unknown<S: AsRef<str>>(&self, start: &str, choices: impl IntoIterator<Item = S>) -> Error {
        let error = Error::new(format!("{start} `{}`", self.name)).at(self.key_site());
        if self.is_blank() && self.name.starts_with(|letter: char| letter.is_ascii_digit()) {
            return error
                .with_hint("a comma starts a new key")
                .note("write decimals with a point, and thousands with nothing");
        }
        if self.is_blank() && self.name.contains([' ', ':', '=']) {
            return error.with_hint("a key is followed by a colon and a space");
        }
        error.suggest(self.name, choices)
    }

    pub fn wrong(&self, wanted: &str) -> Error {
        let given = match self.content() {
            None => "nothing".to_owned(),
            Some(Content::List(items)) => format!("a list of {}", items.len()),
            Some(Content::Map(_)) => "a map".to_owned(),
            Some(Content::Scalar(Json::String(text))) => format!("the text {text:?}"),
            Some(Content::Scalar(scalar)) => scalar.to_string(),
        };
        self.locate(Error::new(format!("`{}` must be {wanted}, not {given}", self.name)))
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        self.locate(Error::new(message))
    }

    /// Points an error here, and says so if the value looks like a number written another way.
    pub fn locate(&self, error: Error) -> Error {
        let error = error.at(self.site());
        let Some(Content::Scalar(Json::String(text))) = self.content() else { return error };
        let digits = text.replace([',', ' ', '%', '\u{a0}', '\u{202f}'], "").replace('−', "-");
        match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => error.with_hint("write it plainly, as in 1500 or 0.25"),
            _ if ["yes", "no", "on", "off"].contains(&text.to_lowercase().as_str()) => {
                error.with_hint("only true and false are truths")
            }
            _ => error,
        }
    }

    pub fn site(&self) -> Site {
        match (self.node, self.content()) {
            (Some(node), Some(Content::Scalar(_))) => node.origin.site(self.source),
            (Some(node), _) if matches!(node.origin, Origin::Override(_)) => node.origin.site(self.source),
            _ => self.key_site(),
        }
    }

    pub fn key_site(&self) -> Site {
        self.key.site(self.source)
    }
}
