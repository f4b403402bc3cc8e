//! A number, or some other item, for each agent of a kind, in a tree for each species, kept up as the agents change.

use super::roster::Rosters;
use super::writes::{Seen, Writes};
use crate::base::{Row, SpeciesId};
use crate::space::{Kind, Occupants};
use crate::world::World;

/// Items that can be changed and added to.
pub(super) trait Tree {
    type Item;
    /// That of one who is not to count.
    const ABSENT: Self::Item;

    fn new(items: Vec<Self::Item>) -> Self;
    fn len(&self) -> usize;
    fn push(&mut self, item: Self::Item);
    /// Gives the item that was there.
    fn replace(&mut self, index: usize, item: Self::Item) -> Self::Item;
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

    /// Whether nobody has been born or become another species since it last caught up.
    #[inline(always)]
    pub fn has_everyone(&self, world: &World, writes: &Writes) -> bool {
        !self.trees.is_empty() && self.seen.has_same_rosters(Seen::now(world, writes))
    }

    #[inline(always)]
    pub fn catch_up(
        &mut self,
        world: &World,
        kind: &Kind,
        (rosters, writes): (&mut Rosters, &Writes),
        item_of: impl Fn(Row) -> T::Item,
    ) {
        let item = |row, species| if world.agents.species(row) == species { item_of(row) } else { T::ABSENT };
        let is_new = self.trees.is_empty();
        if !self.has_everyone(world, writes) {
            self.take_in_newcomers(world, kind, rosters, item);
        }
        let seen = std::mem::replace(&mut self.seen, Seen::now(world, writes));
        if is_new {
            return;
        }

        // A turn often changes its agent several times.
        let mut last = None;
        for (row, species) in seen.changes(world, writes) {
            if last.replace((row, species)) != Some((row, species))
                && let Some((tree, place)) = rosters.place(kind, row, species)
            {
                self.trees[tree].replace(place, item(row, species));
            }
        }
    }

    #[inline(never)]
    fn take_in_newcomers(
        &mut self,
        world: &World,
        kind: &Kind,
        rosters: &mut Rosters,
        item: impl Fn(Row, SpeciesId) -> T::Item,
    ) {
        rosters.catch_up(world, kind);
        for (number, &species) in kind.species().iter().enumerate() {
            let items_from =
                |first: usize| rosters.rows(species)[first..].iter().map(|&row| item(row, species));
            match self.trees.get_mut(number) {
                Some(tree) => items_from(tree.len()).for_each(|item| tree.push(item)),
                None => self.trees.push(T::new(items_from(0).collect())),
            }
        }
    }
}
