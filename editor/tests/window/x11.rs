//! The real program in a real window, worked by mouse and keys. It needs Xvfb and xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use faunarium::{Options, Session};

use crate::driver::{SCENARIO, ant};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
fn wait_until(mut happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !happened() {
        assert!(began.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[test]
fn spawn_step_save_and_quit() {
    let mut xvfb = Command::new("Xvfb");
    let xvfb = xvfb.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp"]);
    let mut server =
        Running(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb should be installed"));
    let display =
        format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
    let xdotool = |words: &str| {
        let output = Command::new("xdotool")
            .env("DISPLAY", &display)
            .args(words.split(' '))
            .output()
            .expect("xdotool should be installed");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };

    let folder = tempfile::tempdir().unwrap();
    let (model, save) = (folder.path().join("model"), folder.path().join("model/ants.fauna"));
    std::fs::create_dir(&model).unwrap();
    std::fs::write(model.join("scenario.yaml"), SCENARIO.replace("[20, 20]", "[11, 11]")).unwrap();
    std::fs::write(model.join("ant.lua"), ant("me:move(vec(1, 0))")).unwrap();
    let mut editor = Command::new(env!("CARGO_BIN_EXE_faunarium-editor"));
    editor
        .arg(&model)
        .env("DISPLAY", &display)
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_DATA_HOME", folder.path());
    let mut editor = Running(editor.spawn().unwrap());

    wait_until(|| !xdotool("search --onlyvisible --name Ants").is_empty());
    xdotool("search --onlyvisible --name Ants windowfocus --sync");
    // The middle of the world, in the layout that a new user gets.
    xdotool("sleep 1 key 3 sleep 1 mousemove 614 380 sleep 1 click 1");
    let recovery = folder.path().join("faunarium/editor/recovery");
    wait_until(|| recovery.exists());
    xdotool("key period sleep 1 key period sleep 1 key ctrl+shift+s");
    wait_until(|| xdotool("sleep 1 key Return sleep 1").is_empty() && save.exists());
    xdotool("key ctrl+q");
    wait_until(|| editor.0.try_wait().unwrap().is_some_and(|status| status.success()));

    let run = Session::open(&save, &Options::new()).unwrap();
    assert_eq!((run.tick(), run.agent(3).unwrap().pos()), (2, [7.0, 5.0, 0.0]));
    assert_eq!(Session::replay(&save, &Options::new()).unwrap().mismatch, None);
}
