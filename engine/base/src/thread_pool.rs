//! Threads that share the jobs of a tick.

use crate::{Error, Result};

/// Fewer are done sooner than a thread wakes.
pub const CELLS_FOR_A_THREAD: usize = 16_384;

/// With no threads of its own, it does every job on the caller's.
#[derive(Default)]
pub struct ThreadPool {
    pool: Option<rayon::ThreadPool>,
    /// The process that has its threads. A child that is forked from it has none.
    process: u32,
}

impl ThreadPool {
    pub const EMPTY: Self = Self { pool: None, process: 0 };

    /// Starts threads, unless it has some. `size` counts the caller's.
    pub fn start(&mut self, size: usize) -> Result<()> {
        if self.pool.is_none() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(size - 1).build().map_err(no_threads)?;
            *self = Self { pool: Some(pool), process: std::process::id() };
        }
        Ok(())
    }

    /// With the caller's.
    pub fn size(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads() + 1)
    }

    /// Shares the rows of a grid among the threads. `work` gets the number of its first row, and its cells.
    pub fn for_rows<T: Send>(&self, cells: &mut [T], columns: usize, work: impl Fn(usize, &mut [T]) + Sync) {
        let threads = self.size().min(cells.len() / CELLS_FOR_A_THREAD).max(1);
        if threads == 1 {
            return work(0, cells);
        }
        let rows = (cells.len() / columns).div_ceil(threads);
        self.for_each((0..).step_by(rows).zip(cells.chunks_mut(rows * columns)), |(first, cells)| {
            work(first, cells)
        });
    }

    /// Does the first job on this thread, and waits for the rest.
    pub fn for_each<T: Send>(&self, jobs: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        let mut jobs = jobs.into_iter();
        // A worker of the program's own pool would take up its other runs as it waited, until its stack ran out.
        let pool = self.pool.as_ref().filter(|_| rayon::current_thread_index().is_none());
        let pool = pool.filter(|_| self.process == std::process::id());
        let Some(pool) = pool else { return jobs.for_each(work) };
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
