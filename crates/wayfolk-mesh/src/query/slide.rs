//! The clamped step: moves by a displacement, along any wall in the way.
//!
//! Think of the displacement as a velocity kept up for one unit of time. Against a wall only its part along the wall
//! acts. The result then depends on the walls alone, and not on how the floor is cut.

use glam::{DVec2, DVec3};
use wayfolk_core::math::{max, plan};
use wayfolk_core::{Place, Point};

use super::trace::Stop;
use crate::lattice::{RANGE, TOUCH};
use crate::polygons::{Edge, Spoke};
use crate::view::{Spot, View};

impl View<'_> {
    /// Moves from a place by a displacement, of which x and z count, sliding along walls.
    ///
    /// It never passes through a wall, changes floor or moves further than asked. A displacement that is not finite
    /// moves nothing.
    pub fn slide(self, from: Place, displacement: impl Point) -> Place {
        let mut velocity = plan(displacement.coordinates()) / self.step;
        let size = max(velocity.x.abs(), velocity.y.abs());
        let Some(mut spot) = self.spot(from).filter(|_| velocity.is_finite() && size > 0.0) else { return from };
        // No map is this wide, and longer lines would lose the precision that the walk needs.
        let longest = 1024.0 * f64::from(RANGE);
        if size > longest {
            velocity *= longest / size;
        }
        let mut time = 1.0;
        // Each round ends further along the velocity, at a vertex, so none is met twice.
        for _ in 0..self.polygons.edges.len() {
            let (end, stop) = self.trace(spot, spot.at + velocity * time, TOUCH, &mut |_, _| {});
            time -= max((end.at - spot.at).dot(velocity), 0.0) / velocity.length_squared();
            spot = end;
            let Some((polygon, toward)) = self.way_along_wall(stop, velocity) else { break };
            let needed = (toward - spot.at).length_squared() / (toward - spot.at).dot(velocity);
            if needed.is_nan() || needed <= 0.0 || time <= 0.0 {
                break;
            }
            if needed >= time {
                spot = Spot { at: spot.at + (toward - spot.at) * (time / needed), polygon };
                break;
            }
            (spot, time) = (Spot { at: toward, polygon }, time - needed);
        }
        self.place(spot)
    }

    /// The same as a slide, for the usual step of an agent: one that stays well inside its polygon.
    pub(crate) fn step_within(self, from: Place, displacement: DVec3) -> Option<Place> {
        let (polygon, start) = (from.cell(), self.to_lattice(from.point()));
        let end = start + plan(displacement) / self.step;
        let holds_both = |(edge, to): (&Edge, DVec2)| {
            let along = to - edge.from;
            along.perp_dot(start - edge.from) >= 0.0 && along.perp_dot(end - edge.from) > 0.0
        };
        let is_inside = start != end
            && self.polygons.exists(polygon)
            && self.admits(polygon)
            && self.polygons.sides(polygon).all(holds_both);
        (is_inside && self.is_on_floor_of(self.as_spot(from), from)).then(|| self.place(Spot { at: end, polygon }))
    }

    /// The end of the wall that a blocked body slides toward, with the wall's polygon.
    fn way_along_wall(&self, stop: Stop, velocity: DVec2) -> Option<(u32, DVec2)> {
        match stop {
            Stop::Arrived => None,
            Stop::Wall(wall) => {
                let (from, [along, _]) = self.polygons.sector(wall);
                Some((wall.polygon, if along.dot(velocity) > 0.0 { from + along } else { from }))
            }
            Stop::Vertex(vertex) => {
                let (mut best, mut fastest) = (None, 0.0);
                for (end, wall) in self.walls_at(vertex).into_iter().enumerate() {
                    let (at, directions) = self.polygons.sector(wall);
                    let speed = directions[end].dot(velocity) / directions[end].length();
                    if speed > fastest {
                        (best, fastest) = (Some((wall.polygon, at + directions[end])), speed);
                    }
                }
                best
            }
        }
    }

    /// The spokes at the clockwise and the anticlockwise end of a vertex's fan.
    pub(crate) fn walls_at(&self, vertex: Spoke) -> [Spoke; 2] {
        [false, true].map(|anticlockwise| self.fan(vertex, anticlockwise).last().unwrap_or(vertex))
    }
}
