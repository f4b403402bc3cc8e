//! Whole jobs, done as a user would.

use eframe::egui::{Key, Modifiers, pos2, vec2};
use egui_kittest::kittest::Queryable;
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::{Driver, SCENARIO, ant};

fn headless(driver: &Driver) -> Session {
    Session::open(driver.path(""), &Options::new()).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn make_a_new_species_and_spawn_it() {
    let mut driver = Driver::new("");
    driver.click("New species…");
    driver.pick("How it lives", "Wanders, and needs no food");
    driver.enter("How many", "0");
    driver.enter("Name", "stag beetle");
    driver.click("Spawn");
    driver.stroke_cells(&[[5, 6]]);
    let run = driver.saved_run();
    let beetle = run.agent(3).unwrap();
    assert_eq!((beetle.species(), beetle.pos()), ("stag_beetle", [5.0, 6.0, 0.0]));
    driver.step(20);
    assert!(driver.saved_run().agent(3).unwrap().number("steps").unwrap() > 0.0);

    driver.click("Edit");
    driver.click_containing("Add what I placed");
    driver.click("Save changes");
    assert_eq!(headless(&driver).agent(3).unwrap().pos(), [5.0, 6.0, 0.0]);
}

#[test]
fn edit_a_genome_and_see_it_inherited() {
    let mut driver = Driver::new("if me.id <= 2 then me:reproduce() end");
    driver.stroke_cells(&[[9, 9]]);
    driver.press(Modifiers::COMMAND, Key::Num4);
    driver.enter("size", "70");
    driver.step(1);
    let run = driver.saved_run();
    let mut children: Vec<_> =
        run.agents().skip(2).map(|child| (child.pos()[0], child.number("size").unwrap())).collect();
    children.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(children, [(2.0, 2.0), (9.0, 9.0)], "70 is held to the gene's bound");
    assert!(driver.shows("Histogram of size") && driver.shows("Family tree"));

    driver.click("Clone");
    assert_eq!(driver.saved_run().agent(5).unwrap().number("size"), Some(9.0));
    driver.click("Make standard");
    driver.click("Save changes");
    assert_eq!(headless(&driver).agent(1).unwrap().number("size"), Some(9.0));
}

#[test]
fn change_a_parameter_save_and_get_a_one_line_diff() {
    for line_end in ["\n", "\r\n"] {
        let scenario = SCENARIO.replace('\n', line_end);
        let mut driver = Driver::with_files(&[
            ("scenario.yaml", &scenario),
            ("ant.lua", &ant("me.size = world.params.heat")),
        ]);
        driver.enter("params.heat", "8");
        assert_eq!(driver.read("scenario.yaml"), scenario);
        driver.press(Modifiers::COMMAND, Key::S);
        assert_eq!(driver.read("scenario.yaml"), scenario.replace("value: 3,", "value: 8,"));
        driver.step(1);
        assert_eq!(driver.saved_run().agent(1).unwrap().number("size"), Some(8.0));
    }
}

#[test]
fn break_a_script_see_the_error_fix_it_and_go_on() {
    let mut driver = Driver::new("me:move(vec(1, 0))");
    driver.reveal(Pane::Scripts);
    driver.fill("Code", &ant("me:move(vec(0, 1)))"));
    driver.press(Modifiers::COMMAND, Key::S);
    assert!(driver.shows("Error at line 3") && driver.shows("ant.lua:3"));
    driver.step(1);

    driver.fill("Code", &ant("me:move(vec(0, 1))"));
    driver.press(Modifiers::COMMAND, Key::S);
    driver.step(2);
    assert!(!driver.shows("Error at line") && driver.read("ant.lua") == ant("me:move(vec(0, 1))"));
    assert_eq!(driver.saved_run().agent(1).unwrap().pos(), [3.0, 4.0, 0.0]);
}

#[test]
fn scrub_back_and_branch() {
    let mut driver = Driver::new("me:move(vec(1, 0))");
    driver.step(10);
    let strip = driver.window.get_by_label("Timeline").rect();
    driver.stroke(&[
        strip.right_center() - vec2(9.0, 0.0),
        pos2(strip.left() + 0.4 * strip.width(), strip.center().y),
    ]);
    assert_eq!((driver.view().tick, driver.view().last_tick, driver.agents()[0].1), (4, 10, [6.5, 2.5]));

    driver.click("Erase");
    driver.stroke_cells(&[[6, 2]]);
    driver.step(2);
    let ants = &driver.view().plots.metrics[0];
    assert_eq!((ants.points.last(), ants.futures[0].last()), (Some(&[6.0, 1.0]), Some(&[10.0, 2.0])));
    assert_eq!(driver.saved_run().agents().count(), 1);

    driver.click("Futures (1)");
    driver.click("Go to future 1, at tick 10");
    assert_eq!((driver.view().tick, driver.agents()[0]), (10, (1, [12.5, 2.5])));
}

#[test]
fn undo_and_redo_each_tool() {
    let mut driver = Driver::new("");
    type Check = fn(&Session) -> bool;
    let cases: [(&str, &[[u8; 2]], Check); 4] = [
        ("Spawn", &[[4, 4], [6, 4]], |run| run.agents().count() == 5),
        ("Move", &[[2, 2], [2, 5], [3, 7]], |run| run.agent(1).unwrap().pos() == [3.0, 7.0, 0.0]),
        ("Erase", &[[9, 8], [9, 10]], |run| run.agent(2).is_none()),
        ("Paint", &[[0, 0], [3, 0]], |run| {
            run.state().layer("moss").unwrap()[..20].iter().sum::<f64>() == 16.0
        }),
    ];
    for (tool, cells, is_done) in cases {
        driver.step(1);
        let before = driver.saved_run().hash();
        driver.click(tool);
        driver.stroke_cells(cells);
        let after = driver.saved_run();
        assert!(is_done(&after), "{tool}");
        driver.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(driver.saved_run().hash(), before, "{tool}");
        driver.click("Redo");
        assert_eq!(driver.saved_run().hash(), after.hash(), "{tool}");
    }
}

#[test]
fn undo_the_console_a_slider_and_a_form() {
    let mut driver = Driver::new("");
    driver.enter("params.heat", "5");
    driver.reveal(Pane::Scenario);
    driver.enter("name", "Termites");
    driver.reveal(Pane::Console);
    driver.enter("Lua to run", "world.spawn('ant').id * 1111");
    assert!(driver.shows("3333") && driver.agents().len() == 3 && driver.view().model.name == "Termites");
    (0..3).for_each(|_| driver.click("Undo"));
    assert!(
        driver.agents().len() == 2 && driver.view().model.name == "Ants" && !driver.shows("Save changes")
    );
    driver.enter("Lua to run", "world.params.heat * 2222");
    assert!(driver.shows("6666"));
}

#[test]
fn the_readmes_edit_is_tried_with_no_folder_and_then_kept() {
    let mut driver = Driver::shipped(Some("pasture"));
    driver.click("Pause");
    driver.click("Restart");
    driver.press(Modifiers::COMMAND, Key::Num3);
    let readme = include_str!("../../../README.md");
    let line = readme.split("```lua\n").nth(1).unwrap().lines().next().unwrap();
    driver.fill("Code", &driver.code().replace("me:wander()", line));
    driver.press(Modifiers::COMMAND, Key::S);
    assert!(!driver.shows("Path") && driver.view().error().is_none());

    driver.step(20);
    let agents = driver.agents();
    let (_, shepherd) = agents[agents.len() - 1];
    // Were they spread at random, about half would have another close by on the shepherd's side.
    let apart = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let queues = |&&(_, at): &&(u64, [f32; 2])| {
        agents
            .iter()
            .any(|&(_, other)| apart(at, other) < 2.5 && apart(other, shepherd) < apart(at, shepherd))
    };
    assert!(
        agents.iter().filter(queues).count() * 10 >= agents.len() * 8,
        "the flock presses round the shepherd"
    );

    driver.click("Keep a copy");
    driver.enter("Path", driver.path("").to_str().unwrap());
    driver.wait_until("it is written", |driver| {
        driver.path("sheep.lua").exists() && !driver.shows("Keep a copy")
    });
    assert!(driver.read("sheep.lua").contains(line) && driver.read("README.md").contains("## Rules"));
}

#[test]
fn a_model_opens_in_watch_whatever_came_before() {
    let mut driver = Driver::shipped(Some("ecologia"));
    driver.press(Modifiers::COMMAND, Key::Num4);
    assert!(driver.shows("Standard genome"));
    driver.click("Gallery");
    driver.click("Open boids");
    assert!(!driver.shows("Standard genome") && driver.shows("Kind of plot"));
}

#[test]
fn a_save_that_does_not_reload_is_not_called_a_success() {
    let mut driver = Driver::new("");
    driver.reveal(Pane::Scripts);
    driver.fill("Code", &ant("me:wander())"));
    driver.press(Modifiers::COMMAND, Key::S);
    assert!(driver.shows("Not reloaded: ") && !driver.shows("Saved ant.lua"));
    driver.fill("Code", &ant("me:wander()"));
    driver.press(Modifiers::COMMAND, Key::S);
    assert!(driver.shows("Saved ant.lua"));
}

#[test]
fn export_metrics_a_picture_and_an_animation() {
    let mut driver = Driver::new("me:wander()");
    driver.step(3);
    for (item, file, start) in [
        ("Metrics…", "m.csv", &b"tick,ant,ant.size\n0,2,2\n1,2,2\n2,2,2\n3,2,2\n"[..]),
        ("Picture of", "p.png", b"\x89PNG"),
        ("Animation", "a.gif", b"GIF89a"),
    ] {
        driver.click("Export");
        driver.click_containing(item);
        if driver.shows("Continue") {
            driver.click("Continue");
        }
        driver.enter("Path", driver.path(file).to_str().unwrap());
        driver.wait_for_text(file);
        assert!(std::fs::read(driver.path(file)).unwrap().starts_with(start), "{file}");
    }
    assert_eq!(driver.view().tick, 3);
}

#[test]
fn a_rules_script_is_added() {
    let mut driver = Driver::new("");
    driver.reveal(Pane::Scripts);
    driver.click("Add rules");
    driver.press(Modifiers::COMMAND, Key::S);
    assert!(
        driver.read("scenario.yaml").contains("rules: rules.lua")
            && driver.read("rules.lua").contains("setup")
    );
    assert!(driver.view().error().is_none() && !driver.shows("Add rules"));
}

#[test]
fn a_profile_shows_beside_the_code_and_leaves_the_run_where_it_was() {
    let mut driver = Driver::new("for n = 1, 2000 do me.size = me:nearby():count() end");
    driver.step(2);
    driver.reveal(Pane::Profile);
    driver.click("Measure");
    driver.reveal(Pane::Scripts);
    driver.wait_for_text("Line 3: ");
    assert_eq!((driver.view().tick, driver.view().last_tick), (2, 2));
    driver.fill("Code", &crate::driver::ant("me:wander()"));
    assert!(!driver.shows("Line 3: "));
}
