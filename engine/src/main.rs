//! The `faunarium` command.

fn main() -> std::process::ExitCode {
    faunarium::cli::main()
}
