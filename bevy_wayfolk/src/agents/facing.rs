//! What an agent faces, when that is not the way that it walks.

use bevy::prelude::*;

use super::registry::{Finder, Registry, Touched};
use crate::Simulation;

/// What an agent faces, whichever way it walks. Without it an agent faces the way that it goes, as a vehicle always does.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub enum Face {
    /// Any entity that has a `Transform`.
    Entity(#[entities] Entity),
    /// A position in the world.
    Point(Vec3),
    /// A direction in the world.
    Direction(Vec3),
    /// The way that it goes, and then this direction. It holds for each [`Order`](crate::Order) that is given from now.
    OnArrival(Vec3),
}

impl Face {
    /// The option that it adds to an order.
    pub(crate) fn for_order(self, finder: &Finder) -> Option<wayfolk::Face> {
        let Self::OnArrival(direction) = self else { return None };
        Some(wayfolk::Face::Heading(finder.plane.heading_along(direction).into()))
    }

    fn for_agent(self, finder: &Finder, registry: &Registry) -> Option<wayfolk::Face> {
        match self {
            Self::Entity(entity) => finder.target(registry, entity).map(wayfolk::Face::Target),
            Self::Point(point) => Some(finder.plane.to_core(point).into()),
            Self::Direction(direction) => Some(wayfolk::Face::Heading(finder.plane.heading_along(direction).into())),
            Self::OnArrival(_) => None,
        }
    }
}

pub fn push(
    faces: Query<(Entity, &Face)>,
    (touched, finder): (Res<Touched>, Finder),
    (mut registry, mut simulation): (ResMut<Registry>, ResMut<Simulation>),
) {
    let without = touched.now.iter().filter(|&&entity| !faces.contains(entity)).map(|&entity| (entity, None));
    for (entity, face) in faces.iter().map(|(entity, face)| (entity, Some(face))).chain(without) {
        let face = face.and_then(|face| face.for_agent(&finder, &registry));
        let Some(member) = registry.members.get_mut(&entity).filter(|member| member.face != face) else { continue };
        member.face = face;
        if let Err(error) = simulation.agent_mut(member.id).and_then(|agent| agent.face(face)) {
            warn_once!("the `Face` of {entity} is ignored: {error}");
        }
    }
}
