//! The answer to "why can nobody stand here?" and "why is there no path?", on any kind of map.

use std::fmt;

use glam::DVec3;

use crate::{LinkId, Traveler, VolumeId};

/// A sentence gives lengths to two decimals.
const PRINTS_AS_ZERO: f64 = 0.005;

/// A map that can say what bars a path. One of your own may say nothing.
pub trait Explain {
    /// What keeps a traveler from walking between two points, if anything does.
    fn explain(&self, _traveler: Traveler<'_>, _from: DVec3, _to: DVec3) -> Option<Explanation> {
        None
    }
}

/// What keeps a body from a point, or from a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// There is no surface near the point.
    NoGround,
    /// The surface is steeper than the bake's slope.
    TooSteep,
    /// The surface faces down.
    FacesDown,
    /// The ceiling is too low for the body.
    TooLow,
    /// A wall or a ledge is nearer than the body's radius.
    TooNearWall,
    /// It is inside a solid of the level, or on a grid in a wall.
    InsideSolid,
    /// It is inside this obstacle, or nearer to it than the body's radius.
    Obstacle(VolumeId),
    /// This door is closed.
    ClosedDoor(VolumeId),
    /// The filter forbids this area.
    Filtered(u8),
    /// The object is marked unwalkable.
    Unwalkable,
    /// The island was pruned.
    Pruned,
    /// The tile is not loaded.
    NotLoaded,
    /// There is no floor, and the map holds no notes on why.
    Unknown,
    /// The passage is too narrow for the body.
    TooNarrow,
    /// A step is higher than the bake's climb.
    StepTooHigh,
    /// A wall, a cliff or empty space lies between.
    Gap,
    /// This off-mesh link leads only in the other direction.
    OneWay(LinkId),
    /// The point is outside the airspace.
    OutsideAirspace,
    /// No flight stays within the filter's band of height, or its box.
    OutsideLimits,
    /// The point's part of the airspace is closed off on all sides.
    Enclosed,
}

impl Cause {
    /// The name used in JSON: the variant's, in snake case.
    pub fn name(self) -> &'static str {
        let (name, _) = self.name_and_phrase();
        name
    }

    /// The name in JSON, and the phrase in a sentence.
    fn name_and_phrase(self) -> (&'static str, &'static str) {
        match self {
            Self::NoGround => ("no_ground", "there is no ground"),
            Self::TooSteep => ("too_steep", "the ground is too steep"),
            Self::FacesDown => ("faces_down", "the surface faces down"),
            Self::TooLow => ("too_low", "the ceiling is too low"),
            Self::TooNearWall => ("too_near_wall", "a wall or a ledge is too near"),
            Self::InsideSolid => ("inside_solid", "the ground is inside a solid"),
            Self::Obstacle(_) => ("obstacle", "an obstacle is in the way"),
            Self::ClosedDoor(_) => ("closed_door", "a door is closed"),
            Self::Filtered(_) => ("filtered", "the filter forbids the area"),
            Self::Unwalkable => ("unwalkable", "the object is marked unwalkable"),
            Self::Pruned => ("pruned", "the island was pruned"),
            Self::NotLoaded => ("not_loaded", "the tiles are not loaded"),
            Self::Unknown => ("unknown", "there is no floor, and the map's notes on why were stripped"),
            Self::TooNarrow => ("too_narrow", "the way is too narrow"),
            Self::StepTooHigh => ("step_too_high", "a step is too high"),
            Self::Gap => ("gap", "there is a wall or a gap"),
            Self::OutsideAirspace => ("outside_airspace", "the airspace ends"),
            Self::OutsideLimits => ("outside_limits", "a flight would leave its band of height or its box"),
            Self::Enclosed => {
                ("enclosed", "the air is closed off, or has only openings finer than the airspace's cells")
            }
            Self::OneWay(_) => ("one_way", "a link leads only the other way"),
        }
    }
}

