//! One body's choice of a velocity, from its intent and its neighbours.

use std::f64::consts::TAU;

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{Map, Vec2};

use super::body::{CONTACTS, Facing, Feedback, Hindrance, Intent, STALL};
use super::claim::{Claim, Standing};
use super::deference::defer;
use super::disc::{HORIZON, Kind, LONGEST_STEP, STEERING_INTERVAL};
use super::half_plane::{HalfPlane, nearest_allowed};
use super::neighbors::Neighbor;
use super::right_of_way::{Press, find_press, may_press};
use super::walls::Walls;
use super::workspace::Mover;
use super::{lanes, orca};
use crate::geometry::{TINY_MOVE, facing, level, phase_of, room_along};

/// How many seconds ahead a body steers clear of walls.
const WALL_HORIZON: f32 = 0.22;
/// Bodies that overlap by more than this share of their radii move apart.
const OVERLAP: f32 = 0.01;
/// It leaves out a neighbour that it could not meet at any velocity within this share of its speed of its wish.
const LEEWAY: f32 = 0.15;
/// One that stands idle steps aside this many times as briskly as one on its way.
const IDLE_ASIDE: f32 = 8.0;
/// After this many seconds of stalling it shows that it is held up, and after this many it stops leaning on its aim.
const HELD_UP: f32 = 0.5;
const YIELDS_AFTER: f32 = 2.0;
/// After this many seconds of being pressed to no effect, it is wedged.
const WEDGED: f32 = 0.6;
/// The share of its speed at which it walks while it faces away from its course.
const WHILE_TURNING: f32 = 0.2;

/// When a body must steer again.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Next {
    AtOnce,
    InTurn,
    /// Not until something disturbs it.
    WhenRoused,
}

