//! A navmesh's marks, as agents read and write them.

use wayfolk_core::map::Marks;
use wayfolk_core::{Blackboard, Map, Place, markup};

use crate::navmesh::NavMesh;

impl Marks for NavMesh {
    fn all(&self) -> &[markup::Mark] {
        self.markup.marks()
    }

    fn revision(&self) -> u64 {
        self.markup.revision()
    }

    fn at(&self, place: Place, element: markup::Element, visit: &mut dyn FnMut(&markup::Mark)) {
        self.marks_by(place.point(), element).for_each(visit);
    }

    /// A new mark is as wide as the mesh's body.
    fn write(&mut self, place: Place, values: &Blackboard) -> Result<markup::MarkId, markup::MarkError> {
        let region = markup::Region::Capsule { ends: [place.point(); 2], radius: self.default_body().radius.into() };
        markup::write_values(self, place, region, values)
    }
}
