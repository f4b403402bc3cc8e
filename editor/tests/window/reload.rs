//! Files that another program saves.

use crate::rig::{Rig, SCENARIO, ant};

#[test]
fn saving_a_script_keeps_the_agents_and_changes_what_they_do() {
    let mut rig = Rig::new("");
    rig.step(2);
    rig.write("ant.lua", &ant("me:move(vec(1, 0))"));
    rig.wait_for_text("Reloaded ant.lua");
    rig.step(1);
    assert_eq!((rig.view().tick, rig.agents()), (3, vec![(1, [3.5, 2.5]), (2, [10.5, 9.5])]));
}

#[test]
fn undoing_a_broken_edit_clears_its_error() {
    let mut rig = Rig::new("");
    rig.write("ant.lua", &ant("me:wander())"));
    rig.wait_for_text("Not reloaded");
    rig.write("ant.lua", &ant(""));
    rig.wait_until("the error goes", |rig| !rig.shows("Not reloaded"));
    assert!(!rig.shows("Reloaded"), "nothing was swapped in");
}

#[test]
fn an_error_in_a_tick_pauses_until_a_fix_is_saved() {
    let mut rig = Rig::new("if me.age == 3 then error('out of crumbs') end");
    rig.click("Play");
    rig.wait_for_text("out of crumbs");
    rig.linger();
    assert_eq!((rig.view().tick, rig.view().playing), (3, false));

    rig.write("ant.lua", &ant(""));
    rig.wait_for_ticks(3);
    assert!(!rig.shows("out of crumbs"));
}

#[test]
fn a_species_added_by_a_reload_joins_the_legend_and_the_plot() {
    let mut rig = Rig::new("");
    rig.step(2);
    rig.write("beetle.lua", "return species {}");
    rig.write("scenario.yaml", &format!("{SCENARIO}  beetle: {{ count: 3 }}\n"));
    rig.wait_for_text("Line for beetle");
    assert!(rig.shows("Spawn beetle"));
    assert_eq!(rig.view().plots.metrics[0].points[0], [0.0, 2.0]);
}
