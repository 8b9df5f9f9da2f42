//! An agent as the owner of a body in the crowd.

use wayfolk_core::math::{max, xz};
use wayfolk_core::{Blackboard, Body, DVec2, Filter, Map, Target, Traveler, Vec2};

use super::state::{Agent, NO_FILTER};
use super::update::Surroundings;
use crate::crowd::{Build, Disc, Facing, Intent, Kind, Neighborhood, Owner, State};
use crate::event::EventKind;
use crate::guidance::{Follower, Purpose, Quarry};
use crate::order::Task;
use crate::pose::Pose;
use crate::search::Ground;
use crate::walker::Settled;

/// One that has stopped following keeps its place in the ring while it is within this many times its distance.
const KEEPS_PLACE: f64 = 1.5;
/// A squad's member within this many radii of its slot is not blocked, however slowly that moves.
const IN_SLOT: f64 = 3.0;

/// The moment at which an agent's body steers.
pub(crate) struct Steering<'a> {
    pub disc: &'a Disc,
    pub state: &'a State,
    pub others: &'a Neighborhood,
    /// Scratch.
    pub walls: &'a mut Vec<[DVec2; 2]>,
    /// The world's time, and the length of this step.
    pub time: f64,
    pub seconds: f64,
}

impl Owner for Agent {
    #[inline]
    fn parts(&mut self) -> (&mut Pose, &Filter, &Blackboard) {
        let filter = if self.walker.is_trespassing() { &NO_FILTER } else { &self.profile.filter };
        (&mut self.walker.pose, filter, &self.blackboard)
    }
}

impl Agent {
    pub(crate) fn build(&self, map: &impl Map) -> Build {
        let (profile, Body { radius, height, .. }) = (&*self.profile, self.body(map));
        let kind = match (self.is_steered(), profile.is_vehicle()) {
            (false, _) => Kind::Kinematic,
            (true, false) => Kind::Walker,
            (true, true) => Kind::Vehicle,
        };
        Build {
            kind,
            radius,
            height,
            speed: if self.holds_ground() { 0.0 } else { self.walker.speed },
            acceleration: profile.acceleration,
            turn_rate: profile.turn_rate,
            turn_radius: profile.turn_radius,
            is_moved_by_host: profile.moved_by_host,
            flies: profile.size.flies,
        }
    }

    /// Follows its route and its order for the time since it last steered, and gives what it wants next.
    #[inline]
    pub(crate) fn guide<M: Map>(&mut self, around: &mut Surroundings<'_, M>, mut steering: Steering<'_>) -> Intent {
        let mut elapsed = f64::from(steering.state.unsteered_for);
        self.let_memories_fade(elapsed);
        self.track_target(around.map, steering.others);
        let turn = self.follower(around, &mut steering).advance();
        let is_done = self.walker.route.is_done && self.walker.excursion().is_none();
        self.execute(around, None, &mut elapsed);
        if is_done {
            self.course.rest();
        }

        let quarry = self.quarry(around.map, steering.others);
        let steered = self.thinking.get().and_then(|thinking| thinking.velocity).filter(|_| quarry.is_none());
        let mut follower = self.follower(around, &mut steering);
        let (mut intent, blocker) = match steered {
            Some(velocity) => (follower.steered(xz(velocity), velocity.y), None),
            None => follower.intent(turn, quarry),
        };
        if let Some(blocker) = blocker {
            self.report(EventKind::Blocked(blocker));
        }
        if self.walker.occasional.get().is_some() {
            self.choose_facing(&mut intent, steering.others, quarry);
        }
        intent
    }

