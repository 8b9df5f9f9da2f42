//! Moves by a displacement, sliding along any wall that is hit. It does the job of Detour's `moveAlongSurface`.
//!
//! Think of the displacement as a velocity that is kept up for one unit of time. Against a wall only its component
//! along the wall acts. The result then depends on the walls alone, and not on how the floor is cut into polygons.

use glam::DVec2;
use wayfolk_core::math::{max, xz};
use wayfolk_core::{Place, Point};

use super::trace::Stop;
use crate::lattice::{RANGE, TOUCH};
use crate::polygons::{HalfEdge, Sector, Spot};
use crate::view::View;

impl View<'_> {
    /// Moves from a place by a displacement, of which x and z count, sliding along walls.
    ///
    /// It never passes through a wall, changes floor or moves further than asked. A displacement that is not finite
    /// moves nothing.
    #[cfg_attr(feature = "accelerators", inline(always))]
    pub fn slide(self, from: Place, displacement: impl Point) -> Place {
        let velocity = xz(displacement.coordinates()) / self.step;
        self.walk_within(from, self.to_lattice(from.point()) + velocity)
            .unwrap_or_else(|| self.slide_across(from, velocity))
    }

    #[inline(never)]
    fn slide_across(mut self, from: Place, mut velocity: DVec2) -> Place {
        let size = max(velocity.x.abs(), velocity.y.abs());
        let Some(spot) = self.spot(from).filter(|_| velocity.is_finite() && size > 0.0) else { return from };
        let mut spot = self.start_at(spot);
        // No map is this wide, and longer lines would lose the precision that the walk needs.
        let longest = 1024.0 * f64::from(RANGE);
        if size > longest {
            velocity *= longest / size;
        }
        let mut time = 1.0;
        // Each round walks straight until it hits a wall, then follows that wall to its end. It ends further along the
        // velocity, so no vertex is met twice.
        for _ in 0..self.polygons.edges.len() {
            let (end, stop) = self.trace(spot, spot.at + velocity * time, TOUCH, &mut |_, _| {});
            time -= max((end.at - spot.at).dot(velocity), 0.0) / velocity.length_squared();
            spot = end;
            let Some((polygon, toward)) = self.end_of_wall(stop, velocity) else { break };
            // The time that it takes to reach the wall's end.
            let needed = (toward - spot.at).length_squared() / (toward - spot.at).dot(velocity);
            if needed.is_nan() || needed <= 0.0 || time <= 0.0 {
                break;
            }
            if needed >= time {
                spot = Spot { at: spot.at + (toward - spot.at) * (time / needed), polygon };
                break;
            }
            spot = Spot { at: toward, polygon };
            time -= needed;
        }
        self.place(spot)
    }

    /// The usual step of an agent: one that stays inside its polygon.
    #[cfg_attr(feature = "accelerators", inline(always))]
    pub(super) fn walk_within(&self, from: Place, to: DVec2) -> Option<Place> {
        let start = self.as_spot(from);
        let end = Spot { at: to, ..start };
        let is_inside = crate::OPTIMIZE_FOR_SPEED
            && start != end
            && self.polygons.exists(start.polygon)
            && self.polygons.contains_all(start.polygon, [start.at, end.at], 0.0)
            && self.admits(start.polygon)
            && self.can_afford(start.polygon);
        let y = is_inside.then(|| self.height(end))?;
        // An end at the start's own height shows that the polygon is of that storey, and spares a second lookup.
        let is_on_floor = (y - from.point().y).abs() <= self.height_tolerance() || self.is_on_floor_of(start, from);
        is_on_floor.then(|| self.place_at_height(end, y))
    }

    /// The end of the wall that a blocked body slides toward, with the wall's polygon.
    fn end_of_wall(&self, stop: Stop, velocity: DVec2) -> Option<(u32, DVec2)> {
        match stop {
            Stop::Arrived => None,
            Stop::Wall(wall) => {
                let Sector { vertex: from, right: along, .. } = self.polygons.sector(wall);
                Some((wall.polygon, if along.dot(velocity) > 0.0 { from + along } else { from }))
            }
            Stop::Vertex(vertex) => {
                let mut best = None;
                let mut fastest = 0.0;
                for (end, wall) in self.walls_at(vertex).into_iter().enumerate() {
                    let sector = self.polygons.sector(wall);
                    let at = sector.vertex;
                    let directions = sector.sides();
                    let speed = directions[end].dot(velocity) / directions[end].length();
                    if speed > fastest {
                        best = Some((wall.polygon, at + directions[end]));
                        fastest = speed;
                    }
                }
                best
            }
        }
    }

    /// The half-edges at the clockwise and the anticlockwise end of a vertex's fan.
    pub(crate) fn walls_at(&self, vertex: HalfEdge) -> [HalfEdge; 2] {
        [false, true].map(|anticlockwise| {
            self.polygons.fan(vertex, anticlockwise, |edge| self.can_enter(edge)).last().unwrap_or(vertex)
        })
    }
}
