//! What passes between an agent's blackboard and the marks of its map.

use wayfolk_core::markup::{self, Element, Explorer, MarkId};
use wayfolk_core::{Blackboard, Map, Value};

use super::state::{Agent, GOAL, Standing};
use crate::discovery::{self, Discoverer, Discovery, markup_revision};
use crate::error::AgentError;
use crate::event::{EventKind, Failure};
use crate::order::Task;

impl Agent {
    /// Gives it other marks to look out for, from its next search on. It keeps its memory.
    pub fn set_discovery(&mut self, discovery: Discovery) -> Result<(), AgentError> {
        discovery.check()?;
        self.discoverer.get_or_insert_default().discovery = discovery;
        Ok(())
    }

    /// Whether it has discovered a mark, and not yet forgotten it.
    pub fn remembers(&self, mark: MarkId) -> bool {
        self.discoverer.as_deref().is_some_and(|discoverer| discoverer.remembers(mark))
    }

    /// The mark that its order has turned aside to.
    pub fn errand(&self) -> Option<MarkId> {
        Some(self.discoverer.as_deref()?.errand?.0)
    }

    /// Copies the values that are marked on `map` under its feet to its blackboard, and tells whether there were any.
    pub fn learn(&mut self, map: &impl Map) -> bool {
        markup::values_at(map, self.spot(), Element::Triangles, &mut self.blackboard)
    }

    /// The entries of its blackboard that have these names.
    pub(crate) fn known(&self, names: &[&str]) -> Blackboard {
        let mut values = Blackboard::new();
        names.iter().for_each(|name| values.set(name, self.blackboard.get(name).clone()));
        values
    }

    #[inline]
    pub(super) fn heed_new_markup(&mut self, map: &impl Map) {
        let seen =
            self.discoverer.as_deref_mut().and_then(|discoverer| discoverer.revision.replace(markup_revision(map)));
        if seen.is_some_and(|seen| seen != markup_revision(map)) {
            self.heed_markup(map);
        }
    }

    /// Gives up an errand whose mark is gone, and plans again soon if there is anything to discover.
    pub(crate) fn heed_markup(&mut self, map: &impl Map) {
        let Some(discoverer) = self.discoverer.as_deref_mut() else { return };
        let is_errand_lost = discoverer.look_again(map);
        self.walker.route.is_outdated |= map.features().all_marks().iter().any(|mark| discoverer.cares_for(mark));
        if is_errand_lost {
            self.end_order(EventKind::Failed(Failure::TargetGone));
        }
    }

    #[inline]
    pub(super) fn let_memories_fade(&mut self, seconds: f64) {
        if let Some(discoverer) = &mut self.discoverer {
            let task = self.standing.as_ref().map(|standing| &standing.task);
            discoverer.let_pass(seconds, matches!(task, Some(Task::GoTo { .. })));
        }
    }

    /// Takes in what the searches of an update have found. It gives the event that ends the order, as it should now be.
    pub(super) fn take_in_findings(&mut self, map: &impl Map, ending: Option<EventKind>) -> Option<EventKind> {
        let is_goal_kept = self.pursued().is_some_and(|pursued| Some(pursued) == self.goal());
        let Some(discoverer) = self.discoverer.as_deref_mut() else { return ending };
        let Discoverer { errand, lessons, .. } = discoverer;
        let (Some(Standing { task, is_for_goal, .. }), Some((mark, spot))) = (&mut self.standing, *errand) else {
            lessons.drain(..).for_each(|lesson| self.blackboard.merge(&lesson));
            return ending;
        };
        *task = Task::GoTo { goal: spot };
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
