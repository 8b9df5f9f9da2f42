//! The parts of an agent's update, which a lone agent runs in a row and a world runs phase by phase.

use std::hint::black_box;

use wayfolk_core::math::{min, xz};
use wayfolk_core::{Circle, DVec2, DVec3, Map, Random, Traveler};

use super::{Agent, Standing};
use crate::conduct::Conduct;
use crate::crowd::{Aim, Bodies, Workspace};
use crate::ground::{Ground, Leave};
use crate::order::Task;
use crate::scene::Figure;
use crate::{Avoidance, Event, EventKind, Failure, Order, Scene, Target};

/// A body that avoids counts as up against another within this many times their radii.
const TOUCHING: f64 = 1.2;

impl Agent {
    /// Starts the loads that a step will wait for. Done for a batch at once, their cache misses overlap.
    #[inline]
    pub(crate) fn prefetch(&self) {
        let progress = self.standing.as_ref().map(|standing| (standing.progress.target, standing.order.kind()));
        black_box((
            self.id,
            self.senses.noise,
            self.senses.focus.is_some(),
            self.steering.is_some(),
            self.events.len(),
        ));
        black_box((progress, self.size, self.blackboard.iter().next().is_some(), self.arrive_radius));
        self.walker.prefetch();
    }

    #[inline]
    pub(crate) fn prefetch_way(&self) {
        let corner = |offset: usize| self.walker.route.get((self.walker.corners_passed() + offset).wrapping_sub(1));
        black_box([0, 1, 2].map(|offset| corner(offset).map(|corner| corner.cell())));
    }

    /// A world ticks only the trees of agents that have their reins.
    pub(crate) fn make_room_for_tree(&mut self) {
        _ = (self.senses.memory.to_mut(), self.reins.to_mut());
    }

    /// Stands on the map, and takes in any change to it.
    pub(crate) fn find_footing(&mut self, map: &impl Map) {
        if self.has_new_filter || self.walker.revision.is_some_and(|seen| seen != map.revision()) {
            self.look_again(map);
        } else if self.walker.revision.replace(map.revision()).is_none() || self.walker.place().is_err() {
            self.walker.find_footing(map, Traveler::new(self.body(map), &self.filter).knowing(&self.blackboard));
        }
    }

    pub(crate) fn look_again(&mut self, map: &impl Map) {
        self.heed_markup(map);
        let (seen, was_walking) = (self.walker.revision.replace(map.revision()), !self.walker.route.is_empty());
        self.walker.is_outdated |= std::mem::take(&mut self.has_new_filter) || seen < Some(map.revision());
        self.walker.look_again(map, Traveler::new(self.body(map), &self.filter).knowing(&self.blackboard));
        if was_walking && self.walker.route.is_empty() {
            self.ask_to_plan();
        }
        // A way to a target that was out of reach may have opened.
        self.standing.iter_mut().for_each(|standing| standing.progress.planned_for = None);
    }

    /// Joins the queue at once, and not only when its next update finds that it must.
    pub(crate) fn ask_to_plan(&mut self) {
        if self.walker.is_in_crowd() {
            self.walker.waited.get_or_insert(0);
        }
    }

    /// A point that agents with one goal have in common, if they are about to plan the whole way to it.
    pub(crate) fn shared_goal(&self) -> Option<DVec3> {
        // What one discovers, or what its rule allows, is no guide to another.
        let is_alike = !self.walker.is_astray && self.curiosity.is_none() && self.filter.surface_filter().is_none();
        let Standing { order, progress, .. } = self.standing.as_ref().filter(|_| is_alike)?;
        match &order.task {
            Task::GoTo { goal } => Some(*goal),
            Task::Patrol { waypoints, .. } => waypoints.first()?.as_vector(),
            Task::Follow { .. } => progress.target,
            _ => None,
        }
    }

    /// How near another's body lets it come.
    pub(crate) fn least_distance(&self, map: &impl Map, other: Figure) -> f64 {
        if self.walker.avoidance == Avoidance::None {
            0.0
        } else {
            TOUCHING * f64::from(self.body(map).radius + other.radius)
        }
    }

    /// Tells a follow or a flee where the agent that it is about stands.
    pub(crate) fn track_target(&mut self, scene: &Scene<impl Map>) {
        let Some(Target::Agent(target)) = self.standing_order().and_then(Order::target) else { return };
        let Some(figure) = scene.figure(target) else { return self.end_order(EventKind::Failed(Failure::TargetGone)) };
        let least_distance = self.least_distance(&scene.map, figure);
        if let Some(Standing { progress, .. }) = &mut self.standing {
            (progress.target, progress.least_distance) = (Some(figure.position), least_distance);
        }
    }

    /// Takes back the move that steering leaves gave a crowd agent, and keeps it as the velocity to steer by.
    pub(crate) fn rein_in(&mut self, seconds: f64) {
        let from = self.reins.if_present().and_then(|reins| reins.from.take());
        let from = from.filter(|_| self.walker.place().is_ok() && self.walker.crossing.is_none());
        self.steering = from.filter(|_| seconds > 0.0).map(|from| (self.walker.point() - from.point()) / seconds);
        if let Some(from) = from {
            self.walker.stand_on(from);
            self.steered = 0.0;
        }
    }

