//! All agents of a kind in the order of a number, for when each asks for a rank or a quantile.

use std::ops::Range;

use crate::base::Row;

/// A number's bits, changed so as to be in the numbers' order. Both zeros have the same.
pub(super) fn ordered_bits(number: f64) -> i64 {
    flip((number + 0.0).to_bits() as i64)
}

fn flip(bits: i64) -> i64 {
    if bits < 0 { bits ^ i64::MAX } else { bits }
}

/// An agent's number as [`ordered_bits`], its place among equals, and its row.
pub(super) type Entry = (i64, u64, Row);

pub(super) type Ranking = indexset::BTreeSet<Entry>;

/// A ranking without the agent who asks.
pub(super) struct Ranked<'a> {
    all: &'a Ranking,
    asker: Option<usize>,
}

impl<'a> Ranked<'a> {
    pub fn new(all: &'a Ranking, asker: Option<Entry>) -> Self {
        Self { all, asker: asker.map(|entry| all.rank(&entry)) }
    }

    pub fn len(&self) -> usize {
        self.all.len() - usize::from(self.asker.is_some())
    }

    fn entry(&self, rank: usize) -> Option<&Entry> {
        self.all.get_index(rank + usize::from(self.asker.is_some_and(|asker| asker <= rank)))
    }

    pub fn number(&self, rank: usize) -> f64 {
        self.entry(rank).map_or(f64::NAN, |&(bits, ..)| f64::from_bits(flip(bits) as u64))
    }

    pub fn row(&self, rank: usize) -> Option<Row> {
        self.entry(rank).map(|&(.., row)| row)
    }

    /// The rows of some ranks, each after its place in a search.
    pub fn rows(&self, ranks: Range<usize>) -> impl Iterator<Item = (u64, Row)> {
        ranks.filter_map(|rank| self.entry(rank).map(|&(_, order, row)| (order, row)))
    }

    /// The ranks of those from one number to another, each as [`ordered_bits`].
    pub fn between(&self, (low, high): (i64, i64)) -> Range<usize> {
        let [start, end] = [(low, 0, 0), (high, u64::MAX, 0)].map(|entry| {
            let rank = self.all.rank(&entry);
            rank - usize::from(self.asker.is_some_and(|asker| asker < rank))
        });
        start..end
    }
}
