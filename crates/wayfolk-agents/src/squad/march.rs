//! One squad: who is in it, its one plan, its pace, and where each member ends.

use wayfolk_core::math::{clamp, max, min, xz};
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{AgentId, DVec2, DVec3, Map, Place, Point, Target, Traveler, stored};

use super::footprint::Footprint;
use super::lane::Lane;
use super::layout::{Slot, extent, lay_out, stagger, trade};
use crate::agent::Agent;
use crate::face::Face;
use crate::formation::Formation;
use crate::geometry::{SAME_PLACE, facing, heading, path_length, place_at, place_for};
use crate::order::Task;
use crate::search::{Planning, cost_ceiling};

/// No slot moves faster than this share of its member's speed, so that one who is behind can catch up.
const PACE: f64 = 0.9;
/// The squad begins to wait when its members lag by the first of these many pitches, and all but stands at the second.
const LAGS: [f64; 2] = [0.6, 2.6];
/// A member's lag counts for no more than so many pitches, and the worst one for this share of itself beside the mean.
const MOST_LAG: f64 = 6.0;
const STRAGGLER: f64 = 0.1;
/// The share of its pace that it keeps whatever its members do, so that it always ends.
const CRAWL: f64 = 0.15;
/// The same while it gives way to another squad, and how many pitches it looks ahead for one.
const GIVING_WAY: f64 = 0.01;
const LOOKAHEAD: f64 = 5.0;
/// The seconds in which it gets up to its pace, and those before the end at which members go to their last places.
const SETTING_OFF: f64 = 0.5;
const FALLING_OUT: f64 = 0.7;
/// Members on the march trade slots only for a gain of this many pitches squared.
const WORTH_TRADING: f64 = 0.5;
const MOST_ROUNDS_OF_TRADING: usize = 24;
/// What a section of its lane counts as, in the map's units of work.
const SECTION_WORK: u64 = 12;

/// A member, and the number of the order that it marches under.
type Member = (AgentId, u64);

/// The members as they stand, in the order of their slots. Those who have no slot yet are last.
pub(crate) type Roll<'a> = [(&'a Agent, DVec3)];

#[derive(Clone, Debug)]
pub(crate) struct Squad {
    pub task: Task,
    pub face: Option<Face>,
    pub team: Option<u8>,
    pub members: Vec<Member>,
    slots: Vec<Slot>,
    /// Some have left since the slots were laid out.
    has_gaps: bool,
    /// Another squad is in its way.
    pub gives_way: bool,
    lane: Lane,
    /// That of the formation's middle, and how fast it grows.
    progress: f64,
    rate: f64,
    /// The fastest rate at which its slots were last not too fast.
    most_rate: f64,
    /// The length of lane up to the goal, and where that is.
    goal_along: f64,
    goal: DVec3,
    /// The most that ground beside its route may cost.
    ceiling: Option<f32>,
    /// How often the map had been edited when the lane was measured.
    pub edits: u64,
    /// Once it has arrived: where each member was sent, and which way they face.
    pub posts: Vec<(AgentId, DVec3)>,
    pub heading: f64,
}

stored!(struct Squad {
    task, face, team, members, slots, has_gaps, gives_way, lane, progress, rate, most_rate, goal_along, goal, ceiling, edits, posts, heading
});

impl Squad {
    pub fn new(task: Task, face: Option<Face>, team: Option<u8>) -> Self {
        let (members, slots, has_gaps, gives_way, lane, ceiling, edits, posts) = Default::default();
        let [progress, rate, most_rate, goal_along, heading] = [0.0; 5];
        let goal = DVec3::ZERO;
        Self {
            task,
            face,
            team,
            members,
            slots,
            has_gaps,
            gives_way,
            lane,
            progress,
            rate,
            most_rate,
            goal_along,
            goal,
            ceiling,
            edits,
            posts,
            heading,
        }
    }

    /// Its goal, its formation and its spacing.
    pub fn order(&self) -> (DVec3, Formation, Option<f64>) {
        match self.task {
            Task::March { goal, formation, spacing } => (goal, formation, spacing),
            _ => (self.goal, Formation::Box, None),
        }
    }

    pub fn is_sound(&self) -> bool {
        self.slots.len() <= self.members.len() && (self.slots.is_empty() || !self.lane.is_empty())
    }

    pub fn has_plan(&self) -> bool {
        !self.lane.is_empty()
    }

    pub fn is_in_order(&self) -> bool {
        !self.has_gaps && self.slots.len() == self.members.len()
    }

