//! What panels read, and what they may ask for. Nothing here can change a run.

mod action;
mod documents;
mod inspection;
mod pane;
mod panel;
mod plot_data;
mod question;
mod request;
mod speed;
mod state;
mod view;
mod viewport;

pub use action::{Action, Change, Departure};
pub use documents::Documents;
pub use inspection::{AgentDetails, Inspection, Kinship, Relative};
pub use pane::Pane;
pub use panel::{Panel, PanelContext};
pub use plot_data::{Bar, FamilyTree, GeneSummary, Lane, PlotData, Series};
pub use question::{PathKind, PathPurpose, Question};
pub use request::{Export, Request, ViewQuery, WorldEdit};
pub use speed::Speed;
pub use state::{ConsoleLine, EditorState, StoredGenome, Tool};
pub use view::{MarkKind, Measured, Notification, Sources, Start, View};
pub use viewport::{Camera, Viewport};
