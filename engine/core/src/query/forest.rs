//! A number for each agent of a kind, in a tree for each species, kept up as the agents change.

use super::roster::Rosters;
use super::writes::{Seen, Writes};
use crate::base::Row;
use crate::space::{Kind, Occupants};
use crate::world::World;

/// Numbers that can be changed and added to.
pub(super) trait Tree {
    /// The number of one who is not to count.
    const ABSENT: f64;

    fn new(numbers: Vec<f64>) -> Self;
    fn len(&self) -> usize;
    fn push(&mut self, number: f64);
    /// Gives the number that was there.
    fn replace(&mut self, index: usize, number: f64) -> f64;
}

#[derive(Debug)]
pub(super) struct Forest<T> {
    /// Each is in the order of its species' roster. There are none until it first catches up.
    pub trees: Vec<T>,
    seen: Seen,
}

impl<T> Default for Forest<T> {
    fn default() -> Self {
        Self { trees: Vec::new(), seen: Seen::default() }
    }
}

impl<T: Tree> Forest<T> {
    #[inline]
    pub fn is_up_to_date(&self, world: &World, writes: &Writes) -> bool {
        !self.trees.is_empty() && self.seen == Seen::now(world, writes)
    }

    pub fn catch_up(
        &mut self,
        world: &World,
        kind: &Kind,
        (rosters, writes): (&mut Rosters, &Writes),
        number_of: impl Fn(Row) -> f64,
    ) {
        rosters.catch_up(world, kind);
        let seen = std::mem::replace(&mut self.seen, Seen::now(world, writes));
        let number =
            |row, species| if world.agents.species(row) == species { number_of(row) } else { T::ABSENT };
        let numbers_from = |first: usize, species| {
            rosters.rows(species)[first..].iter().map(move |&row| number(row, species))
        };
        if self.trees.is_empty() {
            self.trees =
                kind.species().iter().map(|&species| T::new(numbers_from(0, species).collect())).collect();
            return;
        }

        for (tree, &species) in self.trees.iter_mut().zip(kind.species()) {
            numbers_from(tree.len(), species).for_each(|number| tree.push(number));
        }
        for (row, species) in seen.changes(world, writes) {
            if let Some((tree, place)) = rosters.place(kind, row, species) {
                self.trees[tree].replace(place, number(row, species));
            }
        }
    }
}
