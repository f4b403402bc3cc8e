//! Ending early, and in good order, at Ctrl-C, `kill` or a hang-up.

use std::sync::atomic::{AtomicBool, Ordering};

use faunarium_base::signals::ignore_hangups;

/// As shells report an end by Ctrl-C.
pub const INTERRUPTED_CODE: u8 = 130;

pub static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The first signal ends the run after this tick. A second one does not wait.
pub fn catch_interruptions() {
    let on_signal = || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_CODE.into());
        }
    };
    let is_under_nohup = ignore_hangups();
    // Without a handler, Ctrl-C still ends the run, and the tables are flushed often.
    ctrlc::set_handler(on_signal).ok();
    // `ctrlc` takes over SIGHUP even where it was ignored.
    if is_under_nohup {
        ignore_hangups();
    }
}
