//! An airspace as one traveler has it: where it may be, and which straight flights are clear.

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::space::Extent;
use wayfolk_core::{DVec3, Occluder, Traveler};
use wayfolk_sight::{Contact, Scenery};

use crate::airspace::Airspace;

/// A point that is moved clear ends this many radii from what it was too near to.
const CLEAR: f64 = 1.002;
/// A body has at least this share of a cell as its radius, so that it cannot lie in a surface.
const LEAST_RADIUS: f64 = 1e-3;
const MOST_PUSHES: u32 = 12;
const MOST_SLIDES: u32 = 3;
/// A flight's altitude is checked at no more points than this, for each leg.
const MOST_SAMPLES: f64 = 512.0;
/// A band counts as no deeper than this many cells, for the margin that is kept from its edges.
pub(crate) const DEEP: f64 = 12.0;
const CAST_BISECTIONS: u32 = 12;

#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub air: &'a Airspace,
    pub radius: f64,
    pub bounds: Extent,
    pub altitude: Option<[f64; 2]>,
    /// The filter has a band or a box.
    pub has_limits: bool,
    pub obstacles: Option<&'a Scenery>,
}

impl<'a> Space<'a> {
    pub fn new(air: &'a Airspace, traveler: Traveler<'_>) -> Self {
        let (limits, radius) =
            (traveler.filter.flight_filter(), max(LEAST_RADIUS * air.cell, traveler.body.radius.into()));
        let bounds =
            limits.inside.map_or(air.bounds, |corners| Extent::of(corners.map(|corner| within(air.bounds, corner))));
        // A band with no depth could not be kept to over any slope.
        let altitude = limits.altitude.map(|[least, most]| {
            let least = max(least, CLEAR * radius);
            [least, max(most, least + air.cell)]
        });
        let has_limits = limits != Default::default();
        Self { air, radius, bounds, altitude, has_limits, obstacles: air.obstacles.scenery(air) }
    }

    pub fn nearest_solid(&self, point: DVec3, limit: f64) -> Option<Contact> {
        let of_level = self.air.scenery.nearest(point, limit);
        let limit = of_level.map_or(limit, |contact| contact.distance);
        self.obstacles.and_then(|obstacles| obstacles.nearest(point, limit)).or(of_level)
    }

    /// Whether a straight flight touches nothing.
    #[inline]
    pub fn is_free(&self, from: DVec3, to: DVec3) -> bool {
        self.is_free_of_obstacles(from, to) && self.air.scenery.is_clear(from, to, self.radius)
    }

    #[inline]
    pub fn is_free_of_obstacles(&self, from: DVec3, to: DVec3) -> bool {
        self.obstacles.is_none_or(|obstacles| obstacles.is_clear(from, to, self.radius))
    }

