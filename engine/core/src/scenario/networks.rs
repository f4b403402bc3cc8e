//! Reading `networks`.

use super::bounds::UNBOUNDED;
use super::{Loader, network_files, node_numbers, spec, starts};
use crate::base::{Error, Result, Value, words};
use crate::formats::yaml::At;
use crate::graph::Generator;
use crate::schema::{Draw, Field, FieldType, Layout, parse_color};
use crate::world::{Blueprint, MOST_NETWORKS, Network, Target, Wiring};

const STARTS: [&str; 12] = [
    "random",
    "small_world",
    "scale_free",
    "regular",
    "ring",
    "lattice",
    "tree",
    "star",
    "complete",
    "nearby",
    "blocks",
    "file",
];

/// `at` is the whole scenario. The blueprint has its placements, to which a file may add an agent for each node.
pub fn resolve(
    spec: &spec::Scenario,
    at: &At<'_>,
    blueprint: &mut Blueprint,
    loader: &mut Loader<'_>,
) -> Result<()> {
    let usual = spec::Network::default();
    for (name, spec) in spec.networks.iter().flatten() {
        let entry = at.key("networks").key(name);
        check_name(&entry, blueprint)?;
        let network = network(spec.as_ref().unwrap_or(&usual), &entry, blueprint, loader)?;
        if let Some(Wiring::File(file)) = &network.start {
            node_numbers::stray(file, network.among, blueprint)
                .into_iter()
                .for_each(|warning| entry.warn(warning));
        }
        if let (Some(Wiring::File(file)), &[only]) =
            (&network.start, blueprint.catalog.kinds[network.among].species())
            && blueprint.founders(only) == 0
            && !at.key("species").key(&blueprint.species[only].name).key("count").is_present()
        {
            blueprint.placements[only].count = file.graph.nodes.len();
        }
        blueprint.networks.push(network);
    }
    blueprint.catalog.add_networks(&blueprint.networks);
    Ok(())
}

fn check_name(at: &At<'_>, blueprint: &Blueprint) -> Result<()> {
    let problem = if blueprint.networks.len() == MOST_NETWORKS {
        Error::new(format!("a scenario can have at most {MOST_NETWORKS} networks"))
            .note("give one network's links a field that tells their kind")
    } else if blueprint.catalog.kinds.contains_key(at.name) || at.name == "cells" {
        Error::new(format!("a network cannot be called `{}`", at.name))
            .note("a metric could not tell it from the species, tag or cells of that name")
    } else {
        return Ok(());
    };
    Err(problem.at(at.key_site()))
}

fn network(
    spec: &spec::Network,
    at: &At<'_>,
    blueprint: &Blueprint,
    loader: &mut Loader<'_>,
) -> Result<Network> {
    let fields = at.key("state").entries()?.iter().map(|(_, entry)| field(entry)).collect::<Result<_>>()?;
    let is_declined = |key: &At<'_>| key.parse::<bool>().is_ok_and(|wanted| !wanted);
    let given: Vec<At<'_>> = STARTS
        .iter()
        .map(|key| at.key(key))
        .filter(|key| (key.is_present() || key.is_blank()) && !is_declined(key))
        .collect();
    if let [first, second, ..] = given[..] {
        let error =
            Error::new(format!("a network starts from `{}` or `{}`, not both", first.name, second.name));
        return Err(error.at(second.key_site()).with_hint("remove one of them"));
    }
    let color = at.key("color").text()?.map(parse_color).transpose();
    let mut network = Network {
        name: at.name.to_owned(),
        naming: super::naming(at, Default::default())?,
        is_directed: spec.directed == Some(true),
        among: among(&at.key("among"), blueprint)?,
        layout: Layout::new(fields),
        start: None,
        site: given.first().unwrap_or(at).key_site(),
        color: color.map_err(|error| at.key("color").locate(error))?,
        is_visible: spec.visible != Some(false),
    };
    match given.first() {
        Some(file) if file.name == "file" => network_files::read(spec, at, &mut network, blueprint, loader)?,
        start => {
            if let Some(stray) = ["header", "key"].map(|key| at.key(key)).iter().find(|key| key.is_present())
            {
                return Err(stray.error(format!("`{}` goes with `file`", stray.name)));
            }
            network.start =
                start.map(|start| generated(spec, start, network.among, blueprint)).transpose()?;
        }
    }
    Ok(network)
}

fn among(at: &At<'_>, blueprint: &Blueprint) -> Result<usize> {
    let (name, kinds) = (at.text()?.unwrap_or_default(), &blueprint.catalog.kinds);
    kinds.get_index_of(name).ok_or_else(|| {
        at.error(format!("there is no species or tag `{name}`"))
            .suggest(name, kinds.keys().filter(|name| !name.is_empty()))
    })
}

