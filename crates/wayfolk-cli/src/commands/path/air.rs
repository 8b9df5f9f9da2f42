//! Flights.

use anyhow::Result;
use wayfolk::DVec3;
use wayfolk::air::Searcher;

use super::Finder;
use super::report::{Corner, Report};
use crate::map::Flier;
use crate::queries::GivenPoint;

impl Finder for Flier {
    type End = DVec3;
    type Scratch = Searcher;

    fn place(&self, point: GivenPoint) -> Result<DVec3> {
        Self::point(point)
    }

    fn find(&self, searcher: &mut Searcher, [from, to]: [DVec3; 2]) -> Report {
        let flight = searcher.path(&self.air, self.traveler(), from, to);
        Report::new(
            flight.outcome(),
            flight.length(),
            flight.points().iter().map(|&point| Corner::Double(point.into())),
        )
    }

    fn draw(&self, _: [DVec3; 2], _: &str) -> Result<String> {
        unreachable!("the argument parser refuses --svg with --fly")
    }
}
