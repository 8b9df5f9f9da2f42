//! Where a character will go, and what the ground costs it.

use glam::DVec3;

use crate::space::Extent;
use crate::stored::Stored;
use crate::way::{Reader, Writer};
use crate::{Blackboard, Body, Point, stored};

/// A query filter, like Detour's `dtQueryFilter`: which areas of a map a character keeps out of, and what the others
/// cost it. On a surface it also says how the character takes slopes. The default takes the map as it is, and on a
/// surface goes anywhere. In flight it gives a band of height, or a box, to keep to.
///
/// ```
/// # use wayfolk_core::Filter;
/// const WATER: u8 = 1;
/// const MUD: u8 = 2;
/// let cat = Filter::new().forbid(WATER).cost(MUD, 3.0);
/// assert!(cat.admits(MUD, 0) && !cat.admits(WATER, 0));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Filter {
    costs: Vec<(u8, f32)>,
    forbidden_areas: Vec<u8>,
    forbidden_flags: u32,
    /// Not in the stored form, which version 1 fixed: whoever stores a filter stores these after it.
    keys: Vec<String>,
    /// Boxed, since every agent holds a filter and few are on surfaces.
    surface_filter: Option<Box<SurfaceFilter>>,
    /// Not in the stored form either.
    flight_filter: Option<Box<FlightFilter>>,
}

/// The part of a filter that only an airspace reads.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FlightFilter {
    pub altitude: Option<[f64; 2]>,
    pub inside: Option<[DVec3; 2]>,
}

stored!(struct FlightFilter { altitude, inside });

/// The part of a filter that only surfaces read.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SurfaceFilter {
    pub max_slope: Option<f64>,
    pub slope_penalty: f64,
    pub rule: Option<String>,
}

stored!(struct SurfaceFilter { max_slope, slope_penalty, rule });

static NO_FILTER: Filter = Filter::new();
static NO_VALUES: Blackboard = Blackboard::new();

impl Filter {
    /// The least and the greatest cost of walking one unit.
    pub const COSTS: std::ops::RangeInclusive<f32> = 0.001..=1_000_000.0;

    /// A filter that forbids nothing, and changes no cost.
    pub const fn new() -> Self {
        Self {
            costs: Vec::new(),
            forbidden_areas: Vec::new(),
            forbidden_flags: 0,
            keys: Vec::new(),
            surface_filter: None,
            flight_filter: None,
        }
    }

    /// Sets what a unit of walking in `area` costs, in place of the map's cost. It is clamped to
    /// [`COSTS`](Self::COSTS). A cost that is infinite, or not a number, forbids the area.
    pub fn cost(mut self, area: u8, cost: f32) -> Self {
        if cost.is_nan() || cost == f32::INFINITY {
            return self.forbid(area);
        }
        self.costs.retain(|&(other, _)| other != area);
        self.costs.push((area, crate::math::clamp(cost, *Self::COSTS.start(), *Self::COSTS.end())));
        self
    }

    /// Keeps out of `area`, and off its off-mesh links.
    pub fn forbid(mut self, area: u8) -> Self {
        if !self.forbidden_areas.contains(&area) {
            self.forbidden_areas.push(area);
        }
        self
    }

    /// Keeps out of every area that has any of these flags.
    pub fn forbid_flags(mut self, flags: u32) -> Self {
        self.forbidden_flags |= flags;
        self
    }

    /// Lets it through the doors that open for this name.
    pub fn key(mut self, name: &str) -> Self {
        if !self.keys.iter().any(|key| key == name) {
            self.keys.push(name.into());
        }
        self
    }

    /// The names that open doors for it.
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// On a surface, keeps off all that is steeper than `slope`, in radians. A wall is π/2, and a ceiling π.
    pub fn max_slope(mut self, slope: f64) -> Self {
        self.surface_filter.get_or_insert_default().max_slope = Some(clamp_from_zero(slope, std::f64::consts::PI));
        self
    }

    /// On a surface, makes a unit of walking cost `1 + penalty` on a wall, and in proportion on other slopes.
    pub fn slope_penalty(mut self, penalty: f64) -> Self {
        self.surface_filter.get_or_insert_default().slope_penalty =
            clamp_from_zero(penalty, (*Self::COSTS.end()).into());
        self
    }

    /// On a surface, also heeds the rule that the surface has under this name.
    pub fn rule(mut self, name: &str) -> Self {
        self.surface_filter.get_or_insert_default().rule = Some(name.into());
        self
    }

    /// In flight, keeps from `least` to `most` above whatever lies below.
    pub fn altitude(mut self, least: impl Into<f64>, most: impl Into<f64>) -> Self {
        let [a, b] = [least.into(), most.into()].map(|height| clamp_from_zero(height, f32::MAX.into()));
        self.flight_filter.get_or_insert_default().altitude = Some(if a <= b { [a, b] } else { [b, a] });
        self
    }

    /// In flight, keeps the body's centre inside the box with these opposite corners, as a swimmer does in a lake.
    pub fn inside(mut self, corner: impl Point, opposite: impl Point) -> Self {
        let finite = |point: DVec3| point.map(|at| at.signum() * clamp_from_zero(at.abs(), f32::MAX.into()));
        let Extent { low, high } = Extent::of([corner.coordinates(), opposite.coordinates()].map(finite));
        self.flight_filter.get_or_insert_default().inside = Some([low, high]);
        self
    }

