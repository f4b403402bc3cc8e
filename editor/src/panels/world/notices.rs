//! What stands in the run's way, floating over the world: an error, its end, or an export under way.

use eframe::egui::{
    Align, Color32, Frame, Label, Layout, Margin, ProgressBar, Rect, RichText, ScrollArea, Ui, UiBuilder,
};

use crate::context::{Action, Departure, PanelContext, Request};
use crate::theme;
use crate::widgets::report_text;

pub fn show(ui: &mut Ui, screen: Rect, context: &mut PanelContext<'_>) {
    let view = context.view;
    let palette = theme::of(ui);
    let restart = Action::Leave(Departure::Restart { seed: view.seed });
    // A game says in its own way that it is over.
    let has_banner = view.shown.iter().any(|shown| matches!(shown, faunarium::state::Shown::Banner { .. }));
    if view.crashed {
        card(ui, screen, palette.error, |ui| {
            ui.strong("The simulation has crashed.");
            ui.label("This is a fault in Faunarium. Your files can still be saved.");
        });
    } else if let Some(progress) = view.export_progress {
        card(ui, screen, palette.accent, |ui| {
            ui.add(ProgressBar::new(progress).text("Drawing the animation"));
            if ui.button("Cancel the export").clicked() {
                context.request(Request::CancelExport);
            }
        });
    } else if let Some(error) = view.error() {
        let needs_restart = view.reload_error.is_some() && error.to_string().contains("or restart");
        let title = match (&view.reload_error, &view.run_error) {
            (Some(_), _) if needs_restart => "A change to the world's space, size or edges needs a restart.",
            (Some(_), _) => "Not reloaded. The world runs on as it was until this is mended.",
            (None, Some(_)) => "Paused by an error. Save a fix to carry on from here.",
            (None, None) => "A look or a display has failed.",
        };
        card(ui, screen, if needs_restart { palette.warning } else { palette.error }, |ui| {
            ui.label(RichText::new(title).size(14.5).strong());
            if needs_restart {
                return context.actions.extend(ui.button("Restart now").clicked().then_some(restart));
            } else if context.state.code_shows_error.contains(&true) {
                return;
            }
            let report = ui.painter().layout_job(report_text(ui, &error.to_string()));
            let height = (report.size().y + 12.0).min(screen.height() * 0.4);
            ScrollArea::both()
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink([false, true])
                .show(ui, |ui| ui.add(Label::new(report).selectable(true)));
            ui.horizontal(|ui| {
                context.actions.extend(
                    (error.location().is_some() && ui.button("Show the line").clicked())
                        .then_some(Action::ShowError),
                );
                if ui.button("Copy").clicked() {
                    ui.ctx().copy_text(error.to_string());
                }
            });
        });
    } else if let Some(reason) = view.stopped.as_ref().filter(|_| !has_banner) {
        card(ui, screen, palette.warning, |ui| {
            ui.label(format!("The run has ended: {reason}"));
            context.actions.extend(ui.button("Run it again").clicked().then_some(restart));
        });
    }
}

/// At the top, where it covers neither the list of keys nor a passing note.
fn card(ui: &mut Ui, screen: Rect, accent: Color32, contents: impl FnOnce(&mut Ui)) {
    let area = Rect::from_center_size(
        screen.center(),
        [(screen.width() - 20.0).min(720.0), screen.height() - 20.0].into(),
    );
    let mut ui = ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Min)));
    Frame::popup(ui.style()).stroke((1.0, accent)).inner_margin(Margin::symmetric(14, 10)).show(
        &mut ui,
        |ui| {
            ui.set_width(ui.available_width());
            contents(ui);
        },
    );
}
