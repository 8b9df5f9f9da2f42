//! Random points, uniform over the area in plan.

use glam::DVec2;
use wayfolk_core::math::{max, min};
use wayfolk_core::{Place, Random};

use crate::polygons::Part;
use crate::search::Searcher;
use crate::view::{Spot, View};

/// Enough for a corridor that fills a hundredth of its box to be missed once in 10^17 calls.
const TRIES: u32 = 4096;

impl View<'_> {
    /// A random place anywhere; none only if the view is empty.
    pub fn random_point(self, random: &mut impl Random) -> Option<Place> {
        self.random_among(None, random)
    }

    /// A random place in a connected group; none if there is no such group.
    pub fn random_point_in_group(self, group: u32, random: &mut impl Random) -> Option<Place> {
        self.random_among(Some(group), random)
    }

    fn random_among(self, group: Option<u32>, random: &mut dyn Random) -> Option<Place> {
        let islands = &self.polygons.islands;
        let parts = islands.parts.iter().filter(|&&id| group.is_none_or(|group| islands.node(id).label == group));
        let parts = parts.map(|&id| self.polygons.part(id)).filter(|part| self.admits_kind(&part.kind));
        let (mut chosen, mut members) = (unit(random) * parts.clone().map(Part::size).sum::<f64>(), &[][..]);
        for part in parts {
            members = &part.members;
            if chosen < part.size() {
                break;
            }
            chosen -= part.size();
        }
        let position = members.partition_point(|entry| entry.1 <= chosen).min(members.len().checked_sub(1)?);
        let (polygon, before) =
            (members[position].0, position.checked_sub(1).map_or(0.0, |previous| members[previous].1));

        // What is left of the chosen area picks a triangle of the polygon's fan.
        let apex = self.polygons.edges_of(polygon)[0].from;
        let (mut left, mut triangle) = (2.0 * (chosen - before), [DVec2::ZERO; 2]);
        for (edge, to) in self.polygons.sides(polygon) {
            triangle = [edge.from - apex, to - apex];
            left -= triangle[0].perp_dot(triangle[1]);
            if left < 0.0 {
                break;
            }
        }
        let (u, v) = (unit(random), unit(random));
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        Some(self.place(Spot { at: apex + triangle[0] * u + triangle[1] * v, polygon }))
    }
}

impl Searcher {
    /// A random place within `radius` of `center` in plan, in the polygons that are joined to it within that circle.
    pub fn random_point_near(&mut self, view: View<'_>, center: Place, radius: f32, random: &mut impl Random) -> Place {
        let (Some(from), polygons) = (view.spot(center), view.polygons) else { return center };
        let radius = max(0.0, f64::from(radius)) / view.step;
        view.spread(from, radius, &mut self.visited, |_, _, _| true);

        // Points are drawn evenly from each polygon's box, cut to the circle's, and kept if they are in both shapes.
        let window = |polygon| {
            let bounds = polygons.bounds(polygon);
            let (low, high) = (bounds.low.as_dvec2(), bounds.high.as_dvec2());
            let low = DVec2::new(max(low.x, from.at.x - radius), max(low.y, from.at.y - radius));
            (low, DVec2::new(min(high.x, from.at.x + radius), min(high.y, from.at.y + radius)) - low)
        };
        let area = |polygon| window(polygon).1.element_product();
        let members = self.visited.members();
        let total: f64 = members.iter().map(|&polygon| area(polygon)).sum();
        for _ in 0..TRIES {
            let mut left = random.unit() * total;
            let is_chosen = |&&polygon: &&u32| {
                left -= area(polygon);
                left < 0.0
            };
            let Some(&polygon) = members.iter().find(is_chosen) else { break };
            let (low, size) = window(polygon);
            let at = low + size * DVec2::new(unit(random), unit(random));
            if at.distance(from.at) <= radius && polygons.nearest(polygon, at) == at {
                return view.place(Spot { at, polygon });
            }
        }
        view.place(from)
    }
}

/// A draw held within range, since the source may be the host's.
fn unit(random: &mut dyn Random) -> f64 {
    min(1.0, max(0.0, random.unit()))
}
