//! Many agents on one map, stepped together.

mod crew;
mod host;
mod knowledge;
mod library;
mod planning;
mod snapshot;
mod step;
mod survey;

use wayfolk_behavior::{BoundTree, Leaves, Runner};
use wayfolk_core::{AgentId, DVec3, Map, Point, Rng, Traveler};
use wayfolk_sight::{Obstacles, Scenery};

use self::crew::Crew;
use self::planning::Queue;
pub use self::snapshot::{Snapshot, SnapshotError};
use self::step::Census;
use crate::error::{check_amount, check_point, check_rule};
use crate::senses::Noise;
use crate::{Agent, AgentDef, AgentError, Event, EventKind, Order, OrderId, Scene, Target};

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
    /// The work that crowd agents' searches may take in a step, in [the map's units](Map::work). By default it grows
    /// with their number.
    pub planning_budget: Option<u64>,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { seed: 0, max_agents: 1_000_000, planning_budget: None }
    }
}

/// Boxed, so that agents are cheap to put in another order.
type Slot = Option<Box<Agent>>;
type Mind<M> = Box<Runner<Agent, Scene<M>>>;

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
    scene: Scene<M>,
    slots: Vec<Slot>,
    /// The same agents in the order of where they stand, while they move.
    lineup: Vec<Slot>,
    /// By slot.
    minds: Vec<Option<Mind<M>>>,
    /// The ids that the next agents get: free slots, each with its next generation.
    vacancies: Vec<AgentId>,
    max_agents: u32,
    random: Rng,
    events: Vec<Event>,
    /// The last events of agents despawned since the last step.
    farewells: Vec<Event>,
    /// The length of the last step.
    last_seconds: f64,
    census: Census,
    /// In a step, the slots of those that the last phase has left the world something to do for.
    flagged: Vec<u32>,
    queue: Queue,
    crew: Crew<M>,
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
        Self {
            scene: Scene::new(map),
            slots: Vec::new(),
            lineup: Vec::new(),
            census: Census::default(),
            flagged: Vec::new(),
            minds: Vec::new(),
            vacancies: Vec::new(),
            max_agents: settings.max_agents,
            random: Rng::new(settings.seed),
            events: Vec::new(),
            farewells: Vec::new(),
            last_seconds: 0.0,
            queue: Queue::new(settings.planning_budget),
            crew: Crew::default(),
        }
    }

    /// Adds an agent, on the ground at or close to its position. The map is prepared for its size.
    pub fn spawn(&mut self, mut definition: AgentDef) -> Result<AgentId, AgentError> {
        definition.check()?;
        if self.len() >= self.max_agents as usize {
            return Err(AgentError::TooManyAgents(self.max_agents));
        }
        let (body, position) = (definition.size.on(self.map()), definition.position);
        check_rule(self.map(), &definition.filter)?;
        self.scene.map.prepare(body)?;
        let place = self
            .map()
            .locate(Traveler::new(body, &definition.filter).knowing(&definition.blackboard), position)
            .ok_or(AgentError::OffMap(position))?;
        definition.seed.get_or_insert(self.random.next_u64());
        let mut agent = Agent::on(self.map(), definition)?;
        let id = self.vacancies.pop().unwrap_or_else(|| self.add_slot());
        agent.id = id;
        agent.walker.stand_on(place);
        agent.find_footing(self.map());
        if agent.has_target() {
            agent.senses.memory.to_mut();
        }
        self.census.count(&agent, 1);
        self.slots[id.index() as usize] = Some(agent.into());
        self.make_room();
        Ok(id)
    }

    /// Gives an agent the size, speed, filter, avoidance and senses of another definition. It keeps its id, place,
    /// heading, order, tree, blackboard, discovery and memory, and plans again.
    pub fn redefine(&mut self, id: AgentId, definition: &AgentDef) -> Result<(), AgentError> {
        definition.check()?;
        let (agent, map) = (find(&mut self.slots, id)?, &mut self.scene.map);
        check_rule(map, &definition.filter)?;
        map.prepare(definition.size.on(map))?;
        self.census.count(agent, -1);
        agent.redefine(map, definition);
        self.census.count(agent, 1);
        self.make_room();
        Ok(())
    }

    fn add_slot(&mut self) -> AgentId {
        if self.slots.len() == self.slots.capacity() {
            // Doubling could leave as much unused as the agents take.
            self.slots.reserve_exact(self.slots.len() / 16 + 1);
            self.make_room();
        }
        self.slots.push(None);
        self.minds.push(None);
        self.scene.figures.push(None);
        AgentId::from_parts(self.slots.len() as u32 - 1, 0)
    }

    /// So that no step has to.
    fn make_room(&mut self) {
        let room = self.slots.capacity();
        make_room(&mut self.minds, room);
        make_room(&mut self.scene.figures, room);
        make_room(&mut self.flagged, room);
        make_room(&mut self.events, room);
        self.crew.reserve(room);
        if self.census.avoiding > 0 {
            make_room(&mut self.lineup, room);
            self.scene.bodies.reserve(room);
            self.queue.reserve(room);
        }
    }

    /// Removes an agent. Its running leaves are halted, and its order is cancelled.
    pub fn despawn(&mut self, id: AgentId) -> Result<(), AgentError> {
        self.remove_tree(id)?;
        let agent = find(&mut self.slots, id)?;
        self.census.count(agent, -1);
        agent.finish_link();
        agent.end_order(EventKind::Cancelled);
        self.farewells.extend(agent.unpublished_events());
        self.slots[id.index() as usize] = None;
        self.vacancies.push(AgentId::from_parts(id.index(), id.generation().wrapping_add(1)));
        Ok(())
    }

    /// Gives an agent an order, in place of its standing one.
    pub fn order(&mut self, id: AgentId, order: Order) -> Result<OrderId, AgentError> {
        if let Some(Target::Agent(target)) = order.target() {
            self.agent(target)?;
        }
        self.agent_mut(id)?.order(order)
    }

    /// A new set of the standard functions for trees. The host can add to it, and replace any, before binding.
    pub fn leaves(&self) -> Leaves<Agent, Scene<M>>
    where
        M: 'static,
    {
        crate::leaves::standard()
    }

    /// Lets `tree` run an agent, from its start. The running leaves of the agent's old tree are halted.
    pub fn set_tree(&mut self, id: AgentId, tree: &BoundTree<Agent, Scene<M>>) -> Result<(), AgentError> {
        self.reset_tree(id)?;
        find(&mut self.slots, id)?.make_room_for_tree();
        self.minds[id.index() as usize] = Some(tree.runner(self.random.next_u64()).into());
        Ok(())
    }

    /// Halts the running leaves of an agent's tree, if it has one, and returns that to its start.
    pub fn reset_tree(&mut self, id: AgentId) -> Result<(), AgentError> {
        let agent = find(&mut self.slots, id)?;
        self.minds[id.index() as usize].iter_mut().for_each(|mind| mind.reset(agent, &self.scene));
        Ok(())
    }

    /// Takes an agent's tree away, if it has one, and halts its running leaves.
    pub fn remove_tree(&mut self, id: AgentId) -> Result<(), AgentError> {
        self.reset_tree(id).map(|()| self.minds[id.index() as usize] = None)
    }

    /// An agent's run of its tree, to look into. An agent with no tree, or one that is gone, has none.
    pub fn runner(&self, id: AgentId) -> Option<&Runner<Agent, Scene<M>>> {
        self.agent(id).ok().and_then(|_| self.minds[id.index() as usize].as_deref())
    }

    /// The same, to set diagnostics and replanning, or to complete an action. The world ticks it.
    pub fn runner_mut(&mut self, id: AgentId) -> Option<&mut Runner<Agent, Scene<M>>> {
        find(&mut self.slots, id).ok().and_then(|_| self.minds[id.index() as usize].as_deref_mut())
    }

    /// Lets a level's triangles and a navmesh's closed doors block sight, in place of whatever stops a straight walk on
    /// the map. `None` undoes that.
    pub fn set_scenery(&mut self, scenery: impl Into<Option<Scenery>>) {
        self.scene.scenery = scenery.into();
        self.scene.follow_doors();
    }

    /// Upright shapes that also block sight, such as smoke or a tall crate. They do not block movement.
    pub fn sight_obstacles_mut(&mut self) -> &mut Obstacles {
        &mut self.scene.obstacles
    }

    /// Where an agent would now see someone of its own height on its own level: a fan round it, at its feet.
    ///
    /// With no scenery, the map's walls are outlined by 256 rays. See [`Cone::polygon`](wayfolk_sight::Cone::polygon).
    pub fn visibility_polygon(&self, id: AgentId) -> Result<Vec<DVec3>, AgentError> {
        Ok(self.agent(id)?.visibility_polygon(&self.scene))
    }

    /// Makes a noise that carries `range`. Agents hear it in the next step.
    pub fn make_noise(&mut self, position: impl Point, range: impl Into<f64>) -> Result<(), AgentError> {
        let position = check_point("noise's position", position.coordinates())?;
        let range = check_amount("noise's range", range.into())?;
        self.scene.noises.add(Noise { source: position.into(), position, range });
        Ok(())
    }

    /// What happened in the last step, and in the calls that came before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// One agent.
    pub fn agent(&self, id: AgentId) -> Result<&Agent, AgentError> {
        let agent = self.slots.get(id.index() as usize).and_then(Option::as_deref);
        agent.filter(|agent| agent.id == id).ok_or(AgentError::NoSuchAgent(id))
    }

    /// One agent, to be changed. The world updates it: the host should not.
    pub fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent, AgentError> {
        find(&mut self.slots, id)
    }

    /// Every agent, in the order of their ids' indices.
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.slots.iter().filter_map(Option::as_deref)
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacancies.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// What leaves see of the world. It is also what blocks sight, for a line of fire.
    pub fn scene(&self) -> &Scene<M> {
        &self.scene
    }

    /// The map.
    pub fn map(&self) -> &M {
        &self.scene.map
    }

    /// Changes or replaces the map. An agent whose route is no longer clear plans again before it moves, and all look
    /// for a better one within half a second if one may have opened. On a navmesh an agent that is now covered is moved
    /// clear at once; on a grid it walks out along its next path.
    pub fn edit_map<R>(&mut self, edit: impl FnOnce(&mut M) -> R) -> R {
        let Scene { map, edits, .. } = &mut self.scene;
        let result = edit(map);
        *edits += 1;
        for agent in self.slots.iter_mut().flatten() {
            // An agent whose size a new map does not serve finds no footing, and its orders fail as off the map.
            _ = map.prepare(agent.body(map));
            agent.look_again(map);
        }
        self.scene.follow_doors();
        result
    }

    /// For an adapter that keeps the map elsewhere between calls. The world takes no notice of what is done to it.
    #[doc(hidden)]
    pub fn map_unnoticed(&mut self) -> &mut M {
        &mut self.scene.map
    }

    /// The seconds that the world has run.
    pub fn time(&self) -> f64 {
        self.scene.time
    }
}

fn find(slots: &mut [Slot], id: AgentId) -> Result<&mut Agent, AgentError> {
    let agent = slots.get_mut(id.index() as usize).and_then(Option::as_deref_mut);
    agent.filter(|agent| agent.id == id).ok_or(AgentError::NoSuchAgent(id))
}

/// Lets a list hold this many in all, with none to spare.
pub(crate) fn make_room<T>(list: &mut Vec<T>, room: usize) {
    list.reserve_exact(room.saturating_sub(list.len()));
}
