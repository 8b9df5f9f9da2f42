//! What a world asks of its platforms, or of its air. A method that is given a place is asked only of the layer's own.

use std::any::Any;

use wayfolk_core::draw::{DrawOptions, Part};
use wayfolk_core::{Body, BodyError, DVec2, DVec3, Explanation, Link, LinkId, Map, Occluder, Outcome, Place, Traveler};

pub(crate) struct Scratch<M: Map> {
    pub base: M::Scratch,
    /// Each layer's own, by its type.
    layers: Vec<Box<dyn Any + Send + Sync>>,
    /// The work and the cost of the last plan, if a layer made it.
    pub last_plan: Option<(u64, Option<f64>)>,
}

impl<M: Map> Default for Scratch<M> {
    fn default() -> Self {
        Self { base: Default::default(), layers: Vec::new(), last_plan: None }
    }
}

impl<M: Map> Scratch<M> {
    /// The host's map's, and a layer's.
    pub fn split<T: Any + Default + Send + Sync>(&mut self) -> (&mut M::Scratch, &mut T) {
        if !self.layers.iter().any(|own| own.is::<T>()) {
            self.layers.push(Box::new(T::default()));
        }
        (&mut self.base, self.layers.iter_mut().find_map(|own| own.downcast_mut()).expect("it was just added"))
    }
}

/// `base` is the host's map.
pub(crate) trait Layer<M: Map>: Send + Sync {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
    fn locate(&self, base: &M, traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
    fn nearest(&self, base: &M, traveler: Traveler<'_>, point: DVec3) -> Option<Place>;
    fn plan(
        &self,
        base: &M,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        ends: (Place, DVec3),
        route: &mut Vec<Place>,
    ) -> Outcome;
    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place;
    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool;
    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3;
    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>);

    /// All of it that changes.
    fn save(&self) -> Vec<u8>;

    /// A copy of it as it was saved. There is none if the bytes are not of this layer.
    fn restored(&self, saved: &[u8]) -> Option<Box<dyn Layer<M>>>;

    fn prepare(&mut self, _body: Body) -> Result<(), BodyError> {
        Ok(())
    }

    fn walls_near(&self, _: &mut Scratch<M>, _: Traveler<'_>, _: Place, _range: f64, _walls: &mut Vec<[DVec2; 2]>) {}

    fn highest_cost(&self, _: Traveler<'_>, _from: Place, _to: DVec3) -> f32 {
        1.0
    }

    fn link(&self, _: LinkId) -> Option<Link> {
        None
    }

    /// Whether a link may be entered just now, in a direction.
    fn lets_on(&self, _: LinkId, _is_forward: bool) -> bool {
        true
    }

    fn occluder(&self) -> Option<&dyn Occluder> {
        None
    }

    /// Shows `visit` the nearest point of each of its moving solids within `range`, with that point's velocity.
    fn solids_near(&self, _point: DVec3, _range: f64, _visit: &mut dyn FnMut(DVec3, DVec3)) {}

    /// How far below a point the nearest of those is, within `range`.
    fn drop_to_solid(&self, _point: DVec3, _range: f64) -> Option<f64> {
        None
    }

    fn explain(&self, _: Traveler<'_>, _from: DVec3, _to: DVec3) -> Option<Explanation> {
        None
    }
}
