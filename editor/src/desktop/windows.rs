//! The editor has no console of its own, which would open behind its window.
#![allow(unsafe_code, reason = "the standard library cannot attach to a console")]

use windows_sys::Win32::System::Console::{ATTACH_PARENT_PROCESS, AttachConsole};

/// It does nothing if the program was started with a click, and leaves redirected output as it is.
pub fn attach_console() {
    // SAFETY: it takes a number, and touches none of our memory.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}
