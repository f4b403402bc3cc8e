//! What surrounds the panels: the menu, the dock, the controls of time, dialogs and passing notes.

mod add_data;
mod class;
mod dialogs;
mod dock;
mod export_forms;
mod failure;
mod futures;
mod menu;
mod new_part;
mod path_actions;
mod path_dialog;
mod playback;
mod preferences;
mod printout;
mod reply;
mod shortcuts;
mod timeline;
mod toasts;
mod unsaved;
mod warnings;
mod workspace;

pub use class::{show_class, show_class_menu};
pub use dialogs::{Dialog, show_waiting};
pub use dock::{reveal, show_dock};
pub use menu::show_menu;
pub use playback::PlaybackBar;
pub use preferences::Preferences;
pub use printout::Printout;
pub use reply::Reply;
pub use toasts::Toasts;
pub use unsaved::{ask_about_conflicts, would_lose_work};
pub use workspace::Workspace;