    /// Whether it also keeps to the band.
    #[inline]
    pub fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        self.is_free(from, to) && (self.altitude.is_none() || self.keeps_altitude(from, to))
    }

    fn keeps_altitude(&self, from: DVec3, to: DVec3) -> bool {
        let count = clamp((xz(to - from).length() / self.air.cell).ceil(), 1.0, MOST_SAMPLES) as u32;
        (0..=count).all(|sample| {
            let point = from.lerp(to, f64::from(sample) / f64::from(count));
            (self.height_in_band(point, 0.0) - point.y).abs() <= 1e-6 * self.air.cell
        })
    }

    /// The height of whatever is below a point, or else that of the airspace's bottom.
    pub fn ground_below(&self, point: DVec3) -> f64 {
        let bottom = self.air.bounds.low.y;
        self.air.scenery.height_below(point, bottom - self.air.cell).unwrap_or(bottom)
    }

    /// The nearest height that is in the band, and within that by a share of its depth.
    pub fn height_in_band(&self, point: DVec3, margin: f64) -> f64 {
        let Some([least, most]) = self.altitude else { return point.y };
        let (ground, margin) = (self.ground_below(point), margin * min(most - least, DEEP * self.air.cell));
        clamp(point.y, ground + least + margin, ground + most - margin)
    }

    /// The nearest point at which the body touches nothing, if pushing it out of things finds one.
    pub fn settle(&self, point: DVec3) -> Option<DVec3> {
        let point = within(self.bounds, Some(point).filter(|point| point.is_finite())?);
        let ways = self.air.obstacles.ways_out(point, CLEAR * self.radius);
        if ways.is_empty() {
            return self.push_clear(point);
        }
        // An obstacle may stand against a wall, or on the floor.
        let mut open = ways.into_iter().filter(|&out| !self.air.scenery.blocks(point, out));
        open.find_map(|out| {
            self.push_clear(within(self.bounds, out)).filter(|&at| self.air.obstacles.around(at).is_none())
        })
    }

    fn push_clear(&self, mut point: DVec3) -> Option<DVec3> {
        for _ in 0..MOST_PUSHES {
            let Some(contact) = self.nearest_solid(point, self.radius) else { return Some(point) };
            let normal = contact.normal.normalize_or(DVec3::Y);
            // Feet that are on a floor, or a hair under it, belong above it.
            let is_on_floor = normal.y.abs() > 0.5 && contact.distance < 1e-3 * self.radius;
            let is_sunk = normal.y > 0.5 && contact.distance < 0.5 * self.radius && contact.theirs.y > point.y;
            let away = if is_on_floor || is_sunk { normal * normal.y.signum() } else { point - contact.theirs };
            point = within(self.bounds, contact.theirs + away.normalize_or(normal) * (CLEAR * self.radius));
        }
        None
    }

    /// The same, and then straight up or down into the band, as far as that is clear.
    pub fn settle_in_band(&self, point: DVec3) -> Option<DVec3> {
        let point = self.settle(point)?;
        if self.altitude.is_none() {
            return Some(point);
        }
        Some(self.cast(point, within(self.bounds, point.with_y(self.height_in_band(point, 0.01)))))
    }

    /// Where a straight flight stops.
    pub fn cast(&self, mut from: DVec3, to: DVec3) -> DVec3 {
        let mut blocked = within(self.bounds, to);
        if self.is_free(from, blocked) {
            return blocked;
        }
        let start = from;
        for _ in 0..CAST_BISECTIONS {
            let middle = from.midpoint(blocked);
            *if self.is_free(start, middle) { &mut from } else { &mut blocked } = middle;
        }
        from
    }

    /// Moves along whatever is in the way. One that is in its band is held there, where the ground is smooth.
    pub fn slide(&self, from: DVec3, displacement: DVec3) -> DVec3 {
        let is_inside = self.bounds.distance(from) == 0.0;
        let confine = |point| within(if is_inside { self.bounds } else { self.air.bounds }, point);
        let mut to = confine(from + displacement);
        if self.altitude.is_some() {
            let change = self.height_in_band(to, 0.0) - to.y;
            to.y += if change.abs() <= displacement.length() { change } else { 0.0 };
        }
        for _ in 0..MOST_SLIDES {
            if self.is_free(from, to) {
                return to;
            }
            let of_obstacle = self.obstacles.and_then(|obstacles| obstacles.tightest(from, to, self.radius));
            let Some(contact) = of_obstacle.or_else(|| self.air.scenery.tightest(from, to, self.radius)) else { break };
            // It keeps to the near side of the plane that touches what it has met.
            let Some(nearest) = self.nearest_solid(from.midpoint(contact.ours), 2.0 * self.radius + from.distance(to))
            else {
                break;
            };
            let away = (from - nearest.theirs).normalize_or_zero();
            let room = min((from - nearest.theirs).dot(away), CLEAR * self.radius);
            to = confine(to + away * max(room - (to - nearest.theirs).dot(away), 0.0));
        }
        self.cast(from, to)
    }
}

pub(crate) fn within(Extent { low, high }: Extent, point: DVec3) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| clamp(point[axis], low[axis], high[axis])))
}
