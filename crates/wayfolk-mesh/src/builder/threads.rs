//! Which threads a mesh derives its views and rebuilds its tiles on.

use wayfolk_core::Workers;

use crate::navmesh::NavMesh;

/// A change to fewer tiles than this, or a view of fewer faces, is not worth sharing.
const MANY_TILES: usize = 32;
const MANY_FACES: usize = 200;

#[derive(Clone, Debug)]
pub(super) enum Threads {
    /// A pool of this many for each piece of work, so that a mesh at rest holds no thread. 0 means one for each core.
    Count(usize),
    Given(Workers),
}

impl Default for Threads {
    fn default() -> Self {
        Self::Count(0)
    }
}

impl NavMesh {
    /// Makes [`prepare`](Self::prepare) and large changes run on these workers. By default each starts a thread for each
    /// core, which ends with it. No result depends on this, and it is not saved.
    pub fn set_workers(&mut self, workers: Workers) {
        self.rebuilder.threads = Threads::Given(workers);
    }

    /// Gives a new mesh its first view, on the host's workers, which it keeps, or else on a number of threads.
    pub(super) fn with_own_view_on(mut self, workers: Option<&Workers>, threads: usize) -> Self {
        self.rebuilder.threads = workers.cloned().map_or(Threads::Count(threads), Threads::Given);
        let mut mesh = self.with_own_view();
        if workers.is_none() {
            mesh.rebuilder.threads = Threads::default();
        }
        mesh
    }

    pub(super) fn workers_for_view(&self) -> Workers {
        self.workers_if(self.floor.faces.len() >= MANY_FACES)
    }

    pub(super) fn workers_for_tiles(&self, tiles: usize) -> Workers {
        self.workers_if(tiles >= MANY_TILES)
    }

    fn workers_if(&self, is_large: bool) -> Workers {
        match &self.rebuilder.threads {
            _ if !is_large => Workers::default(),
            Threads::Count(count) => Workers::pool(*count),
            Threads::Given(workers) => workers.clone(),
        }
    }
}
