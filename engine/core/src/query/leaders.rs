//! Who has the least or the most among all agents of a kind or all cells, kept up through a phase as tallies are.

use super::forest::{Forest, Tree};
use super::lookup::PASSES_BEFORE_BUILDING;
use super::min_tree::{Least, MinTree};
use super::tally::{Conditions, Weight, find_or_add, weigher};
use super::{Extreme, GroupId, Groups, Members, Reader};
use crate::base::Stream;
use crate::space::{Kind, NOBODY, SearchResult};
use crate::world::World;

/// For more, a pass is as quick.
const MOST_ASKED_FOR: usize = 64;

#[derive(Clone, Debug, PartialEq)]
struct Question {
    members: Members,
    conditions: Conditions,
    attribute: usize,
    extreme: Extreme,
}

#[derive(Debug)]
pub(super) struct Leaders {
    question: Question,
    /// How often it has been asked.
    passes: u32,
    /// One for each species, or one for the cells. Built when first needed.
    scores: Forest<MinTree>,
    seen_cells: usize,
}

impl Question {
    /// A member's score, of which the least leads. NaN if it is no member.
    fn scorer<'a>(&'a self, world: &'a World, kind: Option<&Kind>) -> impl Fn(u32) -> f64 + use<'a> {
        let presence = weigher(world, kind, &self.conditions, Weight::Presence(self.attribute));
        let reader = Reader::new(world, self.attribute, kind);
        move |index| match presence(index) {
            0.0 => f64::NAN,
            _ => self.extreme.sign() * reader.number(&SearchResult { index, ..SearchResult::default() }),
        }
    }
}

impl Leaders {
    fn catch_up_with_cells(&mut self, world: &World, written: &[u32]) {
        let score = self.question.scorer(world, None);
        let changed = &written[std::mem::replace(&mut self.seen_cells, written.len())..];
        match self.scores.trees.first_mut() {
            Some(tree) => changed.iter().for_each(|&cell| _ = tree.replace(cell as usize, score(cell))),
            None => {
                let cells = 0..world.geometry().lattice.cell_count() as u32;
                self.scores.trees.push(MinTree::new(cells.map(score).collect()));
            }
        }
    }

    fn least(&self) -> Least {
        self.scores.trees.iter().map(MinTree::least).fold(Least::NONE, Least::and)
    }

    /// The tree and the place of a leader. Of those that tie, each is as likely.
    fn draw(&self, stream: &mut Stream) -> Option<(usize, usize)> {
        let Least { score, count } = self.least();
        let mut rank = if count > 1 { stream.below(count) } else { 0 };
        for (number, tree) in self.scores.trees.iter().enumerate() {
            match rank.checked_sub(tree.least().count_at(score)) {
                Some(beyond) => rank = beyond,
                None => return Some((number, tree.nth_least(rank)?)),
            }
        }
        None
    }

    /// Runs something that may take members out of the trees, and puts them back.
    fn sparing<T>(&mut self, asker: Option<(usize, usize)>, work: impl FnOnce(&mut Contest<'_>) -> T) -> T {
        let mut contest = Contest { leaders: self, withdrawn: Vec::new() };
        asker.into_iter().for_each(|place| contest.withdraw(place));
        let answer = work(&mut contest);
        for ((tree, place), score) in contest.withdrawn {
            self.scores.trees[tree].replace(place, score);
        }
        answer
    }
}

/// The members but for some, each with the score that it is to get back.
struct Contest<'a> {
    leaders: &'a mut Leaders,
    withdrawn: Vec<((usize, usize), f64)>,
}

impl Contest<'_> {
    fn withdraw(&mut self, (tree, place): (usize, usize)) {
        self.withdrawn.push(((tree, place), self.leaders.scores.trees[tree].replace(place, f64::NAN)));
    }
}

