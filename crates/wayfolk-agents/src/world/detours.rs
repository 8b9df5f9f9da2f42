//! Ways round bodies, of which routes know nothing: for a walker by a lattice search, and for a vehicle by curves.

use wayfolk_core::math::{max, min, nearest_on_segment, xz};
use wayfolk_core::{Circle, DVec3, Map, Place, Point};

use super::state::{Worker, World};
use crate::agent::Agent;
use crate::crowd::{Disc, Neighborhood};
use crate::geometry::outward;
use crate::search::{Lattice, Roadway, Spread};

/// The seconds before an agent asks again: after a detour, after finding none, and after looking for a bypass.
const PATIENCE: [f32; 3] = [0.5, 2.0, 4.0];
/// How far along its route it looks for what is in its way, and how much free route it wants after that, in radii.
const RANGE: f64 = 60.0;
const BEYOND: f64 = 8.0;
/// The room that it leaves to a body that does not give way, as a factor on the summed radii.
pub(super) const WIDE: f64 = 1.06;
/// What a unit of walking costs more where it meets a body that stands in a jam, and one that is idle.
const JAM_TOLL: f64 = 8.0;
const IDLE_TOLL: f64 = 1.0;
/// It takes a bypass that costs less than this share of going on through the jam.
const WORTHWHILE: f64 = 0.6;
/// The most nodes of a search for a detour, and for a bypass.
const MOST_NODES: [usize; 2] = [2500, 800];
/// A vehicle plans to the first corner that is this many turn radii away, and heeds the bodies within this many.
const MANOEUVRE_REACH: f64 = 2.0;
const MANOEUVRE_RANGE: f64 = 6.0;

/// The factor on the length of a straight walk, for the bodies that it meets; none if one blocks it. A walk may start
/// too near to a body, if it goes no nearer.
pub(super) fn toll(others: &Neighborhood, own: &Disc, from: DVec3, to: DVec3) -> Option<f64> {
    let length = xz(to - from).length();
    let mut toll = Some(1.0);
    others.within(
        &Disc { at: from.midpoint(to), ..*own },
        (1.2 * f64::from(own.radius) + length / 2.0) as f32,
        |_, other| {
            let nearest = nearest_on_segment(other.center(), xz(from), xz(to)).distance(other.center());
            let radii = f64::from(own.radius + other.radius);
            if other.gives_way() {
                let extra = if other.is_stalled {
                    JAM_TOLL
                } else {
                    IDLE_TOLL * f64::from(other.velocity.length() < 0.3 * other.speed)
                };
                toll = toll.map(|toll| max(toll, 1.0 + if nearest < radii { extra } else { 0.0 }));
            } else if nearest < min(WIDE * radii, 0.999 * xz(from).distance(other.center())) {
                toll = None;
            }
            toll.is_some()
        },
    );
    toll
}

/// Whether no body that does not give way is too near a point.
fn is_free(others: &Neighborhood, own: &Disc, point: DVec3) -> bool {
    let mut is_free = true;
    others.within(&Disc { at: point, ..*own }, 1.2 * own.radius, |_, other| {
        is_free =
            other.gives_way() || xz(point).distance(other.center()) >= WIDE * f64::from(own.radius + other.radius);
        is_free
    });
    is_free
}

/// The point of a route at which to join it again, after the bodies that are in the way.
struct Rejoining {
    point: DVec3,
    /// How many corners ahead are before it.
    corners: usize,
    /// Of the route to there, with its tolls; infinite if it is blocked.
    cost: f64,
}

