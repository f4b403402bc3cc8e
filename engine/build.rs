//! Cargo notices a changed file that is embedded, but not a new one.

fn main() {
    for folder in ["../assets", "../species", "../scenarios", "template", "src/script/lua"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
