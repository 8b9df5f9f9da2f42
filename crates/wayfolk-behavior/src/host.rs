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

/// Finishes one run of an action that [deferred](crate::Call::defer) its result.
///
/// It is plain data: send it with the job, and hand it to [`Runner::complete`](crate::Runner::complete).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "the action runs until this is completed, or it is halted"]
pub struct Completion {
    pub(crate) node: u32,
    /// Tells this run of the node from earlier ones.
    pub(crate) serial: u32,
}

impl Completion {
    /// The handle as a number, for a saved game or a script.
    pub fn to_bits(self) -> u64 {
        u64::from(self.node) << 32 | u64::from(self.serial)
    }

    /// The handle that gave `bits`.
    pub fn from_bits(bits: u64) -> Self {
        Self { node: (bits >> 32) as u32, serial: bits as u32 }
    }
}

/// One tick of an action.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    /// Whether it is the first of a run.
    pub starting: bool,
    /// The action's own: 0 when it starts, and kept while it runs.
    pub memory: u64,
    /// What finishes the action, if it is deferred.
    pub completion: Completion,
    /// Set by an action that is not to be called again in this run.
    pub deferred: bool,
}

/// The game, as a tree sees it.
pub trait Host {
    /// What a function can throw.
    type Error;

    /// Runs an action.
    fn action(&mut self, call: u32, turn: &mut Turn) -> Result<Status, Self::Error>;

    /// Stops an action whose last answer was running, and which will not be asked again.
    fn halt(&mut self, call: u32, memory: u64) -> Result<(), Self::Error>;

    /// Asks a condition or a guard.
    fn condition(&mut self, call: u32) -> Result<bool, Self::Error>;

    /// Runs an `entry` or `step` callback, or with `exit` an `exit` callback.
    fn callback(&mut self, call: u32, exit: Option<Exit>) -> Result<(), Self::Error>;

    /// Asks how good a choice is.
    fn score(&mut self, call: u32) -> Result<f64, Self::Error>;

    /// Hears that a node's status has changed. `None` is ready.
    fn changed(&mut self, node: u32, from: Option<Status>, to: Option<Status>) -> Result<(), Self::Error>;

    /// The milliseconds since the last tick. Each timer asks when it is ticked, with a number of its own and whether it
    /// is starting, so a host that has only a clock can answer.
    fn elapsed(&mut self, timer: u32, starting: bool) -> Result<f64, Self::Error>;

    /// A number at least 0 and less than 1.
    fn random(&mut self) -> Result<f64, Self::Error>;
}
