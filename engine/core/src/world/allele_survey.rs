//! Asking about the alleles of many agents, for scripts and metrics alike.

use std::collections::{BTreeMap, BTreeSet};

use super::World;
use crate::base::{Error, Result, Row, Value};
use crate::genetics::{AlleleStatistic, Genotype, Label};
use crate::schema::{DiploidGene, FieldType, Species};
use crate::space::Occupants;

#[derive(Clone, Debug)]
pub struct AlleleSurvey {
    pub statistic: AlleleStatistic,
    /// None for every diploid gene.
    pub gene: Option<String>,
}

/// One agent's alleles of one gene.
struct Carrier<'a> {
    gene: &'a DiploidGene,
    alleles: &'a [Value],
    is_male: bool,
    subpopulation: usize,
}

impl AlleleSurvey {
    /// Checks that it can be asked of some of these species.
    pub fn check<'a>(&self, among: impl Iterator<Item = &'a Species> + Clone) -> Result<()> {
        let genes = diploid_genes(among.clone(), self.gene.as_deref())?;
        match &self.statistic {
            AlleleStatistic::Frequency(allele) => {
                let verdicts = genes.iter().map(|gene| check_allele(gene, allele));
                verdicts.reduce(Result::or).unwrap_or(Ok(()))
            }
            AlleleStatistic::Fst(between) if between != "species" => check_dividing_field(among, between),
            _ => Ok(()),
        }
    }

    /// Agents that lack the gene, or the field that divides them, are left out. `work` is added to.
    pub fn measure(&self, world: &World, rows: &[Row], work: &mut usize) -> Option<f64> {
        let members = self.subpopulations(world, rows);
        let all = world.blueprint.species.iter().flat_map(|species| &species.architecture.diploid_genes);
        let names: BTreeSet<&str> = match &self.gene {
            Some(name) => [name.as_str()].into(),
            None => all.map(|gene| gene.name.as_str()).collect(),
        };

        let [mut numerator, mut denominator] = [0.0; 2];
        let mut genotypes = Vec::new();
        for name in names {
            let mut carriers: Vec<_> =
                members.iter().filter_map(|&member| carrier(world, member, name)).collect();
            *work += members.len();
            for locus in 0.. {
                carriers.retain(|carrier| locus < carrier.gene.loci.len());
                if carriers.is_empty() {
                    break;
                }
                genotypes.clear();
                genotypes.extend(carriers.iter().map(|carrier| carrier.genotype(locus)));
                let terms = self.statistic.terms(&genotypes);
                numerator += terms[0];
                denominator += terms[1];
                *work += 2 * genotypes.len();
            }
        }
        (denominator > 0.0).then(|| numerator / denominator)
    }

    /// Each agent with the number of its subpopulation. The numbers do not depend on the agents' order.
    fn subpopulations(&self, world: &World, rows: &[Row]) -> Vec<(Row, usize)> {
        let AlleleStatistic::Fst(between) = &self.statistic else {
            return rows.iter().map(|&row| (row, 0)).collect();
        };
        let value = |&row: &Row| {
            let species = &world.blueprint.species[world.agents.species(row)];
            match between.as_str() {
                "species" => Some((row, Value::Text(species.name.as_str().into()))),
                name => Some((row, world.agents.record(row).get(species.layout.field(name)?))),
            }
        };
        let values: Vec<(Row, Value)> = rows.iter().filter_map(value).collect();
        let labels: BTreeSet<Label<'_>> = values.iter().map(|(_, value)| Label::of(value)).collect();
        let numbers: BTreeMap<Label<'_>, usize> = labels.into_iter().zip(0..).collect();
        values.iter().map(|(row, value)| (*row, numbers[&Label::of(value)])).collect()
    }
}

impl<'a> Carrier<'a> {
    fn genotype(&self, locus: usize) -> Genotype<'a> {
        let (first, second) = self.gene.pair(self.alleles, locus, self.is_male);
        Genotype { subpopulation: self.subpopulation, first: Label::of(first), second: second.map(Label::of) }
    }
}

fn carrier<'a>(world: &'a World, (row, subpopulation): (Row, usize), name: &str) -> Option<Carrier<'a>> {
    let species = &world.blueprint.species[world.agents.species(row)];
    let (gene, record) = (species.architecture.named(name)?, world.agents.record(row));
    Some(Carrier {
        gene,
        alleles: record.alleles(species, gene),
        is_male: record.is_male(species),
        subpopulation,
    })
}

/// These species' diploid genes of one name, or of any. There is at least one.
pub fn diploid_genes<'a>(
    among: impl Iterator<Item = &'a Species> + Clone,
    name: Option<&str>,
) -> Result<Vec<&'a DiploidGene>> {
    const ADVICE: &str = "a gene is diploid if it has a `chromosome` or a number of `loci`";
    let all = among.clone().flat_map(|species| &species.architecture.diploid_genes);
    let found: Vec<_> = all.clone().filter(|gene| name.is_none_or(|name| gene.name == name)).collect();
    match name {
        _ if !found.is_empty() => Ok(found),
        None => Err(Error::new("there are no diploid genes to measure").note(ADVICE)),
        Some(name) if among.clone().any(|species| species.layout.field(name).is_some()) => {
            Err(Error::new(format!("`{name}` is not a diploid gene")).note(ADVICE))
        }
        Some(name) => Err(Error::new(format!("there is no diploid gene `{name}`"))
            .suggest(name, all.map(|gene| &gene.name))),
    }
}

pub fn check_allele(gene: &DiploidGene, allele: &Value) -> Result<()> {
    let allele = gene.allele_type.accept(&gene.name, allele.clone())?;
    gene.allele.check(&gene.name, &allele)
}

fn check_dividing_field<'a>(among: impl Iterator<Item = &'a Species> + Clone, name: &str) -> Result<()> {
    let mut fields = among.clone().filter_map(|species| species.layout.field(name)).peekable();
    if fields.peek().is_none() {
        let names = among.flat_map(|species| species.layout.names()).chain(["species"]);
        return Err(
            Error::new(format!("there is no field `{name}` to tell subpopulations by")).suggest(name, names)
        );
    }
    match fields.find(|field| field.kind.is_container() || field.kind == FieldType::Vec) {
        Some(field) => Err(Error::new(format!("`{name}` holds {}", field.kind.described()))
            .note("subpopulations are told apart by a number, a truth, text or an agent")),
        None => Ok(()),
    }
}
