//! Needs a GPU driver. A software one will do (on Debian, mesa-vulkan-drivers).

use eframe::egui::Key;
use egui_kittest::Harness;
use faunarium::internal::SHAPES;

use crate::rig::Rig;

const MAGENTA: [u8; 3] = [255, 0, 255];

/// One magenta agent in the middle of a world of nine cells.
fn lone_agent(space: &str, shape: &str) -> Rig {
    let scenario = format!(
        "world: {{ space: {space}, size: [3, 3], edges: wall }}\n\
         window: {{ pause_at: 0 }}\nspecies: {{ thing: {{ agents: [{{ at: [1, 1] }}] }} }}\n"
    );
    let files = [("scenario.yaml", &*scenario), ("thing.lua", &thing(shape))];
    Rig::build(Harness::builder().wgpu(), &files)
}

fn thing(shape: &str) -> String {
    format!("return species {{ look = {{ shape = '{shape}', color = '#ff00ff' }} }}")
}

/// The magenta pixels between the side panels.
fn agent_pixels(rig: &mut Rig) -> Vec<(u32, u32)> {
    rig.window.run_steps(2);
    let image = rig.window.render().unwrap();
    image
        .enumerate_pixels()
        .filter(|(x, _, pixel)| (400..1150).contains(x) && pixel.0[..3] == MAGENTA)
        .map(|(x, y, _)| (x, y))
        .collect()
}

#[test]
fn every_shape_is_drawn_in_its_colour_and_no_two_alike() {
    let mut rig = lone_agent("hex", "person");
    let mut pictures = Vec::new();
    for (shape, ..) in SHAPES {
        rig.write("thing.lua", &thing(shape));
        rig.press(Default::default(), Key::F5);
        let picture = agent_pixels(&mut rig);
        assert!(picture.len() > 1000, "{shape}: {} pixels", picture.len());
        assert!(!pictures.contains(&picture), "{shape} is another's double");
        pictures.push(picture);
    }
}

#[test]
fn zoom_magnifies_the_world_and_fit_undoes_it() {
    let mut rig = lone_agent("grid", "square");
    let fitted = agent_pixels(&mut rig);
    rig.click("Zoom in");
    let growth = agent_pixels(&mut rig).len() as f32 / fitted.len() as f32;
    assert!((growth - 1.5 * 1.5).abs() < 0.1, "grew {growth} times");
    rig.press(Default::default(), Key::Num0);
    assert!(agent_pixels(&mut rig) == fitted);
}
