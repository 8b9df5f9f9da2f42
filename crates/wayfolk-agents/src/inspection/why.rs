//! "Why is it standing still?", as a sentence.

use std::fmt;

use wayfolk_behavior::{NodeOutline, Status};
use wayfolk_core::markup::MarkId;
use wayfolk_core::{AgentId, DVec3, Explain, Explanation, Map, Names, Target, Value};

use super::situation::{Reason, Situation, last_ending, missed_goal};
use super::words::{obstruction_text, point_text, target_text};
use crate::agent::Agent;
use crate::error::AgentError;
use crate::event::{EventKind, Failure};
use crate::grounds::{GangwayId, deck_of};
use crate::order::Task;
use crate::world::World;

/// Of a patrol's waypoints, no more than this are searched for.
const MOST_WAYPOINTS: usize = 8;

/// What an agent is doing, and why it stands still if it does. It displays as its sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Why {
    /// The kind of cause.
    pub reason: Reason,
    /// As in `guard cannot reach (4, 0, 9): the door "gate" is closed, and does not open for it.`
    pub sentence: String,
    /// Whether something is wrong, or in its way. A pause, an arrival or a tree's `wait` is not.
    pub is_stuck: bool,
    /// Where it is bound for, or last gave up on.
    pub goal: Option<DVec3>,
    /// What bars its path, if the map can tell.
    pub obstruction: Option<Explanation>,
    /// The named branches of its tree that are running, outermost first.
    pub branches: Vec<String>,
    /// The leaves of its tree that are running, with their arguments.
    pub running: Vec<String>,
}

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence)
    }
}

/// One question about one agent.
pub(super) struct Inquiry<'a, M: Map> {
    pub world: &'a World<M>,
    pub agent: &'a Agent,
    pub names: &'a Names,
    /// The last that was found.
    pub obstruction: Option<Explanation>,
}

impl<M: Map + Explain> World<M> {
    /// Why an agent stands still, or where it is going. It may search the map, so do not ask of everyone in each step.
    ///
    /// ```
    /// # use wayfolk_agents::{AgentDef, OpenGround, World};
    /// # use wayfolk_behavior::Tree;
    /// let mut world = World::new(OpenGround);
    /// let guard = world.spawn(AgentDef::at([0.0, 0.0]))?;
    /// world.set_tree(guard, &Tree::from_mdsl("root { action [GoTo, $post] }")?.bind(&world.leaves())?)?;
    /// world.step(0.1)?;
    /// let why = world.why(guard, &Default::default())?;
    /// assert_eq!(why.sentence, "agent 0 stands still, since `GoTo $post` failed: its blackboard has no `$post`.");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn why(&self, id: AgentId, names: &Names) -> Result<Why, AgentError> {
        let Situation { mut reason, goal, is_cut_short } = self.situation(id)?;
        let mut inquiry = Inquiry { world: self, agent: self.agent(id)?, names, obstruction: None };
        let runner = self.runner(id);
        let outline = runner.map(|runner| runner.tree().tree().outline()).unwrap_or_default();
        let statuses: Vec<_> = runner.iter().flat_map(|runner| runner.statuses()).collect();
        let active = running_nodes(&outline, &statuses);
        let branches = active.iter().filter_map(|node| node.branch.as_deref()).map(str::to_owned).collect();
        let running: Vec<_> = active.iter().filter(|node| node.is_leaf).map(|node| node.label.clone()).collect();

