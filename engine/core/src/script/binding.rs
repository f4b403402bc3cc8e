//! Telling a VM about the engine, and about the model that it is to run.

use glam::IVec2;
use mlua::{LightUserData, Lua, Table};

use super::calls::{self, groups, maths, values};
use super::ffi::{Bridge, Call};
use super::host::MOST_FUEL_TO_KEEP_TABLES;
use super::scripts::{ScriptOptions, ScriptRoles};
use super::shared::{self, Cellmates, Mode};
use crate::kernel;
use crate::query::{Comparison, WATCHED_SLOTS};
use crate::schema::{Field, FieldType, Gene, Layout, Param, SHAPES, Species, Varying};
use crate::space::Tiling;
use crate::world::{Agents, Blueprint, HEADER_WORDS, MOST_NETWORKS, wide_species};

/// Bytes that a VM holds only to slow its collector: see `lua/tasks.lua`.
pub const BALLAST: usize = 2 << 20;

/// What the prelude gets from `require("engine")`: every declaration and number that it shares with Rust.
pub fn engine_module(bridge: &Bridge, options: &ScriptOptions) -> mlua::Result<Table> {
    let lua = &bridge.lua;
    let engine = lua.create_table()?;
    engine.set("shared", bridge.shared()?)?;
    engine.set("jit", options.jit)?;
    engine.set("strict", options.warnings.strict)?;

    let calls = calls::all();
    engine.set("call_members", calls.iter().map(Call::declaration).collect::<String>())?;
    engine
        .set("addresses", lua.create_sequence_from(calls.iter().map(|call| LightUserData(call.address)))?)?;
    engine.set("CELLMATES", Cellmates::HANDLE)?;
    engine.set("MOST_FUEL_TO_KEEP_TABLES", MOST_FUEL_TO_KEEP_TABLES)?;
    engine.set("WATCHED_SLOTS", WATCHED_SLOTS)?;
    engine.set("header_members", shared::c_body(&shared::header_members()))?;

    let tags = FieldType::ALL.iter().map(|&kind| (kind.name(), kind as u8));
    engine.set("tags", lua.create_table_from(tags)?)?;
    engine.set("distributions", calls::chance::describe_families(lua)?)?;
    engine.set("unary", maths::UNARY.map(|(name, _)| name))?;
    let unary =
        kernel::Unary::NAMED.map(|(name, _)| name).into_iter().chain(maths::UNARY.map(|(name, _)| name));
    engine.set("kernel_unary", lua.create_table_from(unary.zip(0..))?)?;
    let binary = kernel::Binary::NAMED.map(|(name, _)| name);
    engine.set("kernel_binary", lua.create_table_from(binary.into_iter().zip(0..))?)?;
    engine.set("samples", super::heap_layout::describe(lua)?)?;
    engine.set("BALLAST", BALLAST)?;
    engine.set("FARTHEST", crate::base::FARTHEST)?;
    engine.set("LOADING", Mode::Loading as i32)?;
    engine.set("SIMULTANEOUS", Mode::Simultaneous as i32)?;
    engine.set("READ_WRITE", Mode::ReadWrite as i32)?;
    engine.set("FIRST_LINK", groups::FIRST_LINK)?;
    engine.set("MOST_NETWORKS", MOST_NETWORKS)?;
    engine.set("WORLD", values::WORLD as i32)?;
    engine.set("RETIRED", values::RETIRED as i32)?;
    engine.set("RETURNED", values::RETURNED as i32)?;
    Ok(engine)
}

