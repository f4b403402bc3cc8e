//! Threads that share the jobs of a tick.

use crate::{Error, Result};

/// With no threads of its own, it does every job on the caller's.
#[derive(Default)]
pub struct ThreadPool(Option<rayon::ThreadPool>);

impl ThreadPool {
    /// Starts threads, unless it has some. `size` counts the caller's.
    pub fn start(&mut self, size: usize) -> Result<()> {
        if self.0.is_none() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(size - 1).build().map_err(no_threads)?;
            self.0 = Some(pool);
        }
        Ok(())
    }

    /// Does the first job on this thread, and waits for the rest.
    pub fn for_each<T: Send>(&self, jobs: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        let mut jobs = jobs.into_iter();
        let Some(pool) = &self.0 else { return jobs.for_each(work) };
        let (first, work) = (jobs.next(), &work);
        pool.in_place_scope(|scope| {
            jobs.for_each(|job| scope.spawn(move |_| work(job)));
            first.into_iter().for_each(work);
        });
    }
}

pub fn no_threads(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("threads could not be started: {cause}")).note("ask for fewer with --threads")
}
