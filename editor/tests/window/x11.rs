//! The real program in a real window, worked by mouse and keys. It needs Xvfb, xdotool and xclip.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use faunarium::{Options, Session};
use tempfile::TempDir;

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

/// The editor on two ants, on a screen of its own.
struct Desk {
    editor: Running,
    _server: Running,
    display: String,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        let mut xvfb = Command::new("Xvfb");
        let xvfb =
            xvfb.args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-nolisten", "tcp"]);
        let mut server = Running(
            xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb should be installed"),
        );
        let display =
            format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        let folder = tempfile::tempdir().unwrap();
        let model = folder.path().join("model");
        std::fs::create_dir(&model).unwrap();
        std::fs::write(model.join("scenario.yaml"), SCENARIO.replace("[20, 20]", "[11, 11]")).unwrap();
        std::fs::write(model.join("ant.lua"), ant("me:move(vec(1, 0))")).unwrap();
        let mut editor = Command::new(env!("CARGO_BIN_EXE_faunarium-editor"));
        editor
            .arg(&model)
            .env("DISPLAY", &display)
            .env_remove("WAYLAND_DISPLAY")
            .env("XDG_DATA_HOME", folder.path());
        let desk = Self { editor: Running(editor.spawn().unwrap()), _server: server, display, folder };

        wait_until(|| !desk.xdotool("search --onlyvisible --name Ants").is_empty());
        desk.xdotool("search --onlyvisible --name Ants windowfocus --sync");
        desk
    }

    fn program(&self, name: &str, words: &str) -> Command {
        let mut command = Command::new(name);
        command.env("DISPLAY", &self.display).args(words.split(' '));
        command
    }

    fn xdotool(&self, words: &str) -> String {
        let output = self.program("xdotool", words).output().expect("xdotool should be installed");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

#[test]
fn spawn_step_save_and_quit() {
    let mut desk = Desk::new();
    let save = desk.path("model/ants.fauna");
    // The middle of the world, in the layout that a new user gets.
    desk.xdotool("sleep 1 key 3 sleep 1 mousemove 614 380 sleep 1 click 1");
    wait_until(|| desk.path("faunarium/editor/recovery").exists());
    desk.xdotool("key period sleep 1 key period sleep 1 key ctrl+shift+s");
    wait_until(|| desk.xdotool("sleep 1 key Return sleep 1").is_empty() && save.exists());
    desk.xdotool("key ctrl+q");
    wait_until(|| desk.editor.0.try_wait().unwrap().is_some_and(|status| status.success()));

    let run = Session::open(&save, &Options::new()).unwrap();
    assert_eq!((run.tick(), run.agent(3).unwrap().pos()), (2, [7.0, 5.0, 0.0]));
    assert_eq!(Session::replay(&save, &Options::new()).unwrap().mismatch, None);
}

#[test]
fn code_goes_to_and_from_another_programs_clipboard() {
    let desk = Desk::new();
    let clipboard = || {
        desk.program("xclip", "-out -selection clipboard").output().expect("xclip should be installed").stdout
    };
    // Below the code, in the Code workspace. Doing it again does no harm.
    let select_all =
        "key ctrl+3 sleep 0.5 mousemove 400 350 sleep 0.3 click 1 sleep 0.5 key ctrl+a sleep 0.3";
    wait_until(|| {
        desk.xdotool(&format!("{select_all} key ctrl+c sleep 0.5")).is_empty()
            && clipboard() == ant("me:move(vec(1, 0))").as_bytes()
    });

    let pasted = ant("me:wander() -- fourmi à miel");
    let mut xclip = desk.program("xclip", "-in -quiet -selection clipboard");
    let mut owner =
        Running(xclip.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    owner.0.stdin.take().unwrap().write_all(pasted.as_bytes()).unwrap();
    wait_until(|| clipboard() == pasted.as_bytes());
    wait_until(|| {
        desk.xdotool(&format!("{select_all} key ctrl+v sleep 0.5 key ctrl+s sleep 0.5"));
        std::fs::read_to_string(desk.path("model/ant.lua")).unwrap() == pasted
    });
}
