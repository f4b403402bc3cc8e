//! `faunarium render`

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::outputs::Taken;
use super::progress::Progress;
use super::{ModelFlags, say};
use crate::Session;
use crate::experiment::{self, Plan};
use crate::render::{Animation, Framing, Page, PageOptions, Rasteriser, Scene};
use faunarium_base::AtomicFile;
use faunarium_base::{Error, Result, words};

const USUAL_FRAMES: u64 = 100;
const USUAL_FPS: u8 = 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, a saved run, or a name from `faunarium list`. For a web page,
    /// also an experiment or its results
    scenario: PathBuf,
    /// A .png for a picture of the last tick, a .gif for an animation, or a .html for a web page [default: NAME.png]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Ticks to run [default: the scenario's, or 100; for a saved run's picture, 0]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// The tick at which an animation or a page begins. A saved run goes back to it
    #[arg(long, value_name = "TICK")]
    from: Option<u64>,
    /// Ticks from one frame to the next [default: enough for about 100 frames; for a page, 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Frames a second [default: 20; for a page, the scenario's speed]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=50))]
    fps: Option<u8>,
    /// The largest that a page may be, in whole megabytes. Its runs are thinned to fit [default: 15]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u16).range(1..=400))]
    megabytes: Option<u16>,
    /// Pixels along the longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 800, value_parser = clap::value_parser!(u32).range(16..=8192))]
    size: u32,
    /// Colour the agents by this field or gene
    #[arg(long, value_name = "FIELD")]
    color_by: Option<String>,
    #[command(flatten)]
    model: ModelFlags,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Picture,
    Animation,
    Page,
}

/// A file's contents, and what they are in words.
type Rendered = (Vec<u8>, String);

pub fn render(arguments: &Arguments) -> Result<()> {
    let stem = || arguments.scenario.file_stem().unwrap_or("world".as_ref()).to_string_lossy();
    let out = arguments.out.clone().unwrap_or_else(|| format!("{}.png", stem()).into());
    let format = match out.extension().map(|end| end.to_string_lossy().to_lowercase()).as_deref() {
        Some("png") => Format::Picture,
        Some("gif") => Format::Animation,
        Some("html" | "htm") => Format::Page,
        _ => return Err(Error::new(format!("`{}` should end in .png, .gif or .html", out.display()))),
    };
    if arguments.from.is_some() && format == Format::Picture {
        return Err(Error::new("--from is for an animation or a page")
            .note("end --out with .gif or .html, or choose the picture's tick with --ticks"));
    }
    if arguments.megabytes.is_some() && format != Format::Page {
        return Err(Error::new("--megabytes is for a page").note("end --out with .html"));
    }

    let (file, progress) = (AtomicFile::new(&out)?, Progress::new());
    let rendered = match Plan::is_at(&arguments.scenario) {
        true if format == Format::Page => of_experiment(arguments, &out, &progress),
        true => Err(Error::new(format!(
            "`{}` is an experiment, which can only be a page",
            arguments.scenario.display()
        ))
        .note("give --out a name that ends in .html")),
        false => of_run(arguments, &out, format, &progress),
    };
    progress.clear();
    let (contents, what) = rendered?;
    file.write(&contents)?;
    say(&format!("Wrote {}: {what}", out.display()))
}

fn of_run(arguments: &Arguments, out: &Path, format: Format, progress: &Progress) -> Result<Rendered> {
    let printer = progress.clone();
    let mut session = Session::open(
        &arguments.scenario,
        &arguments.model.options().on_print(move |line| printer.tell(line)),
    )?;
    session.notes().iter().for_each(|note| progress.tell(note));
    let save = Session::is_save(&arguments.scenario).then(|| arguments.scenario.clone());
    Taken(super::files_of(&session).into_iter().chain(save).collect()).claim(out)?;
    let planned = if session.tick() > 0 { Some(0) } else { session.planned_ticks() };
    let last = session.tick().saturating_add(arguments.ticks.or(planned).unwrap_or(USUAL_FRAMES));
    let usual_first = if last == session.tick() { 0 } else { session.tick() };
    let first = if format == Format::Picture { last } else { arguments.from.unwrap_or(usual_first) };
    if first > last {
        return Err(Error::new(format!("--from {first} is after the last tick, which is {last}")));
    }
    if last == session.tick() && last > 0 && arguments.model.changes_the_run() {
        progress.tell(
            "note: --seed and --set change a saved run only from its last tick on: add --ticks to see that",
        );
    }
    if first < session.tick() {
        session.rewind(first)?;
    }

    progress.begin(Some(last));
    let (contents, what) = match format {
        Format::Page => page(arguments, &mut session, first..=last, progress),
        _ => pictures(arguments, &mut session, first..=last, format == Format::Animation, progress),
    }
    .map_err(|error| error.note(format!("the seed was {}", session.seed())))?;
    Ok((contents, format!("{what} tick {}, seed {}", words::grouped(session.tick()), session.seed())))
}

