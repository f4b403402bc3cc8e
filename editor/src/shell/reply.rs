//! What the dialogs have in common.

use std::path::PathBuf;

use crate::context::Departure;

pub const WIDTH: f32 = 520.0;

pub enum Reply {
    Wait,
    Close,
    /// With no more questions.
    Leave(Departure),
    Open(PathBuf),
}
