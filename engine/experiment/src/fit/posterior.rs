//! The accepted runs and their weights, from each run's distance in turn.

use std::sync::Arc;

use super::proposal::{Proposal, log_sum};
use crate::design::Design;

#[derive(Clone, Debug)]
pub struct Accepted {
    pub run: u64,
    pub distance: f64,
    /// Those of a round's end add up to 1.
    pub weight: f64,
}

struct Candidate {
    run: u64,
    distance: f64,
    /// Decides between equal distances. To favour early runs would bias the weights.
    lot: f64,
    /// The logarithm of its density, summed over the proposals of the first `rounds` rounds.
    log_density: f64,
    rounds: u64,
}

/// When a round ends, it gives the design the next round's proposal.
pub struct Posterior<'a> {
    design: &'a Design,
    most_accepted: usize,
    /// How many runs it has been given.
    pub runs: u64,
    candidates: Vec<Candidate>,
    /// Those at the end of each whole round, the nearest first.
    pub rounds: Vec<Vec<Accepted>>,
}

impl<'a> Posterior<'a> {
    /// None if the experiment is no fit.
    pub fn new(design: &'a Design) -> Option<Self> {
        let most_accepted = design.fit.as_ref()?.accept as usize;
        Some(Self { design, most_accepted, runs: 0, candidates: Vec::new(), rounds: Vec::new() })
    }

    /// Takes the next run.
    pub fn add(&mut self, distance: Option<f64>) {
        let run = self.runs;
        self.runs += 1;
        if let Some(distance) = distance {
            let lot = self.design.lot(run);
            self.candidates.push(Candidate { run, distance, lot, log_density: f64::NEG_INFINITY, rounds: 0 });
        }
        if self.runs.is_multiple_of(self.design.runs_a_round()) {
            self.end_round();
        } else if self.candidates.len() > 2 * self.most_accepted {
            self.keep_nearest();
        }
    }

    fn keep_nearest(&mut self) {
        self.candidates.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.lot.total_cmp(&b.lot)));
        self.candidates.truncate(self.most_accepted);
    }

    fn end_round(&mut self) {
        self.keep_nearest();
        let rounds = self.rounds.len() as u64 + 1;
        let shares = |candidate: &Candidate| self.design.shares(candidate.run).unwrap_or_default();
        let points: Vec<Vec<f64>> = self.candidates.iter().map(shares).collect();
        let proposals: Vec<Arc<Proposal>> =
            (0..rounds).filter_map(|round| self.design.proposal(round)).collect();
        for (candidate, point) in self.candidates.iter_mut().zip(&points) {
            let densities = proposals[candidate.rounds as usize..].iter().map(|from| from.log_density(point));
            candidate.log_density = densities.fold(candidate.log_density, log_sum);
            candidate.rounds = rounds;
        }

        let accepted = self.weighed();
        if rounds < self.design.rounds() {
            let weighted = points.iter().zip(&accepted).map(|(point, run)| (&point[..], run.weight));
            self.design.propose(rounds, Proposal::around(&weighted.collect::<Vec<_>>()));
        }
        self.rounds.push(accepted);
    }

    /// A weight is the prior's density over that of all rounds together, whichever the run came from.
    fn weighed(&self) -> Vec<Accepted> {
        let least = self.candidates.iter().map(|candidate| candidate.log_density).fold(f64::MAX, f64::min);
        let weight = |candidate: &Candidate| libm::exp(least - candidate.log_density);
        let total: f64 = self.candidates.iter().map(weight).sum();
        let accepted = |candidate: &Candidate| Accepted {
            run: candidate.run,
            distance: candidate.distance,
            weight: weight(candidate) / total,
        };
        self.candidates.iter().map(accepted).collect()
    }
}
