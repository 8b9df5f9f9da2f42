//! Why a body cannot stand at a point.

use glam::DVec3;
use wayfolk_core::math::{max, nearest_on_segment, xz};
use wayfolk_core::{Cause, Explanation, Point};

use super::Omission;
use crate::NONE;
use crate::builder::notes::Rejection;
use crate::builder::view::{UsableFloor, heights_of};
use crate::edits::Role;
use crate::lattice::Bounds;
use crate::polygons::GroundKind;
use crate::query::{Reach, height_cost};
use crate::specification::CORNER_BULGE;
use crate::specification::SizeClass;
use crate::view::View;

/// Something straight above or below a point.
#[derive(Clone, Copy)]
struct Surface {
    y: f64,
    kind: SurfaceKind,
}

#[derive(Clone, Copy)]
enum SurfaceKind {
    Floor(u32),
    LeftOut(Omission),
}

/// The nearest point of the floor's border.
#[derive(Clone, Copy)]
struct FloorWall {
    point: DVec3,
    /// It is a wall only because the tile beyond is not loaded.
    is_unloaded: bool,
}

#[derive(Clone, Copy)]
pub(super) struct NearObstacle {
    pub id: wayfolk_core::VolumeId,
    pub distance: f64,
}

/// A suggested radius is this many steps smaller than would just fit.
const ROUNDING_STEPS: f64 = 4.0;

