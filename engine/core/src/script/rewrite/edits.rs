//! Changes to a script's text, none of which moves a line.

use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;

/// Starts the names that we add. A script may not use it, or it could hide them.
pub const OURS: &str = "_faunarium_";

/// In no order. From the front, the parser's own iterator moves all the rest of a long table at each step.
pub fn tokens(node: &impl Node) -> impl Iterator<Item = &TokenReference> {
    node.tokens().rev()
}

pub fn start(node: &impl Node) -> usize {
    tokens(node).map(|token| token.token().start_position().bytes()).min().unwrap_or(0)
}

pub fn end(node: &impl Node) -> usize {
    tokens(node).map(|token| token.token().end_position().bytes()).max().unwrap_or(0)
}

pub fn line_of(node: &impl Node) -> usize {
    tokens(node).map(|token| token.token().start_position().line()).min().unwrap_or(0)
}

pub fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

struct Edit {
    /// The bytes that it takes the place of. Most take none.
    from: usize,
    to: usize,
    /// Orders edits at one place: closings from the inside out, openings from the outside in, then a replacement.
    rank: isize,
    text: String,
}

pub struct Edits<'a> {
    text: &'a str,
    edits: Vec<Edit>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, edits: Vec::new() }
    }

    /// Inserts within all that has been opened at this place so far.
    pub fn open(&mut self, at: usize, text: String) {
        self.edits.push(Edit { from: at, to: at, rank: self.edits.len() as isize + 1, text });
    }

    /// Inserts ahead of all that is opened at this place.
    pub fn open_first(&mut self, at: usize, text: String) {
        self.edits.push(Edit { from: at, to: at, rank: 0, text });
    }

    /// Inserts within all that has been closed at this place so far.
    pub fn close(&mut self, at: usize, text: String) {
        self.edits.push(Edit { from: at, to: at, rank: -(self.edits.len() as isize) - 1, text });
    }

    /// Passes a stretch to a guard, followed by `more` arguments.
    pub fn wrap(&mut self, from: usize, to: usize, guard: &str, more: &str) {
        self.open(from, format!(" {OURS}{guard}("));
        self.close(to, format!("{more})"));
    }

    pub fn replace(&mut self, node: &impl Node, text: &str) {
        let (from, to) = (start(node), end(node));
        let line_breaks: String = self.text[from..to].matches('\n').collect();
        self.edits.push(Edit { from, to, rank: isize::MAX, text: format!(" {text} {line_breaks}") });
    }

    /// The script with all its edits.
    pub fn apply(&mut self) -> String {
        self.edits.sort_by_key(|edit| (edit.from, edit.rank));
        let (mut code, mut copied) = (String::new(), 0);
        // What lies within a replacement has gone with it.
        for edit in &self.edits {
            if edit.from >= copied {
                code.extend([&self.text[copied..edit.from], &edit.text]);
                copied = edit.to;
            }
        }
        code + &self.text[copied..]
    }
}

pub fn is_metamethod(key: &TokenReference) -> bool {
    name(key).starts_with("__")
}
