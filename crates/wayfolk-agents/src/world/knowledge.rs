//! Knowledge on its way between an agent and the map.

use wayfolk_core::markup::{MarkError, MarkId};
use wayfolk_core::{AgentId, Blackboard, Map, Place};

use super::state::World;
use crate::agent::Duties;
use crate::discovery::markup_revision;
use crate::error::AgentError;

impl<M: Map> World<M> {
    /// Copies the values that are marked under an agent's feet to its blackboard, and tells whether there were any.
    pub fn learn(&mut self, id: AgentId) -> Result<bool, AgentError> {
        let (agent, map) = self.agent_on_map(id)?;
        Ok(agent.learn(map))
    }

    /// Puts these entries of an agent's blackboard on the map where it stands. They are added to the small mark that
    /// is there, or else make a new one.
    pub fn write(&mut self, id: AgentId, names: &[&str]) -> Result<MarkId, AgentError> {
        let agent = self.agent(id)?;
        let (place, values) = (agent.spot(), agent.known(names));
        let mark = self.write_at(place, &values)?;
        self.follow_writing();
        Ok(mark)
    }

    /// What trees have written in a step goes on the map at its end, so that all agents read one map.
    pub(super) fn write_notes(&mut self) {
        let notes = std::mem::take(&mut self.scene.for_leaves_mut().notes);
        if notes.is_empty() {
            return;
        }
        for (place, values) in notes {
            // On a map with no markup there is nowhere to keep it.
            _ = self.write_at(place, &values);
        }
        self.follow_writing();
    }

    fn write_at(&mut self, place: Place, values: &Blackboard) -> Result<MarkId, MarkError> {
        self.scene.map.marks_mut().ok_or(MarkError::Unsupported)?.write(place, values)
    }

    /// Tells those that look out for marks, who always count as touched, of any change to them.
    pub(super) fn follow_marks(&mut self) {
        let revision = markup_revision(self.grounds());
        if std::mem::replace(&mut self.markup_revision, revision) != revision {
            self.for_each_with(Duties::TOUCHED, |world, row| {
                _ = world.with_agent(row, |agent, map| agent.heed_markup(map))
            });
        }
    }

    /// A mark may paint an area.
    fn follow_writing(&mut self) {
        self.follow_marks();
        if self.grounds().revision() != self.revision {
            self.follow_map();
        }
    }
}
