//! Reading tests such as `energy < 2 or energy > 7`, for `where` and `stop`.

use crate::base::{Error, Result, Site, Value};
use crate::query::Comparison;
use crate::world::Region;

const DEEPEST_BRACKETS: usize = 32;
const FORM: &str = "write a name, one of == ~= < <= > >=, and a value, as in `energy > 5`";

/// A comparison, or several that are joined.
#[derive(Clone)]
pub enum Condition {
    Test(Test),
    /// A metric's `in`.
    Within(Region),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

/// A comparison such as `energy > 5`.
#[derive(Clone)]
pub struct Test {
    /// An attribute, or in a stop condition, a metric.
    pub subject: usize,
    pub comparison: Comparison,
    pub value: Value,
    pub site: Option<Site>,
}

/// A comparison as it was typed.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub name: &'a str,
    pub comparison: Comparison,
    /// Without its quotes.
    pub value: &'a str,
    pub is_quoted: bool,
}

impl Typed<'_> {
    /// A number or a truth if it can be one, and otherwise text.
    pub fn plain_value(&self) -> Value {
        match (self.value.parse::<f64>(), self.value.parse::<bool>()) {
            _ if self.is_quoted => Value::Text(self.value.into()),
            (Ok(number), _) if number.is_finite() => Value::Number(number),
            (_, Ok(truth)) => Value::Boolean(truth),
            _ => Value::Text(self.value.into()),
        }
    }
}

impl Condition {
    pub fn tests(&self) -> Vec<&Test> {
        match self {
            Self::Test(test) => vec![test],
            Self::Within(_) => Vec::new(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::tests).collect(),
        }
    }

    /// `and` binds more tightly than `or`, as in Lua. `resolve` looks up and checks each comparison.
    pub fn parse(text: &str, resolve: &mut dyn FnMut(Typed<'_>) -> Result<Test>) -> Result<Self> {
        let mut parser = Parser { rest: text, depth: 0, resolve };
        let condition = parser.any()?;
        if parser.rest.trim().is_empty() { Ok(condition) } else { Err(stray(text, parser.rest.trim())) }
    }
}

struct Parser<'a, 'r> {
    rest: &'a str,
    /// Brackets that are open.
    depth: usize,
    resolve: &'r mut dyn FnMut(Typed<'_>) -> Result<Test>,
}

impl<'a> Parser<'a, '_> {
    fn any(&mut self) -> Result<Condition> {
        self.joined("or", Self::all, Condition::Any)
    }

    fn all(&mut self) -> Result<Condition> {
        self.joined("and", Self::term, Condition::All)
    }

    fn joined(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Result<Condition>,
        join: fn(Vec<Condition>) -> Condition,
    ) -> Result<Condition> {
        let mut parts = vec![part(self)?];
        while let Some(rest) = after_word(self.rest, word) {
            self.rest = rest;
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn term(&mut self) -> Result<Condition> {
        self.rest = self.rest.trim_start();
        // A metric's name may have brackets of its own.
        let name = split_at_sign(self.rest).map_or("", |(name, ..)| name);
        let opens_group = name.matches('(').count() > name.matches(')').count();
        let Some(inner) = self.rest.strip_prefix('(').filter(|_| opens_group) else {
            return self.test().map(Condition::Test);
        };
        if self.depth == DEEPEST_BRACKETS {
            return Err(Error::new(format!(
                "a test can have at most {DEEPEST_BRACKETS} brackets within each other"
            )));
        }
        self.rest = inner;
        self.depth += 1;
        let condition = self.any()?;
        self.depth -= 1;
        self.rest = match self.rest.trim() {
            "" => return Err(Error::new("a bracket in this test is not closed")),
            rest => rest.strip_prefix(')').ok_or_else(|| stray(inner, rest))?,
        };
        Ok(condition)
    }

    fn test(&mut self) -> Result<Test> {
        let whole = self.rest.trim();
        let (name, comparison, rest) = split_at_sign(whole).ok_or_else(|| not_a_test(whole))?;
        let (value, is_quoted) = self.value(rest.trim_start());
        if !is_quoted && value.contains(['<', '>', '=', '&', '|', ',']) {
            return Err(stray(whole, value));
        }
        (self.resolve)(Typed { name, comparison, value, is_quoted })
            .map_err(|error| misread_name(name, whole).unwrap_or(error))
    }

    /// Takes the value that `text` begins with, and says whether it was in quotes.
    fn value(&mut self, text: &'a str) -> (&'a str, bool) {
        let ends_test = |rest: &str| {
            rest.trim().is_empty()
                || self.depth > 0 && rest.trim_start().starts_with(')')
                || ["and", "or"].iter().any(|word| after_word(rest, word).is_some())
        };
        let quote = text.chars().next().filter(|letter| ['"', '\''].contains(letter));
        let end = match quote {
            // The text may hold its own mark, as `'it's'` does.
            Some(quote) => {
                let mut ends = text.match_indices(quote).skip(1).map(|(start, _)| start + 1);
                ends.clone().find(|&end| ends_test(&text[end..])).or(ends.next())
            }
            None => text.find(|letter: char| letter.is_whitespace() || letter == ')' && self.depth > 0),
        };
        let (value, rest) = text.split_at(end.unwrap_or(text.len()));
        self.rest = rest;
        let inner = quote.map(|quote| value[1..].strip_suffix(quote).unwrap_or(&value[1..]));
        (inner.unwrap_or(value), quote.is_some())
    }
}

/// What follows a word that `text` begins with.
fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.trim_start()
        .strip_prefix(word)
        .filter(|rest| rest.is_empty() || rest.starts_with(|next: char| next.is_whitespace() || next == '('))
}

