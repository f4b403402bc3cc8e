//! The UI thread's work for a frame, apart from the GPU's. docs/benchmarks.md gives the method.

use std::time::{Duration, Instant};

use eframe::egui::{Event, Key, Modifiers};
use egui_kittest::Harness;
use faunarium::Options;
use faunarium_editor::{Editor, Folders, Launch, Opened};

const SPECIES: &str = "return species {
  genes = { pace = gene(1, { min = 0, max = 2, sd = 0.1 }) },
  step = function(me)
    me:wander()
    local total = 0
    for turn = 1, world.params.toil do total = total + math.sin(turn) end
  end,
}";
const WORKSPACES: [(&str, Key); 4] =
    [("Watch", Key::Num1), ("Build", Key::Num2), ("Code", Key::Num3), ("Genetics", Key::Num4)];
const FRAMES: usize = 240;

fn main() {
    println!(
        "| agents | workspace | ticks a second | median, ms | 99th percentile, ms |\n|--:|---|--:|--:|--:|"
    );
    for (agents, toil) in [(1_000, 0), (100_000, 0), (100_000, 1000)] {
        let folder = tempfile::tempdir().unwrap();
        let scenario = format!(
            "params: {{ toil: {toil} }}\nworld: {{ size: [500, 500] }}\nwindow: {{ speed: 60 }}\n\
             layers: {{ grass: {{ initial: {{ uniform: [0, 1] }} }} }}\nspecies: {{ a: {{ count: {agents} }} }}"
        );
        std::fs::write(folder.path().join("scenario.yaml"), scenario).unwrap();
        std::fs::write(folder.path().join("a.lua"), SPECIES).unwrap();
        let launch = Launch {
            opened: Some(Opened::open(folder.path(), &Options::new().seed(1)).unwrap()),
            has_sound: false,
            options: Options::new(),
            folders: Folders { state: folder.path().join("state"), models: folder.path().into() },
        };
        let mut window = Harness::builder()
            .wgpu()
            .with_size([1920.0, 1080.0])
            .build_eframe(|creation| Editor::new(creation, launch));
        for (name, key) in &WORKSPACES[..if agents > 1000 && toil == 0 { 4 } else { 1 }] {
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
