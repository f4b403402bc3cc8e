//! The folders that are embedded in every Faunarium program.

use include_dir::{Dir, include_dir};

pub static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets");
pub static SCENARIOS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/scenarios");
pub static SPECIES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/species");
