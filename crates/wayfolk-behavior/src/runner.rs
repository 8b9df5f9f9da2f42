//! One character's run of a tree: its state, its random numbers, and the diagnostics and follower that it may have.

use std::any::Any;
use std::fmt;

use wayfolk_core::{Random, Rng};

use crate::bound::{ClosureHost, NO_TURN};
use crate::definition::Children;
use crate::diagnostics::{Recorder, Trace, TransitionSink};
use crate::external::{Subject, SubjectHost};
use crate::state::StateWords;
use crate::steering::{Follower, Replanning};
use crate::{BoundTree, Call, Completion, InvalidTime, NodeSnapshot, Status, Transition};

/// One character's progress through a [`BoundTree`]. It takes 56 bytes, and from 4 to 12 for each node.
///
/// ```
/// # use wayfolk_behavior::{Status, nodes::*};
/// let tree = sequence([wait(1), action(|rings: &mut u32, _| *rings += 1)]).build()?;
/// let (mut runner, mut rings) = (tree.runner(7), 0);
/// assert_eq!(runner.tick(&mut rings, &(), 0.5)?, Status::Running);
/// assert_eq!(runner.tick(&mut rings, &(), 0.5)?, Status::Success);
/// assert_eq!(rings, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Runner<C, S = ()> {
    pub(crate) tree: BoundTree<C, S>,
    pub(crate) words: Box<[u32]>,
    pub(crate) random: Rng,
    pub(crate) steps: u64,
    pub(crate) follower: Option<Box<Follower>>,
    trace: Option<Box<Trace>>,
}

impl<C, S> fmt::Debug for Runner<C, S> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Runner").field("status", &self.status()).field("steps", &self.steps).finish_non_exhaustive()
    }
}

/// What a tick or a reset is given.
struct RunInput<'a, C, S> {
    character: &'a mut C,
    shared: &'a S,
    random: Option<&'a mut dyn Random>,
    host: Option<&'a mut dyn Any>,
    /// None for a reset.
    seconds: Option<f64>,
}

impl<C, S> Runner<C, S> {
    pub(crate) fn new(tree: BoundTree<C, S>, seed: u64) -> Self {
        // The salt comes from another stream than the runner's own, so making it uses up no random number.
        let words = tree.tree().new_state(Rng::new(!seed).next_u64() as u32);
        Self { tree, words, random: Rng::new(seed), steps: 0, follower: None, trace: None }
    }

    /// Ticks the tree, `seconds` after its last tick. A tree that had finished starts over.
    ///
    /// The functions may change `character` and read `shared`, which is `&()` if there is nothing to share.
    #[inline]
    pub fn tick(&mut self, character: &mut C, shared: &S, seconds: impl Into<f64>) -> Result<Status, InvalidTime> {
        self.step(character, shared, None, None, seconds.into())
    }

    /// As [`tick`](Self::tick), with data of the host's that the functions get from [`Call::host`].
    #[inline]
    pub fn tick_with_host(
        &mut self,
        character: &mut C,
        shared: &S,
        host: &mut dyn Any,
        seconds: impl Into<f64>,
    ) -> Result<Status, InvalidTime> {
        self.step(character, shared, None, Some(host), seconds.into())
    }

    /// As [`tick`](Self::tick), but each `lotto` and range draws from `random` and not from the runner's own source.
    pub fn tick_with_random(
        &mut self,
        character: &mut C,
        shared: &S,
        random: &mut impl Random,
        seconds: impl Into<f64>,
    ) -> Result<Status, InvalidTime> {
        self.step(character, shared, Some(random), None, seconds.into())
    }

