//! The one parallel-for, which bakes, batches of paths and a world's steps all use. No result depends on it.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// A host's own thread pool.
pub trait JobSystem: Send + Sync {
    /// How many jobs it can run at once.
    fn threads(&self) -> usize;

    /// Calls `job` once with each number below `count`, on any threads and in any order, and returns when all are done.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// The threads that some work is shared among. The default is the calling thread alone. Clones share their threads.
#[derive(Clone, Default)]
pub struct Workers(Option<Arc<dyn JobSystem>>);

impl fmt::Debug for Workers {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Workers").field(&self.count()).finish()
    }
}

/// Workers are equal if they are the same threads.
impl PartialEq for Workers {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(|system| Arc::as_ptr(system).addr())
            == other.0.as_ref().map(|system| Arc::as_ptr(system).addr())
    }
}

// The handle holds no state that a panic could leave half changed. Without these, neither would a mesh be unwind safe.
impl std::panic::UnwindSafe for Workers {}
impl std::panic::RefUnwindSafe for Workers {}

impl Workers {
    /// Those of the host's job system.
    pub fn of(system: impl JobSystem + 'static) -> Self {
        Self(Some(Arc::new(system)))
    }

    /// A pool of this many threads; 0 means one for each core.
    #[cfg(feature = "parallel")]
    pub fn pool(threads: usize) -> Self {
        const MOST_THREADS: usize = 256;
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS));
        (threads != 1).then(|| builder.build().ok()).flatten().map_or_else(Self::default, |pool| Self::of(Pool(pool)))
    }

    /// Without the feature `parallel` there is only the calling thread.
    #[cfg(not(feature = "parallel"))]
    pub fn pool(_threads: usize) -> Self {
        Self::default()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, |system| system.threads().max(1))
    }

    /// Calls `work` for each of `items`, with the scratch memory of whichever worker takes that item.
    #[doc(hidden)]
    pub fn for_each<S: Send, T>(
        &self,
        scratch: &mut [S],
        items: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut S, T) + Sync,
    ) {
        let jobs = items.size_hint().1.unwrap_or(usize::MAX).min(scratch.len());
        let Some(system) = self.0.as_ref().filter(|_| jobs > 1) else {
            return items.for_each(|item| work(&mut scratch[0], item));
        };
        let (scratch, items) = (Mutex::new(scratch.iter_mut()), Mutex::new(items));
        system.run(jobs, &|_| {
            let Some(own) = take_next(&scratch) else { return };
            while let Some(item) = take_next(&items) {
                work(own, item);
            }
        });
    }

    /// The results of `job` for each number below `count`, in order. A worker reuses its `Scratch` from job to job.
    #[doc(hidden)]
    pub fn map<Scratch: Default, T: Send>(
        &self,
        count: usize,
        job: impl Fn(&mut Scratch, usize) -> T + Sync,
    ) -> Vec<T> {
        let jobs = self.count().min(count);
        let Some(system) = self.0.as_ref().filter(|_| jobs > 1) else {
            let mut scratch = Scratch::default();
            return (0..count).map(|number| job(&mut scratch, number)).collect();
        };
        let mut results: Vec<_> = (0..count).map(|_| None).collect();
        let pending = Mutex::new(results.iter_mut().enumerate());
        system.run(jobs, &|_| {
            let mut scratch = Scratch::default();
            while let Some((number, result)) = take_next(&pending) {
                *result = Some(job(&mut scratch, number));
            }
        });
        results.into_iter().map(|result| result.expect("a job system runs its jobs before it returns")).collect()
    }
}

fn take_next<I: Iterator>(shared: &Mutex<I>) -> Option<I::Item> {
    shared.lock().unwrap_or_else(PoisonError::into_inner).next()
}

#[cfg(feature = "parallel")]
struct Pool(rayon::ThreadPool);

#[cfg(feature = "parallel")]
impl JobSystem for Pool {
    fn threads(&self) -> usize {
        self.0.current_num_threads()
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        /// Unlike a broadcast or a scope, a join allocates nothing.
        fn split(first: usize, count: usize, job: &(dyn Fn(usize) + Sync)) {
            match count {
                0 => {}
                1 => job(first),
                _ => {
                    _ = rayon::join(
                        || split(first, count / 2, job),
                        || split(first + count / 2, count - count / 2, job),
                    )
                }
            }
        }
        self.0.install(|| split(0, count, job));
    }
}
