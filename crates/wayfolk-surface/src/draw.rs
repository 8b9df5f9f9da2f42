//! Draws a surface: its triangles, their edges and its marks.

use std::collections::BTreeSet;

use wayfolk_core::Vec3;
use wayfolk_core::draw::{Draw, DrawOptions, Part, PartKind, add_marks};

use crate::Surface;

impl Draw for Surface {
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        if options.ground {
            let level = self.to_level();
            let mut ground = Part::new(PartKind::Ground, 0);
            ground.triangles = level.triangles().iter().map(|&each| level.corners(each).map(Vec3::from)).collect();
            let sides = level.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let sides: BTreeSet<_> = sides.map(|[a, b]| [a.min(b), a.max(b)]).collect();
            let mut edges = Part::new(PartKind::Edges, 0);
            edges.lines = sides.iter().map(|ends| ends.map(|end| level.vertices()[end as usize].into())).collect();
            parts.extend([ground, edges]);
        }
        if options.marks {
            add_marks(self, options, parts);
        }
    }
}
