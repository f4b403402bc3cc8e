//! The scenario's name, the controls of time, and the clock.

use std::hash::{BuildHasher, RandomState};

use eframe::egui::{Align, Key, Label, Layout, Modifiers, RichText, Sides, Slider, Ui, WidgetInfo, vec2};

use super::Panel;
use crate::simulation::{Request, Speed, View};
use crate::widgets::{Control, Icon};
use crate::{format, theme};

const PLAY: Control = Control::new("Play", Icon::Play).key(Key::Space);
const PAUSE: Control = Control::new("Pause", Icon::Pause).key(Key::Space);
const STEP: Control = Control::new("Step one tick", Icon::Step).key(Key::Period).repeating();
const RESTART: Control = Control::new("Restart", Icon::Restart).chord(Modifiers::COMMAND, Key::R);
const NEW_SEED: Control = Control::new("Restart with a new seed", Icon::Die)
    .chord(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::R);
const SLOWER: Control = Control::new("Slower", Icon::Slower).key(Key::OpenBracket);
const FASTER: Control = Control::new("Faster", Icon::Faster).key(Key::CloseBracket);

pub struct Toolbar {
    /// Kept here so that the slider answers at once, even in the middle of a long tick.
    speed: Speed,
}

impl Toolbar {
    pub fn new(view: &View) -> Self {
        Self { speed: view.speed }
    }

    fn show_speed(&mut self, ui: &mut Ui, requests: &mut Vec<Request>) {
        let mut notch = self.speed.notch();
        if SLOWER.show(ui) {
            notch = notch.saturating_sub(1);
        }
        let slider = Slider::new(&mut notch, 0..=Speed::FLAT_OUT.notch()).show_value(false);
        let slider = ui.add(slider).on_hover_text("Speed");
        slider.widget_info(|| WidgetInfo::slider(true, notch as f64, "Speed"));
        if FASTER.show(ui) {
            notch += 1;
        }

        let speed = Speed::from_notch(notch);
        if speed != self.speed {
            self.speed = speed;
            requests.push(Request::SetSpeed(speed));
        }
        ui.add_space(4.0);
        ui.label(match speed.ticks_per_second() {
            Some(rate) => format!("{} a second", format::count(rate.into())),
            None => "Flat out".to_owned(),
        });
    }
}

impl Panel for Toolbar {
    fn show(&mut self, ui: &mut Ui, view: &View, requests: &mut Vec<Request>) {
        ui.spacing_mut().item_spacing.x = 6.0;
        let name_width = (ui.available_width() - 800.0).clamp(70.0, 228.0);
        Sides::new().height(Control::SIZE).show(
            ui,
            |ui| {
                let name = RichText::new(&view.name).heading().strong();
                cell(ui, name_width, |ui| {
                    ui.add(Label::new(name).truncate());
                });
                show_transport(ui, view, requests);
                ui.add_space(16.0);
                self.show_speed(ui, requests);
            },
            |ui| show_clock(ui, view),
        );
    }
}

fn show_transport(ui: &mut Ui, view: &View, requests: &mut Vec<Request>) {
    ui.add_enabled_ui(view.stopped.is_none(), |ui| {
        let (control, request) = if view.playing { (PAUSE, Request::Pause) } else { (PLAY, Request::Play) };
        if control.prominent().show(ui) {
            requests.push(request);
        }
        if STEP.show(ui) {
            requests.push(Request::Step);
        }
    });
    if RESTART.show(ui) {
        requests.push(Request::Restart { seed: view.seed });
    }
    if NEW_SEED.show(ui) {
        let seed = another_seed(view.seed);
        requests.push(Request::Restart { seed });
    }
}

/// Short enough to read off the screen and type after `--seed`.
fn another_seed(current: u64) -> u64 {
    const SEEDS: u64 = 1_000_000;
    let jump = 1 + RandomState::new().hash_one(current) % (SEEDS - 1);
    (current % SEEDS + jump) % SEEDS
}

/// Laid out from the right.
fn show_clock(ui: &mut Ui, view: &View) {
    let rate = match view.ticks_per_second {
        Some(rate) if rate < 9.5 => format!("{rate:.1}"),
        Some(rate) => format::count(rate.round() as u64),
        None if view.playing => "…".to_owned(),
        None => "paused".to_owned(),
    };
    readout(ui, "Seed", &view.seed.to_string());
    readout(ui, "Ticks a second", &rate);
    readout(ui, "Tick", &format::count(view.tick));
}

/// A value under its name, at a width that holds still while the digits change.
fn readout(ui: &mut Ui, name: &str, value: &str) {
    let width = (name.len() as f32 * 6.0).max(value.len() as f32 * 9.0).max(56.0);
    ui.allocate_ui_with_layout(vec2(width + 12.0, Control::SIZE), Layout::top_down(Align::Max), |ui| {
        ui.set_min_width(width + 12.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.label(RichText::new(name).size(11.5).color(theme::WEAK_TEXT));
        ui.label(RichText::new(value).size(15.0).strong());
    });
}

fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    let layout = Layout::left_to_right(Align::Center);
    ui.allocate_ui_with_layout(vec2(width, Control::SIZE), layout, |ui| {
        ui.set_min_width(width);
        contents(ui);
    });
}
