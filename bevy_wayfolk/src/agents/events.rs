//! The core's events, as Bevy's. They tell of a tree's orders too.

use bevy::prelude::*;
use wayfolk::{Blocker, EventKind, Failure};

use super::animations::{AnimatesLinks, Crossing, Opening};
use super::poses::Poses;
use super::registry::Registry;
use crate::maps::MapEdits;
use crate::maps::platforms::Platforms;
use crate::{AgentState, Order, Plane, Simulation};

/// An agent is at its goal, or has got away.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Arrived {
    /// The agent.
    pub entity: Entity,
    /// The goal cannot be stood on, so it is at the nearest place that can.
    pub fallback: bool,
}

/// An agent has given up its order.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Failed {
    /// The agent.
    pub entity: Entity,
    /// Why.
    pub reason: Failure,
}

/// A patrol has reached a waypoint, or a wander its point. The order stands.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reached {
    /// The agent.
    pub entity: Entity,
    /// The waypoint's index.
    pub waypoint: usize,
}

/// A crowd agent has made no headway for about 5 seconds. The order stands.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blocked {
    /// The agent.
    pub entity: Entity,
    /// The agent in its way, if that is the cause.
    pub by: Option<Entity>,
}

/// An agent has set out across a link.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnteredLink {
    /// The agent.
    pub entity: Entity,
    /// The [`Link`](crate::Link), unless it came with the map.
    pub link: Option<Entity>,
    /// For an agent that [`AnimatesLinks`]: where it goes, and what lands it.
    pub crossing: Option<Crossing>,
}

/// An agent has come off a link.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeftLink {
    /// The agent.
    pub entity: Entity,
    /// The [`Link`](crate::Link), unless it came with the map or is gone.
    pub link: Option<Entity>,
}

/// An agent has come to a closed door that [opens for it](crate::OpensFor).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OpeningDoor {
    /// The agent.
    pub entity: Entity,
    /// The [`Door`](crate::Door), unless it came with the map.
    pub door: Option<Entity>,
    /// For an agent that [`AnimatesDoors`](crate::AnimatesDoors): what lets it through.
    pub opening: Opening,
}

/// A door that agents had opened has closed again.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClosedDoor {
    /// The last agent to use it, which may be gone. Observe this event for the whole app.
    pub entity: Entity,
    /// The [`Door`](crate::Door), unless it came with the map or is gone.
    pub door: Option<Entity>,
}

/// An agent waits for a [`Platform`](crate::Platform) at a stop, or rides it and is bound for one.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waiting {
    /// The agent.
    pub entity: Entity,
    /// The platform, unless it came with a scenario.
    pub platform: Option<Entity>,
    /// The index of the stop.
    pub stop: usize,
}

/// An agent has heard a noise.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// The agent that hears.
    pub entity: Entity,
    /// The agent that made the noise, if one did.
    pub by: Option<Entity>,
    /// Where it was made.
    pub position: Vec3,
}

/// The map has changed under an agent, or under the place where a [`Restored`](crate::Restored) one was saved. It has
/// been moved, or is walking out of ground that is now forbidden.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Displaced {
    /// The agent.
    pub entity: Entity,
    /// Where its feet were.
    pub from: Vec3,
    /// Where they are now.
    pub to: Vec3,
}

pub fn report(
    (orders, states): (Query<&Order>, Query<(&AgentState, Has<AnimatesLinks>)>),
    (simulation, edits, poses, plane): (Res<Simulation>, Res<MapEdits>, Res<Poses>, Res<Plane>),
    platforms: Res<Platforms>,
    mut registry: ResMut<Registry>,
    mut commands: Commands,
) {
    // All ended orders are removed first, so that an observer can give any agent a new one.
    for event in simulation.events().iter().filter(|event| event.kind.ends_order()) {
        let Some(entity) = registry.entity_of(event.agent) else { continue };
        let member = registry.members.get_mut(&entity).filter(|member| member.id == event.agent);
        let ended = member.and_then(|member| member.order.take_if(|(_, id)| *id == event.order));
        if ended.is_some_and(|(order, _)| orders.get(entity) == Ok(&order)) {
            commands.entity(entity).try_remove::<Order>();
        }
    }
    for event in simulation.events() {
        // The game must hear of a door that closes, whatever has become of its last user.
        if let EventKind::ClosedDoor(door) = event.kind {
            let entity = registry.entity_of(event.agent).unwrap_or(Entity::PLACEHOLDER);
            commands.trigger(ClosedDoor { entity, door: edits.entity_of_door(door) });
        }
        let (Some(entity), Ok(agent)) = (registry.entity_of(event.agent), simulation.agent(event.agent)) else {
            continue;
        };
        let Ok((state, animates_links)) = states.get(entity) else { continue };
        match event.kind {
            EventKind::Arrived { fallback } => commands.trigger(Arrived { entity, fallback }),
            EventKind::Failed(reason) => commands.trigger(Failed { entity, reason }),
            EventKind::Reached(index) => commands.trigger(Reached { entity, waypoint: index as usize }),
            EventKind::Blocked(Blocker::Agent(by)) => commands.trigger(Blocked { entity, by: registry.entity_of(by) }),
            EventKind::Blocked(_) => commands.trigger(Blocked { entity, by: None }),
            EventKind::EnteredLink(link) => {
                let crossing = agent.link().filter(|_| animates_links).map(|(link, ends)| {
                    let [from, to] = ends.map(|end| plane.from_core(end));
                    Crossing { from, to, agent: event.agent, link }
                });
                commands.trigger(EnteredLink { entity, link: edits.entity_of_link(link), crossing });
            }
            EventKind::LeftLink(link) => commands.trigger(LeftLink { entity, link: edits.entity_of_link(link) }),
            EventKind::OpeningDoor(door) => {
                commands.trigger(OpeningDoor { entity, door: edits.entity_of_door(door), opening: Opening(door) })
            }
            EventKind::Waiting { platform, stop } => {
                commands.trigger(Waiting { entity, platform: platforms.entity_of(platform), stop: stop as usize })
            }
            EventKind::Heard(by) => {
                let position = agent.last_heard().map_or(state.position(), |noise| plane.from_core(noise.position));
                commands.trigger(Heard { entity, by: by.and_then(|by| registry.entity_of(by)), position });
            }
            EventKind::Displaced => {
                let to = state.position();
                commands.trigger(Displaced {
                    entity,
                    from: poses.displaced_from.get(&entity).copied().unwrap_or(to),
                    to,
                });
            }
            _ => {}
        }
    }
}