impl Groups {
    /// The number of a question's leaders, brought up to date. None if a pass must do.
    fn leaders(&mut self, world: &World, id: GroupId, attribute: usize, extreme: Extreme) -> Option<usize> {
        let members = self.members(id);
        let is_of_many = self.is_of_many(world, id) || self.is_of_many_cells(world, id);
        if !is_of_many || !self.attribute_type(world, id, attribute).is_ok_and(|kind| kind.is_numeric()) {
            return None;
        }
        let question = Question { members, conditions: self.conditions(id).collect(), attribute, extreme };
        let index = find_or_add(
            &mut self.leaders,
            |known| known.question == question,
            |known| known.passes,
            || Leaders { question: question.clone(), passes: 0, scores: Forest::default(), seen_cells: 0 },
        );
        let leaders = &mut self.leaders[index];
        leaders.passes = leaders.passes.saturating_add(1);
        let is_at_once = self.is_simultaneous && leaders.question.conditions.is_empty();
        if leaders.passes <= PASSES_BEFORE_BUILDING && !is_at_once {
            return None;
        }

        let was_built = !leaders.scores.trees.is_empty();
        if let Some(kind) = members.kind(&self.kinds) {
            let tested = leaders.question.conditions.iter().map(|&(attribute, ..)| attribute);
            self.writes.watch(world, kind, tested.chain([attribute])).then_some(())?;
            if !leaders.scores.is_up_to_date(world, &self.writes) {
                let score = leaders.question.scorer(world, Some(kind));
                leaders.scores.catch_up(world, kind, (&mut self.rosters, &self.writes), score);
            }
        } else {
            self.writes.watch_cells();
            leaders.catch_up_with_cells(world, self.writes.cells());
        }
        self.work += if was_built { 16 } else { leaders.scores.trees.iter().map(MinTree::len).sum() };
        Some(index)
    }

    fn with_leaders<T>(
        &mut self,
        world: &World,
        id: GroupId,
        index: usize,
        work: impl FnOnce(&mut Contest<'_>) -> T,
    ) -> T {
        let place = self.askers_place(world, id);
        self.leaders[index].sparing(place, work)
    }

    /// The least or greatest number, if there is any. None if a pass must do.
    #[inline(never)]
    pub(super) fn leading_number(
        &mut self,
        world: &World,
        id: GroupId,
        attribute: usize,
        extreme: Extreme,
    ) -> Option<Option<f64>> {
        if self.asks_for_the_nearest(world, id, (attribute, extreme)) {
            let nearest = self.nearest(world, id, &mut Stream::from_seed(0)).ok()?;
            return Some(nearest.map(|row| self.way_to(world, id, row).distance_squared.sqrt()));
        }
        let index = self.leaders(world, id, attribute, extreme)?;
        let least = self.with_leaders(world, id, index, |contest| contest.leaders.least());
        Some((least.count > 0).then_some(extreme.sign() * least.score + 0.0))
    }

    /// The first so many members, from one extreme on. None if a pass must do.
    #[inline(never)]
    pub fn leading_members(
        &mut self,
        world: &World,
        id: GroupId,
        (attribute, extreme): (usize, Extreme),
        count: usize,
        stream: &mut Stream,
    ) -> Option<Vec<u32>> {
        if count <= MOST_ASKED_FOR && self.asks_for_the_nearest(world, id, (attribute, extreme)) {
            return self.nearest_few(world, id, count, stream).ok();
        }
        // A pass draws otherwise among ties. So where threads share the turns, it is made always or never.
        let can_draw = self.is_sequential || self.is_simultaneous && self.groups[id].filter == NOBODY;
        if !can_draw || count > MOST_ASKED_FOR {
            return None;
        }
        let index = self.leaders(world, id, attribute, extreme)?;
        self.work += 16 * count;
        let places = self.with_leaders(world, id, index, |contest| {
            let mut places = Vec::with_capacity(count);
            while places.len() < count
                && let Some(place) = contest.leaders.draw(stream)
            {
                places.push(place);
                if places.len() < count {
                    contest.withdraw(place);
                }
            }
            places
        });
        let member = |(tree, place): (usize, usize)| match self.kind_of(id) {
            Some(kind) => self.rosters.rows(kind.species()[tree])[place],
            None => place as u32,
        };
        Some(places.into_iter().map(member).collect())
    }
}
