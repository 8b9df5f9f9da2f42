//! One flier's step: along its route, within its limits of acceleration and turning, and clear of others.

use std::f64::consts::{PI, TAU};

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{Body, DVec2, DVec3, Map, Point, Traveler};

use super::avoidance::Near;
use crate::crowd::{Hindrance, STALL};
use crate::geometry::{SAME_PLACE, TINY_MOVE, facing, is_due, level, phase_of};
use crate::guidance::Course;
use crate::profile::Profile;
use crate::walker::{Settled, Walker};

/// The share of its acceleration that it plans to brake with.
const BRAKING: f64 = 0.85;
/// It looks for the corner after next from this many seconds away.
const LOOKAHEAD: f64 = 0.3;
/// It slows for no more corners than so many ahead.
const CORNERS: usize = 12;
/// The seconds between two checks that it can still see its next corner, and the share of its radius that it looks with.
const RECHECK: (f64, f32) = (0.5, 0.6);
/// A follower heads for this share of its distance, and closes this share of a small gap each second.
const INSIDE: f64 = 0.9;
const GAIN: f64 = 3.0;
/// Behind another follower it is content to be this many radii farther off.
const IN_LINE: f64 = 5.0;
/// After so many seconds of stalling it settles beside others with its goal, and tries a way of its own round others.
const PATIENCE: [f32; 2] = [0.3, 1.0];
/// The share of its speed at which it flies while it faces away from its course.
const WHILE_TURNING: f64 = 0.2;
/// A plane is held up if it makes less than this share of its move.
const HELD: f64 = 0.8;
/// The sine of a plane's steepest climb.
const STEEPEST: f64 = 0.6;
/// The shares of its turning circle within which a plane flies on: for a corner ahead, and for one behind.
const MARGINS: [f64; 2] = [0.85, 1.2];

/// What the end of its route is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leg {
    Goal,
    /// It need only come near.
    Waypoint,
    /// It keeps this far from it.
    Target(f64),
}

pub(crate) struct Pilot<'a, M> {
    pub walker: &'a mut Walker,
    pub course: &'a mut Course,
    pub profile: &'a Profile,
    pub map: &'a M,
    pub traveler: Traveler<'a>,
    pub near: &'a Near,
    /// How far it is below its band, as measured from a platform.
    pub too_low: f64,
    pub leg: Leg,
    /// What it has been told to face.
    pub told: Option<DVec2>,
    pub slot: u32,
    pub time: f64,
    pub seconds: f64,
}

