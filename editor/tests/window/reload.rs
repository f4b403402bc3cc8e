//! Files that another program saves.

use crate::driver::{Driver, SCENARIO, ant};

#[test]
fn saving_a_script_keeps_the_agents_and_changes_what_they_do() {
    let mut driver = Driver::new("");
    driver.step(2);
    driver.write("ant.lua", &ant("me:move(vec(1, 0))"));
    driver.wait_for_text("Reloaded ant.lua");
    driver.step(1);
    assert_eq!((driver.view().tick, driver.agents()), (3, vec![(1, [3.5, 2.5]), (2, [10.5, 9.5])]));
}

#[test]
fn undoing_a_broken_edit_clears_its_error() {
    let mut driver = Driver::new("");
    driver.write("ant.lua", &ant("me:wander())"));
    driver.wait_for_text("Not reloaded");
    driver.write("ant.lua", &ant(""));
    driver.wait_until("the error goes", |driver| !driver.shows("Not reloaded"));
    assert!(!driver.shows("Reloaded"), "nothing was swapped in");
}

#[test]
fn an_error_in_a_tick_pauses_until_a_fix_is_saved() {
    let mut driver = Driver::new("if me.age == 3 then error('out of crumbs') end");
    driver.click("Play");
    driver.wait_for_text("out of crumbs");
    driver.wait_a_while();
    assert_eq!((driver.view().tick, driver.view().playing), (3, false));

    driver.write("ant.lua", &ant(""));
    driver.wait_for_ticks(3);
    assert!(!driver.shows("out of crumbs"));
}

#[test]
fn a_species_added_by_a_reload_joins_the_legend_and_the_plot() {
    let mut driver = Driver::new("");
    driver.step(2);
    driver.write("beetle.lua", "return species {}");
    driver.write("scenario.yaml", &format!("{SCENARIO}  beetle: {{ count: 3 }}\n"));
    driver.wait_for_text("Line for beetle");
    assert!(driver.shows("Spawn beetle"));
    assert_eq!(driver.view().plots.metrics[0].points[0], [0.0, 2.0]);
}

#[test]
fn a_warning_shows_until_its_cause_is_mended() {
    let mut driver = Driver::new("me:chance(50)");
    assert!(!driver.shows("1 warning"));
    driver.step(2);
    driver.click("1 warning");
    assert!(driver.shows("ant.lua:3"));
    driver.write("ant.lua", &ant("me:chance(0.5)"));
    driver.wait_until("the warning goes", |driver| !driver.shows("1 warning"));
}
