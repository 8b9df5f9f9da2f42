//! An airspace's data, and the calls that a host makes.

use std::sync::Arc;

use wayfolk_core::space::Extent;
use wayfolk_core::{Body, DVec3, Filter, Outcome, Point, Traveler};
use wayfolk_sight::Scenery;

use crate::obstacles::Obstacles;
use crate::roadmap::Roadmap;
use crate::search::Searcher;
use crate::space::Space;

/// Where a ball of any size can fly in a level. It is a [`Map`](wayfolk_core::Map) too, and a clone shares its bulk.
#[derive(Clone, Debug)]
pub struct Airspace {
    pub(crate) scenery: Scenery,
    pub(crate) roadmap: Arc<Roadmap>,
    /// Where a body's centre may be.
    pub(crate) bounds: Extent,
    pub(crate) cell: f64,
    pub(crate) radius: f32,
    pub(crate) obstacles: Obstacles,
}

/// A path through the air.
#[derive(Clone, Debug, PartialEq)]
pub struct Flight {
    pub(crate) points: Vec<DVec3>,
    pub(crate) outcome: Outcome,
}

impl Default for Flight {
    fn default() -> Self {
        Self { points: Vec::new(), outcome: Outcome::NoPath }
    }
}

impl Flight {
    /// Its corners, from the start to the end. They are those of the body's centre.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }

    /// Whether it reaches the goal.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// Its length.
    pub fn length(&self) -> f64 {
        self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
    }
}

impl Airspace {
    /// A flight for a body of the default radius. For many, or for another size or a filter, use a [`Searcher`].
    pub fn path(&self, from: impl Point, to: impl Point) -> Flight {
        Searcher::default().path(self, self.body(), from, to).clone()
    }

    /// The default body.
    pub fn body(&self) -> Body {
        Body::flying(self.radius)
    }

    /// The least and the greatest corner of where a body's centre may be.
    pub fn bounds(&self) -> [DVec3; 2] {
        [self.bounds.low, self.bounds.high]
    }

    /// The size of the finest cells that it was found with.
    pub fn cell(&self) -> f64 {
        self.cell
    }

    /// The level's triangles, to block sight with.
    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    /// The distance from a point to the nearest triangle or obstacle, up to `limit`.
    pub fn clearance(&self, point: impl Point, limit: f64) -> f64 {
        let space = self.space(Traveler::new(self.body(), &Filter::new()));
        space.nearest_solid(point.coordinates(), limit).map_or(limit, |contact| contact.distance)
    }

    /// The bytes that it holds, with its triangles.
    pub fn memory(&self) -> usize {
        self.scenery.memory() + self.roadmap.memory()
    }

    pub(crate) fn space(&self, traveler: Traveler<'_>) -> Space<'_> {
        Space::new(self, traveler)
    }
}
