//! The Lua API, read from the annotations that text editors use. The editor's help and docs/api.md are made from it.

use std::sync::LazyLock;

use crate::template::ANNOTATIONS;

/// Each class of the annotations that is shown, its heading, and how a script would name one.
const CLASSES: [(&str, &str, &str); 16] = [
    ("Agent", "An agent", "me"),
    ("Group", "A group", "group"),
    ("World", "The world", "world"),
    ("Cell", "A cell", "cell"),
    ("Vec", "A vec", "v"),
    ("", "Declaring, and maths", ""),
    ("Species", "In species { }", ""),
    ("Look", "In look = { }", ""),
    ("Body", "In body = { }", ""),
    ("GeneOptions", "In gene(default, { })", ""),
    ("FieldOptions", "In field(default, { })", ""),
    ("Rules", "In rules { }", ""),
    ("Tree", "A tree", "tree"),
    ("Test", "In a test", ""),
    ("TestHelpers", "A test's helpers", "t"),
    ("ImportedFile", "An importer's file", "file"),
];

/// One function or field.
pub struct Entry {
    class: usize,
    /// As a script would write it.
    pub signature: String,
    /// What it does.
    pub doc: String,
}

impl Entry {
    /// The section that it stands in.
    pub fn heading(&self) -> &'static str {
        CLASSES[self.class].1
    }
}

/// Every entry, section by section.
pub fn entries() -> &'static [Entry] {
    &REFERENCE
}

/// The text of docs/api.md.
pub fn page() -> String {
    let mut page = "# The Lua API, name by name\n\n[The guide](lua.md) explains how these fit together. This page is made from \
        [the annotations](../engine/api/faunarium.lua), as the editor's Reference and a text editor's completion are.\n".to_owned();
    for class in REFERENCE.chunk_by(|a, b| a.class == b.class) {
        page += &format!("\n## {}\n\n| Name | Is |\n|---|---|\n", class[0].heading());
        page.extend(class.iter().map(|entry| {
            format!("| `{}` | {} |\n", entry.signature, entry.doc.replace('|', " or ").replace('<', "&lt;"))
        }));
    }
    page
}

static REFERENCE: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let mut entries: Vec<Entry> = ANNOTATIONS.split("\n\n").flat_map(read_block).collect();
    entries.sort_by_key(|entry| entry.class);
    entries
});

fn class_named(name: &str) -> Option<usize> {
    CLASSES.iter().position(|class| class.0.eq_ignore_ascii_case(name))
}

fn read_block(block: &str) -> Vec<Entry> {
    if let Some(function) =
        block.lines().last().and_then(|line| line.strip_prefix("function ")?.strip_suffix(" end"))
    {
        let owner =
            function.split_once([':', '.']).and_then(|(owner, _)| Some((class_named(owner)?, owner.len())));
        let (class, length) = owner.unwrap_or((class_named("").unwrap_or(0), 0));
        let doc: Vec<&str> = block
            .lines()
            .filter_map(|line| line.strip_prefix("---"))
            .filter(|line| !line.starts_with('@'))
            .collect();
        return vec![Entry {
            class,
            signature: format!("{}{}", CLASSES[class].2, &function[length..]),
            doc: doc.join(" "),
        }];
    }
    let Some(class) =
        block.lines().find_map(|line| class_named(line.strip_prefix("---@class ")?.split(':').next()?))
    else {
        return Vec::new();
    };
    let field = |line: &str| {
        let (name, rest) =
            line.strip_prefix("---@field ")?.split_once(' ').filter(|(name, _)| !name.starts_with('['))?;
        let owner = CLASSES[class].2;
        Some(Entry {
            class,
            signature: format!(
                "{owner}{}{}",
                if owner.is_empty() { "" } else { "." },
                name.trim_end_matches('?')
            ),
            doc: type_and_words(rest),
        })
    };
    block.lines().filter_map(field).collect()
}

/// Puts a colon between a type and the words after it, which start at the first space outside brackets.
fn type_and_words(text: &str) -> String {
    let mut depth = 0;
    let ends_the_type = |&(at, letter): &(usize, char)| {
        depth += i32::from("(<{".contains(letter)) - i32::from(")>}".contains(letter));
        // What a function returns follows a colon and a space.
        depth == 0 && letter == ' ' && !text[..at].ends_with(':')
    };
    text.char_indices()
        .find(ends_the_type)
        .map_or(text.to_owned(), |(end, _)| format!("{}: {}", &text[..end], &text[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_annotated_function_is_listed_with_its_words() {
        let functions = REFERENCE.iter().filter(|entry| entry.signature.ends_with(')'));
        assert_eq!(
            functions.clone().count(),
            ANNOTATIONS.lines().filter(|line| line.starts_with("function ")).count()
        );
        assert!(functions.clone().all(|entry| entry.doc.ends_with('.')));
        assert!(functions.clone().any(|entry| entry.signature == "me:nearby(kind, radius)"));
    }
}
