//! The keys that a scenario declares. They work whenever no text is being typed and no dialog is up.

use std::collections::BTreeSet;

use eframe::egui::{Event, Key, Ui};
use faunarium::Command;
use faunarium::model::{Model, WindowAction};

use crate::context::{Action, Departure, PanelContext, Request};

#[derive(Default)]
pub struct KeyState {
    /// What the simulation has been told is down.
    held: BTreeSet<&'static str>,
    /// Whether the world was playing when it was hidden.
    was_playing: bool,
}

/// Whether plain keys are the world's, and not those of a widget or a dialog.
pub fn has_focus(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && ui.input(|input| input.focused)
}

/// A key that the model uses.
#[derive(Clone, Copy)]
struct Binding {
    name: &'static str,
    /// With none, it is for the scripts.
    action: Option<WindowAction>,
}

impl Binding {
    fn named(model: &Model, name: &str) -> Option<Self> {
        model.keys.iter().find_map(|key| {
            let name = key.names.iter().find(|known| known.eq_ignore_ascii_case(name))?;
            Some(Self { name, action: key.action })
        })
    }

    fn of(model: &Model, key: Key) -> Option<Self> {
        Self::named(model, key.name().trim_start_matches("Arrow"))
    }
}

pub fn is_bound(model: &Model, key: Key) -> bool {
    Binding::of(model, key).is_some()
}

struct KeyEvent {
    binding: Binding,
    is_down: bool,
    is_repeat: bool,
}

impl KeyState {
    pub fn take(&mut self, ui: &Ui, context: &mut PanelContext<'_>) {
        if !has_focus(ui) {
            for name in std::mem::take(&mut self.held) {
                self.send(name, false, context);
            }
            return;
        }
        for KeyEvent { binding, is_down, is_repeat } in self.take_events(ui, &context.view.model) {
            match binding.action {
                Some(action) if is_down && !is_repeat => self.perform_window_action(action, context),
                Some(_) => {}
                // In a game of turns, a key that is held goes on playing them.
                None if is_repeat && !(context.view.awaits_key && context.is_caught_up) => {}
                None if is_down && context.state.is_world_hidden => {}
                None if is_down || self.held.contains(binding.name) => {
                    self.send(binding.name, is_down, context)
                }
                None => {}
            }
        }
    }

    /// Takes the model's keys out of the input, so that no shortcut hears them too.
    fn take_events(&self, ui: &Ui, model: &Model) -> Vec<KeyEvent> {
        let mut taken = Vec::new();
        ui.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, pressed, repeat, modifiers, .. } = *event else { return true };
                let is_shortcut = pressed && modifiers.command;
                let Some(binding) = Binding::of(model, key).filter(|_| !is_shortcut) else { return true };
                taken.push(KeyEvent { binding, is_down: pressed, is_repeat: repeat });
                false
            });
        });

        // Shift is a modifier, and has no events.
        let is_down = ui.input(|input| input.modifiers.shift && !input.modifiers.command);
        if let Some(binding) = Binding::named(model, "shift")
            && binding.action.is_none()
            && self.held.contains(binding.name) != is_down
        {
            taken.push(KeyEvent { binding, is_down, is_repeat: false });
        }
        taken
    }

    fn send(&mut self, name: &'static str, down: bool, context: &mut PanelContext<'_>) {
        if down {
            self.held.insert(name);
        } else {
            self.held.remove(name);
        }
        context.request(Request::Command(Command::Key { key: name.into(), down }));
        if down && context.view.waits_to_start() {
            context.request(Request::Play);
        }
    }

    fn perform_window_action(&mut self, action: WindowAction, context: &mut PanelContext<'_>) {
        match action {
            WindowAction::Restart => {
                let seed = context.view.model.seed.unwrap_or_else(|| context.view.another_seed());
                context.actions.push(Action::Leave(Departure::Restart { seed }));
                context.state.is_world_hidden = false;
            }
            WindowAction::Pause => {
                context.request(if context.view.playing { Request::Pause } else { Request::Play })
            }
            WindowAction::Hide => {
                context.state.is_world_hidden ^= true;
                if context.state.is_world_hidden {
                    self.was_playing = context.view.playing;
                    context.request(Request::Pause);
                } else if self.was_playing {
                    context.request(Request::Play);
                }
            }
            _ => {}
        }
    }
}
