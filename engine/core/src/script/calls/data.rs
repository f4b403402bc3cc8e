//! Tables and the calendar. Lua reads a table's cells in place, and comes here for texts, keys and times.

use mlua::{LightUserData, Lua, Table};

use super::index_or_none;
use super::values::return_value;
use crate::base::{Error, Result, Value};
use crate::formats::frame::{Cells, TypedColumn};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::world::{Blueprint, Calendar, DataTable, World};

/// What `lua/data.lua` receives.
pub fn describe_tables(lua: &Lua, blueprint: &Blueprint) -> mlua::Result<Table> {
    // The VM is given their addresses, so it must keep them alive.
    lua.set_app_data(blueprint.tables.clone());
    let described = blueprint.tables.iter().map(|table| describe_table(lua, table));
    lua.create_sequence_from(described.collect::<mlua::Result<Vec<_>>>()?)
}

fn describe_table(lua: &Lua, table: &DataTable) -> mlua::Result<Table> {
    // One at a time, since Rust can hold only some thousands of Lua's tables.
    let columns = lua.create_table()?;
    for column in &table.frame.columns {
        columns.push(describe_column(lua, column)?)?;
    }

    let described = lua.create_table_from([("name", table.name.as_str())])?;
    described.set("rows", table.frame.rows)?;
    described.set("columns", columns)?;
    described.set("keys", table.keys.iter().map(|key| key.column + 1).collect::<Vec<_>>())?;
    described.set("has_time", table.timeline.is_some())?;
    described.set("follows_time", table.follows_time())?;
    Ok(described)
}

fn describe_column(lua: &Lua, column: &TypedColumn) -> mlua::Result<Table> {
    let described = lua.create_table_from([("name", column.name.as_str()), ("type", column.kind.name())])?;
    let (address, is_narrow) = match &column.cells {
        Cells::Narrow(cells) => (cells.as_ptr().cast_mut().cast(), true),
        Cells::Wide(cells) => (cells.as_ptr().cast_mut().cast(), false),
    };
    described.set("address", LightUserData(address))?;
    described.set("is_narrow", is_narrow)?;
    Ok(described)
}

fn calendar(world: &World) -> Result<Calendar> {
    world.blueprint.calendar.ok_or_else(|| {
        Error::new("`world.date` needs a calendar")
            .note("give the scenario one, as in `calendar: { start: 2020-01-01, tick: 1 day }`")
    })
}

fn row_or_none(row: Option<usize>) -> f64 {
    index_or_none(row.map(|row| row as u32))
}

lua_calls!(
    /// Leaves the text of a cell that holds a text or a date.
    fn table_text(
        host: &mut Host,
        world_ref: &mut WorldRef,
        table: u32,
        column: u32,
        row: u32,
    ) -> Result<f64> {
        let table = &world_ref.read()?.blueprint.tables[table as usize];
        Ok(return_value(host, table.frame.columns[column as usize].value(row as usize)))
    }

    /// The row with a number in this column of the key, and in the earlier ones what the row `like` has.
    fn row_with_number(
        _: &mut Host,
        world_ref: &mut WorldRef,
        table: u32,
        level: u32,
        like: u32,
        key: f64,
    ) -> Result<f64> {
        let world = world_ref.read()?;
        Ok(row_or_none(world.blueprint.tables[table as usize].find(
            level as usize,
            like as usize,
            key,
            world.tick,
        )))
    }

    /// The same for a text or a date.
    fn row_with_text(
        _: &mut Host,
        world_ref: &mut WorldRef,
        table: u32,
        level: u32,
        like: u32,
        key: &[u8],
    ) -> Result<f64> {
        let world = world_ref.read()?;
        let table = &world.blueprint.tables[table as usize];
        let column = &table.frame.columns[table.keys[level as usize].column];
        let cell = str::from_utf8(key).ok().and_then(|text| column.cell_of_text(text));
        Ok(row_or_none(cell.and_then(|cell| table.find(level as usize, like as usize, cell, world.tick))))
    }

    fn present_row(_: &mut Host, world_ref: &mut WorldRef, table: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let timeline = world.blueprint.tables[table as usize].timeline.as_ref();
        Ok(row_or_none(timeline.and_then(|times| times.present_row(world.tick))))
    }

    /// One of the parts that `lua/date.lua` lists, counted from 1.
    fn date_part(_: &mut Host, world_ref: &mut WorldRef, part: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let date = calendar(world)?.moment(world.tick as i64).civil();
        let minutes = date.second_of_day / 60;
        let parts =
            [date.year, date.month, date.day, date.day_of_year, date.weekday, minutes / 60, minutes % 60];
        Ok(parts[part as usize - 1] as f64)
    }

    fn date_text(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let world = world_ref.read()?;
        // As a table's cells are, with no time of day at midnight, so that the two compare.
        let text = calendar(world)?.moment(world.tick.try_into().unwrap_or(i64::MAX)).to_string();
        Ok(return_value(host, Value::Text(text.into())))
    }
);
