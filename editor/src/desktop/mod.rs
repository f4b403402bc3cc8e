//! What Windows and macOS need of a program that is started from the desktop.

#[cfg(target_os = "macos")]
pub mod macos;
#[cfg(windows)]
mod windows;

use std::fmt::Display;

/// Call it first, so that `--help` and errors reach a terminal if there is one.
pub fn join_terminal() {
    #[cfg(windows)]
    windows::attach_console();
}

/// Tells of what stops the editor: in the terminal, or with none, in a box.
pub fn report(error: &dyn Display) {
    eprintln!("{error}");
    if lacks_terminal() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Faunarium");
        dialog.set_description(error.to_string()).show();
    }
}

fn lacks_terminal() -> bool {
    #[cfg(windows)]
    return std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null();
    // The Finder has launchd start it.
    #[cfg(target_os = "macos")]
    return std::os::unix::process::parent_id() == 1;
    #[cfg(not(any(windows, target_os = "macos")))]
    false
}
