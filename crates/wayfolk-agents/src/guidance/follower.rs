//! One crowd agent, with all that its path following reads and writes.

use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec2, Map, Traveler, Vec2};

use super::course::Course;
use crate::crowd::{Disc, Neighborhood, STEERING_INTERVAL, State};
use crate::geometry::is_due;
use crate::search::{Ground, cost_ceiling};
use crate::walker::Walker;

/// The share of its acceleration that an agent plans to brake with.
pub(super) const BRAKING: f64 = 0.9;

/// What an agent's route is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It has no order that moves it.
    Rest,
    /// It must stand at the end.
    Goal,
    /// It goes on from the end, and need only come near it.
    Waypoint,
    /// It follows a target.
    Target,
}

/// Where an agent heads until it steers again.
#[derive(Clone, Copy, Default)]
pub(super) struct Aim {
    pub velocity: Vec2,
    pub climb: f32,
    /// To the point that it heads for.
    pub offset: Vec2,
    /// The length of the rest of its route.
    pub remaining: f64,
    /// How far it is to where it must stand, if that is near enough to matter.
    pub stop_in: Option<f64>,
    pub lane: f32,
    pub curvature: Option<f32>,
}

pub(crate) struct Follower<'a, M: Map> {
    pub walker: &'a mut Walker,
    pub course: &'a mut Course,
    pub ground: Ground<'a, M>,
    pub disc: &'a Disc,
    pub state: &'a State,
    pub others: &'a Neighborhood,
    /// Scratch.
    pub walls: &'a mut Vec<[DVec2; 2]>,
    pub purpose: Purpose,
    /// The world's time, and the length of this step.
    pub time: f64,
    pub seconds: f64,
}

impl<'a, M: Map> Follower<'a, M> {
    /// The seconds since it last steered.
    #[inline]
    pub(super) fn elapsed(&self) -> f64 {
        self.state.unsteered_for.into()
    }

    /// How far it can go before it steers again.
    #[inline]
    pub(super) fn stride(&self) -> f64 {
        self.walker.speed * f64::from(STEERING_INTERVAL)
    }

    #[inline]
    pub(super) fn acceleration(&self) -> f64 {
        self.state.acceleration().into()
    }

    /// True now and then, for what takes a raycast.
    #[inline]
    pub(super) fn looks_round(&self, interval: f64) -> bool {
        is_due(interval, self.disc.slot, self.time - self.elapsed(), self.elapsed())
    }

    #[inline]
    pub(super) fn cost_ceiling(&self) -> Option<f32> {
        let route = &self.walker.route;
        let dearest = if route.is_empty() { 0.0 } else { route.dearest };
        cost_ceiling(self.ground.map, dearest).filter(|_| !self.walker.is_trespassing())
    }

    /// With ground that is much dearer than its route's as walls.
    #[inline]
    pub(super) fn traveler(&self) -> Traveler<'a> {
        self.ground.traveler.up_to_cost(self.cost_ceiling().unwrap_or(f32::INFINITY))
    }

    /// The fastest that it can go, and still brake in whole steps within a distance.
    #[inline]
    pub(super) fn pace_to_stop_in(&self, distance: f64) -> f64 {
        let half_change = self.acceleration() * self.seconds / 2.0;
        let braking = (half_change * half_change + 2.0 * BRAKING * self.acceleration() * distance).sqrt() - half_change;
        min(distance / self.seconds, max(braking, half_change))
    }

    /// How far from a stop it must begin to mind it in every step.
    #[inline]
    pub(super) fn stopping_range(&self) -> f64 {
        let speed = self.walker.speed;
        speed * speed / max(2.0 * BRAKING * self.acceleration(), f64::MIN_POSITIVE) + 2.0 * self.stride()
    }
}
