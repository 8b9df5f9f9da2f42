//! Whom an agent watches for, and when it sees them.

use std::collections::BTreeSet;

use bevy::prelude::*;
use wayfolk::{AgentId, EventKind, Target};

use super::registry::{Finder, Registry, Touched};
use crate::{AgentState, Simulation};

/// The entry of the blackboard that the core watches.
const TARGET: &str = "target";

/// Whom an agent watches for: any entities with a `Transform`. Its tree's leaves act on the nearest that it sees, or
/// else the nearest. One that is no agent counts as someone who stands at its origin.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default)]
pub struct Targets(#[entities] pub Vec<Entity>);

/// An agent has caught sight of one of its [`Targets`], or of a team that it [`Watches`](crate::Watches).
/// It attends to one at a time.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighted {
    /// The agent that sees.
    pub entity: Entity,
    /// Whom it sees.
    pub target: Entity,
}

/// An agent no longer sees the target that it saw, or has turned to a nearer one.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LostSight {
    /// The agent that saw.
    pub entity: Entity,
    /// Whom it saw.
    pub target: Entity,
}

/// Writes each agent's `Targets` to the core's blackboard.
pub fn push_targets(
    watchers: Query<(&Targets, &AgentState)>,
    (touched, finder): (Res<Touched>, Finder),
    (mut registry, mut simulation): (ResMut<Registry>, ResMut<Simulation>),
    mut values: Local<Vec<wayfolk::Value>>,
) {
    for &entity in &touched.now {
        let Some(member) = registry.members.get_mut(&entity) else { continue };
        if std::mem::replace(&mut member.has_targets, watchers.contains(entity)) && !member.has_targets {
            _ = simulation.agent_mut(member.id).map(|agent| agent.blackboard_mut().remove(TARGET));
        }
    }
    for (targets, state) in watchers {
        let Some(Ok(agent)) = state.id().map(|id| simulation.agent(id)) else { continue };
        values.clear();
        values
            .extend(targets.0.iter().filter_map(|&target| finder.target(&registry, target)).map(wayfolk::Value::from));
        let value = match (&values[..], agent.blackboard().get(TARGET)) {
            ([only], old) if only == old => continue,
            // A leaf takes `$target` for a point only if it is not a list.
            ([only], _) => only.clone(),
            (values, wayfolk::Value::List(old)) if **old == *values => continue,
            (values, _) => wayfolk::Value::List(values.into()),
        };
        let id = agent.id();
        _ = simulation.agent_mut(id).map(|agent| agent.blackboard_mut().set(TARGET, value));
    }
}

/// `seeing` holds the agents that see a target, so that the others cost nothing.
pub fn report(
    mut watchers: Query<(&mut AgentState, Option<&Targets>)>,
    (registry, simulation, finder): (Res<Registry>, Res<Simulation>, Finder),
    mut commands: Commands,
    mut seeing: Local<BTreeSet<AgentId>>,
) {
    let sightings = simulation.events().iter().filter(|event| matches!(event.kind, EventKind::Seen(_)));
    seeing.extend(sightings.map(|event| event.agent));
    seeing.retain(|&id| {
        let (Ok(agent), Some(entity)) = (simulation.agent(id), registry.entity_of(id)) else { return false };
        let Ok((mut state, targets)) = watchers.get_mut(entity) else { return false };
        let sighting = agent.last_seen().filter(|_| agent.sees_target());
        let seen = sighting.and_then(|sighting| match sighting.source {
            Target::Agent(id) => registry.entity_of(id),
            Target::Point(point) => {
                let distances =
                    targets?.0.iter().filter_map(|&target| Some((finder.point(target)?.distance(point), target)));
                distances.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, target)| target)
            }
        });
        if seen != state.seen {
            if let Some(target) = std::mem::replace(&mut state.seen, seen) {
                commands.trigger(LostSight { entity, target });
            }
            if let Some(target) = seen {
                commands.trigger(Sighted { entity, target });
            }
        }
        agent.sees_target()
    });
}
