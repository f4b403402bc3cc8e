//! Links between rows: who is joined to whom, and what can be measured and generated from that alone.
//!
//! Links keep the order in which they were made, so nothing that they answer depends on storage.

mod generators;
mod measures;
mod ranks;
mod routes;

pub use generators::{Generator, pairs_by_chance};
pub use measures::NetworkMeasure;

use crate::base::{Row, memory};
use crate::space::NOBODY;
use ranks::Ranks;

/// A link's place in its graph. It holds until the tick ends.
pub type Slot = u32;

/// Which of a node's links are meant. In a graph with no direction, all three are the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Out,
    In,
    Any,
}

impl Direction {
    /// Each at its number in Lua.
    pub const ALL: [Self; 3] = [Self::Out, Self::In, Self::Any];
}

#[derive(Clone, Copy, Debug)]
pub struct Neighbor {
    /// `NOBODY` once the link is removed.
    pub row: Row,
    pub slot: Slot,
}

/// One node's links, in order of slot. Removed ones stay until they are half of all, so that a hub loses one cheaply.
#[derive(Clone, Debug, Default)]
struct Adjacency {
    entries: Vec<Neighbor>,
    removed: u32,
}

static NO_LINKS: Adjacency = Adjacency { entries: Vec::new(), removed: 0 };

impl Adjacency {
    #[inline]
    fn iter(&self) -> impl Iterator<Item = Neighbor> {
        self.entries.iter().copied().filter(|entry| entry.row != NOBODY)
    }

