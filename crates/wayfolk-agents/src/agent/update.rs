//! The parts of an agent's update, which a lone agent runs in a row and a world runs phase by phase.

use std::f64::consts::PI;

use wayfolk_core::map::Change;
use wayfolk_core::math::{min, xz};
use wayfolk_core::{Circle, DVec2, DVec3, LinkKind, Map, Random, Target, Traveler, Vec2};

use super::state::{Agent, NO_FILTER, Standing};
use crate::crossing::Crossing;
use crate::crowd::{Disc, Neighborhood};
use crate::event::{Event, EventKind, Failure};
use crate::execution::Executor;
use crate::face::Face;
use crate::geometry::{TINY_MOVE, facing};
use crate::open_doors::OpenDoors;
use crate::order::{OrderId, Task};
use crate::profile::Avoidance;
use crate::search::{Ground, Permission, Planning};
use crate::walker::{Footing, Need, Walk};

/// A body that avoids counts as up against another within this many times their radii: a crowd agent, and any other.
const TOUCHING: [f64; 2] = [1.09, 1.2];
/// The longest that an agent holds on to a ladder for somebody to get out of its way, in seconds.
const LADDER_PATIENCE: f64 = 3.0;

/// All that an agent's update uses, but the agent.
pub(crate) struct Surroundings<'a, M: Map> {
    pub map: &'a M,
    pub scratch: &'a mut M::Scratch,
    pub planning: &'a mut Planning,
    pub permission: Permission,
    /// What a sidestep goes round.
    pub circles: &'a [Circle],
    /// The other bodies and the open doors of its world.
    pub world: Option<(&'a Neighborhood, &'a OpenDoors)>,
}

impl Agent {
    /// Takes in what has been written on its blackboard and on the map's marks, and stands on the map.
    pub(crate) fn take_stock(&mut self, map: &impl Map) {
        self.heed_new_markup(map);
        self.heed_goal();
        self.find_footing(map);
    }

    pub(crate) fn find_footing(&mut self, map: &impl Map) {
        if self.walker.footing == Footing::Unknown {
            let (walker, traveler) = self.walker_on(map);
            walker.find_footing(map, traveler);
        }
    }

    /// Checks its route against a change, once it has its footing again.
    pub(crate) fn review_route(&mut self, map: &impl Map, change: &Change) {
        let is_in_crowd = self.profile.is_in_crowd();
        let filter = if self.walker.is_trespassing() { &NO_FILTER } else { &self.profile.filter };
        let traveler = Traveler::new(self.body(map), filter).knowing(&self.blackboard);
        self.walker.review_route(map, traveler, change, is_in_crowd);
        // A way to a target that was out of reach may have opened.
        if change.may_shorten && self.task().and_then(Task::target).is_some() {
            let route = &self.walker.route;
            if route.is_empty() || route.is_outdated {
                self.walker.chase_mut().planned_for = None;
            }
        }
    }

    /// So that it plans in the very next step.
    pub(crate) fn ask_if_route_is_broken(&mut self) {
        if self.walker.route.is_broken && self.walker.excursion().is_none() {
            self.walker.ask(Need::Route);
        }
    }

    /// How near another's body lets it come.
    pub(crate) fn least_distance(&self, map: &impl Map, other: &Disc) -> f64 {
        let radii = f64::from(self.body(map).radius + other.radius);
        match self.profile.avoidance {
            Avoidance::None => 0.0,
            Avoidance::Crowd => TOUCHING[0] * radii,
            Avoidance::Sidestep(_) => TOUCHING[1] * radii,
        }
    }

    /// Tells a follow or a flee where the agent that it is about stands.
    #[inline]
    pub(crate) fn track_target(&mut self, map: &impl Map, others: &Neighborhood) {
        let Some(Target::Agent(target)) = self.task().and_then(Task::target) else { return };
        let Some(other) = others.disc_of(target) else { return self.end_order(EventKind::Failed(Failure::TargetGone)) };
        let least_distance = self.least_distance(map, other);
        let target = if self.flies() { self.aim_over(map, other) } else { other.at };
        let chase = self.walker.chase_mut();
        chase.target = Some(target);
        chase.velocity = other.velocity;
        chase.least_distance = least_distance;
    }

