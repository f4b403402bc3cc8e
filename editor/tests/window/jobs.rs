//! Whole jobs, done as a user would.

use eframe::egui::{Key, Modifiers, pos2, vec2};
use egui_kittest::kittest::Queryable;
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::rig::{Rig, SCENARIO, ant};

fn headless(rig: &Rig) -> Session {
    Session::open(rig.path(""), &Options::new()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn make_a_new_species_and_spawn_it() {
    let mut rig = Rig::new("");
    rig.click("New species…");
    rig.enter("Name", "stag beetle");
    rig.stroke_cells(&[[5, 6]]);
    let run = rig.saved_run();
    let beetle = run.agent(3).unwrap();
    assert_eq!((beetle.species(), beetle.pos()), ("stag_beetle", [5.0, 6.0, 0.0]));
    rig.step(20);
    assert!(rig.saved_run().agent(3).unwrap().number("steps").unwrap() > 0.0);

    rig.click("Edit");
    rig.click_containing("Add what I placed");
    rig.click("Save changes");
    assert_eq!(headless(&rig).agent(3).unwrap().pos(), [5.0, 6.0, 0.0]);
}

#[test]
fn edit_a_genome_and_see_it_inherited() {
    let mut rig = Rig::new("if me.id <= 2 then me:reproduce() end");
    rig.stroke_cells(&[[9, 9]]);
    rig.press(Modifiers::COMMAND, Key::Num4);
    rig.enter("size", "70");
    rig.step(1);
    let run = rig.saved_run();
    let mut children: Vec<_> =
        run.agents().skip(2).map(|child| (child.pos()[0], child.number("size").unwrap())).collect();
    children.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(children, [(2.0, 2.0), (9.0, 9.0)], "70 is held to the gene's bound");
    assert!(rig.shows("Histogram of size") && rig.shows("Family tree"));

    rig.click("Clone");
    assert_eq!(rig.saved_run().agent(5).unwrap().number("size"), Some(9.0));
    rig.click("Make standard");
    rig.click("Save changes");
    assert_eq!(headless(&rig).agent(1).unwrap().number("size"), Some(9.0));
}

#[test]
fn change_a_parameter_save_and_get_a_one_line_diff() {
    for line_end in ["\n", "\r\n"] {
        let scenario = SCENARIO.replace('\n', line_end);
        let mut rig = Rig::with_files(&[
            ("scenario.yaml", &scenario),
            ("ant.lua", &ant("me.size = world.params.heat")),
        ]);
        rig.enter("params.heat", "8");
        assert_eq!(rig.read("scenario.yaml"), scenario);
        rig.press(Modifiers::COMMAND, Key::S);
        assert_eq!(rig.read("scenario.yaml"), scenario.replace("value: 3,", "value: 8,"));
        rig.step(1);
        assert_eq!(rig.saved_run().agent(1).unwrap().number("size"), Some(8.0));
    }
}

#[test]
fn break_a_script_see_the_error_fix_it_and_go_on() {
    let mut rig = Rig::new("me:move(vec(1, 0))");
    rig.reveal(Pane::Scripts);
    rig.fill("Code", &ant("me:move(vec(0, 1)))"));
    rig.press(Modifiers::COMMAND, Key::S);
    assert!(rig.shows("Error at line 3") && rig.shows("ant.lua:3"));
    rig.step(1);

    rig.fill("Code", &ant("me:move(vec(0, 1))"));
    rig.press(Modifiers::COMMAND, Key::S);
    rig.step(2);
    assert!(!rig.shows("Error at line") && rig.read("ant.lua") == ant("me:move(vec(0, 1))"));
    assert_eq!(rig.saved_run().agent(1).unwrap().pos(), [3.0, 4.0, 0.0]);
}

#[test]
fn scrub_back_and_branch() {
    let mut rig = Rig::new("me:move(vec(1, 0))");
    rig.step(10);
    let strip = rig.window.get_by_label("Timeline").rect();
    rig.stroke(&[
        strip.right_center() - vec2(9.0, 0.0),
        pos2(strip.left() + 0.4 * strip.width(), strip.center().y),
    ]);
    assert_eq!((rig.view().tick, rig.view().last_tick, rig.agents()[0].1), (4, 10, [6.5, 2.5]));

    rig.click("Erase");
    rig.stroke_cells(&[[6, 2]]);
    rig.step(2);
    let ants = &rig.view().plots.metrics[0];
    assert_eq!((ants.points.last(), ants.old_future.last()), (Some(&[6.0, 1.0]), Some(&[10.0, 2.0])));
    assert_eq!(rig.saved_run().agents().count(), 1);

    rig.click("Futures (1)");
    rig.click("Go to future 1, at tick 10");
    assert_eq!((rig.view().tick, rig.agents()[0]), (10, (1, [12.5, 2.5])));
}

#[test]
fn undo_and_redo_each_tool() {
    let mut rig = Rig::new("");
    type Check = fn(&Session) -> bool;
    let deeds: [(&str, &[[u8; 2]], Check); 4] = [
        ("Spawn", &[[4, 4], [6, 4]], |run| run.agents().count() == 5),
        ("Move", &[[2, 2], [2, 5], [3, 7]], |run| run.agent(1).unwrap().pos() == [3.0, 7.0, 0.0]),
        ("Erase", &[[9, 8], [9, 10]], |run| run.agent(2).is_none()),
        ("Paint", &[[0, 0], [3, 0]], |run| (0..20).map(|cell| run.cell_values(cell)[0]).sum::<f64>() == 16.0),
    ];
    for (tool, cells, is_done) in deeds {
        rig.step(1);
        let before = rig.saved_run().hash();
        rig.click(tool);
        rig.stroke_cells(cells);
        let after = rig.saved_run();
        assert!(is_done(&after), "{tool}");
        rig.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(rig.saved_run().hash(), before, "{tool}");
        rig.click("Redo");
        assert_eq!(rig.saved_run().hash(), after.hash(), "{tool}");
    }
}

#[test]
fn undo_the_console_a_slider_and_a_form() {
    let mut rig = Rig::new("");
    rig.enter("params.heat", "5");
    rig.reveal(Pane::Scenario);
    rig.enter("name", "Termites");
    rig.reveal(Pane::Console);
    rig.enter("Lua to run", "world.spawn('ant').id * 1111");
    assert!(rig.shows("3333") && rig.agents().len() == 3 && rig.view().model.name == "Termites");
    (0..3).for_each(|_| rig.click("Undo"));
    assert!(rig.agents().len() == 2 && rig.view().model.name == "Ants" && !rig.shows("Save changes"));
    rig.enter("Lua to run", "world.params.heat * 2222");
    assert!(rig.shows("6666"));
}

#[test]
fn editing_a_built_in_makes_the_users_own_copy() {
    let mut rig = Rig::shipped(None);
    rig.click("Open boids");
    rig.reveal(Pane::Scripts);
    rig.fill("Code", "return species { step = function(me) me:die() end }");
    rig.press(Modifiers::COMMAND, Key::S);
    rig.enter("Path", rig.path("").to_str().unwrap());
    rig.wait_until("the birds are gone", |rig| rig.view().error().is_some() || rig.agents().is_empty());
    assert!(rig.read("species/boid.lua").contains("me:die()") && rig.read("README.md").contains("## Rules"));
}

#[test]
fn export_metrics_a_picture_and_an_animation() {
    let mut rig = Rig::new("me:wander()");
    rig.step(3);
    for (item, file, start) in [
        ("Metrics (CSV)", "m.csv", &b"tick,ant,ant.size\n0,2,2\n1,2,2\n2,2,2\n3,2,2\n"[..]),
        ("Picture of", "p.png", b"\x89PNG"),
        ("Animation", "a.gif", b"GIF89a"),
    ] {
        rig.click("Export");
        rig.click_containing(item);
        rig.shows("Continue").then(|| rig.click("Continue"));
        rig.enter("Path", rig.path(file).to_str().unwrap());
        rig.wait_for_text(file);
        assert!(std::fs::read(rig.path(file)).unwrap().starts_with(start), "{file}");
    }
    assert_eq!(rig.view().tick, 3);
}

#[test]
fn a_rules_script_is_added() {
    let mut rig = Rig::new("");
    rig.reveal(Pane::Scripts);
    rig.click("Add rules");
    rig.press(Modifiers::COMMAND, Key::S);
    assert!(
        rig.read("scenario.yaml").contains("rules: rules.lua") && rig.read("rules.lua").contains("setup")
    );
    assert!(rig.view().error().is_none() && !rig.shows("Add rules"));
}
