//! An agent's place in the queue for a search.

use wayfolk_core::stored;

/// What an agent waits to search for, the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Need {
    /// A way off forbidden ground, or back to its post.
    Excursion,
    /// A place to make way in.
    Refuge,
    /// Curves that a vehicle can drive.
    Manoeuvre,
    /// A route for a new order.
    FirstRoute,
    /// A route in place of one that has ended, or no longer serves.
    Route,
    /// A way round bodies that do not give way.
    Detour,
    /// A way round a jam.
    Bypass,
    /// A better route than one that still serves.
    Shortcut,
}

stored!(enum Need {
    0 => Excursion {}, 1 => Refuge {}, 2 => Manoeuvre {}, 3 => FirstRoute {}, 4 => Route {}, 5 => Detour {},
    6 => Bypass {}, 7 => Shortcut {}
} else Self::Route);

impl Need {
    pub fn is_optional(self) -> bool {
        self >= Self::Bypass
    }

    /// Whether its order's own rules make the search.
    pub fn is_for_order(self) -> bool {
        matches!(self, Self::FirstRoute | Self::Route | Self::Shortcut)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Request {
    pub need: Need,
    /// The world has it in its queue, with this need.
    pub is_queued: bool,
    /// The number of the step in which it first asked, or 0 until it is queued.
    pub since: u32,
    /// The same for those that may share a search, and 0 for none.
    pub company: u32,
}

stored!(struct Request { need, is_queued, since, company });
