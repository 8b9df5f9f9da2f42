//! What every leaf may read during a step, and none may change.

use std::fmt;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use wayfolk_behavior::BoundTree;
use wayfolk_core::{AgentId, Blackboard, DVec2, DVec3, LinkId, Map, Occluder, Place, Target};

use crate::agent::{Agent, Duties};
use crate::crowd::Bodies;
use crate::definition::AgentDef;
use crate::grounds::{Grounds, Scratch};
use crate::kd_tree::KdTree;
use crate::open_doors::OpenDoors;
use crate::order::Order;
use crate::search::Planning;
use crate::senses::{Noises, Occlusion, Targets};
use crate::tactics::Tactics;

/// A change that a leaf has asked for.
pub(crate) enum Command<M: Map> {
    Order(AgentId, Order),
    Spawn(Box<AgentDef>, Option<BoundTree<Agent, Scene<M>>>),
    Despawn(AgentId),
    EditAgent(AgentId, Box<dyn FnOnce(&mut Agent) + Send>),
    EditMap(Box<dyn FnOnce(&mut M) + Send>),
}

/// What leaves share, and change through a shared reference. They run on one thread, so nobody waits for its lock.
pub(crate) struct ForLeaves<M: Map> {
    pub commands: Vec<Command<M>>,
    /// What they have written for the map's marks, and where.
    pub notes: Vec<(Place, Blackboard)>,
    scratch: Scratch<M>,
    pub planning: Planning,
    /// The work that their searches may take in this step.
    pub budget: u64,
    /// When the budget runs short, the agents take turns: those below this slot have had theirs.
    pub first_slot: u32,
    pub first_refused: Option<u32>,
    /// A link for each agent that is on one.
    pub boarded: Vec<LinkId>,
}

/// The map, the other agents, and what blocks sight. A leaf gets it from `call.shared()`.
pub struct Scene<M: Map> {
    pub(crate) map: Grounds<M>,
    pub(crate) bodies: Bodies<Agent>,
    /// How often the map has been edited.
    pub(crate) edits: u64,
    pub(crate) time: f64,
    pub(crate) occlusion: Occlusion,
    pub(crate) targets: Targets,
    pub(crate) noises: Noises,
    pub(crate) open_doors: OpenDoors,
    /// Of everyone, for queries. It is built by the first that needs it.
    pub(crate) index: OnceLock<KdTree>,
    /// Those that may have come or moved since then.
    pub(crate) unindexed: Vec<AgentId>,
    for_leaves: Mutex<ForLeaves<M>>,
    /// Leaves change it as they do the rest. Whoever needs both locks takes this one last.
    tactics: Mutex<Tactics>,
}

impl<M: Map> fmt::Debug for Scene<M> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Scene").field("time", &self.time).finish_non_exhaustive()
    }
}

impl<M: Map> Scene<M> {
    pub(crate) fn new(map: M) -> Self {
        let for_leaves = ForLeaves {
            commands: Vec::new(),
            notes: Vec::new(),
            scratch: Default::default(),
            planning: Planning::default(),
            budget: u64::MAX,
            first_slot: 0,
            first_refused: None,
            boarded: Vec::new(),
        };
        Self {
            map: Grounds::new(map),
            bodies: Bodies::default(),
            edits: 0,
            time: 0.0,
            occlusion: Occlusion::default(),
            targets: Targets::default(),
            noises: Noises::default(),
            open_doors: OpenDoors::default(),
            index: OnceLock::new(),
            unindexed: Vec::new(),
            for_leaves: Mutex::new(for_leaves),
            tactics: Mutex::default(),
        }
    }

    /// The world's map.
    pub fn map(&self) -> &M {
        &self.map.base
    }

    /// With the world's platforms and its air.
    #[inline]
    pub(crate) fn grounds(&self) -> &Grounds<M> {
        &self.map
    }

    /// The seconds that the world had run before this step.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Another agent. A leaf already holds its own, which is not found here. Trees are ticked in the order of their
    /// agents' ids, so it shows what the trees before this one have done.
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        self.bodies.owner(id)
    }

    /// Where `target` stood when the step began, or `None` if it is an agent that is gone.
    pub fn position_of(&self, target: impl Into<Target>) -> Option<DVec3> {
        match target.into() {
            Target::Point(point) => Some(point),
            Target::Agent(id) => self.bodies.shown.row_of(id).map(|row| self.position_in(row)),
        }
    }

    pub(crate) fn position_in(&self, row: usize) -> DVec3 {
        let is_touched = self.bodies.tags[row] & Duties::TOUCHED.bits() != 0;
        let touched = self.bodies.owners[row].as_ref().filter(|_| is_touched);
        touched.map_or(self.bodies.shown.discs[row].at, |agent| agent.walker.point())
    }

    /// Puts some values on the map at the end of the step, as [`World::write`](crate::World::write) does.
    pub fn write_later(&self, place: Place, values: Blackboard) {
        self.for_leaves().notes.push((place, values));
    }

    pub(crate) fn for_leaves(&self) -> MutexGuard<'_, ForLeaves<M>> {
        self.for_leaves.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn for_leaves_mut(&mut self) -> &mut ForLeaves<M> {
        self.for_leaves.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn tactics(&self) -> MutexGuard<'_, Tactics> {
        self.tactics.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn tactics_mut(&mut self) -> &mut Tactics {
        self.tactics.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the budget has room for a search by an agent's leaf.
    pub(crate) fn leaf_may_plan(&self, id: AgentId) -> bool {
        let leaves = &mut *self.for_leaves();
        let is_its_turn = id.index() >= leaves.first_slot;
        let has_room = leaves.planning.work < leaves.budget;
        if is_its_turn && !has_room {
            leaves.first_refused.get_or_insert(id.index());
        }
        is_its_turn && has_room
    }

    pub(crate) fn plan_for_leaf<R>(&self, search: impl FnOnce(&mut Scratch<M>, &mut Planning) -> R) -> R {
        let ForLeaves { scratch, planning, .. } = &mut *self.for_leaves();
        search(scratch, planning)
    }

    /// Takes a place on a link for an agent that a leaf steers, if there is one.
    pub(crate) fn board_for_leaf(&self, link: LinkId) -> bool {
        let capacity = self.map.features().links.and_then(|links| links.link(link)?.agents_at_once());
        let boarded = &mut self.for_leaves().boarded;
        let has_room =
            capacity.is_none_or(|most| boarded.iter().filter(|&&other| other == link).count() < most as usize);
        boarded.extend(has_room.then_some(link));
        has_room
    }
}

/// The world's scenery and closed doors, or its grid's walls, and its sight obstacles.
impl<M: Map> Occluder for Scene<M> {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        self.occlusion.blocks(&self.map, from, to)
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        self.occlusion.outlines(&self.map, eye, range, add);
    }
}
