//! Threads that may run scripts.

use std::{io, thread};

/// Scripts get as much stack here as on the main thread of a headless run.
const STACK_BYTES: usize = 16 << 20;

pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.to_owned()).stack_size(STACK_BYTES).spawn(work).map(drop)
}
