//! What the founders' alleles of a diploid gene are drawn from.

use eframe::egui::Ui;
use faunarium::Value;
use faunarium::model::Field;
use serde_json::{Value as Json, json};

use super::distribution::distribution;
use crate::widgets::{Constraints, row, value_editor};

/// `written` is what the scenario says of the gene, if anything. Gives what it should say instead.
pub fn show_founders_alleles(
    ui: &mut Ui,
    gene: &Field,
    choices: &[Value],
    written: &Json,
    is_caught_up: bool,
) -> Option<Json> {
    let default = gene.default.as_ref().map(Value::json).unwrap_or_default();
    let start = if written.is_null() { &default } else { written };
    ui.label(&gene.label);
    if choices.is_empty() {
        return ui.horizontal_wrapped(|ui| distribution(ui, &format!("standard {}", gene.name), start)).inner;
    }

    let choices: Vec<Json> = choices.iter().map(Value::json).collect();
    let shares = frequencies(start, &choices);
    let mut edited = None;
    ui.indent(&gene.name, |ui| {
        for (index, choice) in choices.iter().enumerate() {
            let allele = choice.as_str().map_or(choice.to_string(), str::to_owned);
            let name = format!("frequency of {allele} in {}", gene.name);
            let constraints = Constraints { min: 0.0, max: 1.0, ..Constraints::NONE };
            let editor = |ui: &mut Ui| {
                value_editor(ui, &name, &Value::Number(shares[index]), constraints, is_caught_up)
            };
            if let Some(share) =
                row(ui, &allele, Some("its frequency"), editor).and_then(|share| share.as_f64())
            {
                edited = Some(json!({ "choice": choices, "weights": with_share(&shares, index, share) }));
            }
        }
    });
    edited
}

/// How often each choice comes out of a value, a list of alleles, or a distribution of those.
fn frequencies(start: &Json, choices: &[Json]) -> Vec<f64> {
    choices.iter().map(|choice| frequency(start, choice)).collect()
}

fn frequency(start: &Json, allele: &Json) -> f64 {
    if let Some(chance) = start["chance"].as_f64() {
        let is = |number: f64, truth: bool| f64::from(allele.as_f64() == Some(number) || *allele == truth);
        return chance * is(1.0, true) + (1.0 - chance) * is(0.0, false);
    }
    let Some(options) = start.as_array().or(start["choice"].as_array()) else {
        return f64::from(
            start == allele || start.as_f64().is_some_and(|number| allele.as_f64() == Some(number)),
        );
    };
    let weight = |index: usize| start["weights"][index].as_f64().unwrap_or(1.0);
    let held: f64 =
        options.iter().enumerate().map(|(index, option)| weight(index) * frequency(option, allele)).sum();
    held / (0..options.len()).map(weight).sum::<f64>().max(f64::MIN_POSITIVE)
}

/// The others make up the rest, in the proportions that they had.
fn with_share(shares: &[f64], changed: usize, share: f64) -> Vec<Json> {
    let others = shares.iter().sum::<f64>() - shares[changed];
    let part = |old: f64| if others > 0.0 { old / others } else { 1.0 / (shares.len() - 1) as f64 };
    let new = |(index, &old): (usize, &f64)| if index == changed { share } else { (1.0 - share) * part(old) };
    shares
        .iter()
        .enumerate()
        .map(new)
        .map(|share| Value::Number((share * 1e6).round() / 1e6).json())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frequencies_are_read_from_any_start_and_still_add_up_after_an_edit() {
        let choices = [json!("a"), json!("b"), json!("c")];
        assert_eq!(frequencies(&json!("b"), &choices), [0.0, 1.0, 0.0]);
        let genotypes = json!({ "choice": [["a", "b"], "c"], "weights": [1, 3] });
        assert_eq!(frequencies(&genotypes, &choices), [0.125, 0.125, 0.75]);
        assert_eq!(frequencies(&json!({ "chance": 0.25 }), &[json!(0), json!(1)]), [0.75, 0.25]);

        assert_eq!(json!(with_share(&[0.1, 0.3, 0.6], 2, 0.2)), json!([0.2, 0.6, 0.2]));
        assert_eq!(json!(with_share(&[1.0, 0.0, 0.0], 0, 0.5)), json!([0.5, 0.25, 0.25]));
    }
}