/// A cause, where it is, and what would remove it. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// What is in the way.
    pub cause: Cause,
    /// Where it is.
    pub at: DVec3,
    /// The other side of a gap or a step, or the wall that is too near.
    pub beyond: Option<DVec3>,
    /// A radius that would do.
    pub radius: Option<f32>,
    /// A height that would do.
    pub height: Option<f32>,
    /// A climb to bake with that should do.
    pub climb: Option<f32>,
    /// A slope to bake with that should do, in radians.
    pub slope: Option<f32>,
    /// The level was baked again with these remedies, and they did.
    pub is_tried: bool,
}

/// For maps to call.
#[doc(hidden)]
impl Explanation {
    pub const fn new(cause: Cause, at: DVec3) -> Self {
        Self { cause, at, beyond: None, radius: None, height: None, climb: None, slope: None, is_tried: false }
    }

    pub const fn with_beyond(self, beyond: Option<DVec3>) -> Self {
        Self { beyond, ..self }
    }

    pub const fn with_size(self, radius: Option<f32>, height: Option<f32>) -> Self {
        Self { radius, height, ..self }
    }

    pub const fn with_bake(self, climb: Option<f32>, slope: Option<f32>) -> Self {
        Self { climb, slope, ..self }
    }

    /// Rounds a length or an angle to two or three significant figures, for people to type: down, or `up`.
    pub fn round_for_display(value: f64, up: bool) -> f32 {
        // Adding 0.31, about log10(2), gives three figures to numbers that start with 1 to 4, and two to the rest.
        let scale = libm::pow(10.0, 2.0 - libm::floor(libm::log10(crate::math::max(value, 1e-9)) + 0.31));
        // The 1e-4 keeps a value that is round already, but for floating-point error, from moving a whole digit.
        let scaled = if up { libm::ceil(value * scale - 1e-4) } else { libm::floor(value * scale + 1e-4) };
        (scaled / scale) as f32
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.describe(None, out)
    }
}

impl Explanation {
    /// Writes its sentence, with the name of the level's object that is in the way.
    #[doc(hidden)]
    pub fn describe(&self, object: Option<&str>, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let point = |DVec3 { x, y, z }| format!("({x:.2}, {y:.2}, {z:.2})");
        let gap = self.beyond.filter(|_| self.cause == Cause::Gap);
        let is_thin_wall = gap.is_some_and(|beyond| beyond.distance(self.at) < PRINTS_AS_ZERO);
        let phrase = if is_thin_wall { "there is a wall" } else { self.cause.name_and_phrase().1 };
        write!(out, "{phrase} at {}", point(self.at))?;
        if let Some(object) = object {
            write!(out, ", because of {object:?}")?;
        }
        if let Some(beyond) = gap.filter(|_| !is_thin_wall) {
            let across = crate::math::xz(beyond - self.at).length();
            let rise = beyond.y - self.at.y;
            let direction = if rise < 0.0 { "down" } else { "up" };
            write!(out, ", {across:.2} across and {:.2} {direction} to {}", rise.abs(), point(beyond))?;
        }
        if let Some(rise) = self.beyond.filter(|_| self.cause == Cause::NoGround).map(|beyond| beyond.y - self.at.y) {
            write!(out, "; the nearest surface is {:.2} {}", rise.abs(), if rise < 0.0 { "below" } else { "above" })?;
        }
        let remedies = [
            self.radius.map(|radius| format!("a radius of {radius}")),
            self.height.map(|height| format!("a height of {height}")),
            self.climb.map(|climb| format!("a climb of {climb}")),
            self.slope.map(|slope| format!("a slope of {:.0}°", slope.to_degrees())),
        ];
        let remedies: Vec<_> = remedies.into_iter().flatten().collect();
        // A radius or a height has been tested on this map. A climb or a slope could be tested only by baking again.
        let verb = if self.climb.or(self.slope).is_some() && !self.is_tried { "should" } else { "would" };
        if remedies.is_empty() { Ok(()) } else { write!(out, "; {} {verb} do", remedies.join(" with ")) }
    }
}
