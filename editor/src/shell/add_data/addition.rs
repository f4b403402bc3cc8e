//! What the choices come to in the scenario.

use std::collections::BTreeSet;

use faunarium::model::{ColumnType, SpaceKind, Table};
use faunarium::project::{DataFile, DataKind, Preview};
use serde_json::{Value as Json, json};

use super::choices::{Choices, Fit, Role};
use crate::context::{Addition, Edits};
use crate::shell::new_part::{Subject, check_name, free_name};
use crate::theme;
use crate::widgets::is_name_letter;

/// An attribute with more texts than this names things, and not classes of them.
const MOST_CLASSES: usize = 64;
/// The cells along the longer side of a world that gets its size from shapes.
const USUAL_SIDE: f64 = 100.0;
/// What every agent has already, or a file places it by.
const NOT_FIELDS: [&str; 11] =
    ["id", "species", "age", "generation", "alive", "pos", "vel", "x", "y", "z", "at"];

fn is_taken(name: &str, role: &Role, subject: &Subject<'_>) -> bool {
    match role {
        Role::Table => subject.tree["tables"].get(name).is_some(),
        Role::Region => subject.tree["regions"].get(name).is_some(),
        Role::Species(_) => false,
        Role::Layer | Role::NewSpecies => subject.uses(name),
    }
}

/// The file's own name, as far as a script could write it.
pub fn usual_name(data: &DataFile, role: &Role, subject: &Subject<'_>) -> String {
    let stem = data.path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let words: Vec<&str> =
        stem.split(|letter| !is_name_letter(letter)).filter(|word| !word.is_empty()).collect();
    let name = words.join("_");
    let name = if name.is_empty() || check_name(&name).is_err() { format!("data_{name}") } else { name };
    free_name(name.trim_end_matches('_'), |name| is_taken(name, role, subject))
}

/// `keys` say how the file is read. The error is an objection to the choices.
pub fn addition(
    data: &DataFile,
    keys: &Json,
    preview: &Preview,
    choices: &Choices,
    subject: &Subject<'_>,
) -> Result<Addition, String> {
    let name = name(data, choices, subject)?;
    let mut keys = keys.clone();
    if !choices.system.trim().is_empty() {
        keys["crs"] = choices.system.trim().into();
    }
    let mut others = world_size(data.kind(), preview, choices.fit, subject);
    let mut script = None;

    let section = match (&choices.role, &preview.table) {
        (Role::Table, Some(table)) => {
            for (key, column) in [("key", choices.key), ("time", choices.time)] {
                column.into_iter().for_each(|column| keys[key] = table.columns[column].0.as_str().into());
            }
            others.extend(calendar(table, choices.time, subject));
            "tables"
        }
        (Role::Region, _) => "regions",
        (Role::NewSpecies, Some(table)) => {
            script = (!has_script(&name, subject)).then(|| species_script(&name, table, subject));
            "species"
        }
        (Role::Species(_), _) => "species",
        (_, table) => {
            if let Fit::Resample(method) = choices.fit {
                keys["resample"] = method.into();
            }
            if let Some((table, attribute)) = table.as_ref().zip(choices.attribute) {
                burn_attribute(&mut keys, table, attribute)?;
            }
            "layers"
        }
    };
    if section == "species" && data.kind() == DataKind::Table {
        // A species reads its file as the entry of `tables` with the same file does.
        let reading = std::mem::replace(&mut keys, json!({}));
        if reading != json!({}) {
            let table = free_name(&name, |name| is_taken(name, &Role::Table, subject));
            let entries = vec![(["tables".to_owned(), table], reading), ([section.to_owned(), name], keys)];
            return Ok(Addition { data: data.clone(), entries, others, script });
        }
    }
    Ok(Addition { data: data.clone(), entries: vec![([section.to_owned(), name], keys)], others, script })
}

fn name(data: &DataFile, choices: &Choices, subject: &Subject<'_>) -> Result<String, String> {
    let typed = choices.name.trim().replace(' ', "_");
    match &choices.role {
        Role::Species(name) => match subject.tree["species"][name]["file"].as_str() {
            Some(file) => Err(format!("That species starts from `{file}` already.")),
            None => Ok(name.clone()),
        },
        role if typed.is_empty() => Ok(usual_name(data, role, subject)),
        role if is_taken(&typed, role, subject) => Err("The scenario uses that name already.".into()),
        _ => check_name(&typed).map(|()| typed),
    }
}

