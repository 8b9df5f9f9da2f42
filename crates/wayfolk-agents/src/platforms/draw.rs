//! Draws a platform: its triangles, its stops and its gangways.

use wayfolk_core::draw::{DrawOptions, Part, PartKind};
use wayfolk_core::{DVec3, PlatformId, Point, Vec3};

use super::deck::Deck;
use super::layer::Platforms;
use super::outline::walls_in_order;
use super::pose::PlatformPose;
use crate::grounds::{GangwayId, LIVE};

impl Deck {
    /// In its own frame: its scenery, or else its ground, with the borders of its ground as lines.
    pub fn drawing(&self) -> Part {
        let (view, mut own) = (self.definition.mesh.view(), Part::new(PartKind::Platform, self.number));
        walls_in_order(view).iter().for_each(|wall| own.add_strip(wall));
        for polygon in view.polygons().filter(|_| self.definition.scenery.is_none()) {
            let corners: Vec<Vec3> = polygon.corners().collect();
            own.triangles.extend(corners[1..].windows(2).map(|side| [corners[0], side[0], side[1]]));
        }
        let scenery = self.definition.scenery.iter().flat_map(|scenery| scenery.triangles());
        own.triangles.extend(scenery.map(|corners| corners.map(Vec3::from)));
        own.anchor = self.outline.center.as_vec3();
        own
    }
}

impl Platforms {
    pub(super) fn draw_deck(&self, deck: &Deck, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        let place = |pose: &PlatformPose, point: Vec3| pose.to_world(point.coordinates()).as_vec3();
        let (mut own, pose) = (deck.drawing(), &deck.state.pose);
        let mut stops = Part::new(PartKind::Stops, deck.number);
        for stop in &deck.definition.stops {
            stops.lines.extend(own.lines.iter().map(|ends| ends.map(|end| place(stop, end))));
        }
        let points = own.lines.iter_mut().flatten().chain(own.triangles.iter_mut().flatten()).chain([&mut own.anchor]);
        points.for_each(|point| *point = place(pose, *point));
        own.name = options
            .names
            .and_then(|names| names.platforms.get(&PlatformId::from_number(deck.number)))
            .cloned()
            .unwrap_or_default();

        let mut gangways = Part::new(PartKind::Gangways, deck.number);
        for stop in self.stop_of(deck).into_iter().chain([LIVE]) {
            let hatches = deck.berth(stop).into_iter().flat_map(|berth| berth.joins.iter().cloned().flatten());
            let joined =
                hatches.map(|hatch| GangwayId { deck: deck.number, stop, hatch }).filter(|&id| self.is_joined(id));
            for link in joined.filter_map(|id| self.gangway_link(id)) {
                gangways.add_strip(
                    &[link.from, link.to].map(|end| end + DVec3::Y * (0.1 * deck.outline.body.step_height())),
                );
            }
        }
        parts.extend([own, stops, gangways]);
    }
}
