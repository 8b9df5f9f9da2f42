//! The phase in which platforms move, with all that is on them.

use std::sync::Arc;

use wayfolk_core::math::xz;
use wayfolk_core::{DVec3, Map, Place, Point, Value};
use wayfolk_mesh::Reach;

use super::state::World;
use crate::agent::{Agent, Duties, GOAL};
use crate::event::EventKind;
use crate::face::Face;
use crate::geometry::{facing, heading, is_due};
use crate::grounds::{GangwayId, deck_link, deck_of};
use crate::order::Task;
use crate::platforms::{Deck, Motion, Platforms};
use crate::scene::Scene;
use crate::walker::{Excursion, Yielding};

/// The seconds after which a rider's steering leaves plan again, since their own routes are not carried.
const REPLANNING: f64 = 0.25;

impl<M: Map> World<M> {
    /// For an agent that is about to plan. If all its order's points are on one platform, they move with that from now on.
    pub(super) fn anchor_order(&mut self, row: usize) {
        self.with_agent(row, |agent, map| {
            let under = |point| map.locate(agent.traveler(map), point).and_then(deck_of);
            let is_anchored = agent.walker.occasional.get().is_some_and(|own| own.anchor.is_some());
            let deck = match agent.task().filter(|_| !is_anchored && !agent.flies())? {
                &(Task::GoTo { goal: point }
                | Task::March { goal: point, .. }
                | Task::Wander { center: point, .. }) => under(point)?,
                Task::Patrol { waypoints, .. } => {
                    let mut decks = waypoints.iter().map(|point| under(point.as_vector()?));
                    decks.next()?.filter(|&first| decks.all(|deck| deck == Some(first)))?
                }
                _ => return None,
            };
            // A squad's lane does not move.
            if let Some(&Task::March { goal, .. }) = agent.task() {
                agent.fall_out(goal, None);
            }
            agent.walker.occasional.or_default().anchor = Some(deck);
            Some(())
        });
    }

    pub(super) fn carry(&mut self, seconds: f64) {
        self.release_spots();
        let mut motions = std::mem::take(&mut self.scratch.motions);
        motions.clear();
        for deck in self.decks_mut().into_iter().flat_map(|decks| &mut decks.decks) {
            motions.push(deck.as_mut().and_then(|Deck { state, outline, .. }| {
                (state.previous, state.pose, state.seconds) = (state.pose, state.target, seconds);
                let has_moved = state.pose != state.previous;
                state.unswept = if has_moved { outline.hatches.len() as u32 } else { state.unswept };
                has_moved.then(|| Motion::new(state.previous, state.pose))
            }));
        }
        if motions.iter().any(Option::is_some) {
            self.for_each_with(Duties::RIDES | Duties::AT_LINK, |world, row| world.carry_agent(row, &motions, seconds));
            let bodies = &mut self.scene.bodies;
            bodies.move_spots(|owner| Some(owner.walker.crossing()?.to.point()));
        }
        for (number, motion) in (0..).zip(&motions) {
            if self.with_decks(|decks, base, walls| decks.sweep(number, base, walls, None)) == Some(true) {
                self.note_new_join(number);
            }
            if motion.is_some() {
                self.clear_the_way(number);
            }
        }
        self.scratch.motions = motions;
        self.attend_to_passengers();
    }

    fn carry_agent(&mut self, row: usize, motions: &[Option<Motion>], seconds: f64) {
        let motion_of = |deck: Option<u32>| *motions.get(deck? as usize)?;
        let Some(walker) = self.scene.bodies.owners[row].as_ref().map(|agent| &agent.walker) else { return };
        let under = walker.place().ok().and_then(deck_of);
        let left = walker.crossing().and_then(|crossing| match GangwayId::of(crossing.link) {
            Some(id) => self.decks()?.destination(id, under != Some(id.deck)),
            None => deck_link(crossing.link).map(|(deck, _)| deck),
        });
        let (motion, time) = (motion_of(under), self.time());
        if let Some((motion, deck)) = motion.zip(under) {
            self.carry_blackboard(row, deck, &motion);
        }
        let Some(agent) = &mut self.scene.bodies.owners[row] else { return };
        if let Some(motion) = motion_of(agent.walker.occasional.get().and_then(|own| own.anchor)) {
            carry_order(agent, &motion);
        }
        if let Some(crossing) = agent.walker.occasional.get_mut().and_then(|own| own.crossing.as_mut()) {
            let share = crossing.done / crossing.length();
            crossing.from = motion_of(left).map_or(crossing.from, |motion| motion.carry(crossing.from));
            crossing.to = motion.map_or(crossing.to, |motion| carried(crossing.to, &motion));
            crossing.done = if share.is_finite() { share * crossing.length() } else { crossing.done };
            let here =
                if agent.profile.host_crosses_links || !share.is_finite() { None } else { Some(crossing.point()) };
            here.or(motion.map(|motion| motion.carry(agent.point())))
                .into_iter()
                .for_each(|here| agent.walker.hover_at(here));
        } else if let Some(motion) = &motion {
            agent.walker.pose.place = carried(agent.walker.pose.place, motion);
        }
        let Some(motion) = motion.filter(|_| agent.walker.crossing().is_none() || left == under) else { return };
        carry_plans(agent, &motion);
        if is_due(REPLANNING, agent.id.index(), time, seconds) {
            agent.note_upset();
        }
        let at = agent.point();
        self.scene.bodies.carry(row, at, |direction| motion.turn(direction.as_dvec2()).as_vec2());
    }

