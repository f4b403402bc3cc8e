//! Genome files: one organism's genes as YAML, to be placed in any world.

use super::{Loader, check_format, spec, starts};
use crate::base::{Error, Limits, Result, Source, Value};
use crate::formats::yaml::{self, At, Document, scalar, written};
use crate::schema::{Draw, Species};
use crate::world::Target;

pub struct Genome(Document);

impl Genome {
    pub fn read(source: Source, limits: &Limits) -> Result<Self> {
        let not_a_genome = Error::new(format!("`{}` is not a genome", source.name))
            .at(source.line(1))
            .note("a genome is YAML with `species` and `genes`; `faunarium genome SAVE ID` writes one");
        let root = yaml::parse(&source, limits)?;
        if root.part("genes").is_none() {
            return Err(not_a_genome);
        }
        let document = Document::new(source, root);
        check_format(&document.root())?;
        document.root().parse::<spec::Genome>()?;
        Ok(Self(document))
    }

    /// The species that it was taken from.
    pub fn species(&self) -> Result<Option<String>> {
        self.0.root().key("species").label()
    }

    /// Its genes, checked against a species. Those that it lacks stay as the species has them.
    pub fn starts(&self, species: &Species) -> Result<Vec<(Target, Draw)>> {
        let start = |(name, entry): &(&str, At<'_>)| match species.layout.field(name) {
            Some(field) if field.gene.is_some() => starts::field_start(entry, species, 3),
            _ => Err(entry.unknown(
                &format!("`{}` has no gene", species.name),
                species.layout.genes().map(|(field, _)| &field.name),
            )),
        };
        self.0.root().key("genes").entries()?.iter().map(start).collect()
    }

    pub fn text<'a>(species: &str, genes: impl Iterator<Item = (&'a str, Value)>) -> String {
        let lines: String =
            genes.map(|(name, value)| format!("\n  {}: {}", scalar(name), written(&value))).collect();
        format!(
            "format: 1\nspecies: {}\ngenes:{}\n",
            scalar(species),
            if lines.is_empty() { " {}" } else { &lines }
        )
    }
}

/// The genes in the file that `at` names, if it names one.
pub fn named(
    at: &At<'_>,
    species: &Species,
    loader: &mut Loader<'_>,
    limits: &Limits,
) -> Result<Vec<(Target, Draw)>> {
    let Some(file) = at.text()? else { return Ok(Vec::new()) };
    let genome = Genome::read(loader.beside(file).map_err(|error| at.locate(error))?, limits)?;
    let starts = genome.starts(species)?;
    genome.0.take_warnings().into_iter().for_each(|warning| at.warn(warning));
    Ok(starts)
}
