//! What an agent faces, when that is not the way that it walks.

use wayfolk_core::{DVec3, Target, stored};

use crate::error::{AgentError, check_point};

/// What an agent faces. An [`AgentId`](wayfolk_core::AgentId) or a point converts to one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Face {
    /// An agent or a point.
    Target(Target),
    /// A heading in radians. As an order's option, it is the heading to end at.
    Heading(f64),
}

stored!(enum Face { 0 => Target { 0: target }, 1 => Heading { 0: heading } } else Self::Heading(0.0));

impl<T: Into<Target>> From<T> for Face {
    fn from(target: T) -> Self {
        Self::Target(target.into())
    }
}

impl Face {
    pub(crate) fn check(&self) -> Result<(), AgentError> {
        match *self {
            Self::Target(Target::Point(point)) => check_point("point to face", point).map(drop),
            Self::Target(_) => Ok(()),
            Self::Heading(heading) => check_point("heading to face", DVec3::splat(heading)).map(drop),
        }
    }
}
