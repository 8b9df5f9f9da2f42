//! Why there is no path between two points: what blocks it, or which smaller body would get through, and where.

use glam::DVec3;
use wayfolk_core::math::max;
use wayfolk_core::{Body, Cause, Explain, Explanation, Outcome, Place, Point, Shortfall, Traveler};

use crate::edits::Role;
use crate::navmesh::NavMesh;
use crate::polygons::Spot;
use crate::query::Reach;
use crate::search::{Path, PathOptions, Searcher};
use crate::specification::SizeClass;
use crate::view::View;

/// The radius that would do is found to within a 512th of the body's.
const HALVINGS: u32 = 9;
/// The most points of one leg that are looked at.
const MAX_SAMPLES: f64 = 4096.0;

impl View<'_> {
    /// Why no path leads from one point to another; none if one does. If an end is off the mesh, it is the answer of
    /// [`why_at`](Self::why_at) for that end.
    pub fn why_between(self, from: impl Point, to: impl Point) -> Option<Explanation> {
        let from = from.coordinates();
        let to = to.coordinates();
        let path = self.path(from, to);
        let off_map = |point| self.why_at(point).or(Some(Explanation::new(Cause::NoGround, point)));
        let Some(start) = self.locate(from) else { return off_map(from) };
        let end = path.places().last().map_or(from, |place| place.point());
        match (path.outcome(), self.locate(to)) {
            (Outcome::Complete, _) => None,
            (_, None) => off_map(to),
            (Outcome::Partial(Shortfall::NotLoaded), _) => Some(Explanation::new(Cause::NotLoaded, end)),
            (Outcome::Partial(Shortfall::Filtered), Some(goal)) => self.first_blocker(start, goal),
            (_, Some(goal)) => self
                .first_bottleneck(start, goal)
                .or_else(|| self.wrong_way(start, goal))
                .or_else(|| Some(self.why_apart(start, goal, end))),
        }
    }

    /// The first closed door on the path; or, if opening the doors is not enough, the first thing that blocks it.
    fn first_blocker(self, start: Place, goal: Place) -> Option<Explanation> {
        let through_doors = self.passing(wayfolk_core::DoorRule::All);
        let open = if through_doors.is_reachable(start, goal) { through_doors } else { self.unblocked() };
        let path = open.complete_path(start.point(), goal.point())?;
        path.places().windows(2).find_map(|leg| {
            let from = open.spot(leg[0])?;
            let to = open.spot(leg[1])?;
            if let Some(area) = leg[1].link().and_then(|link| self.link_area(link)) {
                let cause = if self.admits_area(area) {
                    self.blocker_of(self.polygons.kind(to.polygon))
                } else {
                    Cause::Filtered(area)
                };
                return (!self.admits_area(area) || !self.admits(to.polygon))
                    .then(|| Explanation::new(cause, leg[0].point()));
            }
            let mut found = None;
            open.polygons_along(from, to.at, &mut |polygon, entered, left| {
                if found.is_none() && !self.admits(polygon) {
                    let spot = Spot { at: from.at.lerp(to.at, entered.midpoint(left)), polygon };
                    found =
                        Some(Explanation::new(self.blocker_of(self.polygons.kind(polygon)), self.place(spot).point()));
                }
            });
            found
        })
    }

    fn complete_path(self, from: DVec3, to: DVec3) -> Option<Path> {
        let path = Searcher::new()
            .path(self, from, to, &PathOptions { follow_ground: true, ..PathOptions::default() })
            .clone();
        (path.outcome() == Outcome::Complete).then_some(path)
    }

    /// If the same floor joins the ends: where it is too narrow or too low, or which obstacle shuts it.
    fn first_bottleneck(self, start: Place, goal: Place) -> Option<Explanation> {
        let from = start.point();
        let to = goal.point();
        let own = self.prepared.class;
        let mut probe = Probe::new(self);
        let mut passes =
            |volume_radius: i32, headroom: u8| probe.view(volume_radius, headroom).complete_path(from, to).is_some();
        let least_headroom = self
            .mesh
            .specification
            .class(Body::new(0.0, max(self.mesh.specification.min_height, f32::MIN_POSITIVE)))
            .ok()?
            .headroom
            .max(1);
        // Find the tallest body with no radius that gets through. If none does, obstacles are the cause.
        let Some(headroom) = (least_headroom..=own.headroom).rev().find(|&headroom| passes(0, headroom)) else {
            return self.first_obstacle(probe, from, to, least_headroom);
        };
        // Then bisect for the widest.
        let [mut fits, mut too_wide] = [0, own.volume_radius];
        if headroom < own.headroom && passes(own.volume_radius, headroom) {
            fits = own.volume_radius;
        }
        for _ in 0..HALVINGS {
            let middle = fits.midpoint(too_wide);
            if fits < middle {
                if passes(middle, headroom) {
                    fits = middle;
                } else {
                    too_wide = middle;
                }
            }
        }

        // A smaller size is no remedy while a door or the filter blocks the path too.
        let smaller = View { filter: self.filter, keys: self.keys, doors: self.doors, ..probe.view(fits, headroom) };
        let Some(path) = smaller.complete_path(from, to) else {
            let ends = [from, to].map(|end| smaller.unblocked().locate(end));
            return smaller.first_blocker(ends[0]?, ends[1]?);
        };
        let is_low = headroom < own.headroom;
        let tight = if is_low { probe.view(fits, headroom + 1) } else { probe.view(too_wide, headroom) };
        let at = tight.where_it_is_blocked(&path, f64::from(2 * (too_wide - fits) + 8) * self.step, is_low);
        let obstacle = self.nearest_obstacle(at).filter(|near| !is_low && near.distance <= self.margin_width(too_wide));
        let cause =
            if is_low { Cause::TooLow } else { obstacle.map_or(Cause::TooNarrow, |near| Cause::Obstacle(near.id)) };
        let radius =
            (fits < own.volume_radius).then(|| Explanation::round_for_display(f64::from(fits) * self.step, false));
        let height =
            is_low.then(|| Explanation::round_for_display(f64::from(headroom) * self.height_tolerance(), false));
        Some(Explanation::new(cause, at).with_size(radius, height))
    }

    /// Where the path of a slightly smaller body leaves the ground that this view's body can reach from its start.
    fn where_it_is_blocked(self, path: &Path, slack: f64, is_low: bool) -> DVec3 {
        let unit = self.mesh.specification.headroom_step;
        let reach = Reach { sideways: slack as f32, up: unit, down: unit };
        let start = self.locate(path.places()[0]);
        let mut last = path.places()[0].point();
        for point in samples(path, f64::from(unit) / 4.0) {
            let is_under_ceiling = || {
                self.floor_under(point)
                    .is_some_and(|(face, _)| self.floor.faces[face as usize].headroom < self.prepared.class.headroom)
            };
            match self.locate_within(point, reach).zip(start) {
                _ if is_low && is_under_ceiling() => return point,
                Some((place, start)) if self.is_reachable(start, place) => last = point,
                Some(_) => return if last.distance(point) < unit.into() { last.midpoint(point) } else { last },
                None => {}
            }
        }
        last
    }

    fn first_obstacle(
        self,
        Probe { mut mesh, own }: Probe,
        from: DVec3,
        to: DVec3,
        headroom: u8,
    ) -> Option<Explanation> {
        let obstacles: Vec<_> =
            mesh.volumes().filter(|volume| volume.role == Role::Obstacle).map(|volume| volume.id).collect();
        obstacles.first()?;
        mesh.views.clear();
        for id in obstacles {
            _ = mesh.remove_volume(id);
        }
        let mut probe = Probe { mesh, own };
        let path = probe
            .view(own.volume_radius, own.headroom)
            .complete_path(from, to)
            .or_else(|| probe.view(0, headroom).complete_path(from, to))?;
        // The path may first pass obstacles that could be walked round, so only its stretch beyond the reachable ground
        // counts.
        let start = self.locate(from)?;
        let is_reached = |point: DVec3| {
            self.locate_within(point, Reach { sideways: 0.0, ..self.reach() })
                .is_some_and(|place| self.unblocked().is_reachable(start, place))
        };
        let points: Vec<_> = samples(&path, self.height_tolerance() / 4.0).collect();
        let beyond = &points[points.iter().rposition(|&point| is_reached(point)).unwrap_or(0)..];
        let met = beyond.iter().filter_map(|&point| Some((self.nearest_obstacle(point)?, point)));
        let (obstacle, at) = met.min_by(|(a, _), (b, _)| a.distance.total_cmp(&b.distance))?;
        Some(Explanation::new(Cause::Obstacle(obstacle.id), at))
    }

    /// A link that the path back takes, and that leads only that way.
    fn wrong_way(self, start: Place, goal: Place) -> Option<Explanation> {
        let back = self.unblocked().complete_path(goal.point(), start.point())?;
        let links = back.links().filter_map(|(_, id)| Some((id, self.mesh.link(id)?)));
        let (id, link) = links.filter(|(_, link)| !link.both_ways).last()?;
        Some(Explanation::new(Cause::OneWay(id), link.to).with_beyond(Some(link.from)))
    }
}

