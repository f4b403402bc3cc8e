// On Windows, a click then opens no console behind the window.
#![cfg_attr(not(test), windows_subsystem = "windows")]

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Parser;
use faunarium::Options;
use faunarium_editor::{Folders, Launch, Opened, desktop};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const STARTED_AGAIN: &str = "FAUNARIUM_STARTED_AGAIN";

/// Build, watch and change a Faunarium world in a window.
#[derive(Parser)]
#[command(name = "faunarium-editor", version)]
struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, a saved run, or a name [default: show the gallery]
    scenario: Option<PathBuf>,

    /// Use this seed instead of the scenario's
    #[arg(long, value_name = "S", requires = "scenario")]
    seed: Option<u64>,

    /// Override a setting, such as species.sheep.count=500 (may be repeated)
    #[arg(long, value_name = "PATH=VALUE", requires = "scenario")]
    set: Vec<String>,

    /// Change a limit of the sandbox, such as agents=20000000 (may be repeated)
    #[arg(long, value_name = "NAME=N")]
    limit: Vec<String>,

    /// Only look at the model's files, at this interval, and ask the system for no reports of changes
    #[arg(long, value_name = "SECONDS", value_parser = interval)]
    poll: Option<Duration>,
}

fn interval(seconds: &str) -> Result<Duration, &'static str> {
    let interval = seconds.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    interval.ok_or("write a number of seconds")
}

impl Arguments {
    /// What holds for everything that is opened.
    fn common(&self) -> Options {
        let options = self.poll.into_iter().fold(Options::new(), Options::poll);
        self.limit.iter().map(String::as_str).fold(options, Options::limit)
    }

    fn options(&self) -> Options {
        self.set
            .iter()
            .map(String::as_str)
            .fold(self.seed.into_iter().fold(self.common(), Options::seed), Options::set)
    }
}

fn main() -> ExitCode {
    desktop::join_terminal();
    let arguments = Arguments::parse();
    let mut opened = None;
    let mut broken = None;
    if let Some(scenario) = &arguments.scenario {
        match Opened::open(scenario, &arguments.options()) {
            Ok(model) => opened = Some(model),
            Err(error) => {
                // Only a mistake in a file can be mended in the window.
                if !error.location().is_some_and(|(file, _)| Path::new(file).is_file()) {
                    desktop::report(&error);
                    return ExitCode::from(error.exit_code());
                }
                eprintln!("{error}");
                broken = Some((scenario.clone(), error));
            }
        }
    }
    match faunarium_editor::open_window(Launch {
        opened,
        broken,
        options: arguments.common(),
        folders: Folders::of_user(),
        has_sound: true,
    }) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            desktop::report(&error);
            if error.is_passing() { start_again() } else { ExitCode::FAILURE }
        }
    }
}

/// A process gets one event loop, so a new window needs a new process. It is tried once.
fn start_again() -> ExitCode {
    if std::env::var_os(STARTED_AGAIN).is_some() {
        return ExitCode::FAILURE;
    }
    let arguments = std::env::args_os().skip(1);
    let status = std::env::current_exe()
        .and_then(|program| Command::new(program).args(arguments).env(STARTED_AGAIN, "1").status());
    if status.is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
