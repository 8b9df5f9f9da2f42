//! An airspace as a layer of a world.

use std::any::Any;

use wayfolk_air::{Airspace, Searcher};
use wayfolk_core::draw::{Draw, DrawOptions, Part};
use wayfolk_core::{DVec3, Explain, Explanation, Map, Outcome, Place, Traveler};

use crate::grounds::{AIR, Layer, Scratch};

fn in_air(place: Place) -> Place {
    Place::new(place, AIR)
}

impl<M: Map> Layer<M> for Airspace {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }

    fn locate(&self, _: &M, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        Map::locate(self, traveler, point).map(in_air)
    }

    fn nearest(&self, _: &M, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        Map::nearest(self, traveler, point).map(in_air)
    }

    fn plan(
        &self,
        _: &M,
        scratch: &mut Scratch<M>,
        traveler: Traveler<'_>,
        (from, to): (Place, DVec3),
        route: &mut Vec<Place>,
    ) -> Outcome {
        let (_, searcher) = scratch.split::<Searcher>();
        let outcome = Map::plan(self, searcher, traveler, from, to, route);
        route.iter_mut().for_each(|place| *place = in_air(*place));
        scratch.last_plan = Some((self.work(searcher), self.planned_cost(searcher)));
        outcome
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        in_air(Map::slide(self, traveler, from, displacement))
    }

    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        Map::is_clear(self, traveler, from, to)
    }

    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        Map::cast(self, traveler, from, to)
    }

    fn draw_into(&self, options: &DrawOptions<'_>, parts: &mut Vec<Part>) {
        Draw::draw_into(self, options, parts);
    }

    fn save(&self) -> Vec<u8> {
        self.save_changes()
    }

    fn restored(&self, saved: &[u8]) -> Option<Box<dyn Layer<M>>> {
        let mut copy = self.clone();
        copy.restore_changes(saved).ok()?;
        Some(Box::new(copy))
    }

    fn explain(&self, traveler: Traveler<'_>, from: DVec3, to: DVec3) -> Option<Explanation> {
        Explain::explain(self, traveler, from, to)
    }
}
