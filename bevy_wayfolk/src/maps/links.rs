//! Off-mesh links as components.

use bevy::prelude::*;

use crate::Plane;

/// An off-mesh link: it joins this entity to another place on a navmesh, where walking does not.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct Link {
    /// How it is crossed.
    pub kind: LinkKind,
    /// Where it leads, in the entity's own space.
    pub to: Vec3,
    /// It also leads back.
    pub both_ways: bool,
}

/// How many agents may be on a [`Link`] at once. Without it that is 1 on a ladder, and otherwise any number.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
pub struct LinkCapacity(pub u32);

/// How a [`Link`] is crossed.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// In an arc.
    #[default]
    Jump,
    /// Out and down.
    Drop,
    /// Up and across.
    Ladder,
    /// At once.
    Teleporter,
}

impl Link {
    pub(crate) fn to_core(
        self,
        capacity: Option<&LinkCapacity>,
        transform: &GlobalTransform,
        plane: Plane,
    ) -> wayfolk::Link {
        let kind = match self.kind {
            LinkKind::Jump => wayfolk::LinkKind::Jump,
            LinkKind::Drop => wayfolk::LinkKind::Drop,
            LinkKind::Ladder => wayfolk::LinkKind::Ladder,
            LinkKind::Teleporter => wayfolk::LinkKind::Teleporter,
        };
        let [from, to] = [Vec3::ZERO, self.to].map(|end| plane.to_core(transform.transform_point(end)));
        let mut link = wayfolk::Link::new(kind, from, to);
        link.both_ways = self.both_ways;
        link.capacity = capacity.map(|capacity| capacity.0);
        link
    }
}
