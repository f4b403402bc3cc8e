//! How long to wait before building something again, once its members have changed too fast for it.

/// So many answers repay the building of a lookup or a span.
const ANSWERS_TO_REPAY: u32 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patience {
    doublings: u32,
    /// Since it was last built.
    answers: u32,
}

/// After more changes than this between two questions, a pass over so many members is cheaper.
pub(super) fn most_changes(members: usize) -> usize {
    4 + members / 128
}

impl Patience {
    /// How many passes to make first, where the first wait is so long.
    pub fn passes(self, first_wait: usize) -> usize {
        first_wait << self.doublings
    }

    pub fn note_answer(&mut self) {
        self.answers = self.answers.saturating_add(1);
    }

    /// For when what was built has been dropped.
    pub fn renewed(self) -> Self {
        let doublings = if self.answers < ANSWERS_TO_REPAY { (self.doublings + 2).min(16) } else { 0 };
        Self { doublings, answers: 0 }
    }
}
