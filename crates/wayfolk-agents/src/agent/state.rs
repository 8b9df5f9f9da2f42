//! An agent's data, and the calls that only read or set it.

use std::sync::Arc;

use smallvec::SmallVec;
use wayfolk_behavior::steering::Replan;
use wayfolk_core::math::max;
use wayfolk_core::{AgentId, Blackboard, Body, DVec3, Filter, Map, Place, Rng, Target, Traveler, Value, stored};

use super::memory::{Memory, Perception};
use crate::definition::AgentDef;
use crate::discovery::Discoverer;
use crate::error::{AgentError, check_amount};
use crate::event::{Event, EventKind};
use crate::execution::Progress;
use crate::geometry::facing;
use crate::guidance::Course;
use crate::lazy::Lazy;
use crate::order::{OrderId, Task};
use crate::profile::Profile;
use crate::route::Route;
use crate::search::Planning;
use crate::walker::Walker;

/// The blackboard's entries for where an agent walks to, and for what it watches.
pub(crate) const GOAL: &str = "goal";
const TARGET: &str = "target";
/// The id of an agent that is in no world.
pub(super) const LONE: AgentId = AgentId::from_parts(u32::MAX, 0);

pub(super) static NO_FILTER: Filter = Filter::new();

/// The order that an agent is carrying out, which is always the last that it was given.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub task: Task,
    pub progress: Progress,
    /// The blackboard's goal gave it.
    pub is_for_goal: bool,
}

/// What an agent keeps for its tree, and for the steering leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Thinking {
    /// The world's time after the step in which its tree was last ticked.
    pub thought_at: f64,
    /// How often it has landed or changed its filter: the steering leaves plan again when this changes.
    pub upsets: u32,
    /// The seconds of this step that steering leaves may spend, and have spent.
    pub step: f64,
    pub steered: f64,
    /// Where it stood before they moved it in this tick.
    pub from: Option<Place>,
    /// The velocity that they asked of a crowd agent.
    pub velocity: Option<DVec3>,
    /// One of them chases its target.
    pub is_chasing: bool,
    /// One of them was at work in the last tick, so the next cannot wait.
    pub is_steering: bool,
    pub replan: Option<Replan>,
    /// The ends of the first link on the route that they were last given.
    pub link: Option<[Place; 2]>,
}

stored!(in Thinking, write, read { thought_at, velocity, is_chasing, is_steering, link });

/// What a lone agent keeps in place of a world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Alone {
    pub planning: Planning,
    /// That of the map when it last checked its footing and its route.
    pub revision: Option<u64>,
}

/// A character that walks. It lives in a [`World`](crate::World), or alone, updated by the host.
///
/// ```
/// # use wayfolk_agents::{Agent, AgentDef, Order};
/// let mut agent = Agent::new(AgentDef::at([0.0, 0.0, 0.0]).speed(2.0))?;
/// agent.order(Order::go_to([3.0, 0.0, 4.0]))?;
/// assert_eq!(agent.update(2.0)?.reached, None);
/// assert_eq!(agent.update(1.0)?.reached, Some(0));
/// # Ok::<(), wayfolk_agents::AgentError>(())
/// ```
#[derive(Clone, Debug)]
#[repr(C)] // What every step of a crowd reads comes first, in as few cache lines as can be.
pub struct Agent {
    pub(crate) profile: Arc<Profile>,
    pub(crate) walker: Walker,
    pub(crate) course: Course,
    pub(crate) standing: Option<Standing>,
    pub(crate) blackboard: Blackboard,
    pub(crate) memory: Lazy<Memory>,
    pub(crate) thinking: Lazy<Thinking>,
    pub(crate) discoverer: Option<Box<Discoverer>>,
    /// Those of the last update, then those of calls made since.
    pub(crate) events: SmallVec<[Event; 1]>,
    pub(crate) published: u32,
    pub(crate) reached: Option<u32>,
    /// It has yet to check its footing and its route against its filter.
    pub(crate) has_new_filter: bool,
    pub(crate) id: AgentId,
    pub(crate) orders_given: u64,
    /// The last order that ended by itself, for the leaf that gave it.
    pub(crate) last_finished: Option<(OrderId, EventKind)>,
    pub(crate) random: Rng,
    pub(crate) alone: Lazy<Alone>,
}

