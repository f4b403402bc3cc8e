//! A row for each cell of a layer.

use crate::base::{Result, words};
use crate::cells::{add_column, whole_cell};
use crate::formats::{Cell, CellType, Column};
use crate::state::State;

/// A layer as a long table: `column`, `row`, its value, and map coordinates if the world has them.
#[derive(Clone, Debug)]
pub struct LayerTable {
    layer: String,
    columns: Vec<Column>,
}

impl LayerTable {
    /// Of the layer with this name.
    pub fn new(state: State<'_>, layer: &str) -> Result<Self> {
        state.layer(layer)?;
        let mut columns = vec![Column::new("column", CellType::Whole), Column::new("row", CellType::Whole)];
        let on_the_map = state.world.blueprint.map_frame.iter().flat_map(|_| ["map_x", "map_y"]);
        for name in [layer].into_iter().chain(on_the_map) {
            add_column(&mut columns, name, CellType::Number, "world.");
        }
        Ok(Self { layer: layer.to_owned(), columns })
    }

    /// Its headings and types.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Row by row from the north-west. A cell with no data has no value.
    pub fn rows<'a>(&self, state: State<'a>) -> Result<impl ExactSizeIterator<Item = Vec<Cell>> + use<'a>> {
        let values = state.layer(&self.layer)?;
        let width = state.world.geometry().lattice.columns as usize;
        let frame = state.world.blueprint.map_frame.as_ref();

        Ok((0..values.len()).map(move |cell| {
            let (column, row) = (cell % width, cell / width);
            let value = Some(values[cell]).filter(|value| !value.is_nan());
            let center = frame.iter().flat_map(|frame| frame.cell_center(column, row));

            let mut cells = vec![whole_cell(column as u64), whole_cell(row as u64), value.map(words::number)];
            cells.extend(center.map(|part| Some(words::number(part))));
            cells
        }))
    }
}
