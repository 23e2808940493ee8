//! The threads that work is spread over.
//!
//! Rayon's own pool starts a thread for every core, and panics if the system refuses one. So a
//! parallel iterator runs within [`in_pool`], unless its caller sizes a pool for it.

use std::num::NonZero;
use std::sync::LazyLock;
use std::{env, mem, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// Each takes time to start, and glibc reserves 64 MiB of addresses for it.
const MOST_THREADS: usize = 8;

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let asked = env::var("RAYON_NUM_THREADS").ok().and_then(|number| number.parse().ok());
    let threads = asked.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get);
    ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS)).build().ok()
});

/// Runs `work`, whose parallel iterators share the cores. Where threads cannot be started, the
/// caller's does it all.
pub fn in_pool<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    if rayon::current_thread_index().is_none() {
        if let Some(pool) = &*POOL {
            return pool.install(work);
        }
        // A thread never leaves the pool that it joins, so that pool must last.
        mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
    work()
}

/// A thread for each item, for work that mostly waits.
pub fn on_own_threads<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads = Vec::from_iter(items.iter().map(|item| scope.spawn(|| work(item))));
        threads
            .into_iter()
            .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
