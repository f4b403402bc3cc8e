//! An error's report, coloured as a terminal would.

use eframe::egui::text::LayoutJob;
use eframe::egui::{TextFormat, TextStyle, Ui};

use crate::theme;

/// Its sentences wrap, but not the code that it quotes, which would part from its carets.
pub fn report_text(ui: &Ui, report: &str) -> LayoutJob {
    let font = TextStyle::Monospace.resolve(ui.style());
    let palette = theme::of(ui);
    let accent = if report.starts_with("warning") { palette.warning } else { palette.error };
    let mut job = LayoutJob::default();
    let columns = (ui.available_width() / (0.61 * font.size)) as usize;
    for line in report.trim_end().split_inclusive('\n') {
        let is_headline = line.starts_with("error") || line.starts_with("warning");
        let is_sentence = is_headline || line.trim_start().starts_with('=');
        let line =
            &*if is_sentence { wrapped(line, columns.saturating_sub(6).max(30)) } else { line.to_owned() };
        let (gutter, rest) = match line.find('|') {
            Some(bar) if line[..bar].chars().all(|c| c == ' ' || c.is_ascii_digit()) => {
                line.split_at(bar + 1)
            }
            _ => ("", line),
        };
        let points = is_headline || rest.trim_start().starts_with('^');
        for (text, color) in [(gutter, palette.weak), (rest, if points { accent } else { palette.text })] {
            job.append(text, 0.0, TextFormat::simple(font.clone(), color));
        }
    }
    job
}

fn wrapped(sentence: &str, columns: usize) -> String {
    let mut text = String::new();
    let mut used = 0;
    for word in sentence.split_inclusive(' ') {
        if used > 0 && used + word.chars().count() > columns {
            text += "\n     ";
            used = 5;
        }
        text += word;
        used += word.chars().count();
    }
    text
}
