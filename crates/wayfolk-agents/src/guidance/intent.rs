//! What a crowd agent asks of the crowd: it finds out whether it has arrived, takes aim, and notes how it gets on.

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::{DVec2, DVec3, Map, Vec2};

use super::corners::Turn;
use super::follower::{Aim, Follower, Purpose};
use super::passage::LEAD;
use super::pursuit::Quarry;
use super::watch::SPAN;
use crate::crowd::{Claim, Disc, Facing, Hindrance, Intent, STALL, Standing};
use crate::event::Blocker;
use crate::geometry::{SAME_PLACE, level};
use crate::walker::{Excursion, LinkTurn, Need, Settled};

/// After this many seconds of stalling, it settles beside others with its goal.
const PATIENCE: f32 = 1.0;
/// The share of the ground that the bodies round a goal cover.
const PACKING: f32 = 0.65;
/// After this many seconds of stalling against a body that does not give way, it looks for a way round.
const STALLED: f32 = 0.25;
/// It looks for a way round a jam if it has lost this share of its speed, over about this many seconds.
const JAMMED: f32 = 0.8;
const JAM_LAG: f32 = 2.0;
/// The weight in its claim of the time that it has yet to walk. With more, a long trip would wait for all short ones.
const PROGRESS: f64 = 0.25;
/// After this many seconds of stalling, and up to half as many again by its slot, it backs off whatever its rank.
const DEADLOCKED: f32 = 5.0;
/// It joins the queue for a link from this many of its radii away, and at first waits this many from it.
const QUEUE_RANGE: f64 = 30.0;
const QUEUE_HEAD: f64 = 4.0;

