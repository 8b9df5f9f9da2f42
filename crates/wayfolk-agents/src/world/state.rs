//! A world's data, and the calls that only read it.

use std::sync::Arc;

use wayfolk_behavior::{ExternalCall, Runner};
use wayfolk_core::map::ChangeCursor;
use wayfolk_core::{AgentId, Circle, LinkId, Map, Place, Rng, Workers, stored};

use super::queue::Queue;
use crate::agent::{Agent, Duties};
use crate::crowd::Workspace;
use crate::error::AgentError;
use crate::event::Event;
use crate::flight::Aloft;
use crate::grounds::{self, Grounds};
use crate::platforms::Motion;
use crate::profile::{Avoidance, Profile};
use crate::scene::Scene;
use crate::search::{Lattice, Manoeuvres, Planning};
use crate::squad::Squad;
use crate::threads::Threads;

/// How many of the latest profiles a new agent's is compared with.
const RECENT_PROFILES: usize = 16;

/// The settings of a [`World`]. As with all settings, start from the default and change its fields.
///
/// ```
/// # use wayfolk_agents::{AgentDef, OpenGround, World, WorldSettings};
/// let mut settings = WorldSettings::default();
/// (settings.seed, settings.max_agents) = (7, 0);
/// assert!(World::with_settings(OpenGround, &settings).spawn(AgentDef::at([0.0, 0.0])).is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// The seed of every random number that agents and trees draw. The default is 0.
    pub seed: u64,
    /// How many agents there may be at once. The default is a million.
    pub max_agents: u32,
    /// The work that agents' searches may take in a step, in [the map's units](Map::work). By default it grows with
    /// their number.
    pub planning_budget: Option<u64>,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { seed: 0, max_agents: 1_000_000, planning_budget: None }
    }
}

pub(super) type TreeRunner<M> = Box<Runner<Agent, Scene<M>>>;

