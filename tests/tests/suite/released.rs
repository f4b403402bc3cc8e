//! What was written against a release, or computed by one, still holds.

#[rustfmt::skip]
#[path = "../../fixtures/program-1/main.rs"]
mod program_1;

#[test]
fn a_program_of_the_first_release_runs_unchanged() {
    program_1::main().unwrap();
}
