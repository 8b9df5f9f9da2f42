//! Giving and ending orders. They end only in `end_order`, so each gets exactly one last event.

use wayfolk_behavior::Status;
use wayfolk_core::{DVec3, Point, Target};

use super::state::{Agent, GOAL, Standing};
use crate::error::{AgentError, check_point};
use crate::event::EventKind;
use crate::execution::Progress;
use crate::face::Face;
use crate::order::{Order, OrderId, Task};
use crate::walker::{Chase, Excursion, Need, Settled, Walker};

impl Agent {
    /// Gives an order, in place of the standing one and of the blackboard's `goal`. If that is the very order that
    /// stands, nothing changes, and this gives its id.
    pub fn order(&mut self, order: Order) -> Result<OrderId, AgentError> {
        order.check()?;
        let face = self.walker.occasional.get().and_then(|occasional| occasional.order_face);
        let is_same = |standing: &Standing| standing.task == order.task && face == order.face && !standing.is_for_goal;
        if !self.standing.as_ref().is_some_and(is_same) || self.goal().is_some() {
            return Ok(self.order_afresh(order));
        }
        if let Some(Target::Point(point)) = order.task.target() {
            self.walker.chase_mut().target = Some(point);
        }
        Ok(OrderId(self.orders_given))
    }

    /// The same for a sound order, which starts over even if it stands.
    pub(crate) fn order_afresh(&mut self, order: Order) -> OrderId {
        if self.goal().is_some() {
            self.blackboard.remove(GOAL);
        }
        self.begin_order(order)
    }

    pub(super) fn begin_order(&mut self, Order { task, face, .. }: Order) -> OrderId {
        // One that has settled at a goal, or beside those who have, has arrived there.
        let arrival = self.last_finished.filter(|(_, ending)| matches!(ending, EventKind::Arrived { .. }));
        let is_settled = self.walker.settled != Settled::No && self.profile.is_in_crowd() && self.discoverer.is_none();
        let is_there = matches!(task, Task::GoTo { goal } if is_settled && Walker::goal_hash(goal) == self.walker.goal);

        self.end_order(EventKind::Replaced);
        self.orders_given += 1;
        if let Some(thinking) = self.thinking.get_mut() {
            thinking.link = None;
        }
        if face.is_some() || task.target().is_some() || self.walker.occasional.get().is_some() {
            let occasional = self.walker.occasional.or_default();
            occasional.order_face = face;
            occasional.holds_ground = false;
            let ring = match task {
                Task::Follow { target, distance, .. } => Some((target, distance)),
                Task::Idle => occasional.chase.ring,
                _ => None,
            };
            let target = if let Some(Target::Point(point)) = task.target() { Some(point) } else { None };
            let station = occasional.chase.station.filter(|_| ring == occasional.chase.ring);
            occasional.chase = Chase { target, ring, station, ..Chase::default() };
        }
        self.choose_turning();
        let moves = task != Task::Idle;
        self.standing = Some(Standing { task, progress: Progress::default(), is_for_goal: false });
        match arrival.filter(|_| is_there) {
            Some((_, EventKind::Arrived { fallback })) => self.arrive_at_once(fallback),
            _ if moves => self.set_off(),
            _ => {}
        }
        OrderId(self.orders_given)
    }

    /// It has no walk left, so its next update ends the order.
    fn arrive_at_once(&mut self, fallback: bool) {
        if let Some(standing) = &mut self.standing {
            standing.progress.arrives_as = Some(fallback);
        }
    }

    fn set_off(&mut self) {
        self.walker.settled = Settled::No;
        match self.walker.occasional.get_mut().and_then(|occasional| occasional.excursion.as_mut()) {
            Some(Excursion::Yield(yielding)) => yielding.post = None,
            Some(Excursion::Return(_) | Excursion::Ride { .. }) => self.walker.end_excursion(),
            _ => {}
        }
        self.walker.ask(Need::FirstRoute);
    }

    /// Makes the rest of its march a walk to `post`, under the same order.
    pub(crate) fn fall_out(&mut self, post: DVec3, heading: Option<f64>) {
        let Some(standing) = &mut self.standing else { return };
        (standing.task, standing.progress) = (Task::GoTo { goal: post }, Progress::default());
        let occasional = self.walker.occasional.or_default();
        occasional.chase = Chase::default();
        occasional.order_face = occasional.order_face.or(heading.map(Face::Heading));
        self.choose_turning();
        if self.walker.excursion().is_none() {
            self.walker.drop_route();
        }
        self.set_off();
    }

