//! A navmesh's floor as something to paint on.
//!
//! The floor's triangles are as large as the bake could make them, so a mark covers just the ground that is in its
//! shape. Heights are not exact, and so a shape reaches a little farther up and down.

use glam::{DVec2, DVec3};
use wayfolk_core::markup::{BoundaryEdge, Canvas, Element, Mark, MarkId, Markup, Projection, Region};
use wayfolk_core::math::{max, min, xz};
use wayfolk_core::space::{Extent, area_normal, centroid, on_triangle, sides};

use super::mark_index::MarkIndex;
use crate::NONE;
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;

/// A mark is drawn in pieces this many times smaller than its width, and no finer than this share of its length.
const PIECES_ACROSS: f64 = 12.0;
const FINEST: f64 = 1.0 / 512.0;

/// A body that stands against a wall is beside the marks on it. This many radii allow for the rounded corners.
const BESIDE_RADII: f64 = 1.1;
/// For each side of a face that is wound to face up, the floor's number for that side.
const WORLD_SIDES: [u32; 3] = [1, 0, 2];

impl Canvas for NavMesh {
    const KEEPS_LOOSE_MARKS: bool = true;

    fn stored_markup(&self) -> &Markup {
        &self.markup
    }

    fn edit_markup(&mut self, edit: impl FnOnce(&mut Markup) -> Vec<MarkId>) {
        let changed = edit(&mut self.markup);
        self.rebuilder.mark_index.renew(&self.markup, &changed);
        if self.renew_area_volumes(changed) {
            self.finish_change();
        }
    }

    fn project(&self, mark: &Mark) -> Projection {
        let mut projection = Projection::default();
        let mut faces = Vec::new();
        let narrowest = mark.regions().iter().chain(mark.holes()).map(Region::width).filter(|&width| width > 0.0);
        let grain =
            max(narrowest.fold(self.slack() * PIECES_ACROSS, min) / PIECES_ACROSS, mark.extent().diagonal() * FINEST);
        let grain = max(grain, self.slack() / 16.0);
        self.faces_by(mark.extent().grown(self.slack()), |face| faces.push(face));
        if mark.element() == Element::Edges {
            let is_taken = |edge| mark.regions().iter().any(|region| region.takes_edge(edge, self.slack()));
            let is_line = |region: &Region| matches!(region, Region::Capsule { radius: 0.0, .. });
            let mut edges: Vec<_> =
                faces.into_iter().flat_map(|face| self.walls_of(face)).filter(|&edge| is_taken(edge)).collect();
            // A line across a doorway has no edge under it.
            if edges.is_empty() || mark.regions().iter().all(is_line) {
                let line = |region: &Region| if let Region::Capsule { ends, .. } = *region { Some(ends) } else { None };
                edges = mark.regions().iter().filter_map(line).filter(|ends| ends[0] != ends[1]).collect();
            }
            for edge in edges {
                self.cut_edge(mark, edge, grain, &mut projection.edges);
            }
        } else if let [Region::Facet { .. }, ..] = mark.regions() {
            for region in mark.regions() {
                if let Region::Facet { corners } = *region {
                    self.cut_triangle([&[*region], mark.holes()], corners, grain, &mut projection.triangles);
                }
            }
        } else {
            for corners in faces.into_iter().map(|face| self.world_corners(face)) {
                self.cut_triangle([mark.regions(), mark.holes()], corners, grain, &mut projection.triangles);
            }
        }
        projection
    }

    fn facet_at(&self, point: DVec3) -> Option<u32> {
        let mut least = f64::from(self.body().height);
        let mut nearest = None;
        self.faces_by(Extent::of([point]).grown(least), |face| {
            let distance = on_triangle(point, self.world_corners(face)).distance(point);
            if distance < least {
                least = distance;
                nearest = Some(face);
            }
        });
        nearest
    }

    fn facet(&self, face: u32) -> ([DVec3; 3], DVec3) {
        let corners = self.world_corners(face);
        (corners, area_normal(corners).normalize_or(DVec3::Y))
    }

    fn facets_beside(&self, face: u32) -> [Option<u32>; 3] {
        WORLD_SIDES.map(|side| Some(self.floor.twin(3 * face + side)).filter(|&twin| twin != NONE).map(|twin| twin / 3))
    }

    fn boundary_edges(&self, _slope: f64) -> Vec<BoundaryEdge> {
        let faces = self.floor.order.iter().flat_map(|&slot| self.floor.tile(slot).faces.clone());
        let walls =
            faces.filter(|&face| !self.floor.faces[face as usize].is_pruned).flat_map(|face| self.walls_of(face));
        walls.map(|ends| BoundaryEdge { ends, up: DVec3::Y, may_be_cover: true }).collect()
    }
}

impl NavMesh {
    /// For a mesh that was just loaded, whose views already hold its marks.
    pub(crate) fn index_marks(&mut self) {
        self.rebuilder.mark_index = MarkIndex::new(&self.markup);
        self.renew_area_volumes(self.markup.marks().iter().map(Mark::id).collect());
        self.rebuilder.dirty.clear();
        self.rebuilder.unlogged.clear();
    }

    /// The marks of one element at a point, oldest first: on triangles, those under it; on edges, those beside it.
    pub(crate) fn marks_by(&self, point: DVec3, element: Element) -> impl Iterator<Item = &Mark> {
        let near =
            self.rebuilder.mark_index.near(point, self.beside()).into_iter().filter_map(|id| self.markup.get(id));
        near.filter(move |mark| mark.element() == element && self.is_marked_by(mark, point))
    }

