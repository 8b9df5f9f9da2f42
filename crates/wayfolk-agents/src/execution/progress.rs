//! How far an agent has got with its order.

use wayfolk_core::{Shortfall, stored};

use crate::order::Task;

/// The most legs of an order in one update.
pub(super) const MAX_LEGS: u32 = 10_000;
/// The seconds an agent stands after finding no path.
pub(super) const RETRY_SECONDS: f64 = 0.5;
/// How often a go-to looks for a path, and how often if what stops it may clear.
pub(super) const TRIES: u32 = 3;
pub(super) const PATIENT_TRIES: u32 = 13;
/// A wander's first point, and up to five more.
pub(super) const WANDER_DRAWS: u32 = 6;

/// Where an order's route ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum RouteEnd {
    #[default]
    Goal,
    /// At the nearest point to a goal that is not walkable.
    Fallback,
    /// As near as it can get to a goal that is cut off.
    Short { why: Shortfall, may_clear: bool },
}

stored!(enum RouteEnd { 0 => Goal {}, 1 => Fallback {}, 2 => Short { why: why, may_clear: may_clear } } else Self::Goal);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    /// The seconds until a pause ends, or until it may plan again.
    pub wait: f64,
    /// The seconds until it may look for a better route again.
    pub settled_for: f32,
    /// Plans that found no path, or for a patrol or a wander, legs in a row that went nowhere.
    pub setbacks: u32,
    /// A patrol's place in its round, which for a back-and-forth patrol covers both ways.
    pub leg: u32,
    pub end: RouteEnd,
    /// A go-to was given where the agent had already arrived, with this as its `fallback`.
    pub arrives_as: Option<bool>,
}

impl Progress {
    /// Whether it could be that of this task.
    pub fn fits(&self, task: &Task) -> bool {
        let legs = match *task {
            Task::Patrol { ref waypoints, back_and_forth, .. } => legs(waypoints.len() as u32, back_and_forth),
            _ => 1,
        };
        self.leg < legs && self.setbacks <= legs.saturating_add(PATIENT_TRIES) && self.wait >= 0.0
    }
}

/// How many legs a patrol's round has.
pub(super) fn legs(waypoints: u32, back_and_forth: bool) -> u32 {
    if back_and_forth { (2 * waypoints).saturating_sub(2).max(1) } else { waypoints }
}