    /// Cancels `order` if it still stands, and says whether it did. A later order is left alone.
    pub fn cancel(&mut self, order: OrderId) -> bool {
        let stands = self.order_id() == Some(order);
        if stands {
            self.end_order(EventKind::Cancelled);
        }
        stands
    }

    pub(crate) fn end_order(&mut self, kind: EventKind) {
        if self.pursued().is_some_and(|pursued| Some(pursued) == self.goal()) {
            self.blackboard.remove(GOAL);
        }
        let Some(Standing { task, .. }) = self.standing.take() else { return };
        if let (Task::GoTo { goal }, EventKind::Failed(_) | EventKind::Arrived { fallback: true }) = (task, kind) {
            self.walker.occasional.or_default().missed_goal = Some(goal);
        }
        if let Some(discoverer) = &mut self.discoverer {
            discoverer.end_order();
        }
        if self.walker.excursion().is_none() {
            self.walker.drop_route();
        }
        if let Some(occasional) = self.walker.occasional.get_mut() {
            // It goes on turning to the heading that it was to end at.
            let has_arrived = matches!(kind, EventKind::Arrived { .. });
            occasional.order_face.take_if(|face| !(has_arrived && matches!(face, Face::Heading(_))));
            occasional.chase.is_direct = false;
            occasional.anchor = None;
            occasional.awaited = None;
        }
        self.choose_turning();
        self.report(kind);
        if matches!(kind, EventKind::Arrived { .. } | EventKind::Failed(_)) {
            self.last_finished = Some((OrderId(self.orders_given), kind));
        }
    }

    /// Tells a standing follow or flee where its target is now. A world does this for a target that is an agent.
    pub fn move_target(&mut self, point: impl Point) -> Result<(), AgentError> {
        let point = check_point("target", point.coordinates())?;
        if self.task().and_then(Task::target).is_some() {
            self.walker.chase_mut().target = Some(point);
        }
        Ok(())
    }

    pub(crate) fn is_bound_for(&self, point: DVec3) -> bool {
        self.task() == Some(&Task::GoTo { goal: point })
    }

    /// The id of the standing order, if there is one.
    #[inline]
    pub fn order_id(&self) -> Option<OrderId> {
        self.standing.as_ref().map(|_| OrderId(self.orders_given))
    }

    #[inline]
    pub(crate) fn task(&self) -> Option<&Task> {
        self.standing.as_ref().map(|standing| &standing.task)
    }

    /// Whether the standing order still suits `target`. A point that has moved is passed on, since a new order would
    /// mean a new plan on every tick.
    pub(crate) fn keeps_after(&mut self, target: Option<Target>) -> bool {
        match (self.task().and_then(Task::target), target) {
            (Some(Target::Point(_)), Some(Target::Point(point))) => self.move_target(point).is_ok(),
            (followed, target) => followed.is_none() || followed == target,
        }
    }

    /// Running while `order` stands, then success if it ended by itself, and failure if it was displaced. If it is
    /// `strict`, only a real arrival is a success.
    #[doc(hidden)]
    pub fn progress_of(&self, order: OrderId, strict: bool) -> Status {
        match self.last_finished {
            _ if self.order_id() == Some(order) => Status::Running,
            Some((finished, ending)) if finished == order => {
                (!strict || ending == EventKind::Arrived { fallback: false }).into()
            }
            _ => Status::Failure,
        }
    }

    /// What the blackboard's goal is, if it is a point or an agent.
    pub(crate) fn goal(&self) -> Option<Target> {
        self.blackboard.get(GOAL).as_target()
    }

    /// The goal that the standing order was given for.
    pub(super) fn pursued(&self) -> Option<Target> {
        let task = &self.standing.as_ref().filter(|standing| standing.is_for_goal)?.task;
        if let Task::GoTo { goal } = *task { Some(Target::Point(goal)) } else { task.target() }
    }

    /// Sets out for a goal that is new, and stops if the goal has been taken away. A goal is carried out as an order
    /// like any other, and the entry and that order come and go together.
    #[inline]
    pub(crate) fn heed_goal(&mut self) {
        let goal = self.goal();
        if goal == self.pursued() {
            return;
        }
        match goal {
            None => return self.end_order(EventKind::Cancelled),
            Some(Target::Point(point)) => _ = self.begin_order(Order::go_to(point)),
            Some(target) => _ = self.begin_order(Order::follow(target)),
        }
        if let Some(standing) = &mut self.standing {
            standing.is_for_goal = true;
        }
    }
}
