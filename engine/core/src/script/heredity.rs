//! Reading what `gene(...)` declares.

use std::sync::Arc;

use super::declaration::{bounds, field, marked, not_negative};
use super::entry::Entry;
use crate::base::{Error, Result, Value};
use crate::schema::{Draw, Field, FieldType, Gene, Mutation, Rate, Species};

const OPTIONS: [&str; 12] =
    ["min", "max", "whole", "choices", "length", "step", "sd", "rate", "percent", "doc", "was", "migrate"];
const LONGEST_LIST: f64 = 100_000.0;

/// A rate that is a name stays at 1 until [`link_rates`] has run.
pub fn gene_field(entry: &Entry<'_>) -> Result<Field> {
    let (default, options) = marked(entry, "gene", &OPTIONS)?;
    let mut field = field(&default, &options)?;
    let length = options.read("length", |length| {
        length.number_that(
            |n| n.fract() == 0.0 && (1.0..=LONGEST_LIST).contains(&n),
            "a whole number, 1 or more",
        )
    })?;
    if let (Some(length), Draw::Fixed(each @ Value::Number(_))) = (length, &field.start) {
        let list = Value::List(Arc::new(vec![each.clone(); length as usize]));
        (field.kind, field.start) = (FieldType::List, Draw::Fixed(list));
    }
    let (min, max) = bounds(&options)?;
    let rate = options.get("rate");
    let mut gene = Gene {
        min,
        max,
        whole: options.read("whole", Entry::truth)?.unwrap_or(false),
        choices: options.read("choices", Entry::list)?.unwrap_or_default(),
        length: length.map(|length| length as usize).or_else(|| numbers_in(&field.start)),
        mutation: mutation(&options)?,
        rate: Rate::Fixed(rate.as_ref().map(fixed_rate).transpose()?.unwrap_or(1.0)),
        percent: options.read("percent", Entry::truth)?.unwrap_or(false),
    };
    let holds_numbers = gene.choices.is_empty()
        && (field.kind == FieldType::Number || (field.kind == FieldType::List && gene.length.is_some()));
    let misplaced = ["step", "sd", "min", "max", "whole", "length", "percent"]
        .into_iter()
        .find_map(|key| options.get(key));
    if let Some(option) = misplaced.filter(|_| !holds_numbers) {
        return Err(option
            .error(format!("`{}` is only for a gene that is a number or a list of numbers", option.name()))
            .note("a gene with `choices`, or one that is true or false, mutates if it has a `rate`"));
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
    let step = if let Mutation::Step(step) = gene.mutation { step } else { 0.0 };
    if gene.whole && [min, max, step].iter().any(|number| number.is_finite() && number.fract() != 0.0) {
        return Err(entry.error("the `min`, `max` and `step` of a whole gene must be whole numbers"));
    }
    let choices = gene.choices.clone();
    field.gene = Some(gene);
    for draw in choices.into_iter().map(Draw::Fixed).chain([field.start.clone()]) {
        field.accept(draw)?;
    }
    Ok(field)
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
        let Some((rate, Ok(name))) =
            entry.part("options").get("rate").map(|rate| (rate.clone(), rate.text()))
        else {
            continue;
        };
        let fields = species.layout.fields.iter().enumerate();
        let genes = fields.filter(|(_, field)| field.gene.is_some() && field.kind == FieldType::Number);
        let params = species.params.iter().enumerate().filter(|(_, param)| param.default.number().is_some());
        let sources: Vec<(&String, Rate)> = (genes.map(|(index, field)| (&field.name, Rate::Gene(index))))
            .chain(params.map(|(index, param)| (&param.name, Rate::Param(index))))
            .collect();
        let found =
            sources.iter().find(|(known, _)| **known == name).map(|&(_, rate)| rate).ok_or_else(|| {
                Error::new(format!("there is no gene or parameter `{name}` that holds a number"))
                    .at(rate.site())
                    .suggest(&name, sources.iter().map(|(name, _)| name))
            })?;
        if let Rate::Gene(index) = found
            && let Field { gene: Some(Gene { percent: false, .. }), start: Draw::Fixed(start), .. } =
                &species.layout.fields[index]
            && start.number().is_some_and(|start| start > 1.0)
        {
            return Err(Error::new(format!(
                "a rate is a chance from 0 to 1, but `{name}` starts at {start}"
            ))
            .at(rate.site())
            .note(format!("if it counts in percent, give `{name}` the option percent = true")));
        }
        let field = species.layout.fields.iter_mut().find(|field| field.name == entry.name());
        field.and_then(|field| field.gene.as_mut()).into_iter().for_each(|gene| gene.rate = found);
    }
    Ok(())
}
