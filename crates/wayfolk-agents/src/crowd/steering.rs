//! One step of one crowd agent: from its aim to a velocity.

use std::f64::consts::TAU;
use std::hint::select_unpredictable;

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{Circle, DVec2, Map, Vec2};

use super::bodies::{Bodies, MOST_TOUCHING, Neighbor};
use super::detour::MOST_CIRCLES;
use super::limits::Limit;
use super::right_of_way::{Claim, find_press};
use super::walls::Walls;
use super::{Aim, PATIENCE, STALL, orca};
use crate::walker::facing;
use crate::{Agent, Blocker};

/// How many seconds ahead an agent steers clear of walls.
const WALL_HORIZON: f64 = 0.2;
/// Bodies that overlap by more than this share of their radii move apart.
const OVERLAP: f64 = 0.01;
/// It leaves out a neighbour that it could not meet at any velocity within this share of its speed of its wish.
const LEEWAY: f64 = 0.15;
/// One that stands idle steps aside this many times as briskly as one on its way.
const IDLE_ASIDE: f64 = 3.0;

/// The memory that steering works in.
pub(crate) struct Workspace {
    near: Vec<Neighbor>,
    walls: Vec<[DVec2; 2]>,
    /// For a detour, or a sidestep.
    pub circles: Vec<Circle>,
    firm: Vec<Limit>,
    limits: Vec<Limit>,
}

impl Default for Workspace {
    fn default() -> Self {
        let (near, room) = (Vec::with_capacity(MOST_TOUCHING), 4 * MOST_TOUCHING);
        Self {
            near,
            circles: Vec::with_capacity(MOST_CIRCLES),
            walls: Vec::with_capacity(room),
            firm: Vec::with_capacity(room),
            limits: Vec::with_capacity(room),
        }
    }
}

