//! What stands in the run's way, floating over the world: an error, its end, or an export under way.

use eframe::egui::{
    Align, Color32, Frame, Label, Layout, Margin, ProgressBar, Rect, RichText, ScrollArea, Ui, UiBuilder,
};
use faunarium::Error;
use faunarium::state::Shown;

use crate::context::{Action, Departure, PanelContext, Request};
use crate::theme;
use crate::widgets::report_text;

pub fn show(ui: &mut Ui, screen: Rect, context: &mut PanelContext<'_>) {
    let view = context.view;
    let palette = theme::of(ui);
    // A game says in its own way that it is over.
    let has_banner = view.shown.iter().any(|shown| matches!(shown, Shown::Banner { .. }));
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
        show_error(ui, screen, error, context);
    } else if let Some(reason) = view.stopped.as_ref().filter(|_| !has_banner) {
        card(ui, screen, palette.warning, |ui| {
            ui.label(format!("The run has ended: {reason}"));
            restart_button(ui, "Run it again", context);
        });
    }
}

fn show_error(ui: &mut Ui, screen: Rect, error: &Error, context: &mut PanelContext<'_>) {
    let view = context.view;
    let needs_restart = view.reload_error.is_some() && error.to_string().contains("or restart");
    let title = match (&view.reload_error, &view.run_error) {
        (Some(_), _) if needs_restart => "A change to the world's space, size or edges needs a restart.",
        (Some(_), _) => "Not reloaded. The world runs on as it was until this is mended.",
        (None, Some(_)) => "Paused by an error. Save a fix to carry on from here.",
        (None, None) => "A look or a display has failed.",
    };
    let accent = if needs_restart { theme::of(ui).warning } else { theme::of(ui).error };

    card(ui, screen, accent, |ui| {
        ui.label(RichText::new(title).size(14.5).strong());
        if needs_restart {
            restart_button(ui, "Restart now", context);
        } else if !context.state.code_shows_error.contains(&true) {
            show_report(ui, error, screen.height() * 0.4, context);
        }
    });
}

fn show_report(ui: &mut Ui, error: &Error, max_height: f32, context: &mut PanelContext<'_>) {
    let report = ui.painter().layout_job(report_text(ui, &error.to_string()));
    let height = (report.size().y + 12.0).min(max_height);
    let area = ScrollArea::both().max_height(height).min_scrolled_height(height).auto_shrink([false, true]);
    area.show(ui, |ui| ui.add(Label::new(report).selectable(true)));

    ui.horizontal(|ui| {
        if error.location().is_some() && !context.state.is_for_class && ui.button("Show the line").clicked() {
            context.actions.push(Action::ShowError);
        }
        if ui.button("Copy").clicked() {
            ui.ctx().copy_text(error.to_string());
        }
    });
}

fn restart_button(ui: &mut Ui, label: &str, context: &mut PanelContext<'_>) {
    if ui.button(label).clicked() {
        context.actions.push(Action::Leave(Departure::Restart {
            seed: context.state.pending_restart.unwrap_or(context.view.seed),
        }));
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
