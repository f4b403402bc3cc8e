//! How many hold each choice of a field, where no metric counts that already.

use faunarium::model::{Field, FieldType, Model};
use faunarium::state::State;

/// A field of a species that is counted.
pub struct Counted<'a> {
    pub species: usize,
    pub field: &'a Field,
}

impl<'a> Counted<'a> {
    pub fn all(model: &'a Model) -> impl Iterator<Item = Self> {
        let fields =
            model.species.iter().enumerate().flat_map(|(species, declared)| {
                declared.fields.iter().map(move |field| Self { species, field })
            });
        fields.filter(|counted| counted.has_choices() && !counted.is_measured(model))
    }

    /// Genes have a panel of their own.
    fn has_choices(&self) -> bool {
        let holds_several = matches!(self.field.kind, FieldType::List | FieldType::Map);
        !self.field.domain.choices.is_empty() && !self.field.is_gene && !holds_several
    }

    fn is_measured(&self, model: &Model) -> bool {
        let mut counts = model.splits.iter().filter(|split| split.is_count);
        counts.any(|split| split.field == self.field.name && split.species.contains(&self.species))
    }

    pub fn choices(&self) -> Vec<String> {
        let domain = &self.field.domain;
        match domain.labels.is_empty() {
            true => domain.choices.iter().map(ToString::to_string).collect(),
            false => domain.labels.clone(),
        }
    }

    /// `SPECIES.FIELD.CHOICE` for each.
    pub fn series_names(&self, model: &Model) -> Vec<String> {
        let name =
            |choice: &String| format!("{}.{}.{choice}", model.species[self.species].name, self.field.name);
        self.choices().iter().map(name).collect()
    }
}

/// Every count, with the name of its series.
pub fn measure(model: &Model, state: State<'_>) -> Vec<(String, f64)> {
    let counts = |counted: Counted<'_>| {
        let counts = state.count_by(&model.species[counted.species].name, &counted.field.name);
        counted.series_names(model).into_iter().zip(counts.into_iter().flatten().map(|count| count as f64))
    };
    Counted::all(model).flat_map(counts).collect()
}
