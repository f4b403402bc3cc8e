//! Agents' fields, as the text that a click shows.

use std::collections::HashMap;

use faunarium_base::words;
use faunarium_core::Value;
use faunarium_core::model::{Model, Species};
use faunarium_core::state::State;

const MOST_FIELDS: usize = 100;
const MOST_ITEMS: usize = 8;
const MOST_LETTERS: usize = 120;

/// The name and the label of each that is kept. A frame has the place and the age already.
pub fn shown(model: &Model, species: &Species) -> Vec<(String, String)> {
    let own = species.fields.iter().take(MOST_FIELDS).map(|field| {
        let unit = field.unit.as_ref().map(|unit| format!(" ({unit})")).unwrap_or_default();
        (field.name.clone(), format!("{}{unit}", field.label))
    });
    let height = (model.space.dimensions() == 3).then_some(("z", "height"));
    let built_in = height.into_iter().chain([("generation", "generation")]);
    built_in.map(|(name, label)| (name.to_owned(), label.to_owned())).chain(own).collect()
}

/// Those of one tick: by species and by field, a line for each agent of the frame.
pub struct Fields(Vec<Vec<String>>);

impl Fields {
    pub fn capture(model: &Model, state: State<'_>, is_kept: impl Fn(u64) -> bool) -> Self {
        let of_species = |species: &Species| {
            let agents = state.agents(&species.name).into_iter().flatten();
            let kept: Vec<bool> = agents.map(|agent| is_kept(agent.id())).collect();
            let lines = |(name, _): (String, String)| {
                let values = state.column(&species.name, &name).map(|column| column.into_values());
                let values = values.into_iter().flatten().zip(&kept).filter(|(_, is_kept)| **is_kept);
                values.map(|(value, _)| text(&value) + "\n").collect()
            };
            shown(model, species).into_iter().map(lines).collect()
        };
        Self(model.species.iter().map(of_species).collect())
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().flatten().map(String::len).sum()
    }

    /// The same with an empty line wherever an agent's is as it was. `ids` are each species'.
    pub fn changes(&self, ids: &[Vec<i32>], before: Option<(&Self, &[Vec<i32>])>) -> Vec<Vec<String>> {
        let Some((before, earlier_ids)) = before else { return self.0.clone() };
        let of_species = |species: usize| {
            let rows: HashMap<i32, usize> = earlier_ids[species].iter().copied().zip(0..).collect();
            let rows: Vec<Option<usize>> = ids[species].iter().map(|id| rows.get(id).copied()).collect();
            let of_field = |(now, then): (&String, &String)| {
                let then: Vec<&str> = then.lines().collect();
                let change = |(line, row): (&str, &Option<usize>)| {
                    if row.and_then(|row| then.get(row)) == Some(&line) {
                        "\n".into()
                    } else {
                        format!("{line}\n")
                    }
                };
                now.lines().zip(&rows).map(change).collect()
            };
            self.0[species].iter().zip(&before.0[species]).map(of_field).collect()
        };
        (0..self.0.len()).map(of_species).collect()
    }
}

/// One line, which is never empty.
fn text(value: &Value) -> String {
    let listed = |items: &mut dyn ExactSizeIterator<Item = String>| match items.len() {
        0 => "empty".into(),
        count if count <= MOST_ITEMS => items.collect::<Vec<_>>().join(", "),
        count => format!("{}, … ({count} in all)", items.take(MOST_ITEMS).collect::<Vec<_>>().join(", ")),
    };
    let item =
        |item: &Value| if matches!(item, Value::Map(_)) { format!("{{{}}}", text(item)) } else { text(item) };
    match value {
        Value::Nil => "nobody".into(),
        Value::Number(number) => words::rounded(*number + 0.0),
        Value::Agent(id) => format!("#{id}"),
        Value::Text(text) if text.is_empty() => "empty".into(),
        Value::Text(text) => {
            let start: String = text.chars().take(MOST_LETTERS).collect();
            start.replace(char::is_control, " ") + if start.len() < text.len() { "…" } else { "" }
        }
        Value::Vec(parts) => {
            let parts = &parts[..if parts[2] == 0.0 { 2 } else { 3 }];
            format!("({})", listed(&mut parts.iter().map(|&part| text(&Value::Number(part)))))
        }
        Value::List(items) => listed(&mut items.iter().map(item)),
        Value::Map(entries) => {
            listed(&mut entries.iter().map(|(key, value)| format!("{}: {}", text(key), item(value))))
        }
        other => other.to_string(),
    }
}
