//! How a path query ended.

/// How a path query ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The path reaches the goal.
    Complete,
    /// The path ends at the reachable point nearest the goal.
    Partial(Shortfall),
    /// The start is not on the map. There are no points.
    StartOffMap,
    /// The planner found no path, and offers no nearest point. There are no points.
    NoPath,
}

/// Why a path stops short of its goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shortfall {
    /// No floor joins the start to the goal.
    Disconnected,
    /// Floor joins them, but it is too narrow or too low for this body.
    TooNarrow,
    /// A path joins them, but through a closed door or an area that the filter forbids.
    Filtered,
    /// The goal, or the path to it, may lie in tiles that are not loaded.
    NotLoaded,
    /// The goal is not on the map.
    GoalOffMap,
}

impl Outcome {
    /// Whether nothing barred the way: the path reaches its goal, or the nearest place to a goal that is off the map.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::Complete | Self::Partial(Shortfall::GoalOffMap))
    }

    /// The name used in JSON: `complete`, `partial`, `start_off_map` or `no_path`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial(_) => "partial",
            Self::StartOffMap => "start_off_map",
            Self::NoPath => "no_path",
        }
    }
}

impl Shortfall {
    /// The name used in JSON: `disconnected`, `too_narrow`, `filtered`, `not_loaded` or `goal_off_map`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Disconnected => "disconnected",
            Self::TooNarrow => "too_narrow",
            Self::Filtered => "filtered",
            Self::NotLoaded => "not_loaded",
            Self::GoalOffMap => "goal_off_map",
        }
    }
}
