//! Order execution: carries out an order for a span of time.
//!
//! Time left after an arrival or a pause is spent on what comes next, so the frame rate does not change where an agent
//! ends up. An update is bounded: it drops the rest of its time after 10,000 legs, or when a whole round of legs goes
//! nowhere.

mod executor;
mod flee;
mod follow;
mod go_to;
mod progress;
mod rounds;
mod shortfall;

pub(crate) use self::executor::Executor;
pub(crate) use self::progress::{Progress, RouteEnd};
