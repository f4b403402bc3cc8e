//! Runs as one web page, which needs no other file and no network.
//!
//! Rust records what is drawn, and `web/` plays it. `web/data.js` reads what `packing` writes.

mod fields;
mod frame;
mod markup;
mod packing;
mod plots;
mod recording;
mod settings;
mod stage;

use faunarium_base::{Error, Result, words};
use faunarium_core::Session;
use serde::Serialize;
use serde_json::{Value as Json, json};

use plots::Series;
use recording::Recording;
use settings::Settings;
use stage::Pictures;

/// How runs are recorded for a [`Page`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PageOptions {
    /// Roughly the largest that the page may be. Runs are thinned to fit.
    pub bytes: usize,
    /// The fewest ticks from one frame to the next.
    pub every: u64,
    /// The field or gene that colours the agents.
    pub color_by: Option<String>,
    /// Frames a second. With none, the scenario's speed decides.
    pub fps: Option<f64>,
}

impl Default for PageOptions {
    fn default() -> Self {
        // Most mail servers take an attachment of this size.
        Self { bytes: 15_000_000, every: 1, color_by: None, fps: None }
    }
}

/// Something that differs between a page's runs, and has a control there.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// What people read.
    pub label: String,
    /// Its value in one run.
    pub value: Json,
}

/// A web page that plays one run of a model, or several to choose among.
pub struct Page {
    /// Its heading. It begins as the model's name.
    pub title: String,
    /// Markdown. It begins as the model's README.
    pub readme: Option<String>,
    /// What its reader should know, such as what has been left out.
    pub notes: Vec<String>,
    options: PageOptions,
    sources: String,
    /// Those that the runs to come may take, and how many those are.
    room: (usize, usize),
    runs: Vec<RecordedRun>,
    pictures: Pictures,
}

struct RecordedRun {
    /// What the page needs before the run is chosen.
    summary: Json,
    packed: String,
    notes: Vec<String>,
    lacks_room_for_save: bool,
}

/// What the page's own code, its pictures and its plots may take, besides the runs.
const OVERHEAD: usize = 150_000;

impl Page {
    /// A page for a session's model, with room for so many runs.
    pub fn new(session: &mut Session, runs: usize, options: PageOptions) -> Self {
        let (readme, sources) = (session.readme(), markup::sources(&session.model_files()));
        let taken = OVERHEAD + sources.len() + readme.as_ref().map_or(0, String::len);
        Self {
            title: session.name().to_owned(),
            readme,
            notes: Vec::new(),
            room: (options.bytes.saturating_sub(taken), runs),
            options,
            sources,
            runs: Vec::new(),
            pictures: Pictures::default(),
        }
    }

    /// Runs a session from where it stands to the tick `last`, or until it stops, and adds that to the page.
    ///
    /// Each run has the same `choices`, with its own values. `on_tick` is shown every tick. A run that fails is
    /// on the page up to there, and its error is returned too.
    pub fn record(
        &mut self,
        session: &mut Session,
        last: u64,
        choices: &[Choice],
        on_tick: &mut dyn FnMut(&Session),
    ) -> Result<()> {
        // Base 64 takes four bytes for three.
        let share = self.room.0 / self.room.1.max(1) / 4 * 3;
        let PageOptions { every, color_by, fps, .. } = self.options.clone();
        let (first, every) = (session.tick(), every.max(1));
        let mut recording = Recording::new(first, share, every, color_by, fps);
        let (mut series, mut settings) = (Series::new(first, share, every), Settings::default());
        let outcome = play(session, last, &mut |session, is_last| {
            on_tick(session);
            // What is set at the last tick has done nothing yet.
            if !is_last || session.tick() == first {
                settings.add(session);
            }
            series.add(session, is_last)?;
            recording.add(session, is_last)
        });
        if recording.is_empty() {
            return outcome;
        }

        let plots = series.plots(session, recording.species_colors());
        let plot_bytes = packing::deflated(plots.to_string().as_bytes()).len();
        let save = session.save_to_bytes().ok();
        let lacks_room_for_save = save.as_ref().is_some_and(|save| save.len() >= share / 3);
        let save = save.filter(|_| !lacks_room_for_save);
        let room = share.saturating_sub(plot_bytes + save.as_ref().map_or(0, Vec::len));
        let (packed, notes) = recording.pack(room, save.as_deref(), &mut self.pictures);
        let ending = match &outcome {
            Err(error) => {
                let place = error.location().map(|(file, line)| format!(" in {file}, line {line}"));
                Some(format!("The run failed{}: {}", place.unwrap_or_default(), error.message()))
            }
            Ok(()) => session.stopped().map(|reason| format!("The run stopped: {reason}")),
        };
        let summary = json!({
            "choices": choices,
            "settings": settings,
            "ending": ending,
            "notes": notes,
            "plots": plots,
        });
        self.room =
            (self.room.0.saturating_sub(packed.len() + plot_bytes / 3 * 4), self.room.1.saturating_sub(1));
        self.runs.push(RecordedRun { summary, packed, notes, lacks_room_for_save });
        outcome
    }

    /// All that the page says of what it leaves out. Of its runs, it gives the one with the most to say.
    pub fn omissions(&self) -> Vec<String> {
        let most = self.runs.iter().map(|run| &run.notes).max_by_key(|notes| notes.len());
        let unsaved = self.runs.iter().filter(|run| run.lacks_room_for_save).count() as u64;
        let saves =
            (unsaved > 0).then(|| format!("There is no room for {}.", words::counted(unsaved, "saved run")));
        self.notes.iter().chain(most.into_iter().flatten()).cloned().chain(saves).collect()
    }

    /// The contents of its file.
    pub fn html(&self) -> Result<String> {
        if self.runs.is_empty() {
            return Err(Error::new("there is no run to put on the page"));
        }
        let summaries: Vec<&Json> = self.runs.iter().map(|run| &run.summary).collect();
        let overview = json!({ "runs": summaries, "pictures": self.pictures.files, "notes": self.notes });
        let blocks = self.runs.iter().map(|run| run.packed.as_str());
        let overview = packing::as_text(&packing::deflated(overview.to_string().as_bytes()));
        Ok(markup::page(
            &self.title,
            self.readme.as_deref(),
            &self.sources,
            [&*overview].into_iter().chain(blocks),
        ))
    }
}

/// `visit` is told whether the tick is the last.
fn play(
    session: &mut Session,
    last: u64,
    visit: &mut dyn FnMut(&mut Session, bool) -> Result<()>,
) -> Result<()> {
    let first = session.tick();
    loop {
        // A tick of the past is shown with the changes that were made at it.
        let tick = session.tick();
        session.scrub(tick)?;
        let is_new = tick > first && tick >= session.timeline().last_tick();
        let is_last = tick >= last || is_new && session.stopped().is_some();
        visit(session, is_last)?;
        if is_last {
            return Ok(());
        }
        session.step()?;
    }
}
