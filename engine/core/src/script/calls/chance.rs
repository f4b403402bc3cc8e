//! Draws from the stream of the present turn.

use crate::base::{Error, FARTHEST, Result, words};
use crate::schema::{FAMILIES, Family};
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;

// Each reads the world first, so that a script cannot draw while it loads.

lua_calls!(
    #[inline]
    fn random_unit(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        world_ref.read().map(|_| host.shared.stream.unit())
    }

    /// Tells whether anything has been drawn between two calls.
    fn peek_random(host: &mut Host, _: &mut WorldRef) -> Result<f64> {
        Ok(host.shared.stream.clone().unit())
    }

    fn random_below(host: &mut Host, world_ref: &mut WorldRef, count: f64) -> Result<f64> {
        world_ref.read().map(|_| host.shared.stream.below(count as usize) as f64)
    }

    /// For weights that are to be kept. Gives the count of writes so far, or -1, and beside it the next id.
    fn watch_field(host: &mut Host, world_ref: &mut WorldRef, attribute: u32) -> Result<f64> {
        let world = world_ref.read()?;
        let writes = host.groups.watch_field(world, attribute as usize);
        host.follow_watched();
        host.shared.out[0] = world.agents.next_id() as f64;
        Ok(writes.map_or(-1.0, |count| count as f64))
    }

    /// The count of writes, or -1 if one since an earlier count was to an agent from before an id.
    fn writes_if_only_to_newborns(
        host: &mut Host,
        world_ref: &mut WorldRef,
        earlier: f64,
        first_id: f64,
    ) -> Result<f64> {
        let writes =
            host.groups.writes_if_only_to_newborns(world_ref.read()?, earlier as usize, first_id as u64);
        Ok(writes.map_or(-1.0, |count| count as f64))
    }

    fn random_normal(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        world_ref.read().map(|_| host.shared.stream.normal())
    }

    fn random_from(
        host: &mut Host,
        world_ref: &mut WorldRef,
        family: u32,
        first: f64,
        second: f64,
        third: f64,
    ) -> Result<f64> {
        world_ref.read()?;
        let (family, parameters) = (&FAMILIES[family as usize], [first, second, third]);
        let distribution = family.with(parameters).ok_or_else(|| not_allowed(family, &parameters))?;
        Ok(distribution.draw(&mut host.shared.stream))
    }

    fn random_direction(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let direction = host.shared.stream.direction(world_ref.read()?.geometry().dimensions());
        host.return_vector(direction);
        Ok(0.0)
    }

    fn random_place(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let place = super::relocation::random_place(host, world_ref.read()?)?;
        host.return_vector(place);
        Ok(0.0)
    }

    fn random_step(host: &mut Host, world_ref: &mut WorldRef) -> Result<f64> {
        let step = world_ref.read()?.geometry().random_step(&mut host.shared.stream);
        host.return_vector(step);
        Ok(0.0)
    }
);

#[cold]
fn not_allowed(family: &Family, parameters: &[f64]) -> Error {
    let given: Vec<String> =
        parameters[..family.parameters.len()].iter().copied().map(words::number).collect();
    let call = format!("random_{}({})", family.name, given.join(", "));
    if parameters.iter().any(|parameter| parameter.abs() > FARTHEST) {
        return Error::new(format!("`{call}` is given a number beyond 10^100"))
            .note("look for a division by zero");
    }
    Error::new(format!("`{call}` cannot be drawn")).note(format!(
        "it takes ({}), {}",
        family.parameters.join(", "),
        family.condition
    ))
}

/// For each family in turn, what `lua/chance.lua` makes its function from.
pub fn describe_families(lua: &mlua::Lua) -> mlua::Result<Vec<mlua::Table>> {
    let describe = |family: &Family| {
        let table = lua.create_table_from([("name", family.name)])?;
        table.set("parameters", family.parameters)?;
        table.set("default", family.last_by_default)?;
        Ok(table)
    };
    FAMILIES.iter().map(describe).collect()
}
