//! The whole window: the gallery or an open model, with any dialog over it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use eframe::egui::{self, CentralPanel, Context, Frame, Margin, Ui, ViewportCommand};
use faunarium::project::DataFile;
use faunarium::{Error, Options};

use crate::audio::Speaker;
use crate::context::{Action, Departure, Pane, Question, Request, View};
use crate::gallery::Gallery;
use crate::gpu::Gpu;
use crate::panels::Panels;
use crate::project::{Opened, Project};
use crate::shell::{self, Dialog, PlaybackBar, Preferences, Printout, Reply, Toasts, Workspace};
use crate::storage::{Folders, Recovery, Scores};
use crate::sweep::Sweep;
use crate::{theme, threads};

/// How the editor starts.
pub struct Launch {
    /// A model that would not open, to be offered for mending.
    pub broken: Option<(PathBuf, faunarium::Error)>,
    /// With none, it shows the gallery.
    pub opened: Option<Opened>,
    /// For whatever is opened later.
    pub options: Options,
    pub folders: Folders,
    pub has_sound: bool,
}

struct Opening {
    source: PathBuf,
    outcome: Receiver<Result<Opened, Error>>,
    recovery: Option<Recovery>,
}

/// A model that is on show.
struct OpenModel {
    project: Project,
    panels: Panels,
    playback: PlaybackBar,
    speaker: Speaker,
}

pub struct Editor {
    options: Options,
    folders: Folders,
    preferences: Preferences,
    saved_preferences: Preferences,
    gpu: Option<Gpu>,
    has_sound: bool,

    gallery: Gallery,
    open: Option<OpenModel>,
    opening: Option<Opening>,
    dialog: Option<Dialog>,
    /// Tables and maps that wait their turn to be added.
    dropped: VecDeque<DataFile>,
    toasts: Toasts,
    printout: Printout,
    title: String,
    may_close: bool,
}

impl Editor {
    /// With no GPU in `creation`, all but the world is still drawn.
    pub fn new(creation: &eframe::CreationContext<'_>, launch: Launch) -> Self {
        let ctx = &creation.egui_ctx;
        let preferences = Preferences::load(&launch.folders);
        theme::install(ctx);
        ctx.set_theme(preferences.theme);
        ctx.set_zoom_factor(preferences.zoom);
        let mut editor = Self {
            dialog: Recovery::abandoned(&launch.folders)
                .map(Dialog::Recover)
                .or(launch.broken.map(|(source, error)| Dialog::failure(source, &error, None))),
            options: launch.options,
            folders: launch.folders,
            saved_preferences: preferences.clone(),
            preferences,
            gpu: creation.wgpu_render_state.as_ref().map(Gpu::new),
            has_sound: launch.has_sound,

            gallery: Gallery::default(),
            open: None,
            opening: None,
            dropped: VecDeque::new(),
            toasts: Toasts::default(),
            printout: Printout::default(),
            title: String::new(),
            may_close: false,
        };
        if let Some(opened) = launch.opened {
            editor.adopt(opened, None, ctx);
        }
        editor
    }

    /// What the window is showing, if a model is open.
    pub fn view(&self) -> Option<&View> {
        self.project().map(Project::view)
    }

    /// Whether everything that has been asked for is on show.
    pub fn is_settled(&self) -> bool {
        let is_idle = self.opening.is_none() && !self.dialog.as_ref().is_some_and(Dialog::is_busy);
        is_idle && self.project().is_none_or(Project::is_caught_up)
    }

    /// Where on the screen a point of the world's drawing is.
    pub fn screen_point(&self, point: [f32; 2]) -> Option<egui::Pos2> {
        self.open.as_ref()?.panels.world.screen_point(point)
    }

    /// Where on the screen a place in a 3D world is.
    pub fn screen_place(&self, place: [f64; 3]) -> Option<egui::Pos2> {
        self.open.as_ref()?.panels.world.screen_place(place)
    }

