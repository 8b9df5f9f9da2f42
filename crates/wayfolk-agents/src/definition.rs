//! How an agent starts out.

use wayfolk_core::{Blackboard, DVec3, Filter, Point, Value};

use crate::discovery::Discovery;
use crate::error::{AgentError, check_amount, check_point};
use crate::face::Face;
use crate::profile::{Avoidance, Profile, TEAMS};

/// How an agent starts out. Its numbers are checked when the agent is made.
///
/// ```
/// # use wayfolk_agents::{AgentDef, Avoidance, OpenGround, World};
/// let guard = AgentDef::at([4.0, 4.0]).speed(2).avoid(Avoidance::Crowd);
/// let guard = guard.sight_range(8).field_of_view(110_f64.to_radians()).with("post", [0.0, 0.0]);
/// let mut world = World::new(OpenGround);
/// let id = world.spawn(guard)?;
/// assert_eq!(world.agent(id)?.speed(), 2.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a definition does nothing until an agent is made from it"]
pub struct AgentDef {
    pub(crate) position: DVec3,
    pub(crate) heading: f64,
    pub(crate) speed: f64,
    pub(crate) profile: Profile,
    pub(crate) face: Option<Face>,
    /// A team to watch that does not exist.
    unknown_team: Option<u8>,
    pub(crate) seed: Option<u64>,
    pub(crate) blackboard: Blackboard,
    pub(crate) discovery: Option<Discovery>,
}

impl AgentDef {
    #[doc(hidden)]
    pub const USUAL_SPEED: f64 = 1.5;
    #[doc(hidden)]
    pub const USUAL_ARRIVE_RADIUS: f64 = 0.1;

    /// An agent that stands at `position`.
    pub fn at(position: impl Point) -> Self {
        Self {
            position: position.coordinates(),
            heading: 0.0,
            speed: Self::USUAL_SPEED,
            profile: Profile::default(),
            face: None,
            unknown_team: None,
            seed: None,
            blackboard: Blackboard::new(),
            discovery: None,
        }
    }

    /// Its speed in units a second. The default is 1.5.
    pub fn speed(self, speed: impl Into<f64>) -> Self {
        Self { speed: speed.into(), ..self }
    }

    /// The way it faces, in radians: 0 (the default) is +Z, and π/2 is +X.
    pub fn heading(self, heading: impl Into<f64>) -> Self {
        Self { heading: heading.into(), ..self }
    }

    /// The distance it keeps from walls. The default is the map's.
    pub fn radius(mut self, radius: impl Into<f64>) -> Self {
        self.profile.size.radius = Some(radius.into() as f32);
        self
    }

    /// Makes it a ball that flies in its world's [airspace](crate::World::set_airspace). Its position is its centre, and with
    /// any avoidance it keeps clear of others in three dimensions.
    pub fn flies(mut self) -> Self {
        self.profile.size.flies = true;
        self
    }

    /// The headroom it needs. The default is the map's.
    pub fn height(mut self, height: impl Into<f64>) -> Self {
        self.profile.size.height = Some(height.into() as f32);
        self
    }

