//! What surrounds the panels: the menu, the dock, the controls of time, dialogs and passing notes.

mod dialogs;
mod dock;
mod failure;
mod menu;
mod paths;
mod shortcuts;
mod timeline;
mod toasts;
mod transport;
mod unsaved;
mod wants;

pub use dialogs::{Dialog, Question, Reply, show_waiting};
pub use dock::{Workspace, reveal, show_dock};
pub use menu::show_menu;
pub use toasts::Toasts;
pub use transport::{Transport, another_seed};
pub use unsaved::{ask_about_conflicts, would_lose_work};
pub use wants::Want;
