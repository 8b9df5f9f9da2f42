//! Spatial queries, as a host asks them: at once, or in their turn within the planning budget.

use wayfolk_core::sort::CompactSort;
use wayfolk_core::{AgentId, Map, Value};

use super::state::World;
use crate::error::AgentError;
use crate::search::{Candidate, Query};
use crate::tactics::Question;

/// An answered query is forgotten after so many seconds, unless its agent is still on its way to the place.
const REMEMBERED: f64 = 2.0;

impl<M: Map> World<M> {
    /// The best place for an agent, if any will do. [`scene`](Self::scene) has the other forms of this.
    pub fn find_place(&self, id: AgentId, query: &Query) -> Result<Option<Candidate>, AgentError> {
        self.scene.find_place(self.agent(id)?, query)
    }

    /// The same in a later step, when the planning budget has room, so that many can ask at once. The blackboard's
    /// `entry` is removed now, and is then set to the place, or to false. With `"goal"`, the agent walks there. It takes
    /// the place of any query that the agent is still waiting on.
    pub fn ask(&mut self, id: AgentId, query: Query, entry: &str) -> Result<(), AgentError> {
        self.scene.check_query(&query)?;
        let time = self.time();
        let agent = self.agent_mut(id)?;
        agent.blackboard.remove(entry);
        let question = Question { query, time, entry: Some(entry.to_owned()), from: agent.point(), best: None };
        self.scene.tactics_mut().questions.0.insert(id, question);
        Ok(())
    }

    /// Those who have waited longest go first, and at least one is answered.
    pub(super) fn answer_questions(&mut self) {
        let (time, budget) = (self.time(), self.budget() * 3 / 4);
        let mut questions = std::mem::take(&mut self.scene.tactics_mut().questions);
        questions.0.retain(|&id, question| {
            self.agent(id).is_ok_and(|agent| {
                question.entry.is_some()
                    || time < question.time + REMEMBERED
                    || question.best.is_some_and(|best| agent.is_bound_for(best))
            })
        });
        let waiting = questions.0.iter().filter(|(_, question)| question.entry.is_some());
        let mut waiting: Vec<_> = waiting.map(|(&id, question)| (question.time.to_bits(), id)).collect();
        self.scene.tactics_mut().questions = questions;
        waiting.compact_sort_unstable();
        for (_, id) in waiting {
            let Some(mut question) = self.scene.tactics_mut().questions.0.remove(&id) else { continue };
            question.best = self.find_place(id, &question.query).ok().flatten().map(|best| best.point);
            if let (Ok(agent), Some(entry)) = (self.agent_mut(id), question.entry.take()) {
                agent.blackboard.set(&entry, question.best.map_or(Value::Bool(false), Value::Vector));
                (question.time, question.from) = (time, agent.point());
                agent.heed_goal();
            }
            self.scene.tactics_mut().questions.0.insert(id, question);
            if self.scene.for_leaves_mut().planning.work >= budget {
                break;
            }
        }
    }
}