    /// The points on a rider's blackboard that are on its platform move with that, so that its tree can go to them.
    fn carry_blackboard(&mut self, row: usize, deck: u32, motion: &Motion) {
        let Scene { map, bodies, .. } = &mut self.scene;
        let deck = map.platforms.as_ref().and_then(|layer| layer.as_any().downcast_ref::<Platforms>()?.deck(deck));
        let Some((deck, agent)) = deck.zip(bodies.owners[row].as_mut()) else { return };
        let step = deck.outline.body.step_height() as f32;
        let carried = |value: &Value| {
            let (point, reach) =
                (value.as_vector()?, Reach { sideways: deck.outline.body.radius, up: step, down: step });
            deck.definition.mesh.view().locate_within(deck.state.previous.to_local(point), reach)?;
            Some(Value::from(motion.carry(point)))
        };
        // An order's goal is carried with the order.
        let has_goal = agent.standing.as_ref().is_some_and(|standing| standing.is_for_goal);
        for (_, value) in agent.blackboard.iter_mut().filter(|&(name, _)| !(has_goal && name == GOAL)) {
            let values = match value {
                Value::List(items) if items.iter().any(|item| item.as_vector().is_some()) => Arc::make_mut(items),
                value => std::slice::from_mut(value),
            };
            values.iter_mut().for_each(|value| _ = carried(value).map(|point| *value = point));
        }
    }

    /// Whoever a platform has come up under is then on it. Whoever it comes down on, or runs into, is moved aside.
    fn clear_the_way(&mut self, number: u32) {
        if self.decks().and_then(|decks| decks.deck(number)).is_none_or(|deck| deck.state.overhangs == 0) {
            return;
        }
        self.scene.bodies.index();
        let Some(deck) = self.decks().and_then(|decks| decks.deck(number)) else { return };
        let (bodies, map, pose) = (&self.scene.bodies, self.map(), &deck.state.pose);
        let mut moves = Vec::new();
        bodies.shown.around(xz(pose.to_world(deck.outline.center)), deck.outline.radius as f32, |row, _| {
            let below = bodies.owners[row]
                .as_ref()
                .filter(|agent| !agent.flies() && agent.place().is_some_and(|place| deck_of(place).is_none()));
            moves.extend(below.and_then(|agent| {
                let (traveler, here) = (agent.traveler(map), pose.to_local(agent.point()));
                let reach = Reach { sideways: traveler.body.radius, up: traveler.body.height, down: 0.0 };
                let above = deck.definition.mesh.agent_view(traveler).ok()?.locate_within(here, reach)?;
                let is_step = above.point().y - here.y <= traveler.body.step_height();
                let nearest =
                    deck.outline.hatches.iter().min_by(|a, b| a.at.distance(here).total_cmp(&b.at.distance(here)));
                // One that waits for it would only be pressed back under it by those behind.
                let is_passenger =
                    agent.walker.route.gangway().and_then(GangwayId::of).is_some_and(|id| id.deck == number);
                let beside = nearest.filter(|_| !is_step && !is_passenger).and_then(|hatch| {
                    let outside = pose.to_world(hatch.at + hatch.out * (2.5 * f64::from(traveler.body.radius)));
                    let aside = map.slide(traveler, agent.place()?, outside - agent.point());
                    (xz(aside.point() - outside).length() < traveler.body.radius.into()).then_some(aside)
                });
                Some((row, beside.unwrap_or(deck.to_world(above))))
            }));
            true
        });
        wayfolk_core::sort::CompactSort::compact_sort_unstable_by_key(&mut moves[..], |&(row, _)| row);
        for &(row, place) in &moves {
            self.with_agent(row, |agent, _| {
                agent.walker.put_at(place.point());
                agent.walker.stand_on(place);
                agent.start_over();
                agent.report(EventKind::Displaced);
            });
        }
        self.spread_out(&moves.iter().map(|&(row, _)| row).collect::<Vec<_>>());
    }
}

fn carried(place: Place, motion: &Motion) -> Place {
    Place::new(motion.carry(place.point()), place.cell()).reached_by(place.link())
}

fn carry_order(agent: &mut Agent, motion: &Motion) {
    let Some(standing) = &mut agent.standing else { return };
    match &mut standing.task {
        Task::GoTo { goal: point } | Task::Wander { center: point, .. } => {
            *point = motion.carry(*point);
            if standing.is_for_goal {
                agent.blackboard.set(GOAL, *point);
            }
        }
        Task::Patrol { waypoints, .. } => {
            let carry = |point: &mut Value| *point = motion.carry(point.as_vector().unwrap_or(DVec3::ZERO)).into();
            Arc::make_mut(waypoints).iter_mut().for_each(carry);
        }
        _ => {}
    }
}

/// All that a rider holds in the world's frame, but its place.
fn carry_plans(agent: &mut Agent, motion: &Motion) {
    let walker = &mut agent.walker;
    walker.pose.facing = motion.turn(walker.pose.facing).normalize();
    walker.pose.velocity = motion.turn(walker.pose.velocity.as_dvec2()).as_vec2();
    walker.route.carry(|point| motion.carry(point));
    let Some(own) = walker.occasional.get_mut() else { return };
    own.turns_to = own.turns_to.map(|direction| motion.turn(direction));
    if let Some(Face::Heading(angle)) = &mut own.order_face {
        *angle = heading(motion.turn(facing(*angle)));
    }
    if let Some(
        Excursion::Ride { spot: point, .. }
        | Excursion::Return(point)
        | Excursion::Yield(Yielding { post: Some(point), .. }),
    ) = &mut own.excursion
    {
        *point = motion.carry(point.coordinates());
    }
}
