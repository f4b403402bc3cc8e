//! The `faunarium` command, for the tests to run.

fn main() -> std::process::ExitCode {
    faunarium::cli::main()
}