fn rejoining(agent: &Agent, others: &Neighborhood, own: &Disc, spacing: f64) -> Option<Rejoining> {
    let radius = f64::from(own.radius);
    let mut from = agent.walker.point();
    let (mut walked, mut free_for, mut cost) = (0.0, 0.0, 0.0);
    let mut found = None;
    for (corners, corner) in agent.walker.route.rest().enumerate().take_while(|(_, corner)| corner.link().is_none()) {
        loop {
            let length = xz(corner.point() - from).length();
            let to = if length > spacing { from.lerp(corner.point(), spacing / length) } else { corner.point() };
            let step = min(length, spacing);
            // A point that is inside a body counts as blocked, even on the way out of it.
            let toll = toll(others, own, from, to).and(toll(others, own, to, from));
            cost += toll.map_or(f64::INFINITY, |toll| toll * step);
            free_for = if toll == Some(1.0) { free_for + step } else { 0.0 };
            walked += step;
            from = to;
            // A corner may be free although the last step to it is not, as a seat between two others is.
            if toll.is_some() || (length <= spacing && is_free(others, own, to)) {
                found = Some(Rejoining { point: to, corners: corners + usize::from(length <= spacing), cost });
            }
            if (free_for >= BEYOND * radius && cost > walked * 1.001) || walked >= RANGE * radius {
                return found;
            }
            if length <= spacing {
                break;
            }
        }
    }
    found
}

impl<M: Map> World<M> {
    /// Replaces the next part of an agent's route with one that goes round the bodies on it, if there is a good one.
    pub(super) fn find_detour(&mut self, agent: &mut Agent, row: usize, is_optional: bool) {
        agent.course.detour_in = PATIENCE[if is_optional { 2 } else { 1 }];
        let (map, others) = (&self.scene.map, &self.scene.bodies.shown);
        let own = &others.discs[row];
        let ceiling = crate::search::cost_ceiling(map, agent.walker.route.dearest);
        let traveler = agent.traveler(map).up_to_cost(ceiling.unwrap_or(f32::INFINITY));
        let spacing = Lattice::spacing(traveler);
        let Some((from, goal)) = agent.place().zip(rejoining(agent, others, own, spacing)) else { return };
        let bound = if goal.cost.is_finite() { WORTHWHILE * goal.cost } else { f64::INFINITY };

        let mut reached = None;
        let lattice = &mut self.scratch.lattice;
        let spread =
            Spread { map, traveler, from, most_nodes: MOST_NODES[usize::from(is_optional)], goal: Some(goal.point) };
        lattice.search(
            spread,
            |from, to| toll(others, own, from, to),
            |index, node| {
                let left = xz(goal.point - node.place.point()).length();
                let is_there = left <= 1.5 * spacing
                    && (goal.point.y - node.place.point().y).abs() < f64::from(own.height)
                    && toll(others, own, node.place.point(), goal.point).is_some()
                    && xz(map.cast(traveler, node.place, goal.point) - goal.point).length() < 0.1 * spacing;
                reached = (is_there && node.cost + left < bound).then_some(index);
                !is_there && node.cost + left < bound
            },
        );
        let Some(reached) = reached else {
            if goal.cost.is_infinite() {
                let own = *own;
                self.let_pass(&own);
            }
            return;
        };

        let path = &mut self.threads.scratch[0].planning.path;
        lattice.path_to(reached, path);
        let mut rest = agent.walker.route.rest().skip(goal.corners).peekable();
        path.push(map.locate(traveler, goal.point).unwrap_or(path[path.len() - 1]));
        path.extend(rest.next_if(|corner| corner.link().is_none()));
        let is_free = |from: DVec3, to: DVec3| {
            let pieces = max((xz(to - from).length() / (3.0 * spacing)).ceil(), 1.0) as u32;
            let at = |piece: u32| from.lerp(to, f64::from(piece) / f64::from(pieces));
            (0..pieces.min(24))
                .all(|piece| toll(others, own, at(piece), at(piece + 1)).is_some_and(|toll| toll < JAM_TOLL))
        };
        Lattice::pull_taut(path, |from, to| is_free(from.point(), to) && map.is_clear(traveler, from, to));
        path.extend(rest);
        if let Some((last, end)) = path
            .last_mut()
            .zip(agent.walker.route.end())
            .filter(|(last, end)| last.point().distance(end.point()) < spacing)
        {
            *last = end;
        }
        agent.walker.set_route(map, path);
        agent.course.detour_in = PATIENCE[if is_optional { 2 } else { 0 }];
        agent.course.stalled_for = 0.0;
    }

