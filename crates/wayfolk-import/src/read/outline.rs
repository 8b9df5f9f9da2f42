//! Triangulates the inside of a flat outline.
//!
//! It is a constrained Delaunay triangulation, which avoids slivers. One along a nearly straight run of vertices would
//! turn over when a navmesh's vertices are rounded.

use std::collections::BTreeSet;

use glam::DVec2;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

/// Anticlockwise triangles that fill an anticlockwise outline, as indices of its corners. `None` if it crosses itself.
pub(super) fn triangulate(outline: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    // Corners that coincide share a vertex.
    let (mut vertex_at, mut corner_at) = (Vec::new(), Vec::new());
    for (corner, point) in outline.iter().enumerate() {
        vertex_at.push(mesh.insert(spade::mitigate_underflow(Point2::new(point.x, point.y))).ok()?);
        corner_at.resize(mesh.num_vertices(), corner);
    }

    let mut border = BTreeSet::new();
    for (corner, &from) in vertex_at.iter().enumerate() {
        let to = vertex_at[(corner + 1) % outline.len()];
        if from == to {
            continue;
        }
        let edges = mesh.try_add_constraint(from, to);
        if edges.is_empty() {
            return None;
        }
        // An edge that is run both ways is the slit to a hole, or a spike, and borders nothing.
        for edge in edges {
            if !border.remove(&edge.rev()) {
                border.insert(edge);
            }
        }
    }

    let mut is_inside = vec![false; mesh.num_all_faces()];
    let (mut pending, mut triangles) = (Vec::from_iter(border.iter().copied()), Vec::new());
    while let Some(edge) = pending.pop() {
        let face = mesh.directed_edge(edge).face().as_inner()?;
        if !std::mem::replace(&mut is_inside[face.index()], true) {
            triangles.push(face.vertices().map(|vertex| corner_at[vertex.index()]));
            let edges = face.adjacent_edges().map(|edge| edge.fix());
            pending.extend(edges.into_iter().filter(|edge| !border.contains(edge)).map(|edge| edge.rev()));
        }
    }
    Some(triangles)
}
