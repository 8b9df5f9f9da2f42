//! Light avoidance with no randomness: it bends the current step round circles, and never the planned path.
//!
//! The functions work in x and z, for any character of the host's. An agent uses them with [`Avoidance::Sidestep`].
//!
//! [`Avoidance::Sidestep`]: crate::Avoidance::Sidestep

use wayfolk_core::math::{min, nearest_on_segment, xz};
use wayfolk_core::{Circle, DVec2, Point, stored};

use crate::error::{AgentError, check_amount};
use crate::geometry::{ROUNDING, facing};

const HALF_ROOT_3: f64 = 0.866_025_403_784_438_6;
/// The sine and the cosine of 0°, +30°, −30°, +60°, −60°, +90° and −90°.
const TURNS: [[f64; 2]; 7] = [
    [0.0, 1.0],
    [0.5, HALF_ROOT_3],
    [-0.5, HALF_ROOT_3],
    [HALF_ROOT_3, 0.5],
    [-HALF_ROOT_3, 0.5],
    [1.0, 0.0],
    [-1.0, 0.0],
];
const USUAL_RADIUS: f64 = 0.4;

/// How a character sidesteps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sidestep {
    /// How far it probes ahead. The default is 1.5.
    pub lookahead: f64,
    /// How far circles are grown. By default an agent's own radius, and for [`steer_step`] 0.4.
    pub radius: Option<f64>,
    /// The seconds that an agent stands with every way blocked before it plans again. The default is 1.2.
    pub stuck_after: f64,
}

stored!(struct Sidestep { lookahead, radius, stuck_after });

impl Default for Sidestep {
    fn default() -> Self {
        Self { lookahead: 1.5, radius: None, stuck_after: 1.2 }
    }
}

impl Sidestep {
    pub(crate) fn check(&self) -> Result<(), AgentError> {
        check_amount("lookahead", self.lookahead)?;
        check_amount("sidestep's radius", self.radius.unwrap_or(0.0))?;
        check_amount("time until stuck", self.stuck_after).map(drop)
    }
}

/// Whether a segment meets a circle. Touching counts.
pub fn segment_hits_circle(from: impl Point, to: impl Point, circle: Circle) -> bool {
    let center = center(&circle);
    let nearest = nearest_on_segment(center, xz(from.coordinates()), xz(to.coordinates()));
    nearest.distance(center) <= circle.radius + ROUNDING
}

/// A direction's x and z, turned by `angle` radians the way that heading grows.
pub fn deflect(direction: impl Point, angle: impl Into<f64>) -> DVec2 {
    turned(xz(direction.coordinates()), facing(angle.into()).into())
}

/// The x and z after one step of at most `stride` toward `waypoint`; none if every way is blocked.
pub fn steer_step(
    from: impl Point,
    waypoint: impl Point,
    stride: impl Into<f64>,
    circles: &[Circle],
    settings: &Sidestep,
) -> Option<DVec2> {
    let (from, waypoint) = (xz(from.coordinates()), xz(waypoint.coordinates()));
    let Some(ahead) = (waypoint - from).try_normalize() else { return Some(from) };
    let (probe, radius) = (min(from.distance(waypoint), settings.lookahead), settings.radius.unwrap_or(USUAL_RADIUS));
    clear_way(from, ahead, probe, circles, radius).map(|way| from + way * min(stride.into(), probe))
}

/// The first clear one of `ahead`, a unit direction in x and z, and its turns. Circles are grown by `radius`.
#[doc(hidden)]
pub fn clear_way(from: DVec2, ahead: DVec2, probe: f64, circles: &[Circle], radius: f64) -> Option<DVec2> {
    clear_ways(from, ahead, probe, circles, radius).next()
}

pub(crate) fn center(circle: &Circle) -> DVec2 {
    DVec2::new(circle.x, circle.z)
}

fn turned(way: DVec2, [sin, cos]: [f64; 2]) -> DVec2 {
    DVec2::new(way.x * cos + way.y * sin, way.y * cos - way.x * sin)
}

pub(crate) fn clear_ways(
    from: DVec2,
    ahead: DVec2,
    probe: f64,
    circles: &[Circle],
    radius: f64,
) -> impl Iterator<Item = DVec2> {
    let blocks = move |way: DVec2, circle: &Circle| {
        // So a character that starts inside a circle can walk out of it.
        let leads_nearer = way.dot(center(circle) - from) > ROUNDING;
        leads_nearer
            && segment_hits_circle(from, from + way * probe, Circle { radius: circle.radius + radius, ..*circle })
    };
    let ways = TURNS.into_iter().map(move |turn| turned(ahead, turn));
    ways.filter(move |&way| !circles.iter().any(|circle| blocks(way, circle)))
}
