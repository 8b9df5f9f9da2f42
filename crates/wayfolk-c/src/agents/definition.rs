//! How an agent starts out.

use wayfolk::sidestep::Sidestep;

use super::orders::{Stand, Target};
use crate::boundary::{Amount, Byte, Entry, Limit, Optional, Point, Slice, Text, Vec3};
use crate::maps::query::Filter;
use crate::value::Value;

/// How an agent keeps clear of others.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
#[allow(dead_code, reason = "the host makes them")]
pub enum Avoidance {
    #[default]
    None,
    /// It bends each step round whatever is ahead.
    Sidestep,
    /// It is one of a world's crowd, in which nobody overlaps.
    Crowd,
}

/// The settings of the sidestep.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SidestepDef {
    pub lookahead: Amount,
    /// What circles are grown by. By default it is the agent's own radius.
    pub agent_radius: Optional<Amount>,
    /// The seconds that it stands blocked before it plans again.
    pub stuck_after: Amount,
}

impl Default for SidestepDef {
    fn default() -> Self {
        let Sidestep { lookahead, radius, stuck_after, .. } = Sidestep::default();
        Self { lookahead, agent_radius: radius.into(), stuck_after }
    }
}

/// The marks that an agent goes to or learns on its way, by the names of their values.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Discovery {
    pub take: Slice<Text>,
    pub learn: Slice<Text>,
    pub within: Optional<Amount>,
    pub forget_after: Optional<Limit>,
    pub remember: Optional<u32>,
}

/// Times are in seconds, and angles in radians.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AgentDef {
    /// Required. In a world it is put on the ground close by.
    pub position: Point,
    /// In units a second.
    pub speed: Amount,
    /// 0 is +Z, and π/2 is +X.
    pub heading: f64,
    /// By default the map's.
    pub radius: Optional<f64>,
    pub height: Optional<f64>,
    /// It flies in its world's airspace, as a ball round its position.
    pub flies: bool,
    pub filter: Filter,
    pub avoid: Avoidance,
    pub sidestep: SidestepDef,
    /// In a crowd it makes way for a higher one.
    pub priority: Byte,
    /// In a crowd, the most that its velocity changes in a second. The default is four times its speed.
    pub acceleration: Optional<Amount>,
    /// By default a crowd agent turns at 3π a second, and any other at once.
    pub turn_rate: Optional<Amount>,
    /// Makes it a vehicle of the crowd, which takes curves no tighter than this.
    pub turn_radius: Optional<Amount>,
    /// What it faces, whichever way it walks.
    pub face: Target,
    /// The game moves it by its velocity, and answers with `wayfolk_agent_move_to`.
    pub moved_by_host: bool,
    /// It waits on each link until `wayfolk_agent_finish_link`.
    pub host_crosses_links: bool,
    /// It waits at each door that opens for it until `wayfolk_world_finish_opening`.
    pub host_opens_doors: bool,
    /// From 0 to 63.
    pub team: Optional<Byte>,
    /// The teams whose members are its targets, as well as the blackboard's `target`.
    pub watches: Slice<Byte>,
    /// Between two ticks of its tree, and between two looks for its targets. By default both happen in every step.
    pub think_interval: Optional<Amount>,
    pub sense_interval: Optional<Amount>,
    pub sight_range: Optional<Limit>,
    /// The full width of its cone. By default it sees all round.
    pub field_of_view: Optional<Amount>,
    /// The default is nine tenths of its height.
    pub eye_height: Optional<Amount>,
    pub hearing_range: Optional<Limit>,
    /// How near a goal counts as there, for steering leaves and when others are in the way. The default is 0.1.
    pub arrive_radius: Optional<Amount>,
    /// Of its own random numbers. By default the world draws one.
    pub seed: Optional<u64>,
    pub discover: Optional<Discovery>,
    /// Its first entries. It walks to `goal`, and watches for `target`.
    pub blackboard: Slice<Entry<Text, Value>>,
}

