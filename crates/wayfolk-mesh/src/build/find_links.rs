//! Finds the drops and jumps that a body could make, by looking out from each wall of its view.

use glam::{DVec2, DVec3};
use wayfolk_core::math::{max, plan};
use wayfolk_core::{Link, LinkKind, Occluder, Outcome, Place};

use crate::lattice::{Bounds, floor};
use crate::search::{PathOptions, Searcher};
use crate::view::{Polygon, Spot, View};

/// A link is left out if walking is no more than this many times as far.
const LEAST_DETOUR: f64 = 2.0;
/// The most probes across one gap, and the most take-offs along one wall.
const MOST_TRIES: f64 = 1024.0;

/// What a body can drop and jump. A limit that is not above 0 allows none.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkLimits {
    /// The deepest fall, in a drop or a jump.
    pub drop: f32,
    /// The widest gap to jump, from edge to edge.
    pub jump: f32,
    /// The most that a jump rises. Default 0.
    pub rise: f32,
    /// The distance between take-offs along an edge. By default the body's height. It is at least its width.
    pub spacing: f32,
}

impl LinkLimits {
    /// Falls as deep as `drop`, and gaps as wide as `jump`.
    pub const fn new(drop: f32, jump: f32) -> Self {
        Self { drop, jump, rise: 0.0, spacing: 0.0 }
    }
}

impl View<'_> {
    /// The drops and jumps within some limits, for [`NavMesh::add_link`](crate::NavMesh::add_link). Each leads one way,
    /// saves a walk, and is for bodies no wider than this view's.
    ///
    /// A navmesh cannot tell a wall from a gap, so `walls` says what is in the way: the level's `Scenery`, or `&()` for
    /// nothing.
    pub fn find_links(self, limits: &LinkLimits, walls: &impl Occluder) -> Vec<Link> {
        let (view, body) = (self.unbarred(), self.body());
        let spacing = if limits.spacing > 0.0 { limits.spacing } else { body.height };
        let spacing = f64::from(max(max(spacing, 2.0 * body.radius), body.height / 16.0));
        let (mut links, mut searcher) = (Vec::new(), Searcher::new());
        let mut taken = std::collections::BTreeMap::<[i32; 2], Vec<[DVec3; 2]>>::new();
        for polygon in view.polygons().map(Polygon::id) {
            for (edge, to) in view.polygons.sides(polygon).filter(|side| !side.0.is_joined()) {
                let count =
                    wayfolk_core::math::min(edge.from.distance(to) * self.step / spacing, MOST_TRIES) as u32 + 1;
                for part in 0..count {
                    let from = view
                        .place(Spot { at: edge.from.lerp(to, (f64::from(part) + 0.5) / f64::from(count)), polygon });
                    let Some(link) = view.look_out(from, -(to - edge.from).perp().normalize(), limits) else {
                        continue;
                    };
                    let [x, z] = (plan(link.from) / spacing).to_array().map(|value| floor(value) / 2);
                    let mut near = (-1..2)
                        .flat_map(|dx| (-1..2).map(move |dz| [x + dx, z + dz]))
                        .filter_map(|key| taken.get(&key))
                        .flatten();
                    let is_like = |ends: &[DVec3; 2]| {
                        ends[0].distance(link.from) < 0.49 * spacing && ends[1].distance(link.to) < spacing
                    };
                    if !near.any(is_like)
                        && view.has_room(&link, walls)
                        && view.saves_a_walk(&mut searcher, from, &link)
                    {
                        taken.entry([x, z]).or_default().push([link.from, link.to]);
                        links.push(link);
                    }
                }
            }
        }
        links
    }

    /// The link from a place on a wall to the first ground within the limits that lies straight out from it.
    fn look_out(self, from: Place, outward: DVec2, limits: &LinkLimits) -> Option<Link> {
        let specification = &self.mesh.specification;
        let (unit, climb) = (self.level_tolerance(), f64::from(specification.climb));
        let cell = specification.cell.map_or(unit / 2.0, f64::from);
        // Each side of a gap loses the radius, and a cell or two to the bake.
        let margins = 2.0 * f64::from(self.inset()) + f64::from(specification.cell.unwrap_or(0.0)) * 2.0;
        let (longest_drop, longest_jump) = (margins + 2.0 * cell, margins + f64::from(max(0.0, limits.jump)));
        let stride = max(cell / 2.0, longest_jump / MOST_TRIES);
        let [lowest, highest] = [-max(0.0, limits.drop), max(0.0, limits.rise)].map(f64::from);
        let distances = (1..=MOST_TRIES as u32).map(|count| f64::from(count) * stride);
        let (distance, to) =
            distances.take_while(|&distance| distance <= max(longest_drop, longest_jump)).find_map(|distance| {
                let at = self.to_lattice(from.point()) + outward * (distance / self.step);
                let mut landing: Option<Place> = None;
                self.polygons_near(Bounds::around(at, 0.0), |polygon| {
                    if self.polygons.nearest(polygon, at) == at {
                        let place = self.place(Spot { at, polygon });
                        let rise = place.point().y - from.point().y;
                        if (lowest - unit / 8.0..=highest + unit / 8.0).contains(&rise)
                            && landing.is_none_or(|best| best.point().y < place.point().y)
                        {
                            landing = Some(place);
                        }
                    }
                });
                landing.map(|place| (distance, place.point()))
            })?;
        let rise = to.y - from.point().y;
        let kind = if distance <= longest_drop && rise < -max(climb, unit / 8.0) {
            LinkKind::Drop
        } else if (limits.jump > 0.0 && distance <= longest_jump) || (distance <= longest_drop && rise > unit / 8.0) {
            LinkKind::Jump
        } else {
            return None;
        };
        let mut link = Link::new(kind, from, to);
        link.max_radius = specification.inset.map(|_| self.body().radius);
        Some(link)
    }

    /// Whether the body can go across at the height of the higher end, and up or down at the lower one.
    fn has_room(self, link: &Link, walls: &impl Occluder) -> bool {
        let (height, top) = (f64::from(self.body().height), max(link.from.y, link.to.y));
        let aside = (link.to - link.from).cross(DVec3::Y).normalize_or_zero() * (0.7 * f64::from(self.body().radius));
        let offsets = [0.15, 0.5, 0.95]
            .into_iter()
            .flat_map(|up| [-1.0, 0.0, 1.0].map(|side| DVec3::Y * (up * height) + aside * side));
        let way = [link.from, link.from.with_y(top), link.to.with_y(top), link.to];
        offsets
            .into_iter()
            .all(|offset| way.windows(2).all(|leg| leg[0] == leg[1] || !walls.blocks(leg[0] + offset, leg[1] + offset)))
    }

    fn saves_a_walk(self, searcher: &mut Searcher, from: Place, link: &Link) -> bool {
        if !self.locate(link.to).is_some_and(|to| self.is_reachable(from, to)) {
            return true;
        }
        let path = searcher.path_from(self, from, link.to, &PathOptions::default());
        path.outcome() != Outcome::Complete || path.length() > LEAST_DETOUR * link.from.distance(link.to)
    }
}