impl Agent {
    /// The definition must be sound. `profile` takes the place of its own.
    pub(crate) fn with_profile(id: AgentId, definition: AgentDef, profile: Arc<Profile>) -> Self {
        let mut agent = Self {
            walker: Walker::new(definition.position, facing(definition.heading), definition.speed, &profile),
            profile,
            course: Course::default(),
            standing: None,
            blackboard: definition.blackboard,
            memory: Lazy::default(),
            thinking: Lazy::default(),
            discoverer: definition.discovery.map(|discovery| Discoverer::new(discovery).into()),
            events: SmallVec::new(),
            published: 0,
            reached: None,
            has_new_filter: false,
            id,
            orders_given: 0,
            last_finished: None,
            random: Rng::new(definition.seed.unwrap_or(0)),
            alone: Lazy::default(),
        };
        if definition.face.is_some() {
            agent.walker.occasional.or_default().face = definition.face;
        }
        // So that no step has to.
        if !agent.profile.is_in_crowd() {
            agent.events.reserve(3);
        }
        if agent.is_watching() {
            agent.memory.or_default();
        }
        agent.choose_turning();
        agent
    }

    pub(crate) fn redefine(&mut self, profile: Arc<Profile>, speed: f64) {
        if profile.avoidance != self.profile.avoidance || profile.size.flies != self.profile.size.flies {
            self.walker.end_excursion();
            self.walker.drop_route();
            self.walker.route = Route::new(profile.is_in_crowd());
            self.walker.pose.velocity = Default::default();
            self.course = Course::default();
        }
        self.profile = profile;
        self.walker.speed = speed;
        self.has_new_filter = true;
        self.note_upset();
        self.choose_turning();
    }

    pub(crate) fn choose_turning(&mut self) {
        let has_face = self.walker.occasional.get().is_some_and(|own| own.face.is_some() || own.order_face.is_some());
        self.walker.turns_apart = has_face || self.profile.turn_rate.is_some() || self.profile.is_in_crowd();
    }