    #[inline]
    fn follower<'a, M: Map>(
        &'a mut self,
        around: &'a mut Surroundings<'_, M>,
        steering: &'a mut Steering<'_>,
    ) -> Follower<'a, M> {
        let purpose = match self.task() {
            None | Some(Task::Idle) => Purpose::Rest,
            Some(Task::Patrol { .. } | Task::Wander { .. }) => Purpose::Waypoint,
            Some(Task::Follow { .. } | Task::March { .. }) => Purpose::Target,
            Some(_) => Purpose::Goal,
        };
        let Steering { disc, state, others, time, seconds, .. } = *steering;
        let filter = if self.walker.is_trespassing() { &NO_FILTER } else { &self.profile.filter };
        let ground = Ground {
            map: around.map,
            scratch: around.scratch,
            planning: around.planning,
            permission: around.permission,
            traveler: Traveler::new(Body::new(disc.radius, disc.height), filter).knowing(&self.blackboard),
            profile: &self.profile,
            circles: &[],
            open_doors: around.world.map(|(_, doors)| doors),
        };
        let (walker, course, walls) = (&mut self.walker, &mut self.course, &mut *steering.walls);
        Follower { walker, course, ground, disc, state, others, walls, purpose, time, seconds }
    }

    /// What it chases in a straight line, by its order or by a steering leaf.
    #[inline]
    fn quarry(&mut self, map: &impl Map, others: &Neighborhood) -> Option<Quarry> {
        if self.thinking.get().is_some_and(|thinking| thinking.is_chasing) {
            return self.chased_by_leaf(map, others);
        }
        let occasional = self.walker.occasional.get().filter(|occasional| occasional.excursion.is_none())?;
        let chase = occasional.chase;
        if self.is_marching() {
            let position = chase.target.filter(|_| chase.is_direct)?;
            let distance = IN_SLOT * f64::from(self.body(map).radius);
            return Some(Quarry { position, velocity: chase.velocity, distance, station: None, is_slot: true });
        }
        let (target, distance) = chase.ring?;
        if matches!(self.task(), Some(Task::Follow { .. })) {
            let distance = max(distance, chase.least_distance);
            let position = chase.target.filter(|_| chase.is_direct)?;
            return Some(Quarry {
                position,
                velocity: chase.velocity,
                distance,
                station: chase.station,
                is_slot: false,
            });
        }

        // It has stopped, say to strike. It still shuffles round a target that stands, to make room for others.
        let (position, velocity) = match target {
            Target::Point(point) => (Some(chase.target.unwrap_or(point)), Vec2::ZERO),
            Target::Agent(id) => {
                others.disc_of(id).map_or((None, Vec2::ZERO), |other| (Some(other.at), other.velocity))
            }
        };
        let reach = KEEPS_PLACE * max(distance, chase.least_distance) + 2.0 * f64::from(self.body(map).radius);
        let Some(position) = position.filter(|position| position.distance(self.walker.point()) <= reach) else {
            *self.walker.chase_mut() = Default::default();
            return None;
        };
        let present = xz(position - self.walker.point()).length();
        let station = chase.station.filter(|_| velocity == Vec2::ZERO)?;
        // It comes no nearer than it stands, unless it has only been jostled.
        let is_jostled = present <= f64::from(station.length() + self.body(map).radius);
        let station = if is_jostled { station } else { station.normalize_or_zero() * present as f32 };
        Some(Quarry { position, velocity, distance: reach, station: Some(station), is_slot: false })
    }

    /// The agent that a steering leaf chases, once it is near and a straight walk leads to it.
    pub(crate) fn chased_by_leaf(&self, map: &impl Map, others: &Neighborhood) -> Option<Quarry> {
        let Target::Agent(id) = self.target()? else { return None };
        let other = others.disc_of(id)?;
        let distance = max(self.profile.arrive_radius, self.least_distance(map, other));
        let is_near = other.at.distance(self.walker.point()) <= distance + self.speed();
        let traveler = self.traveler(map);
        let (from, to) = self.place().filter(|_| is_near).zip(map.locate(traveler, other.at))?;
        let quarry = Quarry { position: other.at, velocity: other.velocity, distance, station: None, is_slot: false };
        map.is_clear(traveler, from, to.point()).then_some(quarry)
    }

    fn choose_facing(&mut self, intent: &mut Intent, others: &Neighborhood, quarry: Option<Quarry>) {
        // A follower that has caught up, or only shuffles round its target, faces that.
        let is_close = |quarry: &Quarry| {
            let way = intent.aim.map_or(0.0, Vec2::length);
            quarry.velocity == Vec2::ZERO && way <= 3.0 * others.disc_of(self.id).map_or(0.0, |own| own.radius)
        };
        let to_target =
            quarry.filter(is_close).and_then(|quarry| xz(quarry.position - self.walker.point()).try_normalize());
        if let Some(wanted) = self.told_facing(Some(others)).or(to_target).filter(|_| !self.profile.is_vehicle()) {
            intent.facing = Facing::Toward(wanted.as_vec2());
        }
        self.walker.occasional.or_default().turns_to = None;
        intent.is_busy |= self.faces_agent() || self.walker.chase().ring.is_some();
        if quarry.is_some() {
            self.walker.settled = Settled::No;
        }
    }
}
