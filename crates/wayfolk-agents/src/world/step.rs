//! A step's fixed phases.
//!
//! Where workers share a phase, an agent changes only itself, and reads only the map and what the others showed when
//! the step began. So the number of threads never shows. Trees call the host's functions, and run on its thread.

use std::any::Any;

use wayfolk_core::sort::CompactSort;
use wayfolk_core::{Circle, Map, Target};

use super::state::{Worker, World};
use crate::agent::{Agent, Duties, Steering, Surroundings};
use crate::crowd::{BATCH, Bodies, Neighborhood};
use crate::error::{AgentError, check_amount};
use crate::order::Task;
use crate::profile::Avoidance;
use crate::scene::Scene;
use crate::search::Permission;

impl<M: Map> World<M> {
    /// Lets `seconds` pass.
    pub fn step(&mut self, seconds: impl Into<f64>) -> Result<(), AgentError> {
        self.step_with(&mut (), seconds)
    }

    /// The same, with data of the host's own that leaves get from [`Call::host`](wayfolk_behavior::Call::host).
    pub fn step_with(&mut self, host: &mut dyn Any, seconds: impl Into<f64>) -> Result<(), AgentError> {
        let seconds = check_amount("elapsed time", seconds.into())?;
        self.for_each_with(Duties::HAS_EVENTS, |world, row| {
            _ = world.with_agent(row, |agent, _| agent.drop_published_events())
        });
        if self.grounds().revision() != self.revision {
            self.follow_map();
        }
        self.take_in_touches();
        self.sense(seconds);
        self.think(host, seconds);
        self.apply_commands(host);
        self.serve_claims();
        self.answer_questions();

        // A crowd cannot move in long strides. The others get the time that it drops.
        let (parts, part) = if self.counts.in_crowd + self.counts.flying > 0 {
            Bodies::<Agent>::parts_of(seconds)
        } else {
            (1, seconds)
        };
        self.scratch.was_divided = parts > 1;
        let began = self.time();
        for number in 1..=parts {
            let dropped = seconds - f64::from(parts) * part;
            self.step_part(part, if number == parts && dropped > part / 2.0 { part + dropped } else { part });
            self.scene.time += part;
        }
        self.scene.time = began + seconds;
        if let Some(phases) = &self.platform_phases {
            (phases.carry)(self, seconds);
        }
        self.write_notes();
        self.publish_events();
        self.scene.forget_index();
        let mut observers = std::mem::take(&mut self.observers);
        observers.retain_mut(|observe| observe(self, seconds));
        self.observers = observers;
        Ok(())
    }

    /// Shows `observer` the world after each step, with the step's seconds, until it answers false.
    pub fn after_each_step(&mut self, observer: impl FnMut(&Self, f64) -> bool + Send + Sync + 'static) {
        self.observers.push(Box::new(observer));
    }

    fn step_part(&mut self, for_crowd: f64, for_others: f64) {
        self.steps = self.steps.wrapping_add(1);
        self.take_in_touches();
        if self.counts.avoiding > 0 {
            self.scene.bodies.prepare(for_crowd as f32);
        }
        if let Some(phases) = &self.platform_phases {
            (phases.survey)(self);
        }
        self.serve_doors();
        self.march(for_crowd);
        self.assign_stations(for_crowd);
        self.review_yields(for_crowd);
        self.walk(for_others);
        if let Some(fly) = self.flying {
            fly(self, for_crowd);
        }
        self.plan();
        self.serve_links(for_crowd);
        self.move_crowd(for_crowd);
    }

