//! What panels read, and what they may ask for. Nothing here can change a run.

mod action;
mod addition;
mod documents;
mod figure;
mod inspection;
mod pane;
mod panel;
mod plot_data;
mod question;
mod request;
mod speed;
mod state;
mod turn;
mod view;
mod viewport;

pub use action::{Action, Change, Departure};
pub use addition::{Addition, Edits};
pub use documents::{Document, Documents};
pub use figure::{Axis, Figure, Mark, Style, with_unit};
pub use inspection::{AgentDetails, Inspection, Kinship, LinkDetails, Relative};
pub use pane::Pane;
pub use panel::{Panel, PanelContext};
pub use plot_data::{
    Bar, ChoiceCounts, FamilyTree, Histogram, Lane, Legend, LineSizes, MarkedLine, PlotData, Series, Spread,
    Stripe,
};
pub use question::{ExportKind, Part, PathKind, PathPurpose, Question};
pub use request::{Export, Request, ViewQuery, WorldEdit};
pub use speed::Speed;
pub use state::{ConsoleLine, EditorState, StoredGenome, Tool};
pub use turn::{Row, Sought, Turn};
pub use view::{Future, MarkKind, Measured, Mistake, Notification, Sources, Start, View};
pub use viewport::{Camera, Viewport};
