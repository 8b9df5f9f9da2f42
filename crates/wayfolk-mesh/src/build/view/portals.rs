//! Makes the contours on the two sides of each seam agree, then fills them with triangles.
//!
//! The two sides were cut apart, so their rounded ends can differ. A portal is the stretch that both have. Its two
//! ends are put into both contours, which then share the edge exactly.

use glam::IVec2;

use super::contours::{Contours, DRIFT, untangle};
use super::convex::Pieces;
use super::sheets::paired_with;
use super::usable::UsableFloor;
use crate::build::{Link, Triangle, Triangulation};
use crate::lattice::dot;

/// One side of a portal.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    /// The edge of the tile's contours that it lies along.
    edge: u32,
    ends: [IVec2; 2],
    /// Shared by the two sides.
    number: u32,
}

/// The portals of each tile, in the order in which its contours pass them.
pub(super) fn agree(usable: UsableFloor<'_>, tiles: &[Contours]) -> Vec<Vec<Portal>> {
    let edge_ends = |(tile, edge): (usize, u32)| tiles[tile].edges[edge as usize];
    let progress = |side, point: IVec2| dot(point - edge_ends(side)[0], edge_ends(side)[1] - edge_ends(side)[0]);
    let mut stretches = Vec::new();
    for (tile, contours) in tiles.iter().enumerate() {
        for &(seam, edge) in &contours.along_seams {
            let Some(twin) = usable.twin(seam) else { continue };
            let ([from, to], other_tile) = (usable.ends(seam), usable.tile_of(twin / 3));
            let order = |point: &IVec2| (dot(*point - from, to - from), point.to_array());
            for other_edge in paired_with(&tiles[other_tile].along_seams, twin) {
                let sides = [(tile, edge), (other_tile, other_edge as u32)];
                let [[a, b], [c, d]] = sides.map(edge_ends);
                let first = std::cmp::max_by_key(from, std::cmp::max_by_key(a, d, order), order);
                let last = std::cmp::min_by_key(to, std::cmp::min_by_key(b, c, order), order);
                if sides[0] < sides[1] && order(&first) < order(&last) {
                    stretches.push((sides, [first, last]));
                }
            }
        }
    }
    // Seams in a straight line between the same two edges make one portal.
    stretches.sort_by_key(|&(sides, ends)| (sides, progress(sides[0], ends[0])));
    stretches.dedup_by(|next, kept| {
        let joins = next.0 == kept.0 && next.1[0] == kept.1[1];
        if joins {
            kept.1[1] = next.1[1];
        }
        joins
    });

    let mut portals = vec![Vec::new(); tiles.len()];
    for (number, ([one, other], [first, last])) in (0..).zip(stretches) {
        portals[one.0].push(Portal { edge: one.1, ends: [first, last], number });
        portals[other.0].push(Portal { edge: other.1, ends: [last, first], number });
    }
    for (tile, portals) in portals.iter_mut().enumerate() {
        portals.sort_by_key(|portal| (portal.edge, progress((tile, portal.edge), portal.ends[0] + portal.ends[1])));
    }
    portals
}

/// The triangles of a tile's sheets.
pub(super) fn fill(contours: &Contours, mut portals: &[Portal], triangulation: &mut Triangulation) -> Pieces {
    let mut pieces = Pieces::default();
    for loops in contours.loops.chunk_by(|a, b| a.0 == b.0) {
        let mut outlines = Vec::new();
        for (_, edges) in loops {
            let own;
            (own, portals) = portals.split_at(portals.partition_point(|portal| (portal.edge as usize) < edges.end));
            outlines.push(with_portals(&contours.edges[edges.clone()], edges.start as u32, own));
        }
        // Moving a point by a step can make a sliver cross itself.
        let triangles = triangulate(&outlines, triangulation).or_else(|| triangulate(&mend(&outlines), triangulation));
        let first = pieces.edge_count();
        for Triangle { corners, links } in triangles.unwrap_or_default() {
            let links = links.map(|link| if let Link::Inner(twin) = link { Link::Inner(first + twin) } else { link });
            pieces.add(loops[0].0, corners.map(|corner| triangulation.vertex(corner)).into_iter().zip(links));
        }
    }
    pieces
}

type Outline = Vec<(IVec2, Link)>;

/// A contour with the ends of its portals put in, in place of its own points where those are close.
fn with_portals(edges: &[[IVec2; 2]], first_edge: u32, portals: &[Portal]) -> Outline {
    let mut points = Vec::with_capacity(edges.len() + 2 * portals.len());
    let mut portals = portals.iter().peekable();
    for (edge, ends) in (first_edge..).zip(edges) {
        points.push((ends[0], Link::Wall, false));
        while let Some(portal) = portals.next_if(|portal| portal.edge == edge) {
            points.extend([(portal.ends[0], Link::Open(portal.number), true), (portal.ends[1], Link::Wall, true)]);
        }
    }
    let is_replaced = |position: usize| {
        let is_close = |other: usize| {
            let (point, _, is_portal_end) = points[other % points.len()];
            is_portal_end && (point - points[position].0).abs().max_element() <= DRIFT
        };
        !points[position].2 && (is_close(position + 1) || is_close(position + points.len() - 1))
    };
    (0..points.len())
        .filter(|&position| !is_replaced(position))
        .map(|position| (points[position].0, points[position].1))
        .collect()
}

fn triangulate(outlines: &[Outline], triangulation: &mut Triangulation) -> Option<Vec<Triangle>> {
    triangulation.clear();
    let vertices: Vec<Vec<u32>> = outlines
        .iter()
        .map(|outline| outline.iter().map(|&(point, _)| triangulation.add_vertex(point)).collect())
        .collect();
    for (outline, vertices) in outlines.iter().zip(&vertices) {
        for (corner, &(_, link)) in outline.iter().enumerate() {
            triangulation.add_edge(vertices[corner], vertices[(corner + 1) % vertices.len()], link);
        }
    }
    triangulation.triangles()
}

/// Outlines that do not cross, with each portal that came through whole.
fn mend(outlines: &[Outline]) -> Vec<Outline> {
    let key = |from: IVec2, to: IVec2| [from.to_array(), to.to_array()];
    let mut links = std::collections::BTreeMap::new();
    for outline in outlines {
        for (corner, &(from, link)) in outline.iter().enumerate() {
            links.insert(key(from, outline[(corner + 1) % outline.len()].0), link);
        }
    }
    let points: Vec<Vec<IVec2>> =
        outlines.iter().map(|outline| outline.iter().map(|corner| corner.0).collect()).collect();
    let relink = |contour: Vec<IVec2>| {
        let link = |corner: usize| links.get(&key(contour[corner], contour[(corner + 1) % contour.len()])).copied();
        (0..contour.len()).map(|corner| (contour[corner], link(corner).unwrap_or(Link::Wall))).collect()
    };
    untangle(&points).into_iter().map(relink).collect()
}
