//! Controls for tests such as `wolf == 0`, and for the order of turns.

use eframe::egui::Ui;
use faunarium::model::{FieldType, Model};
use serde_json::{Value as Json, json};

use super::controls::{items, list, name, number};
use crate::widgets::{Constraints, text_field};

const COMPARISONS: [(&str, &str); 6] = [
    ("==", "is"),
    ("~=", "is not"),
    ("<", "is under"),
    ("<=", "is at most"),
    (">", "is over"),
    (">=", "is at least"),
];

/// One that is more than a single comparison with a number is edited as it is written.
pub fn conditions(ui: &mut Ui, label: &str, value: &Json, names: &[(String, String)]) -> Option<Json> {
    let further = |_: &[Json]| format!("{} > 0", names.first().map_or("tick", |(name, _)| name)).into();
    list(ui, label, value, "test", further, |ui, label, test| {
        let text = test.as_str().unwrap_or_default();
        let words: Vec<&str> = text.split_whitespace().collect();
        let limit = words.get(2).and_then(|limit| limit.parse::<f64>().ok());
        let (&[subject, comparison, _], Some(limit)) = (&words[..], limit) else {
            return text_field(ui, label, text).map(Json::from);
        };
        let comparisons = COMPARISONS.map(|(sign, words)| (sign.to_owned(), words.to_owned()));
        let edits = [
            name(ui, &format!("{label} subject"), &subject.into(), names.to_vec()),
            name(ui, &format!("{label} comparison"), &comparison.into(), comparisons.into()),
            number(ui, &format!("{label} limit"), &json!(limit), Constraints::NONE),
        ];
        let written = |(edit, old): (&Option<Json>, &&str)| match edit {
            Some(Json::String(text)) => text.clone(),
            Some(number) => number.to_string(),
            None => (*old).to_owned(),
        };
        edits
            .iter()
            .any(Option::is_some)
            .then(|| edits.iter().zip(&words).map(written).collect::<Vec<_>>().join(" ").into())
    })
}

pub fn order(ui: &mut Ui, label: &str, value: &Json, model: &Model) -> Option<Json> {
    let fields = model
        .species
        .iter()
        .flat_map(|species| &species.fields)
        .filter(|field| field.kind == FieldType::Number);
    let fields: std::collections::BTreeMap<&str, &str> =
        fields.map(|field| (field.name.as_str(), field.label.as_str())).chain([("age", "age")]).collect();
    let mut options = vec![
        ("shuffled".to_owned(), "By chance".to_owned()),
        ("species".into(), "Species by species".into()),
    ];
    for (name, words) in fields {
        options.extend([
            (format!("-{name}"), format!("Highest {words} first")),
            (name.into(), format!("Lowest {words} first")),
        ]);
    }

    let edited = list(
        ui,
        label,
        value,
        "rule, for ties",
        |_| "-age".into(),
        |ui, label, key| name(ui, label, key, options.clone()),
    )?;
    // Chance leaves no ties, and a species can only come first.
    let mut keys = items(&edited);
    keys.retain(|key| key != "shuffled");
    keys.sort_by_key(|key| key != "species");
    keys.dedup();
    Some(if keys.is_empty() { "shuffled".into() } else { keys.into() })
}
