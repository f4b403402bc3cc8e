//! Agents in the order of one number, with the sum and the extremes of another over any stretch of them.
//!
//! A node's priority comes from its agent's id. So the shape, and with it the order of adding, depends only on
//! what the tree holds.

use std::ops::RangeInclusive;

use crate::base::Row;
use crate::base::random::StreamKey;
use crate::space::NOBODY;

/// A number as `ordered_bits`, and the agent's place among equals.
pub(super) type Key = (i64, u64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Summary {
    pub count: usize,
    pub sum: f64,
    pub min: f64,
    pub max: f64,
}

impl Summary {
    const EMPTY: Self = Self { count: 0, sum: 0.0, min: f64::INFINITY, max: f64::NEG_INFINITY };

    fn of(value: f64) -> Self {
        Self { count: 1, sum: value, min: value, max: value }
    }

    pub fn and(self, later: Self) -> Self {
        Self {
            count: self.count + later.count,
            sum: self.sum + later.sum,
            min: self.min.min(later.min),
            max: self.max.max(later.max),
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

#[derive(Debug)]
pub(super) struct Treap {
    /// By row.
    nodes: Vec<Option<Node>>,
    root: Row,
}

impl Default for Treap {
    fn default() -> Self {
        Self { nodes: Vec::new(), root: NOBODY }
    }
}

impl Treap {
    fn node(&self, row: Row) -> Option<&Node> {
        self.nodes.get(row as usize)?.as_ref()
    }

    pub fn key_of(&self, row: Row) -> Option<Key> {
        self.node(row).map(|node| node.key)
    }

    fn summary(&self, row: Row) -> Summary {
        self.node(row).map_or(Summary::EMPTY, |node| node.summary)
    }

    /// Enters an agent, changes it, or with none, takes it out.
    pub fn set(&mut self, row: Row, entry: Option<(Key, f64)>) {
        let held = self.node(row).map(|node| (node.key, node.value));
        if held == entry {
            return;
        }
        if let Some((key, _)) = held {
            self.root = self.without(self.root, key);
            self.nodes[row as usize] = None;
        }
        if let Some((key, value)) = entry {
            self.nodes.resize(self.nodes.len().max(row as usize + 1), None);
            let priority = StreamKey::default().with(key.1);
            let node = Node { key, value, priority, children: [NOBODY; 2], summary: Summary::of(value) };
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

    pub fn over(&self, keys: RangeInclusive<Key>) -> Summary {
        self.between(self.root, [Some(*keys.start()), Some(*keys.end())])
    }

    /// A bound is none where the whole subtree is known to keep to it.
    fn between(&self, root: Row, [low, high]: [Option<Key>; 2]) -> Summary {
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