    /// Where a flier makes for, to be at another: within its own limits, and over a walker's head.
    fn aim_over(&self, map: &impl Map, other: &Disc) -> DVec3 {
        let traveler = self.traveler(map);
        let above =
            other.at + DVec3::Y * if other.flies { 0.0 } else { f64::from(other.height + traveler.body.radius) };
        map.nearest(traveler, above).map_or(above, |place| place.point())
    }

    /// An update of an agent that moves itself: one outside the crowd, or one on a link or off the map.
    pub(crate) fn walk<M: Map>(
        &mut self,
        around: &mut Surroundings<'_, M>,
        random: Option<&mut dyn Random>,
        seconds: f64,
    ) {
        let steered = self.thinking.get_mut().map_or(0.0, |thinking| {
            let steered = min(thinking.steered, seconds);
            thinking.steered -= steered;
            steered
        });
        if steered == 0.0 {
            self.walker.pose.moved = false;
            self.walker.pose.velocity = Vec2::ZERO;
        }
        self.walker.pose.turn_rate = 0.0;
        self.let_memories_fade(seconds);
        if let Some((others, _)) = around.world {
            self.track_target(around.map, others);
        }
        let mut time = seconds - steered;
        if self.profile.is_in_crowd() {
            self.walk_outside_crowd(around, time);
        } else {
            self.execute(around, random, &mut time);
            self.walker.occasional.or_default().unspent = time;
        }
        self.turn(around.world.map(|(others, _)| others), seconds);
    }

    /// A crowd agent crosses its link, or goes straight back to the map.
    fn walk_outside_crowd<M: Map>(&mut self, around: &mut Surroundings<'_, M>, mut time: f64) {
        if self.walker.crossing().is_some() {
            if !around.world.is_some_and(|(others, _)| self.waits_on_ladder(others, time)) {
                self.cross_link(&mut time);
            }
            return;
        }
        let is_moved_by_host = self.profile.moved_by_host;
        let (walker, traveler) = self.walker_on(around.map);
        let here = walker.point();
        match around.map.nearest(traveler, here) {
            Some(edge) if is_moved_by_host => {
                walker.pose.velocity = (xz(edge.point() - here).normalize_or_zero() * min(walker.speed, 1e9)).as_vec2();
            }
            Some(_) => _ = walker.step_toward(around.map, traveler, here + DVec3::X * (walker.speed * time)),
            // Its order fails.
            None => self.execute(around, None, &mut time),
        }
    }

    /// Whether it holds on for this step, since somebody is in its way.
    fn waits_on_ladder(&mut self, others: &Neighborhood, seconds: f64) -> bool {
        let ladder = self.walker.crossing().filter(|crossing| crossing.kind == LinkKind::Ladder);
        let Some((crossing, own)) = ladder.zip(others.disc_of(self.id)) else { return false };
        let done = crossing.done + self.speed() * seconds;
        let next = if done < crossing.length() { Crossing { done, ..*crossing }.point() } else { crossing.to.point() };
        let mut is_in_way = false;
        others.within(&Disc { at: next, ..*own }, 1.1 * own.radius, |row, other| {
            let is_body = others.id_in(other.slot).and_then(|id| others.row_of(id)) == Some(row);
            is_in_way |= is_body && other.at.distance(next) < other.at.distance(own.at);
            !is_in_way
        });
        let held_for = &mut self.walker.occasional.or_default().held_for;
        *held_for = if is_in_way { *held_for + seconds } else { 0.0 };
        is_in_way && *held_for < LADDER_PATIENCE
    }

    /// Tells whether it is now on no link.
    #[inline]
    fn cross_link(&mut self, time: &mut f64) -> bool {
        let mut left = None;
        let is_free = self.walker.cross(self.profile.host_crosses_links, time, &mut |kind| left = Some(kind));
        if let Some(kind) = left {
            self.report_link(kind);
        }
        is_free
    }

