//! `faunarium render`

use std::path::PathBuf;

use super::outputs::Taken;
use super::progress::Progress;
use super::{ModelFlags, say};
use crate::Session;
use crate::render::{Animation, Framing, Rasteriser, Scene};
use faunarium_base::AtomicFile;
use faunarium_base::{Error, Result, words};

const USUAL_FRAMES: u64 = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, a saved run, or a name from `faunarium list`
    scenario: PathBuf,
    /// A .png for a picture of the last tick, or a .gif for an animation [default: NAME.png]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Ticks to run [default: the scenario's, or 100; for a saved run's picture, 0]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The tick at which an animation begins. A saved run goes back to it
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// Ticks from one frame to the next [default: enough for about 100 frames]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Frames a second
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: u8,
    /// Pixels along the longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 800, value_parser = clap::value_parser!(u32).range(16..=8192))]
    size: u32,
    /// Colour the agents by this field or gene
    #[arg(long, value_name = "FIELD")]
    color_by: Option<String>,
    #[command(flatten)]
    model: ModelFlags,
}

pub fn render(arguments: &Arguments) -> Result<()> {
    let stem = || arguments.scenario.file_stem().unwrap_or("world".as_ref()).to_string_lossy();
    let out = arguments.out.clone().unwrap_or_else(|| format!("{}.png", stem()).into());
    let is_animated = match out.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => false,
        Some("gif") => true,
        _ => return Err(Error::new(format!("`{}` should end in .png or .gif", out.display()))),
    };
    if arguments.from.is_some() && !is_animated {
        return Err(Error::new("--from is for an animation")
            .note("end --out with .gif, or choose the picture's tick with --ticks"));
    }
    let (file, progress) = (AtomicFile::new(&out)?, Progress::new());
    let printer = progress.clone();
    let mut session = Session::open(
        &arguments.scenario,
        &arguments.model.options().on_print(move |line| printer.tell(line)),
    )?;
    session.notes().iter().for_each(|note| progress.tell(note));
    let save = Session::is_save(&arguments.scenario).then(|| arguments.scenario.clone());
    Taken(super::files_of(&session).into_iter().chain(save).collect()).claim(&out)?;
    let planned = if session.tick() > 0 { Some(0) } else { session.planned_ticks() };
    let last = session.tick().saturating_add(arguments.ticks.or(planned).unwrap_or(USUAL_FRAMES));
    let usual_first = if last == session.tick() { 0 } else { session.tick() };
    let first = if is_animated { arguments.from.unwrap_or(usual_first) } else { last };
    if first > last {
        return Err(Error::new(format!("--from {first} is after the last tick, which is {last}")));
    }
    let every = arguments.every.unwrap_or((last - first).div_ceil(USUAL_FRAMES).max(1));
    if first < session.tick() {
        session.rewind(first)?;
    }

    let (mut rasteriser, mut framing, mut animation, mut frames) = (Rasteriser::default(), None, None, 0);
    let mut before = None;
    progress.begin(Some(last));
    let contents = loop {
        let (tick, is_last) = (session.tick(), session.tick() == last || session.stopped().is_some());
        // The tick before a picture is drawn too, to learn which way each agent faces.
        if is_last || tick + 1 == first || (tick >= first && (tick - first).is_multiple_of(every)) {
            let latest = Scene::after(&mut session, before.as_ref());
            let scene = before.insert(latest);
            scene.error.take().map_or(Ok(()), Err)?;
            if let Some(field) = &arguments.color_by {
                scene.color_by(&session, field)?;
            }
            let whole = Framing::whole(scene, arguments.size);
            let picture =
                rasteriser.draw(scene, if is_animated { *framing.get_or_insert(whole) } else { whole })?;
            if is_animated && (tick >= first || is_last) {
                let mut gif = animation
                    .take()
                    .map_or_else(|| Animation::new(picture.size(), arguments.fps.into()), Ok)?;
                gif.add(&picture)?;
                (animation, frames) = (Some(gif), frames + 1);
            }
            if is_last {
                break animation.map_or_else(|| picture.png(), Animation::gif)?;
            }
            progress.show(tick, &session);
        }
        session.step().map_err(|error| error.note(format!("the seed was {}", session.seed())))?;
    };
    progress.clear();
    file.write(&contents)?;
    let what = if is_animated {
        format!("{}, up to", words::counted(frames, "frame"))
    } else {
        "a picture of".into()
    };
    say(&format!(
        "Wrote {}: {what} tick {}, seed {}",
        out.display(),
        words::grouped(session.tick()),
        session.seed()
    ))
}
