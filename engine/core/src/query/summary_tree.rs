//! Agents or cells in the order of one number, with the sum and the extremes of another over any stretch of them.
//!
//! It is a B+ tree. It lasts for only a phase, so nodes that shrink are not merged.

use std::ops::RangeInclusive;

use super::Extreme;
use super::min_tree::Least;

/// How many items a node starts with, and how many it may have.
const FIRST_WIDTH: usize = 10;
const MOST_WIDTH: usize = 16;

/// A number as `ordered_bits`, and the member's place among equals.
pub(super) type Key = (i64, u64);

/// The ends of a stretch of keys. Each is none where a whole node is known to keep to it.
type Bounds = [Option<Key>; 2];

#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub count: usize,
    pub sum: f64,
    /// Of the numbers, and of their negatives.
    least: [Least; 2],
}

impl Summary {
    const EMPTY: Self = Self { count: 0, sum: 0.0, least: [Least::NONE; 2] };

    fn of(value: f64) -> Self {
        Self { count: 1, sum: value, least: [value, -value].map(|score| Least { score, count: 1 }) }
    }

    /// The least of the numbers times an extreme's sign.
    pub fn least(self, extreme: Extreme) -> Least {
        self.least[usize::from(extreme == Extreme::Greatest)]
    }

    pub fn and(self, later: Self) -> Self {
        let least = [0, 1].map(|side| self.least[side].and(later.least[side]));
        Self { count: self.count + later.count, sum: self.sum + later.sum, least }
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: Key,
    value: f64,
    member: u32,
}

#[derive(Debug)]
enum Node {
    Leaf(Vec<Entry>),
    Branch(Vec<Child>),
}

#[derive(Debug)]
struct Child {
    /// Keys from this one on belong to it or to a later child. The first child takes any before.
    first: Key,
    summary: Summary,
    node: Node,
}

/// A piece of a stretch.
#[derive(Clone, Copy)]
enum Part<'a> {
    One(&'a Entry),
    Whole(&'a Child),
}

impl Part<'_> {
    fn summary(self) -> Summary {
        match self {
            Self::One(entry) => Summary::of(entry.value),
            Self::Whole(child) => child.summary,
        }
    }
}

impl Child {
    /// The node is not empty.
    fn new(node: Node) -> Self {
        let first = match &node {
            Node::Leaf(entries) => entries[0].key,
            Node::Branch(children) => children[0].first,
        };
        Self { first, summary: node.summary(), node }
    }
}

fn place_among(children: &[Child], key: Key) -> usize {
    children[1..].iter().filter(|child| child.first <= key).count()
}

fn count_before(entries: &[Entry], key: Key) -> usize {
    entries.iter().filter(|entry| entry.key < key).count()
}

fn in_groups<T>(items: Vec<T>, node: fn(Vec<T>) -> Node) -> Vec<Child> {
    let (count, mut rest) = (items.len().div_ceil(FIRST_WIDTH), items.into_iter());
    (0..count).map(|_| Child::new(node(rest.by_ref().take(FIRST_WIDTH).collect()))).collect()
}

impl Node {
    fn summary(&self) -> Summary {
        match self {
            Self::Leaf(entries) => {
                entries.iter().map(|entry| Summary::of(entry.value)).fold(Summary::EMPTY, Summary::and)
            }
            Self::Branch(children) => {
                children.iter().map(|child| child.summary).fold(Summary::EMPTY, Summary::and)
            }
        }
    }

    /// Adds an entry under a key, or with none, removes that key's. Gives the node's later half, if it has split.
    fn change(&mut self, key: Key, added: Option<Entry>) -> Option<Node> {
        match self {
            Self::Leaf(entries) => {
                match (count_before(entries, key), added) {
                    (place, Some(entry)) => entries.insert(place, entry),
                    (place, None) => _ = entries.remove(place),
                }
                (entries.len() > MOST_WIDTH).then(|| Self::Leaf(entries.split_off(MOST_WIDTH / 2)))
            }
            Self::Branch(children) => {
                let place = place_among(children, key);
                let later = children[place].node.change(key, added);
                children[place].summary = children[place].node.summary();
                children.insert(place + 1, Child::new(later?));
                (children.len() > MOST_WIDTH).then(|| Self::Branch(children.split_off(MOST_WIDTH / 2)))
            }
        }
    }

    /// Visits a stretch in order, in as few parts as can be, until something is found.
    fn find<'a, T>(
        &'a self,
        [low, high]: Bounds,
        visit: &mut impl FnMut(Part<'a>) -> Option<T>,
    ) -> Option<T> {
        match self {
            Self::Leaf(entries) => {
                let rest = entries[low.map_or(0, |low| count_before(entries, low))..].iter();
                rest.take_while(|entry| high.is_none_or(|high| entry.key <= high))
                    .find_map(|entry| visit(Part::One(entry)))
            }
            Self::Branch(children) => {
                let first = low.map_or(0, |low| place_among(children, low));
                let last = high.map_or(children.len() - 1, |high| place_among(children, high));
                (first..last + 1).find_map(|place| {
                    match [low.filter(|_| place == first), high.filter(|_| place == last)] {
                        [None, None] => visit(Part::Whole(&children[place])),
                        bounds => children[place].node.find(bounds, visit),
                    }
                })
            }
        }
    }

