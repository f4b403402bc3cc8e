//! A window with no screen, on a model whose files a test can change.

use std::time::{Duration, Instant};
use std::{fs, thread};

use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, HarnessBuilder};
use faunarium::{Options, Session};
use faunarium_editor::{Editor, View};
use tempfile::TempDir;

/// Only a test that is going to fail waits this long.
const DEADLINE: Duration = Duration::from_secs(60);

pub const SCENARIO: &str = "\
name: Ants
seed: 7
world: { space: grid, size: [20, 20], edges: wrap }
species:
  ant: { count: 12 }
";

/// The script of an ant whose step is this one line.
pub fn ant(step: &str) -> String {
    format!("return species {{\n  step = function(me)\n    {step}\n  end,\n}}\n")
}

pub struct Rig {
    pub window: Harness<'static, Editor>,
    folder: TempDir,
}

impl Rig {
    /// Twelve ants that stand still.
    pub fn new() -> Self {
        Self::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", &ant(""))])
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        Self::build(Harness::builder(), files)
    }

    pub fn build(builder: HarnessBuilder<Editor>, files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let session = Session::open(folder.path(), &Options::new()).unwrap_or_else(|error| panic!("{error}"));
        let window =
            builder.with_size([1280.0, 720.0]).build_eframe(|creation| Editor::new(creation, session));
        Self { window, folder }
    }

    pub fn view(&self) -> &View {
        self.window.state().view()
    }

    /// Each agent's id and position.
    pub fn agents(&self) -> Vec<(u64, [f32; 2])> {
        let sprites = self.view().scene.sprites.iter();
        sprites.map(|agent| (agent.id, agent.position)).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        let mut labels = self.window.query_all_by_label_contains(text);
        labels.next().is_some()
    }

    pub fn save(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    pub fn click(&mut self, label: &str) {
        self.window.get_by_label(label).click();
        self.window.step();
    }

    pub fn pause(&mut self) {
        self.click("Pause");
        self.wait_until("it pauses", |rig| !rig.view().playing);
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
            thread::sleep(Duration::from_millis(5));
            self.window.step();
        }
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_until(&format!("{text:?} shows"), |rig| rig.shows(text));
    }

    #[track_caller]
    pub fn wait_for_ticks(&mut self, count: u64) {
        let goal = self.view().tick + count;
        self.wait_until("ticks pass", |rig| rig.view().tick >= goal);
    }

    /// Gives something that should not happen the time of several ticks in which to happen.
    pub fn linger(&mut self) {
        for _ in 0..20 {
            thread::sleep(Duration::from_millis(20));
            self.window.step();
        }
    }
}
