//! A button and its keyboard shortcut, declared together so that the tooltip cannot be wrong.

use eframe::egui::{
    Color32, Event, Key, KeyboardShortcut, Modifiers, Response, Role, Sense, Stroke, StrokeKind, Ui,
    WidgetInfo, vec2,
};

use super::icon::Icon;
use crate::theme;

/// Bare letters and the arrow keys belong to scenarios, so no control takes them.
#[derive(Clone, Copy)]
pub struct Control {
    label: &'static str,
    icon: Icon,
    shortcut: Option<KeyboardShortcut>,
    repeats: bool,
    prominent: bool,
    is_on: bool,
    is_small: bool,
}

impl Control {
    pub const SIZE: f32 = 28.0;

    pub const fn new(label: &'static str, icon: Icon) -> Self {
        Self { label, icon, shortcut: None, repeats: false, prominent: false, is_on: false, is_small: false }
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

    /// Shows that it is the tool in hand, or that its setting is on.
    pub const fn on(mut self, is_on: bool) -> Self {
        self.is_on = is_on;
        self
    }

    /// As tall as a row of a form, with no fill until it is hovered.
    pub const fn small(mut self) -> Self {
        self.is_small = true;
        self
    }

    /// Draws the button, and says whether it was clicked or its shortcut pressed.
    pub fn show(self, ui: &mut Ui) -> bool {
        let pressed = self
            .shortcut
            .is_some_and(|shortcut| ui.is_enabled() && take_shortcut(ui, shortcut, self.repeats));
        self.button(ui).clicked() || pressed
    }

    /// The button alone.
    pub fn button(self, ui: &mut Ui) -> Response {
        let side = if self.is_small { 20.0 } else { Self::SIZE };
        let (rect, response) =
            ui.allocate_exact_size(vec2(side * if self.prominent { 1.5 } else { 1.0 }, side), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), self.label));

        let palette = theme::of(ui);
        let (fill, ink) = match (self.prominent || self.is_on, response.hovered()) {
            (true, false) => (palette.accent, palette.on_accent),
            (true, true) => (palette.accent.lerp_to_gamma(palette.text, 0.25), palette.on_accent),
            (false, false) if self.is_small => (Color32::TRANSPARENT, palette.weak),
            (false, false) => (palette.raised, palette.text),
            (false, true) => (palette.hovered, palette.strong),
        };
        let ring = if response.has_focus() { Stroke::new(1.5, palette.strong) } else { Stroke::NONE };
        let painter = ui.painter();
        painter.rect(rect, theme::RADIUS, fill, ring, StrokeKind::Inside);
        self.icon.paint(painter, rect.center(), ink);

        response.on_hover_ui(|ui| self.show_tooltip(ui))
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
}

/// Says whether a shortcut was pressed. While text is typed, or a dialog is up, the keys are theirs.
///
/// egui's own `consume_shortcut` counts key repeats, and takes Ctrl+Shift+R for Ctrl+R.
pub fn take_shortcut(ui: &Ui, shortcut: KeyboardShortcut, repeats: bool) -> bool {
    let suits_typing = [Key::F3, Key::F5, Key::F7, Key::F8, Key::F12].contains(&shortcut.logical_key)
        || (shortcut.modifiers.command && ![Key::Z, Key::Y].contains(&shortcut.logical_key));
    if (ui.ctx().text_edit_focused() && !suits_typing)
        || ui.memory(|memory| memory.top_modal_layer().is_some())
    {
        return false;
    }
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
    ui.input_mut(|input| {
        input.events.retain(|event| match *event {
            Event::Key { key, modifiers, repeat, pressed: true, .. } if is_ours(key, modifiers) => {
                fired |= repeats || !repeat;
                false
            }
            _ => true,
        });
    });
    fired
}
