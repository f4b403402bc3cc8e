//! Reading starting values: plain ones, and distributions.

use super::bounds::{self, Bounds, UNBOUNDED};
use super::spec;
use crate::base::{Error, Result, Value, words};
use crate::formats::yaml::At;
use crate::schema::{DiploidGene, Distribution, Draw, Family, FieldType, Species};
use crate::world::{GREATEST_AGE, Target};

/// Reads what a field of this type starts as. The caller checks the type of a plain value.
pub fn draw(at: &At<'_>, kind: FieldType, dimensions: usize, bounds: Bounds) -> Result<Draw> {
    if kind == FieldType::Ref && !at.is_present() {
        return Ok(Draw::Fixed(Value::Nil));
    }
    // An importer cannot tell an empty list from an empty map.
    if kind == FieldType::List && at.is_map() && at.entries()?.is_empty() {
        return Ok(Draw::Fixed(Value::List(Default::default())));
    }
    if !at.is_map() || kind == FieldType::Map {
        return if kind == FieldType::Text { at.text_value() } else { at.field_value() }.map(Draw::Fixed);
    }
    let outside = at.parse::<spec::Distribution>()?.outside;
    bounds::apply(at, distribution(at, kind, dimensions, bounds)?, outside, bounds)
}

fn distribution(at: &At<'_>, kind: FieldType, dimensions: usize, bounds: Bounds) -> Result<Draw> {
    let mut keys = at.entries()?;
    keys.retain(|&(name, _)| name != "outside" && (name != "weights" || !at.key("choice").is_present()));
    let [(name, given)] = keys[..] else {
        return Err(at
            .error("a distribution has one key")
            .note("as in { uniform: [0, 1] }, { integer: [1, 6] } or { choice: [a, b] }"));
    };
    if let Some(family) = Family::named(name) {
        return of_numbers(&given, family).map(Draw::Number);
    }
    let number =
        |wanted, test: fn(f64) -> bool| given.number_that(test, wanted)?.ok_or_else(|| given.wrong(wanted));
    Ok(match name {
        "direction" => {
            Draw::Direction { length: number("a length, 0 or more", |length| length >= 0.0)?, dimensions }
        }
        "chance" => {
            let chance = number("a probability from 0 to 1", |chance| (0.0..=1.0).contains(&chance))?;
            let fixed = |number| Draw::Fixed(Value::Number(number));
            match kind {
                FieldType::Number => Draw::Choice(vec![(chance, fixed(1.0)), (1.0 - chance, fixed(0.0))]),
                _ => Draw::Chance(chance),
            }
        }
        "choice" => choice(&given.called(at.name), &at.key("weights"), kind, dimensions, bounds)?,
        _ => return Err(given.error("`weights` goes with `choice`")),
    })
}

fn of_numbers(at: &At<'_>, family: &'static Family) -> Result<Distribution> {
    let wanted = match family.parameters {
        [only] => format!("{}, {}", if *only == "p" { "a probability" } else { "a mean" }, family.condition),
        several => format!("[{}], {}", several.join(", "), family.condition),
    };
    let mut given = match at.number_that(|_| true, &wanted) {
        Ok(Some(only)) if family.fewest_parameters() == 1 => vec![only],
        _ if at.is_map() => return Err(at.wrong(&wanted)),
        _ => at.numbers(family.fewest_parameters(), family.parameters.len(), &wanted)?,
    };
    if given.len() < family.parameters.len() {
        given.extend(family.last_by_default);
    }
    let parameters = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0.0));
    family.with(parameters).ok_or_else(|| at.error(format!("`{}` must be {wanted}", family.name)))
}

