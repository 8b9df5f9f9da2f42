//! What steering needs from an entity of the host's.

use std::f64::consts::TAU;

use wayfolk_core::{DVec3, FromPoint, Occluder, Point, Value};

use super::Replan;

/// How a body moves and sees. With a number that is negative or not a number, it fails to move, or sees nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct SteeringSettings {
    /// In units a second.
    pub speed: f64,
    /// How near a goal counts as there. The default is 0.1.
    pub arrive_radius: f64,
    /// By default there is no limit.
    pub sight_range: f64,
    /// The full width of its cone, in radians. By default it sees all round.
    pub field_of_view: f64,
    /// How far above its position, and its target's, the line of sight runs. The default is 0.
    pub eye_height: f64,
}

impl SteeringSettings {
    /// The defaults, at this speed.
    pub const fn new(speed: f64) -> Self {
        Self { speed, arrive_radius: 0.1, sight_range: f64::INFINITY, field_of_view: TAU, eye_height: 0.0 }
    }

    /// Sets the arrive radius.
    pub const fn arrive_radius(self, arrive_radius: f64) -> Self {
        Self { arrive_radius, ..self }
    }

    /// Sets the sight range.
    pub const fn sight_range(self, sight_range: f64) -> Self {
        Self { sight_range, ..self }
    }

    /// Sets the field of view.
    pub const fn field_of_view(self, field_of_view: f64) -> Self {
        Self { field_of_view, ..self }
    }

    /// Sets the eye height.
    pub const fn eye_height(self, eye_height: f64) -> Self {
        Self { eye_height, ..self }
    }
}

/// What a planner answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planned {
    /// It has filled the route. A route with no points, or with one that is not finite, counts as none.
    Found,
    /// There is no route.
    NoRoute,
    /// The body has no planner, and goes straight.
    NoPlanner,
}

/// Takes a planner's points, in order, with or without the start.
#[derive(Debug)]
pub struct Route<'a>(pub(super) &'a mut Vec<DVec3>);

impl Route<'_> {
    /// Adds `points`, and gives the answer for a planner that has found them.
    pub fn through(self, points: impl IntoIterator<Item = impl Point>) -> Planned {
        self.0.extend(points.into_iter().map(Point::coordinates));
        Planned::Found
    }
}

/// An entity as steering sees it. `S` is what all characters share, as in a tree.
///
/// Steering moves it only through [`set_position`](Self::set_position), and reads back where it then is.
pub trait Bridge<S = ()> {
    /// The host's own type for points: `[f32; 2]` in a 2D game, for one.
    type Point: FromPoint;

    /// Its speed and senses now.
    fn settings(&self) -> SteeringSettings;

    /// Where it is.
    fn position(&self) -> Self::Point;

    /// Moves it in a straight line. A step that rounds a corner is two calls. This is also the place to turn it.
    fn set_position(&mut self, shared: &S, position: Self::Point);

    /// The direction that it faces, of any length.
    fn facing(&self) -> Self::Point;

    /// Where its target is, if it has one.
    fn target(&self, shared: &S) -> Option<Self::Point>;

    /// Whether its body is up against its target's, so that it can come no nearer. That counts as there.
    fn touches_target(&self, _shared: &S) -> bool {
        false
    }

    /// Ground projection: where it would stand if sent to `point`: on the ground below, for one. By default, at the
    /// point itself.
    fn footing(&self, _shared: &S, point: Self::Point) -> Self::Point {
        point
    }

    /// What blocks its sight. By default nothing does. Obstacles block movement only through a planner.
    fn obstacles<'a>(&'a self, _shared: &'a S) -> &'a dyn Occluder {
        &()
    }

    /// The seconds for which it moves in a tick of `seconds`. By default, all of them.
    fn elapsed(&self, seconds: f64) -> f64 {
        seconds
    }

    /// Plans a route from where it is. By default it has no planner.
    fn find_path(&mut self, _shared: &S, _to: Self::Point, _route: Route<'_>) -> Planned {
        Planned::NoPlanner
    }

    /// Whether it may plan in this tick. If not, a [`Follower`](super::Follower) keeps to its old route, or waits.
    fn may_plan(&self, _shared: &S) -> bool {
        true
    }

    /// Hears that a [`Follower`](super::Follower) chases its target in this tick, even if it is already there.
    fn chases_target(&mut self) {}

    /// A number that changes whenever routes may have: when a door shuts, for one.
    fn navigation_revision(&self, _shared: &S) -> u64 {
        0
    }

    /// Hears of each plan that a [`Follower`](super::Follower) makes.
    fn replanned(&mut self, _replan: Replan) {}

    /// The value of `$name`, for the steering leaves.
    fn property(&self, _shared: &S, _name: &str) -> Value {
        Value::Null
    }

    /// Whether it sees its target. By default that is so if its [`cone`](super::cone) does, among its obstacles.
    fn sees_target(&self, shared: &S) -> bool {
        let raised = |target: Self::Point| target.coordinates() + DVec3::Y * self.settings().eye_height;
        self.target(shared).is_some_and(|target| super::cone(self).sees(raised(target), self.obstacles(shared)))
    }
}
