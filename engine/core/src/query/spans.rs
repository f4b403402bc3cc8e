//! Questions about those beyond a limit that differs for each asker, such as all who are richer than it, or the
//! vacant cells that it can afford.
//!
//! Like a tally, what is kept lasts for one phase.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};

use super::lookup::PASSES_BEFORE_BUILDING;
use super::patience::Patience;
use super::ranking::ordered_bits;
use super::reader::built_in;
use super::summary_tree::{Key, Summary, SummaryTree};
use super::tally::{Conditions, Weight, find_or_add, weigher};
use super::writes::{Seen, Writes};
use super::{Comparison, Extreme, GroupId, Groups, Members, Reader, Total};
use crate::base::Stream;
use crate::space::{Kind, NOBODY, Occupants, SearchResult};
use crate::world::World;

/// A pass over fewer is as quick.
const FEWEST_MEMBERS: usize = 256;
/// Each takes about 75 bytes.
const MOST_CELLS: usize = 1 << 21;
/// A pass over cells is quicker than one over agents.
const PASSES_OVER_CELLS: usize = 48;
/// Taking a cell from a tree costs about as much as testing so many in a row.
const CELLS_FOR_A_MEMBER: usize = 32;

/// All of a question but the limits on one attribute.
#[derive(Clone, Debug, PartialEq)]
struct Question {
    members: Members,
    bounded: usize,
    /// The attribute that is added up or compared.
    valued: usize,
    conditions: Conditions,
    wants_vacancy: bool,
}

#[derive(Debug)]
pub(super) struct Spans {
    question: Question,
    /// How many members have been looked at for want of it.
    work: usize,
    patience: Patience,
    /// By row or by cell.
    tree: SummaryTree,
    /// None until it is built.
    seen: Option<Seen>,
    seen_cells: usize,
    /// Where vacancy matters, by row, the cell that each agent was last seen on.
    places: Vec<u32>,
}

/// A group's members, as stretches of a tree that leave out the asker.
pub(super) struct Span<'a> {
    tree: &'a SummaryTree,
    stretches: SmallVec<[RangeInclusive<Key>; 2]>,
    summary: Summary,
}

impl Span<'_> {
    fn count(&self) -> usize {
        self.summary.count
    }

    pub fn total(&self) -> Total {
        Total::Number(self.summary.sum + 0.0, self.count())
    }

    pub fn extreme(&self, extreme: Extreme) -> Option<f64> {
        (self.count() > 0).then(|| extreme.sign() * self.summary.least(extreme).score + 0.0)
    }

    pub fn random(&self, stream: &mut Stream) -> Option<u32> {
        self.pick(stream, |part| part.count)
    }

    /// Of those that tie, each is as likely.
    pub fn best(&self, extreme: Extreme, stream: &mut Stream) -> Option<u32> {
        let score = self.summary.least(extreme).score;
        self.pick(stream, |part| part.least(extreme).count_at(score))
    }

    /// `count_of` says how many of some members may be picked.
    fn pick(&self, stream: &mut Stream, count_of: impl Fn(Summary) -> usize) -> Option<u32> {
        let count = count_of(self.summary);
        self.nth(if count > 1 { stream.below(count) } else { 0 }, count_of)
    }

    fn nth(&self, mut rank: usize, count_of: impl Fn(Summary) -> usize) -> Option<u32> {
        self.stretches.iter().find_map(|keys| self.tree.nth(keys, &mut rank, &count_of))
    }
}

impl Question {
    /// What a tree holds of a row or a cell. None if that is no member, whatever the limits.
    fn filer<'a>(
        &'a self,
        world: &'a World,
        kind: Option<&'a Kind>,
    ) -> impl Fn(u32) -> Option<(Key, f64)> + use<'a> {
        let passes = weigher(world, kind, &self.conditions, Weight::One);
        let readers = [self.bounded, self.valued].map(|attribute| Reader::new(world, attribute, kind));
        move |index| {
            let is_there = match kind {
                Some(kind) => kind.contains(world.agents.species(index)),
                None => !self.wants_vacancy || world.occupant_count(index) == Some(0),
            };
            (is_there && passes(index) > 0.0).then_some(())?;
            let member = SearchResult { index, ..SearchResult::default() };
            let [number, value] = readers.each_ref().map(|reader| reader.number(&member));
            let order = if kind.is_some() { world.agents.canonical_order(index) } else { index.into() };
            (!number.is_nan() && !value.is_nan()).then(|| ((ordered_bits(number), order), value))
        }
    }

    /// Has the changes that matter told from now on. Says whether they can be.
    fn watch(&self, world: &World, kinds: &[Kind], writes: &mut Writes) -> bool {
        if let Some(kind) = self.members.kind(kinds) {
            let tested = self.conditions.iter().map(|&(attribute, ..)| attribute);
            return writes.watch(world, kind, tested.chain([self.bounded, self.valued]));
        }
        writes.watch_cells();
        !self.wants_vacancy || writes.watch(world, anyone(world, kinds), [built_in(world, "pos")])
    }
}

