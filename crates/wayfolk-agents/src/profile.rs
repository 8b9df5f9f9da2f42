//! The part of an agent's definition that it keeps, and that most agents share with many others.

use std::f64::consts::TAU;

use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{Body, BodyError, Filter, Map, stored};

use crate::error::{AgentError, check_amount};
use crate::sidestep::Sidestep;

/// Teams are numbered below this, so that a set of them is one word.
pub(crate) const TEAMS: u8 = 64;
/// The height of the eyes, as a share of the body's.
const EYE_LEVEL: f64 = 0.9;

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

/// Whether it flies is stored apart, since version 1 fixed this form.
impl Stored for Size {
    fn write(&self, out: &mut Writer) {
        [self.radius, self.height].write(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let [radius, height] = Stored::read(input);
        Self { radius, height, flies: false }
    }
}

impl Avoidance {
    /// A sidestep with the default settings.
    pub fn sidestep() -> Self {
        Self::Sidestep(Sidestep::default())
    }
}

/// A body whose missing measures are the map's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub radius: Option<f32>,
    pub height: Option<f32>,
    pub flies: bool,
}

impl Size {
    #[inline]
    pub fn on(self, map: &impl Map) -> Body {
        let usual = map.default_body();
        let radius = self.radius.unwrap_or(usual.radius);
        if self.flies { Body::flying(radius) } else { Body::new(radius, self.height.unwrap_or(usual.height)) }
    }
}

/// [`AgentDef`](crate::AgentDef) says what each field means.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Profile {
    pub size: Size,
    pub filter: Filter,
    pub avoidance: Avoidance,
    pub priority: u8,
    pub acceleration: Option<f64>,
    pub turn_rate: Option<f64>,
    pub turn_radius: f64,
    pub arrive_radius: f64,
    pub moved_by_host: bool,
    pub host_crosses_links: bool,
    pub host_opens_doors: bool,
    pub sight_range: f64,
    pub field_of_view: f64,
    pub eye_height: Option<f64>,
    pub hearing_range: f64,
    pub team: Option<u8>,
    /// A bit for each team that it watches.
    pub watches: u64,
    pub think_interval: f64,
    pub sense_interval: f64,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            size: Size::default(),
            filter: Filter::new(),
            avoidance: Avoidance::None,
            priority: 0,
            acceleration: None,
            turn_rate: None,
            turn_radius: 0.0,
            arrive_radius: crate::AgentDef::USUAL_ARRIVE_RADIUS,
            moved_by_host: false,
            host_crosses_links: false,
            host_opens_doors: false,
            sight_range: f32::MAX.into(),
            field_of_view: TAU,
            eye_height: None,
            hearing_range: f32::MAX.into(),
            team: None,
            watches: 0,
            think_interval: 0.0,
            sense_interval: 0.0,
        }
    }
}

impl Profile {
    #[inline]
    pub fn is_in_crowd(&self) -> bool {
        matches!(self.avoidance, Avoidance::Crowd) && !self.size.flies
    }

    #[inline]
    pub fn is_vehicle(&self) -> bool {
        self.turn_radius > 0.0
    }

    /// Gives it the default eye height for a map, if it has none.
    pub fn on(mut self, map: &impl Map) -> Self {
        self.eye_height.get_or_insert(if self.size.flies {
            0.0
        } else {
            EYE_LEVEL * f64::from(self.size.on(map).height)
        });
        self
    }

    /// For one that is [`on`](Self::on) a map.
    pub fn eye_height(&self) -> f64 {
        self.eye_height.unwrap_or(0.0)
    }

    pub fn check(&self) -> Result<(), AgentError> {
        check_amount("sight range", self.sight_range)?;
        check_amount("field of view", self.field_of_view)?;
        // The margin lets a full turn through after rounding.
        if self.field_of_view > TAU * 1.001 {
            return Err(AgentError::WiderThanATurn(self.field_of_view));
        }
        check_amount("eye height", self.eye_height())?;
        check_amount("hearing range", self.hearing_range)?;
        check_amount("arrive radius", self.arrive_radius)?;
        check_amount("acceleration", self.acceleration.unwrap_or(0.0))?;
        check_amount("turn rate", self.turn_rate.unwrap_or(0.0))?;
        check_amount("turn radius", self.turn_radius)?;
        check_amount("think interval", self.think_interval)?;
        check_amount("sense interval", self.sense_interval)?;
        if let Some(team) = self.team.filter(|&team| team >= TEAMS) {
            return Err(AgentError::NoSuchTeam(team));
        }
        match self.avoidance {
            _ if self.moved_by_host && self.size.flies => return Err(AgentError::NotInCrowd),
            Avoidance::Crowd => {}
            _ if self.moved_by_host => return Err(AgentError::NotInCrowd),
            _ if self.is_vehicle() => return Err(AgentError::VehicleNotInCrowd),
            Avoidance::Sidestep(sidestep) => sidestep.check()?,
            Avoidance::None => {}
        }
        let Size { radius, height, .. } = self.size;
        let valid = radius.is_none_or(|radius| radius.is_finite() && radius >= 0.0)
            && height.is_none_or(|height| height.is_finite() && height > 0.0);
        if valid { Ok(()) } else { Err(BodyError::Invalid.into()) }
    }
}
