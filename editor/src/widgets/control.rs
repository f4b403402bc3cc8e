//! A button and its keyboard shortcut, declared together so that the tooltip cannot be wrong.

use eframe::egui::{
    Event, InputState, Key, KeyboardShortcut, Modifiers, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    vec2,
};

use super::Icon;
use crate::theme;

/// Bare letters and the arrow keys belong to scenarios, so no control takes them.
#[derive(Clone, Copy)]
pub struct Control {
    label: &'static str,
    icon: Icon,
    shortcut: Option<KeyboardShortcut>,
    repeats: bool,
    prominent: bool,
}

impl Control {
    pub const SIZE: f32 = 32.0;

    pub const fn new(label: &'static str, icon: Icon) -> Self {
        Self { label, icon, shortcut: None, repeats: false, prominent: false }
    }

    pub const fn key(self, key: Key) -> Self {
        self.chord(Modifiers::NONE, key)
    }

    pub const fn chord(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.shortcut = Some(KeyboardShortcut::new(modifiers, key));
        self
    }

    /// Fires again and again while its key is held.
    pub const fn repeating(mut self) -> Self {
        self.repeats = true;
        self
    }

    pub const fn prominent(mut self) -> Self {
        self.prominent = true;
        self
    }

    /// Draws the button, and says whether it was clicked or its shortcut pressed.
    pub fn show(self, ui: &mut Ui) -> bool {
        let listening = ui.is_enabled() && !ui.ctx().text_edit_focused();
        let pressed = listening && ui.input_mut(|input| self.take_shortcut(input));

        let width = Self::SIZE * if self.prominent { 1.5 } else { 1.0 };
        let (rect, response) = ui.allocate_exact_size(vec2(width, Self::SIZE), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.label));

        let (fill, ink) = match (self.prominent, response.hovered()) {
            (true, false) => (theme::ACCENT, theme::BACKDROP),
            (true, true) => (theme::ACCENT.lerp_to_gamma(theme::TEXT, 0.4), theme::BACKDROP),
            (false, false) => (theme::RAISED, theme::TEXT),
            (false, true) => (theme::HOVERED, theme::STRONG_TEXT),
        };
        let ring = if response.has_focus() { Stroke::new(1.5, theme::STRONG_TEXT) } else { Stroke::NONE };
        let painter = ui.painter();
        painter.rect(rect, theme::RADIUS, fill, ring, StrokeKind::Inside);
        self.icon.paint(painter, rect.center(), ink);

        let response = response.on_hover_ui(|ui| self.show_tooltip(ui));
        pressed || response.clicked()
    }

    fn show_tooltip(self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.strong(self.label);
            if let Some(shortcut) = self.shortcut {
                if shortcut.modifiers.is_none() {
                    ui.weak(format!("Key: {}", shortcut.logical_key.symbol_or_name()));
                } else {
                    ui.weak(ui.ctx().format_shortcut(&shortcut));
                }
            }
        });
    }

    /// egui's own `consume_shortcut` counts key repeats, and takes Ctrl+Shift+R for Ctrl+R.
    fn take_shortcut(self, input: &mut InputState) -> bool {
        let Some(shortcut) = self.shortcut else {
            return false;
        };
        let is_ours = |key: Key, held: Modifiers| {
            // Many layouts need Shift or AltGr to type punctuation, and + shares a key with =.
            let key = if key == Key::Equals { Key::Plus } else { key };
            key == shortcut.logical_key
                && if shortcut.modifiers.is_none() {
                    !held.command || held.alt
                } else {
                    held.matches_exact(shortcut.modifiers)
                }
        };
        let mut fired = false;
        input.events.retain(|event| match *event {
            Event::Key { key, modifiers, repeat, pressed: true, .. } if is_ours(key, modifiers) => {
                fired |= self.repeats || !repeat;
                false
            }
            _ => true,
        });
        fired
    }
}
