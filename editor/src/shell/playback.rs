//! The bar at the bottom: the controls of time, the timeline, and the clock.

use eframe::egui::{
    Align, DragValue, Key, KeyboardShortcut, Layout, Modifiers, RichText, Slider, Ui, WidgetInfo, vec2,
};
use faunarium::model::ClassTool;
use faunarium::text;

use super::futures::FuturesMenu;
use super::timeline::Timeline;
use crate::context::{Action, Departure, PanelContext, Request, Speed};
use crate::widgets::{Control, Icon, date_in_words, labelled, take_shortcut};

const PLAY: Control = Control::new("Play", Icon::Play).key(Key::Space);
const PAUSE: Control = Control::new("Pause", Icon::Pause).key(Key::Space);
const STEP: Control = Control::new("Step one tick", Icon::Step).key(Key::Period).repeating();
const RESTART: Control = Control::new("Restart", Icon::Restart).chord(Modifiers::COMMAND, Key::R);
const NEW_SEED: Control = Control::new("Restart with a new seed", Icon::Die)
    .chord(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::R);

#[derive(Default)]
pub struct PlaybackBar {
    /// What the user has chosen, until the simulation says so too. A tick may take seconds.
    playing: bool,
    speed: Option<Speed>,
    pause_at: Option<u64>,
    timeline: Timeline,
    futures: FuturesMenu,
}

impl PlaybackBar {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let view = context.view;
        if context.is_caught_up {
            self.playing = view.playing;
            self.speed = Some(view.speed);
            self.pause_at = view.pause_at;
        }
        // A key may have paused it in this very frame, and the simulation's answer may be long in coming.
        for action in context.actions.iter() {
            if let Action::Request(request @ (Request::Play | Request::Pause)) = action {
                self.playing = *request == Request::Play;
            }
        }
        ui.horizontal(|ui| {
            ui.set_min_height(32.0);
            ui.spacing_mut().item_spacing.x = 4.0;
            self.show_buttons(ui, context);
            ui.add_space(10.0);
            self.show_speed(ui, context);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                readout(ui, "Seed", 40.0, |ui| drop(ui.strong(view.seed.to_string())));
                if !context.state.is_for_class {
                    readout(ui, "Pause at", 62.0, |ui| self.show_pause_at(ui, context));
                }
                readout(ui, "Tick", 56.0, |ui| drop(ui.strong(text::grouped(view.tick))));
                if let Some(date) = view.model.calendar.map(|calendar| date_in_words(&calendar, view.tick)) {
                    readout(ui, "Date", 7.6 * date.len() as f32, |ui| drop(ui.strong(date)));
                }
                if context.allows(ClassTool::Rewind) {
                    self.futures.show(ui, context);
                    ui.add_space(8.0);
                    self.timeline.show(ui, context);
                }
            });
        });
    }

    fn show_buttons(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let view = context.view;
        ui.add_enabled_ui(view.stopped.is_none(), |ui| {
            let (control, request) =
                if self.playing { (PAUSE, Request::Pause) } else { (PLAY, Request::Play) };
            if control.prominent().show(ui) {
                self.playing = !self.playing;
                context.request(request);
            }
            if STEP.show(ui) {
                context.request(Request::Step);
            }
        });
        let goes_back = take_shortcut(ui, KeyboardShortcut::new(Modifiers::NONE, Key::Comma), true);
        if goes_back && context.is_caught_up && context.allows(ClassTool::Rewind) {
            context.request(Request::Scrub(view.tick.saturating_sub(1)));
        }
        let seed = context.state.pending_restart.unwrap_or(view.seed);
        let seeds = [RESTART.show(ui).then_some(seed), NEW_SEED.show(ui).then(|| view.another_seed())];
        context
            .actions
            .extend(seeds.into_iter().flatten().map(|seed| Action::Leave(Departure::Restart { seed })));
    }

    fn show_speed(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let speed = self.speed.unwrap_or(context.view.speed);
        let mut notch = speed.notch();
        let wanted = speed.ticks_per_second();
        let text = match (
            wanted,
            context.view.ticks_per_second.filter(|&real| wanted.is_none_or(|wanted| real < 0.8 * wanted)),
        ) {
            (Some(wanted), Some(real)) if !context.view.awaits_key => {
                format!("{} of {} a second", rate(real), rate(wanted))
            }
            (Some(wanted), _) => format!("{} a second", rate(wanted)),
            (None, Some(real)) => format!("Flat out: {}", rate(real)),
            (None, None) => "Flat out".to_owned(),
        };
        ui.allocate_ui_with_layout(vec2(112.0, 32.0), Layout::top_down(Align::Min), |ui| {
            let spacing = ui.spacing_mut();
            spacing.item_spacing.y = 0.0;
            spacing.slider_width = 112.0;
            spacing.interact_size.y = 16.0;
            ui.add(eframe::egui::Label::new(RichText::new(text).small().weak()).truncate());
            let slider = ui.add(Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false));
            slider
                .on_hover_text("Ticks a second (keys: [ and ])")
                .widget_info(|| WidgetInfo::slider(true, notch as f64, "Speed"));
        });
        for (key, change) in [(Key::OpenBracket, -1), (Key::CloseBracket, 1)] {
            if take_shortcut(ui, KeyboardShortcut::new(Modifiers::NONE, key), false) {
                notch = notch.saturating_add_signed(change);
            }
        }
        if notch != speed.notch() {
            self.speed = Some(Speed::from_notch(notch));
            context.request(Request::SetSpeed(Speed::from_notch(notch)));
        }
    }

    fn show_pause_at(&mut self, ui: &mut Ui, context: &mut PanelContext<'_>) {
        let mut tick = self.pause_at.unwrap_or(0);
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().button_padding.y = 0.0;
        let field = DragValue::new(&mut tick)
            .update_while_editing(false)
            .custom_formatter(|tick, _| if tick == 0.0 { "never".into() } else { tick.to_string() })
            .custom_parser(|text| Some(text.replace([',', ' '], "").parse().unwrap_or(0.0)));
        let field = ui.add(field).on_hover_text("The tick at which to pause. Click to type one.");
        if labelled(field, "Tick to pause at").changed() {
            self.pause_at = (tick > 0).then_some(tick);
            context.request(Request::PauseAt(self.pause_at));
        }
    }
}

fn rate(ticks_per_second: f64) -> String {
    text::rounded(if ticks_per_second < 9.5 {
        (ticks_per_second * 10.0).round() / 10.0
    } else {
        ticks_per_second.round()
    })
}

/// A value under its name, at a width that holds still while the digits change.
fn readout(ui: &mut Ui, name: &str, width: f32, value: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(width, 32.0), Layout::top_down(Align::Max), |ui| {
        ui.set_min_width(width);
        ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(RichText::new(name).small().weak());
        value(ui);
    });
    ui.add_space(8.0);
}