    pub(crate) fn begin_update(&mut self, map: &impl Map) {
        if self.published > 0 {
            self.events.drain(..std::mem::take(&mut self.published) as usize);
        }
        (self.walker.moved, self.reached) = (self.walker.moved && self.steered > 0.0, None);
        self.heed_new_markup(map);
        self.heed_goal();
        self.find_footing(map);
    }

    pub(crate) fn end_update(&mut self) {
        (self.published, self.steered, self.steering) = (self.events.len() as u32, 0.0, None);
    }

    /// For an agent that is not of the crowd, and plans whenever it must.
    pub(crate) fn walk_freely<M: Map>(
        &mut self,
        map: &M,
        scratch: &mut M::Scratch,
        circles: &[Circle],
        random: Option<&mut dyn Random>,
        seconds: f64,
    ) {
        self.let_memories_fade(seconds);
        let steered = min(self.steered, seconds);
        self.steered -= steered;
        self.conduct((map, scratch), Leave::Always, circles, random, seconds - steered);
    }

    pub(crate) fn plan_in_turn<M: Map>(&mut self, map: &M, scratch: &mut M::Scratch, leave: Leave<'_>) {
        self.walker.waited = None;
        self.conduct((map, scratch), leave, &[], None, 0.0);
    }

    pub(crate) fn walk_in_crowd<M: Map>(
        &mut self,
        (map, scratch): (&M, &mut M::Scratch),
        crowd: (&Bodies, &mut Workspace),
        seconds: f64,
    ) {
        let (start, waited) = (self.walker.point(), self.walker.waited.take());
        self.let_memories_fade(seconds);
        self.walker.gait.stride = self.walker.speed * seconds;
        let aim = self.conduct((map, scratch), Leave::NotYet(crowd.0, self.id.index()), &[], None, seconds);
        self.walker.waited = self.walker.waited.map(|_| waited.map_or(0, |steps| steps.saturating_add(1)));
        if self.walker.place().is_err() && !self.walker.moved_by_host {
            if self.walker.point() == start && self.steered == 0.0 {
                let stride = DVec3::X * self.walker.gait.stride;
                self.walker.steer(
                    map,
                    Traveler::new(self.body(map), &self.filter).knowing(&self.blackboard),
                    start + stride,
                );
            }
        } else if self.walker.crossing.is_none() && self.walker.point() == start && seconds > 0.0 {
            return self.move_in_crowd((map, scratch), crowd, aim, seconds);
        }
        // A link, or the way back to the map, has taken this step.
        if seconds > 0.0 {
            let taken = xz(self.walker.point() - start) / seconds;
            let is_walk = taken.length() <= self.walker.speed * 1.001;
            self.walker.gait.carry(if is_walk { taken } else { DVec2::ZERO });
        }
    }

    /// Carries out the standing order for some time. A crowd agent only takes aim.
    fn conduct<M: Map>(
        &mut self,
        (map, scratch): (&M, &mut M::Scratch),
        leave: Leave<'_>,
        circles: &[Circle],
        random: Option<&mut dyn Random>,
        mut time: f64,
    ) -> Option<Aim> {
        let (body, mut left) = (self.body(map), None);
        let is_free = self.walker.cross(&mut time, &mut |kind| left = Some(kind));
        left.into_iter().for_each(|kind| self.report_link(kind));
        let Standing { id, order, progress, .. } = self.standing.as_mut().filter(|_| is_free)?;
        let report = &mut |kind| {
            match kind {
                EventKind::Reached(index) => self.reached = Some(index),
                EventKind::EnteredLink(_) => self.link_order = *id,
                _ => {}
            }
            self.events.push(Event { agent: self.id, order: *id, kind });
        };
        let random: &mut dyn Random = if let Some(random) = random { random } else { &mut self.random };
        let ground = Ground {
            map,
            scratch,
            traveler: Traveler::new(body, &self.filter).knowing(&self.blackboard),
            leave,
            circles,
            aim: None,
        };
        let curiosity = self.curiosity.as_deref_mut();
        let mut conduct = Conduct { walker: &mut self.walker, progress, curiosity, ground, random, report, time };
        let (mut ending, aim) = (conduct.carry_out(&order.task), conduct.ground.aim);
        if self.curiosity.is_some() {
            ending = self.take_in_findings(map, ending);
        }
        let Some(ending) = ending else { return aim };
        self.reached = matches!(ending, EventKind::Arrived { .. }).then_some(0);
        self.end_order(ending);
        None
    }

    /// Logs an event of the standing order that does not end it.
    pub(crate) fn report(&mut self, kind: EventKind) {
        self.events.extend(self.order_id().map(|order| Event { agent: self.id, order, kind }));
    }
}
