//! The statistics of population genetics, added up locus by locus.

use std::collections::BTreeMap;

use crate::base::Value;

/// A value that can be sorted and counted: an allele, or what marks a subpopulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label<'a> {
    Truth(bool),
    /// Its bits.
    Number(u64),
    Text(&'a str),
    Agent(u64),
    Other,
}

impl<'a> Label<'a> {
    pub fn of(value: &'a Value) -> Self {
        match value {
            Value::Boolean(truth) => Self::Truth(*truth),
            Value::Number(number) => Self::Number((number + 0.0).to_bits()),
            Value::Text(text) => Self::Text(text),
            Value::Agent(agent) => Self::Agent(agent.id),
            _ => Self::Other,
        }
    }
}

/// What one individual has at one locus.
#[derive(Clone, Copy)]
pub struct Genotype<'a> {
    pub subpopulation: usize,
    pub first: Label<'a>,
    /// None on a male's X.
    pub second: Option<Label<'a>>,
}

#[derive(Clone, Debug)]
pub enum AlleleStatistic {
    Frequency(Value),
    Heterozygosity,
    ExpectedHeterozygosity,
    Inbreeding,
    /// Between the subpopulations that share a value of this field.
    Fst(String),
}

impl AlleleStatistic {
    /// One locus' part of the numerator and of the denominator. Over many loci, each is added up first.
    pub fn terms(&self, genotypes: &[Genotype<'_>]) -> [f64; 2] {
        let alleles = genotypes.iter().flat_map(|genotype| [Some(genotype.first), genotype.second]).flatten();
        let pairs = genotypes.iter().filter_map(|genotype| Some([genotype.first, genotype.second?]));
        let observed = || share(pairs.clone().map(|[first, second]| first != second));
        let for_mean = |value: Option<f64>| value.map_or([0.0; 2], |value| [value, 1.0]);

        match self {
            Self::Frequency(wanted) => for_mean(share(alleles.map(|allele| allele == Label::of(wanted)))),
            Self::Heterozygosity => for_mean(observed()),
            Self::ExpectedHeterozygosity => for_mean(gene_diversity(alleles)),
            Self::Inbreeding => match (observed(), gene_diversity(pairs.clone().flatten())) {
                (Some(observed), Some(expected)) => [expected - observed, expected],
                _ => [0.0; 2],
            },
            Self::Fst(_) => weir_cockerham(genotypes),
        }
    }
}

fn share(truths: impl Iterator<Item = bool>) -> Option<f64> {
    let (held, count) =
        truths.fold((0.0, 0.0), |(held, count), truth| (held + f64::from(truth), count + 1.0));
    (count > 0.0).then(|| held / count)
}

/// The chance that two alleles differ, if they are drawn with replacement.
fn gene_diversity<'a>(alleles: impl Iterator<Item = Label<'a>>) -> Option<f64> {
    let mut alleles: Vec<Label<'_>> = alleles.collect();
    alleles.sort_unstable();
    let alike: f64 = alleles.chunk_by(|a, b| a == b).map(|run| square(run.len() as f64)).sum();
    (!alleles.is_empty()).then(|| 1.0 - alike / square(alleles.len() as f64))
}

fn square(number: f64) -> f64 {
    number * number
}

/// The variance between subpopulations and the whole variance, as Weir and Cockerham (1984) estimate them
/// by an analysis of variance of each allele's presence.
fn weir_cockerham(genotypes: &[Genotype<'_>]) -> [f64; 2] {
    let mut sizes: BTreeMap<usize, f64> = BTreeMap::new();
    let mut copies = Vec::new();
    let mut heterozygotes = 0.0;
    for &Genotype { subpopulation, first, second } in genotypes {
        let Some(second) = second else { continue };
        *sizes.entry(subpopulation).or_default() += 1.0;
        copies.extend([(first, subpopulation), (second, subpopulation)]);
        heterozygotes += f64::from(first != second);
    }
    let groups = sizes.len() as f64;
    let individuals: f64 = sizes.values().sum();
    if groups < 2.0 || individuals == groups {
        return [0.0; 2];
    }

    // Sums of squares about zero, added up over the alleles.
    copies.sort_unstable();
    let of_allele = |run: &[(Label<'_>, usize)]| square(run.len() as f64) / (2.0 * individuals);
    let of_whole: f64 = copies.chunk_by(|a, b| a.0 == b.0).map(of_allele).sum();
    let of_group = |run: &[(Label<'_>, usize)]| square(run.len() as f64) / (2.0 * sizes[&run[0].1]);
    let of_groups: f64 = copies.chunk_by(|a, b| a == b).map(of_group).sum();
    let of_individuals = 2.0 * individuals - heterozygotes;

    let between_groups = (of_groups - of_whole) / (groups - 1.0);
    let between_individuals = (of_individuals - of_groups) / (individuals - groups);
    let within_individuals = heterozygotes / individuals;
    let squared_sizes: f64 = sizes.values().copied().map(square).sum();
    let typical_size = (individuals - squared_sizes / individuals) / (groups - 1.0);

    let between = (between_groups - between_individuals) / (2.0 * typical_size);
    [between, between + (between_individuals + within_individuals) / 2.0]
}
