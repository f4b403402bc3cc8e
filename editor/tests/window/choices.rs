//! What a field's choices and records give in the plots, the inspector and the forms.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use faunarium::{Options, Session};
use faunarium_editor::Pane;

use crate::driver::Driver;

const SCENARIO: &str = "world: { size: [9, 9] }
window: { pause_at: 0 }
species:
  ant: { state: { job: nurse, age: 3 }, agents: [{ at: [1, 1] }, { at: [5, 5], job: scout }] }
";
const ANT: &str = "return species {
  look = { color = 'job' },
  state = { job = field('nurse', { choices = { 'nurse', 'scout', 'guard' } }), finds = list({ { food = 2 } }) },
  step = function(me) if me.job == 'scout' then me.job = 'guard' end end,
}";

fn ants(more: &str) -> Driver {
    Driver::with_files(&[("scenario.yaml", &format!("{SCENARIO}{more}")), ("ant.lua", ANT)])
}

fn table(driver: &mut Driver, plot: &str) -> String {
    driver.click(&format!("Save the plot of {plot}"));
    driver.click("The numbers (CSV)…");
    String::from_utf8(driver.written("plot.csv")).unwrap()
}

#[test]
fn choices_are_plotted_whether_or_not_a_metric_asks() {
    let mut driver = ants("");
    assert!(driver.shows("Colour of guard"));
    driver.step(1);
    assert_eq!(
        table(&mut driver, "ant by job"),
        "tick,ant.job.nurse,ant.job.scout,ant.job.guard\n0,1,1,0\n1,1,0,1\n"
    );
    assert_eq!(driver.view().model.metrics, ["ant"]);

    let mut driver = ants("metrics: { jobs: { count: ant, by: job } }");
    assert!(!driver.shows("Plot of ant by job"));
    assert_eq!(table(&mut driver, "jobs"), "tick,jobs.nurse,jobs.scout,jobs.guard\n0,1,1,0\n");
}

#[test]
fn the_inspector_offers_the_choices_and_edits_a_record() {
    let mut driver = ants("");
    driver.stroke_cells(&[[1, 1]]);
    driver.pick("job", "scout");
    driver.enter("finds[1].food", "7");
    let run = driver.saved_run();
    let ant = run.agent(1).unwrap();
    assert_eq!(
        (ant.text("job").unwrap(), ant.text("finds").unwrap()),
        ("scout".into(), r#"[{"food":7}]"#.into())
    );
}

#[test]
fn the_form_mixes_choices_and_offers_every_distribution() {
    let mut driver = ants("");
    driver.reveal(Pane::Scenario);
    driver.press(Modifiers::COMMAND, Key::Num2);
    for section in ["World", "ant", "Fields at the start"] {
        driver.window.get_all_by_label(section).next().unwrap().click();
        driver.settle();
    }
    driver.pick("species.ant.state.job", "A mix");
    driver.enter("species.ant.state.job weight of nurse", "0");
    driver.enter("species.ant.state.job weight of scout", "0");
    driver.pick("How species.ant.state.age is drawn", "Gamma");
    driver.enter("species.ant.state.age shape", "1000000");
    driver.click("Save changes");

    // The gamma's scale starts at half of the age that was written.
    let run = Session::open(driver.path("scenario.yaml"), &Options::new()).unwrap();
    let ant = run.agent(1).unwrap();
    assert_eq!(ant.text("job").unwrap(), "guard");
    assert!((1_490_000..1_510_000).contains(&ant.age()), "{}", driver.read("scenario.yaml"));
}
