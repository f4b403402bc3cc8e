//! Answering a filter by `distance` with a search, where the group itself has no radius.

use super::{Comparison, GroupId, Groups};
use crate::base::Value;
use crate::space::{Occupants, Search, SearchResults, SpaceKind};
use crate::world::World;

impl Groups {
    /// Fills `found` with those who might pass, just as a pass over everyone would have them. Says whether it could.
    #[inline(never)]
    pub(super) fn find_by_distance(&mut self, world: &World, id: GroupId) -> bool {
        let Some(radius) = self.farthest(world, id) else { return false };
        let Some(search) = self.search_of(id).filter(|_| world.geometry().kind != SpaceKind::None) else {
            return false;
        };
        let mut near = SearchResults::default();
        world.index().find(&world.agents, &Search { radius, ..search }, &mut near);

        let mut rows = near.indexes().to_vec();
        let place_in_kind =
            |row| search.kind.species().iter().position(|&one| one == world.agents.species(row));
        rows.sort_by_cached_key(|&row| (place_in_kind(row), world.agents.id(row)));
        self.set_found(world, id, rows);
        self.charge_for_wide_search(world, id, radius);
        true
    }

    /// The greatest distance that a group's filters allow.
    fn farthest(&self, world: &World, id: GroupId) -> Option<f64> {
        let bound = |(attribute, comparison, value): (usize, Comparison, Value)| {
            let is_above =
                comparison.0 & Comparison::GREATER.0 == 0 && self.reader(world, id, attribute).is_distance();
            value.number().filter(|_| is_above)
        };
        let least = self.conditions(id).filter_map(bound).reduce(f64::min)?;
        Some(least.max(0.0)).filter(|least| least.is_finite())
    }
}
