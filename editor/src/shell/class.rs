//! The window as a class has it: the author's screen beside the world, and nothing else.

use eframe::egui::{self, Align, CentralPanel, Frame, Label, Layout, MenuBar, RichText, Ui};
use faunarium::model::ClassTool;

use super::menu::{show_mute, show_theme_and_size};
use super::preferences::Preferences;
use super::shortcuts;
use crate::context::{Action, Departure, Pane, PanelContext};
use crate::panels::Panels;
use crate::theme;
use crate::widgets::{Control, take_shortcut};

pub fn show_class_menu(ui: &mut Ui, preferences: &mut Preferences, context: &mut PanelContext<'_>) {
    for (shortcut, departure) in [(shortcuts::QUIT, Departure::Quit), (shortcuts::CLOSE, Departure::Gallery)]
    {
        context.actions.extend(take_shortcut(ui, shortcut, false).then_some(Action::Leave(departure)));
    }
    MenuBar::new().ui(ui, |ui| {
        ui.set_min_height(Control::SIZE);
        ui.add(Label::new(RichText::new(&context.view.model.name).size(16.0).strong()));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            show_mute(ui, preferences);
            ui.menu_button("View", |ui| show_theme_and_size(ui, preferences));
            if context.allows(ClassTool::Editor) && ui.button("Open the editor").clicked() {
                context.state.is_for_class = false;
            }
        });
    });
}

pub fn show_class(ui: &mut Ui, panels: &mut Panels, context: &mut PanelContext<'_>) {
    let frame = Frame::new().fill(theme::of(ui).panel);
    let width = (0.27 * ui.available_width()).clamp(280.0, 440.0);
    let screen = egui::Panel::left("class's screen").resizable(false).exact_size(width);
    screen.frame(frame).show(ui, |ui| panels.get(Pane::Screen).show(ui, context));
    if !panels.get(Pane::Inspector).is_empty(context) {
        let inspector = egui::Panel::right("class's inspector").resizable(false).exact_size(0.85 * width);
        inspector.frame(frame).show(ui, |ui| panels.get(Pane::Inspector).show(ui, context));
    }
    CentralPanel::default().frame(frame).show(ui, |ui| panels.get(Pane::World).show(ui, context));
}