fn edit(path: &[&str], value: Option<Json>) -> (Vec<String>, Option<Json>) {
    (path.iter().map(|&key| key.to_owned()).collect(), value)
}

/// A map needs a space. A raster can give it a size, and shapes its proportions.
fn world_size(kind: DataKind, preview: &Preview, fit: Fit, subject: &Subject<'_>) -> Edits {
    let world = &subject.tree["world"];
    let Some(map) = &preview.map else { return Edits::new() };
    let mut edits = Edits::new();
    if world["space"] == "none" {
        edits.push(edit(&["world", "space"], Some("grid".into())));
    }
    if fit == Fit::Resize && world.get("size").is_some() {
        edits.push(edit(&["world", "size"], None));
    }
    if kind == DataKind::Shapes && subject.model.space.kind == SpaceKind::None {
        let [low, high] = map.corners.unwrap_or_default();
        let lengths = [0, 1].map(|axis| (high[axis] - low[axis]).max(1e-9));
        let size = lengths.map(|length| (USUAL_SIDE * length / lengths[0].max(lengths[1])).ceil() as u64);
        edits.push(edit(&["world", "size"], Some(json!(size))));
    }
    edits
}

/// Dates need a calendar. It starts with the table, whichever way that runs.
fn calendar(
    table: &Table,
    time: Option<usize>,
    subject: &Subject<'_>,
) -> Option<(Vec<String>, Option<Json>)> {
    let column = time.filter(|&column| table.columns[column].1 == ColumnType::Date)?;
    let ends = [0, table.rows.checked_sub(1)?].map(|row| table.cell(row, column));
    let start = ends.into_iter().filter(|date| !date.is_empty()).min()?;
    let tick = if start.contains(':') { "1 hour" } else { "1 day" };
    let is_needed = subject.tree.get("calendar").is_none();
    is_needed.then(|| edit(&["calendar"], Some(json!({ "start": start, "tick": tick }))))
}

/// Texts are numbered from 1, in the order of the alphabet.
fn burn_attribute(keys: &mut Json, table: &Table, attribute: usize) -> Result<(), String> {
    let (name, kind) = &table.columns[attribute];
    keys["field"] = name.as_str().into();
    if *kind != ColumnType::Text {
        return Ok(());
    }
    let classes: BTreeSet<String> = (0..table.rows).map(|row| table.cell(row, attribute)).collect();
    let classes = || classes.iter().filter(|class| !class.is_empty());
    if classes().all(|class| class.trim().parse::<f64>().is_ok()) {
        return Ok(());
    } else if classes().count() > MOST_CLASSES {
        return Err(format!(
            "`{name}` has more than {MOST_CLASSES} different texts, and a layer holds numbers."
        ));
    }
    keys["legend"] = classes().cloned().zip(1..).collect();
    Ok(())
}

/// One that the user has written is used, and not replaced.
fn has_script(species: &str, subject: &Subject<'_>) -> bool {
    let folders = subject.documents.model_folder().map(|folder| [folder.to_owned(), folder.join("species")]);
    folders.iter().flatten().any(|folder| folder.join(format!("{species}.lua")).exists())
}

/// It has a field for each column that can be one, and does nothing yet.
fn species_script(name: &str, table: &Table, subject: &Subject<'_>) -> String {
    let can_be_field = |name: &str| {
        let is_reserved = name.starts_with('_') || NOT_FIELDS.contains(&name.to_lowercase().as_str());
        !name.is_empty() && !is_reserved && check_name(name).is_ok()
    };
    let field = |(name, kind): &(String, ColumnType)| match kind {
        ColumnType::Number => format!("    {name} = 0,\n"),
        ColumnType::Boolean => format!("    {name} = false,\n"),
        _ => format!("    {name} = \"\",\n"),
    };
    let fields: String = table.columns.iter().filter(|(name, _)| can_be_field(name)).map(field).collect();

    let taken = subject.model.species.iter().map(|species| species.look.color);
    let colors = theme::distinct_colors(&taken.chain([Some(theme::nth_color(1))]).collect::<Vec<_>>());
    let color = theme::hex(&colors[colors.len() - 1]);
    let step = if subject.model.space.kind == SpaceKind::None { "" } else { " me:wander()" };
    format!(
        "-- {name} starts from a file, whose columns set the fields of the same names.
-- Change anything, and save: the world runs on with the new rules.
return species {{
  look = {{ shape = \"circle\", color = \"{color}\" }},
  state = {{
{fields}  }},

  step = function(me){step} end,
}}
"
    )
}
