//! A file's tree, and a cursor into it whose errors point at the right line.

use std::cell::RefCell;

use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_path_to_error::Segment;

use super::tree::{Content, Node, Origin};
use crate::base::{Error, FARTHEST, Result, Site, Source, Value, Vec3, words};

/// What to say of a key that a map cannot have, given those that it can.
type Advice = fn(&str, &[&str]) -> Option<&'static str>;

pub struct Document {
    source: Source,
    root: Node,
    warnings: RefCell<Vec<Error>>,
    advice: Advice,
}

impl Document {
    pub fn new(source: Source, root: Node) -> Self {
        Self { source, root, warnings: RefCell::default(), advice: |_, _| None }
    }

    /// The advice takes the place of the nearest spelling.
    pub fn with_advice(self, advice: Advice) -> Self {
        Self { advice, ..self }
    }

    pub fn root(&self) -> At<'_> {
        At { document: self, node: Some(&self.root), name: "the scenario", key: &self.root.origin }
    }

    /// What [`At::warn`] has been told.
    pub fn take_warnings(&self) -> Vec<Error> {
        self.warnings.take()
    }
}

/// A place in the tree. It may hold nothing: then it points at the nearest key above it.
#[derive(Clone, Copy)]
pub struct At<'a> {
    document: &'a Document,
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

    /// Text, or a number or a truth that is meant as text.
    pub fn label(&self) -> Result<Option<String>> {
        match self.node.and_then(Node::as_typed) {
            Some(typed) => Ok(Some(typed.to_owned())),
            None => self.text().map(|text| text.map(str::to_owned)),
        }
    }

    /// A number or a truth as it is spelt, such as `007`, for where text is meant.
    pub fn spelling(&self) -> Option<&'a str> {
        self.node?.as_typed()
    }

    /// A single value as it was typed, unless that was in quotes.
    pub fn typed(&self) -> Option<&'a str> {
        self.node?.typed.as_deref()
    }

    /// As [`Self::value`], for what holds text: `007` stays as it was typed.
    pub fn text_value(&self) -> Result<Value> {
        self.spelling().map_or_else(|| self.value(), |typed| Ok(Value::Text(typed.into())))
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

    /// A plain value, or a list or map of plain values and vecs.
    pub fn value(&self) -> Result<Value> {
        self.value_with(Self::item)
    }

    /// The same, or a list or map that holds records.
    pub fn field_value(&self) -> Result<Value> {
        self.value_with(|item| if item.is_map() { item.record() } else { item.item() })
    }

    fn record(&self) -> Result<Value> {
        let part = |(name, at): &(&str, Self)| Ok((Value::Text((*name).into()), at.item()?));
        Ok(Value::map(self.entries()?.iter().map(part).collect::<Result<_>>()?))
    }

    fn value_with(&self, item: fn(&Self) -> Result<Value>) -> Result<Value> {
        match self.content() {
            Some(Content::List(_)) => {
                Ok(Value::List(self.one_or_many().iter().map(item).collect::<Result<_>>()?))
            }
            Some(Content::Map(_)) => {
                let entry = |(_, at): &(&str, Self)| Ok((at.key_value(), item(at)?));
                Ok(Value::map(self.entries()?.iter().map(entry).collect::<Result<_>>()?))
            }
            _ => self.item(),
        }
    }

    fn item(&self) -> Result<Value> {
        match self.content() {
            Some(Content::Scalar(Json::Bool(truth))) => Ok(Value::Boolean(*truth)),
            Some(Content::Scalar(Json::String(text))) => Ok(Value::Text(text.as_str().into())),
            Some(Content::List(_)) => self.point(3).map(Value::Vec).map_err(|_| {
                self.error(format!("a list within `{}` can only be a vec: two or three numbers", self.name))
            }),
            _ => self
                .number()
                .ok()
                .flatten()
                .map(Value::Number)
                .ok_or_else(|| self.wrong("a number, text, true or false")),
        }
    }

    /// As in Lua, the key 1 is not the key "1". One such as `007` would not be the same as a number.
    fn key_value(&self) -> Value {
        let is_bare = self.node.is_some_and(|node| node.has_bare_key);
        let number = self
            .name
            .parse()
            .ok()
            .filter(|&number: &f64| is_bare && number.is_finite() && words::number(number) == self.name);
        number.map_or_else(|| Value::Text(self.name.into()), Value::Number)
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
            return match (self.document.advice)(self.name, &choices) {
                Some(advice) => self.unknown("there is no key", [""; 0]).note(advice),
                None => self.unknown("there is no key", choices),
            };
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

    /// Notes something doubtful, which points here unless it knows a closer place.
    pub fn warn(&self, warning: Error) {
        self.document.warnings.borrow_mut().push(warning.at(self.site()));
    }

    /// Points an error here, and says so if the value looks like the wanted one written another way.
    pub fn locate(&self, error: Error) -> Error {
        let error = error.at(self.site());
        let wanted = error.message().split_once(" must be ").map_or("", |(_, rest)| rest);
        let wanted = wanted.split(", not ").next().unwrap_or_default();
        if wanted == "text" && self.node.and_then(Node::as_typed).is_some() {
            return error.with_hint("put it in quotes");
        }
        let Some(Content::Scalar(Json::String(text))) = self.content() else { return error };
        let is_answer = ["yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
        let is_quoted = self.typed().is_none();
        let hint = if wanted.starts_with("true") {
            match text.parse::<bool>() {
                Ok(_) if is_quoted => Some("remove the quotes".to_owned()),
                _ => is_answer.then(|| "only true and false are truths".to_owned()),
            }
        } else if wanted.is_empty() || wanted.starts_with("a list") || wanted.starts_with("a map") {
            None
        } else {
            plainly(text, is_quoted)
        };
        hint.into_iter().fold(error, Error::with_hint)
    }

    pub fn site(&self) -> Site {
        match (self.node, self.content()) {
            (Some(node), Some(Content::Scalar(_))) => node.origin.site(&self.document.source),
            (Some(node), _) if matches!(node.origin, Origin::Override(_)) => {
                node.origin.site(&self.document.source)
            }
            _ => self.key_site(),
        }
    }

    pub fn key_site(&self) -> Site {
        self.key.site(&self.document.source)
    }
}

/// How to write a number that YAML took for text.
fn plainly(text: &str, is_quoted: bool) -> Option<String> {
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    if is_quoted && number(text).is_some() {
        return Some("remove the quotes".into());
    }
    let digits = text.replace([',', ' ', '%', '\u{a0}', '\u{202f}'], "").replace('−', "-");
    number(&digits).map(|_| "write it plainly, as in 1500 or 0.25".into())
}
