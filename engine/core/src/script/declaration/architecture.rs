//! Reading what ties genes together: `sexes`, the loci of diploid genes, and the layers of brains.

use std::sync::Arc;

use super::{Entry, not_negative};
use crate::base::{Error, FARTHEST, Items, Result, Value, words};
use crate::genetics;
use crate::schema::{
    Brain, DiploidGene, Draw, FEMALE, Field, FieldType, Gene, GeneticArchitecture, Layout, Locus, MALE, Role,
    Species, X,
};

const MOST_LOCI: usize = 50_000;
/// In centimorgans. At a million bases to each, it fits the positions of a VCF file.
const LONGEST_CHROMOSOME: f64 = 2000.0;

/// Adds the fields that hold the sex and the alleles, and says which they are.
pub fn complete(table: &Entry<'_>, species: &mut Species) -> Result<()> {
    let entries = table.read("genes", Entry::entries)?.unwrap_or_default();
    let mut fields = std::mem::take(&mut species.layout.fields);
    let has_sexes = table.read("sexes", Entry::truth)?.unwrap_or(false);
    if let Some(entry) = table.get("sexes").filter(|_| has_sexes) {
        add_field(table, &mut fields, sex_field(&entry))?;
    }

    let mut genes = Vec::new();
    for entry in &entries {
        let Some(field) = fields.iter_mut().find(|field| field.name == entry.name()) else { continue };
        let declared = diploid_gene(&entry.part("options"), field, has_sexes);
        let Some(gene) = declared.map_err(|error| error.at(entry.site()))? else { continue };
        let alleles = alleles_field(&gene, field).map_err(|error| error.at(entry.site()))?;
        field.gene = field.gene.take().map(as_expressed);
        add_field(table, &mut fields, alleles)?;
        genes.push(gene);
    }

    let layout = Layout::new(fields);
    for gene in &mut genes {
        gene.expressed = layout.position(&gene.name).unwrap_or_default();
        gene.alleles = layout.position(&alleles_name(&gene.name)).unwrap_or_default();
    }
    let brains = entries.iter().filter_map(|entry| brain(entry, &layout).transpose());
    species.architecture = Arc::new(GeneticArchitecture {
        sex: layout.position("sex").filter(|_| has_sexes),
        brains: brains.collect::<Result<_>>()?,
        linkage_map: genetics::linkage_map(&genes),
        diploid_genes: genes,
    });
    species.layout = layout;
    Ok(())
}

fn alleles_name(gene: &str) -> String {
    format!("{gene}_alleles")
}

fn add_field(table: &Entry<'_>, fields: &mut Vec<Field>, field: Field) -> Result<()> {
    let name = &field.name;
    if fields.iter().any(|known| known.name == *name) || table.part("methods").get(name).is_some() {
        return Err(Error::new(format!("this adds the field `{name}`, which the species declares too"))
            .at(field.site)
            .with_hint(format!("rename or remove its own `{name}`")));
    }
    fields.push(field);
    Ok(())
}

fn sex_field(entry: &Entry<'_>) -> Field {
    let sexes = [FEMALE, MALE].map(|sex| Value::Text(sex.into()));
    Field {
        start: Draw::Choice(sexes.iter().map(|sex| (1.0, Draw::Fixed(sex.clone()))).collect()),
        gene: Some(Gene { choices: sexes.to_vec(), role: Role::Sex, ..Gene::default() }),
        site: Some(entry.site()),
        ..Field::new("sex", sexes[0].clone())
    }
}

