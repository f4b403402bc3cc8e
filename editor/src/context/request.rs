//! What the window can ask of the simulation.

use std::path::PathBuf;

use faunarium::Command;
use faunarium::render::Framing;

use super::speed::Speed;

/// It happens between ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Play,
    Pause,
    Step,
    SetSpeed(Speed),
    PauseAt(Option<u64>),
    Restart {
        seed: u64,
    },
    /// `confirm` asks for word even if no file has changed.
    Reload {
        confirm: bool,
    },
    /// The scenario's unsaved text, or none if the file is up to date.
    Draft(Option<String>),
    Scrub(u64),
    SwitchBranch(usize),
    /// A command that undo does not go back in time for: a key, or a slider.
    Command(Command),
    /// Part of an edit to the world. All parts with one `id` are undone together.
    Edit {
        id: u64,
        edit: WorldEdit,
    },
    Undo(u64),
    Redo(u64),
    SetQuery(ViewQuery),
    /// Writes the model into a folder, and runs on from there.
    MoveTo {
        folder: PathBuf,
        scenario: String,
    },
    /// Asks for the whole world as a scenario's start, or for what was placed and painted.
    CaptureStart {
        whole: bool,
    },
    /// What has been placed so far is part of the start already.
    ForgetPlaced,
    Export(Export, PathBuf),
    CancelExport,
    /// Saves the run in silence, in case of a crash.
    Autosave(PathBuf),
    Profile,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WorldEdit {
    /// It is an error only if every one fails: a brush may well cross a full cell.
    Commands(Vec<Command>),
    Console(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Export {
    Run,
    Metrics,
    Log,
    Tree,
    Picture(Framing),
    Animation { framing: Framing, ticks: std::ops::RangeInclusive<u64>, every: u64 },
}

/// What the open panels show, so that nothing else need be worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewQuery {
    pub selection: Vec<u64>,
    pub cell: Option<usize>,
    pub color_by: Option<String>,
    /// How many ticks the plots look back, if not all.
    pub plot_span: Option<u64>,
    /// The species whose genes are on show.
    pub genes: Option<String>,
    /// The species whose family tree is, and how many lines there is room for.
    pub family: Option<(String, usize)>,
}
