//! A sweep, on threads of its own.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use eframe::egui::Context;
use faunarium::experiment::{Folder, Plan, Progress, Summary, finish, sweep};
use faunarium::model::Model;
use faunarium::project::write_file;
use faunarium::{Error, Options};

use crate::threads;

pub struct Results {
    pub plan: Plan,
    pub folder: Folder,
    pub summary: Summary,
    options: Options,
}

impl Results {
    /// Writes one run at its start, as a saved run that the editor can open. Runs are counted from 0.
    pub fn save_run(&self, run: u64) -> Result<PathBuf, String> {
        let path = self.folder.path().join(format!("run-{}.fauna", run + 1));
        let saved = self.plan.session(run, &self.options).and_then(|session| session.save(&path));
        saved.map(|()| path).map_err(|error| error.to_string())
    }
}

#[derive(Clone, Default)]
pub enum SweepStatus {
    #[default]
    Idle,
    Running(Progress),
    Failed(String),
    Ended(Arc<Results>),
}

#[derive(Default)]
struct Shared {
    status: Mutex<SweepStatus>,
    stop: AtomicBool,
    has_just_ended: AtomicBool,
}

impl Shared {
    fn status(&self) -> std::sync::MutexGuard<'_, SweepStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A sweep stops when this is dropped. Its folder can be carried on with later.
#[derive(Default)]
pub struct Sweep {
    options: Options,
    shared: Arc<Shared>,
}

impl Sweep {
    pub fn new(options: Options) -> Self {
        Self { options: options.on_print(|_| {}), shared: Arc::default() }
    }

    pub fn status(&self) -> SweepStatus {
        self.shared.status().clone()
    }

    /// True once for each.
    pub fn has_just_ended(&self) -> bool {
        self.shared.has_just_ended.swap(false, Ordering::Relaxed)
    }

    /// Whether a file is among its results.
    pub fn holds(&self, path: &Path) -> bool {
        matches!(self.status(), SweepStatus::Ended(results) if path.starts_with(results.folder.path()))
    }

    pub fn stop(&self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }

    /// `text` is an experiment's file, which is kept with the results.
    pub fn start(&mut self, text: String, model: Arc<Model>, folder: PathBuf, ctx: &Context) {
        let plan = move |folder: &Folder, options: &Options| {
            let plan = Plan::of_model(&text, &model, options)?;
            folder.claim(&plan)?;
            write_file(&folder.path().join("experiment.yaml"), text.as_bytes())?;
            Ok(plan)
        };
        self.spawn(Folder::new(&folder), true, ctx, plan);
    }

    pub fn open(&mut self, folder: PathBuf, resumes: bool, ctx: &Context) {
        self.spawn(Folder::new(&folder), resumes, ctx, |folder, _| folder.plan());
    }

    fn spawn(
        &mut self,
        folder: Folder,
        runs: bool,
        ctx: &Context,
        plan: impl FnOnce(&Folder, &Options) -> Result<Plan, Error> + Send + 'static,
    ) {
        self.stop();
        self.shared = Arc::new(Shared {
            status: SweepStatus::Running(Progress::default()).into(),
            ..Shared::default()
        });
        let shared = self.shared.clone();
        let options = self.options.clone();
        let ctx = ctx.clone();
        let work = move || {
            let mut report = |progress| {
                *shared.status() = SweepStatus::Running(progress);
                ctx.request_repaint();
            };
            let results = plan(&folder, &options).and_then(|plan| {
                let mut is_complete = false;
                if runs {
                    let progress = sweep(&plan, &folder, None, &options, &shared.stop, &mut report)?;
                    is_complete = progress.done == progress.total;
                }
                let summary =
                    if is_complete { finish(&plan, &folder)? } else { Summary::of(&plan, &folder)? };
                Ok(Results { plan, folder, summary, options })
            });
            *shared.status() = results.map_or_else(
                |error| SweepStatus::Failed(error.to_string()),
                |results| SweepStatus::Ended(results.into()),
            );
            shared.has_just_ended.store(true, Ordering::Relaxed);
            ctx.request_repaint();
        };
        if let Err(error) = threads::spawn("sweep", work) {
            *self.shared.status() = SweepStatus::Failed(format!("error: it cannot be started: {error}"));
        }
    }
}

impl Drop for Sweep {
    fn drop(&mut self) {
        self.stop();
    }
}
