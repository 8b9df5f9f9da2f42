//! An agent in a world as a body for the steering leaves. It moves by the map's slide, and its planner is the map.

use wayfolk_behavior::steering::{Bridge, Planned, Replan, Route, SteeringSettings};
use wayfolk_core::math::{max, min};
use wayfolk_core::{DVec3, Map, Occluder, Outcome, Place, Point, Shortfall, Target, Value};

use crate::agent::Agent;
use crate::error::check_point;
use crate::event::EventKind;
use crate::geometry::SAME_PLACE;
use crate::grounds::{GangwayId, deck_of};
use crate::scene::Scene;
use crate::search::{Ground, Permission};

/// A chaser keeps to this share of the distance at which it counts as there.
const INSIDE: f64 = 0.9;

impl Agent {
    /// Readies it for a tick of its tree, in a step of `seconds`.
    pub(crate) fn begin_tick(&mut self, seconds: f64) {
        let thinking = self.thinking.or_default();
        thinking.step = seconds;
        thinking.steered = 0.0;
        thinking.from = None;
        thinking.velocity = None;
        thinking.is_chasing = false;
        thinking.replan = None;
    }

    /// Settles what the steering leaves have done in a tick. A crowd agent's move is taken back, and becomes the
    /// velocity that it prefers.
    pub(crate) fn end_tick(&mut self, scene: &Scene<impl Map>) {
        let (map, thinking) = (&scene.map, *self.thinking.or_default());
        self.thinking.or_default().is_steering =
            thinking.is_chasing || thinking.from.is_some() || thinking.steered > 0.0;
        let Some(here) = self.place().filter(|_| thinking.step > 0.0) else { return };
        let from = thinking.from.unwrap_or(here);
        if thinking.from.is_some() {
            let step = here.point() - from.point();
            if let Some(doors) = map.features().doors.filter(|doors| doors.has_openable()) {
                let mut door = None;
                doors.along(self.traveler(map), from.point(), from.point() + step * 4.0, &mut |span| {
                    door = door.or(span.opens.then_some(span.door));
                });
                self.walker.occasional.or_default().door = door;
            }
            if self.profile.is_in_crowd() {
                self.walker.stand_on(from);
                let thinking = self.thinking.or_default();
                thinking.velocity = Some(step / thinking.step);
                thinking.steered = 0.0;
            }
        }
        if thinking.is_chasing && !self.profile.is_in_crowd() && self.standing.is_none() {
            self.keep_pace(scene, from, thinking.step);
        }
    }

    /// A leaf stops once it is within reach, and starts again when it is not. Close behind a target that runs, this
    /// takes the place of that stop and go.
    fn keep_pace(&mut self, scene: &Scene<impl Map>, from: Place, seconds: f64) {
        let map = &scene.map;
        let Some(quarry) =
            self.chased_by_leaf(map, &scene.bodies.shown).filter(|quarry| quarry.velocity.length() > 0.0)
        else {
            return;
        };
        let offset = quarry.position - from.point();
        let step = min(max(offset.length() - INSIDE * quarry.distance, 0.0), self.speed() * seconds);
        let (walker, traveler) = self.walker_on(map);
        walker.stand_on(from);
        walker.pose.moved = false;
        walker.pose.velocity = Default::default();
        let steered = walker.step_toward(map, traveler, from.point() + offset.normalize_or_zero() * step);
        self.thinking.or_default().steered = steered;
    }

    /// Steering knows only points. So the agent itself takes a link of its route, when it is at the entrance and a
    /// step leads on toward the far end. It tells whether the step is taken up by a link, or by waiting for one.
    fn takes_steered_link(&mut self, scene: &Scene<impl Map>, step_to: DVec3) -> bool {
        let (map, here) = (&scene.map, self.walker.point());
        let is_due = |[from, to]: &[Place; 2]| {
            here.distance(from.point()) <= self.profile.arrive_radius + SAME_PLACE
                && (step_to - here).dot(to.point() - here) >= 0.0
        };
        let due = self.thinking.get().and_then(|thinking| thinking.link).filter(is_due);
        if let Some(([from, to], links)) = due.zip(map.features().links).filter(|_| self.walker.crossing().is_none()) {
            let is_open = links.can_cross(self.traveler(map), from, to);
            let gangway = to.link().and_then(GangwayId::of);
            let is_shut = gangway.is_some_and(|id| !map.lets_on(id.link(), deck_of(from) != Some(id.deck)));
            if is_open && (is_shut || to.link().is_some_and(|link| !scene.board_for_leaf(link))) {
                return true;
            }
            self.thinking.or_default().link = None;
            if let Some(entered) = is_open.then(|| self.walker.enter_link(map, to)).flatten() {
                self.report_link(entered);
            }
        }
        self.walker.crossing().is_some()
    }
}

