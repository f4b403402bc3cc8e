//! What a profile found of a line, beside its code.

use eframe::egui::{Align2, FontId, Id, Rect, Role, Sense, Ui, WidgetInfo, pos2};
use faunarium::{ProfiledLine, text};

use crate::theme;

/// Smaller shares would clutter every line.
const LEAST_SHARE: f64 = 0.01;
const BAR_WIDTH: f32 = 38.0;

/// `band` is the whole line with its gutter, and `text_end` where its code ends.
pub fn show(ui: &Ui, id: Id, band: Rect, text_end: f32, line: &ProfiledLine) {
    if line.share < LEAST_SHARE && line.advice.is_none() {
        return;
    }
    let palette = theme::of(ui);
    let color = if line.advice.is_some() { palette.warning } else { palette.accent };
    let bar =
        band.with_max_x(band.left() + 2.0 + BAR_WIDTH * line.share.sqrt() as f32).shrink2([0.0, 1.5].into());
    ui.painter().rect_filled(bar, 2.0, color.gamma_multiply(0.3));

    let mut label = format!("{:.0}%", 100.0 * line.share);
    if let Some(cost) = line.cost {
        label += &format!("  ·  {} ns", text::grouped(cost.as_nanos() as u64));
    }
    let start = pos2(text_end + 18.0, band.center().y);
    let area = ui.painter().text(start, Align2::LEFT_CENTER, &label, FontId::proportional(11.5), color);

    let mut help = format!("{:.0}% of the time, in {}", 100.0 * line.share, text::counted(line.runs, "run"));
    help.extend(line.advice.map(|advice| format!("\n\n{advice}")));
    for (part, area) in [area, band.with_max_x(band.left() + BAR_WIDTH)].into_iter().enumerate() {
        let response = ui.interact(area, id.with(part), Sense::hover());
        response
            .widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("Line {}: {help}", line.line)));
        response.on_hover_text(&help);
    }
}
