use crate::rig::{Rig, SCENARIO, ant};

fn ids(agents: &[(u64, [f32; 2])]) -> Vec<u64> {
    agents.iter().map(|&(id, _)| id).collect()
}

#[test]
fn saving_a_script_keeps_the_agents_and_changes_what_they_do() {
    let mut rig = Rig::new();
    let standing = rig.agents();
    rig.wait_for_ticks(2);
    rig.pause();
    let tick = rig.view().tick;

    rig.save("ant.lua", &ant("me:move(vec(1, 0))"));
    rig.wait_for_text("Reloaded");
    let reload = rig.view().last_reload.as_ref().unwrap();
    assert!(reload.outcome.changed[0].ends_with("ant.lua"));
    assert_eq!((rig.view().tick, rig.view().playing), (tick, false));
    assert_eq!(rig.agents(), standing);

    rig.click("Step one tick");
    rig.wait_for_ticks(1);
    let one_to_the_right = |&(id, [x, y]): &(u64, [f32; 2])| (id, [(x + 1.0) % 20.0, y]);
    let expected: Vec<_> = standing.iter().map(one_to_the_right).collect();
    assert_eq!(rig.agents(), expected);
}

#[test]
fn a_broken_script_shows_its_error_while_ticks_go_on_and_a_fix_clears_it() {
    let mut rig = Rig::new();
    let standing = rig.agents();
    rig.save("ant.lua", &ant("me:wander())"));
    rig.wait_for_text("ant.lua:3");
    rig.wait_for_ticks(3);
    assert!(rig.shows("The old code runs on") && rig.shows("me:wander())"));
    assert_eq!(rig.agents(), standing);

    rig.save("ant.lua", &ant("me:wander()"));
    rig.wait_until("the error goes", |rig| !rig.shows("ant.lua:3"));
    rig.wait_until("the ants move", |rig| rig.agents() != standing);
    assert_eq!(ids(&rig.agents()), ids(&standing));
}

#[test]
fn undoing_a_broken_edit_clears_its_error() {
    let mut rig = Rig::new();
    rig.save("ant.lua", &ant("me:wander())"));
    rig.wait_for_text("Not reloaded");
    rig.save("ant.lua", &ant(""));
    rig.wait_until("the error goes", |rig| !rig.shows("Not reloaded"));
    assert!(!rig.shows("Reloaded"), "nothing was swapped in");
}

#[test]
fn an_error_in_a_tick_pauses_until_a_fix_is_saved() {
    let fails = ant("if me.age == 3 then error('out of crumbs') end");
    let mut rig = Rig::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", &fails)]);
    rig.wait_for_text("out of crumbs");
    rig.linger();
    assert_eq!((rig.view().tick, rig.view().playing), (3, false));

    rig.save("ant.lua", &ant(""));
    rig.wait_for_ticks(3);
    assert!(!rig.shows("out of crumbs"));
}

#[test]
fn a_species_added_by_a_reload_joins_the_legend_and_the_plot() {
    let mut rig = Rig::new();
    rig.wait_for_ticks(2);
    rig.save("beetle.lua", "return species {}");
    rig.save("scenario.yaml", &format!("{SCENARIO}  beetle: {{ count: 3 }}\n"));
    rig.wait_for_text("Line for beetle");
    let [ants, beetles] = &rig.view().history.series[..] else {
        panic!("expected two series");
    };
    assert_eq!(ants.samples[0], (0, Some(12.0)));
    assert!(beetles.samples[0].0 >= 2);
    assert_eq!(rig.view().scene.species[1].name, "beetle");
}
