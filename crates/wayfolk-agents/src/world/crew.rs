//! The threads that a world steps on, each with a desk of scratch memory. What a desk holds never affects a result.

use wayfolk_core::Map;

use super::Slot;
use super::survey::Survey;
use crate::crowd::Workspace;
use crate::ground::{Leave, Turn};
use crate::{Agent, Avoidance, Scene};

/// How many agents a thread takes at a time.
pub(super) const BATCH: usize = 32;

pub(super) enum Duty<'a> {
    Survey(Survey<'a>),
    Sense,
    /// The agents take one turn together.
    Plan,
    /// For these seconds. After the last part of a step, those with events are flagged.
    Move {
        crowd: f64,
        others: f64,
        is_last: bool,
    },
}

pub(super) struct Job<'a> {
    pub agents: &'a mut [Slot],
    pub duty: Duty<'a>,
}

pub(super) fn in_batches<'a>(agents: &'a mut [Slot], duty: impl Fn() -> Duty<'a>) -> impl Iterator<Item = Job<'a>> {
    agents.chunks_mut(BATCH).map(move |agents| Job { agents, duty: duty() })
}

struct Desk<M: Map> {
    scratch: M::Scratch,
    turn: Turn,
    workspace: Workspace,
    /// The slots of those that the world must see to.
    flagged: Vec<u32>,
}

pub(super) struct Crew<M: Map> {
    desks: Vec<Desk<M>>,
    #[cfg(feature = "parallel")]
    pool: Option<(rayon::ThreadPool, threads::Share<M>)>,
}

impl<M: Map> Default for Desk<M> {
    fn default() -> Self {
        let (scratch, turn, workspace) = Default::default();
        Self { scratch, turn, workspace, flagged: Vec::new() }
    }
}

impl<M: Map> Default for Crew<M> {
    fn default() -> Self {
        Self {
            desks: vec![Desk::default()],
            #[cfg(feature = "parallel")]
            pool: None,
        }
    }
}

impl<M: Map> Crew<M> {
    /// Gives what any searches in turn have cost.
    pub fn work<'a>(&mut self, scene: &Scene<M>, jobs: impl Iterator<Item = Job<'a>> + Send) -> u64 {
        #[cfg(feature = "parallel")]
        if let Some((pool, share)) = self.pool.as_ref().filter(|_| jobs.size_hint().1.is_none_or(|most| most > 1)) {
            share(pool, &mut self.desks, scene, &mut { jobs });
            return self.collect_work();
        }
        jobs.for_each(|job| self.desks[0].work(scene, job));
        self.collect_work()
    }

    pub fn reserve(&mut self, slots: usize) {
        self.desks.iter_mut().for_each(|desk| super::make_room(&mut desk.flagged, slots));
    }

    /// Fills `slots`, in order.
    pub fn hand_in_flagged(&mut self, slots: &mut Vec<u32>) {
        slots.clear();
        self.desks.iter_mut().for_each(|desk| slots.append(&mut desk.flagged));
        slots.sort_unstable();
    }

    fn collect_work(&mut self) -> u64 {
        self.desks.iter_mut().map(|desk| std::mem::take(&mut desk.turn.work)).sum()
    }
}

impl<M: Map> Desk<M> {
    fn work(&mut self, scene: &Scene<M>, Job { agents, duty }: Job<'_>) {
        agents.iter().flatten().for_each(|agent| agent.prefetch());
        match duty {
            Duty::Survey(survey) => survey.take(&scene.map, agents, &mut self.flagged),
            Duty::Sense => agents.iter_mut().flatten().for_each(|agent| agent.sense(scene)),
            Duty::Plan => {
                self.turn.guided_to = None;
                for agent in agents.iter_mut().flatten() {
                    agent.plan_in_turn(&scene.map, &mut self.scratch, Leave::InTurn(&mut self.turn));
                }
            }
            Duty::Move { crowd, others, is_last } => {
                agents.iter().flatten().for_each(|agent| agent.prefetch_way());
                for agent in agents.iter_mut().flatten() {
                    self.walk(scene, agent, if agent.walker.is_in_crowd() { crowd } else { others });
                    if is_last {
                        agent.end_update();
                        self.flagged.extend((!agent.events().is_empty()).then_some(agent.id.index()));
                    }
                }
            }
        }
    }

    fn walk(&mut self, Scene { map, bodies, .. }: &Scene<M>, agent: &mut Agent, seconds: f64) {
        self.workspace.circles.clear();
        match agent.walker.avoidance {
            Avoidance::Crowd => {
                return agent.walk_in_crowd((map, &mut self.scratch), (bodies, &mut self.workspace), seconds);
            }
            Avoidance::Sidestep(_) => agent.find_circles(map, bodies, seconds, &mut self.workspace.circles),
            Avoidance::None => {}
        }
        agent.walk_freely(map, &mut self.scratch, &self.workspace.circles, None, seconds);
    }
}

#[cfg(feature = "parallel")]
mod threads {
    use std::sync::{Mutex, PoisonError};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use super::{Desk, Job, Map, Scene};
    use crate::World;

    const MOST_THREADS: usize = 256;

    /// A world on any map can be stepped, so only this function knows that the map can be shared among threads.
    pub(super) type Share<M> = fn(&ThreadPool, &mut [Desk<M>], &Scene<M>, Jobs<'_, '_>);
    type Jobs<'a, 'b> = &'a mut (dyn Iterator<Item = Job<'b>> + Send);

    impl<M: Map<Scratch: Send> + Sync> World<M> {
        /// Senses, plans and moves on this many threads; 0 means one for each core. The default is 1.
        ///
        /// Results do not depend on the number. Trees are always ticked on the thread that calls `step`.
        pub fn set_threads(&mut self, threads: usize) {
            let builder = ThreadPoolBuilder::new().num_threads(threads.min(MOST_THREADS));
            let pool = (threads != 1).then(|| builder.build().ok()).flatten();
            self.crew.desks.resize_with(pool.as_ref().map_or(1, ThreadPool::current_num_threads), Desk::default);
            self.crew.reserve(self.slots.capacity());
            self.crew.pool = pool.map(|pool| (pool, share as Share<M>));
        }
    }

    fn share<M: Map<Scratch: Send> + Sync>(
        pool: &ThreadPool,
        desks: &mut [Desk<M>],
        scene: &Scene<M>,
        jobs: Jobs<'_, '_>,
    ) {
        let jobs = Mutex::new(jobs);
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        pool.install(|| at_each(desks, &|desk| std::iter::from_fn(next).for_each(|job| desk.work(scene, job))));
    }

    /// Unlike a broadcast or a scope, a join allocates nothing.
    fn at_each<T: Send>(desks: &mut [T], work: &(impl Fn(&mut T) + Sync)) {
        if let [desk] = desks {
            return work(desk);
        }
        let (left, right) = desks.split_at_mut(desks.len() / 2);
        rayon::join(|| at_each(left, work), || at_each(right, work));
    }
}
