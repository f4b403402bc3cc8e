//! Cargo notices a changed file of the prelude, but not a new one.

fn main() {
    println!("cargo::rerun-if-changed=src/script/lua");
}
