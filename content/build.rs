//! Cargo notices a changed file that is embedded, but not a new one.

fn main() {
    for folder in ["assets", "species", "scenarios"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
