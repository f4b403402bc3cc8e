//! Agents or cells in the order of one number, with the sum and the extremes of another over any stretch of them.
//!
//! A node's priority comes from its member's id. So the shape, and with it the order of adding, depends only on
//! what the tree holds.

use std::ops::RangeInclusive;

use super::Extreme;
use super::min_tree::Least;
use crate::base::Row;
use crate::base::random::StreamKey;
use crate::space::NOBODY;

/// A number as `ordered_bits`, and the member's place among equals.
pub(super) type Key = (i64, u64);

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
        Self { count: 1, sum: value, least: [value, -value].map(Least::of) }
    }

    /// The least of the numbers times an extreme's sign.
    pub fn least(self, extreme: Extreme) -> Least {
        self.least[usize::from(extreme == Extreme::Greatest)]
    }

    pub fn and(self, later: Self) -> Self {
        Self {
            count: self.count + later.count,
            sum: self.sum + later.sum,
            least: [0, 1].map(|side| self.least[side].and(later.least[side])),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Node {
    key: Key,
    value: f64,
    priority: StreamKey,
    children: [Row; 2],
    summary: Summary,
}

impl Node {
    fn new((key, value): (Key, f64)) -> Self {
        let priority = StreamKey::default().with(key.1);
        Self { key, value, priority, children: [NOBODY; 2], summary: Summary::of(value) }
    }
}

/// The ends of a stretch of keys. Each is none where a whole subtree is known to keep to it.
type Bounds = [Option<Key>; 2];

#[derive(Debug)]
pub(super) struct Treap {
    /// By row or by cell.
    nodes: Vec<Option<Node>>,
    root: Row,
}

impl Default for Treap {
    fn default() -> Self {
        Self { nodes: Vec::new(), root: NOBODY }
    }
}

impl Treap {
    /// What entering each would give, in a fraction of the time.
    pub fn new(members: impl Iterator<Item = Row>, entry_of: impl Fn(Row) -> Option<(Key, f64)>) -> Self {
        let mut entries: Vec<_> = members.filter_map(|row| Some((entry_of(row)?, row))).collect();
        entries.sort_unstable_by_key(|&((key, _), _)| key);
        let length = entries.iter().map(|&(_, row)| row as usize + 1).max().unwrap_or(0);
        let mut treap = Self { nodes: vec![None; length], root: NOBODY };

        // The way from the root to the last, whose later halves are still to come.
        let mut spine: Vec<(StreamKey, Row)> = Vec::new();
        for (entry, row) in entries {
            let (node, mut before) = (Node::new(entry), NOBODY);
            while let Some((_, lower)) = spine.pop_if(|last| last.0 < node.priority) {
                before = treap.adopt(lower, 1, before);
            }
            treap.nodes[row as usize] = Some(node);
            spine.push((node.priority, treap.adopt(row, 0, before)));
        }
        treap.root = spine.into_iter().rfold(NOBODY, |after, (_, row)| treap.adopt(row, 1, after));
        treap
    }

    fn node(&self, row: Row) -> Option<&Node> {
        self.nodes.get(row as usize)?.as_ref()
    }

    pub fn key_of(&self, row: Row) -> Option<Key> {
        self.node(row).map(|node| node.key)
    }

    fn summary(&self, row: Row) -> Summary {
        self.node(row).map_or(Summary::EMPTY, |node| node.summary)
    }

    /// Enters a member, changes it, or with none, takes it out.
    pub fn set(&mut self, row: Row, entry: Option<(Key, f64)>) {
        let held = self.node(row).map(|node| (node.key, node.value));
        if held == entry {
            return;
        }
        if let Some((key, _)) = held {
            self.root = self.without(self.root, key);
            self.nodes[row as usize] = None;
        }
        if let Some(node) = entry.map(Node::new) {
            self.nodes.resize(self.nodes.len().max(row as usize + 1), None);
            self.nodes[row as usize] = Some(node);
            self.root = self.with(self.root, row, &node);
        }
    }

    fn adopt(&mut self, row: Row, side: usize, child: Row) -> Row {
        let Some(mut node) = self.node(row).copied() else { return row };
        node.children[side] = child;
        let [before, after] = node.children.map(|child| self.summary(child));
        node.summary = before.and(Summary::of(node.value)).and(after);
        self.nodes[row as usize] = Some(node);
        row
    }

    fn with(&mut self, root: Row, row: Row, new: &Node) -> Row {
        match self.node(root).copied() {
            Some(node) if node.priority > new.priority => {
                let side = usize::from(new.key > node.key);
                let child = self.with(node.children[side], row, new);
                self.adopt(root, side, child)
            }
            _ => {
                let [before, after] = self.split(root, new.key);
                self.adopt(row, 0, before);
                self.adopt(row, 1, after)
            }
        }
    }

    fn split(&mut self, root: Row, key: Key) -> [Row; 2] {
        let Some(node) = self.node(root).copied() else { return [NOBODY; 2] };
        let side = usize::from(key > node.key);
        let mut parts = self.split(node.children[side], key);
        parts[1 - side] = self.adopt(root, side, parts[1 - side]);
        parts
    }

    fn without(&mut self, root: Row, key: Key) -> Row {
        let Some(node) = self.node(root).copied() else { return NOBODY };
        if key == node.key {
            return self.joined(node.children);
        }
        let side = usize::from(key > node.key);
        let child = self.without(node.children[side], key);
        self.adopt(root, side, child)
    }

    fn joined(&mut self, mut parts: [Row; 2]) -> Row {
        let [Some(before), Some(after)] = parts.map(|part| self.node(part).copied()) else {
            return parts[0].min(parts[1]);
        };
        let top = usize::from(after.priority > before.priority);
        let root = std::mem::replace(&mut parts[top], [before, after][top].children[1 - top]);
        let child = self.joined(parts);
        self.adopt(root, 1 - top, child)
    }

    pub fn over(&self, keys: &RangeInclusive<Key>) -> Summary {
        self.between(self.root, [Some(*keys.start()), Some(*keys.end())])
    }

    /// The member of a rank among those in a stretch who count. If there is none, it takes their number from `rank`.
    pub fn nth(
        &self,
        keys: &RangeInclusive<Key>,
        rank: &mut usize,
        count_of: &impl Fn(Summary) -> usize,
    ) -> Option<Row> {
        self.nth_between(self.root, [Some(*keys.start()), Some(*keys.end())], rank, count_of)
    }

    fn nth_between(
        &self,
        root: Row,
        [low, high]: Bounds,
        rank: &mut usize,
        count_of: &impl Fn(Summary) -> usize,
    ) -> Option<Row> {
        let node = self.node(root)?;
        let [before, after] = node.children;
        let skip = |summary, rank: &mut usize| {
            rank.checked_sub(count_of(summary)).map(|rest| *rank = rest).is_some()
        };
        if low.is_none() && high.is_none() && skip(node.summary, rank) {
            None
        } else if low.is_some_and(|low| node.key < low) {
            self.nth_between(after, [low, high], rank, count_of)
        } else if high.is_some_and(|high| node.key > high) {
            self.nth_between(before, [low, high], rank, count_of)
        } else {
            self.nth_between(before, [low, None], rank, count_of)
                .or_else(|| (!skip(Summary::of(node.value), rank)).then_some(root))
                .or_else(|| self.nth_between(after, [None, high], rank, count_of))
        }
    }

    fn between(&self, root: Row, [low, high]: Bounds) -> Summary {
        let Some(node) = self.node(root) else { return Summary::EMPTY };
        let [before, after] = node.children;
        if low.is_none() && high.is_none() {
            node.summary
        } else if low.is_some_and(|low| node.key < low) {
            self.between(after, [low, high])
        } else if high.is_some_and(|high| node.key > high) {
            self.between(before, [low, high])
        } else {
            self.between(before, [low, None])
                .and(Summary::of(node.value))
                .and(self.between(after, [None, high]))
        }
    }
}
