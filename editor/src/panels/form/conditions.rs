//! Controls for tests such as `wolf == 0`, and for the order of turns.

use eframe::egui::Ui;
use faunarium::model::{FieldType, Model};
use serde_json::{Value as Json, json};

use super::choices::choice_in_words;
use super::controls::{items, list, name, number};
use super::names::choices_of;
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
pub fn conditions(
    ui: &mut Ui,
    label: &str,
    value: &Json,
    names: &[(String, String)],
    model: &Model,
) -> Option<Json> {
    let further = |_: &[Json]| format!("{} > 0", names.first().map_or("tick", |(name, _)| name)).into();
    list(ui, label, value, "test", further, |ui, label, test| {
        let text = test.as_str().unwrap_or_default();
        let words: Vec<&str> = text.split_whitespace().collect();
        if let [subject, comparison @ ("==" | "~="), choice] = words[..]
            && let Some(choices) = choices_for_test(model, subject)
        {
            return choice_test(ui, label, [subject, comparison, choice], names, choices, model);
        }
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
        if let Some(test) = edits[0].as_ref().and_then(|subject| first_choice_test(model, subject.as_str()?))
        {
            return Some(test);
        }
        edits
            .iter()
            .any(Option::is_some)
            .then(|| edits.iter().zip(&words).map(written).collect::<Vec<_>>().join(" ").into())
    })
}

/// The choices of the fields of this name, if each is one word.
fn choices_for_test(model: &Model, subject: &str) -> Option<Vec<(String, String)>> {
    let fields =
        model.species.iter().flat_map(|species| &species.fields).filter(|field| field.name == subject);
    let mut all = Vec::new();
    for word in fields.flat_map(choices_of).map(|choice| choice_in_words(&choice)) {
        if !all.contains(&(word.clone(), word.clone())) {
            all.push((word.clone(), word));
        }
    }
    let is_a_word =
        |word: &str| word.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    (!all.is_empty() && all.iter().all(|(word, _)| is_a_word(word))).then_some(all)
}

fn first_choice_test(model: &Model, subject: &str) -> Option<Json> {
    Some(format!("{subject} == {}", choices_for_test(model, subject)?[0].0).into())
}

fn choice_test(
    ui: &mut Ui,
    label: &str,
    [subject, comparison, choice]: [&str; 3],
    names: &[(String, String)],
    choices: Vec<(String, String)>,
    model: &Model,
) -> Option<Json> {
    let comparisons = COMPARISONS[..2].iter().map(|&(sign, words)| (sign.to_owned(), words.to_owned()));
    let new_subject = name(ui, &format!("{label} subject"), &subject.into(), names.to_vec());
    let new_comparison = name(ui, &format!("{label} comparison"), &comparison.into(), comparisons.collect());
    let new_choice = name(ui, &format!("{label} choice"), &choice.into(), choices);
    match (new_subject, new_comparison, new_choice) {
        (Some(Json::String(subject)), ..) => {
            first_choice_test(model, &subject).or(Some(format!("{subject} > 0").into()))
        }
        (_, Some(Json::String(comparison)), _) => Some(format!("{subject} {comparison} {choice}").into()),
        (.., Some(Json::String(choice))) => Some(format!("{subject} {comparison} {choice}").into()),
        _ => None,
    }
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
