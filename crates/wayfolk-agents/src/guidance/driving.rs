//! Path following for a vehicle. It steers for its aim while it can, and asks for a manoeuvre when it cannot.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{Map, Vec2};

use super::follower::{Aim, Follower};
use crate::search::Roadway;
use crate::walker::Need;

/// The share of its speed at which it manoeuvres forward, and in reverse.
const PACE: [f64; 2] = [0.7, 0.5];
/// After this many seconds of stalling it gives up a manoeuvre, or asks for one.
const STALLED: f32 = 0.7;
/// A turn by less than this, in radians, is not tested against the walls.
const SLIGHT: f64 = 0.15;
/// It counts an arc as driven within this share of its turn radius.
const DRIVEN: f64 = 0.002;

impl<M: Map> Follower<'_, M> {
    /// Turns the aim that a walker would have into one that the vehicle can drive.
    pub(super) fn drive(&mut self, aim: Aim) -> Aim {
        if self.course.stalled_for > STALLED && self.course.patience <= 0.0 && aim.velocity != Vec2::ZERO {
            self.walker.ask(Need::Manoeuvre);
        } else if let Some(manoeuvre) = self.follow_manoeuvre(aim) {
            return manoeuvre;
        } else if self.can_turn_to(aim) {
            return aim;
        } else if self.course.patience <= 0.0 {
            self.walker.ask(Need::Manoeuvre);
        }
        self.follow_manoeuvre(aim).unwrap_or(Aim { curvature: Some(0.0), velocity: Vec2::ZERO, ..aim })
    }

    pub(super) fn is_manoeuvring(&self) -> bool {
        self.walker.occasional.get().is_some_and(|occasional| !occasional.manoeuvre.is_empty())
    }

    /// Takes what it has just driven off its manoeuvre.
    pub(super) fn note_driven(&mut self) {
        let driven = self.disc.velocity.as_dvec2().dot(self.walker.pose.facing) * self.elapsed();
        let tolerance = DRIVEN * self.ground.profile.turn_radius;
        let Some(arcs) = self.walker.occasional.get_mut().map(|occasional| &mut occasional.manoeuvre) else { return };
        let mut carried = driven;
        while let Some(arc) = arcs.last_mut() {
            let gear = arc.length.signum();
            arc.length -= carried;
            if arc.length * gear > tolerance {
                break;
            }
            carried = -arc.length;
            arcs.pop();
        }
    }

    fn follow_manoeuvre(&self, aim: Aim) -> Option<Aim> {
        let arcs = &self.walker.occasional.get()?.manoeuvre;
        let arc = arcs.last()?;
        let gear = arc.length.signum();
        // It stops to change gear, and at the end of a manoeuvre that leads to its goal.
        let same_gear = || arcs.iter().rev().take_while(|arc| arc.length * gear >= 0.0);
        let run: f64 = same_gear().map(|arc| arc.length.abs()).sum();
        let stops = gear < 0.0 || same_gear().count() < arcs.len() || self.walker.route.corners_left() <= 1;
        let pace = PACE[usize::from(gear < 0.0)] * self.walker.speed;
        let pace = min(pace, if stops { self.pace_to_stop_in(run) } else { pace });
        let pace = min(
            pace,
            aim.stop_in
                .filter(|&stop_in| stop_in < aim.remaining)
                .map_or(pace, |stop_in| self.pace_to_stop_in(stop_in)),
        );
        // A step that spans two arcs takes a share of each one's curvature.
        let step = max(pace * self.seconds, f64::MIN_POSITIVE);
        let share = min(arc.length.abs() / step, 1.0);
        let curvature = share * arc.curvature + (1.0 - share) * same_gear().nth(1).unwrap_or(arc).curvature;
        let velocity = (self.walker.pose.facing * (gear * pace)).as_vec2();
        Some(Aim { velocity, curvature: Some(curvature as f32), offset: velocity, lane: 0.0, ..aim })
    }

    /// Whether one turn at full lock, clear of the walls, points it at its aim.
    fn can_turn_to(&self, aim: Aim) -> bool {
        let pose = &self.walker.pose;
        let turn_radius = self.ground.profile.turn_radius;
        let road = Roadway { map: self.ground.map, traveler: self.traveler(), turn_radius, circles: &[] };
        // On the way to a corner only the direction matters.
        let is_last_leg = self.walker.route.corners_left() <= 1;
        let offset = aim.offset.as_dvec2();
        let offset = if is_last_leg { offset } else { offset.normalize_or_zero() * (3.0 * turn_radius) };
        if offset.perp_dot(pose.facing).abs() <= self.arrival_tolerance() / 2.0 && offset.dot(pose.facing) >= 0.0 {
            return true;
        }
        let here = xz(pose.point());
        road.turn_toward(here, pose.facing, here + offset).is_some_and(|turn| {
            // It would sooner back up to a goal that is close behind it than loop round.
            let is_loop = is_last_leg && turn.length > 2.5 * offset.length();
            !is_loop && (turn.length < SLIGHT * turn_radius || road.drive((pose.place, pose.facing), turn).is_some())
        })
    }
}