    #[doc(hidden)]
    pub fn flight_filter(&self) -> FlightFilter {
        self.flight_filter.as_deref().copied().unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn with_flight_filter(self, FlightFilter { altitude, inside }: FlightFilter) -> Self {
        let filter = altitude.into_iter().fold(self, |filter, [least, most]| filter.altitude(least, most));
        inside.into_iter().fold(filter, |filter, [low, high]| filter.inside(low, high))
    }

    #[doc(hidden)]
    pub fn surface_filter(&self) -> Option<&SurfaceFilter> {
        self.surface_filter.as_deref()
    }

    /// Whether it lets a character into an area that has these flags.
    #[inline]
    pub fn admits(&self, area: u8, flags: u32) -> bool {
        flags & self.forbidden_flags == 0 && !self.forbidden_areas.contains(&area)
    }

    /// Whether it admits every area. Keys only open doors, so they do not count.
    #[doc(hidden)]
    pub fn admits_all(&self) -> bool {
        self.forbidden_flags == 0 && self.forbidden_areas.is_empty()
    }

    /// The areas whose costs it sets, with those costs.
    pub fn costs(&self) -> &[(u8, f32)] {
        &self.costs
    }

    /// A copy of what [`is_like`](Self::is_like) compares. It takes less code than a clone.
    #[doc(hidden)]
    #[inline]
    pub fn clone_areas(&self) -> Self {
        let (costs, forbidden_areas) = (self.costs.clone(), self.forbidden_areas.clone());
        Self { costs, forbidden_areas, forbidden_flags: self.forbidden_flags, ..Self::new() }
    }

    /// Whether it forbids the same areas as another, and gives them the same costs.
    #[doc(hidden)]
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        self.forbidden_flags == other.forbidden_flags
            && self.costs.iter().eq(&other.costs)
            && self.forbidden_areas.iter().eq(&other.forbidden_areas)
    }

    #[doc(hidden)]
    pub fn hash_into(&self, hasher: &mut crate::StableHasher) {
        hasher.integer(
            u64::from(self.forbidden_flags) << 32 | (self.costs.len() << 16 | self.forbidden_areas.len()) as u64,
        );
        hasher.bytes(&self.forbidden_areas);
        for &(area, cost) in &self.costs {
            hasher.integer(u64::from(area) << 32 | u64::from(cost.to_bits()));
        }
        for key in &self.keys {
            hasher.integer(key.len() as u64);
            hasher.bytes(key.as_bytes());
        }
    }
}

/// `value` clamped between 0 and `most`; 0 if it is not a number.
fn clamp_from_zero(value: f64, most: f64) -> f64 {
    crate::math::min(crate::math::max(0.0, value), most)
}

impl Stored for Filter {
    fn write(&self, out: &mut Writer) {
        self.costs.write(out);
        self.forbidden_areas.write(out);
        self.forbidden_flags.write(out);
        self.surface_filter().cloned().write(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let filter = Vec::read(input).into_iter().fold(Self::new(), |filter, (area, cost)| filter.cost(area, cost));
        let filter = Vec::read(input).into_iter().fold(filter, Self::forbid).forbid_flags(Stored::read(input));
        let Some(SurfaceFilter { max_slope, slope_penalty, rule }) = Option::read(input) else { return filter };
        // The setters clamp, so a damaged file cannot give a negative cost.
        let mut filter = filter.slope_penalty(slope_penalty);
        if let Some(slope) = max_slope {
            filter = filter.max_slope(slope);
        }
        if let Some(rule) = rule {
            filter = filter.rule(&rule);
        }
        filter
    }
}

/// Whoever a [`Map`](crate::Map) is asked about. A [`Body`] converts to one with no filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traveler<'a> {
    /// Its size.
    pub body: Body,
    /// Where it will go. A map with no areas ignores it.
    pub filter: &'a Filter,
    /// What it knows, for a surface's rules.
    pub blackboard: &'a Blackboard,
    /// Which closed doors it may pass.
    pub doors: DoorRule,
    /// Ground that costs more than this, and more than the ground under it, is a wall to its slides and raycasts. Path
    /// searches ignore it.
    pub max_cost: f32,
}

/// Which closed doors count as open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DoorRule {
    /// Those that open for all, or for one of the filter's keys.
    #[default]
    Keyed,
    /// Those that open for anyone.
    Openable,
    /// Every one.
    All,
    /// None, as for a body that waits for one to open.
    None,
}

impl<'a> Traveler<'a> {
    /// A traveler of this size, with this filter.
    #[inline]
    pub const fn new(body: Body, filter: &'a Filter) -> Self {
        Self { body, filter, blackboard: &NO_VALUES, doors: DoorRule::Keyed, max_cost: f32::INFINITY }
    }

    /// The same traveler, with a blackboard.
    #[must_use]
    #[inline]
    pub const fn knowing(self, blackboard: &'a Blackboard) -> Self {
        Self { blackboard, ..self }
    }

    /// The same traveler, with another rule for doors.
    #[must_use]
    #[inline]
    pub const fn passing(self, doors: DoorRule) -> Self {
        Self { doors, ..self }
    }

    /// The same traveler, kept off ground that costs more than `max_cost`.
    #[must_use]
    #[inline]
    pub const fn up_to_cost(self, max_cost: f32) -> Self {
        Self { max_cost, ..self }
    }
}

impl From<Body> for Traveler<'_> {
    fn from(body: Body) -> Self {
        Self::new(body, &NO_FILTER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_filter_is_clamped_as_a_new_one_is() {
        let damaged = SurfaceFilter { max_slope: Some(9.0), slope_penalty: -5.0, rule: Some("wet".into()) };
        let mut out = Writer::default();
        Filter { surface_filter: Some(Box::new(damaged)), ..Filter::new() }.write(&mut out);
        let expected = Filter::new().max_slope(std::f64::consts::PI).slope_penalty(0.0).rule("wet");
        assert_eq!(Filter::read(&mut Reader::new(&out.bytes, 0)), expected);
    }
}
