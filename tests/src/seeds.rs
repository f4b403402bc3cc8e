//! Running one thing on many seeds.

use rayon::prelude::*;

/// The outcome for each seed from 1 to `count`, on every core.
pub fn over_seeds<T: Send>(count: u64, run: impl Fn(u64) -> T + Sync + Send) -> Vec<T> {
    (1..=count).into_par_iter().map(run).collect()
}
