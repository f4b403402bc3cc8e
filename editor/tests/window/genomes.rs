//! Chromosomes and brains in the Genome panel.

use eframe::egui::{Key, Modifiers};
use faunarium::{Session, Value};

use crate::driver::Driver;

const SCENARIO: &str = "world: { size: [12, 12] }\nspecies:\n  ant: { agents: [{ at: [2, 2] }] }\n";
const THINKER: &str = "return species {
  extends = require('lib.brain') { inputs = { 'light' }, hidden = { 2 }, outputs = { 'turn' } },
  step = function(me) me:think { 1 } end,
}";
const DIPLOID: &str = "return species {
  genes = {
    coat = gene('pale', { choices = { 'dark', 'pale' }, chromosome = 1 }),
    size = gene(2, { chromosome = 1, position = 20, loci = 2, min = 0, max = 9 }),
  },
}";

fn with_an_ant_selected(script: &str) -> Driver {
    let mut driver = Driver::with_files(&[("scenario.yaml", SCENARIO), ("ant.lua", script)]);
    driver.stroke_cells(&[[2, 2]]);
    driver.press(Modifiers::COMMAND, Key::Num4);
    driver
}

fn list(numbers: &[f64]) -> Option<Value> {
    Some(Value::List(numbers.iter().copied().map(Value::Number).collect()))
}

#[test]
fn edit_a_weight_and_see_its_neuron_light_up() {
    let mut driver = with_an_ant_selected(THINKER);
    driver.click("Neuron hidden 2");
    driver.enter("hidden 2: light", "0.5");
    driver.step(1);
    assert!(driver.shows("is at 0.46"), "the tanh of 0.5");
    assert_eq!(
        driver.saved_run().agent(1).unwrap().value("brain"),
        list(&[0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0])
    );
}

#[test]
fn edit_one_allele_and_export_the_genotypes() {
    let mut driver = with_an_ant_selected(DIPLOID);
    driver.click("Locus size 2");
    driver.enter("allele from its father", "6");
    assert_eq!(driver.saved_run().agent(1).unwrap().number("size"), Some(3.0));

    driver.click("Export");
    driver.click_containing("Genotypes (VCF)");
    let text = String::from_utf8(driver.written("ants.vcf")).unwrap();
    assert!(text.ends_with("VALUES=2,6\tGT\t0|1\n"), "{text}");
}

#[test]
fn set_the_founders_frequency_of_an_allele() {
    let mut driver = with_an_ant_selected(DIPLOID);
    driver.click("Standard genome");
    driver.enter("frequency of dark in coat", "1");
    driver.click("Save changes");
    let session = Session::open(driver.path("scenario.yaml"), &Default::default()).unwrap();
    assert_eq!(session.agent(1).unwrap().text("coat").unwrap(), "dark");
}
