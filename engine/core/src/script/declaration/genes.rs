//! Reading what `gene(...)` declares.

use super::{Entry, bounds, default_and_options, field, not_negative};
use crate::base::{Error, Result, Value};
use crate::schema::{Draw, Field, FieldType, Gene, Mutation, Rate, Role, Species};

const OPTIONS: [&str; 22] = [
    "min",
    "max",
    "whole",
    "choices",
    "length",
    "step",
    "sd",
    "rate",
    "percent",
    "doc",
    "label",
    "unit",
    "names",
    "was",
    "migrate",
    "chromosome",
    "position",
    "loci",
    "spacing",
    "dominance",
    "layers",
    "activity",
];
const NUMERIC_OPTIONS: [&str; 7] = ["step", "sd", "min", "max", "whole", "length", "percent"];
const LONGEST_LIST: f64 = 100_000.0;

/// A rate that is a name stays at 1 until [`link_rates`] has run.
pub fn gene_field(entry: &Entry<'_>) -> Result<Field> {
    let (default, options) = default_and_options(entry, "gene", &OPTIONS)?;
    let mut field = field(&default, &options)?;
    let names = options.read("names", Entry::list)?.unwrap_or_default();
    field.item_names = names.iter().map(Value::to_string).collect();
    let length = options.read("length", length)?;
    if let (Some(length), Draw::Fixed(each @ Value::Number(_))) = (length, &field.start) {
        let list = Value::List(vec![each.clone(); length].into());
        field.kind = FieldType::List;
        field.start = Draw::Fixed(list);
    }

    let (min, max) = bounds(&options)?;
    let rate = options.get("rate");
    let mut gene = Gene {
        min,
        max,
        whole: options.read("whole", Entry::truth)?.unwrap_or(false),
        choices: options.read("choices", Entry::list)?.unwrap_or_default(),
        length: length.or_else(|| numbers_in(&field.start)),
        mutation: mutation(&options)?,
        rate: Rate::Fixed(rate.as_ref().map(fixed_rate).transpose()?.unwrap_or(1.0)),
        percent: options.read("percent", Entry::truth)?.unwrap_or(false),
        role: Role::Haploid,
    };
    check_numeric_options(&options, &gene, field.kind)?;
    if let Some(option) = options.get("names").filter(|_| gene.length != Some(names.len())) {
        return Err(option.error("`names` must name each item of a gene that is a list of numbers"));
    }

    if field.kind == FieldType::Boolean && gene.choices.is_empty() {
        gene.choices = vec![Value::Boolean(false), Value::Boolean(true)];
    }
    match rate {
        Some(_) if !gene.choices.is_empty() => gene.mutation = Mutation::Switch,
        Some(rate) if gene.mutation == Mutation::None => {
            return Err(rate
                .error("this gene has a `rate`, but no way to mutate")
                .with_hint("add `step`, `sd` or `choices`"));
        }
        _ => {}
    }
    check_whole(entry, &gene)?;

    let choices = gene.choices.clone();
    field.gene = Some(gene);
    for draw in choices.into_iter().map(Draw::Fixed).chain([field.start.clone()]) {
        field.accept(draw)?;
    }
    Ok(field)
}

fn length(entry: &Entry<'_>) -> Result<usize> {
    let is_allowed = |length: f64| length.fract() == 0.0 && (1.0..=LONGEST_LIST).contains(&length);
    Ok(entry.number_that(is_allowed, "a whole number, 1 or more")? as usize)
}

fn check_numeric_options(options: &Entry<'_>, gene: &Gene, kind: FieldType) -> Result<()> {
    let is_list_of_numbers = kind == FieldType::List && gene.length.is_some();
    if gene.choices.is_empty() && (kind == FieldType::Number || is_list_of_numbers) {
        return Ok(());
    }
    let Some(option) = NUMERIC_OPTIONS.into_iter().find_map(|key| options.get(key)) else { return Ok(()) };
    Err(option
        .error(format!("`{}` is only for a gene that is a number or a list of numbers", option.name()))
        .note("a gene with `choices`, or one that is true or false, mutates if it has a `rate`"))
}

fn check_whole(entry: &Entry<'_>, gene: &Gene) -> Result<()> {
    let step = if let Mutation::Step(step) = gene.mutation { step } else { 0.0 };
    let has_fraction = |number: f64| number.is_finite() && number.fract() != 0.0;
    if gene.whole && [gene.min, gene.max, step].into_iter().any(has_fraction) {
        return Err(entry.error("the `min`, `max` and `step` of a whole gene must be whole numbers"));
    }
    Ok(())
}

/// The length of a list that holds only numbers.
fn numbers_in(default: &Draw) -> Option<usize> {
    let Draw::Fixed(Value::List(items)) = default else { return None };
    (!items.is_empty() && items.iter().all(|item| item.number().is_some())).then(|| items.len())
}

fn mutation(options: &Entry<'_>) -> Result<Mutation> {
    match (options.read("step", not_negative)?, options.read("sd", not_negative)?) {
        (Some(_), Some(_)) => Err(options.error("a gene mutates by `step` or by `sd`, not both")),
        (Some(step), None) => Ok(Mutation::Step(step)),
        (None, Some(deviation)) => Ok(Mutation::Gaussian(deviation)),
        (None, None) => Ok(Mutation::None),
    }
}

fn fixed_rate(rate: &Entry<'_>) -> Result<f64> {
    let wanted = "a chance from 0 to 1, or the name of a gene or parameter";
    rate.text().map(|_| 1.0).or_else(|_| rate.number_that(|rate| (0.0..=1.0).contains(&rate), wanted))
}

/// Leads each rate that is a name to the gene or parameter with that name.
pub fn link_rates(genes: &Entry<'_>, species: &mut Species) -> Result<()> {
    for entry in genes.entries()? {
        let Some(option) = entry.part("options").get("rate") else { continue };
        let Ok(name) = option.text() else { continue };
        let rate = named_rate(&name, species).map_err(|error| error.at(option.site()))?;

        let Some(field) = species.layout.position(entry.name()) else { continue };
        if let Some(gene) = &mut species.layout.fields[species.architecture.inherited_field(field)].gene {
            gene.rate = rate;
        }
    }
    Ok(())
}

fn named_rate(name: &str, species: &Species) -> Result<Rate> {
    let mut sources: Vec<(&str, Rate)> = Vec::new();
    for (index, field) in species.layout.fields.iter().enumerate() {
        if field.gene.is_some() && field.kind == FieldType::Number {
            sources.push((&field.name, Rate::Gene(index)));
        }
    }
    for (index, param) in species.params.iter().enumerate() {
        if param.default.number().is_some() {
            sources.push((&param.name, Rate::Param(index)));
        }
    }

    let Some(&(_, rate)) = sources.iter().find(|(known, _)| *known == name) else {
        let error = Error::new(format!("there is no gene or parameter `{name}` that holds a number"));
        return Err(error.suggest(name, sources.iter().map(|(known, _)| known)));
    };
    if let Rate::Gene(index) = rate {
        check_starts_as_a_chance(&species.layout.fields[index])?;
    }
    Ok(rate)
}

fn check_starts_as_a_chance(field: &Field) -> Result<()> {
    let name = &field.name;
    if let Field { gene: Some(Gene { percent: false, .. }), start: Draw::Fixed(start), .. } = field
        && start.number().is_some_and(|start| start > 1.0)
    {
        return Err(Error::new(format!("a rate is a chance from 0 to 1, but `{name}` starts at {start}"))
            .note(format!("if it counts in percent, give `{name}` the option percent = true")));
    }
    Ok(())
}
