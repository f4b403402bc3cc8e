//! The lives of the living and of their ancestors. No script sees them, so they change no run.

use smol_str::SmolStr;

use crate::base::Value;

/// Names of species and causes that are kept apart. The rest are "other".
const MOST_NAMES: usize = 4096;
/// Below this many lives, pruning would save nothing worth its time.
const FEWEST_PRUNED: usize = 4096;

/// One agent in a [`Lineage`], living or dead.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Life {
    /// The id that it has or had.
    pub id: u64,
    /// The one that bore it, then its mate. 0 is nobody.
    pub parents: [u64; 2],
    /// The tick at which it appeared.
    pub born: u64,
    /// The tick in which it died, and its cause as a number for [`Lineage::name`].
    pub death: Option<(u64, u16)>,
    /// 0 for a founder.
    pub generation: u32,
    /// All that it has had, whether or not they are still kept.
    pub offspring: u32,
    /// A number for [`Lineage::name`].
    pub species: u16,
}

/// One who has just died, with the genes that are about to be forgotten.
#[derive(Clone, Debug)]
pub struct Death {
    pub id: u64,
    pub genes: Vec<(SmolStr, Value)>,
}

/// The lives of the living and of their ancestors.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// In order of id, so parents come before their children.
    pub(crate) lives: Vec<Life>,
    pub(crate) names: Vec<SmolStr>,
    /// How many lives were left by the last pruning.
    pub(crate) after_pruning: usize,
    /// Ancestors that were dropped to stay within the budget.
    pub(crate) forgotten: u64,
    recent: Vec<Death>,
    /// How many of `recent` were there when the last tick ended.
    reported: usize,
}

impl Lineage {
    /// In order of id, so parents come before their children.
    pub fn lives(&self) -> &[Life] {
        &self.lives
    }

    /// The species or the cause of death that a [`Life`] gives by number.
    pub fn name(&self, number: u16) -> &str {
        self.names.get(usize::from(number)).map_or("other", SmolStr::as_str)
    }

    /// The life of an agent, if it is still kept.
    pub fn get(&self, id: u64) -> Option<&Life> {
        self.position(id).map(|index| &self.lives[index])
    }

    /// Those of its children that are still kept.
    pub fn children(&self, id: u64) -> impl Iterator<Item = &Life> {
        let later = &self.lives[self.lives.partition_point(|life| life.id <= id)..];
        later.iter().filter(move |life| life.parents.contains(&id))
    }

    /// How many ancestors were dropped to stay within `lineage.memory`.
    pub fn forgotten(&self) -> u64 {
        self.forgotten
    }

    /// Those who died in the last tick, or between it and the one before.
    pub(crate) fn recent_deaths(&self) -> &[Death] {
        &self.recent
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.lives[..])
    }

    /// Enters an agent whose id is higher than any before.
    pub(crate) fn add(&mut self, id: u64, species: &str, born: u64, generation: u32) {
        let species = self.number_of(species);
        self.lives.push(Life { id, parents: [0; 2], born, death: None, generation, offspring: 0, species });
    }

    /// Gives the newest agent its parents.
    pub(crate) fn descend(&mut self, parent: u64, mate: Option<u64>, generation: u32) {
        let parents = [parent, mate.unwrap_or(0)];
        if let Some(child) = self.lives.last_mut() {
            (child.parents, child.generation) = (parents, generation);
        }
        for id in [Some(parent), mate.filter(|&mate| mate != parent)].into_iter().flatten() {
            if let Some(index) = self.position(id) {
                self.lives[index].offspring = self.lives[index].offspring.saturating_add(1);
            }
        }
    }

    pub(crate) fn set_species(&mut self, id: u64, species: &str) {
        let species = self.number_of(species);
        if let Some(index) = self.position(id) {
            self.lives[index].species = species;
        }
    }

    pub(crate) fn end(&mut self, death: Death, tick: u64, cause: &str) {
        let cause = self.number_of(cause);
        if let Some(index) = self.position(death.id) {
            self.lives[index].death = Some((tick, cause));
            self.recent.push(death);
        }
    }

    /// Prunes when the record has doubled, or has passed `budget` bytes.
    pub(crate) fn begin_tick(&mut self, budget: usize) {
        self.recent.drain(..std::mem::take(&mut self.reported));
        let most = budget / size_of::<Life>();
        // The living are never dropped, so a budget that they fill must not prune at every tick.
        let due = (2 * self.after_pruning).max(FEWEST_PRUNED).min(most.max(self.after_pruning * 5 / 4));
        if self.lives.len() > due && self.recent.is_empty() {
            self.prune(most * 3 / 4);
        }
    }

    pub(crate) fn end_tick(&mut self) {
        self.reported = self.recent.len();
    }

    /// Drops the dead ends, and then the oldest of the dead until `most` are left.
    fn prune(&mut self, most: usize) {
        let mut needed = self.ancestry(2, |life| life.death.is_none());
        // A run that has died out keeps its last lines of descent.
        if !needed.contains(&true) {
            self.after_pruning = self.lives.len();
            return;
        }
        let excess = needed.iter().filter(|&&needed| needed).count().saturating_sub(most);
        let dead =
            needed.iter_mut().zip(&self.lives).filter(|(needed, life)| **needed && life.death.is_some());
        for (needed, _) in dead.take(excess) {
            *needed = false;
            self.forgotten += 1;
        }
        let mut needed = needed.into_iter();
        self.lives.retain(|_| needed.next().unwrap_or(true));
        self.after_pruning = self.lives.len();
    }

    /// For each life, whether it is `wanted`, or an ancestor of one that is. With
    /// `parents` at 1, only first parents count.
    pub(crate) fn ancestry(&self, parents: usize, wanted: impl Fn(&Life) -> bool) -> Vec<bool> {
        let mut needed: Vec<bool> = self.lives.iter().map(wanted).collect();
        for (index, life) in self.lives.iter().enumerate().rev() {
            if needed[index] {
                life.parents[..parents]
                    .iter()
                    .filter_map(|&id| self.position(id))
                    .for_each(|parent| needed[parent] = true);
            }
        }
        needed
    }

    /// The place of a life in [`Self::lives`].
    pub(crate) fn position(&self, id: u64) -> Option<usize> {
        self.lives.binary_search_by_key(&id, |life| life.id).ok()
    }

    fn number_of(&mut self, name: &str) -> u16 {
        let known = self.names.iter().position(|known| known == name);
        known.unwrap_or_else(|| {
            let number = self.names.len();
            self.names.extend((number < MOST_NAMES).then(|| name.into()));
            number
        }) as u16
    }
}
