//! Entering a link, crossing it and coming off it.

use wayfolk_core::math::min;
use wayfolk_core::{DVec3, LinkKind, Map, Place};

use super::{ROUNDING, Walker};
use crate::EventKind;
use crate::crossing::Crossing;

impl Walker {
    /// Sets out across the link that a route's corner names, if it names one.
    pub fn enter_link(&mut self, map: &impl Map, to: Place) -> Option<EventKind> {
        let link = to.link()?;
        let kind = map.features().links.and_then(|links| links.link(link)).map_or(LinkKind::Jump, |link| link.kind);
        self.crossing = Some(Crossing { link, kind, from: self.point(), to: to.reached_by(None), done: 0.0 });
        Some(EventKind::EnteredLink(link))
    }

    /// Comes off its link, if it is on one, at the far end.
    pub fn leave_link(&mut self) -> Option<EventKind> {
        let crossing = self.crossing.take()?;
        self.stand_on(crossing.to);
        self.gait.forget_walls();
        Some(EventKind::LeftLink(crossing.link))
    }

    pub fn hover_at(&mut self, point: DVec3) {
        self.place = Place::new(point, 0);
    }

    /// Goes on across its link, and takes the time that it used from `time`. It tells whether it is now on none.
    pub fn cross(&mut self, time: &mut f64, report: &mut dyn FnMut(EventKind)) -> bool {
        let Some(mut crossing) = self.crossing.filter(|_| !self.host_crosses_links) else {
            return self.crossing.is_none();
        };
        let (left, reach) = (crossing.length() - crossing.done, self.speed * *time);
        self.record_move(crossing.to.point() - crossing.from, min(left, reach), time);
        if left <= reach + ROUNDING {
            self.leave_link().into_iter().for_each(report);
            return true;
        }
        crossing.done += reach;
        self.hover_at(crossing.point());
        self.crossing = Some(crossing);
        false
    }
}