        let (predicate, is_stuck) = match reason {
            Reason::Tree => inquiry.of_tree(&outline, &statuses, &running),
            Reason::Moving | Reason::Yielding(_) => {
                let doing = inquiry.predicate(reason, goal);
                let bar = if is_cut_short { inquiry.because_of_map(goal) } else { String::new() };
                let goal =
                    goal.filter(|_| reason != Reason::Moving).map_or("it".into(), |goal| target_text(goal, names));
                if bar.is_empty() {
                    (doing, reason != Reason::Moving)
                } else {
                    (format!("{doing}, but cannot reach {goal}{bar}"), true)
                }
            }
            Reason::Pausing | Reason::Starting => match inquiry.unreachable_round() {
                Some(predicate) => {
                    reason = Reason::NoPath;
                    (predicate, true)
                }
                None => (inquiry.predicate(reason, goal), false),
            },
            Reason::Idle
            | Reason::Arrived
            | Reason::AtTarget
            | Reason::InFormation
            | Reason::Waiting { .. }
            | Reason::Riding { .. }
            | Reason::Using(_)
            | Reason::InLine(_) => (inquiry.predicate(reason, goal), false),
            _ => (inquiry.predicate(reason, goal), true),
        };
        let sentence = format!("{} {predicate}.", names.agent(id));
        let goal = goal.and_then(|goal| self.scene().position_of(goal));
        Ok(Why { reason, sentence, is_stuck, goal, obstruction: inquiry.obstruction, branches, running })
    }

    /// Whether an agent or its goal is on a platform, or its route leads by one. The map alone then cannot explain it.
    fn goes_by_platform(&self, agent: &Agent, goal: DVec3) -> bool {
        let map = self.grounds();
        let mut ends =
            agent.place().into_iter().chain(map.platforms.as_ref().and_then(|_| map.locate(agent.traveler(map), goal)));
        agent.walker.route.gangway().is_some() || ends.any(|place| deck_of(place).is_some())
    }

    /// For recorders: how its last order ended, if that was short of what it was told.
    #[doc(hidden)]
    pub fn shortfall(&self, id: AgentId, names: &Names) -> Option<String> {
        Inquiry { world: self, agent: self.agent(id).ok()?, names, obstruction: None }.shortfall()
    }

    /// Why a node of an agent's tree has failed, by how things stand now: a leaf, or a node that its guard stopped.
    /// There is none for any other, or for a leaf of the host's that gives no [reason](wayfolk_behavior::Leaf::reason).
    pub fn why_failed(&self, id: AgentId, node: u32, names: &Names) -> Option<String> {
        let has_failed = self.runner(id)?.statuses().nth(node as usize)? == Some(Status::Failure);
        let mut inquiry = Inquiry { world: self, agent: self.agent(id).ok()?, names, obstruction: None };
        inquiry.node_failure(node).filter(|_| has_failed).map(|failure| failure.text)
    }
}

/// A guard that stops a node in its first tick leaves stale statuses below it, so all above must be running too.
fn running_nodes<'a>(outline: &'a [NodeOutline], statuses: &[Option<Status>]) -> Vec<&'a NodeOutline> {
    let mut is_running: Vec<bool> = Vec::new();
    for (node, &status) in outline.iter().zip(statuses) {
        is_running
            .push(status == Some(Status::Running) && node.parent.is_none_or(|parent| is_running[parent as usize]));
    }
    outline.iter().zip(is_running).filter_map(|(node, is_running)| is_running.then_some(node)).collect()
}

