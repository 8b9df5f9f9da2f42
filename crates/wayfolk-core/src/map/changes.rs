//! A short log of where a map has changed, so that an edit disturbs only the agents near it.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;

/// A reader that has fallen further behind than this many changes must take it that everything has changed.
const KEPT: usize = 256;
/// A large edit is recorded as at most this many changes along x, and as many along z.
const MERGED_ACROSS: usize = 8;

/// One change. Boxes are the least and the greatest x and z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// Holds all ground that has come, gone, or changed its cost, for a body of any size.
    pub ground: [DVec2; 2],
    /// Holds every cell that may have a new number.
    pub renumbered: [DVec2; 2],
    /// It may have opened a better path.
    pub may_shorten: bool,
}

impl Change {
    /// A change that may have done anything.
    pub const EVERYWHERE: Self =
        Self { ground: [DVec2::MIN, DVec2::MAX], renumbered: [DVec2::MIN, DVec2::MAX], may_shorten: true };

    /// The box that holds nothing. Its least corner is beyond its greatest.
    pub const NOWHERE: [DVec2; 2] = [DVec2::MAX, DVec2::MIN];

    /// One change that stands for two.
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        let union = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| [a.min(c), b.max(d)];
        Self {
            ground: union(self.ground, other.ground),
            renumbered: union(self.renumbered, other.renumbered),
            may_shorten: self.may_shorten || other.may_shorten,
        }
    }

    /// Whether [`with`](Self::with) gives a change that says no more and no less than the two.
    fn joins_exactly(&self, other: &Self) -> bool {
        let ([low, high], [other_low, other_high]) = (self.ground, other.ground);
        let is_level = low.cmpeq(other_low) & high.cmpeq(other_high);
        let do_touch = low.cmple(other_high).all() && other_low.cmple(high).all();
        is_level.any() && do_touch && (self.renumbered, self.may_shorten) == (other.renumbered, other.may_shorten)
    }
}

/// A map's latest changes. It is not part of the map's state: it is not saved, and logs always compare equal.
#[derive(Clone, Debug)]
pub struct ChangeLog(VecDeque<Arc<Change>>);

/// A point in a [`ChangeLog`], and in its clones.
#[derive(Clone, Debug)]
pub struct ChangeCursor(Arc<Change>);

impl Default for ChangeLog {
    fn default() -> Self {
        Self([Arc::new(Change::EVERYWHERE)].into())
    }
}

impl PartialEq for ChangeLog {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ChangeLog {
    /// Adds a change.
    pub fn record(&mut self, change: Change) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(Arc::new(change));
    }

    /// Adds the changes of one edit. If they are many, those that are near each other are merged, so that the edit does
    /// not fill the log.
    pub fn record_all(&mut self, changes: &[Change]) {
        if changes.len() <= MERGED_ACROSS * MERGED_ACROSS {
            return changes.iter().for_each(|&change| self.record(change));
        }
        let corner =
            |change: &Change| if change.ground == Change::NOWHERE { change.renumbered[0] } else { change.ground[0] };
        let corners = changes.iter().map(corner).filter(|&corner| corner != DVec2::MAX);
        let [low, high] = corners.fold(Change::NOWHERE, |[low, high], corner| [low.min(corner), high.max(corner)]);
        let mut merged = [[None::<Change>; MERGED_ACROSS]; MERGED_ACROSS];
        for change in changes {
            let square = (corner(change) - low) / (high - low) * MERGED_ACROSS as f64;
            let [x, z] = square.to_array().map(|at| (at as usize).min(MERGED_ACROSS - 1));
            merged[z][x] = Some(merged[z][x].map_or(*change, |others| others.with(*change)));
        }
        merged.into_iter().flatten().flatten().for_each(|change| self.record(change));
    }

    /// Adds a change, as part of the latest if nobody has read that one and together they make a box.
    /// So a straight wall that is built cell by cell takes one entry.
    pub fn record_joined(&mut self, change: Change) {
        // An entry that a cursor or a clone of the log holds is shared, and stays as it is.
        if let Some(latest) = self.0.back_mut().and_then(Arc::get_mut)
            && latest.joins_exactly(&change)
        {
            *latest = latest.with(change);
        } else {
            self.record(change);
        }
    }

    /// The point after its latest change.
    pub fn cursor(&self) -> ChangeCursor {
        ChangeCursor(self.0[self.0.len() - 1].clone())
    }

    /// The changes since a point. There are none to give if that is too long ago, or in the log of another map.
    pub fn since(&self, cursor: &ChangeCursor) -> Option<impl Iterator<Item = Change> + Clone> {
        // Entries are told apart by address, since two maps may well have made the same number of changes.
        let position = self.0.iter().rposition(|change| Arc::ptr_eq(change, &cursor.0))?;
        Some(self.0.range(position + 1..).map(|change| **change))
    }
}
