//! Each agent's latest query.

use std::collections::BTreeMap;

use wayfolk_core::stored::{Stored, read_list};
use wayfolk_core::way::{Reader, Writer};
use wayfolk_core::{AgentId, DVec3, stored};

use crate::search::Query;

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub query: Query,
    /// When it was asked, or once it is answered, when that was.
    pub time: f64,
    /// While it waits for its turn: the blackboard's entry for the answer.
    pub entry: Option<String>,
    /// Where the agent stood, and the answer.
    pub from: DVec3,
    pub best: Option<DVec3>,
}

stored!(struct Question { query, time, entry, from, best });

#[derive(Default)]
pub(crate) struct Questions(pub BTreeMap<AgentId, Question>);

impl Questions {
    /// Keeps a leaf's answered query, unless the host is waiting on one of this agent's.
    pub fn note(&mut self, agent: AgentId, question: Question) {
        if self.0.get(&agent).is_none_or(|earlier| earlier.entry.is_none()) {
            self.0.insert(agent, question);
        }
    }
}

impl Stored for Questions {
    fn write(&self, out: &mut Writer) {
        out.unsigned(self.0.len() as u32);
        for (agent, question) in &self.0 {
            agent.write(out);
            question.write(out);
        }
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let mut questions = Self::default();
        for (agent, question) in read_list(input, <(AgentId, Question)>::read) {
            input.require(question.query.check().is_ok(), "a query is not valid");
            questions.0.insert(agent, question);
        }
        questions
    }
}
