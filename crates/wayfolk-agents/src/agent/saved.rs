//! An agent in a snapshot. The lasting part is read by every release, and the exact part only by the one that wrote it.

use std::sync::Arc;

use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{AgentId, Blackboard, DVec2, DVec3, Filter, Map, Place, Rng, Shortfall, stored};

use super::memory::Memory;
use super::state::{Agent, Standing};
use crate::crossing::Crossing;
use crate::definition::AgentDef;
use crate::discovery::Discoverer;
use crate::event::{Event, EventKind};
use crate::execution::{Progress, RouteEnd};
use crate::face::Face;
use crate::order::{Order, OrderId, OrderKind, Task};
use crate::profile::{Avoidance, Profile, Size};
use crate::walker::{Footing, Need, Settled, Walker};

/// The first version of a snapshot whose agents have their [`Additions`].
const WITH_ADDITIONS: u32 = 3;
/// The first with fliers.
const WITH_FLIGHT: u32 = 5;

/// The lasting part of an agent, laid out as version 1 fixed it.
pub(crate) struct Lasting {
    place: Place,
    footing: Footing,
    facing: DVec2,
    climb: f32,
    speed: f64,
    /// What its last route was planned toward. Version 3 has a hash of that instead.
    goal: DVec3,
    crossing: Option<Crossing>,
    host_crosses_links: bool,
    avoidance: Avoidance,
    priority: u8,
    acceleration: Option<f32>,
    moved_by_host: bool,
    is_settled: bool,
    id: AgentId,
    /// Its sight range, field of view, eye height and hearing range.
    senses: [f64; 4],
    memory: Memory,
    blackboard: Blackboard,
    arrive_radius: f64,
    upsets: u32,
    size: Size,
    filter: Filter,
    has_new_filter: bool,
    link_order: u64,
    random: Rng,
    standing: Option<LastingOrder>,
    orders_given: u64,
    last_finished: Option<(OrderId, EventKind)>,
    reached: Option<u32>,
    discoverer: Option<Discoverer>,
    events: Vec<Event>,
}

stored!(struct Lasting {
    place, footing, facing, climb, speed, goal, crossing, host_crosses_links, avoidance, priority, acceleration,
    moved_by_host, is_settled, id, senses, memory, blackboard, arrive_radius, upsets, size, filter, has_new_filter,
    link_order, random, standing, orders_given, last_finished, reached, discoverer, events
});

struct LastingOrder {
    id: u64,
    task: Task,
    wait: f64,
    setbacks: u32,
    leg: u32,
    fallback: bool,
    awaits_tiles: bool,
    settled_for: f64,
    target: Option<DVec3>,
    planned_for: Option<DVec3>,
    least_distance: f64,
    is_for_goal: bool,
}

stored!(struct LastingOrder {
    id, task, wait, setbacks, leg, fallback, awaits_tiles, settled_for, target, planned_for, least_distance, is_for_goal
});

/// What version 3 adds after that.
#[derive(Default)]
struct Additions {
    goal: u32,
    acceleration: Option<f64>,
    turn_rate: Option<f64>,
    turn_radius: f64,
    host_opens_doors: bool,
    keys: Vec<String>,
    team: Option<u8>,
    watches: u64,
    think_interval: f64,
    sense_interval: f64,
    face: Option<Face>,
    order_face: Option<Face>,
}

stored!(struct Additions {
    goal, acceleration, turn_rate, turn_radius, host_opens_doors, keys, team, watches, think_interval, sense_interval,
    face, order_face
});