/// It takes its type from what it starts as.
fn field(at: &At<'_>) -> Result<Field> {
    if Network::is_reserved(at.name) {
        let error = Error::new(format!("the name `{}` is reserved", at.name)).at(at.key_site());
        return Err(error.note(format!("every link has {}", words::quoted_list(&Network::RESERVED_NAMES))));
    }
    let first_choice = at.key("choice").one_or_many().into_iter().find(|choice| !choice.is_map());
    let example = match first_choice {
        Some(choice) => choice.value()?,
        None if at.key("chance").is_present() => Value::Boolean(false),
        None if at.is_map() => Value::Number(0.0),
        None => at.value()?,
    };
    let field = Field::new(at.name, example);
    if !matches!(field.kind, FieldType::Number | FieldType::Boolean | FieldType::Text) {
        return Err(at.wrong("a number, true or false, text, or a distribution of those"));
    }
    let start: Draw =
        field.accept(starts::draw(at, field.kind, 2, UNBOUNDED)?).map_err(|error| at.locate(error))?;
    Ok(Field { start, ..field })
}

fn generated(spec: &spec::Network, at: &At<'_>, among: usize, blueprint: &Blueprint) -> Result<Wiring> {
    let number = |key, usual: Option<f64>, test: fn(f64) -> bool, wanted| {
        at.key(key).number_that(test, wanted)?.or(usual).ok_or_else(|| at.key(key).wrong(wanted))
    };
    let count = |key, usual| {
        number(key, usual, |count| count >= 1.0, "a whole number, 1 or more").map(|count| count as usize)
    };
    let chance =
        |key, usual| number(key, usual, |chance| (0.0..=1.0).contains(&chance), "a chance from 0 to 1");
    let size = |key| number(key, None, |size| size >= 0.0, "a number, 0 or more");
    let neighbors = |usual| {
        number("neighbors", usual, |count| count % 2.0 == 0.0, "an even number").map(|count| count as usize)
    };

    Ok(Wiring::Generated(match at.name {
        "random" => match ["degree", "chance"].map(|key| at.key(key).is_present()) {
            [true, false] => Generator::Random { degree: size("degree")? },
            [false, true] => Generator::Chance(chance("chance", None)?),
            _ => {
                return Err(at
                    .error("`random` has one of `degree` and `chance`")
                    .note("as in { degree: 6 }"));
            }
        },
        "small_world" => {
            Generator::SmallWorld { neighbors: neighbors(None)?, rewire: chance("rewire", None)? }
        }
        "ring" => Generator::SmallWorld { neighbors: neighbors(Some(2.0))?, rewire: 0.0 },
        "scale_free" => Generator::ScaleFree { links: count("links", None)? },
        "regular" => Generator::Regular { degree: size("degree")? as usize },
        "lattice" => Generator::Lattice {
            columns: at.key("columns").is_present().then(|| count("columns", None)).transpose()?,
            wraps: spec.lattice.as_ref().is_some_and(|lattice| lattice.wrap == Some(true)),
        },
        "tree" => Generator::Tree { children: count("children", Some(2.0))? },
        "star" => Generator::Star,
        "complete" => Generator::Chance(1.0),
        "nearby" => return Ok(Wiring::Nearby(size("radius")?)),
        _ => {
            let attribute = block_attribute(&at.key("by"), among, blueprint)?;
            return Ok(Wiring::Blocks {
                attribute,
                within: chance("within", None)?,
                between: chance("between", Some(0.0))?,
            });
        }
    }))
}

fn block_attribute(at: &At<'_>, among: usize, blueprint: &Blueprint) -> Result<usize> {
    let name = at.text()?.ok_or_else(|| at.wrong("the name of a field"))?;
    let kind = Some(&blueprint.catalog.kinds[among]);
    let found = blueprint.catalog.attributes.get_full(name);
    let found = found.filter(|(.., attribute)| attribute.accessor(kind).kind().is_some());
    let (index, ..) = found.ok_or_else(|| at.locate(blueprint.no_attribute(name, kind)))?;

    if let [species] = blueprint.catalog.kinds[among].species()[..]
        && starts_alike(name, species, blueprint)
    {
        let warning = Error::new(format!("everyone starts with the same `{name}`, so there is one block"));
        at.warn(
            warning.note(
                "links are made before `init` runs: give it under the species' `state` in the scenario",
            ),
        );
    }
    Ok(index)
}

/// Whether nothing but a script could give two of a species different values of a field.
fn starts_alike(name: &str, species: usize, blueprint: &Blueprint) -> bool {
    let layout = &blueprint.species[species].layout;
    let Some(index) = layout.position(name) else { return false };
    let is_for_it = |(target, _): &&(Target, Draw)| matches!(target, Target::Field(field) if *field == index);
    let placements = || blueprint.placements.iter().filter(|placement| placement.species == species);

    let mut own =
        placements().flat_map(|placement| &placement.singles).flat_map(|single| single.after_init());
    let shared = placements().flat_map(|placement| &placement.values).filter(is_for_it).map(|(_, draw)| draw);
    let is_fixed = |draw: &Draw| matches!(draw, Draw::Fixed(_));
    layout.fields[index].gene.is_none()
        && shared.chain([&layout.fields[index].start]).all(is_fixed)
        && !own.any(|start| is_for_it(&start))
}
