//! The UI thread's work for a frame, apart from the GPU's. docs/benchmarks.md gives the method.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use faunarium::Options;
use faunarium_editor::{Editor, Folders, Launch, Opened};

const SPECIES: &str = "return species {
  genes = { pace = gene(1, { min = 0, max = 2, sd = 0.1 }) },
  step = function(me)
    me:wander()
    local total = 0
    for turn = 1, world.params.load do total = total + math.sin(turn) end
  end,
}";
const WORKSPACES: [(&str, Key); 4] =
    [("Watch", Key::Num1), ("Build", Key::Num2), ("Code", Key::Num3), ("Genetics", Key::Num4)];
const FRAMES: usize = 240;

fn main() {
    busy_worlds();
    landscapes();
}

/// A whole frame of Flock or Murmuration, paused, with the camera turning.
fn landscapes() {
    println!("\n| scenario | quality | UI thread, ms | with drawing, ms |\n|---|---|--:|--:|");
    for (scenario, quality) in
        [("flock", "Low"), ("flock", "Medium"), ("flock", "High"), ("murmuration", "Low")]
    {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(
            folder.path().join("preferences.json"),
            format!(r#"{{ "quality": "{quality}", "workspace": "Play" }}"#),
        )
        .unwrap();
        let mut window = open(
            scenario.as_ref(),
            &Options::new().seed(1).set("window.pause_at=0"),
            folder.path(),
            [1280.0, 720.0],
        );
        let button = Event::PointerButton {
            pos: [640.0, 500.0].into(),
            button: PointerButton::Secondary,
            pressed: true,
            modifiers: Modifiers::NONE,
        };
        window.input_mut().events.push(button);
        let time = |frame: u16| {
            window
                .input_mut()
                .events
                .push(Event::PointerMoved([640.0 + 4.0 * f32::from(frame), 500.0].into()));
            let began = Instant::now();
            window.step();
            let own = began.elapsed();
            window.render().unwrap();
            [own, began.elapsed()]
        };
        let times: Vec<_> = (0..41).map(time).collect();
        let [own, whole] = [0, 1].map(|part| {
            let mut times: Vec<Duration> = times.iter().map(|pair| pair[part]).collect();
            times.select_nth_unstable(20).1.as_secs_f64() * 1e3
        });
        println!("| {scenario} | {quality} | {own:.1} | {whole:.0} |");
    }
}

fn open(scenario: &Path, options: &Options, state: &Path, size: [f32; 2]) -> Harness<'static, Editor> {
    let folders = Folders { state: state.into(), models: state.into() };
    let launch = Launch {
        broken: None,
        opened: Some(Opened::open(scenario, options).unwrap()),
        has_sound: false,
        options: Options::new(),
        folders,
    };
    Harness::builder().wgpu().with_size(size).build_eframe(|creation| Editor::new(creation, launch))
}

fn busy_worlds() {
    println!(
        "| agents | workspace | ticks a second | median, ms | 99th percentile, ms |\n|--:|---|--:|--:|--:|"
    );
    for (agents, load) in [(1_000, 0), (100_000, 0), (100_000, 300)] {
        let folder = tempfile::tempdir().unwrap();
        let scenario = format!(
            "params: {{ load: {load} }}\nworld: {{ size: [500, 500] }}\nwindow: {{ speed: 60 }}\n\
             layers: {{ grass: {{ initial: {{ uniform: [0, 1] }} }} }}\nspecies: {{ a: {{ count: {agents} }} }}"
        );
        std::fs::write(folder.path().join("scenario.yaml"), scenario).unwrap();
        std::fs::write(folder.path().join("a.lua"), SPECIES).unwrap();
        let mut window =
            open(folder.path(), &Options::new().seed(1), &folder.path().join("state"), [1920.0, 1080.0]);
        for (name, key) in &WORKSPACES[..if agents > 1000 && load == 0 { 4 } else { 1 }] {
            window.key_press_modifiers(Modifiers::COMMAND, *key);
            window.run_steps(5);
            let (began, tick) = (Instant::now(), window.state().view().unwrap().tick);
            let mut times: Vec<f64> = (0..FRAMES).map(|frame| time_a_frame(&mut window, frame)).collect();
            times.sort_by(f64::total_cmp);
            let rate = (window.state().view().unwrap().tick - tick) as f64 / began.elapsed().as_secs_f64();
            println!(
                "| {agents} | {name} | {rate:.1} | {:.2} | {:.2} |",
                times[FRAMES / 2],
                times[FRAMES * 99 / 100]
            );
        }
    }
}

/// The pointer moves over the world at every frame.
fn time_a_frame(window: &mut Harness<'_, Editor>, frame: usize) -> f64 {
    let over_the_world = window.state().screen_point([frame as f32, 250.0]).unwrap_or_default();
    window.input_mut().events.push(Event::PointerMoved(over_the_world));
    let began = Instant::now();
    window.step();
    std::hint::black_box(window.ctx.tessellate(window.output().shapes.clone(), 1.0));
    let time = began.elapsed();
    // Drawing is the GPU's work, but it is what frees the uploads that have been queued.
    if frame.is_multiple_of(30) {
        window.render().unwrap();
    }
    std::thread::sleep(Duration::from_millis(16).saturating_sub(time));
    time.as_secs_f64() * 1e3
}
