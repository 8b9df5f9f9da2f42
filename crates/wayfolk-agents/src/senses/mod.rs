//! What an agent sees and hears. It watches the teams of its definition, and the blackboard's `target`: an agent, a
//! point, or a list of them.

mod hearing;
mod occlusion;
mod sight;
mod targets;

pub(crate) use self::hearing::{Noise, Noises};
pub(crate) use self::occlusion::Occlusion;
pub(crate) use self::occlusion::View;
pub(crate) use self::targets::{Appearance, Targets};
