//! Entering an off-mesh link, crossing it and coming off it.

use wayfolk_core::math::min;
use wayfolk_core::{LinkKind, Map, Place};

use super::occasional::LinkTurn;
use super::state::Walker;
use crate::crossing::Crossing;
use crate::event::EventKind;
use crate::geometry::ROUNDING;

impl Walker {
    /// Sets out across the link that a route's corner names, if it names one.
    pub fn enter_link(&mut self, map: &impl Map, to: Place) -> Option<EventKind> {
        let link = to.link()?;
        let kind = map.features().links.and_then(|links| links.link(link)).map_or(LinkKind::Jump, |link| link.kind);
        let crossing = Crossing { link, kind, from: self.point(), to: to.reached_by(None), done: 0.0 };
        let occasional = self.occasional.or_default();
        occasional.crossing = Some(crossing);
        occasional.link_turn = LinkTurn::None;
        occasional.awaited = None;
        Some(EventKind::EnteredLink(link))
    }

    /// Comes off its link, if it is on one, at the far end.
    pub fn leave_link(&mut self) -> Option<EventKind> {
        let crossing = self.occasional.get_mut()?.crossing.take()?;
        self.stand_on(crossing.to);
        // No route goes on beyond a gangway.
        if crossing.kind == LinkKind::Gangway {
            self.drop_route();
        }
        Some(EventKind::LeftLink(crossing.link))
    }

    /// Goes on across its link, unless the host does that, and takes the time that it used from `time`. It tells
    /// whether it is now on none.
    #[inline]
    pub fn cross(&mut self, is_left_to_host: bool, time: &mut f64, report: &mut dyn FnMut(EventKind)) -> bool {
        let Some(mut crossing) = self.crossing().copied() else { return true };
        if is_left_to_host {
            return false;
        }
        let left = crossing.length() - crossing.done;
        let reach = self.speed * *time;
        self.record_move(crossing.to.point() - crossing.from, min(left, reach), time);
        if left <= reach + ROUNDING {
            self.leave_link().into_iter().for_each(report);
            return true;
        }
        crossing.done += reach;
        self.hover_at(crossing.point());
        self.occasional.or_default().crossing = Some(crossing);
        false
    }
}