/// Runs an external leaf of an agent's tree.
pub(super) type ExternalLeaves<M> = fn(&mut World<M>, AgentId, &mut ExternalCall<'_>);

/// Is shown the world after each step, with the step's seconds, and says whether it wants the next.
pub(super) type Observer<M> = Box<dyn FnMut(&World<M>, f64) -> bool + Send + Sync>;

/// What a step does for platforms. A world gets these with its first, so a game that has none does not link them.
pub(super) struct PlatformPhases<M: Map> {
    pub survey: fn(&mut World<M>),
    pub anchor: fn(&mut World<M>, usize),
    pub board: fn(&mut World<M>, usize, LinkId) -> Option<Place>,
    pub carry: fn(&mut World<M>, f64),
}

/// The scratch memory of one worker.
pub(super) struct Worker<M: Map> {
    pub scratch: grounds::Scratch<M>,
    pub planning: Planning,
    pub crowd: Workspace,
    pub circles: Vec<Circle>,
}

impl<M: Map> Default for Worker<M> {
    fn default() -> Self {
        let (scratch, mut planning, crowd): (_, Planning, _) = Default::default();
        planning.path.reserve(64);
        Self { scratch, planning, crowd, circles: Vec::with_capacity(32) }
    }
}

/// The scratch memory of the phases that run on one thread.
#[derive(Default)]
pub(super) struct Scratch {
    pub rows: Vec<u32>,
    /// Whether the last step was taken in several parts.
    pub was_divided: bool,
    pub lattice: Lattice,
    pub manoeuvres: Manoeuvres,
    /// The agents of a round of searches, taken out of their rows so that workers can each hold some, and how many are
    /// in each turn.
    pub round: Vec<Agent>,
    pub turns: Vec<usize>,
    pub at_links: Vec<AtLink>,
    pub claimants: Vec<AgentId>,
    /// By row.
    pub aloft: Vec<Aloft>,
    /// By platform.
    pub motions: Vec<Option<Motion>>,
    pub in_rings: Vec<InRing>,
    /// Runs of followers that stand shoulder to shoulder: the sum of where each would have the run begin, and how many.
    pub runs: Vec<(f64, usize)>,
}

/// An agent that is on a link, or waits for it.
#[derive(Clone, Copy)]
pub(super) struct AtLink {
    pub link: LinkId,
    /// It goes from the link's `from` to its `to`.
    pub is_forward: bool,
    pub is_crossing: bool,
    /// From the entrance.
    pub distance: f64,
    pub row: usize,
}

/// A follower that is near its target.
#[derive(Clone, Copy)]
pub(super) struct InRing {
    /// The same for those with one target and one distance.
    pub ring: u64,
    pub row: usize,
    /// What orders them: about how far it is from the target, and later its bearing from there.
    pub key: f64,
    pub bearing: f64,
    /// The distance of its station, and the angle that it takes up there.
    pub distance: f64,
    pub width: f64,
}

/// Whose turn it is on a link.
#[derive(Clone, Copy)]
pub(super) struct LinkDirection {
    pub link: LinkId,
    pub is_forward: bool,
    /// How many have gone that way in a row.
    pub run: u32,
}

stored!(struct LinkDirection { link, is_forward, run });

/// How many agents there are of the kinds that make work for a step.
#[derive(Default)]
pub(super) struct Counts {
    pub avoiding: u32,
    pub in_crowd: u32,
    pub flying: u32,
    pub with_trees: u32,
}

impl Counts {
    pub fn add(&mut self, profile: &Profile, change: i32) {
        self.avoiding = self.avoiding.wrapping_add_signed(change * i32::from(profile.avoidance != Avoidance::None));
        self.in_crowd = self.in_crowd.wrapping_add_signed(change * i32::from(profile.is_in_crowd()));
        self.flying = self.flying.wrapping_add_signed(change * i32::from(profile.size.flies));
    }
}

/// The latest different profiles, for new agents to share.
#[derive(Default)]
pub(super) struct Profiles(Vec<Arc<Profile>>);

impl Profiles {
    pub fn share(&mut self, profile: Profile) -> Arc<Profile> {
        if let Some(equal) = self.0.iter().rev().find(|other| ***other == profile) {
            return equal.clone();
        }
        if self.0.len() == RECENT_PROFILES {
            self.0.remove(0);
        }
        self.0.push(Arc::new(profile));
        self.0[self.0.len() - 1].clone()
    }
}

/// A map with agents on it. The same calls give the same results, bit for bit, on every platform.
///
/// ```
/// # use wayfolk_agents::{AgentDef, EventKind, OpenGround, Order, World};
/// let mut world = World::new(OpenGround);
/// let guard = world.spawn(AgentDef::at([0.0, 0.0, 0.0]).speed(1.5))?;
/// world.order(guard, Order::patrol([[3.0, 0.0, 0.0], [3.0, 0.0, 6.0]]).pause(0.8))?;
/// world.step(2.5)?;
/// assert_eq!(world.events()[0].kind, EventKind::Reached(0));
/// assert_eq!(world.agent(guard)?.position().x, 3.0);
/// # Ok::<(), wayfolk_agents::AgentError>(())
/// ```
pub struct World<M: Map> {
    pub(super) scene: Scene<M>,
    /// By slot.
    pub(super) runners: Vec<Option<TreeRunner<M>>>,
    pub(super) external_leaves: Option<ExternalLeaves<M>>,
    pub(super) observers: Vec<Observer<M>>,
    pub(super) platform_phases: Option<PlatformPhases<M>>,
    /// The phase for fliers, likewise.
    pub(super) flying: Option<fn(&mut Self, f64)>,
    pub(super) max_agents: u32,
    pub(super) planning_budget: Option<u64>,
    pub(super) random: Rng,
    pub(super) events: Vec<Event>,
    /// The last events of agents despawned since the last step ended.
    pub(super) last_events: Vec<Event>,
    /// What has come of the commands of the last step's leaves.
    pub(super) spawned: Vec<AgentId>,
    pub(super) refused: Vec<AgentError>,
    /// How many parts of steps it has run, which wraps.
    pub(super) steps: u32,
    pub(super) queue: Queue,
    /// By tier, how far earlier steps have overspent.
    pub(super) debts: [u64; 3],
    pub(super) link_directions: Vec<LinkDirection>,
    pub(super) squads: Vec<Squad>,
    /// The revision of the marks, and the count of edits, when claims were last checked against them.
    pub(super) claims_checked_at: Option<(u64, u64)>,
    /// How far it has followed the map's changes.
    pub(super) revision: u64,
    pub(super) markup_revision: u64,
    pub(super) cursor: Option<ChangeCursor>,
    pub(super) counts: Counts,
    pub(super) profiles: Profiles,
    pub(super) threads: Threads<Grounds<M>, Worker<M>>,
    pub(super) scratch: Scratch,
}

impl<M: Map> std::fmt::Debug for World<M> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("World").field("time", &self.time()).field("agents", &self.len()).finish_non_exhaustive()
    }
}

impl<M: Map> World<M> {
    /// A world on `map`, with no agents.
    pub fn new(map: M) -> Self {
        Self::with_settings(map, &WorldSettings::default())
    }

