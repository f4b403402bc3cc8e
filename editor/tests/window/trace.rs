//! "Why did it do that?"

use eframe::egui::{Key, Modifiers};
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::Driver;

const SCENARIO: &str = "seed: 7
world: { size: [20, 20] }
window: { pause_at: 0 }
order: species
species:
  hare: { agents: [{ at: [2, 2] }] }
  fox: { agents: [{ at: [9, 2] }] }
";
const HARE: &str = "return species {
  state = { energy = 10, fear = 0 },
  step = function(me)
    me.energy = me.energy - 1
    local fox = me:nearest('fox', 4)
    if fox and me.fear == 0 then me.fear = me:distance(fox) end
  end,
}";
/// It is 7 away, and a step nearer after each tick. In tick 5 it comes next to the hare, and kills it.
const FOX: &str = "return species { step = function(me)
  local hare = me:nearest('hare')
  if not hare then return end
  me:move_towards(hare)
  if me:distance(hare) <= 1 then me:kill(hare, 'eaten') end
end }";

fn chase() -> Driver {
    let mut driver = Driver::with_files(&[("scenario.yaml", SCENARIO), ("hare.lua", HARE), ("fox.lua", FOX)]);
    driver.stroke_cells(&[[2, 2]]);
    driver
}

#[test]
fn a_turn_shows_each_value_beside_its_line_and_is_stepped_both_ways() {
    let mut driver = chase();
    driver.step(4);
    driver.click("Why did it do that?");
    assert!(driver.shows("hare #1 in tick 3"));
    let rows = driver.labels("Traced line ");
    assert_eq!(rows.len(), 3, "{rows:?}");
    assert!(
        rows[0].contains("me.energy ← 6") && rows[1].contains("fox #2") && rows[2].contains("me.fear ← 4"),
        "{rows:?}"
    );
    assert!(driver.shows("Traced at line 4") && driver.labels("Line 6: ")[0].contains("me.fear ← 4"));

    driver.press(Modifiers::NONE, Key::F8);
    assert!(driver.shows("Traced at line 5") && driver.labels("#2").len() == 1, "the fox is found");
    driver.press(Modifiers::NONE, Key::F7);
    assert!(driver.shows("Traced at line 4") && driver.labels("#2").is_empty());

    driver.click("Tick after");
    driver.step(4);
    let mut untraced = Session::open(driver.path(""), &Options::new()).unwrap();
    (0..8).for_each(|_| untraced.step().unwrap());
    assert_eq!(driver.saved_run().hash(), untraced.hash());
}

#[test]
fn the_dead_are_traced_to_who_killed_them() {
    let mut driver = chase();
    driver.step(9);
    driver.click("Why did it die?");
    let rows = driver.labels("Traced line ");
    assert!(
        driver.shows("hare #1 in tick 5")
            && rows[3].contains("me:kill")
            && rows[3].ends_with("died, by fox #2"),
        "{rows:?}"
    );
}

#[test]
fn a_field_leads_to_the_tick_and_line_that_last_changed_it() {
    let mut driver = chase();
    driver.step(5);
    driver.click("Last change to fear");
    assert!(driver.shows("hare #1 in tick 3") && driver.shows("Traced at line 6"));
}

#[test]
fn playing_pauses_at_a_line_whose_condition_holds_and_at_a_test() {
    let mut driver = chase();
    driver.reveal(Pane::Pauses);
    driver.click("Pause at line 4");
    driver.enter("Condition at hare.lua, line 4", "enrgy == 8");
    driver.press(Modifiers::NONE, Key::Space);
    driver.wait_for_text("Mend or remove the breakpoint at line 4");
    assert_eq!(driver.view().tick, 0);
    driver.enter("Condition at hare.lua, line 4", "me.energy == 8");
    driver.enter("Test to pause at", "hare == 0");
    driver.press(Modifiers::NONE, Key::Space);
    driver.wait_for_text("hare #1 in tick 2");
    assert_eq!((driver.view().tick, driver.view().playing), (2, false));

    driver.press(Modifiers::NONE, Key::Space);
    driver.wait_for_text("Paused: hare == 0");
    assert_eq!((driver.view().tick, driver.view().playing), (6, false));
}