    /// Gives a vehicle curves that bring it back onto its route, or to its target.
    pub(super) fn find_manoeuvre(&mut self, agent: &mut Agent, row: usize) {
        agent.course.stalled_for = 0.0;
        let (map, others) = (&self.scene.map, &self.scene.bodies.shown);
        let (own, turn_radius) = (&others.discs[row], agent.profile.turn_radius);
        let Worker { circles, .. } = &mut self.threads.scratch[0];
        circles.clear();
        others.within(own, (MANOEUVRE_RANGE * turn_radius) as f32 + 4.0 * own.radius, |_, other| {
            // A walker is in its way only if it has failed to get out of it.
            let is_fixed = if other.gives_way() { other.is_stalled } else { other.velocity.length() < 0.3 * own.speed };
            circles.extend(is_fixed.then(|| Circle::new(other.center(), WIDE * f64::from(own.radius + other.radius))));
            true
        });
        let ceiling = crate::search::cost_ceiling(map, agent.walker.route.dearest);
        let traveler = agent.traveler(map).up_to_cost(ceiling.unwrap_or(f32::INFINITY));
        let Some(from) = agent.place() else { return };

        // It heads for a corner that is far enough to turn for, and that nobody stands on; a little outside that.
        let route = &agent.walker.route;
        let walked = route.rest().take_while(|corner| corner.link().is_none()).count();
        let is_good = |&count: &usize| {
            let at = route.ahead(count).map_or(own.center(), |corner| xz(corner.point()));
            at.distance(own.center()) >= MANOEUVRE_REACH * turn_radius
                && circles.iter().all(|circle| crate::sidestep::center(circle).distance(at) > circle.radius)
        };
        let Some(count) = (0..walked).find(is_good).or(walked.checked_sub(1)) else { return };
        let corner = route.ahead(count).map_or(from.point(), Place::point);
        let before =
            count.checked_sub(1).map_or(route.behind(), |count| route.ahead(count)).map_or(from.point(), Place::point);
        let after = route.ahead(count + 1).filter(|_| count + 1 < walked);
        let outward = after.map_or(DVec3::ZERO, |after| outward([before, corner, after.point()]));
        let beside = map.locate(traveler, corner + outward * (0.01 * turn_radius));
        let mut goal = beside
            .map_or(corner, |place| map.cast(traveler, place, corner + outward * (0.6 * turn_radius)).midpoint(corner));
        // A goal that somebody stands on is as good as the spot beside them.
        for circle in circles.iter() {
            let middle = crate::sidestep::center(circle);
            if middle.distance(xz(goal)) < 1.05 * circle.radius {
                goal = (middle + (own.center() - middle).normalize_or_zero() * (1.05 * circle.radius))
                    .coordinates()
                    .with_y(goal.y);
            }
        }

        let road = Roadway { map, traveler, turn_radius, circles };
        let mut arcs = Vec::new();
        self.scratch.manoeuvres.plan(&road, (from, agent.walker.pose.facing), (goal, count + 1 == walked), &mut arcs);
        agent.course.patience = PATIENCE[usize::from(arcs.is_empty())];
        if !arcs.is_empty() {
            (0..count).for_each(|_| agent.walker.route.pass_corner(map));
            // Ordinary steering does a long last run better, since it avoids others.
            if arcs[0].length > turn_radius {
                arcs[0].length = min(arcs[0].length - turn_radius, max(arcs[0].length / 2.0, 0.0));
                arcs[0].length =
                    min(arcs[0].length, if circles.is_empty() { 0.0 } else { MANOEUVRE_RANGE * turn_radius });
            }
        }
        agent.walker.occasional.or_default().manoeuvre = arcs;
    }
}
