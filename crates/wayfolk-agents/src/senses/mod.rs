//! Sight, and the memory of it.
//!
//! An agent watches for the blackboard's `target`: an agent, a point, or a list of them. It sees one that is in range,
//! in its cone, and at the end of a straight walk, so whatever bounds the floor also blocks sight.

use std::f64::consts::TAU;

use wayfolk_core::math::plan;
use wayfolk_core::{DVec3, Map, StableHasher, Value};

use crate::{Agent, Scene, Target};

const TARGET: &str = "target";

/// Where and when an agent last saw its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// Who or what it saw.
    pub target: Target,
    /// Where that was.
    pub position: DVec3,
    /// The world's time then, in seconds.
    pub time: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Senses {
    range: f64,
    /// The cosine of half the cone's width, or `None` if it sees all round.
    cone: Option<f64>,
    /// The target that leaves act on: the nearest one in sight, or else the nearest.
    pub focus: Option<Target>,
    pub sees_target: bool,
    pub last_sighting: Option<Sighting>,
}

impl Senses {
    pub fn new(range: f64, field_of_view: f64) -> Self {
        let cone = (field_of_view < TAU).then(|| libm::cos(field_of_view / 2.0));
        Self { range, cone, focus: None, sees_target: false, last_sighting: None }
    }

    pub fn hash_into(&self, hasher: &mut StableHasher) {
        hasher.point(DVec3::new(self.range, self.cone.unwrap_or(-2.0), self.sees_target.into()));
        for target in [self.focus, self.last_sighting.map(|sighting| sighting.target)] {
            hasher.value(&target.map_or(Value::Null, Value::from));
        }
        if let Some(sighting) = self.last_sighting {
            hasher.point(sighting.position);
            hasher.number(sighting.time);
        }
    }
}

impl Agent {
    pub(crate) fn sense(&mut self, scene: &Scene<impl Map>) {
        let candidates = match self.blackboard.get(TARGET) {
            Value::List(list) => list,
            one => std::slice::from_ref(one),
        };
        let others = candidates.iter().filter_map(Value::as_target).filter(|&target| target != self.id.into());
        let best = others
            .filter_map(|target| Some((target, scene.position_of(target)?)))
            .map(|(target, position)| (self.can_see(&scene.map, position), target, position))
            .min_by(|(a_seen, _, a), (b_seen, _, b)| {
                let distance = |position: &DVec3| position.distance_squared(self.walker.point());
                b_seen.cmp(a_seen).then(distance(a).total_cmp(&distance(b)))
            });
        self.senses.focus = best.map(|(_, target, _)| target);
        self.senses.sees_target = best.is_some_and(|(seen, ..)| seen);
        if let Some((true, target, position)) = best {
            self.senses.last_sighting = Some(Sighting { target, position, time: scene.time });
        }
    }

    fn can_see(&self, map: &impl Map, point: DVec3) -> bool {
        let toward = point - self.walker.point();
        toward.length() <= self.senses.range
            && self.senses.cone.is_none_or(|cone| plan(toward).dot(self.walker.facing) >= cone * plan(toward).length())
            && self.place().is_some_and(|place| map.is_clear(self.body(map), place, point))
    }
}