impl<M: Map> Pilot<'_, M> {
    fn radius(&self) -> f64 {
        self.traveler.body.radius.into()
    }

    fn acceleration(&self) -> f64 {
        self.profile.acceleration.unwrap_or(4.0 * self.walker.speed)
    }

    #[inline]
    pub fn step(&mut self) {
        let before = level(self.walker.pose.velocity).with_y(self.walker.occasional.or_default().rise.into());
        self.pass_corners();
        let mut wish = self.wish();
        wish.y = if self.too_low > 0.0 { max(wish.y, GAIN * self.too_low) } else { wish.y };
        let own_way =
            || facing(f64::from(phase_of(self.slot)) / 4_294_967_296.0 * TAU).coordinates().with_y(0.5).normalize();
        let mut wanted = wish + self.near.swerve(wish, own_way);
        if self.course.stalled_for > PATIENCE[1] && self.near.nearest().is_some() {
            wanted += own_way().cross(wish);
        }
        let wanted = self.turn(wanted.clamp_length_max(self.walker.speed), wish);
        let wanted = self.near.give_way(wanted, self.walker.speed).clamp_length_max(self.walker.speed);
        let mut velocity = before.move_towards(wanted, self.acceleration() * self.seconds);
        // Its last step ends on its goal, whatever little speed it has left.
        let last = self.walker.route.end().filter(|_| self.leg == Leg::Goal && self.walker.route.corners_left() == 1);
        if let Some(rest) = last.map(|end| (end.point() - self.walker.point()) / self.seconds)
            && rest.length() <= self.acceleration() * self.seconds
            && rest.distance(before) <= 2.0 * self.acceleration() * self.seconds
        {
            velocity = rest;
        }
        if self.profile.is_vehicle() {
            velocity = (self.walker.pose.facing * xz(velocity).length()).coordinates().with_y(velocity.y);
        }

        let intended = velocity;
        let (here, step) = (self.walker.pose.place, self.near.limit(velocity * self.seconds));
        let slid = (step.length_squared() > TINY_MOVE * TINY_MOVE).then(|| self.map.slide(self.traveler, here, step));
        let end = slid.filter(|end| self.near.allows(end.point() - here.point())).unwrap_or(here);
        let (pose, velocity) = (&mut self.walker.pose, (end.point() - here.point()) / self.seconds);
        pose.place = end;
        pose.moved = end != here;
        pose.velocity = xz(velocity).as_vec2();
        pose.climb = if pose.moved { velocity.normalize_or_zero().y as f32 } else { 0.0 };
        self.walker.occasional.or_default().rise = velocity.y as f32;

        // A plane may be flying away from its goal, so what counts for it is whether it gets ahead.
        let is_stalled = match self.profile.is_vehicle() {
            true => wish != DVec3::ZERO && xz(velocity).length() < HELD * xz(intended).length(),
            false => velocity.dot(wish) < f64::from(STALL) * wish.length_squared(),
        };
        self.course.stalled_for = if is_stalled { self.course.stalled_for + self.seconds as f32 } else { 0.0 };
        if is_stalled {
            self.course.hindrance = self.near.nearest().map_or(Hindrance::Wall, Hindrance::Body);
        }
        self.check_arrival();
    }

    #[inline]
    fn pass_corners(&mut self) {
        let (here, radius, speed) = (self.walker.pose.place, self.radius(), self.walker.speed);
        let route = &mut self.walker.route;
        while let Some((corner, next)) = route.ahead(0).zip(route.ahead(1)) {
            let (offset, onward) = (corner.point() - here.point(), next.point() - corner.point());
            let is_within = |distance: f64| offset.length_squared() <= distance * distance;
            let is_passed = is_within(speed * self.seconds)
                || (offset.dot(onward) < 0.0 && is_within(radius / 2.0))
                || ((offset.dot(onward) < 0.0 || is_within(LOOKAHEAD * speed + radius + self.profile.turn_radius))
                    && self.map.is_clear(self.traveler, here, next.point()));
            if !is_passed {
                break;
            }
            route.pass_corner(self.map);
        }
        if let Some(corner) = route.ahead(0).filter(|_| is_due(RECHECK.0, self.slot, self.time, self.seconds)) {
            let slim = Body::flying(RECHECK.1 * self.traveler.body.radius);
            route.is_astray |= !self.map.is_clear(slim.into(), here, corner.point());
        }
    }

    /// The velocity that it would take if it were alone.
    #[inline]
    fn wish(&self) -> DVec3 {
        let (route, here, speed) = (&self.walker.route, self.walker.point(), self.walker.speed);
        let Some(next) = route.ahead(0).filter(|_| !route.is_done) else { return DVec3::ZERO };
        let (way, mut flown) = (next.point() - here).normalize_and_length();
        let braking = 2.0 * BRAKING * self.acceleration();
        let short = if let Leg::Target(distance) = self.leg {
            INSIDE * distance + if self.near.is_in_line() { IN_LINE * self.radius() } else { 0.0 }
        } else {
            0.0
        };

        // It must be able to brake for each turn that is near, so as to stray by no more than its radius.
        let (mut squared, mut from, mut left) = (speed * speed, next.point(), route.corners_left() - 1);
        for corner in route.rest().skip(1).take(CORNERS) {
            if (flown - short) * braking > speed * speed + braking * speed / GAIN {
                break;
            }
            let (onward, length) = (corner.point() - from).normalize_and_length();
            let bend = max(1.0 - onward.dot(way), 1e-9);
            squared = min(squared, braking * (flown + self.radius() / (2.0 * bend)));
            (from, flown, left) = (corner.point(), flown + length, left - 1);
        }
        let (pace, rest) = (squared.sqrt(), max(flown - short, 0.0));
        // The speed from which it can stop in whole steps.
        let half_step = braking * self.seconds / 4.0;
        let stopping = (braking * rest + half_step * half_step).sqrt() - half_step;
        match self.leg {
            _ if left > 0 => way * pace,
            Leg::Waypoint => way * pace,
            Leg::Goal => way * min(min(pace, stopping), rest / self.seconds),
            Leg::Target(_) => {
                let chase = self.walker.chase();
                let drift = if chase.is_direct && rest > 0.0 { level(chase.velocity) } else { DVec3::ZERO };
                (drift + way * min(min(pace, stopping), GAIN * rest)).clamp_length_max(speed)
            }
        }
    }

    /// Turns it, and gives as much of a velocity as the way that it faces allows.
    #[inline]
    fn turn(&mut self, wanted: DVec3, wish: DVec3) -> DVec3 {
        let (pose, rate) = (&mut self.walker.pose, self.profile.turn_rate.unwrap_or(3.0 * PI));
        let course = xz(wanted + wish).try_normalize().filter(|_| xz(wish).length() > 0.05 * self.walker.speed);
        pose.turn_rate = if self.told.or(course).is_some() { pose.turn_rate } else { 0.0 };
        if !self.profile.is_vehicle() {
            if let Some(direction) =
                self.told.or(course).filter(|&direction| direction != pose.facing || pose.turn_rate != 0.0)
            {
                pose.ease_toward(direction, rate, self.seconds);
            }
            let alignment = course.filter(|_| self.told.is_none()).map_or(1.0, |course| course.dot(pose.facing));
            return (wanted * clamp(0.7 + alignment, WHILE_TURNING, 1.0)).with_y(wanted.y);
        }
        // A corner inside its turning circle can be reached only by first flying on. It leaves a margin while that is
        // behind it, so that the turn cannot fall short.
        let (turn_radius, is_held) = (self.profile.turn_radius, self.course.stalled_for > 0.0);
        let is_inside = self.walker.route.ahead(0).map(|next| xz(next.point() - pose.point())).is_some_and(|offset| {
            let margin = if offset.dot(pose.facing) < 0.0 { MARGINS[1] } else { MARGINS[0] };
            offset.length_squared() < 2.0 * margin * turn_radius * pose.facing.perp_dot(offset).abs()
        });
        // One that is up against something turns where it is.
        let pace = if is_held { self.walker.speed } else { f64::from(pose.velocity.length() * f32::from(!is_inside)) };
        let course = course.or(xz(wish).try_normalize()).or(is_held.then_some(pose.facing.perp()));
        course.into_iter().for_each(|course| pose.turn_toward(course, min(rate, pace / turn_radius), self.seconds));
        let rise = clamp(wanted.y, -STEEPEST * wanted.length(), STEEPEST * wanted.length());
        (pose.facing * max(wanted.length_squared() - rise * rise, 0.0).sqrt()).coordinates().with_y(rise)
    }

    #[inline]
    fn check_arrival(&mut self) {
        let Some(end) = self.walker.route.end().filter(|_| !matches!(self.leg, Leg::Target(_))) else { return };
        let (distance, radius, stalled_for) =
            (end.point().distance(self.walker.point()), self.radius(), self.course.stalled_for);
        let tolerance = match self.leg {
            _ if stalled_for > 2.0 * PATIENCE[1] && self.near.nearest().is_some() => 4.0 * radius,
            Leg::Waypoint => max(2.0 * radius, self.walker.speed * self.seconds),
            _ if self.profile.is_vehicle() => max(self.profile.arrive_radius, radius),
            _ if stalled_for > 0.0 || self.near.nearest().is_some() => self.profile.arrive_radius,
            _ => SAME_PLACE,
        };
        if distance <= tolerance && self.walker.route.corners_left() == 1 {
            self.walker.route.is_done = true;
        } else if stalled_for > PATIENCE[0] && self.near.touches_fellow() {
            self.walker.route.is_done = true;
            self.walker.settled = Settled::AroundGoal;
        }
    }
}
