//! Where an agent is on its way across an off-mesh link.

use wayfolk_core::math::{max, min, xz};
use wayfolk_core::{DVec3, LinkId, LinkKind, Place, stored};

#[derive(Clone, Copy, Debug, PartialEq)]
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
            LinkKind::Gangway => [share, way.y * share],
            _ => [share, LinkKind::jump_height(way, share)],
        };
        self.from + (way * along).with_y(up)
    }
}

stored!(struct Crossing { link, kind, from, to, done });
