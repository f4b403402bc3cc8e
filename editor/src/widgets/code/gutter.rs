//! What is drawn around the lines of code: numbers, breakpoints, mistakes, and notes beside them.

use std::collections::BTreeMap;
use std::ops::Range;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Galley, Id, Pos2, Rangef, Rect, Role, Sense, Shape, TextStyle, Ui,
    WidgetInfo, pos2, vec2,
};
use faunarium::ProfiledLine;

use super::line_cost;
use crate::theme;

pub const WIDTH: i8 = 50;

/// Lines are counted from 1.
#[derive(Default)]
pub struct LineMarks<'a> {
    pub faulty: Option<usize>,
    /// The line that a trace has been stepped to.
    pub current: Option<usize>,
    /// With none, the gutter cannot be clicked.
    pub breakpoints: Option<Vec<usize>>,
    pub notes: BTreeMap<usize, LineNote<'a>>,
    /// What a profile found of this file.
    pub costs: Vec<&'a ProfiledLine>,
}

/// Words at the end of a line.
pub struct LineNote<'a> {
    /// The line as it was when this was found. Once it has been edited, the note no longer holds.
    pub code: &'a str,
    pub text: String,
    pub color: Color32,
    /// The bytes of the line to underline.
    pub span: Option<Range<usize>>,
}

/// A line of the text as it is laid out, perhaps over several rows.
pub struct PlacedLine<'a> {
    pub number: usize,
    pub code: &'a str,
    /// Where it starts in the text.
    pub start: usize,
    pub band: Rect,
    /// Where its last row ends.
    pub end: Pos2,
}

/// `across` is the whole width, with the gutter.
pub fn placed_lines<'a>(
    galley: &'a Galley,
    origin: Pos2,
    across: Rangef,
) -> impl Iterator<Item = PlacedLine<'a>> {
    let rows = galley.rows.split_inclusive(|row| row.ends_with_newline);
    let mut next = 0;
    (1..).zip(galley.text().split('\n').zip(rows)).map(move |(number, (code, rows))| {
        let [first, last] = [0, rows.len() - 1].map(|index| rows[index].rect().translate(origin.to_vec2()));
        let start = next;
        next += code.len() + 1;
        let band = Rect::from_x_y_ranges(across, first.top()..=last.bottom());
        PlacedLine { number, code: code.trim_end_matches('\r'), start, band, end: last.right_center() }
    })
}

impl LineMarks<'_> {
    /// `under` is drawn beneath the text. Says whether the line's number was clicked.
    pub fn show(&self, ui: &Ui, id: Id, line: &PlacedLine<'_>, under: &mut Vec<Shape>) -> bool {
        let palette = theme::of(ui);
        let number = Some(line.number);
        let gutter = Rect::from_min_size(line.band.min, vec2(f32::from(WIDTH) - 6.0, 17.0));
        let mut ink = palette.weak.gamma_multiply(0.8);
        for (marked, color, name) in
            [(self.current, palette.accent, "Traced"), (self.faulty, palette.error, "Error")]
        {
            if marked == number {
                ink = color;
                under.push(Shape::rect_filled(line.band, 0.0, color.gamma_multiply(0.2)));
                let label = format!("{name} at line {}", line.number);
                let mark = ui.interact(gutter, id.with(name), Sense::hover());
                mark.widget_info(|| WidgetInfo::labeled(Role::Label, true, &label));
            }
        }
        let font = TextStyle::Monospace.resolve(ui.style());
        ui.painter().text(gutter.right_top() - vec2(2.0, 0.0), Align2::RIGHT_TOP, line.number, font, ink);

        if let Some(note) = self.note(line) {
            show_note(ui, id.with(("note", line.number)), line, note);
        } else if let Some(cost) =
            self.costs.iter().find(|cost| cost.line == line.number && cost.text == line.code)
        {
            line_cost::show(
                ui,
                id.with(line.number),
                line.band.with_min_y(line.band.bottom() - 17.0),
                line.end.x,
                cost,
            );
        }

        let Some(breakpoints) = &self.breakpoints else { return false };
        let response = ui.interact(gutter, id.with(("gutter", line.number)), Sense::CLICK);
        response.widget_info(|| {
            WidgetInfo::labeled(Role::Button, true, format!("Pause at line {}", line.number))
        });
        let is_set = breakpoints.contains(&line.number);
        if is_set || response.hovered() {
            let color = palette.error.gamma_multiply(if is_set { 1.0 } else { 0.4 });
            ui.painter().circle_filled(gutter.left_center() + vec2(8.0, -1.0), 4.5, color);
        }
        response
            .on_hover_cursor(CursorIcon::PointingHand)
            .on_hover_text("Pause when this line runs")
            .clicked()
    }

    pub fn note(&self, line: &PlacedLine<'_>) -> Option<&LineNote<'_>> {
        self.notes.get(&line.number).filter(|note| note.code.trim_end() == line.code.trim_end())
    }
}

fn show_note(ui: &Ui, id: Id, line: &PlacedLine<'_>, note: &LineNote<'_>) {
    let start = line.end + vec2(16.0, -1.0);
    let mut job = LayoutJob::simple_singleline(note.text.clone(), FontId::proportional(12.0), note.color);
    job.wrap = TextWrapping::truncate_at_width((line.band.right() - start.x - 8.0).max(10.0));
    let text = ui.painter().layout_job(job);
    let area = Rect::from_min_size(pos2(start.x, start.y - text.size().y / 2.0), text.size());
    ui.painter().galley(area.min, text, note.color);
    let response = ui.interact(area, id, Sense::hover());
    response.widget_info(|| {
        WidgetInfo::labeled(Role::Label, true, format!("Line {}: {}", line.number, note.text))
    });
    response.on_hover_text(&note.text);
}
