//! A navmesh: one floor, and a view of it for each body size that has been prepared.

use wayfolk_core::{Body, BodyError, math};

use crate::floor::Floor;
use crate::lattice::floor;
use crate::polygons::Polygons;
use crate::view::View;

/// What a mesh was made with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Specification {
    /// The size that queries have unless they ask for another.
    pub body: Body,
    /// The spacing of the lattice.
    pub step: f32,
    /// The bake's cell size; none for a ready-made mesh.
    pub cell: Option<f32>,
    /// How far the floor's border already is from the true walls; none if that is not known.
    pub inset: Option<f32>,
    /// The unit of a face's headroom.
    pub headroom_step: f32,
    /// The least height served.
    pub min_height: f32,
    /// The greatest height served.
    pub max_height: f32,
    /// The greatest radius served.
    pub max_radius: f32,
}

/// All that tells one view from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SizeClass {
    /// How far walls are grown, in lattice steps.
    pub offset: i32,
    /// The least headroom of a usable face.
    pub headroom: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct PreparedView {
    pub body: Body,
    pub class: SizeClass,
    pub polygons: Polygons,
}

/// The walkable ground of a level, for bodies of many sizes. Queries are made on a [`View`] of it.
#[derive(Clone, Debug)]
pub struct NavMesh {
    pub(crate) specification: Specification,
    pub(crate) floor: Floor,
    /// The first is for the specification's body.
    pub(crate) views: Vec<PreparedView>,
}

impl Specification {
    pub(crate) fn class(&self, body: Body) -> Result<SizeClass, BodyError> {
        if !(body.radius >= 0.0 && body.height > 0.0 && (body.radius + body.height).is_finite()) {
            return Err(BodyError::Invalid);
        }
        let out_of_range = |asked, setting, limit| Err(BodyError::OutOfRange { asked, setting, limit });
        if body.radius > self.max_radius {
            return out_of_range(body.radius, "max_radius", self.max_radius);
        }
        if body.height < self.min_height {
            return out_of_range(body.height, "min_height", self.min_height);
        }
        if body.height > self.max_height {
            return out_of_range(body.height, "max_height", self.max_height);
        }
        // The slack keeps a size that is a whole number of units from being rounded up by its last bit.
        let round_up = |size: f32, unit: f32| floor(1e-3 - f64::from(size) / f64::from(unit)).saturating_neg();
        let offset = round_up(math::max(body.radius - self.inset.unwrap_or(0.0), 0.0), self.step);
        let headroom = if self.cell.is_some() { round_up(body.height, self.headroom_step).clamp(0, 255) } else { 0 };
        Ok(SizeClass { offset: offset.min(crate::lattice::RANGE / 4), headroom: headroom as u8 })
    }
}

impl NavMesh {
    /// The view for the size that the mesh was made for.
    pub fn view(&self) -> View<'_> {
        View::new(self, &self.views[0])
    }

    /// The view for a body of some size, which [`prepare`](Self::prepare) must have been given.
    pub fn view_for(&self, body: Body) -> Result<View<'_>, BodyError> {
        let class = self.specification.class(body)?;
        let prepared = self.views.iter().find(|view| view.class == class).ok_or(BodyError::NotPrepared)?;
        Ok(View::new(self, prepared))
    }

    /// Derives and keeps the view for a body of some size. It is saved with the mesh.
    #[cfg(feature = "build")]
    pub fn prepare(&mut self, body: Body) -> Result<(), BodyError> {
        self.prepare_with(body, &crate::Workers::new(0))
    }

    #[cfg(feature = "build")]
    pub(crate) fn prepare_with(&mut self, body: Body, workers: &crate::Workers) -> Result<(), BodyError> {
        let class = self.specification.class(body)?;
        if self.views.iter().all(|view| view.class != class) {
            let polygons = Polygons::new(crate::build::derive_view(&self.floor, &self.specification, class, workers));
            self.views.push(PreparedView { body, class, polygons });
        }
        Ok(())
    }

    /// The size that the mesh was made for. On a ready-made mesh the radius is its inset, or 0.
    pub fn body(&self) -> Body {
        self.specification.body
    }

    /// Every size that has a view.
    pub fn bodies(&self) -> impl Iterator<Item = Body> {
        self.views.iter().map(|view| view.body)
    }

    /// How far the border of a ready-made mesh was said to be from the true walls. It is 0 for a baked one.
    pub fn inset(&self) -> f32 {
        self.specification.inset.unwrap_or(0.0)
    }

    /// The cell size of the bake; none for a ready-made mesh.
    pub fn cell(&self) -> Option<f32> {
        self.specification.cell
    }

    /// The spacing of the lattice that vertices lie on in plan.
    pub fn lattice_step(&self) -> f32 {
        self.specification.step
    }

    /// The number of tiles that hold any floor.
    pub fn tile_count(&self) -> usize {
        self.floor.tiles.len()
    }
}
