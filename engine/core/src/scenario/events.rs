//! Reading `events`.

use super::{Loader, function, genome, placement, spec, starts};
use crate::base::{Result, Value};
use crate::formats::yaml::At;
use crate::world::{Action, Blueprint, Event, Setting};

pub fn resolve(
    spec: &spec::Scenario,
    at: &At<'_>,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Vec<Event>> {
    spec.events
        .iter()
        .flatten()
        .zip(at.one_or_many())
        .map(|(event, at)| resolve_one(event, &at, blueprint, loader))
        .collect()
}

fn resolve_one(
    spec: &spec::Event,
    at: &At<'_>,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Event> {
    let first = spec.at.or(spec.every).ok_or_else(|| {
        at.error("this event does not say when it happens").with_hint("add `at` or `every`")
    })?;
    if spec.every == Some(0) {
        return Err(at.key("every").wrong("1 or more"));
    }
    if spec.until.is_some_and(|until| until < first || spec.every.is_none()) {
        return Err(at.key("until").error("`until` goes with `every`, and cannot be before the first time"));
    }
    let mut actions = Vec::new();
    for (verb, what) in at.entries()? {
        match verb {
            "set" | "kill" | "spawn" => {
                for (_, entry) in what.entries()? {
                    actions.push(
                        action(verb, &entry, blueprint, loader)
                            .map_err(|error| error.at(entry.key_site()))?,
                    );
                }
            }
            "call" => actions.extend(function(&what, &blueprint.rules)?.map(Action::Call)),
            "press" => {
                for key in what.one_or_many() {
                    let keys = blueprint.key_named(&key.label()?.unwrap_or_default());
                    actions.push(Action::Press(keys.map_err(|error| error.at(key.site()))?));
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
    Ok(Event { first, every: spec.every, last: spec.until.unwrap_or(u64::MAX), actions })
}

fn action(verb: &str, at: &At<'_>, blueprint: &Blueprint, loader: &mut Loader<'_>) -> Result<Action> {
    if verb == "set" {
        let setting = Setting::named(blueprint, at.name)?;
        let holds_text = matches!(setting.declaration(blueprint).default, Value::Text(_));
        let value = if holds_text { at.text_value()? } else { at.value()? };
        let value = setting.accept(blueprint, value).map_err(|error| at.locate(error))?;
        return Ok(Action::Set { path: at.name.to_owned(), value });
    }
    let species = placement::species_named(at.name, blueprint)?;
    if verb == "kill" {
        let all = matches!(at.text(), Ok(Some("all"))).then_some(usize::MAX);
        let count = all.or_else(|| at.parse().ok()).ok_or_else(|| at.wrong("a whole number, or `all`"))?;
        return Ok(Action::Kill { species, count });
    }
    if at.is_map() {
        at.parse::<spec::Spawn>()?;
    }
    let (mut placement, declared) =
        (placement::read(at, species, blueprint, loader)?, &blueprint.species[species]);
    placement.values = genome::named(&at.key("genome"), declared, loader, &blueprint.limits)?;
    placement.values.extend(starts::field_starts(
        &at.key("state"),
        declared,
        blueprint.geometry.dimensions(),
    )?);
    Ok(Action::Spawn(placement))
}
