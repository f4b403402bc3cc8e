//! The genotypes of the living, in the Variant Call Format.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::State;
use crate::base::{Error, Result, Value, words};
use crate::genetics::Label;
use crate::schema::{DiploidGene, Species};
use crate::space::Occupants;
use crate::world::{Record, World};

/// About the rate in humans.
const BASES_PER_CENTIMORGAN: f64 = 1e6;
const KEYS: &str = "\
##INFO=<ID=CM,Number=1,Type=Float,Description=\"Position in centimorgans\">
##INFO=<ID=VALUES,Number=R,Type=String,Description=\"What each allele is in the model\">
##FORMAT=<ID=GT,Number=1,Type=String,Description=\"Genotype, with the mother's allele first\">
#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO";

/// A line of the file. Species that have the same locus in the same place share one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Site {
    /// Numbered chromosomes come first, in order, and unlinked loci last.
    rank: (Option<String>, u64),
    contig: String,
    position: u64,
    id: String,
}

/// By species, the gene and the number of its locus.
type Sources<'a> = BTreeMap<usize, (&'a DiploidGene, usize)>;

struct Sample<'a> {
    species: usize,
    declared: &'a Species,
    record: Record<'a>,
}

impl State<'_> {
    /// The phased genotypes of the living at every locus, as the text of a VCF file.
    ///
    /// It is an error if no species has a diploid gene.
    pub fn vcf(self) -> Result<String> {
        let world = self.world;
        let sites = sites(world);
        if sites.is_empty() {
            return Err(Error::new("there are no diploid genes to write as VCF")
                .note("a gene is diploid if it has a `chromosome` or a number of `loci`"));
        }

        let mut text = String::from("##fileformat=VCFv4.3\n##source=Faunarium\n");
        let mut contigs: Vec<&str> = sites.keys().map(|site| site.contig.as_str()).collect();
        contigs.dedup();
        text.extend(contigs.iter().map(|contig| format!("##contig=<ID={contig}>\n")));
        text.push_str(KEYS);

        let mut samples = Vec::new();
        for row in world.agents.in_id_order() {
            let species = world.agents.species(row);
            let declared = &world.blueprint.species[species];
            if world.agents.is_alive(row) && !declared.architecture.diploid_genes.is_empty() {
                let heading = if samples.is_empty() { "\tFORMAT" } else { "" };
                let _ = write!(text, "{heading}\t{}_{}", plain(&declared.name), world.agents.id(row));
                samples.push(Sample { species, declared, record: world.agents.record(row) });
            }
        }
        text.push('\n');
        for (site, sources) in &sites {
            write_site(&mut text, site, sources, &samples);
        }
        Ok(text)
    }
}

fn sites(world: &World) -> BTreeMap<Site, Sources<'_>> {
    let mut sites: BTreeMap<Site, Sources<'_>> = BTreeMap::new();
    for (species, declared) in world.blueprint.species.iter().enumerate() {
        for gene in &declared.architecture.diploid_genes {
            for (index, locus) in gene.loci.iter().enumerate() {
                let name = plain(&gene.name);
                let id = if gene.loci.len() == 1 { name } else { format!("{name}.{}", index + 1) };
                let rank = match &locus.chromosome {
                    Some(name) => (None, name.parse().unwrap_or(u64::MAX)),
                    None => (Some(gene.name.clone()), index as u64),
                };
                let contig = locus.chromosome.as_deref().map_or(format!("unlinked.{id}"), str::to_owned);
                let position = (locus.position * BASES_PER_CENTIMORGAN).round() as u64 + 1;
                let site = Site { rank, contig, position, id };
                sites.entry(site).or_default().insert(species, (gene, index));
            }
        }
    }
    sites
}

fn write_site(text: &mut String, site: &Site, sources: &Sources<'_>, samples: &[Sample<'_>]) {
    let pair = |sample: &Sample<'_>| {
        let &(gene, locus) = sources.get(&sample.species)?;
        let alleles = sample.record.alleles(sample.declared, gene);
        let (first, second) = gene.pair(alleles, locus, sample.record.is_male(sample.declared));
        Some((first.clone(), second.cloned()))
    };
    let pairs: Vec<Option<(Value, Option<Value>)>> = samples.iter().map(pair).collect();

    // Choices keep their numbers from file to file, whether or not anyone has them.
    let declared =
        sources.values().flat_map(|(gene, _)| [&gene.reference].into_iter().chain(&gene.allele.choices));
    let held = pairs.iter().flatten().flat_map(|(first, second)| [first].into_iter().chain(second));
    let mut numbers: BTreeMap<Label<'_>, usize> = BTreeMap::new();
    let mut values = Vec::new();
    for allele in declared.chain(held) {
        numbers.entry(Label::of(allele)).or_insert_with(|| {
            values.push(escaped(&allele.to_string()));
            values.len() - 1
        });
    }

    let Site { contig, position, id, .. } = site;
    let others: Vec<String> = (1..values.len()).map(bases).collect();
    let others = if others.is_empty() { ".".to_owned() } else { others.join(",") };
    let centimorgans = words::number((position - 1) as f64 / BASES_PER_CENTIMORGAN);
    let info = format!("CM={centimorgans};VALUES={}", values.join(","));
    let _ = write!(text, "{contig}\t{position}\t{id}\t{}\t{others}\t.\tPASS\t{info}", bases(0));
    text.push_str(if samples.is_empty() { "" } else { "\tGT" });
    let number = |allele| numbers[&Label::of(allele)];
    for pair in &pairs {
        let _ = match pair {
            Some((first, Some(second))) => write!(text, "\t{}|{}", number(first), number(second)),
            Some((only, None)) => write!(text, "\t{}", number(only)),
            None => write!(text, "\t./."),
        };
    }
    text.push('\n');
}

/// The format wants bases, so alleles are called A, C, G, T, AA, AC and so on.
fn bases(number: usize) -> String {
    let start = if number < 4 { String::new() } else { bases(number / 4 - 1) };
    start + ["A", "C", "G", "T"][number % 4]
}

fn plain(name: &str) -> String {
    let is_kept = |letter: char| letter.is_alphanumeric() || "-./".contains(letter);
    name.chars().map(|letter| if is_kept(letter) { letter } else { '_' }).collect()
}

fn escaped(value: &str) -> String {
    let escape = |letter: char| match letter.is_ascii_control() || " %,:;=".contains(letter) {
        true => format!("%{:02X}", u32::from(letter)),
        false => letter.to_string(),
    };
    if value.is_empty() { ".".to_owned() } else { value.chars().map(escape).collect() }
}
