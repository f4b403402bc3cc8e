//! The value that a diploid gene's alleles give it.

use crate::base::Value;
use crate::schema::{DiploidGene, FieldType};

pub fn expressed(gene: &DiploidGene, alleles: &[Value], is_male: bool) -> Value {
    let pair = |locus| {
        let (first, second) = gene.pair(alleles, locus, is_male);
        [first, second.unwrap_or(first)]
    };
    if gene.allele_type != FieldType::Number {
        let pair = pair(0);
        let dominant = gene.allele.choices.iter().find(|choice| pair.contains(choice));
        return dominant.unwrap_or(pair[0]).clone();
    }

    let value_at = |locus| {
        let [first, second] = pair(locus).map(|allele| allele.number().unwrap_or(0.0));
        first.min(second) + gene.dominance * (first - second).abs()
    };
    let values = (0..gene.loci.len()).map(value_at);
    let allowed = |number| Value::Number(gene.allele.nearest(number));
    if gene.is_list {
        return Value::List(values.map(allowed).collect());
    }
    // Adding up would round, and a value that was given to every allele must read back as it is.
    let first = value_at(0);
    let is_uniform = values.clone().all(|value| value == first);
    allowed(if is_uniform { first } else { values.sum::<f64>() / gene.loci.len() as f64 })
}
