//! Adding, changing and removing agents.

use wayfolk_core::{AgentId, Map, Place, Target, Traveler};

use super::queue::{LONGEST_ROUND, LONGEST_TURN};
use super::state::World;
use crate::agent::{Agent, Duties};
use crate::crowd::Kind;
use crate::definition::AgentDef;
use crate::error::{AgentError, check_rule};
use crate::event::EventKind;
use crate::grounds::Grounds;
use crate::lazy::make_room;
use crate::order::{Order, OrderId};
use crate::pose::Pose;
use crate::scene::Scene;
use crate::senses::Appearance;

impl<M: Map> World<M> {
    /// Adds an agent, on the ground at or close to its position. The map is prepared for its size.
    pub fn spawn(&mut self, mut definition: AgentDef) -> Result<AgentId, AgentError> {
        definition.check()?;
        if self.len() >= self.max_agents as usize {
            return Err(AgentError::TooManyAgents(self.max_agents));
        }
        self.prepare_for(&definition)?;
        let (profile, position) = (&definition.profile, definition.position);
        let traveler = Traveler::new(profile.size.on(self.grounds()), &profile.filter).knowing(&definition.blackboard);
        let place = self.grounds().locate(traveler, position).ok_or(AgentError::OffMap(position))?;
        definition.seed.get_or_insert(self.random.next_u64());
        let profile = self.profiles.share(std::mem::take(&mut definition.profile).on(&self.scene.map));
        self.counts.add(&profile, 1);
        let (id, row) = self.scene.bodies.add(place.point(), |id| {
            let mut agent = Agent::with_profile(id, definition, profile);
            agent.walker.stand_on(place);
            agent
        });
        self.make_room();
        self.update_body(row, None);
        self.touch(id, row);
        Ok(id)
    }

    fn prepare_for(&mut self, definition: &AgentDef) -> Result<(), AgentError> {
        check_rule(self.grounds(), &definition.profile.filter)?;
        Ok(self.scene.map.prepare(definition.profile.size.on(&self.scene.map))?)
    }

    /// So that no step has to.
    pub(super) fn make_room(&mut self) {
        let slots = self.scene.bodies.slots();
        let room = self.scene.bodies.owners.capacity().max(slots);
        make_room(&mut self.scene.targets.appearances, room);
        make_room(&mut self.scratch.rows, room);
        self.scene.targets.appearances.resize(slots, Appearance::default());
        make_room(&mut self.events, (4 * room).min(256));
        make_room(&mut self.scratch.round, room.min(LONGEST_ROUND + LONGEST_TURN));
        make_room(&mut self.scratch.turns, room.min(LONGEST_ROUND));
        self.queue.fit(slots);
    }

    /// Gives an agent the size, speed, filter, avoidance, turning, senses and team of another definition. It keeps its
    /// id, place, heading, order, tree, blackboard, discovery and memory, and plans again.
    pub fn redefine(&mut self, id: AgentId, definition: &AgentDef) -> Result<(), AgentError> {
        definition.check()?;
        let row = self.row_of(id)?;
        self.prepare_for(definition)?;
        let profile = self.profiles.share(definition.profile.clone().on(&self.scene.map));
        self.counts.add(&profile, 1);
        let old = self.agent(id)?.profile.clone();
        self.counts.add(&old, -1);
        let agent = self.agent_mut(id)?;
        agent.redefine(profile, definition.speed);
        if agent.flies() != old.size.flies {
            // It takes off, or comes down on the nearest ground.
            agent.finish_link();
            agent.walker.put_at(agent.point());
            agent.walker.occasional.or_default().rise = 0.0;
        }
        self.heed_new_filter(row);
        Ok(())
    }

