//! All agents of a kind by their value in one field, for when each agent asks who shares its value, or has more.
//!
//! Like a tally, a lookup lasts for one phase.

use std::collections::BTreeMap;
use std::ops::Range;

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::patience::Patience;
use super::ranking::{Entry, Ranked, Ranking, ordered_bits};
use super::writes::{Seen, Writes};
use super::{Comparison, GroupId, Groups, Members, Reader};
use crate::base::{Row, Stream, Value};
use crate::schema::FieldType;
use crate::space::{Kind, Occupants, SearchResult};
use crate::world::World;

/// Building one costs about as much as so many passes over everyone.
pub(super) const PASSES_BEFORE_BUILDING: u32 = 16;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Number(i64),
    Text(SmolStr),
    Agent(u64),
}

impl Key {
    fn of(value: Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Number(ordered_bits(number))),
            Value::Text(text) => Some(Self::Text(text)),
            Value::Agent(agent) => Some(Self::Agent(agent.id)),
            _ => None,
        }
    }

    fn held_by(reader: &Reader<'_>, row: Row) -> Option<Self> {
        let member = SearchResult { index: row, ..SearchResult::default() };
        match reader.number(&member) {
            missing if missing.is_nan() => Self::of(reader.other(&member)?),
            number => Self::of(Value::Number(number)),
        }
    }

    fn entry(&self, order: u64, row: Row) -> Option<Entry> {
        let &Self::Number(bits) = self else { return None };
        Some((bits, order, row))
    }
}

#[derive(Debug, Default)]
pub(super) struct Lookup {
    passes: usize,
    patience: Patience,
    /// Each list is in the order of a search. Where values are fractions, it holds just one.
    members: BTreeMap<Key, SmallVec<[Row; 4]>>,
    /// How many those are.
    count: usize,
    /// Built when first needed.
    ranking: Option<Ranking>,
    /// By row.
    keys: Vec<Option<Key>>,
    /// By row too, its place in a search. Reading that from the rows would wait for memory at every step.
    orders: Vec<u64>,
    /// None until it is built.
    seen: Option<Seen>,
}

impl Lookup {
    /// Says whether it can be used.
    fn catch_up(&mut self, world: &World, kind: &Kind, attribute: usize, writes: &Writes) -> bool {
        if self
            .seen
            .is_some_and(|seen| !self.patience.affords(seen.count_changes(world, writes), self.keys.len()))
        {
            *self = Self { patience: self.patience, ..Self::default() };
        }
        self.passes += 1;
        if self.passes <= self.patience.passes(PASSES_BEFORE_BUILDING as usize) {
            return false;
        }
        let seen = self.seen.replace(Seen::now(world, writes));
        if seen == self.seen {
            return true;
        }

        let reader = Reader::new(world, attribute, Some(kind));
        self.keys.resize(world.agents.row_count(), None);
        self.orders.resize(world.agents.row_count(), 0);
        match seen {
            Some(seen) => {
                seen.changes_to(world, writes, kind).for_each(|row| self.file(world, kind, &reader, row))
            }
            None => self.file_everyone(world, kind, &reader),
        }
        true
    }

    /// Sorting them is quicker than finding each one's place, which is anywhere in memory.
    fn file_everyone(&mut self, world: &World, kind: &Kind, reader: &Reader<'_>) {
        let living = kind.species().iter().flat_map(|&species| world.agents.living(species));
        let mut keyed: Vec<_> = living.filter_map(|row| Some((Key::held_by(reader, row)?, row))).collect();
        for (key, row) in &keyed {
            self.keys[*row as usize] = Some(key.clone());
            self.orders[*row as usize] = world.agents.canonical_order(*row);
        }
        self.count = keyed.len();
        keyed.sort_by(|a, b| a.0.cmp(&b.0));
        let sharers = keyed.chunk_by(|a, b| a.0 == b.0);
        self.members = sharers.map(|all| (all[0].0.clone(), all.iter().map(|one| one.1).collect())).collect();
    }

