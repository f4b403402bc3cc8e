//! The 3D view, and Flock in it.

use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::Harness;

use crate::rig::{Rig, ant};

const BOX: &str = "world: { space: continuous, size: [20, 20, 20] }\nwindow: { pause_at: 0 }\nspecies: { ant: { agents: [{ at: [10, 10, 10] }, { at: [4, 15, 3] }] } }\n";

#[test]
fn the_tools_work_in_3d() {
    let mut rig = Rig::with_files(&[("scenario.yaml", BOX), ("ant.lua", &ant(""))]);
    let on_screen = |rig: &Rig, place| rig.window.state().screen_place(place).unwrap();
    let (middle, corner) = (on_screen(&rig, [10.0; 3]), on_screen(&rig, [4.0, 15.0, 3.0]));
    rig.stroke(&[corner]);
    assert!(rig.shows("ant #2"));
    rig.enter("size", "7");

    rig.click("Spawn");
    rig.stroke(&[middle + vec2(40.0, -30.0)]);
    rig.click("Move");
    rig.stroke(&[middle, middle + vec2(-20.0, 0.0), middle + vec2(-60.0, -50.0)]);
    let run = rig.saved_run();
    for (id, way) in [(3, vec2(40.0, -30.0)), (1, vec2(-60.0, -50.0))] {
        assert!(on_screen(&rig, run.agent(id).unwrap().pos()).distance(middle + way) < 1.0, "{id}");
    }
    assert_eq!(run.agent(2).unwrap().number("size"), Some(7.0));
    rig.click("Erase");
    rig.stroke(&[corner]);
    assert_eq!(rig.agents().len(), 2);
    rig.click("Undo");
    assert_eq!(rig.saved_run().hash(), run.hash());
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
        let mut rig = Rig::build(
            Harness::builder().wgpu(),
            &[("scenario.yaml", &scenario), ("a.lua", "return species {}")],
        );
        let image = rig.window.render().unwrap();
        let is_its = |[red, green, blue, _]: [u8; 4]| green < 20 && red > 60 && blue > 60;
        image
            .enumerate_pixels()
            .filter(|(x, _, pixel)| (400..1150).contains(x) && is_its(pixel.0))
            .map(|(x, y, _)| (x, y))
            .collect::<Vec<_>>()
    };
    let mut seen = Vec::new();
    for (shape, ..) in faunarium::internal::SHAPES {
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
    let mut rig = Rig::build(Harness::builder().wgpu(), &[("scenario.yaml", scenario)]);
    for quality in ["Low", "Medium", "High"] {
        rig.click("View");
        rig.click_containing("3D quality");
        rig.click(quality);
        rig.window.run_steps(20);
        let image = rig.window.render().unwrap();
        let mean = |y: u32, part: usize| (400..1150).map(|x| u32::from(image[(x, y)][part])).sum::<u32>();
        assert!(mean(250, 2) > mean(250, 1) && mean(820, 1) > mean(820, 2) * 5 / 4, "{quality}");
    }
}

#[test]
fn flock_teaches_its_keys_ends_and_keeps_the_score() {
    let mut rig = Rig::shipped(Some("flock"));
    assert!(rig.shows("Arrows turn, climb and dive") && !rig.view().playing);
    rig.press(Modifiers::NONE, Key::ArrowDown);
    rig.wait_for_text("Health of 24 birds");
    assert!(rig.shows("Radar") && !rig.shows("Autopilot:"));
    rig.reveal(faunarium_editor::Pane::Console);
    rig.enter(
        "Lua to run",
        "world.state.score = 4321 for bird in world.agents('bird'):each() do bird:die() end",
    );
    rig.wait_for_text("Game over");
    rig.wait_for_text("Best scores: 4,321");

    let mut rig = rig.crash_and_relaunch();
    rig.shows("Discard").then(|| rig.click("Discard"));
    rig.click("Open flock");
    assert!(rig.shows("Best scores: 4,321"));
}
