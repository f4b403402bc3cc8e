//! Births, and keeping the lineage in step with them.

use super::{Header, World};
use crate::base::{Error, Result, Row, Stream, Value, Vec3, words};
use crate::genetics::{self, Death, Lineage};
use crate::schema::{FEMALE, Gene, MALE, Rate, Role, Species};
use crate::space::Occupants;

impl World {
    /// Adds a child at `at`, or else with its parent or beside it. There may be no room.
    #[inline(always)]
    pub fn reproduce(
        &mut self,
        parent: Row,
        mate: Option<Row>,
        at: Option<Vec3>,
        stream: &mut Stream,
    ) -> Result<Option<Row>> {
        let Header { position, generation, .. } = *self.agents.header(parent);
        let place = match at {
            _ if self.has_move_rules() => self.birthplace(parent, at, stream),
            Some(at) => self.room_at(at),
            None if self.has_room(position) => Some(position),
            None => self.random_neighbor_with_room(position, stream),
        };
        let Some(place) = place else { return Ok(None) };
        let species = self.agents.species(parent);
        let has_genes = self.blueprint.species[species].layout.has_genes;
        if has_genes {
            self.check_mate(parent, mate)?;
        }
        let child = self.spawn(species, place, stream)?;
        let mates_generation = mate.map_or(0, |mate| self.agents.header(mate).generation);
        let generation = generation.max(mates_generation).saturating_add(1);
        self.agents.header_mut(child).generation = generation;
        if has_genes {
            self.pass_on_genes(child, parent, mate, stream);
            self.pass_on_alleles(child, parent, mate, stream);
        }
        if let Some(lineage) = &mut self.lineage {
            lineage.descend(self.agents.id(parent), mate.map(|mate| self.agents.id(mate)), generation);
        }
        Ok(Some(child))
    }

    pub fn set_newborns_generation(&mut self, child: Row, generation: u32) {
        self.agents.header_mut(child).generation = generation;
        if let Some(life) = self.lineage.as_mut().and_then(|lineage| lineage.lives.last_mut()) {
            life.generation = generation;
        }
    }

    #[inline(never)]
    fn pass_on_genes(&mut self, child: Row, parent: Row, mate: Option<Row>, stream: &mut Stream) {
        let species = &self.blueprint.species[self.agents.species(parent)];
        for (field, gene) in species.layout.genes().filter(|(_, gene)| gene.role == Role::Haploid) {
            let mates = mate.and_then(|mate| {
                let layout = &self.blueprint.species[self.agents.species(mate)].layout;
                let same = layout.field(&field.name).filter(|same| same.gene.is_some());
                same.filter(|same| same.kind == field.kind).map(|same| self.agents.record(mate).get(same))
            });
            let (own, rate) =
                (self.agents.record(parent).get(field), self.mutation_rate(species, gene, parent));
            self.agents.record_mut(child).set(field, genetics::inherit(gene, rate, own, mates, stream));
        }
    }

    #[inline(never)]
    fn check_mate(&self, parent: Row, mate: Option<Row>) -> Result<()> {
        let species = &self.blueprint.species[self.agents.species(parent)];
        let has_sexes = species.architecture.sex.is_some();
        if !has_sexes && species.architecture.diploid_genes.is_empty() {
            return Ok(());
        }
        let Some(mate) = mate else {
            let alone = || {
                Error::new(format!("{} needs a mate, since it has sexes", words::a(&species.name)))
                    .note("write me:reproduce { mate = other }, once you know that `other` is not nil")
            };
            return if has_sexes { Err(alone()) } else { Ok(()) };
        };

        let mates = &self.blueprint.species[self.agents.species(mate)];
        if !std::ptr::eq(species, mates) && !species.architecture.pairs_with(&mates.architecture) {
            return Err(Error::new(format!("`{}` cannot breed with `{}`", species.name, mates.name))
                .note("both must have sexes or neither, and the same diploid genes, loci and choices"));
        }
        if has_sexes && self.is_male(parent) == self.is_male(mate) {
            let sex = if self.is_male(parent) { MALE } else { FEMALE };
            return Err(Error::new(format!("both parents are {sex}"))
                .note("choose the mate from a group narrowed with where(\"sex\", \"~=\", me.sex)"));
        }
        Ok(())
    }

