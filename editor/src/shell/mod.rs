//! What surrounds the panels: the menu, the dock, the controls of time, dialogs and passing notes.

mod dialogs;
mod dock;
mod menu;
mod paths;
mod shortcuts;
mod timeline;
mod toasts;
mod transport;
mod wants;

pub use dialogs::{Dialog, Question, Reply, ask_about_conflicts, show_waiting, would_lose_work};
pub use dock::{Workspace, reveal, show_dock};
pub use menu::show_menu;
pub use toasts::Toasts;
pub use transport::{Transport, another_seed};
pub use wants::Want;