    /// Moves the agents that move themselves.
    fn walk(&mut self, seconds: f64) {
        if !self.any_has(Duties::WALKS) {
            return;
        }
        self.for_each_with(Duties::WALKS, |world, row| world.scene.bodies.wake(row));
        if self.counts.avoiding > 0 {
            self.scene.bodies.index();
        }
        let Scene { map, bodies, open_doors, .. } = &mut self.scene;
        let world = Some((&bodies.shown, &*open_doors));
        let batches = bodies.owners.chunks_mut(BATCH).zip(bodies.tags.chunks_mut(BATCH));
        self.threads.for_each(map, batches, |map, Worker { scratch, planning, circles, .. }, (agents, tags)| {
            for (agent, tag) in agents.iter_mut().zip(tags).filter(|(_, tag)| **tag & Duties::WALKS.bits() != 0) {
                let Some(agent) = agent else { continue };
                world.iter().for_each(|(others, _)| find_circles(agent, others, seconds, circles));
                agent.walk(
                    &mut Surroundings { map, scratch, planning, permission: Permission::Deferred, circles, world },
                    None,
                    seconds,
                );
                // One that is back in the crowd needs its body changed.
                *tag = agent.duties().bits() | if agent.is_steered() { Duties::TOUCHED.bits() } else { 0 };
            }
        });
    }

    fn move_crowd(&mut self, seconds: f64) {
        // Less time than this would overflow the velocities that are worked out from it.
        const SHORTEST: f64 = 1e-9;
        if seconds < SHORTEST {
            let Scene { bodies, .. } = &mut self.scene;
            return bodies
                .tags
                .iter_mut()
                .zip(&bodies.owners)
                .for_each(|(tag, agent)| *tag |= Duties::TOUCHED.bits() * u16::from(agent.is_some()));
        }
        let Scene { map, bodies, open_doors, time, .. } = &mut self.scene;
        if self.counts.in_crowd > 0 {
            bodies.spread_disturbances();
            bodies.index_if_active();
        }
        let (open_doors, time) = (&*open_doors, *time);
        self.threads.for_each(
            map,
            bodies.batches(seconds as f32),
            |map, Worker { scratch, planning, crowd, .. }, batch| {
                let others = batch.tick.others;
                let world = Some((others, open_doors));
                batch.step(map, scratch, crowd, |agent, tag, disc, state, scratch, crowd| {
                    let mut around =
                        Surroundings { map, scratch, planning, permission: Permission::Deferred, circles: &[], world };
                    let intent = agent
                        .guide(&mut around, Steering { disc, state, others, walls: &mut crowd.walls, time, seconds });
                    *tag = agent.duties().bits();
                    intent
                });
            },
        );
        bodies.finish(self.threads.scratch.iter_mut().map(|worker| &mut worker.crowd));
    }

    fn publish_events(&mut self) {
        self.events.clear();
        self.events.append(&mut self.last_events);
        let mut slots = std::mem::take(&mut self.scratch.rows);
        slots.clear();
        self.for_each_with(Duties::HAS_EVENTS, |world, row| slots.push(world.scene.bodies.shown.discs[row].slot));
        slots.compact_sort_unstable();
        for &slot in &slots {
            let bodies = &mut self.scene.bodies;
            let Some(agent) = bodies.row_in(slot as usize).and_then(|row| bodies.owners[row].as_mut()) else {
                continue;
            };
            agent.publish_events();
            self.events.extend(agent.events());
        }
        self.scratch.rows = slots;
    }
}

/// Fills `circles` with the agents that a sidestep must go round: all that are near, but the one that it follows.
pub(super) fn find_circles(agent: &Agent, others: &Neighborhood, seconds: f64, circles: &mut Vec<Circle>) {
    circles.clear();
    let (Avoidance::Sidestep(sidestep), Some(own)) = (agent.profile.avoidance, others.disc_of(agent.id)) else {
        return;
    };
    let followed = match agent.task() {
        Some(Task::Follow { target: Target::Agent(id), .. }) => Some(id.index()),
        _ => None,
    };
    let range = sidestep.radius.unwrap_or(own.radius.into()) + sidestep.lookahead + agent.speed() * seconds;
    others.within(own, wayfolk_core::math::min(range, 1e12) as f32, |_, other| {
        circles.extend((followed != Some(other.slot)).then(|| Circle::new(other.center(), other.radius)));
        true
    });
}
