//! What every agent may read during a step, and none may change.
//!
//! Positions are those at the start of the step, so no result depends on which agent goes first.

use wayfolk_core::{AgentId, DVec3};

use crate::Target;

/// The map, and where everyone stood when the step began. A leaf gets it from `call.shared()`.
#[derive(Clone, Debug)]
pub struct Scene<M> {
    pub(crate) map: M,
    pub(crate) time: f64,
    /// By slot.
    pub(crate) positions: Vec<Option<(AgentId, DVec3)>>,
}

impl<M> Scene<M> {
    /// The world's map.
    pub fn map(&self) -> &M {
        &self.map
    }

    /// The seconds that the world had run before this step.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Where `target` is, or `None` if it is an agent that is gone.
    pub fn position_of(&self, target: impl Into<Target>) -> Option<DVec3> {
        match target.into() {
            Target::Point(point) => Some(point),
            Target::Agent(id) => {
                let (holder, position) = (*self.positions.get(id.index() as usize)?)?;
                (holder == id).then_some(position)
            }
        }
    }
}
