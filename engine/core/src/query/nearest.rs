//! Finding a group's nearest member.

use super::aggregate::Best;
use super::{Extreme, GroupId, Groups, Members, Scores, Viewpoint};
use crate::base::random::StreamKey;
use crate::base::{Result, Stream};
use crate::space::{NOBODY, Occupants, SearchResult, SpaceKind, squared_limit};
use crate::world::World;

/// Nearly every search ends within so many radii. One that does not may be far from a crowd.
const NEAR_RADII: usize = 3;
/// Among so few, or so near on a board, no search is costly.
const FEW: usize = 32;
const NEAR_STEPS: f64 = 16.0;
/// With so many tied, a blind try may find one sooner than all can be listed.
const MANY_TIES: usize = 16;
/// Finding the clearances of so many cells costs about as much as they save each who asks.
const CELLS_FOR_AN_ASKER: usize = 16;

/// The nearest so far. If fewer than `most_ties` tie, which wins does not depend on the order in which they come.
struct Nearest {
    found: Option<(f64, StreamKey, u32)>,
    ties: usize,
    most_ties: usize,
    lots: StreamKey,
}

impl Nearest {
    /// Takes one within the last limit, and gives the next: the greatest squared distance that still matters.
    fn offer(&mut self, world: &World, way: SearchResult) -> f64 {
        let lot = self.lots.with(world.agents.id(way.index));
        let offered = (way.distance_squared, lot, way.index);
        let found = self.found.unwrap_or(offered);
        self.ties = if offered.0 < found.0 { 1 } else { self.ties + usize::from(offered.0 == found.0) };
        let least = self.found.insert(if offered < found { offered } else { found }).0;
        if self.ties < self.most_ties { least } else { least.next_down() }
    }
}

impl Groups {
    /// True only if nobody of a kind is in sight, which is quick to tell where that is likely.
    #[inline(always)]
    pub fn sees_nobody(&self, world: &World, kind: usize, view: &Viewpoint) -> bool {
        let (agents, kind) = (&world.agents, &self.kinds[kind]);
        let is_empty = world.index().is_counted_empty(agents, &view.search(kind));
        if let (true, true, &[sought]) = (is_empty, self.is_sequential, kind.species())
            && let asking = agents.species(view.asker)
            && asking != sought
            && CELLS_FOR_AN_ASKER * agents.member_count(asking) > world.geometry().lattice.cell_count()
        {
            world.index().show_clearances(agents, sought, view.radius);
        }
        is_empty
    }