impl View<'_> {
    /// Why this view's body cannot stand at a point; none if it can.
    ///
    /// The point is taken to be on the nearest surface within [`reach`](Self::reach) above or below it. If there is
    /// none, [`Explanation::beyond`] is the nearest one further up or down.
    pub fn why_at(self, point: impl Point) -> Option<Explanation> {
        let point = point.coordinates();
        let reach = self.reach();
        let surfaces = self.surfaces_at(point);
        let cost = |&Surface { y, kind }: &Surface| match kind {
            SurfaceKind::Floor(_) => height_cost(y, point.y),
            // The floor's straightened border may lie over cells that were left out.
            SurfaceKind::LeftOut(_) => height_cost(y, point.y) + self.height_tolerance() / 2.0,
        };
        let nearest = |counts: &dyn Fn(f64) -> bool| {
            surfaces
                .iter()
                .filter(|entry| counts(entry.y - point.y))
                .min_by(|a, b| cost(a).total_cmp(&cost(b)))
                .copied()
        };
        let is_solid =
            |entry: &Surface| matches!(entry.kind, SurfaceKind::LeftOut(Omission { rejection: Rejection::Solid, .. }));
        let in_reach = nearest(&|rise| rise <= reach.up.into() && -rise <= reach.down.into());
        match in_reach.or_else(|| nearest(&|rise| rise <= 0.0).filter(is_solid)) {
            Some(Surface { y, kind: SurfaceKind::Floor(face) }) => self.why_on_face(face, point.with_y(y)),
            Some(Surface { y, kind: SurfaceKind::LeftOut(omission) }) => {
                Some(self.explain_omission(omission, point.with_y(y)))
            }
            None => Some(
                Explanation::new(self.why_nothing(point), point)
                    .with_beyond(nearest(&|_| true).map(|entry| point.with_y(entry.y))),
            ),
        }
    }

    fn surfaces_at(self, point: DVec3) -> Vec<Surface> {
        let at = self.to_lattice(point);
        let mut surfaces = Vec::new();
        if !point.is_finite() {
            return surfaces;
        }
        self.floor.faces_at(at, |face, y| surfaces.push(Surface { y, kind: SurfaceKind::Floor(face) }));
        if let Some(slot) = self.floor.slot_of(self.mesh.specification.tile_at(xz(point))) {
            for omission in self.omissions(slot) {
                let nearest = omission.nearest(point);
                if xz(nearest) == xz(point) {
                    surfaces.push(Surface { y: nearest.y, kind: SurfaceKind::LeftOut(omission) });
                }
            }
        }
        surfaces
    }

    pub(super) fn explain_omission(self, omission: Omission, at: DVec3) -> Explanation {
        let measure = f32::from(omission.measure);
        let plain = |cause| Explanation::new(cause, at);
        match omission.rejection {
            Rejection::Steep => plain(Cause::TooSteep).with_bake(None, (measure < 90.0).then(|| measure.to_radians())),
            Rejection::Low => plain(Cause::TooLow).with_size(None, self.height_under(omission.measure)),
            Rejection::Ledge => plain(Cause::TooNearWall),
            Rejection::Solid => plain(Cause::InsideSolid),
            Rejection::Marked => plain(Cause::Unwalkable),
            Rejection::Underside => plain(Cause::FacesDown),
        }
    }

    /// The height that fits under a ceiling, from its note's measure.
    pub(super) fn height_under(self, measure: u8) -> Option<f32> {
        Some(Explanation::round_for_display(f64::from(measure) / 16.0 * self.height_tolerance(), false))
            .filter(|&height| height > 0.0)
    }

    fn why_nothing(self, point: DVec3) -> Cause {
        let Some(cell) = self.mesh.cell().filter(|_| point.is_finite()) else {
            return if self.mesh.lacks_tile_at(point) { Cause::NotLoaded } else { Cause::NoGround };
        };
        // The cells at the foot of a wall hold nothing but the wall.
        let at = self.to_lattice(point);
        let range = 2.0 * f64::from(cell) / self.step;
        let mut is_by_floor = false;
        self.floor.faces_near(Bounds::around(at, range), |face| {
            let wall = |edge: u32| (self.floor.twin(edge) == NONE).then(|| self.nearest_on_edge(edge, point));
            is_by_floor |= (3 * face..3 * face + 3).filter_map(wall).any(|near| {
                xz(near - point).length() <= range * self.step
                    && (near.y - point.y).abs() <= 2.0 * self.height_tolerance()
            });
        });
        if self.mesh.lacks_tile_at(point) {
            Cause::NotLoaded
        } else if is_by_floor {
            Cause::TooNearWall
        } else if self.floor.tiles.iter().all(|tile| tile.notes.is_none()) {
            Cause::Unknown
        } else {
            Cause::NoGround
        }
    }

    fn why_on_face(self, face: u32, at: DVec3) -> Option<Explanation> {
        let unit = self.mesh.specification.headroom_step;
        let plain = |cause| Explanation::new(cause, at);
        let here = Reach { sideways: self.mesh.specification.step, up: unit / 2.0, down: unit / 2.0 };
        if self.locate_within(at, here).is_some() {
            return None;
        }
        if let Some(place) = self.unblocked().locate_within(at, here) {
            return Some(plain(self.blocker_of(self.polygons.kind(place.cell()))));
        }
        let ground = &self.floor.faces[face as usize];
        if ground.is_pruned {
            return Some(plain(Cause::Pruned));
        }
        if ground.headroom < self.prepared.class.headroom {
            return Some(plain(Cause::TooLow).with_size(
                None,
                Some(Explanation::round_for_display((f32::from(ground.headroom) * unit).into(), false)),
            ));
        }
        let radius_for = |distance: f64| {
            Some(Explanation::round_for_display(max(distance / CORNER_BULGE - ROUNDING_STEPS * self.step, 0.0), false))
                .filter(|&radius| radius > 0.0)
        };
        let wall = self.nearest_floor_wall(face, at);
        let to_wall = wall.map_or(f64::INFINITY, |wall| xz(wall.point - at).length() + f64::from(self.mesh.inset()));
        Some(match self.nearest_obstacle(at) {
            Some(NearObstacle { id, distance }) if distance <= to_wall => {
                plain(Cause::Obstacle(id)).with_size(radius_for(distance), None)
            }
            _ if wall.is_some_and(|wall| wall.is_unloaded) => plain(Cause::NotLoaded),
            _ => plain(Cause::TooNearWall)
                .with_size(wall.and(radius_for(to_wall)), None)
                .with_beyond(wall.map(|wall| wall.point)),
        })
    }

    /// What keeps this view's body out of ground of some kind.
    pub(super) fn blocker_of(self, kind: &GroundKind) -> Cause {
        let mut closed =
            kind.volumes.iter().filter(|&&door| self.mesh.volume(door).is_some_and(|door| self.is_shut_out_by(door)));
        let forbidden = std::iter::once(kind.area).chain(self.layers_over(kind)).find(|&area| !self.admits_area(area));
        closed.next().map_or(Cause::Filtered(forbidden.unwrap_or(kind.area)), |&door| Cause::ClosedDoor(door))
    }

    /// The nearest obstacle that is at the height of a body which stands at a point, and its distance.
    pub(super) fn nearest_obstacle(self, point: DVec3) -> Option<NearObstacle> {
        let obstacles = self.mesh.volumes_near(Bounds::around(self.to_lattice(point), 1.0)).filter(|volume| {
            let [low, high] = heights_of(&volume.shape, volume.role, &self.mesh.specification, self.prepared.class);
            volume.role == Role::Obstacle
                && low - self.height_tolerance() < point.y
                && point.y < high + self.height_tolerance() / 8.0
        });
        obstacles
            .map(|volume| NearObstacle { id: volume.id, distance: volume.shape.horizontal_distance(point) })
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The nearest point of a wall or a low ceiling's edge, across connected floor and within the body's margin, and
    /// whether that is the edge of what is loaded.
    fn nearest_floor_wall(self, face: u32, point: DVec3) -> Option<FloorWall> {
        let usable = UsableFloor { floor: self.floor, class: SizeClass { wall_radius: 0, ..self.prepared.class } };
        let mut least = self.margin_width(self.prepared.class.wall_radius);
        let mut found = None;
        let mut seen = std::collections::BTreeSet::from([face]);
        let mut pending = vec![face];
        while let Some(face) = pending.pop() {
            for edge in 3 * face..3 * face + 3 {
                let near = self.nearest_on_edge(edge, point);
                match usable.twin(edge) {
                    _ if xz(near - point).length() > least => {}
                    Some(twin) => pending.extend(seen.insert(twin / 3).then_some(twin / 3)),
                    None => (least, found) = (xz(near - point).length(), Some((near, edge))),
                }
            }
        }
        let (point, edge) = found?;
        Some(FloorWall { point, is_unloaded: self.floor.leads_to_unloaded(edge) })
    }

    /// The point of an edge of the floor that is nearest horizontally.
    pub(super) fn nearest_on_edge(self, edge: u32, point: DVec3) -> DVec3 {
        let [from, to] = self.floor.ends(edge);
        let at = nearest_on_segment(self.to_lattice(point), from.at.as_dvec2(), to.at.as_dvec2());
        let share = at.distance(from.at.as_dvec2()) / (to.at - from.at).as_dvec2().length();
        self.to_world(at, f64::from(from.y) + f64::from(to.y - from.y) * share)
    }
}
