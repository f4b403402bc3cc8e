//! What a file is to become, and the controls that choose it.

use eframe::egui::{TextEdit, Ui};
use faunarium::model::{ColumnType, Model, SpaceKind, Table};
use faunarium::project::{DataKind, MapPreview, Preview};

use crate::widgets::{labelled, picker, row};

const METHODS: [(&str, &str); 5] = [
    ("bilinear", "Resample: blend, for heights and the like"),
    ("nearest", "Resample: the nearest value, for classes"),
    ("average", "Resample: the mean of what a cell covers"),
    ("mode", "Resample: the commonest class in a cell"),
    ("sum", "Resample: share out counts"),
];
/// Maps line up if their cells are within this share of a cell of each other.
const TOLERANCE: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Table,
    Layer,
    Region,
    NewSpecies,
    /// The founders of a species that the model has.
    Species(String),
}

/// How a raster comes to lie on the world's cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    AsItIs,
    /// The world takes the raster's size.
    Resize,
    Resample(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choices {
    /// As it is typed. It may be empty.
    pub name: String,
    pub role: Role,
    /// Columns, by their places.
    pub key: Option<usize>,
    pub time: Option<usize>,
    pub attribute: Option<usize>,
    pub fit: Fit,
    /// For a map that names no system. It may be empty.
    pub system: String,
}

impl Choices {
    pub fn usual(kind: DataKind, preview: &Preview, model: &Model) -> Self {
        let columns = preview.table.as_ref().map_or(&[][..], |table| &table.columns);
        let is_time = |(name, kind): &(String, ColumnType)| *kind == ColumnType::Date || name == "tick";
        let fit = match &preview.map {
            Some(map) if !is_on_grid(map, model) && may_resize(model) && map.corners.is_some() => Fit::Resize,
            Some(map) if !is_on_grid(map, model) => Fit::Resample(METHODS[usize::from(map.has_classes)].0),
            _ => Fit::AsItIs,
        };
        Self {
            name: String::new(),
            role: if kind == DataKind::Table { Role::Table } else { Role::Layer },
            key: None,
            time: columns.iter().position(is_time),
            attribute: None,
            fit,
            system: String::new(),
        }
    }

    /// `usual_name` stands in for one that is not typed.
    pub fn show(&mut self, ui: &mut Ui, kind: DataKind, preview: &Preview, model: &Model, usual_name: &str) {
        if kind != DataKind::Raster {
            row(ui, "Add it as", None, |ui| picker(ui, "Add it as", &mut self.role, roles(kind, model)));
        }
        if !matches!(self.role, Role::Species(_)) {
            let field = TextEdit::singleline(&mut self.name).hint_text(usual_name).desired_width(220.0);
            row(ui, "Name", None, |ui| labelled(ui.add(field), "Name"));
        }
        match (&self.role, &preview.table, &preview.map) {
            (Role::Table, Some(table), _) => {
                choose_column(ui, "Find a row by", &mut self.key, "Its number alone", table);
                choose_column(ui, "Its time is in", &mut self.time, "No column", table);
            }
            (Role::Layer, Some(table), _) => {
                choose_column(
                    ui,
                    "Cells take",
                    &mut self.attribute,
                    "1 inside a shape, and 0 outside",
                    table,
                );
            }
            (Role::Layer, None, Some(map)) if !is_on_grid(map, model) => self.choose_fit(ui, model),
            _ => {}
        }
        if preview.map.as_ref().is_some_and(|map| map.corners.is_some() && map.system.is_none()) {
            let field =
                TextEdit::singleline(&mut self.system).hint_text("such as EPSG:32633").desired_width(220.0);
            row(ui, "Its system", None, |ui| labelled(ui.add(field), "Its system"));
        }
    }

    fn choose_fit(&mut self, ui: &mut Ui, model: &Model) {
        let resize = may_resize(model).then(|| (Fit::Resize, "Give the world this map's size".to_owned()));
        let methods = METHODS.map(|(method, words)| (Fit::Resample(method), words.to_owned()));
        let label = "It is on another grid";
        row(ui, label, None, |ui| picker(ui, label, &mut self.fit, resize.into_iter().chain(methods)));
    }
}

fn roles(kind: DataKind, model: &Model) -> Vec<(Role, String)> {
    let mut roles = match kind {
        DataKind::Table => vec![(Role::Table, "A table for scripts to read".to_owned())],
        _ => vec![(Role::Layer, "A layer".to_owned()), (Role::Region, "A region".to_owned())],
    };
    let each = if kind == DataKind::Table { "row" } else { "feature" };
    roles.push((Role::NewSpecies, format!("A new species, one for each {each}")));
    roles.extend(model.species.iter().map(|species| {
        (Role::Species(species.name.clone()), format!("More {}, one for each {each}", species.label))
    }));
    roles
}

fn choose_column(ui: &mut Ui, label: &str, chosen: &mut Option<usize>, none: &str, table: &Table) {
    let columns = table.columns.iter().enumerate().map(|(place, (name, _))| (Some(place), name.clone()));
    row(ui, label, None, |ui| {
        picker(ui, label, chosen, [(None, none.to_owned())].into_iter().chain(columns))
    });
}

/// Other maps would no longer fit.
fn may_resize(model: &Model) -> bool {
    model.map_frame.is_none() && model.layers.iter().all(|layer| !layer.has_file)
}

/// Whether a map needs no resampling. Shapes never do, and a world with no space takes its first raster's cells.
fn is_on_grid(map: &MapPreview, model: &Model) -> bool {
    let space = &model.space;
    let Some(cells) = map.cells.filter(|_| space.kind != SpaceKind::None) else { return true };
    if cells != [space.columns, space.rows] {
        return false;
    }
    let Some(([[west, south], [east, north]], frame)) = map.corners.zip(model.map_frame.as_ref()) else {
        return true;
    };

    let size = [(east - west) / cells[0] as f64, (north - south) / cells[1] as f64];
    let is_centred_at = |cell: usize, centre: [f64; 2]| {
        let own = frame.to_map(space.place_of(cell));
        (0..2).all(|axis| (own[axis] - centre[axis]).abs() <= TOLERANCE * size[axis])
    };
    map.system.clone().zip(frame.system()).is_none_or(|(theirs, ours)| theirs == ours)
        && is_centred_at(0, [west + size[0] / 2.0, north - size[1] / 2.0])
        && is_centred_at(cells[0] * cells[1] - 1, [east - size[0] / 2.0, south + size[1] / 2.0])
}
