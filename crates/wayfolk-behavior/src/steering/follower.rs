//! Follows a planner's route to a moving target, and plans again only when the route may no longer do.

use wayfolk_core::math::{clamp, max, min};
use wayfolk_core::{DVec3, Point};

use super::moves::{AT_WAYPOINT, is_finite, is_within_reach};
use super::{Bridge, Planned, Route, follow_path, move_to};
use crate::Status;

/// Sums of ticks may miss a round number of seconds by this much.
const ROUNDING: f64 = 1e-9;

/// When a [`Follower`] plans again. Times are seconds of the simulation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replanning {
    /// When the route is older than this. The default is 1.
    pub max_age: f64,
    /// When the target is farther than this from where it was at the last plan. The default is 0.5.
    pub target_move_distance: f64,
    /// This long after finding no route, or sooner if the navigation revision changes. The default is 0.5.
    pub retry_after: f64,
}

impl Default for Replanning {
    fn default() -> Self {
        Self { max_age: 1.0, target_move_distance: 0.5, retry_after: 0.5 }
    }
}

/// Why a follower planned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplanReason {
    /// It had no route: it has just begun, or it came to the end of one.
    NoRoute,
    /// The route was too old.
    Expired,
    /// The target had moved too far.
    TargetMoved,
    /// The host's navigation revision had changed.
    NavigationChanged,
    /// The last plan found no route, and the wait after that is over.
    Retry,
}

/// One plan of a follower's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replan {
    /// Why it was made.
    pub reason: ReplanReason,
    /// Where the target was.
    pub target: DVec3,
    /// Whether there was a route.
    pub found: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct LastPlan {
    pub target: DVec3,
    pub revision: u64,
    pub age: f64,
    pub found: bool,
}

/// The part of a follower that its steps change, and that a save holds.
#[derive(Clone, Debug, Default)]
pub(crate) struct FollowState {
    pub route: Vec<DVec3>,
    /// The index of the waypoint that it is heading for.
    pub next: u64,
    pub last_plan: Option<LastPlan>,
}

/// A cached route to one body's target. It owns a copy of the waypoints and their age, and nothing else.
#[derive(Clone, Debug)]
pub struct Follower {
    /// With none it plans on every step, and reports nothing.
    pub(crate) options: Option<Replanning>,
    pub(crate) follow_state: FollowState,
    has_stepped: bool,
}

impl Follower {
    /// A follower that has no route yet.
    pub fn new(options: Replanning) -> Self {
        Self { options: Some(options), ..Self::eager() }
    }

    /// A follower that plans on every step.
    pub(crate) fn eager() -> Self {
        Self { options: None, follow_state: FollowState::default(), has_stepped: false }
    }

    /// Plans if it must, and moves `body` for one tick.
    ///
    /// It succeeds within the arrive radius of the target, or at the end of a route that was planned to where the
    /// target is. It fails with no target, and with no route until it finds one.
    pub fn step<S>(&mut self, body: &mut impl Bridge<S>, shared: &S, seconds: impl Into<f64>) -> Status {
        let seconds = seconds.into();
        self.has_stepped = true;
        body.chases_target();
        self.age_by(body.elapsed(seconds));
        let status = match body.target(shared).filter(|target| is_finite(target.coordinates())) {
            None => Status::Failure,
            Some(target) if is_within_reach(body, target.coordinates()) || body.touches_target(shared) => {
                Status::Success
            }
            Some(target) => self.pursue(body, shared, target, seconds),
        };
        if status != Status::Running {
            self.follow_state.route.clear();
        }
        status
    }

    fn pursue<S, B: Bridge<S>>(&mut self, body: &mut B, shared: &S, target: B::Point, seconds: f64) -> Status {
        let goal = target.coordinates();
        let revision = body.navigation_revision(shared);
        let reason = self.reason_to_plan(goal, revision);
        if reason.is_some() && !body.may_plan(shared) {
            if self.follow_state.route.is_empty() {
                return Status::Running;
            }
        } else if let Some(reason) = reason {
            let route = &mut self.follow_state.route;
            route.clear();
            let answer = body.find_path(shared, target, Route(route));
            if answer != Planned::Found || !route.iter().copied().all(is_finite) {
                route.clear();
            }
            if answer == Planned::NoPlanner {
                return move_to(body, shared, target, seconds);
            }
            let found = !route.is_empty();
            self.follow_state.next = has_passed_first(body.position().coordinates(), route).into();
            self.follow_state.last_plan = Some(LastPlan { target: goal, revision, age: 0.0, found });
            if self.options.is_some() {
                body.replanned(Replan { reason, target: goal, found });
            }
        }
        let FollowState { route, next, last_plan } = &mut self.follow_state;
        if route.is_empty() {
            return Status::Failure;
        }
        match follow_path(body, shared, route, next, seconds) {
            _ if is_within_reach(body, goal) => Status::Success,
            // The route has ended, but the target has moved since it was planned. The next step plans again.
            Status::Success if last_plan.is_some_and(|plan| plan.target != goal) => {
                route.clear();
                Status::Running
            }
            status => status,
        }
    }

    fn reason_to_plan(&self, target: DVec3, revision: u64) -> Option<ReplanReason> {
        let Some((options, plan)) = self.options.zip(self.follow_state.last_plan) else {
            return Some(ReplanReason::NoRoute);
        };
        if plan.found && self.follow_state.route.is_empty() {
            Some(ReplanReason::NoRoute)
        } else if plan.revision != revision {
            Some(ReplanReason::NavigationChanged)
        } else if !plan.found {
            // Written so that a time that is not a number does not make it wait for ever.
            (max(0.0, options.retry_after) <= plan.age + ROUNDING).then_some(ReplanReason::Retry)
        } else if plan.target.distance(target) > options.target_move_distance {
            Some(ReplanReason::TargetMoved)
        } else {
            (plan.age > options.max_age + ROUNDING).then_some(ReplanReason::Expired)
        }
    }

    /// The waypoints that it has yet to reach.
    pub fn route(&self) -> &[DVec3] {
        self.follow_state.route.get(self.follow_state.next as usize..).unwrap_or_default()
    }

    /// Drops the route and any wait, as after a teleport. The next step plans.
    pub fn forget(&mut self) {
        self.follow_state.route.clear();
        self.follow_state.last_plan = None;
    }

    /// Called after each tick. If the follower was not stepped, other leaves may have moved the body, so the route is
    /// dropped. The plan still ages.
    #[doc(hidden)]
    pub fn end_tick(&mut self, seconds: f64) {
        if !std::mem::take(&mut self.has_stepped) {
            self.follow_state.route.clear();
            self.age_by(seconds);
        }
    }

    fn age_by(&mut self, seconds: f64) {
        if let Some(plan) = &mut self.follow_state.last_plan {
            plan.age += max(0.0, seconds);
        }
    }
}

/// Whether `position` is already on the first leg. A planner that starts at the centre of the body's cell would
/// otherwise call it back there on every plan.
fn has_passed_first(position: DVec3, route: &[DVec3]) -> bool {
    let [first, second, ..] = *route else { return false };
    let along = second - first;
    let share = clamp((position - first).dot(along) / along.length_squared(), 0.0, 1.0);
    // A host that rounds each step to `f32` drifts off the leg, by more the farther it is from the origin. Allow 500
    // roundings, but no more than a tenth of the distance walked along the leg.
    let drift = min(position.length() * 500.0 * f64::from(f32::EPSILON), 0.1 * share * along.length());
    position.distance(first + along * share) <= AT_WAYPOINT + drift
}