fn anyone<'a>(world: &World, kinds: &'a [Kind]) -> &'a Kind {
    &kinds[world.blueprint.catalog.anyone()]
}

fn living<'a>(world: &'a World, kind: &'a Kind) -> impl Iterator<Item = u32> + use<'a> {
    kind.species().iter().flat_map(|&species| world.agents.living(species))
}

impl Spans {
    fn new(question: Question, patience: Patience) -> Self {
        Self {
            question,
            work: 0,
            patience,
            tree: SummaryTree::default(),
            seen: None,
            seen_cells: 0,
            places: Vec::new(),
        }
    }

    /// How many changes it has still to take in.
    fn backlog(&self, world: &World, writes: &Writes) -> usize {
        let to_agents = self.seen.map_or(0, |seen| seen.count_changes(world, writes));
        match self.question.members {
            Members::Cells => {
                writes.cells().len() - self.seen_cells + usize::from(self.question.wants_vacancy) * to_agents
            }
            _ => to_agents,
        }
    }

    fn catch_up_with_agents(&mut self, world: &World, kind: &Kind, writes: &Writes) {
        let seen = self.seen.replace(Seen::now(world, writes));
        if seen == self.seen {
            return;
        }
        let entry = self.question.filer(world, Some(kind));
        match seen {
            Some(seen) => seen.changes_to(world, writes, kind).for_each(|row| self.tree.set(row, entry(row))),
            None => self.tree = SummaryTree::new(living(world, kind), entry),
        }
    }

    fn catch_up_with_cells(&mut self, world: &World, anyone: &Kind, writes: &Writes) {
        let seen = self.seen.replace(Seen::now(world, writes));
        let written = &writes.cells()[std::mem::replace(&mut self.seen_cells, writes.cells().len())..];
        let (entry, wants_vacancy) = (self.question.filer(world, None), self.question.wants_vacancy);
        let place_of = |row| world.geometry().cell_at(world.agents.position(row)).unwrap_or(NOBODY);
        self.places.resize(if wants_vacancy { world.agents.row_count() } else { 0 }, NOBODY);
        let Some(seen) = seen else {
            if wants_vacancy {
                living(world, anyone).for_each(|row| self.places[row as usize] = place_of(row));
            }
            self.tree = SummaryTree::new(0..world.geometry().lattice.cell_count() as u32, entry);
            return;
        };

        written.iter().for_each(|&cell| self.tree.set(cell, entry(cell)));
        if wants_vacancy {
            for row in seen.changes_to(world, writes, anyone) {
                let ends = [std::mem::replace(&mut self.places[row as usize], place_of(row)), place_of(row)];
                for cell in ends.into_iter().filter(|&cell| cell != NOBODY) {
                    self.tree.set(cell, entry(cell));
                }
            }
        }
    }
}

fn is_limit(comparison: Comparison) -> bool {
    ![Comparison::EQUAL, Comparison::UNEQUAL].contains(&comparison)
}

impl Groups {
    /// The questions that could serve a group: one for each attribute that it limits. Which of those limits differs
    /// by asker is not known, but only the right question comes up again and again.
    fn questions(&self, world: &World, id: GroupId, valued: Option<usize>) -> SmallVec<[Question; 2]> {
        let has_cells = self.is_all_cells(id) && world.geometry().lattice.cell_count() <= MOST_CELLS;
        if !has_cells && !self.is_of_many(world, id) {
            return SmallVec::new();
        }
        let (members, wants_vacancy) = (self.members(id), self.asks_for_vacancy(id));
        let mut limited = self.tested_attributes(id, is_limit);
        if limited.is_empty() && wants_vacancy {
            // No tally follows who comes and goes.
            limited.push(built_in(world, "x"));
        }
        let question = |bounded: usize| {
            let others = self.conditions(id).filter(|it| it.0 != bounded || !is_limit(it.1));
            let (valued, conditions) = (valued.unwrap_or(bounded), others.collect());
            Question { members, bounded, valued, conditions, wants_vacancy }
        };
        limited.into_iter().map(question).collect()
    }

    fn spans_for(&mut self, question: Question) -> usize {
        let is_same = |spans: &Spans| spans.question == question;
        find_or_add(
            &mut self.spans,
            is_same,
            |spans| spans.work,
            || Spans::new(question.clone(), Patience::default()),
        )
    }

