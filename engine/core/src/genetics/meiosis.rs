//! Gametes, and the linkage map that they follow.

use crate::base::Stream;
use crate::schema::{DiploidGene, GeneticArchitecture, Locus, MappedLocus};

/// Puts every locus in order, with its chance of recombining with the one before.
pub fn linkage_map(genes: &[DiploidGene]) -> Vec<MappedLocus> {
    let mut loci: Vec<(usize, usize, &Locus)> = Vec::new();
    for (gene, declared) in genes.iter().enumerate() {
        loci.extend(declared.loci.iter().enumerate().map(|(index, locus)| (gene, index, locus)));
    }
    loci.sort_by(|(.., a), (.., b)| a.chromosome.cmp(&b.chromosome).then(a.position.total_cmp(&b.position)));

    let mut previous: Option<&Locus> = None;
    let mut map = Vec::new();
    for (gene, locus, place) in loci {
        let recombination = match previous.replace(place) {
            Some(before) if place.chromosome.is_some() && before.chromosome == place.chromosome => {
                haldane(place.position - before.position)
            }
            _ => 0.5,
        };
        map.push(MappedLocus { gene, locus, recombination });
    }
    map
}

/// The chance of an odd number of crossovers within so many centimorgans, if none hinders another.
fn haldane(distance: f64) -> f64 {
    -libm::expm1(-distance / 50.0) / 2.0
}

/// Makes a gamete. `take` is told each gene and locus, and which of the parent's two copies to pass on.
pub fn gamete(
    architecture: &GeneticArchitecture,
    is_male: bool,
    stream: &mut Stream,
    mut take: impl FnMut(usize, usize, usize),
) {
    let mut copy = 0;
    for &MappedLocus { gene, locus, recombination } in &architecture.linkage_map {
        copy ^= usize::from(stream.chance(recombination));
        let has_one_copy = is_male && architecture.diploid_genes[gene].loci[locus].is_on_x();
        take(gene, locus, if has_one_copy { 0 } else { copy });
    }
}
