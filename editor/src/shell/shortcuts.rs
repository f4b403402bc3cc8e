//! The shortcuts of the menu, and the list of all.

use eframe::egui::{Grid, Key, KeyboardShortcut, Modifiers, Ui};

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub const NEW: KeyboardShortcut = command(Key::N);
pub const OPEN: KeyboardShortcut = command(Key::O);
pub const SAVE: KeyboardShortcut = command(Key::S);
pub const SAVE_RUN: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::S);
pub const CLOSE: KeyboardShortcut = command(Key::W);
pub const QUIT: KeyboardShortcut = command(Key::Q);
pub const UNDO: KeyboardShortcut = command(Key::Z);
pub const REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);
pub const REDO_TOO: KeyboardShortcut = command(Key::Y);
pub const RELOAD: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::F5);
pub const HELP: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::F1);
pub const WORKSPACES: [KeyboardShortcut; 8] = [
    command(Key::Num1),
    command(Key::Num2),
    command(Key::Num3),
    command(Key::Num4),
    command(Key::Num5),
    command(Key::Num6),
    command(Key::Num7),
    command(Key::Num8),
];

const ALL: [[&str; 4]; 16] = [
    ["Space", "Play or pause", "Drag, W A S D", "Pan"],
    [".  and  ,", "A tick on, or back", "Wheel, pinch, + -", "Zoom"],
    ["[  and  ]", "Slower, faster", "Right-drag", "Rotate"],
    ["Ctrl+R", "Restart; with Shift, a new seed", "0", "Fit the world"],
    ["Ctrl+Z", "Undo; with Shift, redo", "F", "Follow the selection"],
    ["Ctrl+S", "Save; with Shift, save the run", "1 to 5", "Select, move, spawn, erase, paint"],
    ["Ctrl+O, Ctrl+N", "Open, new", "Shift-drag", "Select many"],
    ["Ctrl+1 to 8", "Workspaces", "Right-click", "Add an organism there"],
    ["Ctrl +  and  Ctrl -", "Larger or smaller text", "Delete", "Erase the selection"],
    ["M", "Mute", "In 3D: drag, Q and E", "Look around; sink and rise"],
    ["Ctrl+W, Ctrl+Q", "Close the model, quit", "C", "The next 3D camera"],
    ["F5", "Reload the files", "Esc", "Select nothing"],
    ["Ctrl+F, F3", "Find and replace; next match", "Arrows, Ctrl+arrows", "Move the cursor in the world"],
    ["F12, Ctrl+click", "Go to a name's definition", "Enter", "Use the tool at the cursor"],
    ["Ctrl+/, Tab", "Comment out; indent or complete", "N", "Select the next organism"],
    ["F7, F8", "Step through a trace", "Shift+N", "Select the one before"],
];

pub fn show_all(ui: &mut Ui) {
    Grid::new("shortcuts").spacing([18.0, 6.0]).show(ui, |ui| {
        for row in ALL {
            for pair in row.chunks(2) {
                ui.strong(if cfg!(target_os = "macos") {
                    pair[0].replace("Ctrl", "Cmd")
                } else {
                    pair[0].to_owned()
                });
                ui.label(pair[1]);
            }
            ui.end_row();
        }
    });
}
