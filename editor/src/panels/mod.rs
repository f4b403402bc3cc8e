//! The parts of the window. A panel reads a view and queues requests; it never has the session.

mod files;
mod legend;
mod notices;
mod plots;
mod toolbar;
mod world;

use eframe::egui::Ui;

pub use files::Files;
pub use legend::Legend;
pub use notices::Notices;
pub use plots::Plots;
pub use toolbar::Toolbar;
pub use world::World;

use crate::simulation::{Request, View};

pub trait Panel {
    fn show(&mut self, ui: &mut Ui, view: &View, requests: &mut Vec<Request>);
}
