//! Finding the few whose number lies in a narrow band, such as all who are about as tall as the asker.

use smallvec::SmallVec;

use super::{GroupId, Groups};
use crate::world::World;

/// A pass over fewer is as quick as keeping them in order.
const FEWEST_AGENTS: usize = 1024;
/// Taking one from a ranking costs about as much as testing so many in a row.
const AGENTS_FOR_A_RANK: usize = 16;

impl Groups {
    /// Learns from a pass over everyone with filters, which so many have passed.
    #[inline(always)]
    pub(super) fn note_filtered_pass(&mut self, passed: usize) {
        let tested = self.found.len();
        self.do_few_pass = tested >= FEWEST_AGENTS && passed * AGENTS_FOR_A_RANK <= tested;
    }

    /// Puts those in the narrowest of a group's bands in `found`, and says whether it could.
    #[inline(never)]
    pub(super) fn find_by_band(&mut self, world: &World, id: GroupId) -> bool {
        let population = self.population(world, id);
        let Some((attribute, size)) = self.narrowest_band(world, id) else { return false };
        if size * AGENTS_FOR_A_RANK > population {
            return false;
        }
        let Some((ranked, ranks)) = self.ranks_by(world, id, attribute) else { return false };
        let mut rows: Vec<_> = ranked.rows(ranks).collect();
        rows.sort_unstable();

        let group = &self.groups[id];
        self.found_for = None;
        self.found.clear();
        self.found.extend(rows.into_iter().map(|(_, row)| group.way_to(world, row)));
        true
    }

    /// Its attribute, and how many are in it.
    fn narrowest_band(&mut self, world: &World, id: GroupId) -> Option<(usize, usize)> {
        let tested = self.conditions(id).map(|(attribute, ..)| attribute);
        let mut bounded: SmallVec<[usize; 4]> =
            tested.filter(|&attribute| self.bounds_on(id, attribute).next().is_some()).collect();
        bounded.sort_unstable();
        bounded.dedup();
        let size_of = |attribute| Some((attribute, self.ranks_by(world, id, attribute)?.1.len()));
        bounded.into_iter().filter_map(size_of).min_by_key(|&(_, size)| size)
    }
}