fn pictures(
    arguments: &Arguments,
    session: &mut Session,
    ticks: RangeInclusive<u64>,
    is_animated: bool,
    progress: &Progress,
) -> Result<Rendered> {
    let (first, last) = ticks.into_inner();
    let every = arguments.every.unwrap_or((last - first).div_ceil(USUAL_FRAMES).max(1));
    let fps = arguments.fps.unwrap_or(USUAL_FPS).into();
    let (mut rasteriser, mut framing, mut animation, mut frames) = (Rasteriser::default(), None, None, 0);
    let mut before = None;
    loop {
        let (tick, is_last) = (session.tick(), session.tick() == last || session.stopped().is_some());
        // The tick before a picture is drawn too, to learn which way each agent faces.
        if is_last || tick + 1 == first || (tick >= first && (tick - first).is_multiple_of(every)) {
            let latest = Scene::after(session, before.as_ref());
            let scene = before.insert(latest);
            scene.error.take().map_or(Ok(()), Err)?;
            if let Some(field) = &arguments.color_by {
                scene.color_by(session, field)?;
            }
            let whole = Framing::whole(scene, arguments.size);
            let picture =
                rasteriser.draw(scene, if is_animated { *framing.get_or_insert(whole) } else { whole })?;
            if is_animated && (tick >= first || is_last) {
                let mut gif = animation.take().map_or_else(|| Animation::new(picture.size(), fps), Ok)?;
                gif.add(&picture)?;
                (animation, frames) = (Some(gif), frames + 1);
            }
            match animation {
                Some(gif) if is_last => {
                    return Ok((gif.gif()?, format!("{}, up to", words::counted(frames, "frame"))));
                }
                None if is_last => return Ok((picture.png()?, "a picture of".into())),
                _ => progress.show(tick, session),
            }
        }
        session.step()?;
    }
}

fn page(
    arguments: &Arguments,
    session: &mut Session,
    ticks: RangeInclusive<u64>,
    progress: &Progress,
) -> Result<Rendered> {
    while session.tick() < *ticks.start() && session.stopped().is_none() {
        session.step()?;
        progress.show(session.tick(), session);
    }
    let last = if session.tick() < *ticks.start() { session.tick() } else { *ticks.end() };
    let mut page = Page::new(session, 1, page_options(arguments));
    page.record(session, last, &[], &mut |session| progress.show(session.tick(), session)).map_err(
        |error| match session.tick() {
            0 => error,
            _ => error.note("no page was written: fewer --ticks would show the run until just before this"),
        },
    )?;
    finished(&page, progress).map(|(contents, what)| (contents, format!("{what}, up to")))
}

fn of_experiment(arguments: &Arguments, out: &Path, progress: &Progress) -> Result<Rendered> {
    if arguments.from.is_some() || arguments.model.changes_the_run() {
        return Err(Error::new("--from, --seed and --set are for a single run")
            .note("an experiment's file has its own `seed` and `set`"));
    }
    Taken(vec![arguments.scenario.join("report.html")]).claim(out)?;
    let mut runs = 0;
    let mut tell = |done, total| {
        if std::mem::replace(&mut runs, total) == 0 {
            progress.begin_runs(0, total);
        }
        progress.show_runs(done, 0);
    };
    let (options, page_options) = (arguments.model.options(), page_options(arguments));
    let page = experiment::page(&arguments.scenario, arguments.ticks, &options, &page_options, &mut tell)?;
    finished(&page, progress)
        .map(|(contents, what)| (contents, format!("{what}, with {}", words::counted(runs, "run"))))
}

fn page_options(arguments: &Arguments) -> PageOptions {
    let mut options = PageOptions::default();
    options.bytes = arguments.megabytes.map_or(options.bytes, |megabytes| usize::from(megabytes) * 1_000_000);
    options.every = arguments.every.unwrap_or(1);
    options.color_by.clone_from(&arguments.color_by);
    options.fps = arguments.fps.map(f64::from);
    options
}

fn finished(page: &Page, progress: &Progress) -> Result<Rendered> {
    let html = page.html()?;
    page.omissions().iter().for_each(|note| progress.tell(&format!("note: {}", words::printable(note))));
    let what = format!("a page of {:.1} MB", html.len() as f64 / 1e6);
    Ok((html.into_bytes(), what))
}