    /// Where the camera of the world's backdrop is, and the radians that it has turned to the right.
    pub fn backdrop_camera(&self) -> Option<([f32; 3], f32)> {
        Some(self.open.as_ref()?.panels.world.backdrop_camera())
    }

    fn project(&self) -> Option<&Project> {
        self.open.as_ref().map(|open| &open.project)
    }

    fn adopt(&mut self, opened: Opened, recovered: Option<Recovery>, ctx: &Context) {
        let previous = self.close_model();
        let recovered_work = recovered.as_ref().map(|recovery| recovery.work.clone());
        let recovery = recovered.unwrap_or_else(|| Recovery::new(&self.folders));

        // A run that is opened from a sweep keeps that sweep at hand.
        let mut panels = Panels::new(self.gpu.as_ref());
        let mut sweep = Sweep::new(self.options.clone());
        let previous = previous.filter(|open| open.project.state.sweep.holds(opened.source()));
        let goes_on_with_work = previous.is_some() || recovered_work.is_some();
        if let Some(previous) = previous {
            sweep = previous.project.state.sweep;
            panels.experiments = previous.panels.experiments;
        }

        let mut project = Project::new(opened, recovery, ctx);
        if !goes_on_with_work {
            self.preferences.workspace = Workspace::first_for(&project.view().model);
            self.preferences.revealed.clear();
        }
        project.state.sweep = sweep;
        project.state.console_history.clone_from(&self.preferences.console_history);
        project.state.models_folder.clone_from(&self.folders.models);
        project.state.scores = Scores::load(self.folders.state.join("scores.json"));
        if let Some(work) = &recovered_work {
            project.recover(work);
        }

        let speaker = Speaker::new(self.has_sound);
        self.open = Some(OpenModel { project, panels, playback: PlaybackBar::default(), speaker });
    }

    fn close_model(&mut self) -> Option<OpenModel> {
        let mut open = self.open.take()?;
        open.project.recovery.discard();
        Some(open)
    }

    /// Sets a world up on another thread, since a large one takes a while.
    fn begin_opening(&mut self, source: PathBuf, recovery: Option<Recovery>, ctx: &Context) {
        let (sender, outcome) = mpsc::channel();
        let run = recovery.as_ref().filter(|recovery| recovery.work.has_run).map(Recovery::run_path);
        let draft = recovery.as_ref().and_then(|recovery| recovery.work.scenario_text());
        let options = self.options.clone();
        let path = source.clone();
        let ctx = ctx.clone();
        let open = move || {
            let recovered = run.and_then(|run| Opened::recover(&run, &path, draft, &options));
            let _ = sender.send(recovered.map_or_else(|| Opened::open(&path, &options), Ok));
            ctx.request_repaint();
        };
        match threads::spawn("open", open) {
            Ok(_) => self.opening = Some(Opening { source, outcome, recovery }),
            Err(error) => self.toasts.problem(format!("It cannot be opened: {error}")),
        }
    }

    fn finish_opening(&mut self, ctx: &Context) {
        let Some(outcome) = self.opening.as_ref().and_then(|opening| opening.outcome.try_recv().ok()) else {
            return;
        };
        let Some(Opening { source, recovery, .. }) = self.opening.take() else { return };
        match outcome {
            Ok(opened) => self.adopt(opened, recovery, ctx),
            Err(error) => self.dialog = Some(Dialog::failure(source, &error, recovery)),
        }
    }