/// Points along the legs of a path that are walked.
fn samples(path: &Path, spacing: f64) -> impl Iterator<Item = DVec3> {
    path.places().windows(2).filter(|leg| leg[1].link().is_none()).flat_map(move |leg| {
        let from = leg[0].point();
        let to = leg[1].point();
        let count = wayfolk_core::math::min(from.distance(to) / spacing, MAX_SAMPLES) as u32 + 1;
        (0..=count).map(move |part| from.lerp(to, f64::from(part) / f64::from(count)))
    })
}

/// A copy of a mesh, on which other sizes are tried one at a time.
struct Probe {
    mesh: NavMesh,
    own: SizeClass,
}

impl Probe {
    fn new(view: View<'_>) -> Self {
        Self { mesh: view.mesh.clone(), own: view.prepared.class }
    }

    fn view(&mut self, volume_radius: i32, headroom: u8) -> View<'_> {
        let class = SizeClass {
            wall_radius: (self.own.wall_radius + volume_radius - self.own.volume_radius).max(0),
            volume_radius,
            headroom,
        };
        let specification = self.mesh.specification;
        let body =
            Body::new(volume_radius as f32 * specification.step, f32::from(headroom) * specification.headroom_step);
        self.mesh.views.clear();
        self.mesh.prepare_class(body, class);
        self.mesh.view().unblocked()
    }
}

impl Explain for NavMesh {
    fn explain(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3) -> Option<Explanation> {
        self.agent_view(traveler).ok()?.why_between(from, to)
    }
}
