//! Saying that a change needs a restart.

use eframe::egui::{self, Frame, Label, RichText, Sides, Ui};

use crate::context::{Action, Departure, PanelContext};
use crate::theme;

/// At the bottom of a panel, where its coming does not move the control that is being dragged.
pub fn offer_restart(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let Some(seed) = context.state.pending_restart else { return };
    let fill = theme::of(ui).warning.gamma_multiply(0.14);
    let frame = Frame::new().fill(fill).corner_radius(theme::RADIUS).inner_margin(8).outer_margin(8);
    let text = RichText::new("The start has changed.").size(12.5);
    let panel =
        egui::Panel::bottom(ui.scope_id().with("restart")).resizable(false).show_separator_line(false);
    panel.frame(frame).show(ui, |ui| {
        let sides = Sides::new().shrink_left();
        let (_, button) =
            sides.show(ui, |ui| ui.add(Label::new(text).wrap()), |ui| ui.button("Restart to see it"));
        if button.clicked() {
            context.actions.push(Action::Leave(Departure::Restart { seed }));
        }
    });
}
