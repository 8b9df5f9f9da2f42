//! The `[stand_ins]` table: what plays a game's own leaves, where the game is not there to.

use std::collections::BTreeMap;
use std::sync::Arc;

use wayfolk::behavior::{Leaves, Status, Tree, TreeError};
use wayfolk::{Agent, Value};
use wayfolk_behavior::Role;

use super::fields::{Field, Result, Table};

/// So that ticks which add up to a stand-in's time, but for rounding, end it.
const ROUNDING: f64 = 1e-9;

#[derive(Clone)]
enum Outcome {
    Always(Status),
    /// It succeeds if this entry of the blackboard is set, and is neither false nor 0.
    Read(Arc<str>),
}

#[derive(Clone)]
struct StandIn {
    /// For which an action runs first.
    seconds: f64,
    outcome: Outcome,
}

pub struct StandIns(BTreeMap<String, StandIn>);

impl StandIns {
    pub fn read(top: &Table) -> Result<Self> {
        let entries = top.optional("stand_ins", Field::entries)?.into_iter().flatten();
        Ok(Self(entries.map(|entry| Ok((entry.key.to_owned(), StandIn::read(entry)?))).collect::<Result<_>>()?))
    }

    /// Adds those that a tree calls, each as the kind of function that the tree takes it for.
    pub fn add_for<S: 'static>(&self, tree: &Tree, leaves: &mut Leaves<Agent, S>) {
        // An action also serves as a callback, so it is added last.
        let (callbacks, others): (Vec<_>, Vec<_>) = tree.calls().iter().partition(|site| site.role == Role::Callback);
        for site in callbacks.into_iter().chain(others) {
            let Some(stand_in) = self.0.get(&*site.name) else { continue };
            let (own, explained) = (stand_in.clone(), stand_in.clone());
            let leaf = match site.role {
                Role::Condition => leaves.condition(&site.name, move |agent, _| own.status(agent) != Status::Failure),
                Role::Score => leaves.score(&site.name, move |agent, _| own.score(agent)),
                Role::Action | Role::Callback => leaves.action(&site.name, move |agent, call| {
                    // The tick in which it starts covers time that has gone by.
                    let elapsed =
                        if call.is_starting() { 0.0 } else { f64::from_bits(*call.memory()) + call.seconds() };
                    *call.memory() = elapsed.to_bits();
                    if elapsed + ROUNDING < own.seconds { Status::Running } else { own.status(agent) }
                }),
            };
            leaf.reason(move |agent, _, _| explained.reason(agent));
        }
    }

    /// Adds to the error for an unknown function how to get past it.
    pub fn with_advice(error: &TreeError) -> anyhow::Error {
        let advice = "\nIf it is one of the game's own, give it a stand-in under `[stand_ins]` in the scenario";
        anyhow::anyhow!("{error}{}", if error.message().starts_with("unknown ") { advice } else { "" })
    }
}

impl StandIn {
    fn read(field: Field) -> Result<Self> {
        let always = |field: Field| -> Result<_> {
            Ok(Outcome::Always(match field.one_of(&["succeed", "fail", "run"])? {
                "succeed" => Status::Success,
                "fail" => Status::Failure,
                _ => Status::Running,
            }))
        };
        if field.entries().is_err() {
            return Ok(Self { seconds: 0.0, outcome: always(field)? });
        }
        let table = field.table(&["seconds", "then", "read"])?;
        let outcome = match (table.get("read"), table.get("then")) {
            (Some(_), Some(then)) => return Err(then.must_be("left out, since `read` gives the result")),
            (Some(name), None) => Outcome::Read(name.text()?.trim_start_matches('$').into()),
            (None, Some(then)) => always(then)?,
            (None, None) => Outcome::Always(Status::Success),
        };
        Ok(Self { seconds: table.optional("seconds", Field::amount)?.unwrap_or(0.0), outcome })
    }

    fn status(&self, agent: &Agent) -> Status {
        match &self.outcome {
            Outcome::Always(status) => *status,
            Outcome::Read(name) => {
                let value = agent.blackboard().get(name);
                (!matches!(value, Value::Null | Value::Bool(false)) && value.as_number() != Some(0.0)).into()
            }
        }
    }

    fn score(&self, agent: &Agent) -> f64 {
        let read =
            if let Outcome::Read(name) = &self.outcome { agent.blackboard().get(name).as_number() } else { None };
        read.unwrap_or(if self.status(agent) == Status::Failure { 0.0 } else { 1.0 })
    }

    fn reason(&self, agent: &Agent) -> Option<String> {
        (self.status(agent) == Status::Failure).then(|| match &self.outcome {
            Outcome::Always(_) => "its stand-in always fails".to_owned(),
            Outcome::Read(name) if *agent.blackboard().get(name) == Value::Null => {
                format!("its blackboard has no `${name}`")
            }
            Outcome::Read(name) => format!("`${name}` is false or 0"),
        })
    }
}
