//! A control for a value that may be drawn anew for each agent or cell.

use eframe::egui::Ui;
use serde_json::{Value as Json, json};

use super::controls::{items, list, number, plain};
use crate::widgets::{Constraints, picker};

const FIXED: &str = "";

/// Each key, with what people read, and the words before its numbers.
const KINDS: [(&str, &str, &[&str]); 19] = [
    (FIXED, "The same for all", &[]),
    ("uniform", "Anywhere between", &["from", "to"]),
    ("integer", "A whole number between", &["from", "to"]),
    ("normal", "A bell curve", &["mean", "spread"]),
    ("chance", "1 by chance, or else 0", &["chance"]),
    ("direction", "Any direction", &["length"]),
    ("choice", "One of", &[]),
    ("exponential", "Exponential", &["mean"]),
    ("gamma", "Gamma", &["shape", "scale"]),
    ("lognormal", "Log-normal", &["mu", "sigma"]),
    ("weibull", "Weibull", &["shape", "scale"]),
    ("triangular", "Triangular", &["from", "peak", "to"]),
    ("beta", "A share: beta", &["a", "b"]),
    ("poisson", "A count: Poisson", &["mean"]),
    ("binomial", "A count: binomial", &["trials", "chance"]),
    ("geometric", "A count: geometric", &["chance"]),
    ("negative_binomial", "A count: negative binomial", &["successes", "chance"]),
    ("von_mises", "An angle: von Mises", &["mean", "kappa"]),
    ("wrapped_cauchy", "An angle: wrapped Cauchy", &["mean", "rho"]),
];

pub fn distribution(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let &(before, _, words) = KINDS.iter().find(|(kind, ..)| value.get(kind).is_some()).unwrap_or(&KINDS[0]);
    let mut kind = before;
    let options = KINDS.map(|(kind, label, _)| (kind, label.to_owned()));
    if picker(ui, &format!("How {name} is drawn"), &mut kind, options) {
        return Some(usual(kind, typical(before, value)));
    } else if kind == FIXED {
        return plain(ui, name, value);
    } else if kind == "choice" {
        return choices(ui, name, value);
    }

    let mut edited = value.clone();
    edited[kind] = parameters(ui, name, kind, words, &value[kind])?;
    Some(edited)
}

fn parameters(ui: &mut Ui, name: &str, kind: &str, words: &[&str], given: &Json) -> Option<Json> {
    if let [word] = words {
        ui.weak(*word);
        return number(ui, name, &items(given).pop().unwrap_or_default(), limits(kind, word));
    }
    ui.end_row();
    let mut all = items(given);
    // Only a scale can be left out.
    all.resize(words.len(), json!(1));
    let before = all.clone();
    for (part, word) in all.iter_mut().zip(words) {
        ui.weak(*word);
        if let Some(edited) = number(ui, &format!("{name} {word}"), part, limits(kind, word)) {
            *part = edited;
        }
    }
    (all != before).then(|| all.into())
}

fn limits(kind: &str, word: &str) -> Constraints<'static> {
    let is_signed = matches!(word, "from" | "peak" | "to" | "mu")
        || word == "mean" && !matches!(kind, "exponential" | "poisson");
    Constraints {
        min: if is_signed { f64::NEG_INFINITY } else { 0.0 },
        whole: kind == "integer" || word == "trials",
        ..Constraints::NONE
    }
}

fn choices(ui: &mut Ui, name: &str, value: &Json) -> Option<Json> {
    let weighted =
        |(index, choice): (usize, Json)| json!([choice, value["weights"].get(index).unwrap_or(&json!(1))]);
    let pairs = items(&value["choice"]).into_iter().enumerate().map(weighted).collect();
    let further = |pairs: &[Json]| pairs.last().cloned().unwrap_or(json!([0, 1]));
    let pairs = list(ui, name, &pairs, "choice", further, |ui, name, pair| {
        let choice =
            if pair[0].is_object() { distribution(ui, name, &pair[0]) } else { plain(ui, name, &pair[0]) };
        ui.weak("weight");
        let weight =
            number(ui, &format!("{name} weight"), &pair[1], Constraints { min: 0.0, ..Constraints::NONE });
        choice.map(|choice| json!([choice, pair[1]])).or(weight.map(|weight| json!([pair[0], weight])))
    })?;
    let mut edited = value.clone();
    for (part, key) in ["choice", "weights"].into_iter().enumerate() {
        edited[key] = items(&pairs).iter().map(|pair| pair[part].clone()).collect();
    }
    Some(edited)
}

/// A value of about the size that it gives.
fn typical(kind: &str, value: &Json) -> f64 {
    let given = if kind == FIXED { value } else { &value[kind] };
    let part = |index: usize| given.as_f64().or(given[index].as_f64()).unwrap_or(1.0);
    match kind {
        "uniform" | "integer" | "triangular" | "weibull" => part(1),
        "gamma" | "binomial" => part(0) * part(1),
        "negative_binomial" => part(0),
        "lognormal" => part(0).exp().round(),
        "geometric" => (1.0 / part(0)).round(),
        "beta" | "von_mises" | "wrapped_cauchy" => 1.0,
        _ => part(0),
    }
}

fn usual(kind: &str, typical: f64) -> Json {
    let written = |number: f64| faunarium::Value::Number(number).json();
    let size = if typical > 0.0 { typical } else { 1.0 };
    match kind {
        FIXED => written(typical),
        "uniform" | "choice" => json!({ kind: [0, written(size)] }),
        "integer" => json!({ kind: [0, written(size.ceil())] }),
        "normal" => json!({ kind: [written(typical), written(size / 10.0)] }),
        "chance" | "geometric" => json!({ kind: 0.5 }),
        "gamma" => json!({ kind: [2, written(size / 2.0)] }),
        "lognormal" => json!({ kind: [written((size.ln() * 100.0).round() / 100.0), 0.5] }),
        "weibull" => json!({ kind: [2, written(size)] }),
        "triangular" => json!({ kind: [0, written(size), written(2.0 * size)] }),
        "beta" => json!({ kind: [2, 2] }),
        "binomial" => json!({ kind: [written((2.0 * size).ceil()), 0.5] }),
        "negative_binomial" => json!({ kind: [written(size), 0.5] }),
        "von_mises" => json!({ kind: [0, 2] }),
        "wrapped_cauchy" => json!({ kind: [0, 0.5] }),
        _ => json!({ kind: written(size) }),
    }
}

#[cfg(test)]
mod tests {
    use super::super::schema::SchemaNode;
    use super::*;

    #[test]
    fn every_distribution_of_the_schema_is_offered_with_a_word_for_each_number() {
        let schema = SchemaNode::root().key("layers").key("grass").key("initial");
        let mut keys = schema.keys();
        keys.retain(|key| !["weights", "outside"].contains(key));
        assert_eq!(keys.len(), KINDS.len() - 1);
        for (kind, _, words) in KINDS.into_iter().filter(|(_, _, words)| !words.is_empty()) {
            assert!(keys.contains(&kind), "{kind}");
            assert_eq!(items(&usual(kind, 10.0)[kind]).len(), words.len(), "{kind}");
        }
    }
}
