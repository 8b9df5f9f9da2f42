//! Puts into words what has happened to each agent: its events, and the transitions of its tree.
//!
//! A transition is a difference between the ends of two steps. So a tree that fails alike in every step is noted once.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use wayfolk::behavior::{NodeOutline, Status, Tree};
use wayfolk::{AgentId, Blocker, Event, EventKind, Failure, Names, World};

use crate::KnownMap;

/// How many events, and how many transitions, are kept for each agent.
const KEPT: usize = 10;
/// A failure that comes this soon after another event is not explained.
const EXPLAINED_SECONDS: f64 = 0.2;

/// One thing that happened to an agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// In seconds from the start.
    pub time: f64,
    /// As in `saw thief`, or `GoTo $post: failed`, with the reason.
    pub text: Arc<str>,
    /// Whether it is of the agent's tree, and not an event.
    pub is_transition: bool,
}

#[derive(Clone, Default)]
pub(crate) struct AgentJournal {
    /// Events, and then transitions.
    latest: [VecDeque<Entry>; 2],
    /// The index of its tree among the journal's.
    pub tree: Option<usize>,
    pub statuses: Vec<Option<Status>>,
    /// By node, for as long as that stays failed.
    pub reasons: BTreeMap<u32, Arc<str>>,
}

/// A clone shares what has not changed.
#[derive(Clone, Default)]
pub(crate) struct Journal {
    agents: BTreeMap<AgentId, Arc<AgentJournal>>,
    pub trees: Vec<(Tree, Arc<[NodeOutline]>)>,
    /// With a limit, agents whose ids' indices are not below it are passed over.
    pub limit: Option<u32>,
}

impl Journal {
    pub fn entries(&self, agent: AgentId) -> impl Iterator<Item = &Entry> {
        self.agents.get(&agent).into_iter().flat_map(|own| own.latest.iter().flatten())
    }

    pub fn reasons(&self, agent: AgentId) -> Option<&BTreeMap<u32, Arc<str>>> {
        Some(&self.agents.get(&agent)?.reasons)
    }

    pub fn of(&self, agent: AgentId) -> Option<&Arc<AgentJournal>> {
        self.agents.get(&agent)
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.agents.remove(&agent);
    }

    /// For after each step. `tell` is given each new entry.
    pub fn note<M: KnownMap>(
        &mut self,
        world: &World<M>,
        names: &Names,
        time: f64,
        tell: &mut dyn FnMut(AgentId, &Entry),
    ) {
        let limit = self.limit.unwrap_or(u32::MAX);
        let mut add = |own: &mut AgentJournal, agent, text: String, is_transition| {
            let entry = Entry { time, text: text.into(), is_transition };
            tell(agent, &entry);
            let latest = &mut own.latest[usize::from(is_transition)];
            latest.push_back(entry);
            latest.drain(..latest.len().saturating_sub(KEPT));
        };
        for event in world.events().iter().filter(|event| event.agent.index() < limit) {
            let Some(text) = event_text(event, names) else { continue };
            let own = Arc::make_mut(self.agents.entry(event.agent).or_default());
            // An explanation takes a search, which is too dear for an agent that fails in every step.
            let is_short = matches!(event.kind, EventKind::Failed(_) | EventKind::Arrived { fallback: true });
            let is_fresh = own.latest[0].back().is_none_or(|last| time - last.time > EXPLAINED_SECONDS);
            let explained = (is_short && is_fresh).then(|| world.shortfall(event.agent, names)).flatten();
            add(own, event.agent, explained.unwrap_or(text), false);
        }
        for id in world.agents().map(|agent| agent.id()).take_while(|id| id.index() < limit) {
            let runner = world.runner(id);
            let tree = runner.map(|runner| self.index_of(runner.tree().tree()));
            let statuses = runner.iter().flat_map(|runner| runner.statuses());
            let is_same =
                |own: &Arc<AgentJournal>| own.tree == tree && statuses.clone().eq(own.statuses.iter().copied());
            if self.agents.get(&id).map_or(tree.is_none(), is_same) {
                continue;
            }
            let own = Arc::make_mut(self.agents.entry(id).or_default());
            let before = std::mem::replace(&mut own.statuses, statuses.collect());
            let has_same_tree = std::mem::replace(&mut own.tree, tree) == tree;
            own.reasons.retain(|&node, _| has_same_tree && own.statuses[node as usize] == Some(Status::Failure));
            for (index, node) in tree.iter().flat_map(|&tree| self.trees[tree].1.iter().enumerate()) {
                let is_new = |now: &Status| !has_same_tree || before[index] != Some(*now);
                let Some(status) = own.statuses[index].filter(is_new) else { continue };
                let reason = world.why_failed(id, index as u32, names);
                // The other nodes only pass on what their children do.
                if node.is_leaf || node.branch.is_some() || reason.is_some() {
                    add(own, id, transition_text(node, status, reason.as_deref()), true);
                }
                own.reasons.extend(reason.map(|reason| (index as u32, reason.into())));
            }
        }
    }

    fn index_of(&mut self, tree: &Tree) -> usize {
        self.trees.iter().position(|(known, _)| known.is_shared_with(tree)).unwrap_or_else(|| {
            self.trees.push((tree.clone(), tree.outline().into()));
            self.trees.len() - 1
        })
    }
}

fn transition_text(node: &NodeOutline, status: Status, reason: Option<&str>) -> String {
    let subject = node.branch.as_deref().unwrap_or(&node.label);
    match (status, reason) {
        (Status::Running, _) => format!("{subject} began"),
        (Status::Success, _) => format!("{subject} succeeded"),
        (_, Some(reason)) => format!("{subject} failed: {reason}"),
        (_, None) => format!("{subject} failed"),
    }
}

/// None for what only follows from a new order.
fn event_text(event: &Event, names: &Names) -> Option<String> {
    let target = |target: Option<AgentId>| target.map_or_else(|| "its target".to_owned(), |agent| names.agent(agent));
    Some(match event.kind {
        EventKind::Replaced | EventKind::Cancelled => return None,
        EventKind::Arrived { fallback: true } => "arrived, short of its goal".to_owned(),
        EventKind::Failed(Failure::NoPath(_)) => "gave up: no path".to_owned(),
        EventKind::Failed(failure) => format!("gave up: {}", failure.name().replace('_', " ")),
        EventKind::Reached(index) => format!("reached waypoint {}", index + 1),
        EventKind::Skipped(index) => format!("found no path to waypoint {}", index + 1),
        EventKind::EnteredLink(link) => format!("entered {}", names.link(link)),
        EventKind::LeftLink(link) => format!("left {}", names.link(link)),
        EventKind::Blocked(Blocker::Agent(other)) => format!("blocked by {}", names.agent(other)),
        EventKind::Blocked(blocker) => format!("blocked: {}", blocker.name().replace('_', " ")),
        EventKind::Discovered { mark, .. } => format!("discovered mark {}", mark.number()),
        EventKind::Seen(seen) => format!("saw {}", target(seen)),
        EventKind::LostSight(seen) => format!("lost sight of {}", target(seen)),
        EventKind::Heard(Some(maker)) => format!("heard {}", names.agent(maker)),
        EventKind::Heard(None) => "heard a noise".to_owned(),
        EventKind::OpeningDoor(door) => format!("opened {}", names.volume("door", door)),
        EventKind::ClosedDoor(door) => format!("closed {}", names.volume("door", door)),
        EventKind::Waiting { platform, stop } => format!("called {} to its stop {stop}", names.platform(platform)),
        other => other.name().to_owned(),
    })
}
