//! The files that the window writes from a run.

use std::iter::once;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use faunarium::project::write_file;
use faunarium::render::{Animation, Frame, Framing, Page, PageOptions, Rasteriser, Scene};
use faunarium::state::LogEntry;
use faunarium::{Error, Session, Source, yaml};

use crate::storage::table;

const FRAMES_PER_SECOND: f64 = 20.0;
/// For the page of a run that has not begun, if its scenario does not say.
const USUAL_TICKS: u64 = 100;

/// An error, ready to show.
pub type Outcome<T = ()> = Result<T, String>;

pub fn write(path: &Path, bytes: &[u8]) -> Outcome {
    write_file(path, bytes).map_err(|error| error.message().to_owned())
}

/// Its format follows the file's name.
pub fn layer(session: &Session, name: &str, path: &Path) -> Result<(), Error> {
    let state = session.state();
    write_file(path, &state.export_layer(name, path)?)?;
    state.export_layer_sidecars(path).iter().try_for_each(|(path, contents)| write_file(path, contents))
}

/// Saves the start of a run of this scenario, which opens on the class's screen.
pub fn for_class(session: &Session, scenario: String, path: &Path) -> Result<(), Error> {
    let source = Source { name: "scenario.yaml".into(), text: scenario };
    let mut copy = session.fork(None)?;
    copy.draft_scenario(Some(yaml::edit(&source, &["window", "class"], Some(&true.into()))?));
    copy.restart_afresh(session.seed())?;
    copy.save(path)
}

/// Writes all of a run as a web page, and gives what the page leaves out.
pub fn page(mut session: Session, color_by: Option<String>, path: &Path) -> Result<Vec<String>, Error> {
    let last = match session.timeline().last_tick() {
        0 => session.planned_ticks().unwrap_or(USUAL_TICKS),
        reached => reached,
    };
    let mut options = PageOptions::default();
    options.color_by = color_by;
    let mut page = Page::new(&mut session, 1, options);
    session.scrub(0)?;
    page.record(&mut session, last, &[], &mut |_| {})?;
    write_file(path, page.html()?.as_bytes())?;
    Ok(page.omissions())
}

pub fn log(session: &Session) -> Outcome<Vec<u8>> {
    let rows = session.state().log().since(0).map(|entry| entry.cells().into());
    table(once(LogEntry::COLUMNS.map(String::from).into()).chain(rows))
}

/// What `faunarium render` would draw. A network is laid out as in `before`, which becomes this scene.
pub fn picture(
    session: &mut Session,
    rasteriser: &mut Rasteriser,
    before: &mut Option<Scene>,
    framing: Framing,
    color_by: Option<&str>,
) -> Outcome<Frame> {
    let latest = Scene::after(session, before.as_ref());
    let scene = before.insert(latest);
    color_by.and_then(|field| scene.color_by(session, field).ok());
    rasteriser.draw(scene, framing).map_err(|error| error.message().to_owned())
}

/// An animation that is drawn a frame at a time, so that the window can show it and cancel it.
pub struct AnimationExport {
    pub path: PathBuf,
    /// Where the run stood, and goes back to.
    pub return_tick: u64,
    framing: Framing,
    ticks: RangeInclusive<u64>,
    every: u64,
    next: u64,
    rasteriser: Rasteriser,
    scene: Option<Scene>,
    animation: Animation,
}

impl AnimationExport {
    pub fn begin(
        path: PathBuf,
        framing: Framing,
        ticks: RangeInclusive<u64>,
        every: u64,
        return_tick: u64,
    ) -> Outcome<Self> {
        let animation =
            Animation::new(framing.size, FRAMES_PER_SECOND).map_err(|error| error.message().to_owned())?;
        Ok(Self {
            path,
            return_tick,
            framing,
            next: *ticks.start(),
            ticks,
            every: every.max(1),
            rasteriser: Rasteriser::default(),
            scene: None,
            animation,
        })
    }

    pub fn progress(&self) -> f32 {
        (self.next - self.ticks.start()) as f32 / (self.ticks.end() - self.ticks.start() + self.every) as f32
    }

    /// Draws one frame, and says whether there are more.
    pub fn draw_next_frame(&mut self, session: &mut Session, color_by: Option<&str>) -> Outcome<bool> {
        session.scrub(self.next).map_err(|error| error.message().to_owned())?;
        let picture = picture(session, &mut self.rasteriser, &mut self.scene, self.framing, color_by)?;
        self.animation.add(&picture).map_err(|error| error.message().to_owned())?;
        self.next += self.every;
        Ok(self.ticks.contains(&self.next))
    }

    pub fn finish(self) -> Outcome {
        write(&self.path, &self.animation.gif().map_err(|error| error.message().to_owned())?)
    }
}