    /// How many members are looked at for one answer, with nothing kept.
    fn cost_of_a_pass(&mut self, world: &World, id: GroupId) -> usize {
        match self.members(id) {
            Members::Cells if self.rare_cells(world, id).is_some() => 0,
            Members::Cells => world.geometry().lattice.cell_count(),
            _ => self.sharers_of_its_value(world, id).unwrap_or_else(|| self.population(world, id)),
        }
    }

    /// Counts some work towards a group's spans, and gives the first that has been repaid.
    pub(super) fn due_spans(
        &mut self,
        world: &World,
        id: GroupId,
        valued: Option<usize>,
        work: impl FnOnce(&mut Self) -> usize,
    ) -> Option<usize> {
        let (members, passes) = match self.members(id) {
            Members::Cells => (world.geometry().lattice.cell_count(), PASSES_OVER_CELLS),
            _ => (self.population(world, id), PASSES_BEFORE_BUILDING as usize),
        };
        let questions = (members >= FEWEST_MEMBERS).then(|| self.questions(world, id, valued))?;
        let is_built = |spans: &Spans| spans.seen.is_some() && questions.contains(&spans.question);
        if let Some(index) = self.spans.iter().position(is_built) {
            let spans = &mut self.spans[index];
            let backlog = spans.backlog(world, &self.writes);
            if spans.patience.affords(backlog, members) {
                return Some(index);
            }
            *spans = Spans::new(spans.question.clone(), spans.patience);
        }
        let work = (!questions.is_empty()).then(|| work(self))?;
        questions.into_iter().find_map(|question| {
            let index = self.spans_for(question);
            let spans = &mut self.spans[index];
            spans.work += work;
            (spans.work > spans.patience.passes(passes) * members).then_some(index)
        })
    }

    /// A group's members with their numbers in an attribute, once such questions have been asked often.
    #[inline(never)]
    pub(super) fn span(&mut self, world: &World, id: GroupId, valued: Option<usize>) -> Option<Span<'_>> {
        let index = self.due_spans(world, id, valued, |groups| groups.cost_of_a_pass(world, id))?;
        self.span_in(world, id, index)
    }

    /// The same from the first, for agents whose filters all limit one attribute.
    #[inline(never)]
    pub(super) fn span_at_once(&mut self, world: &World, id: GroupId, valued: usize) -> Option<Span<'_>> {
        let question = self.questions(world, id, Some(valued)).pop()?;
        let index = question.conditions.is_empty().then(|| self.spans_for(question))?;
        self.spans[index].work += 1;
        self.span_in(world, id, index)
    }

    /// None if what it depends on can change unseen.
    pub(super) fn span_in(&mut self, world: &World, id: GroupId, index: usize) -> Option<Span<'_>> {
        let (low, high) = self.range_of(id, self.spans[index].question.bounded);
        let (keys, asker) = ((low, 0)..=(high, u64::MAX), self.asker(id));
        let spans = &mut self.spans[index];
        if spans.seen.is_none() && !spans.question.watch(world, &self.kinds, &mut self.writes) {
            return None;
        }
        match spans.question.members.kind(&self.kinds) {
            Some(kind) => spans.catch_up_with_agents(world, kind, &self.writes),
            None => spans.catch_up_with_cells(world, anyone(world, &self.kinds), &self.writes),
        }
        self.work += 64;

        let stretches: SmallVec<_> = match spans.tree.key_of(asker).filter(|own| keys.contains(own)) {
            // No id is 0, so each key has one before it.
            Some((bits, place)) => {
                smallvec![*keys.start()..=(bits, place - 1), (bits, place + 1)..=*keys.end()]
            }
            None => smallvec![keys],
        };
        let summary = stretches.iter().map(|keys| spans.tree.over(keys)).reduce(Summary::and)?;
        Some(Span { tree: &spans.tree, stretches, summary })
    }

    pub(super) fn spanned_count(&mut self, world: &World, id: GroupId) -> Option<usize> {
        self.span(world, id, None).map(|span| span.count())
    }

    /// Puts a group's cells in `found`, if they are few. Says whether it could.
    #[inline(never)]
    pub(super) fn find_cells_by_span(&mut self, world: &World, id: GroupId) -> bool {
        let most = world.geometry().lattice.cell_count() / CELLS_FOR_A_MEMBER;
        let Some(span) = self.span(world, id, None).filter(|span| span.count() <= most) else {
            return false;
        };
        let mut cells: Vec<u32> = (0..).map_while(|rank| span.nth(rank, |part| part.count)).collect();
        cells.sort_unstable();
        drop(span);
        self.set_found(world, id, cells);
        true
    }
}
