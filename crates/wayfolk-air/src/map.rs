//! An airspace as the map of those that fly.

use wayfolk_core::map::Features;
use wayfolk_core::stored::Stored;
use wayfolk_core::way::{LoadError, Reader, Writer};
use wayfolk_core::{Body, DVec3, Map, Outcome, Place, StableHasher, Traveler};

use crate::airspace::Airspace;
use crate::obstacles::Obstacles;
use crate::search::{Searcher, reach_of};

impl Map for Airspace {
    type Scratch = Searcher;

    fn default_body(&self) -> Body {
        self.body()
    }

    /// It heeds no band and no box, since a body may be outside them.
    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        let space = self.space(traveler.body.into());
        let is_near = |at: &DVec3| at.distance(point) <= reach_of(&space, point);
        space.settle(point).filter(is_near).map(|at| Place::new(at, 0))
    }

    /// This one is within them.
    fn nearest(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        self.space(traveler).settle_in_band(point).map(|at| Place::new(at, 0))
    }

    fn plan(
        &self,
        searcher: &mut Searcher,
        traveler: Traveler<'_>,
        from: Place,
        to: DVec3,
        route: &mut Vec<Place>,
    ) -> Outcome {
        let flight = searcher.path(self, traveler, from, to);
        route.clear();
        route.extend(flight.points.iter().map(|&point| Place::new(point, 0)));
        flight.outcome
    }

    fn work(&self, searcher: &Searcher) -> u64 {
        searcher.work
    }

    fn planned_cost(&self, searcher: &Searcher) -> Option<f64> {
        Some(searcher.flight.length())
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        Place::new(self.space(traveler).slide(from.point(), displacement), 0)
    }

    fn is_clear(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> bool {
        let space = self.space(traveler);
        space.bounds.distance(to) == 0.0 && space.is_clear(from.point(), to)
    }

    fn cast(&self, traveler: Traveler<'_>, from: Place, to: DVec3) -> DVec3 {
        self.space(traveler).cast(from.point(), to)
    }

    fn revision(&self) -> u64 {
        self.obstacles.revision
    }

    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        from.distance(to)
    }

    fn features(&self) -> Features<'_> {
        let mut features = Features::default();
        features.occluder = Some(&self.scenery);
        features
    }

    fn base_hash(&self) -> u64 {
        let mut hasher = StableHasher::default();
        let sample = self.roadmap.nodes.iter().step_by(self.roadmap.nodes.len() / 256 + 1);
        sample.for_each(|node| node.at.iter().chain([&node.clearance]).for_each(|&it| hasher.number(it.into())));
        hasher.integer(self.roadmap.nodes.len() as u64);
        hasher.finish()
    }

    fn save_changes(&self) -> Vec<u8> {
        let mut out = Writer::default();
        self.obstacles.write(&mut out);
        out.bytes
    }

    fn restore_changes(&mut self, changes: &[u8]) -> Result<(), LoadError> {
        let input = &mut Reader::new(changes, 0);
        let mut obstacles = Obstacles::read(input);
        input.require(input.is_at_end(), "a section has the wrong length");
        input.check()?;
        obstacles.revision = self.obstacles.revision + 1;
        self.obstacles = obstacles;
        Ok(())
    }
}
