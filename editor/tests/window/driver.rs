//! A window with no screen, on a model whose files a test can change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use eframe::egui::{DroppedFile, DroppedFileHandle, Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, HarnessBuilder, Node};
use faunarium::{Options, Session};
use faunarium_editor::{Editor, Folders, Launch, Opened, Pane, View};
use tempfile::TempDir;

/// Only a test that is going to fail waits this long.
const DEADLINE: Duration = Duration::from_secs(30);

pub const SCENARIO: &str = "\
# Ants, for the tests.
name: Ants
seed: 7
world: { space: grid, size: [20, 20], edges: wrap }
window: { pause_at: 0 }
params:
  heat:   { value: 3, min: 0, max: 9 }  # degrees
layers: { moss: { max: 4 } }

species:
  ant: { agents: [{ at: [2, 2] }, { at: [9, 9] }] }
";

/// The script of an ant whose step is this one line, the third.
pub fn ant(step: &str) -> String {
    format!(
        "return species {{\n  step = function(me)\n    {step}\n  end,\n  genes = {{ size = gene(2, {{ min = 0, max = 9 }}) }},\n}}\n"
    )
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub struct Driver {
    pub window: Harness<'static, Editor>,
    root: TempDir,
    /// How many clicks there have been.
    pub clicks: usize,
}

impl Driver {
    /// Two ants with this step, paused at the start.
    pub fn new(step: &str) -> Self {
        Self::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", &ant(step))])
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        Self::build(Harness::builder(), files)
    }

    pub fn build(builder: HarnessBuilder<Editor>, files: &[(&str, &str)]) -> Self {
        let root = TempDir::new().unwrap();
        let model = root.path().join("model");
        fs::create_dir(&model).unwrap();
        files.iter().for_each(|(name, text)| fs::write(model.join(name), text).unwrap());
        Self::launch(builder, root, Some(model))
    }

    /// With no scenario, it shows the gallery.
    pub fn shipped(scenario: Option<&str>) -> Self {
        Self::launch(Harness::builder(), TempDir::new().unwrap(), scenario.map(PathBuf::from))
    }

    /// Drops the window with no word to it, and starts another.
    pub fn crash_and_relaunch(self) -> Self {
        drop(self.window);
        Self::launch(Harness::builder(), self.root, None)
    }

    /// Opens a file in a new window, and lets any unsaved work go.
    pub fn reopen(self, source: PathBuf) -> Self {
        drop(self.window);
        let _ = fs::remove_dir_all(self.root.path().join("state/recovery"));
        Self::launch(Harness::builder(), self.root, Some(source))
    }

    fn launch(builder: HarnessBuilder<Editor>, root: TempDir, source: Option<PathBuf>) -> Self {
        // From within the repository, a shipped scenario's name would lead to its source, and edit that.
        std::env::set_current_dir(std::env::temp_dir()).unwrap();
        let opened = source.map(|source| {
            Opened::open(&source, &Options::new().seed(7)).unwrap_or_else(|error| panic!("{error}"))
        });
        let folders = Folders { state: root.path().join("state"), models: root.path().join("models") };
        let launch = Launch { opened, broken: None, options: Options::new(), folders, has_sound: false };
        let builder = builder.with_size([1600.0, 900.0]).with_step_dt(1.0 / 60.0).with_max_steps(1000);
        let mut driver =
            Self { window: builder.build_eframe(|creation| Editor::new(creation, launch)), root, clicks: 0 };
        driver.settle();
        driver
    }

    pub fn view(&self) -> &View {
        self.window.state().view().expect("a model should be open")
    }

    /// Each agent's id and position.
    pub fn agents(&self) -> Vec<(u64, [f32; 2])> {
        self.view().frame.scene.sprites.iter().map(|agent| (agent.id, agent.position)).collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.window.query_all_by_label_contains(text).next().is_some()
    }

    /// From the model's folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("model").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// As another program would.
    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Saves the run as a user would, and opens that with no window.
    pub fn saved_run(&mut self) -> Session {
        let path = self.root.path().join("run.fauna");
        let _ = fs::remove_file(&path);
        self.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        self.enter("Path", path.to_str().unwrap());
        assert_eq!(Session::replay(&path, &Options::new()).unwrap().mismatch, None);
        Session::open(&path, &Options::new()).unwrap()
    }

    /// Clicks the last thing with this label, which is the one on top.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let is_control = |node: &Node<'_>| node.accesskit_node().role() != Role::Label;
        let all = || self.window.get_all_by_label(label);
        all().rfind(is_control).or(all().next_back()).unwrap().click();
        self.clicks += 1;
        self.settle();
    }

    /// Takes an option of a drop-down list.
    #[track_caller]
    pub fn pick(&mut self, list: &str, option: &str) {
        self.click(list);
        self.click(option);
    }

    /// Drops files on the window, all at once.
    pub fn drop_files(&mut self, paths: &[PathBuf]) {
        let handles = paths.iter().map(|path| Arc::new(Dropped(path.clone())) as DroppedFileHandle);
        self.window.input_mut().dropped_files.extend(handles);
        self.settle();
        self.settle();
    }

    /// Writes a file outside the model's folder.
    pub fn download(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    pub fn type_text(&mut self, text: &str) {
        self.window.event(Event::Text(text.into()));
        self.settle();
    }

    /// What the code editor holds.
    pub fn code(&self) -> String {
        self.window.get_by_role_and_label(Role::MultilineTextInput, "Code").value().unwrap()
    }

    /// The labels that start so, in order.
    pub fn labels(&self, start: &str) -> Vec<String> {
        let nodes = self.window.query_all_by_label_contains(start).map(|node| node.accesskit_node());
        let labels = nodes.filter_map(|node| node.label().or(node.value()));
        labels.filter(|label| label.starts_with(start)).collect()
    }

    /// Has the dialog that is up write a file in the model's folder, and gives what that holds.
    pub fn written(&mut self, file: &str) -> Vec<u8> {
        self.wait_for_text("Path");
        self.enter("Path", self.path(file).to_str().unwrap());
        self.wait_for_text(file);
        fs::read(self.path(file)).unwrap()
    }

    #[track_caller]
    pub fn click_containing(&mut self, text: &str) {
        self.window.get_all_by_label_contains(text).next_back().unwrap().click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.window.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub fn reveal(&mut self, pane: Pane) {
        self.window.state_mut().reveal(pane);
        self.settle();
    }

    /// Types over all that a field holds.
    #[track_caller]
    pub fn fill(&mut self, label: &str, text: &str) {
        let is_field = |node: &Node<'_>| node.accesskit_node().role() != Role::Label;
        self.window.get_all_by_label(label).rfind(is_field).unwrap().focus();
        self.settle();
        self.press(Modifiers::COMMAND, Key::A);
        self.window.event(Event::Paste(text.into()));
        self.settle();
    }

    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.fill(label, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub fn cell(&self, [x, y]: [u8; 2]) -> Pos2 {
        self.window.state().screen_point([f32::from(x) + 0.5, f32::from(y) + 0.5]).unwrap()
    }

    /// Presses at the first point, goes through the rest, and lets go.
    pub fn stroke(&mut self, points: &[Pos2]) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        let moves = points[1..].iter().map(|&point| Event::PointerMoved(point));
        for event in [Event::PointerMoved(points[0]), button(points[0], true)]
            .into_iter()
            .chain(moves)
            .chain([button(points[points.len() - 1], false)])
        {
            self.window.event(event);
            self.settle();
        }
    }

    pub fn stroke_cells(&mut self, cells: &[[u8; 2]]) {
        self.stroke(&cells.iter().map(|&cell| self.cell(cell)).collect::<Vec<_>>());
    }

    pub fn step(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.click("Step one tick"));
    }

    /// One thing leads to another, so it waits for three quiet frames in a row.
    pub fn settle(&mut self) {
        for _ in 0..3 {
            self.window.step();

            self.wait_until("it catches up", |driver| driver.window.state().is_settled());
        }
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < DEADLINE, "gave up waiting until {what}");
            thread::sleep(Duration::from_millis(2));
            self.window.step();
        }
    }

    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) {
        self.wait_until(&format!("{text:?} shows"), |driver| driver.shows(text));
        self.settle();
    }

    #[track_caller]
    pub fn wait_for_ticks(&mut self, count: u64) {
        let goal = self.view().tick + count;
        self.wait_until("ticks pass", |driver| driver.view().tick >= goal);
    }

    /// Gives something that should not happen the time of several ticks in which to happen.
    pub fn wait_a_while(&mut self) {
        for _ in 0..20 {
            thread::sleep(Duration::from_millis(20));
            self.window.step();
        }
    }
}
