//! What an agent watches, follows or flees from.

use glam::DVec3;

use crate::{AgentId, Point, Value};

/// An agent or a point. An [`AgentId`] and any [`Point`] convert into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// An agent of the same world, wherever it goes.
    Agent(AgentId),
    /// A point, which the host may move.
    Point(DVec3),
}

impl From<AgentId> for Target {
    fn from(agent: AgentId) -> Self {
        Self::Agent(agent)
    }
}

impl<P: Point> From<P> for Target {
    fn from(point: P) -> Self {
        Self::Point(point.coordinates())
    }
}

impl From<Target> for Value {
    fn from(target: Target) -> Self {
        match target {
            Target::Agent(agent) => agent.into(),
            Target::Point(point) => point.into(),
        }
    }
}

impl Value {
    /// The agent or the finite point, if this is one.
    pub fn as_target(&self) -> Option<Target> {
        match *self {
            Self::Entity(agent) => Some(Target::Agent(agent)),
            _ => self.as_vector().filter(|point| point.as_vec3().is_finite()).map(Target::Point),
        }
    }
}
