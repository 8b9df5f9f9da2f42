//! What a world must do for an agent. It keeps these flags in an array of their own, so that a step touches only the
//! agents that need it.

use wayfolk_core::Target;

use super::state::Agent;
use crate::face::Face;
use crate::grounds::deck_of;
use crate::order::Task;
use crate::walker::{Excursion, LinkTurn};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct Duties: u16 {
        /// The host may have changed it in any way.
        const TOUCHED = 1;
        const HAS_EVENTS = 1 << 1;
        /// It has a request that is not yet in the queue.
        const ASKS = 1 << 2;
        /// It moves itself, and has something to do.
        const WALKS = 1 << 3;
        const WATCHES = 1 << 4;
        const MAKES_NOISE = 1 << 5;
        /// It has a place in a ring round a target.
        const FOLLOWS = 1 << 6;
        /// It is on a link, or in the queue for one.
        const AT_LINK = 1 << 7;
        const AT_DOOR = 1 << 8;
        const YIELDS = 1 << 9;
        /// It is to march, and is in no squad yet.
        const ENLISTS = 1 << 10;
        const FLIES = 1 << 11;
        /// It is on a platform, or is bound for a point of one.
        const RIDES = 1 << 12;
    }
}

impl Agent {
    /// Whether the crowd moves it just now.
    #[inline]
    pub(crate) fn is_steered(&self) -> bool {
        self.profile.is_in_crowd() && self.walker.crossing().is_none() && self.walker.place().is_ok()
    }

    #[inline]
    pub(crate) fn duties(&self) -> Duties {
        let mut duties = Duties::empty();
        // What it discovers may write its goal, and the map's marks may change under it.
        duties.set(Duties::TOUCHED, self.discoverer.is_some() || self.has_new_filter);
        duties.set(Duties::HAS_EVENTS, !self.events.is_empty());
        duties.set(Duties::ASKS, self.walker.request.is_some_and(|request| !request.is_queued));
        duties.set(Duties::WATCHES, self.is_watching());
        duties.set(Duties::MAKES_NOISE, self.memory.get().is_some_and(|memory| memory.noise.is_some()));
        duties.set(Duties::WALKS, !self.is_steered() && !self.flies() && self.has_something_to_do());
        duties.set(Duties::FLIES, self.flies());
        duties.set(Duties::RIDES, deck_of(self.walker.pose.place).is_some());
        duties.set(Duties::ENLISTS, matches!(self.task(), Some(Task::March { .. })) && !self.is_marching());
        if let Some(occasional) = self.walker.occasional.get() {
            duties.set(Duties::FOLLOWS, occasional.chase.ring.is_some() && self.profile.is_in_crowd());
            duties.set(Duties::AT_LINK, occasional.crossing.is_some() || occasional.link_turn != LinkTurn::None);
            duties |= if occasional.anchor.is_some() || occasional.awaited.is_some() {
                Duties::RIDES
            } else {
                Duties::empty()
            };
            duties.set(Duties::AT_DOOR, occasional.door.is_some());
            duties.set(Duties::YIELDS, matches!(occasional.excursion, Some(Excursion::Yield(_))));
        }
        duties
    }

    /// Whether a squad leads it.
    #[inline]
    pub(crate) fn is_marching(&self) -> bool {
        matches!(self.task(), Some(Task::March { .. })) && self.walker.chase().is_enlisted
    }

    pub(crate) fn holds_ground(&self) -> bool {
        self.walker.occasional.get().is_some_and(|occasional| occasional.holds_ground)
    }

    /// Whether a crowd agent has a reason to be awake.
    pub(crate) fn has_business(&self) -> bool {
        let is_turning = self.told_facing(None).is_some_and(|told| told.as_vec2() != self.walker.pose.facing.as_vec2());
        self.task().is_some_and(|task| *task != Task::Idle)
            || self.walker.excursion().is_some()
            || (!self.profile.is_vehicle() && (is_turning || self.faces_agent()))
    }

    pub(super) fn faces_agent(&self) -> bool {
        let faces = self.walker.occasional.get().map(|occasional| [occasional.face, occasional.order_face]);
        faces.iter().flatten().any(|face| matches!(face, Some(Face::Target(Target::Agent(_)))))
    }

    fn has_something_to_do(&self) -> bool {
        let pose = &self.walker.pose;
        let is_turning = self.walker.occasional.get().is_some_and(|occasional| {
            self.faces_agent()
                || occasional.turns_to.is_some()
                || self.told_facing(None).is_some_and(|told| told != pose.facing)
        });
        self.profile.is_in_crowd()
            || self.task().is_some_and(|task| *task != Task::Idle)
            || pose.moved
            || pose.turn_rate != 0.0
            || is_turning
            || self.walker.crossing().is_some()
            || self.walker.excursion().is_some()
            || self.discoverer.is_some()
    }
}