impl Agent {
    pub(crate) fn move_in_crowd<M: Map>(
        &mut self,
        (map, scratch): (&M, &mut M::Scratch),
        (bodies, workspace): (&Bodies, &mut Workspace),
        aim: Option<Aim>,
        seconds: f64,
    ) {
        let (disc, speed) = (self.disc(map, seconds), self.walker.speed);
        let (radius, Workspace { near, walls, circles, firm, limits }) = (f64::from(disc.radius), workspace);
        bodies.find_neighbors(&disc, 2.0 * speed * seconds, near);
        let aim = aim.filter(|aim| !self.settles(bodies, near, aim, radius));
        self.keep_watch(aim, seconds, disc.radius);
        let aim = self.aim_round(map, (bodies, near, circles), &disc, aim);

        limits.clear();
        let press = find_press(bodies, near, disc.slot, speed, limits);
        let is_idle = aim.is_none() && self.steering.is_none();
        self.keep_post(bodies, near, is_idle, press.is_some(), seconds);
        let (apart, straight) = (self.way_apart(near, seconds), self.preferred_velocity(map, aim, seconds));
        let gait = &mut self.walker.gait;
        gait.meet_traffic(bodies, near, aim.map_or(DVec2::ZERO, |_| straight.normalize_or_zero()), seconds);
        let preferred =
            aim.map_or(straight, |aim| gait.keeping_right(straight, speed, xz(aim.point).distance(disc.at) / radius));
        (gait.is_crushed, gait.claim) = (apart != DVec2::ZERO, press.map_or_else(Claim::default, |press| press.claim));
        if is_idle
            && press.is_none()
            && !gait.retreat.is_under_way()
            && [preferred, apart, gait.velocity] == [DVec2::ZERO; 3]
        {
            gait.wish = Vec2::ZERO;
            return;
        }

        let margin = map.features().wall_margin.map_or(0.0, |walls| walls.wall_margin(self.body(map)));
        self.find_walls((map, scratch), speed * max(WALL_HORIZON, seconds) + margin, walls);
        let walls = Walls { all: walls, here: disc.at, margin, aim: aim.map(|aim| xz(aim.point)) };
        // What lies beyond its stop is not in its way.
        let until_stop = aim.and_then(|aim| aim.stop_in).map_or(f64::INFINITY, |way| way / preferred.length());
        let [wall_horizon, horizon] = [WALL_HORIZON, orca::HORIZON].map(|most| max(seconds, min(most, until_stop)));

        let mut wish = walls.rounding_corners(preferred) + apart;
        let pressing = press.filter(|_| !limits[0].allows(wish));
        let retreat = self.way_of_retreat(map, pressing.as_ref(), !walls.all.is_empty(), seconds);
        if let Some(way) = retreat {
            wish = way * speed;
            // The way out of a corner leads past the presser.
            limits.retain(|limit| limit.toward.dot(way) < 0.0);
        } else if let Some(press) = pressing {
            // In a jam, one that kept leaning toward its aim would hold an arch in place.
            let yields = is_idle || self.walker.gait.stalled_for > 2.0 * PATIENCE;
            wish = press.aside * if is_idle { IDLE_ASIDE } else { 1.0 } + if yields { DVec2::ZERO } else { wish };
        }
        wish = walls.nearest_allowed(wish, speed, wall_horizon, limits);

        firm.clear();
        let touching = near.iter().take_while(|neighbor| neighbor.gap < 2.0 * speed * seconds);
        firm.extend(touching.filter_map(|neighbor| orca::keep_apart(neighbor, bodies.member(neighbor.slot), seconds)));
        limits.clear();
        limits.extend(&*firm);
        let (gait, mut hindrance) = (&self.walker.gait, press.map(|press| press.neighbor.slot));
        let claim = max(gait.claim, Claim::own(disc.slot, bodies.member(disc.slot).own_rank));
        let leeway = wish.distance(gait.velocity) + LEEWAY * speed;
        let mut heeded = near.iter().rev().fold(0u32, |bits, neighbor| {
            let is_remote = orca::is_remote(neighbor, bodies.member(neighbor.slot), gait.velocity, leeway, horizon);
            bits << 1 | u32::from((neighbor.gap > -OVERLAP * neighbor.radii) & !is_remote)
        });
        while let Some(neighbor) = near.get(heeded.trailing_zeros() as usize) {
            heeded &= heeded - 1;
            let limit = orca::steer_clear(neighbor, bodies.member(neighbor.slot), claim, gait.velocity, horizon);
            hindrance = select_unpredictable(hindrance.is_some() | limit.allows(wish), hindrance, Some(neighbor.slot));
            limits.push(limit);
        }
        let eased = self.accelerated_toward(walls.nearest_allowed(wish, speed, wall_horizon, limits), seconds);

        let gait = &mut self.walker.gait;
        gait.velocity = walls.nearest_allowed(eased, speed, seconds, firm);
        // One that goes back to its post presses nobody.
        gait.wish = if is_idle && press.is_none() && retreat.is_none() && !gait.is_crushed {
            Vec2::ZERO
        } else {
            wish.as_vec2()
        };
        if let Some(slot) = hindrance {
            gait.watch.blocker = Blocker::Agent(bodies.member(slot).id);
        } else if !walls.all.is_empty()
            && (gait.velocity.length() < STALL * eased.length() || wish.length() < 0.5 * preferred.length())
        {
            gait.watch.blocker = Blocker::Wall;
        }
        if let Some(aim) = aim.filter(|_| self.walker.corners_ahead().len() == 1) {
            let is_near = aim.remaining <= self.tolerance(radius);
            self.walker.gait.is_near_enough |= is_near && (hindrance.is_some() || self.walker.moved_by_host);
        }
        self.stride_out(map, aim, firm, !is_idle, seconds);
    }

    /// A velocity out of the bodies that it overlaps. From one on the same spot, each agent has a direction of its own.
    fn way_apart(&self, near: &[Neighbor], seconds: f64) -> DVec2 {
        const GOLDEN_TURN: f64 = 0.381_966_011_250_105 * TAU;
        let overlapping = near.iter().take_while(|neighbor| neighbor.gap < 0.0);
        let pushes = overlapping.filter(|neighbor| neighbor.gap < -OVERLAP * neighbor.radii).map(|neighbor| {
            let own_way = || facing(f64::from(self.id.index()) * GOLDEN_TURN);
            let away = if neighbor.toward == DVec2::ZERO { own_way() } else { -neighbor.toward };
            away * ((OVERLAP * neighbor.radii - neighbor.gap) / max(2.0 * seconds, 0.15))
        });
        pushes.sum()
    }
}
