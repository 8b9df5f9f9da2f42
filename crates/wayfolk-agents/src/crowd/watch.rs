//! Keeps the promise that in any 5 seconds an agent gains its radius on its route, or is reported as blocked.
//!
//! Time is cut into spans. For each recent one it keeps what the agent has gained since its best moment in that span.

use wayfolk_core::math::min;
use wayfolk_core::stored;

use super::{Aim, STALL};
use crate::{Agent, Blocker, EventKind};

/// Five of these, and a step, are within 5 seconds.
const SPAN: f32 = 0.96;
const BEFORE_THE_START: f32 = 1e30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    /// The latest first. The moment 5 seconds ago is in one of the last two.
    gains: [f32; 7],
    into_span: f32,
    /// The seconds for which its last report still counts.
    quiet_for: f32,
    /// What last held it up.
    pub blocker: Blocker,
}

stored!(struct Watch { gains, into_span, quiet_for, blocker });

impl Default for Watch {
    fn default() -> Self {
        let gains = std::array::from_fn(|span| if span == 0 { 0.0 } else { BEFORE_THE_START });
        Self { gains, into_span: 0.0, quiet_for: 0.0, blocker: Blocker::OwnSpeed }
    }
}

impl Watch {
    /// Takes what a step has gained, and gives what blocks the agent if it is time to report that.
    pub fn note(&mut self, gain: f32, seconds: f32, radius: f32) -> Option<Blocker> {
        self.gains.iter_mut().for_each(|since| *since = min(*since + gain, BEFORE_THE_START));
        self.gains[0] = min(self.gains[0], 0.0);
        self.into_span += seconds;
        if self.into_span >= SPAN {
            self.into_span -= SPAN;
            self.gains.copy_within(..6, 1);
            self.gains[0] = 0.0;
        }
        self.quiet_for -= min(seconds, self.quiet_for);
        let is_due = self.quiet_for == 0.0 && min(self.gains[5], self.gains[6]) <= radius;
        is_due.then(|| {
            self.quiet_for = 5.0 * SPAN;
            std::mem::replace(&mut self.blocker, Blocker::OwnSpeed)
        })
    }
}

impl Agent {
    /// Notes how it has got on since the last step, and reports it if it is blocked.
    pub(super) fn keep_watch(&mut self, aim: Option<Aim>, seconds: f64, radius: f32) {
        let (is_following, is_waiting) = (self.followed().is_some(), self.walker.waited.is_some());
        let (least, gait) = ((STALL * self.walker.speed * seconds) as f32, &mut self.walker.gait);
        gait.wind_look(seconds as f32, self.id.index());
        let remaining = aim.map(|aim| min(aim.remaining, 1e30) as f32);
        // On a new route, what counts is how it was going.
        let carried = gait.velocity.as_vec2().dot(gait.heading) * seconds as f32;
        let gain = remaining.map(|now| gait.remaining.map_or(carried, |before| before - now));
        // A steering leaf's goal is not known, so it ranks as one whose goal is near.
        gait.remaining = remaining.or(self.steering.map(|_| radius));
        gait.is_settled = aim.is_none() && self.steering.is_none() && (gait.is_settled || is_following);
        if aim.is_none() && !is_waiting {
            (gait.watch, gait.age) = (Watch::default(), 0.0);
            return;
        } else if aim.is_none() {
            gait.watch.blocker = Blocker::Planning;
        }
        gait.age += seconds as f32;
        gait.stalled_for = if gain.is_some_and(|gain| gain < least) { gait.stalled_for + seconds as f32 } else { 0.0 };
        let blocker = gait.watch.note(gain.unwrap_or(0.0), seconds as f32, radius);
        let is_too_slow = self.walker.speed * f64::from(7.0 * SPAN) <= radius.into();
        let blocker = blocker.map(|blocker| if is_too_slow { Blocker::OwnSpeed } else { blocker });
        blocker.into_iter().for_each(|blocker| self.report(EventKind::Blocked(blocker)));
    }
}
