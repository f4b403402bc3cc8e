//! The only user of the YAML library: text in, and out a tree that remembers its lines.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, NonFiniteFloatPolicy, Spanned};

use crate::base::{Error, Limits, Result, Site, Source, file_kind};

/// Where a value was written.
#[derive(Clone, Debug)]
pub enum Origin {
    File {
        line: usize,
        column: usize,
        length: usize,
        /// Where it starts in the file's text, in bytes.
        offset: usize,
    },
    /// The `--set` that made it.
    Override(Arc<str>),
}

impl Origin {
    /// What stands here in the file, unless that is in quotes or is a block of lines.
    fn bare<'a>(&self, text: &'a str) -> Option<&'a str> {
        let &Self::File { offset, length, .. } = self else { return None };
        let rest = text.get(offset..).filter(|rest| !rest.starts_with(['"', '\'', '|', '>']))?;
        Some(&rest[..rest.char_indices().nth(length).map_or(rest.len(), |(end, _)| end)])
    }

    pub fn site(&self, source: &Source) -> Site {
        match self {
            &Self::File { line, column, length, .. } => source.stretch(line, column, length),
            Self::Override(assignment) => {
                let text = format!("--set {}", assignment.replace('\n', " "));
                Site { file: "command line".into(), line: 1, span: "--set ".len()..text.len(), text }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub origin: Origin,
    pub content: Content,
    /// A value with no quotes, as it was typed. Where text is wanted, `007` and `1.10` are not numbers.
    pub typed: Option<Box<str>>,
    /// Whether it is under a key that was typed with no quotes.
    pub has_bare_key: bool,
}

#[derive(Clone, Debug)]
pub enum Content {
    Scalar(serde_json::Value),
    List(Vec<Node>),
    /// Each value with the origin of its key.
    Map(IndexMap<String, (Origin, Node)>),
}

pub fn parse(source: &Source, limits: &Limits) -> Result<Node> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        null_as_string: true,
        non_finite_float_policy: NonFiniteFloatPolicy::Reject,
        with_snippet: false,
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: limits.aliases as usize },
        // The size of the file bounds all that is not set here.
        budget: serde_saphyr::budget! {
            max_depth: limits.nesting as usize,
            enforce_alias_anchor_ratio: false,
            max_nodes: usize::MAX,
            max_events: usize::MAX,
            max_aliases: usize::MAX,
            max_recorded_anchor_events: limits.aliases as usize,
            max_merge_keys: usize::MAX,
            max_total_scalar_bytes: (limits.file as usize) << 21,
        },
    };
    let mut root: Node = serde_saphyr::from_str_with_options(&source.text, options)
        .map_err(|error| explain(&error, source, limits))?;
    root.note_typing(&source.text);
    Ok(root)
}

fn explain(error: &serde_saphyr::Error, source: &Source, limits: &Limits) -> Error {
    if let Some(kind) = file_kind::of(&source.name, source.text.as_bytes()) {
        return file_kind::mismatch(&source.name, kind, "YAML");
    }
    let site = error
        .location()
        .map(|at| source.stretch(at.line() as usize, at.column() as usize, at.span().len() as usize));
    if let Some((line, column)) = (1..)
        .zip(source.text.lines())
        .find_map(|(number, line)| Some((number, line.chars().position(|letter| letter == '\u{a0}')?)))
    {
        return Error::new("this YAML cannot be read, and has a no-break space")
            .at(source.stretch(line, column + 1, 1))
            .with_hint("type an ordinary space here");
    }
    let full = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let cause = full.split(" at line ").next().unwrap_or_default().trim();
    let (lower, line) = (cause.to_lowercase(), site.as_ref().map_or("", |site| &site.text));
    let is_limit = lower.contains("limit") || lower.contains("breach");
    let site_or_start = site.clone().unwrap_or_else(|| source.line(1));
    if is_limit {
        let error =
            Error::new("this YAML cannot be read: it nests too deeply, or its aliases expand too far")
                .at(site_or_start);
        return if lower.contains("alias") || lower.contains("anchor") {
            error.over_limit("aliases", limits.aliases)
        } else {
            error.over_limit("nesting", limits.nesting)
        };
    }
    let advice = if lower.contains("duplicate") {
        "a key may appear only once; join the two, or remove one"
    } else if lower.contains("finite") {
        "NaN and infinity are refused; write an ordinary number"
    } else if lower.contains("multiple") && lower.contains("document") {
        "a line of `---` begins another document; remove it"
    } else if lower.contains("escape") || line.contains(":\\") && line.contains('"') {
        "within double quotes a backslash begins an escape; write a path with forward slashes"
    } else if line.starts_with("```") {
        "remove the lines of backticks that were copied with it"
    } else if line.contains('\t') {
        "YAML is indented with spaces, never tabs"
    } else {
        "check the indentation, the space after each colon, and that brackets and quotes are closed"
    };
    Error::new(format!("this YAML cannot be read: {cause}")).at(site_or_start).note(advice)
}

