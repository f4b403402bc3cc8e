//! A text editor with colours, line numbers, and a mark on the line at fault.

use eframe::egui::layers::ShapeIdx;
use eframe::egui::text::{CCursor, CCursorRange, LayoutJob};
use eframe::egui::{
    Align, Align2, Area, Event, Frame, Id, Key, Margin, Order, Pos2, Rect, Response, RichText, Role,
    ScrollArea, Sense, Shape, TextBuffer, TextEdit, TextFormat, TextStyle, Ui, WidgetInfo, pos2,
};

use faunarium::ProfiledLine;

use super::line_cost;
use super::lua::{Token, tokens};
use super::typing::{INDENT, completions, indent_after, needs_outdent};
use crate::theme;

const GUTTER: i8 = 44;
const MAX_OFFERED: usize = 6;

pub struct CodeEditor<'a> {
    pub id: Id,
    pub text: &'a mut String,
    pub is_lua: bool,
    /// Lines are counted from 1.
    pub faulty_line: Option<usize>,
    pub go_to_line: Option<usize>,
    /// What a profile found of this file.
    pub costs: Vec<&'a ProfiledLine>,
}

impl CodeEditor<'_> {
    pub fn show(mut self, ui: &mut Ui) -> Response {
        self.prepare_input(ui);
        let is_lua = self.is_lua;
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
            ui.painter().layout_job(highlighted(ui, text.as_str(), is_lua))
        };
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, ui.visuals().extreme_bg_color);
        let room = ui.available_size();
        let area = ScrollArea::both().id_salt(self.id).auto_shrink(false).show(ui, |ui| {
            let mark = ui.painter().add(Shape::Noop);
            let frame = Frame::new().inner_margin(Margin { left: GUTTER, right: 12, top: 6, bottom: 6 });
            let editor = TextEdit::multiline(self.text)
                .id(self.id)
                .code_editor()
                .frame(frame)
                .min_size(room - [2.0; 2].into());
            let output = editor.desired_width(room.x - 70.0).layouter(&mut layouter).show(ui);
            for (line, row) in (1..).zip(&output.galley.rows) {
                let heights = row.rect().translate(output.galley_pos.to_vec2()).y_range();
                let band = Rect::from_x_y_ranges(output.response.rect.x_range(), heights);
                if self.faulty_line == Some(line) {
                    self.mark_error(ui, mark, band, line);
                }
                if self.go_to_line == Some(line) {
                    ui.scroll_to_rect(band.with_max_x(band.left()), Some(Align::Center));
                }
                if ui.is_rect_visible(band) {
                    self.paint_line_number(ui, pos2(output.galley_pos.x - 10.0, band.top()), line);
                    // A line that has been edited since is not what was measured.
                    let is_same = |cost: &&&ProfiledLine| cost.line == line && cost.text == row.text();
                    if let Some(cost) = self.costs.iter().find(is_same) {
                        line_cost::show(
                            ui,
                            self.id.with(line),
                            band,
                            output.galley_pos.x + row.rect().right(),
                            cost,
                        );
                    }
                }
            }
            if let Some(cursor) =
                output.cursor_range.filter(|range| range.is_empty() && is_lua && output.response.has_focus())
            {
                let below =
                    output.galley.pos_from_cursor(cursor.primary).left_bottom() + output.galley_pos.to_vec2();
                let before: String = self.text.chars().take(cursor.primary.index.into()).collect();
                show_completions(ui, self.id, below, before.rsplit('\n').next().unwrap_or_default());
            }
            output.response.response
        });
        ui.ctx().accesskit_node_builder(self.id, |node| node.set_label("Code"));
        area.inner
    }

    /// `backing` is a shape that lies under the text.
    fn mark_error(&self, ui: &Ui, backing: ShapeIdx, band: Rect, line: usize) {
        let color = theme::of(ui).error;
        ui.painter().set(backing, Shape::rect_filled(band, 0.0, color.gamma_multiply(0.22)));
        let area = Rect::from_min_size(band.min, [14.0, band.height()].into());
        let dot = ui.interact(area, self.id.with("fault"), Sense::hover());
        dot.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Error at line {line}")));
        ui.painter().circle_filled(dot.rect.center(), 3.5, color);
    }

    fn paint_line_number(&self, ui: &Ui, right_top: Pos2, line: usize) {
        let palette = theme::of(ui);
        let color =
            if self.faulty_line == Some(line) { palette.error } else { palette.weak.gamma_multiply(0.8) };
        ui.painter().text(
            right_top,
            Align2::RIGHT_TOP,
            line,
            TextStyle::Monospace.resolve(ui.style()),
            color,
        );
    }

    /// Moves the cursor if asked, makes Tab complete a name or type spaces, and indents new lines.
    fn prepare_input(&mut self, ui: &Ui) {
        let mut state = TextEdit::load_state(ui.ctx(), self.id).unwrap_or_default();
        if let Some(line) = self.go_to_line {
            let start: usize =
                self.text.split_inclusive('\n').take(line - 1).map(|line| line.chars().count()).sum();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(start))));
            TextEdit::store_state(ui.ctx(), self.id, state.clone());
        }
        let Some(cursor) =
            state.cursor.char_range().filter(|_| ui.memory(|memory| memory.has_focus(self.id)))
        else {
            return;
        };
        let mut before: String = self.text.chars().take(cursor.sorted_cursors()[0].index.into()).collect();
        if self.is_lua
            && cursor.is_empty()
            && ui.input(|input| input.key_pressed(Key::Enter))
            && needs_outdent(&before)
        {
            let start = before.rfind('\n').map_or(0, |end| end + 1);
            for text in [&mut before, self.text] {
                text.replace_range(start..start + INDENT.len(), "");
            }
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(before.chars().count()))));
            TextEdit::store_state(ui.ctx(), self.id, state);
        }
        let line = before.rsplit('\n').next().unwrap_or_default();
        let indent = indent_after(line, self.is_lua);
        let completion = completions(line).first().filter(|_| self.is_lua).map(|found| found.1);
        ui.input_mut(|input| {
            for event in &mut input.events {
                match event {
                    Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                        *event = Event::Text(completion.unwrap_or(INDENT).into())
                    }
                    Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
                        *event = Event::Paste(format!("\n{indent}"))
                    }
                    _ => {}
                }
            }
        });
    }
}

fn highlighted(ui: &Ui, text: &str, is_lua: bool) -> LayoutJob {
    let palette = theme::of(ui);
    let font = TextStyle::Monospace.resolve(ui.style());
    let mut job = LayoutJob::default();
    for (token, piece) in tokens(text, is_lua) {
        let color = match token {
            Token::Comment => palette.weak,
            Token::Plain => palette.text,
            colored => palette.code[colored as usize],
        };
        job.append(
            piece,
            0.0,
            TextFormat { line_height: Some(17.0), ..TextFormat::simple(font.clone(), color) },
        );
    }
    job
}

fn show_completions(ui: &Ui, id: Id, at: Pos2, line: &str) {
    let offered = completions(line);
    let Some((first, _)) = offered.first() else { return };
    let area = Area::new(id.with("completions"))
        .order(Order::Tooltip)
        .fixed_pos(at)
        .interactable(false)
        .fade_in(false);
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.set_width(320.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new(&first.signature).monospace().color(theme::of(ui).accent));
            ui.small(format!("{} Tab completes it.", first.doc));
            for (entry, _) in offered.iter().take(MAX_OFFERED).skip(1) {
                ui.monospace(&entry.signature);
            }
        });
    });
}
