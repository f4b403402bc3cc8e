//! The Lua API, read from the annotations that text editors use. The editor's help and docs/api.md are made from it.

use std::sync::LazyLock;

use crate::template::ANNOTATIONS;

struct Section {
    /// The class of the annotations whose functions and fields it lists.
    class: &'static str,
    heading: &'static str,
    /// How a script would name one of that class, if it would.
    receiver: &'static str,
}

const fn section(class: &'static str, heading: &'static str, receiver: &'static str) -> Section {
    Section { class, heading, receiver }
}

/// The class of a function that belongs to none.
const GLOBAL: &str = "_G";

const SECTIONS: &[Section] = &[
    section("Agent", "An agent", "me"),
    section("Group", "A group", "group"),
    section("World", "The world", "world"),
    section("Cell", "A cell", "cell"),
    section("Link", "A link", "link"),
    section("Vec", "A vec", "v"),
    section(GLOBAL, "Declaring, and maths", ""),
    section("Species", "In species { }", ""),
    section("Look", "In look = { }", ""),
    section("Body", "In body = { }", ""),
    section("GeneOptions", "In gene(default, { })", ""),
    section("FieldOptions", "In field(default, { })", ""),
    section("Rules", "In rules { }", ""),
    section("Tree", "A tree", "tree"),
    section("Test", "In a test", ""),
    section("TestHelpers", "A test's helpers", "t"),
    section("ImportedFile", "An importer's file", "file"),
];

const INTRODUCTION: &str = "\
# The Lua API, name by name

[The guide](lua.md) explains how these fit together. This page is made from \
[the annotations](../engine/api/faunarium.lua), as the editor's Reference and a text editor's completion are. \
A `?` marks what may be left out or nil.

The tests run every example. What follows `-->` is its value, as `print` shows it. \
Those that use `me` run in the first tick, on a 10 x 10 grid with 1 `grass` in each cell, \
or for steering and trees, in a landscape. \
The calendar starts on 2021-03-01, there are tables `weather` and `traits`, \
and the grid lies in UTM zone 33 with cells of 30 m.

| In the examples | Is | At | `energy` |
|---|---|---|---|
| `me` | sheep #1, whose parameter `sight` is 5 | (2, 3) | 10 |
| | sheep #2 | (3, 3) | 4 |
| `wolf` | wolf #3 | (6, 3) | 30 |

The region `fold` runs from (0, 0) to (4, 4). Sheep have a diploid gene, `fleece`. Its alleles are all `white`, but for one `black` in `me`.
";

/// One function or field.
pub struct Entry {
    section: usize,
    /// As a script would write it: `me:move(offset)`.
    pub signature: String,
    /// The same with its types: `me:move(offset: Vec): boolean`. Each other way to call it has a line too.
    pub typed_signature: String,
    /// What it does.
    pub doc: String,
    /// One line of Lua that uses it. What follows `-->` is the value.
    pub example: String,
}

impl Entry {
    /// The section that it stands in.
    pub fn heading(&self) -> &'static str {
        SECTIONS[self.section].heading
    }
}

/// Every entry, section by section.
pub fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let mut entries: Vec<Entry> = ANNOTATIONS.split("\n\n").flat_map(read_block).collect();
        entries.sort_by_key(|entry| entry.section);
        entries
    });
    &ENTRIES
}

/// The text of docs/api.md.
pub fn page() -> String {
    let mut page = INTRODUCTION.to_owned();
    for section in entries().chunk_by(|a, b| a.section == b.section) {
        page +=
            &format!("\n## {}\n\n| Name and types | Is | Example |\n|---|---|---|\n", section[0].heading());
        for Entry { typed_signature, doc, example, .. } in section {
            page += &table_row([code(typed_signature), doc.clone(), code(example)]);
        }
    }

    page += "\n## Types\n\n| Name | Stands for | Is |\n|---|---|---|\n";
    for Alias { name, definition, doc } in aliases() {
        page += &table_row([code(name), code(&definition), doc]);
    }
    page
}

fn code(lines: &str) -> String {
    format!("`{}`", lines.replace('\n', "`<br>`"))
}

fn table_row(cells: [String; 3]) -> String {
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}

