//! Snapshots and the state hash. `docs/snapshots.md` gives the layout.
//!
//! The *lasting* part holds positions, orders and minds, in a layout that every later release reads. The *exact* part
//! holds routes and the crowd's working state, and only the release that wrote it reads it.

use std::collections::BTreeMap;

use wayfolk_core::stored::{Stored, write_list};
use wayfolk_core::way::{self, LoadError, MapKind, Writer, section};
use wayfolk_core::{AgentId, BodyError, Map, StableHasher, stored};

use super::state::World;
use crate::agent::Lasting;

/// The version that this release writes.
const VERSION: u32 = 5;
/// Names the layout and the meaning of the exact part. Raise the last number when either changes between releases.
pub(super) const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), "/6");

/// Why a snapshot was refused. Nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The bytes are something else.
    #[error("this is not a snapshot, or it was changed by being saved as text")]
    NotASnapshot,
    /// It has this format version, from a later release.
    #[error("the snapshot has format version {0}, and this release reads up to version {VERSION}")]
    TooNew(u32),
    /// It is corrupt or cut short.
    #[error(transparent)]
    Damaged(#[from] LoadError),
    /// The world's map has another base. [`World::restore_patched`] takes that, unless it is another kind of map.
    #[error("the snapshot was taken on another map")]
    OtherMap,
    /// The world lacks the snapshot's airspace, or its platforms are not the snapshot's.
    #[error("the snapshot has other platforms than the world, or an airspace that it lacks; add the same ones first")]
    OtherPlatforms,
    /// This agent's tree is not among those given.
    #[error(
        "agent {0} runs a tree that is not among the `trees` given, or whose nodes have changed; a patched restore starts a changed tree afresh"
    )]
    MissingTree(AgentId),
    /// Several trees fit this agent. [`BoundTree::named`](wayfolk_behavior::BoundTree::named) tells them apart.
    #[error("agent {0} runs one of several trees that look alike; give each a name before saving, or pass only one")]
    AmbiguousTree(AgentId),
    /// The map does not serve an agent's size.
    #[error("the map does not serve an agent of the snapshot: {0}")]
    Body(#[from] BodyError),
}

/// All that steps change in a [`World`], and how its map differs from what was loaded.
///
/// ```
/// # use wayfolk_agents::{AgentDef, OpenGround, Snapshot, World};
/// let mut world = World::new(OpenGround);
/// let guard = world.spawn(AgentDef::at([0.0, 0.0]))?;
/// let file = world.snapshot().to_bytes();
/// world.despawn(guard)?;
/// world.restore(&Snapshot::from_bytes(&file)?, &[])?;
/// assert!(world.agent(guard).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub(super) version: u32,
    pub(super) time: f64,
    pub(super) base_hash: u64,
    pub(super) map_changes: Vec<u8>,
    pub(super) lasting: Vec<u8>,
    pub(super) release: Vec<u8>,
    pub(super) exact: Vec<u8>,
    attachment: Vec<u8>,
}

stored!(struct Snapshot { version, time, base_hash, map_changes, lasting, release, exact, attachment });

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Snapshot").field("time", &self.time).finish_non_exhaustive()
    }
}

impl Snapshot {
    /// The snapshot as a file. The bytes are the same on every platform.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = Writer::default();
        file.section(section::SNAPSHOT, |out| self.write(out));
        way::seal(file)
    }

    /// Reads a file of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SnapshotError> {
        let mut file = way::open(bytes, MapKind::Snapshot)
            .map_err(|error| if error == LoadError::NotWay { SnapshotError::NotASnapshot } else { error.into() })?;
        let mut version = 0;
        let snapshot = file.section(section::SNAPSHOT, |input| {
            let snapshot = Self::read(input);
            version = snapshot.version;
            input.require((1..=VERSION).contains(&version), "its version is unknown");
            snapshot
        });
        if version > VERSION { Err(SnapshotError::TooNew(version)) } else { Ok(snapshot?) }
    }

    /// The seconds that the world had run.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Adds bytes of the host's own, in place of any others. They are saved and checked with the rest.
    pub fn attach(&mut self, bytes: impl Into<Vec<u8>>) {
        self.attachment = bytes.into();
    }

    /// The host's own bytes.
    pub fn attachment(&self) -> &[u8] {
        &self.attachment
    }
}

impl<M: Map> World<M> {
    /// A hash of all that a snapshot holds, but the base map. Two runs that differ in it have gone apart.
    ///
    /// It is the same on every platform, but may change between releases.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        hasher.number(self.scene.time);
        for part in [self.map().save_changes(), self.write_lasting(), self.write_exact()] {
            hasher.bytes(&part);
        }
        hasher.finish()
    }

    /// Saves the world, to be [restored](Self::restore) here or in another process.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            version: VERSION,
            time: self.scene.time,
            base_hash: self.map().base_hash(),
            map_changes: self.map().save_changes(),
            lasting: self.write_lasting(),
            release: RELEASE.into(),
            exact: self.write_exact(),
            attachment: Vec::new(),
        }
    }

    fn write_lasting(&self) -> Vec<u8> {
        let out = &mut Writer::default();
        (self.random.clone(), (self.max_agents, (self.planning_budget, self.scene.edits))).write(out);
        write_list(self.scene.bodies.vacant_ids(), out);
        write_list(&self.last_events, out);
        self.scene.noises.write(out);
        self.scene.occlusion.obstacles.write(out);
        out.unsigned(self.len() as u32);
        // By the trees' addresses, since working one out takes long.
        let mut fingerprints = BTreeMap::new();
        for agent in self.agents() {
            Lasting::write_from(agent, out);
            let runner = self.runner(agent.id);
            let tree = runner.map(|runner| runner.tree());
            tree.map(|tree| *fingerprints.entry(tree.address()).or_insert_with(|| tree.fingerprints())).write(out);
            if let Some(runner) = runner {
                runner.store(out);
                runner.tree().name().map(String::from).write(out);
            }
        }
        self.scene.open_doors.write(out);
        self.scene.tactics().write(out);
        self.grounds().layers().map(|layer| layer.map(|layer| layer.save())).write(out);
        std::mem::take(&mut out.bytes)
    }

    fn write_exact(&self) -> Vec<u8> {
        let out = &mut Writer::default();
        (self.steps, (self.debts, self.scene.for_leaves().first_slot)).write(out);
        write_list(&self.link_directions, out);
        write_list(&self.squads, out);
        self.agents().for_each(|agent| agent.write_exact(self.grounds(), out));
        self.scene.bodies.write(out);
        std::mem::take(&mut out.bytes)
    }
}
