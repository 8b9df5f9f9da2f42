//! Bevy's compute pool, as the core's job system.

use bevy::tasks::{ComputeTaskPool, TaskPool};
use wayfolk::JobSystem;

pub struct ComputeJobs {
    /// 0 is as many as the pool has.
    pub threads: usize,
}

fn pool() -> &'static TaskPool {
    ComputeTaskPool::get_or_init(TaskPool::default)
}

impl JobSystem for ComputeJobs {
    fn threads(&self) -> usize {
        // The calling thread works too.
        let most = || pool().thread_num() + 1;
        match self.threads {
            0 => most(),
            1 => 1,
            threads => threads.min(most()),
        }
    }

    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        // Other systems must not run on this thread while it waits, since the step holds the whole world.
        pool().scope_with_executor(false, None, |scope| {
            for number in 1..count {
                scope.spawn(async move { job(number) });
            }
            if count > 0 {
                job(0);
            }
        });
    }
}