    /// For scenarios: the nearest point to `point` at which an agent could be, if it can get there from where it is.
    #[doc(hidden)]
    pub fn reachable_near(&mut self, id: AgentId, point: wayfolk_core::DVec3) -> Option<wayfolk_core::DVec3> {
        let (map, agent) = (&self.scene.map, self.scene.agent(id)?);
        let (traveler, scratch) = (agent.traveler(map), &mut self.threads.scratch[0].scratch);
        let (spot, mut route) = (map.nearest(traveler, point)?.point(), Vec::new());
        let is_reached =
            map.plan(scratch, traveler, agent.place()?, spot, &mut route) == wayfolk_core::Outcome::Complete;
        let is_by_gangway = route.iter().any(|place| place.link().and_then(crate::grounds::GangwayId::of).is_some());
        (is_reached && !is_by_gangway).then_some(spot)
    }

    /// Removes an agent. Its running leaves are halted, and its order is cancelled.
    pub fn despawn(&mut self, id: AgentId) -> Result<(), AgentError> {
        self.remove_tree(id)?;
        let mut agent = self.scene.bodies.remove(id).ok_or(AgentError::NoSuchAgent(id))?;
        self.counts.add(&agent.profile, -1);
        self.scene.release(&mut agent);
        agent.finish_link();
        agent.end_order(EventKind::Cancelled);
        self.last_events.extend(agent.unpublished_events());
        Ok(())
    }

    /// Gives an agent an order, in place of its standing one. If it is the very order that stands, nothing changes.
    pub fn order(&mut self, id: AgentId, order: Order) -> Result<OrderId, AgentError> {
        if let Some(Target::Agent(target)) = order.task.target() {
            self.agent(target)?;
        }
        self.agent_mut(id)?.order(order)
    }

    /// One agent, to be changed. The world updates it: the host should not.
    #[inline]
    pub fn agent_mut(&mut self, id: AgentId) -> Result<&mut Agent, AgentError> {
        self.agent_on_map(id).map(|(agent, _)| agent)
    }

    #[inline]
    pub(super) fn agent_on_map(&mut self, id: AgentId) -> Result<(&mut Agent, &Grounds<M>), AgentError> {
        let row = self.row_of(id)?;
        self.touch(id, row);
        let Scene { map, bodies, .. } = &mut self.scene;
        Ok((bodies.owners[row].as_mut().ok_or(AgentError::NoSuchAgent(id))?, map))
    }

    /// Makes the next step take in whatever is done to an agent until then.
    #[inline]
    pub(super) fn touch(&mut self, id: AgentId, row: usize) {
        self.scene.note_possible_move(id);
        self.scene.bodies.tags[row] |= Duties::TOUCHED.bits();
    }

    /// Takes in what has been done to the agents since they were last stepped. If that is nothing, it does nothing, so
    /// a snapshot need not say which were touched.
    pub(super) fn take_in_touches(&mut self) {
        self.for_each_with(Duties::TOUCHED, |world, row| world.take_in(row, None));
    }

    /// `shown_at` is where the others go on seeing it for this step, if that is not where it is.
    pub(super) fn take_in(&mut self, row: usize, shown_at: Option<Place>) {
        self.heed_new_filter(row);
        self.scene.bodies.tags[row] = 0;
        self.with_agent(row, |agent, map| agent.take_stock(map));
        self.update_body(row, shown_at);
    }

    pub(super) fn update_body(&mut self, row: usize, shown_at: Option<Place>) {
        let Scene { map, bodies, targets, .. } = &mut self.scene;
        let Some(agent) = &bodies.owners[row] else { return };
        let appearance = Appearance { eye_height: agent.profile.eye_height() as f32, team: agent.team() };
        targets.appearances[agent.id.index() as usize] = appearance;
        let build = agent.build(map);
        let pose = Pose { place: shown_at.unwrap_or(agent.walker.pose.place), ..agent.walker.pose };
        let must_wake = build.kind != Kind::Kinematic && bodies.shown.discs[row].is_asleep && agent.has_business();
        bodies.update(row, &build, &pose);
        if must_wake {
            bodies.wake(row);
        }
    }
}
