//! Handles that cannot be taken for a later holder of the same slot.

use std::fmt;

/// Names an agent in a world. Once the agent is gone the id stays dead, even if its slot is used again.
///
/// A restore takes ids back with all else: those given out since the snapshot will be given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    index: u32,
    generation: u32,
}

impl AgentId {
    /// The id with these parts. For worlds and saved games: others get ids from a world.
    pub const fn from_parts(index: u32, generation: u32) -> Self {
        Self { index, generation }
    }

    /// The slot. Slots are small and reused, so a host can index its own arrays with them.
    pub const fn index(self) -> u32 {
        self.index
    }

    /// How many agents held the slot before this one.
    pub const fn generation(self) -> u32 {
        self.generation
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}v{}", self.index, self.generation)
    }
}

/// Names an obstacle, a door or a painted area of a navmesh. No later volume of that mesh gets the same number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VolumeId(u32);

impl VolumeId {
    /// The id with this number. For saved games: others get ids from a mesh.
    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u32 {
        self.0
    }
}

/// Names a moving platform of a world. They are numbered from 0, and a removed one's number is given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlatformId(u32);

impl PlatformId {
    /// The id with this number.
    pub const fn from_number(number: u32) -> Self {
        Self(number)
    }

    /// Its number.
    pub const fn number(self) -> u32 {
        self.0
    }
}
