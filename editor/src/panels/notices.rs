//! News, floating over the world: a reload, an error, the end of the run.

use std::time::Duration;

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    Align2, Area, Color32, Frame, Id, Label, Margin, Rect, RichText, ScrollArea, Shadow, Sides, TextFormat,
    TextStyle, Ui, vec2,
};

use super::Panel;
use crate::simulation::{Reload, Request, View};
use crate::theme;
use crate::widgets::{Control, Icon};

const COPY: Control = Control::new("Copy the error", Icon::Copy);
const GAP: f32 = 16.0;
const CONFIRMATION_TIME: Duration = Duration::from_secs(3);
const TIME_PER_NOTE: Duration = Duration::from_secs(7);

pub struct Notices;

impl Panel for Notices {
    fn show(&mut self, ui: &mut Ui, view: &View, _requests: &mut Vec<Request>) {
        let world = ui.max_rect();
        if let Some(reload) = &view.last_reload {
            show_confirmation(ui, world, reload);
        }

        if view.crashed {
            let report = "This is a bug in Faunarium. The details went to standard error.";
            show_error(ui, world, "The simulation has crashed.", report);
        } else if let Some(error) = &view.reload_error {
            let title = if view.playing {
                "Not reloaded. The old code runs on until you save a fix."
            } else {
                "Not reloaded. The old code stays until you save a fix."
            };
            show_error(ui, world, title, &error.to_string());
        } else if let Some(error) = &view.run_error {
            let title = "Paused by an error. Save a fix to carry on from here.";
            show_error(ui, world, title, &error.to_string());
        } else if let Some(reason) = &view.stopped {
            card(ui, "end", world, Align2::CENTER_BOTTOM, theme::WARNING, |ui| {
                ui.colored_label(theme::WARNING, format!("The run has ended: {reason}"));
                ui.weak("Restart to run it again.");
            });
        }
    }
}

fn show_confirmation(ui: &Ui, world: Rect, reload: &Reload) {
    let (changed, notes) = (&reload.outcome.changed, &reload.outcome.notes);
    let lifetime = CONFIRMATION_TIME + TIME_PER_NOTE * notes.len() as u32;
    let Some(time_left) = lifetime.checked_sub(reload.at.elapsed()) else {
        return;
    };
    ui.ctx().request_repaint_after(time_left);
    card(ui, "reload", world, Align2::CENTER_TOP, theme::ACCENT, |ui| {
        let headline = if changed.is_empty() {
            "No file has changed".to_owned()
        } else {
            format!("Reloaded {}", changed.join(", "))
        };
        ui.colored_label(theme::ACCENT, headline);
        for note in notes {
            ui.label(note);
        }
    });
}

fn show_error(ui: &Ui, world: Rect, title: &str, report: &str) {
    let report_text = ui.painter().layout_job(colored_report(ui, report));
    // Wrapping would pull the carets from under the code, so a long report may cover the sides.
    let widest = ui.ctx().content_rect().width() - 4.0 * GAP;
    let width = report_text.size().x.max(460.0).min(widest);
    let height = (report_text.size().y + 8.0).min(world.height() * 0.6);

    card(ui, "error", world, Align2::CENTER_BOTTOM, theme::ERROR, |ui| {
        ui.set_width(width);
        let (_, copy) = Sides::new().height(Control::SIZE).show(
            ui,
            |ui| ui.label(RichText::new(title).size(15.0).strong()),
            |ui| COPY.show(ui),
        );
        if copy {
            ui.ctx().copy_text(report.to_owned());
        }
        ScrollArea::both()
            .min_scrolled_height(height)
            .max_height(height)
            .show(ui, |ui| ui.add(Label::new(report_text).selectable(true)));
    });
}

/// Picks out the headline and the carets, as a terminal would.
fn colored_report(ui: &Ui, report: &str) -> LayoutJob {
    let font = TextStyle::Monospace.resolve(ui.style());
    let mut job = LayoutJob::default();
    for line in report.trim_end().split_inclusive('\n') {
        let (gutter, rest) = match line.find('|') {
            Some(bar) if line[..bar].chars().all(|c| c == ' ' || c.is_ascii_digit()) => {
                line.split_at(bar + 1)
            }
            _ => ("", line),
        };
        let points = line.starts_with("error") || rest.trim_start().starts_with('^');
        let color = if points { theme::ERROR } else { theme::TEXT };
        for (text, color) in [(gutter, theme::WEAK_TEXT), (rest, color)] {
            job.append(text, 0.0, TextFormat::simple(font.clone(), color));
        }
    }
    job
}

fn card(ui: &Ui, name: &str, world: Rect, side: Align2, accent: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(theme::PANEL)
        .stroke((1.0, accent.lerp_to_gamma(theme::PANEL, 0.35)))
        .corner_radius(theme::RADIUS + 2)
        .inner_margin(Margin::symmetric(16, 10))
        .shadow(Shadow { offset: [0, 4], blur: 18, spread: 0, color: Color32::from_black_alpha(120) });
    Area::new(Id::unique(("notice", name)))
        .pivot(side)
        .fixed_pos(side.pos_in_rect(&world.shrink2(vec2(0.0, 2.0 * GAP))))
        .show(ui.ctx(), |ui| {
            ui.set_max_width(world.width() - 2.0 * GAP);
            frame.show(ui, contents);
        });
}
