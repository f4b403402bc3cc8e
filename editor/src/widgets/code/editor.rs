//! The text itself, and what follows the cursor and the pointer.

use std::ops::Range;

use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{
    Align, Color32, EventFilter, Frame, Id, Key, KeyboardShortcut, Margin, Modifiers, Rect, ScrollArea,
    Shape, StrokeKind, TextBuffer, TextEdit, Ui, vec2,
};

use super::gutter::{self, LineMarks, placed_lines};
use super::help::{show_arguments, show_completions, show_meaning};
use super::highlight::lay_out;
use super::keys::{self, byte_of, cursor_at, line_before};
use super::nesting::bracket_pair;
use super::tokens::is_name_letter;
use super::vocabulary::Vocabulary;
use crate::theme;
use crate::widgets::control::take_shortcut;

const DEFINITION: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::F12);

pub struct CodeEditor<'a> {
    pub id: Id,
    pub text: &'a mut String,
    pub vocabulary: Vocabulary<'a>,
    pub marks: LineMarks<'a>,
    /// From 1.
    pub go_to_line: Option<usize>,
    /// The bytes that a search has found, in order, and which of them is the current one.
    pub found: (&'a [Range<usize>], Option<usize>),
}

#[derive(Default)]
pub struct CodeOutput {
    pub has_focus: bool,
    /// The line whose number was clicked.
    pub clicked_line: Option<usize>,
    /// The bytes of a name whose definition is asked for.
    pub looked_up: Option<Range<usize>>,
    pub selection: Range<usize>,
}

/// What is kept from frame to frame.
#[derive(Clone, Copy, Default)]
struct Typing {
    /// Where the cursor stood after the last edit. Help pops up until it moves from there.
    edited_at: Option<usize>,
    completion: Option<usize>,
}

