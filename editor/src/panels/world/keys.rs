//! The keys that a scenario declares. They work whenever no text is being typed and no dialog is up.

use eframe::egui::{Event, Key, Ui};
use faunarium::Command;
use faunarium::internal::{Keys, WindowAction};

use crate::context::{Action, Departure, PanelContext, Request};

#[derive(Default)]
pub struct KeyState {
    /// What the simulation has been told is down.
    held: Keys,
    /// Whether the world was playing when it was hidden.
    was_playing: bool,
}

/// Whether plain keys are the world's, and not those of a widget or a dialog.
pub fn has_focus(ui: &Ui) -> bool {
    ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none())
        && ui.input(|input| input.focused)
}

pub fn scenario_key(key: Key) -> Option<Keys> {
    Keys::named(key.name().trim_start_matches("Arrow")).ok()
}

impl KeyState {
    pub fn take(&mut self, ui: &Ui, context: &mut PanelContext<'_>) {
        let model = &context.view.model;
        let declared = model.blueprint.declared_keys();
        if !has_focus(ui) {
            return self.held.each().for_each(|key| self.send(key, false, context));
        }
        let is_ours =
            |key: &Keys| key.meets(declared) || model.window.keys.iter().any(|(bound, _)| bound.meets(*key));
        let mut strokes = Vec::new();
        let shift = ui.input_mut(|input| {
            input.events.retain(|event| match *event {
                Event::Key { key, pressed, repeat, modifiers, .. } if !(pressed && modifiers.command) => {
                    scenario_key(key)
                        .filter(is_ours)
                        .map(|key| strokes.push((key, pressed, repeat)))
                        .is_none()
                }
                _ => true,
            });
            input.modifiers.shift && !input.modifiers.command
        });
        strokes.extend(
            Keys::named("shift")
                .ok()
                .filter(|key| key.meets(declared) && key.meets(self.held) != shift)
                .map(|key| (key, shift, false)),
        );
        for (key, is_down, is_repeat) in strokes {
            match model.window.keys.iter().find(|(bound, _)| bound.meets(key)) {
                Some(&(_, action)) if is_down && !is_repeat => self.perform_window_action(action, context),
                Some(_) => {}
                // In a game of turns, a key that is held goes on playing them.
                None if is_repeat && !(context.view.awaits_key && context.is_caught_up) => {}
                None if is_down && context.state.is_world_hidden => {}
                None if is_down || key.meets(self.held) => self.send(key, is_down, context),
                None => {}
            }
        }
    }

    fn send(&mut self, key: Keys, down: bool, context: &mut PanelContext<'_>) {
        self.held = Keys(if down { self.held.0 | key.0 } else { self.held.0 & !key.0 });
        for name in key.names() {
            context.request(Request::Command(Command::Key { key: name.into(), down }));
        }
        if down && context.view.waits_to_start() {
            context.request(Request::Play);
        }
    }

    fn perform_window_action(&mut self, action: WindowAction, context: &mut PanelContext<'_>) {
        match action {
            WindowAction::Restart => {
                let seed = context.view.model.own_seed.unwrap_or_else(|| context.view.another_seed());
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
        }
    }
}
