//! Finding the few whose number lies in a narrow band, such as all who are about as tall as the asker.

use std::ops::Range;

use super::{Comparison, GroupId, Groups};
use crate::world::World;

/// A pass over fewer is as quick as keeping them in order.
const FEWEST_AGENTS: usize = 1024;
/// Taking one from a ranking costs about as much as testing so many in a row.
const AGENTS_FOR_A_RANK: usize = 16;

impl Groups {
    /// Learns from a pass over everyone or all cells with filters, which so many have passed.
    #[inline(always)]
    pub(super) fn note_filtered_pass(&mut self, passed: usize) {
        let tested = self.found.len();
        self.do_few_pass = tested >= FEWEST_AGENTS && passed * AGENTS_FOR_A_RANK <= tested;
    }

    /// Puts those in the narrowest of a group's bands in `found`, and says whether it could.
    #[inline(never)]
    pub(super) fn find_by_band(&mut self, world: &World, id: GroupId) -> bool {
        let most = self.population(world, id) / AGENTS_FOR_A_RANK;
        let Some((attribute, ranks)) = self.narrowest_band(world, id).filter(|band| band.1.len() <= most)
        else {
            return false;
        };
        let Some(ranked) = self.ranked(world, id, attribute) else { return false };
        let mut rows: Vec<_> = ranked.rows(ranks).collect();
        rows.sort_unstable();
        self.set_found(world, id, rows.into_iter().map(|(_, row)| row));
        true
    }

    /// Its attribute, and the ranks of those in it.
    fn narrowest_band(&mut self, world: &World, id: GroupId) -> Option<(usize, Range<usize>)> {
        let bounded = self.tested_attributes(id, |comparison| comparison != Comparison::UNEQUAL);
        let band = |attribute| Some((attribute, self.ranks_by(world, id, attribute)?.1));
        bounded.into_iter().filter_map(band).min_by_key(|(_, ranks)| ranks.len())
    }
}
