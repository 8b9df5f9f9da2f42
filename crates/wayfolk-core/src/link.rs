//! Off-mesh links: connections between two places that are not walked, such as jumps and ladders.

use glam::DVec3;

use crate::Point;
use crate::math::{max, xz};

/// Names an off-mesh link of a map. No later link of that map gets the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(u32);

impl LinkId {
    /// The id with this number, which is less than `u32::MAX`. For maps and saved games: others get ids from a map.
    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u32 {
        self.0
    }
}

/// How an off-mesh link is crossed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkKind {
    /// In an arc.
    Jump,
    /// Out over an edge, and down.
    Drop,
    /// Straight up or down, and across at the top.
    Ladder,
    /// At once.
    Teleporter,
    /// Straight across, as from a quay to a ship. A world makes these where a moving platform meets other ground.
    Gangway,
}

impl LinkKind {
    /// Every kind that a map can hold, in the order of their numbers in a file.
    pub const ALL: &[Self] = &[Self::Jump, Self::Drop, Self::Ladder, Self::Teleporter];

    /// How far a jump is above its start, after a share of the way from there to `offset`.
    #[doc(hidden)]
    pub fn jump_height(offset: DVec3, share: f64) -> f64 {
        offset.y * share + max(xz(offset).length(), 2.0 * offset.y.abs()) * share * (1.0 - share)
    }

    /// The name used in JSON and scenarios: `jump`, `drop`, `ladder`, `teleporter` or `gangway`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Jump => "jump",
            Self::Drop => "drop",
            Self::Ladder => "ladder",
            Self::Teleporter => "teleporter",
            Self::Gangway => "gangway",
        }
    }
}

/// An off-mesh link (Detour's off-mesh connection) between any two places of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// How it is crossed.
    pub kind: LinkKind,
    /// Where it begins.
    pub from: DVec3,
    /// Where it ends.
    pub to: DVec3,
    /// It also leads back. Default false.
    pub both_ways: bool,
    /// What it costs, in units of walking. By default the distance between its ends, and for a teleporter 0.
    pub cost: Option<f32>,
    /// The area that filters take it for. That area's cost multiplies its own. Default 0.
    pub area: u8,
    /// The widest body that may use it. By default any.
    pub max_radius: Option<f32>,
    /// A number of the game's own. Default 0.
    pub tag: u64,
    /// How many agents may be on it at once. By default 1 on a ladder, and otherwise any number.
    pub capacity: Option<u32>,
}

impl Link {
    /// A link that leads one way, from `from` to `to`.
    pub fn new(kind: LinkKind, from: impl Point, to: impl Point) -> Self {
        let from = from.coordinates();
        let to = to.coordinates();
        Self { kind, from, to, both_ways: false, cost: None, area: 0, max_radius: None, tag: 0, capacity: None }
    }

    /// The same, leading both ways.
    #[must_use]
    pub fn both_ways(self) -> Self {
        Self { both_ways: true, ..self }
    }

    /// The same, at this cost.
    #[must_use]
    pub fn cost(self, cost: f32) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// The same, counting as this area.
    #[must_use]
    pub fn area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// The same, for bodies no wider than this.
    #[must_use]
    pub fn max_radius(self, radius: f32) -> Self {
        Self { max_radius: Some(radius), ..self }
    }

    /// The same, for this many agents at once.
    #[must_use]
    pub fn capacity(self, agents: u32) -> Self {
        Self { capacity: Some(agents), ..self }
    }

    /// How many agents may be on it at once, if there is a limit.
    pub fn agents_at_once(&self) -> Option<u32> {
        self.capacity.or((self.kind == LinkKind::Ladder).then_some(1))
    }

    /// The same, with this tag.
    #[must_use]
    pub fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }
}
