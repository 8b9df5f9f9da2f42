//! Which edges of a view's triangles are walls. Unlike its polygons' edges, these follow the ground.

use std::collections::BTreeSet;

use wayfolk_core::Level;

use crate::View;

/// Each wall of `surface`, which holds triangles of `view`: the number of its triangle, and its ends.
pub fn walls(view: View<'_>, surface: &Level) -> Vec<(usize, [[f32; 3]; 2])> {
    let bits = |ends: [[f32; 3]; 2]| ends.map(|end| end.map(f32::to_bits));
    // The two sides of a fence that stands free share both their vertices, and so look like an inner edge.
    let mut whole_walls = BTreeSet::new();
    for polygon in view.polygons() {
        let corners: Vec<_> = polygon.corners().map(|corner| corner.to_array()).collect();
        for (edge, _) in polygon.neighbors().enumerate().filter(|(_, neighbor)| neighbor.is_none()) {
            whole_walls.insert(bits([corners[edge], corners[(edge + 1) % corners.len()]]));
        }
    }
    let edges: Vec<_> = surface.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    let all: BTreeSet<_> = edges.iter().collect();
    let wall = |(edge, &[a, b]): (usize, &[u32; 2])| {
        let [from, to] = [a, b].map(|vertex| surface.vertices()[vertex as usize]);
        (!all.contains(&[b, a]) || whole_walls.contains(&bits([to, from]))).then_some((edge / 3, [from, to]))
    };
    edges.iter().enumerate().filter_map(wall).collect()
}