fn choice(
    options: &At<'_>,
    weights: &At<'_>,
    kind: FieldType,
    dimensions: usize,
    bounds: Bounds,
) -> Result<Draw> {
    let draws = options
        .one_or_many()
        .iter()
        .map(|option| draw(option, kind, dimensions, bounds))
        .collect::<Result<Vec<_>>>()?;
    let count = draws.len();
    if count == 0 {
        return Err(options.called("choice").wrong("a list of at least one value"));
    }
    let shares = if weights.is_present() {
        weights.numbers(count, count, "a number for each choice")?
    } else {
        vec![1.0; count]
    };
    if shares.iter().any(|&share| share < 0.0) || shares.iter().sum::<f64>() == 0.0 {
        return Err(weights.error("weights must be 0 or more, and not all 0"));
    }
    Ok(Draw::Choice(shares.into_iter().zip(draws).filter(|(share, _)| *share > 0.0).collect()))
}

/// Reads the starting value of the field, gene, `vel` or `age` that a key names.
pub fn field_start(at: &At<'_>, species: &Species, dimensions: usize) -> Result<(Target, Draw)> {
    let field = species.layout.position(at.name);
    if let Some(gene) = field.and_then(|field| species.architecture.diploid_gene(field)) {
        return alleles_start(at, species, gene);
    }
    let (target, checked) = match field {
        Some(index) => {
            let field = &species.layout.fields[index];
            let drawn = if field.gene.as_ref().is_some_and(|gene| gene.length.is_some()) {
                FieldType::Number
            } else {
                field.kind
            };
            let bounds = field.gene.as_ref().map_or(UNBOUNDED, |gene| gene.draw_bounds());
            (Target::Field(index), field.accept(draw(at, drawn, dimensions, bounds)?))
        }
        None if at.name == "age" => (Target::Age, age(at)),
        None if at.name == "vel" => (
            Target::Velocity,
            draw(at, FieldType::Vec, dimensions, UNBOUNDED)?.checked("vel", FieldType::Vec, &|_| Ok(())),
        ),
        None => {
            let start = format!("{} has no field", words::a(&species.name));
            if species.params.iter().any(|param| param.name == at.name) {
                return Err(at
                    .unknown(&start, [""; 0])
                    .note("it is a parameter: put it under the species' `params`"));
            }
            if ["pos", "x", "y", "z"].contains(&at.name) {
                let advice = "a place is given by `region`, or for one of the `agents`, by `at: [x, y]`";
                return Err(at.unknown(&start, [""; 0]).note(advice));
            }
            let error = at.unknown(&start, species.layout.names().chain(["vel", "age"]));
            return Err(error.note("fields are declared under `state` or `genes` in the species' script"));
        }
    };
    Ok((target, checked.map_err(|error| at.locate(error))?))
}

/// A distribution is drawn from for each allele.
fn alleles_start(at: &At<'_>, species: &Species, gene: &DiploidGene) -> Result<(Target, Draw)> {
    let bounds =
        species.layout.fields[gene.expressed].gene.as_ref().map_or(UNBOUNDED, |gene| gene.draw_bounds());
    let accepted = gene.accept(draw(at, gene.allele_type, 0, bounds)?);
    Ok((Target::Field(gene.alleles), accepted.map_err(|error| at.locate(error))?))
}

fn age(at: &At<'_>) -> Result<Draw> {
    let is_possible = |value: &Value| match value.number() {
        Some(age) if (0.0..=GREATEST_AGE).contains(&age) => Ok(()),
        _ => Err(Error::new(format!("`age` must be from 0 to 10^15 ticks, not {value}"))),
    };
    draw(at, FieldType::Number, 0, [0.0, f64::INFINITY])?.checked("age", FieldType::Number, &is_possible)
}

/// What a species' `state` says of the age of those who are there at the start. Later ones start at 0.
pub fn founders_age(species: &At<'_>) -> Result<Vec<(Target, Draw)>> {
    let at = species.key("state").key("age");
    at.is_present().then(|| Ok((Target::Age, age(&at)?))).into_iter().collect()
}

pub fn field_starts(at: &At<'_>, species: &Species, dimensions: usize) -> Result<Vec<(Target, Draw)>> {
    at.entries()?.iter().map(|(_, entry)| field_start(entry, species, dimensions)).collect()
}
