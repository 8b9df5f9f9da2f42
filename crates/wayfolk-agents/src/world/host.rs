//! The moves that the host makes: physics, root motion and knock-backs. They keep the agent's route and its floor.

use wayfolk_core::{AgentId, DVec3, Map, Place, Point};

use super::state::World;
use crate::error::{AgentError, check_point};
use crate::geometry::{SAME_PLACE, along_ground, place_at};
use crate::walker::Settled;

impl<M: Map> World<M> {
    /// Shoves an agent by `displacement` at once, along any wall in the way. Its order stands. On a link it does nothing.
    pub fn push(&mut self, id: AgentId, displacement: impl Point) -> Result<(), AgentError> {
        let displacement = check_point("displacement", displacement.coordinates())?;
        let (agent, map) = self.agent_on_map(id)?;
        check_point("position", agent.walker.point() + displacement)?;
        agent.find_footing(map);
        if let Some(place) = agent.place() {
            let end = map.slide(agent.traveler(map), place, displacement);
            agent.walker.stand_on(end);
            agent.walker.route.is_left = true;
            agent.walker.settled = Settled::No;
        }
        Ok(())
    }

    /// Tells where the host has moved an agent: one that is `moved_by_host`, or the player. Its route stands.
    ///
    /// The agent is held to the map while the position is close to it. If no walk leads there, it is put there as by
    /// [`set_position`](crate::Agent::set_position), and finds the map again.
    pub fn move_to(&mut self, id: AgentId, position: impl Point) -> Result<(), AgentError> {
        let position = check_point("position", position.coordinates())?;
        let (agent, map) = self.agent_on_map(id)?;
        if agent.link().is_some() {
            return agent.move_on_link(position);
        }
        agent.find_footing(map);
        let traveler = agent.traveler(map);
        let is_close = |place: &Place| {
            let (offset, up) = (place.point() - position, map.normal(*place).unwrap_or(DVec3::Y));
            along_ground(map, *place, offset) <= f64::from(traveler.body.radius) + SAME_PLACE
                && offset.dot(up).abs() <= f64::from(traveler.body.height)
        };
        let walked = match agent.walker.place() {
            Ok(place) => Some(map.slide(traveler, place, position - place.point())),
            Err(_) => place_at(map, traveler, position),
        };
        match walked.filter(is_close) {
            Some(place) => agent.walker.stand_on(place),
            // Still on its way back to the map.
            None if agent.walker.place().is_err() => agent.walker.hover_at(position),
            None => return agent.set_position(position),
        }
        agent.walker.route.is_left = true;
        if !agent.profile.moved_by_host {
            agent.walker.settled = Settled::No;
        }
        Ok(())
    }
}
