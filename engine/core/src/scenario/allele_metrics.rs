//! Reading the metrics of population genetics.

use crate::base::{Error, Result};
use crate::formats::yaml::At;
use crate::genetics::AlleleStatistic;
use crate::schema::FieldType;
use crate::world::{AlleleSurvey, Blueprint, diploid_genes};

/// Refuses a key that belongs to another kind of metric than `of`.
pub fn check_keys(metric: &At<'_>, of: &At<'_>) -> Result<()> {
    for (key, kind) in [("allele", "frequency"), ("between", "fst")] {
        if metric.key(key).is_present() && of.name != kind {
            return Err(metric.key(key).error(format!("`{key}` goes with `{kind}`, not with `{}`", of.name)));
        }
    }
    Ok(())
}

/// Reads `KIND` or `KIND.GENE` under `of`, and gives the kind's number. None for any other kind of metric.
pub fn read(metric: &At<'_>, of: &At<'_>, blueprint: &Blueprint) -> Result<Option<(usize, AlleleSurvey)>> {
    let statistic = match of.name {
        "heterozygosity" => Some(AlleleStatistic::Heterozygosity),
        "expected_heterozygosity" => Some(AlleleStatistic::ExpectedHeterozygosity),
        "inbreeding" => Some(AlleleStatistic::Inbreeding),
        "frequency" | "fst" => None,
        _ => return Ok(None),
    };
    let (kind, gene) =
        subject(of.text()?.unwrap_or_default(), blueprint).map_err(|error| of.locate(error))?;
    let among = blueprint.catalog.kinds[kind].species().iter().map(|&species| &blueprint.species[species]);
    let genes = diploid_genes(among.clone(), gene).map_err(|error| of.locate(error))?;

    let (allele, between) = (metric.key("allele"), metric.key("between"));
    let statistic = match statistic {
        Some(statistic) => statistic,
        None if of.name == "fst" => match between.text()? {
            Some(field) => AlleleStatistic::Fst(field.to_owned()),
            None => {
                let example = "name the field that tells them apart, as in { fst: mouse, between: island }";
                return Err(of.error("`fst` compares subpopulations").note(example));
            }
        },
        None if gene.is_none() || !allele.is_present() => {
            let example = "write { frequency: mouse.coat, allele: dark }";
            return Err(of.error("`frequency` needs a gene and one of its alleles").note(example));
        }
        None if genes[0].allele_type == FieldType::Text => AlleleStatistic::Frequency(allele.text_value()?),
        None => AlleleStatistic::Frequency(allele.value()?),
    };

    let survey = AlleleSurvey { statistic, gene: gene.map(str::to_owned) };
    let detail = if of.name == "fst" { between } else { allele };
    survey.check(among).map_err(|error| detail.locate(error))?;
    Ok(Some((kind, survey)))
}

fn subject<'a>(text: &'a str, blueprint: &Blueprint) -> Result<(usize, Option<&'a str>)> {
    let kinds = &blueprint.catalog.kinds;
    let (name, gene) = match text.rsplit_once('.') {
        Some((name, gene)) if !kinds.contains_key(text) => (name, Some(gene)),
        _ => (text, None),
    };
    match kinds.get_index_of(name).filter(|_| !name.is_empty()) {
        Some(kind) => Ok((kind, gene)),
        None => Err(Error::new(format!("there is no species or tag `{name}`"))
            .suggest(name, kinds.keys().filter(|name| !name.is_empty()))
            .note("write SPECIES for all its diploid genes, or SPECIES.GENE for one")),
    }
}
