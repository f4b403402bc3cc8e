use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use faunarium::{Options, Session};

/// Watch a Faunarium scenario in a window, and see it change as you edit its files.
#[derive(Parser)]
#[command(name = "faunarium-editor", version)]
struct Arguments {
    /// A YAML file, a folder that holds scenario.yaml, a saved run, or a name
    #[arg(default_value = "wolf-sheep")]
    scenario: PathBuf,

    /// Use this seed instead of the scenario's
    #[arg(long, value_name = "S")]
    seed: Option<u64>,

    /// Override a setting, such as species.sheep.count=500 (may be repeated)
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,

    /// Change a limit of the sandbox, such as agents=20000000 (may be repeated)
    #[arg(long, value_name = "NAME=N")]
    limit: Vec<String>,
}

impl Arguments {
    fn options(&self) -> Options {
        let mut options = Options::new();
        if let Some(seed) = self.seed {
            options = options.seed(seed);
        }
        for assignment in &self.set {
            options = options.set(assignment);
        }
        self.limit.iter().map(String::as_str).fold(options, Options::limit)
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let session = match Session::open(&arguments.scenario, &arguments.options()) {
        Ok(session) => session,
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::from(error.exit_code());
        }
    };
    for warning in session.warnings() {
        eprintln!("{warning}");
    }
    match faunarium_editor::open_window(session) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
