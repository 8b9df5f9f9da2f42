//! What is worked out ahead to speed searches up: the chart, which a mesh gets unasked, and the path index.
//!
//! Each serves any view whose polygons are those that it was made for. That depends only on the mesh's present state,
//! and not on its history, so a restored mesh searches just as the saved one did.

mod atlas;
mod chart;
mod index;
mod landmarks;
mod lookout;
mod sightlines;

use std::sync::Arc;

use wayfolk_core::StableHasher;

use self::chart::Chart;
use self::index::{IndexSearch, PathIndex};
pub(super) use self::landmarks::Bearings;
use self::lookout::Lookout;
pub(super) use self::sightlines::Turn;
use super::ends::Ends;
use super::path::Waypoint;
use crate::lattice::TOUCH;
use crate::query::Stop;
use crate::view::{Spot, View};

#[derive(Clone, Debug, Default)]
pub(crate) struct Guides {
    chart: Option<Arc<Chart>>,
    indexes: Vec<Arc<PathIndex>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct GuidedSearch {
    lookout: Lookout,
    indexed: IndexSearch,
    pub work: u64,
}

impl Guides {
    /// An index breaks ties in its own way, so it is part of a mesh's identity.
    pub fn hash_into(&self, hasher: &mut StableHasher) {
        self.indexes.iter().for_each(|index| hasher.integer(index.print));
    }
}

impl GuidedSearch {
    /// It is true if it has written the route. Otherwise it has told `ends` what the search may rely on.
    pub fn begin(&mut self, view: &View<'_>, ends: &mut Ends, route: &mut Vec<Waypoint>) -> bool {
        (self.work, ends.bearings, ends.hops) = (0, None, false);
        if ends.goals.len() != 1 || view.polygons.exit_count > 0 {
            return false;
        }
        // Unless corners are rounded, a line through one may go on along either of two floors, and must name it.
        let is_rounded = view.prepared.class.offset > 0;
        if is_rounded && self.walk_straight(view, ends, route) || self.ask_index(view, ends, route) {
            return true;
        }
        if let Some(chart) = view.chart() {
            let is_as_charted = !view.has_bars() && view.polygons.prints.whole == view.polygons.prints.bare;
            ends.bearings = (!ends.is_on_pinch).then(|| chart.bearings(view, ends));
            ends.hops = is_as_charted && chart.sightlines.is_some();
        }
        false
    }

    fn walk_straight(&mut self, view: &View<'_>, ends: &Ends, route: &mut Vec<Waypoint>) -> bool {
        let (start, goal) = (ends.starts[0], ends.goals[0].0);
        let (end, stop) = view.trace(start, goal, TOUCH, &mut |_, _| self.work += 1);
        route.clear();
        route.extend([start, Spot { at: goal, ..end }].map(Waypoint::walked_to));
        stop == Stop::Arrived && ends.goals_in(end.polygon).next().is_some()
    }

    fn ask_index(&mut self, view: &View<'_>, ends: &mut Ends, route: &mut Vec<Waypoint>) -> bool {
        let Some(index) = view.path_index().filter(|_| !view.has_bars()) else { return false };
        let is_found = index.search(view, ends, (&mut self.lookout, &mut self.indexed), route);
        self.work += std::mem::take(&mut self.lookout.work) + self.indexed.work();
        is_found
    }
}
