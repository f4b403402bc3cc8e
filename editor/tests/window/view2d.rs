//! Needs a GPU driver. A software one will do (on Debian, mesa-vulkan-drivers).

use eframe::egui::Key;
use egui_kittest::Harness;
use faunarium::model::SHAPES;

use crate::driver::Driver;

const MAGENTA: [u8; 3] = [255, 0, 255];

/// One magenta agent in the middle of a world of nine cells.
fn lone_agent(space: &str, shape: &str) -> Driver {
    let scenario = format!(
        "world: {{ space: {space}, size: [3, 3], edges: wall }}\n\
         window: {{ pause_at: 0 }}\nspecies: {{ thing: {{ agents: [{{ at: [1, 1] }}] }} }}\n"
    );
    let files = [("scenario.yaml", &*scenario), ("thing.lua", &thing(shape))];
    Driver::build(Harness::builder().wgpu(), &files)
}

fn thing(shape: &str) -> String {
    format!("return species {{ look = {{ shape = '{shape}', color = '#ff00ff' }} }}")
}

/// The magenta pixels between the side panels.
fn agent_pixels(driver: &mut Driver) -> Vec<(u32, u32)> {
    driver.window.run_steps(2);
    let image = driver.window.render().unwrap();
    image
        .enumerate_pixels()
        .filter(|(x, _, pixel)| (400..1150).contains(x) && pixel.0[..3] == MAGENTA)
        .map(|(x, y, _)| (x, y))
        .collect()
}

#[test]
fn every_shape_is_drawn_in_its_colour_and_no_two_alike() {
    let mut driver = lone_agent("hex", "person");
    let mut pictures = Vec::new();
    for (shape, ..) in SHAPES {
        driver.write("thing.lua", &thing(shape));
        driver.press(Default::default(), Key::F5);
        let picture = agent_pixels(&mut driver);
        assert!(picture.len() > 1000, "{shape}: {} pixels", picture.len());
        assert!(!pictures.contains(&picture), "{shape} is another's double");
        pictures.push(picture);
    }
}

#[test]
fn zoom_magnifies_the_world_and_fit_undoes_it() {
    let mut driver = lone_agent("grid", "square");
    let fitted = agent_pixels(&mut driver);
    driver.click("Zoom in");
    let growth = agent_pixels(&mut driver).len() as f32 / fitted.len() as f32;
    assert!((growth - 1.5 * 1.5).abs() < 0.1, "grew {growth} times");
    driver.press(Default::default(), Key::Num0);
    assert!(agent_pixels(&mut driver) == fitted);
}

#[test]
fn the_three_hundredth_sprite_is_drawn_from_its_picture() {
    let mut scenario = String::from("world: { size: [9, 9] }\nwindow: { pause_at: 0 }\nspecies:\n");
    let mut files = vec![("thing.lua".to_owned(), "return species {}".to_owned())];
    for n in 1..=300 {
        scenario += &format!(
            "  s{n}: {{ script: thing, count: {}, look: {{ image: s{n}.svg, color: green }} }}\n",
            u8::from(n == 300)
        );
        let square = "<rect width='9' height='9' fill='#ff00ff'/>";
        let svg =
            format!("<svg xmlns='http://www.w3.org/2000/svg' id='s{n}' viewBox='0 0 9 9'>{square}</svg>");
        files.push((format!("s{n}.svg"), svg));
    }
    files.push(("scenario.yaml".to_owned(), scenario));
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let mut driver = Driver::build(Harness::builder().wgpu(), &files);
    assert!(driver.view().frame.scene.sprites[0].figure >= 300);
    assert!(agent_pixels(&mut driver).len() > 1000, "a dot would be green");
}
