//! The `faunarium` command.

mod check;
mod exchange;
mod list;
mod new;
mod outputs;
mod progress;
mod render;
mod replay;
mod run;
mod signals;
mod slurm;
mod summary;
mod sweep;
mod test;
mod trace;
mod watching;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};

use crate::Options;
use crate::project::Template;
use faunarium_base::{Error, Result};

/// Simulate living worlds: species in Lua, scenarios in YAML.
#[derive(Parser)]
#[command(
    name = "faunarium",
    version,
    after_help = "Exit codes: 0 done, 1 the model failed while running, 2 bad input."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario with no window
    Run(Box<run::Arguments>),
    /// Run an experiment: a scenario many times over, with values varied
    Sweep(Box<sweep::Arguments>),
    /// Join the shards of an experiment into its tables and its report
    Merge {
        /// The folder of results
        dir: PathBuf,
    },
    /// Repeat runs of an experiment, and say whether each matched
    Verify {
        /// The folder of results
        dir: PathBuf,
        /// The runs to repeat, by their number in runs.csv [default: ten, evenly spread]
        #[arg(long, value_name = "N", value_delimiter = ',', value_parser = clap::value_parser!(u64).range(1..))]
        run: Vec<u64>,
        /// Repeat every run
        #[arg(long, conflicts_with = "run")]
        all: bool,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Look for mistakes in a scenario or a script
    Check {
        /// A scenario, a saved run, a plugin's folder, or a Lua file
        path: PathBuf,
        #[command(flatten)]
        model: ModelFlags,
    },
    /// Show why an agent did what it did in one tick: its lines, values and draws, and who changed it
    Trace(trace::Arguments),
    /// Show the scenarios and species that can be named
    List,
    /// Make a small working model to start from
    New {
        /// The folder to make
        dir: PathBuf,
        /// Make a plugin: species and scenarios to share
        #[arg(long)]
        plugin: bool,
        /// Make a world with no species, in place of the example
        #[arg(long, conflicts_with = "plugin")]
        empty: bool,
    },
    /// Run the tests of species: every NAME_test.lua in a folder, or one file
    Test {
        #[arg(default_value = ".")]
        path: PathBuf,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Make a picture, an animation or a web page of a run, with no display and no GPU
    Render(Box<render::Arguments>),
    /// Turn another program's file into a scenario, through that scenario's importer
    Import {
        /// The scenario that knows the file's format, such as ecologia
        scenario: PathBuf,
        file: PathBuf,
        /// Write the new scenario here [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Write the genome of one agent of a saved run as YAML
    Genome {
        save: PathBuf,
        id: u64,
        /// Write it here [default: standard output]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        engine: EngineFlags,
    },
    /// Repeat a saved run from its start, and say whether every hash matched
    Replay {
        file: PathBuf,
        /// Print the outcome as one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        engine: EngineFlags,
    },
}

#[derive(Args)]
struct ModelFlags {
    /// Decides every chance in the run [default: the scenario's, or a new one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Override a value of the scenario, as in species.sheep.count=500
    #[arg(long = "set", value_name = "PATH=VALUE")]
    overrides: Vec<String>,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Args)]
struct EngineFlags {
    /// Threads for simultaneous species, or for a sweep's runs [default: every CPU granted]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Change a limit: fuel, memory, agents, cells, file, nesting or aliases
    #[arg(long = "limit", value_name = "NAME=N")]
    limits: Vec<String>,
    /// Run scripts in LuaJIT's interpreter: far slower, with the same results
    #[arg(long)]
    no_jit: bool,
    /// Treat warnings as errors
    #[arg(long)]
    strict: bool,
}

impl ModelFlags {
    fn changes_the_run(&self) -> bool {
        self.seed.is_some() || !self.overrides.is_empty()
    }

    fn options(&self) -> Options {
        let options = self.seed.into_iter().fold(self.engine.options(), Options::seed);
        self.overrides.iter().map(String::as_str).fold(options, Options::set)
    }
}

impl EngineFlags {
    /// As they would be typed.
    fn as_words(&self) -> Vec<String> {
        let limits = self.limits.iter().map(|limit| format!("--limit={limit}"));
        self.threads
            .map(|threads| format!("--threads={threads}"))
            .into_iter()
            .chain(limits)
            .chain(self.no_jit.then(|| "--no-jit".into()))
            .chain(self.strict.then(|| "--strict".into()))
            .collect()
    }

    /// With no history: a command asks for that if it has a use for it.
    fn options(&self) -> Options {
        let options = Options::new().jit(!self.no_jit).strict(self.strict).history(0);
        let options = options.on_warning(|warning| tell(&warning.as_warning()));
        let options = self.threads.into_iter().map(usize::from).fold(options, Options::threads);
        self.limits.iter().map(String::as_str).fold(options, Options::limit)
    }
}

/// Runs the command with the process's arguments, and gives its exit code.
pub fn main() -> ExitCode {
    run_command(Cli::parse())
}

/// The same for a host, such as Python, whose own program is not this command.
///
/// `program` starts the command in another process, as Slurm's tasks must. Like `main`, this catches
/// Ctrl-C, and ends the process if the arguments are wrong.
pub fn main_within(program: PathBuf, arguments: Vec<OsString>) -> u8 {
    slurm::PROGRAM.set(program).ok();
    let code = run_command(Cli::parse_from([OsString::from("faunarium")].into_iter().chain(arguments)));
    // An `ExitCode` does not tell its number.
    (0..=u8::MAX).find(|&number| code == number.into()).unwrap_or(1)
}

fn run_command(cli: Cli) -> ExitCode {
    // What Linux gives a program. Windows gives 1 MiB, which deep scripts would overflow.
    stacker::maybe_grow(6 << 20, 8 << 20, || dispatch(cli))
}

fn dispatch(cli: Cli) -> ExitCode {
    let outcome = match cli.command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Sweep(arguments) => sweep::sweep(&arguments),
        Command::Merge { dir } => sweep::merge(&dir),
        Command::Verify { dir, run, all, engine } => sweep::verify(&dir, &run, all, &engine),
        Command::Check { path, model } => check::check(&path, &model.options()).map(|()| ExitCode::SUCCESS),
        Command::Render(arguments) => render::render(&arguments).map(|()| ExitCode::SUCCESS),
        Command::Trace(arguments) => trace::trace(&arguments).map(|()| ExitCode::SUCCESS),
        Command::List => list::list().map(|()| ExitCode::SUCCESS),
        Command::New { dir, plugin, empty } => {
            let template = if plugin {
                Template::Plugin
            } else if empty {
                Template::Empty
            } else {
                Template::Example
            };
            new::new(&dir, template).map(|()| ExitCode::SUCCESS)
        }
        Command::Test { path, engine } => test::test(&path, &engine.options()),
        Command::Import { scenario, file, out, engine } => {
            exchange::import(&scenario, &file, out.as_deref(), &engine.options()).map(|()| ExitCode::SUCCESS)
        }
        Command::Genome { save, id, out, engine } => {
            exchange::genome(&save, id, out.as_deref(), &engine.options()).map(|()| ExitCode::SUCCESS)
        }
        Command::Replay { file, json, engine } => replay::replay(&file, json, &engine.options()),
    };
    outcome.unwrap_or_else(|error| {
        tell(&error.styled());
        ExitCode::from(error.exit_code())
    })
}

/// Writes a line to standard error, with colour only in a terminal.
fn tell(text: &str) {
    // There is nowhere left to report a failure to.
    writeln!(anstream::stderr(), "{text}").ok();
}

/// Writes a line to standard output. A reader that has left, as `head` does, is no error.
fn say(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::io(format!("standard output cannot be written: {error}")).while_running())
        }
        _ => Ok(()),
    }
}

/// The model's files on disk.
fn files_of(session: &crate::Session) -> Vec<PathBuf> {
    session.model_paths()
}
