//! Reading `map`: agents and layers drawn in text.

use std::collections::HashMap;

use glam::IVec2;

use super::{Loader, placement, spec, starts};
use crate::base::{Error, Result, Site, Source, SpeciesId, file_kind};
use crate::formats::yaml::At;
use crate::schema::Draw;
use crate::space::SpaceKind;
use crate::world::{Blueprint, Paint, Placement, Single, Target};

const EMPTY: char = '.';

pub struct Drawing {
    source: Source,
    /// The name and first line of the drawing's text in the file that holds it.
    origin: Site,
    corner: IVec2,
    /// Each row's line in `source`, and its symbols with their columns there.
    rows: Vec<(usize, Vec<(usize, char)>)>,
}

impl Drawing {
    /// The columns and rows that a world needs to hold it.
    pub fn extent(&self) -> IVec2 {
        self.corner + IVec2::new(self.rows[0].1.len() as i32, self.rows.len() as i32)
    }

    fn site(&self, line: usize, column: usize) -> Site {
        Site {
            file: self.origin.file.clone(),
            line: self.origin.line + line - 1,
            ..self.source.stretch(line, column, 1)
        }
    }
}

pub fn read(spec: &spec::Map, at: &At<'_>, loader: &mut Loader<'_>) -> Result<Drawing> {
    let (source, origin) = match (&spec.rows, &spec.file) {
        (Some(rows), None) => {
            let key = at.key("rows").key_site();
            (Source { name: String::new(), text: rows.clone() }, Site { line: key.line + 1, ..key })
        }
        (None, Some(file)) => {
            let source = loader.beside(file).map_err(|error| at.key("file").locate(error))?;
            let first_word = source.text.split_whitespace().next().unwrap_or_default();
            if first_word.eq_ignore_ascii_case("ncols") {
                let error = file_kind::mismatch(file, "an ESRI ASCII grid", "a drawing in symbols");
                return Err(error.at(at.key("file").site()).note("name it as the `file` of a layer"));
            }
            let origin = source.line(1);
            (source, origin)
        }
        _ => return Err(at.error("a map has either `rows` or `file`")),
    };
    let symbols = |line: &str| {
        (1..).zip(line.chars()).filter(|(_, symbol)| !symbol.is_whitespace()).collect::<Vec<_>>()
    };
    let rows: Vec<_> =
        (1..).zip(source.text.lines().map(symbols)).filter(|(_, symbols)| !symbols.is_empty()).collect();
    let corner = if at.key("at").is_present() {
        at.key("at").point(2)?.truncate().min([1e9; 2].into()).as_ivec2()
    } else {
        IVec2::ZERO
    };
    let width = rows.first().ok_or_else(|| at.error("this map has no rows"))?.1.len();
    let drawing = Drawing { source, origin, corner, rows };
    match drawing.rows.iter().find(|(_, symbols)| symbols.len() != width) {
        Some((line, symbols)) => Err(Error::new(format!(
            "this row of the map has {} cells, and the first has {width}",
            symbols.len()
        ))
        .at(drawing.site(*line, symbols[symbols.len() - 1].0))
        .note("write `.` for an empty cell; spaces are ignored")),
        None => Ok(drawing),
    }
}

#[derive(Default)]
struct Meaning {
    agent: Option<(SpeciesId, Vec<(Target, Draw)>)>,
    layers: Vec<(usize, f64)>,
}

pub fn apply(drawing: &Drawing, scenario: &At<'_>, blueprint: &mut Blueprint) -> Result<()> {
    let at = scenario.key("map");
    let (geometry, extent) = (blueprint.geometry, drawing.extent());
    let lattice = geometry.lattice;
    if geometry.kind == SpaceKind::None {
        return Err(at
            .error("a world with no space has no place for a map")
            .note("choose another `space` under `world`"));
    }
    if extent.x > lattice.columns || extent.y > lattice.rows {
        let error = at.error(format!(
            "this map needs {} x {} cells, and the world has {} x {}",
            extent.x, extent.y, lattice.columns, lattice.rows
        ));
        return Err(error.note(if blueprint.layers.iter().any(|layer| layer.grid.is_some()) {
            "the world has the size of its layers' files, so the drawing must fit within those"
        } else {
            "to take the map's size, leave out the world's `size`"
        }));
    }
    let mut legend = HashMap::from([(EMPTY, Meaning::default())]);
    for (symbol, entry) in at.key("legend").entries()? {
        let single = symbol
            .parse::<char>()
            .map_err(|_| Error::new("a symbol of a map is one letter or sign").at(entry.key_site()))?;
        legend.insert(single, meaning(&entry, blueprint)?);
    }
    let mut singles = vec![Vec::new(); blueprint.species.len()];
    for (y, (line, symbols)) in (0..).zip(&drawing.rows) {
        for (x, (column, symbol)) in (0..).zip(symbols) {
            let meaning = legend.get(symbol).ok_or_else(|| {
                Error::new(format!("the map's `legend` has no `{symbol}`")).at(drawing.site(*line, *column))
            })?;
            let square = drawing.corner + IVec2::new(x, y);
            let paint = |&(layer, value)| Paint { layer, cell: lattice.cell(square), value };
            blueprint.paint.extend(meaning.layers.iter().map(paint));
            if let Some((species, values)) = &meaning.agent {
                singles[*species].push(Single {
                    at: Some(geometry.cell_place(square)),
                    values: values.clone(),
                    genome: Vec::new(),
                });
            }
        }
    }
    let placement = |(species, singles)| Placement {
        species,
        count: 0,
        region: None,
        density: None,
        values: Vec::new(),
        singles,
        must_fit: true,
        site: Some(at.site()),
    };
    blueprint.placements.extend(singles.into_iter().enumerate().map(placement));
    Ok(())
}

fn meaning(at: &At<'_>, blueprint: &Blueprint) -> Result<Meaning> {
    let named = if at.is_map() { at.parse::<spec::Symbol>().map(|_| at.key("species"))? } else { *at };
    let mut meaning = Meaning::default();
    if let Some(name) = named.text()? {
        let species = placement::species_named(name, blueprint).map_err(|error| named.locate(error))?;
        let values = starts::field_starts(
            &at.key("state"),
            &blueprint.species[species],
            blueprint.geometry.dimensions(),
        )?;
        meaning.agent = Some((species, values));
    } else if at.key("state").is_present() {
        return Err(at.key("state").error("`state` needs a `species` beside it"));
    }
    for (name, entry) in at.key("layers").entries()? {
        let names = blueprint.layers.iter().map(|layer| &layer.name);
        let layer = blueprint.layer_named(name).ok_or_else(|| entry.unknown("there is no layer", names))?;
        meaning.layers.push((layer, blueprint.layers[layer].bounded(entry.number()?.unwrap_or(0.0))));
    }
    Ok(meaning)
}
