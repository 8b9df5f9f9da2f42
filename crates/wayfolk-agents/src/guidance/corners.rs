//! How a crowd agent takes the corners of its route, though it is seldom on it.
//!
//! A shortest path touches a wall or dear ground on the inside of each corner. The agent draws a circle round its next
//! corner, as wide as its margin or its lane, and heads along the tangent to that, like a belt round a pulley. It has
//! passed the corner once the line to the next one clears the circle.

use wayfolk_core::math::{clamp, max, min, nearest_on_segment, xz};
use wayfolk_core::{DVec2, Map, Place};

use super::follower::{Aim, BRAKING, Follower};
use crate::crowd::Hindrance;
use crate::geometry::{TINY_MOVE, wall_margin};
use crate::route::Bend;

/// The margin that it keeps from a corner where there is room, in its radii, or for a vehicle, in its turn radius.
const MARGIN: f64 = 0.75;
const VEHICLE_MARGIN: f64 = 0.45;
/// The steepest that it moves outward to reach a wider circle.
const WIDENING: f64 = 0.6;
/// The share of its speed at which it narrows its lane, when nobody is on its inside.
const NARROWING: f32 = 0.25;
/// The share of its acceleration that it turns with, and how far it may swing wide, in radii.
const CORNERING: f64 = 0.6;
const OVERSHOOT: f64 = 1.25;
/// After this many seconds against a wall, it heads for the corner itself.
const HELD: f32 = 0.25;
/// How many corners ahead it brakes for.
const LOOKAHEAD: usize = 8;
/// The seconds between two tries at a corner that it might skip, and between two checks that its corner is in sight.
const SKIP_INTERVAL: f64 = 0.4;
const SIGHT_INTERVAL: f64 = 1.5;

/// The unit direction of the tangent to a circle, passing it so that its centre is on `side`.
#[inline]
fn tangent(to_center: DVec2, radius: f64, side: f64) -> DVec2 {
    let squared = max(to_center.length_squared(), f64::MIN_POSITIVE);
    let radius_squared = min(radius * radius, squared);
    (to_center * (squared - radius_squared).sqrt() - to_center.perp() * (side * radius_squared.sqrt())) / squared
}

/// The geometry of an agent's next corner.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    /// From the agent to the corner.
    offset: DVec2,
    side: f64,
    /// Of the circle that it goes round.
    radius: f64,
    /// The unit direction in which it heads.
    way: DVec2,
}

