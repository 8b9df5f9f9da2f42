//! Finds where on the mesh a point stands. It does the job of Detour's `findNearestPoly`.

use glam::{DVec2, DVec3};
use wayfolk_core::math::{max, min};
use wayfolk_core::{Place, Point};

use super::trace::Stop;
use crate::NONE;
use crate::face::height_at;
use crate::islands::PartId;
use crate::lattice::{Bounds, TOUCH, square_of};
use crate::polygons::Spot;
use crate::view::View;

/// How far from a point the mesh may be, for the point to count as on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// Horizontally.
    pub sideways: f32,
    /// How far above the point the ground may be.
    pub up: f32,
    /// How far below the point the ground may be.
    pub down: f32,
}

/// A character's origin is often above its feet and seldom below them. So, against a unit of distance sideways,
/// ground a unit below counts as half as far, and ground a unit above as four times.
const DROP_WEIGHT: f64 = 0.5;
const RISE_WEIGHT: f64 = 4.0;

impl View<'_> {
    /// The reach that queries have by default: the radius and a quarter of the height sideways, half the height up,
    /// and the height down.
    pub fn reach(self) -> Reach {
        let height = self.body().height;
        Reach { sideways: self.inset() + height / 4.0, up: height / 2.0, down: height }
    }

    /// The place where a body at `point` stands, within the default [`reach`](Self::reach).
    pub fn locate(self, point: impl Point) -> Option<Place> {
        self.locate_within(point, self.reach())
    }

    /// The place where a body at `point` stands, if one is within `reach`.
    pub fn locate_within(self, point: impl Point, reach: Reach) -> Option<Place> {
        self.find_place(point.coordinates(), reach)
    }

    /// The height of the ground that `point` stands on, within the default [`reach`](Self::reach).
    pub fn ground_height(self, point: impl Point) -> Option<f32> {
        self.locate(point).map(|place| place.position().y)
    }

    /// The place nearest to `point`, however far away; none only if the view is empty or the point is not finite.
    pub fn nearest(self, point: impl Point) -> Option<Place> {
        self.nearest_among(point.coordinates(), &|part| self.admits_kind(&self.polygons.part(part).kind), &|_| true)
    }

    /// Two heights at one horizontal position that differ by no more than this are the same storey.
    pub(crate) fn height_tolerance(self) -> f64 {
        f64::from(self.mesh.specification.headroom_step)
    }

    fn find_place(self, point: DVec3, reach: Reach) -> Option<Place> {
        if !point.is_finite() {
            return None;
        }
        let at = self.to_lattice(point);
        // The allowance lets a point that went through `f32` be found again with no reach at all.
        let rounding = (point.x.abs() + point.y.abs() + point.z.abs() + 1.0) * f64::from(2.0 * f32::EPSILON);
        let sideways = f64::from(reach.sideways) + rounding;
        let in_reach =
            |y: f64| y - point.y <= f64::from(reach.up) + rounding && point.y - y <= f64::from(reach.down) + rounding;

        // Ground straight below is found first, and it bounds how far aside anything better can be.
        let mut best = self.ground_under(at, point.y).filter(|&(_, y)| in_reach(y));
        let mut least = best.map_or(f64::INFINITY, |(_, y)| height_cost(y, point.y));
        // Ground this near is the point's own storey, and nothing to the side need be tried.
        let is_settled = least <= DROP_WEIGHT * self.height_tolerance() + rounding;
        if !is_settled {
            let range = max(0.0, min(least, sideways));
            self.polygons_near(Bounds::around(at, range / self.step), &mut |polygon| {
                let spot = Spot { at: self.polygons.nearest(polygon, at), polygon };
                let aside = spot.at.distance(at) * self.step;
                if aside <= range && aside < least && self.admits(polygon) {
                    let y = self.height(spot);
                    let cost = aside + height_cost(y, point.y);
                    if cost < least && in_reach(y) && (aside <= rounding || !self.is_walled_off(spot, y, point)) {
                        best = Some((spot, y));
                        least = cost;
                    }
                }
            });
        }

        let (mut spot, mut y) = best?;
        if spot.at != at {
            // On a slope, a neighbour's edge can be nearer in height than the ground below. That may choose the storey,
            // but must not move the point, so walk back to straight under it.
            if let (under, Stop::Arrived) = self.trace(spot, at, TOUCH, &mut |_, _| {}) {
                let height = self.height(under);
                if in_reach(height) {
                    spot = under;
                    y = height;
                }
            }
        }
        Some(self.place_at_height(spot, y))
    }

    /// The spot and the height of the floor that is nearest to some feet, straight up or down, if the body fits there.
    #[inline]
    fn ground_under(&self, at: DVec2, feet: f64) -> Option<(Spot, f64)> {
        let square = square_of(at);
        let mut nearest = None;
        let mut least = f64::INFINITY;
        // Baked storeys are at least `min_height` apart, so ground within half of that is the nearest.
        let specification = &self.mesh.specification;
        let enough = specification.cell.map_or(0.0, |_| DROP_WEIGHT * f64::from(specification.min_height) / 2.0);
        'tiles: for slot in self.floor.tiles_at(square) {
            for face in self.floor.faces_containing(slot, at) {
                let sheet = self.polygons.face_sheets[face as usize];
                let y = height_at(self.floor.corners(face), at);
                if sheet != NONE && height_cost(y, feet) < least {
                    nearest = Some((slot, sheet, y));
                    least = height_cost(y, feet);
                    if least <= enough {
                        break 'tiles;
                    }
                }
            }
        }
        let (slot, sheet, y) = nearest?;
        let tile = self.polygons.tile(slot);
        let polygon = tile.index.at(square).map(|polygon| tile.polygons.start + polygon).find(|&polygon| {
            self.polygons.poly(polygon).sheet == sheet && self.polygons.contains(polygon, at) && self.admits(polygon)
        })?;
        Some((Spot { at, polygon }, y))
    }

    /// Whether the line from a spot at height `y` to a point enters the floor through a wall. The point then stands on
    /// other ground, and must not be snapped to the spot, however near that is.
    pub(super) fn is_walled_off(self, spot: Spot, y: f64, point: DVec3) -> bool {
        let from = spot.at;
        let to = self.to_lattice(point);
        let mut is_walled_off = false;
        let heights = min(y, point.y) - self.height_tolerance()..max(y, point.y) + self.height_tolerance();
        self.floor.faces_near(Bounds::around((from + to) / 2.0, from.distance(to) / 2.0), |face| {
            let corners = self.floor.corners(face);
            for side in (0..3).filter(|&side| self.floor.faces[face as usize].twins[side] == NONE) {
                let start = corners[side];
                let end = corners[(side + 1) % 3];
                let (a, b) = (start.at.as_dvec2(), end.at.as_dvec2());
                let side_a = (to - from).perp_dot(a - from);
                let side_b = (to - from).perp_dot(b - from);
                let height = f64::from(start.y) + f64::from(end.y - start.y) * side_a / (side_a - side_b);
                // The spot is over a step outside this wall and the point is not, the line passes between the wall's
                // ends, and the wall is at their height.
                is_walled_off |= (b - a).perp_dot(from - a) < -a.distance(b)
                    && (b - a).perp_dot(to - a) > -a.distance(b)
                    && side_a >= 0.0
                    && side_b <= 0.0
                    && heights.contains(&height);
            }
        });
        is_walled_off
    }

    /// The place nearest to `point` that `suits`, in the parts that `count`. Within a polygon it is the nearest horizontally.
    pub(crate) fn nearest_among(
        self,
        point: DVec3,
        counts: &dyn Fn(PartId) -> bool,
        suits: &dyn Fn(Place) -> bool,
    ) -> Option<Place> {
        let at = self.to_lattice(point);
        let mut best = None;
        let mut least = f64::INFINITY;
        // The range doubles until it holds the answer, so that the work follows the distance and not the map.
        let mut range = f64::from(self.body().height) / self.step + 1.0;
        while point.is_finite() {
            let query = Bounds::around(at, range);
            self.polygons_near(query, &mut |polygon| {
                if self.polygons.bounds(polygon).distance_squared(at) * self.step * self.step < least
                    && counts(self.polygons.part_of(polygon))
                {
                    let place = self.place(Spot { at: self.polygons.nearest(polygon, at), polygon });
                    let distance = place.point().distance_squared(point);
                    if distance < least && suits(place) {
                        best = Some(place);
                        least = distance;
                    }
                }
            });
            if least.sqrt() <= range * self.step || query == Bounds::around(at, f64::INFINITY) {
                break;
            }
            range = min(least.sqrt() / self.step * 1.001, 4.0 * range);
        }
        best
    }

    /// The face of the floor that a body at `point` stands on, whether or not it fits there, and its height.
    #[cfg(feature = "agents")]
    pub(crate) fn floor_under(self, point: DVec3) -> Option<(u32, f64)> {
        let at = self.to_lattice(point);
        let reach = self.reach();
        let mut best = None;
        let mut least = f64::INFINITY;
        self.floor.faces_at(at, |face, y| {
            let cost = height_cost(y, point.y);
            if cost < least && y - point.y <= reach.up.into() && point.y - y <= reach.down.into() {
                best = Some((face, y));
                least = cost;
            }
        });
        best
    }
}

/// How far ground at height `y` counts as being from feet at height `feet`.
pub(crate) fn height_cost(y: f64, feet: f64) -> f64 {
    if y > feet { RISE_WEIGHT * (y - feet) } else { DROP_WEIGHT * (feet - y) }
}
