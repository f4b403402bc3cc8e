//! Which slots are in use, as a Fenwick tree, so that the nth of them is found without a pass.

#[derive(Clone, Debug, Default)]
pub struct Ranks {
    is_used: Vec<bool>,
    /// Counted from 1, node n holds how many are in use among the `lowest_bit(n)` slots that end with it.
    tree: Vec<u32>,
    count: usize,
}

fn lowest_bit(node: usize) -> usize {
    node & node.wrapping_neg()
}

impl Ranks {
    pub const BYTES_EACH: usize = size_of::<bool>() + size_of::<u32>();

    pub fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub fn contains(&self, slot: usize) -> bool {
        self.is_used[slot]
    }

    /// Adds a slot that is in use.
    pub fn push(&mut self) {
        let node = self.tree.len() + 1;
        let below: u32 = (0..node.trailing_zeros()).map(|bit| self.tree[node - 1 - (1 << bit)]).sum();
        self.tree.push(below + 1);
        self.is_used.push(true);
        self.count += 1;
    }

    pub fn remove(&mut self, slot: usize) {
        self.is_used[slot] = false;
        self.count -= 1;
        let mut node = slot + 1;
        while node <= self.tree.len() {
            self.tree[node - 1] -= 1;
            node += lowest_bit(node);
        }
    }

    /// `rank` is below the count.
    pub fn nth(&self, mut rank: usize) -> usize {
        let mut passed = 0;
        for bit in (0..=self.tree.len().ilog2()).rev() {
            if let Some(&used) = self.tree.get(passed + (1 << bit) - 1).filter(|&&used| used as usize <= rank)
            {
                rank -= used as usize;
                passed += 1 << bit;
            }
        }
        passed
    }
}
