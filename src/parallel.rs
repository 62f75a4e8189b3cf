//! Spreads independent work over the cores, with results in input order. Small inputs start no thread.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Fewer small items than this are not worth a thread.
const BATCH: usize = 128;
const MAX_THREADS: usize = 8;

/// `None` on one core, or if a thread cannot start, as under a memory cap. The caller then does the work itself.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().ok().filter(|cores| cores.get() > 1)?.get().min(MAX_THREADS);
    ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build().ok()
});

/// Maps a few large jobs, which the work takes over. Each free thread takes the next one.
pub(crate) fn consume<T: Send, R: Send>(jobs: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    match if jobs.len() > 1 { POOL.as_ref() } else { None } {
        Some(pool) => pool.install(|| jobs.into_par_iter().with_max_len(1).map(&work).collect()),
        None => jobs.into_iter().map(work).collect(),
    }
}

/// Maps jobs that each wait for another program, and so are worth every core of a large machine.
pub(crate) fn on_every_core<T: Send, R: Send>(jobs: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    match ThreadPoolBuilder::new().build() {
        Ok(pool) => pool.install(|| jobs.into_par_iter().with_max_len(1).map(&work).collect()),
        Err(_) => consume(jobs, work),
    }
}

/// Does two jobs side by side, if `items` says that they are large enough.
pub(crate) fn both<A: Send, B: Send>(
    items: usize,
    one: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    match if items > BATCH { POOL.as_ref() } else { None } {
        Some(pool) => pool.join(one, other),
        None => (one(), other()),
    }
}

/// Maps a few large jobs.
pub(crate) fn jobs<'a, T: Sync, R: Send>(jobs: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    consume(jobs.iter().collect(), work)
}

/// Visits many small items in batches. Each item may push any number of results.
pub(crate) fn gather<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T, &mut Vec<R>) + Sync) -> Vec<R> {
    let parts = consume(items.chunks(BATCH).collect(), |batch| {
        let mut results = Vec::new();
        batch.iter().for_each(|item| work(item, &mut results));
        results
    });
    let mut all = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    parts.into_iter().for_each(|part| all.extend(part));
    all
}

/// Maps many small items.
pub(crate) fn map<'a, T: Sync, R: Send>(items: &'a [T], work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    match if items.len() > BATCH { POOL.as_ref() } else { None } {
        Some(pool) => pool.install(|| items.par_iter().with_min_len(BATCH / 2).map(&work).collect()),
        None => items.iter().map(work).collect(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_their_order() {
        let numbers: Vec<usize> = (0..10_000).collect();
        assert_eq!(super::map(&numbers, |n| n * 2), (0..20_000).step_by(2).collect::<Vec<_>>());
    }
}