impl<M: Map> Follower<'_, M> {
    /// Passes the corners that are behind it, and gives how it takes the next.
    #[inline]
    pub(super) fn next_turn(&mut self) -> Option<Turn> {
        loop {
            let corner = self.walker.route.ahead(0)?;
            let offset = xz(corner.point() - self.walker.point());
            let straight = Turn { offset, side: 0.0, radius: 0.0, way: offset.normalize_or_zero() };
            let is_walked = |place: &Place| place.link().is_none();
            let Some(after) = self.walker.route.ahead(1).filter(|after| is_walked(after) && is_walked(&corner)) else {
                return Some(straight);
            };
            let before = self.walker.route.behind().map_or(self.walker.point(), Place::point);
            let inward = xz(corner.point() - before).normalize_or(straight.way);
            let onward = xz(after.point() - corner.point());
            let bend = self.bend(corner, inward, onward);

            // It widens its circle gradually, and never so far that the route's end lies inside.
            let side = f64::from(bend.side);
            let wanted = min(self.wanted_radius(&bend), WIDENING * self.walker.route.beyond());
            let reachable = max(side * inward.perp_dot(offset), 0.0) + WIDENING * max(inward.dot(offset), 0.0);
            let radius = min(wanted, if inward.dot(offset) > 0.0 { reachable } else { wanted });
            let turn = Turn { offset, side, radius, way: tangent(offset, radius, side) };
            if !self.has_passed(turn, after, inward, onward) {
                return Some(turn);
            }
            self.walker.route.pass_corner(self.ground.map);
        }
    }

    /// Works out the next corner when it is new, and looks for more room when its lane has outgrown what it knows.
    #[inline]
    fn bend(&mut self, corner: Place, inward: DVec2, onward: DVec2) -> Bend {
        let mut bend = self.walker.route.bend.unwrap_or_else(|| {
            let side = inward.perp_dot(onward).signum() as f32;
            if side * self.course.lane < 0.0 {
                self.course.lane = 0.0;
            }
            Bend { side, room: 0.0, probed: 0.0, speed_squared: min(self.corner_speed_squared(inward), 1e30) as f32 }
        });
        let needed = max(2.0 * self.margin(), 1.1 * f64::from(self.course.lane.abs())) as f32;
        if needed > bend.probed && bend.room >= bend.probed {
            bend.probed = if self.course.lane == 0.0 { needed } else { 2.0 * needed };
            let outward = -(inward + onward.normalize_or_zero()).perp() * f64::from(bend.side);
            bend.room = self.room_outside(corner, outward.normalize_or(inward), bend.probed.into()) as f32;
        }
        // If a wall holds it up, its circle may be on the wrong side of that.
        if self.course.stalled_for > HELD && self.state.feedback.hindrance == Hindrance::Wall {
            bend.room = 0.0;
        }
        self.walker.route.bend = Some(bend);
        bend
    }

    fn margin(&self) -> f64 {
        max(MARGIN * self.ground.radius(), VEHICLE_MARGIN * self.ground.profile.turn_radius)
    }

    #[inline]
    fn wanted_radius(&self, bend: &Bend) -> f64 {
        let room = f64::from(bend.room);
        max(min(self.margin(), room / 2.0), min(self.course.lane.abs().into(), 0.95 * room))
    }

    /// The distance from a corner to the nearest wall on its outside, up to `range`.
    fn room_outside(&mut self, corner: Place, outward: DVec2, range: f64) -> f64 {
        let (map, traveler) = (self.ground.map, self.traveler());
        let beside = corner.point() + wayfolk_core::Point::coordinates(outward) * (0.01 * self.ground.radius());
        let Some(place) = map.locate(traveler, beside) else { return 0.0 };
        let margin = wall_margin(map, traveler);
        self.walls.clear();
        map.walls_near(self.ground.scratch, traveler, place, range + margin, self.walls);
        let center = xz(corner.point());
        let offsets = self.walls.iter().map(|&[a, b]| nearest_on_segment(center, a, b) - center);
        // The walls that meet at the corner are on its inside, or touch it.
        let touching = 0.005 * self.ground.radius();
        let outside = offsets.filter(|offset| offset.dot(outward) > 0.1 * offset.length() + touching);
        let is_walled_in = self.walls.iter().any(|&[a, b]| {
            (b - a).perp().dot(outward) < -0.3 * a.distance(b)
                && nearest_on_segment(center, a, b).distance(center) <= 2.0 * touching
        });
        if is_walled_in { 0.0 } else { max(outside.map(|offset| offset.length() - margin).fold(range, min), 0.0) }
    }

    /// The square of the fastest that it may pass its next corner, and still take those after it.
    ///
    /// An arc of radius R that turns by θ moves R (1 − cos θ) sideways. That must be no more than the route itself has
    /// moved by then, plus what the agent may swing wide. Its acceleration then bounds its speed on the arc.
    fn corner_speed_squared(&self, mut inward: DVec2) -> f64 {
        let (speed, acceleration) = (self.walker.speed, self.acceleration());
        let slack =
            OVERSHOOT * self.ground.radius() + f64::from(self.course.lane.abs()) + self.ground.profile.turn_radius;
        let mut points = [DVec2::ZERO; LOOKAHEAD];
        let walked =
            self.walker.route.rest().enumerate().take_while(|(count, corner)| *count == 0 || corner.link().is_none());
        let count = points.iter_mut().zip(walked).map(|(point, (_, corner))| *point = xz(corner.point())).count();
        let mut ways = [DVec2::ZERO; LOOKAHEAD];
        for leg in 0..count - 1 {
            ways[leg] = (points[leg + 1] - points[leg]).normalize_or_zero();
        }
        let turn_rate = f64::from(self.state.turn_rate());
        let mut least = speed * speed;
        let mut braked = 0.0;
        for first in 0..count - 1 {
            for last in first..count - 1 {
                let radius = (inward.perp_dot(points[last] - points[first]).abs() + slack)
                    / max(1.0 - inward.dot(ways[last]), 1e-9);
                least = min(
                    least,
                    min(CORNERING * acceleration * radius, turn_rate * turn_rate * radius * radius) + braked,
                );
            }
            braked += 2.0 * BRAKING * acceleration * points[first].distance(points[first + 1]);
            inward = ways[first];
            if braked >= least {
                break;
            }
        }
        least
    }

    #[inline]
    fn has_passed(&self, turn: Turn, after: Place, inward: DVec2, onward: DVec2) -> bool {
        let Turn { offset, side, radius, way } = turn;
        let distance_squared = offset.length_squared();
        let near = 1.2 * radius + self.ground.radius() + self.stride();
        let is_near = distance_squared <= near * near;
        if !is_near && !self.looks_round(SKIP_INTERVAL) && !self.walker.route.is_new {
            return false;
        }
        // A next corner that turns the same way has a circle as wide.
        let last = self.walker.route.ahead(2).filter(|last| last.link().is_none());
        let turns_alike = last.is_some_and(|last| side * onward.perp_dot(xz(last.point() - after.point())) > 0.0);
        let next_way = tangent(offset + onward, if turns_alike { radius } else { 0.0 }, side);
        let clears_circle = side * way.perp_dot(next_way) <= 0.0 && way.dot(next_way) > 0.0;
        let is_beyond = offset.dot(inward) <= 0.0 && offset.dot(onward) <= 0.0;
        // With no room for a circle, an agent may come up to the corner and never get round it.
        let is_at_corner = distance_squared <= max(0.01 * self.ground.radius() * self.ground.radius(), TINY_MOVE);
        let sees_next = || {
            let end = self.walker.point() + wayfolk_core::Point::coordinates(next_way * (offset + onward).length());
            let hit = self.ground.map.cast(self.traveler(), self.walker.pose.place, end);
            xz(hit - end).length() <= radius + self.ground.radius()
        };
        is_at_corner || ((clears_circle || is_beyond) && (is_near || sees_next()))
    }

    /// Whether a wall has come between it and its next corner.
    #[inline]
    pub(super) fn has_strayed(&self, turn: Turn) -> bool {
        let is_held = self.state.feedback.has_met_wall && self.looks_round(SKIP_INTERVAL);
        if !is_held && !self.looks_round(SIGHT_INTERVAL) {
            return false;
        }
        let Some((before, corner)) = self.walker.route.behind().zip(self.walker.route.ahead(0)) else { return false };
        let here = xz(self.walker.point());
        let off_leg = nearest_on_segment(here, xz(before.point()), xz(corner.point())).distance(here);
        if corner.link().is_some() || (!is_held && off_leg <= turn.radius + 2.0 * self.ground.radius()) {
            return false;
        }
        // Close to the corner a wall does no harm, since the agent slides along it.
        let harmless = if is_held && self.course.stalled_for > HELD { 0.01 } else { 2.0 } * self.ground.radius();
        let hit = self.ground.map.cast(self.traveler(), self.walker.pose.place, corner.point());
        xz(hit - corner.point()).length() > harmless + TINY_MOVE
    }

    /// Its aim along its route, if it must stand after `stop_in`.
    #[inline]
    pub(super) fn aim_along_route(&mut self, turn: Turn, stop_in: f64) -> Aim {
        let narrowed = self.course.lane.abs() - NARROWING * self.disc.speed * self.elapsed() as f32;
        self.course.lane = max(max(self.state.feedback.lane, narrowed), 0.0) * turn.side as f32;

        let here = self.walker.point();
        let corner = self.walker.route.ahead(0).map_or(here, Place::point);
        let distance = self.ground.map.distance(here, corner);
        let mut pace = self.walker.speed;
        if let Some(bend) = self.walker.route.bend.filter(|_| turn.side != 0.0) {
            let run = max(distance - self.stride(), 0.0);
            let most_squared = f64::from(bend.speed_squared) + 2.0 * BRAKING * self.acceleration() * run;
            if most_squared < pace * pace {
                pace = max(most_squared.sqrt(), 0.1 * pace);
            }
        }
        let stop_in = (stop_in <= self.stopping_range()).then_some(stop_in);
        if let Some(stop_in) = stop_in {
            pace = min(pace, self.pace_to_stop_in(stop_in));
        }
        // With no ground to follow, distances are in three dimensions, and it rises and falls toward its corner.
        let level_distance = turn.offset.length();
        let is_free = distance > level_distance * (1.0 + 1e-9);
        let level_pace = if is_free { pace * level_distance / distance } else { pace };
        Aim {
            velocity: (turn.way * level_pace).as_vec2(),
            climb: if is_free { (pace * (corner.y - here.y) / distance) as f32 } else { 0.0 },
            offset: (turn.way * min(level_distance, 1e9)).as_vec2(),
            remaining: distance + self.walker.route.beyond(),
            stop_in,
            lane: (turn.side * clamp(turn.radius, 0.3 * self.ground.radius(), 1e9)) as f32,
            curvature: None,
        }
    }
}
