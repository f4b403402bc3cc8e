//! The program itself, when it cannot start.

use std::process::Command;

/// The exit code and standard error of a launch with no display.
fn launch(arguments: &[&str]) -> (Option<i32>, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_faunarium-editor"))
        .args(arguments)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    (output.status.code(), message)
}

#[test]
fn a_bad_scenario_or_setting_is_reported_before_any_window() {
    for (arguments, culprit) in [
        (&["no-such-world"][..], "no-such-world"),
        (&["wolf-sheep", "--set", "species.sheep.cuont=5"][..], "cuont"),
    ] {
        let (code, message) = launch(arguments);
        assert_eq!(code, Some(2), "{message}");
        assert!(message.contains(culprit), "{message}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_what_to_do() {
    let (code, message) = launch(&[]);
    assert_eq!(code, Some(1), "{message}");
    assert!(message.starts_with("error: cannot open a window"), "{message}");
    assert!(message.contains("faunarium run"), "{message}");
}