    /// What the map needs to know of it.
    #[inline]
    pub(crate) fn traveler(&self, map: &impl Map) -> Traveler<'_> {
        let filter = if self.walker.is_trespassing() { &NO_FILTER } else { &self.profile.filter };
        Traveler::new(self.body(map), filter).knowing(&self.blackboard)
    }

    /// Its legs, and what the map needs to know of it, if it keeps to its filter.
    pub(crate) fn walker_on(&mut self, map: &impl Map) -> (&mut Walker, Traveler<'_>) {
        (&mut self.walker, Traveler::new(self.profile.size.on(map), &self.profile.filter).knowing(&self.blackboard))
    }

    pub(crate) fn note_upset(&mut self) {
        if let Some(thinking) = self.thinking.get_mut().filter(|thinking| thinking.thought_at > 0.0) {
            thinking.upsets = thinking.upsets.wrapping_add(1);
        }
    }

    /// Logs an event under the last order that it was given.
    pub(crate) fn report(&mut self, kind: EventKind) {
        self.events.push(Event { agent: self.id, order: OrderId(self.orders_given), kind });
    }

    /// What happened in the last update, and in the calls that came before it.
    pub fn events(&self) -> &[Event] {
        &self.events[..self.published as usize]
    }

    /// The events of calls made since the last update.
    pub(crate) fn unpublished_events(&self) -> &[Event] {
        &self.events[self.published as usize..]
    }

    pub(crate) fn drop_published_events(&mut self) {
        self.events.drain(..std::mem::take(&mut self.published) as usize);
        self.reached = None;
    }

    pub(crate) fn publish_events(&mut self) {
        self.published = self.events.len() as u32;
    }

    /// Its id in its world. All lone agents have the same one, which is in no world.
    #[inline]
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Its team, if it is on one.
    pub fn team(&self) -> Option<u8> {
        self.profile.team
    }

    /// Whether it [flies](AgentDef::flies).
    #[inline]
    pub fn flies(&self) -> bool {
        self.profile.size.flies
    }

    /// Its speed in units a second.
    #[inline]
    pub fn speed(&self) -> f64 {
        self.walker.speed
    }

    /// Changes its speed, from the next update on.
    pub fn set_speed(&mut self, speed: impl Into<f64>) -> Result<(), AgentError> {
        self.walker.speed = check_amount("speed", speed.into())?;
        Ok(())
    }

    /// Its size on `map`.
    #[inline]
    pub fn body(&self, map: &impl Map) -> Body {
        self.profile.size.on(map)
    }

    /// Where it will go, and what the ground costs it.
    pub fn filter(&self) -> &Filter {
        &self.profile.filter
    }

    /// Gives it another filter. At its next update it leaves any ground that this forbids, and plans again.
    pub fn set_filter(&mut self, filter: Filter) {
        if filter != self.profile.filter {
            Arc::make_mut(&mut self.profile).filter = filter;
            self.has_new_filter = true;
            self.note_upset();
        }
    }

    /// What it knows. Its tree reads `$name` here, it walks to the entry `goal`, and a world watches the entry
    /// `target` for it.
    pub fn blackboard(&self) -> &Blackboard {
        &self.blackboard
    }

    /// What it knows, to be changed.
    pub fn blackboard_mut(&mut self) -> &mut Blackboard {
        &mut self.blackboard
    }

    /// The plan that its tree's follower made in the world's last step, if it made one.
    pub fn replan(&self) -> Option<Replan> {
        self.thinking.get()?.replan
    }

    /// The target that its leaves act on: the nearest one in sight, or else the nearest.
    pub fn target(&self) -> Option<Target> {
        self.memory.get()?.focus
    }

    /// Whether it saw its target when it last looked.
    pub fn sees_target(&self) -> bool {
        self.memory.get().is_some_and(|memory| memory.sees_target)
    }

    /// Where and when it last saw its target.
    pub fn last_seen(&self) -> Option<Perception> {
        self.memory.get()?.seen
    }

    /// The last noise that it heard, whoever made it. Of several in one step it is the nearest.
    pub fn last_heard(&self) -> Option<Perception> {
        self.memory.get()?.heard
    }

    /// Where and when it last saw its target, or heard a noise that its target made.
    pub fn last_sensed(&self) -> Option<Perception> {
        self.memory.get()?.sensed
    }

    /// Forgets all that it has seen, heard and discovered.
    pub fn forget(&mut self) {
        if let Some(discoverer) = &mut self.discoverer {
            discoverer.forget();
        }
        if let Some(memory) = self.memory.get_mut() {
            *memory = Memory { seen: None, heard: None, sensed: None, ..*memory };
        }
    }

    /// Makes a noise that carries `range`. In a world's next step, others hear it from where this agent then stands.
    pub fn make_noise(&mut self, range: impl Into<f64>) -> Result<(), AgentError> {
        let range = check_amount("noise's range", range.into())?;
        let noise = &mut self.memory.or_default().noise;
        *noise = Some(max(range, noise.unwrap_or(0.0)));
        Ok(())
    }

    /// The blackboard's `target`: an agent, a point, or a list of them.
    #[inline]
    pub(crate) fn watched(&self) -> &Value {
        self.blackboard.get(TARGET)
    }

    pub(crate) fn set_watched(&mut self, value: Value) {
        self.blackboard.set(TARGET, value);
    }

    /// Whether looking could change anything.
    #[inline]
    pub(crate) fn is_watching(&self) -> bool {
        self.profile.watches != 0 || self.target().is_some() || !matches!(self.watched(), Value::Null)
    }
}

impl AsMut<Agent> for Agent {
    fn as_mut(&mut self) -> &mut Agent {
        self
    }
}
