//! The UI thread's work for a frame, apart from the GPU's. docs/benchmarks.md gives the method.

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::App;
use eframe::egui::{Event, Key, Modifiers, PointerButton, RawInput, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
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
    // Cargo passes `--bench`. Any other word picks one part.
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let parts: [(&str, fn()); 4] =
        [("worlds", busy_worlds), ("landscapes", landscapes), ("trace", tracing), ("typing", typing)];
    for (_, part) in
        parts.into_iter().filter(|(name, _)| wanted.as_deref().is_none_or(|wanted| wanted == *name))
    {
        part();
    }
}

fn wait_until(window: &mut Harness<'_, Editor>, is_done: impl Fn(&Editor) -> bool) {
    window.step();
    while !is_done(window.state()) {
        std::thread::sleep(Duration::from_millis(1));
        window.step();
    }
}

/// From the click on "Why did it do that?" to the turn on show. At tick 128 it has furthest to go back.
fn tracing() {
    println!("\n| scenario | agents | a trace opens in, ms |\n|---|--:|--:|");
    let boids = ["species.boid.count=10000", "world.size=[550, 550]"];
    let sheep = ["species.sheep.count=7000", "species.wolf.count=3000", "world.size=[160, 160]"];
    for (scenario, sets) in [("boids", &boids[..]), ("wolf-sheep", &sheep)] {
        let folder = tempfile::tempdir().unwrap();
        let options = Options::new().seed(1).set("window.speed=1000").set("window.pause_at=128");
        let options = sets.iter().fold(options, |options, set| options.set(set));
        let mut window = open(scenario.as_ref(), &options, folder.path(), [1920.0, 1080.0]);
        wait_until(&mut window, |editor| editor.view().is_some_and(|view| view.tick == 128));
        window.key_press(Key::N);
        wait_until(&mut window, |editor| editor.view().is_some_and(|view| view.inspection.agent.is_some()));
        window.run_steps(3);

        let began = Instant::now();
        window.get_by_label("Why did it do that?").click();
        wait_until(&mut window, |editor| editor.view().is_some_and(|view| view.turn.is_some()));
        let agents = window.state().view().unwrap().frame.scene.sprites.len();
        println!("| {scenario} | {agents} | {:.0} |", began.elapsed().as_secs_f64() * 1e3);
    }
}

/// A frame with a keystroke in it, at the end of a script of 2,000 lines.
fn typing() {
    let folder = tempfile::tempdir().unwrap();
    let function = |number| {
        format!(
            "-- Rule {number}.\nfunction rules.rule_{number}(me, p)\n  if me.pace > {number} then me:log(\"fast\") end\nend\n"
        )
    };
    let script = format!("local rules = {{}}\n{}{SPECIES}\n", (0..498).map(function).collect::<String>());
    let scenario = "params: { load: 0 }\nworld: { size: [50, 50] }\nspecies: { a: { count: 100 } }";
    std::fs::write(folder.path().join("scenario.yaml"), scenario).unwrap();
    std::fs::write(folder.path().join("a.lua"), &script).unwrap();
    let mut window =
        open(folder.path(), &Options::new().seed(1), &folder.path().join("state"), [1920.0, 1080.0]);
    window.key_press_modifiers(Modifiers::COMMAND, Key::Num3);
    window.run_steps(5);
    window.get_by_role_and_label(Role::MultilineTextInput, "Code").focus();
    window.run_steps(30);

    println!(
        "\n| lines | screen reader | a keystroke's frame: median, ms | 99th percentile, ms |\n|--:|---|--:|--:|"
    );
    for has_reader in [true, false] {
        let letters = "local other = me:nearest(me.species, math.max(me.pace, 2)) ".chars().cycle();
        let typed = |(frame, letter): (usize, char)| match has_reader {
            true => time_a_frame(&mut window, frame, Event::Text(letter.into())),
            false => time_a_bare_frame(&mut window, Event::Text(letter.into())),
        };
        let mut times: Vec<f64> = letters.take(FRAMES).enumerate().map(typed).collect();
        times.sort_by(f64::total_cmp);
        let lines = script.lines().count();
        println!("| {lines} | {has_reader} | {:.2} | {:.2} |", times[FRAMES / 2], times[FRAMES * 99 / 100]);
    }
}

/// The harness always builds and reads a screen reader's tree. A window does so only for a screen reader.
fn time_a_bare_frame(window: &mut Harness<'_, Editor>, event: Event) -> f64 {
    let ctx = window.ctx.clone();
    ctx.disable_accesskit();
    let input = RawInput { events: vec![event], ..window.input().clone() };
    let began = Instant::now();
    let mut output = ctx.run_ui(input, |ui| window.state_mut().ui(ui, &mut eframe::Frame::_new_kittest()));
    std::hint::black_box(ctx.tessellate(std::mem::take(&mut output.shapes), 1.0));
    let time = began.elapsed();
    output.textures_delta.clear();
    std::thread::sleep(Duration::from_millis(16).saturating_sub(time));
    time.as_secs_f64() * 1e3
}

/// A whole frame of Flock or Murmuration, paused, with the camera turning.
fn landscapes() {
    println!("\n| scenario | quality | UI thread, ms | with drawing, ms |\n|---|---|--:|--:|");
    for (scenario, quality) in
        [("flock", "Low"), ("flock", "Medium"), ("flock", "High"), ("murmuration", "Low")]
    {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("preferences.json"), format!(r#"{{ "quality": "{quality}" }}"#))
            .unwrap();
        let mut window = open(
            scenario.as_ref(),
            &Options::new().seed(1).set("window.pause_at=0"),
            folder.path(),
            [1280.0, 720.0],
        );
        window.key_press_modifiers(Modifiers::COMMAND, Key::Num6);
        window.run_steps(5);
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
            // The pointer moves over the world at every frame.
            let moved = |frame: usize| {
                let point = window.state().screen_point([frame as f32, 250.0]).unwrap_or_default();
                time_a_frame(&mut window, frame, Event::PointerMoved(point))
            };
            let mut times: Vec<f64> = (0..FRAMES).map(moved).collect();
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

fn time_a_frame(window: &mut Harness<'_, Editor>, frame: usize, event: Event) -> f64 {
    window.input_mut().events.push(event);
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
