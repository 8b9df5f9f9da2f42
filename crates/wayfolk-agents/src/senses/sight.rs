//! Sight: a target within the range and the cone, with nothing between the two pairs of eyes.

use wayfolk_core::{AgentId, DVec3, Map, Occluder, Place, Target};
use wayfolk_sight::Cone;

use super::occlusion::{Occlusion, View};
use super::targets::{Targets, Watched};
use crate::agent::{Agent, Perception};
use crate::crowd::Neighborhood;
use crate::event::EventKind;
use crate::geometry::mix;

/// A look tests the line of sight to no more than this many of the nearest targets in the cone. If all those are
/// hidden, it tests the one that it last saw, and a few out of a sample of the rest. An army behind a wall would
/// otherwise take a ray for each pair.
const NEAREST: usize = 16;
const SAMPLE: usize = 64;
const SAMPLE_RAYS: usize = 4;

pub(super) fn agent_of(target: Target) -> Option<AgentId> {
    if let Target::Agent(id) = target { Some(id) } else { None }
}

impl Agent {
    pub(crate) fn look(
        &mut self,
        map: &impl Map,
        occlusion: &Occlusion,
        targets: &Targets,
        bodies: &Neighborhood,
        time: f64,
    ) {
        let watched = targets.of(self, bodies);
        let mut nearest: Option<(f64, Target, DVec3)> = None;
        watched.search(self.walker.point(), f64::INFINITY, |target, position, squared| {
            if nearest.is_none_or(|(least, ..)| squared < least) {
                nearest = Some((squared, target, position));
            }
            squared
        });
        let range = self.profile.sight_range;
        let in_range = nearest.filter(|&(squared, ..)| squared <= range * range * (1.0 + 1e-9));
        let seen = in_range
            .and_then(|(_, target, position)| self.find_in_sight(map, occlusion, &watched, (target, position), time));

        let memory = self.memory.or_default();
        let news = match (memory.sees_target, seen) {
            (false, Some((target, _))) => Some(EventKind::Seen(agent_of(target))),
            (true, None) => Some(EventKind::LostSight(memory.focus.and_then(agent_of))),
            _ => None,
        };
        memory.focus = seen.map(|(target, _)| target).or(nearest.map(|(_, target, _)| target));
        memory.sees_target = seen.is_some();
        if let Some((source, position)) = seen {
            memory.seen = Some(Perception { source, position, time });
            memory.sensed = memory.seen;
        }
        if let Some(news) = news {
            self.report(news);
        }
    }

    fn find_in_sight(
        &self,
        map: &impl Map,
        occlusion: &Occlusion,
        watched: &Watched<'_>,
        nearest: (Target, DVec3),
        time: f64,
    ) -> Option<(Target, DVec3)> {
        let feet = self.walker.point();
        let cone = self.cone_from(feet);
        let up = |place| map.normal(place).unwrap_or(DVec3::Y);
        let eye = feet + up(self.spot()) * self.profile.eye_height();
        // A point counts as someone of the agent's own height who stands there.
        let is_in_view = |&(target, position): &(Target, DVec3)| {
            let raised = watched.eye_height_of(target).unwrap_or(self.profile.eye_height());
            !self.view(map, occlusion, raised).blocks(eye, position + up(Place::new(position, 0)) * raised)
        };
        if cone.contains(nearest.1) && is_in_view(&nearest) {
            return Some(nearest);
        }

        // The nearest few in the cone, by an insertion sort.
        let mut few = [(f64::INFINITY, nearest); NEAREST];
        let range_squared = self.profile.sight_range * self.profile.sight_range * (1.0 + 1e-9);
        watched.search(feet, range_squared, |target, position, squared| {
            if squared < few[NEAREST - 1].0 && target != nearest.0 && cone.contains(position) {
                let rank = few.partition_point(|(other, _)| *other <= squared);
                few.copy_within(rank..NEAREST - 1, rank + 1);
                few[rank] = (squared, (target, position));
            }
            wayfolk_core::math::min(few[NEAREST - 1].0, range_squared)
        });
        let found =
            few.iter().take_while(|(squared, _)| squared.is_finite()).map(|&(_, candidate)| candidate).find(is_in_view);
        if found.is_some() || few[NEAREST - 1].0.is_infinite() {
            return found;
        }
        let last_seen = self.target().filter(|&target| self.sees_target() && watched.contains(target));
        let last_seen = last_seen.and_then(|target| Some((target, watched.position_of(target)?)));
        let sample = watched.sample(mix([time.to_bits(), self.id.index().into()]) as u32 as usize >> 1, SAMPLE);
        let others = last_seen.into_iter().chain(sample).filter(|&(_, position)| cone.contains(position));
        others.take(1 + SAMPLE_RAYS).find(is_in_view)
    }

    fn view<'a, M: Map>(&self, map: &'a M, occlusion: &'a Occlusion, raised: f64) -> View<'a, M> {
        View { map, occlusion, body: self.body(map), place: self.walker.place(), raised }
    }

    fn cone_from(&self, apex: DVec3) -> Cone {
        Cone::new(apex, self.walker.pose.facing).range(self.profile.sight_range).width(self.profile.field_of_view)
    }

    pub(crate) fn visibility_polygon(&self, map: &impl Map, occlusion: &Occlusion) -> Vec<DVec3> {
        let (feet, raised) = (self.walker.point(), self.profile.eye_height());
        let mut corners: Vec<DVec3> =
            self.cone_from(feet + DVec3::Y * raised).polygon(&self.view(map, occlusion, raised));
        corners.iter_mut().for_each(|corner| corner.y = feet.y);
        corners
    }
}
