//! The workers of a world or a crowd, each with scratch memory of its own. What that holds never affects a result.

use std::sync::{Mutex, PoisonError};

use wayfolk_core::Workers;

/// Any map can be stepped on one thread, so only this function knows that the map can be shared among several.
type Share<M, S> = fn(&Workers, &M, &mut [S], &(dyn Fn(&M, &mut S) + Sync));

pub(crate) struct Threads<M, S> {
    /// One for each worker. The first also serves what runs on the calling thread alone.
    pub scratch: Vec<S>,
    shared: Option<(Workers, Share<M, S>)>,
}

impl<M, S: Default> Default for Threads<M, S> {
    fn default() -> Self {
        Self { scratch: vec![S::default()], shared: None }
    }
}

impl<M, S: Default> Threads<M, S> {
    pub fn set_workers(&mut self, workers: Workers)
    where
        M: Sync,
        S: Send,
    {
        let share: Share<M, S> = |workers, map, scratch, work| {
            let count = scratch.len();
            workers.for_each(scratch, 0..count, |scratch, _| work(map, scratch));
        };
        self.scratch.resize_with(workers.count(), S::default);
        self.shared = (workers.count() > 1).then_some((workers, share));
    }

    /// Calls `work` for each job, on any worker.
    pub fn for_each<J>(&mut self, map: &M, jobs: impl Iterator<Item = J> + Send, work: impl Fn(&M, &mut S, J) + Sync) {
        let is_worth_sharing = jobs.size_hint().1.is_none_or(|most| most > 1);
        let Some((workers, share)) = self.shared.as_ref().filter(|_| is_worth_sharing) else {
            return jobs.for_each(|job| work(map, &mut self.scratch[0], job));
        };
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        share(workers, map, &mut self.scratch, &|map, scratch| {
            while let Some(job) = next() {
                work(map, scratch, job);
            }
        });
    }
}
