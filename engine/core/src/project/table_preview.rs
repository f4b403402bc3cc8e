//! A look at a table's file, or at the attributes of shapes, before a scenario names it.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::base::{Limits, Result, Source, Value};
use crate::formats::dates::Order;
use crate::formats::frame::{Cells, ColumnType, Frame, ReadOptions, TypedColumn};
use crate::formats::vector::Vector;
use crate::model::Table;
use crate::world::DataTable;

pub fn preview_table(source: Source, keys: &Json, limits: &Limits) -> Result<Table> {
    let order = |written| if written == "month_first" { Order::MonthFirst } else { Order::DayFirst };
    let options = ReadOptions {
        sheet: keys["sheet"].as_str().map(str::to_owned),
        decimal: keys["decimal"].as_str().map(|mark| if mark == "comma" { ',' } else { '.' }),
        dates: keys["dates"].as_str().map(order),
        ..ReadOptions::default()
    };
    let (frame, _) = Frame::read(&Arc::new(source), &options, limits, &mut Vec::new())?;
    Ok(unnamed(frame))
}

/// A row for each feature.
pub fn attribute_table(file: &str, shapes: &Vector) -> Table {
    let column = |(field, name): (usize, &String)| {
        let values: Vec<_> = shapes.features.iter().map(|feature| feature.value(field)).collect();
        attribute_column(name, &values)
    };
    let columns = shapes.fields.iter().enumerate().map(column).collect();
    unnamed(Frame { file: file.to_owned(), rows: shapes.features.len(), columns })
}

fn attribute_column(name: &str, values: &[Option<&Value>]) -> TypedColumn {
    let are_all = |test: fn(&Value) -> bool| values.iter().flatten().all(|value| test(value));
    let kind = if are_all(|value| matches!(value, Value::Number(_))) {
        ColumnType::Number
    } else if are_all(|value| matches!(value, Value::Boolean(_))) {
        ColumnType::Boolean
    } else {
        ColumnType::Text
    };

    let mut column = TypedColumn::new(name, kind, Cells::with_capacity(values.len()));
    for value in values {
        let cell = value.and_then(|value| match kind {
            ColumnType::Text => Some(column.texts.intern(&value.to_string()).into()),
            _ => value.quantity(),
        });
        column.cells.push(cell.unwrap_or(f64::NAN));
    }
    column
}

fn unnamed(frame: Frame) -> Table {
    let file = frame.file.clone();
    Table::of(&Arc::new(DataTable::new("", &file, frame, None)))
}