    #[inline]
    fn step<'a>(
        &mut self,
        character: &'a mut C,
        shared: &'a S,
        random: Option<&'a mut dyn Random>,
        host: Option<&'a mut dyn Any>,
        seconds: f64,
    ) -> Result<Status, InvalidTime> {
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(InvalidTime(seconds));
        }
        self.steps = self.steps.wrapping_add(1);
        let status = self.dispatch(RunInput { character, shared, random, host, seconds: Some(seconds) });
        self.update_follower(Some(seconds));
        Ok(status)
    }

    /// Halts the running actions and returns the tree to its start, with no cooldown. No `exit` callback fires.
    pub fn reset(&mut self, character: &mut C, shared: &S) {
        self.reset_with_host(character, shared, &mut ());
    }

    /// As [`reset`](Self::reset), with data of the host's that the functions get from [`Call::host`].
    pub fn reset_with_host(&mut self, character: &mut C, shared: &S, host: &mut dyn Any) {
        self.dispatch(RunInput { character, shared, random: None, host: Some(host), seconds: None });
        self.update_follower(None);
    }

    /// For a world: ticks the tree after `seconds`, which must be valid, or with none resets it.
    #[doc(hidden)]
    pub fn run_on(&mut self, subject: &mut dyn Subject<C, S>, seconds: Option<f64>) {
        self.steps = self.steps.wrapping_add(seconds.is_some().into());
        let (bound, step) = (&*self.tree.0, self.steps);
        let trace = self.trace.as_deref_mut().filter(|trace| trace.is_on());
        let mut host = SubjectHost {
            bindings: &bound.bindings,
            subject,
            seconds: seconds.unwrap_or(0.0),
            follower: &mut self.follower,
            random: &mut self.random,
            recorder: trace.map(|trace| Recorder { trace, program: &bound.tree.program, step }),
        };
        let StateWords(state) = StateWords::of(&mut self.words);
        let Ok(()) = match seconds {
            Some(_) => bound.tree.tick_with(state, &mut host).map(drop),
            None => bound.tree.reset_with(state, &mut host),
        };
        self.update_follower(seconds);
    }

    /// After a tick of `seconds`, or with none, a reset.
    #[inline]
    fn update_follower(&mut self, seconds: Option<f64>) {
        match (&mut self.follower, seconds) {
            (Some(follower), Some(seconds)) => follower.end_tick(seconds),
            (Some(follower), None) => follower.forget(),
            (None, _) => {}
        }
    }

    #[inline]
    fn dispatch(&mut self, input: RunInput<C, S>) -> Status {
        match self.trace.as_deref().is_some_and(Trace::is_on) {
            false => self.run(input, ()),
            true => self.run_recorded(input),
        }
    }

    #[inline(never)]
    fn run_recorded(&mut self, input: RunInput<C, S>) -> Status {
        let mut trace = self.trace.take().unwrap_or_default();
        let tree = self.tree.tree().clone();
        let status = self.run(input, Recorder { trace: &mut trace, program: &tree.program, step: self.steps });
        self.trace = Some(trace);
        status
    }

    #[inline]
    fn run(
        &mut self,
        RunInput { character, shared, random, host, seconds }: RunInput<C, S>,
        sink: impl TransitionSink,
    ) -> Status {
        let bound = &*self.tree.0;
        let follower = &mut self.follower;
        let call =
            Call { arguments: &[], shared, seconds: seconds.unwrap_or(0.0), turn: NO_TURN, exit: None, follower, host };
        let random: &mut dyn Random = if let Some(random) = random { random } else { &mut self.random };
        let mut host = ClosureHost { bindings: &bound.bindings, character, call, random, sink };
        let StateWords(state) = StateWords::of(&mut self.words);
        let Ok(status) = match seconds {
            Some(_) => bound.tree.tick_with(state, &mut host),
            None => bound.tree.reset_with(state, &mut host).map(|()| Status::Running),
        };
        status
    }

    /// Gives a [deferred](Call::defer) action its result, which it answers at its next turn.
    ///
    /// It says whether the action was still waiting. If it has been halted or completed, nothing changes.
    pub fn complete(&mut self, completion: Completion, succeeded: bool) -> bool {
        self.tree.tree().complete(StateWords::of(&mut self.words).0, completion, succeeded)
    }

    /// Gives `MoveToTargetAvoiding` a [`Follower`] with these options. With `None` it plans on every call.
    pub fn set_replanning(&mut self, options: Option<Replanning>) {
        self.follower.get_or_insert_with(|| Box::new(Follower::eager())).options = options;
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &BoundTree<C, S> {
        &self.tree
    }

    /// How the whole tree stands. It is `None` before the first tick and after a reset.
    pub fn status(&self) -> Option<Status> {
        Status::from_header(self.words[0])
    }

    /// The [names](NodeSnapshot::name) of the actions and waits that are running, in the order of the tree.
    pub fn running(&self) -> impl Iterator<Item = &str> {
        let program = &*self.tree.tree().program;
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let index = next;
                let node = program.nodes.get(next)?;
                // Skip the subtree of a node that is not running: a guard that stops a node in its first tick leaves
                // stale statuses below it.
                let is_running = Status::from_header(self.words[index]) == Some(Status::Running);
                next = if is_running { index + 1 } else { node.end as usize };
                if is_running && node.kind.children() == Children::None {
                    return Some(&*program.names[index]);
                }
            }
        })
    }

    /// How each node stands, in the order of the tree's [outline](crate::Tree::outline). `None` is ready.
    pub fn statuses(&self) -> impl ExactSizeIterator<Item = Option<Status>> + Clone {
        self.words[..self.tree.tree().node_count()].iter().map(|&word| Status::from_header(word))
    }

    /// Every node's state now.
    pub fn snapshot(&self) -> NodeSnapshot {
        NodeSnapshot::of(&self.tree.tree().program, &self.words, 0)
    }

    /// Calls `observer` for each transition as it happens, in place of any other observer.
    pub fn observe(&mut self, observer: impl FnMut(&Transition) + Send + Sync + 'static) {
        self.trace.get_or_insert_default().observer = Some(Box::new(observer));
    }

    /// Drops the observer.
    pub fn stop_observing(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.observer = None;
        }
    }

    /// Keeps the latest `capacity` transitions. The default, 0, keeps none.
    pub fn keep_history(&mut self, capacity: usize) {
        let trace = self.trace.get_or_insert_default();
        trace.capacity = capacity;
        trace.history.drain(..trace.history.len().saturating_sub(capacity));
    }

    /// The transitions that it has kept, oldest first.
    pub fn history(&self) -> impl DoubleEndedIterator<Item = &Transition> {
        self.trace.iter().flat_map(|trace| &trace.history)
    }

    /// Forgets them. Sequence numbers go on rising.
    pub fn clear_history(&mut self) {
        if let Some(trace) = &mut self.trace {
            trace.history.clear();
        }
    }

    /// For a world that is restored: takes over the observer and the history of the runner that this one replaces.
    #[doc(hidden)]
    pub fn take_diagnostics(&mut self, replaced: &mut Self) {
        self.trace = replaced.trace.take();
    }
}
