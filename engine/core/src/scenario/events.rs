//! Reading `events`.

use super::{Loader, event_times, function, genome, placement, spec, starts, tables};
use crate::base::{Error, Result, Value, words};
use crate::formats::frame::{Frame, RowSites};
use crate::formats::yaml::At;
use crate::world::{Action, Blueprint, Event, Occasions, Setting};

/// The table that an event follows.
type Rows<'a> = (&'a Frame, &'a RowSites);

/// `sites` has the rows of each of the blueprint's tables.
pub fn resolve(
    at: &At<'_>,
    blueprint: &Blueprint,
    sites: &[RowSites],
    loader: &mut Loader<'_>,
) -> Result<Vec<Event>> {
    at.one_or_many().iter().map(|at| resolve_one(at, blueprint, sites, loader)).collect()
}

fn resolve_one(
    at: &At<'_>,
    blueprint: &Blueprint,
    sites: &[RowSites],
    loader: &mut Loader<'_>,
) -> Result<Event> {
    let mut event = event_times::read(at, blueprint)?;
    let rows = match event.occasions {
        Some(Occasions::Rows { table, .. }) => Some((&blueprint.tables[table].frame, &sites[table])),
        _ => None,
    };
    let mut actions = Vec::new();
    for (verb, what) in at.entries()? {
        match verb {
            "set" | "kill" | "spawn" => {
                for (_, entry) in what.entries()? {
                    let read = match verb {
                        "set" => set(&entry, rows, blueprint),
                        "kill" => kill(&entry, rows, blueprint),
                        _ => spawn(&entry, rows, blueprint, loader),
                    };
                    actions.push(read.map_err(|error| error.at(entry.key_site()))?);
                }
            }
            "call" => {
                actions.extend(function(&what, &blueprint.rules)?.map(|called| (Action::Call(called), None)))
            }
            "press" => {
                for key in what.one_or_many() {
                    let keys = blueprint.key_named(&key.label()?.unwrap_or_default());
                    actions.push((Action::Press(keys.map_err(|error| error.at(key.site()))?), None));
                }
            }
            _ => {}
        }
    }
    if ["set", "kill", "spawn", "press", "call"].iter().all(|verb| !at.key(verb).is_present()) {
        return Err(at
            .error("this event does nothing")
            .with_hint("add `set`, `kill`, `spawn`, `press` or `call`"));
    }

    if let Some(Occasions::Rows { columns, .. }) = &mut event.occasions {
        columns.extend(actions.iter().map(|(_, column)| column));
    }
    event.actions = actions.into_iter().map(|(action, _)| action).collect();
    Ok(event)
}

/// Each action comes with the column that gives its value, if one does.
fn set(at: &At<'_>, rows: Option<Rows<'_>>, blueprint: &Blueprint) -> Result<(Action, Option<usize>)> {
    let declared = Setting::named(blueprint, at.name)?.declaration(blueprint);
    let holds_text = matches!(declared.default, Value::Text(_));
    let value = if holds_text { at.text_value()? } else { at.value()? };
    let accepted = declared.accept(value).map_err(|error| at.locate(error));

    let path = at.name.to_owned();
    let is_heading =
        |(frame, _): &Rows<'_>| at.text().ok().flatten().and_then(|name| frame.position(name)).is_some();
    let rows = rows.filter(|rows| accepted.is_err() || is_heading(rows));
    Ok(match column(at, rows, |value| declared.accept(value).map(drop))? {
        None => (Action::Set { path, value: accepted? }, None),
        column => (Action::Set { path, value: declared.default.clone() }, column),
    })
}

fn kill(at: &At<'_>, rows: Option<Rows<'_>>, blueprint: &Blueprint) -> Result<(Action, Option<usize>)> {
    let species = placement::species_named(at.name, blueprint)?;
    if matches!(at.text(), Ok(Some("all"))) {
        return Ok((Action::Kill { species, count: usize::MAX }, None));
    }
    let column = column(at, rows, |value| check_count(&value, u64::MAX))?;
    let count =
        column.map(|_| 0).or_else(|| at.parse().ok()).ok_or_else(|| at.wrong("a whole number, or `all`"))?;
    Ok((Action::Kill { species, count }, column))
}

fn spawn(
    at: &At<'_>,
    rows: Option<Rows<'_>>,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<(Action, Option<usize>)> {
    let species = placement::species_named(at.name, blueprint)?;
    if at.is_map() {
        at.parse::<spec::Spawn>()?;
    }
    let column =
        column(&placement::count_of(at), rows, |value| check_count(&value, blueprint.limits.agents))?;
    let mut placement = match column {
        Some(_) => placement::with_count(at, 0, species, blueprint, loader)?,
        None => placement::read(at, species, blueprint, loader)?,
    };
    let declared = &blueprint.species[species];
    placement.values = genome::named(&at.key("genome"), declared, loader, &blueprint.limits)?;
    placement.values.extend(starts::field_starts(
        &at.key("state"),
        declared,
        blueprint.geometry.dimensions(),
    )?);
    Ok((Action::Spawn(placement), column))
}

/// The column that a text names, in an event that follows a table. Each of its values must pass.
fn column(at: &At<'_>, rows: Option<Rows<'_>>, check: impl Fn(Value) -> Result<()>) -> Result<Option<usize>> {
    let (Some((frame, sites)), Ok(Some(name))) = (rows, at.text()) else { return Ok(None) };
    let column = frame.require(name).map_err(|error| error.at(at.site()))?;
    tables::check_cells(&frame.columns[column], sites, check).map(|()| Some(column))
}

fn check_count(value: &Value, limit: u64) -> Result<()> {
    match value.number().filter(|&count| count >= 0.0 && count.fract() == 0.0) {
        Some(count) if count as u64 <= limit => Ok(()),
        Some(_) => {
            Err(Error::new(format!("this is more than the limit of {} agents", words::grouped(limit)))
                .over_limit("agents", limit))
        }
        None => {
            Err(Error::new(format!("a number of agents is whole, and 0 or more, not {}", value.described())))
        }
    }
}
