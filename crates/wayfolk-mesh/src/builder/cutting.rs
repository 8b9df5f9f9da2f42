//! A builder's question: would an obstacle cut some places off from each other?

use glam::{DVec2, DVec3};
use wayfolk_core::math::{max, nearest_on_segment, xz};
use wayfolk_core::{Place, Point, Traveler};

use super::changes::ChangeError;
use crate::{NavMesh, Searcher, Shape, View};

/// An obstacle takes ground up to this many of a body's radii away, since its corners are rounded from outside.
const REACH: f64 = 1.5;

impl NavMesh {
    /// Whether, with this obstacle added, any of these places would lose its way to another, for a size that the mesh is
    /// prepared for. One that it would cover has lost its way, and one off the map is an error. Nothing changes.
    ///
    /// It takes a path for each place. Only if one of those passes the obstacle does it try it, on a copy of the mesh.
    pub fn would_cut<'a, P: Point>(
        &self,
        obstacle: &Shape,
        traveler: impl Into<Traveler<'a>>,
        places: &[P],
    ) -> Result<bool, ChangeError> {
        let traveler = traveler.into();
        let view = self.agent_view(traveler)?;
        let stand =
            |(index, place): (usize, &P)| view.locate(place.coordinates()).ok_or(ChangeError::PlaceOffMap(index));
        let places = places.iter().enumerate().map(stand).collect::<Result<Vec<_>, _>>()?;
        let mut ways = ways_between(view, &places, self.links().next().is_some());

        let outline: Vec<DVec2> = obstacle.outline().into_iter().map(xz).collect();
        let center = outline.iter().sum::<DVec2>() / outline.len() as f64;
        let reach = outline.iter().map(|corner| corner.distance(center)).fold(0.0, max)
            + REACH * f64::from(traveler.body.radius);
        let is_near = |from: DVec3, to: DVec3| nearest_on_segment(center, xz(from), xz(to)).distance(center) <= reach;
        let mut searcher = Searcher::default();
        ways.retain(|&[from, to]| {
            let path = searcher.path_from(view, from, to.point(), &Default::default());
            path.places().windows(2).any(|leg| is_near(leg[0].point(), leg[1].point()))
                || is_near(to.point(), to.point())
        });
        if ways.is_empty() {
            return Ok(false);
        }

        let mut trial = self.clone();
        trial.add_obstacle(obstacle.clone())?;
        let view = trial.agent_view(traveler)?;
        // A place that is only crowded keeps its way, from the ground beside it.
        let stand = |place: Place| {
            let is_beside =
                |new: &Place| new.point().distance(place.point()) <= REACH * f64::from(traveler.body.radius);
            view.locate(place.point())
                .filter(is_beside)
                .filter(|new| obstacle.horizontal_distance(place) > 0.0 || new.point().distance(place.point()) < 1e-3)
        };
        Ok(ways
            .into_iter()
            .any(|[from, to]| !stand(from).zip(stand(to)).is_some_and(|(from, to)| view.is_reachable(from, to))))
    }
}

/// Enough ways to imply all the others. Each place is joined to the first that it can go to and come back from, and
/// those first ones to each other. Without links, every way can be walked back.
fn ways_between(view: View<'_>, places: &[Place], has_links: bool) -> Vec<[Place; 2]> {
    let (mut firsts, mut ways) = (Vec::new(), Vec::new());
    for &place in places {
        let both = |first| [[first, place], [place, first]];
        let is_open = |&[from, to]: &[Place; 2]| view.is_reachable(from, to);
        match firsts.iter().find(|&&first| both(first).iter().all(is_open)) {
            Some(&first) => ways.extend(both(first).into_iter().take(1 + usize::from(has_links))),
            None => {
                ways.extend(firsts.iter().flat_map(|&first| both(first)).filter(is_open));
                firsts.push(place);
            }
        }
    }
    ways
}
