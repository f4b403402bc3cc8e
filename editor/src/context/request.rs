//! What the window can ask of the simulation.

use std::path::PathBuf;

use faunarium::render::Framing;
use faunarium::{Breakpoint, Command, Source};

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
    /// Texts that stand for other files.
    DraftFiles(Vec<Source>),
    /// Looks for mistakes in these texts. The run is not changed.
    Check(Vec<Source>),
    Scrub(u64),
    /// Goes back to just before an agent's last turn.
    Explain(u64),
    /// Goes back to just before a field of an agent last changed.
    FindChange {
        agent: u64,
        field: String,
    },
    SwitchBranch(usize),
    /// Keeps the present course as a future to compare with.
    Branch,
    /// With no branch, it names the present course.
    NameFuture(Option<usize>, String),
    CompareFuture(usize, bool),
    /// Runs flat out to a tick, with the futures that are compared.
    RunTo(u64),
    /// A command that undo does not go back in time for: a key, or a slider.
    Command(Command),
    /// Part of an edit to the world. All parts with one `id` are undone together.
    Edit {
        id: u64,
        edit: WorldEdit,
    },
    Undo(u64),
    Redo(u64),
    SetQuery(Box<ViewQuery>),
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
    /// The model at its start, to open on the class's screen.
    Class {
        scenario: String,
    },
    Metrics,
    /// These columns of the metrics, under a plot's title, in each future that is compared.
    Series {
        title: String,
        names: Vec<String>,
    },
    /// The living of these species, with these of their fields.
    Agents {
        species: Vec<String>,
        fields: Vec<String>,
    },
    /// A table that scripts write with `world.record`.
    Records(String),
    Layer(String),
    Log,
    Tree,
    Genotypes,
    Picture(Framing),
    /// The whole run, as a web page.
    Page,
    Animation {
        framing: Framing,
        ticks: std::ops::RangeInclusive<u64>,
        every: u64,
    },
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
    /// The species whose lines are drawn by their size.
    pub lines: Option<String>,
    /// The agent whose descendants are followed.
    pub marked: Option<u64>,
    /// A species, a field for a histogram, and for a scatter plot, a second.
    pub spread: Option<(String, String, Option<String>)>,
    /// Whether the selected agent's next turn is on show.
    pub traces: bool,
    pub breakpoints: Vec<Breakpoint>,
    /// Tests of the metrics. Playing pauses when one comes to pass.
    pub tests: Vec<String>,
    /// Whether the futures that are compared keep pace with the present one.
    pub is_side_by_side: bool,
}
