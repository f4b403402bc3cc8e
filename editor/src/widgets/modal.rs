//! The frame and the buttons of a dialog.

use eframe::egui::{Align, Context, Frame, Id, Key, Layout, Modal, RichText, Ui, vec2};

use super::layout::primary_button;

/// Also says whether the user has dismissed it.
pub fn modal<T>(ctx: &Context, title: &str, width: f32, contents: impl FnOnce(&mut Ui) -> T) -> (T, bool) {
    let frame = Frame::popup(&ctx.global_style()).inner_margin(18).corner_radius(10);
    let modal = Modal::new(Id::unique(title)).frame(frame).show(ctx, |ui| {
        ui.set_width(width.min(ctx.content_rect().width() - 60.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.label(RichText::new(title).size(17.0).strong());
        contents(ui)
    });
    // A stray click beside it should not throw away what was typed.
    let is_dismissed = modal.response.should_close()
        || ctx.input_mut(|input| input.consume_key(Default::default(), Key::Escape));
    (modal.inner, is_dismissed)
}

/// A row of buttons, laid out from the right.
pub fn buttons<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    ui.add_space(4.0);
    let row = ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 28.0),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.spacing_mut().button_padding = vec2(14.0, 5.0);
            contents(ui)
        },
    );
    row.inner
}

pub fn confirm(ui: &mut Ui, verb: &str) -> bool {
    buttons(ui, |ui| {
        let is_confirmed = primary_button(ui, verb).clicked();
        if ui.button("Cancel").clicked() {
            ui.close();
        }
        is_confirmed
    })
}
