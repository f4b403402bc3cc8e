//! What Lua can ask of the engine. Each function inside a `lua_calls!` joins the table of calls.
//!
//! The prelude has checked the arguments' types, and that each row holds the agent meant. Every
//! answer is one number: a truth is 0 or 1, and nobody is -1.

mod alleles;
mod cells;
pub mod chance;
pub mod data;
mod earth;
pub mod groups;
mod headings;
mod kernel;
mod landscape;
mod life;
pub mod lists;
pub mod maps;
pub mod maths;
mod members;
mod memory;
mod motion;
mod networks;
mod paths;
mod player;
mod records;
mod regions;
mod relocation;
mod scores;
mod sight;
mod sound;
mod timers;
mod trace;
pub mod turns;
mod user_records;
pub mod values;

use super::ffi::Call;
use crate::base::{Error, FARTHEST, Result, Vec3};

/// The table of calls.
pub fn all() -> Vec<Call> {
    let modules = [
        alleles::exports,
        cells::exports,
        chance::exports,
        earth::exports,
        data::exports,
        groups::exports,
        headings::exports,
        user_records::exports,
        kernel::exports,
        landscape::exports,
        life::exports,
        lists::exports,
        maps::exports,
        maths::exports,
        motion::exports,
        networks::exports,
        paths::exports,
        player::exports,
        scores::exports,
        sight::exports,
        records::exports,
        regions::exports,
        sound::exports,
        timers::exports,
        trace::exports,
        turns::exports,
        values::exports,
    ];
    modules.into_iter().flat_map(|exports| exports()).collect()
}

#[inline]
fn index_or_none(index: Option<u32>) -> f64 {
    index.map_or(-1.0, f64::from)
}

/// `what` names the vector for the error: "a position".
#[inline(always)]
fn finite(what: &str, x: f64, y: f64, z: f64) -> Result<Vec3> {
    let vector = Vec3::new(x, y, z);
    if vector.abs().cmple(Vec3::splat(FARTHEST)).all() { Ok(vector) } else { Err(not_finite(what, x, y, z)) }
}

#[cold]
fn not_finite(what: &str, x: f64, y: f64, z: f64) -> Error {
    let vector = Vec3::new(x, y, z);
    let parts = vector.to_array().map(crate::base::words::number);
    let shown = parts[..if vector.z == 0.0 { 2 } else { 3 }].join(", ");
    let fault = if vector.is_nan() { "NaN" } else { "an endless number" };
    Error::new(format!("{what} cannot hold {fault}: this one is ({shown})"))
        .note("look for a division by zero, such as a mean over nobody, or the root of a negative number")
}
