//! One agent: plain data, with a standing order and a log of what became of its orders.

mod duties;
mod flying;
mod in_crowd;
mod knowledge;
mod lone;
mod memory;
mod motion;
mod orders;
mod saved;
mod state;
mod update;

pub(crate) use self::duties::Duties;
pub(crate) use self::in_crowd::Steering;
pub use self::memory::Perception;
pub use self::motion::{AgentStatus, Motion, Turn};
pub(crate) use self::saved::Lasting;
pub use self::state::Agent;
pub(crate) use self::state::GOAL;
pub(crate) use self::update::Surroundings;
