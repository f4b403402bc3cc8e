//! Telling a VM about the model that it is to run. `lua/model.lua` receives this.

use mlua::{Lua, Table};

use super::scripts::ScriptRoles;
use crate::query::Comparison;
use crate::schema::{Gene, Layout, Param, SHAPES, Varying};
use crate::world::{Agents, Blueprint, HEADER_WORDS};

pub fn describe(lua: &Lua, blueprint: &Blueprint, roles: &ScriptRoles) -> mlua::Result<Table> {
    let model = lua.create_table()?;
    let species = blueprint.species.iter().zip(&roles.species).map(|(species, script)| {
        let table = holder(lua, &species.layout, &species.params, Some(*script))?;
        table.set("name", species.name.as_str())?;
        table.set("tags", species.tags.clone())?;
        table.set("max_speed", species.body.max_speed)?;
        let Varying { shape, image, color, size } = species.look.varying;
        table.set(
            "varying",
            lua.create_table_from([("shape", shape), ("image", image), ("color", color), ("size", size)])?,
        )?;
        let images = species.look.images.iter().map(|image| image.name.as_str());
        table.set("images", lua.create_table_from(images.zip(SHAPES.len()..))?)?;
        Ok(table)
    });
    model.set("shapes", lua.create_table_from(SHAPES.iter().map(|shape| shape.0).zip(0..))?)?;
    model.set("space", blueprint.geometry.kind.name())?;
    model.set("species", species.collect::<mlua::Result<Vec<Table>>>()?)?;
    model.set("world", holder(lua, &blueprint.rules.layout, &blueprint.params, roles.rules)?)?;
    model.set("kinds", lua.create_sequence_from(blueprint.catalog.kinds.keys().map(String::as_str))?)?;
    model.set(
        "attributes",
        lua.create_sequence_from(blueprint.catalog.attributes.keys().map(String::as_str))?,
    )?;
    model
        .set("layers", lua.create_sequence_from(blueprint.layers.iter().map(|layer| layer.name.as_str()))?)?;
    model.set(
        "comparisons",
        lua.create_table_from(Comparison::NAMED.map(|(name, comparison)| (name, comparison.0)))?,
    )?;
    model.set("row_words", Agents::new(&blueprint.species).width() - HEADER_WORDS)?;
    model.set("size", blueprint.geometry.size.to_array())?;
    model.set("period", blueprint.geometry.period().to_array())?;
    model.set("time_step", blueprint.time_step)?;
    Ok(model)
}

/// What a species and the world have in common: fields, parameters and a script.
fn holder(lua: &Lua, layout: &Layout, params: &[Param], script: Option<usize>) -> mlua::Result<Table> {
    let fields = layout.fields.iter().map(|field| {
        let table = lua.create_table_from([("name", field.name.as_str()), ("type", field.kind.name())])?;
        table.set("slot", field.slot)?;
        table.set("is_constrained", field.gene.as_ref().is_some_and(Gene::is_constrained))?;
        Ok(table)
    });
    let table = lua.create_table()?;
    table.set("fields", fields.collect::<mlua::Result<Vec<Table>>>()?)?;
    table.set("params", lua.create_sequence_from(params.iter().map(|param| param.name.as_str()))?)?;
    table.set("script", script)?;
    Ok(table)
}