impl<M: Map + Explain> Inquiry<'_, M> {
    fn predicate(&mut self, reason: Reason, goal: Option<Target>) -> String {
        let Self { agent, names, .. } = *self;
        let goal_text = goal.map_or_else(|| "its goal".to_owned(), |goal| target_text(goal, names));
        match reason {
            Reason::Moving => self.movement(goal.map(|_| &*goal_text)),
            Reason::Idle if agent.task().is_some() => "was told to be idle".into(),
            Reason::Idle | Reason::Tree => "has no order and no tree".into(),
            Reason::Arrived => "has done what it was told, and has no other order".into(),
            Reason::GoalOffMap | Reason::GaveUp(_) => {
                self.shortfall().unwrap_or_else(|| "has turned aside to a mark".into())
            }
            Reason::Pausing if matches!(agent.task(), Some(Task::Patrol { .. })) => "pauses on its patrol".into(),
            Reason::Pausing => "pauses as it wanders".into(),
            Reason::AtTarget => format!("is as near to {goal_text} as it is to come"),
            Reason::Starting => "is about to set out".into(),
            Reason::NoPath => format!("cannot reach {goal_text}{}", self.because_of_map(goal)),
            Reason::Blocked(other) => format!("is blocked by {} on its way to {goal_text}", names.agent(other)),
            Reason::Wall => format!("is held against a wall on its way to {goal_text}"),
            Reason::Yielding(other) => format!("makes way for {}", names.agent(other)),
            Reason::Queueing(link) if GangwayId::of(link).is_some() => "waits for its turn on a gangway".into(),
            Reason::Queueing(link) => format!("waits for its turn on {}", names.link(link)),
            Reason::Waiting { platform, stop } => {
                format!("waits for {} at its stop {}", names.platform(platform), stop)
            }
            Reason::Riding { platform, stop } => format!("rides {} to its stop {}", names.platform(platform), stop),
            Reason::HostCrosses(link) => format!("waits for the game to take it across {}", names.link(link)),
            Reason::HostOpens(door) => format!("waits for the game to open {}", names.volume("door", door)),
            Reason::HostMoves => "is moved by the game, which has not moved it".into(),
            Reason::InFormation => format!("keeps its place while its squad waits, on the way to {goal_text}"),
            Reason::Using(mark) => format!("uses {}", self.mark_text(mark)),
            Reason::InLine(mark) => format!("waits in line for {}", self.mark_text(mark)),
            Reason::NoSpeed => "cannot move, since its speed is 0".into(),
            Reason::OffMap => format!("is off the map{}", self.because_of_map(Some(agent.point().into()))),
        }
    }

    fn mark_text(&self, id: MarkId) -> String {
        let values = self.world.scene().mark(id.number()).into_iter().flat_map(|mark| mark.values().iter());
        let name = values.into_iter().find(|(_, value)| **value == Value::Bool(true));
        name.map_or_else(|| format!("mark {}", id.number()), |(name, _)| format!("the {name:?}"))
    }

    fn movement(&self, goal: Option<&str>) -> String {
        match (self.agent.link(), self.agent.task(), goal) {
            (Some((link, _)), ..) if GangwayId::of(link).is_some() => "is crossing a gangway".into(),
            (Some((link, _)), ..) => format!("is crossing {}", self.names.link(link)),
            (_, Some(&Task::Flee { threat, .. }), _) => format!("flees from {}", target_text(threat, self.names)),
            (_, Some(Task::Patrol { .. }), Some(goal)) => format!("is on patrol, bound for {goal}"),
            (_, Some(Task::March { .. }), Some(goal)) => format!("marches to {goal} in formation"),
            (_, Some(Task::Wander { .. }), Some(goal)) => format!("wanders to {goal}"),
            (_, Some(Task::Follow { .. }), Some(goal)) => format!("follows {goal}"),
            (.., Some(goal)) => format!("is on its way to {goal}"),
            _ => "is moving".into(),
        }
    }

    /// A colon and what bars the way to a goal, or nothing if the map cannot tell.
    pub fn because_of_map(&mut self, goal: Option<Target>) -> String {
        let (map, here) = (self.world.grounds(), self.agent.point());
        let goal = goal.and_then(|goal| self.world.scene().position_of(goal));
        self.obstruction = goal.and_then(|goal| match &map.air {
            Some(air) if self.agent.flies() => air.explain(self.agent.traveler(map), here, goal),
            _ if self.world.goes_by_platform(self.agent, goal) => None,
            _ => map.base.explain(self.agent.traveler(map), here, goal),
        });
        self.obstruction.map(|why| format!(": {}", obstruction_text(&why, self.names))).unwrap_or_default()
    }

    /// How its last order ended, if that was short of what it was told.
    pub fn shortfall(&mut self) -> Option<String> {
        let goal = missed_goal(self.agent);
        let goal_text = goal.map_or_else(|| "its goal".to_owned(), point_text);
        let because = self.because_of_map(goal.map(Target::from));
        Some(match last_ending(self.agent)? {
            EventKind::Failed(Failure::Cornered) => "is cornered, with nowhere farther to flee to".into(),
            EventKind::Failed(Failure::TargetGone) => "has stopped, since its target is gone".into(),
            EventKind::Failed(Failure::Stuck) => format!("gave up on {goal_text}, since it could not walk its path"),
            EventKind::Failed(_) if because.is_empty() => {
                format!("gave up on {goal_text}, since it found no path then")
            }
            EventKind::Failed(_) => format!("gave up on {goal_text}{because}"),
            _ if because.is_empty() => return None,
            _ => format!("has come as near to {goal_text} as it can{because}"),
        })
    }

    /// For a patrol or a wander that stands: what keeps it from all the places that it is to go to, if anything does.
    fn unreachable_round(&mut self) -> Option<String> {
        let here = self.agent.point();
        let reach = f64::from(self.agent.body(self.world.grounds()).height);
        let (places, radius): (Vec<_>, _) = match self.agent.task()? {
            Task::Patrol { waypoints, .. } => (waypoints.iter().filter_map(|point| point.as_vector()).collect(), reach),
            &Task::Wander { center, radius, .. } => (vec![center], radius),
            _ => return None,
        };
        let mut first = None;
        for &place in places.iter().filter(|place| place.distance(here) > radius).take(MOST_WAYPOINTS) {
            let because = Some(self.because_of_map(Some(place.into()))).filter(|because| !because.is_empty())?;
            first.get_or_insert((format!("cannot reach {}{because}", point_text(place)), self.obstruction));
        }
        let (predicate, obstruction) = first?;
        self.obstruction = obstruction;
        Some(predicate)
    }

    /// For an agent that its tree gives no order. With the words comes whether it is stuck.
    fn of_tree(&mut self, outline: &[NodeOutline], statuses: &[Option<Status>], running: &[String]) -> (String, bool) {
        let at = Some(format!("its tree is at `{}`", running.join("` and `"))).filter(|_| !running.is_empty());
        if let Some(shortfall) = self.shortfall() {
            return (shortfall, true);
        }
        // Nodes that are built in code clear their children's statuses as they fail.
        let has_failed = statuses.first() == Some(&Some(Status::Failure));
        let shows_none = !outline.iter().zip(statuses).any(|(node, status)| node.is_leaf && status.is_some());
        let failed =
            (0..).zip(statuses).filter(|&(_, &status)| status == Some(Status::Failure) || (has_failed && shows_none));
        let failed: Vec<_> = failed.map(|(node, _)| (&outline[node as usize], self.node_failure(node))).collect();
        // A mistake comes before a plain "no", and of those the last is what the tree fell back on.
        let mistake = failed.iter().find(|(_, failure)| failure.as_ref().is_some_and(|failure| failure.is_mistake));
        let last = || failed.iter().rfind(|(node, failure)| failure.is_some() || (node.is_leaf && !shows_none));
        let cause = mistake.or_else(last).map(|(node, failure)| match failure {
            Some(failure) => format!("`{}` failed: {}", node.label, failure.text),
            None => format!("`{}` failed", node.label),
        });
        let predicate = match (at, cause) {
            (Some(at), Some(cause)) => format!("stands still, since {cause}; {at}"),
            (Some(at), None) => format!("stands still, since {at}"),
            (None, Some(cause)) => format!("stands still, since {cause}"),
            (None, None) if statuses.first() == Some(&None) => "has yet to run its tree".into(),
            (None, None) => match outline.iter().zip(statuses).rfind(|(node, status)| node.is_leaf && status.is_some())
            {
                Some((node, _)) => format!("stands still, since its tree ends with `{}`", node.label),
                None => "stands still, since its tree gives it nowhere to go".into(),
            },
        };
        let is_only_no = last().is_some_and(|(node, _)| node.kind == "condition");
        (predicate, mistake.is_some() || (has_failed && !is_only_no))
    }
}