    /// Puts an agent where it now belongs.
    fn file(&mut self, world: &World, kind: &Kind, reader: &Reader<'_>, row: Row) {
        let is_member = world.agents.is_alive(row) && kind.contains(world.agents.species(row));
        let key = is_member.then(|| Key::held_by(reader, row)).flatten();
        let (old_order, order) = (self.orders[row as usize], world.agents.canonical_order(row));
        if key == self.keys[row as usize] && order == old_order {
            return;
        }
        self.count = self.count + usize::from(key.is_some()) - usize::from(self.keys[row as usize].is_some());
        if let Some(ranking) = &mut self.ranking {
            let old = self.keys[row as usize].as_ref().and_then(|old| old.entry(old_order, row));
            old.iter().for_each(|entry| _ = ranking.remove(entry));
            key.iter().filter_map(|new| new.entry(order, row)).for_each(|entry| _ = ranking.insert(entry));
        }
        if let Some(old) = std::mem::replace(&mut self.keys[row as usize], key.clone())
            && let Some(rows) = self.members.get_mut(&old)
        {
            rows.remove(place_among(&self.orders, rows, old_order));
            if rows.is_empty() {
                self.members.remove(&old);
            }
        }
        self.orders[row as usize] = order;
        if let Some(key) = key {
            let rows = self.members.entry(key).or_default();
            rows.insert(place_among(&self.orders, rows, order), row);
        }
    }
}

fn place_among(orders: &[u64], rows: &[Row], order: u64) -> usize {
    rows.partition_point(|&other| orders[other as usize] < order)
}

impl Groups {
    /// Brings the lookup of a group's kind up to date, and gives its name. None if a pass must do.
    fn lookup(&mut self, world: &World, id: GroupId, attribute: usize) -> Option<(usize, usize)> {
        let Members::Agents(kind) = self.members(id) else { return None };
        if !self.is_of_many(world, id) || !self.writes.watch(world, &self.kinds[kind], [attribute]) {
            return None;
        }
        self.work += 16;
        let lookup = self.lookups.entry((kind, attribute)).or_default();
        lookup.catch_up(world, &self.kinds[kind], attribute, &self.writes).then_some((kind, attribute))
    }

    /// One of a group's filters that asks for a single value.
    fn equality(&self, id: GroupId) -> Option<(usize, Key)> {
        let equalities = self.conditions(id).filter(|&(_, comparison, _)| comparison == Comparison::EQUAL);
        equalities.filter_map(|(attribute, _, value)| Some((attribute, Key::of(value)?))).last()
    }

    pub(super) fn has_equality(&self, id: GroupId) -> bool {
        self.equality(id).is_some()
    }

    /// How many have the value that one of a group's filters asks for, if that is known.
    pub(super) fn sharers_of_its_value(&mut self, world: &World, id: GroupId) -> Option<usize> {
        let (attribute, key) = self.equality(id)?;
        let name = self.lookup(world, id, attribute)?;
        Some(self.lookups[&name].members.get(&key).map_or(0, SmallVec::len))
    }

