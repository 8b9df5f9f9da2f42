//! A navmesh as the ground that agents walk on.

use glam::DVec3;
use wayfolk_core::{Body, BodyError, Map, Outcome, Place};

use crate::{NavMesh, Searcher, View};

impl NavMesh {
    /// A ready-made mesh of unknown inset is already the space for agents' centres, whatever their size.
    fn agent_size(&self, body: Body) -> Body {
        if self.specification.inset.is_some() { body } else { self.body() }
    }

    fn agent_view(&self, body: Body) -> Option<View<'_>> {
        self.view_for(self.agent_size(body)).ok()
    }
}

impl Map for NavMesh {
    type Scratch = Searcher;

    fn default_body(&self) -> Body {
        if self.cell().is_some() || self.inset() > 0.0 { self.body() } else { Body::default() }
    }

    fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        #[cfg(feature = "build")]
        NavMesh::prepare(self, self.agent_size(body))?;
        self.check(body)
    }

    fn check(&self, body: Body) -> Result<(), BodyError> {
        self.view_for(self.agent_size(body)).map(drop)
    }

    fn locate(&self, body: Body, point: DVec3) -> Option<Place> {
        self.agent_view(body)?.locate(point)
    }

    fn nearest(&self, body: Body, point: DVec3) -> Option<Place> {
        let view = self.agent_view(body)?;
        view.locate(point).or_else(|| view.nearest(point))
    }

    fn plan(&self, searcher: &mut Searcher, body: Body, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome {
        route.clear();
        let Some(view) = self.agent_view(body) else { return Outcome::StartOffMap };
        let path = searcher.path_from(view, from, to, &Default::default());
        route.extend_from_slice(path.places());
        path.outcome()
    }

    fn slide(&self, body: Body, from: Place, displacement: DVec3) -> Place {
        self.agent_view(body).map_or(from, |view| view.slide(from, displacement))
    }

    fn is_clear(&self, body: Body, from: Place, to: DVec3) -> bool {
        self.agent_view(body).is_some_and(|view| view.raycast(from, to).reached)
    }

    fn cast(&self, body: Body, from: Place, to: DVec3) -> DVec3 {
        self.agent_view(body).map_or(from, |view| view.raycast(from, to).end).point()
    }
}