/// What `lua/model.lua` receives.
pub fn describe(lua: &Lua, blueprint: &Blueprint, roles: &ScriptRoles) -> mlua::Result<Table> {
    let model = lua.create_table()?;
    let all_species = lua.create_table()?;
    let wide = wide_species(&blueprint.species);
    for ((species, &script), is_wide) in blueprint.species.iter().zip(&roles.species).zip(wide) {
        let described = describe_species(lua, species, script)?;
        described.set("is_wide", is_wide)?;
        all_species.push(described)?;
    }
    model.set("species", all_species)?;
    model.set("world", holder(lua, &blueprint.rules.layout, &blueprint.params, roles.rules)?)?;
    let store = Agents::new(&blueprint.species);
    model.set("row_words", store.width() - HEADER_WORDS)?;
    model.set("heap_width", store.heap_width())?;

    model.set("kinds", names(lua, blueprint.catalog.kinds.keys())?)?;
    model.set("attributes", names(lua, blueprint.catalog.attributes.keys())?)?;
    model.set("layers", names(lua, blueprint.layers.iter().map(|layer| &layer.name))?)?;
    model.set(
        "layer_bounds",
        lua.create_sequence_from(blueprint.layers.iter().map(|layer| [layer.min, layer.max]))?,
    )?;
    let networks = lua.create_table()?;
    for network in &blueprint.networks {
        let described = holder(lua, &network.layout, &[], None)?;
        described.set("name", network.name.as_str())?;
        networks.push(described)?;
    }
    model.set("networks", networks)?;
    model.set("tables", calls::data::describe_tables(lua, blueprint)?)?;
    model.set("columns", blueprint.geometry.lattice.columns)?;
    let steps = blueprint.geometry.lattice.directions(IVec2::ZERO).iter().map(|step| step.to_array());
    model.set("steps", lua.create_sequence_from(steps)?)?;
    model.set("rows", blueprint.geometry.lattice.rows)?;
    model.set(
        "has_single_cells",
        blueprint.geometry.capacity == Some(1) && !blueprint.move_rules.are_in_use,
    )?;
    model.set("has_open_cells", blueprint.geometry.capacity.is_none() && !blueprint.move_rules.are_in_use)?;
    model.set("has_diagonals", blueprint.geometry.lattice.tiling == Tiling::Square8)?;
    model.set("shapes", lua.create_table_from(SHAPES.iter().map(|shape| shape.0).zip(0..))?)?;
    let comparisons = Comparison::NAMED.map(|(name, comparison)| (name, comparison.0));
    model.set("comparisons", lua.create_table_from(comparisons)?)?;

    model.set("space", blueprint.geometry.kind.name())?;
    model.set("size", blueprint.geometry.size.to_array())?;
    model.set("period", blueprint.geometry.period().to_array())?;
    model.set("time_step", blueprint.time_step)?;
    Ok(model)
}

fn describe_species(lua: &Lua, species: &Species, script: usize) -> mlua::Result<Table> {
    let table = holder(lua, &species.layout, &species.params, Some(script))?;
    table.set("name", species.name.as_str())?;
    table.set("tags", species.tags.clone())?;
    table.set("max_speed", species.body.max_speed)?;

    let Varying { shape, image, color, size } = species.look.varying;
    let varying = [("shape", shape), ("image", image), ("color", color), ("size", size)];
    table.set("varying", lua.create_table_from(varying)?)?;
    let images = species.look.images.iter().map(|image| image.name.as_str());
    table.set("images", lua.create_table_from(images.zip(SHAPES.len()..))?)?;
    Ok(table)
}

/// What a species and the world have in common: fields, parameters and a script.
fn holder(lua: &Lua, layout: &Layout, params: &[Param], script: Option<usize>) -> mlua::Result<Table> {
    let fields = layout.fields.iter().map(|field| describe_field(lua, field));
    let table = lua.create_table()?;
    table.set("fields", fields.collect::<mlua::Result<Vec<Table>>>()?)?;
    table.set("params", names(lua, params.iter().map(|param| &param.name))?)?;
    table.set("heap_width", layout.heap_values)?;
    table.set("script", script)?;
    Ok(table)
}

fn describe_field(lua: &Lua, field: &Field) -> mlua::Result<Table> {
    let table = lua.create_table_from([("name", field.name.as_str()), ("type", field.kind.name())])?;
    table.set("slot", field.slot)?;
    table.set("is_constrained", field.gene.as_ref().is_some_and(Gene::is_constrained))?;
    let is_checked = field.gene.is_some() || !field.choices.is_empty();
    table.set("has_checked_items", field.kind.is_container() && is_checked)?;
    Ok(table)
}

fn names<'a>(lua: &Lua, names: impl Iterator<Item = &'a String>) -> mlua::Result<Table> {
    lua.create_sequence_from(names.map(String::as_str))
}
