//! The `faunarium` command.

fn main() -> std::process::ExitCode {
    faunarium::internal::main()
}