fn diploid_gene(options: &Entry<'_>, field: &Field, has_sexes: bool) -> Result<Option<DiploidGene>> {
    let (Some(gene), Draw::Fixed(default)) = (&field.gene, &field.start) else { return Ok(None) };
    if options.get("chromosome").is_none() {
        refuse_any(options, &["position", "spacing"], "a gene that has a `chromosome`")?;
        if options.get("loci").is_none() {
            return refuse_any(options, &["dominance"], "a gene that has a `chromosome` or `loci`")
                .map(|()| None);
        }
    }

    let reference = match default {
        Value::List(items) if gene.length.is_some() => items[0].clone(),
        single => single.clone(),
    };
    let allele_type = FieldType::of(&reference);
    let mut allele =
        Gene { length: None, min: gene.min.max(-FARTHEST), max: gene.max.min(FARTHEST), ..gene.clone() };
    match allele_type {
        FieldType::Number => allele.check(&field.name, &reference)?,
        FieldType::Boolean if options.get("choices").is_none() => allele.choices.reverse(),
        FieldType::Boolean | FieldType::Text if !allele.choices.is_empty() => {}
        _ => {
            return Err(Error::new(format!("`{}` cannot be diploid", field.name))
                .note("an allele is a number, true or false, or a text from a list of `choices`"));
        }
    }
    allele.choices.iter().try_for_each(|choice| allele.check(&field.name, choice))?;

    let loci = loci(options, gene.length, has_sexes)?;
    if allele_type != FieldType::Number {
        let in_order = |error: Error| error.note("of other alleles, the earlier in `choices` is dominant");
        refuse_any(options, &["dominance"], "a gene of numbers").map_err(in_order)?;
        if loci.len() > 1 {
            return Err(Error::new(format!("`{}` can have only one locus", field.name))
                .note("the alleles of many loci are averaged, so they must be numbers: choices = { 0, 1 }"));
        }
    }
    let is_share = |share: f64| (0.0..=1.0).contains(&share);
    let dominance = options.read("dominance", |entry| entry.number_that(is_share, "a share from 0 to 1"))?;
    Ok(Some(DiploidGene {
        name: field.name.clone(),
        expressed: 0,
        alleles: 0,
        loci,
        allele,
        allele_type,
        reference,
        dominance: dominance.unwrap_or(0.5),
        is_list: gene.length.is_some(),
    }))
}

fn refuse_any(options: &Entry<'_>, keys: &[&str], meant_for: &str) -> Result<()> {
    let Some(option) = keys.iter().find_map(|key| options.get(key)) else { return Ok(()) };
    Err(option.error(format!("`{}` is only for {meant_for}", option.name())))
}

/// `length` is that of a list gene, which has a locus for each item.
fn loci(options: &Entry<'_>, length: Option<usize>, has_sexes: bool) -> Result<Vec<Locus>> {
    let chromosomes = options.read("chromosome", |entry| chromosomes(entry, has_sexes))?.unwrap_or_default();
    let positions = options.read("position", positions)?.unwrap_or(vec![0.0]);
    let spacing = options.read("spacing", not_negative)?.unwrap_or(1.0);
    let is_count = |count: f64| count.fract() == 0.0 && count >= 1.0;
    let declared = options.read("loci", |entry| entry.number_that(is_count, "a whole number, 1 or more"))?;
    let count =
        declared.map(|count| count as usize).or(length).unwrap_or(positions.len().max(chromosomes.len()));

    if count > MOST_LOCI {
        return Err(Error::new(format!("a gene can have at most {} loci", words::grouped(MOST_LOCI as u64))));
    } else if let Some(length) = length.filter(|&length| length != count) {
        return Err(Error::new(format!("a list of {length} numbers has {length} loci, not {count}")));
    } else if chromosomes.len() > count {
        return Err(Error::new("this gene has more chromosomes than loci"));
    } else if chromosomes.is_empty() {
        return Ok(vec![Locus { chromosome: None, position: 0.0 }; count]);
    } else if positions.len() > 1 {
        refuse_any(options, &["spacing"], "a gene with one `position`")?;
        if positions.len() != count {
            return Err(Error::new(format!("this gene has {count} loci, but {} positions", positions.len())));
        }
    }

    let mut loci = Vec::new();
    for (number, chromosome) in chromosomes.iter().enumerate() {
        let [first, end] = [number, number + 1].map(|number| (number * count).div_ceil(chromosomes.len()));
        for index in first..end {
            let spaced = positions[0] + (index - first) as f64 * spacing;
            let position = if positions.len() > 1 { positions[index] } else { spaced };
            loci.push(Locus { chromosome: Some(chromosome.clone()), position });
        }
    }
    if loci.iter().any(|locus| locus.position > LONGEST_CHROMOSOME) {
        return Err(Error::new(format!(
            "a chromosome can be at most {LONGEST_CHROMOSOME} centimorgans long"
        ))
        .note("lower `position` or `spacing`, or list more chromosomes"));
    }
    Ok(loci)
}

