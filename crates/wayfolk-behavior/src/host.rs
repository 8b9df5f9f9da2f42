//! All that the runtime asks of the game. Functions are named by their index in `Tree::calls`, so a host can keep
//! them in another language.

use crate::Status;

/// How a node ended, as its `exit` callback is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exit {
    /// It succeeded.
    Succeeded,
    /// It failed.
    Failed,
    /// It was running, and a guard or its parent stopped it.
    Aborted,
}

/// The game, as a tree sees it.
pub trait Host {
    /// What a function can throw.
    type Error;

    /// Runs an action. `memory` is the action's own: 0 when it starts, and kept while it runs.
    fn action(&mut self, call: u32, starting: bool, memory: &mut u64) -> Result<Status, Self::Error>;

    /// Stops an action whose last answer was running, and which will not be asked again.
    fn halt(&mut self, call: u32, memory: u64) -> Result<(), Self::Error>;

    /// Asks a condition or a guard.
    fn condition(&mut self, call: u32) -> Result<bool, Self::Error>;

    /// Runs an `entry` or `step` callback, or with `exit` an `exit` callback.
    fn callback(&mut self, call: u32, exit: Option<Exit>) -> Result<(), Self::Error>;

    /// The seconds since the last tick. Each wait asks when it is ticked.
    fn elapsed(&mut self) -> Result<f64, Self::Error>;

    /// A number at least 0 and less than 1.
    fn random(&mut self) -> Result<f64, Self::Error>;
}
