//! What a surface offers agents beyond its ground: marks, rules, and walls that block sight.

use wayfolk_core::map::{Change, ChangeLog, Edits, Marks, Rules};
use wayfolk_core::markup::{self, Element, Mark, MarkError, MarkId, Region};
use wayfolk_core::space::{on_segment, on_triangle};
use wayfolk_core::{Blackboard, DVec2, DVec3, Map, Occluder, Place, Sweep, Traveler};
use wayfolk_sight::Scenery;

use crate::Surface;
use crate::topology::edges_of;

impl Surface {
    /// A rule may read anything, so a change has no bounds.
    pub(crate) fn raise_revision(&mut self) {
        self.revision += 1;
        self.log.record(Change::EVERYWHERE);
    }

    /// It is made when sight first needs it.
    fn scenery(&self) -> &Scenery {
        self.scenery.get_or_init(|| Scenery::new(&self.to_level()))
    }
}

impl Occluder for Surface {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        self.scenery().blocks(from, to)
    }

    fn outlines(&self, eye: DVec3, range: f64, add: &mut dyn FnMut([DVec2; 2])) {
        self.scenery().outlines(eye, range, add);
    }

    fn blocks_sweep(&self, sweep: &Sweep) -> bool {
        self.scenery().blocks_sweep(sweep)
    }
}

impl Edits for Surface {
    fn log(&self) -> &ChangeLog {
        &self.log
    }

    fn move_clear(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.nearest(traveler, point)
    }
}

impl Rules for Surface {
    fn has_rule(&self, name: &str) -> bool {
        self.rules.0.contains_key(name)
    }
}

impl Marks for Surface {
    fn all(&self) -> &[Mark] {
        self.markup.marks()
    }

    fn revision(&self) -> u64 {
        self.markup.revision()
    }

    fn at(&self, place: Place, element: Element, visit: &mut dyn FnMut(&Mark)) {
        let Some(triangle) = self.triangle_of(place, self.default_reach()) else { return };
        let distance = |&edge: &u32| on_segment(place.point(), self.segment(edge)).distance(place.point()).to_bits();
        let edge = edges_of(triangle).into_iter().min_by_key(distance).filter(|_| element == Element::Edges);
        self.marks_on(element, edge.map_or(triangle, |edge| self.topology.undirected(edge))).for_each(visit);
    }

    /// A new mark is on the place's triangle.
    fn write(&mut self, place: Place, values: &Blackboard) -> Result<MarkId, MarkError> {
        let triangle = self.triangle_of(place, self.default_reach()).ok_or(MarkError::OffMap)?;
        let corners = self.corners(triangle);
        markup::write_values(
            self,
            Place::new(on_triangle(place.point(), corners), triangle),
            Region::Facet { corners },
            values,
        )
    }
}

impl wayfolk_core::Explain for Surface {}
