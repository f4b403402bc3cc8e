//! The Lua API, read from the annotations that text editors use too.

use std::sync::LazyLock;

use eframe::egui::{Label, RichText, TextEdit, Ui};
use faunarium::internal::ANNOTATIONS;

use super::{Bench, Panel};
use crate::theme;
use crate::widgets::{caption, header, hint, page};

/// Each class of the annotations that is shown, its heading, and how a script would name one.
const CLASSES: [(&str, &str, &str); 12] = [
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
];

struct Entry {
    class: usize,
    signature: String,
    doc: String,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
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
    let ends_the_type = |&(_, letter): &(usize, char)| {
        depth += i32::from("(<{".contains(letter)) - i32::from(")>}".contains(letter));
        depth == 0 && letter == ' '
    };
    text.char_indices()
        .find(ends_the_type)
        .map_or(text.to_owned(), |(end, _)| format!("{}: {}", &text[..end], &text[end + 1..]))
}

#[derive(Default)]
pub struct Reference {
    search: String,
}

impl Panel for Reference {
    fn show(&mut self, ui: &mut Ui, _: &mut Bench<'_>) {
        header(ui, |ui| {
            let field = ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search the Lua API")
                    .desired_width(f32::INFINITY),
            );
            ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Search the reference"));
        });
        let search = self.search.to_lowercase();
        let is_wanted = |entry: &&Entry| {
            search
                .split_whitespace()
                .all(|word| entry.signature.contains(word) || entry.doc.to_lowercase().contains(word))
        };
        let found: Vec<&Entry> = ENTRIES.iter().filter(is_wanted).collect();
        page(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            if found.is_empty() {
                hint(ui, "Nothing has those words.");
            }
            for class in found.chunk_by(|a, b| a.class == b.class) {
                caption(ui, CLASSES[class[0].class].1);
                for entry in class {
                    ui.add_space(5.0);
                    ui.add(
                        Label::new(RichText::new(&entry.signature).monospace().color(theme::of(ui).accent))
                            .selectable(true),
                    );
                    ui.label(RichText::new(&entry.doc).size(12.5));
                }
                ui.add_space(theme::SECTION_GAP);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_annotated_function_is_listed_with_its_words() {
        let functions = ENTRIES.iter().filter(|entry| entry.signature.ends_with(')'));
        assert_eq!(
            functions.clone().count(),
            ANNOTATIONS.lines().filter(|line| line.starts_with("function ")).count()
        );
        assert!(functions.clone().all(|entry| entry.doc.ends_with('.')));
        assert!(functions.clone().any(|entry| entry.signature == "me:nearby(kind, radius)"));
    }
}
