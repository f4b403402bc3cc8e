//! Colouring code.

use std::sync::Arc;

use eframe::egui::text::LayoutJob;
use eframe::egui::{Event, Galley, Id, TextFormat, TextStyle, Ui};

use super::tokens::{Token, tokens};
use crate::theme;

const LINE_HEIGHT: f32 = 17.0;
/// The rest of a wrapped line starts this far in, so that it is not taken for a line of its own.
const HANGING_INDENT: f32 = 45.0;

pub fn highlighted(ui: &Ui, text: &str, is_lua: bool) -> LayoutJob {
    let palette = theme::of(ui);
    let font = TextStyle::Monospace.resolve(ui.style());
    let mut job = LayoutJob::default();
    // Laying out costs by the stretch of one colour, so a space joins the stretch before it.
    let mut stretches: Vec<(Token, usize)> = Vec::new();
    let mut end = 0;
    for (token, piece) in tokens(text, is_lua) {
        end += piece.len();
        match stretches.last_mut() {
            Some(last) if last.0 == token || piece.starts_with(char::is_whitespace) => last.1 = end,
            _ => stretches.push((token, end)),
        }
    }
    for (token, end) in stretches {
        let color = match token {
            Token::Comment => palette.weak,
            Token::Plain => palette.text,
            colored => palette.code[colored as usize],
        };
        let format = TextFormat { line_height: Some(LINE_HEIGHT), ..TextFormat::simple(font.clone(), color) };
        job.append(&text[job.text.len()..end], 0.0, format);
    }
    job
}

/// Long lines are wrapped. The colours are worked out again only when the text has changed.
pub fn lay_out(ui: &Ui, id: Id, text: &str, is_lua: bool, width: f32) -> Arc<Galley> {
    let key = id.with(("galley", ui.visuals().dark_mode));
    let pass = ui.ctx().cumulative_pass_nr();
    let kept =
        ui.data(|data| data.get_temp::<(Arc<Galley>, f32, u64)>(key)).filter(|kept| kept.0.text() == text);
    // A keystroke is about to replace the text, so the last frame's layout of it will do.
    let is_typed_in = ui.memory(|memory| memory.has_focus(id))
        && ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))));
    let job = match kept {
        Some((galley, old_width, made)) if old_width == width && made + u64::from(is_typed_in) >= pass => {
            return galley;
        }
        Some((galley, ..)) => LayoutJob::clone(&galley.job),
        None => highlighted(ui, text, is_lua),
    };
    let galley = wrapped(ui, job, width);
    ui.data_mut(|data| data.insert_temp(key, (galley.clone(), width, pass)));
    galley
}

fn wrapped(ui: &Ui, mut job: LayoutJob, width: f32) -> Arc<Galley> {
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