impl CodeEditor<'_> {
    pub fn show(self, ui: &mut Ui) -> CodeOutput {
        let (id, is_lua) = (self.id, self.vocabulary.is_lua);
        let mut typing: Typing = ui.data(|data| data.get_temp(id.with("typing"))).unwrap_or_default();
        if let Some(line) = self.go_to_line {
            let start = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
            keys::select(ui.ctx(), id, self.text, start..start);
        }
        let is_completing = typing.completion.is_some();
        if ui.memory(|memory| memory.has_focus(id)) {
            keys::handle(ui, id, self.text, &self.vocabulary, &mut typing.completion);
        }

        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, ui.visuals().extreme_bg_color);
        let room = ui.available_size();
        let area = ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
            let backing = ui.painter().add(Shape::Noop);
            let mut layouter =
                |ui: &Ui, text: &dyn TextBuffer, width| lay_out(ui, id, text.as_str(), is_lua, width);
            let edit = TextEdit::multiline(self.text)
                .id(id)
                .code_editor()
                .event_filter(EventFilter {
                    tab: true,
                    horizontal_arrows: true,
                    vertical_arrows: true,
                    escape: is_completing,
                })
                .frame(Frame::new().inner_margin(Margin {
                    left: gutter::WIDTH,
                    right: 12,
                    top: 6,
                    bottom: 6,
                }))
                .min_size(room - vec2(2.0, 2.0))
                .desired_width(f32::INFINITY)
                .layouter(&mut layouter)
                .show(ui);

            let mut under = Vec::new();
            let clicked_line = self.show_lines(ui, &edit, &mut under);
            let selection = keys::selection(ui.ctx(), id, self.text).unwrap_or_default();
            let has_focus = edit.response.has_focus();
            if edit.response.changed() {
                typing = Typing { edited_at: Some(selection.end), completion: Some(0) };
            } else if typing.edited_at != Some(selection.start) || !has_focus {
                typing = Typing::default();
            }
            if has_focus && selection.is_empty() {
                self.follow_cursor(ui, &edit, selection.start, &mut typing, &mut under);
            }
            ui.painter().set(backing, under);

            let pointed =
                self.follow_pointer(&edit, typing.completion.is_none()).filter(|_| edit.response.clicked());
            let looked_up = match has_focus && take_shortcut(ui, DEFINITION, false) {
                true => Some(word_around(self.text, selection.start)),
                false => pointed.filter(|_| ui.input(|input| input.modifiers.command)),
            };
            CodeOutput { has_focus, clicked_line, looked_up, selection }
        });
        ui.data_mut(|data| data.insert_temp(id.with("typing"), typing));
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Code"));
        area.inner
    }

    /// Gives the line whose number was clicked.
    fn show_lines(&self, ui: &Ui, edit: &TextEditOutput, under: &mut Vec<Shape>) -> Option<usize> {
        let palette = theme::of(ui);
        let (found, current) = self.found;
        let mut clicked = None;
        for line in placed_lines(&edit.galley, edit.galley_pos, edit.response.rect.x_range()) {
            if self.go_to_line == Some(line.number) {
                ui.scroll_to_rect(line.band, Some(Align::Center));
            }
            if !ui.is_rect_visible(line.band) {
                continue;
            }
            clicked = self.marks.show(ui, self.id, &line, under).then_some(line.number).or(clicked);
            if let Some((note, span)) =
                self.marks.note(&line).and_then(|note| Some((note, note.span.clone()?)))
            {
                let area = area_of(edit, line.start + span.start..line.start + span.end.min(line.code.len()));
                under.push(wavy_line(area, note.color));
            }
            let first = found.partition_point(|bytes| bytes.start < line.start);
            let within = found.iter().enumerate().skip(first);
            for (index, bytes) in within.take_while(|(_, bytes)| bytes.end <= line.start + line.code.len()) {
                let strength = if current == Some(index) { 0.55 } else { 0.2 };
                under.push(Shape::rect_filled(
                    area_of(edit, bytes.clone()),
                    2.0,
                    palette.warning.gamma_multiply(strength),
                ));
            }
        }
        clicked
    }

    fn follow_cursor(
        &self,
        ui: &Ui,
        edit: &TextEditOutput,
        cursor: usize,
        typing: &mut Typing,
        under: &mut Vec<Shape>,
    ) {
        let accent = theme::of(ui).accent;
        for bracket in bracket_pair(self.text, cursor, self.vocabulary.is_lua).into_iter().flatten() {
            let area = area_of(edit, bracket..bracket + 1);
            under.push(Shape::rect_filled(area, 2.0, accent.gamma_multiply(0.25)));
            under.push(Shape::rect_stroke(area, 2.0, (1.0, accent.gamma_multiply(0.7)), StrokeKind::Inside));
        }
        if typing.edited_at.is_none() {
            return;
        }
        let caret = area_of(edit, cursor..cursor);
        let line = line_before(self.text, cursor);
        let (words, _) = self.vocabulary.completions(&self.text[..cursor]);
        let is_within_a_word = self.text[cursor..].starts_with(is_name_letter);
        typing.completion.take_if(|chosen| *chosen >= words.len() || is_within_a_word);
        match typing.completion {
            Some(chosen) => show_completions(ui, self.id, caret.left_bottom(), &words, chosen),
            None if self.vocabulary.is_lua => {
                show_arguments(ui, self.id, caret.left_top(), line, &self.vocabulary)
            }
            None => {}
        }
    }

    /// Explains the name under the pointer, and gives its bytes.
    fn follow_pointer(&self, edit: &TextEditOutput, has_room: bool) -> Option<Range<usize>> {
        let pointer = edit.response.hover_pos()?;
        let word = word_around(
            self.text,
            byte_of(self.text, edit.galley.cursor_from_pos(pointer - edit.galley_pos)),
        );
        if word.is_empty() || !area_of(edit, word.clone()).contains(pointer) {
            return None;
        }
        let meaning = self.vocabulary.meaning(line_before(self.text, word.end));
        if let Some(meaning) = meaning.filter(|_| has_room) {
            edit.response.response.clone().on_hover_ui_at_pointer(|ui| show_meaning(ui, &meaning));
        }
        Some(word)
    }
}

fn word_around(text: &str, byte: usize) -> Range<usize> {
    text[..byte].trim_end_matches(is_name_letter).len()
        ..text.len() - text[byte..].trim_start_matches(is_name_letter).len()
}

/// Where some bytes of the text lie. Of those that are wrapped, only the first row counts.
fn area_of(edit: &TextEditOutput, bytes: Range<usize>) -> Rect {
    let text = edit.galley.text();
    let [start, end] = [bytes.start, bytes.end].map(|byte| {
        let caret = edit.galley.pos_from_cursor(cursor_at(text, text.floor_char_boundary(byte)));
        caret.translate(edit.galley_pos.to_vec2())
    });
    start.with_max_x(if start.top() == end.top() { end.right() } else { edit.response.rect.right() - 12.0 })
}

fn wavy_line(under: Rect, color: Color32) -> Shape {
    let crests = (under.width().max(7.0) / 2.5) as u16;
    let point = |crest: u16| under.left_bottom() + vec2(2.5 * f32::from(crest), -2.0 * f32::from(crest % 2));
    Shape::line((0..=crests).map(point).collect(), (1.2, color))
}
