//! Records the cones of sight, small enough for a page. `page/recording.js` describes the packing.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wayfolk::{Agent, DVec2, FromPoint, World};

use super::actors::Actors;
use super::packing::{packed, thin};
use crate::KnownMap;

const MAX_WATCHERS: usize = 24;
/// With more than this, every other is dropped, and half as many are taken.
const MAX_CONES: usize = 8000;
/// Corners are stored as 16-bit whole numbers of steps. A cone's reach is this many steps.
const STEPS: f64 = 8192.0;
/// A corner that is fewer steps than this off the line of its neighbours is left out.
const NEARLY_STRAIGHT: f64 = 12.0;

struct Watcher {
    step: f64,
    /// Each holds from its time until the next.
    cones: Vec<(f64, Vec<i16>)>,
}

#[derive(Default)]
pub struct Cones {
    /// By the index of its actor.
    watchers: BTreeMap<usize, Watcher>,
    steps: u64,
    /// They are taken once in 2 to this power steps.
    thinnings: u32,
}

impl Cones {
    /// `extent` is the distance across the level.
    pub fn record<M: KnownMap>(&mut self, world: &World<M>, actors: &Actors, extent: f32, time: f64) {
        self.steps += 1;
        if !(self.steps - 1).is_multiple_of(1 << self.thinnings) {
            return;
        }
        // A cone is drawn horizontally, which says little on a wall.
        let is_upright = |agent: &Agent| agent.place().and_then(|place| world.map().normal(place)).is_none();
        let limited = world.agents().filter_map(|agent| Some((agent, agent.limited_sight()?)));
        for (agent, reach) in limited.filter(|&(agent, reach)| reach > 0.0 && is_upright(agent)).take(MAX_WATCHERS) {
            let (Some(actor), Ok(rim)) = (actors.index_of(agent.id()), world.visibility_polygon(agent.id())) else {
                continue;
            };
            let step = if reach < extent.into() { reach } else { extent.into() } / STEPS;
            let watcher = self.watchers.entry(actor).or_insert(Watcher { step, cones: Vec::new() });
            let in_steps =
                |corner| DVec2::from_point((corner - agent.point()) / watcher.step).clamp_length_max(STEPS).round();
            let corners = simplified(&rim.into_iter().map(in_steps).collect::<Vec<_>>());
            let numbers: Vec<_> = corners.into_iter().flat_map(|corner| [corner.x as i16, corner.y as i16]).collect();
            if watcher.cones.last().is_none_or(|(_, last)| *last != numbers) {
                watcher.cones.push((time, numbers));
            }
        }
        if self.watchers.values().map(|watcher| watcher.cones.len() - 1).sum::<usize>() > MAX_CONES {
            self.watchers.values_mut().for_each(|watcher| thin(&mut watcher.cones));
            self.thinnings += 1;
        }
    }

    pub fn to_json(&self) -> Value {
        let cone = |(time, corners): &(f64, Vec<i16>)| json!({ "time": time, "corners": packed(corners.iter().map(|number| number.to_le_bytes())) });
        let watcher = |(actor, Watcher { step, cones }): (&usize, &Watcher)| json!({ "actor": actor, "step": step, "cones": cones.iter().map(cone).collect::<Value>() });
        self.watchers.iter().map(watcher).collect()
    }
}

/// Drops corners on nearly straight runs: each segment is extended for as long as all the corners that it skips are
/// near it.
fn simplified(corners: &[DVec2]) -> Vec<DVec2> {
    let mut kept = Vec::from_iter(corners.first().copied());
    let mut from = 0;
    for next in 2..corners.len() {
        let start = corners[from];
        let along = corners[next] - corners[from];
        let is_on_line = |&corner: &DVec2| {
            let offset = corner - start;
            let length = along.length();
            along.perp_dot(offset).abs() <= NEARLY_STRAIGHT * length
                && (0.0..=length * length).contains(&along.dot(offset))
        };
        if along == DVec2::ZERO || !corners[from + 1..next].iter().all(is_on_line) {
            from = next - 1;
            kept.push(corners[from]);
        }
    }
    kept.extend(corners.last());
    kept
}
