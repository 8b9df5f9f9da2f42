//! What a navmesh's ground costs, as agents ask about it.

use glam::DVec3;
use wayfolk_core::map::Costs;
use wayfolk_core::math::{max, min};
use wayfolk_core::{Place, Traveler};

use crate::navmesh::NavMesh;
use crate::query::{Stop, ray_tolerance};
use crate::view::View;

impl Costs for NavMesh {
    fn range(&self, traveler: Traveler<'_>) -> [f32; 2] {
        let range = self.agent_view(traveler).ok().and_then(|view| {
            let (_, kinds) = self.digest().kinds.iter().find(|(class, _)| *class == view.prepared.class)?;
            let costs = kinds.iter().filter(|kind| view.admits_kind(kind)).map(|kind| [view.kind_cost(kind) as f32; 2]);
            costs.reduce(|[least, greatest], [cost, _]| [min(least, cost), max(greatest, cost)])
        });
        range.unwrap_or([1.0; 2])
    }

    /// It is the lowest limit that does not stop the walk, so it always agrees with `is_clear`.
    fn highest(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> f32 {
        let Ok(view) = self.agent_view(traveler) else { return 1.0 };
        let Some(start) = view.spot(from).map(|spot| view.cheapest_at(spot)) else { return 1.0 };
        let mut limit = view.ground_cost(start.polygon);
        let target = view.to_lattice(to);
        if !target.length_squared().is_finite() {
            return limit;
        }
        // A walk with no limit finds where the walls end it, and the dearest ground that it touches.
        let tolerance = ray_tolerance(start.at, target);
        let mut dearest = limit;
        let (end, _) =
            view.trace(start, target, tolerance, &mut |polygon, _| dearest = max(dearest, view.ground_cost(polygon)));
        while limit < dearest {
            let (stopped, stop) = View { max_cost: limit, ..view }.trace(start, target, tolerance, &mut |_, _| {});
            let in_the_way = match stop {
                Stop::Arrived => break,
                _ if stopped.at == end.at => break,
                Stop::Wall(wall) => Some(view.polygons.edge(wall.edge))
                    .filter(|edge| edge.is_joined())
                    .map(|edge| view.ground_cost(edge.neighbor)),
                Stop::Vertex(vertex) => {
                    let fan = view.fan(vertex, true).chain(view.fan(vertex, false));
                    fan.map(|other| view.ground_cost(other.polygon)).filter(|&cost| cost > limit).reduce(min)
                }
            };
            limit = in_the_way.filter(|&cost| cost > limit).unwrap_or(dearest);
        }
        limit
    }
}
