//! Shares numbered jobs among threads. Results come back in the jobs' order, so the number of threads never shows.

/// A number of threads to work on. Without the `parallel` feature, or where threads cannot start, there is one.
#[derive(Debug)]
pub struct Workers {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
}

impl Workers {
    /// `threads` workers; 0 means one for each core. They end when this is dropped.
    #[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
    pub fn new(threads: usize) -> Self {
        Self {
            #[cfg(feature = "parallel")]
            pool: (threads != 1)
                .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads.min(256)).build().ok())
                .flatten(),
        }
    }

    /// Runs `job` for each number below `count`. A thread reuses its `Scratch` from job to job.
    pub fn map<Scratch: Default, T: Send>(
        &self,
        count: usize,
        job: impl Fn(&mut Scratch, usize) -> T + Sync,
    ) -> Vec<T> {
        #[cfg(feature = "parallel")]
        if let Some(pool) = self.pool.as_ref().filter(|_| count > 1) {
            use std::sync::atomic::{AtomicUsize, Ordering};
            let next = AtomicUsize::new(0);
            let shares = pool.broadcast(|_| {
                let mut scratch = Scratch::default();
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                numbers.take_while(|&number| number < count).map(|number| (number, job(&mut scratch, number))).collect()
            });
            let mut results: Vec<(usize, T)> = shares.into_iter().flat_map(|share: Vec<_>| share).collect();
            results.sort_by_key(|result| result.0);
            return results.into_iter().map(|result| result.1).collect();
        }
        let mut scratch = Scratch::default();
        (0..count).map(|number| job(&mut scratch, number)).collect()
    }
}
