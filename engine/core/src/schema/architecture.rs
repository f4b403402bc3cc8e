//! Where a species' diploid genes lie, and which fields hold their alleles.

use std::sync::Arc;

use super::{Draw, FieldType, Gene};
use crate::base::{Error, Result, Value};

pub const FEMALE: &str = "female";
pub const MALE: &str = "male";
/// The chromosome of which a male has one.
pub const X: &str = "X";

/// How a species' genes fit together. Fields go by their places in its `fields`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GeneticArchitecture {
    /// In order of name.
    pub diploid_genes: Vec<DiploidGene>,
    /// The field that holds `female` or `male`, if the species has sexes.
    pub sex: Option<usize>,
    /// The genes that are the weights of layered networks.
    pub brains: Vec<Brain>,
    /// Every locus, chromosome by chromosome and along each.
    pub(crate) linkage_map: Vec<MappedLocus>,
}

/// A gene with two alleles at each of its loci.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DiploidGene {
    /// What scripts call it.
    pub name: String,
    /// The field that holds the value which the alleles express.
    pub expressed: usize,
    /// The field that holds the alleles: a list of two for each locus, the mother's first.
    pub alleles: usize,
    /// At least one.
    pub loci: Vec<Locus>,
    /// What one allele may be. If it is not a number, an earlier choice is dominant over a later.
    pub(crate) allele: Gene,
    pub(crate) allele_type: FieldType,
    /// The script's default for the first allele.
    pub(crate) reference: Value,
    /// How far a heterozygote lies from its lesser number towards its greater.
    pub(crate) dominance: f64,
    /// Whether each locus is expressed by itself, as an item of a list.
    pub(crate) is_list: bool,
}

/// A place in the genome.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Locus {
    /// None if it is linked to no other locus.
    pub chromosome: Option<Arc<str>>,
    /// In centimorgans.
    pub position: f64,
}

/// A list gene that holds, for each neuron after the first layer, its bias and then a weight for each
/// neuron of the layer before.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Brain {
    /// The gene's field.
    pub weights: usize,
    /// The names of the neurons, from the inputs to the outputs.
    pub layers: Vec<Vec<String>>,
    /// A list field with each neuron's last value, in that order.
    pub activity: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MappedLocus {
    pub gene: usize,
    pub locus: usize,
    /// The chance that a gamete takes it from another copy than it took the locus before.
    pub recombination: f64,
}

impl Locus {
    /// Whether a male has only the first of its two alleles.
    pub fn is_on_x(&self) -> bool {
        self.chromosome.as_deref() == Some(X)
    }
}

impl GeneticArchitecture {
    /// The diploid gene whose expressed value or alleles a field holds.
    pub fn diploid_gene(&self, field: usize) -> Option<&DiploidGene> {
        self.diploid_genes.iter().find(|gene| gene.expressed == field || gene.alleles == field)
    }

    /// The texts that `sex` may hold, though no script need write them.
    pub(crate) fn sexes(&self) -> &'static [&'static str] {
        if self.sex.is_some() { &[FEMALE, MALE] } else { &[] }
    }

    pub(crate) fn named(&self, name: &str) -> Option<&DiploidGene> {
        self.diploid_genes.iter().find(|gene| gene.name == name)
    }

    /// The field through which a gene is inherited.
    pub(crate) fn inherited_field(&self, field: usize) -> usize {
        self.diploid_gene(field).map_or(field, |gene| gene.alleles)
    }

    /// Whether a gamete of one can join a gamete of the other.
    pub(crate) fn pairs_with(&self, other: &Self) -> bool {
        let are_alike = |(own, other): (&DiploidGene, &DiploidGene)| {
            own.name == other.name && own.loci == other.loci && own.allele.choices == other.allele.choices
        };
        self.sex.is_some() == other.sex.is_some()
            && self.diploid_genes.len() == other.diploid_genes.len()
            && self.diploid_genes.iter().zip(&other.diploid_genes).all(are_alike)
    }
}

impl DiploidGene {
    /// All its alleles, from a list of them, or from the value of a homozygote.
    pub(crate) fn genotype(&self, value: Value) -> Result<Vec<Value>> {
        let count = 2 * self.loci.len();
        let alleles = match value {
            Value::List(items) if items.len() == count => items.to_vec(),
            Value::List(items) if self.is_list && items.len() == self.loci.len() => {
                items.iter().flat_map(|item| [item.clone(), item.clone()]).collect()
            }
            Value::List(items) => {
                let (name, given) = (&self.name, items.len());
                return Err(Error::new(format!("`{name}` has {count} alleles, not {given}"))
                    .note("list two for each locus, or give one value for them all"));
            }
            single => vec![single; count],
        };
        let check = |allele| {
            let allele = self.allele_type.accept(&self.name, allele)?;
            self.allele.check_form(&self.name, &allele).map(|()| allele)
        };
        alleles.into_iter().map(check).collect()
    }

    /// Checks what it is to start as, and gives the draw for its list of alleles.
    pub(crate) fn accept(&self, draw: Draw) -> Result<Draw> {
        let name = &self.name;
        let is_genotype = |(_, option): &(f64, Draw)| matches!(option, Draw::Fixed(Value::List(_)));
        match draw {
            Draw::Fixed(value) => {
                let alleles = self.genotype(value)?;
                alleles.iter().try_for_each(|allele| self.allele.check(name, allele))?;
                Ok(Draw::Fixed(Value::List(alleles.into())))
            }
            Draw::Choice(options) if options.iter().any(is_genotype) => {
                let accepted = options.into_iter().map(|(weight, draw)| Ok((weight, self.accept(draw)?)));
                accepted.collect::<Result<_>>().map(Draw::Choice)
            }
            _ if !self.allele.choices.is_empty() && !draw.is_listed() => {
                Err(Error::new(format!("an allele of `{name}` can only be one of its choices"))
                    .note("draw it with { choice: [a, b], weights: [0.9, 0.1] }"))
            }
            _ => {
                let each = draw.checked(name, self.allele_type, &|value| self.allele.check(name, value))?;
                Ok(Draw::Each(2 * self.loci.len(), Box::new(each)))
            }
        }
    }

    /// What one agent has at a locus. A male has no second allele on the X.
    pub(crate) fn pair<'a>(
        &self,
        alleles: &'a [Value],
        locus: usize,
        is_male: bool,
    ) -> (&'a Value, Option<&'a Value>) {
        let is_single = is_male && self.loci[locus].is_on_x();
        (&alleles[2 * locus], (!is_single).then(|| &alleles[2 * locus + 1]))
    }
}