impl<M: Map> Follower<'_, M> {
    /// Passes the corners that are behind it, and marks its route as done or astray if it is.
    #[inline]
    pub fn advance(&mut self) -> Option<Turn> {
        if self.ground.profile.is_vehicle() {
            self.note_driven();
        }
        if self.purpose == Purpose::Target && self.walker.chase().is_direct && self.walker.excursion().is_none() {
            return None;
        }
        let turn = self.next_turn()?;
        if !self.is_manoeuvring() {
            self.walker.route.is_astray |= self.has_strayed(turn);
        }
        let feedback = &self.state.feedback;
        let may_be_there = self.walker.route.corners_left() == 1 || feedback.is_by_settled_fellow;
        if matches!(self.walker.excursion(), Some(Excursion::Return(_) | Excursion::Ride { .. }))
            && self.course.stalled_for > 2.0 * PATIENCE
        {
            self.walker.route.is_done = true;
        } else if may_be_there {
            self.check_arrival();
        }
        Some(turn)
    }

    /// How near its route's end counts as there, when it cannot stand on the very spot.
    pub(super) fn arrival_tolerance(&self) -> f64 {
        let share = match self.purpose {
            _ if self.walker.excursion().is_some() => 0.3,
            Purpose::Waypoint => 2.0,
            _ if self.ground.profile.is_vehicle() => 0.3,
            _ => 0.0,
        };
        max(self.ground.profile.arrive_radius, share * self.ground.radius())
    }

    fn check_arrival(&mut self) {
        let route = &self.walker.route;
        let (Some(end), Some(remaining)) = (route.end(), route.remaining(self.ground.map, self.walker.point())) else {
            return;
        };
        let feedback = &self.state.feedback;
        let profile = self.ground.profile;
        let is_coarse = profile.moved_by_host || profile.is_vehicle() || feedback.hindrance != Hindrance::None;
        if remaining <= SAME_PLACE && end.link().is_none() && !profile.moved_by_host {
            self.walker.stand_on(end);
            self.walker.route.is_done = true;
        } else if (is_coarse && remaining <= self.arrival_tolerance())
            || self.is_beside_occupant(end.point(), remaining)
        {
            self.walker.route.is_done = true;
        } else if feedback.is_by_settled_fellow && self.walker.excursion().is_none() {
            let own = self.disc.radius * self.disc.radius;
            let gathering = ((self.others.gathered(self.walker.goal) + 3.0 * own) / PACKING).sqrt();
            // One that is held up farther out is in a queue for the goal, and not at it.
            let reach = match self.course.stalled_for {
                stalled if stalled > 3.0 * PATIENCE => f32::INFINITY,
                stalled if stalled > PATIENCE => 1.2 * gathering,
                _ => gathering,
            };
            if remaining <= reach.into() {
                self.walker.route.is_done = true;
                self.walker.settled = Settled::AroundGoal;
            }
        }
    }

    /// Whether a body that does not give way stands on its goal, and it has come up to that body.
    fn is_beside_occupant(&self, goal: DVec3, remaining: f64) -> bool {
        let mut is_beside = false;
        if self.state.feedback.is_by_fixed_body && self.course.stalled_for > 0.0 && self.walker.excursion().is_none() {
            self.others.within(&Disc { at: goal, ..*self.disc }, self.disc.radius, |_, other| {
                let is_near = remaining <= f64::from(2.0 * (self.disc.radius + other.radius));
                is_beside = is_near && !other.gives_way() && other.velocity == Vec2::ZERO;
                !is_beside
            });
        }
        is_beside
    }

    /// Gives its intent, and what blocks it if it is time to report that. `turn` is what [`advance`](Self::advance)
    /// gave, and `quarry` is what it chases in a straight line.
    #[inline]
    pub fn intent(&mut self, turn: Option<Turn>, quarry: Option<Quarry>) -> (Intent, Option<Blocker>) {
        let mut is_waiting = false;
        let mut aim = match quarry {
            Some(quarry) => self.pursue(quarry).map(|aim| self.heed_doors(aim)),
            None => self.follow_route(turn, &mut is_waiting),
        };
        if self.ground.profile.is_vehicle() {
            aim = aim.map(|aim| self.drive(aim));
        }
        // A follower within its distance is where it should be, if not at its station.
        let is_in_reach = |quarry: Quarry| quarry.position.distance(self.walker.point()) <= quarry.distance;
        let is_in_reach = quarry.is_some_and(is_in_reach);
        let blocker = self.note_progress(aim, quarry.is_some()).filter(|_| !is_in_reach);
        // Its corners may be what is wrong: those of a detour have nothing on their insides.
        if blocker.is_some() && aim.is_some() && !is_waiting && quarry.is_none() && self.walker.excursion().is_none() {
            self.walker.route.is_blocked = true;
            self.walker.route.is_astray = !self.walker.route.is_empty();
        }
        self.note_passage(aim);
        self.ask_for_local_search(aim.is_some() && !is_waiting);
        self.walker.route.is_new = false;

        let excursion = self.walker.excursion();
        let is_resting = aim.is_none() && excursion.is_none();
        let mut intent = Intent {
            max_cost: self.cost_ceiling(),
            is_shut_out: self.walker.is_shut_out(&self.ground, 2.0 * self.stride()),
            group: self.walker.goal,
            is_settled: is_resting && self.walker.settled != Settled::No,
            is_gathered: is_resting && self.walker.settled == Settled::AroundGoal,
            stalled_for: self.course.stalled_for,
            is_adrift: !self.walker.route.is_empty() || quarry.is_some(),
            is_busy: self.purpose != Purpose::Rest || excursion.is_some() || self.course.patience > 0.0,
            ..Intent::default()
        };
        if let Some(aim) = aim {
            intent.velocity = aim.velocity;
            intent.climb = aim.climb;
            intent.aim = Some(aim.offset);
            let must_reach = self.walker.route.corners_left() == 1 && quarry.is_none() && excursion.is_none();
            let corner = self.walker.route.end().filter(|_| must_reach);
            intent.spot = corner.map(|corner| xz(corner.point() - self.walker.point()).clamp_length_max(1e9).as_vec2());
            intent.stops_in = aim.stop_in.map(|stop_in| stop_in as f32 / max(aim.velocity.length(), f32::MIN_POSITIVE));
            // One that only goes back to its post presses nobody.
            let is_returning = matches!(excursion, Some(Excursion::Return(_)));
            intent.claim = (!is_waiting && !is_returning).then(|| self.claim(aim.remaining));
            // In a queue it goes on facing what it waits for, however it is jostled.
            intent.facing = if is_waiting { Facing::Toward(aim.offset.normalize_or_zero()) } else { Facing::Forward };
            intent.lane = aim.lane;
            intent.is_emerging = self.is_emerging();
            intent.curvature = aim.curvature;
            intent.is_eager = aim.stop_in.is_some()
                && self.course.stalled_for < PATIENCE
                && !(is_waiting && self.disc.velocity == Vec2::ZERO);
        }
        (intent, blocker)
    }

    /// One that chases in a straight line has doors opened, and waits for them, as one on a route does.
    fn heed_doors(&mut self, aim: Aim) -> Aim {
        let (way, range) = (level(aim.velocity.normalize_or_zero()), self.stopping_range());
        let range = min(range, f64::from(aim.offset.length()));
        let Some(room) = self.walker.room_before_door_toward(&self.ground, way, range) else { return aim };
        let velocity = aim.velocity.clamp_length_max(self.pace_to_stop_in(room) as f32);
        Aim { velocity, stop_in: Some(room), ..aim }
    }

    /// `is_waiting` is set if it stands in a queue, or at a door.
    #[inline]
    fn follow_route(&mut self, turn: Option<Turn>, is_waiting: &mut bool) -> Option<Aim> {
        let route = &self.walker.route;
        let turn = if route.is_new || turn.is_none() || route.is_empty() { self.next_turn()? } else { turn? };
        let mut stop_in = self.walker.route.remaining(self.ground.map, self.walker.point())?;
        let mut halt = self.walker.room_before_door(&self.ground, self.stopping_range());
        if self.ground.map.features().links.is_some()
            && let Some(room) = self.room_before_link()
        {
            halt = Some(min(halt.unwrap_or(room), room));
        }
        if let Some(halt) = halt {
            stop_in = min(stop_in, max(halt, 0.0));
            *is_waiting = halt < self.ground.radius() && self.walker.link_turn() != LinkTurn::Called;
        }
        let mut aim = self.aim_along_route(turn, stop_in);
        if let Some(halt) = halt.filter(|&halt| halt < -0.5 * self.ground.radius()) {
            // It has been pushed too near the link, and backs off.
            aim.velocity = -aim.offset.normalize_or_zero() * min(-2.0 * halt, 0.5 * self.walker.speed) as f32;
        }
        if self.walker.route.ahead(0).is_some_and(|corner| corner.link().is_some()) {
            // It is at the entrance, and must not walk off toward the far end.
            let entrance = self.walker.route.behind().map_or(self.walker.point(), |entrance| entrance.point());
            aim.offset = xz(entrance - self.walker.point()).as_vec2();
            aim.velocity = aim.offset.normalize_or_zero() * aim.velocity.length();
            aim.climb = 0.0;
        }
        if let Some(halt) =
            halt.filter(|&halt| halt < -0.5 * self.ground.radius() && self.walker.route.gangway().is_some())
            && let Some(link) = self.walker.route.link_ahead(self.ground.map, self.walker.point())
        {
            // Gangways lie side by side, so it backs away from them all.
            let inland = xz(link.entrance - link.exit.point()).normalize_or_zero();
            aim.velocity = (inland * min(-2.0 * halt, 0.5 * self.walker.speed)).as_vec2();
        }
        Some(aim)
    }

    /// Joins the queue for a link that is near, and gives how far it may walk.
    fn room_before_link(&mut self) -> Option<f64> {
        let link = self.walker.route.link_ahead(self.ground.map, self.walker.point())?;
        if link.distance > QUEUE_RANGE * self.ground.radius() + self.stopping_range() {
            return None;
        }
        let head = QUEUE_HEAD * self.ground.radius();
        match self.walker.link_turn() {
            // It takes the link in its stride, if it is let on in time.
            LinkTurn::Called => {
                Some(link.distance + if link.distance > self.stride() { self.stopping_range() } else { 0.0 })
            }
            LinkTurn::Waiting(behind_head) => Some(link.distance - head - f64::from(behind_head)),
            LinkTurn::None => {
                self.walker.occasional.or_default().link_turn = LinkTurn::Waiting(0.0);
                Some(max(link.distance - head, 0.0))
            }
        }
    }

    #[inline]
    fn claim(&self, remaining: f64) -> Claim {
        let standing = match self.walker.excursion() {
            Some(Excursion::Yield(yielding)) => return yielding.claim,
            _ if self.walker.link_turn() == LinkTurn::Called => Standing::Urgent,
            _ if self.ground.profile.is_vehicle() => Standing::Driving,
            _ => Standing::Walking,
        };
        let due = f64::from(self.course.set_out_at) + PROGRESS * remaining / max(self.walker.speed, f64::MIN_POSITIVE);
        let delay = if self.is_emerging() { 0.0 } else { LEAD };
        Claim::new(standing, self.ground.profile.priority, due + delay, self.disc.slot)
    }

    #[inline]
    fn note_progress(&mut self, aim: Option<Aim>, is_pursuing: bool) -> Option<Blocker> {
        let elapsed = self.elapsed() as f32;
        let is_manoeuvring = self.is_manoeuvring();
        let is_riding = matches!(self.walker.excursion(), Some(Excursion::Ride { .. }));
        let is_diverted = self.purpose != Purpose::Rest && self.walker.excursion().is_some() && !is_riding;
        let awaits_route =
            self.purpose != Purpose::Rest && self.walker.request.is_some_and(|request| !request.need.is_optional());
        let course = &mut *self.course;
        course.patience = max(course.patience - elapsed, 0.0);
        course.detour_in = max(course.detour_in - elapsed, 0.0);
        if aim.is_none() && !awaits_route && !is_diverted {
            course.rest();
            return None;
        }
        if !std::mem::replace(&mut course.is_under_way, true) {
            course.set_out_at = self.time as f32;
        }
        if self.state.feedback.hindrance != Hindrance::None {
            course.hindrance = self.state.feedback.hindrance;
        }
        // Where the length that is left has jumped, or is not what it walks, what counts is how it was going.
        let is_wide = aim.is_some_and(|aim| aim.lane.abs() > 2.0 * self.disc.radius);
        let remaining = aim.map(|aim| min(aim.remaining, 1e30) as f32);
        let gain = match (course.remaining, remaining) {
            (Some(before), Some(now)) if !(self.walker.route.is_new || is_pursuing || is_manoeuvring || is_wide) => {
                before - now
            }
            _ => aim.map_or(0.0, |aim| self.disc.velocity.dot(aim.velocity.normalize_or_zero()) * elapsed),
        };
        course.remaining = remaining;
        // A vehicle that turns round gains nothing for a while, and is not stalled.
        let covered = if self.ground.profile.is_vehicle() { self.disc.velocity.length() * elapsed } else { gain };
        let pace = aim.map_or(0.0, |aim| if is_pursuing { aim.velocity.length() } else { self.disc.speed });
        course.stalled_for =
            if aim.is_some() && covered < STALL * pace * elapsed { course.stalled_for + elapsed } else { 0.0 };
        let lost = 1.0 - clamp(covered / max(pace * elapsed, f32::MIN_POSITIVE), -1.0, 1.0);
        course.jam += (lost - course.jam) * min(elapsed / JAM_LAG, 1.0);

        let gain = if is_diverted { -self.disc.velocity.length() * elapsed } else { gain };
        // Neither a wait for its turn on a link nor a vehicle's turn in the open is a hold-up.
        let gain = match self.walker.link_turn() {
            LinkTurn::Waiting(_) => self.disc.speed * elapsed,
            _ if self.ground.profile.is_vehicle() && self.state.feedback.hindrance == Hindrance::None => {
                max(gain, covered)
            }
            _ => gain,
        };
        let is_due = course.watch.note(gain / max(self.disc.radius, 1e-6), elapsed) && self.purpose != Purpose::Rest;
        is_due.then(|| match std::mem::take(&mut course.hindrance) {
            _ if self.disc.speed * 7.0 * SPAN <= self.disc.radius => Blocker::OwnSpeed,
            _ if aim.is_none() && !is_diverted => Blocker::Planning,
            Hindrance::Body(slot) => self.others.id_in(slot).map_or(Blocker::OwnSpeed, Blocker::Agent),
            _ if self.walker.occasional.get().is_some_and(|occasional| occasional.door.is_some()) => Blocker::Wall,
            Hindrance::Wall => Blocker::Wall,
            Hindrance::None => Blocker::OwnSpeed,
        })
    }

    #[inline]
    fn ask_for_local_search(&mut self, is_on_its_way: bool) {
        let feedback = &self.state.feedback;
        if self.ground.profile.is_vehicle() || self.walker.is_trespassing() {
            return;
        }
        let is_making_way = is_on_its_way && matches!(self.walker.excursion(), Some(Excursion::Yield(_)));
        let may_ask = self.course.patience <= 0.0 && (!is_making_way || self.course.stalled_for > STALLED);
        let is_deadlocked = self.course.stalled_for > DEADLOCKED * (1.0 + (self.disc.slot % 8) as f32 / 16.0)
            && matches!(feedback.hindrance, Hindrance::Body(_))
            && !feedback.is_by_fixed_body;
        if (feedback.wedged_by.is_some() || (is_deadlocked && is_on_its_way)) && may_ask {
            self.walker.ask(Need::Refuge);
        } else if is_on_its_way
            && self.course.detour_in <= 0.0
            && self.walker.excursion().is_none()
            && !self.walker.route.is_empty()
        {
            if feedback.is_by_fixed_body && self.course.stalled_for > STALLED {
                self.walker.ask(Need::Detour);
            } else if self.course.jam > JAMMED && matches!(feedback.hindrance, Hindrance::Body(_)) {
                self.walker.ask(Need::Bypass);
            }
        }
    }

    /// The intent of an agent that a steering leaf moves at this velocity.
    pub fn steered(&mut self, velocity: DVec2, climb: f64) -> Intent {
        self.course.rest();
        let velocity: Vec2 = velocity.clamp_length_max(1e9).as_vec2();
        Intent {
            velocity,
            climb: climb as f32,
            // Its goal is not known, so it ranks as one whose goal is near.
            claim: Some(Claim::new(Standing::Walking, self.ground.profile.priority, self.time + LEAD, self.disc.slot)),
            facing: Facing::Forward,
            // The leaf has already been told where the agent will be.
            is_abrupt: true,
            is_eager: true,
            is_busy: true,
            ..Intent::default()
        }
    }
}