    /// A face's corners in world units, wound to face up.
    pub(super) fn world_corners(&self, face: u32) -> [DVec3; 3] {
        let [a, b, c] = self.floor.corners(face).map(|corner| {
            let DVec2 { x, y: z } = corner.at.as_dvec2() * f64::from(self.specification.step);
            DVec3::new(x, corner.y.into(), z)
        });
        [c, b, a]
    }

    /// How far from a point a mark may be, and count there.
    fn beside(&self) -> f64 {
        BESIDE_RADII * f64::from(self.body().radius) + self.slack()
    }

    fn is_marked_by(&self, mark: &Mark, point: DVec3) -> bool {
        let beside = self.beside();
        let contains = |regions: &[Region]| regions.iter().any(|region| self.contains(region, point, 0.0));
        match mark.element() {
            _ if mark.extent().distance(point) > beside => false,
            Element::Triangles => contains(mark.regions()) && !contains(mark.holes()),
            Element::Edges => {
                mark.regions().iter().any(|region| region.touches([point; 3], beside))
                    && (mark.holes().is_empty() || mark.point_near(point).distance(point) <= beside + self.slack())
            }
        }
    }

    /// How far above or below a shape the ground may be, and still be in it.
    pub(super) fn slack(&self) -> f64 {
        self.specification.headroom_step.into()
    }

    fn contains(&self, region: &Region, point: DVec3, margin: f64) -> bool {
        let up = DVec3::Y * self.slack();
        region.touches([point - up, point + up, point], margin + f64::from(self.specification.step) / 16.0)
    }

    pub(super) fn faces_by(&self, extent: Extent, mut visit: impl FnMut(u32)) {
        let [low, high] =
            [extent.low, extent.high].map(|at| Bounds::around(xz(at) / f64::from(self.specification.step), 1.0));
        self.floor.faces_near(low.with(high), |face| {
            if !self.floor.faces[face as usize].is_pruned && Extent::of(self.world_corners(face)).meets(extent) {
                visit(face);
            }
        });
    }

    /// The edges of a face that lead nowhere. One that leads to a tile that is not loaded is not among them.
    fn walls_of(&self, face: u32) -> impl Iterator<Item = [DVec3; 2]> {
        let leads_to_unloaded = move |side: u32| self.floor.leads_to_unloaded(3 * face + side);
        let sides = sides(self.world_corners(face)).into_iter().zip(self.facets_beside(face)).zip(WORLD_SIDES);
        sides
            .filter(move |&((_, beside), side)| beside.is_none() && !leads_to_unloaded(side))
            .map(|((ends, _), _)| ends)
    }

    /// Adds the parts of a triangle that are in some regions and not in some holes, by halving it.
    fn cut_triangle(&self, shapes: [&[Region]; 2], corners: [DVec3; 3], grain: f64, pieces: &mut Vec<[DVec3; 3]>) {
        let [regions, holes]: [Vec<Region>; 2] =
            shapes.map(|shapes| shapes.iter().filter(|shape| shape.touches(corners, self.slack())).copied().collect());
        let contains_all =
            |shapes: &[Region]| shapes.iter().any(|shape| corners.iter().all(|&at| self.contains(shape, at, 0.0)));
        let contains_middle =
            |shapes: &[Region]| shapes.iter().any(|shape| self.contains(shape, centroid(corners), 0.0));
        let turned = (0..3).map(|first| [0, 1, 2].map(|corner| corners[(first + corner) % 3]));
        let length = |[a, b, _]: &[DVec3; 3]| a.distance(*b);
        let [a, b, c] = turned.max_by(|one, other| length(one).total_cmp(&length(other))).unwrap_or(corners);
        if regions.is_empty() || contains_all(&holes) {
            return;
        }
        if holes.is_empty() && contains_all(&regions) {
            pieces.push(corners);
        } else if a.distance(b) <= grain {
            if contains_middle(&regions) && !contains_middle(&holes) {
                pieces.push(corners);
            }
        } else {
            for half in [[a, a.midpoint(b), c], [a.midpoint(b), b, c]] {
                self.cut_triangle([&regions, &holes], half, grain, pieces);
            }
        }
    }

    /// Adds the parts of an edge that a mark covers. If the mark has holes the parts are short, so that they show what
    /// is left of it.
    fn cut_edge(&self, mark: &Mark, [from, to]: [DVec3; 2], grain: f64, pieces: &mut Vec<[DVec3; 2]>) {
        let middle = from.midpoint(to);
        let margin = self.slack() / 2.0;
        let contains =
            |shapes: &[Region], point, margin| shapes.iter().any(|shape| self.contains(shape, point, margin));
        let is_inside = |region: &Region| [from, to].iter().all(|&end| self.contains(region, end, margin));
        if mark.holes().is_empty() && mark.regions().iter().any(is_inside) {
            pieces.push([from, to]);
        } else if from.distance(to) <= grain {
            if contains(mark.regions(), middle, margin) && !contains(mark.holes(), middle, 0.0) {
                pieces.push([from, to]);
            }
        } else if mark.regions().iter().any(|region| region.touches([from, to, middle], 2.0 * self.slack())) {
            for half in [[from, middle], [middle, to]] {
                self.cut_edge(mark, half, grain, pieces);
            }
        }
    }
}
