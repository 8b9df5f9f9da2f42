//! Many agents on one map, stepped together.
//!
//! A step runs in fixed phases: find footing, sense, tick trees, plan and move, publish events. Within a phase an
//! agent changes only itself and reads only the [`Scene`], and events are published in the order of the slots.

use wayfolk_behavior::{BoundTree, Leaves, Runner};
use wayfolk_core::{AgentId, DVec3, Map, Point, Rng, StableHasher, Traveler};
use wayfolk_sight::{Obstacles, Scenery};

use crate::error::{check_amount, check_point};
use crate::scene::Figure;
use crate::senses::Noise;
use crate::{Agent, AgentDef, AgentError, Event, EventKind, Failure, Order, OrderId, Scene, Target};

/// The settings of a [`World`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// The seed of every random number that agents and trees draw. The default is 0.
    pub seed: u64,
    /// How many agents there may be at once. The default is a million.
    pub max_agents: u32,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { seed: 0, max_agents: 1_000_000 }
    }
}

struct Resident<M: Map> {
    agent: Agent,
    mind: Option<Runner<Agent, Scene<M>>>,
}

impl<M: Map> Resident<M> {
    /// Halts the tree's running leaves, and returns it to its start.
    fn reset_mind(&mut self, scene: &Scene<M>) {
        self.mind.iter_mut().for_each(|mind| mind.reset(&mut self.agent, scene));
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
    scene: Scene<M>,
    slots: Vec<Option<Resident<M>>>,
    /// The ids that the next agents get: free slots, each with its next generation.
    vacancies: Vec<AgentId>,
    max_agents: u32,
    random: Rng,
    events: Vec<Event>,
    /// The last events of agents despawned since the last step.
    farewells: Vec<Event>,
    scratch: M::Scratch,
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
            vacancies: Vec::new(),
            max_agents: settings.max_agents,
            random: Rng::new(settings.seed),
            events: Vec::new(),
            farewells: Vec::new(),
            scratch: M::Scratch::default(),
        }
    }

    /// Adds an agent, on the ground at or close to its position. The map is prepared for its size.
    pub fn spawn(&mut self, mut definition: AgentDef) -> Result<AgentId, AgentError> {
        definition.check()?;
        if self.len() >= self.max_agents as usize {
            return Err(AgentError::TooManyAgents(self.max_agents));
        }
        let (body, position) = (definition.size.on(self.map()), definition.position);
        self.scene.map.prepare(body)?;
        let place =
            self.map().locate(Traveler::new(body, &definition.filter), position).ok_or(AgentError::OffMap(position))?;
        definition.seed.get_or_insert(self.random.next_u64());
        let mut agent = Agent::on(self.map(), definition)?;
        let id = self.vacancies.pop().unwrap_or_else(|| self.add_slot());
        agent.id = id;
        agent.walker.stand_on(place);
        agent.find_footing(self.map());
        self.slots[id.index() as usize] = Some(Resident { agent, mind: None });
        Ok(id)
    }

    fn add_slot(&mut self) -> AgentId {
        self.slots.push(None);
        self.scene.figures.push(None);
        // Room for everyone to change orders in one step.
        self.events.reserve(2 * self.slots.len());
        AgentId::from_parts(self.slots.len() as u32 - 1, 0)
    }

    /// Removes an agent. Its running leaves are halted, and its order is cancelled.
    pub fn despawn(&mut self, id: AgentId) -> Result<(), AgentError> {
        let resident = find(&mut self.slots, id)?;
        resident.reset_mind(&self.scene);
        resident.agent.finish_link();
        resident.agent.end_order(EventKind::Cancelled);
        self.farewells.extend(resident.agent.unpublished_events());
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
        find(&mut self.slots, id)?.mind = Some(tree.runner(self.random.next_u64()));
        Ok(())
    }

    /// Halts the running leaves of an agent's tree, if it has one, and returns that to its start.
    pub fn reset_tree(&mut self, id: AgentId) -> Result<(), AgentError> {
        find(&mut self.slots, id).map(|resident| resident.reset_mind(&self.scene))
    }

    /// Takes an agent's tree away, if it has one, and halts its running leaves.
    pub fn remove_tree(&mut self, id: AgentId) -> Result<(), AgentError> {
        self.reset_tree(id)?;
        find(&mut self.slots, id).map(|resident| resident.mind = None)
    }

    /// An agent's run of its tree, to look into. An agent with no tree, or one that is gone, has none.
    pub fn runner(&self, id: AgentId) -> Option<&Runner<Agent, Scene<M>>> {
        self.resident(id)?.mind.as_ref()
    }

    /// The same, to set diagnostics and replanning, or to complete an action. The world ticks it.
    pub fn runner_mut(&mut self, id: AgentId) -> Option<&mut Runner<Agent, Scene<M>>> {
        find(&mut self.slots, id).ok()?.mind.as_mut()
    }

    /// Lets a level's triangles block sight, in place of whatever stops a straight walk on the map.
    pub fn set_scenery(&mut self, scenery: Scenery) {
        self.scene.scenery = Some(scenery);
    }

    /// Upright shapes that also block sight, such as smoke or a shut door. They do not block movement.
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

    /// Lets `seconds` pass.
    pub fn step(&mut self, seconds: impl Into<f64>) -> Result<(), AgentError> {
        let seconds = check_amount("elapsed time", seconds.into())?;
        self.survey();
        self.think(seconds);
        self.walk(seconds);
        self.publish();
        self.scene.time += seconds;
        Ok(())
    }

    fn survey(&mut self) {
        let Scene { map, figures, noises, .. } = &mut self.scene;
        for (slot, figure) in self.slots.iter_mut().zip(figures) {
            *figure = slot.as_mut().map(|Resident { agent, .. }| {
                agent.find_footing(map);
                let (id, position) = (agent.id, agent.walker.point());
                if let Some(range) = agent.senses.noise.take() {
                    noises.add(Noise { source: id.into(), position, range });
                }
                Figure { id, position, eye_height: agent.senses.eye_height }
            });
        }
        noises.sort();
    }

    fn think(&mut self, seconds: f64) {
        for Resident { agent, mind } in self.slots.iter_mut().flatten() {
            agent.sense(&self.scene);
            agent.replan = None;
            if let Some(mind) = mind {
                mind.tick(agent, &self.scene, seconds).expect("the time is valid");
            }
        }
        self.scene.noises.clear();
    }

    fn walk(&mut self, seconds: f64) {
        for Resident { agent, .. } in self.slots.iter_mut().flatten() {
            if let Some(Target::Agent(target)) = agent.standing_order().and_then(Order::target)
                && self.scene.position_of(target).is_none_or(|position| agent.move_target(position).is_err())
            {
                agent.end_order(EventKind::Failed(Failure::TargetGone));
            }
            agent.advance(&self.scene.map, &mut self.scratch, None, seconds);
        }
    }

    fn publish(&mut self) {
        self.events.clear();
        self.events.append(&mut self.farewells);
        self.events.extend(self.slots.iter().flatten().flat_map(|resident| resident.agent.events()));
    }

    /// What happened in the last step, and in the calls that came before it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// One agent.
    pub fn agent(&self, id: AgentId) -> Result<&Agent, AgentError> {
        self.resident(id).map(|resident| &resident.agent).ok_or(AgentError::NoSuchAgent(id))
    }

    /// One agent, to be changed. The world updates it: the host should not.
    pub fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent, AgentError> {
        find(&mut self.slots, id).map(|resident| &mut resident.agent)
    }

    /// Every agent, in the order of their ids' indices.
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.slots.iter().flatten().map(|resident| &resident.agent)
    }

    /// How many agents there are.
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacancies.len()
    }

    /// Whether there are no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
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
        for Resident { agent, .. } in self.slots.iter_mut().flatten() {
            // An agent whose size a new map does not serve finds no footing, and its orders fail as off the map.
            _ = map.prepare(agent.body(map));
            agent.look_again(map);
        }
        result
    }

    /// The seconds that the world has run.
    pub fn time(&self) -> f64 {
        self.scene.time
    }

    /// A hash of all that a step can change. Two runs that differ in it have gone apart.
    ///
    /// It is the same on every platform, but may change between releases.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        hasher.number(self.scene.time);
        hasher.integer(self.random.state());
        self.scene.obstacles.hash_into(&mut hasher);
        self.scene.noises.hash_into(&mut hasher);
        hasher.integer(self.vacancies.len() as u64);
        self.vacancies.iter().for_each(|&id| hasher.value(&id.into()));
        for Resident { agent, mind } in self.slots.iter().flatten() {
            hasher.value(&agent.id.into());
            agent.hash_into(&mut hasher);
            hasher.bytes(&[mind.is_some().into()]);
            mind.iter().for_each(|mind| mind.hash_into(&mut hasher));
        }
        hasher.finish()
    }

    fn resident(&self, id: AgentId) -> Option<&Resident<M>> {
        self.slots.get(id.index() as usize)?.as_ref().filter(|resident| resident.agent.id == id)
    }
}

fn find<M: Map>(slots: &mut [Option<Resident<M>>], id: AgentId) -> Result<&mut Resident<M>, AgentError> {
    let resident = slots.get_mut(id.index() as usize).and_then(Option::as_mut);
    resident.filter(|resident| resident.agent.id == id).ok_or(AgentError::NoSuchAgent(id))
}
