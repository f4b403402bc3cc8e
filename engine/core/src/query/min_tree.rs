//! Scores that can be changed, with the least of them and all who have it, in logarithmic time.

use super::forest::Tree;

/// How many scores a leaf stands for.
const BLOCK: usize = 8;

/// The least of some scores, and how many have it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Least {
    pub score: f64,
    pub count: usize,
}

impl Least {
    pub const NONE: Self = Self { score: f64::INFINITY, count: 0 };

    /// NaN is no score.
    fn of(score: f64) -> Self {
        if score.is_nan() { Self::NONE } else { Self { score, count: 1 } }
    }

    pub fn and(self, other: Self) -> Self {
        let score = if other.score < self.score { other.score } else { self.score };
        Self { score, count: self.count_at(score) + other.count_at(score) }
    }

    pub fn count_at(self, score: f64) -> usize {
        self.count * usize::from(self.score == score)
    }
}

#[derive(Debug)]
pub struct MinTree {
    scores: Vec<f64>,
    /// The root is at 1, and the halves of `n` are at `2n` and `2n + 1`. The second half are the leaves.
    nodes: Vec<Least>,
}

impl Tree for MinTree {
    type Item = f64;
    const ABSENT: f64 = f64::NAN;

    fn new(scores: Vec<f64>) -> Self {
        let leaves = scores.len().div_ceil(BLOCK).next_power_of_two();
        let mut nodes = vec![Least::NONE; 2 * leaves];
        nodes[leaves..]
            .iter_mut()
            .zip(scores.chunks(BLOCK))
            .for_each(|(leaf, block)| *leaf = least_of(block));
        (1..leaves).rev().for_each(|node| nodes[node] = nodes[2 * node].and(nodes[2 * node + 1]));
        Self { scores, nodes }
    }

    fn len(&self) -> usize {
        self.scores.len()
    }

    fn replace(&mut self, index: usize, score: f64) -> f64 {
        let old = std::mem::replace(&mut self.scores[index], score);
        let (mut node, mut least) = (self.leaves() + index / BLOCK, least_of(self.block(index / BLOCK)));
        while node > 0 && self.nodes[node] != least {
            self.nodes[node] = least;
            (node, least) = (node / 2, least.and(self.nodes[node ^ 1]));
        }
        old
    }

    fn push(&mut self, score: f64) {
        self.scores.push(f64::NAN);
        if self.len() > BLOCK * self.leaves() {
            *self = Self::new(std::mem::take(&mut self.scores));
        }
        self.replace(self.len() - 1, score);
    }
}

impl MinTree {
    pub fn least(&self) -> Least {
        self.nodes[1]
    }

    /// The place of one of those that have the least score, counted from the first.
    pub fn nth_least(&self, mut rank: usize) -> Option<usize> {
        let (score, mut node) = (self.least().score, 1);
        while node < self.leaves() {
            let first = self.nodes[2 * node].count_at(score);
            (node, rank) = if rank < first { (2 * node, rank) } else { (2 * node + 1, rank - first) };
        }
        let leaf = node - self.leaves();
        let mut places = (leaf * BLOCK..).zip(self.block(leaf)).filter(|&(_, &held)| held == score);
        places.nth(rank).map(|(place, _)| place)
    }

    fn leaves(&self) -> usize {
        self.nodes.len() / 2
    }

    fn block(&self, leaf: usize) -> &[f64] {
        self.scores.chunks(BLOCK).nth(leaf).unwrap_or_default()
    }
}

fn least_of(scores: &[f64]) -> Least {
    scores.iter().copied().map(Least::of).fold(Least::NONE, Least::and)
}
