//! Drawing members of a group at random.

use indexmap::IndexSet;

use super::{Group, GroupId, Groups, Members};
use crate::base::{Result, Row, SpeciesId, Stream};
use crate::space::{NOBODY, Occupants};
use crate::world::World;

/// How many agents are tried at random before a pick is made in any other way.
const FIRST_TRIES: usize = 32;

/// A few from over so many times as many are drawn one by one, with no list of all.
const SPARSE: usize = 8;

/// Among fewer, a Lua filter is run on all.
const FEWEST_FOR_BLIND_TRIES: usize = 64;
/// One blind try costs about as much as running a filter on so many in a row.
const MEMBERS_FOR_A_TRY: usize = 8;

impl Groups {
    #[inline(always)]
    pub fn random(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<u32> {
        match self.select_few(world, id) {
            Some(few) => stream.pick(few).copied(),
            None => self.pick(world, id, stream),
        }
    }

    #[inline(never)]
    fn pick(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<u32> {
        if (self.unbounded(world, &self.groups[id]).is_some() || self.is_all_cells(id))
            && let Some(member) = self.random_of_all(world, id, stream)
        {
            return member;
        }
        if let Members::Links(network) = self.members(id)
            && let Some(link) = self.random_of_all_links(world, id, network, stream)
        {
            return Some(link);
        }
        stream.pick(self.select(world, id).indexes()).copied()
    }

    /// A pick that does not list everyone, if one can be had.
    #[inline(never)]
    fn random_of_all(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<Option<u32>> {
        if self.is_all_cells(id) {
            return self.random_cell(world, id, stream);
        }
        self.rejection_sample(world, id, FIRST_TRIES, stream)
            .map(Some)
            .or_else(|| self.looked_up_pick(world, id, stream))
            .or_else(|| self.ranked_pick(world, id, stream))
            .or_else(|| self.spanned_pick(world, id, stream))
            .or_else(|| self.pick_by_further_tries(world, id, stream).map(Some))
            .or_else(|| self.tallied_pick(world, id, stream))
    }

    /// Tries a few agents blindly, so that a pick among everyone does not list everyone.
    #[inline(never)]
    fn rejection_sample(
        &mut self,
        world: &World,
        id: GroupId,
        tries: usize,
        stream: &mut Stream,
    ) -> Option<u32> {
        let (agents, asker) = (&world.agents, self.unbounded(world, &self.groups[id])?.1);
        let Members::Agents(kind) = self.members(id) else { return None };
        if self.has_species_changed {
            self.rosters.catch_up(world, &self.kinds[kind]);
        }
        // Most often nobody has gone, and then the pick need not wait for its row.
        let is_whole = !self.members(id).may_have_left(world, self.has_species_changed);
        for _ in 0..tries {
            let (species, row) = self.blind_pick(world, kind, stream)?;
            if row == asker || !(is_whole || agents.is_alive(row) && agents.species(row) == species) {
                continue;
            }
            if self.groups[id].filter == NOBODY || self.passes(world, id, self.way_to(world, id, row)) {
                return Some(row);
            }
        }
        None
    }

    /// Any of those who are listed under a kind, with the species that lists it. It may have died or left.
    #[inline(always)]
    pub(super) fn blind_pick(
        &self,
        world: &World,
        kind: usize,
        stream: &mut Stream,
    ) -> Option<(SpeciesId, Row)> {
        let listed = |species| match self.has_species_changed {
            true => self.rosters.rows(species),
            false => world.agents.members(species),
        };
        let all_species = self.kinds[kind].species();
        if let &[only] = all_species {
            let rows = listed(only);
            return Some((only, *rows.get(stream.below(rows.len()))?));
        }
        let mut rank = stream.below(all_species.iter().map(|&species| listed(species).len()).sum());
        for &species in all_species {
            match rank.checked_sub(listed(species).len()) {
                Some(beyond) => rank = beyond,
                None => return Some((species, listed(species)[rank])),
            }
        }
        None
    }

    /// How many members are worth drawing one by one in search of one that passes a test.
    pub fn blind_tries(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> usize {
        if !self.is_quick_to_draw_from(world, id, None) {
            return 0;
        }
        let count = self.least_likely_count(world, id, stream).unwrap_or_else(|| self.count(world, id));
        if count < FEWEST_FOR_BLIND_TRIES { 0 } else { count / MEMBERS_FOR_A_TRY }
    }

    /// Whether a group of everyone has several filters, and more such questions are asked than can be kept up.
    fn is_past_keeping(&self, world: &World, id: GroupId) -> bool {
        self.is_sequential
            && self.has_most_tallies()
            && self.is_of_many(world, id)
            && self.conditions(id).nth(1).is_some()
    }

    /// How many blind tries cost as much as listing such a group would.
    fn tries_for_a_pass(&mut self, world: &World, id: GroupId) -> usize {
        self.sharers_of_its_value(world, id).unwrap_or_else(|| self.population(world, id)) / MEMBERS_FOR_A_TRY
    }

    fn spanned_pick(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<Option<u32>> {
        self.is_past_keeping(world, id).then_some(())?;
        Some(self.span(world, id, None)?.random(stream))
    }

    /// A member of such a group, if one is found sooner than all can be listed.
    fn pick_by_further_tries(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<u32> {
        let tries = self.is_past_keeping(world, id).then(|| self.tries_for_a_pass(world, id))?;
        self.rejection_sample(world, id, tries, stream)
    }

    /// A size that such a group is likely to pass, if a few tries show that it is not small.
    fn least_likely_count(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<usize> {
        const TRIES: usize = 128;
        let count = self.population(world, id) / (2 * TRIES);
        let is_worth_trying = self.is_past_keeping(world, id) && self.tries_for_a_pass(world, id) > TRIES;
        is_worth_trying.then(|| self.rejection_sample(world, id, TRIES, stream))??;
        Some(count.max(FEWEST_FOR_BLIND_TRIES))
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
        /// So few are looked through sooner than they are hashed.
        const FEW: usize = 64;
        let (mut all, mut distinct) = (Vec::with_capacity(count.min(FEW)), IndexSet::new());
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
            if replace || if count <= FEW { !all.contains(&member) } else { distinct.insert(member) } {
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
        let start = self.listed.len();
        self.list_any(world, id);
        let mut members = self.listed.split_off(start);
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
