//! The walk along a route.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Place, Point};

use super::occasional::LinkTurn;
use super::state::{Settled, Walker};
use crate::event::EventKind;
use crate::geometry::{ROUNDING, TINY_MOVE};
use crate::profile::Avoidance;
use crate::search::Ground;
use crate::sidestep::{Sidestep, clear_ways};

/// The most probes that a sidestepper makes toward one corner in one update. It bounds the work of one that circles a
/// taken goal through a very long update.
const MAX_PROBES: usize = 4096;

/// Why a walk stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Walk {
    /// Time ran out, or the agent came near enough, or it waits at a door or a link.
    Paused,
    /// It is at the route's end. The route is dropped.
    Finished,
    /// The map would not let it on. The route is dropped.
    Stuck,
}

/// A ball that a walk stops at, unless a wall lies between there and its centre.
#[derive(Clone, Copy)]
pub(crate) struct Nearness {
    pub center: DVec3,
    pub radius: f64,
}

impl Nearness {
    pub fn holds(self, point: DVec3) -> bool {
        point.distance(self.center) <= self.radius + TINY_MOVE
    }

    /// The share of the way from `from` to `to` at which it enters the ball, if it does.
    fn entry(self, from: DVec3, to: DVec3) -> Option<f64> {
        if self.holds(from) {
            return Some(0.0);
        }
        let (along, toward) = (to - from, self.center - from);
        let (length_squared, projected) = (along.length_squared(), along.dot(toward));
        let outside = toward.length_squared() - self.radius * self.radius;
        let discriminant = projected * projected - length_squared * outside;
        (projected > 0.0 && discriminant >= 0.0)
            .then(|| (projected - discriminant.sqrt()) / length_squared)
            .filter(|&share| share < 1.0)
    }
}

impl Walker {
    /// Whether, after a `displacement`, no wall would be between it and the ground at `goal`.
    pub fn could_walk_to(&self, ground: &Ground<impl Map>, displacement: DVec3, goal: DVec3) -> bool {
        let Ground { map, traveler, .. } = *ground;
        let ends = self.place().ok().zip(map.locate(traveler, goal));
        ends.is_none_or(|(place, goal)| map.is_clear(traveler, map.slide(traveler, place, displacement), goal.point()))
    }

    /// Walks on, and takes the time that it used from `time`. For a crowd agent, that time has already been walked.
    #[inline]
    pub fn walk(
        &mut self,
        ground: &Ground<impl Map>,
        time: &mut f64,
        stop: Option<Nearness>,
        report: &mut dyn FnMut(EventKind),
    ) -> Walk {
        if !(ground.profile.is_in_crowd() || (ground.profile.size.flies && ground.is_in_world())) {
            return self.walk_exactly(ground, time, stop, report);
        }
        *time = 0.0;
        if self.route.is_done || self.route.corners_left() == 0 { self.finish_route() } else { Walk::Paused }
    }

    fn finish_route(&mut self) -> Walk {
        if !self.route.is_empty() && self.settled == Settled::No && self.excursion().is_none() {
            self.settled = Settled::AtGoal;
        }
        self.route.clear();
        Walk::Finished
    }

    fn walk_exactly(
        &mut self,
        ground: &Ground<impl Map>,
        time: &mut f64,
        stop: Option<Nearness>,
        report: &mut dyn FnMut(EventKind),
    ) -> Walk {
        while self.cross(ground.profile.host_crosses_links, time, report) {
            let Some(corner) = self.route.ahead(0) else { return self.finish_route() };
            if let Some(link) = corner.link() {
                let link = ground.map.features().links.and_then(|links| links.link(link));
                if ground.is_in_world() && link.is_some_and(|link| link.agents_at_once().is_some()) {
                    // The world lets it on when there is room.
                    if self.link_turn() == LinkTurn::None {
                        self.occasional.or_default().link_turn = LinkTurn::Waiting(0.0);
                    }
                    break;
                }
                self.enter_link(ground.map, corner).into_iter().for_each(&mut *report);
            } else if let Some(ended) = self.walk_toward(ground, corner, time, stop) {
                return ended;
            }
            self.route.pass_corner(ground.map);
        }
        Walk::Paused
    }