impl<M: Map> Bridge<Scene<M>> for Agent {
    type Point = DVec3;

    fn settings(&self) -> SteeringSettings {
        let profile = &self.profile;
        let moving = SteeringSettings::new(self.speed()).arrive_radius(profile.arrive_radius);
        moving.sight_range(profile.sight_range).field_of_view(profile.field_of_view).eye_height(profile.eye_height())
    }

    fn position(&self) -> DVec3 {
        self.walker.point()
    }

    /// Steering takes the place of the standing order.
    fn set_position(&mut self, scene: &Scene<M>, position: DVec3) {
        let Ok(position) = check_point("position", position) else { return };
        self.end_order(EventKind::Replaced);
        self.walker.end_excursion();
        if self.takes_steered_link(scene, position) {
            return;
        }
        let place = self.place();
        let thinking = self.thinking.or_default();
        thinking.from = thinking.from.or(place);
        let is_first_move = thinking.steered == 0.0;
        let is_steered = self.is_steered();
        let (walker, traveler) = self.walker_on(&scene.map);
        let pose = walker.pose;
        walker.pose.moved &= !is_first_move;
        let seconds = walker.step_toward(&scene.map, traveler, position);
        if is_steered {
            // The crowd makes the real move.
            walker.pose = crate::pose::Pose { place: walker.pose.place, ..pose };
        }
        self.thinking.or_default().steered += seconds;
    }

    fn facing(&self) -> DVec3 {
        self.walker.pose.facing.coordinates()
    }

    fn target(&self, scene: &Scene<M>) -> Option<DVec3> {
        scene.position_of(Agent::target(self)?)
    }

    fn touches_target(&self, scene: &Scene<M>) -> bool {
        let other =
            if let Some(Target::Agent(id)) = Agent::target(self) { scene.bodies.shown.disc_of(id) } else { None };
        other.is_some_and(|other| other.at.distance(self.walker.point()) <= self.least_distance(&scene.map, other))
    }

    fn footing(&self, scene: &Scene<M>, point: DVec3) -> DVec3 {
        let ground =
            check_point("goal", point).ok().and_then(|point| scene.map.locate(self.traveler(&scene.map), point));
        ground.map_or(point, |place| place.point())
    }

    fn obstacles<'a>(&'a self, scene: &'a Scene<M>) -> &'a dyn Occluder {
        scene
    }

    /// The leaves of one tick share the time of its step, so the agent keeps to its speed.
    fn elapsed(&self, seconds: f64) -> f64 {
        self.thinking.get().map_or(seconds, |thinking| max(min(seconds, thinking.step) - thinking.steered, 0.0))
    }

    fn may_plan(&self, scene: &Scene<M>) -> bool {
        scene.leaf_may_plan(self.id)
    }

    fn chases_target(&mut self) {
        self.thinking.or_default().is_chasing = true;
    }

    fn find_path(&mut self, scene: &Scene<M>, to: DVec3, route: Route<'_>) -> Planned {
        scene.plan_for_leaf(|scratch, planning| {
            let (map, profile) = (&scene.map, &*self.profile);
            let (traveler, permission) = (self.traveler(map), Permission::Granted);
            let mut ground =
                Ground { map, scratch, planning, permission, traveler, profile, circles: &[], open_doors: None };
            let outcome = ground.plan(self.walker.place(), to);
            let corners = &planning.path;
            self.thinking.or_default().link =
                corners.windows(2).find(|leg| leg[1].link().is_some()).map(|leg| [leg[0], leg[1]]);
            match outcome {
                Outcome::Complete | Outcome::Partial(Shortfall::GoalOffMap) => route.through(corners.iter().copied()),
                _ => Planned::NoRoute,
            }
        })
    }

    fn navigation_revision(&self, scene: &Scene<M>) -> u64 {
        scene.edits + self.thinking.get().map_or(0, |thinking| u64::from(thinking.upsets))
    }

    fn replanned(&mut self, replan: Replan) {
        self.thinking.or_default().replan = Some(replan);
    }

    fn property(&self, scene: &Scene<M>, name: &str) -> Value {
        match self.blackboard.get(name) {
            &Value::Entity(other) => scene.position_of(other).map_or(Value::Null, Value::from),
            value => value.clone(),
        }
    }

    fn sees_target(&self, _: &Scene<M>) -> bool {
        Agent::sees_target(self)
    }
}
