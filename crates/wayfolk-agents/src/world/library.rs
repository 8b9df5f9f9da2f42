//! Finds the tree that each agent of a snapshot runs. A snapshot holds only two hashes of it.

use std::collections::BTreeMap;

use wayfolk_behavior::BoundTree;
use wayfolk_core::{AgentId, Map};

use super::snapshot::SnapshotError;
use crate::agent::Agent;
use crate::scene::Scene;

pub(super) type Tree<M> = BoundTree<Agent, Scene<M>>;

/// Those of trees, by their addresses, since working one out takes long.
#[derive(Default)]
struct Fingerprints(BTreeMap<usize, [u64; 2]>);

impl Fingerprints {
    fn of<M: Map>(&mut self, tree: &Tree<M>) -> [u64; 2] {
        *self.0.entry(tree.address()).or_insert_with(|| tree.fingerprints())
    }
}

/// By either fingerprint, the tree that has it, or none if several do.
type ByFingerprint<'a, M> = BTreeMap<u64, Option<&'a Tree<M>>>;

pub(super) struct Library<'a, M: Map> {
    fingerprints: Fingerprints,
    given: ByFingerprint<'a, M>,
    running: ByFingerprint<'a, M>,
}

impl<'a, M: Map> Library<'a, M> {
    pub fn new(given: &'a [Tree<M>], running: impl Iterator<Item = &'a Tree<M>>) -> Self {
        let (mut fingerprints, mut tables) = (Fingerprints::default(), [ByFingerprint::new(), ByFingerprint::new()]);
        for (table, tree) in given.iter().map(|tree| (0, tree)).chain(running.map(|tree| (1, tree))) {
            for key in fingerprints.of(tree) {
                tables[table].entry(key).or_insert(Some(tree)).take_if(|other| other.address() != tree.address());
            }
        }
        let [given, running] = tables;
        Self { fingerprints, given, running }
    }

    /// A tree that is the same, or else one of the same shape. Of several, only the agent's `present` one will do.
    pub fn find(
        &mut self,
        agent: AgentId,
        [shape, whole]: [u64; 2],
        present: Option<&'a Tree<M>>,
    ) -> Result<&'a Tree<M>, SnapshotError> {
        let mut own = |key| present.filter(|&tree| self.fingerprints.of(tree).contains(&key));
        let (same, alike) = (own(whole), own(shape));
        let lookup = |key| self.given.get(&key).or(self.running.get(&key)).copied();
        let found = same.map(Some).or(lookup(whole)).or(lookup(shape).map(|only| only.or(alike)));
        found.ok_or(SnapshotError::MissingTree(agent))?.ok_or(SnapshotError::AmbiguousTree(agent))
    }
}
