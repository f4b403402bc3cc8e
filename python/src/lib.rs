//! `faunarium._engine`, which the Python package wraps. `faunarium/_engine.pyi` has its signatures.

mod calls;
mod convert;
mod frames;
mod handle;
mod options;
mod pictures;
mod session;
mod sweep;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `faunarium` command, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    py.detach(|| faunarium::cli::main_within(program, arguments))
}

#[pymodule]
fn _engine(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<session::Session>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(sweep::sweep, module)?)
}
