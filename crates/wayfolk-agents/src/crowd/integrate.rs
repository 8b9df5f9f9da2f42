//! One body's step: from the velocity that it has steered for to a new place and facing.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec3, Map, Place, Vec2};

use super::body::{CONTACTS, Hindrance};
use super::disc::Kind;
use super::half_plane::{HalfPlane, nearest_allowed};
use super::neighbors::Neighbor;
use super::orca;
use super::walls::Walls;
use super::workspace::Mover;
use crate::geometry::{TINY_MOVE, level};

/// A body that seems to move faster than this many times its speed, or its radius a second, was teleported.
const TELEPORT: f32 = 30.0;

impl<M: Map> Mover<'_, M> {
    /// Accelerates toward its target, within the rule against overlap, and leaves its contacts' half-planes in the
    /// workspace.
    #[inline]
    pub(super) fn integrate(&mut self) -> Vec2 {
        let change = self.state.target - self.disc.velocity;
        let most = self.state.acceleration * self.seconds;
        let is_within = self.state.is_abrupt || change.length_squared() <= most * most;
        let velocity =
            if is_within { self.state.target } else { self.disc.velocity + change * (most / change.length()) };
        self.find_contacts();
        if self.state.is_by_wall {
            return self.keep_margin(velocity);
        }
        let speed = self.disc.speed;
        let is_allowed = velocity.length_squared() <= speed * speed * 1.0001
            && self.work.planes.iter().all(|plane| plane.allows(velocity, speed));
        if is_allowed { velocity } else { nearest_allowed(velocity, speed, &mut self.work.planes) }
    }

    /// Fills the workspace with a half-plane for each body that it could touch in this step.
    #[inline]
    pub(super) fn find_contacts(&mut self) {
        let range = self.disc.radius + 2.0 * self.disc.speed * self.seconds;
        let per_second = self.seconds.recip();
        let (own, planes) = (&*self.disc, &mut self.work.planes);
        planes.clear();
        let Some(rows) = self.state.contacts.get(..usize::from(self.state.contact_count)) else {
            return self.others.within(own, range, |row, other| {
                planes.extend(orca::keep_apart(&Neighbor::new(own, other, row as u32), per_second));
                planes.len() < 4 * CONTACTS
            });
        };
        for &row in rows {
            let other = &self.others.discs[row as usize];
            let within = range + other.radius;
            if ((other.center() - own.center()).length_squared() as f32) < within * within && other.kind != Kind::Vacant
            {
                planes.extend(orca::keep_apart(&Neighbor::new(own, other, row), per_second));
            }
        }
    }

    fn keep_margin(&mut self, velocity: Vec2) -> Vec2 {
        let margin = self.wall_margin();
        self.find_walls(f64::from(self.disc.speed * self.seconds) + margin);
        let here = self.disc.center();
        let spot = self.state.spot.map(|spot| here + spot.as_dvec2());
        let walls = Walls { all: &self.work.walls, here, margin, spot };
        walls.nearest_allowed(velocity, self.disc.speed, self.seconds, &mut self.work.planes)
    }

    /// Moves by `velocity`, along any wall, unless the host does the moving.
    #[inline]
    pub(super) fn slide(&mut self, velocity: Vec2) {
        if self.state.is_moved_by_host || (velocity == Vec2::ZERO && self.state.climb == 0.0) {
            return self.finish_move(self.pose.place, velocity);
        }
        let (end, miss) = self.try_slide(velocity);
        if miss.length_squared() <= (TINY_MOVE * TINY_MOVE) as f32 {
            return self.finish_move(end, velocity);
        }
        self.slide_along_wall(velocity, end, miss);
    }

    /// Gives where a step ends, and how far it falls short.
    #[inline]
    fn try_slide(&self, velocity: Vec2) -> (Place, Vec2) {
        let mut step = level(velocity) * f64::from(self.seconds);
        if self.state.climb != 0.0 {
            let spare = max(self.disc.speed * self.disc.speed - velocity.length_squared(), 0.0).sqrt();
            step.y = f64::from(min(self.state.climb.abs(), spare).copysign(self.state.climb) * self.seconds);
        }
        let end = self.map.slide(self.traveler, self.pose.place, step);
        (end, xz(self.pose.point() + step - end.point()).as_vec2())
    }

    /// A wall has turned the step, maybe toward a neighbour. If so, the wall becomes one more half-plane.
    #[cold]
    fn slide_along_wall(&mut self, velocity: Vec2, end: Place, miss: Vec2) {
        if self.state.feedback.hindrance == Hindrance::None {
            self.state.feedback.hindrance = Hindrance::Wall;
        }
        let speed = self.disc.speed;
        let is_safe = |planes: &[HalfPlane], taken: Vec2| planes.iter().all(|plane| plane.allows(taken, 10.0 * speed));
        let taken = velocity - miss / self.seconds;
        if is_safe(&self.work.planes, taken) {
            return self.finish_move(end, taken);
        }
        let toward = miss.normalize();
        self.work.planes.insert(0, HalfPlane { toward, most: max(taken.dot(toward), 0.0) });
        let velocity = nearest_allowed(velocity, speed, &mut self.work.planes);
        let (end, miss) = self.try_slide(velocity);
        let taken = velocity - miss / self.seconds;
        if is_safe(&self.work.planes[1..], taken) {
            self.finish_move(end, taken);
        } else {
            self.finish_move(self.pose.place, Vec2::ZERO);
        }
    }

    #[inline]
    pub(super) fn finish_move(&mut self, end: Place, velocity: Vec2) {
        let step: DVec3 = end.point() - self.pose.point();
        self.pose.moved = step.length_squared() > TINY_MOVE * TINY_MOVE;
        self.pose.place = end;
        self.pose.velocity = velocity;
        self.disc.at = end.point();
        self.disc.velocity = velocity;
        self.state.shift = Vec2::ZERO;
        if let Some(post) = &mut self.state.post {
            post.offset -= xz(step).as_vec2();
        }
        if let Some(spot) = &mut self.state.spot {
            *spot -= xz(step).as_vec2();
        }
    }

    #[inline]
    pub(super) fn turn(&mut self) {
        let wanted = self.state.turns_to;
        if wanted == Vec2::ZERO || wanted == self.pose.facing.as_vec2() {
            self.pose.turn_rate = 0.0;
        } else {
            self.pose.ease_toward(wanted.as_dvec2(), self.state.turn_rate.into(), self.seconds.into());
        }
    }

    /// Shows where the owner has put a kinematic body, and tells whether it has moved.
    pub(super) fn follow_owner(&mut self) -> bool {
        let has_moved = self.disc.at != self.pose.point();
        let step = xz(self.pose.point() - self.disc.at).clamp_length_max(1e9).as_vec2();
        let velocity = (step + std::mem::take(&mut self.state.shift)) / self.seconds;
        let fastest = min(TELEPORT * max(self.disc.speed, self.disc.radius), 1e9);
        self.disc.at = self.pose.point();
        self.disc.velocity = if velocity.length_squared() <= fastest * fastest { velocity } else { Vec2::ZERO };
        self.disc.wish = self.disc.velocity;
        has_moved
    }
}
