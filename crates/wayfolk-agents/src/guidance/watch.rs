//! Keeps the promise that in any 5 seconds an agent gains its radius on its route, or is reported as blocked.
//!
//! Time is cut into spans. For each recent one it keeps what the agent has gained since its best moment in that span.

use wayfolk_core::math::min;
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{Reader, Writer};

/// Five of these, and the time between two looks, are within 5 seconds.
pub(super) const SPAN: f32 = 0.92;
/// Gains are counted in these parts of a radius.
const PARTS: f32 = 256.0;
/// An agent is seen only now and then, so it must show this much more than its radius.
const ENOUGH: f32 = 1.7;

#[derive(Clone, Copy, Debug)]
pub(super) struct Watch {
    /// The latest first. The moment 5 seconds ago is in one of the last two.
    gains: [i16; 7],
    into_span: f32,
    /// The seconds for which its last report still counts.
    quiet_for: f32,
}

impl Default for Watch {
    fn default() -> Self {
        let gains = std::array::from_fn(|span| if span == 0 { 0 } else { i16::MAX });
        Self { gains, into_span: 0.0, quiet_for: 0.0 }
    }
}

impl Watch {
    /// Takes what the agent has gained, in radii, and tells whether it is time to report it.
    #[inline]
    pub fn note(&mut self, gain: f32, seconds: f32) -> bool {
        let gain = (gain * PARTS) as i16;
        self.gains = self.gains.map(|since| since.saturating_add(gain));
        self.gains[0] = self.gains[0].min(0);
        self.into_span += seconds;
        if self.into_span >= SPAN {
            self.into_span -= SPAN;
            self.gains.copy_within(..6, 1);
            self.gains[0] = 0;
        }
        self.quiet_for -= min(seconds, self.quiet_for);
        let is_due = self.quiet_for == 0.0 && f32::from(self.gains[5].min(self.gains[6])) <= ENOUGH * PARTS;
        if is_due {
            self.quiet_for = 5.0 * SPAN;
        }
        is_due
    }
}

impl Stored for Watch {
    fn write(&self, out: &mut Writer) {
        (self.gains.map(|gain| u32::from(gain as u16)), [self.into_span, self.quiet_for]).write(out);
    }

    fn read(input: &mut Reader<'_>) -> Self {
        let (gains, [into_span, quiet_for]) = <([u32; 7], [f32; 2])>::read(input);
        Self { gains: gains.map(|gain| gain as i16), into_span, quiet_for }
    }
}
