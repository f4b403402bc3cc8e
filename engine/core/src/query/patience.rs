//! Whether a lookup or a span still pays for its upkeep, and if not, how long to wait before building another.

/// Taking in one change costs about as much as looking at so many members in a pass.
const MEMBERS_FOR_A_CHANGE: usize = 96;
/// Building one costs about as much as so many passes, so it is dropped only for a greater debt.
const PASSES_TO_BUILD: usize = 32;
/// One that has given so many answers was worth building.
const ANSWERS_TO_REPAY: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patience {
    doublings: u32,
    /// Since it was last built.
    answers: usize,
    /// How much more its upkeep has lately cost than passes would have, in members.
    debt: usize,
}

impl Patience {
    /// How many passes to make first, where the first wait is so long.
    pub fn passes(self, first_wait: usize) -> usize {
        first_wait << self.doublings
    }

    /// Whether to take in so many changes for one more answer. If not, what was built must be dropped.
    pub fn affords(&mut self, changes: usize, members: usize) -> bool {
        // A turn's change to its own agent is always worth it.
        let cost = MEMBERS_FOR_A_CHANGE * changes.saturating_sub(2);
        (self.debt, self.answers) = ((self.debt + cost).saturating_sub(members), self.answers + 1);
        if self.debt <= PASSES_TO_BUILD * members {
            return true;
        }
        let has_repaid = self.answers > ANSWERS_TO_REPAY;
        *self =
            Self { doublings: if has_repaid { 0 } else { (self.doublings + 2).min(16) }, ..Self::default() };
        false
    }
}
