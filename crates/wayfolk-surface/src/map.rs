//! A surface as the ground that agents walk on.

use std::ops::ControlFlow;

use wayfolk_core::map::{Features, Marks};
use wayfolk_core::markup::{self, Element, Explorer, Markable, Markup};
use wayfolk_core::space::on_triangle;
use wayfolk_core::way::LoadError;
use wayfolk_core::{DVec3, Map, Outcome, Place, Traveler};

use crate::topology::edges_of;
use crate::{Searcher, Surface};

/// On curved ground a straight walk toward a point ends short of it. It counts as arriving if it misses by at most this
/// share of the distance.
const CURVATURE: f64 = 0.1;
/// In the units of [`Map::work`]: a query apart from its search, and a node with its share of straightening the path.
const QUERY_WORK: u64 = 10;
const NODE_WORK: u64 = 17;

impl Map for Surface {
    type Scratch = Searcher;

    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.view_for(traveler).locate(point)
    }

    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.view_for(traveler).nearest(point)
    }

    fn plan(
        &self,
        searcher: &mut Searcher,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome {
        let path = searcher.path_from(self.view_for(traveler), from, to);
        route.clear();
        route.extend_from_slice(path.places());
        path.outcome()
    }

    fn work(&self, searcher: &Searcher) -> u64 {
        QUERY_WORK + NODE_WORK * searcher.reached() as u64
    }

    fn planned_cost(&self, searcher: &Searcher) -> Option<f64> {
        Some(searcher.path.cost())
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        self.view_for(traveler).slide(from, displacement)
    }

    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        let (end, is_free) = self.view_for(traveler).trace(from, to - from.point(), false);
        is_free && end.point().distance(to) <= CURVATURE * from.point().distance(to) + self.tolerance
    }

    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        let (end, _) = self.view_for(traveler).trace(from, to - from.point(), false);
        end.point()
    }

    fn revision(&self) -> u64 {
        self.revision
    }

    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        from.distance(to)
    }

    fn normal(&self, place: Place) -> Option<DVec3> {
        Some(self.triangle_of(place, f64::INFINITY).map_or(self.up.at(place), |triangle| self.normal_of(triangle)))
    }

    #[inline]
    fn features(&self) -> Features<'_> {
        let mut features = Features::default();
        features.edits = Some(self);
        features.marks = Some(self);
        features.rules = Some(self);
        features.occluder = Some(self);
        features
    }

    fn marks_mut(&mut self) -> Option<&mut dyn Marks> {
        Some(self)
    }

    /// It shows the marks on each triangle that the search reaches, and on that triangle's edges.
    fn explore(
        &self,
        searcher: &mut Searcher,
        traveler: Traveler<'_>,
        (from, to): (Place, DVec3),
        explorer: &mut dyn Explorer,
        route: &mut Vec<Place>,
    ) -> Outcome {
        let view = self.view_for(traveler);
        let mut shown = Vec::new();
        loop {
            let mut wanted = None;
            let search = searcher.run(view, view.project_to_ground(from), to, &mut |triangle| {
                let edges = edges_of(triangle)
                    .into_iter()
                    .flat_map(|edge| self.marks_on(Element::Edges, self.topology.undirected(edge)));
                for mark in self.marks_on(Element::Triangles, triangle).chain(edges) {
                    if explorer.cares_for(mark) && !shown.contains(&mark.id()) {
                        shown.push(mark.id());
                        if markup::show(self, mark, on_triangle(from.point(), self.corners(triangle)), explorer) {
                            wanted = Some(mark);
                            return ControlFlow::Break(());
                        }
                    }
                }
                ControlFlow::Continue(())
            });
            let Some(mark) = wanted.filter(|_| search.is_break()) else {
                route.clear();
                route.extend_from_slice(searcher.path.places());
                return searcher.path.outcome();
            };
            // If the mark cannot be reached, search again. It is not shown a second time.
            if markup::divert((self, searcher), traveler, from, mark, explorer, route) {
                return Outcome::Complete;
            }
        }
    }

    fn base_hash(&self) -> u64 {
        self.hash_base()
    }

    fn save_changes(&self) -> Vec<u8> {
        self.markup.packed()
    }

    fn restore_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        let markup = Markup::unpack(changes)?;
        if markup != self.markup {
            self.set_markup(markup);
        }
        Ok(())
    }
}
