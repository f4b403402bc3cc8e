//! Networks, timers and phases.

use eframe::egui::{Key, Modifiers, Pos2};
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::Driver;

const ANT: &str = "return species {
  state = { meals = 0 },
  init = function(me) me:after(5, 'wake') end,
  methods = { wake = function(me) me:die() end },
  phases = { eat = function(me) me.meals = me.meals + 1 end },
}";

fn ants(rest: &str) -> Driver {
    let scenario = format!("window: {{ pause_at: 0 }}\nspecies: {{ ant: {{ count: 3 }} }}\n{rest}");
    Driver::with_files(&[("scenario.yaml", &scenario), ("ant.lua", ANT)])
}

/// By the ids of their ends.
fn links(driver: &Driver) -> Vec<[u64; 2]> {
    let scene = &driver.view().frame.scene;
    scene.networks[0].links.iter().map(|link| link.map(|end| scene.sprites[end as usize].id)).collect()
}

/// Once the layout has stopped moving it.
fn ant(driver: &mut Driver, id: u64) -> Pos2 {
    driver.window.run_steps(20);
    let (_, position) = driver.agents().into_iter().find(|&(known, _)| known == id).unwrap();
    driver.window.state().screen_point(position).unwrap()
}

fn drag(driver: &mut Driver, ids: [u64; 2]) {
    let [from, to] = ids.map(|id| ant(driver, id));
    driver.stroke(&[from, from.lerp(to, 0.5), to]);
}

fn click_on(driver: &mut Driver, id: u64) {
    let place = ant(driver, id);
    driver.stroke(&[place]);
}

#[test]
fn the_link_tool_links_and_unlinks_by_dragging_or_clicking() {
    let mut driver = ants("phases: [eat]\nnetworks: { friends: {} }");
    driver.click("Link");
    drag(&mut driver, [1, 2]);
    assert_eq!(links(&driver), [[1, 2]]);
    [2, 3].into_iter().for_each(|id| click_on(&mut driver, id));
    assert_eq!(links(&driver), [[1, 2], [2, 3]]);

    drag(&mut driver, [2, 1]);
    assert_eq!(links(&driver), [[2, 3]], "an undirected link parts from either end");
    driver.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(links(&driver), [[1, 2], [2, 3]]);
    driver.saved_run();
}

#[test]
fn the_inspector_unlinks_and_cancels_a_timer() {
    let mut driver = ants("phases: [eat]\nnetworks: { friends: { directed: true, state: { trust: 1 } } }");
    driver.click("Link");
    drag(&mut driver, [1, 2]);
    drag(&mut driver, [2, 1]);
    driver.click("Select");
    click_on(&mut driver, 1);
    assert!(driver.shows("to #2") && driver.shows("from #2") && driver.shows("at time 5"));

    driver.click("Unlink #1 and #2");
    assert_eq!(links(&driver), [[2, 1]]);
    driver.click("Cancel wake");
    driver.step(6);
    assert_eq!(driver.agents().iter().map(|&(id, _)| id).collect::<Vec<_>>(), [1]);
}

#[test]
fn the_form_adds_a_network_and_phases_that_work() {
    let mut driver = ants("");
    driver.reveal(Pane::Scenario);
    driver.press(Modifiers::COMMAND, Key::Num2);
    driver.pick("Add to the scenario", "Phases");
    driver.enter("phases 1 every", "2");
    driver.pick("Add to the scenario", "Networks");
    assert!(!links(&driver).is_empty());
    driver.click("Save changes");

    let mut run = Session::open(driver.path(""), &Options::new().strict(true)).unwrap();
    (0..4).for_each(|_| run.step().unwrap());
    assert_eq!(run.agent(1).unwrap().value("meals").unwrap().number(), Some(2.0));
}
