//! Maps for games that have none: empty space, and empty space with routes from the host.

use std::fmt;

use wayfolk_core::{DVec3, Map, Outcome, Place, Point, Shortfall, Traveler};

use crate::error::check_point;
use crate::geometry::SAME_PLACE;

/// No map at all: every walk is a straight line, in three dimensions.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenGround;

impl Map for OpenGround {
    type Scratch = ();

    fn locate(&self, _: Traveler<'_>, point: DVec3) -> Option<Place> {
        Some(Place::new(point, 0))
    }

    fn plan(&self, _: &mut (), _: Traveler<'_>, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome {
        route.clear();
        route.extend([from, Place::new(to, 0)]);
        Outcome::Complete
    }

    fn work(&self, _: &()) -> u64 {
        1
    }

    fn slide(&self, _: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        Place::new(from.point() + displacement, 0)
    }

    fn is_clear(&self, _: Traveler<'_>, _: Place, _: DVec3) -> bool {
        true
    }

    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        from.distance(to)
    }
}

/// A map made of the host's own path finder. Agents walk straight from each of its points to the next.
#[derive(Clone)]
pub struct Planner<F>(F);

impl<F, R> Planner<F>
where
    F: Fn(DVec3, DVec3) -> Option<R>,
    R: IntoIterator<Item: Point>,
{
    /// `find_path(from, to)` gives the points of a way, with or without `from`, or `None` if there is no way.
    ///
    /// A way that ends short of `to` counts as the fallback for a blocked goal. One with no points, or with a point
    /// that is not finite, counts as none.
    pub fn new(find_path: F) -> Self {
        Self(find_path)
    }
}

impl<F> fmt::Debug for Planner<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Planner")
    }
}

impl<F, R> Map for Planner<F>
where
    F: Fn(DVec3, DVec3) -> Option<R>,
    R: IntoIterator<Item: Point>,
{
    type Scratch = ();

    fn locate(&self, traveler: Traveler<'_>, point: DVec3) -> Option<Place> {
        OpenGround.locate(traveler, point)
    }

    fn plan(&self, _: &mut (), _: Traveler<'_>, from: Place, to: DVec3, route: &mut Vec<Place>) -> Outcome {
        route.clear();
        route.push(from);
        route.extend((self.0)(from.point(), to).into_iter().flatten().map(|point| Place::new(point, 0)));
        if route.len() == 1 || route.iter().any(|corner| check_point("corner", corner.point()).is_err()) {
            route.clear();
            Outcome::NoPath
        } else if route[route.len() - 1].point().distance(to) <= SAME_PLACE {
            Outcome::Complete
        } else {
            Outcome::Partial(Shortfall::GoalOffMap)
        }
    }

    fn slide(&self, traveler: Traveler<'_>, from: Place, displacement: DVec3) -> Place {
        OpenGround.slide(traveler, from, displacement)
    }

    fn is_clear(&self, _: Traveler<'_>, _: Place, _: DVec3) -> bool {
        true
    }

    fn distance(&self, from: DVec3, to: DVec3) -> f64 {
        OpenGround.distance(from, to)
    }
}

impl wayfolk_core::draw::Draw for OpenGround {}

impl wayfolk_core::Explain for OpenGround {}