fn origin(location: Location) -> Origin {
    Origin::File {
        line: location.line() as usize,
        column: location.column() as usize,
        length: location.span().len() as usize,
        offset: location.span().byte_offset().map_or(usize::MAX, |offset| offset as usize),
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let spanned = Spanned::<Content>::deserialize(deserializer)?;
        Ok(Self::new(origin(spanned.defined), spanned.value))
    }
}

impl<'de> Deserialize<'de> for Content {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(ContentVisitor)
    }
}

struct ContentVisitor;

impl<'de> Visitor<'de> for ContentVisitor {
    type Value = Content;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text, a number of at most 19 digits, a list or a map")
    }

    fn visit_unit<E: de::Error>(self) -> std::result::Result<Content, E> {
        Ok(Content::Scalar(serde_json::Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> std::result::Result<Content, E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> std::result::Result<Content, E> {
        Ok(Content::Scalar(truth.into()))
    }

    fn visit_i64<E: de::Error>(self, whole: i64) -> std::result::Result<Content, E> {
        Ok(Content::Scalar(whole.into()))
    }

    fn visit_u64<E: de::Error>(self, whole: u64) -> std::result::Result<Content, E> {
        Ok(Content::Scalar(whole.into()))
    }

    /// `1e3` and `100.0` serve where a whole number is needed.
    fn visit_f64<E: de::Error>(self, number: f64) -> std::result::Result<Content, E> {
        let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
        Ok(Content::Scalar(if is_whole { (number as i64).into() } else { number.into() }))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> std::result::Result<Content, E> {
        Ok(Content::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Content, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Content::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> std::result::Result<Content, A::Error> {
        let mut map = IndexMap::new();
        while let Some((key, value)) = entries.next_entry::<Spanned<String>, Node>()? {
            if map.insert(key.value.clone(), (origin(key.defined), value)).is_some() {
                return Err(de::Error::custom(format!("duplicate key `{}`", key.value)));
            }
        }
        Ok(Content::Map(map))
    }
}

impl Node {
    pub fn new(origin: Origin, content: Content) -> Self {
        Self { origin, content, typed: None, has_bare_key: false }
    }

    fn note_typing(&mut self, text: &str) {
        match &mut self.content {
            Content::Scalar(_) => self.typed = self.origin.bare(text).map(Into::into),
            Content::List(items) => items.iter_mut().for_each(|item| item.note_typing(text)),
            Content::Map(entries) => entries.values_mut().for_each(|(key, node)| {
                node.has_bare_key = key.bare(text).is_some();
                node.note_typing(text);
            }),
        }
    }

    /// A number or a truth as it was typed, for where text is wanted.
    pub fn as_typed(&self) -> Option<&str> {
        let is_other =
            matches!(&self.content, Content::Scalar(scalar) if scalar.is_number() || scalar.is_boolean());
        self.typed.as_deref().filter(|_| is_other)
    }

    /// What is under a key, or at a position.
    pub fn part(&self, key: &str) -> Option<&Self> {
        match &self.content {
            Content::Scalar(_) => None,
            Content::List(items) => items.get(key.parse::<usize>().ok()?),
            Content::Map(entries) => entries.get(key).map(|(_, node)| node),
        }
    }

    pub fn json(&self) -> serde_json::Value {
        match &self.content {
            Content::Scalar(scalar) => scalar.clone(),
            Content::List(items) => items.iter().map(Self::json).collect(),
            Content::Map(entries) => {
                entries.iter().map(|(key, (_, node))| (key.clone(), node.json())).collect()
            }
        }
    }

    pub fn relocate(&mut self, to: &Origin) {
        self.origin = to.clone();
        match &mut self.content {
            Content::Scalar(_) => {}
            Content::List(items) => items.iter_mut().for_each(|item| item.relocate(to)),
            Content::Map(entries) => entries.values_mut().for_each(|(key, node)| {
                *key = to.clone();
                node.relocate(to);
            }),
        }
    }
}
