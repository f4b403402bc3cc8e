//! Counting alleles, in one agent or in a group.

use crate::base::{Error, Result, Row};
use crate::genetics::AlleleStatistic;
use crate::query::Members;
use crate::script::ffi::{WorldRef, lua_calls};
use crate::script::host::Host;
use crate::space::Occupants;
use crate::world::{AlleleSurvey, check_allele, diploid_genes};

lua_calls!(
    /// Of the allele on the stack.
    fn allele_copies(host: &mut Host, world_ref: &mut WorldRef, row: Row, name: &[u8]) -> Result<f64> {
        let wanted = host.stack.pop().unwrap_or_default();
        let world = world_ref.read()?;
        let species = &world.blueprint.species[world.agents.species(row)];
        let gene = diploid_genes([species].into_iter(), Some(&String::from_utf8_lossy(name)))?[0];
        check_allele(gene, &wanted)?;
        host.burn(gene.loci.len())?;

        let (store, row) = host.source(world, row);
        let record = store.record(row);
        let (alleles, is_male) = (record.alleles(species, gene), record.is_male(species));
        let pairs = (0..gene.loci.len()).map(|locus| gene.pair(alleles, locus, is_male));
        let held = pairs.flat_map(|(first, second)| [Some(first), second]);
        Ok(held.filter(|&allele| allele == Some(&wanted)).count() as f64)
    }

    /// Runs a loop over a group to its end. The stack holds the gene's name or nil, and above that, the
    /// allele or the field that the statistic needs. Gives whether there is a number, and that beside it.
    fn survey_alleles(
        host: &mut Host,
        world_ref: &mut WorldRef,
        cursor: u32,
        statistic: &[u8],
    ) -> Result<f64> {
        let detail = host.stack.pop().unwrap_or_default();
        let gene = host.stack.pop().filter(|gene| *gene != Default::default()).map(|gene| gene.to_string());
        let statistic = match statistic {
            b"frequency" => AlleleStatistic::Frequency(detail),
            b"heterozygosity" => AlleleStatistic::Heterozygosity,
            b"expected_heterozygosity" => AlleleStatistic::ExpectedHeterozygosity,
            b"inbreeding" => AlleleStatistic::Inbreeding,
            _ => AlleleStatistic::Fst(detail.to_string()),
        };
        let survey = AlleleSurvey { statistic, gene };
        let world = world_ref.read()?;
        survey.check(world.blueprint.species.iter())?;

        let mut rows = Vec::new();
        while let Some((members, row)) = host.groups.advance(world, cursor as usize) {
            if !matches!(members, Members::Agents(_)) {
                return Err(Error::new("only agents have alleles"));
            }
            rows.push(row);
        }
        let mut work = 0;
        let answer = survey.measure(world, &rows, &mut work);
        host.burn(work)?;
        host.shared.out[0] = answer.unwrap_or(0.0);
        Ok(answer.is_some().into())
    }
);