    /// Carries out the standing order, and leaves in `time` what it could not spend. For a crowd agent, that time has
    /// already been walked.
    #[inline]
    pub(crate) fn execute<M: Map>(
        &mut self,
        around: &mut Surroundings<'_, M>,
        random: Option<&mut dyn Random>,
        time: &mut f64,
    ) {
        if !self.cross_link(time) {
            return;
        }
        let Surroundings { map, permission, circles, world, .. } = *around;
        let filter = if self.walker.is_trespassing() { &NO_FILTER } else { &self.profile.filter };
        let ground = Ground {
            map,
            scratch: &mut *around.scratch,
            planning: &mut *around.planning,
            permission,
            traveler: Traveler::new(self.body(map), filter).knowing(&self.blackboard),
            profile: &self.profile,
            circles,
            open_doors: world.map(|(_, doors)| doors),
        };
        let order = OrderId(self.orders_given);
        let mut has_entered_link = false;
        let report = &mut |kind| {
            match kind {
                EventKind::Reached(index) => self.reached = Some(index),
                EventKind::EnteredLink(_) => has_entered_link = true,
                _ => {}
            }
            self.events.push(Event { agent: self.id, order, kind });
        };
        let mut ending = None;
        if self.walker.excursion().is_some() {
            let walk =
                if self.walker.route.is_empty() { Walk::Paused } else { self.walker.walk(&ground, time, None, report) };
            if walk != Walk::Paused || self.walker.route.is_broken || self.walker.route.is_astray {
                // One that has walked off forbidden ground checks that it has.
                self.has_new_filter |= self.walker.is_trespassing() && walk == Walk::Finished;
                self.walker.finish_excursion(walk == Walk::Finished);
            }
        } else if let Some(Standing { task, progress, .. }) = &mut self.standing {
            let random: &mut dyn Random = if let Some(random) = random { random } else { &mut self.random };
            let (walker, discoverer) = (&mut self.walker, self.discoverer.as_deref_mut());
            let mut executor = Executor { walker, progress, discoverer, ground, random, report, time: *time };
            ending = executor.carry_out(task);
            *time = executor.time;
        }
        if has_entered_link {
            self.walker.occasional.or_default().link_order = self.orders_given;
        }
        if self.discoverer.is_some() {
            ending = self.take_in_findings(map, ending);
        }
        if let Some(ending) = ending {
            self.reached = matches!(ending, EventKind::Arrived { .. }).then_some(0);
            self.end_order(ending);
        }
    }

    /// The unit direction that it has been told to face, if there is one just now.
    #[inline]
    pub(super) fn told_facing(&self, others: Option<&Neighborhood>) -> Option<DVec2> {
        let occasional = self.walker.occasional.get()?;
        // It begins to turn to its last heading as it comes in.
        let is_ending = || {
            let route = &self.walker.route;
            let rate =
                self.profile.turn_rate.unwrap_or(if self.profile.is_in_crowd() { 3.0 * PI } else { f64::INFINITY });
            let distance = route.ahead(0).map(|end| end.point().distance(self.walker.point()) + route.beyond());
            distance.map_or(self.standing.is_none() || self.walker.request.is_none(), |left| {
                left * rate <= self.speed() * PI / 2.0
            })
        };
        let of_order = occasional
            .order_face
            .filter(|face| matches!(face, Face::Target(_)) || (!self.is_marching() && is_ending()));
        let point = match of_order.or(occasional.face)? {
            Face::Heading(heading) => return Some(facing(heading)),
            Face::Target(Target::Point(point)) => point,
            Face::Target(Target::Agent(id)) => others?.disc_of(id)?.at,
        };
        let offset = xz(point - self.walker.point());
        (offset.length() > TINY_MOVE).then(|| offset.normalize())
    }

    /// Turns an agent that the crowd does not turn.
    fn turn(&mut self, others: Option<&Neighborhood>, seconds: f64) {
        if !self.walker.turns_apart {
            return;
        }
        let told = self.told_facing(others);
        let occasional = self.walker.occasional.or_default();
        let Some(wanted) = told.or(occasional.turns_to) else { return };
        let usual = if self.profile.is_in_crowd() { 3.0 * PI } else { f64::INFINITY };
        self.walker.pose.turn_toward(wanted, self.profile.turn_rate.unwrap_or(usual), seconds);
        occasional.turns_to = (told.is_none() && self.walker.pose.facing != wanted).then_some(wanted);
    }
}
