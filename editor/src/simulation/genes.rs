//! The mean of each gene among the living.

use faunarium::model::{FieldType, Model};
use faunarium::state::{Column, State};

/// A gene that has a mean.
pub struct AveragedGene {
    /// `SPECIES.GENE`
    pub series_name: String,
    pub species: String,
    gene: String,
}

impl AveragedGene {
    pub fn all(model: &Model) -> Vec<Self> {
        let mut all = Vec::new();
        for species in &model.species {
            for gene in
                species.genes().filter(|gene| matches!(gene.kind, FieldType::Number | FieldType::Boolean))
            {
                all.push(Self {
                    series_name: format!("{}.{}", species.name, gene.name),
                    species: species.name.clone(),
                    gene: gene.name.clone(),
                });
            }
        }
        all
    }

    /// None with nobody alive.
    pub fn mean(&self, state: State<'_>) -> Option<f64> {
        let (sum, count) = match state.column(&self.species, &self.gene).ok()? {
            Column::Number(numbers) => (numbers.iter().sum(), numbers.len()),
            Column::Boolean(truths) => (truths.iter().filter(|&&truth| truth).count() as f64, truths.len()),
            _ => return None,
        };
        (count > 0).then(|| sum / count as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gene_has_a_mean_whatever_it_is_called() {
        let folder = tempfile::tempdir().unwrap();
        let script =
            "return species { genes = { distance = gene(3), offset = gene(true), pace = gene(0.5) } }";
        std::fs::write(folder.path().join("ant.lua"), script).unwrap();
        std::fs::write(
            folder.path().join("scenario.yaml"),
            "world: { size: [4, 4] }\nspecies: { ant: { count: 2 } }",
        )
        .unwrap();
        let session = faunarium::Session::open(folder.path(), &Default::default()).unwrap();

        let genes = AveragedGene::all(&session.model());
        let means: Vec<_> =
            genes.iter().map(|gene| (gene.series_name.as_str(), gene.mean(session.state()))).collect();
        assert_eq!(means, [("ant.distance", Some(3.0)), ("ant.offset", Some(1.0)), ("ant.pace", Some(0.5))]);
    }
}
