//! Copies of the world, from which any moment can be reached again without starting over.

use std::sync::Arc;

use super::timeline::Moment;
use crate::scenario::Version;
use crate::world::World;

/// However small the world: thinning looks at every one.
const MOST_KEPT: usize = 1000;

#[derive(Clone)]
pub struct Checkpoint {
    pub moment: Moment,
    pub world: World,
    pub version: Arc<Version>,
    /// Whether it must stay, because it could not be made again.
    pub pinned: bool,
    pub bytes: usize,
}

/// In order of moment.
#[derive(Default)]
pub struct Checkpoints(Vec<Checkpoint>);

impl Checkpoints {
    pub fn latest_up_to(&self, moment: Moment) -> Option<&Checkpoint> {
        self.0[..self.0.partition_point(|kept| kept.moment <= moment)].last()
    }

    /// The moment before which the run cannot be rebuilt, if there is one.
    pub fn floor(&self) -> Option<Moment> {
        self.0.iter().find(|kept| kept.pinned).map(|kept| kept.moment)
    }

    /// Copies of the latest up to a moment, and of any that could not be made again.
    pub fn needed_for(&self, moment: Moment) -> Self {
        let latest = self.latest_up_to(moment).map(|kept| kept.moment);
        Self(self.0.iter().filter(|kept| kept.pinned || Some(kept.moment) == latest).cloned().collect())
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|kept| kept.bytes).sum()
    }

    pub fn forget_after(&mut self, moment: Moment) {
        self.0.retain(|kept| kept.moment <= moment);
    }

    /// Adds one, which stays even if it alone is over the budget. Others go so that those left lie
    /// closest together near it.
    pub fn add(&mut self, checkpoint: Checkpoint, budget: usize) {
        let now = checkpoint.moment;
        self.0.insert(self.0.partition_point(|kept| kept.moment < now), checkpoint);
        while self.bytes() > budget || self.0.len() > MOST_KEPT {
            let tick = |index: usize| self.0.get(index).map(|kept| kept.moment.tick as f64);
            let loss = |index: usize| {
                let own = self.0[index].moment.tick as f64;
                let gap = tick(index + 1).unwrap_or(own) - index.checked_sub(1).and_then(tick).unwrap_or(0.0);
                gap / ((own - now.tick as f64).abs() + 1.0)
            };
            let spare =
                (0..self.0.len()).filter(|&index| !self.0[index].pinned && self.0[index].moment != now);
            let Some(least) = spare.min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else { break };
            self.0.remove(least);
        }
    }
}
