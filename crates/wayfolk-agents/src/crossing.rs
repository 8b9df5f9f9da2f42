//! An agent on a link: where it is on the way, for each kind.

use wayfolk_core::math::{max, min, plan};
use wayfolk_core::{DVec3, LinkId, LinkKind, Place, StableHasher};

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
            LinkKind::Ladder => plan(way).length() + way.y.abs(),
            _ => way.length(),
        }
    }

    /// Where the agent is, while some of the length is left.
    pub fn point(&self) -> DVec3 {
        let (way, share) = (self.to.point() - self.from, self.done / self.length());
        let across = plan(way).length();
        let [along, up] = match self.kind {
            LinkKind::Ladder if way.y > 0.0 => [max(self.done - way.y, 0.0) / max(across, 1e-9), min(self.done, way.y)],
            LinkKind::Ladder => [min(self.done / max(across, 1e-9), 1.0), -max(self.done - across, 0.0)],
            // The edge is halfway between the two ends.
            LinkKind::Drop => {
                let falling = max(2.0 * share - 1.0, 0.0);
                [share, way.y * falling * falling]
            }
            _ => [share, way.y * share + max(across, 2.0 * way.y.abs()) * share * (1.0 - share)],
        };
        self.from + (way * along).with_y(up)
    }

    pub fn hash_into(&self, hasher: &mut StableHasher) {
        hasher.integer(u64::from(self.link.number()) << 8 | self.kind as u64);
        hasher.point(self.from);
        hasher.point(self.to.point());
        hasher.number(self.done);
    }
}
