//! Reading back a fit's distances, from which its later rounds are drawn.

use faunarium_base::{Error, Result};

use super::columns::{distance_column, distance_of, identity_cells};
use super::shards::Shards;
use super::{Folder, RUNS};
use crate::fit::posterior::Posterior;
use crate::plan::Plan;

/// From the first `runs` rows of `runs.csv`, or as many as it has. None if the experiment is no fit.
pub fn from_table<'a>(plan: &'a Plan, folder: &Folder, runs: u64) -> Result<Option<Posterior<'a>>> {
    let Some(mut posterior) = Posterior::new(&plan.design) else { return Ok(None) };
    if runs == 0 {
        return Ok(Some(posterior));
    }
    for (run, row) in (0..runs).zip(folder.rows()?) {
        let row = row?;
        let cell = row.get(distance_column(plan)).unwrap_or("none");
        let distance = cell.parse().ok().filter(|distance: &f64| distance.is_finite());
        // A distance that was changed shows in the values of the next round.
        let follows = identity_cells(plan, run).iter().zip(&row).all(|(drawn, stored)| drawn == stored);
        if !follows || distance.is_none() != cell.is_empty() {
            let path = folder.path().join(RUNS);
            return Err(Error::new(format!(
                "`{}` has been changed since it was written, at or above line {}",
                path.display(),
                run + 2
            ))
            .note("a fit's rounds follow from its distances; use another copy, or run it in a new folder"));
        }
        posterior.add(distance);
    }
    Ok(Some(posterior))
}

/// Draws every round that the tables and the shards allow. Gives how many are whole.
pub fn draw_rounds(plan: &Plan, folder: &Folder) -> Result<u64> {
    let Some(mut posterior) = from_table(plan, folder, folder.whole_runs(plan)?)? else { return Ok(0) };
    let mut shards = Shards::open(plan, folder, None)?;
    let holdings = shards.holdings();
    while posterior.runs < plan.runs && holdings.hold(posterior.runs) {
        posterior.add(distance_of(plan, &shards.take(posterior.runs)?));
    }
    Ok(posterior.rounds.len() as u64)
}