/// The name before the first sign of comparison, the sign, and all that follows.
fn split_at_sign(text: &str) -> Option<(&str, Comparison, &str)> {
    text.char_indices().find_map(|(start, _)| {
        let (name, rest) = text.split_at(start);
        Comparison::NAMED
            .iter()
            .find_map(|&(sign, comparison)| Some((name.trim(), comparison, rest.strip_prefix(sign)?)))
    })
}

fn not_a_test(text: &str) -> Error {
    if text.is_empty() {
        return Error::new("a test is missing here").note(FORM);
    }
    let error = Error::new(format!("`{text}` is not a test")).note(FORM);
    if text.contains('=') { error.with_hint("to compare, write ==") } else { error }
}

/// Why there is no such name, if it is not meant as one.
fn misread_name(name: &str, test: &str) -> Option<Error> {
    let has_word = |word| name.split_whitespace().any(|part| part == word);
    let advice = if name.is_empty() {
        "each part needs its own name: `age < 2 or age > 7`"
    } else if name.starts_with("me.") {
        "name the field alone, with no `me.`"
    } else if name.ends_with('=') {
        "the signs are written <= and >="
    } else if name.contains('=') {
        "to compare, write =="
    } else if name.parse::<f64>().is_ok() {
        "the name comes first, and a range is two tests: `age > 2 and age < 7`"
    } else if after_word(name, "not").is_some() {
        "there is no `not`; use the opposite sign, such as ~= for =="
    } else if has_word("and") || has_word("or") {
        "each part needs its own name, sign and value: `sick == true and age > 5`"
    } else {
        return None;
    };
    Some(Error::new(format!("`{test}` is not a test")).note(advice))
}

/// `rest` is what follows a whole comparison, but does not join another to it.
fn stray(text: &str, rest: &str) -> Error {
    let first_word = rest.split_whitespace().next().unwrap_or_default().to_lowercase();
    let advice = if rest.contains('|') || first_word == "or" {
        "join tests with `or`"
    } else if rest.contains('&') || first_word == "and" {
        "join tests with `and`"
    } else if rest.contains(',') {
        "join tests with `and` or `or`, and write a number plainly, as in 1500 or 0.25"
    } else if rest.starts_with(['<', '>', '=']) {
        FORM
    } else if rest.starts_with(['+', '-', '*', '/']) {
        "a test does no arithmetic; for that, `call` a function of the rules"
    } else {
        "join tests with `and` or `or`, and put text with spaces in quotes"
    };
    Error::new(format!("`{}` is not a single test", text.trim())).note(advice)
}
