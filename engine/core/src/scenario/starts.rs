//! Reading starting values: plain ones, and distributions.

use super::bounds::{self, Bounds, UNBOUNDED};
use super::spec;
use crate::base::{Result, Value, words};
use crate::formats::yaml::At;
use crate::schema::{DiploidGene, Draw, FieldType, Species};
use crate::world::Target;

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
        return if kind == FieldType::Text { at.text_value() } else { at.value() }.map(Draw::Fixed);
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
    let pair = |wanted, test: fn(f64, f64) -> bool| match given.numbers(2, 2, wanted)?[..] {
        [first, second] if test(first, second) => Ok((first, second)),
        _ => Err(given.error(format!("`{name}` must be {wanted}"))),
    };
    let number =
        |wanted, test: fn(f64) -> bool| given.number_that(test, wanted)?.ok_or_else(|| given.wrong(wanted));
    Ok(match name {
        "uniform" => pair("[low, high], in that order", |low, high| low <= high)
            .map(|(low, high)| Draw::Uniform { low, high })?,
        "integer" => {
            let are_whole = |low: f64, high: f64| {
                low <= high && low.fract() == 0.0 && high.fract() == 0.0 && high - low < 1e15
            };
            pair("two whole numbers, [low, high]", are_whole)
                .map(|(low, high)| Draw::Integer { low, high })?
        }
        "normal" => pair("[mean, standard deviation], the second 0 or more", |_, deviation| deviation >= 0.0)
            .map(|(mean, deviation)| Draw::Normal { mean, deviation })?,
        "exponential" => Draw::Exponential { mean: number("a mean above 0", |mean| mean > 0.0)? },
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

/// Reads the starting value of the field, gene or `vel` that a key names.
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
            let error = at.unknown(&start, species.layout.names().chain(["vel"]));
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

pub fn field_starts(at: &At<'_>, species: &Species, dimensions: usize) -> Result<Vec<(Target, Draw)>> {
    at.entries()?.iter().map(|(_, entry)| field_start(entry, species, dimensions)).collect()
}
