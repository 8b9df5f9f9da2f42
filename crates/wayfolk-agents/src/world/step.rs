//! A step's fixed phases: find footing, sense, tick trees, plan, steer and move, publish events.
//!
//! Within a phase an agent changes only itself and reads only the scene, so the number of threads never shows. Trees
//! call the host's functions, and are ticked on the host's own thread.

use wayfolk_core::math::{max, min, plan};
use wayfolk_core::{Map, Vec2};

use super::World;
use super::crew::{BATCH, Duty};
use crate::error::check_amount;
use crate::scene::Figure;
use crate::senses::Noise;
use crate::{Agent, AgentError, Avoidance, Order, Scene};

/// A crowd cannot steer in longer strides than this, in seconds, so a longer step is cut into parts.
const LONGEST_PART: f64 = 0.05;
/// The crowd drops the time of a step beyond this many parts.
const MOST_PARTS: f64 = 200.0;
/// A body that seems to move faster than this many times its speed, or its radius a second, was teleported.
const TELEPORT: f64 = 30.0;

/// How many agents avoid others, and how many of those are of the crowd.
#[derive(Default)]
pub(super) struct Census {
    pub avoiding: u32,
    crowd: u32,
}

impl Census {
    pub fn count(&mut self, agent: &Agent, change: i32) {
        self.avoiding =
            self.avoiding.wrapping_add_signed(change * i32::from(agent.walker.avoidance != Avoidance::None));
        self.crowd = self.crowd.wrapping_add_signed(change * i32::from(agent.walker.is_in_crowd()));
    }
}

impl<M: Map> World<M> {
    /// Lets `seconds` pass.
    pub fn step(&mut self, seconds: impl Into<f64>) -> Result<(), AgentError> {
        let seconds = check_amount("elapsed time", seconds.into())?;
        let parts = if self.census.crowd > 0 { max(1.0, (seconds / LONGEST_PART - 1e-6).ceil()) } else { 1.0 };
        let (count, part) = (min(parts, MOST_PARTS) as u32, seconds / parts);
        if self.survey(part) || !self.scene.noises.is_empty() {
            self.crew.work(&self.scene, &mut self.slots, Duty::Sense);
        }
        self.think(seconds, part);

        for number in 1..=count {
            if number > 1 {
                (0..self.slots.len()).for_each(|slot| self.publish(slot, part));
            }
            let dropped = if number == count { (parts - f64::from(count)) * part } else { 0.0 };
            self.plan_and_move(Duty::Move { crowd: part, others: part + dropped, is_last: number == count });
        }

        self.events.clear();
        self.events.append(&mut self.farewells);
        let reporters = self.crew.take_reporters().filter_map(|slot| self.slots[slot as usize].as_ref());
        reporters.for_each(|agent| self.events.extend(agent.events()));
        (self.scene.time, self.last_seconds) = (self.scene.time + seconds, seconds);
        Ok(())
    }

    /// Notes where everyone stands, and tells whether anyone has a target to look for.
    ///
    /// In a large crowd each pass over the agents is dear, so this one also readies all that wait on nothing.
    fn survey(&mut self, part: f64) -> bool {
        let mut has_targets = false;
        self.scene.bodies.clear(if self.census.avoiding > 0 { self.slots.len() } else { 0 });
        for slot in 0..self.slots.len() {
            if slot % BATCH == 0 {
                self.slots[slot..].iter().take(BATCH).flatten().for_each(|agent| agent.prefetch());
            }
            let Scene { map, figures, noises, .. } = &mut self.scene;
            let last = figures[slot].take();
            let Some(agent) = &mut self.slots[slot] else { continue };
            agent.find_footing(map);
            figures[slot] = Some(agent.figure(map, last, self.last_seconds));
            if let Some(range) = agent.senses.noise.take() {
                noises.add(Noise { source: agent.id.into(), position: agent.walker.point(), range });
            }
            agent.reins.if_present().into_iter().for_each(|reins| reins.replan = None);
            has_targets |= agent.has_target();
            if self.minds[slot].is_some() || agent.standing_order().and_then(Order::target).is_some() {
                self.latecomers.push(slot as u32);
            } else {
                agent.begin_update(map);
                self.publish(slot, part);
            }
        }
        self.scene.noises.sort();
        has_targets
    }

    fn think(&mut self, seconds: f64, part: f64) {
        let mut latecomers = std::mem::take(&mut self.latecomers);
        for slot in latecomers.drain(..).map(|slot| slot as usize) {
            let Some(agent) = &mut self.slots[slot] else { continue };
            if let Some(mind) = &mut self.minds[slot] {
                mind.tick(agent, &self.scene, seconds).expect("the time is valid");
                agent.rein_in(seconds);
            }
            agent.track_target(&self.scene);
            agent.begin_update(&self.scene.map);
            self.publish(slot, part);
        }
        self.latecomers = latecomers;
        self.scene.noises.clear();
    }

    /// Shows an agent's body to the others, and queues it if it waits to plan.
    fn publish(&mut self, slot: usize, seconds: f64) {
        let Some(agent) = self.slots[slot].as_ref().filter(|_| self.census.avoiding > 0) else { return };
        let Scene { map, figures, bodies, .. } = &mut self.scene;
        self.queue.consider(agent, map);
        bodies.set(agent.as_body(map, figures[slot].map_or(Vec2::ZERO, |figure| figure.velocity), seconds));
    }

    fn plan_and_move(&mut self, moving: Duty<'_>) {
        if self.census.avoiding == 0 {
            self.crew.work(&self.scene, &mut self.slots, moving);
            return;
        }
        self.scene.bodies.index();
        self.queue.serve(&mut self.crew, &self.scene, &mut self.slots, self.census.crowd);
        // One after another, neighbours find each other and their ground in the cache.
        self.lineup.extend(self.scene.bodies.slots_by_place().map(|slot| self.slots[slot].take()));
        self.crew.work(&self.scene, &mut self.lineup, moving);
        self.scene
            .bodies
            .slots_by_place()
            .zip(self.lineup.drain(..))
            .for_each(|(slot, agent)| self.slots[slot] = agent);
    }
}

impl Agent {
    /// `last` is the figure in its slot, that many `seconds` ago.
    fn figure(&self, map: &impl Map, last: Option<Figure>, seconds: f64) -> Figure {
        let (id, position, radius) = (self.id, self.walker.point(), self.body(map).radius);
        let moved = last.filter(|last| last.id == id).map(|last| plan(position - last.position) / seconds);
        let fastest = min(TELEPORT * max(self.speed(), radius.into()), 1e30);
        let velocity = moved
            .filter(|moved| moved.length_squared() <= fastest * fastest)
            .map_or(Vec2::ZERO, |moved| moved.as_vec2());
        Figure { id, position, eye_height: self.senses.eye_height, radius, velocity }
    }
}
