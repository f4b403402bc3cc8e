//! The `faunarium` command.

#[global_allocator]
static ALLOCATOR: faunarium::internal::Allocator = faunarium::internal::Allocator;

fn main() -> std::process::ExitCode {
    faunarium::internal::main()
}
