//! An error's report, coloured as a terminal would.

use eframe::egui::text::LayoutJob;
use eframe::egui::{TextFormat, TextStyle, Ui};

use crate::theme;

/// It does not wrap, which would pull the carets from under the code.
pub fn report_text(ui: &Ui, report: &str) -> LayoutJob {
    let (font, palette) = (TextStyle::Monospace.resolve(ui.style()), theme::of(ui));
    let mut job = LayoutJob::default();
    for line in report.trim_end().split_inclusive('\n') {
        let (gutter, rest) = match line.find('|') {
            Some(bar) if line[..bar].chars().all(|c| c == ' ' || c.is_ascii_digit()) => {
                line.split_at(bar + 1)
            }
            _ => ("", line),
        };
        let points = line.starts_with("error") || rest.trim_start().starts_with('^');
        for (text, color) in
            [(gutter, palette.weak), (rest, if points { palette.error } else { palette.text })]
        {
            job.append(text, 0.0, TextFormat::simple(font.clone(), color));
        }
    }
    job
}