impl Lasting {
    pub fn write_from(agent: &Agent, out: &mut Writer) {
        let (walker, profile, chase) = (&agent.walker, &*agent.profile, agent.walker.chase());
        let occasional = walker.occasional.get();
        let standing = agent.standing.as_ref().map(|Standing { task, progress, is_for_goal }| LastingOrder {
            id: agent.orders_given,
            task: task.clone(),
            wait: progress.wait,
            setbacks: progress.setbacks,
            leg: progress.leg,
            fallback: progress.end == RouteEnd::Fallback,
            awaits_tiles: matches!(progress.end, RouteEnd::Short { why: Shortfall::NotLoaded, .. }),
            settled_for: progress.settled_for.into(),
            target: chase.target,
            planned_for: chase.planned_for,
            least_distance: chase.least_distance,
            is_for_goal: *is_for_goal,
        });
        let lasting = Self {
            place: walker.pose.place,
            footing: walker.footing,
            facing: walker.pose.facing,
            climb: walker.pose.climb,
            speed: walker.speed,
            goal: DVec3::ZERO,
            crossing: walker.crossing().copied(),
            host_crosses_links: profile.host_crosses_links,
            avoidance: profile.avoidance,
            priority: profile.priority,
            acceleration: None,
            moved_by_host: profile.moved_by_host,
            is_settled: walker.settled != Settled::No,
            id: agent.id,
            senses: [profile.sight_range, profile.field_of_view, profile.eye_height(), profile.hearing_range],
            memory: agent.memory.get().copied().unwrap_or_default(),
            blackboard: agent.blackboard.clone(),
            arrive_radius: profile.arrive_radius,
            upsets: agent.thinking.get().map_or(0, |thinking| thinking.upsets),
            size: profile.size,
            filter: profile.filter.clone(),
            has_new_filter: agent.has_new_filter,
            link_order: occasional.map_or(0, |occasional| occasional.link_order),
            random: agent.random.clone(),
            standing,
            orders_given: agent.orders_given,
            last_finished: agent.last_finished,
            reached: agent.reached,
            discoverer: agent.discoverer.as_deref().cloned(),
            events: agent.unpublished_events().to_vec(),
        };
        let additions = Additions {
            goal: walker.goal,
            acceleration: profile.acceleration,
            turn_rate: profile.turn_rate,
            turn_radius: profile.turn_radius,
            host_opens_doors: profile.host_opens_doors,
            keys: profile.filter.keys().to_vec(),
            team: profile.team,
            watches: profile.watches,
            think_interval: profile.think_interval,
            sense_interval: profile.sense_interval,
            face: occasional.and_then(|occasional| occasional.face),
            order_face: occasional.and_then(|occasional| occasional.order_face),
        };
        (lasting, additions).write(out);
        (profile.size.flies, profile.filter.flight_filter()).write(out);
    }

    /// `share` gives the profile that equal agents have in common.
    pub fn read_agent(input: &mut Reader<'_>, version: u32, share: &mut impl FnMut(Profile) -> Arc<Profile>) -> Agent {
        let saved = Self::read(input);
        let added = if version >= WITH_ADDITIONS {
            Additions::read(input)
        } else {
            let acceleration = saved.acceleration.map(f64::from);
            Additions { goal: Walker::goal_hash(saved.goal), acceleration, ..Additions::default() }
        };
        let (flies, limits) = if version >= WITH_FLIGHT { Stored::read(input) } else { Default::default() };
        let [sight_range, field_of_view, eye_height, hearing_range] = saved.senses;
        let profile = Profile {
            size: Size { flies, ..saved.size },
            filter: added.keys.iter().fold(saved.filter, |filter, key| filter.key(key)).with_flight_filter(limits),
            avoidance: saved.avoidance,
            priority: saved.priority,
            acceleration: added.acceleration,
            turn_rate: added.turn_rate,
            turn_radius: added.turn_radius,
            arrive_radius: saved.arrive_radius,
            moved_by_host: saved.moved_by_host,
            host_crosses_links: saved.host_crosses_links,
            host_opens_doors: added.host_opens_doors,
            sight_range,
            field_of_view,
            eye_height: Some(eye_height),
            hearing_range,
            team: added.team,
            watches: added.watches,
            think_interval: added.think_interval,
            sense_interval: added.sense_interval,
        };
        let mut definition = AgentDef::at(saved.place).speed(saved.speed);
        definition.face = added.face;
        definition.blackboard = saved.blackboard;
        definition.discovery = saved.discoverer.as_ref().map(|discoverer| discoverer.discovery.clone());
        let is_defined = definition.check().is_ok() && profile.check().is_ok();

        let mut agent = Agent::with_profile(saved.id, definition, share(profile));
        agent.walker.pose.facing = saved.facing;
        agent.walker.pose.climb = saved.climb;
        agent.walker.footing = saved.footing;
        agent.walker.goal = added.goal;
        agent.walker.settled = if saved.is_settled { Settled::AtGoal } else { Settled::No };
        if saved.crossing.is_some() || saved.link_order != 0 || added.order_face.is_some() {
            let occasional = agent.walker.occasional.or_default();
            occasional.crossing = saved.crossing;
            occasional.link_order = saved.link_order;
            occasional.order_face = added.order_face;
        }
        if saved.memory != Memory::default() {
            *agent.memory.or_default() = saved.memory;
        }
        if saved.upsets != 0 {
            agent.thinking.or_default().upsets = saved.upsets;
        }
        agent.has_new_filter = saved.has_new_filter;
        agent.random = saved.random;
        agent.orders_given = saved.orders_given;
        agent.last_finished = saved.last_finished;
        agent.reached = saved.reached;
        agent.discoverer = saved.discoverer.map(Box::new);
        agent.events.extend(saved.events);
        let is_last_order = saved.standing.as_ref().is_none_or(|order| order.id == saved.orders_given);
        if let Some(order) = saved.standing {
            agent.resume(order);
        }
        agent.choose_turning();
        input.require(is_defined && is_last_order && agent.is_sound(), "an agent is not valid");
        agent
    }
}

