//! The menu of a run's futures: naming them, going to one, and comparing them.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{Button, Checkbox, DragValue, PopupCloseBehavior, ScrollArea, Sense, Ui, vec2};
use faunarium::text;

use crate::context::{Future, PanelContext, Request};
use crate::theme;
use crate::widgets::{hint, labelled, paint_dashes, primary_button, text_field};

#[derive(Default)]
pub struct FuturesMenu {
    /// The tick to run them all to, if the user has typed one.
    goal: Option<u64>,
}

impl FuturesMenu {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let count = context.view.futures.len();
        let title = if count == 0 { "Futures".to_owned() } else { format!("Futures ({count})") };
        let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let (button, _) = MenuButton::new(title).config(config).ui(ui, |ui| {
            *ui.style_mut() = (*ui.ctx().global_style()).clone();
            ui.set_width(380.0);
            ui.vertical(|ui| self.show_contents(ui, context));
        });
        button.on_hover_text("Compare what happens with a change and without it");
    }

    fn show_contents(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let view = context.view;
        if view.futures.is_empty() {
            hint(
                ui,
                "Branch here, and change something. The run as it was is kept, to compare with. A change in the past does the same.",
            );
        } else {
            ui.horizontal(|ui| {
                ui.add_enabled(false, Checkbox::without_text(&mut true));
                show_name(ui, context, None, &view.future_name, Some(0));
                ui.weak("You are here");
            });
            ScrollArea::vertical().max_height(240.0).show(ui, |ui| show_others(ui, context));
            ui.separator();
            self.show_comparing(ui, context);
        }
        if ui
            .button("Branch here")
            .on_hover_text("Keep the run as it is, as a future to compare with")
            .clicked()
        {
            context.request(Request::Branch);
        }
    }

    fn show_comparing(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let view = context.view;
        let compared = view.futures.iter().filter(|future| future.is_compared);
        let furthest = compared.map(|future| future.last_tick).fold(view.last_tick, u64::max);
        let mut goal = self.goal.unwrap_or(if furthest > view.tick { furthest } else { view.tick + 100 });
        ui.horizontal(|ui| {
            if primary_button(ui, "Run all to tick").clicked() {
                context.state.query.is_side_by_side = true;
                context.request(Request::RunTo(goal));
                self.goal = None;
                ui.close();
            }
            if labelled(ui.add(DragValue::new(&mut goal).update_while_editing(false)), "Tick to run all to")
                .changed()
            {
                self.goal = Some(goal);
            }
            ui.checkbox(&mut context.state.query.is_side_by_side, "Side by side")
                .on_hover_text("The ticked futures keep pace with this one, and share its camera");
        });
    }
}

fn show_others(ui: &mut Ui, context: &mut PanelContext<'_>) {
    let futures = &context.view.futures;
    let compared = |upto: usize| futures[..upto].iter().filter(|future| future.is_compared).count();
    for (index, future) in futures.iter().enumerate().rev() {
        ui.push_id(index, |ui| {
            ui.horizontal(|ui| {
                let has_room = future.is_compared || compared(futures.len()) < Future::MAX_COMPARED;
                let tick = ui.add_enabled(has_room, Checkbox::without_text(&mut future.is_compared.clone()));
                if labelled(tick, &format!("Compare {}", future.name))
                    .on_hover_text("Draw it in the plots")
                    .changed()
                {
                    context.request(Request::CompareFuture(index, !future.is_compared));
                }
                show_name(
                    ui,
                    context,
                    Some(index),
                    &future.name,
                    future.is_compared.then(|| compared(index) + 1),
                );
                let last = text::grouped(future.last_tick);
                let button = ui.add(Button::new(format!("Go to tick {last}")));
                if labelled(button, &format!("Go to {}, at tick {last}", future.name)).clicked() {
                    context.request(Request::SwitchBranch(index));
                    ui.close();
                }
            })
        });
    }
}

/// `dashes` is its place among those that are plotted.
fn show_name(
    ui: &mut Ui,
    context: &mut PanelContext<'_>,
    branch: Option<usize>,
    name: &str,
    dashes: Option<usize>,
) {
    let (sample, _) = ui.allocate_exact_size(vec2(28.0, 16.0), Sense::hover());
    if let Some(dashes) = dashes {
        paint_dashes(ui.painter(), [sample.left_center(), sample.right_center()], dashes, theme::of(ui).text);
    }
    let typed = ui.allocate_ui(vec2(160.0, 22.0), |ui| text_field(ui, &format!("Name of {name}"), name));
    if let Some(typed) = typed.inner {
        context.request(Request::NameFuture(branch, typed));
    }
}