    /// Where it will go, and what the ground costs it. By default it takes the map as it is.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.profile.filter = filter;
        self
    }

    /// Leaves the crossing of links to the host: the agent waits on each until
    /// [`Agent::finish_link`](crate::Agent::finish_link).
    pub fn host_crosses_links(mut self) -> Self {
        self.profile.host_crosses_links = true;
        self
    }

    /// Leaves the opening of doors to the host: the agent waits at each until
    /// [`World::finish_opening`](crate::World::finish_opening).
    pub fn host_opens_doors(mut self) -> Self {
        self.profile.host_opens_doors = true;
        self
    }

    /// How it keeps clear of others. By default it does not.
    pub fn avoid(mut self, avoidance: Avoidance) -> Self {
        self.profile.avoidance = avoidance;
        self
    }

    /// In a crowd, a walker makes way for one of higher priority. The default is 0.
    pub fn priority(mut self, priority: u8) -> Self {
        self.profile.priority = priority;
        self
    }

    /// In a crowd, the most that its velocity changes in a second. The default is four times its speed.
    pub fn acceleration(mut self, acceleration: impl Into<f64>) -> Self {
        self.profile.acceleration = Some(acceleration.into());
        self
    }

    /// The fastest that it turns, in radians a second. By default a crowd agent turns at 3π, and any other at once.
    pub fn turn_rate(mut self, rate: impl Into<f64>) -> Self {
        self.profile.turn_rate = Some(rate.into());
        self
    }

    /// Makes it a vehicle of the crowd, which moves only forward and back, on curves no tighter than this.
    pub fn turn_radius(mut self, radius: impl Into<f64>) -> Self {
        self.profile.turn_radius = radius.into();
        if self.profile.is_vehicle() {
            self.profile.avoidance = Avoidance::Crowd;
        }
        self
    }

    /// What it faces, whichever way it walks. By default it faces the way that it goes.
    pub fn face(mut self, face: impl Into<Face>) -> Self {
        self.face = Some(face.into());
        self
    }

    /// Puts it in the crowd, but leaves the moving to the host, which reads [`Agent::velocity`](crate::Agent::velocity)
    /// after each step and answers with [`World::move_to`](crate::World::move_to).
    pub fn moved_by_host(mut self) -> Self {
        self.profile.moved_by_host = true;
        self.profile.avoidance = Avoidance::Crowd;
        self
    }

    /// How far it sees. By default there is no limit.
    pub fn sight_range(mut self, range: impl Into<f64>) -> Self {
        self.profile.sight_range = range.into();
        self
    }

    /// The full width of its cone of sight, in radians. By default it sees all round.
    pub fn field_of_view(mut self, width: impl Into<f64>) -> Self {
        self.profile.field_of_view = width.into();
        self
    }

    /// How far above its feet it sees from, and is seen. The default is nine tenths of its height.
    pub fn eye_height(mut self, height: impl Into<f64>) -> Self {
        self.profile.eye_height = Some(height.into());
        self
    }

    /// The farthest that it hears any noise. By default it hears each as far as that carries.
    pub fn hearing_range(mut self, range: impl Into<f64>) -> Self {
        self.profile.hearing_range = range.into();
        self
    }

    /// The team that it is on, from 0 to 63. By default it is on none.
    pub fn team(mut self, team: u8) -> Self {
        self.profile.team = Some(team);
        self
    }

    /// Makes everyone on a team its target, as well as the blackboard's `target`. It can watch several teams.
    pub fn watches(mut self, team: u8) -> Self {
        if team < TEAMS {
            self.profile.watches |= 1 << team;
        } else {
            self.unknown_team = Some(team);
        }
        self
    }

    /// The seconds between two ticks of its tree. By default it is ticked in every step.
    pub fn think_interval(mut self, seconds: impl Into<f64>) -> Self {
        self.profile.think_interval = seconds.into();
        self
    }

    /// The seconds between two looks for its targets. By default it looks in every step.
    pub fn sense_interval(mut self, seconds: impl Into<f64>) -> Self {
        self.profile.sense_interval = seconds.into();
        self
    }

    /// How near a goal counts as there, for the steering leaves and when others are in the way. The default is 0.1.
    pub fn arrive_radius(mut self, radius: impl Into<f64>) -> Self {
        self.profile.arrive_radius = radius.into();
        self
    }

    /// The seed of its random numbers. By default a world draws one, and a lone agent has 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The marks that it looks out for on the way to a goal. By default there are none.
    pub fn discover(self, discovery: Discovery) -> Self {
        Self { discovery: Some(discovery), ..self }
    }

    /// Puts a value on its blackboard.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.blackboard.set(name, value);
        self
    }

    pub(crate) fn check(&self) -> Result<(), AgentError> {
        check_point("position", self.position)?;
        check_point("heading", DVec3::splat(self.heading))?;
        check_amount("speed", self.speed)?;
        self.discovery.iter().try_for_each(Discovery::check)?;
        self.face.iter().try_for_each(Face::check)?;
        self.unknown_team.map_or(Ok(()), |team| Err(AgentError::NoSuchTeam(team)))?;
        self.profile.check()
    }
}
