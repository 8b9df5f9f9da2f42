//! A short log of where a map has changed, so that an edit disturbs only the agents near it.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::DVec2;

/// A reader that has fallen further behind than this many changes must take it that everything has changed.
const KEPT: usize = 256;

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
