//! Writing code.

use eframe::egui::{Event, Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use faunarium_editor::Pane;

use crate::driver::{Driver, SCENARIO, ant};

/// With the cursor at the end of this step's line.
fn typing(step: &str) -> Driver {
    let mut driver = Driver::new("");
    driver.reveal(Pane::Scripts);
    driver.fill("Code", &ant(step));
    driver.press(Modifiers::COMMAND | Modifiers::CTRL, Key::Home);
    for key in [Key::ArrowDown, Key::ArrowDown, Key::End] {
        driver.press(Modifiers::NONE, key);
    }
    driver
}

fn step_of(driver: &Driver) -> String {
    driver.code().lines().nth(2).unwrap().trim().to_owned()
}

#[test]
fn fields_parameters_layers_and_species_are_completed() {
    let mut driver = typing("local all = {");
    for begun in [" me.si", ", world.params.h", ", me:sense(\"m", "\"), world.count(\"an", "\"), me:wan"] {
        driver.type_text(begun);
        driver.press(Modifiers::NONE, Key::Tab);
    }
    let expected =
        "local all = { me.size, world.params.heat, me:sense(\"moss\"), world.count(\"ant\"), me:wander(";
    assert_eq!(step_of(&driver), expected);
}

#[test]
fn the_arrows_choose_a_completion_and_a_call_shows_its_arguments() {
    let mut driver = typing("");
    driver.type_text("me:move_t");
    driver.press(Modifiers::NONE, Key::ArrowDown);
    driver.press(Modifiers::NONE, Key::Tab);
    assert_eq!(step_of(&driver), "me:move_towards(");
    driver.type_text("me, ");
    assert!(driver.shows("distance?: number"));
    driver.type_text("2)");
    assert!(!driver.shows("distance?: number"));
}

#[test]
fn a_mistake_is_marked_before_it_is_saved_and_the_run_is_untouched() {
    let mut driver = typing("me.size = 1");
    driver.type_text(" + me.sise");
    driver.wait_for_text("Line 3: ");
    assert!(driver.labels("Line 3: ")[0].contains("`size`"), "it suggests the name");
    assert!(driver.view().error().is_none() && driver.read("ant.lua") == ant(""));
    driver.fill("Code", &ant("me.size = 1"));
    driver.wait_until("the mark goes", |driver| !driver.shows("ant.lua, line 3"));
}

#[test]
fn a_name_under_the_pointer_is_explained() {
    let mut driver = typing("me:reproduce()");
    let line = driver.window.get_by_label("Pause at line 3").rect();
    driver.window.event(Event::PointerMoved(line.right_center() + vec2(90.0, 0.0)));
    driver.wait_until("it shows beside the Reference panel's", |driver| {
        driver.labels("Has a child").len() == 2
    });
}

#[test]
fn lines_are_commented_out_and_indented() {
    let mut driver = typing("me:wander()");
    driver.press(Modifiers::COMMAND, Key::Slash);
    assert_eq!(driver.code(), ant("-- me:wander()"));
    driver.press(Modifiers::COMMAND, Key::Slash);
    driver.press(Modifiers::SHIFT, Key::Home);
    driver.press(Modifiers::NONE, Key::Tab);
    assert_eq!(driver.code(), ant("  me:wander()"));
    driver.press(Modifiers::SHIFT, Key::Tab);
    assert_eq!(driver.code(), ant("me:wander()"));
}

#[test]
fn a_name_leads_to_its_definition_in_any_file_or_to_the_reference() {
    let mut driver = typing("local x = world.params.heat");
    driver.press(Modifiers::NONE, Key::F12);
    driver.type_text("#");
    assert_eq!(driver.code(), SCENARIO.replace("  heat:", "#  heat:"));

    let mut driver = typing("local x = me:wander");
    driver.press(Modifiers::NONE, Key::F12);
    assert!(driver.shows("me:wander()") && !driver.shows("me:reproduce("));
}

#[test]
fn a_name_is_replaced_across_the_model_in_one_edit() {
    let mut driver = Driver::new("me.size = world.params.heat -- not heather");
    driver.reveal(Pane::Scripts);
    driver.press(Modifiers::COMMAND, Key::F);
    driver.type_text("heat");
    assert!(driver.shows("of 3 in 2 files"));
    driver.click("Whole words");
    driver.fill("Replace it with", "warmth");
    driver.click("Replace all");
    driver.click("Undo");
    assert!(!driver.shows("Save changes"));
    driver.click("Redo");
    driver.press(Modifiers::COMMAND, Key::S);
    assert_eq!(driver.read("ant.lua"), ant("me.size = world.params.warmth -- not heather"));
    assert_eq!(driver.read("scenario.yaml"), SCENARIO.replace("heat", "warmth"));
    assert!(driver.view().error().is_none());
}

#[test]
fn the_console_keeps_its_variables_and_its_history() {
    let mut driver = Driver::new("");
    driver.reveal(Pane::Console);
    driver.enter("Lua to run", "ants = world.count('ant') * 1000");
    driver.enter("Lua to run", "ants + 345");
    assert!(driver.shows("2345"));

    let model = driver.path("");
    let mut driver = driver.reopen(model);
    driver.reveal(Pane::Console);
    driver.fill("Lua to run", "");
    for key in [Key::ArrowUp, Key::ArrowUp, Key::Enter] {
        driver.press(Modifiers::NONE, key);
    }
    assert!(driver.shows("> ants = world.count"));
}
