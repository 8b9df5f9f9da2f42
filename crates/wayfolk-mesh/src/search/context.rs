//! A searcher's cache of what it has worked out about each view and filter. A change to the mesh makes it work that out
//! again. Nothing in it changes a result.

use std::sync::Arc;

use wayfolk_core::{DoorRule, Filter};

#[cfg(feature = "accelerators")]
use super::landmarks::{LandmarkHeuristic, LandmarkTable};
use super::numbering::Numbering;
#[cfg(feature = "accelerators")]
use super::sweeps::Sweeps;
use super::view_accelerators::ViewAccelerators;
use crate::cost_table::CostTable;
use crate::specification::SizeClass;
use crate::view::View;

/// How many sizes and filters a searcher can take in turn without working them out again.
const MAX_CONTEXTS: usize = if crate::OPTIMIZE_FOR_SPEED { 16 } else { 1 };

/// Identifies a state of a mesh, a body size and a filter. Views with the same key are alike to a search.
#[derive(Clone, Debug, Default)]
pub(super) struct ViewKey {
    change_token: Option<Arc<()>>,
    class: Option<SizeClass>,
    filter: Filter,
    doors: DoorRule,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Context {
    pub view_key: ViewKey,
    pub table: CostTable,
    pub accelerators: ViewAccelerators,
    pub cache: SearchCache,
}

/// What searches work out lazily, and keep until the mesh changes.
#[derive(Clone, Debug, Default)]
pub(super) struct SearchCache {
    #[cfg(feature = "accelerators")]
    pub heuristic: LandmarkHeuristic,
    #[cfg(feature = "accelerators")]
    pub sweeps: Sweeps,
}

/// In order of use, the latest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Contexts(Vec<Context>);

impl ViewKey {
    /// Whether it has the view's size and filter, though the mesh may have changed.
    #[inline]
    pub fn matches_size_and_filter(&self, view: &View<'_>) -> bool {
        self.class == Some(view.prepared.class) && self.doors == view.doors && self.has_filter_of(view)
    }

    #[inline]
    fn has_filter_of(&self, view: &View<'_>) -> bool {
        // Without agents no key opens a door, and the small runtime has no bytes to spare for comparing them.
        self.filter.is_like(view.filter) && (!cfg!(feature = "agents") || self.filter.keys() == view.filter.keys())
    }

    #[inline]
    pub fn matches(&self, view: &View<'_>) -> bool {
        self.change_token.as_ref().is_some_and(|change_token| Arc::ptr_eq(change_token, &view.mesh.change_token))
            && self.matches_size_and_filter(view)
    }

    #[cfg(feature = "costs")]
    pub fn forget(&mut self) {
        self.change_token = None;
    }

    pub fn set_to(&mut self, view: &View<'_>) {
        debug_assert!(view.doors == DoorRule::All || view.keys.keys() == view.filter.keys(), "the filter has the keys");
        if !self.has_filter_of(view) {
            self.filter = if cfg!(feature = "agents") { view.filter.clone() } else { view.filter.clone_areas() };
        }
        self.change_token = Some(view.mesh.change_token.clone());
        self.class = Some(view.prepared.class);
        self.doors = view.doors;
    }
}

impl Contexts {
    #[inline]
    pub fn get(&mut self, view: &View<'_>) -> &mut Context {
        if self.0.first().is_none_or(|first| !first.view_key.matches(view)) {
            self.switch_to(view);
        }
        &mut self.0[0]
    }

    /// The context that `get` last returned.
    #[inline]
    pub fn first(&mut self) -> &mut Context {
        &mut self.0[0]
    }

    fn switch_to(&mut self, view: &View<'_>) {
        // Prefer the view's own context, then an outdated one of the same character, then a new one, then the oldest.
        let find = |suits: &dyn Fn(&ViewKey) -> bool| self.0.iter().position(|context| suits(&context.view_key));
        let current = find(&|view_key| view_key.matches(view));
        let found = current.or_else(|| find(&|view_key| view_key.matches_size_and_filter(view)));
        if found.is_none() && self.0.len() < MAX_CONTEXTS {
            self.0.push(Context::default());
        }
        // Move it to the front.
        for position in (0..found.unwrap_or(self.0.len() - 1)).rev() {
            self.0.swap(position, position + 1);
        }
        if current.is_none() {
            self.0[0].renew(view);
        }
    }
}

impl Context {
    /// Gives the landmarks' heuristic its goals.
    #[cfg(feature = "accelerators")]
    pub fn set_goals(&mut self, view: View<'_>, ends: &super::endpoints::Endpoints) {
        let view = &view.with_table(&self.table);
        let ViewAccelerators { roadmap, tiles, .. } = &self.accelerators;
        if let Some(roadmap) = roadmap.as_deref() {
            self.cache.heuristic.set_goals(view, roadmap, tiles, ends.goal_spots());
        }
        #[cfg(feature = "build")]
        if let Some(landmarks) = self.accelerators.cost_landmarks.as_deref() {
            self.cache.heuristic.set_goals(view, landmarks, tiles, ends.goal_spots());
        }
    }

    fn renew(&mut self, view: &View<'_>) {
        self.view_key.set_to(view);
        self.table.fill(view);
        let view = &view.with_table(&self.table);
        self.accelerators.numbering = Numbering::new(view, 0);
        #[cfg(feature = "accelerators")]
        self.accelerators.find_accelerators(view, &mut self.cache);
    }
}

impl ViewAccelerators {
    #[cfg(feature = "accelerators")]
    fn find_accelerators(&mut self, view: &View<'_>, cache: &mut SearchCache) {
        let is_uniform = view.table.is_none_or(CostTable::is_uniform);
        self.index = view.path_index().filter(|_| is_uniform).cloned();
        self.index_range = self.index.as_ref().map_or(0.0, |index| view.index_range(index));
        let roadmap =
            self.index.as_ref().map(|index| &index.roadmap).or(view.uncarved_roadmap()).filter(|_| is_uniform);
        self.roadmap = roadmap.map(|roadmap| {
            self.tiles.fill(view, roadmap.base());
            self.numbering = Numbering::new(view, roadmap.graph.corners.count());
            view.with_links(roadmap, &self.tiles)
        });
        #[cfg(feature = "build")]
        {
            self.cost_landmarks = if is_uniform { None } else { view.cost_landmarks() };
            if let Some(landmarks) = &self.cost_landmarks {
                self.tiles.fill(view, landmarks.base());
            }
        }
        cache.heuristic.forget(view.directed_links().len() + view.polygons.edges.len());
        cache.sweeps.forget(view, self);
    }

    /// The landmarks' lower bound on the distance from a node to the goal, in steps.
    #[cfg_attr(feature = "accelerators", inline(always))]
    #[cfg_attr(not(feature = "accelerators"), expect(unused_variables))]
    pub fn bound_from(&self, view: &View<'_>, cache: &mut SearchCache, node: u32) -> f64 {
        #[cfg(feature = "accelerators")]
        if let Some(roadmap) = self.roadmap.as_deref() {
            let Numbering { first_landing, first_wall } = self.numbering;
            if node < first_landing {
                return cache.heuristic.bound_from_row(&roadmap.rows[node as usize]);
            }
            let spot = || match self.numbering.link_of(view, node) {
                Some(link) => link.to,
                None => view.vertex_spot(node - first_wall),
            };
            return cache
                .heuristic
                .bound_from_other(node - first_landing, || roadmap.range_at(view, &self.tiles, spot()));
        }
        0.0
    }
}
