//! Reading `species` and `params`: what the scenario overrides in each script.

use super::{Loader, genome, looks, spec, starts};
use crate::base::{Error, Result, Value, words};
use crate::formats::yaml::At;
use crate::schema::{Callback, Draw, Species};
use crate::script::{Loaded, ScriptRoles};
use crate::space::{Geometry, SpaceKind};
use crate::world::Target;

const MOST_SPECIES: usize = 1000;

/// Each script's default that the scenario overrides, by its path.
pub type HiddenDefaults = Vec<(String, Draw)>;

pub fn resolve(
    spec: &spec::Scenario,
    at: &At<'_>,
    roles: &ScriptRoles,
    loaded: &mut Loaded,
    loader: &mut Loader<'_>,
    geometry: &Geometry,
    warnings: &mut Vec<Error>,
) -> Result<(Vec<Species>, HiddenDefaults)> {
    if roles.species.len() > MOST_SPECIES {
        return Err(at.error(format!("a scenario can have at most {MOST_SPECIES} species")));
    }
    let (mut all, mut hidden) = (Vec::new(), Vec::new());
    for ((name, entry), &script) in spec.species.iter().flatten().zip(&roles.species) {
        let at = at.key(name);
        let mut species = Species { name: name.clone(), ..loaded.species(script, warnings)? };
        species.naming = super::naming(&at, species.naming)?;
        species.update = entry.as_ref().and_then(|entry| entry.update).unwrap_or(species.update);
        hidden.extend(hidden_defaults(&at, &species));
        override_params(&at.key("params"), &mut species)?;
        let standard = genome::named(&at.key("genome"), &species, loader, &loaded.limits())?;
        override_starts(&at, standard, &mut species, geometry.dimensions())?;
        looks::resolve(&at.key("look"), &mut species, loaded.name_of(script), loader, warnings)?;
        override_body(&at.key("body"), &mut species)?;
        check_space(&at, &species, geometry.kind, warnings)?;
        all.push(species);
    }
    check_names(at, &all)?;
    Ok((all, hidden))
}

fn check_space(at: &At<'_>, species: &Species, space: SpaceKind, warnings: &mut Vec<Error>) -> Result<()> {
    let (name, spaces): (_, Vec<&str>) = (&species.name, species.spaces.iter().map(String::as_str).collect());
    if spaces.is_empty() && species.has(Callback::Touch) && space != SpaceKind::Continuous {
        let warning = Error::new(format!("`{name}` has `touch`, which runs only in a continuous world"));
        warnings.push(
            warning
                .at(at.key_site())
                .note("if its script serves here too, list this space under its `spaces`"),
        );
    } else if !spaces.is_empty() && !spaces.contains(&space.name()) {
        return Err(Error::new(format!("`{name}` cannot live in the space `{}`", space.name()))
            .at(at.key_site())
            .note(format!("its script is written for {}", words::quoted_list(&spaces))));
    }
    Ok(())
}

fn hidden_defaults(at: &At<'_>, species: &Species) -> HiddenDefaults {
    let params =
        species.params.iter().map(|param| ("params", &param.name, Draw::Fixed(param.default.clone())));
    let fields = species
        .layout
        .fields
        .iter()
        .flat_map(|field| ["state", "genes"].map(|key| (key, &field.name, field.start.clone())));
    let hidden = params.chain(fields).filter(|(key, name, _)| at.key(key).key(name).is_present());
    hidden.map(|(key, name, default)| (format!("species.{}.{key}.{name}", species.name), default)).collect()
}

fn check_names(at: &At<'_>, all: &[Species]) -> Result<()> {
    for species in all {
        let (name, site) = (&species.name, at.key(&species.name).key_site());
        if name.is_empty() || name == "tick" {
            return Err(Error::new(format!("a species cannot be called `{name}`"))
                .at(site)
                .note("its head count is a column beside `tick`"));
        }
        if let Some(tagged) = all.iter().find(|other| other.tags.contains(name)) {
            let error = Error::new(format!("`{name}` is both a species and a tag of `{}`", tagged.name));
            return Err(error.at(site).note("a search could not tell which is meant; rename one"));
        }
    }
    Ok(())
}

fn override_params(at: &At<'_>, species: &mut Species) -> Result<()> {
    for (name, entry) in at.entries()? {
        let Some(index) = species.params.iter().position(|param| param.name == name) else {
            let start = format!("`{}` has no parameter", species.name);
            return Err(match species.layout.field(name) {
                Some(field) => {
                    let key = if field.gene.is_some() { "genes" } else { "state" };
                    entry.unknown(&start, [""; 0]).note(format!("it is a field: put it under `{key}`"))
                }
                None => entry
                    .unknown(&start, species.params.iter().map(|param| &param.name))
                    .note("parameters are declared under `params` in the species' script"),
            });
        };
        let param = &mut species.params[index];
        let value =
            if matches!(param.default, Value::Text(_)) { entry.text_value()? } else { entry.value()? };
        param.default = param.accept(value).map_err(|error| entry.locate(error))?;
    }
    Ok(())
}

fn override_starts(
    at: &At<'_>,
    mut starts: Vec<(Target, Draw)>,
    species: &mut Species,
    dimensions: usize,
) -> Result<()> {
    for key in ["state", "genes"] {
        starts.extend(starts::field_starts(&at.key(key), species, dimensions)?);
    }
    for (target, draw) in starts {
        match target {
            Target::Age => {}
            Target::Velocity => species.velocity = Some(draw),
            Target::Field(index) => species.layout.fields[index].start = draw,
        }
    }
    Ok(())
}

fn override_body(at: &At<'_>, species: &mut Species) -> Result<()> {
    let body = &mut species.body;
    body.mass = at.key("mass").number_that(|mass| mass > 0.0, "a number above 0")?.unwrap_or(body.mass);
    for (key, part) in
        [("radius", &mut body.radius), ("max_speed", &mut body.max_speed), ("max_force", &mut body.max_force)]
    {
        *part = at.key(key).number_that(|number| number >= 0.0, "a number, 0 or more")?.unwrap_or(*part);
    }
    Ok(())
}
