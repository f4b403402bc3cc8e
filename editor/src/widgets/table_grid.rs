//! A table's rows under its headings and types. Only the rows in sight are drawn, so it may be of any length.

use eframe::egui::{Align, Frame, Label, Layout, Rect, RichText, ScrollArea, Ui, UiBuilder, pos2, vec2};
use faunarium::model::{ColumnType, Table};
use faunarium::text;

use crate::theme;

const ROW: f32 = 20.0;
const HEADING: f32 = 36.0;
const PADDING: f32 = 8.0;
/// About the width of a digit.
const LETTER: f32 = 7.6;
/// A column is as wide as its first cells, within these numbers of letters.
const LETTERS: [usize; 2] = [6, 28];
const MEASURED_ROWS: usize = 30;

/// `most_rows` are in sight at once.
pub fn table_grid(ui: &mut Ui, table: &Table, most_rows: usize) {
    let widths: Vec<f32> = (0..table.columns.len()).map(|column| width(table, column)).collect();
    let height = HEADING + ROW * table.rows.min(most_rows) as f32;
    let size = vec2(widths.iter().sum::<f32>().max(ui.available_width()), HEADING + ROW * table.rows as f32);
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).show(ui, |ui| {
            let area = ScrollArea::both().id_salt((&table.name, &table.file)).auto_shrink([false, true]);
            area.max_height(height).min_scrolled_height(height).show_viewport(ui, |ui, in_sight| {
                ui.set_min_size(size);
                show_cells(ui, table, &widths, in_sight);
            });
        });
        let [rows, columns] = [(table.rows, "row"), (table.columns.len(), "column")]
            .map(|(count, noun)| text::counted(count as u64, noun));
        ui.label(RichText::new(format!("{rows} of {columns}")).small().weak());
    });
}

fn width(table: &Table, column: usize) -> f32 {
    let cells = (0..table.rows.min(MEASURED_ROWS)).map(|row| table.cell(row, column).chars().count());
    let letters = cells.fold(table.columns[column].0.chars().count(), usize::max);
    LETTER * letters.clamp(LETTERS[0], LETTERS[1]) as f32 + 2.0 * PADDING
}

/// `in_sight` is counted from the table's corner.
fn show_cells(ui: &mut Ui, table: &Table, widths: &[f32], in_sight: Rect) {
    let on_screen = in_sight.translate(ui.max_rect().min.to_vec2());
    let heading = on_screen.with_max_y(on_screen.top() + HEADING);
    let body = on_screen.with_min_y(heading.bottom());
    let first = (in_sight.top().max(0.0) / ROW) as usize;
    let rows = first..table.rows.min(first + (body.height() / ROW) as usize + 2);
    ui.painter().rect_filled(heading, 4.0, theme::of(ui).raised);

    let mut left = ui.max_rect().left();
    for (column, ((name, kind), &width)) in table.columns.iter().zip(widths).enumerate() {
        let place =
            |top: f32| Rect::from_min_size(pos2(left + PADDING, top), vec2(width - 2.0 * PADDING, ROW));
        if left < on_screen.right() && left + width > on_screen.left() {
            let words = |text: &str| RichText::new(text::printable(text)).size(12.5);
            show_cell(ui, place(heading.top() + 1.0), heading, *kind, words(name).strong());
            show_cell(ui, place(heading.top() + 16.0), heading, *kind, words(kind.name()).small().weak());
            for row in rows.clone() {
                let top = body.top() + ROW * (row - first) as f32 - in_sight.top().max(0.0) % ROW;
                show_cell(ui, place(top), body, *kind, words(&table.cell(row, column)));
            }
        }
        left += width;
    }
}

fn show_cell(ui: &mut Ui, place: Rect, clip: Rect, kind: ColumnType, words: RichText) {
    let layout = match kind {
        ColumnType::Number => Layout::right_to_left(Align::Center),
        _ => Layout::left_to_right(Align::Center),
    };
    let mut cell = ui.new_child(UiBuilder::new().max_rect(place).layout(layout));
    cell.shrink_clip_rect(clip);
    cell.add(Label::new(words).truncate());
}
