//! Errors and warnings, as the dialog shows them.

use eframe::egui::{Color32, Label, ScrollArea, Ui};
use faunarium::Error;

use crate::theme;
use crate::widgets::{hint, prose, report_text};

/// `scenario` is what messages call the scenario's file.
pub fn show_error(ui: &mut Ui, error: &Error, scenario: &str) {
    match is_in_data(error, scenario) {
        true => show_report(ui, &error.to_string()),
        false => show_in_words(ui, error, theme::of(ui).error),
    }
}

pub fn show_warning(ui: &mut Ui, warning: &Error, scenario: &str) {
    match is_in_data(warning, scenario) {
        true => show_report(ui, &warning.as_warning()),
        false => show_in_words(ui, warning, theme::of(ui).warning),
    }
}

/// A line of the data is worth quoting. One of the scenario is not: the user has not written it, or seen it.
fn is_in_data(error: &Error, scenario: &str) -> bool {
    error.site().is_some_and(|site| site.file != scenario)
}

fn show_report(ui: &mut Ui, report: &str) {
    let text = ui.painter().layout_job(report_text(ui, report));
    let area = ScrollArea::horizontal().id_salt(report).content_margin(4);
    area.show(ui, |ui| ui.add(Label::new(text).selectable(true)));
}

fn show_in_words(ui: &mut Ui, error: &Error, color: Color32) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add(Label::new(prose(ui, error.message(), color)).wrap());
        let advice = error.hint().into_iter().chain(error.notes().iter().map(String::as_str));
        advice.for_each(|advice| hint(ui, advice));
    });
}