    fn remove(&mut self, slot: Slot) {
        let place = self.entries.partition_point(|entry| entry.slot < slot);
        self.entries[place].row = NOBODY;
        self.removed += 1;
        if 2 * self.removed as usize > self.entries.len() {
            self.entries.retain(|entry| entry.row != NOBODY);
            self.removed = 0;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    is_directed: bool,
    /// By slot, from and to.
    ends: Vec<[Row; 2]>,
    present: Ranks,
    /// By row, the links that leave and those that arrive. With no direction, the first has all.
    sides: [Vec<Adjacency>; 2],
    measured: measures::Measured,
}

impl Graph {
    pub fn new(is_directed: bool) -> Self {
        Self { is_directed, ..Self::default() }
    }

    pub fn link_count(&self) -> usize {
        self.present.count()
    }

    /// Those of removed links among them.
    pub fn slot_count(&self) -> usize {
        self.ends.len()
    }

    /// Those of the links that are there, oldest first.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..self.ends.len() as Slot).filter(|&slot| self.contains(slot))
    }

    /// The slot that [`Self::slots`] gives after so many others.
    pub fn nth_slot(&self, rank: usize) -> Slot {
        self.present.nth(rank) as Slot
    }

    #[inline]
    pub fn contains(&self, slot: Slot) -> bool {
        self.present.contains(slot as usize)
    }

    #[inline]
    pub fn ends(&self, slot: Slot) -> [Row; 2] {
        self.ends[slot as usize]
    }

    #[inline]
    fn side(&self, side: usize, row: Row) -> &Adjacency {
        self.sides[side].get(row as usize).unwrap_or(&NO_LINKS)
    }

    #[inline]
    fn sides_of(&self, row: Row, direction: Direction) -> [&Adjacency; 2] {
        match direction {
            Direction::In if self.is_directed => [self.side(1, row), &NO_LINKS],
            Direction::Any if self.is_directed => [self.side(0, row), self.side(1, row)],
            _ => [self.side(0, row), &NO_LINKS],
        }
    }

    /// One for each link, so a node that is linked both ways comes twice.
    #[inline]
    pub fn links_of(&self, row: Row, direction: Direction) -> impl Iterator<Item = Neighbor> {
        let [first, second] = self.sides_of(row, direction);
        first.iter().chain(second.iter())
    }

    /// Adds each of a node's neighbours once.
    #[inline]
    pub fn add_neighbors(&self, row: Row, direction: Direction, rows: &mut Vec<Row>) {
        let [first, second] = self.sides_of(row, direction);
        rows.reserve(first.entries.len());
        rows.extend(first.iter().map(|entry| entry.row));
        rows.extend(second.iter().map(|entry| entry.row).filter(|&other| self.find(row, other).is_none()));
    }

    #[inline]
    pub fn degree(&self, row: Row, direction: Direction) -> usize {
        self.sides_of(row, direction).iter().map(|side| side.entries.len() - side.removed as usize).sum()
    }

    /// Starts to fetch where a node's links are kept, or with `is_deep`, the first of them.
    #[inline(always)]
    pub fn prefetch(&self, row: Row, is_deep: bool) {
        match is_deep {
            true => [0, 8].into_iter().for_each(|at| memory::prefetch(&self.side(0, row).entries, at)),
            false => memory::prefetch(&self.sides[0], row as usize),
        }
    }

    /// It looks from the end that has fewer links.
    pub fn find(&self, from: Row, to: Row) -> Option<Slot> {
        let (leaving, arriving) = (self.side(0, from), self.side(self.is_directed.into(), to));
        let (fewer, wanted) =
            if leaving.entries.len() <= arriving.entries.len() { (leaving, to) } else { (arriving, from) };
        fewer.entries.iter().find(|entry| entry.row == wanted).map(|entry| entry.slot)
    }

    /// The two must differ, and not be linked yet.
    pub fn add(&mut self, from: Row, to: Row) -> Slot {
        let slot = self.ends.len() as Slot;
        self.ends.push([from, to]);
        self.present.push();
        self.side_mut(0, from).entries.push(Neighbor { row: to, slot });
        self.side_mut(self.is_directed.into(), to).entries.push(Neighbor { row: from, slot });
        self.measured = Default::default();
        slot
    }

    /// Makes exactly the room that these links will take, where each list would otherwise grow by doubling.
    pub fn reserve(&mut self, links: &[[Row; 2]], row_count: usize) {
        self.ends.reserve_exact(links.len());
        let mut degrees = vec![[0; 2]; row_count];
        for &[from, to] in links {
            degrees[from as usize][0] += 1;
            degrees[to as usize][usize::from(self.is_directed)] += 1;
        }
        for side in 0..=usize::from(self.is_directed) {
            let lists = &mut self.sides[side];
            lists.resize_with(row_count.max(lists.len()), Adjacency::default);
            lists
                .iter_mut()
                .zip(&degrees)
                .for_each(|(list, degree)| list.entries.reserve_exact(degree[side]));
        }
    }

    fn side_mut(&mut self, side: usize, row: Row) -> &mut Adjacency {
        let lists = &mut self.sides[side];
        if lists.len() <= row as usize {
            lists.resize_with(row as usize + 1, Adjacency::default);
        }
        &mut lists[row as usize]
    }

    /// The link must be there. Its ends stay readable.
    pub fn remove(&mut self, slot: Slot) {
        let [from, to] = self.ends(slot);
        self.present.remove(slot as usize);
        self.side_mut(0, from).remove(slot);
        self.side_mut(self.is_directed.into(), to).remove(slot);
        self.measured = Default::default();
    }

    /// Gives the links that are there the first slots, in their order.
    pub fn compact(&mut self) {
        let kept: Vec<[Row; 2]> = self.slots().map(|slot| self.ends(slot)).collect();
        for [from, to] in std::mem::take(&mut self.ends) {
            *self.side_mut(0, from) = Adjacency::default();
            *self.side_mut(self.is_directed.into(), to) = Adjacency::default();
        }
        self.present = Ranks::default();
        kept.into_iter().for_each(|[from, to]| _ = self.add(from, to));
    }

    /// Roughly.
    pub fn bytes(&self) -> usize {
        let for_a_link = size_of::<[Row; 2]>() + 2 * size_of::<Neighbor>() + Ranks::BYTES_EACH;
        self.ends.len() * for_a_link + (self.sides[0].len() + self.sides[1].len()) * size_of::<Adjacency>()
    }
}
