//! The fields of species that have far more than others. In rows of one width, they would widen everyone's.

use super::{Record, RecordMut};
use crate::base::{SpeciesId, Value, memory};
use crate::schema::{Layout, Species};

/// The most that one species may add to the rows of another.
const MOST_SPARE_BYTES: usize = 192;

/// Where a record's words and heap values start. Its row holds this in place of the fields.
pub type Starts = [f64; 2];

fn record_bytes(layout: &Layout) -> usize {
    layout.words * size_of::<f64>() + layout.heap_values * size_of::<Value>()
}

/// For each species, whether its records are kept here.
pub fn wide_species(species: &[Species]) -> Vec<bool> {
    let sizes = species.iter().map(|species| record_bytes(&species.layout));
    let least = sizes.clone().min().unwrap_or(0);
    sizes.map(|size| size > least + MOST_SPARE_BYTES).collect()
}

#[derive(Clone, Debug)]
struct Shape {
    words: usize,
    heap_values: usize,
    free: Vec<Starts>,
}

#[derive(Clone, Debug, Default)]
pub struct WideRecords {
    pub words: Vec<f64>,
    pub heap_values: Vec<Value>,
    /// By species. It is empty if none is wide.
    shapes: Vec<Option<Shape>>,
}

impl WideRecords {
    pub fn new(species: &[Species]) -> Self {
        let shape = |(species, is_wide): (&Species, bool)| {
            let Layout { words, heap_values, .. } = species.layout;
            is_wide.then_some(Shape { words, heap_values, free: Vec::new() })
        };
        let mut shapes: Vec<_> = species.iter().zip(wide_species(species)).map(shape).collect();
        if shapes.iter().all(Option::is_none) {
            shapes.clear();
        }
        Self { shapes, ..Self::default() }
    }

    #[inline(always)]
    pub fn is_used(&self) -> bool {
        !self.shapes.is_empty()
    }

    #[inline]
    pub fn holds(&self, species: SpeciesId) -> bool {
        self.shapes.get(species).is_some_and(Option::is_some)
    }

    fn shape(&self, species: SpeciesId) -> &Shape {
        self.shapes[species].as_ref().expect("the species is wide")
    }

    pub fn allocate(&mut self, species: SpeciesId) -> Starts {
        let shape = self.shapes[species].as_mut().expect("the species is wide");
        shape.free.pop().unwrap_or_else(|| {
            let (word, heap_value) = (self.words.len(), self.heap_values.len());
            memory::resize(&mut self.words, word + shape.words, 0.0);
            self.heap_values.resize(heap_value + shape.heap_values, Value::Nil);
            [word as f64, heap_value as f64]
        })
    }

    pub fn free(&mut self, species: SpeciesId, starts: Starts) {
        self.record_mut(species, starts).heap_values.fill(Value::Nil);
        self.shapes[species].iter_mut().for_each(|shape| shape.free.push(starts));
    }

    pub fn record(&self, species: SpeciesId, [word, heap_value]: Starts) -> Record<'_> {
        let shape = self.shape(species);
        Record {
            words: &self.words[word as usize..][..shape.words],
            heap_values: &self.heap_values[heap_value as usize..][..shape.heap_values],
        }
    }

    pub fn record_mut(&mut self, species: SpeciesId, [word, heap_value]: Starts) -> RecordMut<'_> {
        let &Shape { words, heap_values, .. } = self.shape(species);
        RecordMut {
            words: &mut self.words[word as usize..][..words],
            heap_values: &mut self.heap_values[heap_value as usize..][..heap_values],
        }
    }
}
