//! Keeping groups true when an agent changes its species. A loop passes over one who has left its kind.

use super::{GroupId, Groups, Members};
use crate::space::Kind;

impl Groups {
    /// The number of a group's kind. That of cells means nothing.
    #[inline]
    pub(super) fn kind_number(&self, id: GroupId) -> u32 {
        match self.members(id) {
            Members::Agents(kind) => kind as u32,
            Members::Cells => 0,
        }
    }

    /// None for a group of cells.
    pub fn kind_of_members(&self, id: GroupId) -> Option<&Kind> {
        self.kind_of(id)
    }

    /// Tallies and lookups count on each member's place in its species, so they start again.
    pub fn note_species_change(&mut self) {
        self.forget_world(self.is_sequential);
    }
}
