//! Finds every corner that a point sees and that a shortest path from it could turn at.

use glam::DVec2;

use crate::polygons::{Edge, Spoke};
use crate::query::Visited;
use crate::search::cones::{Cone, Shadow, Watcher};
use crate::search::ends::Ends;
use crate::view::{Spot, View};

#[derive(Clone, Debug, Default)]
pub(super) struct Lookout {
    waiting: Vec<Cone>,
    /// One may be listed more than once.
    pub seen: Vec<Sighting>,
    /// The corners in sight that no path from here could turn at, if it lists those.
    pub faced: Vec<Sighting>,
    lists_faced: bool,
    pub work: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sighting {
    pub spoke: Spoke,
    /// From the point to the corner.
    pub onward: DVec2,
    /// The polygon by which that line leaves the point.
    pub departure: u32,
    pub is_all_round: bool,
}

struct Sweep<'a> {
    lookout: &'a mut Lookout,
    view: &'a View<'a>,
    /// The dead ends to look into. With none, it looks into all.
    wanted: Option<&'a Visited>,
    departure: u32,
}

impl Lookout {
    pub fn listing_faced() -> Self {
        Self { lists_faced: true, ..Self::default() }
    }

    /// Looks from a point that is in each of some polygons. It stops if it sees the goal of `seeks`, and gives the polygons
    /// by which that line leaves and arrives.
    pub fn round_end(
        &mut self,
        view: &View<'_>,
        spots: &[Spot],
        wanted: Option<&Visited>,
        seeks: Option<&Ends>,
    ) -> Option<[u32; 2]> {
        self.seen.clear();
        self.faced.clear();
        self.waiting.clear();
        let at = view.origin_of(spots[0]);
        let goal_in = |polygon: u32| seeks?.goals_in(polygon).next().map(|goal| goal.1 - at);
        if let Some(spot) = spots.iter().find(|spot| goal_in(spot.polygon).is_some()) {
            return Some([spot.polygon; 2]);
        }
        for &Spot { polygon, .. } in spots {
            let mut sweep = Sweep { lookout: self, view, wanted, departure: polygon };
            view.radiate(Spot { at, polygon }, Shadow::default(), spots, &mut sweep);
            if let Some(arrival) =
                sweep.finish(at, |cone| goal_in(cone.entry.polygon).is_some_and(|goal| cone.holds(goal)))
            {
                return Some([polygon, arrival]);
            }
        }
        None
    }

    /// Looks from a corner, along each line that grazes it. `wall` is the spoke that names it.
    pub fn round_corner(&mut self, view: &View<'_>, wall: Spoke) {
        self.seen.clear();
        self.faced.clear();
        let Some((_, corner)) = view.corner(wall) else { return };
        let (at, mut sweep) =
            (view.polygons.edge(wall.edge).from, Sweep { lookout: self, view, wanted: None, departure: 0 });
        let mut look = |spoke, onward, anticlockwise| {
            view.shadow(spoke, onward, anticlockwise, |polygon, shadow| {
                view.radiate(Spot { at, polygon }, shadow, &[], &mut sweep)
            });
        };
        if corner.is_all_round() {
            look(wall, None, true);
        } else {
            // Those lines are the shadows of ways that come along either wall.
            look(wall, Some(-corner.walls()[0]), true);
            look(view.walls_at(wall)[1], Some(-corner.walls()[1]), false);
        }
        sweep.finish(at, |_| false);
    }
}

impl Sweep<'_> {
    /// Follows every cone to its end, or gives the polygon where it `stops`.
    #[inline]
    fn finish(&mut self, origin: DVec2, stops: impl Fn(&Cone) -> bool) -> Option<u32> {
        let mut next = None;
        while let Some(cone) = next.or_else(|| self.lookout.waiting.pop()) {
            self.lookout.work += 1;
            if stops(&cone) {
                return Some(cone.entry.polygon);
            }
            next = self.view.cross(origin, &cone, self).map(|last| last.0);
        }
        None
    }
}

impl Watcher for Sweep<'_> {
    #[inline(always)]
    fn see(&mut self, spoke: Spoke, onward: DVec2) {
        let Some((_, corner)) = self.view.corner(spoke) else { return };
        let sighting = Sighting { spoke, onward, departure: self.departure, is_all_round: corner.is_all_round() };
        if corner.shadows(onward) != [false; 2] {
            self.lookout.seen.push(sighting);
        } else if self.lookout.lists_faced {
            self.lookout.faced.push(sighting);
        }
    }

    #[inline]
    fn looks_through(&self, edge: &Edge) -> bool {
        self.view.is_open(edge)
            && (!edge.into_pocket || self.wanted.is_none_or(|wanted| wanted.contains(edge.neighbor)))
    }

    #[inline]
    fn pass(&mut self, cone: Cone, _: [DVec2; 2]) {
        self.lookout.waiting.push(cone);
    }
}
