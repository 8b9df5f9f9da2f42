//! A navmesh as the ground that agents walk on.

#[cfg(feature = "agents")]
mod cell_names;
#[cfg(feature = "agents")]
mod costs;
#[cfg(feature = "agents")]
mod doors;
#[cfg(feature = "agents")]
mod edits;
#[cfg(feature = "agents")]
mod links;
#[cfg(feature = "build")]
mod marks;

use glam::{DVec2, DVec3};
#[cfg(feature = "agents")]
use wayfolk_core::map::Features;
use wayfolk_core::way::LoadError;
use wayfolk_core::{Body, BodyError, Map, Outcome, Place, Traveler};

use crate::navmesh::NavMesh;
use crate::polygons::PreparedView;
use crate::search::Searcher;
use crate::specification::SizeClass;
use crate::view::View;

impl NavMesh {
    /// A ready-made mesh of unknown inset is already the space for agents' centres, whatever their size. They keep
    /// their radius only from obstacles and doors.
    fn agent_class(&self, body: Body) -> Result<SizeClass, BodyError> {
        let class = self.specification.class(self.agent_size(body))?;
        Ok(SizeClass { wall_radius: if self.specification.inset.is_some() { class.wall_radius } else { 0 }, ..class })
    }

    /// Such a mesh refuses no agent for its width.
    #[inline]
    fn agent_size(&self, body: Body) -> Body {
        let widest = if self.specification.inset.is_some() { f32::INFINITY } else { self.specification.max_radius };
        Body::new(wayfolk_core::math::min(body.radius, widest), body.height)
    }

    /// The view that an agent walks on, with its filter. It is that of [`view_for`](Self::view_for), except on a
    /// ready-made mesh of unknown inset, where agents keep no distance from the border.
    #[cfg_attr(feature = "accelerators", inline(always))]
    pub fn agent_view<'a>(&'a self, traveler: impl Into<Traveler<'a>>) -> Result<View<'a>, BodyError> {
        let Traveler { body, filter, doors, .. } = traveler.into();
        // A size that a view was prepared for needs no rounding to a class.
        let prepared = match self.views.iter().find(|view| view.body == body && self.specification.inset.is_some()) {
            Some(prepared) => prepared,
            None => self.prepared_for_agent(body)?,
        };
        // Which body first prepared a class must not show in what an agent does.
        Ok(View { body: self.agent_size(body), filter, keys: filter, doors, ..View::new(self, prepared) })
    }

    fn prepared_for_agent(&self, body: Body) -> Result<&PreparedView, BodyError> {
        match self.view_of_class(self.agent_class(body)?) {
            Err(_) if self.specification.inset.is_none() && self.edits.volumes.is_empty() => Ok(&self.views[0]),
            view => Ok(view?.prepared),
        }
    }

    /// The view for an agent's slides and raycasts, which heed its limit on cost.
    #[cfg_attr(feature = "accelerators", inline(always))]
    fn walking_view<'a>(&'a self, traveler: Traveler<'a>) -> Result<View<'a>, BodyError> {
        Ok(View { max_cost: traveler.max_cost, ..self.agent_view(traveler)? })
    }
}

impl Map for NavMesh {
    type Scratch = Searcher;

    fn default_body(&self) -> Body {
        if self.cell().is_some() || self.body().radius > 0.0 { self.body() } else { Body::default() }
    }

    fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        #[cfg(feature = "build")]
        {
            self.prepare_class(self.agent_size(body), self.agent_class(body)?);
            self.complete_roadmaps();
        }
        self.check(body)
    }

    fn check(&self, body: Body) -> Result<(), BodyError> {
        self.agent_view(body).map(drop)
    }

    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.agent_view(traveler).ok()?.locate(point)
    }

    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        let view = self.agent_view(traveler).ok()?;
        // A point over a tile that is not loaded has no nearest place, or an agent there would walk off to the loaded
        // ground.
        view.locate(point).or_else(|| if self.lacks_tile_at(point) { None } else { view.nearest(point) })
    }

    fn plan(
        &self,
        searcher: &mut Searcher,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome {
        route.clear();
        let Ok(view) = self.agent_view(traveler) else { return Outcome::StartOffMap };
        let path = searcher.path_from(view, from, to, &Default::default());
        route.extend_from_slice(path.places());
        path.outcome()
    }

    fn work(&self, searcher: &Searcher) -> u64 {
        searcher.work()
    }

    fn planned_cost(&self, searcher: &Searcher) -> Option<f64> {
        Some(searcher.path.cost())
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        self.walking_view(traveler).map_or(from, |view| view.slide(from, displacement))
    }

    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        self.walking_view(traveler).is_ok_and(|view| view.reaches(from, to))
    }

    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        let Ok(view) = self.walking_view(traveler) else { return from.point() };
        let (end, _) = view.cast(from, to);
        end.point()
    }

    fn walls_near(
        &self,
        searcher: &mut Searcher,
        traveler: Traveler<'_>,
        place: Place,
        range: f64,
        walls: &mut Vec<[DVec2; 2]>,
    ) {
        let Ok(mut view) = self.walking_view(traveler) else { return };
        let Some(from) = view.spot(place).map(|spot| view.start_at(spot)) else { return };
        view.spread(from, range / view.step, &mut searcher.visited, |edge, to, _| {
            let can_enter = view.can_enter(edge);
            if !can_enter {
                walls.push([edge.from * view.step, to * view.step]);
            }
            can_enter
        });
    }

    fn revision(&self) -> u64 {
        self.revision
    }

    #[cfg(feature = "agents")]
    #[inline]
    fn features(&self) -> Features<'_> {
        let mut features = Features::default();
        features.links = (!self.edits.links.is_empty()).then_some(self);
        features.costs = self.digest().has_costs.then_some(self);
        features.doors = (self.edits.closed_doors > 0).then_some(self);
        features.edits = Some(self);
        features.cell_names = Some(self);
        #[cfg(feature = "build")]
        {
            features.marks = Some(self);
        }
        features
    }

    #[cfg(feature = "build")]
    fn marks_mut(&mut self) -> Option<&mut dyn wayfolk_core::map::Marks> {
        Some(self)
    }

    fn base_hash(&self) -> u64 {
        self.hash_base()
    }

    fn save_changes(&self) -> Vec<u8> {
        self.write_changes()
    }

    fn restore_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        self.read_changes(changes)
    }

    #[cfg(feature = "build")]
    fn carry_over_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        self.carry_over(changes)
    }
}
