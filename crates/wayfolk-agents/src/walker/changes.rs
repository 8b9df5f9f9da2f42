//! What a change to the map does to an agent's footing and its route.

use wayfolk_core::map::Change;
use wayfolk_core::math::{max, xz};
use wayfolk_core::{DVec2, DVec3, Map, Place, Traveler};

use super::state::{Footing, Walker};
use crate::geometry::{outward, place_after_change, place_at};
use crate::route::NUDGE;

/// The distance from a point to a box.
fn distance_to([low, high]: [DVec2; 2], point: DVec2) -> f64 {
    DVec2::new(max(max(low.x - point.x, point.x - high.x), 0.0), max(max(low.y - point.y, point.y - high.y), 0.0))
        .length()
}

fn meets([low, high]: [DVec2; 2], from: DVec2, to: DVec2) -> bool {
    let is_apart =
        |axis: usize| max(from[axis], to[axis]) < low[axis] || (from[axis] > high[axis] && to[axis] > high[axis]);
    if is_apart(0) || is_apart(1) {
        return false;
    }
    // The box may still lie wholly to one side of the line.
    let (along, half) = (to - from, high / 2.0 - low / 2.0);
    along.perp_dot(low.midpoint(high) - from).abs() <= along.x.abs() * half.y + along.y.abs() * half.x
        || !half.cmplt(DVec2::splat(1e30)).all()
}

impl Walker {
    /// Whether a change may have touched the ground that it stands on, or will land on.
    pub fn stands_in(&self, change: &Change) -> bool {
        let point = xz(self.place().map_or_else(|point| point, Place::point));
        self.place().is_err()
            || distance_to(change.ground, point) == 0.0
            || distance_to(change.renumbered, point) == 0.0
    }

    /// Finds its footing on a map that has changed, if need be on the nearest ground that is left.
    pub fn regain_footing(&mut self, map: &impl Map, traveler: Traveler<'_>) {
        let regained = |point| place_after_change(map, traveler, point);
        if let Some(crossing) = self.occasional.get_mut().and_then(|occasional| occasional.crossing.as_mut()) {
            crossing.to = regained(crossing.to.point()).unwrap_or(crossing.to);
        } else if matches!(self.footing, Footing::OnMap | Footing::Stranded) {
            match regained(self.point()) {
                Some(place) => self.stand_on(place),
                None => self.footing = Footing::Stranded,
            }
        } else {
            self.footing = Footing::Unknown;
            self.find_footing(map, traveler);
        }
    }

    /// Marks its route as outdated if the change may have opened a better one. If the change has cut it, a crowd agent
    /// keeps it until it has another, and any other drops it.
    pub fn review_route(&mut self, map: &impl Map, traveler: Traveler<'_>, change: &Change, is_in_crowd: bool) {
        let start = self.place().map_or_else(|point| point, Place::point);
        let (Some(end), Some(length)) = (self.route.end(), self.route.remaining(map, start)) else { return };

        // Every path that is no longer than the route lies in an ellipse round its two ends.
        let by_way_of = |region| distance_to(region, xz(start)) + distance_to(region, xz(end.point()));
        if change.may_shorten {
            let features = map.features();
            let [least, most] = features.costs.map_or([1.0; 2], |costs| costs.range(traveler));
            let dearest = if is_in_crowd { max(self.route.dearest, 1.0) } else { most };
            let is_within = f64::from(least) * by_way_of(change.ground) <= f64::from(dearest) * length;
            let is_unbounded = self.route.is_partial || features.links.is_some_and(|links| links.has_teleporters());
            self.route.is_outdated |= is_within || is_unbounded;
        }
        if by_way_of(change.renumbered) <= length * 1.001 {
            for place in
                self.route.places_mut().filter(|place| distance_to(change.renumbered, xz(place.point())) == 0.0)
            {
                // A number that no cell has is the same whatever the map's history.
                let cell = place_at(map, traveler, place.point()).map_or(u32::MAX, Place::cell);
                *place = Place::new(place.point(), cell).reached_by(place.link());
            }
        }
        if by_way_of(change.ground) > length * 1.001 || self.is_route_clear(map, traveler, change.ground, is_in_crowd) {
            return;
        }
        if is_in_crowd && self.place().is_ok() {
            self.route.is_broken = true;
        } else {
            self.drop_route();
        }
    }

    /// Tests the legs that meet a box.
    fn is_route_clear(&self, map: &impl Map, traveler: Traveler<'_>, region: [DVec2; 2], is_in_crowd: bool) -> bool {
        let Ok(own) = self.place() else { return false };
        let nudge = if is_in_crowd { NUDGE * f64::from(traveler.body.radius) } else { 0.0 };
        let ground_at = |point: DVec3| {
            if is_in_crowd {
                map.locate(traveler, point).filter(|place| xz(place.point() - point).length() <= 2.0 * nudge + 1e-3)
            } else {
                place_at(map, traveler, point)
            }
        };
        // A crowd agent is seldom on its leg, and finds out by itself if its next corner is hidden.
        let mut from = self.route.behind().filter(|_| is_in_crowd && self.crossing().is_none()).unwrap_or(own).point();
        let mut before = from;
        for (count, corner) in self.route.rest().enumerate() {
            let onward = self.route.ahead(count + 1).filter(|next| next.link().is_none() && corner.link().is_none());
            let outward = onward.map_or(DVec3::ZERO, |next| outward([before, corner.point(), next.point()]));
            let to = corner.point() + outward * nudge;
            if meets(region, xz(from), xz(to)) {
                let Some((start, end)) = ground_at(from).zip(ground_at(to)) else { return false };
                let is_clear = match (corner.link(), map.features().links) {
                    (None, _) => map.is_clear(traveler, start, end.point()),
                    (link, links) => links.is_some_and(|links| links.can_cross(traveler, start, end.reached_by(link))),
                };
                if !is_clear {
                    return false;
                }
            }
            (before, from) = (corner.point(), to);
        }
        true
    }
}
