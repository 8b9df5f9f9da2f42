//! The threads that a world steps on, each with a desk of scratch memory. What a desk holds never affects a result.

use wayfolk_core::{Circle, Map};

use super::Slot;
use crate::crowd::Workspace;
use crate::ground::{Leave, Turn};
use crate::{Avoidance, Scene};

/// How many agents a thread takes at a time.
pub(super) const BATCH: usize = 16;

#[derive(Clone, Copy)]
pub(super) enum Duty<'a> {
    Sense,
    /// The agents are in turns of these lengths.
    Plan(&'a [usize]),
    /// For these seconds.
    Move {
        crowd: f64,
        others: f64,
        is_last: bool,
    },
}

struct Desk<M: Map> {
    scratch: M::Scratch,
    turn: Turn,
    workspace: Workspace,
    circles: Vec<Circle>,
    /// The slots of those that have events.
    reporters: Vec<u32>,
}

pub(super) struct Crew<M: Map> {
    desks: Vec<Desk<M>>,
    #[cfg(feature = "parallel")]
    pool: Option<(rayon::ThreadPool, threads::Share<M>)>,
}

impl<M: Map> Default for Desk<M> {
    fn default() -> Self {
        let (scratch, turn, workspace) = Default::default();
        Self { scratch, turn, workspace, circles: Vec::with_capacity(2 * BATCH), reporters: Vec::new() }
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
    pub fn work(&mut self, scene: &Scene<M>, agents: &mut [Slot], duty: Duty<'_>) -> u64 {
        #[cfg(feature = "parallel")]
        if let Some((pool, share)) = self.pool.as_ref().filter(|_| batches(agents, duty).nth(1).is_some()) {
            share(pool, &mut self.desks, scene, agents, duty);
            return self.collect_work();
        }
        batches(agents, duty).for_each(|batch| self.desks[0].work(scene, batch, duty));
        self.collect_work()
    }

    pub fn reserve(&mut self, slots: usize) {
        self.desks.iter_mut().for_each(|desk| super::make_room(&mut desk.reporters, slots));
    }

    /// The slots of those that have events, in order.
    pub fn take_reporters(&mut self) -> impl Iterator<Item = u32> {
        let (first, others) = self.desks.split_first_mut().expect("there is always a desk");
        others.iter_mut().for_each(|desk| first.reporters.append(&mut desk.reporters));
        first.reporters.sort_unstable();
        first.reporters.drain(..)
    }

    fn collect_work(&mut self) -> u64 {
        self.desks.iter_mut().map(|desk| std::mem::take(&mut desk.turn.work)).sum()
    }
}

fn batches<'a>(mut agents: &'a mut [Slot], duty: Duty<'a>) -> impl Iterator<Item = &'a mut [Slot]> {
    let turns = if let Duty::Plan(turns) = duty { turns } else { &[] };
    let lengths = turns.iter().copied().chain(std::iter::repeat(BATCH));
    lengths.map_while(move |length| agents.split_off_mut(..length.min(agents.len())).filter(|batch| !batch.is_empty()))
}

impl<M: Map> Desk<M> {
    fn work(&mut self, scene: &Scene<M>, batch: &mut [Slot], duty: Duty<'_>) {
        let (Scene { map, bodies, .. }, Self { scratch, turn, workspace, circles, reporters }) = (scene, self);
        turn.guided_to = None;
        batch.iter().flatten().for_each(|agent| agent.prefetch());
        batch.iter().flatten().for_each(|agent| bodies.prefetch(agent.id.index()));
        for agent in batch.iter_mut().flatten() {
            match duty {
                Duty::Sense => agent.sense(scene),
                Duty::Plan(_) => agent.plan_in_turn(map, scratch, Leave::InTurn(turn)),
                Duty::Move { crowd, .. } if agent.walker.is_in_crowd() => {
                    agent.walk_in_crowd((map, scratch), (bodies, workspace), crowd);
                }
                Duty::Move { others, .. } => {
                    circles.clear();
                    if let Avoidance::Sidestep(_) = agent.walker.avoidance {
                        agent.find_circles(map, bodies, others, circles);
                    }
                    agent.walk_freely(map, scratch, circles, None, others);
                }
            }
            if let Duty::Move { is_last: true, .. } = duty {
                agent.end_update();
                reporters.extend((!agent.events().is_empty()).then_some(agent.id.index()));
            }
        }
    }
}

#[cfg(feature = "parallel")]
mod threads {
    use std::sync::{Mutex, PoisonError};

    use rayon::{ThreadPool, ThreadPoolBuilder};

    use super::{Desk, Duty, Map, Scene, Slot, batches};
    use crate::World;

    const MOST_THREADS: usize = 256;

    /// A world on any map can be stepped, so only this function knows that the map can be shared among threads.
    pub(super) type Share<M> = fn(&ThreadPool, &mut [Desk<M>], &Scene<M>, &mut [Slot], Duty<'_>);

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
        agents: &mut [Slot],
        duty: Duty<'_>,
    ) {
        let batches = Mutex::new(batches(agents, duty));
        let next = || batches.lock().unwrap_or_else(PoisonError::into_inner).next();
        pool.install(|| {
            at_each(desks, &|desk| std::iter::from_fn(next).for_each(|batch| desk.work(scene, batch, duty)))
        });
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