    /// A world on `map`, with other settings than the default ones.
    pub fn with_settings(map: M, settings: &WorldSettings) -> Self {
        let mut world = Self {
            scene: Scene::new(map),
            runners: Vec::new(),
            external_leaves: None,
            observers: Vec::new(),
            platform_phases: None,
            flying: None,
            max_agents: settings.max_agents,
            planning_budget: settings.planning_budget,
            random: Rng::new(settings.seed),
            events: Vec::new(),
            last_events: Vec::new(),
            spawned: Vec::new(),
            refused: Vec::new(),
            steps: 0,
            queue: Queue::default(),
            debts: [0; 3],
            link_directions: Vec::new(),
            squads: Vec::new(),
            claims_checked_at: None,
            revision: 0,
            markup_revision: 0,
            cursor: None,
            counts: Counts::default(),
            profiles: Profiles::default(),
            threads: Threads::default(),
            scratch: Scratch::default(),
        };
        world.catch_up_with_map();
        world
    }

    /// Senses, plans and moves on these workers. Results do not depend on them. Trees are always ticked on the thread
    /// that calls `step`.
    pub fn set_workers(&mut self, workers: Workers)
    where
        M: Map<Scratch: Send> + Sync,
    {
        self.threads.set_workers(workers);
    }

    /// The same, on a pool of its own of this many threads; 0 means one for each core. The default is 1.
    #[cfg(feature = "parallel")]
    pub fn set_threads(&mut self, threads: usize)
    where
        M: Map<Scratch: Send> + Sync,
    {
        self.set_workers(Workers::pool(threads));
    }

    /// What happened in the last step, and in the calls that came before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// One agent.
    #[inline]
    pub fn agent(&self, id: AgentId) -> Result<&Agent, AgentError> {
        self.scene.bodies.owner(id).ok_or(AgentError::NoSuchAgent(id))
    }

    /// Every agent, in the order of their ids' indices.
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        let bodies = &self.scene.bodies;
        (0..bodies.slots()).filter_map(|slot| bodies.owners[bodies.row_in(slot)?].as_ref())
    }

    /// Every agent that has moved or turned in the last step, or stopped doing so, and maybe others, in no useful
    /// order. For copying poses out, it is quicker than [`agents`](Self::agents).
    pub fn active_agents(&self) -> impl Iterator<Item = &Agent> {
        // A body that stopped in an early part of a step has been asleep since.
        self.scene.bodies.active_owners(self.scratch.was_divided)
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.scene.bodies.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What leaves see of the world. It finds the agents in a circle or a box, and is what blocks sight, for a line of
    /// fire.
    pub fn scene(&self) -> &Scene<M> {
        &self.scene
    }

    /// The map.
    pub fn map(&self) -> &M {
        &self.scene.map.base
    }

    /// With its platforms and its air.
    #[inline]
    pub(crate) fn grounds(&self) -> &Grounds<M> {
        &self.scene.map
    }

    /// The seconds that the world has run.
    pub fn time(&self) -> f64 {
        self.scene.time
    }

    pub(super) fn row_of(&self, id: AgentId) -> Result<usize, AgentError> {
        self.scene.bodies.shown.row_of(id).ok_or(AgentError::NoSuchAgent(id))
    }

    pub(super) fn any_has(&self, duties: Duties) -> bool {
        self.scene.bodies.tags.iter().fold(0, |all, one| all | one) & duties.bits() != 0
    }

    /// Calls `visit` with the row of each agent that has any of these duties. It may add or remove no agent.
    pub(super) fn for_each_with(&mut self, duties: Duties, mut visit: impl FnMut(&mut Self, usize)) {
        const RUN: usize = 64;
        for first in (0..self.scene.bodies.tags.len()).step_by(RUN) {
            let rows = first..(first + RUN).min(self.scene.bodies.tags.len());
            if self.scene.bodies.tags[rows.clone()].iter().fold(0, |all, one| all | one) & duties.bits() != 0 {
                for row in rows {
                    if self.scene.bodies.tags[row] & duties.bits() != 0 {
                        visit(self, row);
                    }
                }
            }
        }
    }

    /// Changes the agent of a row during a step, and notes its new duties.
    pub(super) fn with_agent<R>(&mut self, row: usize, change: impl FnOnce(&mut Agent, &Grounds<M>) -> R) -> Option<R> {
        let Scene { map, bodies, .. } = &mut self.scene;
        let agent = bodies.owners[row].as_mut()?;
        let result = change(agent, map);
        bodies.tags[row] = bodies.tags[row] & Duties::TOUCHED.bits() | agent.duties().bits();
        Some(result)
    }
}