    fn is_male(&self, row: Row) -> bool {
        self.agents.record(row).is_male(&self.blueprint.species[self.agents.species(row)])
    }

    /// Joins a gamete of each parent. With no mate, the child is a clone.
    #[inline(never)]
    fn pass_on_alleles(&mut self, child: Row, parent: Row, mate: Option<Row>, stream: &mut Stream) {
        let species = &self.blueprint.species[self.agents.species(parent)];
        let genes = &species.architecture.diploid_genes;
        if genes.is_empty() {
            return;
        }
        let mut zygote: Vec<Vec<Value>> =
            self.all_alleles(parent).into_iter().map(<[Value]>::to_vec).collect();
        let donors = mate.map(|mate| if self.is_male(parent) { [mate, parent] } else { [parent, mate] });
        for (side, donor) in donors.into_iter().flatten().enumerate() {
            let alleles = self.all_alleles(donor);
            genetics::gamete(&species.architecture, self.is_male(donor), stream, |gene, locus, copy| {
                zygote[gene][2 * locus + side] = alleles[gene][2 * locus + copy].clone();
            });
        }

        for (diploid, mut alleles) in genes.iter().zip(zygote) {
            let field = &species.layout.fields[diploid.alleles];
            let Some(gene) = &field.gene else { continue };
            let rate = self.mutation_rate(species, gene, parent);
            for allele in &mut alleles {
                // A mate of another species may have wider bounds.
                *allele = genetics::mutated(gene, rate, gene.bounded(std::mem::take(allele)), stream);
            }
            self.agents.record_mut(child).set(field, Value::List(alleles.into()));
        }
        self.express(child);
    }

    /// Those of each of its diploid genes.
    fn all_alleles(&self, row: Row) -> Vec<&[Value]> {
        let species = &self.blueprint.species[self.agents.species(row)];
        let record = self.agents.record(row);
        species.architecture.diploid_genes.iter().map(|gene| record.alleles(species, gene)).collect()
    }

    pub fn mutation_rate(&self, species: &Species, gene: &Gene, parent: Row) -> f64 {
        match gene.rate {
            Rate::Fixed(rate) => rate,
            Rate::Param(index) => {
                self.settings.species[self.agents.species(parent)][index].number().unwrap_or(0.0)
            }
            Rate::Gene(index) => {
                let field = &species.layout.fields[index];
                let rate = self.agents.record(parent).words[field.slot];
                if field.gene.as_ref().is_some_and(|gene| gene.percent) { rate / 100.0 } else { rate }
            }
        }
    }

    #[inline(never)]
    pub(super) fn record_arrival(&mut self, row: Row) {
        if let Some(lineage) = &mut self.lineage {
            let (header, species) =
                (self.agents.header(row), &self.blueprint.species[self.agents.species(row)]);
            lineage.add(self.agents.id(row), &species.name, header.born as u64, header.generation);
        }
    }

    #[inline(never)]
    pub(super) fn record_death(&mut self, row: Row, cause: &[u8]) {
        let death = self.death_record(row);
        if let Some(lineage) = &mut self.lineage {
            lineage.end(death, self.tick, &String::from_utf8_lossy(cause));
        }
    }

    pub fn death_record(&self, row: Row) -> Death {
        let (layout, record) =
            (&self.blueprint.species[self.agents.species(row)].layout, self.agents.record(row));
        let genes = layout.genes().map(|(field, _)| (field.name.as_str().into(), record.get(field)));
        Death { id: self.agents.id(row), genes: genes.collect() }
    }

    /// Takes over a lineage if the blueprint asks for one. With none to take, the living found it.
    pub fn continue_lineage(&mut self, earlier: Option<Lineage>) {
        if self.blueprint.lineage.is_none() {
            self.lineage = None;
        } else if earlier.is_some() {
            self.lineage = earlier;
        } else {
            self.lineage = Some(Lineage::default());
            self.agents.in_id_order().into_iter().for_each(|row| self.record_arrival(row));
        }
    }
}