    pub fn keep_members(&mut self, mut stays: impl FnMut(Member) -> bool) {
        let mut kept = 0;
        let mut slots = 0;
        for index in 0..self.members.len() {
            if stays(self.members[index]) {
                self.members[kept] = self.members[index];
                if index < self.slots.len() {
                    self.slots[kept] = self.slots[index];
                    slots += 1;
                }
                kept += 1;
            }
        }
        self.has_gaps |= slots < self.slots.len();
        self.members.truncate(kept);
        self.slots.truncate(slots);
    }

    fn pitch_of(&self, map: &impl Map, agent: &Agent) -> f64 {
        let body = agent.body(map);
        let radius = f64::from(max(body.radius, body.height / 8.0));
        2.0 * radius + self.order().2.unwrap_or(radius + agent.profile.turn_radius / 2.0)
    }

    /// The widest member's, since all must pass.
    fn traveler<'a>(map: &impl Map, roll: &Roll<'a>) -> Traveler<'a> {
        let radius = |agent: &Agent| agent.body(map).radius;
        roll.iter()
            .fold(roll[0].0, |widest, &(agent, _)| if radius(agent) > radius(widest) { agent } else { widest })
            .traveler(map)
    }

    fn beside_route<'a>(&self, traveler: Traveler<'a>) -> Traveler<'a> {
        traveler.up_to_cost(self.ceiling.unwrap_or(f32::INFINITY))
    }

    /// Plans from where its members stand, and gives each a slot. It fails if no route leads all the way.
    pub fn plan<M: Map>(
        &mut self,
        map: &M,
        scratch: &mut M::Scratch,
        planning: &mut Planning,
        roll: &mut Roll<'_>,
    ) -> Option<()> {
        let traveler = Self::traveler(map, roll);
        let middle = roll.iter().map(|(_, at)| *at).sum::<DVec3>() / roll.len() as f64;
        let nearest =
            roll.iter().map(|(_, at)| *at).min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))?;
        let nearest = place_for(map, traveler, nearest)?;
        let start = map.slide(traveler, nearest, middle - nearest.point());
        let route = &mut planning.path;
        let outcome = map.plan(scratch, traveler, start, self.order().0, route);
        planning.work += map.work(scratch);
        let end = *route.last().filter(|_| outcome.is_whole())?;
        let walked = route.windows(2).filter(|leg| leg[1].link().is_none());
        let highest = |costs: &dyn wayfolk_core::map::Costs| {
            walked.map(|leg| costs.highest(traveler, leg[0], leg[1].point())).fold(0.0, max)
        };
        self.ceiling = map.features().costs.map(highest).and_then(|dearest| cost_ceiling(map, dearest));

        // With nowhere to go, it keeps the way that its members face.
        let faced = roll.iter().map(|(agent, _)| agent.walker.pose.facing).sum::<DVec2>().normalize_or(DVec2::Y);
        let pitch = roll.iter().map(|(agent, _)| self.pitch_of(map, agent)).fold(f64::INFINITY, min);
        let way = |from: &Place, to: &Place| {
            Some(xz(to.point() - from.point())).filter(|way| way.length() > pitch / 2.0).map(DVec2::normalize)
        };
        let first = route.iter().find_map(|corner| way(&start, corner)).unwrap_or(faced);
        let last = route.iter().rev().find_map(|corner| way(corner, &end)).unwrap_or(faced);
        self.lay_out(map, roll, (start.point(), first));

        // The lane runs on behind the start and beyond the goal, for the ranks that stand there.
        let (width, [front, rear]) = extent(&self.slots);
        let beyond = |from: Place, way: DVec2| {
            let end = map.cast(traveler, from, from.point() + way.coordinates());
            map.slide(traveler, from, end - from.point())
        };
        route.insert(0, beyond(start, -first * 2.0 * rear));
        let start_along = path_length(map, &route[..2]);
        self.goal_along = route.windows(2).filter(|leg| leg[1].link().is_none()).map(|leg| path_length(map, leg)).sum();
        route.push(beyond(end, last * 2.0 * front));
        self.goal = end.point();
        self.lane = Lane::new(map, traveler, route, width, pitch);
        self.lane.measure(map, self.beside_route(traveler), f64::INFINITY)?;
        planning.work += SECTION_WORK * self.lane.len() as u64;
        self.progress = max(self.lane.progress_at(start_along), rear);
        // For a move that is shorter than the formation, each goes straight to its last place.
        if self.last_progress() - self.progress < front + rear {
            self.progress = self.last_progress();
        }
        // One that is under way keeps its pace, however often its goal is moved.
        let velocity = roll.iter().map(|(agent, _)| agent.walker.pose.velocity.as_dvec2()).sum::<DVec2>();
        (self.rate, self.most_rate) = (max(velocity.dot(first) / roll.len() as f64, 0.0), f32::MAX.into());
        self.assign(roll, first, |lane, progress, slot| lane.place(progress, slot));
        Some(())
    }

    /// Follows a change to the map. It fails if the route is blocked.
    pub fn measure_again(&mut self, map: &impl Map, planning: &mut Planning, roll: &Roll<'_>) -> Option<()> {
        let along = self.lane.along_at(self.progress);
        planning.work += SECTION_WORK * self.lane.len() as u64;
        self.lane.measure(map, self.beside_route(Self::traveler(map, roll)), along)?;
        self.progress = self.lane.progress_at(along);
        self.slots.iter_mut().for_each(|slot| slot.at = self.lane.place(self.progress, slot));
        Some(())
    }

    /// Closes the ranks and takes in newcomers, or else lets those trade slots whom the crowd has swapped. It fails if
    /// the formation has outgrown its lane.
    pub fn review(&mut self, map: &impl Map, roll: &mut Roll<'_>) -> Option<()> {
        if self.is_in_order() {
            if self.order().1 != Formation::AsIs && trade(roll, &self.slots, WORTH_TRADING) {
                self.note_order_of(roll);
            }
            return Some(());
        }
        let direction = self.lane.direction_at(self.progress);
        self.lay_out(map, roll, (DVec3::ZERO, direction));
        self.assign(roll, direction, |lane, progress, slot| lane.place(progress, slot));
        (extent(&self.slots).0 <= self.lane.width + SAME_PLACE).then_some(())
    }

    /// It leaves the roll in an order that fits the slots by size. `frame` is where the squad stands, and its direction.
    fn lay_out(&mut self, map: &impl Map, roll: &mut Roll<'_>, (middle, ahead): (DVec3, DVec2)) {
        self.has_gaps = false;
        if self.order().1 != Formation::AsIs {
            roll.compact_sort_by(|a, b| self.pitch_of(map, a.0).total_cmp(&self.pitch_of(map, b.0)));
            let pitches: Vec<_> = roll.iter().map(|(agent, _)| self.pitch_of(map, agent)).collect();
            self.slots = lay_out(self.order().1, &pitches);
            return;
        }
        // A newcomer falls in at the rear.
        let is_new = self.slots.is_empty() && !self.has_plan();
        for &(agent, at) in &roll[self.slots.len()..] {
            let pitch = self.pitch_of(map, agent);
            let offset = match xz(at - middle) {
                offset if is_new => DVec2::new(offset.dot(ahead.perp()), offset.dot(ahead)),
                _ => DVec2::NEG_Y * (extent(&self.slots).1[1] + pitch / 2.0),
            };
            self.slots.push(Slot { offset, stagger: stagger(self.slots.len()) * pitch, pitch, at });
        }
    }

    /// Puts the slots where `place` says, and gives them out so that no two members cross.
    fn assign(&mut self, roll: &mut Roll<'_>, ahead: DVec2, place: impl Fn(&Lane, f64, &Slot) -> DVec3) {
        self.slots.iter_mut().for_each(|slot| slot.at = place(&self.lane, self.progress, slot));
        if self.order().1 != Formation::AsIs {
            // Sorting into ranks and then into files leaves few trades to be made.
            let mut sort_runs = |same: fn(&Slot, &Slot) -> bool, way: DVec2| {
                let mut rest = &mut *roll;
                for run in self.slots.chunk_by(same) {
                    let own = rest.split_off_mut(..run.len()).unwrap_or_default();
                    own.compact_sort_by(|a, b| xz(a.1).dot(way).total_cmp(&xz(b.1).dot(way)));
                }
            };
            sort_runs(|a, b| a.pitch == b.pitch, -ahead);
            sort_runs(|a, b| a.offset.y == b.offset.y, ahead.perp());
            (0..MOST_ROUNDS_OF_TRADING).any(|_| !trade(roll, &self.slots, SAME_PLACE));
        }
        self.note_order_of(roll);
    }

    fn note_order_of(&mut self, roll: &Roll<'_>) {
        self.members.clear();
        self.members.extend(roll.iter().map(|(agent, _)| (agent.id, agent.orders_given)));
    }

    fn last_progress(&self) -> f64 {
        min(self.lane.progress_at(self.goal_along), self.lane.last_progress() - extent(&self.slots).1[0])
    }

    pub fn has_arrived(&self) -> bool {
        self.has_plan() && self.progress + FALLING_OUT * self.rate >= self.last_progress()
    }

    /// Moves the slots on. `lead` is given each member with its slot's position and velocity, and answers with where the
    /// member is and its speed.
    pub fn advance(&mut self, seconds: f64, mut lead: impl FnMut(AgentId, DVec3, DVec2) -> (DVec3, f64)) {
        self.progress += self.rate * seconds;
        let (mut slowest, mut haste, mut lags, mut worst) = (f64::INFINITY, 0.0, 0.0, 0.0);
        for (slot, &(id, _)) in self.slots.iter_mut().zip(&self.members) {
            let before = std::mem::replace(&mut slot.at, DVec3::ZERO);
            slot.at = self.lane.place(self.progress, slot);
            let (at, speed) = lead(id, slot.at, xz(slot.at - before) / seconds);
            // One that cannot walk is left behind.
            if speed > 0.0 {
                slowest = min(slowest, speed);
                haste = max(haste, slot.at.distance(before) / (seconds * PACE * speed));
                let lag = min(xz(slot.at - at).length() / slot.pitch, MOST_LAG);
                (lags, worst) = (lags + lag, max(worst, lag));
            }
        }
        if slowest.is_infinite() {
            self.rate = 0.0;
            return;
        }
        // Slots run ahead of the formation's middle in a gate, and on the outside of a turn.
        let pace = PACE * slowest;
        self.most_rate =
            if haste > 0.0 && self.rate > 0.0 { min(self.rate / haste, pace) } else { min(self.most_rate, pace) };
        let lag = lags / self.slots.len() as f64 + STRAGGLER * worst;
        let share = if self.gives_way { GIVING_WAY } else { clamp((LAGS[1] - lag) / (LAGS[1] - LAGS[0]), CRAWL, 1.0) };
        let wanted = self.most_rate * share;
        self.rate = min(wanted, self.rate + pace * seconds / SETTING_OFF);
    }

    /// Sets where each member ends: in formation round the goal and facing as asked, or where that does not fit, as the
    /// lane has it.
    pub fn find_posts(&mut self, map: &impl Map, roll: &mut Roll<'_>) {
        self.progress = self.last_progress();
        let along_lane = self.lane.direction_at(self.progress);
        let ahead = match self.face {
            Some(Face::Heading(heading)) => facing(heading),
            Some(Face::Target(Target::Point(point))) => xz(point - self.goal).normalize_or(along_lane),
            _ => along_lane,
        };
        if !self.is_in_order() {
            self.lay_out(map, roll, (self.goal, ahead));
        }
        let (goal, traveler) = (self.goal, Self::traveler(map, roll));
        let middle = place_at(map, traveler, goal).filter(|&place| map.normal(place).is_none());
        let round_goal = |slot: &Slot| {
            let post = goal + (ahead.perp() * slot.offset.x + ahead * slot.offset.y).coordinates();
            Some(map.cast(traveler, middle?, post)).filter(|end| xz(*end - post).length() <= slot.pitch / 8.0)
        };
        if self.slots.iter().all(|slot| round_goal(slot).is_some()) {
            self.assign(roll, ahead, |_, _, slot| round_goal(slot).unwrap_or(goal));
        } else {
            // Those that the lane has no room for gather at the goal.
            let on_lane = |lane: &Lane, progress, slot: &Slot| {
                if progress + slot.offset.y >= 0.0 { lane.place(progress, slot) } else { goal }
            };
            self.assign(roll, along_lane, on_lane);
        }
        self.posts = self.members.drain(..).zip(self.slots.drain(..)).map(|((id, _), slot)| (id, slot.at)).collect();
        (self.heading, self.lane) = (heading(ahead), Lane::default());
    }

    /// Where its slots are, and where they are about to be.
    pub fn footprint(&self) -> Footprint {
        let pitch = self.slots.iter().map(|slot| slot.pitch).fold(f64::INFINITY, min);
        let later = min(self.progress + LOOKAHEAD * pitch, self.last_progress());
        Footprint::new(
            [self.progress, later].map(|progress| self.slots.iter().map(move |slot| self.lane.place(progress, slot))),
            pitch,
        )
    }

    /// The lines that its outermost slots follow.
    pub fn edges(&self) -> [Vec<DVec3>; 2] {
        self.lane.edges()
    }
}