impl Default for AgentDef {
    fn default() -> Self {
        Self {
            position: Vec3::MISSING,
            speed: wayfolk::AgentDef::USUAL_SPEED,
            heading: 0.0,
            radius: Optional::default(),
            height: Optional::default(),
            flies: false,
            filter: Filter::default(),
            avoid: Avoidance::None,
            sidestep: SidestepDef::default(),
            priority: 0,
            acceleration: Optional::default(),
            turn_rate: Optional::default(),
            turn_radius: Optional::default(),
            face: Target::default(),
            moved_by_host: false,
            host_crosses_links: false,
            host_opens_doors: false,
            team: Optional::default(),
            watches: Slice::default(),
            think_interval: Optional::default(),
            sense_interval: Optional::default(),
            sight_range: Optional::default(),
            field_of_view: Optional::default(),
            eye_height: Optional::default(),
            hearing_range: Optional::default(),
            arrive_radius: Optional::default(),
            seed: Optional::default(),
            discover: Optional::default(),
            blackboard: Slice::default(),
        }
    }
}

impl AgentDef {
    pub(crate) fn read(&self, stand: Stand) -> wayfolk::AgentDef {
        use wayfolk::AgentDef as Def;
        let mut def = Def::at(stand(self.position)).speed(self.speed).heading(self.heading);
        def = def.filter(self.filter.read()).avoid(self.avoidance()).priority(self.priority);
        def = self.radius.apply(def, Def::radius);
        def = self.height.apply(def, Def::height);
        def = self.acceleration.apply(def, Def::acceleration);
        def = self.turn_rate.apply(def, Def::turn_rate);
        def = self.turn_radius.apply(def, Def::turn_radius);
        def = self.face.face(stand).into_iter().fold(def, Def::face);
        def = if self.flies { def.flies() } else { def };
        def = if self.moved_by_host { def.moved_by_host() } else { def };
        def = if self.host_crosses_links { def.host_crosses_links() } else { def };
        def = if self.host_opens_doors { def.host_opens_doors() } else { def };
        def = self.team.apply(def, Def::team);
        def = self.watches.iter().copied().fold(def, Def::watches);
        def = self.think_interval.apply(def, Def::think_interval);
        def = self.sense_interval.apply(def, Def::sense_interval);
        def = self.sight_range.apply(def, Def::sight_range);
        def = self.field_of_view.apply(def, Def::field_of_view);
        def = self.eye_height.apply(def, Def::eye_height);
        def = self.hearing_range.apply(def, Def::hearing_range);
        def = self.arrive_radius.apply(def, Def::arrive_radius);
        def = self.seed.apply(def, Def::seed);
        def = self.discover.apply(def, |def, discovery| def.discover(discovery.read()));
        self.blackboard.iter().fold(def, |def, entry| def.with(entry.key.str(), entry.value.read()))
    }

    fn avoidance(&self) -> wayfolk::Avoidance {
        let mut sidestep = Sidestep::default();
        sidestep.lookahead = self.sidestep.lookahead;
        sidestep.radius = self.sidestep.agent_radius.get();
        sidestep.stuck_after = self.sidestep.stuck_after;
        match self.avoid {
            Avoidance::None => wayfolk::Avoidance::None,
            Avoidance::Sidestep => wayfolk::Avoidance::Sidestep(sidestep),
            Avoidance::Crowd => wayfolk::Avoidance::Crowd,
        }
    }
}

impl Discovery {
    fn read(&self) -> wayfolk::Discovery {
        use wayfolk::Discovery;
        let mut discovery = self.take.strs().fold(Discovery::new(), Discovery::take);
        discovery = self.learn.strs().fold(discovery, Discovery::learn);
        discovery = self.within.apply(discovery, Discovery::within);
        discovery = self.forget_after.apply(discovery, Discovery::forget_after);
        self.remember.apply(discovery, Discovery::remember)
    }
}
