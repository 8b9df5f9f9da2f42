//! Works out where an edit changes the ground, for the mesh's change log.

use glam::DVec2;
use wayfolk_core::Link;
use wayfolk_core::map::Change;

use super::view::reach_of;
use crate::edits::{Area, Role};
use crate::floor::OVERHANG;
use crate::lattice::Bounds;
use crate::navmesh::NavMesh;
use crate::shape::Shape;
use crate::view::View;

impl NavMesh {
    /// Notes a change, which goes into the log once the views show it.
    pub(super) fn log_change(&mut self, ground: Bounds, renumbered: Bounds, may_shorten: bool) {
        let step = f64::from(self.specification.step);
        let [ground, renumbered] = [ground, renumbered].map(|Bounds { low, high }| -> [DVec2; 2] {
            if low.cmple(high).all() { [low, high].map(|corner| corner.as_dvec2() * step) } else { Change::NOWHERE }
        });
        self.rebuilder.unlogged.push(Change { ground, renumbered, may_shorten });
    }

    pub(super) fn flush_log(&mut self) {
        self.log.record_all(&self.rebuilder.unlogged);
        self.rebuilder.unlogged.clear();
    }

    /// Notes that a shape has been carved in, or has been taken out.
    pub(super) fn log_shape(&mut self, shape: &Shape, role: Role, is_added: bool) {
        let margin = self.margin_of(shape);
        let (ground, may_shorten) = match role {
            Role::Door { is_open: true } => (Bounds::default(), false),
            Role::Obstacle | Role::Door { .. } => (margin, !is_added),
            // A filter may make any area the cheapest.
            Role::Area(_) => (reach_of(shape, &self.specification, 0.0), true),
            Role::CostLayer(_) => (reach_of(shape, &self.specification, 0.0), !is_added),
        };
        self.log_change(ground, self.bounds_of_tiles(&self.floor.slots_near([margin])), may_shorten);
    }

    /// A volume that moves a little in every frame should take one entry of the log each time, and not two.
    pub(super) fn log_last_two_as_move(&mut self) {
        if let [.., left, entered] = &mut self.rebuilder.unlogged[..]
            && left.ground[0].cmple(entered.ground[1]).all()
            && entered.ground[0].cmple(left.ground[1]).all()
        {
            *left = left.with(*entered);
            self.rebuilder.unlogged.pop();
        }
    }

    /// Notes a change to who passes a door. No polygon moves.
    pub(super) fn log_door(&mut self, shape: &Shape, may_shorten: bool) {
        self.log_change(self.margin_of(shape), Bounds::default(), may_shorten);
    }

    pub(super) fn log_link(&mut self, link: &Link, may_shorten: bool) {
        for bounds in self.specification.reach_of_link(link).into_iter().filter(|&bounds| bounds != Bounds::default()) {
            self.log_change(bounds, Bounds::default(), may_shorten);
        }
    }

    /// Notes that an area is about to get another cost or other flags.
    pub(super) fn log_area(&mut self, number: u8, new: Area) {
        let old = self.area(number);
        let may_shorten = new.cost < old.cost || new.flags != old.flags;
        // In a batch the views may be out of date, but then the shapes that they lack have been noted too.
        for slot in self.floor.order.clone() {
            let mut ground = Bounds::default();
            for prepared in &self.views {
                let view = View::new(self, prepared);
                let parts = prepared.polygons.tile(slot).parts.iter();
                let parts = parts
                    .filter(|part| part.kind.area == number || view.layers_over(&part.kind).any(|area| area == number));
                let boxes = parts.flat_map(|part| &part.members).map(|member| prepared.polygons.bounds(member.polygon));
                ground = boxes.fold(ground, Bounds::with);
            }
            if ground != Bounds::default() {
                self.log_change(ground, Bounds::default(), may_shorten);
            }
        }
        for (_, link) in self.links().filter(|(_, link)| link.area == number).collect::<Vec<_>>() {
            self.log_link(&link, may_shorten);
        }
    }

    /// A box that holds all the polygons of some tiles.
    pub(super) fn bounds_of_tiles(&self, slots: &[u32]) -> Bounds {
        slots.iter().map(|&slot| self.floor.tile(slot).bounds.grown(OVERHANG)).fold(Bounds::default(), Bounds::with)
    }

    /// The box round a shape and the margin that the widest prepared body keeps from it.
    fn margin_of(&self, shape: &Shape) -> Bounds {
        let boxes = self.views.iter().map(|view| self.specification.reach_in(view.class, shape));
        boxes.fold(Bounds::default(), Bounds::with)
    }
}