    fn leave(&mut self, departure: Departure, ctx: &Context) {
        match departure {
            Departure::Open(source) => self.begin_opening(source, None, ctx),
            Departure::Gallery => drop(self.close_model()),
            Departure::Restart { seed } => {
                if let Some(open) = &mut self.open {
                    open.project.request(Request::Restart { seed });
                }
            }
            Departure::Quit => {
                self.close_model();
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn perform(&mut self, actions: Vec<Action>, ctx: &Context) {
        let mut for_window = Vec::new();
        for action in actions {
            match &mut self.open {
                Some(open) => open.project.perform(action, &mut for_window),
                None => for_window.push(action),
            }
        }
        for action in for_window {
            let project = self.project();
            match action {
                Action::OpenResults(folder) => {
                    if let Some(open) = &mut self.open {
                        open.project.state.sweep.open(folder, false, ctx);
                    }
                }
                Action::Print(figure) => {
                    let source = project
                        .map(Project::view)
                        .map(|view| format!("{}, seed {}", view.model.name, view.seed));
                    self.printout.begin(figure, source.unwrap_or_default());
                }
                Action::Note(text) => self.toasts.note(text),
                Action::Problem(text) => self.toasts.problem(text),
                Action::Reveal(_) if project.is_some_and(|project| project.state.is_for_class) => {}
                Action::Reveal(pane) => shell::reveal(&mut self.preferences, pane),
                Action::Ask(question) => {
                    self.dialog = Some(Dialog::ask(question, project, &self.folders, &self.options))
                }
                Action::Leave(departure)
                    if project.is_some_and(|project| shell::would_lose_work(project, &departure)) =>
                {
                    self.dialog = Some(Dialog::Leave(departure));
                }
                Action::Leave(departure) => self.leave(departure, ctx),
                _ => {}
            }
            ctx.request_repaint();
        }
    }

    fn show_dialog(&mut self, ctx: &Context, actions: &mut Vec<Action>) {
        let project = self.open.as_mut().map(|open| &mut open.project);
        let Some(mut dialog) = self.dialog.take() else {
            if let Some(project) = project {
                shell::ask_about_conflicts(ctx, project);
            }
            return;
        };
        match dialog.show(ctx, project, &self.folders, actions) {
            Reply::Wait => self.dialog = Some(dialog),
            Reply::Close => {}
            Reply::Leave(departure) => self.leave(departure, ctx),
            Reply::Open(source) => self.begin_opening(source, dialog.into_recovery(), ctx),
        }
    }

    fn show_model(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some(OpenModel { project, panels, playback, speaker }) = &mut self.open else { return };
        project.begin_frame(actions);
        if project.source.is_absolute() && self.preferences.recent.first() != Some(&project.source) {
            self.preferences.remember(&project.source);
        }
        project.state.quality = self.preferences.quality;
        // Before any shortcut, since a scenario's own keys come first.
        panels.world.handle_keys(ui, &mut project.panel_context(actions));
        let bar = |top: i8| Frame::new().fill(theme::of(ui).panel).inner_margin(Margin::symmetric(10, top));
        let top = bar(5);
        let bottom = bar(7);
        let is_for_class = project.state.is_for_class;
        egui::Panel::top("menu").frame(top).show(ui, |ui| match is_for_class {
            true => shell::show_class_menu(ui, &mut self.preferences, &mut project.panel_context(actions)),
            false => shell::show_menu(ui, Some(project), &mut self.preferences, actions),
        });
        egui::Panel::bottom("time")
            .frame(bottom)
            .show(ui, |ui| playback.show(ui, &mut project.panel_context(actions)));
        project.state.is_typing_code = false;
        CentralPanel::default().frame(Frame::new().fill(theme::of(ui).rule)).show(ui, |ui| {
            let context = &mut project.panel_context(actions);
            match is_for_class {
                true => shell::show_class(ui, panels, context),
                false => shell::show_dock(ui, &mut self.preferences, panels, context),
            }
        });
        if self.preferences.console_history != project.state.console_history {
            self.preferences.console_history.clone_from(&project.state.console_history);
        }

        let volume = if self.preferences.is_muted { 0.0 } else { self.preferences.volume };
        let cue = project.cue(volume);
        speaker.play(&project.view().model, cue);
        actions.extend(speaker.problems().map(Action::Problem));
    }

    fn show_gallery(&mut self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let palette = theme::of(ui);
        let margin = Margin::symmetric(10, 5);
        egui::Panel::top("menu")
            .frame(Frame::new().fill(palette.panel).inner_margin(margin))
            .show(ui, |ui| shell::show_menu(ui, None, &mut self.preferences, actions));
        CentralPanel::default()
            .frame(Frame::new().fill(palette.backdrop))
            .show(ui, |ui| self.gallery.show(ui, &self.preferences.recent, self.gpu.as_ref(), actions));
    }

    fn handle_window_events(&mut self, ctx: &Context, actions: &mut Vec<Action>) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            actions.push(Action::Leave(Departure::Quit));
        }
        #[cfg(target_os = "macos")]
        {
            let is_unsaved =
                self.project().is_some_and(|project| shell::would_lose_work(project, &Departure::Quit));
            let file = crate::desktop::macos::exchange_news(ctx, is_unsaved);
            actions.extend(file.map(Departure::Open).map(Action::Leave));
        }
        self.take_dropped_files(ctx, actions);
        let title = match self.project() {
            Some(project) => {
                let mark = if project.unsaved_documents().next().is_some() { "* " } else { "" };
                format!("{mark}{} - Faunarium", faunarium::text::printable(&project.view().model.name))
            }
            None => "Faunarium".to_owned(),
        };
        if std::mem::replace(&mut self.title, title.clone()) != title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    /// A scenario or a save is opened. Tables and maps are added, one dialog after another.
    fn take_dropped_files(&mut self, ctx: &Context, actions: &mut Vec<Action>) {
        let paths: Vec<PathBuf> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        let mut others = Vec::new();
        for path in &paths {
            match DataFile::at(path).filter(|_| !path.is_dir()) {
                // Each of a shapefile's files stands for it.
                Some(data) if self.dropped.contains(&data) => {}
                Some(data) if self.dialog.as_ref().is_some_and(|dialog| dialog.is_adding(&data)) => {}
                Some(data) => self.dropped.push_back(data),
                None => others.push(path.clone()),
            }
        }
        // A GIS leaves files of its own beside a map, which come along when all are dragged.
        let has_data = others.len() < paths.len();
        let is_model = |path: &PathBuf| {
            path.is_dir()
                || path.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "fauna")
        };
        if let Some(path) = others.into_iter().find(|path| !has_data || is_model(path)) {
            self.dropped.clear();
            actions.push(Action::Leave(Departure::Open(path)));
        }

        if self.dropped.is_empty() || self.dialog.is_some() || !self.is_settled() {
            return;
        }
        match self.project().map(|project| project.state.is_for_class) {
            Some(false) => actions.extend(self.dropped.pop_front().map(Question::AddData).map(Action::Ask)),
            Some(true) => self.dropped.clear(),
            None => {
                self.dropped.clear();
                self.toasts
                    .problem("Open a model, or make a new empty world, and then drop the file on it.".into());
            }
        }
    }

    fn keep_preferences(&mut self, ctx: &Context) {
        self.preferences.zoom = ctx.zoom_factor();
        self.preferences.theme = ctx.options(|options| options.theme_preference);
        if self.preferences != self.saved_preferences && !ctx.input(|input| input.pointer.any_down()) {
            self.preferences.save(&self.folders);
            self.saved_preferences = self.preferences.clone();
        }
    }

    /// Brings a panel to the front, and adds it to the layout if need be.
    pub fn reveal(&mut self, pane: Pane) {
        shell::reveal(&mut self.preferences, pane);
    }
}

impl Drop for Editor {
    /// Quitting closes the model first, so one that is still open has been cut off.
    fn drop(&mut self) {
        if let Some(open) = &mut self.open {
            open.project.autosave_now();
        }
    }
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        let mut actions = Vec::new();
        self.finish_opening(&ctx);
        self.handle_window_events(&ctx, &mut actions);
        if self.open.is_some() {
            self.show_model(ui, &mut actions);
        } else {
            self.show_gallery(ui, &mut actions);
        }
        if let Some(opening) = &self.opening {
            shell::show_waiting(&ctx, &format!("Opening {}", opening.source.display()));
        }
        self.show_dialog(&ctx, &mut actions);
        actions.extend(self.printout.show(ui));
        self.perform(actions, &ctx);
        self.toasts.show(&ctx);
        if let Some(open) = &mut self.open {
            open.project.end_frame(&ctx);
        }
        self.keep_preferences(&ctx);
    }
}
