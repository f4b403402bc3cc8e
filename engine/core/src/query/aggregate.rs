//! The questions that a group answers.

use super::reader::attribute_name;
use super::{GroupId, Groups, Members, Reader};
use crate::base::{Error, Result, Stream, Vec3};
use crate::schema::FieldType;
use crate::space::{NOBODY, Occupants, Search, SearchResult};
use crate::world::World;

/// A sum, and how many members went into it.
pub enum Total {
    Number(f64, usize),
    Vec(Vec3, usize),
}

#[derive(Clone, Copy)]
pub enum Extreme {
    Least,
    Greatest,
}

impl Groups {
    #[inline(always)]
    pub fn count(&mut self, world: &World, id: GroupId) -> usize {
        self.quick_count(world, id).unwrap_or_else(|| self.count_singly(world, id))
    }

    #[inline(never)]
    fn count_singly(&mut self, world: &World, id: GroupId) -> usize {
        self.select(world, id).len()
    }

    /// A count from running totals, where there are some to use.
    #[inline(always)]
    fn quick_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        let (group, agents) = (&self.groups[id], &world.agents);
        let (NOBODY, None, Members::Agents(kind)) = (group.filter, group.listed, group.members) else {
            return None;
        };
        let kind = &self.kinds[kind];
        // By reference: a copy would read the viewpoint in wider pieces than it has just been written in, and stall.
        let view = group.view.as_ref();
        let asker = view.map(|view| view.asker).filter(|&row| row != NOBODY).map(|row| agents.header(row));
        let asker = asker.filter(|asker| asker.alive != 0 && kind.contains(asker.species.into()));
        if self.unbounded(world, group).is_some() {
            let all: usize = kind.species().iter().map(|&species| agents.count(species)).sum();
            return Some(all - usize::from(asker.is_some()));
        }
        let view = view?;
        let search = Search { origin: view.origin, radius: view.radius, kind, asker: view.asker };
        let all = world.index().quick_count(agents, &search)?;
        self.work += all;
        match asker {
            // It may have moved since it made the group.
            Some(asker) if asker.position == view.origin || view.reaches(world, asker.position) => {
                Some(all - 1)
            }
            _ => Some(all),
        }
    }

    #[inline]
    pub fn random(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<u32> {
        if self.unbounded(world, &self.groups[id]).is_some()
            && let Some(row) = self.rejection_sample(world, id, stream)
        {
            return Some(row);
        }
        stream.pick(self.select(world, id).indexes()).copied()
    }

    /// A member, each as likely as its number in an attribute is large. None if all are 0.
    pub fn weighted(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        stream: &mut Stream,
    ) -> Result<Option<u32>> {
        let (mut total, mut least, mut chosen) = (0.0, 0.0_f64, None);
        self.numbers(world, id, attribute, |result, weight| {
            (total, least) = (total + weight, least.min(weight));
            if stream.unit() * total < weight {
                chosen = Some(result.index);
            }
        })?;
        if least < 0.0 || !total.is_finite() {
            let name = attribute_name(world, attribute);
            return Err(Error::new(format!(
                "`{name}` cannot weigh a choice, since it is negative or endless in some member"
            ))
            .note(format!("leave those out: group:where(\"{name}\", \">\", 0)")));
        }
        Ok(chosen)
    }

    /// Tries a few agents blindly, so that a pick among everyone does not list everyone.
    #[inline(never)]
    fn rejection_sample(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Option<u32> {
        let (group, agents) = (self.groups[id], &world.agents);
        for _ in 0..32 {
            let (kind, asker) = self.unbounded(world, &group)?;
            let lists = || kind.species().iter().map(|&species| agents.members(species));
            let mut rank = stream.below(lists().map(<[_]>::len).sum());
            let row = *lists().find_map(|list| {
                list.get(rank).or_else(|| {
                    rank -= list.len();
                    None
                })
            })?;
            let origin = group.view.map_or(Vec3::ZERO, |view| view.origin);
            let result = world.geometry().way(origin, agents.position(row), row);
            if row != asker && agents.is_alive(row) && self.passes(world, &group, result) {
                return Some(row);
            }
        }
        None
    }

    /// Searches outward, and stops at the first radius that holds somebody.
    pub fn nearest(&mut self, world: &World, id: GroupId, stream: &mut Stream) -> Result<Option<u32>> {
        let (limit, mut radius) = (self.viewpoint(id)?.radius, None);
        while radius != Some(limit) {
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

    /// The next radius of an outward search. The last is the group's own.
    pub(super) fn next_radius(&self, world: &World, id: GroupId, previous: Option<f64>) -> f64 {
        let (group, geometry, limit) = (&self.groups[id], world.geometry(), self.radius(id));
        let (first, widest) = match (group.listed, group.members) {
            (Some(_), _) => return limit,
            (None, Members::Agents(kind)) => world.index().scales(&world.agents, &self.kinds[kind]),
            (None, Members::Cells) => (2.0 * geometry.cell_size, geometry.size.max_element()),
        };
        let radius = previous.map_or(first, |previous| 2.0 * previous);
        if radius > widest || 1.5 * radius >= limit { limit } else { radius }
    }

    /// The member with the least or greatest number in an attribute.
    pub fn best(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        extreme: Extreme,
        stream: &mut Stream,
    ) -> Result<Option<u32>> {
        let mut best = Best::default();
        self.numbers(world, id, attribute, |result, value| {
            best.offer(result, extreme.sign() * value, stream)
        })?;
        Ok(best.index)
    }

    pub fn extreme(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        extreme: Extreme,
    ) -> Result<Option<f64>> {
        let mut least = f64::NAN;
        self.numbers(world, id, attribute, |_, value| least = least.min(extreme.sign() * value))?;
        Ok((!least.is_nan()).then_some(extreme.sign() * least))
    }

    #[inline(always)]
    pub fn total(&mut self, world: &World, id: GroupId, attribute: usize) -> Result<Total> {
        let reader = Reader::new(world, attribute, self.kind_of(id));
        if reader.is_vec(self.groups[id].view.is_some())
            || self.attribute_type(world, id, attribute)? == FieldType::Vec
        {
            let (sum, count) = reader.vector_sum(self.select(world, id));
            return Ok(Total::Vec(sum, count));
        }
        let (mut sum, mut count) = (0.0, 0);
        self.numbers(world, id, attribute, |_, value| {
            sum += value;
            count += 1;
        })?;
        Ok(Total::Number(sum, count))
    }

    /// The value below which this share of the members lie, interpolated as R and NumPy do.
    pub fn quantile(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        share: f64,
    ) -> Result<Option<f64>> {
        let mut values = Vec::new();
        self.numbers(world, id, attribute, |_, value| values.push(value))?;
        let Some(last) = values.len().checked_sub(1) else { return Ok(None) };
        let rank = share * last as f64;
        let (_, &mut low, above) = values.select_nth_unstable_by(rank as usize, f64::total_cmp);
        let high = above.iter().copied().reduce(f64::min).unwrap_or(low);
        Ok(Some(if rank.fract() == 0.0 || low == high { low } else { low + (high - low) * rank.fract() }))
    }

    /// The way to the members' centre, or zero if there are none.
    pub fn mean_offset(&mut self, world: &World, id: GroupId) -> Result<Vec3> {
        self.viewpoint(id)?;
        let results = self.select(world, id);
        Ok(results.offset_sum() / results.len().max(1) as f64)
    }

    /// Visits each member that has a number in the attribute.
    #[inline]
    fn numbers(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        mut visit: impl FnMut(&SearchResult, f64),
    ) -> Result<()> {
        self.require_numbers(world, id, attribute)?;
        let reader = Reader::new(world, attribute, self.kind_of(id));
        reader.numbers(self.select(world, id), |result, value| {
            if !value.is_nan() {
                visit(result, value);
            }
        });
        Ok(())
    }
}

impl Extreme {
    fn sign(self) -> f64 {
        match self {
            Self::Least => 1.0,
            Self::Greatest => -1.0,
        }
    }
}

/// The member with the least score so far. Of those that tie, each is as likely to stay.
#[derive(Default)]
struct Best {
    index: Option<u32>,
    score: f64,
    ties: usize,
}

impl Best {
    #[inline]
    fn offer(&mut self, result: &SearchResult, score: f64, stream: &mut Stream) {
        if self.index.is_none() || score < self.score {
            *self = Self { index: Some(result.index), score, ties: 1 };
        } else if score == self.score {
            self.ties += 1;
            if stream.below(self.ties) == 0 {
                self.index = Some(result.index);
            }
        }
    }
}