impl<M: Map> Mover<'_, M> {
    #[inline]
    pub(super) fn steer(&mut self, intent: &Intent) -> Next {
        let elapsed = std::mem::take(&mut self.state.unsteered_for);
        self.find_neighbors();
        let apart = self.velocity_apart();
        let press = self.settle_priority(intent, apart, elapsed);
        let (preferred, is_turning) = self.preferred_velocity(intent, elapsed);
        let is_idle = intent.claim.is_none();
        if is_idle && press.is_none() && preferred == Vec2::ZERO && apart == Vec2::ZERO {
            return self.stand(intent);
        }

        let mut wish = preferred + apart;
        if let Some(press) = press.filter(|_| !self.work.planes[0].allows(wish, self.disc.speed)) {
            // In a jam, one that kept leaning toward its aim would hold an arch in place.
            let yields = is_idle || intent.stalled_for > YIELDS_AFTER;
            wish = press.aside * if is_idle { IDLE_ASIDE } else { 1.0 } + if yields { Vec2::ZERO } else { wish };
            self.check_room(&press, is_idle, elapsed);
        } else {
            self.state.pinned_for = 0.0;
        }
        let by_walker = press.filter(|press| !press.claim.is_driving());
        let leash = by_walker.and_then(|press| self.state.leash(self.disc, press.neighbor.radii));
        if let Some(leash) = leash {
            self.work.planes.insert(0, leash);
        }
        let (wish, velocity) = self.choose_velocity(intent, wish, press, leash);

        // One that goes back to its post presses nobody.
        self.disc.wish = if is_idle && press.is_none() && apart == Vec2::ZERO { Vec2::ZERO } else { wish };
        self.rouse_neighbors();
        self.state.target =
            if self.disc.kind == Kind::Vehicle { self.controls_for(intent, velocity) } else { velocity };
        if intent.facing == Facing::Forward {
            // While it is held up or pushed back, it goes on facing its course.
            let shortfall = 1.0 - velocity.dot(preferred) / max(preferred.length_squared(), f32::MIN_POSITIVE);
            self.state.turns_to = (velocity + preferred * (0.3 + max(2.0 * shortfall, 0.0))).normalize_or_zero();
        }
        let is_straining = leash.is_some_and(|leash| leash.most * STEERING_INTERVAL < self.disc.radius);
        let is_eager =
            intent.is_eager || is_straining || is_turning || apart != Vec2::ZERO || self.disc.kind == Kind::Vehicle;
        if is_eager { Next::AtOnce } else { Next::InTurn }
    }

    /// Finds its neighbours, and remembers those that it may touch before it steers again.
    #[inline]
    fn find_neighbors(&mut self) {
        let discs = &self.others.discs;
        let own_range = self.disc.speed * (STEERING_INTERVAL + 2.0 * LONGEST_STEP);
        let may_touch =
            |neighbor: &Neighbor| neighbor.gap < own_range + discs[neighbor.row as usize].speed * STEERING_INTERVAL;
        self.others.find(self.disc, &mut self.work.near, may_touch);
        let mut count = 0;
        let mut feedback = Feedback::default();
        for neighbor in self.work.near.iter().filter(|neighbor| may_touch(neighbor)) {
            self.state.contacts[count % CONTACTS] = neighbor.row;
            count += 1;
            let other = &discs[neighbor.row as usize];
            let is_close = neighbor.gap < self.disc.radius;
            feedback.is_by_fixed_body |= is_close & !other.gives_way();
            feedback.is_by_settled_fellow |= is_close & other.is_settled & (other.group == self.disc.group);
        }
        self.state.contact_count = count as u8;
        self.state.feedback = feedback;
    }

    /// A velocity out of the bodies that it overlaps. From one on the same spot, each has a direction of its own.
    #[inline]
    fn velocity_apart(&self) -> Vec2 {
        let overlapping = self.work.near.iter().take_while(|neighbor| neighbor.gap < 0.0);
        let pushes = overlapping.filter(|neighbor| neighbor.gap < -OVERLAP * neighbor.radii).map(|neighbor| {
            let own_way = || facing(f64::from(phase_of(self.disc.slot)) / 4_294_967_296.0 * TAU).as_vec2();
            let away = if neighbor.toward == Vec2::ZERO { own_way() } else { -neighbor.toward };
            away * ((OVERLAP * neighbor.radii - neighbor.gap) / 0.15)
        });
        if self.disc.gives_way() { pushes.sum() } else { Vec2::ZERO }
    }

    /// Sets its claim and its post, and leaves in the workspace the half-planes by which it makes way.
    #[inline]
    fn settle_priority(&mut self, intent: &Intent, apart: Vec2, elapsed: f32) -> Option<Press> {
        let standing = if apart == Vec2::ZERO { Standing::Idle } else { Standing::Crushed };
        self.disc.claim = intent.claim.unwrap_or_else(|| Claim::of_standing(standing, self.disc.slot));
        self.disc.is_stalled = intent.stalled_for > HELD_UP || self.state.pinned_for > YIELDS_AFTER;
        self.work.planes.clear();
        let discs = &self.others.discs;
        let press = self
            .disc
            .gives_way()
            .then(|| find_press(discs, &self.work.near, self.disc, intent.stalled_for > 0.0, &mut self.work.planes));
        let press = press.flatten();
        if let Some(press) = press {
            self.disc.claim = press.claim;
        }
        // Those that gather at one goal, or were put in a heap, make room for each other for good.
        let is_fellow = |press: Press| {
            press.claim.is_crushed() || (intent.is_settled && discs[press.neighbor.row as usize].group == intent.group)
        };
        if intent.claim.is_some() || intent.is_adrift || apart != Vec2::ZERO || press.is_some_and(is_fellow) {
            self.state.post = None;
        } else {
            self.state.keep_post(self.disc, press.is_some(), elapsed);
        }
        press
    }

    /// Its intent's velocity, bent to the lanes and slowed while it turns to face that way, and whether it is slowed.
    #[inline]
    fn preferred_velocity(&mut self, intent: &Intent, elapsed: f32) -> (Vec2, bool) {
        let heading = intent.aim.map_or(Vec2::ZERO, |_| intent.velocity.normalize_or_zero());
        self.disc.set_heading(heading);
        self.disc.set_lane(intent.lane);
        let Some(aim) = intent.aim else {
            self.disc.opposition = 0;
            self.disc.deference = 0;
            return (intent.velocity + self.state.velocity_to_post(self.disc), false);
        };
        self.state.feedback.lane =
            lanes::meet_traffic(&self.others.discs, &self.work.near, self.disc, heading, elapsed);
        defer(&self.others.discs, &self.work.near, self.disc, intent.claim.unwrap_or_default(), heading, elapsed);
        if self.disc.deference > 0 {
            return (Vec2::ZERO, false);
        }
        let preferred = lanes::keeping_right(self.disc, intent.velocity, heading, aim);
        let alignment = self.pose.facing.as_vec2().dot(heading);
        if intent.facing != Facing::Forward
            || self.disc.kind == Kind::Vehicle
            || alignment > 0.3
            || heading == Vec2::ZERO
        {
            return (preferred, false);
        }
        (preferred * clamp(0.7 + alignment, WHILE_TURNING, 1.0), true)
    }

    /// For an idle body that nothing asks to move.
    fn stand(&mut self, intent: &Intent) -> Next {
        self.disc.wish = Vec2::ZERO;
        self.state.target = Vec2::ZERO;
        self.state.pinned_for = 0.0;
        let is_turning = self.state.turns_to != Vec2::ZERO && self.state.turns_to != self.pose.facing.as_vec2();
        let is_still = self.disc.velocity == Vec2::ZERO && !self.pose.moved && self.pose.turn_rate == 0.0;
        if intent.is_eager {
            Next::AtOnce
        } else if intent.is_busy || is_turning || !is_still || self.state.post.is_some() {
            Next::InTurn
        } else {
            Next::WhenRoused
        }
    }

    /// Reports it as wedged if walls leave it no room to step aside, or if it has been pressed to no effect.
    fn check_room(&mut self, press: &Press, is_idle: bool, elapsed: f32) {
        let Press { neighbor, ahead, aside, .. } = *press;
        let presser = &self.others.discs[neighbor.row as usize];
        let is_slow = self.disc.velocity.length() < STALL * self.disc.speed;
        self.state.pinned_for = if is_slow { self.state.pinned_for + elapsed } else { 0.0 };
        let is_pinned = self.state.pinned_for > WEDGED;
        // Bodies that go the same way need not pass each other, and in the open a press seldom fails.
        let alignment = self.disc.heading().dot(ahead);
        let is_fellow = presser.group == self.disc.group && self.disc.is_settled;
        let must_pass = is_idle || (is_pinned && alignment < 0.5) || (alignment < 0.0 && neighbor.gap < neighbor.radii);
        if is_fellow || !must_pass {
            return;
        }
        let margin = self.wall_margin() as f32;
        let room = |way: Vec2| {
            let offset = level(way * (neighbor.radii + margin));
            max(room_along(self.map, self.traveler, self.pose.place, offset) as f32 - margin, 0.0)
        };
        let side = aside.normalize_or(ahead.perp());
        let on_own_side = room(side);
        let is_walled = on_own_side < 0.99 * neighbor.radii;
        let is_wedged = if is_idle {
            let off_line = -side.dot(neighbor.toward) * (neighbor.gap + neighbor.radii);
            is_walled && (on_own_side + off_line < 0.99 * neighbor.radii || (is_pinned && presser.is_stalled))
        } else {
            is_walled && (is_pinned || on_own_side + room(-side) < 0.99 * neighbor.radii)
        };
        self.state.feedback.wedged_by = is_wedged.then_some(presser.slot);
    }

    /// Gives its wish within the half-planes in the workspace, and the velocity nearest to that which avoids everyone.
    #[inline]
    fn choose_velocity(
        &mut self,
        intent: &Intent,
        wanted: Vec2,
        press: Option<Press>,
        leash: Option<HalfPlane>,
    ) -> (Vec2, Vec2) {
        let speed = self.disc.speed;
        let horizon_of = |most: f32| max(self.seconds, min(most, intent.stops_in.unwrap_or(most)));
        let [wall_horizon, horizon] = [WALL_HORIZON, HORIZON].map(|most| horizon_of(most * self.disc.foresight()));
        let margin = self.wall_margin();
        let range = f64::from(speed * WALL_HORIZON * self.disc.foresight()) + margin;
        let here = self.disc.center();
        let [aim, spot] = [intent.aim, intent.spot].map(|offset| offset.map(|offset| here + offset.as_dvec2()));

        // In the open, one slide at the end shows that walls do not matter. A margin needs them at once.
        self.work.walls.clear();
        let mut knows_walls = margin > 0.0;
        self.work.making_way.clone_from(&self.work.planes);
        if knows_walls {
            self.find_walls(range);
        }
        self.state.is_by_wall = margin > 0.0 && !self.work.walls.is_empty();
        self.state.spot = intent.spot.filter(|_| self.state.is_by_wall);
        loop {
            let walls = Walls { all: &self.work.walls, here, margin, spot };
            let planes = &mut self.work.planes;
            let wanted = if press.is_none() { walls.rounding_corners(wanted, aim) } else { wanted };
            let wish = walls.nearest_allowed(wanted, speed, wall_horizon, planes);
            let mut hindrance = press.map(|press| press.neighbor.row);

            planes.clear();
            let touching = self.work.near.iter().take_while(|neighbor| neighbor.gap < 2.0 * speed * self.seconds);
            planes.extend(touching.filter_map(|neighbor| orca::keep_apart(neighbor, self.seconds.recip())));
            planes.extend(leash);
            let leeway = wish.distance(self.disc.velocity) + LEEWAY * speed;
            let mut heeded = 0u32;
            for (position, neighbor) in self.work.near.iter().enumerate() {
                let other = &self.others.discs[neighbor.row as usize];
                // A vehicle leaves it to walkers to get out of its way.
                let is_left = (self.disc.kind == Kind::Vehicle) & other.gives_way();
                let is_heeded =
                    !(is_left | orca::is_remote(neighbor, self.disc.velocity - other.velocity, leeway, horizon));
                heeded |= u32::from(is_heeded & (neighbor.gap > -OVERLAP * neighbor.radii)) << position;
            }
            while let Some(neighbor) = self.work.near.get(heeded.trailing_zeros() as usize) {
                heeded &= heeded - 1;
                let other = &self.others.discs[neighbor.row as usize];
                let plane = orca::steer_clear(neighbor, self.disc, other, horizon.recip());
                hindrance = hindrance.or((!plane.allows(wish, speed)).then_some(neighbor.row));
                planes.push(plane);
            }
            let velocity = if walls.all.is_empty() {
                nearest_allowed(wish, speed, planes)
            } else {
                walls.nearest_allowed(wish, speed, wall_horizon, planes)
            };

            if knows_walls
                || (self.is_open(velocity * wall_horizon) && (press.is_none() || self.is_open(wish * wall_horizon)))
            {
                let feedback = &mut self.state.feedback;
                feedback.has_met_wall =
                    press.is_none() && wish.distance_squared(wanted) > 0.05 * wanted.length_squared();
                feedback.hindrance = match hindrance {
                    Some(row) => Hindrance::Body(self.others.discs[row as usize].slot),
                    None if feedback.has_met_wall => Hindrance::Wall,
                    None => Hindrance::None,
                };
                return (wish, velocity);
            }
            knows_walls = true;
            self.find_walls(range);
            self.work.planes.clone_from(&self.work.making_way);
        }
    }

    #[inline]
    fn is_open(&self, displacement: Vec2) -> bool {
        let end = self.pose.point() + level(displacement);
        xz(self.map.slide(self.traveler, self.pose.place, level(displacement)).point() - end).length_squared()
            <= TINY_MOVE * TINY_MOVE
    }

    #[inline]
    fn rouse_neighbors(&mut self) {
        for neighbor in &self.work.near {
            let other = &self.others.discs[neighbor.row as usize];
            if other.is_asleep && other.gives_way() {
                let is_disturbed = may_press(neighbor, self.disc.wish) || neighbor.gap < -OVERLAP * neighbor.radii;
                self.work.roused.extend(is_disturbed.then_some(neighbor.row));
            }
        }
    }
}
