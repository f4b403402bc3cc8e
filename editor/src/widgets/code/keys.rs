//! What keys do in code, beyond what they do in any text.

use std::ops::Range;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Context, Event, Id, Key, Modifiers, TextEdit, Ui};

use super::typing::{INDENT, indent_after, indented, needs_outdent, whole_lines, with_comments_toggled};
use super::vocabulary::Vocabulary;

pub fn byte_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(byte, _)| byte)
}

pub fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..byte].chars().count())
}

/// The bytes that are selected, or an empty range at the cursor.
pub fn selection(ctx: &Context, id: Id, text: &str) -> Option<Range<usize>> {
    let [start, end] = TextEdit::load_state(ctx, id)?.cursor.char_range()?.sorted_cursors();
    Some(byte_of(text, start)..byte_of(text, end))
}

pub fn select(ctx: &Context, id: Id, text: &str, bytes: Range<usize>) {
    let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
    state
        .cursor
        .set_char_range(Some(CCursorRange::two(cursor_at(text, bytes.start), cursor_at(text, bytes.end))));
    TextEdit::store_state(ctx, id, state);
}

/// The part of its line that comes before a place.
pub fn line_before(text: &str, byte: usize) -> &str {
    text[..byte].rsplit('\n').next().unwrap_or_default()
}

fn take(ui: &Ui, modifiers: Modifiers, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(modifiers, key))
}

/// `chosen` is the place in the list of completions, while that is open.
pub fn handle(ui: &Ui, id: Id, text: &mut String, vocabulary: &Vocabulary<'_>, chosen: &mut Option<usize>) {
    let Some(selected) = selection(ui.ctx(), id, text) else { return };
    let is_lua = vocabulary.is_lua;
    let completion = choose_completion(ui, &text[..selected.start], vocabulary, chosen);

    let lines = whole_lines(text, selected.clone());
    let old = &text[lines.clone()];
    let new = if take(ui, Modifiers::COMMAND, Key::Slash) {
        Some(with_comments_toggled(old, is_lua))
    } else if take(ui, Modifiers::SHIFT, Key::Tab) {
        Some(indented(old, false))
    } else if !selected.is_empty() && take(ui, Modifiers::NONE, Key::Tab) {
        Some(indented(old, true))
    } else if is_lua && selected.is_empty() && ui.input(|input| input.key_pressed(Key::Enter)) {
        needs_outdent(&text[..selected.start]).then(|| indented(old, false))
    } else {
        None
    };
    let mut cursor = selected.start;
    if let Some(new) = new {
        // The cursor keeps its distance from the end of its line.
        let end = lines.start + new.len();
        cursor = end.saturating_sub(lines.end.saturating_sub(selected.start)).max(lines.start);
        text.replace_range(lines.clone(), &new);
        cursor = text.floor_char_boundary(cursor);
        select(ui.ctx(), id, text, if selected.is_empty() { cursor..cursor } else { lines.start..end });
    }

    let indent = indent_after(line_before(text, cursor), is_lua);
    ui.input_mut(|input| {
        for event in &mut input.events {
            match event {
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    *event = Event::Text(completion.clone().unwrap_or(INDENT.into()))
                }
                Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    *event = Event::Paste(format!("\n{indent}"))
                }
                _ => {}
            }
        }
    });
}

/// Gives the letters that the chosen completion lacks.
fn choose_completion(
    ui: &Ui,
    before: &str,
    vocabulary: &Vocabulary<'_>,
    chosen: &mut Option<usize>,
) -> Option<String> {
    let index = chosen.as_mut()?;
    let (words, begun) = vocabulary.completions(before);
    if words.is_empty() || take(ui, Modifiers::NONE, Key::Escape) {
        *chosen = None;
        return None;
    }
    let down = usize::from(take(ui, Modifiers::NONE, Key::ArrowDown));
    let up = usize::from(take(ui, Modifiers::NONE, Key::ArrowUp));
    *index = (*index + words.len() + down - up) % words.len();
    let word = &words[*index];
    Some(format!("{}{}", &word.name[begun..], if word.is_function { "(" } else { "" }))
}
