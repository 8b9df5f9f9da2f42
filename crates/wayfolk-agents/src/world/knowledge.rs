//! Knowledge on its way between an agent and the map.

use wayfolk_core::markup::MarkId;
use wayfolk_core::{AgentId, Map};

use super::{World, find};
use crate::AgentError;

impl<M: Map> World<M> {
    /// Copies the values that are marked under an agent's feet to its blackboard, and tells whether there were any.
    pub fn learn(&mut self, id: AgentId) -> Result<bool, AgentError> {
        Ok(find(&mut self.slots, id)?.learn(&self.scene.map))
    }

    /// Puts these entries of an agent's blackboard on the map where it stands, as `Marks::write` does.
    pub fn write(&mut self, id: AgentId, names: &[&str]) -> Result<MarkId, AgentError> {
        let agent = self.agent(id)?;
        let (place, values, revisions) = (agent.spot(), agent.known(names), self.revisions());
        let mark =
            self.scene.map.marks_mut().ok_or(wayfolk_core::markup::MarkError::Unsupported)?.write(place, &values)?;
        self.follow_map_since(revisions);
        Ok(mark)
    }

    /// What trees have written in a step goes on the map at its end, so that all agents read one map.
    pub(super) fn write_notes(&mut self) {
        let revisions = self.revisions();
        for (place, values) in self.scene.take_notes() {
            // On a map with no markup there is nowhere to keep it.
            _ = self.scene.map.marks_mut().map(|marks| marks.write(place, &values));
        }
        self.follow_map_since(revisions);
    }

    fn revisions(&self) -> [u64; 2] {
        [self.map().revision(), self.map().features().marks.map_or(0, |marks| marks.revision())]
    }

    fn follow_map_since(&mut self, [ground, markup]: [u64; 2]) {
        if self.map().revision() != ground {
            self.edit_map(|_| ());
        } else if self.map().features().marks.map_or(0, |marks| marks.revision()) != markup {
            self.slots.iter_mut().flatten().for_each(|agent| agent.heed_markup(&self.scene.map));
        }
    }
}