impl Agent {
    fn resume(&mut self, order: LastingOrder) {
        let LastingOrder { wait, setbacks, leg, target, planned_for, least_distance, is_for_goal, .. } = order;
        let end = match (order.fallback, order.awaits_tiles) {
            (true, _) => RouteEnd::Fallback,
            (_, true) => RouteEnd::Short { why: Shortfall::NotLoaded, may_clear: false },
            _ => RouteEnd::Goal,
        };
        if order.task.target().is_some() {
            let chase = self.walker.chase_mut();
            (chase.target, chase.planned_for, chase.least_distance) = (target, planned_for, least_distance);
            if let Task::Follow { target, distance, .. } = order.task {
                chase.ring = Some((target, distance));
            }
        }
        let progress = Progress { wait, settled_for: order.settled_for as f32, setbacks, leg, end, arrives_as: None };
        self.standing = Some(Standing { task: order.task, progress, is_for_goal });
    }

    fn is_sound(&self) -> bool {
        let errand = self.discoverer.as_ref().and_then(|discoverer| discoverer.errand);
        let face = self.walker.occasional.get().and_then(|occasional| occasional.order_face);
        self.orders_given < 1 << 63
            && errand.is_none_or(|(_, spot)| spot.as_vec3().is_finite() && self.status().order == OrderKind::GoTo)
            && self.walker.crossing().is_none_or(|crossing| crossing.done >= 0.0)
            && face.is_none_or(|face| face.check().is_ok())
            && self.standing.as_ref().is_none_or(|Standing { task, progress, .. }| {
                Order::new(task.clone()).check().is_ok() && progress.fits(task)
            })
    }

    /// The places whose cells matter: its own, those of its route, and where its link lands.
    fn places(&self) -> impl Iterator<Item = Place> {
        let landing = self.walker.crossing().map(|crossing| crossing.to);
        self.place().into_iter().chain(self.walker.route.places().copied()).chain(landing)
    }

    pub(crate) fn write_exact(&self, map: &impl Map, out: &mut Writer) {
        self.walker.write_exact(out);
        self.walker.route.write(out);
        self.course.write(out);
        self.thinking.get().copied().unwrap_or_default().write(out);
        self.standing.as_ref().map(|standing| (standing.progress.end, standing.progress.arrives_as)).write(out);
        let names = map.features().cell_names;
        for place in self.places() {
            names.map_or(place.cell().into(), |names| names.name_of(self.body(map), place.cell())).write(out);
        }
    }

    /// Gives the names of its places' cells, which mean something only once the map is restored.
    pub(crate) fn read_exact(&mut self, input: &mut Reader<'_>) -> Vec<u64> {
        self.walker.read_exact(input);
        self.walker.route.read(input);
        self.course = Stored::read(input);
        let mut thinking = self.thinking.get().copied().unwrap_or_default();
        thinking.read(input);
        self.thinking = thinking.into();
        if let Some((standing, (end, arrives_as))) = self.standing.as_mut().zip(Option::read(input)) {
            standing.progress.end = end;
            standing.progress.arrives_as = arrives_as;
        }
        input.require(self.is_sound(), "an agent is not valid");
        self.places().map(|_| Stored::read(input)).collect()
    }

    /// Stands on the restored map, in the cells with these names.
    pub(crate) fn stand_in_cells(&mut self, map: &impl Map, names: Vec<u64>) {
        let (body, cell_names) = (self.body(map), map.features().cell_names);
        let mut cells =
            names.into_iter().map(|name| cell_names.map_or(name as u32, |names| names.cell_named(body, name)));
        let mut rename =
            |place: &mut Place| *place = Place::new(place.point(), cells.next().unwrap_or(0)).reached_by(place.link());
        if self.place().is_some() {
            rename(&mut self.walker.pose.place);
        }
        self.walker.route.places_mut().for_each(&mut rename);
        if let Some(crossing) = self.walker.occasional.get_mut().and_then(|occasional| occasional.crossing.as_mut()) {
            rename(&mut crossing.to);
        }
    }

    /// For an agent that was restored with no route, and with no cells for its places.
    pub(crate) fn start_over(&mut self) {
        self.note_upset();
        self.walker.drop_route();
        if self.standing.is_some() {
            self.walker.ask(Need::Route);
        }
    }
}
