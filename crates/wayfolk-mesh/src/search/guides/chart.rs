//! The chart: what a mesh works out unasked, when it is made or loaded, from one look round each corner.
//!
//! It is of the mesh's own view, without its volumes. The work is bounded, so a very large mesh gets none.

use std::sync::Arc;

use wayfolk_core::hubs::Graph;

use super::atlas::Atlas;
use super::landmarks::Landmarks;
use super::lookout::Lookout;
use super::sightlines::Sightlines;
use crate::NavMesh;
use crate::navmesh::PreparedView;
use crate::polygons::Polygons;
use crate::view::View;

/// With fewer corners a search is short anyway, and with more, looking round them all would take too long.
const CORNERS: std::ops::Range<usize> = 30..100_000;
/// It gives up after crossing this many polygons, which takes about a tenth of a second.
const MOST_WORK: u64 = 4_000_000;

#[derive(Debug)]
pub(super) struct Chart {
    /// Of the polygons that it is for.
    print: u64,
    pub atlas: Atlas,
    /// They are kept only if they are few.
    pub sightlines: Option<Sightlines>,
    pub landmarks: Landmarks,
}

impl NavMesh {
    pub(crate) fn draw_chart(&mut self) {
        let Some(own) = self.views.first() else { return };
        if self.guides.chart.as_ref().is_some_and(|chart| chart.print == own.polygons.prints.bare) {
            return;
        }
        let is_cut = own.polygons.tiles.iter().any(|tile| tile.bare.is_some());
        let bare = is_cut.then(|| PreparedView { polygons: self.without_volumes(&own.polygons), ..*own });
        self.guides.chart = Chart::of(&View::new(self, bare.as_ref().unwrap_or(own)).unbarred()).map(Arc::new);
    }

    fn without_volumes(&self, cut: &Polygons) -> Polygons {
        let (mut bare, floor) = (Polygons::default(), &self.floor);
        for &slot in &floor.order {
            bare.insert(floor, slot, cut.tile(slot).bare.clone().unwrap_or_else(|| cut.outlines(floor, slot)), None);
        }
        bare.settle(floor, &floor.order, &[]);
        bare
    }
}

impl Chart {
    fn of(view: &View<'_>) -> Option<Self> {
        let atlas = Some(Atlas::of(view)).filter(|atlas| CORNERS.contains(&atlas.corners.len()))?;
        let (mut lookout, mut sightlines) = (Lookout::listing_faced(), Some(Sightlines::default()));
        let (mut graph, mut last_lines) = (Graph::default(), Vec::new());
        for corner in 0..atlas.corners.len() as u32 {
            lookout.round_corner(view, atlas.wall(view, corner));
            let grazed = || lookout.seen.iter().filter_map(|seen| Some((seen.onward, atlas.access(view, seen)?)));
            graph.add_node(grazed().map(|line| line.1)).ok().filter(|()| lookout.work < MOST_WORK)?;
            sightlines = sightlines.and_then(|lines| lines.with_corner(grazed().map(|(onward, to)| (onward, to.0))));
            last_lines.extend(lookout.faced.iter().map(|seen| [corner, atlas.number(view, seen.spoke)]));
        }
        let landmarks = Landmarks::place(view, &atlas, &graph, &last_lines)?;
        Some(Self { print: view.polygons.prints.bare, atlas, sightlines, landmarks })
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn chart(&self) -> Option<&'a Chart> {
        self.mesh.guides.chart.as_deref().filter(|chart| chart.print == self.polygons.prints.bare)
    }
}