    /// The size of a group whose one filter asks for a value, or for any but one.
    pub(super) fn looked_up_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        let (attribute, comparison, value) =
            self.conditions(id).next().filter(|_| self.conditions(id).count() == 1)?;
        let key = Key::of(value)?;
        // Nil is unequal to any agent, and is not filed. A value of another type is filed, and is not unequal.
        let accessors = &world.blueprint.catalog.attributes[attribute].of_species;
        let types = self.kind_of(id)?.species().iter().filter_map(|&species| accessors[species].kind());
        let is_unequal = comparison == Comparison::UNEQUAL
            && types.clone().all(|kind| kind != FieldType::Ref && Some(kind) == types.clone().next());
        let name =
            (is_unequal || comparison == Comparison::EQUAL).then(|| self.lookup(world, id, attribute))??;
        let Lookup { members, keys, count, .. } = &self.lookups[&name];
        let own = keys.get(self.asker(id) as usize).and_then(Option::as_ref);
        let equal = members.get(&key).map_or(0, SmallVec::len) - usize::from(own == Some(&key));
        Some(if is_unequal { count - usize::from(own.is_some()) - equal } else { equal })
    }

    /// The member that [`Stream::pick`] would take from a list of all, if the group's one filter asks for a value.
    pub(super) fn looked_up_pick(
        &mut self,
        world: &World,
        id: GroupId,
        stream: &mut Stream,
    ) -> Option<Option<Row>> {
        let (attribute, key) =
            self.equality(id).filter(|_| self.has_most_tallies() && self.conditions(id).count() == 1)?;
        let (name, asker) = (self.lookup(world, id, attribute)?, self.asker(id) as usize);
        let Lookup { members, keys, orders, .. } = &self.lookups[&name];
        let rows = members.get(&key).map_or(&[][..], |rows| rows);
        let is_among_them = keys.get(asker).is_some_and(|own| own.as_ref() == Some(&key));
        let count = rows.len() - usize::from(is_among_them);
        let rank = if count > 1 { stream.below(count) } else { 0 };
        let is_past_asker = is_among_them && orders[rows[rank] as usize] >= orders[asker];
        Some(rows.get(rank + usize::from(is_past_asker)).copied())
    }

    /// All of a group's kind who have a number in an attribute, whatever its filters.
    pub(super) fn ranked(&mut self, world: &World, id: GroupId, attribute: usize) -> Option<Ranked<'_>> {
        let (name, asker) = (self.lookup(world, id, attribute)?, self.asker(id));
        let Lookup { members, ranking, keys, orders, .. } = self.lookups.get_mut(&name)?;
        let ranking = ranking.get_or_insert_with(|| {
            let entries = members
                .iter()
                .flat_map(|(key, rows)| rows.iter().map(|&row| key.entry(orders[row as usize], row)));
            entries.flatten().collect()
        });
        let asker =
            keys.get(asker as usize).and_then(|key| key.as_ref()?.entry(orders[asker as usize], asker));
        Some(Ranked::new(ranking, asker))
    }

    /// The members of a group whose filters all set bounds on one number, as ranks.
    fn ranks(&mut self, world: &World, id: GroupId) -> Option<(Ranked<'_>, Range<usize>)> {
        let attribute = self.conditions(id).next()?.0;
        let are_all_bounds = self.bounds_on(id, attribute).count() == self.conditions(id).count();
        are_all_bounds.then(|| self.ranks_by(world, id, attribute))?
    }

    /// Those of a group's filters that set bounds on a number.
    pub(super) fn bounds_on(&self, id: GroupId, attribute: usize) -> impl Iterator<Item = (Comparison, f64)> {
        self.conditions(id).filter_map(move |(tested, comparison, value)| {
            let is_bound = tested == attribute && comparison != Comparison::UNEQUAL;
            Some((comparison, value.number().filter(|_| is_bound)?))
        })
    }

    /// The least and the greatest [`ordered_bits`] within them.
    pub(super) fn range_of(&self, id: GroupId, attribute: usize) -> (i64, i64) {
        let each = self.bounds_on(id, attribute).map(|(comparison, number)| comparison.ordered_range(number));
        each.fold((i64::MIN, i64::MAX), |all, one| (all.0.max(one.0), all.1.min(one.1)))
    }

    /// Those who are within them, as ranks.
    pub(super) fn ranks_by(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
    ) -> Option<(Ranked<'_>, Range<usize>)> {
        let range = self.range_of(id, attribute);
        let ranked = self.ranked(world, id, attribute)?;
        let ranks = ranked.between(range);
        Some((ranked, ranks))
    }

    pub(super) fn ranked_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        self.ranks(world, id).map(|(_, ranks)| ranks.len())
    }

    /// A pick from a list of all would take another member, so this is not for turns that threads share.
    pub(super) fn ranked_pick(
        &mut self,
        world: &World,
        id: GroupId,
        stream: &mut Stream,
    ) -> Option<Option<Row>> {
        if !self.is_sequential || !self.has_most_tallies() || self.has_equality(id) {
            return None;
        }
        let (ranked, ranks) = self.ranks(world, id)?;
        Some((!ranks.is_empty()).then(|| ranked.row(ranks.start + stream.below(ranks.len()))).flatten())
    }

    /// Puts those who pass one of a group's filters in `found`, and says whether it could.
    #[inline(never)]
    pub(super) fn find_by_lookup(&mut self, world: &World, id: GroupId) -> bool {
        let Some((attribute, key)) = self.equality(id) else { return false };
        let Some(name) = self.lookup(world, id, attribute) else { return false };
        let (rows, asker) = (self.lookups[&name].members.get(&key).into_iter().flatten(), self.asker(id));
        let others: SmallVec<[Row; 32]> = rows.copied().filter(|&row| row != asker).collect();
        self.set_found(world, id, others);
        true
    }
}