    /// Searches outward, and stops at the first radius that holds somebody.
    pub fn nearest(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Result<Option<u32>> {
        let (limit, mut radius) = (self.viewpoint(id)?.radius, None);
        if world.geometry().kind == SpaceKind::None && self.population(world, id) > FEW {
            return Ok(self.random(world, id, stream));
        }
        for tries in 0.. {
            if radius == Some(limit) {
                break;
            }
            if tries == NEAR_RADII
                && self.population(world, id) > FEW
                && !(world.geometry().is_board() && limit <= NEAR_STEPS)
            {
                return self.nearest_from_afar(world, id, radius, stream);
            }
            let wider = self.next_radius(world, id, radius);
            let mut best = Best::default();
            for result in self.select_within(world, id, wider).iter() {
                best.offer(&result, result.distance_squared, stream);
            }
            if best.index.is_some() {
                return Ok(best.index);
            }
            radius = Some(wider);
        }
        Ok(None)
    }

    /// Whether the least or most of an attribute is best found by searching outward.
    pub(super) fn asks_for_the_nearest(&self, world: &World, id: GroupId, by: (usize, Extreme)) -> bool {
        by.1 == Extreme::Least
            && self.reader(world, id, by.0).is_distance()
            && self.groups[id].view.is_some()
            && world.geometry().kind != SpaceKind::None
            && self.is_of_many(world, id)
    }

    /// So many members, nearest first.
    pub(super) fn nearest_few(
        &mut self,
        world: &World,
        id: GroupId,
        count: usize,
        stream: &mut Stream,
    ) -> Result<Vec<u32>> {
        if count == 1 {
            return Ok(self.nearest(world, id, stream)?.into_iter().collect());
        }
        let mut radius = self.next_radius(world, id, None);
        while self.select_within(world, id, radius).len() < count && radius.is_finite() {
            radius = self.next_radius(world, id, Some(radius));
        }
        let ways = self.select_within(world, id, radius).iter();
        let mut scores = Scores(ways.map(|way| (way.index, way.distance_squared.sqrt())).collect());
        Ok(scores.first(count, Extreme::Least, stream))
    }

    /// How many agents a search could find, or 0 for cells and for members that are picked already.
    pub(super) fn population(&self, world: &World, id: GroupId) -> usize {
        let kind = self.kind_of(id).filter(|_| self.groups[id].listed.is_none());
        kind.map_or(0, |kind| kind.species().iter().map(|&species| world.agents.member_count(species)).sum())
    }

    /// Lists more and more of those who tie, with as many blind tries between, until one or the other settles it.
    #[inline(never)]
    fn nearest_from_afar(
        &mut self,
        world: &World,
        id: GroupId,
        radius: Option<f64>,
        stream: &mut Stream,
    ) -> Result<Option<u32>> {
        let lots = StreamKey::default().with(stream.clone().unit().to_bits());
        let (mut most_ties, mut tries) = (MANY_TIES, lots.stream(0));
        loop {
            let mut nearest = Nearest { found: None, ties: 0, most_ties, lots };
            self.offer_from_afar(world, id, radius, &mut nearest)?;
            let Some((least, _, listed)) = nearest.found else { return Ok(None) };
            let chosen = if nearest.ties < most_ties {
                Some(listed)
            } else {
                (0..2 * most_ties).find_map(|_| self.blind_try_at(world, id, least, &mut tries))
            };
            if chosen.is_some() {
                if nearest.ties > 1 {
                    stream.unit();
                }
                return Ok(chosen);
            }
            most_ties *= 4;
        }
    }

    /// Anyone of the group's kind, if that happens to be a member at just this distance.
    fn blind_try_at(
        &mut self,
        world: &World,
        id: GroupId,
        distance_squared: f64,
        stream: &mut Stream,
    ) -> Option<u32> {
        let Members::Agents(kind) = self.members(id) else { return None };
        if self.has_species_changed {
            self.rosters.catch_up(world, &self.kinds[kind]);
        }
        self.work += 4;
        let (species, row) = self.blind_pick(world, kind, stream)?;
        let is_there = world.agents.is_alive(row) && world.agents.species(row) == species;
        let way = (is_there && row != self.asker(id)).then(|| self.way_to(world, id, row))?;
        (way.distance_squared == distance_squared && self.passes(world, id, way)).then_some(row)
    }

    /// Goes on widening until that has cost as much as a tree of boxes would, and from then on uses one.
    fn offer_from_afar(
        &mut self,
        world: &World,
        id: GroupId,
        mut radius: Option<f64>,
        nearest: &mut Nearest,
    ) -> Result<()> {
        let (group, view) = (self.groups[id], self.viewpoint(id)?);
        let species = self.kind_of(id).map_or(Vec::new(), |kind| kind.species().to_vec());
        let has_trees = species.iter().all(|&species| world.index().has_tree(species));
        if has_trees || self.far_work > 16 * self.population(world, id) {
            let mut limit = squared_limit(view.radius);
            for species in species {
                world.index().visit_nearest(&world.agents, species, view.origin, limit, |way| {
                    self.work += 4;
                    if way.index != view.asker && (group.filter == NOBODY || self.passes(world, id, way)) {
                        limit = nearest.offer(world, way);
                    }
                    limit
                });
            }
        } else {
            while nearest.found.is_none() && radius != Some(view.radius) {
                let (wider, work) = (*radius.insert(self.next_radius(world, id, radius)), self.work);
                let mut limit = f64::INFINITY;
                for way in self.select_within(world, id, wider).iter() {
                    if way.distance_squared <= limit {
                        limit = nearest.offer(world, way);
                    }
                }
                self.far_work += self.work - work;
            }
        }
        Ok(())
    }

    /// The next radius of an outward search. The last is the group's own.
    pub(super) fn next_radius(&self, world: &World, id: GroupId, previous: Option<f64>) -> f64 {
        let (group, geometry, limit) = (&self.groups[id], world.geometry(), self.radius(id));
        let (first, widest) = match (group.listed, group.members) {
            (Some(_), _) | (_, Members::Links(_)) => return limit,
            (None, Members::Agents(kind)) => world.index().scales(&world.agents, &self.kinds[kind]),
            (None, Members::Cells) => (2.0 * geometry.cell_size, geometry.size.max_element()),
        };
        let radius = previous.map_or(first, |previous| 2.0 * previous);
        if radius > widest || 1.5 * radius >= limit { limit } else { radius }
    }
}
