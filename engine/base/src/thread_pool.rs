//! Threads that share the jobs of a tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Result};

/// How long a thread waits before it sleeps. Waking can take as long as a layer's rule does.
const WAKEFULNESS: Duration = Duration::from_micros(200);

/// Fewer are done sooner than a thread wakes.
pub const CELLS_FOR_A_THREAD: usize = 16_384;

/// With no threads of its own, it does every job on the caller's.
#[derive(Default)]
pub struct ThreadPool {
    pool: Option<rayon::ThreadPool>,
    /// The process that has its threads. A child that is forked from it has none.
    process: u32,
    /// How many of its threads are waiting awake.
    awake: Option<Arc<AtomicUsize>>,
}

impl ThreadPool {
    pub const EMPTY: Self = Self { pool: None, process: 0, awake: None };

    /// Starts threads, unless it has some. `size` counts the caller's.
    pub fn start(&mut self, size: usize) -> Result<()> {
        if self.pool.is_none() {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(size - 1).build().map_err(no_threads)?;
            *self = Self { pool: Some(pool), process: std::process::id(), awake: Some(Arc::default()) };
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
        let (first, work, unfinished) = (jobs.next(), &work, &AtomicUsize::new(0));
        pool.in_place_scope(|scope| {
            for job in jobs {
                if unfinished.fetch_add(1, Ordering::Relaxed) == 0 {
                    self.keep_awake(pool);
                }
                scope.spawn(move |_| {
                    work(job);
                    unfinished.fetch_sub(1, Ordering::Relaxed);
                });
            }
            first.into_iter().for_each(work);
            wait_awake_for(unfinished);
        });
    }

    /// Has the threads look for jobs until none has come for a while.
    fn keep_awake(&self, pool: &rayon::ThreadPool) {
        let Some(awake) = self.awake.as_ref().filter(|awake| awake.load(Ordering::Relaxed) == 0).cloned()
        else {
            return;
        };
        awake.store(pool.current_num_threads(), Ordering::Relaxed);
        pool.spawn_broadcast(move |_| {
            let mut idle_since = Instant::now();
            while idle_since.elapsed() < WAKEFULNESS {
                match rayon::yield_now() {
                    Some(rayon::Yield::Executed) => idle_since = Instant::now(),
                    _ => std::thread::yield_now(),
                }
            }
            awake.fetch_sub(1, Ordering::Relaxed);
        });
    }
}

/// Waits for a while, and then leaves the waiting to the scope, which sleeps.
fn wait_awake_for(unfinished: &AtomicUsize) {
    let (began, mut is_done) = (Instant::now(), unfinished.load(Ordering::Relaxed) == 0);
    while !is_done && began.elapsed() < WAKEFULNESS {
        is_done = unfinished.load(Ordering::Relaxed) == 0;
        // Even after the last job, which has yet to tell the scope.
        std::thread::yield_now();
    }
}

pub fn no_threads(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("threads could not be started: {cause}")).note("ask for fewer with --threads")
}