    fn nth(&self, bounds: Bounds, rank: &mut usize, count_of: &impl Fn(Summary) -> usize) -> Option<u32> {
        let holder = self.find(bounds, &mut |part| {
            let Some(beyond) = rank.checked_sub(count_of(part.summary())) else { return Some(part) };
            *rank = beyond;
            None
        });
        match holder? {
            Part::One(entry) => Some(entry.member),
            Part::Whole(child) => child.node.nth([None; 2], rank, count_of),
        }
    }
}

#[derive(Debug)]
pub(super) struct SummaryTree {
    /// By row or by cell.
    held: Vec<Option<(Key, f64)>>,
    root: Node,
}

impl Default for SummaryTree {
    fn default() -> Self {
        Self { held: Vec::new(), root: Node::Leaf(Vec::new()) }
    }
}

impl SummaryTree {
    /// Its shape, and with it the order of adding, depends only on what it holds.
    pub fn new(members: impl Iterator<Item = u32>, entry_of: impl Fn(u32) -> Option<(Key, f64)>) -> Self {
        let entry = |member| entry_of(member).map(|(key, value)| Entry { key, value, member });
        let mut entries: Vec<Entry> = members.filter_map(entry).collect();
        let mut tree = Self::default();
        entries.iter().for_each(|entry| *tree.held_by(entry.member) = Some((entry.key, entry.value)));

        entries.sort_unstable_by_key(|entry| entry.key);
        let mut level = in_groups(entries, Node::Leaf);
        while level.len() > 1 {
            level = in_groups(level, Node::Branch);
        }
        Self { root: level.pop().map_or(tree.root, |only| only.node), held: tree.held }
    }

    fn held_by(&mut self, member: u32) -> &mut Option<(Key, f64)> {
        self.held.resize(self.held.len().max(member as usize + 1), None);
        &mut self.held[member as usize]
    }

    pub fn key_of(&self, member: u32) -> Option<Key> {
        self.held.get(member as usize)?.map(|(key, _)| key)
    }

    /// Enters a member, changes it, or with none, takes it out.
    pub fn set(&mut self, member: u32, entry: Option<(Key, f64)>) {
        let old = std::mem::replace(self.held_by(member), entry);
        if old == entry {
            return;
        }
        if let Some((key, _)) = old {
            self.root.change(key, None);
        }
        if let Some((key, value)) = entry
            && let Some(later) = self.root.change(key, Some(Entry { key, value, member }))
        {
            let earlier = std::mem::replace(&mut self.root, Node::Leaf(Vec::new()));
            self.root = Node::Branch(vec![Child::new(earlier), Child::new(later)]);
        }
    }

    pub fn over(&self, keys: &RangeInclusive<Key>) -> Summary {
        let mut summary = Summary::EMPTY;
        self.root.find([Some(*keys.start()), Some(*keys.end())], &mut |part| {
            summary = summary.and(part.summary());
            None::<()>
        });
        summary
    }

    /// The member of a rank among those in a stretch who count. If there is none, it takes their number from `rank`.
    pub fn nth(
        &self,
        keys: &RangeInclusive<Key>,
        rank: &mut usize,
        count_of: &impl Fn(Summary) -> usize,
    ) -> Option<u32> {
        self.root.nth([Some(*keys.start()), Some(*keys.end())], rank, count_of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Stream;

    #[test]
    fn it_agrees_with_a_sorted_list_as_it_grows_drifts_and_empties() {
        for first_count in [0, 7, 1500] {
            let (mut stream, mut held) = (Stream::from_seed(1), vec![None; 1500]);
            (0..first_count)
                .for_each(|member| held[member] = Some(((member as i64 % 50, member as u64), 1.0)));
            let mut tree = SummaryTree::new(0..1500, |member| held[member as usize]);
            for turn in 0..6000 {
                let member = stream.below(held.len());
                let key = (stream.below(60) as i64 - turn / 100, member as u64);
                held[member] = stream
                    .chance(if turn < 3000 { 0.9 } else { 0.05 })
                    .then(|| (key, stream.below(9) as f64));
                tree.set(member as u32, held[member]);

                let keys = (stream.below(120) as i64 - 70, 0)..=(stream.below(120) as i64 - 50, u64::MAX);
                let mut within: Vec<_> =
                    held.iter().flatten().filter(|(key, _)| keys.contains(key)).collect();
                within.sort_by_key(|(key, _)| *key);
                let (summary, rank) = (tree.over(&keys), stream.below(within.len() + 1));
                assert_eq!((summary.count, summary.sum), (within.len(), within.iter().map(|it| it.1).sum()));
                assert_eq!(
                    summary.least(Extreme::Greatest).count_at(-8.0),
                    within.iter().filter(|it| it.1 == 8.0).count()
                );
                let found = tree.nth(&keys, &mut rank.clone(), &|part| part.count);
                assert_eq!(found, within.get(rank).map(|(key, _)| key.1 as u32));
            }
        }
    }
}
