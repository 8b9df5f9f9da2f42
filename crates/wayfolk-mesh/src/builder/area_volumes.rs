//! Turns the marks that set an area into *area volumes*: upright shapes that are carved into the views. Other marks
//! leave the views alone.

use glam::DVec3;
use wayfolk_core::Value;
use wayfolk_core::markup::{AREA, Mark, MarkId, Region};
use wayfolk_core::math::{max, xz};

use super::rebuilder::AreaVolume;
use super::view::{Effect, Source};
use crate::edits::Role;
use crate::navmesh::NavMesh;
use crate::shape::Shape;

impl NavMesh {
    /// Brings the area volumes of some marks up to date, and tells whether any view must follow.
    pub(super) fn renew_area_volumes(&mut self, marks: Vec<MarkId>) -> bool {
        let dirty = self.rebuilder.dirty.len();
        for id in marks {
            let new = self.markup.get(id).map_or(Vec::new(), |mark| self.area_volumes_of(mark));
            let old = self.rebuilder.area_volumes.remove(&id).unwrap_or_default();
            if old != new {
                for area_volume in old.iter().chain(&new) {
                    self.log_shape(&area_volume.shape, Role::Area(0), true);
                }
                for area_volume in &old {
                    self.unregister(Source::Mark(id), &area_volume.shape);
                }
                for area_volume in &new {
                    self.register(Source::Mark(id), &area_volume.shape);
                }
            }
            if !new.is_empty() {
                self.rebuilder.area_volumes.insert(id, new);
            }
        }
        self.rebuilder.dirty.len() > dirty
    }

    fn area_volumes_of(&self, mark: &Mark) -> Vec<AreaVolume> {
        if !mark.values().iter().any(|(name, value)| name == AREA && (*value == Value::Null || mark.area().is_some())) {
            return Vec::new();
        }
        let regions = mark.regions().iter().map(|region| (region, Effect::Mark(mark.id(), mark.area())));
        let area_volume = |(region, effect)| Some(AreaVolume { effect, shape: self.upright(region)? });
        regions.chain(mark.holes().iter().map(|hole| (hole, Effect::Hole(mark.id())))).filter_map(area_volume).collect()
    }

    /// The upright shape round a region. A line is given some width, so that it can be a barrier.
    fn upright(&self, region: &Region) -> Option<Shape> {
        let (corners, radius) = match *region {
            Region::Capsule { ends, radius } => (ends.map(xz).to_vec(), max(radius, self.slack() / 4.0)),
            Region::Block { center, half, turn } => {
                let size = (2.0 * half).with_y(1.0).to_array();
                (
                    Shape::cuboid(center * DVec3::new(1.0, 0.0, 1.0), size, libm::atan2(turn.x, turn.y)).ok()?.corners,
                    0.0,
                )
            }
            Region::Facet { corners } => (corners.map(xz).to_vec(), 0.0),
        };
        let extent = region.extent().grown(self.slack() / 2.0);
        Some(Shape { corners, radius, bottom: extent.low.y, top: extent.high.y })
    }
}
