//! Which agents are where.

use wayfolk_core::math::xz;
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{AgentId, DVec3, Map, Point};

use super::state::Scene;
use crate::agent::Agent;
use crate::kd_tree::KdTree;

/// With more agents than this outside the index, it is built again.
const MOST_UNINDEXED: usize = 64;

impl<M: Map> Scene<M> {
    /// The agents whose feet are within `radius` of `center`, horizontally and on any floor, nearest first.
    pub fn agents_in_circle(&self, center: impl Point, radius: impl Into<f64>) -> Vec<AgentId> {
        let radius = radius.into();
        let mut found = Vec::new();
        if radius >= 0.0 {
            self.search(center.coordinates(), radius * radius, |id, _, squared| {
                found.push((squared.to_bits(), id));
                radius * radius
            });
        }
        found.compact_sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }

    /// The agents whose feet are in the upright box with these opposite corners, in the order of their ids. If the
    /// corners are at one height, as points in two dimensions are, it takes any floor.
    pub fn agents_in_box(&self, corner: impl Point, opposite: impl Point) -> Vec<AgentId> {
        let [a, b] = [corner.coordinates(), opposite.coordinates()];
        let limit = xz(a - b).length_squared() / 4.0 * (1.0 + 1e-9);
        let is_between = |at: DVec3, axis: usize| (at[axis] - a[axis]) * (at[axis] - b[axis]) <= 0.0;
        let mut found = Vec::new();
        self.search(a.midpoint(b), limit, |id, at, _| {
            found.extend((is_between(at, 0) && is_between(at, 2) && (a.y == b.y || is_between(at, 1))).then_some(id));
            limit
        });
        found.compact_sort_unstable();
        found
    }

    /// The agent nearest to `point` in a straight line, of those that `accept` takes. For a leaf, that is never its own.
    pub fn nearest_agent(&self, point: impl Point, mut accept: impl FnMut(&Agent) -> bool) -> Option<AgentId> {
        let point = point.coordinates();
        let mut best: Option<(f64, AgentId)> = None;
        self.search(point, f64::INFINITY, |id, at, _| {
            let candidate = (at.distance_squared(point), id);
            if best.is_none_or(|best| candidate < best) && self.agent(id).is_some_and(&mut accept) {
                best = Some(candidate);
            }
            best.map_or(f64::INFINITY, |(squared, _)| squared)
        });
        best.map(|(_, id)| id)
    }

    /// As [`KdTree::search`], by horizontal distance.
    pub(super) fn search(&self, center: DVec3, mut limit: f64, mut visit: impl FnMut(AgentId, DVec3, f64) -> f64) {
        let index = self.index.get_or_init(|| {
            let mut index = KdTree::default();
            for id in (0..self.bodies.slots() as u32).filter_map(|slot| self.bodies.shown.id_in(slot)) {
                index.push(id, self.position_of(id).unwrap_or_default().with_y(0.0));
            }
            index.build();
            index
        });
        let center = center.with_y(0.0);
        let mut show = |id, limit: f64| {
            let Some(at) = self.position_of(id) else { return limit };
            let squared = xz(at - center).length_squared();
            if squared <= limit { visit(id, at, squared) } else { limit }
        };
        for &id in &self.unindexed {
            limit = show(id, limit);
        }
        let mut present = limit;
        index.search(center, &mut limit, &mut |point, _| {
            if !self.unindexed.contains(&point.id) {
                present = show(point.id, present);
            }
            present
        });
    }

    /// To be called before an agent is handed to the host, and after one is added.
    pub(crate) fn note_possible_move(&mut self, id: AgentId) {
        if self.index.get().is_none() || self.unindexed.contains(&id) {
            return;
        }
        // The host has finished with the last one, and most often has not moved it.
        if let Some(&last) = self.unindexed.last() {
            let at = self.position_of(last).unwrap_or(DVec3::NAN).with_y(0.0);
            let mut is_indexed = false;
            self.index.get().into_iter().for_each(|index| {
                index.search(at, &mut 0.0, &mut |point, _| {
                    is_indexed |= point.id == last;
                    0.0
                });
            });
            self.unindexed.truncate(self.unindexed.len() - usize::from(is_indexed));
        }
        self.unindexed.push(id);
        if self.unindexed.len() > MOST_UNINDEXED {
            self.forget_index();
        }
    }

    pub(crate) fn forget_index(&mut self) {
        self.index.take();
        self.unindexed.clear();
    }
}
