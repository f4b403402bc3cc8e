//! Weights that can be changed, added up and drawn from in logarithmic time.

use super::forest::Tree;

const WAYS: usize = 8;

/// Each sum is worked out afresh from its parts, so what it holds does not depend on how it came to.
#[derive(Debug)]
pub struct SumTree {
    /// From the weights up to the root. Each weight of a level is the total of a node below.
    levels: Vec<Vec<Node>>,
    len: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    weights: [f64; WAYS],
    /// For each weight, the sum of those before it.
    before: [f64; WAYS],
}

impl Node {
    /// Gives the total.
    #[inline]
    fn add_up(&mut self) -> f64 {
        let mut sum = 0.0;
        for (before, weight) in self.before.iter_mut().zip(self.weights) {
            (*before, sum) = (sum, sum + weight);
        }
        sum
    }

    #[inline]
    fn total(&self) -> f64 {
        self.before[WAYS - 1] + self.weights[WAYS - 1]
    }
}

impl Tree for SumTree {
    type Item = f64;
    const ABSENT: f64 = 0.0;

    fn new(weights: Vec<f64>) -> Self {
        Self { len: weights.len(), levels: levels_over(weights) }
    }

    fn len(&self) -> usize {
        self.len
    }

    fn replace(&mut self, mut index: usize, mut weight: f64) -> f64 {
        let old = self.levels[0][index / WAYS].weights[index % WAYS];
        if old.to_bits() == weight.to_bits() {
            return old;
        }
        for level in &mut self.levels {
            let node = &mut level[index / WAYS];
            node.weights[index % WAYS] = weight;
            (index, weight) = (index / WAYS, node.add_up());
        }
        old
    }

    fn push(&mut self, weight: f64) {
        if self.len == WAYS * self.levels[0].len() {
            let mut weights: Vec<f64> = self.levels[0].iter().flat_map(|node| node.weights).collect();
            weights.resize(2 * self.len, 0.0);
            self.levels = levels_over(weights);
        }
        self.len += 1;
        self.replace(self.len - 1, weight);
    }
}

impl SumTree {
    #[inline]
    pub fn total(&self) -> f64 {
        self.levels.last().map_or(0.0, |root| root[0].total())
    }

    /// The weight within which the running sum passes `target`. It is never one of 0, unless all are.
    #[inline]
    pub fn find(&self, mut target: f64) -> usize {
        let mut index = 0;
        target += 0.0;
        for level in self.levels.iter().rev() {
            let Node { weights, before } = &level[index];
            // By their signs, which vector instructions count sooner than they do comparisons.
            let beyond: u64 = before.iter().map(|sum| (target - sum).to_bits() >> 63).sum();
            let mut way = (WAYS - 1).saturating_sub(beyond as usize);
            // Rounding can carry the target past the last weight.
            while weights[way] == 0.0 && way > 0 {
                way -= 1;
            }
            target -= before[way];
            index = index * WAYS + way;
        }
        index
    }
}

fn levels_over(mut weights: Vec<f64>) -> Vec<Vec<Node>> {
    let mut levels = Vec::new();
    loop {
        weights.resize(weights.len().max(1).next_multiple_of(WAYS), 0.0);
        let mut nodes: Vec<Node> =
            weights.as_chunks().0.iter().map(|&weights| Node { weights, ..Node::default() }).collect();
        weights = nodes.iter_mut().map(Node::add_up).collect();
        levels.push(nodes);
        if weights.len() == 1 {
            return levels;
        }
    }
}
