//! Draws an airspace: its bounds, its obstacles and its roadmap.

use wayfolk_core::DVec3;
use wayfolk_core::draw::shapes::add_sides;
use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind};
use wayfolk_core::space::Extent;

use crate::airspace::Airspace;

impl Draw for Airspace {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        if options.airspace {
            let (mut part, Extent { low, high }) = (Part::new(PartKind::Airspace, 0), self.bounds);
            let corners = |y| {
                [[low.x, low.z], [high.x, low.z], [high.x, high.z], [low.x, high.z]].map(|[x, z]| DVec3::new(x, y, z))
            };
            [low.y, high.y].into_iter().for_each(|y| part.add_loop(&corners(y)));
            corners(low.y).into_iter().for_each(|foot| part.add_strip(&[foot, foot.with_y(high.y)]));
            for (_, shape) in self.obstacles() {
                add_sides(&mut part, &shape.outline(), shape.height());
            }
            // Most obstacles are the navmesh's too, which draws them solid.
            part.triangles.clear();
            parts.push(part);
        }
        if options.airways {
            let (mut part, radius) =
                (Part::new(PartKind::Airways, 0), options.body.map_or(self.radius, |body| body.radius));
            for edge in self.roadmap.edges().filter(|edge| edge.clearance >= radius) {
                part.add_strip(&edge.ends.map(|end| self.roadmap.point(end)));
            }
            parts.push(part);
        }
    }
}
