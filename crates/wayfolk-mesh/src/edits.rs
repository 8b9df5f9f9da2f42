//! Run-time edits, which are what a game puts on a navmesh: volumes, off-mesh links, and the costs and flags of areas.

#[cfg(feature = "build")]
use wayfolk_core::sort::CompactSort;
use wayfolk_core::{DoorRule, Filter, Link, LinkId, VolumeId};

use crate::shape::Shape;

/// What a volume does to the ground in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Bodies keep their radius from it.
    Obstacle,
    /// While it is not open, bodies keep their radius from it.
    Door {
        /// Whether it is open.
        is_open: bool,
    },
    /// The ground in it is of this area. Where several overlap, the one added last counts.
    Area(u8),
    /// The ground in it keeps its own area, and this area's cost is added to that one's. Where several overlap, all
    /// count. A filter that forbids this area keeps out.
    CostLayer(u8),
}

/// An obstacle, a door, a painted area or a cost layer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Volume {
    /// Its id.
    pub id: VolumeId,
    /// What it does.
    pub role: Role,
    /// The space that it takes.
    pub shape: Shape,
    /// For a door, who passes while it is closed.
    pub opens_for: OpensFor,
}

/// Who passes a closed door. To them it is walkable ground, and a world opens it as they come.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpensFor {
    /// It is a wall until the game opens it.
    #[default]
    Nobody,
    /// Everyone.
    All,
    /// Those whose [`Filter`] has one of these names as a [`key`](Filter::key).
    Names(Vec<String>),
}

impl OpensFor {
    /// Those who have one of these keys.
    pub fn names(names: impl IntoIterator<Item: Into<String>>) -> Self {
        Self::Names(names.into_iter().map(Into::into).collect())
    }

    /// The one form of it that a mesh keeps, so that equal doors give equal bytes.
    #[cfg(feature = "build")]
    pub(crate) fn normalized(self) -> Self {
        let Self::Names(mut names) = self else { return self };
        names.compact_sort_unstable();
        names.dedup();
        if names.is_empty() { Self::Nobody } else { Self::Names(names) }
    }

    pub(crate) fn lets_through(&self, rule: DoorRule, filter: &Filter) -> bool {
        match self {
            _ if !cfg!(feature = "agents") => rule == DoorRule::All,
            Self::Nobody => rule == DoorRule::All,
            _ if rule == DoorRule::None => false,
            Self::All => true,
            Self::Names(names) => rule != DoorRule::Keyed || names.iter().any(|name| filter.keys().contains(name)),
        }
    }
}

/// What an area is to every character, unless its [`Filter`] says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Area {
    /// What a unit of walking costs. Default 1.
    pub cost: f32,
    /// Bits of the game's own, by which filters forbid areas. Default 0.
    pub flags: u32,
}

impl Area {
    /// An area with this cost and these flags.
    pub const fn new(cost: f32, flags: u32) -> Self {
        Self { cost, flags }
    }
}

impl Default for Area {
    fn default() -> Self {
        Self::new(1.0, 0)
    }
}

/// Each list is sorted by id.
#[derive(Clone, Debug, Default)]
pub(crate) struct RuntimeEdits {
    pub volumes: Vec<Volume>,
    pub links: Vec<(LinkId, Link)>,
    /// Only the areas that differ from the default.
    pub areas: Vec<(u8, Area)>,
    pub closed_doors: u32,
    /// Whom doors open for, and the links' capacities, packed.
    #[cfg(not(feature = "agents"))]
    pub access: Vec<u8>,
}

impl RuntimeEdits {
    pub fn volume_position(&self, id: VolumeId) -> Option<usize> {
        self.volumes.binary_search_by_key(&id, |volume| volume.id).ok()
    }

    pub fn link_position(&self, id: LinkId) -> Option<usize> {
        self.links.binary_search_by_key(&id, |link| link.0).ok()
    }

    pub fn volume(&self, id: VolumeId) -> Option<&Volume> {
        self.volume_position(id).map(|position| &self.volumes[position])
    }

    pub fn link(&self, id: LinkId) -> Option<Link> {
        self.link_position(id).map(|position| self.links[position].1)
    }

    /// The numbers after those of the last volume and the last link.
    pub fn least_next_ids(&self) -> [u32; 2] {
        let lasts =
            [self.volumes.last().map(|volume| volume.id.number()), self.links.last().map(|link| link.0.number())];
        lasts.map(|last| last.map_or(0, |number| number + 1))
    }
}

impl Role {
    pub(crate) const CLOSED_DOOR: Self = Self::Door { is_open: false };
}