/// The entries among some lines with no blank one between them.
fn read_block(block: &str) -> Vec<Entry> {
    let lines: Vec<&str> = block.lines().collect();
    if let Some(declaration) = after(&lines, "function ").next() {
        return vec![read_function(declaration.trim_end_matches(" end"), &lines)];
    }
    let class = after(&lines, "---@class ").find_map(|class| class.split(':').next());
    let Some(section) = class.and_then(section_of) else { return Vec::new() };
    with_comments(&lines, "---@field ")
        .filter_map(|(field, comment)| read_field(section, field, comment))
        .collect()
}

/// `declaration` is such as `Agent:move(offset)`.
fn read_function(declaration: &str, lines: &[&str]) -> Entry {
    let class = declaration.split([':', '.']).next().unwrap_or_default();
    let (section, signature) = match section_of(class) {
        Some(section) => (section, declaration.replacen(class, SECTIONS[section].receiver, 1)),
        None => (section_of(GLOBAL).unwrap_or_default(), declaration.to_owned()),
    };
    let name = signature.split('(').next().unwrap_or_default();

    let parameters: Vec<String> =
        after(lines, "---@param ").map(|param| param.replacen(' ', ": ", 1)).collect();
    let mut typed_signature = format!("{name}({})", parameters.join(", "));
    typed_signature.extend(after(lines, "---@return ").map(|returned| format!(": {returned}")));
    for overload in after(lines, "---@overload fun(") {
        let without_self = overload.trim_start_matches(&format!("self: {class}, "));
        typed_signature += &format!("\n{name}({without_self}");
    }
    Entry { section, signature, typed_signature, doc: doc(lines), example: example(lines) }
}

/// `field` is such as `mass? number`. One that stands for any name, `[string] any`, has no entry.
fn read_field(section: usize, field: &str, comment: &[&str]) -> Option<Entry> {
    let (name, field_type) = field.split_once(' ').filter(|_| !field.starts_with('['))?;
    let name = match SECTIONS[section].receiver {
        "" => name.to_owned(),
        receiver => format!("{receiver}.{name}"),
    };
    Some(Entry {
        section,
        signature: name.trim_end_matches('?').to_owned(),
        typed_signature: format!("{name}: {field_type}"),
        doc: doc(comment),
        example: example(comment),
    })
}

/// A name for a type.
struct Alias {
    name: &'static str,
    definition: String,
    doc: String,
}

fn aliases() -> Vec<Alias> {
    let mut aliases = Vec::new();
    for block in ANNOTATIONS.split("\n\n") {
        let lines: Vec<&str> = block.lines().collect();
        for (alias, comment) in with_comments(&lines, "---@alias ") {
            let (name, definition) = match alias.split_once(' ') {
                Some((name, definition)) => (name, definition.to_owned()),
                // Its choices end the block, one on each line.
                None => (alias, after(&lines, "---| ").collect::<Vec<_>>().join("|")),
            };
            aliases.push(Alias { name, definition, doc: doc(comment) });
        }
    }
    aliases
}

fn section_of(class: &str) -> Option<usize> {
    SECTIONS.iter().position(|section| section.class.eq_ignore_ascii_case(class))
}

/// The rest of each line that starts with a prefix.
fn after<'a>(lines: &[&'a str], prefix: &str) -> impl Iterator<Item = &'a str> {
    lines.iter().filter_map(move |line| line.strip_prefix(prefix))
}

/// The rest of each line that starts with a tag, and the lines since the one before.
fn with_comments<'a, 'b>(lines: &'b [&'a str], tag: &str) -> impl Iterator<Item = (&'a str, &'b [&'a str])> {
    lines.split_inclusive(|line| line.starts_with("---@")).filter_map(move |group| {
        let (last, comment) = group.split_last()?;
        Some((last.strip_prefix(tag)?, comment))
    })
}

fn doc(lines: &[&str]) -> String {
    let is_prose = |line: &&str| !line.starts_with('@') && !line.starts_with("Example: ");
    after(lines, "---").filter(is_prose).collect::<Vec<_>>().join(" ")
}

fn example(lines: &[&str]) -> String {
    after(lines, "---Example: ").next().unwrap_or_default().trim_matches('`').to_owned()
}
