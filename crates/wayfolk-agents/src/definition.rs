//! How an agent starts out.

use std::f64::consts::TAU;

use wayfolk_core::{Blackboard, Body, BodyError, DVec3, Filter, Map, Point, Value, stored};

use crate::error::{check_amount, check_point};
use crate::sidestep::Sidestep;
use crate::{AgentError, Discovery};

/// How an agent keeps clear of others. Whichever it is, those that avoid keep clear of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Avoidance {
    /// It walks its route exactly, and is only an obstacle to others.
    #[default]
    None,
    /// It bends each step round whoever is ahead.
    Sidestep(Sidestep),
    /// It shares the avoiding with others, takes turns and makes way. It needs a [`World`](crate::World).
    Crowd,
}

stored!(enum Avoidance { 0 => None {}, 1 => Sidestep { 0: settings }, 2 => Crowd {} } else Self::None);
stored!(struct Size { radius, height });

impl Avoidance {
    /// A sidestep with the default settings.
    pub fn sidestep() -> Self {
        Self::Sidestep(Sidestep::default())
    }
}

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
    pub(crate) size: Size,
    pub(crate) filter: Filter,
    pub(crate) host_crosses_links: bool,
    pub(crate) avoidance: Avoidance,
    pub(crate) priority: u8,
    pub(crate) acceleration: Option<f64>,
    pub(crate) moved_by_host: bool,
    pub(crate) sight_range: f64,
    pub(crate) field_of_view: f64,
    pub(crate) eye_height: Option<f64>,
    pub(crate) hearing_range: f64,
    pub(crate) arrive_radius: f64,
    pub(crate) seed: Option<u64>,
    pub(crate) blackboard: Blackboard,
    pub(crate) discovery: Option<Discovery>,
}

/// A body whose missing measures are the map's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub radius: Option<f32>,
    pub height: Option<f32>,
}

impl Size {
    pub fn on(self, map: &impl Map) -> Body {
        let usual = map.default_body();
        Body::new(self.radius.unwrap_or(usual.radius), self.height.unwrap_or(usual.height))
    }
}

impl AgentDef {
    /// An agent that stands at `position`.
    pub fn at(position: impl Point) -> Self {
        Self {
            position: position.coordinates(),
            heading: 0.0,
            speed: 1.5,
            size: Size::default(),
            filter: Filter::new(),
            host_crosses_links: false,
            avoidance: Avoidance::None,
            priority: 0,
            acceleration: None,
            moved_by_host: false,
            sight_range: f32::MAX.into(),
            field_of_view: TAU,
            eye_height: None,
            hearing_range: f32::MAX.into(),
            arrive_radius: 0.1,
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
        self.size.radius = Some(radius.into() as f32);
        self
    }

    /// The headroom it needs. The default is the map's.
    pub fn height(mut self, height: impl Into<f64>) -> Self {
        self.size.height = Some(height.into() as f32);
        self
    }

    /// Where it will go, and what the ground costs it. By default it takes the map as it is.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Leaves the crossing of links to the host: the agent waits on each until
    /// [`Agent::finish_link`](crate::Agent::finish_link).
    pub fn host_crosses_links(self) -> Self {
        Self { host_crosses_links: true, ..self }
    }

    /// How it keeps clear of others. By default it does not.
    pub fn avoid(self, avoidance: Avoidance) -> Self {
        Self { avoidance, ..self }
    }

    /// In a crowd, a walker makes way for one of higher priority. The default is 0.
    pub fn priority(self, priority: u8) -> Self {
        Self { priority, ..self }
    }

    /// In a crowd, the most that its velocity changes in a second. The default is four times its speed.
    pub fn acceleration(self, acceleration: impl Into<f64>) -> Self {
        Self { acceleration: Some(acceleration.into()), ..self }
    }

    /// Puts it in the crowd, but leaves the moving to the host, which reads [`Agent::velocity`](crate::Agent::velocity)
    /// after each step and answers with [`World::move_to`](crate::World::move_to).
    pub fn moved_by_host(self) -> Self {
        Self { moved_by_host: true, avoidance: Avoidance::Crowd, ..self }
    }

    /// How far it sees. By default there is no limit.
    pub fn sight_range(self, range: impl Into<f64>) -> Self {
        Self { sight_range: range.into(), ..self }
    }

    /// The full width of its cone of sight, in radians. By default it sees all round.
    pub fn field_of_view(self, width: impl Into<f64>) -> Self {
        Self { field_of_view: width.into(), ..self }
    }

    /// How far above its feet it sees from, and is seen. The default is nine tenths of its height.
    pub fn eye_height(self, height: impl Into<f64>) -> Self {
        Self { eye_height: Some(height.into()), ..self }
    }

    /// The farthest that it hears any noise. By default it hears each as far as that carries.
    pub fn hearing_range(self, range: impl Into<f64>) -> Self {
        Self { hearing_range: range.into(), ..self }
    }

    /// How near a goal counts as there, for the steering leaves and when others are in the way. The default is 0.1.
    pub fn arrive_radius(self, radius: impl Into<f64>) -> Self {
        Self { arrive_radius: radius.into(), ..self }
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
        check_amount("sight range", self.sight_range)?;
        check_amount("field of view", self.field_of_view)?;
        // The margin lets a full turn through after rounding.
        if self.field_of_view > TAU * 1.001 {
            return Err(AgentError::WiderThanATurn(self.field_of_view));
        }
        check_amount("eye height", self.eye_height.unwrap_or(0.0))?;
        check_amount("hearing range", self.hearing_range)?;
        check_amount("arrive radius", self.arrive_radius)?;
        check_amount("acceleration", self.acceleration.unwrap_or(0.0))?;
        self.discovery.iter().try_for_each(Discovery::check)?;
        match self.avoidance {
            Avoidance::Crowd => {}
            _ if self.moved_by_host => return Err(AgentError::NotInCrowd),
            Avoidance::Sidestep(sidestep) => sidestep.check()?,
            Avoidance::None => {}
        }
        let Size { radius, height } = self.size;
        let valid = radius.is_none_or(|radius| radius.is_finite() && radius >= 0.0)
            && height.is_none_or(|height| height.is_finite() && height > 0.0);
        if valid { Ok(()) } else { Err(BodyError::Invalid.into()) }
    }
}
