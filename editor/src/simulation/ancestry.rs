//! Samples of the living at even ticks, and how they descend from each other.
//!
//! The run's lineage forgets a line that has died out, so a plot of lines by their size needs its own record.

use std::collections::{BTreeMap, HashMap, HashSet};

use faunarium::Session;
use faunarium::state::Lineage;

/// Of each species. A line's share is then known to within about 3 points in 100.
const SAMPLE_SIZE: usize = 240;
/// Beyond this many, every other one goes.
const MAX_SAMPLES: usize = 160;

#[derive(Clone)]
pub struct Sample {
    pub living: usize,
    pub members: Vec<u64>,
}

#[derive(Clone, Default)]
pub struct Ancestry {
    /// By tick and species.
    samples: BTreeMap<u64, HashMap<String, Sample>>,
    /// For each agent that was sampled, and each such ancestor, the next ancestor that lived through a sample.
    ancestors: HashMap<u64, Option<u64>>,
    /// Samples are taken at multiples of 2 to this power.
    thinning: u32,
}

/// An order of agents that is as good as random, and stays the same as they come and go.
pub fn shuffled(id: u64) -> u64 {
    id.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Ancestry {
    pub fn sample(&mut self, session: &Session) {
        let tick = session.tick();
        let is_due = tick.trailing_zeros() >= self.thinning && !self.samples.contains_key(&tick);
        let Some(lineage) = session.state().lineage().filter(|_| is_due) else { return };
        let mut by_species = HashMap::new();
        for species in &session.model().species {
            let agents = session.state().agents(&species.name).into_iter().flatten();
            let mut members: Vec<u64> = agents.map(|agent| agent.id()).collect();
            let living = members.len();
            if living > SAMPLE_SIZE {
                members.select_nth_unstable_by_key(SAMPLE_SIZE, |&id| shuffled(id));
                members = members[..SAMPLE_SIZE].to_vec();
            }
            members.iter().for_each(|&id| self.link(id, lineage));
            by_species.insert(species.name.clone(), Sample { living, members });
        }
        self.samples.insert(tick, by_species);
        if self.samples.len() > MAX_SAMPLES {
            self.thinning += 1;
            self.samples.retain(|tick, _| tick.trailing_zeros() >= self.thinning);
            self.forget_unsampled();
        }
    }

    /// Goes up by first parents until it meets a line that is known.
    fn link(&mut self, id: u64, lineage: &Lineage) {
        let mut next = Some(id);
        while let Some(id) = next.filter(|id| !self.ancestors.contains_key(id)) {
            let life = lineage.get(id);
            let earlier = life.and_then(|life| self.samples.range(..=life.born).next_back());
            let since = earlier.map_or(0, |(&tick, _)| tick);
            let parent_of = |life: &&faunarium::state::Life| lineage.get(life.parents[0]);
            let mut forebears = std::iter::successors(life, parent_of).skip(1);
            let is_kept = |life: &&faunarium::state::Life| {
                life.born < since || self.ancestors.contains_key(&life.id) || parent_of(life).is_none()
            };
            next = forebears.find(is_kept).map(|life| life.id);
            self.ancestors.insert(id, next);
        }
    }

    fn forget_unsampled(&mut self) {
        let mut kept = HashSet::new();
        for &member in self.samples.values().flat_map(HashMap::values).flat_map(|sample| &sample.members) {
            let mut next = Some(member);
            while let Some(id) = next.filter(|&id| kept.insert(id)) {
                next = self.ancestor(id);
            }
        }
        self.ancestors.retain(|id, _| kept.contains(id));
    }

    /// Another future gives the same ids to other agents.
    pub fn forget_from(&mut self, tick: u64) {
        self.samples.split_off(&tick);
        self.forget_unsampled();
    }

    /// Takes the later samples of the same run.
    pub fn follow_with(&mut self, later: &Self) {
        self.samples.extend(later.samples.clone());
        for (&id, &ancestor) in &later.ancestors {
            self.ancestors.entry(id).or_insert(ancestor);
        }
    }

    pub fn ancestor(&self, id: u64) -> Option<u64> {
        self.ancestors.get(&id).copied().flatten()
    }

    pub fn samples_of(&self, species: &str) -> Vec<(u64, &Sample)> {
        self.samples.iter().filter_map(|(&tick, all)| Some((tick, all.get(species)?))).collect()
    }
}
