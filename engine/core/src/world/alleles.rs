//! Reading and writing an agent's alleles, and keeping what they express in step with them.

use super::{Record, RecordMut, World};
use crate::base::{Result, Row, Value};
use crate::genetics;
use crate::schema::{DiploidGene, Field, Layout, MALE, Species};
use crate::space::Occupants;

impl<'a> Record<'a> {
    pub fn alleles(&self, species: &Species, gene: &DiploidGene) -> &'a [Value] {
        match &self.heap_values[species.layout.fields[gene.alleles].slot] {
            Value::List(alleles) => alleles,
            _ => &[],
        }
    }

    pub fn is_male(&self, species: &Species) -> bool {
        let sex = species.architecture.sex.map(|sex| &self.heap_values[species.layout.fields[sex].slot]);
        matches!(sex, Some(Value::Text(sex)) if sex == MALE)
    }
}

impl RecordMut<'_> {
    fn reading(&self) -> Record<'_> {
        Record { words: self.words, heap_values: self.heap_values }
    }

    /// Works out each diploid gene from its alleles. It must follow any change to those, or to the sex.
    #[inline(never)]
    pub fn express(&mut self, species: &Species) {
        let is_male = self.reading().is_male(species);
        for gene in &species.architecture.diploid_genes {
            let value = genetics::expressed(gene, self.reading().alleles(species, gene), is_male);
            self.set(&species.layout.fields[gene.expressed], value);
        }
    }

    /// Sets a gene as a script does: to the nearest value that it allows.
    pub fn set_gene(&mut self, species: &Species, field: usize, value: Value) -> Result<()> {
        let value = match species.architecture.diploid_gene(field) {
            Some(gene) => Value::List(gene.genotype(value)?.into()),
            None => value,
        };
        let field = &species.layout.fields[species.architecture.inherited_field(field)];
        let value = field.kind.accept(&field.name, value)?;
        if let Some(gene) = &field.gene {
            gene.check_form(&field.name, &value)?;
        }
        self.set(field, field.bounded(value));
        self.express(species);
        Ok(())
    }

    /// Sets one allele, or both of those that are expressed as one item of a list.
    pub fn set_gene_item(&mut self, species: &Species, name: &str, index: usize, value: Value) -> Result<()> {
        let Some(field) = species.layout.position(name) else { return Ok(()) };
        let Some(gene) = species.architecture.diploid_gene(field) else { return Ok(()) };
        let mut alleles = self.reading().alleles(species, gene).to_vec();
        let changed = if field == gene.alleles { index..index + 1 } else { 2 * index..2 * index + 2 };
        alleles[changed].fill(value);
        self.set_gene(species, field, Value::List(alleles.into()))
    }
}

impl World {
    /// For an agent whose fields have been set one by one.
    #[inline]
    pub fn express(&mut self, row: Row) {
        let species = &self.blueprint.species[self.agents.species(row)];
        if !species.architecture.diploid_genes.is_empty() {
            self.agents.record_mut(row).express(species);
        }
    }

    /// The same for one whose fields were carried over from another layout. Of a gene that was not diploid
    /// there, it becomes homozygous for what it had.
    pub(super) fn express_carried(&mut self, row: Row, old: &Layout) {
        let species = &self.blueprint.species[self.agents.species(row)];
        let fields = &species.layout.fields;
        let was_there =
            |field: &Field| field.was.iter().chain([&field.name]).any(|name| old.field(name).is_some());

        for gene in &species.architecture.diploid_genes {
            let (expressed, field) = (&fields[gene.expressed], &fields[gene.alleles]);
            // A value that is none of its alleles gives way to the starting ones.
            if was_there(expressed)
                && !was_there(field)
                && let Ok(alleles) = gene.genotype(self.agents.record(row).get(expressed))
            {
                self.agents.record_mut(row).set(field, field.bounded(Value::List(alleles.into())));
            }
        }
        self.express(row);
    }

    /// What a genome's file holds: each gene but the sex, and of a diploid one, its alleles.
    pub fn genome(&self, row: Row) -> impl Iterator<Item = (&str, Value)> {
        let species = &self.blueprint.species[self.agents.species(row)];
        let (fields, architecture) = (&species.layout.fields, &species.architecture);
        let entry = move |index: usize| {
            let value = self.agents.record(row).get(&fields[architecture.inherited_field(index)]);
            (fields[index].name.as_str(), value)
        };
        let is_listed =
            move |&index: &usize| fields[index].gene.as_ref().is_some_and(|gene| gene.is_declared());
        (0..fields.len()).filter(is_listed).map(entry)
    }
}