fn one_or_many(entry: &Entry<'_>) -> Vec<Value> {
    match entry.value() {
        Ok(Value::List(items)) => items.to_vec(),
        other => other.into_iter().collect(),
    }
}

fn chromosomes(entry: &Entry<'_>, has_sexes: bool) -> Result<Vec<Arc<str>>> {
    let is_plain = |text: &str| {
        !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
    };
    let name = |value: &Value| {
        let text = matches!(value, Value::Number(_) | Value::Text(_)).then(|| value.to_string());
        text.filter(|text| is_plain(text)).map(Arc::<str>::from)
    };
    let names: Option<Vec<_>> = one_or_many(entry).iter().map(name).collect();
    let names = names.filter(|names| !names.is_empty());
    let names = names
        .ok_or_else(|| entry.wrong("a whole number, a name of letters and digits, or a list of them"))?;

    for name in &names {
        match &**name {
            X if !has_sexes => {
                return Err(entry.error("an X needs sexes").with_hint("add sexes = true to the species"));
            }
            "x" if has_sexes => {
                return Err(entry.error("the sex chromosome is written with a capital: \"X\""));
            }
            "Y" | "y" if has_sexes => {
                return Err(entry
                    .error("the Y carries no genes")
                    .note("to pass a value from father to son, give it to `reproduce`"));
            }
            _ => {}
        }
    }
    Ok(names)
}

fn positions(entry: &Entry<'_>) -> Result<Vec<f64>> {
    let position = |value: &Value| value.number().filter(|&number| number >= 0.0).map(|number| number + 0.0);
    let positions: Option<Vec<f64>> = one_or_many(entry).iter().map(position).collect();
    let positions = positions.filter(|positions| !positions.is_empty());
    positions.ok_or_else(|| entry.wrong("centimorgans from 0 up: one number, or one for each locus"))
}

fn alleles_field(gene: &DiploidGene, declared: &Field) -> Result<Field> {
    let length = Some(2 * gene.loci.len());
    Ok(Field {
        start: gene.accept(declared.start.clone())?,
        gene: Some(Gene { length, role: Role::Alleles, ..gene.allele.clone() }),
        doc: Some(format!("the two alleles at each locus of `{}`", gene.name)),
        was: declared.was.as_deref().map(alleles_name),
        site: declared.site.clone(),
        ..Field::new(&alleles_name(&gene.name), Value::List(Items::new()))
    })
}

/// Alleles that are a choice of numbers express any number between them.
fn as_expressed(gene: Gene) -> Gene {
    let numbers = || gene.choices.iter().filter_map(Value::number);
    match numbers().reduce(f64::min).zip(numbers().reduce(f64::max)) {
        Some((min, max)) => Gene { min, max, choices: Vec::new(), role: Role::Expressed, ..gene },
        None => Gene { role: Role::Expressed, ..gene },
    }
}

fn brain(entry: &Entry<'_>, layout: &Layout) -> Result<Option<Brain>> {
    let options = entry.part("options");
    let (Some(option), Some(weights)) = (options.get("layers"), layout.position(entry.name())) else {
        return refuse_any(&options, &["activity"], "a gene that has `layers`").map(|()| None);
    };
    let names = |layer: Entry<'_>| Ok(layer.list()?.iter().map(Value::to_string).collect());
    let layers: Vec<Vec<String>> = option.items().map(names).collect::<Result<_>>()?;
    if layers.len() < 2 || layers.iter().any(Vec::is_empty) {
        return Err(option.error("`layers` must be two or more lists of neurons' names"));
    }
    let needed: usize = layers.windows(2).map(|pair| (pair[0].len() + 1) * pair[1].len()).sum();
    if layout.fields[weights].gene.as_ref().and_then(|gene| gene.length) != Some(needed) {
        return Err(option
            .error(format!("these layers need a gene that is a list of {needed} numbers"))
            .note("each neuron past the first layer has a bias, and a weight for each of the layer before"));
    }

    let list_named = |activity: &Entry<'_>| {
        let found = layout.position(&activity.text()?);
        let list = found.filter(|&field| layout.fields[field].kind == FieldType::List);
        list.ok_or_else(|| activity.wrong("the name of a list under `state`"))
    };
    Ok(Some(Brain { weights, layers, activity: options.read("activity", list_named)? }))
}
