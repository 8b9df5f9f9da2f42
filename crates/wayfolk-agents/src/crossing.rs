//! An agent on a link: where it is on the way, and the calls that enter and finish one outside an order.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec3, LinkId, LinkKind, Map, Place, Point, Traveler, stored};

use crate::error::check_point;
use crate::walker::SAME_PLACE;
use crate::{Agent, AgentError, Event, EventKind, OrderId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub link: LinkId,
    pub kind: LinkKind,
    pub from: DVec3,
    pub to: Place,
    /// How much of its length is behind the agent.
    pub done: f64,
}

impl Crossing {
    /// What the agent covers at its own speed.
    pub fn length(&self) -> f64 {
        let way = self.to.point() - self.from;
        match self.kind {
            LinkKind::Teleporter => 0.0,
            LinkKind::Ladder => xz(way).length() + way.y.abs(),
            _ => way.length(),
        }
    }

    /// Where the agent is, while some of the length is left.
    pub fn point(&self) -> DVec3 {
        let (way, share) = (self.to.point() - self.from, self.done / self.length());
        let across = xz(way).length();
        let [along, up] = match self.kind {
            LinkKind::Ladder if way.y > 0.0 => [max(self.done - way.y, 0.0) / max(across, 1e-9), min(self.done, way.y)],
            LinkKind::Ladder => [min(self.done / max(across, 1e-9), 1.0), -max(self.done - across, 0.0)],
            // The edge is halfway between the two ends.
            LinkKind::Drop => {
                let falling = max(2.0 * share - 1.0, 0.0);
                [share, way.y * falling * falling]
            }
            _ => [share, LinkKind::jump_height(way, share)],
        };
        self.from + (way * along).with_y(up)
    }
}

stored!(struct Crossing { link, kind, from, to, done });

impl Agent {
    /// The link that it is on, with the points where it entered and where it will land.
    #[inline]
    pub fn link(&self) -> Option<(LinkId, [DVec3; 2])> {
        self.walker.crossing.map(|crossing| (crossing.link, [crossing.from, crossing.to.point()]))
    }

    /// For a host that animates links: puts it at a point on the way. Off a link it does nothing.
    pub fn move_on_link(&mut self, position: impl Point) -> Result<(), AgentError> {
        let position = check_point("position", position.coordinates())?;
        if self.walker.crossing.is_some() {
            self.walker.hover_at(position);
        }
        Ok(())
    }

    /// Lands it at the end of its link, and says whether it was on one.
    pub fn finish_link(&mut self) -> bool {
        let left = self.walker.leave_link();
        left.into_iter().for_each(|kind| self.report_link(kind));
        left.is_some()
    }

    /// Logs an event of a link that no order is carrying it across.
    pub(crate) fn report_link(&mut self, kind: EventKind) {
        match kind {
            EventKind::EnteredLink(_) => self.link_order = OrderId(self.orders_given),
            _ => self.upsets = self.upsets.wrapping_add(1),
        }
        self.events.push(Event { agent: self.id, order: self.link_order, kind });
    }

    /// Steering knows only points. So the agent itself takes a link of its route, when it is at the entrance and a
    /// step leads on toward the far end. It tells whether the agent is on a link.
    pub(crate) fn takes_steered_link(&mut self, map: &impl Map, step_to: DVec3) -> bool {
        let (here, traveler) =
            (self.walker.point(), Traveler::new(self.body(map), &self.filter).knowing(&self.blackboard));
        let is_due = |[from, to]: &mut [Place; 2]| {
            here.distance(from.point()) <= self.arrive_radius + SAME_PLACE
                && (step_to - here).dot(to.point() - here) >= 0.0
        };
        if self.walker.crossing.is_none()
            && let Some([from, to]) = self.reins.if_present().and_then(|reins| reins.link.take_if(is_due))
            && map.features().links.is_some_and(|links| links.can_cross(traveler, from, to))
            && let Some(entered) = self.walker.enter_link(map, to)
        {
            self.report_link(entered);
        }
        self.walker.crossing.is_some()
    }
}
