//! Who asks a map, and how a search ends.

use wayfolk_core::space::Extent;

use crate::boundary::{Amount, Byte, Entry, Limit, Optional, Slice, Text, Vec3, same_variant};
use crate::value::Value;

/// A character's size, as an upright cylinder.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Body {
    pub radius: f64,
    pub height: f64,
}

impl From<wayfolk::Body> for Body {
    fn from(body: wayfolk::Body) -> Self {
        Self { radius: body.radius.into(), height: body.height.into() }
    }
}

/// Where a character will go, and what the ground costs it. By default it takes the map as it is.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Filter {
    /// By area: what a unit of walking costs, in place of the map's cost.
    pub costs: Slice<Entry<Byte, Limit>>,
    /// Areas to keep out of.
    pub forbid: Slice<Byte>,
    /// Keep out of each area that has any of these flags.
    pub forbid_flags: u32,
    /// It passes the closed doors that open for any of these names.
    pub keys: Slice<Text>,
    /// On a surface, in radians.
    pub max_slope: Optional<Amount>,
    /// On a surface, a unit of walking costs one more than this on a wall.
    pub slope_penalty: Optional<Amount>,
    /// On a surface, the name of a rule that it was given.
    pub rule: Text,
    /// In the air, the least height above the ground, and the most.
    pub min_altitude: Optional<Amount>,
    pub max_altitude: Optional<Amount>,
    /// In the air, it keeps to the box round these points.
    pub inside: Slice<Vec3>,
}

impl Filter {
    /// Whether it says anything of a navmesh.
    pub(crate) fn is_set(&self) -> bool {
        self.costs.len() + self.forbid.len() + self.keys.len() > 0 || self.forbid_flags != 0
    }

    pub(crate) fn read(&self) -> wayfolk::Filter {
        let mut filter = wayfolk::Filter::new();
        filter = self.costs.iter().fold(filter, |filter, cost| filter.cost(cost.key, cost.value as f32));
        filter = self.forbid.iter().copied().fold(filter, wayfolk::Filter::forbid);
        filter = self.keys.strs().fold(filter, wayfolk::Filter::key);
        filter = filter.forbid_flags(self.forbid_flags);
        filter = self.max_slope.apply(filter, wayfolk::Filter::max_slope);
        filter = self.slope_penalty.apply(filter, wayfolk::Filter::slope_penalty);
        if self.min_altitude.is_set || self.max_altitude.is_set {
            filter = filter
                .altitude(self.min_altitude.get().unwrap_or(0.0), self.max_altitude.get().unwrap_or(f64::INFINITY));
        }
        if !self.inside.is_empty() {
            let Extent { low, high } = Extent::of(self.inside.iter().map(|&point| point.into()));
            filter = filter.inside(low, high);
        }
        self.rule.get().into_iter().fold(filter, wayfolk::Filter::rule)
    }
}

/// How far from a navmesh a point may be. By default it follows the body's size.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Reach {
    pub sideways: Optional<Limit>,
    pub up: Optional<Limit>,
    pub down: Optional<Limit>,
}

/// How a navmesh is searched. A corridor is quicker to find, and may be a little longer.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
#[allow(dead_code, reason = "the host makes them")]
pub enum Method {
    #[default]
    Shortest,
    Corridor,
}

/// Who asks a navmesh or a surface. A query takes no notice of the fields that do not apply to it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct QueryOptions {
    /// By default the map's own. Another size is prepared when it is first used.
    pub radius: Optional<f64>,
    pub height: Optional<f64>,
    pub filter: Filter,
    pub reach: Reach,
    pub method: Method,
    /// Give a path a point wherever the slope changes.
    pub follow_ground: bool,
    /// What a surface's rule is given.
    pub blackboard: Slice<Entry<Text, Value>>,
}

impl QueryOptions {
    #[inline]
    pub(crate) fn body(&self, usual: wayfolk::Body) -> wayfolk::Body {
        wayfolk::Body::new(self.radius.float().unwrap_or(usual.radius), self.height.float().unwrap_or(usual.height))
    }
}

/// How a search ended. A partial path leads as near to the goal as it can, and the last two have no points.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Outcome {
    Complete,
    Partial,
    StartOffMap,
    NoPath,
}

/// Why a path is partial.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum Shortfall {
    /// No floor joins its ends.
    Disconnected,
    /// A gap is too narrow or too low.
    TooNarrow,
    /// A closed door or the filter blocks it.
    Filtered,
    /// It may lie in missing tiles.
    NotLoaded,
    GoalOffMap,
}

pub(crate) fn ending(outcome: wayfolk::Outcome) -> (Outcome, Optional<Shortfall>) {
    let shortfall = if let wayfolk::Outcome::Partial(shortfall) = outcome { Some(shortfall) } else { None };
    let reason = shortfall.map(|why| same_variant!(why, wayfolk::Shortfall => Shortfall: TooNarrow, Filtered, NotLoaded, GoalOffMap; Disconnected));
    (same_variant!(outcome, wayfolk::Outcome => Outcome: Complete, Partial, StartOffMap; NoPath), reason.into())
}
