//! Drawing several members of a group.

use indexmap::IndexSet;

use super::{Group, GroupId, Groups};
use crate::base::{Result, Stream};
use crate::space::NOBODY;
use crate::world::World;

/// A few from over so many times as many are drawn one by one, with no list of all.
const SPARSE: usize = 8;

/// Among fewer, a Lua filter is run on all.
const FEWEST_FOR_BLIND_TRIES: usize = 64;
/// One blind try costs about as much as running a filter on so many in a row.
const MEMBERS_FOR_A_TRY: usize = 8;

impl Groups {
    /// How many members are worth drawing one by one in search of one that passes a test.
    pub fn blind_tries(&mut self, world: &World, id: GroupId) -> usize {
        let count = if self.is_quick_to_draw_from(world, id, None) { self.count(world, id) } else { 0 };
        if count < FEWEST_FOR_BLIND_TRIES { 0 } else { count / MEMBERS_FOR_A_TRY }
    }

    /// So many members, or without replacement, all if there are fewer. `weights` is an attribute.
    pub fn sample(
        &mut self,
        world: &World,
        id: GroupId,
        count: usize,
        (replace, weights): (bool, Option<usize>),
        stream: &mut Stream,
    ) -> Result<Vec<u32>> {
        self.require_room_for_sample(if replace { count } else { 0 })?;
        let mut drawn = match self.is_quick_to_draw_from(world, id, weights)
            && count.saturating_mul(SPARSE) < self.count(world, id)
        {
            true => self.draw_singly(world, id, count, (replace, weights), stream)?,
            false => Vec::new(),
        };
        if drawn.len() == count {
            return Ok(drawn);
        }

        let Some(attribute) = weights else {
            return Ok(self.draw_from_list(world, id, count, replace, stream));
        };
        let taken: IndexSet<u32> = drawn.iter().copied().collect();
        let scores = self.score_by(world, id, attribute)?;
        scores.0.retain(|(index, _)| !taken.contains(index));
        drawn.extend(scores.sample(count - drawn.len(), replace, stream)?);
        Ok(drawn)
    }

    pub fn require_room_for_sample(&self, count: usize) -> Result<()> {
        self.require_within(count.saturating_mul(16 * size_of::<u32>()), "samples")
    }

    /// Whether one draw needs no pass over the members.
    fn is_quick_to_draw_from(&mut self, world: &World, id: GroupId, weights: Option<usize>) -> bool {
        let group = self.groups[id];
        let is_everyone = self.unbounded(world, &group).is_some() || self.is_all_cells(id);
        let is_all_links = matches!(group, Group { view: None, listed: None, filter: NOBODY, .. });
        let mut attributes = self.conditions(id).map(|(attribute, ..)| attribute).chain(weights);
        let are_tallied = self
            .kind_of(id)
            .is_none_or(|kind| attributes.all(|attribute| super::writes::can_watch(world, kind, attribute)));
        is_everyone && are_tallied || is_all_links && weights.is_none()
    }

    /// It may stop short, where a few heavy members are drawn again and again.
    fn draw_singly(
        &mut self,
        world: &World,
        id: GroupId,
        count: usize,
        (replace, weights): (bool, Option<usize>),
        stream: &mut Stream,
    ) -> Result<Vec<u32>> {
        let (mut all, mut distinct) = (Vec::new(), IndexSet::new());
        for _ in 0..4 * count + 16 {
            if all.len() == count {
                break;
            }
            let member = match weights {
                Some(attribute) => self.weighted(world, id, attribute, stream)?,
                None => self.random(world, id, stream),
            };
            let Some(member) = member else { break };
            self.work += 8;
            if replace || distinct.insert(member) {
                all.push(member);
            }
        }
        Ok(all)
    }

    fn draw_from_list(
        &mut self,
        world: &World,
        id: GroupId,
        count: usize,
        replace: bool,
        stream: &mut Stream,
    ) -> Vec<u32> {
        let mut members = self.select(world, id).indexes().to_vec();
        if replace {
            return (0..count).map_while(|_| stream.pick(&members).copied()).collect();
        }
        for place in 0..count.min(members.len()) {
            let chosen = place + stream.below(members.len() - place);
            members.swap(place, chosen);
        }
        members.truncate(count);
        members
    }
}
