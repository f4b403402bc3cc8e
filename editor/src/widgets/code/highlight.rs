//! Colouring code.

use std::sync::Arc;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Galley, Id, TextFormat, TextStyle, Ui};

use super::tokens::{Token, tokens};
use crate::theme;

const LINE_HEIGHT: f32 = 17.0;
/// The rest of a wrapped line starts this far in, so that it is not taken for a line of its own.
const HANGING_INDENT: f32 = 45.0;

pub fn highlighted(ui: &Ui, text: &str, is_lua: bool) -> LayoutJob {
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
            TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(font.clone(), color) },
        );
    }
    job
}

/// Long lines are wrapped. The colours are worked out again only when the text has changed.
pub fn lay_out(ui: &Ui, id: Id, text: &str, is_lua: bool, width: f32) -> Arc<Galley> {
    let id = id.with(("colours", ui.visuals().dark_mode));
    let kept = ui.data(|data| data.get_temp::<LayoutJob>(id)).filter(|job| job.text == text);
    let mut job = kept.unwrap_or_else(|| {
        let job = highlighted(ui, text, is_lua);
        ui.data_mut(|data| data.insert_temp(id, job.clone()));
        job
    });
    job.wrap.max_width = width - HANGING_INDENT;
    let mut galley = ui.painter().layout_job(job);
    let wrapped: Vec<usize> =
        (1..galley.rows.len()).filter(|&row| !galley.rows[row - 1].ends_with_newline).collect();
    if !wrapped.is_empty() {
        let Galley { rows, rect, mesh_bounds, .. } = Arc::make_mut(&mut galley);
        wrapped.into_iter().for_each(|row| rows[row].pos.x += HANGING_INDENT);
        rect.max.x += HANGING_INDENT;
        mesh_bounds.max.x += HANGING_INDENT;
    }
    galley
}
