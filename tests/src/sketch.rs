//! Small models that a test writes into a folder of its own.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use faunarium::{Error, Options, Session};
use tempfile::TempDir;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests lie in the repository")
}

/// The names of the scenarios that ship.
pub fn built_in_scenarios() -> Vec<String> {
    let names: Vec<String> = faunarium::project::scenarios().into_iter().map(|listed| listed.name).collect();
    assert_eq!(names.len(), repository().join("scenarios").read_dir().unwrap().count());
    names
}

pub struct Sketch {
    folder: TempDir,
}

/// A running sketch, and what its scripts have printed.
pub struct Trial {
    pub session: Session,
    printed: Arc<Mutex<Vec<String>>>,
}

impl Sketch {
    pub fn new(scenario: &str) -> Self {
        Self { folder: tempfile::tempdir().unwrap() }.with("model/scenario.yaml", scenario)
    }

    /// Adds a file, by its path from the folder above the model's.
    pub fn with(self, name: &str, text: impl AsRef<[u8]>) -> Self {
        let path = self.root().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self
    }

    /// Adds `NAME.lua`, given what stands between the braces of `species { }`.
    pub fn species(self, name: &str, body: &str) -> Self {
        self.write_species(name, body);
        self
    }

    /// Adds `rules.lua`, given what stands between the braces of `rules { }`.
    pub fn rules(self, body: &str) -> Self {
        self.with("model/rules.lua", format!("return rules {{ {body}\n}}"))
    }

    pub fn write_species(&self, name: &str, body: &str) {
        self.write(&format!("{name}.lua"), &format!("return species {{ {body}\n}}"));
    }

    /// Writes a file beside the scenario.
    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path().join(name), text).unwrap();
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self) -> PathBuf {
        self.root().join("model")
    }

    pub fn try_open(&self, options: Options) -> Result<Trial, Error> {
        let printed = Arc::new(Mutex::new(Vec::new()));
        let lines = printed.clone();
        let options = options.on_print(move |line| lines.lock().unwrap().push(line.replace('\t', " ")));
        Ok(Trial { session: Session::open(self.path(), &options)?, printed })
    }

    pub fn open_with(&self, options: Options) -> Trial {
        self.try_open(options).unwrap_or_else(|error| panic!("{error}"))
    }

    pub fn open(&self) -> Trial {
        self.open_with(Options::new().seed(1))
    }

    /// The first error from opening it and running some ticks.
    pub fn failure(&self) -> Error {
        let run = |mut trial: Trial| {
            (0..3).try_for_each(|_| trial.session.step().and(trial.session.metrics().map(drop)))
        };
        self.try_open(Options::new().seed(1)).and_then(run).expect_err("the model should have failed")
    }
}

impl Trial {
    pub fn run(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.session.step().unwrap_or_else(|error| panic!("{error}"));
        }
        self
    }

    /// The lines printed since the last call, with spaces between values.
    pub fn lines(&self) -> Vec<String> {
        std::mem::take(&mut self.printed.lock().unwrap())
    }

    /// Every warning's report, one after another.
    pub fn warned(&self) -> String {
        self.session.warnings().join("\n")
    }

    /// The lines printed, joined by "; ".
    pub fn printed(&self) -> String {
        self.lines().join("; ")
    }

    pub fn metric(&mut self, name: &str) -> f64 {
        self.session.metric(name).unwrap_or_else(|error| panic!("{error}")).expect("a value")
    }

    /// A field of each living agent that has it, in order of id.
    pub fn numbers(&self, field: &str) -> Vec<f64> {
        self.session.agents().filter_map(|agent| agent.number(field)).collect()
    }
}

/// A world with no agents yet, in which `code` runs once. It can spawn a `dot` or a `mote`, both
/// tagged `thing`, by `put(x, y[, z])` and `put_mote(x, y)`.
fn playground(world: &str, code: &str) -> Sketch {
    let scenario = format!(
        "world: {{ {world} }}\nrules: rules.lua\nlayers: {{ food: {{ initial: 2, max: 5 }} }}\nspecies: {{ dot: , mote: }}"
    );
    let dot = "tags = { 'thing' }, body = { max_speed = 2, max_force = 1, mass = 4 },
        state = { n = 0, flag = false, word = 'a', v = vec(0, 0), friend = ref(), items = list(), notes = map() }";
    let helpers = "local function put(x, y, z) return world.spawn('dot', { at = vec(x, y, z) }) end \
        local function put_mote(x, y) return world.spawn('mote', { at = vec(x, y) }) end";
    Sketch::new(&scenario)
        .species("dot", dot)
        .species("mote", "tags = { 'thing' }, state = { size = 1 }")
        .rules(&format!("setup = function() {helpers} {code}\nend"))
}

/// What some Lua prints in a playground with these keys under `world`. It must print the same with
/// LuaJIT's compiler off.
pub fn ask(world: &str, code: &str) -> String {
    let sketch = playground(world, code);
    let printed = sketch.open().printed();
    assert_eq!(
        printed,
        sketch.open_with(Options::new().seed(1).jit(false)).printed(),
        "with the compiler off"
    );
    printed
}

/// The report of the error that some Lua raises in a playground.
pub fn refusal(world: &str, code: &str) -> String {
    playground(world, code).failure().to_string()
}
