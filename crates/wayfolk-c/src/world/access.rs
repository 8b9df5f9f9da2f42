//! How a call reaches a world: through its lock, or from a leaf, through the step that is waiting for that leaf.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use wayfolk::Agent;

use super::poses::PoseArrays;
use crate::boundary::objects::{ObjectId, id_of, lock};
use crate::boundary::{Error, Loans, Result, Status};
use crate::maps::ground::Ground;
use crate::value::AgentId;

/// A map with agents on it.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct WorldId {
    pub index: u32,
    pub generation: u32,
}

id_of!(WorldId => SharedWorld, "world");

pub(crate) type World = wayfolk::World<Ground>;
type Change = Box<dyn FnOnce(&mut Access) -> Result<()> + Send>;

pub(crate) struct SharedWorld {
    world: Mutex<World>,
    beside: Mutex<Beside>,
}

/// What a leaf's calls need as well as the world. Nothing calls the host while it holds this.
#[derive(Default)]
pub(crate) struct Beside {
    /// They are kept once they have been asked for.
    pub poses: Option<PoseArrays>,
    /// Its names, recording and scenario. Only their own calls know the type, so that others link none of that code.
    pub tools: Option<std::sync::Arc<dyn std::any::Any + Send + Sync>>,
    /// What leaves have asked for that must wait until no tree is running.
    waiting: Vec<Change>,
    /// The agents that leaves have despawned in this step, each with whether the leaf was another's.
    pub leaving: BTreeMap<wayfolk::AgentId, bool>,
}

pub(crate) struct Access<'a> {
    pub world: &'a mut World,
    shared: &'a SharedWorld,
}

thread_local! {
    /// By the world and the agent whose leaf is running.
    static LOANS: Loans<(WorldId, AgentId), World> = const { Loans::new() };
    /// The world that the innermost call is in.
    static ENTERED: std::cell::Cell<WorldId> = const { std::cell::Cell::new(WorldId { index: 0, generation: 0 }) };
}

impl WorldId {
    pub(crate) fn of(mut world: World) -> Self {
        world.map_unnoticed().leave();
        Self::keep(SharedWorld { world: world.into(), beside: Mutex::default() })
    }

    #[inline]
    pub(crate) fn enter<R>(self, act: impl FnOnce(&mut Access) -> Result<R>) -> Result<R> {
        let (mut act, mut result) = (Some(act), None);
        self.enter_with(&mut |access| act.take().map_or(Ok(()), |act| act(access).map(|value| result = Some(value))))?;
        Ok(result.expect("it has acted"))
    }

    fn enter_with(self, act: &mut dyn FnMut(&mut Access) -> Result<()>) -> Result<()> {
        let shared = self.get()?;
        let mut visit = |world: &mut World, is_outermost: bool| {
            let outer = ENTERED.replace(self);
            let mut access = Access { world, shared: &shared };
            access.notice_map();
            let result = act(&mut access);
            let waited = if is_outermost { access.catch_up() } else { Ok(()) };
            access.world.map_unnoticed().leave();
            ENTERED.set(outer);
            result.and(waited)
        };
        LOANS.with(|loans| {
            loans.borrow(
                |key| key.0 == self,
                |lent| match lent {
                    Some(world) => visit(world, false),
                    None => visit(&mut *lock(&shared.world, Self::NOUN)?, true),
                },
            )
        })
    }

    /// Whether this thread is in one of its leaves: one of this agent's, or with none, of anyone's.
    pub(crate) fn is_in_leaf(self, agent: Option<AgentId>) -> bool {
        LOANS.with(|loans| loans.any(|key| key.0 == self && agent.is_none_or(|agent| key.1 == agent)))
    }

    /// For what needs every tree to be at rest.
    pub(crate) fn enter_at_rest<R>(self, verb: &str, act: impl FnOnce(&mut Access) -> Result<R>) -> Result<R> {
        if self.is_in_leaf(None) {
            return Err(Error::new(Status::InUse, ["a world's own leaf cannot ", verb, " it"].concat()));
        }
        self.enter(act)
    }

    /// Makes a change to an agent now or, if it `must_wait`, when the outermost call ends, unless the agent has gone.
    pub(crate) fn change_when(
        self,
        must_wait: bool,
        agent: AgentId,
        change: impl FnOnce(&mut Access) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.enter(|access| {
            access.world.agent(agent.into())?;
            if !must_wait {
                return change(access);
            }
            let if_there = move |access: &mut Access| {
                if access.world.agent(agent.into()).is_ok() { change(access) } else { Ok(()) }
            };
            access.beside().waiting.push(Box::new(if_there));
            Ok(())
        })
    }

    pub(crate) fn read_agent<R>(self, agent: AgentId, read: impl FnOnce(&Agent, &Ground) -> R) -> Result<R> {
        self.enter(|access| Ok(read(access.world.agent(agent.into())?, access.world.map())))
    }

    /// `change` is given the agent's id in the world, and may move it.
    pub(crate) fn change_agent<R>(
        self,
        agent: AgentId,
        change: impl FnOnce(&mut World, wayfolk::AgentId) -> Result<R>,
    ) -> Result<R> {
        self.enter(|access| {
            let result = change(access.world, agent.into());
            access.show(agent.into());
            result
        })
    }
}

/// Lends the world to the host for a leaf of one agent, and gives `leaf` the world's id.
pub(crate) fn lend<R>(world: &mut World, agent: AgentId, leaf: impl FnOnce(WorldId) -> R) -> R {
    let id = ENTERED.get();
    // So that the leaf can change the map without copying it.
    world.map_unnoticed().leave();
    let result = LOANS.with(|loans| loans.lend((id, agent), world, || leaf(id)));
    if world.map_unnoticed().enter() {
        world.edit_map(|_| ());
        if let Ok(shared) = id.get() {
            Access { world, shared: &shared }.show_all();
        }
    }
    result
}

/// Whether another's leaf has despawned an agent, in the step that this thread is taking.
pub(crate) fn has_been_removed(agent: wayfolk::AgentId) -> bool {
    ENTERED.get().get().is_ok_and(|shared| shared.beside().leaving.get(&agent) == Some(&true))
}

impl SharedWorld {
    fn beside(&self) -> MutexGuard<'_, Beside> {
        self.beside.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Access<'a> {
    pub fn beside(&self) -> MutexGuard<'a, Beside> {
        self.shared.beside()
    }

    /// Leaves out those that leaves have despawned.
    pub fn staying(&self, agents: impl IntoIterator<Item = wayfolk::AgentId>) -> Vec<AgentId> {
        let beside = self.beside();
        agents.into_iter().filter(|agent| !beside.leaving.contains_key(agent)).map(Into::into).collect()
    }

    /// Brings one slot of the poses up to date.
    pub fn show(&self, agent: wayfolk::AgentId) {
        if let Some(poses) = &mut self.beside().poses {
            poses.set(agent.index(), self.world.agent(agent).ok());
        }
    }

    pub fn show_all(&self) {
        if let Some(poses) = &mut self.beside().poses {
            poses.set_all(self.world);
        }
    }

    fn notice_map(&mut self) {
        if self.world.map_unnoticed().enter() {
            self.world.edit_map(|_| ());
            self.show_all();
        }
    }

    fn catch_up(&mut self) -> Result<()> {
        let mut result = Ok(());
        // A halted leaf may ask for more.
        loop {
            let waiting = std::mem::take(&mut self.beside().waiting);
            if waiting.is_empty() {
                return result;
            }
            for change in waiting {
                result = result.and(change(self));
            }
        }
    }
}
