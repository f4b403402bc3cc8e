//! The world, worked by keys.

use eframe::egui::{Event, Key, Modifiers, vec2};

use crate::driver::Driver;

fn keys(driver: &mut Driver, keys: &[Key]) {
    keys.iter().for_each(|&key| driver.press(Modifiers::NONE, key));
}

#[test]
fn selecting_moving_placing_painting_and_erasing_need_no_mouse() {
    use Key::*;
    let mut driver = Driver::new("");
    keys(&mut driver, &[N, N]);
    assert!(driver.shows("ant #2"));
    // The cursor starts on the selection, at (9, 9).
    keys(&mut driver, &[ArrowRight, ArrowRight, Num2, Enter, ArrowDown, Num3, Enter, ArrowDown, Num5, Enter]);
    let run = driver.saved_run();
    assert_eq!([2, 3].map(|id| run.agent(id).unwrap().pos()), [[10.0, 9.0, 0.0], [10.0, 10.0, 0.0]]);
    assert_eq!(run.state().layer("moss").unwrap()[11 * 20 + 10], 4.0);

    keys(&mut driver, &[ArrowUp, Num1, Enter]);
    assert!(driver.shows("ant #3"));
    keys(&mut driver, &[ArrowUp, Num4, Enter]);
    assert_eq!(driver.agents().iter().map(|(id, _)| *id).collect::<Vec<_>>(), [1, 3]);
}

#[test]
fn universes_sky_is_moved_and_turned_while_its_world_stays() {
    let mut driver = Driver::shipped(Some("universe"));
    let corner = driver.cell([0, 0]);
    driver.press(Modifiers::NONE, Key::W);
    let ([x, _, z], _) = driver.window.state().backdrop_camera().unwrap();
    assert!(x == 0.0 && z > 0.0);
    for along in [100.0, 150.0, 200.0] {
        driver.window.event(Event::PointerMoved(corner + vec2(along, 200.0)));
        driver.settle();
    }
    assert!(driver.window.state().backdrop_camera().unwrap().1 > 0.0 && driver.cell([0, 0]) == corner);
}

#[test]
fn hiding_universe_shows_it_as_paused() {
    let mut driver = Driver::shipped(Some("universe"));
    keys(&mut driver, &[Key::Space]);
    assert_eq!(driver.labels("Pause").iter().filter(|label| *label == "Pause").count(), 1);
    keys(&mut driver, &[Key::X]);
    assert!(!driver.view().playing && !driver.labels("Pause").contains(&"Pause".to_owned()));
    // Playing on brings it back, or the button would show a run that nobody can see.
    keys(&mut driver, &[Key::Space]);
    assert!(driver.view().playing && !driver.shows("Hidden and paused"));
}
