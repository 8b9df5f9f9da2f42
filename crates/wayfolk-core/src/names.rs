//! What a game calls the things that the library knows by number.

use std::collections::{BTreeMap, BTreeSet};

use crate::{AgentId, LinkId, PlatformId, VolumeId};

/// Names for sentences, captions and recordings. What has none goes by its number, as in `door 3`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Names {
    /// Of agents.
    pub agents: BTreeMap<AgentId, String>,
    /// Of obstacles, doors and cost layers.
    pub volumes: BTreeMap<VolumeId, String>,
    /// Of off-mesh links.
    pub links: BTreeMap<LinkId, String>,
    /// Of moving platforms.
    pub platforms: BTreeMap<PlatformId, String>,
    /// Of areas.
    pub areas: BTreeMap<u8, String>,
    /// Of brushes. A mark goes by the first of these that is among its values.
    pub brushes: BTreeSet<String>,
    /// The colour of whatever has a name, as `0xRRGGBB`.
    pub colors: BTreeMap<String, u32>,
}

impl Names {
    /// As in `the platform "ferry"`, or `platform 0`.
    pub fn platform(&self, id: PlatformId) -> String {
        called("platform", self.platforms.get(&id), id.number().into())
    }

    /// An agent's name, or else `agent` and the index of its id.
    pub fn agent(&self, id: AgentId) -> String {
        self.agents.get(&id).cloned().unwrap_or_else(|| format!("agent {}", id.index()))
    }

    /// As in `the door "gate"`, or else `door 3`.
    pub fn volume(&self, noun: &str, id: VolumeId) -> String {
        called(noun, self.volumes.get(&id), id.number().into())
    }

    /// As in `the link "ledge"`, or else `link 3`.
    pub fn link(&self, id: LinkId) -> String {
        called("link", self.links.get(&id), id.number().into())
    }

    /// As in `the area "water"`, or else `area 3`.
    pub fn area(&self, area: u8) -> String {
        called("area", self.areas.get(&area), area.into())
    }
}

fn called(noun: &str, name: Option<&String>, number: u64) -> String {
    name.map_or_else(|| format!("{noun} {number}"), |name| format!("the {noun} \"{name}\""))
}
