//! How a file is read: which part of it, and what its ambiguous cells mean.

use eframe::egui::Ui;
use faunarium::project::{DataFile, DataKind, Preview};
use faunarium::{Error, Options};
use serde_json::{Value as Json, json};

use crate::widgets::{picker, row};

const DATE_ORDERS: [(&str, &str); 2] = [("day_first", "3 April"), ("month_first", "4 March")];
const DECIMAL_MARKS: [(&str, &str); 2] = [("point", "A point, as in 1.5"), ("comma", "A comma, as in 1,5")];

/// A file as it was read.
pub struct Reading {
    /// Its sheets or its layers.
    parts: Vec<String>,
    /// The scenario's keys that read it so.
    pub keys: Json,
    pub preview: Result<Preview, Error>,
}

fn part_key(data: &DataFile) -> (&'static str, &'static str) {
    if data.kind() == DataKind::Table { ("sheet", "Sheet") } else { ("layer", "Layer of the file") }
}

fn bands(preview: &Result<Preview, Error>) -> usize {
    preview.as_ref().ok().and_then(|preview| preview.map.as_ref()).map_or(0, |map| map.bands)
}

impl Reading {
    /// Of several parts or bands it takes the first, unless `keys` name another.
    pub fn of(data: &DataFile, mut keys: Json, options: &Options) -> Self {
        let parts = data.parts(options);
        let (key, _) = part_key(data);
        if parts.len() > 1 && keys.get(key).is_none() {
            keys[key] = parts[0].as_str().into();
        }
        let preview = data.preview(&keys, options);
        if bands(&preview) > 1 && keys.get("band").is_none() {
            keys["band"] = 1.into();
        }
        Self { parts, keys, preview }
    }

    /// Offers only the choices that this file leaves open, and writes them in `keys`.
    pub fn show_choices(&self, ui: &mut Ui, data: &DataFile, keys: &mut Json) {
        let mut choose = |key: &str, label: &str, options: Vec<(Json, String)>| {
            let mut chosen = keys.get(key).or(self.keys.get(key)).cloned().unwrap_or_default();
            if row(ui, label, None, |ui| picker(ui, label, &mut chosen, options)) {
                keys[key] = chosen;
            }
        };
        if self.parts.len() > 1 {
            let (key, label) = part_key(data);
            choose(key, label, self.parts.iter().map(|part| (json!(part), part.clone())).collect());
        }

        if let bands @ 2.. = bands(&self.preview) {
            choose("band", "Band", (1..=bands).map(|band| (json!(band), band.to_string())).collect());
        }

        for (key, label, options) in
            [("dates", "03/04/2020 is", DATE_ORDERS), ("decimal", "Decimal mark", DECIMAL_MARKS)]
        {
            let advice = format!("`{key}: ");
            let is_advised = |error: &Error| error.notes().iter().any(|note| note.contains(&advice));
            if self.keys.get(key).is_some() || self.preview.as_ref().is_err_and(is_advised) {
                choose(key, label, options.map(|(value, words)| (json!(value), words.to_owned())).into());
            }
        }
    }
}
