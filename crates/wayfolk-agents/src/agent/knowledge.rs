//! The blackboard's `goal`, and what passes between an agent's blackboard and the marks of its map.
//!
//! A goal is carried out as an order like any other. The entry and that order come and go together.

use wayfolk_core::markup::{self, Element, Explorer, MarkId};
use wayfolk_core::{Blackboard, Map, Place, Target, Value};

use super::{Agent, Standing};
use crate::discovery::{self, Curiosity};
use crate::order::Task;
use crate::{AgentError, Discovery, EventKind, Failure, Order};

pub(crate) const GOAL: &str = "goal";

impl Agent {
    /// Gives it other marks to look out for, from its next search on. It keeps its memory.
    pub fn set_discovery(&mut self, discovery: Discovery) -> Result<(), AgentError> {
        discovery.check()?;
        self.curiosity.get_or_insert_default().discovery = discovery;
        Ok(())
    }

    /// Whether it has discovered a mark, and not yet forgotten it.
    pub fn remembers(&self, mark: MarkId) -> bool {
        self.curiosity.as_deref().is_some_and(|curiosity| curiosity.remembers(mark))
    }

    /// The mark that its order has turned aside to.
    pub fn errand(&self) -> Option<MarkId> {
        Some(self.curiosity.as_deref()?.errand?.0)
    }

    /// Copies the values that are marked on `map` under its feet to its blackboard, and tells whether there were any.
    pub fn learn(&mut self, map: &impl Map) -> bool {
        markup::values_at(map, self.spot(), Element::Triangles, &mut self.blackboard)
    }

    pub(crate) fn spot(&self) -> Place {
        self.place().unwrap_or(Place::new(self.walker.point(), 0))
    }

    /// The entries of its blackboard that have these names.
    pub(crate) fn known(&self, names: &[&str]) -> Blackboard {
        let mut values = Blackboard::new();
        names.iter().for_each(|name| values.set(name, self.blackboard.get(name).clone()));
        values
    }

    /// What the blackboard's goal is, if it is a point or an agent.
    pub(crate) fn goal(&self) -> Option<Target> {
        self.blackboard.get(GOAL).as_target()
    }

    /// The goal that the standing order was given for.
    pub(super) fn pursued(&self) -> Option<Target> {
        let order = &self.standing.as_ref().filter(|standing| standing.is_for_goal)?.order;
        if let Task::GoTo { goal } = order.task { Some(Target::Point(goal)) } else { order.target() }
    }

    /// Sets out for a goal that is new, and stops if the goal has been taken away.
    #[inline]
    pub(super) fn heed_goal(&mut self) {
        let goal = self.goal();
        if goal == self.pursued() {
            return;
        }
        match goal {
            None => return self.end_order(EventKind::Cancelled),
            Some(Target::Point(point)) => _ = self.begin_order(Order::go_to(point)),
            Some(target) => _ = self.begin_order(Order::follow(target)),
        }
        self.standing.iter_mut().for_each(|standing| standing.is_for_goal = true);
    }

    #[inline]
    pub(super) fn heed_new_markup(&mut self, map: &impl Map) {
        let seen = self
            .curiosity
            .as_deref_mut()
            .and_then(|curiosity| curiosity.revision.replace(map.features().marks.map_or(0, |marks| marks.revision())));
        if seen.is_some_and(|seen| seen != map.features().marks.map_or(0, |marks| marks.revision())) {
            self.heed_markup(map);
        }
    }

    /// Gives up an errand whose mark is gone, and plans again soon if there is anything to discover.
    pub(crate) fn heed_markup(&mut self, map: &impl Map) {
        let Some(curiosity) = self.curiosity.as_deref_mut() else { return };
        let is_errand_lost = curiosity.look_again(map);
        self.walker.is_outdated |= map.features().all_marks().iter().any(|mark| curiosity.cares_for(mark));
        if is_errand_lost {
            self.end_order(EventKind::Failed(Failure::TargetGone));
        }
    }

    #[inline]
    pub(super) fn let_memories_fade(&mut self, seconds: f64) {
        if let Some(curiosity) = &mut self.curiosity {
            let task = self.standing.as_ref().map(|standing| &standing.order.task);
            curiosity.let_pass(seconds, matches!(task, Some(Task::GoTo { .. })));
        }
    }

    /// Takes in what the searches of an update have found. It gives the event that ends the order, as it should now be.
    pub(super) fn take_in_findings(&mut self, map: &impl Map, ending: Option<EventKind>) -> Option<EventKind> {
        let is_goal_kept = self.pursued().is_some_and(|pursued| Some(pursued) == self.goal());
        let Some(curiosity) = self.curiosity.as_deref_mut() else { return ending };
        let Curiosity { errand, lessons, .. } = curiosity;
        let (Some(Standing { order, is_for_goal, .. }), Some((mark, spot))) = (&mut self.standing, *errand) else {
            lessons.drain(..).for_each(|lesson| self.blackboard.merge(&lesson));
            return ending;
        };
        order.task = Task::GoTo { goal: spot };
        if is_goal_kept {
            self.blackboard.set(GOAL, Value::Vector(spot));
        }
        lessons.drain(..).for_each(|lesson| self.blackboard.merge(&lesson));
        let Some(EventKind::Arrived { fallback }) = ending else { return ending };
        // Whoever ordered it elsewhere must not take this for the place that they meant.
        let arrival = EventKind::Arrived { fallback: fallback || !*is_for_goal };
        if let Some(mark) = discovery::find(map, mark) {
            self.blackboard.merge(markup::as_seen(map, mark, mark.point_near(spot)).values());
            self.learn(map);
        }
        Some(arrival)
    }
}
