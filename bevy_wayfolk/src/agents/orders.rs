//! Orders as components.

use std::collections::BTreeSet;

use bevy::prelude::*;
use wayfolk::{Failure, Target};

use super::registry::{Finder, Member, Registry, Touched};
use crate::{AgentState, Face, Failed, Simulation};

/// What an agent is to do. Insert or change it to give an order, and remove it to cancel. The plugin removes it when it
/// ends, or when a tree gives another. Inserting the order that stands changes nothing. An unfit one, such as a patrol
/// with no waypoints, is logged and removed.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub enum Order {
    /// Walk there, or to the nearest place that can be stood on.
    GoTo(Vec3),
    /// Walk there as a squad, with all of its [`Team`](crate::Team) who have the same order and the same [`Face`].
    March {
        /// The middle of the formation.
        goal: Vec3,
        /// Its shape.
        formation: Formation,
        /// The gap between two bodies. The default is their radius.
        spacing: Option<f32>,
    },
    /// Visit the waypoints in turn.
    Patrol {
        /// At least one.
        waypoints: Vec<Vec3>,
        /// The seconds to stand at each.
        pause: f32,
        /// Whether to turn back at the last, and not go on to the first.
        back_and_forth: bool,
    },
    /// Walk to random points in a circle.
    Wander {
        /// The circle's centre.
        center: Vec3,
        /// Its radius.
        radius: f32,
        /// The seconds to stand at each point.
        pause: f32,
    },
    /// Keep near an entity.
    Follow {
        /// Any that has a `Transform`.
        #[entities]
        target: Entity,
        /// How near.
        distance: f32,
    },
    /// Run from an entity.
    Flee {
        /// Any that has a `Transform`.
        #[entities]
        threat: Entity,
        /// It stops when the threat would have to walk this far.
        distance: f32,
    },
}

/// The shape of a squad.
#[derive(Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Formation {
    /// All abreast.
    Line,
    /// In twos, or with fewer than six in single file.
    Column,
    /// A filled triangle, point first.
    Wedge,
    /// A square.
    Box,
    /// The shape that they stand in.
    AsIs,
}

impl Order {
    /// With the usual spacing.
    pub fn march(goal: Vec3, formation: Formation) -> Self {
        Self::March { goal, formation, spacing: None }
    }

    /// A loop with no pause.
    pub fn patrol(waypoints: impl IntoIterator<Item = Vec3>) -> Self {
        Self::Patrol { waypoints: waypoints.into_iter().collect(), pause: 0.0, back_and_forth: false }
    }

    fn target(&self) -> Option<Entity> {
        match *self {
            Self::Follow { target, .. } | Self::Flee { threat: target, .. } => Some(target),
            _ => None,
        }
    }

    /// It is none if its target is gone.
    fn to_core(&self, finder: &Finder, registry: &Registry) -> Option<wayfolk::Order> {
        let point = |point: &Vec3| finder.plane.to_core(*point);
        Some(match self {
            Self::GoTo(goal) => wayfolk::Order::go_to(point(goal)),
            Self::March { goal, formation, spacing } => {
                let march = wayfolk::Order::go_to(point(goal)).formation(wayfolk::Formation::ALL[*formation as usize]);
                spacing.iter().copied().fold(march, wayfolk::Order::spacing)
            }
            Self::Patrol { waypoints, pause, back_and_forth } => {
                let patrol = wayfolk::Order::patrol(waypoints.iter().map(point)).pause(*pause);
                if *back_and_forth { patrol.back_and_forth() } else { patrol }
            }
            Self::Wander { center, radius, pause } => wayfolk::Order::wander(point(center), *radius).pause(*pause),
            Self::Follow { target, distance } => {
                wayfolk::Order::follow(finder.target(registry, *target)?).distance(*distance)
            }
            Self::Flee { threat, distance } => {
                wayfolk::Order::flee(finder.target(registry, *threat)?).distance(*distance)
            }
        })
    }
}

pub fn give(
    (orders, faces): (Query<&Order>, Query<&Face>),
    (touched, finder): (Res<Touched>, Finder),
    (mut registry, mut simulation): (ResMut<Registry>, ResMut<Simulation>),
    mut commands: Commands,
) {
    for &entity in &touched.now {
        let wanted = orders.get(entity).ok();
        let is_given = |member: &Member| member.order.as_ref().map(|(order, _)| order) == wanted;
        if registry.members.get(&entity).is_none_or(is_given) {
            continue;
        }
        let order = wanted.and_then(|order| order.to_core(&finder, &registry));
        let order = match faces.get(entity).ok().and_then(|face| face.for_order(&finder)) {
            Some(face) => order.map(|order| order.face(face)),
            None => order,
        };
        let target = wanted.and_then(Order::target).and_then(|target| finder.target(&registry, target));
        let member = registry.members.get_mut(&entity).expect("it was found");
        member.target_point = if let Some(Target::Point(point)) = target { Some(point) } else { None };
        cancel(member, &mut simulation);
        let Some(wanted) = wanted else { continue };
        match order.map(|order| simulation.order(member.id, order)) {
            Some(Ok(id)) => member.order = Some((wanted.clone(), id)),
            Some(Err(error)) => {
                error!("{entity} cannot take the order {wanted:?}: {error}");
                commands.entity(entity).try_remove::<Order>();
            }
            None => lose_target(entity, &mut commands),
        }
    }
}

/// The core follows agents by itself, and is told where other targets are. `chasers` holds the entities whose
/// orders have a target, so that the others cost nothing.
pub fn track_points(
    orders: Query<(Entity, &Order, &AgentState)>,
    (touched, finder): (Res<Touched>, Finder),
    (mut registry, mut simulation): (ResMut<Registry>, ResMut<Simulation>),
    mut commands: Commands,
    mut chasers: Local<BTreeSet<Entity>>,
) {
    chasers.extend(&touched.now);
    chasers.retain(|&entity| orders.get(entity).is_ok_and(|(_, order, _)| order.target().is_some()));
    for (entity, order, state) in orders.iter_many(&*chasers) {
        let Some((target, id)) = order.target().zip(state.id()) else { continue };
        let point = match finder.target(&registry, target) {
            Some(Target::Point(point)) => Some(point),
            // It may have been a point when the order was given.
            Some(Target::Agent(target)) => simulation.agent(target).ok().map(|target| target.pose().0),
            None => None,
        };
        let Some(member) = registry.members.get_mut(&entity).filter(|member| member.order.is_some()) else { continue };
        match point {
            Some(point) if member.target_point.is_some_and(|old| old != point) => {
                member.target_point = Some(point);
                _ = simulation.agent_mut(id).and_then(|agent| agent.move_target(point));
            }
            Some(_) => {}
            None => {
                cancel(member, &mut simulation);
                lose_target(entity, &mut commands);
            }
        }
    }
}

fn cancel(member: &mut Member, simulation: &mut Simulation) {
    if let (Some((_, order)), Ok(agent)) = (member.order.take(), simulation.agent_mut(member.id)) {
        agent.cancel(order);
    }
}

fn lose_target(entity: Entity, commands: &mut Commands) {
    commands.entity(entity).try_remove::<Order>();
    commands.trigger(Failed { entity, reason: Failure::TargetGone });
}