    /// Gives why it stopped, unless it has reached the corner.
    fn walk_toward(
        &mut self,
        ground: &Ground<impl Map>,
        corner: Place,
        time: &mut f64,
        stop: Option<Nearness>,
    ) -> Option<Walk> {
        // A sidestepper's stride ends where its probe did. It probes again for as long as it has time, so that its
        // speed does not depend on the frame rate.
        let sidesteps = matches!(ground.profile.avoidance, Avoidance::Sidestep(_));
        for _ in 0..MAX_PROBES {
            let before = *time;
            let ended = self.stride_toward(ground, corner, time, stop);
            let can_go_on = sidesteps && ended == Some(Walk::Paused) && ROUNDING < *time && *time < before;
            if !can_go_on {
                return ended;
            }
        }
        Some(Walk::Paused)
    }

    /// One straight move of [`walk_toward`](Self::walk_toward).
    fn stride_toward(
        &mut self,
        ground: &Ground<impl Map>,
        corner: Place,
        time: &mut f64,
        stop: Option<Nearness>,
    ) -> Option<Walk> {
        let here = self.point();
        let offset = corner.point() - here;
        let length = ground.map.distance(here, corner.point());
        let stop_at = stop.and_then(|ball| {
            ball.entry(here, corner.point()).filter(|&share| self.could_walk_to(ground, offset * share, ball.center))
        });
        let mut reach = self.speed * *time;
        if let Some(room) = self.room_before_door(ground, reach) {
            reach = min(reach, room);
        }
        if let Avoidance::Sidestep(settings) = ground.profile.avoidance
            && stop_at != Some(0.0)
        {
            let Some(clear) = self.sidestep(ground, settings, corner.point(), time) else { return Some(Walk::Paused) };
            reach = min(reach, clear);
        }
        let is_hidden = |place| self.route.is_left && !ground.map.is_clear(ground.traveler, place, corner.point());
        if stop_at.is_none() && length <= reach + ROUNDING && !self.place().is_ok_and(is_hidden) {
            self.stand_on(corner);
            self.route.is_left = false;
            self.record_move(offset, length, time);
            return None;
        }
        let step = min(reach, length * stop_at.unwrap_or(1.0));
        if step <= 0.0 {
            self.route.is_astray |= length == 0.0 && stop_at.is_none();
            return Some(Walk::Paused);
        }
        let displacement = offset * (step / length);
        self.pose.place = match self.place() {
            Ok(place) => ground.map.slide(ground.traveler, place, displacement),
            Err(point) => Place::new(point + displacement, 0),
        };
        let gained = length - ground.map.distance(self.point(), corner.point());
        self.record_move(offset, step, time);
        let is_stuck = step > TINY_MOVE && gained < step * if self.route.is_left { 0.5 } else { 0.1 };
        if is_stuck && !self.route.is_left {
            self.route.clear();
            return Some(Walk::Stuck);
        }
        self.route.is_astray |= is_stuck;
        Some(Walk::Paused)
    }

    /// Looks toward a corner. If the way is clear it gives how far that is so, and if not it spends `time` on one
    /// sidestep, no longer than the probe, or on standing.
    fn sidestep(
        &mut self,
        ground: &Ground<impl Map>,
        settings: Sidestep,
        corner: DVec3,
        time: &mut f64,
    ) -> Option<f64> {
        let Ground { map, traveler, circles, .. } = *ground;
        let here = self.point();
        let offset = xz(corner - here);
        // Out of a wall it walks straight.
        let Some(place) = self.place().ok().filter(|_| offset.length() > TINY_MOVE && *time > 0.0) else {
            return Some(f64::INFINITY);
        };
        let ahead = offset.normalize();
        let probe = min(offset.length(), settings.lookahead);
        let step = min(self.speed * *time, probe);
        let is_open = |&way: &DVec2| {
            let end = here + way.coordinates() * step;
            way == ahead || xz(map.cast(traveler, place, end) - end).length() <= TINY_MOVE
        };
        let way = clear_ways(xz(here), ahead, probe, circles, settings.radius.unwrap_or(ground.radius())).find(is_open);
        let held_for = &mut self.occasional.or_default().held_for;
        *held_for = if way.is_some() { 0.0 } else { *held_for + *time };
        match way {
            Some(way) if way == ahead => return Some(map.distance(here, corner) * (probe / offset.length())),
            Some(way) => {
                self.stand_on(map.slide(traveler, place, way.coordinates() * step));
                self.record_move(way.coordinates(), step, &mut 0.0);
                *time = if step < probe || step <= ROUNDING { 0.0 } else { max(*time - step / self.speed, 0.0) };
                self.route.is_left = true;
            }
            None => {
                if *held_for + ROUNDING >= settings.stuck_after {
                    *held_for = 0.0;
                    self.route.is_astray = true;
                }
                *time = 0.0;
            }
        }
        None
    }
}
