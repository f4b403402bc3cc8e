//! The 3D view, and Flock in it.

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;

use crate::driver::{Driver, ant};

const BOX: &str = "world: { space: continuous, size: [20, 20, 20] }\nwindow: { pause_at: 0 }\nspecies: { ant: { agents: [{ at: [10, 10, 10] }, { at: [4, 15, 3] }] } }\n";

#[test]
fn the_tools_work_in_3d() {
    let mut driver = Driver::with_files(&[("scenario.yaml", BOX), ("ant.lua", &ant(""))]);
    let on_screen = |driver: &Driver, place| driver.window.state().screen_place(place).unwrap();
    let (middle, corner) = (on_screen(&driver, [10.0; 3]), on_screen(&driver, [4.0, 15.0, 3.0]));
    driver.stroke(&[corner]);
    assert!(driver.shows("ant #2"));
    driver.enter("size", "7");

    driver.click("Spawn");
    driver.stroke(&[middle + vec2(40.0, -30.0)]);
    driver.click("Move");
    driver.stroke(&[middle, middle + vec2(-20.0, 0.0), middle + vec2(-60.0, -50.0)]);
    let run = driver.saved_run();
    for (id, way) in [(3, vec2(40.0, -30.0)), (1, vec2(-60.0, -50.0))] {
        assert!(on_screen(&driver, run.agent(id).unwrap().pos()).distance(middle + way) < 1.0, "{id}");
    }
    assert_eq!(run.agent(2).unwrap().number("size"), Some(7.0));
    driver.click("Erase");
    driver.stroke(&[corner]);
    assert_eq!(driver.agents().len(), 2);
    driver.click("Undo");
    assert_eq!(driver.saved_run().hash(), run.hash());
}

/// The same scene is drawn at the origin and 10,000 km from it, where a 32-bit number steps by metres.
#[test]
fn every_shape_has_a_model_that_is_drawn_alike_however_far_out() {
    let picture = |shape: &str, x: f64| {
        let scenario = format!(
            "world: {{ space: continuous, size: [9, 9, 9], edges: open }}\nwindow: {{ pause_at: 0, follow: a, distance: 4 }}\n\
             species: {{ a: {{ look: {{ shape: {shape}, color: '#ff00ff', size: 1 }}, agents: [{{ at: [{}, 50, 0] }}, {{ at: [{}, 50, 0] }}] }} }}",
            x - 0.7,
            x + 0.7
        );
        let mut driver = Driver::build(
            Harness::builder().wgpu(),
            &[("scenario.yaml", &scenario), ("a.lua", "return species {}")],
        );
        let image = driver.window.render().unwrap();
        let is_its = |[red, green, blue, _]: [u8; 4]| green < 20 && red > 60 && blue > 60;
        image
            .enumerate_pixels()
            .filter(|(x, _, pixel)| (400..1150).contains(x) && is_its(pixel.0))
            .map(|(x, y, _)| (x, y))
            .collect::<Vec<_>>()
    };
    let mut seen = Vec::new();
    for (shape, ..) in faunarium::model::SHAPES {
        let pixels = picture(shape, 0.0);
        assert!(pixels.len() > 1000 && !seen.contains(&pixels), "{shape}: {}", pixels.len());
        seen.push(pixels);
    }
    let far = picture("circle", 1e7);
    let mean_x =
        |pixels: &[(u32, u32)]| pixels.iter().map(|&(x, _)| f64::from(x)).sum::<f64>() / pixels.len() as f64;
    assert!(far.len().abs_diff(seen[0].len()) < 10 && (mean_x(&far) - mean_x(&seen[0])).abs() < 0.1);
}

#[test]
fn a_landscape_has_sky_above_and_land_below_at_every_quality() {
    let scenario = "world: { space: continuous, size: [9, 9, 60], edges: open }\nlandscape: { seed: 1, relief: 0 }\nwindow: { pause_at: 0, distance: 30 }\n";
    let mut driver = Driver::build(Harness::builder().wgpu(), &[("scenario.yaml", scenario)]);
    for quality in ["Low", "Medium", "High"] {
        driver.click("View");
        driver.click_containing("3D quality");
        driver.click(quality);
        driver.window.run_steps(20);
        let image = driver.window.render().unwrap();
        let mean = |y: u32, part: usize| (400..1150).map(|x| u32::from(image[(x, y)][part])).sum::<u32>();
        assert!(mean(250, 2) > mean(250, 1) && mean(820, 1) > mean(820, 2) * 5 / 4, "{quality}");
    }
}

#[test]
fn flock_teaches_its_keys_ends_and_keeps_the_score() {
    let mut driver = Driver::shipped(Some("flock"));
    assert!(driver.shows("Arrows turn, climb and dive") && !driver.view().playing);
    driver.press(Modifiers::NONE, Key::ArrowDown);
    driver.wait_for_text("Health of 24 birds");
    assert!(driver.shows("Radar") && !driver.shows("Autopilot:"));
    driver.reveal(faunarium_editor::Pane::Console);
    driver.enter(
        "Lua to run",
        "world.state.score = 4321 for bird in world.agents('bird'):each() do bird:die() end",
    );
    driver.wait_for_text("Game over");
    driver.wait_for_text("Best scores: 4,321");

    let mut driver = driver.crash_and_relaunch();
    if driver.shows("Discard") {
        driver.click("Discard");
    }
    driver.click("Open flock");
    assert!(driver.shows("Best scores: 4,321"));
}
